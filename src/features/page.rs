//! What the page's views take from each feature beyond the Report: tables, controls, details and samples.

#![allow(missing_docs)]

pub use crate::agones::allocation::query as allocation;
pub use crate::agones::overflow::query as overflow;
pub use crate::agones::routing::present as routing;

pub mod grid {
    pub use crate::agones::grid::*;
}

pub mod totals {
    pub use crate::agones::server::STATES;
    pub use crate::agones::totals::present::table;
    pub use crate::agones::totals::query::*;
}

pub mod scheduling {
    pub use crate::scheduling::controls::*;
    pub use crate::scheduling::present::{CAVEAT, placement, settings};
    pub use crate::scheduling::query::*;
}

pub mod federation {
    pub use crate::federation::present::switch_member;
}

use super::section::Settings;
use crate::agones::{Allocation, Overflow, Totals};
use crate::base::{apply, exchanged};
use crate::diagnostic::Code;
use crate::feature::{Feature, Inquiry};
use crate::present::{Addition, Target};
use crate::scheduling::Scheduling;
use crate::store::Store;

/// A closer look at one entry. In the Report, such detail would grow with servers × requests.
#[apply(exchanged)]
pub enum DetailQuery {
    Allocation(allocation::SendQuery),
    Overflow(overflow::MembersQuery),
    Totals(totals::ServersQuery),
    Scheduling(scheduling::Query),
}

#[apply(exchanged)]
pub enum Detail {
    Allocation(allocation::Send),
    Overflow(Box<overflow::Members>),
    Totals(totals::ServerList),
    Scheduling(scheduling::Detail),
}

/// The input under one Scenario.
pub(crate) struct Situation<'a> {
    pub store: &'a Store,
    pub settings: &'a [Box<dyn Settings>],
    pub allowed: &'a [Code],
}

impl Situation<'_> {
    pub fn detail(&self, query: &DetailQuery) -> Option<Detail> {
        Some(match query {
            DetailQuery::Allocation(query) => Detail::Allocation(self.ask::<Allocation>(query)?),
            DetailQuery::Overflow(query) => Detail::Overflow(Box::new(self.ask::<Overflow>(query)?)),
            DetailQuery::Totals(query) => Detail::Totals(self.ask::<Totals>(query)?),
            DetailQuery::Scheduling(query) => Detail::Scheduling(self.ask::<Scheduling>(query)?),
        })
    }

    fn ask<F: Feature>(&self, query: &F::Query) -> Option<F::Detail> {
        let what_if = self.settings.iter().find_map(|settings| settings.what_if::<F>())?;
        F::detail(query, Inquiry { store: self.store, what_if, allowed: self.allowed })
    }
}

/// Objects to add, so that a view has something to show.
#[apply(exchanged)]
pub enum Sample {
    /// Another cluster for the routing with this index.
    Policy(usize),
    Servers(Target),
    Nodes,
}

impl Sample {
    pub(crate) fn make(&self, store: &Store) -> Option<Addition> {
        match self {
            Self::Policy(routing) => crate::agones::routing::sample_policy(store, *routing),
            Self::Servers(owner) => crate::agones::fleet::sample_servers(store, owner),
            Self::Nodes => Some(crate::scheduling::samples::sample_nodes()),
        }
    }
}
