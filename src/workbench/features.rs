//! What the page's views take from each feature beyond the Report: tables, controls, details and samples.

#![allow(missing_docs)]

use crate::agones::fleet::resize;
use crate::agones::routing::controls as policies;
use crate::agones::{Allocation, Fleet, Overflow};
use crate::answer::{Addition, Change, EditStep, Target};
use crate::base::{apply, exchanged};
use crate::diagnostic::Code;
use crate::drain::controls::sample_budget;
use crate::drain::{Drain, FixedObject};
use crate::federation::Federation;
use crate::placement::Scheduling;
use crate::scenario::Scenario;
use crate::scenario::schema::ALLOW;
use crate::store::Store;
use crate::timeline::Timeline;

pub use crate::agones::allocation::controls as request;
pub use crate::agones::allocation::query as allocation;
pub use crate::agones::overflow::query as overflow;

pub mod labels {
    pub use crate::kube::labels::{Offered, parse, relabel, text};
}

pub mod routing {
    pub use crate::agones::routing::controls::SamplePolicy;
    pub use crate::agones::routing::present::*;
    pub use crate::agones::routing::renaming::Renaming;
}

pub mod fleet {
    pub use crate::agones::scaling::present::*;
}

pub mod timeline {
    pub use crate::timeline::chart::*;
    pub use crate::timeline::controls::*;
    pub use crate::timeline::load::*;
    pub use crate::timeline::match_length::MatchLength;
    pub use crate::timeline::moment::*;
    pub use crate::timeline::present::*;
    pub use crate::timeline::query::*;
    pub use crate::timeline::usage::{money, short_hours};
    pub use crate::timeline::what_if::{Outage, Rollout, Unit};

    pub mod loads {
        pub use crate::timeline::loads::present::*;
    }

    pub mod pools {
        pub use crate::timeline::pools::table;
    }

    pub mod plan {
        pub use crate::timeline::plan::PlanGoal;
        pub use crate::timeline::plan::present::*;
    }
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
    pub use crate::kube::EXPORT;
    pub use crate::kubeblocks::controls::ComponentControls;
    pub use crate::kubeblocks::what_if::{data_plane_text, data_plane_what_if};
    pub use crate::placement::controls::*;
    pub use crate::placement::impact::Impact;
    pub use crate::placement::node_controls::NodeControl;
    pub use crate::placement::picture::*;
    pub use crate::placement::present::{
        ONE_OF_MANY, PendingReason, loss_note, losses, request, rules, settings, stops, update_note,
    };
    pub use crate::placement::query::*;
    pub use crate::placement::rule_changes::{Domain, Relation, ReplicaRule, Strength};
    pub use crate::placement::rule_form::*;
    pub use crate::placement::rule_summary::rules_headline;
    pub use crate::placement::samples::SampleNodes;
    pub use crate::placement::steps::{Marks, PodCondition, PodMark, StepNode, StepPicture};
    pub use crate::placement::summary::{copies, more_nodes};
    pub use crate::placement::upgrade::Upgrade;
    pub use crate::placement::usage::ResourceUsage;

    pub mod overview {
        pub use crate::placement::overview::*;
    }
}

pub mod drain {
    pub use crate::drain::controls::{DrainControl, always_allow, ask_for_drains, threshold};
    pub use crate::drain::form::*;
    pub use crate::drain::picture::*;
    pub use crate::drain::present::*;
    pub use crate::drain::query::*;
    pub use crate::drain::scale_down::present::*;
    pub use crate::drain::summary::headline;
}

pub mod federation {
    pub use crate::federation::controls::FederationControl;
}

/// The what-if that accepts the doubts with this code.
pub fn allow(code: Code) -> Change {
    Change::include(&[ALLOW.key], &code)
}

/// A closer look at one entry. In the Report, such detail would grow with servers × requests.
#[apply(exchanged)]
pub enum DetailQuery {
    Allocation(allocation::SendQuery),
    Request(Target),
    Overflow(overflow::MembersQuery),
    Totals(totals::ServersQuery),
    Scheduling(scheduling::PlacementQuery),
    Timeline(timeline::TimelineQuery),
    Drain(drain::DrainQuery),
}

#[apply(exchanged)]
pub enum Detail {
    Allocation(allocation::Send),
    Request(request::RequestForm),
    Overflow(Box<overflow::Members>),
    Totals(totals::ServerList),
    Scheduling(scheduling::PlacementDetail),
    Timeline(timeline::TimelineDetail),
    Drain(drain::DrainDetail),
}

impl DetailQuery {
    /// None if the Report has no such entry.
    pub(super) fn answer(
        &self,
        store: &Store,
        scenario: &Scenario,
        progress: &mut timeline::TimelineCache,
    ) -> Option<Detail> {
        Some(match self {
            Self::Allocation(query) => Detail::Allocation(query.answer(store, scenario.what_if::<Allocation>()?)?),
            Self::Request(target) => Detail::Request(request::RequestForm::of(store, target)?),
            Self::Overflow(query) => Detail::Overflow(Box::new(query.answer(store, scenario.what_if::<Overflow>()?)?)),
            Self::Timeline(query) => {
                Detail::Timeline(query.answer(store, scenario.what_if::<Timeline>()?, progress)?)
            }
            Self::Drain(query) => Detail::Drain(query.answer(store, scenario.what_if::<Drain>()?)?),
            Self::Totals(query) => Detail::Totals(query.answer(&store.index())),
            Self::Scheduling(query) => {
                Detail::Scheduling(query.answer(store, scenario.what_if::<Scheduling>()?, &scenario.allowed)?)
            }
        })
    }
}

/// A control whose changes depend on what its object holds by the time that they are made.
#[apply(exchanged)]
pub enum Control {
    Workload { component: Option<String>, control: scheduling::WorkloadControl },
    FleetReplicas(i64),
    Request(request::RequestControl),
    Federation(federation::FederationControl),
}

impl Control {
    /// What it does to the input as it is now.
    pub(super) fn steps(&self, target: &Target, store: &Store, scenario: &Scenario) -> Option<Vec<EditStep>> {
        match self {
            Self::Workload { component, control } => {
                control.steps(target, component.as_deref(), store, scenario.what_if::<Scheduling>()?)
            }
            Self::FleetReplicas(replicas) => Some(resize(store, scenario.what_if::<Fleet>()?, target, *replicas)),
            Self::Request(control) => Some(vec![EditStep::Set(target.clone(), control.changes(target, store)?)]),
            Self::Federation(control) => control.steps(target, store, scenario.what_if::<Federation>()?),
        }
    }

    /// Why the value would not take effect, if it would not.
    pub(super) fn objection(&self, target: &Target, store: &Store) -> Option<String> {
        if let Self::Workload { control, .. } = self { control.objection(target, store) } else { None }
    }
}

/// Objects to add, so that a view has something to show.
#[apply(exchanged)]
pub enum SampleObjects {
    Policy(routing::SamplePolicy),
    Servers(totals::SampleServers),
    /// With a namespace, a multi-cluster one that uses the policies there.
    Request(Option<String>),
    /// For this Fleet.
    Autoscaler(Target),
    Nodes(scheduling::SampleNodes),
    /// For this workload.
    Budget(FixedObject),
}

impl SampleObjects {
    /// None if there is no need of it any more. `is_taken` tells whether the input has an object, even a faulty one.
    pub(crate) fn make(
        &self,
        store: &Store,
        scenario: &Scenario,
        is_taken: impl Fn(&Target) -> bool,
    ) -> Option<Addition> {
        match self {
            Self::Policy(policy) => policies::sample_policy(store, policy),
            Self::Servers(servers) => servers.make(store, is_taken),
            Self::Request(namespace) => crate::agones::samples::sample_request(store, namespace.as_deref()),
            Self::Autoscaler(fleet) => crate::agones::samples::sample_autoscaler(store, fleet, is_taken),
            Self::Nodes(nodes) => nodes.make(store),
            Self::Budget(workload) => sample_budget(store, scenario.what_if::<Drain>()?, workload, is_taken),
        }
    }
}
