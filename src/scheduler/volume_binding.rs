//! VolumeBinding and VolumeZone: a pod can only run where all its claims can be mounted.

use super::budget::WorkBudget;
use super::claim_info::{Binding, ClaimInfo, ClaimKey};
use super::framework::{CycleState, Filter, Filters};
use super::refusal::{PendingCause, Refusal};
use crate::kube::pod::Pod;

pub fn claims<'s, 'a>(attempt: &CycleState<'s, 'a>) -> impl Iterator<Item = &'s ClaimInfo<'a>> + use<'s, 'a> {
    let all = &attempt.snapshot.claims;
    attempt.info.claims.iter().map(|&key| all.get(key))
}

pub fn obstacle(attempt: &CycleState) -> Option<PendingCause> {
    let (all, keys) = (&attempt.snapshot.claims, &attempt.info.claims);
    let first = |is_meant: fn(&Binding) -> bool| {
        claims(attempt).find(|claim| is_meant(&claim.binding)).map(|claim| claim.name.clone())
    };
    let unbound = |&key: &ClaimKey| {
        let ClaimInfo { name, binding: Binding::Immediate { missing_class }, .. } = all.get(key) else { return None };
        // No filter pays for this search if it ends in an obstacle. The round fails on an empty budget.
        attempt.snapshot.budget.spend(all.index.free.len(), WorkBudget::COMPARISON).ok()?;
        let obstacle =
            || PendingCause::ClaimUnbound { name: name.clone(), missing_class: missing_class.map(str::to_owned) };
        all.matched(keys, key).is_none().then(obstacle)
    };
    first(|binding| matches!(binding, Binding::Missing))
        .map(PendingCause::ClaimMissing)
        .or_else(|| first(|binding| matches!(binding, Binding::Deleting)).map(PendingCause::ClaimDeleting))
        .or_else(|| keys.iter().find_map(unbound))
}

/// The two plugins as one filter, since both look at the same claims.
struct Volumes;

pub fn add_filter(filters: &mut Filters, attempt: &CycleState) {
    if !attempt.info.claims.is_empty() {
        filters.push(Box::new(Volumes));
    }
}

fn refusal_of_unbound<'a>(attempt: &CycleState<'_, 'a>, node: usize) -> Option<Refusal<'a>> {
    attempt.snapshot.claims.refusal(&attempt.info.claims, node, attempt.snapshot.nodes[node])
}

impl<'a> Filter<'a> for Volumes {
    fn heading(&self, _: &Pod) -> String {
        "only where its volumes can be mounted".to_owned()
    }

    fn refusal(&self, attempt: &CycleState<'_, 'a>, at: usize) -> Option<Refusal<'a>> {
        let node = attempt.snapshot.nodes[at];
        let is_in_other_zone =
            |claim: &ClaimInfo| matches!(claim.binding, Binding::Bound(volume) if !volume.is_in_zone_of(node));
        if claims(attempt).any(|claim| claim.is_out_of_reach_of(node)) {
            return Some(Refusal::VolumeElsewhere);
        }
        refusal_of_unbound(attempt, at).or_else(|| claims(attempt).any(is_in_other_zone).then_some(Refusal::VolumeZone))
    }

    fn refusals(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Vec<Refusal<'a>> {
        let first = self.refusal(attempt, node);
        let also_lacks =
            first == Some(Refusal::VolumeElsewhere) && refusal_of_unbound(attempt, node) == Some(Refusal::NoVolume);
        first.into_iter().chain(also_lacks.then_some(Refusal::NoVolume)).collect()
    }

    fn cost(&self, attempt: &CycleState<'_, 'a>) -> usize {
        attempt.snapshot.claims.size(&attempt.info.claims).saturating_mul(WorkBudget::COMPARISON)
    }

    fn room(&self, attempt: &CycleState<'_, 'a>, _: usize) -> Option<usize> {
        let (all, keys) = (&attempt.snapshot.claims, &attempt.info.claims);
        let is_shared = keys.len() == attempt.info.pod.needs.claims.len();
        let is_endless = |&key: &ClaimKey| match all.get(key) {
            ClaimInfo { binding: Binding::Waiting, class, .. } => {
                !is_shared && class.is_none_or(|class| class.provisions_anywhere()) && all.matched(keys, key).is_none()
            }
            claim => is_shared && !claim.is_unbound(),
        };
        keys.iter().all(is_endless).then_some(usize::MAX)
    }
}
