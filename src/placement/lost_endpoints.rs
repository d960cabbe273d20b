//! The Services that a change leaves without the pods that they select today.

use crate::answer::{Effort, Run};
use crate::base::words;
use crate::cluster::Inventory;
use crate::diagnostic::Code;
use crate::kube::service::Service;
use crate::kube::workload::Workload;
use crate::kube::{LabelSelector, Labels};
use crate::limits;
use crate::scheduler::{Indexed, OverBudget, PodIndex, WorkBudget};

pub fn check(inventory: &Inventory, index: &PodIndex, run: &mut Run) {
    if inventory.store.before().is_none() {
        return;
    }
    let pods = Pods { inventory, index, budget: WorkBudget::new(limits::UNASKED_CHECKS) };
    for service in inventory.store.all::<Service>() {
        let live = if service.id.is_live() { Some(service) } else { inventory.store.live(&service.id) };
        let Some(live) = live.filter(|live| !live.selector.is_empty() && !service.selector.is_empty()) else {
            continue;
        };
        if pods.are_lost(live, service).is_ok_and(|are_lost| are_lost) {
            let message = format!("After the change, the Service {} selects no pod.", words::code(&service.id.name));
            run.findings.add(Code::ServiceLosesPods, &service.id.site(), message);
        }
    }
    run.work.count(Effort::PlacementCheck, pods.budget.spent());
}

struct Pods<'p> {
    inventory: &'p Inventory<'p>,
    index: &'p PodIndex<'p>,
    budget: WorkBudget,
}

impl Pods<'_> {
    fn are_lost(&self, live: &Service, service: &Service) -> Result<bool, OverBudget> {
        let stays = |pod: &Indexed| self.keeps_labels(pod, &service.selector);
        Ok(!self.selected(service)?.any(|pod| stays(&pod)) && self.selected(live)?.next().is_some())
    }

    /// Running Pods, and the templates of new ones.
    fn selected(&self, service: &Service) -> Result<impl Iterator<Item = Indexed<'_>>, OverBudget> {
        let selector = LabelSelector::of(service.selector.clone());
        let namespace = Some(&*service.id.namespace);
        let candidates = self.index.candidates(Some(&selector), namespace, service.selector.size(), &self.budget)?;
        Ok(candidates.into_iter().map(|at| self.index.pods[at]).filter(move |own| selector.matches(&own.pod.labels)))
    }

    /// Whether its successor has these `labels` too. One that its live template lacks is set at run time, and comes again.
    fn keeps_labels(&self, pod: &Indexed, labels: &Labels) -> bool {
        let Some(info) = pod.workload.map(|id| &self.inventory.workloads[id]) else { return true };
        let Some(live) = self.inventory.store.live::<Workload>(info.id()) else { return true };
        let (before, after) = (&live.pod().labels, &info.workload.pod().labels);
        labels.iter().all(|(key, value)| after.get(key).map_or(before.get(key).is_none(), |own| own == value))
    }
}
