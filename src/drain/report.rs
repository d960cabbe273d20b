//! The Report's `drains` section.

use crate::answer::{Doubt, Verdict};
use crate::base::{Int, Location, Map, apply, reported};
use crate::placement::report::{MadeRoom, NodeCopies};

/// What `kubectl drain --ignore-daemonsets --delete-emptydir-data` comes to on one Node.
///
/// ```
/// let report = allocsim::analyze("
/// {apiVersion: v1, kind: Node, metadata: {name: a}}
/// ---
/// {apiVersion: v1, kind: Pod, metadata: {name: debug}, spec: {nodeName: a}}
/// ");
/// assert_eq!(report.drains[0].outcome, allocsim::drain::DrainOutcome::Blocked);
/// assert_eq!(report.drains[0].blockers[0].name, "debug");
/// ```
#[apply(reported)]
pub struct Drain {
    /// The Node's name.
    pub node: String,
    /// What it is drained for.
    pub plan: DrainPlan,
    /// How many Nodes that plan has, reached or not.
    pub planned: usize,
    /// Whether the Scenario has a plan, or expects `drainCompletes`.
    pub is_asked_for: bool,
    /// The answer in one short sentence.
    pub summary: String,
    /// Further facts of what the model gives, each a sentence.
    #[serde(default)]
    pub details: Vec<String>,
    /// Whether the news is good, bad or in doubt. Pods that wait only until a later step of the plan are no bad news.
    pub verdict: Verdict,
    /// If the verdict is `unknown`, what the model gives.
    pub as_simulated: Option<String>,
    /// What is in doubt, and could change the answer.
    pub unchecked: Vec<Doubt>,
    /// How it ends, in the worst of the runs.
    pub outcome: DrainOutcome,
    /// What keeps it from ending, each once.
    pub blockers: Vec<DrainBlocker>,
    /// The pods evicted so far, from earlier Nodes too, whose replacement has no node when it ends or sticks.
    pub waiting: usize,
    /// Whose those are.
    pub waits: Vec<Wait>,
    /// Whether the whole plan ends with no evicted pod waiting. For a Node drained alone, whether its own drain does.
    pub completes: bool,
    /// For the last Node of a plan that is not blocked, who still waits at the very end.
    pub waits_at_end: Vec<Wait>,
    /// How many pods leave it.
    pub evicted: usize,
    /// What it takes for the replacements to get their nodes.
    pub made_room: MadeRoom,
    /// The pods preempted so far that nothing has replaced on a node. They do not count for `waiting` or `completes`.
    pub stranded: usize,
    /// The Jobs that fail for their evictions, each as `namespace/name`.
    pub failed_jobs: Vec<String>,
    /// The budgets that select some of its pods, each as `namespace/name`.
    pub budgets: Vec<String>,
    /// Only if it has any.
    pub game_servers: Option<DrainedServers>,
    /// Each has been played. Those that get furthest come first.
    pub fixes: Vec<DrainFix>,
    /// Only where the order of the evictions, or the scheduler's draws, make a difference.
    pub luck: Option<DrainLuck>,
    /// Which of the runs this is, from 0.
    pub run: usize,
    /// Whether an autoscaler could remove the Node. Only for one that is drained alone.
    pub scale_down: Option<ScaleDown>,
    /// Where the Node is written.
    pub location: Location,
}

/// What Nodes are drained for.
#[apply(reported)]
#[derive(Copy, Eq)]
pub enum DrainPlan {
    /// Each from the starting state.
    Alone,
    /// `nodes.drain`: one after another, and each stays cordoned.
    Drain,
    /// `nodes.upgrade` with `maxSurge: 0`: a copy comes once the Node is deleted.
    Upgrade,
    /// `nodes.upgrade` with `maxSurge: 1`: a copy comes before the drain.
    SurgeUpgrade,
}

/// How one drain ends.
#[apply(reported)]
#[derive(Copy, Eq, Hash, PartialOrd, Ord)]
pub enum DrainOutcome {
    /// It ends, and every replacement has a node.
    Drains,
    /// It ends, and some replacement has none.
    LeavesWaiting,
    /// It never ends.
    Blocked,
}

/// One thing that keeps a drain from ending.
#[apply(reported)]
pub struct DrainBlocker {
    /// What sort of thing it is.
    pub reason: BlockReason,
    /// That of the budget, or else of the pod.
    pub namespace: String,
    /// The same for its name.
    pub name: String,
    /// The first few pods that it keeps on the Node.
    pub pods: Vec<String>,
    /// How many more there are.
    pub more_pods: usize,
    /// In words, with a budget's arithmetic.
    pub summary: String,
    /// Why the budget has no pod to spare, where some replica is not Ready.
    pub cause: Option<Wait>,
    /// What kubectl prints. It prints nothing while it waits for an unreachable Node.
    pub kubectl: Option<String>,
    /// Where the budget or the pod is written.
    pub location: Location,
}

/// Why a pod stays on a drained Node.
#[apply(reported)]
#[derive(Copy, Eq)]
pub enum BlockReason {
    /// It has no controller, so kubectl evicts nothing at all.
    Unmanaged,
    /// Two or more budgets select it.
    SeveralBudgets,
    /// Its budget allows no eviction.
    Budget,
    /// It is evicted, and no kubelet confirms that.
    Unreachable,
}

/// Some replicas of one workload that do not serve.
#[apply(reported)]
pub struct Wait {
    /// The workload, as `namespace/name`.
    pub workload: String,
    /// How many.
    pub pods: usize,
    /// Whether a budget selects its pods.
    pub has_budget: bool,
    /// The first of them, if it has a pod that is Pending.
    pub pod: Option<String>,
    /// What stops them, as a clause.
    pub limit: String,
    /// The same in full.
    pub reason: String,
    /// The scheduler's own sentence, or the API server's.
    pub event: Option<String>,
}

/// The game servers of a drained Node.
#[apply(reported)]
pub struct DrainedServers {
    /// Those that a budget keeps there.
    pub held: ServerCount,
    /// Those that are evicted.
    pub evicted: ServerCount,
    /// If it is blocked, those that are left on it and on the plan's later Nodes. An upgrade by force evicts them all.
    pub forced: ServerCount,
}

/// Some game servers.
#[apply(reported)]
#[derive(Copy, Default)]
pub struct ServerCount {
    /// How many.
    pub servers: usize,
    /// Those of them that are Allocated.
    pub matches: usize,
    /// Those whose GameServer is not in the input, so that they may be.
    pub unknown: usize,
}

/// A change that gets a drain further.
#[apply(reported)]
pub struct DrainFix {
    /// What to do.
    pub action: FixAction,
    /// In words, as a command.
    pub text: String,
    /// What has come of playing it, as a sentence.
    pub result: String,
    /// Whether the whole plan then completes.
    pub completes: bool,
    /// The objects to change.
    pub objects: Vec<FixedObject>,
    /// For `addNodes`.
    pub nodes_to_add: Vec<NodeCopies>,
    /// For `replicas`, how many.
    pub replicas: Option<usize>,
}

/// What a fix does.
#[apply(reported)]
#[derive(Copy, Eq)]
pub enum FixAction {
    /// `maxSurge: 1`
    Surge,
    /// Items for `nodes.add`
    AddNodes,
    /// One more replica
    Replicas,
    /// `unhealthyPodEvictionPolicy: AlwaysAllow`
    AlwaysAllow,
    /// `maxUnavailable: 1`
    MaxUnavailable,
    /// `eviction: {safe: OnUpgrade}`, once the Fleets have rolled out
    SafeToEvict,
    /// Deleting a budget, or a Pod
    Delete,
}

/// An object that a fix changes.
#[apply(reported)]
pub struct FixedObject {
    /// Its kind.
    pub kind: String,
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// The component, for a KubeBlocks Cluster.
    pub component: Option<String>,
}

/// How a drain ends over several runs, with other orders of evictions and other draws of the scheduler.
#[apply(reported)]
pub struct DrainLuck {
    /// How many runs there were.
    pub runs: usize,
    /// In how many of them `completes` holds.
    pub completing: usize,
    /// Each way in which this Node's drain has ended, the best first.
    pub possible: Vec<DrainEnding>,
}

/// One way in which a drain ends.
#[apply(reported)]
#[derive(Copy, Eq, Hash, PartialOrd, Ord)]
pub struct DrainEnding {
    /// As a Drain's.
    pub outcome: DrainOutcome,
    /// The same.
    pub waiting: usize,
}

/// Whether the Cluster Autoscaler, or Karpenter for its own Nodes, could remove one.
#[apply(reported)]
pub struct ScaleDown {
    /// Whether it could, with all other Nodes as they are.
    pub can_go: bool,
    /// What keeps it, each as a clause.
    pub kept_by: Vec<String>,
    /// Whether it is one of a set that can go together. That set has been played as a drain.
    pub goes_with_others: bool,
    /// What its pods request: `cpu` in millicores, and `memory` in bytes.
    pub requested: Map<Int>,
    /// The same for what it offers, and so what removing it frees.
    pub allocatable: Map<Int>,
}

impl DrainPlan {
    /// Whether each Node is replaced.
    pub fn is_upgrade(self) -> bool {
        matches!(self, Self::Upgrade | Self::SurgeUpgrade)
    }

    pub(super) fn noun(self) -> &'static str {
        if self.is_upgrade() { "upgrade" } else { "drain" }
    }
}

impl DrainBlocker {
    pub(super) fn qualified_name(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

impl Drain {
    /// The budgets that block it, each as `namespace/name`.
    pub(super) fn blocking_budgets(&self) -> impl Iterator<Item = String> {
        self.blockers.iter().filter(|own| own.reason == BlockReason::Budget).map(DrainBlocker::qualified_name)
    }
}
