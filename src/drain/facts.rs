//! What a diff compares of drains.

use super::report::{BlockReason, Drain, DrainOutcome, DrainPlan};
use crate::answer::{FactValue, Facts, Harm};

/// Which node holds a pod is partly chance, so lone drains are compared by what blocks them, and not node by node.
pub fn add(drain: &Drain, facts: &mut Facts) {
    facts.about_shared("Drains");
    for budget in &drain.budgets {
        let is_blocked = drain.blocking_budgets().any(|own| own == *budget);
        let value = if is_blocked { "blocks a drain" } else { "lets its pods go" };
        facts.rate(format!("the budget {budget}"), FactValue::Text(value.to_owned()), Harm::Error, is_blocked.into());
    }
    for blocker in drain.blockers.iter().filter(|own| own.reason != BlockReason::Budget) {
        let aspect = match blocker.reason {
            BlockReason::Unmanaged => format!("the Pod {}", blocker.qualified_name()),
            BlockReason::SeveralBudgets => format!("several budgets on one pod in {}", blocker.namespace),
            _ => format!("the unreachable node {}", drain.node),
        };
        facts.rate(aspect, FactValue::Present("blocks a drain".to_owned()), Harm::Error, 1.0);
    }
    if drain.stranded > 0 {
        let value = FactValue::Present("are left without a node".to_owned());
        facts.rate("pods that a drain preempts", value, Harm::Loss, 1.0);
    }
    if drain.plan == DrainPlan::Alone {
        // Its budget then blocks the next node.
        for wait in drain.waits.iter().filter(|wait| wait.has_budget) {
            facts.rate(
                format!("pods of {}", wait.workload),
                FactValue::Present("wait after a drain".to_owned()),
                Harm::Warning,
                1.0,
            );
        }
        return;
    }
    let (value, harm) = match drain.outcome {
        DrainOutcome::Blocked => ("is blocked", 2.0),
        _ if drain.completes => ("finishes", 0.0),
        _ => ("leaves pods waiting", 1.0),
    };
    facts.rate(format!("the {}", drain.plan.noun()), FactValue::Text(value.to_owned()), Harm::Loss, harm);
}
