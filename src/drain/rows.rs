//! From how each drain has ended to its row of the Report.

use super::drained::{Drained, HeldPod, Obstruction, WaitingPods};
use super::kubectl::EvictionHold;
use super::report::{BlockReason, Drain, DrainBlocker, DrainPlan, Wait};
use crate::answer::Verdict;
use crate::base::words;
use crate::cluster::{Blocker, Cluster, Denial};
use crate::placement::budgets::wording;

/// Of the pods that one budget holds.
const PODS: usize = 5;
/// Of the workloads that wait after one drain.
const WAITS: usize = 20;

/// What the drain itself tells. The rest of the row is left empty.
pub fn row(cluster: &Cluster, drained: &Drained, plan: DrainPlan, planned: usize) -> Drain {
    let (ending, budgets) = (drained.ending(), &cluster.indexes.budgets.all);
    Drain {
        node: drained.node.name().to_owned(),
        plan,
        planned,
        is_asked_for: false,
        summary: String::new(),
        verdict: Verdict::default(),
        as_simulated: None,
        details: Vec::new(),
        unchecked: Vec::new(),
        outcome: ending.outcome,
        blockers: drained.obstructions.iter().map(|own| blocker(cluster, own)).collect(),
        waiting: ending.waiting,
        waits: waits(cluster, &drained.waiting),
        completes: false,
        waits_at_end: Vec::new(),
        evicted: drained.gone.len(),
        made_room: drained.made_room.clone(),
        stranded: drained.stranded,
        failed_jobs: drained.failed_jobs.iter().map(|&id| cluster.info(id).id().qualified_name()).collect(),
        budgets: drained.budgets.iter().map(|&id| budgets[id].budget.id.qualified_name()).collect(),
        game_servers: drained.servers.clone(),
        fixes: Vec::new(),
        luck: None,
        run: 0,
        scale_down: None,
        location: drained.node.id.locate(),
    }
}

pub fn waits(cluster: &Cluster, waiting: &[WaitingPods]) -> Vec<Wait> {
    waiting.iter().take(WAITS).map(|own| wait(cluster, own)).collect()
}

fn wait(cluster: &Cluster, WaitingPods { workload, pods, blocker, name }: &WaitingPods) -> Wait {
    let info = cluster.info(*workload);
    let component = info.workload.component.as_ref().map(|name| format!("/{name}")).unwrap_or_default();
    let blocker = blocker.as_ref().unwrap_or(&Blocker::Paused);
    Wait {
        workload: info.id().qualified_name() + &component,
        pods: *pods,
        has_budget: !cluster.indexes.budgets.selecting(cluster.indexes.pods.place(info.plain_pod())).is_empty(),
        pod: name.clone(),
        limit: blocker.limit(),
        reason: blocker.reason(),
        event: blocker.event(),
    }
}

fn blocker(cluster: &Cluster, obstruction: &Obstruction) -> DrainBlocker {
    let HeldPod { name, pod: first, .. } = &obstruction.pods[0];
    let (namespace, pod) = (&first.id.namespace, words::code(name));
    let budget = |&id: &usize| cluster.indexes.budgets.all[id].budget;
    let evicting = format!("error when evicting pods/\"{name}\" -n \"{namespace}\"");
    let (reason, summary, kubectl) = match (obstruction.hold, &obstruction.status) {
        (EvictionHold::Denied(Denial::Budget(id)), Some(status)) => (
            BlockReason::Budget,
            format!(
                "The budget {} keeps {}: {}.",
                words::code(&budget(&id).id.name),
                held(obstruction),
                wording::arithmetic(status)
            ),
            Some(format!(
                "{evicting} (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget."
            )),
        ),
        (EvictionHold::Denied(_), _) => (
            BlockReason::SeveralBudgets,
            format!(
                "The budgets {} each select {pod}, so it cannot be evicted.",
                words::and(obstruction.budgets.iter().map(|id| words::code(&budget(id).id.name)))
            ),
            Some(format!(
                "{evicting}: This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
            )),
        ),
        (EvictionHold::Unmanaged, _) => (
            BlockReason::Unmanaged,
            format!("The Pod {pod} has no controller, so kubectl evicts nothing without `--force`."),
            Some(format!(
                "cannot delete Pods that declare no controller (use --force to override): {namespace}/{name}"
            )),
        ),
        (EvictionHold::Unreachable, _) => {
            (BlockReason::Unreachable, format!("{pod} stays terminating, since the node is unreachable."), None)
        }
    };
    let own_budget = obstruction.budgets.first().map(budget).filter(|_| reason == BlockReason::Budget);
    DrainBlocker {
        reason,
        namespace: namespace.clone(),
        name: own_budget.map_or(name, |own| &own.id.name).clone(),
        pods: obstruction.pods.iter().take(PODS).map(|own| own.name.clone()).collect(),
        more_pods: obstruction.pods.len().saturating_sub(PODS),
        summary,
        cause: obstruction.cause.as_ref().map(|cause| wait(cluster, cause)),
        kubectl,
        location: own_budget.map_or_else(|| first.id.site(), |own| own.threshold.site.clone()).locate(),
    }
}

/// "`db-1`", "`web-a` and 2 more pods".
fn held(obstruction: &Obstruction) -> String {
    let first = words::code(&obstruction.pods[0].name);
    match &obstruction.pods[1..] {
        [] => first,
        [second] => format!("{first} and {}", words::code(&second.name)),
        others => format!("{first} and {}", words::count(others.len(), "more pod")),
    }
}
