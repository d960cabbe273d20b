//! Laws of drains, on random small clusters.

use allocsim::drain::{DrainOutcome, DrainPlan};
use proptest::prelude::*;

use crate::clusters::*;
use crate::evictions::*;
use crate::support::*;

fn any_cluster() -> impl Strategy<Value = String> {
    let named = |(at, (zone, cpu)): (usize, (char, usize))| node(&format!("{zone}{at}"), cpu);
    let nodes = prop::collection::vec((prop::char::range('a', 'b'), 1..4usize), 2..5);
    let rules = prop::sample::select(vec![String::new(), apart(HOSTNAME), spread(ZONE, "")]);
    (nodes, 1..5usize, rules, any::<bool>()).prop_map(move |(nodes, replicas, rules, has_disks)| {
        let (kind, claims) = if has_disks { ("StatefulSet", CLAIMS) } else { ("Deployment", "") };
        let web = workload(kind, "web", &format!("replicas: {replicas}, {claims}"), &(requesting("1") + &rules));
        nodes.into_iter().enumerate().map(named).collect::<String>() + &web
    })
}

fn any_budget() -> impl Strategy<Value = String> {
    let field = prop::sample::select(vec!["minAvailable", "maxUnavailable"]);
    (field, prop::sample::select(vec!["0", "1", "2", "50%", "100%"]))
        .prop_map(|(field, amount)| budget(&format!("{field}: {amount}")))
}

fn any_plan() -> impl Strategy<Value = String> {
    prop::sample::select(vec![
        upgrading(0),
        upgrading(1),
        scenario(&format!("nodes: {{drain: {{matchLabels: {{{ZONE}: a}}}}}}")),
    ])
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn without_a_budget_nothing_is_blocked(cluster in any_cluster(), plan in any_plan()) {
        prop_assert!(drains(&(cluster + &plan)).iter().all(|own| own.outcome != DrainOutcome::Blocked));
    }

    #[test]
    fn a_plan_goes_in_name_order_and_stops_where_it_is_blocked(
        cluster in any_cluster(), budget in any_budget(), plan in any_plan(),
    ) {
        let all = drains(&(cluster + &budget + &plan));
        prop_assert!(all.is_sorted_by_key(|own| &own.node));
        if let Some((last, earlier)) = all.split_last() {
            prop_assert!(earlier.iter().all(|own| own.blockers.is_empty()));
            prop_assert!(all.len() == last.planned || last.outcome == DrainOutcome::Blocked);
        }
    }

    #[test]
    fn a_fix_that_is_said_to_complete_does_once_it_is_applied(
        cluster in any_cluster(), budget in any_budget(), plan in any_plan(),
    ) {
        let text = cluster + &budget + &plan;
        let last = drains(&text).pop().filter(|last| last.plan != DrainPlan::Alone);
        for fix in last.iter().flat_map(|last| &last.fixes).filter(|fix| fix.completes) {
            prop_assert!(last_drain(&with_fix(&text, fix)).completes, "{}\n{text}", fix.text);
        }
    }
}
