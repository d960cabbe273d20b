//! Where a control writes a component's `schedulingPolicy`, and the one that its legacy fields stand for.

use std::ptr;

use super::choice::Choice;
use super::cluster::Cluster;
use super::label_keys::{COMPONENT_NAME, INSTANCE, SHARDING_NAME};
use super::level::{Group, Level};
use super::shards::Member;
use super::version::Version;
use crate::answer::{Change, steps_of};
use crate::kube::pod::PodRules;
use crate::kube::written_rules::WrittenRules;
use crate::kube::{Labels, PodAffinity};

fn policy_path(level: &Level) -> String {
    format!("{}.schedulingPolicy", level.path)
}

impl Choice<'_> {
    fn uses_legacy(&self) -> bool {
        self.legacy().is_some() || self.tolerations.is_some()
    }

    /// Whether the fields that its controls edit are the Cluster's own, which every component without its own follows.
    pub fn edits_cluster(&self) -> bool {
        let level = if self.takes_policy() { self.policy } else { self.affinity.or(Some(&self.cluster.level)) };
        level.is_some_and(|level| ptr::eq(level, &self.cluster.level))
    }

    /// Whether a `schedulingPolicy` would be read, and would switch nothing off.
    fn takes_policy(&self) -> bool {
        self.version.has_policy() && !self.uses_legacy()
    }

    /// The `schedulingPolicy` that wins, or would. None while legacy fields are in force.
    pub fn written_rules(&self) -> Option<WrittenRules> {
        let Self { cluster, component, version, .. } = *self;
        if !self.takes_policy() {
            return None;
        }
        let level = self.policy.unwrap_or(&component.level);
        let instance = (INSTANCE, &cluster.id.name);
        // A rule that several components share cannot name one of them.
        let shared = match component.sharding {
            _ if self.edits_cluster() && cluster.components.len() > 1 => Some(Labels::from_iter([instance])),
            Some(_) => Some(Labels::from_iter([instance, (SHARDING_NAME, &component.name)])),
            None => None,
        };
        Some(WrittenRules {
            path: policy_path(level),
            // Without it, other fields would take over, or another version would be guessed.
            is_kept: !cluster.is_v1 || (!self.edits_cluster() && cluster.level.policy.is_some()),
            rules: level.policy.as_ref().map(|policy| policy.value.clone()).unwrap_or_default(),
            labels: self.labels(),
            match_label_keys: match shared {
                Some(_) if version == Version::V1_0 => vec![COMPONENT_NAME.to_owned()],
                _ => Vec::new(),
            },
            replica_labels: shared.unwrap_or_else(|| self.own_labels()),
            labelling: None,
        })
    }

    /// Gives the component a copy of the Cluster's policy. None unless it follows that one.
    pub fn own_policy(&self) -> Option<Change> {
        let [own, shared] = [&self.component.level, &self.cluster.level].map(policy_path);
        (self.policy.is_some() && self.edits_cluster()).then(|| Change::copy(&steps_of(&own), &steps_of(&shared)))
    }
}

/// The changes after which every component has the rules of its legacy fields in a `schedulingPolicy`.
///
/// There are none if no component has such fields, and an error says why no policy can do the same.
pub fn conversion(cluster: &Cluster, version: Version) -> Result<Vec<Change>, String> {
    // 1.0 ignores those fields, so they are taken as the last version that read them did.
    let version = if version.has_legacy() { version } else { Version::V0_9 };
    let mut changes = Vec::new();
    for component in &cluster.components {
        let member = Member::whole(component);
        let choice = Choice::new(cluster, &member, version);
        if !choice.uses_legacy() {
            continue;
        }
        if component.sharding.is_some() && choice.legacy().is_some_and(|legacy| !legacy.topology_keys.is_empty()) {
            return Err(
                "In 0.9, no `schedulingPolicy` can pick out one shard's pods, as `topologyKeys` does.".to_owned()
            );
        }
        changes.extend(write_policy(&policy_path(&component.level), choice.rules));
    }
    if !changes.is_empty() {
        for level in cluster.levels() {
            for written in level.written.iter().filter(|written| written.group != Group::Policy) {
                let key = written.field.split('.').next().unwrap_or_default();
                changes.push(Change::remove(&[&steps_of(&level.path)[..], &[key]].concat()));
            }
        }
    }
    Ok(changes)
}

fn write_policy(path: &str, mut rules: PodRules) -> Vec<Change> {
    let path = steps_of(path);
    let field = |key: &'static str| [&path[..], &[key]].concat();
    rules.affinity.pod_anti_affinity.take_if(|terms| *terms == PodAffinity::default());
    let mut changes = vec![Change::set(&path, &Labels::default())];
    if rules.affinity != Default::default() {
        changes.push(Change::set(&field("affinity"), &rules.affinity));
    }
    if !rules.spread.is_empty() {
        changes.push(Change::set(&field("topologySpreadConstraints"), &rules.spread));
    }
    if !rules.tolerations.is_empty() {
        changes.push(Change::set(&field("tolerations"), &rules.tolerations));
    }
    changes
}
