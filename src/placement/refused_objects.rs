//! The claims and Services among a change's manifests that the API server refuses, whether or not any pod needs them.

use itertools::Itertools;

use crate::base::{Ordered, words};
use crate::cluster::Inventory;
use crate::diagnostic::{Code, Findings};
use crate::kube::service::Service;
use crate::kube::storage::VolumeClaim;

pub fn check(inventory: &Inventory, findings: &mut Findings) {
    check_claims(inventory, findings);
    check_services(inventory, findings);
}

fn check_claims(inventory: &Inventory, findings: &mut Findings) {
    let (store, admission) = (inventory.store, &inventory.admission);
    for claim in store.all::<VolumeClaim>().into_iter().filter(|claim| store.is_changed(&claim.site.owner)) {
        let id = &claim.site.owner;
        let has_grown = store.live::<VolumeClaim>(id).is_none_or(|live| live.wanted.size < claim.wanted.size);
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
            let before =
                |service: &Service| store.as_exported(service, &service.id).map_or(0, |live| live.charge(limit.key));
            let reported = limit.quota.used.get(limit.key).map_or(0, |used| used.whole() as usize);
            let mut used = reported.max(services.iter().map(|service| before(service)).sum());
            for service in services.iter().filter(|service| store.is_changed(&service.id)) {
                let added = service.charge(limit.key).saturating_sub(before(service));
                if added == 0 || used.saturating_add(added) <= limit.hard.whole() as usize {
                    used += added;
                    continue;
                }
                let [name, quota, key] = [&service.id.name, &limit.quota.id.name, limit.key].map(words::code);
                let message = format!("The Service {name} is refused, because the quota {quota} runs out of {key}.");
                findings.add_with_cure(Code::FailedCreate, &service.id.site(), message, "Raise the quota.");
            }
        }
    }
}
