//! Settings that KubeBlocks accepts, but that probably do not do what was meant.

use super::choice::ComponentChoice;
use super::cluster::KubeBlocksCluster;
use super::component::Component;
use super::label_keys::COMPONENT_NAME;
use super::legacy::{Legacy, WORKLOAD_TYPE};
use super::level::{FieldGroup, SchedulingFields};
use super::version::Version;
use crate::base::source::Site;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::PodRules;
use crate::kube::{Affinity, Origin, wording};

/// How many items of one list are looked for in another.
const COMPARED: usize = 100;

pub fn check_cluster(cluster: &KubeBlocksCluster, version: Version, findings: &mut Findings) {
    if cluster.components.is_empty() {
        let message = "Without `componentSpecs`, the components come from a ClusterDefinition, which is not simulated.";
        findings.add(Code::PartNotRead, &cluster.components_site, message);
    }
    if version == Version::V1_0 && !cluster.is_v1 {
        check_lost_fields(cluster, findings);
    }
    let is_unused = |component: &Component| {
        version != Version::V0_7 || cluster.level.affinity.is_some() || component.level.affinity.is_some()
    };
    if version.has_legacy() && !cluster.components.is_empty() && cluster.components.iter().all(is_unused) {
        let why = match version {
            Version::V0_7 => "an `affinity` replaces it",
            _ => "KubeBlocks 0.9 ignores it once components are listed",
        };
        for written in cluster.level.settings(FieldGroup::Shorthand).filter(|written| !written.is_neutral()) {
            findings.add(Code::ShorthandIgnored, &written.site, format!("`{}` does nothing: {why}.", written.field));
        }
    }
}

fn check_lost_fields(cluster: &KubeBlocksCluster, findings: &mut Findings) {
    for level in cluster.levels() {
        let shorthand = level.settings(FieldGroup::Shorthand).map(|written| &written.site);
        let shardings = if level.origin == Origin::Cluster { cluster.shardings_site.as_ref() } else { None };
        for site in legacy_sites(level).into_iter().flatten().chain(shorthand).chain(shardings) {
            let message = "KubeBlocks 1.0 loses this field of a `v1alpha1` Cluster, unless a conversion webhook runs.";
            findings.add(Code::LegacyLost, site, message);
        }
    }
}

/// A level's `affinity` and `tolerations`, where they hold anything.
fn legacy_sites(level: &SchedulingFields) -> [Option<&Site>; 2] {
    let says_something = level.settings(FieldGroup::Affinity).any(|written| !written.is_neutral());
    let affinity = if says_something { level.affinity.as_ref() } else { None };
    [
        affinity.map(|affinity| &affinity.site),
        level.tolerations.as_ref().filter(|list| !list.value.is_empty()).map(|list| &list.site),
    ]
}

/// `rules` are the component's, with the data plane's.
pub fn check_choice(choice: &ComponentChoice, rules: &PodRules, findings: &mut Findings) {
    check_dropped_legacy(choice, findings);
    check_replaced_settings(choice, findings);
    check_replaced_tolerations(choice, findings);
    if let Some(legacy) = choice.legacy() {
        check_legacy(legacy, choice, findings);
    }
    if choice.policy.is_some() {
        check_dedicated_term(rules, findings);
    }
    check_template_name(choice, rules, findings);
}

fn check_dropped_legacy(choice: &ComponentChoice, findings: &mut Findings) {
    if choice.version.has_legacy()
        && let Some(policy) = choice.policy
    {
        let name = words::code(&choice.component.name);
        let pairs = legacy_sites(&choice.component.level).into_iter().zip(legacy_sites(&choice.cluster.level));
        for site in pairs.filter_map(|(own, inherited)| own.or(inherited)) {
            let message = format!("The {}'s `schedulingPolicy` drops this for {name}.", policy.origin.label());
            findings.add(Code::PolicyDropsLegacy, site, message);
        }
    }
}

fn check_replaced_settings(choice: &ComponentChoice, findings: &mut Findings) {
    let own = &choice.component.level;
    let (group, site) = match (&own.policy, &own.affinity) {
        (Some(policy), _) if choice.policy.is_some() => (FieldGroup::Policy, &policy.site),
        (_, Some(affinity)) if choice.affinity.is_some() => (FieldGroup::Affinity, &affinity.site),
        _ => return,
    };
    let is_repeated = |field: &str| own.settings(group).any(|written| written.field == field);
    let inherited = choice.cluster.level.settings(group);
    let lost = inherited.filter(|written| !written.is_neutral() && !is_repeated(&written.field));
    let lost = words::and(lost.map(|written| words::code(&written.field)));
    if !lost.is_empty() {
        let name = words::code(&choice.component.name);
        let message = format!("This replaces the cluster's settings whole, so {name} loses {lost}.");
        findings.add(Code::ComponentReplaces, site, message);
    }
}

fn check_replaced_tolerations(choice: &ComponentChoice, findings: &mut Findings) {
    if choice.tolerations.is_some()
        && let Some(own) = &choice.component.level.tolerations
        && let Some(inherited) = &choice.cluster.level.tolerations
    {
        let name = words::code(&choice.component.name);
        if own.value.is_empty() {
            let message = format!("An empty list does not clear the cluster's tolerations: {name} still gets them.");
            findings.add(Code::EmptyTolerations, &own.site, message);
        } else if let Some(lost) = inherited.value.iter().take(COMPARED).find(|item| !own.value.contains(item)) {
            let message = format!("This replaces the cluster's list: {name} loses \"{}\".", wording::toleration(lost));
            findings.add(Code::ComponentReplaces, &own.site, message);
        }
    }
}

fn check_legacy(legacy: &Legacy, choice: &ComponentChoice, findings: &mut Findings) {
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

/// The term that `DedicatedNode` stands for, written out in a policy.
fn check_dedicated_term(rules: &PodRules, findings: &mut Findings) {
    for own in rules.pod_terms().iter().filter(|own| own.repels) {
        let names_type = own.term.label_selector.as_ref().is_some_and(|selector| selector.names(WORKLOAD_TYPE));
        if names_type
            && let Some(site) = own.term.from.site()
            && site.path.contains("schedulingPolicy")
        {
            let message = "This rule looks for a label that pods lack since 0.8, so even replicas can share a node.";
            findings.add(Code::WeakDedicatedNode, site, message);
        }
    }
}

pub fn check_widening(own: &Affinity, data_plane: &Affinity, findings: &mut Findings) {
    let [own, added] = [own, data_plane].map(Affinity::node_terms);
    let Some(first) = own.first() else { return };
    // A term that asks for all that the component's does admits no further node.
    let wider = added.iter().find(|term| {
        term.requirements().next().is_some()
            && !first.requirements().take(COMPARED).all(|wanted| term.requirements().any(|other| other == wanted))
            && !own.iter().take(COMPARED).any(|other| other == *term)
    });
    if let (Some(term), Some(site)) = (wider, first.from.site()) {
        let message = format!(
            "The data plane's node term widens this rule: a node with {} passes without meeting it.",
            wording::node_term(term)
        );
        findings.add(Code::WidenedNodeTerms, site, message);
    }
}

/// A shard's pods never carry the name of the sharding's template, nor the bare name of the sharding.
fn check_template_name(choice: &ComponentChoice, rules: &PodRules, findings: &mut Findings) {
    let Some(sharding) = &choice.component.sharding else { return };
    let is_a_component =
        |name: &str| choice.cluster.components.iter().any(|other| other.sharding.is_none() && other.name == name);
    let is_never_a_label = |name: &String| {
        !name.is_empty() && [&sharding.template_name, &choice.component.name].contains(&name) && !is_a_component(name)
    };
    let in_terms = rules.pod_terms().into_iter().map(|own| (&own.term.label_selector, &own.term.from));
    for (selector, from) in in_terms.chain(rules.spread.iter().map(|own| (&own.label_selector, &own.from))) {
        let tests = selector.iter().flat_map(|selector| selector.requirements());
        let mut names =
            tests.filter(|test| test.key == COMPONENT_NAME && test.operator == "In").flat_map(|test| test.values);
        if let Some(name) = names.find(is_never_a_label)
            && let Some(site) = from.site()
        {
            let message =
                format!("No pod has the component name {}: each shard has a name of its own.", words::code(&name));
            let cure = match choice.version {
                Version::V1_0 => {
                    "Write `\"\"` in `matchLabels` for the shard's own name, or select `apps.kubeblocks.io/sharding-name`."
                }
                _ => {
                    "Use the legacy `affinity` to keep each shard's replicas apart, or select `apps.kubeblocks.io/sharding-name`."
                }
            };
            findings.add_with_cure(Code::ShardTemplateName, site, message, cure);
        }
    }
}
