//! The fewest further nodes on which all of a workload's replicas fit. Each answer is tried by placing everything again.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::Ordered;
use crate::kube::node::{HOSTNAME, Node};
use crate::kube::pod::Pod;
use crate::limits;
use crate::placement::draws::Draw;
use crate::placement::node_changes::{make_copies, merged};
use crate::placement::placing::{Placed, Setup};
use crate::placement::report::{NodeCopies, Scheduling};
use crate::scheduler::{OverBudget, WorkBudget};

/// How many sorts of node are tried for one workload.
const SORTS: usize = 6;

pub fn advise<'a>(
    setup: &'a Setup<'a>,
    placed: &mut Placed<'a>,
    wanted: &[usize],
    section: &mut [Scheduling],
) -> Result<(), OverBudget> {
    let before = waiting(placed);
    let mut trials = Trials { setup, known: FxHashMap::default(), base: Vec::new(), before: before.clone() };
    let mut helped = Vec::new();
    for &at in wanted {
        let is_whole = placed.groups.get(at).is_some_and(|group| group.replicas.len() == group.wanted);
        let Some(placement) = &mut section[at].placement else { continue };
        if !is_whole || before[at] == 0 {
            continue;
        }
        let candidates = candidates(setup, placed, at)?;
        placement.nodes_to_add = match trials.fewest_of_any(&candidates, at, &placed.snapshot.budget)? {
            Search::Found(copies) => {
                helped.push((at, candidates));
                Some(copies)
            }
            Search::NoHelp => {
                let asked_about = setup.workloads.what_if.nodes.asked_about();
                Some(Vec::from_iter(asked_about.map(|like| NodeCopies { like: like.to_owned(), count: 0 })))
            }
            Search::PastTheLimit => None,
        };
    }
    if helped.len() > 1 && helped.len() == before.iter().filter(|&&waiting| waiting > 0).count() {
        let for_all = trials.for_all(&helped, &placed.snapshot.budget)?;
        for placement in section.iter_mut().filter_map(|entry| entry.placement.as_mut()) {
            placement.nodes_to_add_for_all = placement.nodes_to_add.as_ref().and(for_all.clone());
        }
    }
    Ok(())
}

/// For each entry, its replicas without a node. No further node helps a DaemonSet, so its own do not count.
fn waiting(placed: &Placed) -> Rc<[usize]> {
    let of = |at: usize| match placed.groups.get(at) {
        Some(group) if !placed.groups.entries[at].workload.is_daemon_set() => {
            group.replicas.len() - group.nodes(&placed.snapshot).len()
        }
        _ => 0,
    };
    (0..placed.groups.entries.len()).map(of).collect()
}

/// One of each sort of pasted Node whose empty copy could take the replica that is stuck, the likeliest first.
fn candidates<'a>(setup: &Setup, placed: &mut Placed<'a>, at: usize) -> Result<Vec<&'a Node>, OverBudget> {
    let Placed { snapshot, groups, .. } = placed;
    let (Some(group), Some(stuck)) = (groups.get(at), groups.stuck(at).filter(|stuck| stuck.stall.refusal().is_some()))
    else {
        return Ok(Vec::new());
    };
    let held = group.nodes(snapshot).into_iter().counts();
    let cycle = crate::scheduler::cycle(snapshot, stuck.key)?;
    cycle.snapshot.budget.spend(cycle.nodes().len(), cycle.filter_cost() + WorkBudget::KEEPING)?;
    let workloads = setup.workloads;
    let asked_about = workloads.what_if.nodes.asked_about();
    let is_pasted = |node: &Node| workloads.pasted_nodes.get(node.name()).is_some();
    let usable =
        cycle.candidates().into_iter().filter(|&node| !cycle.refusals(node).any(|refusal| refusal.is_lasting()));
    let nodes = usable.map(|node| (cycle.snapshot.nodes[node], held.get(&node).copied()));
    let ranked = nodes
        .filter(|(node, _)| {
            asked_about.is_none_or(|name| name == node.name()) && is_pasted(node) && is_large_enough(node, cycle.pod())
        })
        .ordered_by_key(|&(_, held)| Reverse(held));
    Ok(ranked.map(|(node, _)| node).unique_by(|node| sort_of(node)).collect())
}

fn is_large_enough(node: &Node, pod: &Pod) -> bool {
    let request = &pod.needs.request.resources;
    node.size
        .as_ref()
        .is_none_or(|size| size.pods > 0 && request.iter().all(|(name, amount)| amount <= size.resources.get(name)))
}

/// Equal for nodes whose copies are alike.
fn sort_of(node: &Node) -> impl Eq + std::hash::Hash + Clone {
    let labels = node.labels.iter().filter(|&(key, value)| key != HOSTNAME && value != node.name()).collect_vec();
    let size = node.size.as_ref().map(|size| (size.pods, size.resources.iter().collect_vec()));
    (labels, size, &node.taints)
}

enum Search {
    Found(Vec<NodeCopies>),
    NoHelp,
    PastTheLimit,
}

struct Trials<'a> {
    setup: &'a Setup<'a>,
    /// The copies that each trial adds too, and who waits with those alone.
    base: Vec<NodeCopies>,
    before: Rc<[usize]>,
    known: FxHashMap<Vec<NodeCopies>, Rc<[usize]>>,
}

impl Trials<'_> {
    /// Nodes for one workload after another. The last goes first, since earlier ones take their share of its nodes.
    fn for_all(
        &mut self,
        candidates: &[(usize, Vec<&Node>)],
        budget: &WorkBudget,
    ) -> Result<Option<Vec<NodeCopies>>, OverBudget> {
        for (at, candidates) in candidates.iter().rev() {
            if self.before[*at] > 0 {
                let more = match self.fewest_of_any(candidates, *at, budget)? {
                    Search::Found(copies) => copies,
                    // The nodes for the workloads that are still to come may help this one too.
                    Search::NoHelp => Vec::new(),
                    Search::PastTheLimit => return Ok(None),
                };
                self.before = self.waiting_with(more.clone(), budget)?;
                self.base = merged(self.base.iter().chain(&more));
            }
        }
        Ok(self.before.iter().all(|&waiting| waiting == 0).then(|| self.base.clone()))
    }

    /// Copies of one node, or else of one in each zone, which is what a spread needs.
    fn fewest_of_any(&mut self, candidates: &[&Node], at: usize, budget: &WorkBudget) -> Result<Search, OverBudget> {
        let in_each_zone =
            candidates.iter().copied().unique_by(|node| node.zone()).ordered_by_key(|node| node.zone()).collect_vec();
        let mut mixes = candidates.iter().take(SORTS).map(|&node| vec![node]).collect_vec();
        if in_each_zone.len() > 1 {
            mixes.insert(1, in_each_zone);
        }
        let mut has_tried_all = candidates.len() <= SORTS;
        for mix in mixes {
            match self.fewest(&mix, at, budget)? {
                Search::Found(copies) if copies.len() > 1 => {
                    return Ok(Search::Found(self.fewer_in_one_zone(&mix, copies, at, budget)?));
                }
                found @ Search::Found(_) => return Ok(found),
                Search::PastTheLimit => has_tried_all = false,
                Search::NoHelp => {}
            }
        }
        Ok(if has_tried_all { Search::NoHelp } else { Search::PastTheLimit })
    }

    /// A spread may be held back by one small zone, and then copies in the others are wasted.
    fn fewer_in_one_zone(
        &mut self,
        mix: &[&Node],
        mut fewest: Vec<NodeCopies>,
        at: usize,
        budget: &WorkBudget,
    ) -> Result<Vec<NodeCopies>, OverBudget> {
        for &node in mix.iter().take(SORTS) {
            let fewer = fewest.iter().map(|copies| copies.count).sum::<usize>() - 1;
            if fewer > 0 && self.waiting_with(copies_of(&[node], fewer), budget)?[at] == 0 {
                fewest = self.bisect(&[node], 0, fewer, at, budget)?;
            }
        }
        Ok(fewest)
    }

    /// Doubles the number for as long as that helps any workload, and then bisects.
    fn fewest(&mut self, mix: &[&Node], at: usize, budget: &WorkBudget) -> Result<Search, OverBudget> {
        let room = limits::ADDED_NODES
            - self.setup.workloads.added_nodes.len()
            - self.base.iter().map(|copies| copies.count).sum::<usize>();
        let mut too_few = 0;
        let mut enough = mix.len().min(room);
        let mut totals = vec![self.before.iter().sum::<usize>()];
        loop {
            let waiting = self.waiting_with(copies_of(mix, enough), budget)?;
            totals.push(waiting.iter().sum());
            if waiting[at] == 0 {
                break;
            }
            if matches!(totals[..], [.., two_steps_ago, _, now] if now >= two_steps_ago) {
                return Ok(Search::NoHelp);
            }
            if enough == room {
                return Ok(Search::PastTheLimit);
            }
            too_few = enough;
            enough = room.min(2 * enough);
        }
        self.bisect(mix, too_few, enough, at, budget).map(Search::Found)
    }

    fn bisect(
        &mut self,
        mix: &[&Node],
        mut too_few: usize,
        mut enough: usize,
        at: usize,
        budget: &WorkBudget,
    ) -> Result<Vec<NodeCopies>, OverBudget> {
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            if self.waiting_with(copies_of(mix, middle), budget)?[at] == 0 { enough = middle } else { too_few = middle }
        }
        Ok(copies_of(mix, enough))
    }

    /// The most that wait in any run. Other draws are tried only if they could take back a success.
    fn waiting_with(&mut self, more: Vec<NodeCopies>, budget: &WorkBudget) -> Result<Rc<[usize]>, OverBudget> {
        let copies = merged(self.base.iter().chain(&more));
        if let Some(known) = self.known.get(&copies) {
            return Ok(known.clone());
        }
        let workloads = self.setup.workloads;
        let added = make_copies(&workloads.pasted_nodes, workloads.what_if.nodes.added().chain(&copies));
        let run = |draw: &Draw| {
            budget.spend(workloads.pasted_nodes.by_name.len() + 8 * added.len(), WorkBudget::KEEPING)?;
            let placed = self.setup.place(&added, draw, WorkBudget::new(budget.left()), None);
            budget.spend_in_all(placed.cost).map(|()| placed)
        };
        let first = run(&self.setup.draw)?;
        let mut most = waiting(&first);
        if most.iter().zip(&*self.before).any(|(&now, &before)| now == 0 && before > 0) {
            for draw in self.setup.other_draws(&first) {
                most = waiting(&run(&draw)?).iter().zip(&*most).map(|(&one, &other)| one.max(other)).collect();
            }
        }
        Ok(self.known.entry(copies).or_insert(most).clone())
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
