//! The nodes, and the pods that are on them so far. Every change is logged, so that a what-if can be taken back.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::budget::{OverBudget, WorkBudget};
use super::claims::{Binding, ClaimInfo, ClaimKey, Claims, StorageIndex};
use super::domains::{DomainCounts, Domains};
use super::node_info::{NodeInfo, PodKey, remove_last};
use super::pod_index::PodIndex;
use crate::base::source::Located;
use crate::kube::node::{HOSTNAME, Node};
use crate::kube::pod::{Pod, PodRules};
use crate::kube::storage::Claim;

/// One pod, on a node or not.
pub struct PodInfo<'a> {
    pub pod: &'a Pod,
    /// Its place in the index.
    pub indexed: usize,
    pub claims: Vec<ClaimKey>,
    /// A DaemonSet's pod is made for one node.
    pub only_node: Option<usize>,
    pub node: Option<usize>,
}

/// What a pod's rules say about one node, whatever runs there.
#[derive(Clone, Copy)]
pub struct NodeMatch {
    pub is_selected: bool,
    pub is_tolerated: bool,
}

enum Change<'a> {
    Bound(PodKey),
    Unbound(PodKey, usize),
    /// With the binding that the claim had.
    Claimed(ClaimKey, Binding<'a>),
    Lost(usize),
}

/// A point in a snapshot's history.
#[derive(Clone, Copy)]
pub struct Moment(usize);

pub struct Snapshot<'a> {
    /// By name. Everything else knows a node by its place here.
    pub nodes: Vec<&'a Node>,
    pub infos: Vec<NodeInfo<'a>>,
    pub index: &'a PodIndex<'a>,
    pub claims: Claims<'a>,
    pub budget: WorkBudget,
    /// The fewest feasible nodes that any pod has had, apart from DaemonSets'.
    pub narrowest_choice: usize,
    pods: Vec<PodInfo<'a>>,
    /// For each pod of the index, the node of each of its copies.
    hosts: Vec<Vec<usize>>,
    log: Vec<Change<'a>>,
    /// By topology key, with None for [`Self::counts_by_node`].
    domains: RefCell<FxHashMap<Option<&'a str>, Rc<Domains<'a>>>>,
    matches: RefCell<FxHashMap<*const PodRules, Rc<[NodeMatch]>>>,
}

impl<'a> Snapshot<'a> {
    pub fn new(
        nodes: Vec<&'a Node>,
        index: &'a PodIndex<'a>,
        storage: &'a StorageIndex<'a>,
        budget: WorkBudget,
    ) -> Self {
        Self {
            infos: nodes.iter().map(|_| NodeInfo::default()).collect(),
            nodes,
            index,
            claims: Claims::new(storage),
            budget,
            narrowest_choice: usize::MAX,
            pods: Vec::new(),
            hosts: vec![Vec::new(); index.pods.len()],
            log: Vec::new(),
            domains: RefCell::default(),
            matches: RefCell::default(),
        }
    }

    pub fn position(&self, node: &str) -> Option<usize> {
        self.nodes.binary_search_by_key(&node, |node| node.name()).ok()
    }

    #[inline]
    pub fn pod(&self, key: PodKey) -> &PodInfo<'a> {
        &self.pods[key.0]
    }

    /// Those that it names, and then those from its templates.
    pub fn claims_of(&self, key: PodKey) -> impl Iterator<Item = &ClaimInfo<'a>> {
        self.pod(key).claims.iter().map(|&claim| self.claims.get(claim))
    }

    /// A `ReadWriteOnce` claim that all pods of its template share.
    pub fn claim_for_one_node(&self, key: PodKey) -> Option<&'a Located<String>> {
        let mut named = self.pod(key).pod.needs.claims.iter().zip(self.claims_of(key));
        named.find(|(_, info)| info.claim.is_some_and(|claim| claim.wanted.is_for_one_node())).map(|(name, _)| name)
    }

    /// The node of each copy of a pod of the index.
    pub fn hosts(&self, indexed: usize) -> &[usize] {
        &self.hosts[indexed]
    }

    /// A pod that has no node yet. Each of `claim_templates` gives it a claim that ends in its `name`.
    pub fn create(
        &mut self,
        pod: &'a Pod,
        name: &str,
        claim_templates: &'a [Claim],
        only_node: Option<usize>,
    ) -> PodKey {
        let named = pod.needs.claims.iter().map(|claim| (claim.value.clone(), None));
        let own = claim_templates.iter().map(|template| (format!("{}-{name}", template.name), Some(template)));
        let claims = named.chain(own).map(|(name, template)| self.claims.key(&pod.id.namespace, name, template));
        let info = PodInfo { pod, indexed: self.index.place(pod), claims: claims.collect(), only_node, node: None };
        self.pods.push(info);
        PodKey(self.pods.len() - 1)
    }

    /// A pasted Pod on its node.
    pub fn add_running(&mut self, pod: &'a Pod, node: &str) -> PodKey {
        let key = self.create(pod, "", &[], None);
        if let Some(node) = self.position(node) {
            self.bind(key, node);
        }
        key
    }

    /// Puts a pod on a node, and binds its waiting claims there.
    pub fn bind(&mut self, key: PodKey, node: usize) {
        self.log.push(Change::Bound(key));
        self.attach(key, node);
        self.bind_claims(key, node);
    }

    pub fn bind_claims(&mut self, key: PodKey, node: usize) {
        let chosen = self.claims.choose(&self.pods[key.0].claims, node, self.nodes[node]);
        for (claim, binding) in chosen.unwrap_or_default() {
            let previous = self.claims.rebind(claim, binding);
            self.log.push(Change::Claimed(claim, previous));
        }
    }

    /// Its claims stay bound.
    pub fn unbind(&mut self, key: PodKey) -> Result<(), OverBudget> {
        if let Some(node) = self.pod(key).node {
            let searched = self.hosts(self.pod(key).indexed).len() + self.infos[node].pods.len();
            self.budget.spend(1, WorkBudget::KEEPING + searched / 8)?;
            self.log.push(Change::Unbound(key, node));
            self.detach(key);
        }
        Ok(())
    }

    /// The node stays, and is unreachable. All its pods but its daemons are gone, and are returned.
    pub fn lose(&mut self, node: usize) -> Result<Vec<PodKey>, OverBudget> {
        self.log.push(Change::Lost(node));
        self.infos[node].is_lost = true;
        let mut removed = self.infos[node].pods.clone();
        removed.retain(|&key| !self.pod(key).pod.is_daemon);
        for &key in removed.iter().rev() {
            self.unbind(key)?;
        }
        Ok(removed)
    }

    fn attach(&mut self, key: PodKey, node: usize) {
        let info = &mut self.pods[key.0];
        info.node = Some(node);
        self.hosts[info.indexed].push(node);
        self.infos[node].add(key, info.pod);
        for &claim in &info.claims {
            *self.claims.users_mut(claim) += 1;
        }
    }

    fn detach(&mut self, key: PodKey) {
        let info = &mut self.pods[key.0];
        let Some(node) = info.node.take() else { return };
        remove_last(&mut self.hosts[info.indexed], &node);
        self.infos[node].remove(key, info.pod);
        for &claim in &info.claims {
            *self.claims.users_mut(claim) -= 1;
        }
    }

    pub fn now(&self) -> Moment {
        Moment(self.log.len())
    }

    /// Just before the pod last got a node.
    pub fn before_binding(&self, key: PodKey) -> Option<Moment> {
        self.log.iter().rposition(|change| matches!(change, Change::Bound(bound) if *bound == key)).map(Moment)
    }

    pub fn rewind(&mut self, moment: Moment) {
        for change in self.log.split_off(moment.0).into_iter().rev() {
            match change {
                Change::Bound(key) => self.detach(key),
                Change::Unbound(key, node) => self.attach(key, node),
                Change::Claimed(claim, binding) => _ = self.claims.rebind(claim, binding),
                Change::Lost(node) => self.infos[node].is_lost = false,
            }
        }
    }

    /// Runs `what_if`, and takes back all that it did.
    pub fn trial<T>(&mut self, what_if: impl FnOnce(&mut Self) -> T) -> T {
        let moment = self.now();
        let pods = self.pods.len();
        let outcome = what_if(self);
        self.rewind(moment);
        self.pods.truncate(pods);
        outcome
    }

    /// For each node, lost or not. It is worked out once for the pods that share their rules.
    pub fn matches(&self, pod: &Pod) -> Result<Rc<[NodeMatch]>, OverBudget> {
        let rules = &*pod.rules;
        if let Some(known) = self.matches.borrow().get(&std::ptr::from_ref(rules)) {
            return Ok(known.clone());
        }
        let taints: usize = self.nodes.iter().map(|node| node.taints.len()).sum();
        self.budget.spend(self.nodes.len(), (2 + rules.node_rules_size()).saturating_mul(WorkBudget::COMPARISON))?;
        self.budget.spend(taints, (1 + rules.all_tolerations().count()) * WorkBudget::COMPARISON)?;
        let judge = |node: &&Node| NodeMatch {
            is_selected: rules.selects(node),
            is_tolerated: !rules.untolerated(node).any(|taint| taint.is_hard()),
        };
        Ok(self.matches.borrow_mut().entry(rules).or_insert(self.nodes.iter().map(judge).collect()).clone())
    }

    /// A count of 0 for each domain of `key`.
    pub fn counts(&self, key: &'a str) -> Result<DomainCounts<'a>, OverBudget> {
        self.counts_in(Some(key), || Domains::new(key, &self.nodes, |node| node.labels.text(key)))
    }

    /// The same for each node that has a hostname, even if another has the same.
    pub fn counts_by_node(&self) -> Result<DomainCounts<'a>, OverBudget> {
        self.counts_in(None, || {
            Domains::new(HOSTNAME, &self.nodes, |node| node.labels.get(HOSTNAME).map(|_| node.name()))
        })
    }

    fn counts_in(
        &self,
        key: Option<&'a str>,
        find: impl FnOnce() -> Domains<'a>,
    ) -> Result<DomainCounts<'a>, OverBudget> {
        let mut known = self.domains.borrow_mut();
        self.budget.spend(self.nodes.len(), if known.contains_key(&key) { 1 } else { 4 * WorkBudget::KEEPING })?;
        Ok(DomainCounts::new(known.entry(key).or_insert_with(|| Rc::new(find())).clone()))
    }
}
