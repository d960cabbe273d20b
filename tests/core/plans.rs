//! The advice and the plan: they hold on other days, are written as they were played, and export as text.

use allocsim::timeline::Plan;
use allocsim::workbench::features::timeline::{self as page, TimelineQuery, plan};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Edit, Session};
use allocsim::{Verdict, analyze};
use proptest::prelude::*;

use crate::fleets::*;
use crate::support::*;

/// How many of the `seeds` fail the first expectation, which `text` has in place of a `target`.
fn failures(text: &str, seeds: std::ops::Range<u32>) -> usize {
    let fails = |seed: &u32| {
        without_long_work(&text.replace("seed: 1", &format!("seed: {seed}"))).expectations[0].verdict != Verdict::Holds
    };
    seeds.filter(fails).count()
}

fn written(text: &str) -> String {
    apply(text, Edit::Plan(Box::new(analyze(text).plans.remove(0))))
}

fn regions(pool: &str, expect: &str) -> String {
    let modes =
        (mode("duel", "970m", 5) + &mode("raid", "1970m", 5)).replace("selectors:", &format!("{ROUTED}, selectors:"));
    let objects = modes.replace("10000", "30") + &region("eu", 1, 3) + &region("us", 1, 1) + &node_of("gs", 10);
    let timeline =
        format!("duration: 6m, match: 2m, target: 1%, loads: [{}, {}]", load("duel", 60.0), load("raid", 20.0));
    let room =
        format!("clusters: {{eu: {{capacity: 50}}}}, nodes: {{pools: [{{like: gs, max: 4, provision: 20s, {pool}}}]}}");
    objects + &scenario(&format!("seed: 1, {room}, timeline: {{{timeline}}}, expect: [{expect}]"))
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn advice_holds_on_other_days_and_a_fifth_less_does_not(rate in 30..300_i64, target in "0\\.001|0\\.01|0\\.05") {
        let settings = "duration: 20m, match: 2m, random: true";
        let size = timeline(&scaled(3), &steady(rate, &format!("{settings}, target: {target}"))).advice.unwrap().size.unwrap() as i64;
        let guard = scenario(&format!("seed: 1, {}, expect: [{{timelineUnserved: {{atMost: {target}}}}}]", steady(rate, settings)));
        prop_assert!(failures(&(scaled(size) + &guard), 2..12) <= 1);
        prop_assert!(failures(&(scaled(size * 4 / 5 - 1) + &guard), 2..6) > 1);
    }
}

#[test]
fn the_reported_advice_holds_on_other_seeds() {
    let text = written(&fault("advice-other-seeds")).replace("    target: 0.1%\n", "");
    assert!(failures(&(text + "  expect: [{timelineUnserved: {atMost: 0.1%}}]\n"), 2..32) <= 3);
}

#[test]
fn the_advice_keeps_players_at_home() {
    let text = fault("advice-leaves-home");
    let size = analyze(&text).timelines.remove(0).advice.unwrap().size.unwrap();
    for text in [text.replace("bufferSize: 25", &format!("bufferSize: {size}")), written(&text)] {
        assert!(analyze(&text.replace("    target: 0.1%\n", "")).expectations.iter().all(|expected| expected.holds));
    }
}

#[test]
fn the_plan_raises_each_entry_of_a_chain_and_the_minimum_of_a_percentage() {
    let event = schedule("between: {start: 2026-01-01T00:03:00Z}");
    for (policy, sizes) in [(with_fallback(&event), 2), (buffer("30%", "minReplicas: 4, maxReplicas: 99"), 1)] {
        let settings = "start: 2026-01-01T00:00:00Z, duration: 6m, random: true, target: 0";
        let text = fleet("") + &autoscaler(&policy) + &scenario(&steady(40, settings));
        assert_eq!(analyze(&text).plans[0].sizes.iter().filter(|size| size.is_changed).count(), sizes);
        let after = analyze(&written(&text));
        assert_eq!((after.has_errors(), after.timelines[0].verdict), (false, Verdict::Holds), "{policy}");
    }
}

#[test]
fn what_is_written_is_what_was_played_and_needs_no_second_plan() {
    let text = regions("pricePerHour: 3", "{timelineUnserved: {atMost: 1%}}");
    let (before, after) = (analyze(&text), analyze(&written(&text)));
    assert_eq!([before.expectations[0].holds, after.expectations[0].holds], [false, true]);
    assert!(before.plans[0].has_changes() && !after.plans[0].has_changes());
    let forecast = &before.plans[0].cases[0];
    let pools = after.pools.iter().map(|pool| (Some(pool.peak_nodes), pool.cost));
    assert_eq!(Vec::from_iter(forecast.clusters.iter().map(|own| (own.peak_nodes, own.cost))), Vec::from_iter(pools));
    assert_eq!(forecast.unserved, after.timelines.iter().map(|own| own.unserved).sum::<usize>());
    assert!(failures(&written(&text).replace("target: 1%, ", ""), 2..12) <= 1);
}

#[test]
fn a_plan_for_a_lost_region_passes_the_guard_for_one() {
    let text = regions("", "{failoverUnserved: {atMost: 2%}}");
    let plan = analyze(&text).plans.remove(0);
    assert_eq!((plan.failover_target, plan.verdict, plan.cases.len()), (Some(0.02), Verdict::Holds, 3));
    assert!(plan.curve.iter().any(|point| point.missed <= plan.target && !plan.is_met_by(point)), "{:?}", plan.curve);
    assert_eq!([failures(&text, 1..2), failures(&written(&text), 1..11)], [1, 0]);
}

#[test]
fn a_plan_in_sittings_is_the_reports() {
    let text = scaled(5) + &scenario(&steady(60, "duration: 14h, random: true, target: 1%"));
    let (files, mut session) = (file(&text), Session::default());
    let goal = plan::PlanGoal { target: 0.01, failover: None };
    let mut progress = Vec::new();
    let found = loop {
        let query = DetailQuery::Timeline(TimelineQuery::Plan { goal, sitting: progress.len() as u32 });
        match session.consider(&files, None, None).detail(&query) {
            Some(Detail::Timeline(page::TimelineDetail::Working(done))) => progress.push(done),
            Some(Detail::Timeline(page::TimelineDetail::Plan(found))) => break *found,
            other => panic!("{other:?}"),
        }
    };
    assert!(!progress.is_empty() && progress.is_sorted() && progress.iter().all(|&done| done < 1.0), "{progress:?}");
    let report = analyze(&text);
    assert_eq!(plan::concluded(found, &report.timelines), report.plans[0]);
}

#[test]
fn names_stay_text_in_the_exports() {
    let name = "=1+1;@SUM(A1) | <b>*x*";
    let plan: Plan =
        analyze(&regions("", "").replace("clusterName: us", &format!("clusterName: '{name}'"))).plans.remove(0);
    let csv = plan::to_csv(&plan);
    assert!(csv.contains(",'=1+1;'@SUM(A1) | <b>*x*,") && !csv.contains(",=") && !csv.contains("\n="), "{csv}");
    assert_eq!(csv.lines().count(), 1 + 3 * 2 * 2);
    let markdown = plan::to_markdown(&plan);
    assert!(markdown.contains("SUM") && !markdown.contains(" | <b>*x*"), "{markdown}");
}

#[test]
fn misses_that_no_size_cures_do_not_inflate_one() {
    let regions = scaled(5) + &region("eu", 2, 1) + &region("us", 1, 1);
    let size_in_us = |event: &str| {
        let spec = steady(100, &format!("duration: 20m, match: 2m, random: true, target: 1%, {event}"));
        let plan = played(&regions, &spec).plans.remove(0);
        plan.sizes.iter().find(|size| size.cluster.as_deref() == Some("us")).unwrap().buffer.as_ref().unwrap().size.0
    };
    assert!(size_in_us("outages: [{cluster: us, at: 5m, for: 1m, returning: 0}]") < 2 * size_in_us(""));
}
