//! NodeVolumeLimits: a node takes only as many volumes of each driver as its CSINode says.

use itertools::Itertools;

use super::budget::WorkBudget;
use super::claim_info::ClaimKey;
use super::framework::{CycleState, Filter, Filters};
use super::refusal::Refusal;
use super::snapshot::PodInfo;
use crate::base::Map;
use crate::kube::pod::Pod;

struct NodeVolumeLimits<'a> {
    /// For each node, by driver.
    limits: Vec<Option<&'a Map<usize>>>,
}

pub fn add_filter<'a>(filters: &mut Filters<'a>, CycleState { snapshot, info }: &CycleState<'_, 'a>) {
    let index = snapshot.claims.index;
    if volumes(info) > 0 && index.has_attach_limits() {
        let limits = snapshot.nodes.iter().map(|node| index.attach_limits(node)).collect();
        filters.push(Box::new(NodeVolumeLimits { limits }));
    }
}

fn volumes(info: &PodInfo) -> usize {
    info.claims.len() + info.pod.needs.own_volumes.len()
}

/// The driver of each volume that the claims `keys` would add to a node.
fn claimed<'a>(attempt: &CycleState<'_, 'a>, keys: &[ClaimKey], node: usize) -> impl Iterator<Item = &'a str> {
    let claims = &attempt.snapshot.claims;
    // A pod may mount one claim twice.
    let distinct = keys.iter().enumerate().filter(|&(at, key)| !keys[..at].contains(key)).map(|(_, &key)| key);
    let new = distinct.filter(move |&key| !claims.attachments.has(key, node));
    new.filter_map(|key| claims.get(key).driver_name())
}

/// The same, with the pod's own volumes.
fn added<'a>(attempt: &CycleState<'_, 'a>, keys: &[ClaimKey], node: usize) -> impl Iterator<Item = &'a str> {
    claimed(attempt, keys, node).chain(attempt.snapshot.claims.index.own_drivers(attempt.info.pod))
}

fn added_of(driver: &str, attempt: &CycleState, keys: &[ClaimKey], node: usize) -> usize {
    added(attempt, keys, node).filter(|&own| own == driver).count()
}

impl<'a> NodeVolumeLimits<'a> {
    fn limit(&self, driver: &str, node: usize) -> Option<usize> {
        self.limits[node]?.get(driver).copied()
    }

    /// None for a driver without a limit.
    fn left(&self, driver: &'a str, attempt: &CycleState<'_, 'a>, node: usize) -> Option<usize> {
        Some(self.limit(driver, node)?.saturating_sub(attempt.snapshot.claims.attachments.count(driver, node)))
    }

    fn exceeded_driver(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<&'a str> {
        let keys = &attempt.info.claims;
        added(attempt, keys, node).find(|driver| {
            self.left(driver, attempt, node)
                .is_some_and(|left| left < volumes(attempt.info) && left < added_of(driver, attempt, keys, node))
        })
    }
}

impl<'a> Filter<'a> for NodeVolumeLimits<'a> {
    fn heading(&self, _: &Pod) -> String {
        "only on nodes that can attach its volumes".to_owned()
    }

    fn refusal(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<Refusal<'a>> {
        self.exceeded_driver(attempt, node).map(|_| Refusal::TooManyVolumes)
    }

    fn cost(&self, attempt: &CycleState<'_, 'a>) -> usize {
        let claims = volumes(attempt.info);
        // Each claim is compared with the others, and on a nearly full node that is done once for each.
        claims.saturating_mul(claims).saturating_mul(WorkBudget::COMPARISON + claims)
    }

    /// The claims that the pod names are attached once, and those from its templates for each replica.
    fn room(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<usize> {
        let (shared, own) = attempt.info.claims.split_at_checked(attempt.info.pod.needs.claims.len())?;
        let replicas = |driver: &'a str| {
            let left = self
                .left(driver, attempt, node)?
                .saturating_sub(claimed(attempt, shared, node).filter(|&own| own == driver).count());
            left.checked_div(added_of(driver, attempt, own, node))
        };
        Some(added(attempt, own, node).unique().filter_map(replicas).min().unwrap_or(usize::MAX))
    }

    fn figures(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<String> {
        let driver = self.exceeded_driver(attempt, node)?;
        let attached = attempt.snapshot.claims.attachments.count(driver, node);
        Some(format!("{attached} of {} are attached", self.limit(driver, node)?))
    }
}
