//! Quotas on objects that no controller here makes: workloads, their revisions, GameServers, and written claims.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::answer::{Direction, Doubt, Topic};
use crate::base::words;
use crate::cluster::{Inventory, WorkloadInfo, WorkloadSource};
use crate::diagnostic::Code;
use crate::kube::storage::VolumeClaim;

pub struct ObjectQuotas<'a> {
    inventory: &'a Inventory<'a>,
    /// What the manifests add, and the least that is there already, which a new quota's status does not tell.
    added: ObjectCounts<'a>,
    live: ObjectCounts<'a>,
}

/// By namespace, and by the plural of their kind.
type ObjectCounts<'a> = FxHashMap<(&'a str, String), usize>;

const CLAIMS: &str = "persistentvolumeclaims";

fn plural_of(kind: &str) -> String {
    format!("{}s", kind.to_lowercase())
}

/// What a workload of this kind makes for each revision.
fn revisions_of(kind: &str) -> Option<&'static str> {
    match kind {
        "Deployment" => Some("replicasets"),
        "Fleet" => Some("gameserversets"),
        _ => None,
    }
}

/// The objects that come of applying it, each after the plural of its kind.
fn added_by(info: &WorkloadInfo) -> impl Iterator<Item = (String, usize)> {
    let kind = &*info.id().kind;
    let is_new = info.source == WorkloadSource::Manifest && info.own_pods.is_empty();
    let servers = info.workload.replicas.value.saturating_sub(info.own_pods.len());
    let added = [
        is_new.then(|| (plural_of(kind), 1)).filter(|_| kind != "Pod"),
        revisions_of(kind).filter(|_| is_new || info.is_updated()).map(|plural| (plural.to_owned(), 1)),
        (kind == "Fleet" && servers > 0).then(|| ("gameservers".to_owned(), servers)),
    ];
    added.into_iter().flatten()
}

impl<'a> ObjectQuotas<'a> {
    pub fn new(inventory: &'a Inventory<'a>) -> Self {
        let mut added = FxHashMap::default();
        let has_quota = |namespace: &str| inventory.admission.quotas.covers(namespace);
        for info in inventory.workloads.iter().filter(|info| has_quota(&info.id().namespace)) {
            for (plural, count) in added_by(info) {
                let sum: &mut usize = added.entry((&*info.id().namespace, plural)).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        let claims = inventory.store.all::<VolumeClaim>().into_iter().map(|claim| &claim.site.owner);
        let written = claims.filter(|id| id.uid.is_empty() && has_quota(&id.namespace));
        added.extend(written.map(|id| (&*id.namespace, CLAIMS.to_owned())).counts());
        let running = inventory
            .workloads
            .iter()
            .filter(|info| info.source != WorkloadSource::Manifest && has_quota(&info.id().namespace));
        let objects = running.flat_map(|info| {
            let plurals = [Some(plural_of(&info.id().kind)), revisions_of(&info.id().kind).map(str::to_owned)];
            plurals.into_iter().flatten().map(|plural| (&*info.id().namespace, plural))
        });
        Self { inventory, added, live: objects.counts().into_iter().collect() }
    }

    /// `new_pods` are the questions that depend on its getting pods.
    pub fn doubt(&self, info: &'a WorkloadInfo, new_pods: &[Topic]) -> Option<Doubt> {
        let (quotas, namespace) = (&self.inventory.admission.quotas, &*info.id().namespace);
        let count =
            |all: &ObjectCounts, plural: &str| all.get(&(namespace, plural.to_owned())).copied().unwrap_or(0) as f64;
        let added = |plural: &str| count(&self.added, plural);
        quotas.in_namespace(namespace).find_map(|(at, limit)| {
            let plural =
                limit.key.strip_prefix("count/").and_then(|resource| resource.split('.').next()).unwrap_or_default();
            let used = limit.quota.used.get(limit.key).map_or(0.0, |used| used.as_f64());
            let left = limit.hard.as_f64() - used.max(count(&self.live, plural)) - added(plural);
            let has_claims = !info.plain_pod().needs.claims.is_empty() && added(CLAIMS) > 0.0;
            let (effect, topics) = if left < 0.0 && added_by(info).any(|(own, _)| own == plural) {
                ("may be used up", new_pods)
            } else if has_claims && limit.counts_claims() && quotas.used[at] > limit.hard {
                ("may refuse a claim", new_pods)
            } else if limit.counts_claims() && info.workload.template.ephemeral_volume.is_some() {
                ("may refuse the claim of an ephemeral volume", new_pods)
            } else if left < 1.0 && revisions_of(&info.id().kind) == Some(plural) && !info.is_updated() {
                ("may leave no room for an update", &[Topic::Update][..])
            } else {
                return None;
            };
            let text = format!("the quota on {} {effect}", words::code(limit.key));
            Some(Doubt::new(Code::QuotaMayRefuse, Direction::Worse, &limit.quota.id.site(), text).about(topics))
        })
    }
}
