//! VolumeRestrictions: a `ReadWriteOncePod` claim serves one pod at a time.

use super::framework::{CycleState, Filter, Filters};
use super::refusal::Refusal;
use super::volume_binding::claims;
use crate::kube::pod::Pod;

struct VolumeRestrictions;

pub fn add_filter(filters: &mut Filters, attempt: &CycleState) {
    // The filter serves the other replicas too, whose pasted claims may differ from this one's.
    let is_pasted = attempt.snapshot.claims.index.has_claims_for_one_pod;
    if claims(attempt).any(|claim| is_pasted || claim.serves_one_pod()) {
        filters.push(Box::new(VolumeRestrictions));
    }
}

impl<'a> Filter<'a> for VolumeRestrictions {
    fn heading(&self, _: &Pod) -> String {
        "never shares a `ReadWriteOncePod` claim".to_owned()
    }

    fn refusal(&self, attempt: &CycleState<'_, 'a>, _: usize) -> Option<Refusal<'a>> {
        claims(attempt).any(|claim| claim.users > 0 && claim.serves_one_pod()).then_some(Refusal::ClaimInUse)
    }

    fn cost(&self, attempt: &CycleState<'_, 'a>) -> usize {
        attempt.info.claims.len()
    }

    fn room(&self, attempt: &CycleState<'_, 'a>, _: usize) -> Option<usize> {
        let mut shared = claims(attempt).take(attempt.info.pod.needs.claims.len());
        shared.all(|claim| !claim.serves_one_pod()).then_some(usize::MAX)
    }
}
