//! Whether a ResourceQuota could refuse a pod. Each is taken to select every pod of its namespace.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Case;
use crate::answer::{Direction, Doubt, Run, Topic};
use crate::base::words;
use crate::diagnostic::Code;
use crate::kube::namespace::ResourceQuota;
use crate::kube::quantity::{Quantities, Quantity};
use crate::kube::resources::{CPU, Container, MEMORY};
use crate::kube::workload::BoundPod;
use crate::placement::entry::Entry;
use crate::placement::workloads::Workloads;

/// Real namespaces have a handful.
const LIMITS_PER_NAMESPACE: usize = 200;

pub struct Quotas<'a>(FxHashMap<&'a str, Vec<Limit<'a>>>);

/// One key of a quota's `hard`.
struct Limit<'a> {
    quota: &'a ResourceQuota,
    key: &'a str,
    counted: Counted<'a>,
    /// What is left once every workload has all its replicas. It is negative past the limit, and if that is not known.
    left: f64,
}

#[derive(Clone, Copy)]
enum Counted<'a> {
    Pods,
    Requests(&'a str),
    Limits(&'a str),
    Claims,
    Storage,
    /// By their plural, such as `deployments`.
    Objects(&'a str),
}

fn amount(quantity: Quantity, name: &str) -> f64 {
    if name.ends_with(CPU) { quantity.milli() as f64 } else { quantity.whole() as f64 }
}

impl<'a> Counted<'a> {
    fn of(key: &'a str) -> Self {
        let after = |prefix| key.strip_prefix(prefix);
        match key {
            "pods" | "count/pods" => Self::Pods,
            _ if key.ends_with("requests.storage") => Self::Storage,
            _ if key.ends_with("persistentvolumeclaims") => Self::Claims,
            _ => after("limits.")
                .map(Self::Limits)
                .or(after("count/").and_then(|resource| resource.split('.').next()).map(Self::Objects))
                .unwrap_or(Self::Requests(after("requests.").unwrap_or(key))),
        }
    }

    /// What `pods` new pods of the entry add.
    fn added_by(self, entry: &Entry, pods: usize) -> f64 {
        let claims = entry.claim_templates(0);
        let each = match self {
            Self::Pods => 1.0,
            Self::Requests(name) => {
                entry.pods().map(|pod| pod.needs.request.resources.get(name)).max().unwrap_or(0) as f64
            }
            Self::Limits(name) => {
                let limits = entry.admitted[0].resources.sum(|container| &container.limits);
                limits.get(name).map_or(0.0, |&limit| amount(limit, name))
            }
            Self::Claims => claims.len() as f64,
            Self::Storage => claims.iter().map(|claim| claim.wanted.size.whole() as f64).sum(),
            Self::Objects("gameservers") => f64::from(entry.workload.id().kind == "Fleet"),
            Self::Objects(plural) => {
                let id = entry.workload.id();
                let is_new = id.uid.is_empty() && entry.own_pods.is_empty();
                let is_its_kind = plural.strip_suffix('s') == Some(&id.kind.to_lowercase());
                return f64::from(is_new && (is_its_kind || self.counts_revisions_of(entry)));
            }
        };
        each * pods as f64
    }

    fn added_by_update(self, entry: &Entry, surge: usize) -> f64 {
        match self {
            Self::Objects(_) => f64::from(self.counts_revisions_of(entry)),
            _ => self.added_by(entry, surge),
        }
    }

    fn counts_revisions_of(self, entry: &Entry) -> bool {
        let kind = &*entry.workload.id().kind;
        matches!(
            (self, kind),
            (Self::Objects("replicasets"), "Deployment") | (Self::Objects("gameserversets"), "Fleet")
        )
    }

    /// What the running Pods use, for a quota without a status. Only their requests are read.
    fn used_by(self, running: &[&BoundPod]) -> f64 {
        match self {
            Self::Pods => running.len() as f64,
            Self::Requests(name) => running.iter().map(|own| own.pod.needs.request.resources.get(name) as f64).sum(),
            _ if running.is_empty() => 0.0,
            _ => f64::INFINITY,
        }
    }

    /// A quota on CPU or memory refuses a pod unless every container states it.
    fn is_missing_from(self, entry: &Entry) -> bool {
        let (name, stated): (_, fn(&Container) -> &Quantities) = match self {
            Self::Requests(name @ (CPU | MEMORY)) => (name, |container| &container.resources.requests),
            Self::Limits(name @ (CPU | MEMORY)) => (name, |container| &container.resources.limits),
            _ => return false,
        };
        let resources = &entry.admitted[0].resources;
        resources.pod_level.is_none() && resources.containers.iter().any(|own| !stated(own).contains_key(name))
    }
}

impl<'a> Quotas<'a> {
    /// `unmade` has each entry, with the number of pods that it still lacks.
    pub fn new(workloads: &'a Workloads, unmade: impl Iterator<Item = (&'a Entry, usize)>, run: &mut Run) -> Self {
        let store = workloads.store;
        let quotas = store.all::<ResourceQuota>().into_iter().into_group_map_by(|quota| &*quota.id.namespace);
        if quotas.is_empty() {
            return Self(FxHashMap::default());
        }
        let running = workloads.running.iter().map(|pod| pod.bound).into_group_map_by(|own| &*own.pod.id.namespace);
        let unmade = unmade.filter(|(entry, _)| !entry.plain_pod().id.is_stored_pod());
        let mut limits = FxHashMap::default();
        for (namespace, entries) in unmade.into_group_map_by(|(entry, _)| &*entry.workload.id().namespace) {
            let own = quotas.get(namespace).map_or(&[][..], Vec::as_slice);
            run.uses(own.iter().map(|quota| &*quota.id));
            let limit = |(quota, key, hard): (&'a ResourceQuota, &'a String, Quantity)| {
                let counted = Counted::of(key);
                let reported = store.live::<ResourceQuota>(&quota.id).unwrap_or(quota).used.get(key);
                let used = reported.map_or_else(
                    || counted.used_by(running.get(namespace).map_or(&[], Vec::as_slice)),
                    |&used| amount(used, key),
                );
                let added: f64 = entries.iter().map(|&(entry, pods)| counted.added_by(entry, pods)).sum();
                Limit { quota, key, counted, left: amount(hard, key) - used - added }
            };
            let keys = own.iter().flat_map(|&quota| quota.hard.iter().map(move |(key, &hard)| (quota, key, hard)));
            limits.insert(namespace, keys.take(LIMITS_PER_NAMESPACE).map(limit).collect());
        }
        Self(limits)
    }

    /// Those of its namespace.
    fn limits(&self, entry: &Entry) -> &[Limit<'a>] {
        let limits = self.0.get(&*entry.workload.id().namespace).filter(|_| !entry.plain_pod().id.is_stored_pod());
        limits.map_or(&[], Vec::as_slice)
    }

    /// If a quota could refuse one of its replicas.
    pub fn refusal(&self, entry: &Entry) -> Option<Doubt> {
        let limits = self.limits(entry);
        let unstated = limits.iter().find(|limit| limit.counted.is_missing_from(entry));
        let used_up = || limits.iter().find(|limit| limit.left < 0.0 && limit.counted.added_by(entry, 1) > 0.0);
        unstated
            .map(|limit| limit.doubt("refuses a container that does not state it"))
            .or_else(|| Some(used_up()?.doubt("may be used up")))
    }

    pub(super) fn add_doubts(&self, case: &mut Case) {
        let Case { entry, group, .. } = *case;
        let rolling = entry.workload.strategy.as_ref().and_then(|strategy| strategy.rolling);
        let surge = rolling.map_or(0, |rolling| rolling.pace(group.wanted).surge);
        let stops_update = |limit: &&Limit| {
            let added = limit.counted.added_by_update(entry, surge);
            added > 0.0 && limit.left < added
        };
        if let Some(doubt) = self.refusal(entry) {
            case.doubts.push(doubt.about(case.new_pods));
        } else if let Some(limit) = self.limits(entry).iter().find(stops_update) {
            case.doubts.push(limit.doubt("may leave no room for an update").about(&[Topic::Update]));
        }
    }
}

impl Limit<'_> {
    /// `effect` completes "the quota on …".
    fn doubt(&self, effect: &str) -> Doubt {
        let text = format!("the quota on {} {effect}", words::code(self.key));
        Doubt::new(Code::QuotaMayRefuse, Direction::Worse, &self.quota.id.site(), text)
    }
}
