//! What the page asks about drains beyond the Report.

use super::form::DrainForm;
use super::picture::DrainPicture;
use super::present;
use super::report::Drain;
use super::section::with_plan;
use crate::base::{apply, exchanged};
use crate::placement::what_if::PlacementWhatIf;
use crate::store::Store;

#[apply(exchanged)]
pub enum DrainQuery {
    /// Of the `run` that the Report shows. Without a `step`, the last.
    Picture { run: usize, step: Option<usize> },
    /// With the budgets that it must list, each as `namespace/name`.
    Form(Vec<String>),
}

#[apply(exchanged)]
pub enum DrainDetail {
    Picture(Box<DrainPicture>),
    Form(Box<DrainForm>),
}

impl DrainQuery {
    /// With the budgets that block one of these drains, and the one that the user is editing.
    pub fn form(section: &[Drain], edited: Option<String>) -> Self {
        let blocking = present::troubled(section).into_iter().flat_map(Drain::blocking_budgets);
        Self::Form(blocking.chain(edited).collect())
    }

    pub(crate) fn answer(&self, store: &Store, what_if: &PlacementWhatIf) -> Option<DrainDetail> {
        with_plan(store, what_if, |workloads, cluster, plan| match *self {
            Self::Picture { run, step } => {
                Some(DrainDetail::Picture(Box::new(DrainPicture::new(cluster, plan, run, step)?)))
            }
            Self::Form(ref wanted) => {
                Some(DrainDetail::Form(Box::new(DrainForm::new(workloads, cluster.indexes, wanted))))
            }
        })
    }
}
