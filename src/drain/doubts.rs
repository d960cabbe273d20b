//! What could overturn the answer about a drain.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::drained::{Drained, Obstruction, WaitingPods};
use super::game_servers::is_game_server;
use super::kubectl::EvictionHold;
use crate::agones::fleet::{EVICTION_BUDGET, SAFE_TO_EVICT};
use crate::answer::{Direction, Doubt};
use crate::base::words;
use crate::cluster::{BudgetId, Cluster, Denial, WorkloadId, WorkloadInfo};
use crate::diagnostic::Code;
use crate::kube::disruption_budget::DisruptionBudget;
use crate::kube::live_pod::LivePod;
use crate::kube::pod::Pod;
use crate::kube::workload::Controller;
use crate::placement::doubts::PlacementDoubts;
use crate::placement::traps::lacking_in_export;

pub struct DrainDoubts<'d, 'a> {
    cluster: &'d Cluster<'a>,
    of_placement: &'d PlacementDoubts<'d, 'a>,
    /// Those that every drain has.
    general: Vec<Doubt>,
    has_agones_budget: bool,
    known: FxHashMap<WorkloadId, Vec<Doubt>>,
    /// For each Node, a Pod that is taken to have gone, though it waits for a finalizer.
    lingering: FxHashMap<&'a str, &'a Pod>,
    /// For each workload, a failing Pod that the plan has evicted.
    failing: FxHashMap<WorkloadId, &'a Pod>,
}

/// A workload under the budget whose kind is not known, and so may have no scale.
pub fn custom_owner<'a>(cluster: &Cluster<'a>, id: BudgetId) -> Option<&'a WorkloadInfo<'a>> {
    let mut owners = cluster.owners_under(id).iter().map(|&(owner, _)| cluster.info(owner));
    owners.find(|info| matches!(info.workload.controller, Controller::Unknown))
}

impl<'d, 'a> DrainDoubts<'d, 'a> {
    pub fn new(cluster: &'d Cluster<'a>, of_placement: &'d PlacementDoubts<'d, 'a>) -> Self {
        let store = cluster.inventory.store;
        let budgets = store.all::<DisruptionBudget>();
        let is_partial =
            lacking_in_export(store, &cluster.snapshot.nodes).filter(|_| budgets.iter().all(|own| !own.id.is_live()));
        let text = "the export has only some kinds, and no PodDisruptionBudget";
        let no_budgets =
            is_partial.map(|(node, _)| Doubt::new(Code::BudgetsNotPasted, Direction::Worse, &node.id.site(), text));
        let held = store.all::<LivePod>().into_iter().filter(|live| live.is_held_by_finalizer);
        Self {
            cluster,
            of_placement,
            general: of_placement.signs.risks().chain(no_budgets).collect(),
            has_agones_budget: budgets.iter().any(|own| own.id.name == EVICTION_BUDGET),
            known: FxHashMap::default(),
            lingering: held.filter_map(|live| Some((live.node.as_deref()?, live.pod()))).collect(),
            failing: FxHashMap::default(),
        }
    }

    /// What could keep its replacements from running, beside the `earlier` doubts of its plan. There is one of each code.
    pub fn of_evictions(&mut self, drained: &Drained<'a>, earlier: Option<Vec<Doubt>>) -> Vec<Doubt> {
        let mut doubts = earlier.unwrap_or_else(|| {
            self.failing.clear();
            self.general.clone()
        });
        let mut add = |doubt: &Doubt| {
            if doubts.iter().all(|other| (other.code, other.could_be) != (doubt.code, doubt.could_be)) {
                doubts.push(doubt.clone());
            }
        };
        for id in drained.gone.iter().filter_map(|pod| pod.owner).unique() {
            let of_placement = self.of_placement;
            let own = self.known.entry(id).or_insert_with(|| of_placement.about_replacing(id));
            // An autoscaler matters only where a pod waits, and an unknown controller is taken to copy its Pod.
            own.iter()
                .filter(|doubt| !matches!(doubt.code, Code::NodeAutoscaler | Code::NotReplaced))
                .for_each(&mut add);
        }
        self.of_pods_in_trouble(drained).iter().chain(&self.of_unknown_scale(drained)).for_each(&mut add);
        let is_never_safe = |pod: &&Pod| is_game_server(pod) && pod.labels.text(SAFE_TO_EVICT) == Some("false");
        let mut unguarded =
            drained.gone.iter().filter(|own| !own.has_budget && !self.has_agones_budget).map(|own| own.pod);
        if let Some(pod) = unguarded.find(is_never_safe) {
            let text = "its game servers are never safe to evict, and Agones' budget is not in the input";
            add(&Doubt::new(Code::BudgetsNotPasted, Direction::Worse, &pod.id.site(), text));
        }
        if let Some((pod, driver)) = drained.gone.iter().find_map(|own| Some((own.pod, own.unknown_driver?))) {
            let text = format!("a new volume from {} may be tied to its first node", words::code(driver));
            let doubt = Doubt::new(Code::VolumeAssumed, Direction::Worse, &pod.id.site(), text);
            add(&doubt.settled_by("Once it runs, export the cluster with its PersistentVolumes."));
        }
        if let Some(id) = drained.without_disk.first().map(|&id| self.cluster.info(id).id()) {
            let text = format!("a new pod of {} lands away from its `ReadWriteOnce` disk", words::name(&id.name));
            add(&Doubt::new(Code::SharedVolume, Direction::Worse, &id.site(), text));
        }
        doubts
    }

    /// A failing Pod matters once its budget counts on its replacement.
    fn of_pods_in_trouble(&mut self, drained: &Drained<'a>) -> Option<Doubt> {
        let budgeted = drained.gone.iter().filter(|own| own.has_budget);
        self.failing
            .extend(budgeted.clone().filter(|own| own.is_failing).filter_map(|own| Some((own.owner?, own.pod))));
        let counted_on = budgeted.filter(|own| !own.is_failing).find_map(|own| self.failing.get(&own.owner?));
        let failing = counted_on.map(|&pod| (pod, "fails to start, and its replacement may too"));
        let (pod, trouble) = self
            .lingering
            .get(drained.node.name())
            .map(|&pod| (pod, "is terminating, and waits for a finalizer"))
            .or(failing)?;
        let text = format!("{} {trouble}", words::code(&pod.id.name));
        Some(Doubt::new(Code::PodInTrouble, Direction::Worse, &pod.id.site(), text))
    }

    fn of_unknown_scale(&self, drained: &Drained) -> Option<Doubt> {
        drained.budgets.iter().find_map(|&id| {
            let budget = self.cluster.indexes.budgets.all[id].budget;
            let is_shown = budget.shows_scale() && !self.cluster.inventory.store.is_changed(&budget.id);
            let owner = custom_owner(self.cluster, id).filter(|_| budget.threshold.value.needs_scale() && !is_shown)?;
            let text = format!(
                "the budget {} needs a scale, which a {} may not have",
                words::code(&budget.id.name),
                words::without_backticks(&owner.id().kind)
            );
            Some(Doubt::new(Code::ScaleUnknown, Direction::Worse, &budget.threshold.site, text))
        })
    }

    /// With what could let it end better. `waiting` are the pods that make it fail.
    pub fn conclude(&self, drained: &Drained, waiting: &[WaitingPods], mut doubts: Vec<Doubt>) -> Vec<Doubt> {
        let obstructions = &drained.obstructions;
        let has_cause = |own: &Obstruction| own.cause.is_some();
        let is_about_room = |own: &Obstruction| own.cause.as_ref().is_some_and(WaitingPods::is_unschedulable);
        if !obstructions.iter().all(has_cause) {
            // No replacement has a part in that.
            doubts.retain(|doubt| doubt.could_be != Direction::Better);
            doubts.iter_mut().for_each(|doubt| doubt.could_be = Direction::Worse);
        }
        let could_gain = match &obstructions[..] {
            [] => !waiting.is_empty() && waiting.iter().all(WaitingPods::is_unschedulable),
            all => all.iter().all(is_about_room),
        };
        doubts.extend(self.of_placement.signs.autoscaler().filter(|_| could_gain));
        let by_operators: Option<Vec<Doubt>> = obstructions.iter().map(|own| self.operator_may_move(own)).collect();
        doubts.extend(by_operators.into_iter().flatten().next());
        doubts
    }

    fn operator_may_move(&self, obstruction: &Obstruction) -> Option<Doubt> {
        let (EvictionHold::Denied(Denial::Budget(id)), &[(owner, false)]) = (obstruction.hold, &obstruction.owners[..])
        else {
            return None;
        };
        let info = self.cluster.info(owner);
        let text = format!(
            "the operator of {} may take {} out of its budget",
            words::name(&info.id().name),
            words::code(&obstruction.pods[0].name)
        );
        let budget = self.cluster.indexes.budgets.all[id].budget;
        // No template has the label that it goes by.
        let mut keys = budget.selector.iter().flat_map(|selector| selector.compared_keys());
        let is_set_at_run_time = keys.any(|key| !info.plain_pod().labels.contains_key(key));
        let (site, is_operated) =
            (&budget.selector_site, is_set_at_run_time || matches!(info.workload.controller, Controller::Unknown));
        is_operated.then(|| Doubt::new(Code::OperatorMayMove, Direction::Better, site, text))
    }
}
