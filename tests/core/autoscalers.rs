//! What a Fleet's next sync says in words, and what else follows from it.

use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::{Options, analyze};

use crate::fleets::*;
use crate::support::told;
use crate::support::*;

fn reason(text: &str) -> String {
    analyze(text).fleets.remove(0).autoscaler.unwrap().reason
}

#[test]
fn the_arithmetic_is_in_words() {
    let busy = with_status(&fleet(""), "replicas: 12, allocatedReplicas: 12");
    for (policy, wanted) in [
        (buffer(5, "maxReplicas: 15"), "12 allocated + 5 buffer = 17, capped at 15 by maxReplicas"),
        (buffer(5, "minReplicas: 20, maxReplicas: 50"), "12 allocated + 5 buffer = 17, raised to 20 by minReplicas"),
        (buffer("25%", "minReplicas: 1, maxReplicas: 50"), "12 allocated ÷ (100% − 25% buffer) = 16"),
        (
            with_fallback(&schedule("between: {start: 2027-01-01T00:00:00Z}")),
            "12 allocated + 2 buffer = 14, by the entry `base`",
        ),
        ("type: Webhook, webhook: {url: 'http://a'}".to_owned(), "what its Webhook policy answers cannot be known"),
    ] {
        assert_eq!(reason(&(busy.clone() + &autoscaler(&policy))), wanted);
    }
    let rooms = autoscaler("type: Counter, counter: {key: rooms, bufferSize: 20, maxCapacity: 99}");
    assert_eq!(
        reason(&(fleet_of("replicas: 2", ROOMS) + &rooms)),
        "8 of 8 rooms are free against a buffer of 20, so 2 servers + 3 = 5"
    );
}

#[test]
fn two_billion_servers_are_taken_away_at_once() {
    let rooms = autoscaler("type: Counter, counter: {key: rooms, bufferSize: 9, maxCapacity: 99}");
    assert_eq!(analyze(&(fleet_of("replicas: 2147483647", ROOMS) + &rooms)).fleets[0].replicas, 3);
}

#[test]
fn a_cron_is_read_as_agones_reads_it() {
    let is_active = |period: &str, now: &str| {
        let policy = schedule(&format!("activePeriod: {{{period}}}"));
        let report = analyze(
            &(fleet("") + &autoscaler(&policy) + &scenario(&format!("timeline: {{start: {now}, duration: 1s}}"))),
        );
        report.fleets[0].autoscaler.as_ref().map(|own| own.desired_replicas.is_some())
    };
    for (period, now, wanted) in [
        ("startCron: 0 0 29 2 *", "2027-06-01T00:00:00Z", Some(true)),
        ("startCron: 0 0 31 2 *", "2027-06-01T00:00:00Z", Some(false)),
        ("startCron: '5/20 9 ? JAN-dec mon,', duration: 30s1m", "2026-03-09T09:46:29Z", Some(true)),
        ("startCron: '5/20 9 ? JAN-dec mon,', duration: 30s1m", "2026-03-09T09:46:30Z", Some(false)),
        ("startCron: 0 0 * * *, duration: 1.5h, timezone: Asia/Kathmandu", "2026-03-08T19:44:59Z", Some(true)),
        ("startCron: '@every 2h', duration: 1h", "2026-03-09T00:00:00Z", Some(false)),
        ("startCron: '@every 1h', duration: 1h", "2026-03-09T00:00:00Z", Some(true)),
        ("startCron: 0 0 L * *", "2026-03-09T00:00:00Z", None),
        ("startCron: '*/0 * * * *'", "2026-03-09T00:00:00Z", None),
        ("startCron: 0 0 * * *, duration: 1h 30m", "2026-03-09T00:00:00Z", None),
        ("startCron: 0 0 * * *, duration: '90'", "2026-03-09T00:00:00Z", None),
        ("startCron: 0 0 * * *, timezone: europe/berlin", "2026-03-09T00:00:00Z", None),
    ] {
        assert_eq!(is_active(period, now), wanted, "{period} at {now}");
    }
}

#[test]
fn overflow_and_placement_use_the_autoscalers_answer() {
    let servers = ["a", "b", "c"].map(|name| server_of_fleet(name, "Allocated", "n1")).concat();
    let node = object("v1", "Node", "name: n1", "");
    let report = analyze(
        &(fleet(&format!("replicas: 9, {MARKS}")) + &autoscaler(&buffer(1, "maxReplicas: 2")) + &servers + &node),
    );
    assert_eq!([report.fleets[0].replicas, report.overflow[0].replicas, report.scheduling[0].replicas], [2; 3]);
    assert_eq!(report.overflow[0].summary, "At its autoscaler's 2 replicas, a is marked.");
}

#[test]
fn each_deletion_names_its_deciding_key() {
    let servers = [("a", "Ready", "n1"), ("b", "Scheduled", "n2"), ("c", "Ready", "n2"), ("d", "Allocated", "n2")];
    let servers = servers.map(|(name, state, node)| server_of_fleet(name, state, node)).concat();
    let fleet = analyze(&(fleet("replicas: 2") + &servers)).fleets.remove(0);
    assert_eq!(told!(fleet), "This sync deletes a and b. arena has 2 replicas, and no autoscaler.");
    assert_eq!(
        fleet.deletions.iter().map(|deletion| &*deletion.reason).collect::<Vec<_>>(),
        ["its node has 1 Ready or Allocated, against 2 for c", "it is not yet Ready, unlike c on the same node"]
    );
}

#[test]
fn a_rollout_names_its_field_and_what_it_marks() {
    let old =
        set_of_fleet("old", &format!("replicas: 2, scheduling: Packed, {MARKS}")).replace("game}", "game, image: v1}");
    let member = |name| {
        server(
            &format!(
                "{name}, labels: {{agones.dev/gameserverset: old}}, ownerReferences: [{{uid: old, controller: true}}]"
            ),
            "Allocated",
            "n1",
        )
    };
    let report =
        analyze(&(fleet("replicas: 2").replace("game}", "game, image: v2}") + &old + &member("a") + &member("b")));
    let start = "A rollout starts, because of `containers[0].image`. The old build goes from 2 to 0, and the new one stays at 0.";
    assert!(told!(report.fleets[0]).starts_with(start), "{}", told!(report.fleets[0]));
    assert!(told!(report.overflow[0]).ends_with("The rollout's next step takes this set to 0, which marks 2."));
}

fn diff(before: &str, after: &str) -> Comparison {
    let [before, after] = [before, after].map(|text| Outcomes::of(&file(text), &Options::default()));
    Comparison::new(&before, &after)
}

#[test]
fn a_diff_tells_of_a_rollout_and_a_smaller_buffer() {
    let side = |image: &str, size: i64| {
        fleet("").replace("game}", &format!("game, image: {image}}}"))
            + &autoscaler(&buffer(size, "minReplicas: 50, maxReplicas: 99"))
    };
    let comparison = diff(&side("v1", 20), &side("v2", 5));
    assert_eq!(
        told!(comparison),
        "Changed in Template of Fleet default/arena: containers[0].image starts a rollout, v1 → v2. 2 outcomes change. \
         It starts a rollout of default/arena."
    );
    assert_eq!(comparison.differences[1].after.as_deref(), Some("a buffer of 5, within 50 to 99 replicas"));
}

#[test]
fn a_diff_compares_templates_by_their_meaning() {
    let with =
        |container: &str| fleet_of("", "ports: [{containerPort: 7}]").replace("game}", &format!("game, {container}}}"));
    let aspects =
        |before: &str, after: &str| Vec::from_iter(diff(before, after).differences.into_iter().map(|one| one.aspect));
    let plain = with("resources: {requests: {cpu: 1}}");
    assert_eq!(aspects(&plain, &with("resources: {requests: {cpu: 1000m}}, stdin: false, env: []")), [""; 0]);
    let spelt_out = plain.replace("containerPort", "portPolicy: Dynamic, containerPort");
    assert_eq!(aspects(&plain, &spelt_out), ["`ports[0].portPolicy` starts a needless rollout"]);
    assert_eq!(aspects(&with("args: [a, b]"), &with("args: [b, a]")), ["`containers[0].args` starts a rollout"]);
}

#[test]
fn a_request_that_reallocates_shows_a_burst_unasked() {
    let text = example("burst");
    assert!(analyze(&text).allocations[0].burst.is_none(), "it has a batchSize of its own");
    let burst = analyze(&text.replace("batchSize: 6", "")).allocations.remove(0).burst.unwrap();
    assert_eq!([burst.requests, burst.together.served, burst.one_at_a_time.served], [10, 4, 10]);
    assert!(analyze(&(request("") + &server("a", "Ready", "n1"))).allocations[0].burst.is_none());
}
