//! The ResourceQuota plugin: what each pod and claim costs, and what the quotas have used before anything happens.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::failed_create::FailedCreate;
use crate::base::source::Identity;
use crate::diagnostic::{Code, Findings};
use crate::kube::live_pod::{FinishedPod, LivePod};
use crate::kube::quantity::{Quantities, Quantity};
use crate::kube::resource_quota::ResourceQuota;
use crate::kube::resources::{CPU, MEMORY, OVERCOMMITTED, Requirements, is_hugepages};
use crate::kube::storage::VolumeClaim;
use crate::kube::workload::PodTemplate;
use crate::limits;
use crate::store::Store;

/// One key of a quota's `hard`.
pub struct HardLimit<'a> {
    pub quota: &'a ResourceQuota,
    pub key: &'a str,
    pub hard: Quantity,
    counted: QuotaResource<'a>,
}

impl HardLimit<'_> {
    pub fn counts_claims(&self) -> bool {
        matches!(self.counted, QuotaResource::Claims(_) | QuotaResource::Storage(_))
    }
}

#[derive(Clone, Copy)]
enum QuotaResource<'a> {
    Pods,
    Requests(&'a str),
    Limits(&'a str),
    /// Of one StorageClass, or of all.
    Claims(Option<&'a str>),
    Storage(Option<&'a str>),
    /// Objects that no controller here makes.
    Other,
}

impl<'a> QuotaResource<'a> {
    fn of(key: &'a str) -> Self {
        let (class, key) =
            key.split_once(".storageclass.storage.k8s.io/").map_or((None, key), |(class, key)| (Some(class), key));
        match (key, key.split_once('.')) {
            ("pods" | "count/pods", _) => Self::Pods,
            ("persistentvolumeclaims" | "count/persistentvolumeclaims", _) => Self::Claims(class),
            ("requests.storage", _) => Self::Storage(class),
            (_, Some(("requests", name))) => Self::Requests(name),
            (_, Some(("limits", name))) if OVERCOMMITTED.contains(&name) => Self::Limits(name),
            _ if OVERCOMMITTED.contains(&key) || is_hugepages(key) => Self::Requests(key),
            _ => Self::Other,
        }
    }
}

/// What one object adds to some limits, each by its place among all.
#[derive(Default)]
pub struct Charge(pub Vec<(usize, Quantity)>);

#[derive(Default)]
pub struct Quotas<'a> {
    pub limits: Vec<HardLimit<'a>>,
    /// For each of those, its use in the input.
    pub used: Vec<Quantity>,
    by_namespace: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Quotas<'a> {
    pub(super) fn new(store: &'a Store, findings: &mut Findings) -> Self {
        let mut quotas = Self::default();
        for quota in store.all::<ResourceQuota>() {
            let earlier = quotas.by_namespace.entry(&quota.id.namespace).or_default();
            if earlier.len() + quota.hard.len() > limits::QUOTA_VALUES {
                let message = format!("This is past the limit of {} values in a namespace.", limits::QUOTA_VALUES);
                findings.add(Code::Limit, &quota.site, message);
                continue;
            }
            for (key, &hard) in quota.hard.iter() {
                earlier.push(quotas.limits.len());
                quotas.limits.push(HardLimit { quota, key, hard, counted: QuotaResource::of(key) });
            }
        }
        if !quotas.limits.is_empty() {
            quotas.used = quotas.use_in(store);
        }
        quotas
    }

    /// A quota's status knows objects that are not pasted. A terminating Pod is as good as gone.
    fn use_in(&self, store: &Store) -> Vec<Quantity> {
        let [mut staying, mut leaving, mut coming] = [(); 3].map(|()| vec![Quantity::ZERO; self.limits.len()]);
        let add = |sums: &mut [Quantity], Charge(amounts): Charge| {
            for (limit, amount) in amounts {
                sums[limit] = sums[limit] + amount;
            }
        };
        for live in store.all::<LivePod>() {
            add(if live.pod().is_terminating { &mut leaving } else { &mut staying }, self.charge_for_live(live));
        }
        for FinishedPod { id, .. } in store.all() {
            let counting = self.in_namespace(&id.namespace).filter(|(_, limit)| limit.key == "count/pods");
            add(&mut staying, Charge(counting.map(|(at, _)| (at, Quantity::ONE)).collect()));
        }
        for claim in store.all::<VolumeClaim>() {
            let id = &claim.site.owner;
            let charge =
                |claim: &VolumeClaim| self.charge_for_claim(&id.namespace, claim, claim.wanted.class.as_deref());
            if id.uid.is_empty() {
                add(&mut coming, charge(claim));
                add(&mut leaving, store.live(id).map(charge).unwrap_or_default());
            } else {
                add(&mut staying, charge(claim));
            }
        }
        let used = |(at, limit): (usize, &HardLimit)| {
            let reported = limit.quota.used.get(limit.key).map(|&used| used - leaving[at]);
            reported.unwrap_or_default().max(staying[at]) + coming[at]
        };
        self.limits.iter().enumerate().map(used).collect()
    }

    pub fn in_namespace(&self, namespace: &str) -> impl Iterator<Item = (usize, &HardLimit<'a>)> {
        self.by_namespace.get(namespace).into_iter().flatten().map(|&at| (at, &self.limits[at]))
    }

    pub fn covers(&self, namespace: &str) -> bool {
        self.in_namespace(namespace).next().is_some()
    }

    pub(super) fn sources(&self, namespace: &str) -> impl Iterator<Item = &'a Identity> {
        self.in_namespace(namespace).map(|(_, limit)| &*limit.quota.id).dedup_by(|a, b| a.key() == b.key())
    }

    fn selecting(&self, template: &PodTemplate, priority_class: &str) -> Vec<(usize, &HardLimit<'a>)> {
        let all = self.in_namespace(&template.pod.id.namespace);
        all.filter(|(_, limit)| limit.quota.selects(template, priority_class)).collect()
    }

    pub fn charge_for_live(&self, live: &LivePod) -> Charge {
        self.charge_for_pod(&live.template, &live.pod().priority.class)
    }

    pub(super) fn charge_for_pod(&self, template: &PodTemplate, priority_class: &str) -> Charge {
        let selecting = self.selecting(template, priority_class);
        if selecting.is_empty() {
            return Charge::default();
        }
        let resources = &template.resources;
        let (requests, limits) = (resources.total(|own| &own.requests), resources.total(|own| &own.limits));
        let of = |amounts: &Quantities, name: &str| amounts.get(name).copied().unwrap_or_default();
        charge(selecting, |counted| match counted {
            QuotaResource::Pods => Quantity::ONE,
            QuotaResource::Requests(name) => of(&requests, name) + of(&resources.overhead, name),
            QuotaResource::Limits(name) if limits.contains_key(name) => {
                of(&limits, name) + of(&resources.overhead, name)
            }
            _ => Quantity::ZERO,
        })
    }

    pub fn charge_for_claim(&self, namespace: &str, claim: &VolumeClaim, class: Option<&str>) -> Charge {
        let selecting = self.in_namespace(namespace).filter(|(_, limit)| limit.quota.selects_claims());
        charge(selecting, |counted| match counted {
            QuotaResource::Claims(only) if only.is_none() || only == class => Quantity::ONE,
            QuotaResource::Storage(only) if only.is_none() || only == class => claim.wanted.size,
            _ => Quantity::ZERO,
        })
    }

    /// A quota on CPU or memory refuses a pod unless every container states it.
    pub(super) fn unstated(&self, template: &PodTemplate, priority_class: &str) -> Option<FailedCreate> {
        let resources = Some(&template.resources).filter(|own| own.pod_level.is_none())?;
        self.selecting(template, priority_class).into_iter().find_map(|(_, limit)| {
            let (name, stated): (_, fn(&Requirements) -> &Quantities) = match limit.counted {
                QuotaResource::Requests(name @ (CPU | MEMORY)) => (name, |own| &own.requests),
                QuotaResource::Limits(name @ (CPU | MEMORY)) => (name, |own| &own.limits),
                _ => return None,
            };
            let silent = resources.containers.iter().find(|own| !stated(&own.resources).contains_key(name))?;
            Some(FailedCreate::unstated(&limit.quota.id, limit.key, &silent.name, silent.resources.site.clone()))
        })
    }

    /// The first quota that a written claim, which is counted already, takes past its limit together with the others.
    pub fn overdrawn_by(&self, namespace: &str, claim: &VolumeClaim) -> Option<FailedCreate> {
        let charge = self.charge_for_claim(namespace, claim, claim.wanted.class.as_deref());
        let mut without = self.used.clone();
        for &(limit, amount) in &charge.0 {
            without[limit] = without[limit] - amount;
        }
        self.exceeded(&charge, &without)
    }

    /// The first quota that `charge` would take past its limit, given what each has `used`.
    pub fn exceeded(&self, charge: &Charge, used: &[Quantity]) -> Option<FailedCreate> {
        let past = charge.0.iter().filter(|&&(at, amount)| used[at] + amount > self.limits[at].hard);
        let first = &self.limits[past.clone().next()?.0];
        let of_first = past.filter(|&&(at, _)| std::ptr::eq(self.limits[at].quota, first.quota));
        let listed = |amount: &dyn Fn(usize, Quantity) -> Quantity| {
            of_first.clone().map(|&(at, own)| format!("{}={}", self.limits[at].key, amount(at, own))).join(",")
        };
        let (requested, used, limited) =
            (listed(&|_, own| own), listed(&|at, _| used[at]), listed(&|at, _| self.limits[at].hard));
        let figures = format!("requested: {requested}, used: {used}, limited: {limited}");
        Some(FailedCreate::exceeded(&first.quota.id, first.key, &figures, first.quota.site.clone()))
    }
}

fn charge<'l, 'a: 'l>(
    limits: impl IntoIterator<Item = (usize, &'l HardLimit<'a>)>,
    amount: impl Fn(QuotaResource) -> Quantity,
) -> Charge {
    let amounts = limits.into_iter().map(|(at, limit)| (at, amount(limit.counted)));
    Charge(amounts.filter(|&(_, amount)| amount > Quantity::ZERO).collect())
}
