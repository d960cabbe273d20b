//! VolumeRestrictions, VolumeBinding and VolumeZone: a pod can only run where all its claims can be mounted.

use super::budget::WorkBudget;
use super::claims::{Binding, ClaimInfo};
use super::framework::{Attempt, Filter, Filters};
use super::refusal::{Obstacle, Refusal};
use crate::kube::pod::Pod;

fn claims<'s, 'a>(attempt: &Attempt<'s, 'a>) -> impl Iterator<Item = &'s ClaimInfo<'a>> + use<'s, 'a> {
    let all = &attempt.snapshot.claims;
    attempt.info.claims.iter().map(|&key| all.get(key))
}

pub fn obstacle(attempt: &Attempt) -> Option<Obstacle> {
    let first = |is_meant: fn(&Binding) -> bool| {
        claims(attempt).find(|claim| is_meant(&claim.binding)).map(|claim| claim.name.clone())
    };
    let unbound = |info: &ClaimInfo| {
        let Binding::Immediate { missing_class } = info.binding else { return None };
        Some(Obstacle::ClaimUnbound { name: info.name.clone(), missing_class: missing_class.map(str::to_owned) })
    };
    first(|binding| matches!(binding, Binding::Missing))
        .map(Obstacle::ClaimMissing)
        .or_else(|| first(|binding| matches!(binding, Binding::Deleting)).map(Obstacle::ClaimDeleting))
        .or_else(|| claims(attempt).find_map(unbound))
}

/// The three plugins as one filter, since all three look at the same claims.
struct Volumes;

pub fn add_filter(filters: &mut Filters, attempt: &Attempt) {
    if !attempt.info.claims.is_empty() {
        filters.push(Box::new(Volumes));
    }
}

fn is_for_one_pod(info: &ClaimInfo) -> bool {
    info.claim.is_some_and(|claim| claim.wanted.is_for_one_pod())
}

fn can_bind(attempt: &Attempt, node: usize) -> bool {
    attempt.snapshot.claims.can_bind(&attempt.info.claims, node, attempt.snapshot.nodes[node])
}

impl<'a> Filter<'a> for Volumes {
    fn heading(&self, _: &Pod) -> String {
        "only where its volumes can be mounted".to_owned()
    }

    fn refusal(&self, attempt: &Attempt<'_, 'a>, at: usize) -> Option<Refusal<'a>> {
        let node = attempt.snapshot.nodes[at];
        let is_elsewhere = |claim: &ClaimInfo| match claim.binding {
            Binding::Bound(volume) => !volume.reaches(node),
            Binding::Provisioned(first) => first.zone().is_some_and(|zone| node.zone() != Some(zone)),
            _ => false,
        };
        let is_in_other_zone =
            |claim: &ClaimInfo| matches!(claim.binding, Binding::Bound(volume) if !volume.is_in_zone_of(node));
        if claims(attempt).any(|claim| claim.users > 0 && is_for_one_pod(claim)) {
            Some(Refusal::ClaimInUse)
        } else if claims(attempt).any(is_elsewhere) {
            Some(Refusal::VolumeElsewhere)
        } else if !can_bind(attempt, at) {
            Some(Refusal::NoVolume)
        } else {
            claims(attempt).any(is_in_other_zone).then_some(Refusal::VolumeZone)
        }
    }

    fn refusals(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Vec<Refusal<'a>> {
        let first = self.refusal(attempt, node);
        let also_lacks = first == Some(Refusal::VolumeElsewhere) && !can_bind(attempt, node);
        first.into_iter().chain(also_lacks.then_some(Refusal::NoVolume)).collect()
    }

    fn cost(&self, attempt: &Attempt<'_, 'a>) -> usize {
        attempt.snapshot.claims.size(&attempt.info.claims).saturating_mul(WorkBudget::COMPARISON)
    }

    fn room(&self, attempt: &Attempt<'_, 'a>, _: usize) -> Option<usize> {
        let is_shared = attempt.info.claims.len() == attempt.info.pod.needs.claims.len();
        let is_endless = |claim: &ClaimInfo| match claim.binding {
            Binding::Waiting(class) => !is_shared && class.is_none_or(|class| class.provisions_anywhere()),
            _ => is_shared && !is_for_one_pod(claim),
        };
        claims(attempt).all(is_endless).then_some(usize::MAX)
    }
}
