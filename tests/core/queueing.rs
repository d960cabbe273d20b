//! The engine against results of queueing theory, which are worked out here from their formulas.
//!
//! A Fleet of fixed size replaces a server when its match ends, so one request holds it for a match and a start-up.

use allocsim::Report;
use allocsim::timeline::LoadRun;

use crate::fleets::*;

/// Erlang's loss formula: the share that finds all `servers` busy, whatever the law of the lengths.
fn erlang_b(servers: u32, erlangs: f64) -> f64 {
    (1..=servers).fold(1.0, |loss, server| erlangs * loss / (f64::from(server) + erlangs * loss))
}

fn poisson(mean: f64, count: u32) -> f64 {
    (1..=count).fold((-mean).exp(), |chance, next| chance * mean / f64::from(next))
}

fn fixed(replicas: u32) -> String {
    fleet(&format!("replicas: {replicas}")) + &join("")
}

/// Over all runs of one load.
fn share(report: &Report, load: usize, of: fn(&LoadRun) -> usize) -> f64 {
    let runs = &report.loads[load].runs;
    runs.iter().map(of).sum::<usize>() as f64 / runs.iter().map(|run| run.requests).sum::<usize>() as f64
}

#[track_caller]
fn assert_within(tolerance: f64, found: f64, wanted: f64) {
    assert!((found / wanted - 1.0).abs() < tolerance, "{found} is not within {tolerance} of {wanted}");
}

#[test]
fn a_fleet_of_fixed_size_loses_erlangs_share_however_the_lengths_vary() {
    for length in ["100s", "{min: 20s, max: 180s}", "{min: 10s, mean: 100s, max: 20m}"] {
        let spec = format!("timeline: {{duration: 12h, match: {length}, loads: [{}]}}", load("join", 10.0));
        assert_within(0.07, share(&played(&fixed(20), &spec), 0, |run| run.unserved), erlang_b(20, 20.0));
    }
}

#[test]
fn two_loads_on_one_fleet_lose_the_share_of_their_sum() {
    let objects = fixed(20) + &join("").replace("join", "duel");
    let duel = load("duel", 4.0).replace("arrivals", "match: 220s, arrivals");
    let report =
        played(&objects, &format!("timeline: {{duration: 16h, match: 40s, loads: [{}, {duel}]}}", load("join", 6.0)));
    for load in 0..2 {
        assert_within(0.07, share(&report, load, |run| run.unserved), erlang_b(20, 6.0 + 16.0));
    }
}

#[test]
fn what_a_full_cluster_turns_away_goes_to_the_next_tier() {
    let objects = fleet("replicas: 10") + &join(ROUTED) + &region("eu", 1, 1) + &region("us", 2, 1);
    let report =
        played(&objects, &format!("timeline: {{duration: 12h, match: 100s, loads: [{}]}}", load("join", 10.0)));
    assert_within(0.02, share(&report, 0, |run| run.served_at_home), 1.0 - erlang_b(10, 20.0));
    assert_within(0.07, share(&report, 0, |run| run.unserved), erlang_b(20, 20.0));
}

#[test]
fn requests_that_retry_wait_as_in_erlangs_queue_with_one_server() {
    let (rate, service) = (0.6 / 60.0, 60.0);
    let waits_at_most = |seconds: f64| {
        let terms = (0..=(seconds / service) as u32).map(|k| poisson(rate * (f64::from(k) * service - seconds), k));
        (1.0 - rate * service) * terms.sum::<f64>()
    };
    let expect = "expect: [{wait: {percentile: 80, atMost: 1h}}]";
    let spec = format!("{expect}, timeline: {{duration: 3d, match: 40s, retry: 1h, loads: [{}]}}", load("join", 0.6));
    let report = played(&fixed(1), &spec);
    assert_eq!(share(&report, 0, |run| run.unserved), 0.0);
    for wait in report.loads[0].runs.iter().flat_map(|run| &run.waits).filter(|wait| wait.percentile < 100.0) {
        assert_within(0.08, waits_at_most(wait.seconds), wait.percentile / 100.0);
    }
}

#[test]
fn with_room_for_all_the_running_matches_follow_littles_law() {
    let samples = Vec::from_iter((1..=100).map(|at| at * 400));
    let settings = format!("duration: 12h, match: {{min: 30s, mean: 2m, max: 6m}}, samples: {samples:?}");
    let played = timeline(&fixed(9000), &format!("timeline: {{{settings}, loads: [{}]}}", load("join", 200.0)));
    let counts = Vec::from_iter(played.every.iter().map(|sample| sample.allocated as f64));
    let mean = counts.iter().sum::<f64>() / 100.0;
    assert_within(0.015, mean, 400.0);
    // Their number is Poisson, so its variance is its mean.
    assert_within(0.35, counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / 99.0, 400.0);
}

#[test]
fn a_buffer_loses_what_arrives_beyond_it_between_two_syncs() {
    // No match ends, and each sync makes the buffer whole again by the next second.
    let spec = format!("timeline: {{duration: 5h, match: 7d, startup: 1s, loads: [{}]}}", load("join", 20.0));
    let beyond: f64 = (11..60).map(|count| f64::from(count - 10) * poisson(10.0, count)).sum();
    assert_within(0.06, share(&played(&(scaled(10) + &join("")), &spec), 0, |run| run.unserved), beyond / 10.0);
}
