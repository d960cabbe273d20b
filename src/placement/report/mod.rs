//! The Report's `scheduling` section.

mod outlook;
mod placement;
mod rules;

pub use outlook::{AtMaximum, DomainLoss, Headroom, LossOf, MadeRoom, NodeCopies, Survivors, Update, UpdateFix};
pub use placement::{AfterLoss, Luck, PlacedNode, Placement, Renewal};
pub use rules::{NodeTerm, Rule, TemplateRules};

use crate::answer::{Direction, Doubt, Topic, Verdict};
use crate::base::{Int, Location, Map, apply, reported};
use crate::cluster::{WorkloadInfo, WorkloadSource};
use crate::kube::pod::Pod;
use crate::kube::{Affinity, Labels, Toleration, TopologySpreadConstraint};
use crate::kubeblocks::Merge;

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
    /// The component, for a KubeBlocks Cluster. A shard is `<sharding>-<index>`.
    pub component: Option<String>,
    /// Whether the object is not in the input, and its Pods stand for it. `location` is then that of one of them.
    #[serde(default)]
    pub is_from_pods: bool,
    /// Whether a manifest beside an export creates or changes it, or its autoscaler.
    #[serde(default)]
    pub is_changed: bool,
    /// Why the API server refuses that manifest, as a clause. The rest is then about the workload as it is.
    #[serde(default)]
    pub refused_change: Option<String>,
    /// Whether it is in trouble or in doubt, and was as much so before the manifests were applied.
    #[serde(default)]
    pub predates_change: bool,
    /// The answer in one short sentence.
    pub summary: String,
    /// Further facts of what the model gives, each a sentence.
    #[serde(default)]
    pub details: Vec<String>,
    /// Whether the news is good, bad or in doubt.
    #[serde(default)]
    pub verdict: Verdict,
    /// If the verdict is `unknown`, what the model gives.
    #[serde(default)]
    pub as_simulated: Option<String>,
    /// What is in doubt, and could change some part of the answer.
    #[serde(default)]
    pub unchecked: Vec<Doubt>,
    /// How many pods are asked for. A DaemonSet asks for one on each node that admits it.
    pub replicas: usize,
    /// How far an autoscaler may shrink it, if it has one.
    #[serde(default)]
    pub min_replicas: Option<usize>,
    /// The first replica's request: `cpu` in millicores, the others in base units, without zeros.
    #[serde(default)]
    pub requests: Map<Int>,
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
    /// The instance templates whose pods have other rules than these.
    #[serde(default)]
    pub template_rules: Vec<TemplateRules>,
    /// Its required node affinity: a node needs any one of these.
    pub node_terms: Vec<NodeTerm>,
    /// Whether the API server refuses the pod.
    pub refused: bool,
    /// How KubeBlocks arrived at the rules.
    pub kubeblocks: Option<Merge>,
    /// None without Nodes in the input, for a refused pod, and past the limit.
    pub placement: Option<Placement>,
    /// For a workload with running Pods, and for a Deployment whose replicas all fit. In a large cluster, one that no
    /// manifest changes waits to be asked for.
    #[serde(default)]
    pub update: Option<Update>,
    /// Where the object's name is written.
    pub location: Location,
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

    /// Whether `rules` are those of any pod. Instance templates with their own may take all the replicas.
    pub fn has_plain_pods(&self) -> bool {
        self.template_rules.is_empty()
            || self.template_rules.iter().map(|own| own.replicas).sum::<usize>() < self.replicas
    }

    /// Whether an operator would create none of its pods.
    pub(super) fn is_rejected(&self) -> bool {
        self.kubeblocks.as_ref().is_some_and(|merge| merge.rejected.is_some())
    }

    /// Whether neither an operator nor the API server stands in the way of its pods.
    pub(super) fn gets_pods(&self) -> bool {
        !self.refused && !self.is_rejected()
    }

    /// Whether it serves today, and is left with no Ready pod though it asks for some. A Job's pods serve nobody.
    pub(super) fn goes_down(&self) -> bool {
        let loses_all =
            |own: &Placement| own.ready_in_input > 0 && own.schedulable == own.not_ready && own.surplus == 0;
        self.replicas > 0 && self.kind != "Job" && self.placement.as_ref().is_some_and(loses_all)
    }

    /// How many replicas have a node, once the Scenario's lost nodes are gone.
    pub(super) fn running(&self) -> Option<usize> {
        self.placement.as_ref().map(|placement| placement.schedulable - placement.waiting_after_loss())
    }

    /// How many have one once its own Pods are replaced too.
    pub(crate) fn fitting(&self) -> Option<usize> {
        Some(self.running()?.saturating_sub(self.placement.as_ref()?.waiting_after_renewal()))
    }

    /// The same in the worst run.
    pub(super) fn fitting_at_worst(&self) -> Option<usize> {
        let luck = self.placement.as_ref()?.luck.as_ref();
        Some(self.fitting()?.min(luck.map_or(usize::MAX, |luck| luck.fewest)))
    }

    /// Gives its placement and its update the doubts that are about them.
    pub(super) fn hand_down_doubts(&mut self) {
        let about = |topic: Topic| self.unchecked.iter().filter(move |doubt| doubt.touches(&[topic]));
        if let Some(placement) = &mut self.placement {
            placement.unchecked = about(Topic::Fit).cloned().collect();
        }
        if let Some(update) = self.update.as_mut().filter(|update| !update.hangs) {
            let doubt = about(Topic::Update).find(|doubt| doubt.is_decisive && doubt.could_be != Direction::Better);
            update.unchecked = doubt.map(|doubt| doubt.text.clone());
        }
    }

    /// All that needs no Nodes, but for its summary. `first` is the pod of its first new replica.
    pub(super) fn new(info: &WorkloadInfo, first: &Pod) -> Self {
        let workload = &info.workload;
        let Pod { id, rules: fields, .. } = workload.pod();
        Self {
            kind: id.kind.clone(),
            namespace: id.namespace.clone(),
            name: id.name.clone(),
            component: workload.component.clone(),
            is_from_pods: info.source == WorkloadSource::Pods,
            is_changed: info.is_changed,
            refused_change: info.rejection.as_ref().map(|rejection| rejection.value.clone()),
            predates_change: false,
            summary: String::new(),
            verdict: Verdict::default(),
            as_simulated: None,
            details: Vec::new(),
            unchecked: Vec::new(),
            replicas: workload.replicas.value,
            min_replicas: info.min_replicas(),
            requests: first.needs.request.resources.iter().map(|(name, amount)| (name, Int(amount))).collect(),
            affinity: fields.affinity.clone(),
            topology_spread_constraints: fields.spread.clone(),
            tolerations: fields.tolerations.clone(),
            node_selector: fields.node_selector.clone(),
            yaml: rules::yaml(fields),
            rules: rules::rules(workload.pod()),
            template_rules: rules::of_templates(workload),
            node_terms: rules::node_terms(fields),
            refused: info.is_refused(),
            kubeblocks: info.merge.clone(),
            placement: None,
            update: None,
            location: id.locate(),
        }
    }
}
