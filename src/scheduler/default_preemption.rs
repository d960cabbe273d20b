//! DefaultPreemption: the pods to evict for one that fits nowhere, all from one node.

use std::cmp::Reverse;

use itertools::Itertools;
use jiff::Timestamp;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::budget::{OverBudget, WorkBudget};
use super::framework::{Cycle, Plugins};
use super::node_info::PodKey;
use super::profile::resume;
use super::snapshot::Snapshot;
use crate::base::{OrderBy, Ordered};

/// Upstream compares a tenth of the nodes, and at least this many.
const LEAST_CANDIDATES: usize = 100;

/// A pod that the new one outranks.
#[derive(Clone, Copy)]
pub struct LowerPod {
    pub key: PodKey,
    pub priority: i64,
    /// None counts as the latest.
    pub started: Option<Timestamp>,
}

impl LowerPod {
    /// The least is the first to be spared.
    fn importance(&self) -> (Reverse<i64>, Timestamp) {
        (Reverse(self.priority), self.started.unwrap_or(Timestamp::MAX))
    }
}

/// What preemption needs to know beyond the snapshot.
pub trait Rivals {
    /// None unless the new pod outranks it.
    fn lower(&self, snapshot: &Snapshot, key: PodKey) -> Option<LowerPod>;

    /// For each of `pods`, whether evicting it and those before it would break a disruption budget.
    fn protected(&self, snapshot: &Snapshot, pods: &[LowerPod]) -> Vec<bool>;
}

pub struct Preemption {
    pub node: usize,
    pub victims: Vec<PodKey>,
    /// Those that another draw could take instead.
    pub spared_by_chance: Vec<PodKey>,
}

/// A node on which the pod fits without some others.
struct Candidate {
    node: usize,
    victims: Vec<LowerPod>,
    /// How many of those a budget protects.
    protected: usize,
    /// The pods that stay, though they are as important as a victim.
    equals: Vec<PodKey>,
}

impl Candidate {
    /// The least is chosen.
    fn harm(&self) -> impl Ord + use<> {
        let top = self.victims.iter().map(LowerPod::importance).min();
        let sum: i64 =
            self.victims.iter().map(|victim| victim.priority.saturating_add(1 << 31)).fold(0, i64::saturating_add);
        let (priority, started) = top.map(|(Reverse(priority), started)| (priority, Reverse(started))).unzip();
        (self.protected, priority, sum, self.victims.len(), started)
    }
}

/// The nodes of the cycle's pod on which evictions could make a difference.
pub fn worth_searching(cycle: &Cycle) -> Vec<usize> {
    let mut nodes = cycle.candidates();
    nodes.retain(|&node| cycle.snapshot.is_reachable(node) && !cycle.refusals(node).any(|own| own.is_lasting()));
    nodes
}

/// Picks among those `nodes` for the pod `key`. The snapshot is left as it is.
/// Each of the `nominated` pods counts only while its own node is searched.
pub fn preempt(
    snapshot: &mut Snapshot,
    key: PodKey,
    mut nodes: Vec<usize>,
    rivals: &dyn Rivals,
    mut nominated: Vec<(PodKey, usize)>,
    rng: &mut ChaCha8Rng,
) -> Result<Option<Preemption>, OverBudget> {
    let (start, enough) = (snapshot.now(), LEAST_CANDIDATES.max(nodes.len() / 10));
    nodes.shuffle(rng);
    let (mut nodes, mut candidates) = (nodes.into_iter(), Vec::new());
    nominated.order_by_key(|&(_, node)| node);
    nominated.iter().try_for_each(|&(other, _)| snapshot.unbind(other))?;
    let mut search = VictimSearch { snapshot, key, rivals, plugins: None };
    for node in nodes.by_ref() {
        let from_here = &nominated[nominated.partition_point(|&(_, own)| own < node)..];
        let mut here = from_here.iter().take_while(|&&(_, own)| own == node).map(|&(other, _)| other);
        here.clone().for_each(|other| search.snapshot.reserve(other, node));
        candidates.extend(search.on(node, rng)?);
        here.try_for_each(|other| search.snapshot.unbind(other))?;
        // A sample ends only once it has a node on which no budget is broken.
        if candidates.len() >= enough && candidates.iter().any(|own: &Candidate| own.protected == 0) {
            break;
        }
    }
    snapshot.rewind(start);
    let is_sample = nodes.len() > 0;
    let ranked = candidates.into_iter().ordered_by_key(Candidate::harm).collect_vec();
    let Some((best, others)) = ranked.split_first() else { return Ok(None) };
    let others = others.iter().take_while(|other| is_sample || other.harm() == best.harm());
    let elsewhere =
        others.flat_map(|own| own.victims.iter().map(|victim| victim.key).chain(own.equals.iter().copied()));
    let unseen = nodes.flat_map(|node| &snapshot.infos[node].pods).copied();
    let unseen = unseen.filter(|&other| rivals.lower(snapshot, other).is_some());
    Ok(Some(Preemption {
        node: best.node,
        victims: best.victims.iter().map(|victim| victim.key).collect(),
        spared_by_chance: best.equals.iter().copied().chain(elsewhere).chain(unseen).collect(),
    }))
}

struct VictimSearch<'s, 'a> {
    snapshot: &'s mut Snapshot<'a>,
    key: PodKey,
    rivals: &'s dyn Rivals,
    plugins: Option<Plugins<'a>>,
}

impl VictimSearch<'_, '_> {
    fn fits(&mut self, node: usize) -> Result<bool, OverBudget> {
        let cycle = resume(self.snapshot, self.key, self.plugins.take())?;
        let fits = cycle.admits(node);
        self.plugins = Some(cycle.plugins);
        Ok(fits)
    }

    /// Takes all lower pods away, and puts back those that can stay. All are on the node again afterwards.
    fn on(&mut self, node: usize, rng: &mut ChaCha8Rng) -> Result<Option<Candidate>, OverBudget> {
        let pods = &self.snapshot.infos[node].pods;
        self.snapshot.budget.spend(1 + pods.len(), WorkBudget::COMPARISON)?;
        let lower = pods.iter().filter_map(|&other| self.rivals.lower(self.snapshot, other));
        let mut lower = lower.ordered_by_key(|pod| pod.key).collect_vec();
        if lower.is_empty() {
            return Ok(None);
        }
        lower.shuffle(rng);
        lower.order_by_key(LowerPod::importance);
        let protected = self.rivals.protected(self.snapshot, &lower);
        for pod in &lower {
            self.snapshot.unbind(pod.key)?;
        }
        let (helps, mut victims, mut spared) = (self.fits(node)?, Vec::new(), Vec::new());
        for (pod, is_protected) in lower.into_iter().zip(protected).ordered_by_key(|&(_, is_protected)| !is_protected) {
            self.snapshot.reserve(pod.key, node);
            if helps && !self.fits(node)? {
                self.snapshot.unbind(pod.key)?;
                victims.push((pod, is_protected));
            } else {
                spared.push(pod);
            }
        }
        victims.iter().for_each(|(victim, _)| self.snapshot.reserve(victim.key, node));
        spared.retain(|pod| victims.iter().any(|(victim, _)| victim.importance() == pod.importance()));
        Ok((!victims.is_empty()).then(|| Candidate {
            node,
            protected: victims.iter().filter(|&&(_, is_protected)| is_protected).count(),
            victims: victims.into_iter().map(|(victim, _)| victim).collect(),
            equals: spared.into_iter().map(|pod| pod.key).collect(),
        }))
    }
}
