//! The DaemonSet controller: one pod on each node that admits it.

use rustc_hash::FxHashSet;

use crate::cluster::inventory::{WorkloadId, WorkloadSource};
use crate::cluster::state::Cluster;
use crate::kube::strategy::{UpdatePace, WorkloadStrategy};
use crate::kube::taint::TaintEffect;
use crate::scheduler::{OverBudget, PodKey, WorkBudget};

/// A DaemonSet's pods on one node.
#[derive(Clone, Copy, Default)]
pub struct OnNode {
    pub should_run: bool,
    pub old: Option<PodKey>,
    pub new: Option<PodKey>,
    pub has_terminating: bool,
}

/// One for each node.
pub fn survey(cluster: &Cluster, id: WorkloadId) -> Result<Vec<OnNode>, OverBudget> {
    let (info, snapshot) = (cluster.info(id), &cluster.snapshot);
    snapshot.budget.spend(snapshot.nodes.len(), WorkBudget::COMPARISON)?;
    let matches = snapshot.matches(info.plain_pod())?;
    let tolerates_lost = info.plain_pod().rules.tolerates_lost_nodes();
    // Its Pods have lost its node terms, so without the object itself only their nodes are known to admit it.
    let own = info.own_pods.iter().filter_map(|own| own.live.node.as_deref().or(own.live.made_for.as_deref()));
    let known: Option<FxHashSet<&str>> = (info.source == WorkloadSource::Pods).then(|| own.collect());
    let should_run = |at: usize| {
        snapshot.is_present(at)
            && matches.nodes[at].is_selected
            && matches.nodes[at].is_tolerated
            && (tolerates_lost || !snapshot.infos[at].is_lost)
            && known.as_ref().is_none_or(|known| known.contains(snapshot.nodes[at].original()))
    };
    let mut nodes: Vec<OnNode> =
        (0..snapshot.nodes.len()).map(|at| OnNode { should_run: should_run(at), ..OnNode::default() }).collect();
    for (key, pod) in cluster.pods_of(id) {
        match nodes.get_mut(pod.slot) {
            Some(node) if !pod.is_active() => node.has_terminating |= pod.is_terminating(),
            Some(node) if cluster.is_old(pod) => node.old = Some(key),
            Some(node) => node.new = Some(key),
            None => {}
        }
    }
    Ok(nodes)
}

struct Daemons<'c, 'a> {
    cluster: &'c mut Cluster<'a>,
    id: WorkloadId,
    nodes: Vec<OnNode>,
}

pub fn sync(cluster: &mut Cluster, id: WorkloadId) -> Result<(), OverBudget> {
    let strategy = cluster.workload(id).strategy;
    let mut daemons = Daemons { nodes: survey(cluster, id)?, cluster, id };
    daemons.manage()?;
    let Some(WorkloadStrategy::Rolling(rolling)) = strategy else { return Ok(()) };
    match rolling.daemon_pace(daemons.nodes.iter().filter(|node| node.should_run).count()) {
        _ if daemons.cluster.old_pods(id).active == 0 => Ok(()),
        UpdatePace { surge: 0, unavailable } => daemons.replace_in_place(unavailable),
        UpdatePace { surge, .. } => daemons.replace_beside(surge),
    }
}

impl Daemons<'_, '_> {
    fn is_ready(&self, pod: Option<PodKey>) -> bool {
        pod.is_some_and(|key| self.cluster.pod(key).is_ready())
    }

    fn create(&mut self, node: usize) -> Result<(), OverBudget> {
        if self.nodes[node].should_run && !self.nodes[node].has_terminating {
            self.nodes[node].new = self.cluster.create_pod(self.id, node, self.cluster.workload(self.id).revision)?;
        }
        Ok(())
    }

    fn delete(&mut self, node: usize, which: fn(&mut OnNode) -> &mut Option<PodKey>) -> Result<(), OverBudget> {
        if let Some(key) = which(&mut self.nodes[node]).take() {
            self.cluster.delete_pod(key)?;
            self.nodes[node].has_terminating |= self.cluster.pod(key).is_terminating();
        }
        Ok(())
    }

    /// A pod stays under a new `NoSchedule` taint, and goes once its node no longer meets the rules otherwise.
    fn may_stay(&self, node: usize) -> bool {
        let (info, node) = (self.cluster.info(self.id), self.cluster.snapshot.nodes[node]);
        let rules = &info.plain_pod().rules;
        info.source == WorkloadSource::Pods
            || (rules.selects(node) && !rules.untolerated(node).any(|taint| taint.effect == TaintEffect::NoExecute))
    }

    /// Gives a pod to each node that has none, and takes it from those that should not have one.
    fn manage(&mut self) -> Result<(), OverBudget> {
        for node in 0..self.nodes.len() {
            let OnNode { should_run, old, new, .. } = self.nodes[node];
            if old.or(new).is_none() {
                self.create(node)?;
            } else if !should_run && !self.may_stay(node) {
                self.delete(node, |own| &mut own.old)?;
                self.delete(node, |own| &mut own.new)?;
            }
        }
        self.cluster.schedule()
    }

    fn is_unavailable(&self, node: usize) -> bool {
        let OnNode { should_run, old, new, has_terminating } = self.nodes[node];
        (should_run || has_terminating || old.or(new).is_some()) && !self.is_ready(old.or(new))
    }

    /// The old pod goes first. One that is not Ready goes whatever is `allowed`.
    fn replace_in_place(&mut self, allowed: usize) -> Result<(), OverBudget> {
        let mut unavailable = (0..self.nodes.len()).filter(|&node| self.is_unavailable(node)).count();
        let old = (0..self.nodes.len()).filter(|&node| self.nodes[node].old.is_some());
        let (ready, unready): (Vec<usize>, Vec<usize>) = old.partition(|&node| self.is_ready(self.nodes[node].old));
        for node in unready.into_iter().chain(ready) {
            let was_unavailable = self.is_unavailable(node);
            if !was_unavailable && unavailable >= allowed {
                break;
            }
            self.delete(node, |own| &mut own.old)?;
            if self.nodes[node].new.is_none() {
                self.create(node)?;
            }
            self.cluster.schedule()?;
            unavailable = unavailable + usize::from(self.is_unavailable(node)) - usize::from(was_unavailable);
        }
        Ok(())
    }

    /// The new pod comes first, and the old one goes once that is Ready, or if it does not serve anyway.
    fn replace_beside(&mut self, allowed: usize) -> Result<(), OverBudget> {
        let is_waiting = |node: &&OnNode| self.is_ready(node.old) && node.new.is_some() && !self.is_ready(node.new);
        let mut surging = self.nodes.iter().filter(is_waiting).count();
        for node in 0..self.nodes.len() {
            let OnNode { should_run, old: old @ Some(_), new, .. } = self.nodes[node] else { continue };
            let serves = self.is_ready(old);
            if new.is_none() && should_run && (!serves || surging < allowed) {
                self.create(node)?;
                self.cluster.schedule()?;
                surging += usize::from(serves && !self.is_ready(self.nodes[node].new));
            }
            let new = self.nodes[node].new;
            if self.is_ready(new) || (new.is_some() && !serves) || (serves && !should_run) {
                self.delete(node, |own| &mut own.old)?;
            }
        }
        Ok(())
    }
}
