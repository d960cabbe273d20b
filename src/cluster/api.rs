//! How pods and nodes come into the cluster and leave it, as the API server has that.

use std::ops::{Add, Sub};
use std::rc::Rc;

use itertools::Itertools;

use super::admission::{Charge, FailedCreate};
use super::agenda::Agenda;
use super::inventory::{Blueprint, Indexes, Inventory, Revision, SURPLUS, WorkloadId};
use super::pod_state::{Phase, PodOrigin, PodState, Unready};
use super::state::Cluster;
use crate::base::Ordered;
use crate::kube::live_pod::LivePod;
use crate::kube::node::Node;
use crate::kube::workload::Controller;
use crate::scheduler::{OverBudget, PodKey, WorkBudget};

impl<'a> Cluster<'a> {
    /// As the input shows it, before any controller has looked at it.
    pub fn new(inventory: &'a Inventory<'a>, indexes: &'a Indexes<'a>, budget: WorkBudget) -> Self {
        let mut cluster = Self::empty(inventory, indexes, budget);
        let owned =
            inventory.workloads.iter().enumerate().flat_map(|(id, info)| {
                info.own_pods.iter().map(move |own| (own.live, Some(id), own.slot, own.revision))
            });
        let others = inventory.other_pods.iter().map(|&live| (live, None, 0, Revision::Current));
        // Ready pods come first, since they have the disks that others may wait for.
        let (ready, unready): (Vec<_>, Vec<_>) = others.chain(owned).partition(|(live, ..)| live.is_ready);
        let unready = unready.into_iter().ordered_by_key(|(live, ..)| (live.created, live.id().qualified_name()));
        for (live, owner, slot, revision) in ready.into_iter().chain(unready) {
            let node = live.node.as_ref().and_then(|name| cluster.snapshot.position(name));
            cluster.add_pasted(live, node, owner.map(|owner| (owner, slot, revision)));
        }
        cluster.agenda = Agenda::default();
        cluster
    }

    /// `replica` has its workload, its slot and its revision.
    pub(super) fn add_pasted(
        &mut self,
        live: &'a LivePod,
        node: Option<usize>,
        replica: Option<(WorkloadId, usize, Revision)>,
    ) {
        let (owner, mut slot, revision) =
            replica.map_or((None, 0, Revision::Current), |(id, slot, revision)| (Some(id), slot, revision));
        let workload = owner.map(|id| &self.info(id).workload);
        let mut only_node = None;
        if workload.is_some_and(|own| own.is_daemon_set()) {
            only_node = node.or_else(|| self.snapshot.position(live.made_for.as_ref()?));
            slot = only_node.unwrap_or(SURPLUS);
        }
        // A running Pod has its volumes, pasted or not.
        let is_replica = |_: &WorkloadId| slot != SURPLUS && workload.is_some_and(|own| own.ordinals().is_some());
        let claims =
            owner.filter(is_replica).map_or(&[][..], |id| self.info(id).blueprint(slot, revision).claim_templates);
        let key = self.snapshot.create(live.pod(), &live.id().name, claims, only_node);
        if let Some(node) = node {
            self.snapshot.bind(key, node);
        }
        let phase = match node {
            _ if live.pod().is_terminating => Phase::Terminating,
            None => Phase::Pending(None),
            Some(_) if live.is_ready => Phase::Ready,
            Some(node) if self.disk_elsewhere(key, node).is_some() => Phase::NotReady(Unready::Attaching),
            Some(_) => Phase::NotReady(Unready::Failing),
        };
        self.add_pod(
            key,
            PodState { owner, slot, revision, origin: PodOrigin::Pasted(live), phase, node, tried: None },
        );
    }

    /// A pod for the replica in `slot`, which then waits in the queue. None if it is refused.
    pub(super) fn create_pod(
        &mut self,
        id: WorkloadId,
        slot: usize,
        revision: Revision,
    ) -> Result<Option<PodKey>, OverBudget> {
        self.create(id, slot, revision, false)
    }

    /// The same for a replica that has never had a pod, and so may lack its claims.
    pub(super) fn create_pod_and_claims(
        &mut self,
        id: WorkloadId,
        slot: usize,
        revision: Revision,
    ) -> Result<Option<PodKey>, OverBudget> {
        self.create(id, slot, revision, true)
    }

    fn create(
        &mut self,
        id: WorkloadId,
        slot: usize,
        revision: Revision,
        makes_claims: bool,
    ) -> Result<Option<PodKey>, OverBudget> {
        let blueprint = self.info(id).blueprint(slot, revision);
        let charge = &blueprint.admitted.charge;
        let size = 1 + charge.0.len() + blueprint.pod.needs.claims.len() + blueprint.claim_templates.len();
        self.snapshot.budget.spend(size, WorkBudget::KEEPING)?;
        if let Err(refusal) = self.admit(&blueprint, makes_claims) {
            self.change_workload(id, |state| state.failed_create = Some(refusal));
            return Ok(None);
        }
        let key = self.add_to_snapshot(id, slot, &blueprint);
        let (origin, phase) = (PodOrigin::Made(charge), Phase::Pending(None));
        self.add_pod(key, PodState { owner: Some(id), slot, revision, origin, phase, node: None, tried: None });
        self.queue.active.push(key);
        Ok(Some(key))
    }

    fn add_to_snapshot(&mut self, id: WorkloadId, slot: usize, blueprint: &Blueprint<'a>) -> PodKey {
        let only_node = self.info(id).workload.is_daemon_set().then_some(slot);
        self.snapshot.create(blueprint.pod, &blueprint.name, blueprint.claim_templates, only_node)
    }

    /// Charges the quotas, unless the pod or one of its new claims is refused.
    fn admit(&mut self, blueprint: &Blueprint<'a>, makes_claims: bool) -> Result<(), Rc<FailedCreate>> {
        let claims = if makes_claims { self.charge_for_claims(blueprint).map_err(Rc::new)? } else { Charge::default() };
        if let Some(refusal) = &blueprint.admitted.refusal {
            return Err(refusal.clone());
        }
        let charges = [&claims, &blueprint.admitted.charge];
        let quotas = &self.inventory.admission.quotas;
        if let Some(refusal) = charges.iter().find_map(|charge| quotas.exceeded(charge, self.quota_used())) {
            return Err(Rc::new(refusal));
        }
        for charge in charges {
            self.change_quotas(charge, Add::add);
        }
        Ok(())
    }

    fn charge_for_claims(&self, blueprint: &Blueprint<'a>) -> Result<Charge, FailedCreate> {
        let (admission, storage, id) = (&self.inventory.admission, &self.indexes.storage, &blueprint.pod.id);
        let templates = if admission.limits_claims(id) { blueprint.claim_templates } else { &[] };
        let mut amounts = Vec::new();
        for claim in
            templates.iter().filter(|claim| !storage.has_claim(&id.namespace, &claim.name_for(&blueprint.name)))
        {
            admission.claim_refusal(id, claim).map_or(Ok(()), Err)?;
            amounts.extend(admission.quotas.charge_for_claim(&id.namespace, claim, Some(storage.class_name(claim))).0);
        }
        Ok(Charge(amounts.into_iter().into_grouping_map().sum().into_iter().ordered().collect()))
    }

    /// A pod of the wanted revision that nothing counts or schedules, for asking where it could go.
    pub fn probe(&mut self, id: WorkloadId, slot: usize) -> PodKey {
        let revision = self.workload(id).revision;
        let blueprint = self.info(id).blueprint(slot, revision);
        let key = self.add_to_snapshot(id, slot, &blueprint);
        let (origin, phase) = (PodOrigin::Made(&blueprint.admitted.charge), Phase::Gone);
        self.add_pod(key, PodState { owner: None, slot, revision, origin, phase, node: None, tried: None });
        key
    }

    /// One node that is ready to be added, named `<original>-new-<n>`.
    pub fn fresh_copy(&self, template: &Node) -> Result<&'a [Node], OverBudget> {
        let (original, added) = (template.original(), &self.snapshot.nodes[self.inventory.nodes.by_name.len()..]);
        self.snapshot.budget.spend(added.len(), 2)?;
        let mut number = 1 + added.iter().filter(|node| node.original() == original).count();
        while self.snapshot.position(&Node::name_of_copy(original, number)).is_some() {
            number += 1;
        }
        Ok(self.indexes.added_nodes.alloc_extend([template.fresh_copy(Node::name_of_copy(original, number))]))
    }

    /// A pod whose name the cluster would draw is called after its replica's number: `web#2`.
    pub fn pod_name(&self, key: PodKey) -> String {
        let (pod, own) = (self.pod(key), &self.snapshot.pod(key).pod.id.name);
        let Some(info) = pod.owner.filter(|_| matches!(pod.origin, PodOrigin::Made(_))).map(|id| self.info(id)) else {
            return own.clone();
        };
        match info.workload.controller {
            Controller::None => own.clone(),
            Controller::StatefulSet(_) => info.blueprint(pod.slot, pod.revision).name.into_owned(),
            _ => format!("{own}#{}", pod.slot.saturating_add(1)),
        }
    }

    /// On an unreachable node it stays, as terminating.
    pub(super) fn delete_pod(&mut self, key: PodKey) -> Result<(), OverBudget> {
        if self.snapshot.pod(key).node.is_none_or(|node| self.snapshot.is_reachable(node)) {
            return self.force_delete_pod(key);
        }
        self.release_quotas(key);
        self.snapshot.terminate(key);
        self.queue.has_arrival = true;
        self.change_pod(key, |pod| pod.phase = Phase::Terminating);
        Ok(())
    }

    pub(super) fn force_delete_pod(&mut self, key: PodKey) -> Result<(), OverBudget> {
        self.release_quotas(key);
        self.queue.freed.extend(self.snapshot.pod(key).node);
        self.snapshot.unbind(key)?;
        self.change_pod(key, |pod| pod.phase = Phase::Gone);
        Ok(())
    }

    /// The controllers that were refused a pod in its namespace try again.
    fn release_quotas(&mut self, key: PodKey) {
        let pod = self.pod(key);
        let of_pasted;
        let charge = match pod.origin {
            _ if !pod.is_active() => return,
            PodOrigin::Made(charge) => charge,
            PodOrigin::Pasted(live) => {
                of_pasted = self.inventory.admission.quotas.charge_for_live(live);
                &of_pasted
            }
        };
        if charge.0.is_empty() {
            return;
        }
        self.change_quotas(charge, Sub::sub);
        let namespace = &self.snapshot.pod(key).pod.id.namespace;
        for &id in self.views.refused.iter().filter(|&&id| self.inventory.workloads[id].id().namespace == *namespace) {
            self.agenda.add(id);
        }
    }
}
