//! The changes that the controls of drains and budgets make.

use itertools::Itertools;

use super::report::{DrainFix, DrainPlan, FixAction, FixedObject};
use crate::agones::fleet::{EVICTION_BUDGET, SAFE_TO_EVICT};
use crate::answer::{Addition, Change, EditStep, Run, Target};
use crate::base::{Map, apply, exchanged};
use crate::kube::disruption_budget::{ALWAYS_ALLOW, MAX_UNAVAILABLE, MIN_AVAILABLE, UNHEALTHY_POLICY};
use crate::kube::node::{Node, Nodes};
use crate::kube::workload::Workload;
use crate::kube::{LabelSelector, Labels};
use crate::kubeblocks::Operator;
use crate::manifest::{Prop, emit};
use crate::placement::controls::WorkloadControl;
use crate::placement::node_changes::{NodeChanges, make_copies};
use crate::placement::node_controls::NodeControl;
use crate::placement::node_plan::{DRAIN, MAX_SURGE, UPGRADE};
use crate::placement::node_selection::{MATCH_LABELS, NAMES};
use crate::placement::what_if::PlacementWhatIf;
use crate::placement::workloads::Workloads;
use crate::store::Store;

const NODES: &str = NodeChanges::FIELD.key;

/// Each says what is to be, so that it is safe to repeat.
#[apply(exchanged)]
pub enum DrainControl {
    /// A drain goes by its nodes instead.
    Plan(DrainPlan),
    /// The nodes of the upgrade. Without any label, all.
    Labels(Labels),
    Node {
        name: String,
        is_drained: bool,
    },
    Nodes(Vec<String>),
    /// It is meant for a Scenario that adds so many nodes so far.
    Fix(Box<DrainFix>, usize),
}

impl DrainControl {
    pub(crate) fn steps(&self, store: &Store, what_if: &PlacementWhatIf) -> Option<Vec<EditStep>> {
        let changes = match self {
            Self::Plan(plan) => set_plan(*plan),
            Self::Labels(labels) => set_labels(labels, what_if.nodes.plan.as_ref().and_then(|plan| plan.max_surge)),
            Self::Node { name, is_drained } => {
                let pasted = store.index::<Nodes>();
                let added = make_copies(&pasted, what_if.nodes.added());
                let drain = what_if.nodes.plan.as_ref().filter(|plan| plan.max_surge.is_none());
                let is_meant = |node: &&Node| {
                    if node.name() == name { *is_drained } else { drain.is_some_and(|plan| plan.selects(node)) }
                };
                set_drained(
                    &pasted.iter().chain(&added).filter(is_meant).map(|node| node.name().to_owned()).collect_vec(),
                )
            }
            Self::Nodes(names) => set_drained(names),
            Self::Fix(fix, earlier) => return apply_fix(fix, *earlier, store, what_if),
        };
        Some(vec![EditStep::WhatIf(changes)])
    }
}

/// `maxSurge` is written out, since an upgrade with no field left would be taken away.
fn set_labels(labels: &Labels, max_surge: Option<usize>) -> Vec<Change> {
    let path = |field: Prop| [NODES, UPGRADE.key, field.key];
    let changes = match labels.is_empty() {
        true => vec![Change::remove(&path(MATCH_LABELS))],
        false => vec![Change::set(&path(MATCH_LABELS), labels), Change::remove(&path(NAMES))],
    };
    max_surge.map(|surge| Change::set(&path(MAX_SURGE), &surge)).into_iter().chain(changes).collect()
}

/// What is set comes first, since taking out the last what-if takes out its Scenario.
fn set_plan(plan: DrainPlan) -> Vec<Change> {
    let surge = usize::from(plan == DrainPlan::SurgeUpgrade);
    let upgrade = match plan.is_upgrade() {
        true => Change::set(&[NODES, UPGRADE.key, MAX_SURGE.key], &surge),
        false => Change::remove(&[NODES, UPGRADE.key]),
    };
    vec![upgrade, Change::remove(&[NODES, DRAIN.key])]
}

fn set_drained(names: &[String]) -> Vec<Change> {
    if names.is_empty() {
        return vec![Change::remove(&[NODES, DRAIN.key])];
    }
    vec![
        Change::set(&[NODES, DRAIN.key, NAMES.key], names),
        Change::remove(&[NODES, DRAIN.key, MATCH_LABELS.key]),
        Change::remove(&[NODES, UPGRADE.key]),
    ]
}

fn apply_fix(fix: &DrainFix, earlier: usize, store: &Store, what_if: &PlacementWhatIf) -> Option<Vec<EditStep>> {
    let set_each =
        |changes: Vec<Change>| fix.objects.iter().map(|own| EditStep::Set(own.target(), changes.clone())).collect();
    Some(match fix.action {
        FixAction::Surge => vec![EditStep::WhatIf(set_plan(DrainPlan::SurgeUpgrade))],
        FixAction::AddNodes => {
            vec![EditStep::WhatIf(
                NodeControl::Add { copies: fix.nodes_to_add.clone(), earlier }.changes(store, &what_if.nodes),
            )]
        }
        FixAction::Replicas => {
            let (object, replicas) = (fix.objects.first()?, fix.replicas? as i64);
            WorkloadControl::Replicas(replicas).steps(&object.target(), object.component.as_deref(), store, what_if)?
        }
        FixAction::AlwaysAllow => set_each(vec![always_allow(true)]),
        FixAction::MaxUnavailable => set_each(threshold(false, "1").ok()?),
        FixAction::SafeToEvict => set_each(vec![
            Change::set(&["spec", "template", "spec", "eviction", "safe"], "OnUpgrade"),
            Change::remove(&["spec", "template", "spec", "template", "metadata", "labels", SAFE_TO_EVICT]),
        ]),
        FixAction::Delete => fix.objects.iter().map(|object| EditStep::Remove(object.target())).collect(),
    })
}

/// What gives a budget this `minAvailable`, or else this `maxUnavailable`, or why `typed` is none.
pub fn threshold(is_minimum: bool, typed: &str) -> Result<Vec<Change>, String> {
    let [own, other] = if is_minimum { [MIN_AVAILABLE, MAX_UNAVAILABLE] } else { [MAX_UNAVAILABLE, MIN_AVAILABLE] };
    let (typed, path) = (typed.trim(), ["spec", own.key]);
    let set = match (typed.parse::<u32>(), typed.strip_suffix('%').map(|share| share.trim_end().parse::<u32>())) {
        (Ok(pods @ ..=0x7fff_ffff), _) => Change::set(&path, &pods),
        (_, Some(Ok(percent @ ..=100))) => Change::set(&path, &format!("{percent}%")),
        _ => return Err("Write a whole number, or a percentage up to `100%`.".to_owned()),
    };
    // The line stays where it is, with its comment.
    Ok(vec![Change::rename(&["spec", other.key], own.key), set])
}

/// Sets or removes `unhealthyPodEvictionPolicy: AlwaysAllow`.
pub fn always_allow(is_on: bool) -> Change {
    let path = ["spec", UNHEALTHY_POLICY.key];
    if is_on { Change::set(&path, ALWAYS_ALLOW) } else { Change::remove(&path) }
}

/// The what-if that has each node of a large cluster drained.
pub fn ask_for_drains() -> Change {
    Change::include(&["expect"], &Map::<Labels>::from_iter([("drainCompletes", Labels::default())]))
}

/// A budget for this workload, or for a Fleet the one that Agones' chart installs. None if its name is taken.
pub(crate) fn sample_budget(
    store: &Store,
    what_if: &PlacementWhatIf,
    object: &FixedObject,
    is_taken: impl Fn(&Target) -> bool,
) -> Option<Addition> {
    let workloads = Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), &mut Run::check_only());
    let is_meant = |own: &&Workload| object.target().is(own.id()) && own.component == object.component;
    let workload = workloads.inventory.workloads.iter().map(|info| &info.workload).find(is_meant)?;
    let (name, most, selector) = match &workload.selector {
        Some(selector) => {
            ([Some(&object.name), object.component.as_ref()].into_iter().flatten().join("-"), "1", selector.clone())
        }
        None => (EVICTION_BUDGET.to_owned(), "0%", LabelSelector::of(Labels::from_iter([(SAFE_TO_EVICT, "false")]))),
    };
    let yaml = format!(
        "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n{}{}spec:\n  maxUnavailable: {most}\n{}",
        emit::field("  ", "name", &name),
        if object.namespace == "default" { String::new() } else { emit::field("  ", "namespace", &object.namespace) },
        emit::field("  ", "selector", &selector)
    );
    let is_free = !is_taken(&Target::new("PodDisruptionBudget", &object.namespace, &name));
    is_free.then(|| Addition { beside: Some(workload.id().clone()), yaml })
}

impl FixedObject {
    fn target(&self) -> Target {
        Target::new(&self.kind, &self.namespace, &self.name)
    }
}
