//! InterPodAffinity: the pod's own terms about other pods, and theirs about it.

mod filters;
mod score;
mod traps;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

pub use filters::add_filters;
pub use score::score;
pub use traps::check_start;

use super::budget::OverBudget;
use super::domains::DomainCounts;
use super::framework::CycleState;
use super::pod_index::CarriedTerm;
use super::snapshot::{Move, Snapshot};
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::{PodAffinity, PodAffinityTerm};

fn required(terms: &Option<PodAffinity>) -> &[PodAffinityTerm] {
    terms.as_ref().map_or(&[], |terms| &terms.required)
}

/// The pods of the index that the `term` of `carrier` selects, and that are on some node.
fn running(term: &PodAffinityTerm, carrier: &Pod, snapshot: &Snapshot) -> Result<Vec<usize>, OverBudget> {
    let mut selected = snapshot.index.selected(term, carrier, &snapshot.budget)?;
    selected.retain(|&other| !snapshot.hosts(other).is_empty());
    snapshot.budget.spend(selected.iter().map(|&other| snapshot.hosts(other).len()).sum(), 1)?;
    Ok(selected)
}

/// The terms of running pods that select `pod`, of those that are `wanted`.
fn selecting<'a>(
    pod: &'a Pod,
    snapshot: &Snapshot<'a>,
    wanted: impl Fn(&CarriedTerm) -> bool,
) -> Result<Vec<CarriedTerm<'a>>, OverBudget> {
    let is_wanted = |carried: &CarriedTerm| !snapshot.hosts(carried.carrier).is_empty() && wanted(carried);
    let terms = snapshot.index.selecting(pod, is_wanted, &snapshot.budget)?;
    snapshot.budget.spend(terms.iter().map(|carried| snapshot.hosts(carried.carrier).len()).sum(), 1)?;
    Ok(terms)
}

/// The terms of the pod that has moved which select the one that is tried.
fn moved_terms<'a>(attempt: &CycleState<'_, 'a>, moved: &Move<'_, 'a>) -> Vec<PodTerm<'a>> {
    let carrier = moved.info.pod;
    let mut terms = carrier.rules.pod_terms();
    terms.retain(|theirs| attempt.snapshot.index.selects(theirs.term, carrier, attempt.info.pod));
    terms
}

/// By topology key.
type CountsByKey<'a> = IndexMap<&'a str, DomainCounts<'a>, FxBuildHasher>;

fn counts_for<'c, 'a>(
    all: &'c mut CountsByKey<'a>,
    term: &'a PodAffinityTerm,
    snapshot: &Snapshot<'a>,
) -> Result<&'c mut DomainCounts<'a>, OverBudget> {
    Ok(match all.entry(&term.topology_key) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(snapshot.counts(&term.topology_key)?),
    })
}
