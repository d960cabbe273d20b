//! Timelines across clusters, their advice, their expectation and their limits.

use allocsim::{Code, analyze};

use crate::fleets::*;
use crate::support::told;
use crate::support::*;

fn served(timeline: &allocsim::timeline::Timeline) -> Vec<(&str, usize)> {
    timeline.clusters.iter().map(|(name, part)| (name, part.served)).collect()
}

#[test]
fn requests_spill_to_the_next_tier_once_a_cluster_is_full() {
    let regions = scaled(60) + &region("eu", 1, 1) + &region("us", 2, 1);
    let played = timeline(&regions, &format!("clusters: {{eu: {{capacity: 100}}}}, {}", steady(30, "duration: 9m")));
    assert_eq!((served(&played), played.unserved), (vec![("eu", 100), ("us", 170)], 0));
}

#[test]
fn requests_are_shared_by_weight_and_availability() {
    let regions = scaled(2000) + &region("eu", 1, 3) + &region("us", 1, 1);
    let spec = format!(
        "clusters: {{eu: {{availability: 0.5}}, us: {{availability: 0.8}}}}, {}",
        steady(2000, "duration: 10m, match: 10s")
    );
    let report = analyze(&(regions + &scenario(&spec)));
    let (routing, played) = (&report.routing[0], &report.timelines[0]);
    let odds = [routing.clusters.get("eu").unwrap().served, routing.unserved];
    for (count, chance) in [played.clusters.get("eu").unwrap().served, played.unserved].into_iter().zip(odds) {
        let sigma = (20_000.0 * chance * (1.0 - chance)).sqrt();
        assert!((count as f64 - 20_000.0 * chance).abs() < 4.0 * sigma, "{count} against {chance}");
    }
}

#[test]
fn a_lost_cluster_ends_its_matches_and_comes_back_empty() {
    let spec = steady(
        6,
        "duration: 10m, outages: [{cluster: eu, at: 5m, for: 1m, returning: 0}], samples: [299, 300, 360, 380]",
    );
    let played = timeline(&(scaled(10) + &region("eu", 1, 1)), &spec);
    let states: Vec<_> = played.every.iter().map(|sample| [sample.starting, sample.ready, sample.allocated]).collect();
    assert_eq!(states, [[0, 8, 29], [0, 0, 0], [10, 0, 0], [0, 9, 1]]);
    assert_eq!([played.matches_lost, played.unserved], [29, 8]);
    assert_eq!(
        told!(played),
        "With eu lost, 13.3% of requests get no server: every cluster is down. That is 8 of 60 \
        requests, from 5m on. Losing eu ends 29 matches."
    );
}

#[test]
fn demand_splits_a_timelines_load() {
    let labelled = |name: &str| region(name, 1, 1).replacen("}", &format!(", labels: {{to: {name}}}}}"), 1);
    let routed = |to: &str, fleet: &str| {
        let selectors = format!("selectors: [{{matchLabels: {{agones.dev/fleet: {fleet}}}}}]");
        request(&format!(
            "{selectors}, multiClusterSetting: {{enabled: true, policySelector: {{matchLabels: {{to: {to}}}}}}}"
        ))
        .replace("join", to)
    };
    let objects = scaled(900) + &labelled("eu") + &labelled("us") + &routed("eu", "arena");
    let eu_serves = |objects: &str, demand: &str| {
        timeline(objects, &format!("demand: {{{demand}}}, {}", steady(600, "duration: 10m, match: 10s")))
            .clusters
            .get("eu")
            .unwrap()
            .served
    };
    assert!((5300..5500).contains(&eu_serves(&(objects.clone() + &routed("us", "arena")), "eu: 9, us: 1")));
    assert!((2850..3150).contains(&eu_serves(&(objects.clone() + &routed("us", "arena")), "")));
    assert_eq!(
        eu_serves(&(objects + &routed("us", "other")), ""),
        6000,
        "a request for another Fleet carries none of it"
    );
}

#[test]
fn random_arrivals_follow_the_seed_and_show_their_spread() {
    let run = |seed| timeline(&scaled(30), &format!("seed: {seed}, {}", steady(30, "random: true")));
    assert_eq!(run(1), run(1));
    assert_ne!(run(1).requests, run(2).requests);
    let spread = run(1).spread.unwrap();
    assert_eq!((spread.requests.len(), spread.requests[0]), (10, run(1).requests));
    assert!((8700..9300).contains(&spread.requests.iter().sum::<usize>()));
}

#[test]
fn advice_names_the_real_limit() {
    let summary = |objects: String, rest: &str| {
        let advice =
            timeline(&objects, &format!("{}, {rest}", steady(30, "duration: 12m, target: 1%"))).advice.unwrap();
        assert_eq!(advice.size, None);
        advice.summary
    };
    assert!(
        summary(fleet("") + &autoscaler(&buffer(9, "maxReplicas: 200")), "")
            .contains("`maxReplicas` is the real limit")
    );
    let capped = summary(scaled(9) + &region("eu", 1, 1), "clusters: {eu: {capacity: 200}}");
    assert!(capped.contains("the clusters' capacity is the real limit"));
    let fixed = timeline(&fleet("replicas: 9"), &steady(30, "duration: 12m, target: 0")).advice.unwrap();
    assert!(fixed.field == "replicas" && fixed.size > Some(300));
}

#[test]
fn the_cause_is_named_where_it_is_not_the_buffers_size() {
    let party =
        request("selectors: [{gameServerState: Allocated}, {}], counters: {rooms: {action: Increment, amount: 3}}");
    let rooms = autoscaler("type: Counter, counter: {key: rooms, bufferSize: 8, maxCapacity: 999}");
    let leftovers = timeline(&(fleet_of("", ROOMS) + &rooms + &party), &steady(6, "")).summary;
    assert!(leftovers.contains("the autoscaler counts room on Allocated servers"), "{leftovers}");
    let event = autoscaler(&with_fallback(&schedule("between: {end: 2026-01-01T00:05:00Z}")));
    let afterwards = told!(timeline(&(fleet("") + &event), &steady(9, "")));
    assert_eq!(
        afterwards,
        "31.5% of requests get no server: the buffer runs out before new servers are Ready. That is 85 \
        of 270 requests, from 5m47s on, just after event ends."
    );
}

fn nodes(count: usize) -> String {
    (0..count).map(|at| node_of(&format!("n{at}"), 4)).collect()
}

#[test]
fn nodes_that_are_full_are_the_cause_and_the_need_is_named() {
    let summary = told!(timeline(&(scaled(20) + &nodes(2)), &steady(12, "")));
    assert_eq!(
        summary,
        "16.7% of requests get no server: the nodes are full. That is 60 of 360 requests, from 8m25s \
        on. It takes nodes for 170 servers."
    );
}

#[test]
fn a_timeline_says_when_it_ends_before_an_outage_has_played_out() {
    let regions = scaled(30) + &region("eu", 1, 1) + &region("us", 1, 1);
    let is_doubted = |when: &str| {
        timeline(&regions, &steady(6, &format!("outages: [{{cluster: eu, {when}}}]"))).summary.contains("still filling")
    };
    assert_eq!(["at: 21m", "at: 20m", "at: 21m, for: 2m", "at: 31m"].map(is_doubted), [true, false, false, false]);
}

#[test]
fn a_finding_about_a_lesser_cause_names_the_main_one() {
    let message = |capacity: usize| {
        let spec = format!("clusters: {{eu: {{capacity: {capacity}}}}}, {}", steady(30, ""));
        let report = analyze(&(scaled(15) + &region("eu", 1, 1) + &scenario(&spec)));
        report.diagnostics.into_iter().find(|finding| finding.code == Code::BufferTooSmall).unwrap().message
    };
    assert!(message(60).contains("That is not the main cause: the clusters' capacity"), "{}", message(60));
    assert!(!message(9000).contains("main cause"));
}

#[test]
fn the_expectation_never_says_a_false_yes() {
    let expected = |objects: String, settings: String| {
        let spec = format!("{settings}, expect: [{{timelineUnserved: {{name: arena, atMost: 0}}}}]");
        let expected = analyze(&(objects + &scenario(&spec))).expectations.remove(0);
        format!("{}: {}", expected.holds, expected.actual)
    };
    let webhook = fleet("replicas: 900") + &autoscaler("type: Webhook, webhook: {url: 'http://a'}");
    for (objects, settings, wanted) in [
        (
            scaled(20) + &nodes(3),
            steady(12, ""),
            "true: in arena, 0 of 360 requests get no server (0%), with evenly spaced arrivals",
        ),
        (scaled(2), steady(12, ""), "false: in arena, "),
        (scaled(20), "seed: 1".to_owned(), "false: nothing that it could apply to is simulated"),
        (scaled(20), steady(0, ""), "false: no request arrives for arena"),
        (scaled(18), steady(12, "random: true"), "false: in arena, "),
        (scaled(20), steady(12, "rollout: {at: 1h}"), "false: cannot tell: the what-if `spec.timeline.rollout`"),
        (webhook, steady(12, ""), "false: cannot tell: a Webhook policy decides"),
        (
            scaled(20),
            steady(12, "outages: [{cluster: eu}]"),
            "false: cannot tell: the what-if `spec.timeline.outages[0]`",
        ),
        (scaled(20) + &nodes(2), steady(12, ""), "false: in arena, 60 of 360 requests get no server"),
    ] {
        let found = expected(objects, settings);
        assert!(found.starts_with(wanted), "{found}");
    }
}

#[test]
fn a_failed_expectation_comes_with_advice() {
    let advice = |size| {
        timeline(&scaled(size), &format!("{}, expect: [{{timelineUnserved: {{atMost: 1%}}}}]", steady(12, ""))).advice
    };
    assert!(advice(2).is_some_and(|advice| advice.target == 0.01 && advice.size > Some(2)) && advice(50).is_none());
}

#[test]
fn each_limit_holds_just_below_and_is_named_just_above() {
    let limit = |objects: String, settings: String| {
        let report = analyze(&(objects + &scenario(&settings)));
        report.diagnostics.into_iter().find(|finding| finding.code == Code::Limit).map(|finding| finding.message)
    };
    let sized = |replicas: usize| fleet(&format!("replicas: {replicas}"));
    assert_eq!(limit(sized(100_000), steady(992, "duration: 7d")), None);
    assert!(limit(sized(1), steady(1, "duration: 7d1s")).unwrap().contains("168h"));
    assert!(limit(sized(100_001), steady(1, "")).unwrap().contains("100,000 replicas"));
    assert_eq!(limit(sized(1), steady(10_000_000, "duration: 10m")), None);
    assert!(limit(sized(1), steady(10_000_001, "duration: 10m")).unwrap().contains("100,000,000 requests"));
    let regions: String = (0..200).map(|at| region(&format!("c{at}"), at, 1)).collect();
    assert!(limit(sized(1) + &regions, steady(1, "duration: 7d")).unwrap().contains("steps"));
}

#[test]
fn the_worst_run_is_the_one_furthest_from_the_bound() {
    let actual = |bound: &str| {
        let text = example("ramp").replace(
            "  timeline:",
            &format!("  expect: [{{timelineUnserved: {{{bound}}}}}]\n  timeline:\n    random: true"),
        );
        let mut report = allocsim::analyze(&text);
        (report.expectations.remove(0).actual, report.timelines.remove(0).spread.unwrap().unserved)
    };
    let (too_many, unserved) = actual("atMost: 0");
    assert!(too_many.contains(&format!(" {} of ", unserved.iter().max().unwrap())), "{too_many}");
    let (too_few, unserved) = actual("atLeast: 1");
    assert!(too_few.contains(&format!(" {} of ", unserved.iter().min().unwrap())), "{too_few}");
}

#[test]
fn a_routing_does_not_pass_while_its_timeline_leaves_too_many_unserved() {
    let expected = |most: &str| {
        let spec = format!("{}, expect: [{{unserved: {{atMost: {most}}}}}]", steady(30, "duration: 5m"));
        played(&(scaled(20) + &region("eu", 1, 1)), &spec).expectations.remove(0)
    };
    assert_eq!([expected("1%").holds, expected("50%").holds], [false, true]);
    assert!(expected("1%").actual.starts_with("in the timeline of arena, "));
}

#[test]
fn a_shortage_that_an_expectation_accepts_gets_no_warning() {
    let warns = |most: &str| {
        let expect = format!("  expect: [{{timelineUnserved: {{atMost: {most}}}}}]\n  timeline:");
        let report = allocsim::analyze(&example("ramp").replace("  timeline:", &expect));
        report.diagnostics.iter().any(|finding| finding.code == allocsim::Code::BufferTooSmall)
    };
    assert_eq!([warns("1%"), warns("25%")], [true, false]);
}

#[test]
fn a_dip_before_the_rollout_is_not_put_down_to_it() {
    let gentle = example("rollout").replace("perMinute: 12}", "perMinute: 55}\n    - {at: 1m, perMinute: 1}");
    let summary = told!(allocsim::analyze(&gentle).timelines[0]);
    assert!(summary.contains(" before the rollout, and"), "{summary}");
}
