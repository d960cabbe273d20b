//! Which settings a component gets. The first that is set wins whole: nothing is merged between the levels.

use std::ptr;

use super::cluster::KubeBlocksCluster;
use super::component::Component;
use super::legacy::Legacy;
use super::level::{FieldGroup, SchedulingFields};
use super::shards::{self, ComponentOrShard};
use super::version::Version;
use crate::kube::pod::PodRules;

pub struct ComponentChoice<'a> {
    pub cluster: &'a KubeBlocksCluster,
    pub member: &'a ComponentOrShard<'a>,
    pub component: &'a Component,
    pub version: Version,
    /// The level whose `schedulingPolicy` wins. With one, the other three are unset.
    pub policy: Option<&'a SchedulingFields>,
    /// The level whose `affinity` wins.
    pub affinity: Option<&'a SchedulingFields>,
    pub shorthand: Option<&'a Legacy>,
    /// The level whose `tolerations` win.
    pub tolerations: Option<&'a SchedulingFields>,
    /// What the winners come to, before the data plane adds to them.
    pub rules: PodRules,
}

impl<'a> ComponentChoice<'a> {
    pub fn new(cluster: &'a KubeBlocksCluster, member: &'a ComponentOrShard, version: Version) -> Self {
        Self::among(cluster, member, version, version.has_policy())
    }

    /// What its legacy fields come to in 0.9, where no `schedulingPolicy` replaces them.
    pub fn of_legacy_fields(cluster: &'a KubeBlocksCluster, member: &'a ComponentOrShard) -> Self {
        Self::among(cluster, member, Version::V0_9, false)
    }

    fn among(
        cluster: &'a KubeBlocksCluster,
        member: &'a ComponentOrShard,
        version: Version,
        reads_policy: bool,
    ) -> Self {
        let component = member.component;
        let first = |is_set: fn(&SchedulingFields) -> bool| {
            [&component.level, &cluster.level].into_iter().find(|level| is_set(level))
        };
        let mut choice = Self {
            cluster,
            member,
            component,
            version,
            policy: if reads_policy { first(|level| level.policy.is_some()) } else { None },
            affinity: None,
            shorthand: None,
            tolerations: None,
            rules: PodRules::default(),
        };
        if version.has_legacy() && choice.policy.is_none() {
            choice.affinity = first(|level| level.affinity.is_some());
            choice.tolerations = first(|level| level.tolerations.as_ref().is_some_and(|list| !list.value.is_empty()));
        }
        if version == Version::V0_7 && choice.affinity.is_none() {
            choice.shorthand = cluster.shorthand.as_ref();
        }
        choice.rules = choice.expand_winners();
        choice
    }

    pub fn legacy(&self) -> Option<&'a Legacy> {
        self.affinity.and_then(|level| level.affinity.as_ref()).or(self.shorthand)
    }

    /// Why the fields of `group` on `level` do not reach the pod, as a sentence.
    pub fn why_unused(&self, level: &SchedulingFields, group: FieldGroup) -> Option<String> {
        let winner = match group {
            FieldGroup::Policy => self.policy,
            FieldGroup::Affinity => self.affinity,
            FieldGroup::Tolerations => self.tolerations,
            FieldGroup::Shorthand => self.shorthand.map(|_| level),
        };
        if winner.is_some_and(|winner| ptr::eq(winner, level)) {
            return None;
        }
        let is_read = if group == FieldGroup::Policy { self.version.has_policy() } else { self.version.has_legacy() };
        let replaced =
            |by: &SchedulingFields, field: &str| format!("The {}'s `{field}` replaces it.", by.origin.label());
        Some(match (group, self.policy, self.affinity, winner) {
            _ if !is_read => format!("KubeBlocks {} has no such field.", self.version.as_str()),
            (FieldGroup::Shorthand, ..) if self.version == Version::V0_9 => {
                "KubeBlocks 0.9 ignores it once components are listed.".to_owned()
            }
            (_, Some(policy), ..) => replaced(policy, "schedulingPolicy"),
            (FieldGroup::Affinity | FieldGroup::Shorthand, _, Some(affinity), _) => replaced(affinity, "affinity"),
            (.., Some(list)) if ptr::eq(list, &self.component.level) => replaced(list, "tolerations"),
            _ => "An empty list counts as not set.".to_owned(),
        })
    }

    fn expand_winners(&self) -> PodRules {
        let own = self.own_labels();
        let mut rules = match (self.policy.and_then(|level| level.policy.as_ref()), self.legacy()) {
            (Some(policy), _) => policy.value.clone(),
            (None, Some(legacy)) => legacy.expand(&own),
            (None, None) => PodRules::default(),
        };
        // Before 1.0, the CRD's pod terms lack these fields.
        if self.version != Version::V1_0 {
            for term in rules.affinity.pod_terms_mut() {
                term.match_label_keys.clear();
                term.mismatch_label_keys.clear();
            }
        }
        if let Some(list) = self.tolerations.and_then(|level| level.tolerations.as_ref()) {
            rules.tolerations.extend_from_slice(&list.value);
        }
        shards::add_shard_rules(&mut rules, self.cluster, self.member, &own, self.version);
        rules
    }
}
