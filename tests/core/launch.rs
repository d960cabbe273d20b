//! All Fleets, clusters and loads in one world: shared room, pools, waiting and returning players.

use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::{Options, Report, Verdict, analyze};

use crate::fleets::*;
use crate::support::*;

const REMOTE: &str = "namespace: default, secretName: s, allocationEndpoints: [eu]";

fn two_tiers(size: i64) -> String {
    scaled(size) + &join(ROUTED) + &region("eu", 1, 1) + &region("us", 2, 1)
}

fn evenly(loads: &[String], rest: &str) -> String {
    format!("timeline: {{random: false, loads: [{}], {rest}}}", loads.join(", "))
}

fn unserved(report: &Report) -> Vec<usize> {
    report.loads.iter().map(|load| load.runs[0].unserved).collect()
}

#[test]
fn a_load_goes_only_where_its_selectors_send_it() {
    let modes = mode("duel", "1", 50) + &mode("raid", "1", 50);
    let report = played(&modes, &evenly(&[load("duel", 6.0), load("raid", 0.5)], "duration: 10m"));
    assert_eq!(
        Vec::from_iter(report.timelines.iter().map(|own| (&*own.name, own.requests))),
        [("duel", 60), ("raid", 5)]
    );
}

#[test]
fn two_modes_compete_for_nodes_by_their_sizes() {
    // With the sidecar, the node holds 10 of the one or 5 of the other.
    let modes = mode("duel", "970m", 2) + &mode("raid", "1970m", 1) + &node_of("gs", 10);
    let run = |raids| played(&modes, &evenly(&[load("duel", 0.5), load("raid", raids)], "duration: 40m, match: 1h"));
    assert_eq!(unserved(&run(0.0)), [20 - 8, 0]);
    let [duels, raids] = unserved(&run(0.5))[..] else { panic!() };
    assert_eq!((20 - duels) + 2 * (20 - raids), 10);
}

#[test]
fn a_pool_comes_late_leaves_late_and_is_paid_for_meanwhile() {
    let run = |pool: &str| {
        let arrivals = "{request: duel, arrivals: [{perMinute: 10}, {at: 10m, perMinute: 0}]}".to_owned();
        let pools = format!("nodes: {{pools: [{{like: gs, max: 99, pricePerHour: 2, {pool}}}]}}");
        played(
            &(mode("duel", "970m", 10) + &node_of("gs", 10)),
            &format!("{pools}, {}", evenly(&[arrivals], "duration: 1h")),
        )
    };
    let [quick, slow, lingering] = ["provision: 0s", "provision: 2m", "provision: 0s, idle: 20m"].map(run);
    assert!(unserved(&quick)[0] < 5 && unserved(&slow)[0] > 40, "{:?} {:?}", unserved(&quick), unserved(&slow));
    let (pool, longer) = (&quick.pools[0], &lingering.pools[0]);
    assert_eq!(pool.peak_nodes, 11);
    // Ten of them stay ten minutes longer.
    assert!((longer.node_hours - pool.node_hours - 10.0 / 6.0).abs() < 0.05, "{pool:?} {longer:?}");
    assert!((pool.cost.unwrap() - 2.0 * pool.node_hours).abs() < 0.02);
}

#[test]
fn a_lost_regions_players_ask_again_and_lose_time_on_it() {
    let run = |returning: &str, failure: &str| {
        let outage = format!("duration: 20m, outages: [{{cluster: eu, at: 605s, {returning}}}]");
        let spec = format!("clusters: {{eu: {{{failure}}}}}, {}", evenly(&[load("join", 6.0)], &outage));
        let run =
            played(&two_tiers(200).replacen("namespace: default", REMOTE, 1), &spec).loads.remove(0).runs.remove(0);
        (run.requests, run.waits.iter().map(|wait| wait.seconds).fold(0.0, f64::max))
    };
    assert_eq!([run("", "").0, run("returning: 50%", "").0, run("returning: 0", "").0], [180, 150, 120]);
    assert!(run("", "failure: Refusing").1 < run("", "").1);
}

#[test]
fn a_cluster_goes_by_its_own_autoscaler_settings() {
    let own =
        "clusters: {eu: {autoscalers: {scaler: {bufferSize: 7}}}, us: {autoscalers: {scaler: {minReplicas: 90}}}}";
    let played = timeline(&two_tiers(20), &format!("{own}, {}", evenly(&[load("join", 0.0)], "duration: 1m")));
    assert_eq!(Vec::from_iter(played.clusters.iter().map(|(_, part)| part.peak_servers)), [7, 90]);
}

#[test]
fn the_capacity_that_a_shortage_names_copes() {
    let run = |capacity: &str, seed: u32| {
        let loads = format!("loads: [{}], outages: [{{cluster: eu, at: 5m, returning: 0}}]", load("join", 60.0));
        let spec =
            format!("seed: {seed}, clusters: {{us: {{capacity: {capacity}}}}}, timeline: {{duration: 20m, {loads}}}");
        timeline(&two_tiers(90), &spec)
    };
    let summary = run("300", 1).summary;
    let named =
        summary.split_once("a `capacity` of ").unwrap_or_else(|| panic!("{summary}")).1.split(' ').next().unwrap();
    for seed in 1..4 {
        assert_eq!(run(named, seed).verdict, Verdict::Holds, "{summary}");
    }
}

#[test]
fn more_players_abroad_or_a_longer_wait_is_worse() {
    let compare = |before: &str, after: &str| {
        let [before, after] = [before, after].map(|text| Outcomes::of(&file(text), &Options::default()));
        Comparison::new(&before, &after).summary
    };
    let outage = "duration: 20m, outages: [{cluster: eu, at: 15m, for: 1m}]";
    let text = two_tiers(400) + &scenario(&evenly(&[load("join", 30.0)], outage));
    let cut = text
        .replace("timeline:", "clusters: {eu: {autoscalers: {scaler: {bufferSize: 40, maxReplicas: 200}}}}, timeline:");
    assert!(compare(&text, &cut).starts_with("Worse"), "{}", compare(&text, &cut));
    let waiting = |size| scaled(size) + &join("") + &scenario(&evenly(&[load("join", 30.0)], "retry: 2m"));
    let slower = compare(&waiting(40), &waiting(22));
    assert!(slower.starts_with("Worse") && slower.contains("wait"), "{slower}");
}

#[test]
fn the_guards_of_launch_day_catch_each_harmful_change() {
    let text = example("launch-day");
    assert!(analyze(&text).expectations.iter().all(|expected| expected.holds));
    for (written, harmful) in [
        ("maxReplicas: 2500", "maxReplicas: 1100"),
        ("bufferSize: 300", "bufferSize: 60"),
        ("cpu: 1}", "cpu: 4}"),
        ("fleetName: lobby", "fleetName: lobbies"),
        ("{agones.dev/fleet: ranked}", "{agones.dev/fleet: rank}"),
        ("{players: eu, tier: home}", "{tier: home}"),
    ] {
        let report = without_long_work(&text.replacen(written, harmful, 1));
        assert!(report.expectations.iter().any(|expected| !expected.holds), "{harmful}");
    }
}

#[test]
fn a_request_that_reaches_another_mode_fails_its_guard_and_is_worse() {
    let guard = "expect: [{servedBy: {request: duel, fleets: [duel]}}]";
    let text = mode("duel", "1", 50)
        + &mode("raid", "1", 50)
        + &scenario(&format!("{guard}, {}", evenly(&[load("duel", 6.0)], "")));
    assert!(analyze(&text).expectations[0].holds);
    for selector in ["agones.dev/fleet: raid", ""] {
        let changed = text.replace("agones.dev/fleet: duel", selector);
        assert!(!analyze(&changed).expectations[0].holds, "{selector}");
        let [before, after] =
            [&text, &changed].map(|text| Outcomes::of(&file(&text.replace(guard, "seed: 1")), &Options::default()));
        assert!(Comparison::new(&before, &after).summary.starts_with("Worse"), "{selector}");
    }
}

#[test]
fn a_loss_is_tried_while_a_schedule_keeps_the_buffer_small() {
    let lull = schedule("between: {start: 2026-01-01T00:40:00Z, end: 2026-01-01T00:50:00Z}");
    let chain = with_fallback(&lull)
        .replace("bufferSize: 2,", "bufferSize: 400,")
        .replace("maxReplicas: 99", "maxReplicas: 999");
    let objects = fleet("") + &autoscaler(&chain) + &region("eu", 1, 1) + &region("us", 1, 1);
    let losses = timeline(&objects, &steady(30, "duration: 2h")).losses;
    assert!(losses.iter().all(|loss| loss.unserved > 0 && (2400..3000).contains(&loss.at)), "{losses:?}");
}
