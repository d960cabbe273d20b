//! The claims among a change's manifests that the API server refuses, whether or not any pod uses them.

use crate::base::words;
use crate::cluster::Inventory;
use crate::diagnostic::{Code, Findings};
use crate::kube::storage::Claim;

pub fn check(inventory: &Inventory, findings: &mut Findings) {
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
