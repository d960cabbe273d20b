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
use crate::placement::what_if::WhatIf;
use crate::store::Store;
use section::Extent;

impl Feature for Drain {
    const KINDS: &[&str] = &["Node"];
    const FIELDS: &[Prop] = &[Scale::REPLICAS, Scale::NOW, kubeblocks::WhatIf::FIELD, NodeChanges::FIELD, Seed::FIELD];
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = expect::FORMS;

    type WhatIf = WhatIf;

    fn read_what_if(spec: &Field) -> WhatIf {
        WhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &WhatIf, run: &mut Run) -> Vec<Self> {
        section::simulate(store, what_if, Extent::Usual, run)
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
pub(crate) fn add_unasked_facts(store: &Store, what_if: &WhatIf, facts: &mut Facts) {
    for drain in section::simulate(store, what_if, Extent::Outcomes, &mut Run::check_only()) {
        drain.facts(facts);
    }
}
