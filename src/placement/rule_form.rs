//! What the controls of a workload's rules show.

use itertools::Itertools;

use super::rule_changes::{Domain, Relation, ReplicaRule, covers};
use super::subject::WorkloadSubject;
use crate::base::{apply, exchanged, words};
use crate::kube::node::Node;
use crate::kube::taint::Taint;
use crate::kube::written_rules::WrittenRules;
use crate::kube::{Labels, Toleration, labels};
use crate::kubeblocks::{ComponentChoice, ComponentControls, Version, conversion};
use crate::store::Store;

const OFFERED_TAINTS: usize = 24;

#[apply(exchanged)]
pub struct RuleForm {
    pub builder: RuleBuilder,
    /// Whether legacy fields are in force, whose `controls` take the place of the builder's `rules`.
    pub is_legacy: bool,
    /// What else the controls change, if more than this component.
    pub reach: Option<String>,
    /// Whether the component can be given a copy of the Cluster's policy.
    pub shares_policy: bool,
    pub conversion: Option<Conversion>,
    /// For a KubeBlocks component.
    pub controls: Option<ComponentControls>,
}

#[apply(exchanged)]
pub struct RuleBuilder {
    /// Each relation in each domain. A DaemonSet has none.
    pub rules: Vec<ReplicaRule>,
    pub node_labels: Labels,
    /// Whether its required node affinity asks for more than those.
    pub has_other_node_rules: bool,
    pub offered_labels: Vec<labels::Offered>,
    pub tolerations: Vec<TolerationSwitch>,
}

#[apply(exchanged)]
pub struct TolerationSwitch {
    /// In kubectl's syntax for taints.
    pub text: String,
    pub toleration: Toleration,
    pub is_on: bool,
}

#[apply(exchanged)]
pub struct Conversion {
    pub is_possible: bool,
    /// What it does, or why it cannot be done.
    pub note: String,
}

/// The toleration for a taint that was typed as kubectl writes it. Without a value, any value is tolerated.
pub fn toleration_for(typed: &str) -> Result<Toleration, String> {
    Taint::parse(typed).map(|taint| Toleration::for_taint(&taint))
}

impl RuleForm {
    pub(super) fn of(subject: &WorkloadSubject, store: &Store) -> Self {
        let is_daemon_set = matches!(subject, WorkloadSubject::Workload(workload) if workload.is_daemon_set());
        let choice = subject.choice();
        let choice = choice.as_ref();
        let has_others = choice.is_some_and(|choice| choice.cluster.component_count() > 1);
        let written = subject.written_rules();
        Self {
            is_legacy: written.is_none(),
            builder: match (written, choice) {
                (None, Some(choice)) => RuleBuilder {
                    node_labels: choice.legacy_node_labels(),
                    ..RuleBuilder::of(&choice.written_tolerations(), false, &store.all())
                },
                (written, _) => RuleBuilder::of(&written.unwrap_or_default(), !is_daemon_set, &store.all()),
            },
            reach: choice.and_then(reach),
            shares_policy: has_others && choice.is_some_and(|choice| !choice.own_policy().is_empty()),
            conversion: choice.and_then(Conversion::of),
            controls: choice.map(ComponentControls::new),
        }
    }
}

fn reach(choice: &ComponentChoice) -> Option<String> {
    if choice.edits_cluster() {
        let name = words::code(&choice.cluster.id.name);
        let together =
            if choice.mixes_components() { " The pods of all components count as replicas of each other." } else { "" };
        Some(format!(
            "These edit the whole Cluster {name}: every component without settings of its own follows them.{together}"
        ))
    } else if choice.component.sharding.is_some() {
        let sharding = words::code(&choice.component.name);
        Some(format!("These edit the whole sharding {sharding}: all its shards follow them."))
    } else {
        None
    }
}

impl Conversion {
    fn of(choice: &ComponentChoice) -> Option<Self> {
        let what = "It replaces `affinity` and `tolerations`, and any comments in them, for every component";
        let note = match conversion(choice.cluster, choice.version) {
            Err(note) => return Some(Self { is_possible: false, note }),
            Ok(changes) if changes.is_empty() => return None,
            Ok(_) if choice.version == Version::V0_7 => {
                format!("{what}. The result needs KubeBlocks 0.9 or later.")
            }
            Ok(_) if choice.version == Version::V1_0 => {
                format!("{what}, so that the pods get the rules that 0.9 gave them.")
            }
            Ok(_) => format!("{what}. The pods get the same rules."),
        };
        Some(Self { is_possible: true, note })
    }
}

impl RuleBuilder {
    fn of(written: &WrittenRules, has_replica_rules: bool, nodes: &[&Node]) -> Self {
        let rule = |(relation, domain)| ReplicaRule { relation, domain, strength: written.strength(relation, domain) };
        let rules = Relation::ALL.into_iter().cartesian_product(Domain::ALL).map(rule);
        Self {
            rules: if has_replica_rules { rules.collect() } else { Vec::new() },
            node_labels: written.node_labels(),
            has_other_node_rules: written.has_other_node_rules(),
            offered_labels: labels::offered(&nodes.iter().map(|node| &node.labels).collect_vec(), "node"),
            tolerations: switches(&written.rules.tolerations, nodes),
        }
    }
}

/// One for each taint that someone has put on a Node, and one for each toleration that is about none of those.
fn switches(written: &[Toleration], nodes: &[&Node]) -> Vec<TolerationSwitch> {
    let taints = nodes.iter().flat_map(|node| &node.taints).filter(|taint| !taint.is_built_in());
    let offered = taints.unique().take(OFFERED_TAINTS).map(Toleration::for_taint).collect_vec();
    let others = written.iter().filter(|own| !offered.iter().any(|one| covers(own, one))).take(OFFERED_TAINTS);
    let switch = |toleration: &Toleration| {
        let Toleration { key, value, effect, .. } = toleration;
        let mut text = if key.is_empty() { "every taint".to_owned() } else { key.clone() };
        if !value.is_empty() {
            text += &format!("={value}");
        }
        if !effect.is_empty() {
            text += &format!(":{effect}");
        }
        TolerationSwitch {
            text,
            toleration: toleration.clone(),
            is_on: written.iter().any(|own| covers(own, toleration)),
        }
    };
    offered.iter().chain(others).map(switch).collect()
}
