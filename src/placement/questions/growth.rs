//! The fewest further nodes on which all of a workload's replicas fit. Each answer is played from the start.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::run::PlacementRun;
use super::script::Script;
use crate::base::Ordered;
use crate::cluster::{Blocker, ByWorkload, Cluster, WorkloadId, WorkloadInfo, WorkloadStatus};
use crate::kube::node::Node;
use crate::limits;
use crate::placement::draws::Draw;
use crate::placement::node_changes::{make_copies, merged};
use crate::placement::report::NodeCopies;
use crate::scheduler::{self, OverBudget, WorkBudget};

/// How many sorts of node are tried for one workload.
const SORTS: usize = 6;

#[derive(Default)]
pub struct Advice {
    /// As the Report's `nodesToAdd`.
    pub for_each: ByWorkload<Vec<NodeCopies>>,
    pub for_all: Option<Vec<NodeCopies>>,
}

/// For each workload whose replicas wait, the Nodes that are worth copying.
pub type NodesToCopy<'a> = Vec<(WorkloadId, Vec<&'a Node>)>;

/// The cluster is at its start, and `draws` begins with that of the `shown` run.
pub fn advise<'a>(
    cluster: &mut Cluster<'a>,
    script: Script<'a>,
    draws: &[Draw],
    shown: &PlacementRun,
    candidates: NodesToCopy<'a>,
) -> Result<Advice, OverBudget> {
    let mut advice = Advice::default();
    if candidates.is_empty() {
        return Ok(advice);
    }
    let workloads = cluster.inventory.workloads.iter().enumerate();
    let before: Rc<[usize]> =
        workloads.map(|(id, info)| waiting(info, shown.before_loss(id), shown.status(id))).collect();
    let in_need = before.iter().filter(|&&waiting| waiting > 0).count();
    let mut trials = Trials { cluster, script, draws, known: FxHashMap::default(), base: Vec::new(), before };
    let mut helped = Vec::new();
    for (id, nodes) in candidates {
        let copies = match trials.fewest_of_any(&nodes, id)? {
            NodeSearch::Found(copies) => {
                helped.push((id, nodes));
                copies
            }
            NodeSearch::NoHelp => {
                let asked_about = script.what_if.nodes.asked_about();
                Vec::from_iter(asked_about.map(|like| NodeCopies { like: like.to_owned(), count: 0 }))
            }
            NodeSearch::PastTheLimit => continue,
        };
        advice.for_each.insert(id, copies);
    }
    if helped.len() > 1 && helped.len() == in_need {
        advice.for_all = trials.for_all(&helped)?;
    }
    Ok(advice)
}

/// Its replicas without a node in the end, or without their new pod. No further node helps a DaemonSet.
fn waiting(info: &WorkloadInfo, applied: &WorkloadStatus, last: &WorkloadStatus) -> usize {
    let is_hung = info.is_updated() && applied.hang.as_ref().is_some_and(|hang| hang.stall().is_some());
    let outdated = if is_hung { (applied.replicas - applied.updated).max(1) } else { 0 };
    if info.workload.is_daemon_set() { 0 } else { outdated.max(last.replicas - last.scheduled) }
}

/// The cluster is at the end of the `shown` run.
pub fn candidates<'a>(
    cluster: &mut Cluster<'a>,
    script: Script,
    wanted: &[WorkloadId],
    shown: &PlacementRun<'a>,
) -> Result<NodesToCopy<'a>, OverBudget> {
    let mut all = Vec::new();
    for &id in wanted {
        let info = cluster.info(id);
        let is_whole = info.placeable == info.workload.replicas.value && !info.workload.is_daemon_set();
        if let Some(blocker @ Blocker::Unschedulable { .. }) = shown.blocker(id).filter(|_| is_whole) {
            all.push((id, worth_copying(cluster, script, id, blocker)?));
        }
    }
    Ok(all)
}

/// One of each sort of pasted Node whose empty copy could take the pod that is stuck, the likeliest first.
fn worth_copying<'a>(
    cluster: &mut Cluster<'a>,
    script: Script,
    id: WorkloadId,
    blocker: &Blocker,
) -> Result<Vec<&'a Node>, OverBudget> {
    let (Blocker::Unschedulable { key, .. }, Some(_)) = (blocker, blocker.refusal()) else { return Ok(Vec::new()) };
    let held = cluster.pods_of(id).filter_map(|(_, pod)| pod.host()).counts();
    let cycle = scheduler::cycle(&mut cluster.snapshot, *key)?;
    cycle.snapshot.budget.spend(cycle.snapshot.nodes.len(), cycle.filter_cost() + WorkBudget::KEEPING)?;
    let asked_about = script.what_if.nodes.asked_about();
    let usable =
        cycle.candidates().into_iter().filter(|&node| !cycle.refusals(node).any(|refusal| refusal.is_lasting()));
    let nodes = usable.map(|node| (cycle.snapshot.nodes[node], held.get(&node).copied()));
    let ranked = nodes
        .filter(|(node, _)| {
            asked_about.is_none_or(|name| name == node.name())
                && node.copy_of.is_none()
                && scheduler::is_large_enough(node, cycle.pod())
        })
        .ordered_by_key(|&(_, held)| Reverse(held));
    Ok(ranked.map(|(node, _)| node).unique_by(|node| node.sort()).collect())
}

enum NodeSearch {
    Found(Vec<NodeCopies>),
    NoHelp,
    PastTheLimit,
}

struct Trials<'t, 'a> {
    cluster: &'t mut Cluster<'a>,
    script: Script<'a>,
    draws: &'t [Draw],
    /// The copies that each trial adds too, and who waits with those alone.
    base: Vec<NodeCopies>,
    before: Rc<[usize]>,
    known: FxHashMap<Vec<NodeCopies>, Rc<[usize]>>,
}

impl Trials<'_, '_> {
    /// Nodes for one workload after another. The last goes first, since earlier ones take their share of its nodes.
    fn for_all(&mut self, candidates: &[(usize, Vec<&Node>)]) -> Result<Option<Vec<NodeCopies>>, OverBudget> {
        for (at, candidates) in candidates.iter().rev() {
            if self.before[*at] > 0 {
                let more = match self.fewest_of_any(candidates, *at)? {
                    NodeSearch::Found(copies) => copies,
                    // The nodes for the workloads that are still to come may help this one too.
                    NodeSearch::NoHelp => Vec::new(),
                    NodeSearch::PastTheLimit => return Ok(None),
                };
                self.before = self.waiting_with(more.clone())?;
                self.base = merged(self.base.iter().chain(&more));
            }
        }
        Ok(self.before.iter().all(|&waiting| waiting == 0).then(|| self.base.clone()))
    }

    /// Copies of one node, or else of one in each zone, which is what a spread needs.
    fn fewest_of_any(&mut self, candidates: &[&Node], at: usize) -> Result<NodeSearch, OverBudget> {
        let in_each_zone =
            candidates.iter().copied().unique_by(|node| node.zone()).ordered_by_key(|node| node.zone()).collect_vec();
        let mut mixes = candidates.iter().take(SORTS).map(|&node| vec![node]).collect_vec();
        if in_each_zone.len() > 1 {
            mixes.insert(1, in_each_zone);
        }
        let mut has_tried_all = candidates.len() <= SORTS;
        for mix in mixes {
            match self.fewest(&mix, at)? {
                NodeSearch::Found(copies) if copies.len() > 1 => {
                    return Ok(NodeSearch::Found(self.fewer_in_one_zone(&mix, copies, at)?));
                }
                found @ NodeSearch::Found(_) => return Ok(found),
                NodeSearch::PastTheLimit => has_tried_all = false,
                NodeSearch::NoHelp => {}
            }
        }
        Ok(if has_tried_all { NodeSearch::NoHelp } else { NodeSearch::PastTheLimit })
    }

    /// A spread may be held back by one small zone, and then copies in the others are wasted.
    fn fewer_in_one_zone(
        &mut self,
        mix: &[&Node],
        mut fewest: Vec<NodeCopies>,
        at: usize,
    ) -> Result<Vec<NodeCopies>, OverBudget> {
        for &node in mix.iter().take(SORTS) {
            let fewer = fewest.iter().map(|copies| copies.count).sum::<usize>() - 1;
            if fewer > 0 && self.waiting_with(copies_of(&[node], fewer))?[at] == 0 {
                fewest = self.bisect(&[node], 0, fewer, at)?;
            }
        }
        Ok(fewest)
    }

    /// Doubles the number for as long as that helps any workload, and then bisects.
    fn fewest(&mut self, mix: &[&Node], at: usize) -> Result<NodeSearch, OverBudget> {
        let room =
            limits::ADDED_NODES - self.script.added.len() - self.base.iter().map(|copies| copies.count).sum::<usize>();
        let mut too_few = 0;
        let mut enough = mix.len().min(room);
        let mut totals = vec![self.before.iter().sum::<usize>()];
        loop {
            let waiting = self.waiting_with(copies_of(mix, enough))?;
            totals.push(waiting.iter().sum());
            if waiting[at] == 0 {
                break;
            }
            let has_stalled = matches!(totals[..], [.., two_steps_ago, _, now] if now >= two_steps_ago);
            if has_stalled && enough > self.rivals(at).min(room.saturating_sub(1)) {
                return Ok(NodeSearch::NoHelp);
            }
            if enough == room {
                return Ok(NodeSearch::PastTheLimit);
            }
            too_few = enough;
            enough = room.min(2 * enough);
        }
        self.bisect(mix, too_few, enough, at).map(NodeSearch::Found)
    }

    /// The new pods of other updates. Each may spoil a further node before this workload has its turn.
    fn rivals(&self, at: usize) -> usize {
        let others = self.draws[0].order.iter().filter(|&&id| id != at).map(|&id| self.cluster.info(id));
        others.filter(|info| info.is_updated()).map(|info| info.placeable).sum()
    }

    fn bisect(
        &mut self,
        mix: &[&Node],
        mut too_few: usize,
        mut enough: usize,
        at: usize,
    ) -> Result<Vec<NodeCopies>, OverBudget> {
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            if self.waiting_with(copies_of(mix, middle))?[at] == 0 { enough = middle } else { too_few = middle }
        }
        Ok(copies_of(mix, enough))
    }

    /// The most that wait in any run. Other draws are tried only if they could take back a success.
    fn waiting_with(&mut self, more: Vec<NodeCopies>) -> Result<Rc<[usize]>, OverBudget> {
        let copies = merged(self.base.iter().chain(&more));
        if let Some(known) = self.known.get(&copies) {
            return Ok(known.clone());
        }
        let (inventory, what_if) = (self.cluster.inventory, self.script.what_if);
        let added = make_copies(&inventory.nodes, what_if.nodes.added().chain(&copies));
        let script = Script { added: self.cluster.indexes.added_nodes.alloc_extend(added), what_if };
        let mut most = vec![0; inventory.workloads.len()];
        for draw in self.draws {
            let (applied, loss) =
                self.cluster.trial(|cluster| Ok((script.apply(cluster, draw, &[])?, script.lose(cluster)?)))?;
            for (&id, status) in &applied.workloads {
                let last = loss.as_ref().and_then(|loss| loss.outcome.workloads.get(&id)).unwrap_or(status);
                most[id] = most[id].max(waiting(&inventory.workloads[id], status, last));
            }
            if !most.iter().zip(&*self.before).any(|(&now, &before)| now == 0 && before > 0) {
                break;
            }
        }
        Ok(self.known.entry(copies).or_insert(most.into()).clone())
    }
}

/// `total` copies, as evenly as they go.
fn copies_of(mix: &[&Node], total: usize) -> Vec<NodeCopies> {
    let share = |(place, node): (usize, &&Node)| NodeCopies {
        like: node.name().to_owned(),
        count: total.saturating_sub(place).div_ceil(mix.len()),
    };
    mix.iter().enumerate().map(share).filter(|copies| copies.count > 0).collect()
}
