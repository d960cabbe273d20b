//! Which pods each PodDisruptionBudget selects.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::kube::disruption_budget::DisruptionBudget;
use crate::kube::live_pod::FinishedPod;
use crate::limits;
use crate::scheduler::{OverBudget, PodIndex, WorkBudget};
use crate::store::Store;

/// A budget's place among all.
pub type BudgetId = usize;

pub struct BudgetInfo<'a> {
    pub budget: &'a DisruptionBudget,
    /// By their places in the index.
    pub pods: Vec<usize>,
    /// The finished Pods of Jobs. They keep it from having a scale, as running ones do.
    pub finished: Vec<&'a FinishedPod>,
}

#[derive(Default)]
pub struct Budgets<'a> {
    /// In input order.
    pub all: Vec<BudgetInfo<'a>>,
    /// The first that is left out for the limit on work.
    pub past_limit: Option<&'a DisruptionBudget>,
    /// For each pod of the index. Empty without any budget.
    of_pods: Vec<Vec<BudgetId>>,
}

impl<'a> Budgets<'a> {
    pub(super) fn new(store: &'a Store, index: &PodIndex) -> Self {
        let (mut budgets, written) = (Self::default(), store.all::<DisruptionBudget>());
        if written.is_empty() {
            return budgets;
        }
        budgets.of_pods = vec![Vec::new(); index.pods.len()];
        let mut finished: FxHashMap<&str, Vec<&FinishedPod>> = FxHashMap::default();
        for pod in store.all::<FinishedPod>() {
            if pod.owner.as_ref().is_some_and(|owner| owner.kind == "Job") {
                finished.entry(&pod.id.namespace).or_default().push(pod);
            }
        }
        let work = WorkBudget::new(limits::BUDGET_CHECKS);
        for budget in written {
            let finished = finished.get(&*budget.id.namespace).map_or(&[][..], Vec::as_slice);
            let Ok(info) = BudgetInfo::new(budget, index, finished, &work) else {
                budgets.past_limit = Some(budget);
                break;
            };
            info.pods.iter().for_each(|&pod| budgets.of_pods[pod].push(budgets.all.len()));
            budgets.all.push(info);
        }
        budgets
    }

    /// Those that select this pod of the index.
    pub fn selecting(&self, indexed: usize) -> &[BudgetId] {
        self.of_pods.get(indexed).map_or(&[], Vec::as_slice)
    }
}

impl<'a> BudgetInfo<'a> {
    fn new(
        budget: &'a DisruptionBudget,
        index: &PodIndex,
        finished: &[&'a FinishedPod],
        work: &WorkBudget,
    ) -> Result<Self, OverBudget> {
        let Some(selector) = &budget.selector else {
            return Ok(Self { budget, pods: Vec::new(), finished: Vec::new() });
        };
        let mut pods = index.candidates(Some(selector), Some(&budget.id.namespace), selector.size(), work)?;
        pods.retain(|&pod| selector.matches(&index.pods[pod].pod.labels));
        work.spend(finished.len(), (1 + selector.size()) * WorkBudget::COMPARISON)?;
        let finished = finished.iter().copied().filter(|pod| selector.matches(&pod.labels)).collect_vec();
        Ok(Self { budget, pods, finished })
    }
}
