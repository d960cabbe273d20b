//! Where a control writes a component's `schedulingPolicy`, and the one that its legacy fields stand for.

use std::ptr;

use itertools::Itertools;
use serde::Serialize;

use super::choice::ComponentChoice;
use super::cluster::KubeBlocksCluster;
use super::label_keys::{COMPONENT_NAME, INSTANCE, SHARDING_NAME};
use super::level::{FieldGroup, SchedulingFields};
use super::shards::ComponentOrShard;
use super::version::Version;
use crate::answer::{Change, steps_of};
use crate::base::source::Site;
use crate::kube::affinity::{PREFERRED, REQUIRED};
use crate::kube::pod::PodRules;
use crate::kube::written_rules::WrittenRules;
use crate::kube::{LabelSelector, Labels};

fn policy_path(level: &SchedulingFields) -> String {
    format!("{}.schedulingPolicy", level.path)
}

impl ComponentChoice<'_> {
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
            namespace: cluster.id.namespace.clone(),
            labels: self.labels(),
            match_label_keys: match shared {
                Some(_) if version == Version::V1_0 => vec![COMPONENT_NAME.to_owned()],
                _ => Vec::new(),
            },
            replica_labels: shared.unwrap_or_else(|| self.own_labels()),
            labelling: None,
        })
    }

    /// The legacy `tolerations` that win, or would.
    pub fn written_tolerations(&self) -> WrittenRules {
        let level = self.tolerations.or(self.affinity).unwrap_or(&self.cluster.level);
        let tolerations = level.tolerations.as_ref().map(|list| list.value.clone()).unwrap_or_default();
        WrittenRules {
            path: level.path.clone(),
            is_kept: true,
            rules: PodRules { tolerations, ..PodRules::default() },
            ..WrittenRules::default()
        }
    }

    pub fn legacy_node_labels(&self) -> Labels {
        self.legacy().map(|legacy| legacy.node_labels.value.clone()).unwrap_or_default()
    }

    /// Whether a rule that the builder writes counts the pods of all components together.
    pub fn mixes_components(&self) -> bool {
        self.takes_policy()
            && self.edits_cluster()
            && self.cluster.components.len() > 1
            && self.version != Version::V1_0
    }

    /// Gives the component a copy of the Cluster's policy, if it follows that one. There, a rule about the whole
    /// Cluster's pods is about the component's own.
    pub fn own_policy(&self) -> Vec<Change> {
        let Some(policy) = self.cluster.level.policy.as_ref().filter(|_| self.policy.is_some() && self.edits_cluster())
        else {
            return Vec::new();
        };
        let [own, shared] = [&self.component.level, &self.cluster.level].map(policy_path);
        let whole_cluster = Some(LabelSelector::of(Labels::from_iter([(INSTANCE, &self.cluster.id.name)])));
        let terms = policy.value.pod_terms().into_iter().filter(|own| own.term.label_selector == whole_cluster);
        let terms = terms.filter_map(|own| Some((own.term.from.site()?, own.weight.map(|_| "podAffinityTerm"))));
        let spreads = policy.value.spread.iter().filter(|own| own.label_selector == whole_cluster);
        let key = if self.component.sharding.is_some() { SHARDING_NAME } else { COMPONENT_NAME };
        let narrow = |(site, term): (&Site, Option<&'static str>)| {
            let place = format!("{own}{}", site.path.strip_prefix(&shared)?);
            let mut path = steps_of(&place);
            path.extend(term.filter(|term| path.last() != Some(term)));
            Some(Change::set(&[&path[..], &["labelSelector", "matchLabels", key]].concat(), &self.component.name))
        };
        let narrowed = terms.chain(spreads.filter_map(|own| Some((own.from.site()?, None)))).filter_map(narrow);
        [Change::copy(&steps_of(&own), &steps_of(&shared))].into_iter().chain(narrowed).collect()
    }
}

/// The changes after which every component has the rules of its legacy fields in a `schedulingPolicy`.
///
/// There are none if no component has such fields, and an error says why no policy can do the same.
pub fn conversion(cluster: &KubeBlocksCluster, version: Version) -> Result<Vec<Change>, String> {
    let mut changes = Vec::new();
    for component in &cluster.components {
        let member = ComponentOrShard::whole(component);
        let now = ComponentChoice::new(cluster, &member, version);
        let policy = now.policy;
        // 1.0 ignores those fields, so they are taken as the last version that read them did, and join its policy.
        let choice = if version.has_legacy() { now } else { ComponentChoice::of_legacy_fields(cluster, &member) };
        if !choice.uses_legacy() {
            continue;
        }
        if component.sharding.is_some() && choice.legacy().is_some_and(|legacy| !legacy.topology_keys.is_empty()) {
            return Err(
                "In 0.9, no `schedulingPolicy` can pick out one shard's pods, as `topologyKeys` does.".to_owned()
            );
        }
        let path = policy_path(&component.level);
        let written = policy.and_then(|level| level.policy.as_ref()).map(|policy| &policy.value);
        match policy {
            Some(level) if ptr::eq(level, &component.level) => {}
            Some(level) => changes.push(Change::copy(&steps_of(&path), &steps_of(&policy_path(level)))),
            None => changes.push(Change::set(&steps_of(&path), &Labels::default())),
        }
        changes.extend(add_rules(
            &steps_of(&path),
            &choice.rules,
            written.map_or(0, |own| own.affinity.node_terms().len()),
        ));
    }
    if !changes.is_empty() {
        for level in cluster.levels() {
            for written in level.written.iter().filter(|written| written.group != FieldGroup::Policy) {
                let key = written.field.split('.').next().unwrap_or_default();
                changes.push(Change::remove(&[&steps_of(&level.path)[..], &[key]].concat()));
            }
        }
    }
    Ok(changes)
}

/// The policy at `path` has so many `node_terms`. A node must then meet one of those, and the new conditions too.
fn add_rules(path: &[&str], rules: &PodRules, node_terms: usize) -> Vec<Change> {
    fn each(path: &[&str], below: &[&str], items: &[impl Serialize]) -> Vec<Change> {
        items.iter().map(|item| Change::include(&[path, below].concat(), item)).collect()
    }
    let terms = ["affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms"];
    let mut changes = if node_terms == 0 { each(path, &terms, rules.affinity.node_terms()) } else { Vec::new() };
    for (index, added) in (0..node_terms).cartesian_product(rules.affinity.node_terms()) {
        changes.extend(each(
            path,
            &[&terms[..], &[&index.to_string(), "matchExpressions"]].concat(),
            &added.match_expressions,
        ));
    }
    if let Some(apart) = &rules.affinity.pod_anti_affinity {
        changes.extend(each(path, &["affinity", "podAntiAffinity", REQUIRED], &apart.required));
        changes.extend(each(path, &["affinity", "podAntiAffinity", PREFERRED], &apart.preferred));
    }
    changes.extend(each(path, &["topologySpreadConstraints"], &rules.spread));
    changes.extend(each(path, &["tolerations"], &rules.tolerations));
    changes
}
