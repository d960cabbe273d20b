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
    /// With the budgets that block, each as `namespace/name`.
    Form(Vec<String>),
}

#[apply(exchanged)]
pub enum DrainDetail {
    Picture(Box<DrainPicture>),
    Form(Box<DrainForm>),
}

impl DrainQuery {
    /// With the budgets first that block one of these drains.
    pub fn form(section: &[Drain]) -> Self {
        Self::Form(present::troubled(section).into_iter().flat_map(Drain::blocking_budgets).collect())
    }

    pub(crate) fn answer(&self, store: &Store, what_if: &PlacementWhatIf) -> Option<DrainDetail> {
        with_plan(store, what_if, |workloads, cluster, plan| match *self {
            Self::Picture { run, step } => {
                Some(DrainDetail::Picture(Box::new(DrainPicture::new(cluster, plan, run, step)?)))
            }
            Self::Form(ref blocking) => {
                Some(DrainDetail::Form(Box::new(DrainForm::new(workloads, cluster.indexes, blocking))))
            }
        })
    }
}
