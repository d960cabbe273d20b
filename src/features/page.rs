//! What the page's views take from each feature beyond the Report: tables, controls, details and samples.

#![allow(missing_docs)]

use super::section::Settings;
use crate::agones::routing::controls as policies;
use crate::agones::{Allocation, Overflow, Totals};
use crate::base::{apply, exchanged};
use crate::diagnostic::Code;
use crate::feature::{Feature, Inquiry};
use crate::federation::Federation;
use crate::present::{Addition, Change, Step, Target};
use crate::scheduling::Scheduling;
use crate::store::Store;
use crate::timeline::Timeline;

pub use crate::agones::allocation::controls as request;
pub use crate::agones::allocation::query as allocation;
pub use crate::agones::overflow::query as overflow;

pub mod labels {
    pub use crate::kube::labels::{Offered, parse, relabel, text};
}

pub mod routing {
    pub use crate::agones::routing::controls::{SamplePolicy, new_cluster_name};
    pub use crate::agones::routing::present::*;
}

pub mod fleet {
    pub use crate::agones::scaling::present::*;
}

pub mod timeline {
    pub use crate::timeline::advice::idle;
    pub use crate::timeline::chart::*;
    pub use crate::timeline::controls::*;
    pub use crate::timeline::load::*;
    pub use crate::timeline::moment::*;
    pub use crate::timeline::present::*;
    pub use crate::timeline::query::*;
    pub use crate::timeline::summary::headline;
    pub use crate::timeline::what_if::{Outage, Rollout};
}

pub mod grid {
    pub use crate::agones::grid::*;
}

pub mod totals {
    pub use crate::agones::samples::{Population, SampleServers};
    pub use crate::agones::server::STATES;
    pub use crate::agones::totals::present::table;
    pub use crate::agones::totals::query::*;
}

pub mod scheduling {
    pub use crate::kubeblocks::what_if::{data_plane_text, data_plane_what_if};
    pub use crate::scheduling::controls::*;
    pub use crate::scheduling::node_controls::NodeControl;
    pub use crate::scheduling::picture::*;
    pub use crate::scheduling::present::{Stop, loss_note, losses, request, rules, settings, stops};
    pub use crate::scheduling::query::*;
    pub use crate::scheduling::report::CAVEAT;
    pub use crate::scheduling::rule_changes::{Domain, Relation, ReplicaRule, Strength};
    pub use crate::scheduling::rule_form::*;
    pub use crate::scheduling::rule_summary::rules_headline;
    pub use crate::scheduling::samples::SampleNodes;
    pub use crate::scheduling::summary::{Headline, copies, more_nodes};
    pub use crate::scheduling::upgrade::Upgrade;

    pub mod overview {
        pub use crate::scheduling::overview::*;
    }
}

pub mod federation {
    pub use crate::federation::controls::Control;
}

/// A closer look at one entry. In the Report, such detail would grow with servers × requests.
#[apply(exchanged)]
pub enum DetailQuery {
    Allocation(allocation::SendQuery),
    Request(Target),
    Overflow(overflow::MembersQuery),
    Totals(totals::ServersQuery),
    Scheduling(scheduling::Query),
    Timeline(timeline::Query),
}

#[apply(exchanged)]
pub enum Detail {
    Allocation(allocation::Send),
    Request(request::RequestForm),
    Overflow(Box<overflow::Members>),
    Totals(totals::ServerList),
    Scheduling(scheduling::Detail),
    Timeline(timeline::Detail),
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
            DetailQuery::Request(target) => Detail::Request(request::RequestForm::of(self.store, target)?),
            DetailQuery::Overflow(query) => Detail::Overflow(Box::new(self.ask::<Overflow>(query)?)),
            DetailQuery::Timeline(query) => Detail::Timeline(self.ask::<Timeline>(query)?),
            DetailQuery::Totals(query) => Detail::Totals(self.ask::<Totals>(query)?),
            DetailQuery::Scheduling(query) => Detail::Scheduling(self.ask::<Scheduling>(query)?),
        })
    }

    fn ask<F: Feature>(&self, query: &F::Query) -> Option<F::Detail> {
        F::detail(query, Inquiry { store: self.store, what_if: self.what_if::<F>()?, allowed: self.allowed })
    }

    fn what_if<F: Feature>(&self) -> Option<&F::WhatIf> {
        self.settings.iter().find_map(|settings| settings.what_if::<F>())
    }

    /// What a control does to the input as it is now.
    pub fn steps(&self, target: &Target, control: &Control) -> Option<Vec<Step>> {
        match control {
            Control::Workload { component, control } => {
                control.steps(target, component.as_deref(), self.store, self.what_if::<Scheduling>()?)
            }
            Control::Request(control) => Some(vec![Step::Set(target.clone(), control.changes(target, self.store)?)]),
            Control::Federation(control) => control.steps(target, self.store, self.what_if::<Federation>()?),
        }
    }

    /// The what-ifs that come to a control of the nodes.
    pub fn node_what_ifs(&self, control: &scheduling::NodeControl) -> Option<Vec<Change>> {
        Some(control.changes(self.store, &self.what_if::<Scheduling>()?.nodes))
    }

    /// The removal of the what-ifs that mean nothing without `target`.
    pub fn orphaned_what_ifs(&self, target: &Target) -> Option<Change> {
        policies::orphaned_what_ifs(self.store, target)
    }
}

/// A control whose changes depend on what its object holds by the time that they are made.
#[apply(exchanged)]
pub enum Control {
    Workload { component: Option<String>, control: scheduling::Control },
    Request(request::Control),
    Federation(federation::Control),
}

/// Objects to add, so that a view has something to show.
#[apply(exchanged)]
pub enum Sample {
    Policy(routing::SamplePolicy),
    Servers(totals::SampleServers),
    /// With a namespace, a multi-cluster one that uses the policies there.
    Request(Option<String>),
    /// For this Fleet.
    Autoscaler(Target),
    Nodes(scheduling::SampleNodes),
}

impl Sample {
    /// None if there is no need of it any more. `is_taken` tells whether the input has an object, even a faulty one.
    pub(crate) fn make(&self, store: &Store, is_taken: impl Fn(&Target) -> bool) -> Option<Addition> {
        match self {
            Self::Policy(policy) => policies::sample_policy(store, policy),
            Self::Servers(servers) => servers.make(store, is_taken),
            Self::Request(namespace) => crate::agones::samples::sample_request(store, namespace.as_deref()),
            Self::Autoscaler(fleet) => crate::agones::samples::sample_autoscaler(store, fleet, is_taken),
            Self::Nodes(nodes) => nodes.make(store),
        }
    }
}
