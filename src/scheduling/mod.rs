//! What each workload's pods carry, and where they can land. This joins the products' pods to the scheduler.

pub(crate) mod controls;
mod expect;
pub(crate) mod present;
pub(crate) mod query;
mod report;
pub(crate) mod samples;
mod workloads;

pub use report::{NodeTerm, Rule, Scheduling};

pub use crate::scheduler::{PlacedNode, Placement};

use crate::feature::{Feature, Form, Inquiry, Run};
use crate::kubeblocks::Operator;
use crate::manifest::{Field, Prop};
use crate::present::{Facts, Outline};
use crate::store::Store;
use workloads::{WhatIf, Workloads};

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
        Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), run).place(run)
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
