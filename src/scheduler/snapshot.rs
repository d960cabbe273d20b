//! The nodes, and the pods that are on them so far. Every change is logged, so that a what-if can be taken back.

use std::rc::Rc;

use itertools::Itertools;

use super::budget::{OverBudget, WorkBudget};
use super::claim_info::{Binding, ClaimInfo, ClaimKey};
use super::claims::Claims;
use super::domains::DomainCounts;
use super::image_index::ImageIndex;
use super::node_cache::NodeCache;
use super::node_info::{NodeCounts, NodeInfo, PodKey, remove_last};
use super::node_matches::NodeMatches;
use super::pod_index::PodIndex;
use super::storage_index::StorageIndex;
use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::kube::storage::VolumeClaim;

/// One pod, on a node or not.
pub struct PodInfo<'a> {
    pub pod: &'a Pod,
    /// Its place in the index.
    pub indexed: usize,
    pub claims: Vec<ClaimKey>,
    disks: Vec<ClaimKey>,
    /// A DaemonSet's pod is made for one node.
    pub only_node: Option<usize>,
    pub node: Option<usize>,
    pub is_terminating: bool,
    /// While it has a node, its place among the [`Hosts`] of its template, and among the node's pods.
    place: usize,
    place_on_node: usize,
}

/// Where the copies of one pod of the index are.
#[derive(Clone, Default)]
struct Hosts {
    pods: Vec<PodKey>,
    /// The node of each.
    nodes: Vec<usize>,
    /// The nodes of those that are terminating.
    terminating: Vec<usize>,
}

/// One of a node's flags.
type Flag = for<'i> fn(&'i mut NodeInfo) -> &'i mut bool;

enum SnapshotUndo<'a> {
    Created,
    Bound(PodKey, usize),
    Unbound(PodKey, usize),
    Terminating(PodKey),
    /// With the binding that the claim had.
    Claimed(ClaimKey, Binding<'a>),
    Flagged(usize, Flag),
    NodeAdded,
}

/// A pod has come to a node, or left it.
pub struct Move<'s, 'a> {
    pub info: &'s PodInfo<'a>,
    pub node: usize,
    /// 1 or -1.
    pub sign: i64,
}

/// A point in a snapshot's history.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SnapshotTime(usize);

pub struct Snapshot<'a> {
    /// The pasted ones by name, and then those that were added. Everything else knows a node by its place here.
    pub nodes: Vec<&'a Node>,
    pub infos: Vec<NodeInfo<'a>>,
    pub index: &'a PodIndex<'a>,
    pub claims: Claims<'a>,
    pub budget: WorkBudget,
    pub images: ImageIndex<'a>,
    pub node_counts: NodeCounts,
    pasted_nodes: usize,
    pods: Vec<PodInfo<'a>>,
    /// One for each pod of the index.
    hosts: Vec<Hosts>,
    log: Vec<SnapshotUndo<'a>>,
    cache: NodeCache<'a>,
}

impl<'a> Snapshot<'a> {
    pub fn new(
        nodes: Vec<&'a Node>,
        index: &'a PodIndex<'a>,
        storage: &'a StorageIndex<'a>,
        budget: WorkBudget,
    ) -> Self {
        let mut node_counts = NodeCounts::default();
        nodes.iter().for_each(|node| node_counts.count(node, &NodeInfo::default(), 1));
        Self {
            infos: nodes.iter().map(|_| NodeInfo::default()).collect(),
            images: ImageIndex::new(&nodes),
            node_counts,
            pasted_nodes: nodes.len(),
            nodes,
            index,
            claims: Claims::new(storage),
            budget,
            pods: Vec::new(),
            hosts: vec![Hosts::default(); index.pods.len()],
            log: Vec::new(),
            cache: NodeCache::default(),
        }
    }

    pub fn position(&self, node: &str) -> Option<usize> {
        let (pasted, added) = self.nodes.split_at(self.pasted_nodes);
        let among_added = || Some(pasted.len() + added.iter().position(|other| other.name() == node)?);
        pasted.binary_search_by_key(&node, |node| node.name()).ok().or_else(among_added)
    }

    pub fn is_reachable(&self, node: usize) -> bool {
        !self.infos[node].is_lost && !self.nodes[node].is_unreachable()
    }

    pub fn is_cordoned(&self, node: usize) -> bool {
        self.infos[node].is_cordoned || self.nodes[node].is_cordoned
    }

    /// The nodes that are not deleted.
    pub fn present_nodes(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.nodes.len()).filter(|&node| self.is_present(node))
    }

    #[inline]
    pub fn is_present(&self, node: usize) -> bool {
        self.node_counts.deleted == 0 || !self.infos[node].is_deleted
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len() - self.node_counts.deleted
    }

    #[inline]
    pub fn pod(&self, key: PodKey) -> &PodInfo<'a> {
        &self.pods[key.0]
    }

    /// Those that it names, and then those from its templates.
    pub fn claims_of(&self, key: PodKey) -> impl Iterator<Item = &ClaimInfo<'a>> + Clone {
        self.pod(key).claims.iter().map(|&claim| self.claims.get(claim))
    }

    /// Those of its claims whose volumes attach to one node at a time.
    pub fn disks_of(&self, key: PodKey) -> impl Iterator<Item = ClaimKey> {
        self.pod(key).disks.iter().copied()
    }

    /// The node of each copy of a pod of the index.
    pub fn hosts(&self, indexed: usize) -> &[usize] {
        &self.hosts[indexed].nodes
    }

    /// Those of them on which the copy is terminating.
    pub fn terminating_hosts(&self, indexed: usize) -> &[usize] {
        &self.hosts[indexed].terminating
    }

    /// A pod that has no node yet. Each of `claim_templates` gives it a claim that ends in its `name`.
    pub fn create(
        &mut self,
        pod: &'a Pod,
        name: &str,
        claim_templates: &'a [VolumeClaim],
        only_node: Option<usize>,
    ) -> PodKey {
        let own = claim_templates.iter().map(|template| (template.name_for(name), Some(template))).collect_vec();
        // A Pod that runs names the claims that its templates gave it.
        let named = pod.needs.claims.iter().filter(|claim| own.iter().all(|(name, _)| *name != claim.value));
        let named = named.map(|claim| (claim.value.clone(), None)).collect_vec();
        let claims = named.into_iter().chain(own);
        let claims = claims.map(|(name, template)| self.claims.key(&pod.id.namespace, name, template)).collect_vec();
        let disks = claims.iter().copied().filter(|&claim| self.claims.get(claim).serves_one_node()).collect();
        let (indexed, is_terminating) = (self.index.place(pod), pod.is_terminating);
        self.pods.push(PodInfo {
            pod,
            indexed,
            claims,
            disks,
            only_node,
            node: None,
            is_terminating,
            place: 0,
            place_on_node: 0,
        });
        self.log.push(SnapshotUndo::Created);
        PodKey(self.pods.len() - 1)
    }

    pub fn add_node(&mut self, node: &'a Node) {
        self.nodes.push(node);
        self.infos.push(NodeInfo::default());
        self.node_counts.count(node, &NodeInfo::default(), 1);
        self.log.push(SnapshotUndo::NodeAdded);
    }

    fn remove_last_node(&mut self) {
        if let Some((node, info)) = self.nodes.pop().zip(self.infos.pop()) {
            self.node_counts.count(node, &info, -1);
        }
        self.cache.forget_last(self.nodes.len());
        self.claims.forget_offers_from(self.nodes.len());
    }

    /// Puts a pod on a node, and binds its waiting claims there.
    pub fn bind(&mut self, key: PodKey, node: usize) {
        self.reserve(key, node);
        let chosen = self.claims.choose(&self.pods[key.0].claims, node, self.nodes[node]);
        for (claim, binding) in chosen.unwrap_or_default() {
            let previous = self.claims.rebind(claim, binding);
            self.log.push(SnapshotUndo::Claimed(claim, previous));
        }
    }

    /// As [`Self::bind`], but its claims stay as they are.
    pub fn reserve(&mut self, key: PodKey, node: usize) {
        self.log.push(SnapshotUndo::Bound(key, node));
        self.attach(key, node);
    }

    /// Its claims stay bound.
    pub fn unbind(&mut self, key: PodKey) -> Result<(), OverBudget> {
        if let Some(node) = self.pod(key).node {
            self.budget.spend(1, WorkBudget::KEEPING)?;
            self.log.push(SnapshotUndo::Unbound(key, node));
            self.detach(key);
        }
        Ok(())
    }

    /// The pod stays on its node, where it still holds its room and repels, and no longer counts for a spread.
    pub fn terminate(&mut self, key: PodKey) {
        if !self.pod(key).is_terminating {
            self.log.push(SnapshotUndo::Terminating(key));
            self.set_terminating(key, true);
        }
    }

    fn set_terminating(&mut self, key: PodKey, is_terminating: bool) {
        let node = self.pod(key).node;
        self.detach(key);
        self.pods[key.0].is_terminating = is_terminating;
        if let Some(node) = node {
            self.attach(key, node);
        }
    }

    /// The node stays, with its pods, and has the taints of one that is unreachable.
    pub fn lose(&mut self, node: usize) {
        self.raise(node, |info| &mut info.is_lost);
    }

    pub fn cordon(&mut self, node: usize) {
        self.raise(node, |info| &mut info.is_cordoned);
    }

    /// Its pods must be gone.
    pub fn delete_node(&mut self, node: usize) {
        self.raise(node, |info| &mut info.is_deleted);
    }

    fn raise(&mut self, node: usize, flag: Flag) {
        if !*flag(&mut self.infos[node]) {
            self.set_flag(node, flag, true);
            self.log.push(SnapshotUndo::Flagged(node, flag));
        }
    }

    fn set_flag(&mut self, node: usize, flag: Flag, is_on: bool) {
        self.node_counts.count(self.nodes[node], &self.infos[node], -1);
        *flag(&mut self.infos[node]) = is_on;
        self.node_counts.count(self.nodes[node], &self.infos[node], 1);
    }

    fn attach(&mut self, key: PodKey, node: usize) {
        let info = &mut self.pods[key.0];
        info.node = Some(node);
        let hosts = &mut self.hosts[info.indexed];
        info.place = hosts.pods.len();
        hosts.pods.push(key);
        hosts.nodes.push(node);
        if info.is_terminating {
            hosts.terminating.push(node);
        }
        info.place_on_node = self.infos[node].pods.len();
        self.infos[node].add(key, info.pod);
        self.claims.attach(info.pod, &info.claims, node);
    }

    fn detach(&mut self, key: PodKey) {
        let Some(node) = self.pods[key.0].node.take() else { return };
        let PodInfo { indexed, place, place_on_node, is_terminating, .. } = self.pods[key.0];
        let hosts = &mut self.hosts[indexed];
        hosts.pods.swap_remove(place);
        hosts.nodes.swap_remove(place);
        if let Some(moved) = hosts.pods.get(place) {
            self.pods[moved.0].place = place;
        }
        if is_terminating {
            remove_last(&mut hosts.terminating, &node);
        }
        let info = &self.pods[key.0];
        self.infos[node].remove(place_on_node, info.pod);
        self.claims.detach(info.pod, &info.claims, node);
        if let Some(moved) = self.infos[node].pods.get(place_on_node) {
            self.pods[moved.0].place_on_node = place_on_node;
        }
    }

    pub fn now(&self) -> SnapshotTime {
        SnapshotTime(self.log.len())
    }

    /// What has happened since `moment`. None if that is a lot, or more than pods coming and going.
    pub(super) fn moves_since(&self, moment: SnapshotTime) -> Option<impl Iterator<Item = Move<'_, 'a>>> {
        let changes = self.log.get(moment.0..).filter(|changes| changes.len() <= 64 + self.nodes.len())?;
        let is_more = |change: &SnapshotUndo| {
            matches!(change, SnapshotUndo::Terminating(_) | SnapshotUndo::Flagged(..) | SnapshotUndo::NodeAdded)
        };
        let moves = changes.iter().filter_map(|change| match *change {
            SnapshotUndo::Bound(key, node) => Some(Move { info: self.pod(key), node, sign: 1 }),
            SnapshotUndo::Unbound(key, node) => Some(Move { info: self.pod(key), node, sign: -1 }),
            _ => None,
        });
        (!changes.iter().any(is_more)).then_some(moves)
    }

    pub fn rewind(&mut self, moment: SnapshotTime) {
        for change in self.log.split_off(moment.0).into_iter().rev() {
            match change {
                SnapshotUndo::Created => _ = self.pods.pop(),
                SnapshotUndo::Bound(key, _) => self.detach(key),
                SnapshotUndo::Unbound(key, node) => self.attach(key, node),
                SnapshotUndo::Terminating(key) => self.set_terminating(key, false),
                SnapshotUndo::Claimed(claim, binding) => _ = self.claims.rebind(claim, binding),
                SnapshotUndo::Flagged(node, flag) => self.set_flag(node, flag, false),
                SnapshotUndo::NodeAdded => self.remove_last_node(),
            }
        }
    }

    /// For each node, lost or not.
    pub fn matches(&self, pod: &Pod) -> Result<Rc<NodeMatches>, OverBudget> {
        self.cache.matches(&pod.rules, &self.nodes, &self.budget)
    }

    /// A count of 0 for each domain of `key`.
    pub fn counts(&self, key: &'a str) -> Result<DomainCounts<'a>, OverBudget> {
        self.cache.counts(Some(key), &self.nodes, &self.budget)
    }

    /// The same for each node that has a hostname, even if another has the same.
    pub fn counts_by_node(&self) -> Result<DomainCounts<'a>, OverBudget> {
        self.cache.counts(None, &self.nodes, &self.budget)
    }
}
