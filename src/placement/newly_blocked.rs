//! The budgets that a change leaves with no pod to spare, because some replica is not Ready.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::budgets::{self, wording};
use super::questions::{Depth, PlacementAnswers, Script};
use super::what_if::PlacementWhatIf;
use super::workloads::Workloads;
use crate::agones::fleet::EVICTION_BUDGET;
use crate::answer::Run;
use crate::base::words;
use crate::cluster::{Cluster, Indexes};
use crate::diagnostic::Code;
use crate::kubeblocks::Operator;
use crate::scheduler::WorkBudget;
use crate::store::Store;

pub fn check(workloads: &Workloads, indexes: &Indexes, answers: &PlacementAnswers, run: &mut Run) {
    let inventory = &workloads.inventory;
    let Some(before) = inventory.store.before() else { return };
    let blocking = answers.blocking_budgets.iter().map(|(id, status)| (&indexes.budgets.all[*id], status));
    // One that allows nothing even at full health has a finding already.
    let blocking = blocking.filter(|(info, _)| budgets::at_full_health(info, inventory, indexes).0.allowed > 0);
    let blocking = blocking.filter(|(info, _)| info.budget.id.name != EVICTION_BUDGET).collect_vec();
    if blocking.is_empty() {
        return;
    }
    let earlier = blocking_in(before, workloads.what_if, run);
    for (info, status) in blocking.into_iter().filter(|(info, _)| !earlier.contains(&info.budget.id.qualified_name())) {
        let name = words::code(&info.budget.id.name);
        let message = format!("The budget {name} allows no eviction: {}.", wording::arithmetic(status));
        let cure = "Get every replica Ready first, or loosen the budget.";
        run.findings.add_with_cure(Code::ChangeBlocksDrains, &info.budget.threshold.site, message, cure);
    }
}

/// Each as `namespace/name`.
fn blocking_in(store: &Store, what_if: &PlacementWhatIf, run: &mut Run) -> FxHashSet<String> {
    let quiet = &mut Run::check_only();
    let workloads = Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), quiet);
    let indexes = Indexes::new(&workloads.inventory);
    let mut cluster = Cluster::new(&workloads.inventory, &indexes, WorkBudget::new(0));
    let answers = PlacementAnswers::new(&mut cluster, Script::new(&workloads), Depth::FirstRun, quiet);
    run.work.add(quiet.work);
    let blocking = answers.into_iter().flat_map(|answers| answers.blocking_budgets);
    blocking.map(|(id, _)| indexes.budgets.all[id].budget.id.qualified_name()).collect()
}
