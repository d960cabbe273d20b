//! PodDisruptionBudgets as they stand with every replica Ready. That needs no Nodes.

pub mod wording;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::workloads::Workloads;
use crate::agones::fleet::EVICTION_BUDGET;
use crate::answer::Run;
use crate::base::source::Site;
use crate::base::{Ordered, words};
use crate::cluster::{
    BudgetInfo, BudgetPods, BudgetStatus, Indexes, Inventory, OwnerWithoutScale, Revision, WorkloadInfo,
    WorkloadSource, scale_of,
};
use crate::diagnostic::Code;
use crate::kube::other_workload::OtherWorkload;
use crate::kube::pod::Pod;
use crate::kube::workload::Controller;
use crate::kubeblocks::Operator;
use crate::scheduler::Indexed;

/// One way in which a budget keeps some pods from ever being evicted.
struct Trap {
    code: Code,
    /// The budget, and what else tells this trap from another.
    key: String,
    site: Site,
    message: String,
    cure: &'static str,
}

pub(super) fn check(workloads: &Workloads, indexes: &Indexes, run: &mut Run) {
    let (inventory, budgets) = (&workloads.inventory, &indexes.budgets);
    run.uses(budgets.all.iter().map(|info| &*info.budget.id));
    if let Some(budget) = budgets.past_limit {
        let message = "From here on, PodDisruptionBudgets are past the limit on the pods that they select.";
        run.findings.add(Code::Limit, &budget.id.site(), message);
    }
    if budgets.all.is_empty() {
        return;
    }
    if inventory.store.all::<OtherWorkload>().is_empty() {
        let idle = budgets.all.iter().filter(|info| info.pods.is_empty() && info.budget.id.name != EVICTION_BUDGET);
        for info in idle {
            run.findings.add(Code::BudgetSelectsNothing, &info.budget.selector_site, selects_nothing(info, indexes));
        }
    }
    let traps = traps(inventory, indexes);
    let earlier = inventory.store.before().filter(|_| !traps.is_empty()).map(|before| {
        let (what_if, quiet) = (workloads.what_if, &mut Run::check_only());
        let earlier = Workloads::new(before, what_if, &Operator::new(&what_if.kubeblocks, before), quiet);
        let keys = self::traps(&earlier.inventory, &Indexes::new(&earlier.inventory)).into_iter().map(|trap| trap.key);
        keys.collect::<FxHashSet<String>>()
    });
    for Trap { code, key, site, message, cure } in traps {
        let is_new = earlier.as_ref().is_some_and(|earlier| !earlier.contains(&key));
        run.findings.add_with_cure(if is_new { Code::ChangeBlocksDrains } else { code }, &site, message, cure);
    }
}

fn selects_nothing(info: &BudgetInfo, indexes: &Indexes) -> String {
    /// Each budget that selects nothing is compared with this many pods.
    const COMPARED: usize = 2000;
    let Some(selector) = &info.budget.selector else {
        return "Without a `selector`, this budget selects no pod.".to_owned();
    };
    let mut pods = indexes.pods.pods.iter().take(COMPARED).map(|own| own.pod);
    let elsewhere = pods.find(|pod| !selector.is_empty() && selector.matches(&pod.labels));
    let hint = elsewhere
        .map(|pod| format!(" {} has such labels, in {}.", words::code(&pod.id.name), words::code(&pod.id.namespace)));
    format!("This budget selects no pod in {}.{}", words::code(&info.budget.id.namespace), hint.unwrap_or_default())
}

fn traps(inventory: &Inventory, indexes: &Indexes) -> Vec<Trap> {
    let all = &indexes.budgets.all;
    let never_allow = all.iter().filter_map(|info| allows_none(info, inventory, indexes));
    let evicted = indexes.pods.pods.iter().enumerate().filter(|(_, own)| !own.pod.is_daemon && !own.pod.is_terminating);
    let shared = evicted.filter_map(|(at, own)| match *indexes.budgets.selecting(at) {
        [first, second, ..] => Some(([first, second], own)),
        _ => None,
    });
    let overlaps = shared.unique_by(|&(pair, _)| pair).map(|(pair, Indexed { pod, workload })| {
        let [first, second] = pair.map(|id| all[id].budget);
        // A manifest is the one to mend.
        let (own, other) = if second.id.is_live() && !first.id.is_live() { (first, second) } else { (second, first) };
        let pods = workload.map_or(&pod.id, |id| inventory.workloads[id].id());
        Trap {
            code: Code::SeveralBudgets,
            key: [first, second].iter().map(|own| own.id.qualified_name()).ordered().join(" "),
            site: own.selector_site.clone(),
            message: format!(
                "The budgets {} and {} both select the pods of {}, so none of those can be evicted.",
                words::code(&other.id.name),
                words::code(&own.id.name),
                words::code(&pods.name)
            ),
            cure: Code::SeveralBudgets.cure(),
        }
    });
    never_allow.chain(overlaps).collect()
}

/// Agones' own budget is meant to allow nothing.
fn allows_none(info: &BudgetInfo, inventory: &Inventory, indexes: &Indexes) -> Option<Trap> {
    let budget = info.budget;
    let (today, evictable) = at_full_health(info, inventory, indexes);
    let (status, fault) = match today.allowed {
        0 => (today, "never allows an eviction"),
        _ => {
            let (at_minimum, _) = with_replicas(info, inventory, indexes, fewest_replicas);
            (at_minimum, "allows no eviction at its autoscaler's minimum")
        }
    };
    let is_trap = match info.pods[..] {
        [] => wording::allows_none_of_any(status.threshold),
        _ => evictable > 0 && status.allowed == 0,
    };
    (is_trap && budget.id.name != EVICTION_BUDGET).then(|| Trap {
        code: Code::BudgetAllowsNone,
        key: budget.id.qualified_name(),
        site: budget.threshold.site.clone(),
        message: format!("The budget {} {fault}: {}.", words::code(&budget.id.name), wording::at_full_health(&status)),
        cure: wording::cure(&status, has_custom_owner(info, inventory, indexes)),
    })
}

fn has_custom_owner(info: &BudgetInfo, inventory: &Inventory, indexes: &Indexes) -> bool {
    let mut owners = info.pods.iter().filter_map(|&at| indexes.pods.pods[at].workload);
    owners.any(|id| matches!(inventory.workloads[id].workload.controller, Controller::Unknown))
}

/// With no replica at all, a budget holds nothing.
fn fewest_replicas(info: &WorkloadInfo) -> usize {
    info.autoscaler.map_or(usize::MAX, |own| own.fewest.max(1)).min(info.workload.replicas.value)
}

/// With how many of its pods a drain would evict.
pub fn at_full_health<'a>(
    info: &BudgetInfo<'a>,
    inventory: &'a Inventory,
    indexes: &Indexes,
) -> (BudgetStatus<'a>, usize) {
    with_replicas(info, inventory, indexes, |owner| owner.workload.replicas.value)
}

fn with_replicas<'a>(
    info: &BudgetInfo<'a>,
    inventory: &'a Inventory,
    indexes: &Indexes,
    replicas: fn(&WorkloadInfo) -> usize,
) -> (BudgetStatus<'a>, usize) {
    let mut by_owner: FxHashMap<usize, FxHashSet<*const Pod>> = FxHashMap::default();
    let (mut pods, mut evictable, mut scales) = (0_usize, 0_usize, Vec::new());
    for &Indexed { pod, workload } in info.pods.iter().map(|&at| &indexes.pods.pods[at]) {
        match workload {
            Some(id) => _ = by_owner.entry(id).or_default().insert(pod),
            None => {
                pods += 1;
                scales.extend(pod.is_daemon.then_some(Err(OwnerWithoutScale::STATIC_POD)));
            }
        }
    }
    for (id, selected) in by_owner.into_iter().ordered_by_key(|&(id, _)| id) {
        let owner = &inventory.workloads[id];
        let most = if owner.autoscaler.is_some() { replicas(owner) } else { usize::MAX };
        let own = selected_replicas(owner, &selected).min(most);
        let is_daemon_set = owner.workload.is_daemon_set();
        if own > 0 || is_daemon_set {
            pods = pods.saturating_add(own);
            evictable = evictable.saturating_add(if is_daemon_set { 0 } else { own });
            scales.push(scale_of(owner, info.budget, replicas(owner), own));
        }
    }
    scales.extend(info.finished.first().map(|pod| Err(OwnerWithoutScale::job_of(pod))));
    let scale = scales.into_iter().try_fold(0_usize, |sum, own| Ok(sum.saturating_add(own?)));
    (BudgetStatus::new(info.budget.threshold.value, BudgetPods { pods, healthy: pods, scale }), evictable)
}

/// By its templates, or else by its running Pods, which an operator may have given further labels.
fn selected_replicas(info: &WorkloadInfo, selected: &FxHashSet<*const Pod>) -> usize {
    let is_selected = |pod: &Pod| selected.contains(&std::ptr::from_ref(pod));
    let running = info.own_pods.iter().filter(|own| !own.live.pod().is_terminating);
    let by_pods = running.filter(|own| is_selected(own.live.pod())).count();
    let (replicas, named) = (info.workload.replicas.value, info.named_replicas());
    let by_name = (0..named).filter(|&slot| is_selected(info.blueprint(slot, Revision::Current).pod)).count();
    let by_template = by_name + if is_selected(info.plain_pod()) { replicas.saturating_sub(named) } else { 0 };
    let has_own_labels = by_template == 0 && replicas > 0 && !info.is_updated();
    if info.source == WorkloadSource::Pods || info.workload.is_daemon_set() || has_own_labels {
        by_pods
    } else {
        by_template
    }
}
