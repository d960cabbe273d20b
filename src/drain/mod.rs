//! Drains and node upgrades: whether they finish, what holds them, and which nodes an autoscaler could remove.

mod caption;
pub(crate) mod controls;
mod doubts;
mod drained;
mod evicted;
mod expect;
mod facts;
mod findings;
mod fixes;
pub(crate) mod form;
mod game_servers;
mod kubectl;
mod order;
pub(crate) mod picture;
mod plan;
pub(crate) mod present;
pub(crate) mod query;
mod remedy;
mod report;
mod rows;
mod runs;
pub(crate) mod scale_down;
mod section;
pub(crate) mod summary;

pub use report::*;

use crate::agones::fleet::Scale;
use crate::answer::{Doubt, Facts, Feature, Form, Outline, Run, Seed};
use crate::diagnostic::Code;
use crate::kubeblocks;
use crate::manifest::{Field, Prop};
use crate::placement;
use crate::placement::node_changes::NodeChanges;
use crate::placement::what_if::PlacementWhatIf;
use crate::store::Store;
use section::DrainDepth;

impl Feature for Drain {
    const KINDS: &[&str] = &["Node"];
    const FIELDS: &[Prop] =
        &[Scale::REPLICAS, Scale::NOW, kubeblocks::KubeBlocksWhatIf::FIELD, NodeChanges::FIELD, Seed::FIELD];
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = expect::FORMS;

    type WhatIf = PlacementWhatIf;

    fn read_what_if(spec: &Field) -> PlacementWhatIf {
        PlacementWhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &PlacementWhatIf, run: &mut Run) -> Vec<Self> {
        section::simulate(store, what_if, DrainDepth::Usual, run)
    }

    /// A Node holds the pods of any namespace.
    fn reads(&self, kind: &str, _: bool) -> bool {
        kind == "PodDisruptionBudget" || placement::bears_on_placed_pods(kind, true)
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        present::outline(section, outline);
    }

    fn facts(&self, facts: &mut Facts) {
        facts::add(self, facts);
    }

    fn own_doubts(&self) -> Vec<Doubt> {
        self.unchecked
            .iter()
            .filter(|doubt| matches!(doubt.code, Code::BudgetsNotPasted | Code::ScaleUnknown))
            .cloned()
            .collect()
    }
}

/// For a cluster so large that its Report has no drains. A diff compares them all the same.
pub(crate) fn add_unasked_facts(store: &Store, what_if: &PlacementWhatIf, facts: &mut Facts) {
    for drain in section::simulate(store, what_if, DrainDepth::Outcomes, &mut Run::check_only()) {
        drain.facts(facts);
    }
}
