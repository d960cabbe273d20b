//! Which settings a component gets. The first that is set wins whole: nothing is merged between the levels.

use std::ptr;

use super::cluster::{Cluster, Component, Group, Level};
use super::legacy::{Legacy, WORKLOAD_TYPE};
use super::version::Version;
use crate::kube::pod::{Pod, PodRules};
use crate::kube::workload::Workload;
use crate::kube::{Affinity, Labels};

pub struct Choice<'a> {
    pub cluster: &'a Cluster,
    pub component: &'a Component,
    pub version: Version,
    /// The level whose `schedulingPolicy` wins. With one, the other three are unset.
    pub policy: Option<&'a Level>,
    /// The level whose `affinity` wins.
    pub affinity: Option<&'a Level>,
    pub shorthand: Option<&'a Legacy>,
    /// The level whose `tolerations` win.
    pub tolerations: Option<&'a Level>,
}

impl<'a> Choice<'a> {
    pub fn new(cluster: &'a Cluster, component: &'a Component, version: Version) -> Self {
        let first = |is_read: bool, is_set: &dyn Fn(&Level) -> bool| {
            [&component.level, &cluster.level].into_iter().find(|level| is_read && is_set(level))
        };
        let policy = first(version.has_policy(), &|level| level.policy.is_some());
        let is_legacy = version.has_legacy() && policy.is_none();
        let affinity = first(is_legacy, &|level| level.affinity.is_some());
        let shorthand = if version == Version::V0_7 && affinity.is_none() { cluster.shorthand.as_ref() } else { None };
        let tolerations =
            first(is_legacy, &|level| level.tolerations.as_ref().is_some_and(|list| !list.value.is_empty()));
        Self { cluster, component, version, policy, affinity, shorthand, tolerations }
    }

    pub fn legacy(&self) -> Option<&'a Legacy> {
        self.affinity.and_then(|level| level.affinity.as_ref()).or(self.shorthand)
    }

    /// Why the fields of `group` on `level` do not reach the pod, as a sentence.
    pub fn why_unused(&self, level: &Level, group: Group) -> Option<String> {
        let winner = match group {
            Group::Policy => self.policy,
            Group::Affinity => self.affinity,
            Group::Tolerations => self.tolerations,
            Group::Shorthand => self.shorthand.map(|_| level),
        };
        if winner.is_some_and(|winner| ptr::eq(winner, level)) {
            return None;
        }
        let is_read = if group == Group::Policy { self.version.has_policy() } else { self.version.has_legacy() };
        let replaced = |by: &Level, field: &str| format!("The {}'s `{field}` replaces it.", by.origin.label());
        Some(match (group, self.policy, self.affinity, winner) {
            _ if !is_read => format!("KubeBlocks {} has no such field.", self.version.as_str()),
            (Group::Shorthand, ..) if self.version == Version::V0_9 => {
                "KubeBlocks 0.9 ignores it once components are listed.".to_owned()
            }
            (_, Some(policy), ..) => replaced(policy, "schedulingPolicy"),
            (Group::Affinity | Group::Shorthand, _, Some(affinity), _) => replaced(affinity, "affinity"),
            (.., Some(list)) if ptr::eq(list, &self.component.level) => replaced(list, "tolerations"),
            _ => "An empty list counts as not set.".to_owned(),
        })
    }

    /// The component's pods, before the data plane adds to their rules.
    pub fn workload(&self) -> Workload {
        let id = &self.cluster.id;
        let component = self.component;
        let marks = Labels::from_iter([
            ("app.kubernetes.io/instance", &id.name),
            ("apps.kubeblocks.io/component-name", &component.name),
        ]);

        let mut rules = match (self.policy.and_then(|level| level.policy.as_ref()), self.legacy()) {
            (Some(policy), _) => policy.value.clone(),
            (None, Some(legacy)) => legacy.expand(&marks),
            (None, None) => PodRules::default(),
        };
        if self.version != Version::V1_0 {
            drop_label_keys(&mut rules.affinity);
        }
        if let Some(list) = self.tolerations.and_then(|level| level.tolerations.as_ref()) {
            rules.tolerations.extend_from_slice(&list.value);
        }

        let mut labels = Labels::default();
        match self.version {
            // The type comes from the ClusterDefinition, and `DedicatedNode` treats all four alike.
            Version::V0_7 => "Stateful".clone_into(labels.entry(WORKLOAD_TYPE)),
            _ => labels.clone_from(&component.labels),
        }
        "kubeblocks".clone_into(labels.entry("app.kubernetes.io/managed-by"));
        labels.merge(&marks);
        let mut replicas = component.replicas.clone();
        if component.is_stopped && self.version != Version::V0_7 {
            replicas.value = 0;
        }
        Workload {
            pod: Pod { id: id.clone(), labels, rules, is_terminating: false },
            component: Some(component.name.clone()),
            replicas,
            marks,
        }
    }
}

/// Before 1.0, the CRD's pod terms lack these fields.
fn drop_label_keys(affinity: &mut Affinity) {
    for terms in [&mut affinity.pod_affinity, &mut affinity.pod_anti_affinity].into_iter().flatten() {
        let preferred = terms.preferred.iter_mut().map(|weighted| &mut weighted.pod_affinity_term);
        for term in terms.required.iter_mut().chain(preferred) {
            term.match_label_keys.clear();
            term.mismatch_label_keys.clear();
        }
    }
}
