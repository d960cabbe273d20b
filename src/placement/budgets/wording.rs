//! A budget's arithmetic, in words.

use crate::base::words;
use crate::cluster::{BudgetStatus, OwnerWithoutScale};
use crate::kube::disruption_budget::Threshold;
use crate::kube::int_or_percent::IntOrPercent;

/// Whether it allows nothing, however many pods it has.
pub fn allows_none_of_any(threshold: Threshold) -> bool {
    match threshold {
        Threshold::MinAvailable(least) => least == IntOrPercent::Percent(100),
        Threshold::MaxUnavailable(most) => most.is_zero(),
        Threshold::Neither => true,
    }
}

/// As a clause: "`minAvailable: 67%` of 3 wants 3 Ready".
fn demand(&BudgetStatus { threshold, wanted, expected, .. }: &BudgetStatus) -> String {
    let [wanted, all] = [wanted, expected].map(words::number);
    match threshold {
        Threshold::MinAvailable(IntOrPercent::Pods(_)) => format!("`{threshold}` wants {wanted} Ready"),
        _ => format!("`{threshold}` of {all} wants {wanted} Ready"),
    }
}

/// Why it has no numbers to go by, as a clause.
fn fault(status: &BudgetStatus) -> Option<String> {
    let threshold = status.threshold;
    Some(match status.unscaled {
        _ if threshold == Threshold::Neither => "it has neither `minAvailable` nor `maxUnavailable`".to_owned(),
        Some(OwnerWithoutScale::STATIC_POD) => format!("`{threshold}` needs a scale, and a static Pod has none"),
        Some(OwnerWithoutScale { kind, name }) => {
            format!(
                "`{threshold}` needs a scale, and the {} {} has none",
                words::without_backticks(kind),
                words::code(name)
            )
        }
        None if status.expected == 0 && status.healthy > 0 => {
            format!("`{threshold}` needs a scale, and its pods have no controller")
        }
        None => return None,
    })
}

/// Why it allows nothing with every replica Ready, as a clause.
pub fn at_full_health(status: &BudgetStatus) -> String {
    fault(status).unwrap_or_else(|| match status.healthy {
        0 => format!("`{}` leaves no pod to spare", status.threshold),
        1 => format!("{}, and there is only 1", demand(status)),
        pods => format!("{}, and there are only {}", demand(status), words::number(pods)),
    })
}

/// As a clause: "`minAvailable: 2` wants 2 Ready, and 2 are".
pub fn arithmetic(status: &BudgetStatus) -> String {
    let are = words::agree(status.healthy, "is", "are");
    fault(status).unwrap_or_else(|| format!("{}, and {} {are}", demand(status), words::number(status.healthy)))
}

pub fn cure(status: &BudgetStatus, has_custom_owner: bool) -> &'static str {
    match status.unscaled {
        Some(_) => "Narrow its `selector`, or give it a whole number in `minAvailable`.",
        None if has_custom_owner => "If an operator has made it, ask how that moves these pods.",
        None if status.healthy < status.expected => "Let its `selector` take in every replica.",
        None if allows_none_of_any(status.threshold) => "Use `maxUnavailable: 1`.",
        None => "Use `maxUnavailable: 1`, or run another replica.",
    }
}
