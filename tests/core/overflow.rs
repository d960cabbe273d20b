//! Overflow's traps, who belongs to a set, and what its servers add up to.

use allocsim::{Code, Int, analyze};

use crate::support::*;

const MARKS: &str = "allocationOverflow: {labels: {drain: now}}";
const OF_FLEET: &str = "labels: {agones.dev/fleet: arena}, ownerReferences: [{uid: f, controller: true}]";
const OF_SET: &str = "labels: {agones.dev/gameserverset: set}, ownerReferences: [{uid: s, controller: true}]";

fn fleet(spec: &str) -> String {
    group("Fleet", "arena, uid: f", spec)
}

fn set(spec: &str) -> String {
    group("GameServerSet", &format!("set, uid: s, {OF_FLEET}"), &format!("replicas: 1, {spec}"))
}

fn member(name: &str, state: &str, node: &str) -> String {
    server(&format!("{name}, {OF_SET}"), state, node)
}

#[test]
fn each_trap_is_on_its_text() {
    let packed = set(&format!("scheduling: Packed, {MARKS}"));
    let two = member("b", "Allocated", "n1") + &member("c", "Allocated", "n2");
    for (text, wanted) in [
        (packed.clone() + &two, &[][..]),
        (fleet(MARKS) + &set(""), &["overflow-not-copied allocationOverflow"]),
        (set(MARKS), &["overflow-marks-oldest spec"]),
        (fleet("allocationOverflow: {}"), &["overflow-already-matches allocationOverflow"]),
        (
            packed.clone() + &two + &member("a, deletionTimestamp: 2026-01-01T00:00:00Z", "Allocated", "n0"),
            &["overflow-marks-deleted deletionTimestamp: 2026-01-01T00:00:00Z"],
        ),
        (packed.clone() + &two + &member("a", "Ready", "n1"), &["overflow-race allocationOverflow"]),
        (packed.replace("now", "right now"), &["overflow-refused-marks allocationOverflow"]),
        (packed.replace("uid: s", "uid: other") + &two, &["not-a-member name: set"]),
        (packed.replace("kind", "status: {allocatedReplicas: 9}, kind") + &two, &["stale-status allocatedReplicas: 9"]),
    ] {
        assert_findings(&text, wanted);
    }
}

#[test]
fn a_set_without_a_uid_has_no_members() {
    let text = (set(MARKS) + &member("a", "Allocated", "n1")).replace("uid: s, ", "");
    assert_eq!(analyze(&text).overflow[0].allocated, 0);
}

#[test]
fn only_the_active_set_takes_the_fleets_order() {
    let order = |set: String| analyze(&(fleet("scheduling: Packed") + &set)).overflow.remove(0).order;
    assert_eq!(order(set(MARKS)), "Packed: emptiest node, then name");
    assert_eq!(order(set(MARKS).replace("game}", "old}")), "Distributed: oldest");
}

#[test]
fn marks_move_servers_out_of_a_selector() {
    let overflow = analyze(&example("overflow")).overflow.remove(0);
    assert_eq!(overflow.sum, "7 allocated − 3 replicas − 1 already marked = 3 to mark");
    assert_eq!(overflow.marked, ["arena-e", "arena-f", "arena-a"]);
    assert_eq!(
        overflow.candidates[0].summary(),
        "The request join has 6 candidates before the scale-down, and 3 after."
    );
}

#[test]
fn a_server_that_two_owners_mark_leaves_a_selector_once() {
    let orphan = group("GameServerSet", "set, uid: s", &format!("replicas: 0, scheduling: Packed, {MARKS}"));
    let shared = member("a", "Allocated", "n1").replace("labels: {", "labels: {agones.dev/fleet: arena, ");
    let undrained =
        "selectors: [{gameServerState: Allocated, matchExpressions: [{key: drain, operator: DoesNotExist}]}]";
    let report = analyze(&(fleet(MARKS) + &orphan + &shared + &request(undrained)));
    assert_eq!(report.overflow.iter().flat_map(|overflow| &overflow.marked).collect::<Vec<_>>(), ["a", "a"]);
    assert!(report.diagnostics.iter().any(|finding| finding.code == Code::NoCandidatesLeft));
}

#[test]
fn a_tie_across_the_cut_is_shown_as_one() {
    let text = set(MARKS) + &member("a", "Allocated", "n1") + &member("b", "Allocated", "n1");
    assert_eq!(analyze(&text).overflow[0].summary, "At 1 replica, any 1 of a and b is marked.");
}

#[test]
fn totals_saturate_and_count_players_of_running_servers_only() {
    let status = "n1, players: {count: 2, capacity: 8}, counters: {rooms: {count: 1, capacity: 9223372036854775807}}";
    let states = [("a", "Ready"), ("b", "Reserved"), ("c", "Allocated"), ("d", "Starting"), ("e", "Shutdown")];
    let servers = states.map(|(name, state)| member(name, state, status)).concat();
    let report = analyze(&(set("") + &group("Fleet", "empty", "") + &fleet("") + &servers));
    assert_eq!(report.totals.iter().map(|totals| totals.servers).collect::<Vec<_>>(), [4, 0, 4]);
    let (rooms, players) =
        (report.totals[2].counters.get("rooms").unwrap(), report.totals[2].players.as_ref().unwrap());
    assert_eq!([rooms.count, rooms.capacity, rooms.allocated_count], [4, i64::MAX, 1].map(Int));
    assert_eq!([players.count, players.capacity, players.allocated_count], [6, 24, 2].map(Int));
}

#[test]
fn below_the_ready_servers_those_are_deleted_and_the_candidates_follow() {
    let ready = ["a", "b", "c"].map(|name| member(name, "Ready", "n1")).concat();
    let overflow = analyze(&(set(MARKS) + &ready + &request("selectors: [{}]"))).overflow.remove(0);
    assert_eq!(overflow.details, ["2 servers without a match are deleted."]);
    assert_eq!((overflow.candidates[0].before, overflow.candidates[0].after), (3, 1));
}
