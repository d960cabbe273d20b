//! A drain or an upgrade, just after one step: the nodes in their order, the pods that move, and what each budget allows.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::caption;
use super::kubectl::{self, DrainAction, DrainStep, Kubectl};
use super::plan::DrainSetup;
use super::report::DrainPlan;
use super::runs;
use crate::answer::{Cell, Row, Table};
use crate::base::{Ordered, apply, exchanged, words};
use crate::cluster::{BudgetId, Cluster};
use crate::placement::usage::ResourceUsage;
use crate::scheduler::PodKey;

/// Up to this many nodes, each is drawn with its pods. Of more, only those that the step is about.
const CARDS: usize = 12;
const TILES: usize = 400;
/// Of one node, and of the Pending ones.
const PODS: usize = 12;
const BUDGETS: usize = 6;

#[apply(exchanged)]
pub struct DrainPicture {
    /// From 1, which shows the cluster before anything happens.
    pub step: usize,
    pub steps: usize,
    pub caption: String,
    /// The plan's nodes in their order, and then the others. Empty if all have cards.
    pub tiles: Vec<NodeTurn>,
    pub more_tiles: usize,
    pub cards: Vec<NodeCard>,
    pub pending: Pods,
    pub budgets: Vec<Allowance>,
    pub more_budgets: usize,
}

#[apply(exchanged)]
pub struct NodeTurn {
    pub name: String,
    /// Its place in the plan, which is its place in the Report's `drains` too if it is reached.
    pub turn: Option<usize>,
    pub stage: DrainStage,
    /// The last step of its drain, or the one in which it comes.
    pub step: Option<usize>,
}

#[apply(exchanged)]
#[derive(Copy)]
pub enum DrainStage {
    Untouched,
    Draining,
    /// Its drain has ended, or is stuck.
    Over,
    Deleted,
    Added,
}

#[apply(exchanged)]
pub struct NodeCard {
    pub node: NodeTurn,
    pub zone: Option<String>,
    pub usage: Vec<ResourceUsage>,
    pub pods: Pods,
}

#[apply(exchanged)]
pub struct Pods {
    pub listed: Vec<PodChip>,
    pub more: usize,
}

#[apply(exchanged)]
pub struct PodChip {
    /// Its workload's name, unless it has an ordinal or no workload.
    pub label: String,
    /// In the Report's `scheduling`.
    pub entry: Option<usize>,
    pub fate: PodFate,
}

#[apply(exchanged)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum PodFate {
    /// It keeps the drain from ending.
    Held,
    Leaves,
    Arrives,
    NotReady,
    Pending,
    Stays,
}

#[apply(exchanged)]
pub struct Allowance {
    pub name: String,
    /// As it is written.
    pub threshold: String,
    pub healthy: usize,
    pub wanted: usize,
    /// The pods that it should have.
    pub expected: usize,
    pub allowed: usize,
}

impl PodFate {
    /// None where there is nothing to say.
    pub fn as_str(self) -> Option<&'static str> {
        match self {
            Self::Held => Some("held"),
            Self::Leaves => Some("evicted"),
            Self::Arrives => Some("new"),
            Self::NotReady => Some("not Ready"),
            Self::Pending | Self::Stays => None,
        }
    }
}

/// The cluster, taken back to the end of one step.
struct DrainScene<'s, 'a> {
    cluster: &'s Cluster<'a>,
    kind: DrainPlan,
    planned: &'s [usize],
    steps: &'s [DrainStep],
    /// How many of those have been taken.
    done: usize,
    /// Whether the plan is blocked, and has come that far.
    is_stuck: bool,
}

impl DrainPicture {
    /// The cluster is at its start. Without a `step`, it shows the last.
    pub(super) fn new<'a>(
        cluster: &mut Cluster<'a>,
        plan: &DrainSetup<'_, 'a>,
        run: usize,
        step: Option<usize>,
    ) -> Option<Self> {
        let (draw, order) = runs::draws_of(run, cluster, plan)?;
        let planned = plan.begin(cluster, &draw).ok()?;
        let start = cluster.now();
        let mut kubectl = Kubectl::new(cluster, order);
        kubectl.steps = Some(Vec::new());
        let to_play = if plan.kind == DrainPlan::Alone { &[] } else { &planned[..] };
        let played = plan.one_after_another(&mut kubectl, to_play).ok()?;
        let steps = kubectl.steps.unwrap_or_default();
        let done = step.map_or(steps.len(), |step| step.saturating_sub(1).min(steps.len()));
        cluster.rewind(steps[..done].last().map_or(start, |step| step.end));
        let is_stuck = done == steps.len() && played.drains.last().is_some_and(|last| !last.obstructions.is_empty());
        DrainScene { cluster, kind: plan.kind, planned: &planned, steps: &steps, done, is_stuck }.picture()
    }

    /// Its cards, with the pods on each.
    pub fn table(&self) -> Table {
        let pods = |Pods { listed, more }: &Pods| {
            let named = listed
                .iter()
                .map(|pod| pod.fate.as_str().map_or(pod.label.clone(), |fate| format!("{} ({fate})", pod.label)));
            Cell::text(named.chain((*more > 0).then(|| format!("{} more", words::number(*more)))).join(", "))
        };
        let row = |name: &str, own: &Pods| Row::new(vec![Cell::text(name), pods(own)]);
        let pending = (!self.pending.listed.is_empty()).then(|| row("none", &self.pending));
        Table::new(
            ["Node", "Pods"],
            self.cards.iter().map(|card| row(&card.node.name, &card.pods)).chain(pending).collect(),
        )
    }
}

impl DrainScene<'_, '_> {
    fn latest(&self) -> Option<&DrainStep> {
        self.steps[..self.done].last()
    }

    fn picture(&self) -> Option<DrainPicture> {
        let snapshot = &self.cluster.snapshot;
        let is_shown = |node: usize| snapshot.is_present(node) || self.latest().is_some_and(|step| step.node == node);
        let by_name = (0..snapshot.nodes.len())
            .filter(|&node| is_shown(node))
            .ordered_by_key(|&node| snapshot.nodes[node].name());
        let pasted = self.cluster.inventory.nodes.by_name.len();
        let (cards, tiles) = if pasted <= CARDS {
            (by_name.take(2 * CARDS).collect(), Vec::new())
        } else {
            (self.in_focus(), self.tiles())
        };
        let all_pods = (0..self.cluster.inventory.workloads.len()).flat_map(|id| self.cluster.pods_of(id));
        let pending = all_pods.filter(|(_, pod)| pod.is_pending()).map(|(key, _)| key);
        let budgets = self.budgets();
        Some(DrainPicture {
            step: self.done + 1,
            steps: self.steps.len() + 1,
            caption: caption::of(self.cluster, self.kind, self.latest(), self.is_stuck),
            more_tiles: tiles.len().saturating_sub(TILES),
            tiles: self.around_the_turn(&tiles).iter().map(|&node| self.turn(node)).collect(),
            cards: cards.into_iter().map(|node| self.card(node)).collect(),
            pending: self.pods(pending.map(|key| (key, PodFate::Pending))),
            more_budgets: budgets.len().saturating_sub(BUDGETS),
            budgets: budgets.into_iter().take(BUDGETS).map(|id| self.allowance(id)).collect::<Option<_>>()?,
        })
    }

    fn tiles(&self) -> Vec<usize> {
        let planned: FxHashSet<usize> = self.planned.iter().copied().collect();
        let others = (0..self.cluster.inventory.nodes.by_name.len()).filter(|node| !planned.contains(node));
        self.planned.iter().copied().chain(others).collect()
    }

    fn around_the_turn<'t>(&self, tiles: &'t [usize]) -> &'t [usize] {
        let turn = self.latest().and_then(|step| tiles.iter().position(|&node| node == step.node)).unwrap_or(0);
        let first = turn / TILES * TILES;
        &tiles[first..tiles.len().min(first + TILES)]
    }

    /// The node whose turn it is, and those that get its pods.
    fn in_focus(&self) -> Vec<usize> {
        let Some(latest) = self.latest() else { return Vec::new() };
        let of_turn = self.steps[..self.done].iter().rev().take_while(|step| step.node == latest.node);
        let copies =
            of_turn.filter_map(|step| if let DrainAction::AddCopy(copy) = step.act { Some(copy) } else { None });
        let hosts = caption::arrivals(self.cluster, latest).into_iter().filter_map(|key| self.cluster.pod(key).node);
        [latest.node].into_iter().chain(copies).chain(hosts).unique().take(CARDS / 2).collect()
    }

    fn turn(&self, node: usize) -> NodeTurn {
        let snapshot = &self.cluster.snapshot;
        let is_drain =
            |step: &DrainStep| step.node == node && matches!(step.act, DrainAction::Cordon | DrainAction::Evict(_));
        let last = self.steps.iter().rposition(is_drain).map(|at| at + 1);
        let turn = self.planned.iter().position(|&other| other == node);
        let stage = match last {
            _ if snapshot.infos[node].is_deleted => DrainStage::Deleted,
            Some(last) if last <= self.done => DrainStage::Over,
            _ if snapshot.infos[node].is_cordoned => DrainStage::Draining,
            _ if self.kind == DrainPlan::Alone && turn.is_some() => DrainStage::Over,
            _ if snapshot.nodes[node].copy_of.is_some() && turn.is_none() => DrainStage::Added,
            _ => DrainStage::Untouched,
        };
        let coming =
            || self.steps.iter().position(|step| matches!(step.act, DrainAction::AddCopy(copy) if copy == node));
        let step = last.or_else(|| coming().map(|at| at + 1)).map(|done| done + 1);
        NodeTurn { name: snapshot.nodes[node].name().to_owned(), turn, stage, step }
    }

    fn card(&self, node: usize) -> NodeCard {
        let (cluster, latest) = (self.cluster, self.latest());
        let is_its_turn = latest.is_some_and(|step| step.node == node);
        let fate = |key: PodKey| match cluster.pod(key) {
            _ if self.is_stuck && is_its_turn && self.holds(key) => PodFate::Held,
            _ if latest.is_some_and(|step| caption::has_arrived(cluster, step, key)) => PodFate::Arrives,
            pod if pod.is_ready() => PodFate::Stays,
            _ => PodFate::NotReady,
        };
        let gone = match latest {
            Some(DrainStep { act: DrainAction::Evict(gone), .. }) if is_its_turn => &gone[..],
            _ => &[],
        };
        let there = kubectl::listed(cluster, node).into_iter().map(|key| (key, fate(key)));
        let left = gone.iter().filter(|&&key| !cluster.pod(key).is_terminating()).map(|&key| (key, PodFate::Leaves));
        NodeCard {
            node: self.turn(node),
            zone: cluster.snapshot.nodes[node].zone().map(str::to_owned),
            usage: ResourceUsage::of(&[node], &cluster.snapshot, None),
            pods: self.pods(there.chain(left)),
        }
    }

    fn holds(&self, key: PodKey) -> bool {
        let is_denied = self.cluster.denial(key).is_ok_and(|denial| denial.is_some());
        is_denied || kubectl::is_unmanaged(self.cluster, key) || self.cluster.pod(key).is_terminating()
    }

    /// Those that the step is about are always listed.
    fn pods(&self, all: impl Iterator<Item = (PodKey, PodFate)>) -> Pods {
        let cluster = self.cluster;
        let all =
            all.ordered_by_key(|&(key, fate)| (fate, Reverse(cluster.budgets_of(key).count()), key)).collect_vec();
        let chip = |&(key, fate): &(PodKey, PodFate)| {
            let entry = cluster.pod(key).owner;
            let plain = entry.map(|id| cluster.info(id)).filter(|info| info.workload.ordinals().is_none());
            PodChip { label: plain.map_or_else(|| cluster.pod_name(key), |info| info.id().name.clone()), entry, fate }
        };
        let listed = all.iter().take(PODS).ordered_by_key(|&&(key, _)| (cluster.pod(key).owner, key));
        Pods { listed: listed.map(chip).collect(), more: all.len().saturating_sub(PODS) }
    }

    /// Of many, those about the node whose turn it is, and those that allow nothing, come first.
    fn budgets(&self) -> Vec<BudgetId> {
        let cluster = self.cluster;
        let all = (0..cluster.indexes.budgets.all.len()).filter(|&id| !cluster.indexes.budgets.all[id].pods.is_empty());
        if all.clone().count() <= BUDGETS {
            return all.collect();
        }
        let pods = self.latest().into_iter().flat_map(|step| match &step.act {
            DrainAction::Evict(gone) => [kubectl::listed(cluster, step.node), gone.clone()].concat(),
            _ => kubectl::listed(cluster, step.node),
        });
        let in_play: FxHashSet<BudgetId> = pods.flat_map(|key| cluster.budgets_of(key)).collect();
        let allows_any = |id| cluster.budget_status(id).is_ok_and(|status| status.allowed > 0);
        all.ordered_by_key(|&id| (!in_play.contains(&id), allows_any(id))).collect()
    }

    fn allowance(&self, id: BudgetId) -> Option<Allowance> {
        let status = self.cluster.budget_status(id).ok()?;
        Some(Allowance {
            name: self.cluster.indexes.budgets.all[id].budget.id.name.clone(),
            threshold: status.threshold.to_string(),
            healthy: status.healthy,
            wanted: status.wanted,
            expected: status.expected.max(status.healthy).max(status.wanted),
            allowed: status.allowed,
        })
    }
}
