//! What becomes of one workload's pods as the input is applied, one step at a time.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::picture::CARDS;
use super::usage::ResourceUsage;
use crate::answer::{Cell, Row, Table};
use crate::base::{OrderBy, Ordered, apply, exchanged, words};
use crate::cluster::{Blocker, Cluster, ClusterTime, Phase, PodOrigin, PodState, WorkloadId, WorkloadStatus};
use crate::kube::resources::Resources;
use crate::scheduler::PodKey;

/// Of one node, and of the Pending ones.
const MARKS: usize = 12;

/// The workload's pods on their nodes, just after one step.
#[apply(exchanged)]
pub struct StepPicture {
    /// In the Report's `scheduling`.
    pub index: usize,
    /// From 1, which shows the cluster before the change.
    pub step: usize,
    pub steps: usize,
    pub caption: String,
    /// Whether old pods make way for new ones. Otherwise those that are not new are simply running.
    pub is_update: bool,
    /// How many of each sort have a node.
    pub old: usize,
    pub new: usize,
    /// In a large cluster, those whose pods change nearest to this step.
    pub nodes: Vec<StepNode>,
    pub more_nodes: usize,
    pub pending: Marks,
}

#[apply(exchanged)]
pub struct StepNode {
    pub name: String,
    pub zone: Option<String>,
    pub is_unreachable: bool,
    pub usage: Vec<ResourceUsage>,
    pub pods: Marks,
}

#[apply(exchanged)]
pub struct Marks {
    pub listed: Vec<PodMark>,
    pub more: usize,
}

#[apply(exchanged)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub struct PodMark {
    pub is_new: bool,
    pub condition: PodCondition,
    /// Whether this step brought it into that condition.
    pub is_in_step: bool,
}

#[apply(exchanged)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum PodCondition {
    Ready,
    NotReady,
    Pending,
    Terminating,
    Gone,
}

impl PodCondition {
    /// None for a pod that the scheduler has yet to try.
    fn of(pod: &PodState) -> Option<Self> {
        Some(match &pod.phase {
            Phase::Pending(None) if !matches!(pod.origin, PodOrigin::Pasted(_)) => return None,
            Phase::Pending(_) => Self::Pending,
            Phase::Ready => Self::Ready,
            Phase::NotReady(_) => Self::NotReady,
            Phase::Terminating => Self::Terminating,
            Phase::Gone => Self::Gone,
        })
    }

    /// In words.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ready => "Ready",
            Self::NotReady => "not Ready",
            Self::Pending => "Pending",
            Self::Terminating => "terminating",
            Self::Gone => "deleted",
        }
    }
}

/// Pods of one sort that come into one condition, with nothing else between them.
struct PodStep {
    is_new: bool,
    condition: PodCondition,
    pods: Vec<PodKey>,
    end: ClusterTime,
}

/// One workload in a cluster that has just settled.
struct Story<'s, 'a> {
    id: WorkloadId,
    status: &'s WorkloadStatus<'a>,
    is_update: bool,
}

impl StepPicture {
    /// It takes the cluster back to that `step`. Without one, it shows the last.
    pub(super) fn new<'a>(
        cluster: &mut Cluster<'a>,
        id: WorkloadId,
        status: &WorkloadStatus<'a>,
        step: Option<usize>,
    ) -> Self {
        let story = Story { id, status, is_update: cluster.info(id).has_old_pods() };
        let steps = story.steps(cluster);
        let done = step.map_or(steps.len(), |step| step.saturating_sub(1).min(steps.len()));
        let latest = steps[..done].last();
        let drawn = story.drawn_nodes(cluster, &steps, done);
        let ending = story.ending().filter(|_| done == steps.len());
        if done < steps.len() {
            cluster.rewind(latest.map_or(status.turn, |step| step.end));
        }

        let mut marks = story.marks(cluster, latest);
        let with_node = marks.iter().filter(|(node, _)| node.is_some()).flat_map(|(_, marks)| marks);
        let held = with_node.filter(|mark| mark.condition < PodCondition::Pending).counts_by(|mark| mark.is_new);
        let wanted = story.wanted(cluster);
        let node = |&at: &usize| StepNode {
            name: cluster.snapshot.nodes[at].name().to_owned(),
            zone: cluster.snapshot.nodes[at].zone().map(str::to_owned),
            is_unreachable: !cluster.snapshot.is_reachable(at),
            usage: ResourceUsage::of(&[at], &cluster.snapshot, wanted),
            pods: Marks::new(marks.remove(&Some(at)).unwrap_or_default()),
        };
        let nodes = drawn.iter().map(node).collect();
        let happening = latest.map_or_else(|| story.start(cluster), |step| story.caption(cluster, step));
        Self {
            index: id,
            step: done + 1,
            steps: steps.len() + 1,
            caption: [happening].into_iter().chain(ending).join(" "),
            is_update: story.is_update,
            old: held.get(&false).copied().unwrap_or(0),
            new: held.get(&true).copied().unwrap_or(0),
            nodes,
            more_nodes: cluster.snapshot.nodes.len() - drawn.len(),
            pending: Marks::new(marks.remove(&None).unwrap_or_default()),
        }
    }

    /// What a pod of this sort is called.
    pub fn sort(&self, is_new: bool) -> &'static str {
        sort(is_new, self.is_update)
    }

    /// Its nodes, with the pods on each.
    pub fn table(&self) -> Table {
        let pods = |Marks { listed, more }: &Marks| {
            let alike = listed.iter().map(|mark| (mark.is_new, mark.condition)).dedup_with_count();
            let counted = alike.map(|(pods, (is_new, own))| format!("{pods} {}, {}", self.sort(is_new), own.as_str()));
            Cell::text(counted.chain((*more > 0).then(|| format!("{} more", words::number(*more)))).join("; "))
        };
        let row = |node: &StepNode| {
            Row::new(vec![
                Cell::text(&node.name),
                Cell::text(node.zone.as_deref().unwrap_or_default()),
                pods(&node.pods),
            ])
        };
        let pending = Row::new(vec![Cell::text("none"), Cell::text(""), pods(&self.pending)]);
        let rows = self.nodes.iter().map(row).chain((!self.pending.listed.is_empty()).then_some(pending));
        let table = Table::new(["Node", "Zone", "Pods"], rows.collect());
        Table { total: table.total + self.more_nodes, ..table }
    }
}

fn sort(is_new: bool, is_update: bool) -> &'static str {
    match (is_new, is_update) {
        (true, _) => "new",
        (false, true) => "old",
        (false, false) => "running",
    }
}

impl Marks {
    /// Those that the step is about are always listed.
    fn new(mut listed: Vec<PodMark>) -> Self {
        let more = listed.len().saturating_sub(MARKS);
        listed.order_by_key(|mark| !mark.is_in_step);
        listed.truncate(MARKS);
        listed.order_by(Ord::cmp);
        Self { listed, more }
    }
}

impl<'a> Story<'_, 'a> {
    fn is_new(&self, cluster: &Cluster, pod: &PodState) -> bool {
        if self.is_update { !cluster.is_old(pod) } else { !pod.was_running() }
    }

    fn steps(&self, cluster: &Cluster) -> Vec<PodStep> {
        let mut steps: Vec<PodStep> = Vec::new();
        let mut known = FxHashMap::default();
        for (end, key, pod) in cluster.history(self.id, self.status.turn) {
            let Some(condition) = PodCondition::of(pod).filter(|&own| known.insert(key, own) != Some(own)) else {
                continue;
            };
            let is_new = self.is_new(cluster, pod);
            match steps.last_mut().filter(|last| (last.is_new, last.condition) == (is_new, condition)) {
                Some(last) => {
                    last.pods.push(key);
                    last.end = end;
                }
                None => steps.push(PodStep { is_new, condition, pods: vec![key], end }),
            }
        }
        steps
    }

    /// By zone and name. `done` steps have been taken.
    fn drawn_nodes(&self, cluster: &Cluster, steps: &[PodStep], done: usize) -> Vec<usize> {
        let nodes = &cluster.snapshot.nodes;
        let nearest = steps.iter().enumerate().ordered_by_key(|(at, _)| (at + 1).abs_diff(done));
        let pods =
            nearest.flat_map(|(_, step)| &step.pods).copied().chain(cluster.pods_of(self.id).map(|(key, _)| key));
        let idle = (0..nodes.len()).filter(|_| nodes.len() <= CARDS);
        let drawn = pods.filter_map(|key| cluster.pod(key).node).chain(idle).unique().take(CARDS);
        drawn.ordered_by_key(|&node| (nodes[node].zone(), nodes[node].name())).collect()
    }

    /// By node. A deleted pod is shown once more, in its own step.
    fn marks(&self, cluster: &Cluster, step: Option<&PodStep>) -> FxHashMap<Option<usize>, Vec<PodMark>> {
        let in_step: FxHashSet<PodKey> = step.iter().flat_map(|step| &step.pods).copied().collect();
        let mut marks: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (key, pod) in cluster.pods_of(self.id) {
            let is_in_step = in_step.contains(&key);
            if let Some(condition) = PodCondition::of(pod).filter(|&own| own != PodCondition::Gone || is_in_step) {
                marks.entry(pod.node).or_default().push(PodMark {
                    is_new: self.is_new(cluster, pod),
                    condition,
                    is_in_step,
                });
            }
        }
        marks
    }

    /// The request of a pod that waits.
    fn wanted(&self, cluster: &Cluster<'a>) -> Option<&'a Resources> {
        let (key, _) = cluster.pods_of(self.id).find(|(_, pod)| pod.stall().is_some())?;
        Some(&cluster.snapshot.pod(key).pod.needs.request.resources)
    }

    fn start(&self, cluster: &Cluster) -> String {
        match cluster.pods_of(self.id).filter(|(_, pod)| pod.host().is_some()).count() {
            0 => "At first, no pod runs.".to_owned(),
            pods => format!("At first, {} {}.", words::count(pods, "pod"), words::agree(pods, "runs", "run")),
        }
    }

    fn caption(&self, cluster: &Cluster, step: &PodStep) -> String {
        let (count, first) = (step.pods.len(), cluster.pod(step.pods[0]));
        let [one, many] = match step.condition {
            PodCondition::Ready => ["starts", "start"],
            PodCondition::NotReady => ["cannot start", "cannot start"],
            PodCondition::Pending => ["is Pending", "are Pending"],
            PodCondition::Terminating => ["stays terminating", "stay terminating"],
            PodCondition::Gone => ["is deleted", "are deleted"],
        };
        let node = step.pods.iter().map(|&key| cluster.pod(key).node).all_equal_value().ok().flatten();
        let detail = match (node, &first.phase) {
            (Some(node), _) => format!(" on {}", words::code(cluster.snapshot.nodes[node].name())),
            (None, Phase::Pending(Some(stall))) => format!(": {}", stall.cause.limit()),
            _ => String::new(),
        };
        let pods = words::count(count, &format!("{} pod", sort(step.is_new, self.is_update)));
        format!("{pods} {}{detail}.", words::agree(count, one, many))
    }

    fn ending(&self) -> Option<String> {
        let blocker = self.status.hang.as_ref().filter(|_| self.is_update).or(self.status.shortage.as_ref());
        match blocker {
            Some(Blocker::Unschedulable { .. }) if self.is_update => Some("The update hangs here.".to_owned()),
            Some(Blocker::Unschedulable { .. }) => None,
            Some(other) => Some(format!("It gets no further, because {}.", other.limit())),
            None => self.is_update.then(|| "The update is complete.".to_owned()),
        }
    }
}
