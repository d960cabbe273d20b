//! The Report's `scheduling` section.

use crate::base::{Location, apply, reported, words};
use crate::kube::pod::{Pod, PodRules};
use crate::kube::provenance::Provenance;
use crate::kube::workload::Workload;
use crate::kube::{Affinity, Labels, Origin, Toleration, TopologySpreadConstraint, wording};
use crate::kubeblocks::Merge;
use crate::manifest::emit;
use crate::scheduler::Placement;

/// The rules that one workload's pods carry, and where they can land.
///
/// ```
/// let report = allocsim::analyze("
/// {apiVersion: v1, kind: Node, metadata: {name: a, labels: {disk: ssd}}}
/// ---
/// {apiVersion: v1, kind: Pod, metadata: {name: db}, spec: {nodeSelector: {disk: ssd}}}
/// ");
/// let entry = &report.scheduling[0];
/// assert_eq!(entry.rules[0].text, "only on nodes with `disk=ssd`");
/// assert_eq!(entry.placement.as_ref().map(|placement| placement.schedulable), Some(1));
/// ```
#[apply(reported)]
pub struct Scheduling {
    /// The object's kind.
    pub kind: String,
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// The component, for a KubeBlocks Cluster.
    pub component: Option<String>,
    /// The answer, in one sentence.
    pub summary: String,
    /// How many pods are asked for.
    pub replicas: usize,
    /// The pod's `affinity`, before the API server adds anything.
    pub affinity: Affinity,
    /// Its `topologySpreadConstraints`.
    pub topology_spread_constraints: Vec<TopologySpreadConstraint>,
    /// Its `tolerations`.
    pub tolerations: Vec<Toleration>,
    /// Its `nodeSelector`.
    pub node_selector: Labels,
    /// Those four fields as YAML for a pod's spec, without the empty ones.
    pub yaml: String,
    /// All of these in plain words.
    pub rules: Vec<Rule>,
    /// Its required node affinity: a node needs any one of these.
    pub node_terms: Vec<NodeTerm>,
    /// Whether the API server refuses the pod.
    pub refused: bool,
    /// How KubeBlocks arrived at the rules.
    pub kubeblocks: Option<Merge>,
    /// None without Nodes in the input, for a refused pod, and past the limit.
    pub placement: Option<Placement>,
    /// Where the object's name is written.
    pub location: Location,
}

/// One rule in plain words.
#[apply(reported)]
pub struct Rule {
    /// Such as "never two replicas in one zone". Backticks enclose values.
    pub text: String,
    /// Whether it can rule a node out. Preferences and tolerations cannot.
    pub hard: bool,
    /// The layer that it comes from.
    pub origin: Origin,
    /// The setting that it comes from.
    pub location: Option<Location>,
}

/// One alternative of the required node affinity.
#[apply(reported)]
pub struct NodeTerm {
    /// The layer that it comes from.
    pub origin: Origin,
    /// Its conditions, in kubectl's syntax. Without any, no node meets it.
    pub all_of: Vec<String>,
    /// The setting that it comes from.
    pub location: Option<Location>,
}

impl Scheduling {
    /// Whether there is anything to tell: it is a KubeBlocks component, has rules, or has Nodes to land on.
    pub fn is_of_interest(&self) -> bool {
        self.kubeblocks.is_some() || self.refused || !self.rules.is_empty() || self.placement.is_some()
    }

    /// The workload's name, with its component if it has one: `orders/mysql`.
    pub fn full_name(&self) -> String {
        self.component.as_ref().map_or_else(|| self.name.clone(), |component| format!("{}/{component}", self.name))
    }

    /// Whether an operator would create none of its pods.
    pub(super) fn is_rejected(&self) -> bool {
        self.kubeblocks.as_ref().is_some_and(|merge| merge.rejected.is_some())
    }

    pub(super) fn new(
        workload: &Workload,
        refused: bool,
        kubeblocks: Option<Merge>,
        placement: Option<Placement>,
    ) -> Self {
        let Pod { id, rules: fields, .. } = &workload.pod;
        let rules = rules(&workload.pod);
        let node_terms = fields.affinity.node_terms().iter().map(|term| NodeTerm {
            origin: term.from.origin,
            all_of: wording::conditions(term),
            location: term.from.locate(),
        });
        let mut summary = summary(workload.replicas.value, refused, &rules, placement.as_ref());
        if let Some(reason) = kubeblocks.as_ref().and_then(|merge| merge.rejected.as_ref()) {
            summary = format!("{reason} Once that is mended: {}{}", summary[..1].to_lowercase(), &summary[1..]);
        }
        Self {
            kind: id.kind.clone(),
            namespace: id.namespace.clone(),
            name: id.name.clone(),
            component: workload.component.clone(),
            summary,
            replicas: workload.replicas.value,
            affinity: fields.affinity.clone(),
            topology_spread_constraints: fields.spread.clone(),
            tolerations: fields.tolerations.clone(),
            node_selector: fields.node_selector.clone(),
            yaml: yaml(fields),
            rules,
            node_terms: node_terms.collect(),
            refused,
            kubeblocks,
            placement,
            location: id.locate(),
        }
    }
}

fn yaml(rules: &PodRules) -> String {
    [
        emit::field("", "nodeSelector", &rules.node_selector),
        emit::field("", "affinity", &rules.affinity),
        emit::field("", "topologySpreadConstraints", &rules.spread),
        emit::field("", "tolerations", &rules.tolerations),
    ]
    .concat()
}

fn rules(pod: &Pod) -> Vec<Rule> {
    let mut rules = Vec::new();
    let mut add =
        |text, hard, from: &Provenance| rules.push(Rule { text, hard, origin: from.origin, location: from.locate() });
    let fields = &pod.rules;
    if !fields.node_selector.is_empty() {
        add(wording::node_selector(pod), true, &fields.node_selector_from);
    }
    for (at, term) in fields.affinity.node_terms().iter().enumerate() {
        add(
            format!("{} on nodes with {}", if at == 0 { "only" } else { "or else" }, wording::node_term(term)),
            true,
            &term.from,
        );
    }
    for weighted in fields.affinity.preferred_node_terms() {
        let term = &weighted.preference;
        let weight = wording::weighted(weighted.weight);
        add(format!("preferably on nodes with {}{weight}", wording::node_term(term)), false, &term.from);
    }
    for term in fields.pod_terms() {
        add(wording::pod_term(pod, term), term.weight.is_none(), &term.term.from);
    }
    for constraint in &fields.spread {
        add(wording::spread(pod, constraint), constraint.is_hard(), &constraint.from);
    }
    for toleration in &fields.tolerations {
        add(wording::toleration(toleration), false, &toleration.from);
    }
    rules
}

fn summary(replicas: usize, refused: bool, rules: &[Rule], placement: Option<&Placement>) -> String {
    let Some(Placement { feasible, schedulable, pending, nodes, more_nodes, .. }) = placement else {
        let hard = rules.iter().filter(|rule| rule.hard).count();
        return match (rules.len(), hard) {
            _ if refused => "The API server refuses these rules, so no pod is created.".to_owned(),
            (0, _) => "Its pods carry no scheduling rules, so replicas may share a node.".to_owned(),
            (all, 0) => format!("Its pods carry {}, and none keeps them off a node.", words::count(all, "rule")),
            (all, _) => format!("Its pods carry {}, and {hard} can keep them off a node.", words::count(all, "rule")),
        };
    };
    let open = format!("{} of {}", words::number(feasible.len()), words::count(nodes.len() + more_nodes, "node"));
    let asked = words::count(replicas, "replica");
    let placed = words::number(*schedulable);
    match (replicas, *schedulable, *pending) {
        (0, ..) => format!("No replica is asked for; one could run on {open}."),
        (_, 0, _) => format!("No node fits, so {asked} {} Pending.", words::agree(replicas, "stays", "stay")),
        (1, ..) => format!("The replica fits, and can run on {open}."),
        (.., 0) if *schedulable < replicas => format!("The first {placed} of {asked} fit; the rest are not simulated."),
        (.., 0) => format!("All {asked} fit, and the first can run on {open}."),
        (_, fitting, pending) => format!(
            "{placed} of {asked} {}, and {} {} Pending.",
            words::agree(fitting, "fits", "fit"),
            words::number(pending),
            words::agree(pending, "stays", "stay")
        ),
    }
}
