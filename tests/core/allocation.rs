//! Allocation's traps, and the allocator against a model that sorts for every batch.

use std::cmp::Reverse;

use allocsim::analyze;
use proptest::prelude::*;

use crate::support::*;

const FILL: &str = "counters: {rooms: {action: Increment, amount: 1}}";
const ROOMY_THEN_READY: &str = "selectors: [{gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}, {}]";

fn rooms(name: &str, state: &str, node: &str, count: i64, capacity: i64) -> String {
    server(name, state, &format!("{node}, counters: {{rooms: {{count: {count}, capacity: {capacity}}}}}"))
}

#[test]
fn each_trap_is_on_its_text() {
    let one = rooms("a", "Ready", "n1", 1, 5);
    let spread = one.clone() + &rooms("b", "Ready", "n2", 1, 5);
    let full_list = server("a", "Ready", "n1, lists: {players: {capacity: 1, values: [old]}}");
    let by_rooms = "priorities: [{type: Counter, key: rooms}]";
    let burst = scenario("requests: 2, batchSize: 2");
    let reuse = format!("{ROOMY_THEN_READY}, {FILL}");
    for (spec, others, wanted) in [
        (&*reuse, spread.clone(), &[][..]),
        ("scheduling: Distributed", spread.clone(), &["distributed-ignores-nodes scheduling: Distributed"]),
        (by_rooms, spread.clone(), &["packed-priorities type: Counter"]),
        (
            "scheduling: Packed",
            spread.clone() + &server("c, namespace: other", "Ready", "n2"),
            &["foreign-servers scheduling: Packed"],
        ),
        (by_rooms, one.clone() + &rooms("b", "Ready", "n1", 2, 50), &["priority-compares-free type: Counter"]),
        ("required: {counters: {rooms: {maxCount: 0}}}", one.clone(), &["zero-maximum maxCount: 0"]),
        ("preferred: [{}]", one.clone(), &["preferred-fallback preferred"]),
        ("selectors: [{}], required: {matchLabels: {a: b}}", one.clone(), &["hidden-selectors required"]),
        ("required: {matchLabel: {a: b}}", one.clone(), &["ignored-field matchLabel"]),
        (&format!("required: {{gameServerState: Allocated}}, {FILL}"), one.clone(), &["unguarded-action rooms"]),
        ("counters: {rooms: {action: Add, amount: 1}}", one.clone(), &["skipped-action action: Add"]),
        ("counters: {seats: {capacity: 1}}", one.clone(), &["skipped-action seats"]),
        ("lists: {players: {capacity: 1001}}", full_list.clone(), &["skipped-action capacity: 1001"]),
        (
            "counters: {rooms: {action: Increment, amount: 9223372036854775807}}",
            one.clone(),
            &["wrapping-increment rooms"],
        ),
        ("lists: {players: {addValues: [new], deleteValues: [old]}}", full_list, &["add-before-delete players"]),
        (&reuse, one.clone() + &burst, &["taken-in-batch name: join"]),
        (&reuse, one.clone() + &rooms("b", "Ready", "n1", 1, 5) + &burst, &["burst-opens-servers name: join"]),
        (
            "",
            spread + &server("c", "Ready", "n1") + &server("d", "Ready", "n2") + &burst,
            &["burst-spreads name: join"],
        ),
    ] {
        assert_findings(&(request(spec) + &others), wanted);
    }
}

#[test]
fn every_server_gets_its_reason() {
    let servers = [
        ("a", "Ready", "n1"),
        ("b", "Ready", "n1"),
        ("c", "Ready", "n2"),
        ("d", "Allocated", "n1"),
        ("e", "Error", "n1"),
    ];
    let text: String = servers.map(|(name, state, node)| server(name, state, node)).concat();
    let allocation = analyze(&(text + &request(""))).allocations.remove(0);
    assert_eq!(
        allocation.verdicts.iter().map(|verdict| verdict.reason.as_str()).collect::<Vec<_>>(),
        [
            "picked",
            "its name sorts after a",
            "its node has 0 Allocated, against 1 for a",
            "fails state Ready",
            "neither Ready nor Allocated"
        ]
    );
}

#[derive(Clone, Copy, Debug)]
struct Modelled {
    allocated: bool,
    node: u8,
    count: i64,
    capacity: i64,
}

/// The matches of the first selector that has any, best first. `sign` is 1 for Ascending, -1 for Descending or 0.
fn ranked(servers: &[Modelled], taken: &[usize], packed: bool, sign: i64) -> Vec<usize> {
    let left = |test: fn(&Modelled) -> bool| -> Vec<usize> {
        (0..servers.len()).filter(|at| !taken.contains(at) && test(&servers[*at])).collect()
    };
    let mut matches = left(|server| server.allocated && server.count < server.capacity);
    if matches.is_empty() {
        matches = left(|server| !server.allocated);
    }
    matches.sort_by_key(|&at| {
        let on_node = |allocated| {
            servers
                .iter()
                .filter(|other| packed && (other.node, other.allocated) == (servers[at].node, allocated))
                .count()
        };
        (Reverse((on_node(true), on_node(false))), sign * (servers[at].capacity - servers[at].count), at)
    });
    matches
}

fn modelled() -> impl Strategy<Value = Modelled> {
    (prop::bool::weighted(0.3), 0..5_u8, 0..3_i64, 1..4_i64).prop_map(|(allocated, node, count, capacity)| Modelled {
        allocated,
        node,
        count,
        capacity,
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_allocator_agrees_with_sorting_every_time(mut servers in prop::collection::vec(modelled(), 0..24), packed: bool, sign in -1..=1_i64, batch in 1..6_usize) {
        let write = |(at, one): (usize, &Modelled)| rooms(&format!("s{at:02}"), if one.allocated { "Allocated" } else { "Ready" }, &format!("n{}", one.node), one.count, one.capacity);
        let text: String = servers.iter().enumerate().map(write).collect();
        let priorities = ["{type: Counter, key: rooms, order: Descending}", "", "{type: Counter, key: rooms}"][(sign + 1) as usize];
        let spec = format!("{ROOMY_THEN_READY}, {FILL}, priorities: [{priorities}], scheduling: {}", if packed { "Packed" } else { "Distributed" });
        let allocation = analyze(&(text + &request(&spec) + &scenario(&format!("requests: 40, batchSize: {batch}")))).allocations.remove(0);
        prop_assert_eq!(allocation.picks.len(), 40);
        for picks in allocation.picks.chunks(batch) {
            let mut taken = Vec::new();
            for pick in picks {
                let (pick, matches) = (pick.as_ref().map(|name| name[1..].parse().unwrap()), ranked(&servers, &taken, packed, sign));
                match pick {
                    Some(pick) if !packed && sign == 0 => prop_assert!(matches.contains(&pick)),
                    _ => prop_assert_eq!(pick, matches.first().copied()),
                }
                taken.extend(pick);
            }
            for at in taken {
                servers[at] = Modelled { allocated: true, count: servers[at].capacity.min(servers[at].count + 1), ..servers[at] };
            }
        }
        for (name, after) in allocation.after.iter() {
            prop_assert_eq!(after.counters.get("rooms").unwrap().count.0, servers[name[1..].parse::<usize>().unwrap()].count);
        }
    }
}
