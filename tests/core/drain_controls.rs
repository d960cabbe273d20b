//! The picture of a drain, and the controls of plans and budgets.

use allocsim::drain::DrainPlan;
use allocsim::workbench::features::drain::{self, DrainControl, DrainForm, DrainPicture, DrainQuery};
use allocsim::workbench::features::{Detail, DetailQuery, SampleObjects};
use allocsim::workbench::{Edit, Target};

use crate::clusters::*;
use crate::evictions::*;
use crate::support::*;

fn picture(text: &str, step: Option<usize>) -> DrainPicture {
    match detail(text, DetailQuery::Drain(DrainQuery::Picture { run: last_drain(text).run, step })) {
        Some(Detail::Drain(drain::DrainDetail::Picture(picture))) => *picture,
        other => panic!("{other:?}"),
    }
}

fn form(text: &str) -> DrainForm {
    match detail(text, DetailQuery::Drain(DrainQuery::Form(Vec::new()))) {
        Some(Detail::Drain(drain::DrainDetail::Form(form))) => *form,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_allowance_falls_as_the_steps_go() {
    let text = example("database-blocks");
    let allowed = |step| picture(&text, step).budgets[0].allowed;
    assert_eq!([Some(1), None, Some(usize::MAX)].map(allowed), [1, 0, 0]);
    assert_eq!(picture(&text, None).pending.listed.len(), 1);
    assert_eq!(picture(&text, Some(0)).step, 1);
}

#[test]
fn a_click_adds_a_node_to_the_drain_and_takes_it_out_again() {
    let text = nodes("a1 b1 c1", 4) + &web(2, "");
    let set = |text: &str, name: &str, is_drained| {
        apply(text, Edit::Drain(DrainControl::Node { name: name.to_owned(), is_drained }))
    };
    let both = set(&set(&text, "b1", true), "a1", true);
    assert_eq!(drains(&both).iter().map(|own| &*own.node).collect::<Vec<_>>(), ["a1", "b1"]);
    assert_eq!(set(&set(&both, "a1", false), "b1", false).trim_end(), text.trim_end());
}

#[test]
fn each_plan_takes_the_place_of_the_last() {
    let mut text = example("database-blocks");
    for plan in [DrainPlan::Upgrade, DrainPlan::SurgeUpgrade, DrainPlan::Alone, DrainPlan::Upgrade] {
        text = apply(&text, Edit::Drain(DrainControl::Plan(plan)));
        assert_eq!((form(&text).plan, last_drain(&text).plan), (plan, plan));
    }
}

#[test]
fn an_upgrade_of_named_nodes_shows_them() {
    let text = nodes("a1 b1 c1", 4) + &web(1, "") + &scenario("nodes: {upgrade: {names: [a1, b1]}}");
    assert_eq!(form(&text).names, ["a1", "b1"]);
}

#[test]
fn a_budget_s_field_changes_in_place_and_a_wrong_value_is_refused() {
    let target = Target::new("PodDisruptionBudget", "default", "db");
    let text = apply(&example("database-blocks"), Edit::Set(target, drain::threshold(true, " 50 % ").unwrap()));
    assert_eq!(text, example("database-blocks").replace("maxUnavailable: 1", "minAvailable: 50%"));
    assert_eq!(form(&text).budgets[0].summary, "1 of 3 pods may go at a time.");
    assert!(["", "-1", "101%", "1.5", "one", "4294967295"].iter().all(|typed| drain::threshold(true, typed).is_err()));
}

#[test]
fn a_workload_without_a_budget_is_offered_one_that_selects_it() {
    let text = nodes("a1 b1", 4) + &web(2, "");
    let guarded = apply(&text, Edit::Add(SampleObjects::Budget(form(&text).unguarded.remove(0))));
    assert_findings(&guarded, &[]);
    assert_eq!((form(&guarded).budgets.len(), form(&guarded).unguarded.len()), (1, 0));
}
