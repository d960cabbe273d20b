//! All Fleets, clusters and loads over time. This joins Agones' controllers to its routing, and both to the scheduler.

mod addresses;
mod causes;
pub(crate) mod chart;
mod claims;
#[allow(missing_docs)]
pub(crate) mod controls;
mod demand;
mod doubts;
mod engine;
mod entry;
mod expect;
#[allow(missing_docs)]
pub(crate) mod load;
pub(crate) mod loads;
mod losses;
#[allow(missing_docs)]
pub(crate) mod match_length;
pub(crate) mod moment;
mod need;
#[allow(missing_docs)]
pub(crate) mod plan;
mod played;
pub(crate) mod pools;
pub(crate) mod present;
pub(crate) mod query;
mod report;
mod schema;
mod section;
pub(crate) mod setup;
mod summary;
#[cfg(test)]
mod tests;
mod traps;
pub(crate) mod usage;
#[allow(missing_docs)]
pub(crate) mod what_if;

pub use loads::{LoadRun, LoadWait, TimelineLoad};
pub use plan::{ClusterUse, Plan, PlanCase, PlanPoint, PlannedBuffer, PlannedPool, PlannedRoom, PlannedSize};
pub use pools::PoolUse;
pub use report::{BufferAdvice, BufferPoint, ClusterPart, PeakFit, Spread, Timeline, TimelineLoss, TimelineSample};

use crate::answer::{Facts, Feature, Form, Outline, Run};
use crate::manifest::{Field, Prop};
use crate::store::Store;
use what_if::{FIELDS, KINDS, TimelineWhatIf, is_read};

impl Feature for Timeline {
    const KINDS: &[&str] = KINDS;
    const FIELDS: &[Prop] = FIELDS;
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = expect::FORMS;

    type WhatIf = TimelineWhatIf;

    fn read_what_if(spec: &Field) -> TimelineWhatIf {
        TimelineWhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &TimelineWhatIf, run: &mut Run) -> Vec<Self> {
        what_if.timeline.as_ref().map(|settings| section::simulate(store, what_if, settings, run)).unwrap_or_default()
    }

    /// A policy of any namespace can lead to it.
    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        let is_routing = kind.starts_with("GameServerAllocation") || kind == "Secret";
        is_read(kind, is_in_its_namespace || (is_routing && !self.clusters.is_empty()), self.peak_fit.is_some())
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        for timeline in section {
            present::outline(timeline, outline);
        }
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}
