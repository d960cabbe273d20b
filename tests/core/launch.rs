//! All Fleets, clusters and loads in one world: shared room, pools, waiting and returning players.

use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::{Code, Options, Report, Verdict, analyze};

use crate::fleets::*;
use crate::support::told;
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
    let summary = told!(run("300", 1));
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
        ("cpu: 1}", "memory: 1Mi}"),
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

#[test]
fn a_distributed_fleet_keeps_its_pool_from_shrinking_and_a_diff_shows_the_cost() {
    let arrivals = "{request: duel, arrivals: [{perMinute: 10}, {at: 10m, perMinute: 0}]}".to_owned();
    let spec =
        format!("nodes: {{pools: [{{like: gs, max: 99, pricePerHour: 1}}]}}, {}", evenly(&[arrivals], "duration: 2h"));
    let packed = mode("duel", "970m", 40) + &node_of("gs", 10) + &scenario(&spec);
    let spread = packed.replacen("spec: {", "spec: {scheduling: Distributed, ", 1);
    let [packed_pool, spread_pool] = [&packed, &spread].map(|text| analyze(text).pools.remove(0));
    assert!(spread_pool.node_hours > 0.9 * 2.0 * spread_pool.peak_nodes as f64, "{spread_pool:?}");
    assert!(packed_pool.node_hours < 0.6 * spread_pool.node_hours, "{packed_pool:?}");
    let [before, after] = [&packed, &spread].map(|text| Outcomes::of(&file(text), &Options::default()));
    assert!(Comparison::new(&before, &after).differences.iter().any(|own| own.aspect == "cost"));
}

#[test]
fn a_pool_cannot_be_sized_for_a_fleet_that_requests_no_cpu() {
    let verdicts = |cpu: &str, more: &str| {
        let spec = format!("nodes: {{pools: [{{like: gs, min: 9, max: 9}}]}}, {}", evenly(&[load("duel", 1.0)], ""));
        let report =
            played(&(mode("duel", "1", 20).replace("requests: {cpu: 1}", cpu) + &node_of("gs", 10) + more), &spec);
        [report.timelines[0].verdict, report.pools[0].verdict]
    };
    let defaults =
        object("v1", "LimitRange", "name: l", "spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}");
    assert_eq!(verdicts("", ""), [Verdict::Unknown; 2]);
    assert_eq!([verdicts("limits: {cpu: 1}", ""), verdicts("", &defaults)], [[Verdict::Holds; 2]; 2]);
}

#[test]
fn a_standby_that_has_lost_its_endpoints_passes_no_guard_for_a_loss() {
    let text = example("launch-day").replace("  expect:\n", "  expect:\n  - failoverUnserved: {atMost: 99%}\n");
    let (before, standby) = text.split_once("name: us-to-eu").unwrap();
    let changed = [before, &standby.replacen("allocationEndpoints: [eu.example.com]", "", 1)].join("name: us-to-eu");
    let verdicts = [&text, &changed].map(|text| without_long_work(text).expectations[0].verdict);
    assert_eq!(verdicts, [Verdict::Holds, Verdict::Unknown]);
}

#[test]
fn a_live_fleets_pods_take_no_room_from_its_timeline_and_other_pods_do() {
    let pod = |name: &str, metadata: &str| {
        let spec = "spec: {nodeName: gs, containers: [{name: game, image: game, resources: {requests: {cpu: 970m}}}, \
            {name: agones-gameserver-sidecar, image: sdk, resources: {requests: {cpu: 30m}}}]}";
        object("v1", "Pod", &format!("name: {name}, {metadata}"), &format!("{spec}, status: {{phase: Running}}"))
    };
    let peak = |pods: &str| {
        let objects = mode("duel", "970m", 50) + &node_of("gs", 10) + pods;
        timeline(&objects, &evenly(&[load("duel", 0.1)], "")).peak_servers
    };
    let owner = |kind: &str, name: &str| {
        format!(
            "ownerReferences: [{{apiVersion: agones.dev/v1, kind: {kind}, name: {name}, uid: {name}, controller: true}}]"
        )
    };
    let labels = "labels: {agones.dev/fleet: duel, agones.dev/role: gameserver, agones.dev/gameserver: duel-a-1}";
    let server = object(
        "agones.dev/v1",
        "GameServer",
        &format!("name: duel-a-1, uid: duel-a-1, {labels}, {}", owner("GameServerSet", "duel-a")),
        "spec: {template: {spec: {containers: [{name: a, image: a}]}}}, status: {state: Allocated, nodeName: gs}",
    );
    let own = pod("duel-a-1", &format!("{labels}, {}", owner("GameServer", "duel-a-1")));
    assert_eq!([peak(&(server + &own)), peak(&pod("web", ""))], [10, 9]);
}

#[test]
fn a_cluster_whose_name_and_endpoints_disagree_is_a_doubt() {
    let text = example("launch-day");
    let third = "---\n{apiVersion: multicluster.agones.dev/v1, kind: GameServerAllocationPolicy, metadata: {name: third, labels: \
        {players: asia}}, spec: {priority: 3, weight: 1, connectionInfo: {namespace: default, secretName: s, CLUSTER}}}";
    let is_doubted = |cluster: &str| {
        let report = without_long_work(&(text.clone() + &third.replace("CLUSTER", cluster)));
        report.timelines[0].unchecked.iter().any(|doubt| doubt.code == Code::SharedEndpoint)
    };
    assert!(!is_doubted("clusterName: eu, allocationEndpoints: ['eu.example.com:443', eu.example.org]"));
    assert!(is_doubted("clusterName: eu-west, allocationEndpoints: [eu.example.com]"));
    assert!(is_doubted("clusterName: eu, allocationEndpoints: [staging.example.com]"));
}

#[test]
fn a_request_that_takes_the_same_server_without_end_is_a_doubt_unless_it_marks_it() {
    let verdict = |selector: &str, rest: &str| {
        let request = request(&format!("selectors: [{{gameServerState: Allocated, {selector}}}, {{}}], {rest}"));
        timeline(&(scaled(50) + &request), &evenly(&[load("join", 6.0)], "")).verdict
    };
    let unmarked = "matchExpressions: [{key: full, operator: DoesNotExist}]";
    assert_eq!([verdict("", ""), verdict(unmarked, "")], [Verdict::Unknown; 2]);
    assert_eq!(verdict(unmarked, "metadata: {labels: {full: now}}"), Verdict::Holds);
}

#[test]
fn a_guard_for_a_loss_tries_more_moments_than_the_peaks() {
    let worst = |seed: u32, expect: &str| {
        let spec = format!("seed: {seed}, {expect} timeline: {{duration: 3h, loads: [{}]}}", load("join", 20.0));
        let report = without_long_work(&(two_tiers(60) + &scenario(&spec)));
        report.timelines[0].losses.iter().map(|loss| loss.unserved as f64 / loss.requests as f64).fold(0.0, f64::max)
    };
    let both = [1, 2, 3].map(|seed| (worst(seed, ""), worst(seed, "expect: [{failoverUnserved: {atMost: 50%}}],")));
    assert!(both.iter().all(|(few, many)| few <= many) && both.iter().any(|(few, many)| few < many), "{both:?}");
}

#[test]
fn old_pods_do_not_stand_in_for_what_a_fleets_manifest_drops() {
    let name = "duel-x7k2p-9bq4w";
    let spec = "spec: {nodeName: gs, tolerations: [{key: gs, operator: Exists}], \
        containers: [{name: game, image: game, resources: {requests: {cpu: 1}}}]}";
    let owner = format!("ownerReferences: [{{kind: GameServer, name: {name}, controller: true}}]");
    let pod = object("v1", "Pod", &format!("name: {name}, uid: p, {owner}"), spec);
    let doubts = |fleet: String, node: String| {
        let spec = format!("nodes: {{pools: [{{like: gs, max: 9}}]}}, {}", evenly(&[load("duel", 1.0)], ""));
        let played = timeline(&(fleet.replace(", uid: duel", "") + &node + &pod), &spec);
        Vec::from_iter(played.unchecked.iter().map(|doubt| doubt.code))
    };
    let (fleet, node) = (mode("duel", "1", 20), node_of("gs", 10));
    let tainted = node.replace("status:", "spec: {taints: [{key: gs, effect: NoSchedule}]}, status:");
    assert_eq!(doubts(fleet.clone(), node.clone()), []);
    assert_eq!(doubts(fleet.clone(), tainted), [Code::TolerationMayBeDropped]);
    assert_eq!(doubts(fleet.replace("requests: {cpu: 1}", ""), node), [Code::NoCpuRequest]);
}

#[test]
fn a_deadline_or_an_eviction_that_could_end_a_match_is_a_doubt() {
    let verdict = |key: &str, added: &str, nodes: &str| {
        let fleet = mode("duel", "1", 20).replacen(key, &format!("{added}, {key}"), 1);
        timeline(&(fleet + &node_of("gs", 49)), &format!("{nodes} {}", evenly(&[load("duel", 1.0)], ""))).verdict
    };
    let deadline = |seconds: u32| verdict("containers:", &format!("activeDeadlineSeconds: {seconds}"), "");
    assert_eq!([deadline(600), deadline(7200)], [Verdict::Unknown, Verdict::Holds]);
    // A match is far shorter, but a server may have waited for it since the timeline began.
    assert_eq!(deadline(1700), Verdict::Unknown);
    let evicted = |nodes: &str| verdict("template: {spec: {containers", "eviction: {safe: Always}", nodes);
    assert_eq!([evicted("nodes: {pools: [{like: gs, max: 9}]},"), evicted("")], [Verdict::Unknown, Verdict::Holds]);
}

#[test]
fn a_pool_that_runs_out_fails() {
    let verdict = |max: u32| {
        let spec = format!("nodes: {{pools: [{{like: gs, max: {max}}}]}}, {}", evenly(&[load("duel", 1.0)], ""));
        played(&(mode("duel", "970m", 15) + &node_of("gs", 10)), &spec).pools[0].verdict
    };
    assert_eq!([2, 3].map(verdict), [Verdict::Fails, Verdict::Holds]);
}
