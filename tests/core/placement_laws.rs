//! Laws that tie the scheduler's shortcuts, the advice and the tables to a plain placement.

use allocsim::scheduling::LossOf;
use proptest::prelude::*;

use crate::clusters::*;
use crate::support::*;

fn any_nodes() -> impl Strategy<Value = String> {
    let named = |(at, (zone, cpu)): (usize, (char, usize))| node(&format!("{zone}{at}"), cpu);
    prop::collection::vec((prop::char::range('a', 'c'), 1..5usize), 1..7)
        .prop_map(move |all| all.into_iter().enumerate().map(named).collect())
}

/// With each, how many fit does not depend on the draws.
fn any_rules() -> impl Strategy<Value = String> {
    let soft = |rules: String| rules.replace("DoNotSchedule", "ScheduleAnyway");
    let preferred = |part: &str| {
        let term = format!("{{weight: 7, podAffinityTerm: {{labelSelector: {{}}, topologyKey: {ZONE}}}}}");
        format!("affinity: {{{part}: {{preferredDuringSchedulingIgnoredDuringExecution: [{term}]}}}},")
    };
    prop::sample::select(vec![
        String::new(),
        apart(HOSTNAME),
        apart(ZONE),
        spread(ZONE, ""),
        spread(HOSTNAME, ""),
        soft(spread(ZONE, "")),
        preferred("podAffinity"),
        preferred("podAntiAffinity"),
    ])
}

/// The score of each node for the last replica, or why it is refused.
fn last_scores(text: &str, replicas: usize) -> Vec<String> {
    let table = cluster_detail(text, Some(0), Some(replicas)).unwrap().explanation.unwrap().table;
    let mut rows = Vec::from_iter(
        table.rows.iter().map(|row| format!("{} {}", row.cells[0].text, row.cells.last().unwrap().text)),
    );
    rows.sort();
    rows
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn each_replica_goes_where_a_fresh_count_would_put_it(nodes in any_nodes(), rules in any_rules(), replicas in 1..8usize) {
        let placed = placement(&(nodes.clone() + &web(replicas, &rules)));
        let hosts = |last: usize| placed.nodes.iter().flat_map(move |node| node.replicas.iter().filter(move |&&at| at < last).map(move |&at| (at, node)));
        for (replica, host) in hosts(usize::MAX) {
            let earlier: String = hosts(replica).map(|(at, node)| own_pod(&format!("p{at}"), &node.name, &rules)).collect();
            prop_assert!(placement(&(nodes.clone() + &earlier + &web(replica, &rules))).best.contains(&host.name));
        }
    }

    #[test]
    fn the_advised_nodes_are_enough_and_one_fewer_is_not(nodes in any_nodes(), rules in any_rules(), replicas in 1..30usize) {
        let text = nodes + &web(replicas, &rules);
        let mut copies = placement(&text).nodes_to_add.unwrap_or_default();
        let pending = |copies: &[_]| placement(&(text.clone() + &scenario(&format!("nodes: {{add: {}}}", serde_json::json!(copies))))).pending;
        if !copies.is_empty() {
            prop_assert_eq!(pending(&copies), 0);
            copies.iter_mut().rev().max_by_key(|one| one.count).unwrap().count -= 1;
            prop_assert!(copies.len() > 1 || pending(&copies) > 0);
        }
    }

    #[test]
    fn headroom_is_what_a_larger_workload_would_fill(nodes in any_nodes(), rules in any_rules(), replicas in 0..4usize) {
        if let Some(headroom) = placement(&(nodes.clone() + &web(replicas, &rules))).headroom {
            prop_assert_eq!(replicas + headroom.replicas, placement(&(nodes + &web(40, &rules))).schedulable);
        }
    }

    #[test]
    fn each_row_of_the_table_is_what_that_loss_does(nodes in any_nodes(), rules in any_rules(), replicas in 1..9usize) {
        let text = nodes + &web(replicas, &rules);
        let before = placement(&text);
        for loss in before.losses.unwrap() {
            let lost = if loss.of == LossOf::Zone { losing_zone(&loss.name) } else { scenario(&format!("nodes: {{lost: {{names: [{}]}}}}", loss.name)) };
            let after = placement(&(text.clone() + &lost)).after_loss.unwrap();
            prop_assert_eq!((loss.running, loss.moved, loss.limit), (before.schedulable - after.displaced, after.rescheduled, after.limit));
        }
    }
}

#[test]
fn the_seed_breaks_ties() {
    let host =
        |seed: usize| last_scores(&(nodes("a1 a2 a3", 4) + &web(1, "") + &scenario(&format!("seed: {seed}"))), 1);
    let hosts: std::collections::BTreeSet<_> = (0..20).map(host).collect();
    assert_eq!(hosts.len(), 3);
}

#[test]
fn packed_packs_and_the_others_spread() {
    let counts = |entry: &allocsim::scheduling::Scheduling| {
        let nodes = entry.placement.iter().flat_map(|placement| &placement.nodes);
        Vec::from_iter(nodes.map(|node| node.replicas.len()).filter(|&count| count > 0))
    };
    let fleets = allocsim::analyze(&example("two-fleets")).scheduling;
    assert_eq!((counts(&fleets[0]), counts(&fleets[1]).len()), (vec![12], 5));
    assert_eq!(counts(&entry(&(nodes("a1 a2 b1 b2", 64) + &web(8, "")))), [2; 4]);
}
