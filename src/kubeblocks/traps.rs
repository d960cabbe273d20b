//! Settings that KubeBlocks accepts, but that probably do not do what was meant.

use super::choice::Choice;
use super::cluster::{Cluster, Group, Level};
use super::data_plane::Given;
use super::legacy::Legacy;
use super::{Merge, Version};
use crate::base::source::Site;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::node::Node;
use crate::kube::workload::Workload;
use crate::kube::{Affinity, Origin, PodAffinityTerm, wording};

pub fn check_cluster(cluster: &Cluster, version: Version, findings: &mut Findings) {
    for notice in &cluster.unmodelled {
        findings.add(Code::NotSimulated, &notice.site, notice.value);
    }
    let is_lost = version == Version::V1_0 && !cluster.is_v1;
    for level in [&cluster.level].into_iter().chain(cluster.components.iter().map(|component| &component.level)) {
        let shorthand = level.settings(Group::Shorthand).map(|written| &written.site);
        for site in legacy_sites(level).into_iter().flatten().chain(shorthand).filter(|_| is_lost) {
            let message = "KubeBlocks 1.0 loses this field of a `v1alpha1` Cluster, unless a conversion webhook runs.";
            findings.add(Code::LegacyLost, site, message);
        }
    }
    let is_unused = |component| Choice::new(cluster, component, version).shorthand.is_none();
    if version.has_legacy() && !cluster.components.is_empty() && cluster.components.iter().all(is_unused) {
        let why = match version {
            Version::V0_7 => "an `affinity` replaces it",
            _ => "KubeBlocks 0.9 ignores it once components are listed",
        };
        for written in cluster.level.settings(Group::Shorthand).filter(|written| !written.is_neutral()) {
            findings.add(Code::ShorthandIgnored, &written.site, format!("`{}` does nothing: {why}.", written.field));
        }
    }
}

/// A level's `affinity` and `tolerations`, where they hold anything.
fn legacy_sites(level: &Level) -> [Option<&Site>; 2] {
    let says_something = level.settings(Group::Affinity).any(|written| !written.is_neutral());
    [
        level.affinity.as_ref().filter(|_| says_something).map(|affinity| &affinity.site),
        level.tolerations.as_ref().filter(|list| !list.value.is_empty()).map(|list| &list.site),
    ]
}

pub fn check_choice(choice: &Choice, findings: &mut Findings) {
    let (cluster, own) = (&choice.cluster.level, &choice.component.level);
    let name = words::code(&choice.component.name);
    if let Some(policy) = choice.policy.filter(|_| choice.version.has_legacy()) {
        for (own, inherited) in legacy_sites(own).into_iter().zip(legacy_sites(cluster)) {
            let message = format!("The {}'s `schedulingPolicy` drops this for {name}.", policy.origin.label());
            own.or(inherited).into_iter().for_each(|site| findings.add(Code::PolicyDropsLegacy, site, &message));
        }
    }
    let policy = choice.policy.and(own.policy.as_ref()).map(|policy| (Group::Policy, &policy.site));
    let affinity = choice.affinity.and(own.affinity.as_ref()).map(|affinity| (Group::Affinity, &affinity.site));
    if let Some((group, site)) = policy.or(affinity) {
        let is_repeated = |field: &str| own.settings(group).any(|written| written.field == field);
        let lost = cluster.settings(group).filter(|written| !written.is_neutral() && !is_repeated(&written.field));
        let lost = words::and(lost.map(|written| words::code(&written.field)));
        if !lost.is_empty() {
            let message = format!("This replaces the cluster's settings whole, so {name} loses {lost}.");
            findings.add(Code::ComponentReplaces, site, message);
        }
    }
    if let (Some(_), Some(own), Some(inherited)) = (choice.tolerations, &own.tolerations, &cluster.tolerations) {
        const COMPARED: usize = 100;
        if own.value.is_empty() {
            let message = format!("An empty list does not clear the cluster's tolerations: {name} still gets them.");
            findings.add(Code::EmptyTolerations, &own.site, message);
        } else if let Some(lost) = inherited.value.iter().take(COMPARED).find(|item| !own.value.contains(item)) {
            let message = format!("This replaces the cluster's list: {name} loses \"{}\".", wording::toleration(lost));
            findings.add(Code::ComponentReplaces, &own.site, message);
        }
    }
    if let Some(legacy) = choice.legacy() {
        check_legacy(legacy, choice, findings);
    }
}

fn check_legacy(legacy: &Legacy, choice: &Choice, findings: &mut Findings) {
    if choice.shorthand.is_some() && legacy.topology_keys.iter().any(|key| key.value.is_empty()) {
        let message = "Without `availabilityPolicy: zone` or `node`, KubeBlocks 0.7 writes an empty topology key.";
        findings.add(Code::EmptyTopologyKey, &legacy.site, message);
    }
    if let (Some(site), []) = (&legacy.required, &legacy.topology_keys[..]) {
        findings.add(Code::RequiredWithoutKeys, site, "Without `topologyKeys`, `Required` keeps no replicas apart.");
    }
    if let Some(site) = &legacy.dedicated {
        let message = match choice.version {
            Version::V0_7 => "`DedicatedNode` keeps away only KubeBlocks pods of the same namespace.",
            _ => "In 0.9 `DedicatedNode` looks for a label that pods lack, so even replicas can share a node.",
        };
        findings.add(Code::WeakDedicatedNode, site, message);
    }
    for (key, text) in legacy.node_labels.value.iter() {
        if let Some(value) = text.split(',').find(|value| value.trim() != *value) {
            let message = format!("The value {} of {} keeps its space.", words::code(value), words::code(key));
            findings.add(Code::SpaceInNodeLabels, &legacy.node_labels.site, message);
        }
    }
}

pub fn check_widening(own: &Affinity, data_plane: &Given, findings: &mut Findings) {
    let (own, added) = (own.node_terms(), data_plane.affinity.node_terms());
    let Some(first) = own.first() else { return };
    // A term that asks for all that the component's does admits no further node.
    let wider = added.iter().find(|term| {
        term.requirements().next().is_some()
            && !first.requirements().take(100).all(|wanted| term.requirements().any(|other| other == wanted))
            && !own.iter().take(100).any(|other| other == *term)
    });
    if let (Some(term), Some(site)) = (wider, first.from.site()) {
        let message = format!(
            "The data plane's node term widens this rule: a node with {} passes without meeting it.",
            wording::node_term(term)
        );
        findings.add(Code::WidenedNodeTerms, site, message);
    }
}

/// What became of a component's replicas on the pasted Nodes.
pub struct Landing<'a> {
    pub nodes: &'a [&'a Node],
    /// A node that took several replicas, while one that could have had the first took none.
    pub crowded: Option<(&'a Node, usize)>,
    /// The term by which replicas keep each other out of the last free nodes.
    pub stalled_by: Option<&'a PodAffinityTerm>,
}

pub fn check_landing(workload: &Workload, merge: &Merge, landing: &Landing, findings: &mut Findings) {
    let pod = &workload.pod;
    let name = words::code(workload.component.as_deref().unwrap_or_default());
    let is_from_key = |term: &&PodAffinityTerm| merge.controls.topology_keys.contains(&term.topology_key);
    if let Some(term) = landing.stalled_by.filter(|_| merge.controls.required).filter(is_from_key) {
        let domain = wording::domain(&term.topology_key);
        let message = format!("`Required` allows one replica for each {domain}, and {name} has more than can get one.");
        findings.add(Code::OnePerDomain, &pod.site(&term.from), message);
    }
    if let Some((node, replicas)) = landing.crowded {
        let mut terms = pod.rules.affinity.preferred_node_terms().iter().map(|weighted| &weighted.preference);
        if terms.any(|term| term.from.origin == Origin::DataPlane && term.holds(node.name(), &node.labels)) {
            let message = format!(
                "The data plane's preferred node term draws {replicas} replicas of {name} to {}, while other nodes get none.",
                words::code(node.name())
            );
            findings.add(Code::StackedReplicas, &workload.replicas.site, message);
        }
    }
    let is_shut = |node: &&&Node| {
        let mut taints = node.taints.iter().filter(|taint| taint.key == "kb-data" && taint.is_hard());
        taints.any(|taint| !pod.rules.tolerates(&taint.key, &taint.value, &taint.effect))
    };
    if let Some(node) = landing.nodes.iter().filter(|_| !merge.version.has_legacy()).find(is_shut) {
        let node = words::code(node.name());
        let message =
            format!("KubeBlocks 1.0 adds no `kb-data` toleration, so {name} cannot use nodes such as {node}.");
        findings.add(Code::DataPlaneRemoved, &pod.id.site(), message);
    }
}
