//! What the controls of the budgets and of the plan show.

use super::report::{DrainPlan, FixedObject};
use super::section;
use crate::agones::fleet::{EVICTION_BUDGET, SAFE_TO_EVICT};
use crate::answer::Target;
use crate::base::{Location, Ordered, apply, exchanged, words};
use crate::cluster::{BudgetInfo, Indexes, WorkloadInfo, WorkloadSource};
use crate::kube::Labels;
use crate::kube::disruption_budget::Threshold;
use crate::kube::workload::Controller;
use crate::placement::budgets::{self, wording};
use crate::placement::workloads::Workloads;

/// Of the budgets, and of the workloads without one.
const LISTED: usize = 8;

#[apply(exchanged)]
pub struct DrainForm {
    pub plan: DrainPlan,
    /// The plan's `matchLabels`.
    pub labels: Labels,
    /// Its `names`.
    pub names: Vec<String>,
    /// How many nodes the Scenario adds.
    pub added_nodes: usize,
    pub budgets: Vec<BudgetForm>,
    pub more_budgets: usize,
    /// The workloads that could have a budget, and have none.
    pub unguarded: Vec<FixedObject>,
    pub more_unguarded: usize,
}

#[apply(exchanged)]
pub struct BudgetForm {
    pub target: Target,
    /// Whether `amount` is its `minAvailable`, and not its `maxUnavailable`.
    pub is_minimum: bool,
    /// Empty if it has neither.
    pub amount: String,
    pub always_allows_unhealthy: bool,
    /// What it allows with every replica Ready.
    pub summary: String,
    pub allows_any: bool,
    pub location: Location,
}

impl DrainForm {
    /// Of many budgets, it lists those that allow no eviction and the `wanted` ones. Each is `namespace/name`.
    pub(super) fn new(workloads: &Workloads, indexes: &Indexes, wanted: &[String]) -> Self {
        let (plan, all) = (workloads.what_if.nodes.plan.as_ref(), &indexes.budgets.all);
        let is_wanted = |form: &BudgetForm| wanted.contains(&form.name());
        let forms = all.iter().map(|info| BudgetForm::new(info, workloads, indexes));
        let forms = forms.filter(|form| all.len() <= LISTED || is_wanted(form) || !form.allows_any).enumerate();
        // In the input's order, so that no edit moves a control away from under the pointer.
        let listed = forms.ordered_by_key(|(_, form)| !is_wanted(form)).take(LISTED).ordered_by_key(|(at, _)| *at);
        let budgets: Vec<BudgetForm> = listed.map(|(_, form)| form).collect();
        let is_unguarded = |info: &&WorkloadInfo| {
            can_have_budget(info) && indexes.budgets.selecting(indexes.pods.place(info.plain_pod())).is_empty()
        };
        let unguarded = workloads.inventory.workloads.iter().filter(is_unguarded);
        Self {
            plan: section::kind_of(plan),
            labels: plan.and_then(|plan| plan.nodes.labels.as_ref()).map(|own| own.value.clone()).unwrap_or_default(),
            names: plan.iter().flat_map(|plan| plan.nodes.names.keys()).cloned().collect(),
            added_nodes: workloads.added_nodes.len(),
            more_budgets: all.len() - budgets.len(),
            budgets,
            more_unguarded: unguarded.clone().count().saturating_sub(LISTED),
            unguarded: unguarded
                .take(LISTED)
                .map(|info| FixedObject::of(info.id(), info.workload.component.clone()))
                .collect(),
        }
    }
}

fn can_have_budget(info: &WorkloadInfo) -> bool {
    let is_pasted = info.source != WorkloadSource::Pods && info.workload.replicas.value > 0;
    match info.workload.controller {
        Controller::Deployment | Controller::ReplicaSet | Controller::StatefulSet(_) => is_pasted,
        Controller::Operator => is_pasted && info.plain_pod().labels.text(SAFE_TO_EVICT) == Some("false"),
        _ => false,
    }
}

impl BudgetForm {
    /// As `namespace/name`.
    pub fn name(&self) -> String {
        format!("{}/{}", self.target.namespace, self.target.name)
    }

    fn new(info: &BudgetInfo, workloads: &Workloads, indexes: &Indexes) -> Self {
        let (budget, (status, _)) = (info.budget, budgets::at_full_health(info, &workloads.inventory, indexes));
        let summary = match status.allowed {
            _ if status.healthy == 0 && status.unscaled.is_none() => "It selects no pod.".to_owned(),
            0 if budget.id.name == EVICTION_BUDGET => "No game server that is never safe to evict may go.".to_owned(),
            0 => format!("No pod may ever go: {}.", wording::at_full_health(&status)),
            allowed => {
                format!("{} of {} may go at a time.", words::number(allowed), words::count(status.healthy, "pod"))
            }
        };
        Self {
            target: Target::of(&budget.id),
            is_minimum: matches!(status.threshold, Threshold::MinAvailable(_)),
            amount: match status.threshold {
                Threshold::MinAvailable(amount) | Threshold::MaxUnavailable(amount) => amount.to_string(),
                Threshold::Neither => String::new(),
            },
            always_allows_unhealthy: budget.always_allows_unhealthy,
            summary,
            allows_any: status.allowed > 0,
            location: budget.threshold.site.locate(),
        }
    }
}
