//! The claims and Services among a change's manifests that the API server refuses, whether or not any pod needs them.

use itertools::Itertools;

use crate::base::{Ordered, words};
use crate::cluster::Inventory;
use crate::diagnostic::{Code, Findings};
use crate::kube::service::Service;
use crate::kube::storage::Claim;

pub fn check(inventory: &Inventory, findings: &mut Findings) {
    check_claims(inventory, findings);
    check_services(inventory, findings);
}

fn check_claims(inventory: &Inventory, findings: &mut Findings) {
    let (store, admission) = (inventory.store, &inventory.admission);
    for claim in store.all::<Claim>().into_iter().filter(|claim| store.is_changed(&claim.site.owner)) {
        let id = &claim.site.owner;
        let has_grown = store.live::<Claim>(id).is_none_or(|live| live.wanted.size < claim.wanted.size);
        let by_quota = || admission.quotas.overdrawn_by(&id.namespace, claim);
        if let Some(refusal) = admission.claim_refusal(id, claim).or_else(by_quota).filter(|_| has_grown) {
            let message = format!("The claim {} is refused, because {}.", words::code(&claim.name), refusal.limit);
            findings.add_with_cure(Code::FailedCreate, &claim.site, message, refusal.cure);
        }
    }
}

fn check_services(Inventory { store, admission, .. }: &Inventory, findings: &mut Findings) {
    let all = store.all::<Service>().into_iter().ordered_by_key(|service| &service.id.namespace).collect_vec();
    for services in all.chunk_by(|a, b| a.id.namespace == b.id.namespace) {
        for (_, limit) in admission.quotas.in_namespace(&services[0].id.namespace) {
            let is_added = |service: &&&Service| {
                store.is_changed(&service.id)
                    && store.live::<Service>(&service.id).is_none_or(|live| !live.counts_for(limit.key))
            };
            let (added, there): (Vec<&Service>, Vec<_>) =
                services.iter().filter(|own| own.counts_for(limit.key)).partition(is_added);
            let used = limit.quota.used.get(limit.key).map_or(0, |used| used.whole() as usize).max(there.len());
            for service in added.iter().skip((limit.hard.whole() as usize).saturating_sub(used)) {
                let [name, quota, key] = [&service.id.name, &limit.quota.id.name, limit.key].map(words::code);
                let message = format!("The Service {name} is refused, because the quota {quota} runs out of {key}.");
                findings.add_with_cure(Code::FailedCreate, &service.id.site(), message, "Raise the quota.");
            }
        }
    }
}
