//! Verdicts that fail closed: errors beside an answer, what-ifs that were not tried, the time, and what a diff calls worse.

use std::time::{Duration, UNIX_EPOCH};

use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::workbench::features::timeline::failover_headline;
use allocsim::workbench::{Effect, document};
use allocsim::{Code, Options, Report, Verdict, analyze, simulate};

use crate::clusters::*;
use crate::support::told;
use crate::support::*;

const ALL_SERVED: &str = "unserved: {atMost: 0}";
const LOAD: &str = "timeline: {arrivals: [{at: 0s, perMinute: 12}]}";

/// For a cluster whose Fleets are in the namespace `default`.
fn cluster(name: &str, priority: i32) -> String {
    policy(name, priority, 1).replace("namespace: games", "namespace: default")
}

fn arena(replicas: usize) -> String {
    group("Fleet", "arena", &format!("replicas: {replicas}")).replace("{name: game}", "{name: game, image: game}")
}

fn secret(name: &str) -> String {
    object("v1", "Secret", &format!("name: {name}"), "data: {tls.crt: eA==, tls.key: eA==}")
}

fn worse(before: &str, after: &str) -> Vec<String> {
    let [before, after] = [before, after].map(|text| Outcomes::of(&file(text), &new_year()));
    let differences = Comparison::new(&before, &after).differences.into_iter();
    differences.filter(|one| one.effect == Effect::Worse).map(|one| one.aspect).collect()
}

#[test]
fn an_error_that_may_bear_on_an_answer_makes_it_unknown() {
    let second = cluster("us", 1);
    for broken in [
        second.replace("GameServerAllocationPolicy", "GameServerAlocationPolicy"),
        second.replace("weight: 1", "weight: many"),
        second.replace("spec: {", "spec: {{"),
    ] {
        let report = analyze(&(cluster("eu", 1) + &broken));
        let routing = &report.routing[0];
        assert_eq!(routing.verdict, Verdict::Unknown, "{broken}");
        assert_eq!(routing.as_simulated.as_deref(), Some("eu serves every request."));
        assert_eq!(routing.unchecked[0].code, report.diagnostics[0].code);
        assert!(document::markdown(&report).contains("? Cannot tell where requests go"));
        assert!(verdict(&(cluster("eu", 1) + &broken), "", ALL_SERVED).starts_with("unknown"));
    }
}

#[test]
fn an_error_in_something_else_leaves_an_answer_alone() {
    let in_other_namespace =
        cluster("us", 1).replace("name: us}", "name: us, namespace: other}").replace("weight: 1", "weight: x");
    for broken in [web(1, "").replace("replicas: 1", "replicas: x"), in_other_namespace] {
        let report = analyze(&(cluster("eu", 1) + &broken));
        assert!(report.has_errors());
        assert_eq!(report.routing[0].verdict, Verdict::Holds, "{broken}");
    }
}

#[test]
fn a_what_if_that_was_not_tried_proves_nothing() {
    let text = cluster("eu", 1) + &arena(500) + &node("a1", 64).replace("110", "999");
    assert_eq!(verdict(&text, LOAD, ALL_SERVED), "holds");
    for what_ifs in [
        "clusters: {ue: {availability: 0}}",
        "replicas: {arnea: 0}",
        "nodes: {lost: {names: [a2]}}",
        "demand: {ranked: 1}",
        "timeline: {arrivals: [{at: 0s, perMinute: 1}, {at: 30m, perMinute: 999}]}",
        "timeline: {arrivals: [{at: 0s, perMinute: 1}], rollout: {at: 2h}}",
        "timeline: {arrivals: [{at: 0s, perMinute: 1}], outages: [{cluster: ue}]}",
    ] {
        assert_eq!(verdict(&text, what_ifs, ALL_SERVED), "unknown unused-what-if", "{what_ifs}");
    }
    let ambiguous = "timeline: {arrivals: [{at: 0s, perMinute: 1}], match: 10}";
    assert_eq!(verdict(&text, ambiguous, ALL_SERVED), "unknown missing-unit");
    assert_eq!(verdict(&text, "clusters: {eu: {availability: none}}", ALL_SERVED), "unknown invalid-value");
    assert_eq!(verdict(&text, "timeline: {arrivals: [{at: 0s, perMinute: 1}], samples: [9999]}", ALL_SERVED), "holds");
}

#[test]
fn a_mistake_in_one_scenario_leaves_the_others_alone() {
    let guard = |name, what_ifs| named_scenario(name, &format!("expect: [{{{ALL_SERVED}}}], {what_ifs}"));
    let report = analyze(&(cluster("eu", 1) + &guard("typo", "clusters: {ue: {}}") + &guard("sound", "")));
    let verdicts = Vec::from_iter(report.expectations.iter().map(|one| (one.verdict, one.holds)));
    assert_eq!(verdicts, [(Verdict::Unknown, false), (Verdict::Holds, true)]);
    let unknown = report.diagnostics.iter().find(|finding| finding.code == Code::ExpectationUnknown).unwrap();
    assert!(unknown.cure.contains("`allow: [unused-what-if]`") && report.has_errors());
}

#[test]
fn a_policy_that_agones_cannot_use_serves_nothing() {
    let eu = cluster("eu", 1).replace("secretName: s, ", "");
    let hanging = scenario("clusters: {eu: {availability: 0, failure: Hanging}}");
    let routing = analyze(&(eu.clone() + &cluster("us", 2) + &hanging)).routing.remove(0);
    assert_eq!(told!(routing), "eu serves nothing: its policy has no `secretName`. us serves every request.");
    assert_eq!((routing.verdict, routing.waiting.share), (Verdict::Fails, 0.0));
    assert_eq!(routing.trace[0].outcome, "fails at once, because its policy has no `secretName`");

    let timeline = analyze(&(eu + &cluster("us", 2) + &arena(500) + &scenario(LOAD))).timelines.remove(0);
    assert_eq!(timeline.clusters.get("eu").unwrap().served, 0);
    assert_eq!(timeline.clusters.get("us").unwrap().served, timeline.requests);
}

#[test]
fn a_secret_that_may_be_missing_is_a_doubt_only_where_it_matters() {
    let doubtful = |name: &str, priority| cluster(name, priority).replace("secretName: s", "secretName: t");
    let both = |text: String| {
        [ALL_SERVED, "share: {cluster: eu, atLeast: 50%}"].map(|item| verdict(&(text.clone() + &secret("s")), "", item))
    };
    assert_eq!(both(cluster("eu", 1) + &doubtful("us", 2)), ["holds", "holds"]);
    assert_eq!(both(doubtful("eu", 1) + &cluster("us", 2)), ["holds", "unknown missing-secret"]);
    assert_eq!(both(doubtful("eu", 1)), ["unknown missing-secret", "unknown missing-secret"]);
}

#[test]
fn a_secret_for_something_else_says_nothing_about_a_policys_own() {
    let for_images = object("v1", "Secret", "name: registry", "data: {.dockerconfigjson: eA==}");
    assert_eq!(verdict(&(cluster("eu", 1) + &for_images), "", ALL_SERVED), "holds");
}

#[test]
fn an_endpoint_that_leads_nowhere_or_to_another_cluster_is_a_doubt() {
    let through = |endpoint: &str| {
        let text = cluster("eu", 1) + &cluster("us", 2).replace("[us]", &format!("['{endpoint}']"));
        verdict(&text, "clusters: {eu: {availability: 0}}", ALL_SERVED)
    };
    assert_eq!(["us:443", "dns:///us"].map(through), ["holds"; 2]);
    assert_eq!(["https://us", ""].map(through), ["unknown not-an-address"; 2]);
    assert_eq!(["eu", "eu:443", "EU", "us', 'eu"].map(through), ["unknown shared-endpoint"; 4]);
    assert_eq!(through("eu:8443"), "holds");
    let local = |name, priority| cluster(name, priority).replace(&format!(", allocationEndpoints: [{name}]"), "");
    let all_local = local("eu", 1) + &local("us", 2) + &local("asia", 3);
    assert_eq!(verdict(&all_local, "", ALL_SERVED), "holds");
    assert_eq!(verdict(&all_local, "clusters: {eu: {availability: 0}}", ALL_SERVED), "unknown shared-endpoint");
}

#[test]
fn a_doubt_about_a_cluster_hides_no_other() {
    let text = cluster("eu", 1) + &cluster("us", 2).replace("[us]", "['https://us', eu]");
    let allowing =
        |codes: &str| verdict(&text, &format!("clusters: {{eu: {{availability: 0}}}}, allow: [{codes}]"), ALL_SERVED);
    assert_eq!(allowing("not-an-address"), "unknown shared-endpoint");
    assert_eq!(allowing("not-an-address, shared-endpoint"), "holds");
}

#[test]
fn a_request_that_no_pasted_fleet_makes_a_server_for_is_not_taken_to_be_served() {
    let with_rooms =
        |replicas| arena(replicas).replace("{spec: {template", "{spec: {counters: {rooms: {capacity: 8}}, template");
    let verdicts = |selector: &str, fleet: String| {
        let selectors = format!("selectors: [{{{selector}}}]");
        let routed = cluster("eu", 1) + &request(&format!("{selectors}, multiClusterSetting: {{enabled: true}}"));
        [
            verdict(&(routed + &fleet), "", "getsServer: {}"),
            verdict(&(request(&selectors) + &fleet), LOAD, "timelineUnserved: {atMost: 0}"),
        ]
    };
    assert_eq!(verdicts("counters: {rooms: {minAvailable: 8}}", with_rooms(500)), ["holds"; 2]);
    assert_eq!(verdicts("", with_rooms(0))[0], "unknown load-goes-elsewhere");
    for selector in [
        "counters: {rooms: {minAvailable: 9}}",
        "lists: {players: {}}",
        "gameServerState: Allocated",
        "matchLabels: {a: b}",
    ] {
        assert_eq!(verdicts(selector, with_rooms(500)), ["unknown load-goes-elsewhere"; 2], "{selector}");
    }
}

#[test]
fn what_keeps_a_fleets_pods_from_being_made_counts_without_nodes_too() {
    let quota = |hard: &str| object("v1", "ResourceQuota", "name: team", &format!("spec: {{hard: {{{hard}}}}}"));
    let baseline = "name: default, labels: {pod-security.kubernetes.io/enforce: baseline}";
    let in_pod = |field: &str| arena(500).replace("containers:", &format!("{field}, containers:"));
    let limit_range = object("v1", "LimitRange", "name: big", "spec: {limits: [{type: Pod, min: {cpu: 1}}]}");
    for (text, wanted) in [
        (arena(500) + &quota("pods: 600"), "holds"),
        (arena(500) + &quota("pods: 20"), "unknown failed-create"),
        (arena(500) + &quota("count/gameservers.agones.dev: 20"), "unknown quota-may-refuse"),
        (in_pod("hostNetwork: true") + &object("v1", "Namespace", baseline, ""), "unknown failed-create"),
        (in_pod("schedulingGates: [{name: wait}]"), "unknown scheduling-gated"),
        (arena(500) + &limit_range, "unknown refused-pod"),
    ] {
        assert_eq!(verdict(&text, LOAD, "timelineUnserved: {atMost: 0}"), wanted, "{text}");
    }
}

#[test]
fn failover_says_yes_only_where_it_has_counted_the_room() {
    let failover = |what_ifs: &str| {
        let report = analyze(&(cluster("eu", 1) + &cluster("us", 1) + &arena(300) + &scenario(what_ifs)));
        failover_headline(&report.routing[0], &Vec::from_iter(&report.timelines)).map(|headline| headline.verdict)
    };
    let each = |capacity| format!("clusters: {{eu: {{capacity: {capacity}}}, us: {{capacity: {capacity}}}}}");
    assert_eq!([failover(""), failover(&each(100))], [None, None]);
    for load in ["surge: 120", LOAD] {
        let verdicts = [100, 300].map(|capacity| failover(&format!("{}, {load}", each(capacity))));
        assert_eq!(verdicts, [Some(Verdict::Fails), Some(Verdict::Holds)], "{load}");
    }
    assert_eq!(verdict(&cluster("eu", 1), "clusters: {eu: {capacity: 0}}", ALL_SERVED), "fails");
}

#[test]
fn what_is_expected_of_a_routing_must_hold_in_the_timeline_too() {
    let text = cluster("eu", 1) + &cluster("us", 2) + &request("multiClusterSetting: {enabled: true}");
    let items = ["unserved: {request: join, atMost: 1%}", "getsServer: {}", "share: {cluster: eu, atLeast: 90%}"];
    assert_eq!(items.map(|item| verdict(&(text.clone() + &arena(500)), LOAD, item)), ["holds"; 3]);
    assert_eq!(items.map(|item| verdict(&(text.clone() + &arena(20)), LOAD, item)), ["fails"; 3]);
}

#[test]
fn a_peak_that_the_nodes_do_not_hold_fails_the_timeline() {
    assert_eq!(verdict(&(arena(500) + &node("a1", 4)), LOAD, "timelineUnserved: {atMost: 0}"), "fails");
}

#[test]
fn schedules_are_read_at_the_time_that_is_passed_in() {
    let at = |seconds: Option<u64>, text: &str| -> Report {
        let mut options = Options::default();
        options.now = seconds.map(|seconds| UNIX_EPOCH + Duration::from_secs(seconds));
        simulate(&file(text), &options)
    };
    let text = fault("expired-schedule");
    let during = at(Some(1_767_225_600), &text);
    assert_eq!((during.now.as_deref(), during.has_errors()), (Some("2026-01-01T00:00:00Z"), false));
    let after = at(Some(1_798_675_200), &text);
    assert_eq!((after.now.as_deref(), after.expectations[0].holds), (Some("2026-12-31T00:00:00Z"), false));
    assert!(after.diagnostics.iter().any(|finding| finding.message.contains("`end` must not be before now")));

    let without = at(None, &text);
    assert_eq!((without.now, without.expectations[0].unchecked[0].code), (None, Code::TimeUnknown));
    let started = text.replace("  timeline:\n", "  timeline:\n    start: 2026-01-02T00:00:00Z\n");
    assert!([None, Some(1_798_675_200)].iter().all(|&clock| at(clock, &started).expectations[0].holds));
}

#[test]
fn a_new_doubt_a_lost_standby_and_a_verdict_that_is_no_longer_known_are_worse() {
    let [before, after] = ["rwo-before", "rwo-after"].map(fault);
    assert_eq!(worse(&before, &after)[..2], ["an update", "doubt shared-volume"]);
    assert_eq!(worse(&after, &before), [""; 0]);

    let rolling = nodes("a1 b1", 4) + &web(2, "");
    let recreating = rolling.replace("replicas: 2", "replicas: 2, strategy: {type: Recreate}");
    assert_eq!(worse(&rolling, &recreating), ["kept running by an update"]);
    let export = rolling.replace("{name: web}", "{name: web, uid: u}");
    let applied = export.clone() + &web(2, "");
    assert_eq!((worse(&export, &applied).len(), analyze(&applied).unsimulated.len()), (0, 0));

    let with_standby = cluster("eu", 1) + &cluster("us", 2);
    assert_eq!(worse(&with_standby, &cluster("eu", 1)), ["clusters that can serve", "unserved if one cluster is lost"]);

    let guarded = |rules| node("a1", 4) + &web(1, rules) + &scenario("expect: [{allReplicasFit: {}}]");
    assert_eq!(worse(&guarded(""), &guarded("schedulerName: volcano")), ["doubt other-scheduler", "all replicas fit"]);
}

#[test]
fn fewer_survivors_of_a_loss_are_worse() {
    let spread_out =
        |replicas| nodes("a1 b1 c1", 4) + &web(replicas, &spread(ZONE, "matchLabelKeys: [pod-template-hash]"));
    let preferred = spread_out(3).replace("DoNotSchedule", "ScheduleAnyway");
    for (after, aspect) in [
        (spread_out(1), "left by the worst loss of a zone"),
        (spread_out(0), "left by the worst loss of a zone"),
        (preferred, "sure to be left by the loss of a zone"),
    ] {
        assert!(worse(&spread_out(3), &after).iter().any(|own| own == aspect), "{after}");
    }
    assert_eq!(worse(&spread_out(3), &spread_out(6)), [""; 0]);
}

#[test]
fn a_sharding_past_the_limit_is_refused_before_any_shard_is_made() {
    let report = analyze(&fault("shards-32-scenarios"));
    assert!(report.scheduling.is_empty());
    assert_eq!(report.diagnostics[0].code, Code::Limit);
    assert!(report.expectations.iter().all(|expected| expected.verdict == Verdict::Unknown));
}

#[test]
fn no_example_is_in_doubt_and_no_headline_has_a_caveat() {
    for path in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/examples")).unwrap() {
        let path = path.unwrap().path();
        let report = simulate(&file(&std::fs::read_to_string(&path).unwrap()), &new_year());
        assert!(report.expectations.iter().all(|expected| expected.holds), "{path:?}");
        let text = document::markdown(&report);
        for words in ["Cannot tell", "Not checked", "That holds", "if they are", "once you", "cannot be checked"] {
            assert!(!text.contains(words), "{path:?} says {words}");
        }
    }
}
