//! What each workload's pods carry, and where they can land. This joins the products' pods to the scheduler.

pub(crate) mod controls;
mod entry;
mod expect;
mod group;
pub(crate) mod node_changes;
pub(crate) mod node_controls;
mod outlook;
pub(crate) mod overview;
mod ownership;
pub(crate) mod picture;
mod placing;
mod pod_factory;
mod preemption;
pub(crate) mod present;
pub(crate) mod query;
mod renewal;
pub(crate) mod report;
pub(crate) mod rule_changes;
pub(crate) mod rule_form;
pub(crate) mod rule_summary;
pub(crate) mod samples;
mod section;
mod services;
mod stuck;
mod subject;
pub(crate) mod summary;
mod traps;
mod unchecked;
pub(crate) mod upgrade;
pub(crate) mod what_if;
mod workloads;

pub use report::{
    AfterLoss, DomainLoss, Headroom, LossOf, Luck, NodeCopies, NodeTerm, PlacedNode, Placement, Renewal, Rule,
    Scheduling, Survivors, Unchecked, Update, UpdateFix,
};

use crate::base::Map;
use crate::feature::{Feature, Form, Inquiry, Run, Work};
use crate::kubeblocks::Operator;
use crate::manifest::{Field, Prop};
use crate::present::{Facts, Outline};
use crate::store::Store;
use section::Depth;
use what_if::WhatIf;
use workloads::Workloads;

impl Feature for Scheduling {
    const FIELDS: &[Prop] = WhatIf::FIELDS;
    const EXPECTATIONS: &[Form<Self>] = expect::FORMS;

    type WhatIf = WhatIf;
    type Query = query::Query;
    type Detail = query::Detail;

    fn read_what_if(spec: &Field) -> WhatIf {
        WhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &WhatIf, run: &mut Run) -> Vec<Self> {
        let workloads = Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), run);
        section::simulate(&workloads, Depth::Usual, run)
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        present::outline(section, outline);
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }

    fn detail(query: &Self::Query, inquiry: Inquiry<WhatIf>) -> Option<Self::Detail> {
        query.answer(&inquiry)
    }
}

/// The section without updates, losses and advice, if some Fleets had these sizes. They go by `namespace/name`.
pub(crate) fn place_peaks(store: &Store, what_if: &WhatIf, peaks: &Map<usize>, work: &mut Work) -> Vec<Scheduling> {
    let run = &mut Run::check_only();
    let workloads = Workloads::with_peaks(store, what_if, peaks, &Operator::new(&what_if.kubeblocks, store), run);
    let section = section::simulate(&workloads, Depth::PlacementOnly, run);
    work.add(run.work);
    section
}
