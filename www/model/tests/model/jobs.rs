//! The queue: what is cancelled, and what happens when the worker fails.

use allocsim_model::protocol::Query;
use allocsim_model::{Action, Command, Event, Gesture, JobId, SideEffect, Worker};

use crate::browser::*;

/// Carries out everything up to the next simulation, which is left running.
fn stall(tab: &mut Tab) -> JobId {
    loop {
        match tab.effects.pop_front().unwrap() {
            SideEffect::Ask { job, request, .. } if matches!(request.query, Query::Simulate(_)) => return job,
            other => tab.perform(other),
        }
    }
}

fn patience(tab: &Tab) -> u32 {
    let wait = |effect: &SideEffect| {
        if let SideEffect::Wait { milliseconds, .. } = effect { Some(*milliseconds) } else { None }
    };
    tab.effects.iter().find_map(wait).unwrap()
}

#[test]
fn a_newer_input_cancels_a_job_that_does_not_end() {
    let mut tab = Tab::new();
    tab.begin(tab.typing(&"# padding\n".repeat(200_000)));
    let job = stall(&mut tab);
    tab.receive(Event::Progress(job, 0.5));
    assert_eq!(tab.model.progress(), Some(0.5));
    tab.begin(tab.typing(&policy("a", 1)));
    assert_eq!((tab.model.progress(), patience(&tab)), (None, 250));
    tab.settle();
    assert_eq!(tab.headline(), "a serves every request.");
}

#[test]
fn a_job_gets_longer_where_a_long_file_would_have_to_be_read_again() {
    let mut tab = Tab::new();
    tab.open_files(&[("a.yaml", &policy("a", 1)), ("export.yaml", &"# padding\n".repeat(200_000))]);
    tab.begin(tab.typing(&policy("a", 2)));
    stall(&mut tab);
    tab.begin(weight("a", 3));
    assert_eq!(patience(&tab), 450);
    tab.settle();
    assert!(tab.text().starts_with(&policy("a", 3)));
}

#[test]
fn a_drag_gets_answers_while_it_goes_on() {
    let mut tab = Tab::new();
    tab.paste(&(policy("a", 1) + &policy("b", 1)));
    let drag = Gesture::begin();
    for value in [3, 4, 5, 9] {
        tab.begin(Action::Command(Command::Edit(weight("a", value), drag)));
    }
    let mut shares = Vec::new();
    while let Some(effect) = tab.effects.pop_front() {
        if matches!(effect, SideEffect::Announce) {
            shares.push(tab.headline()[..12].to_owned());
        }
        tab.perform(effect);
    }
    assert_eq!(shares, ["a serves 75%", "a serves 90%"]);
}

#[test]
fn a_worker_that_another_element_replaced_gets_its_texts_again() {
    let mut tab = Tab::new();
    tab.worker = Worker::default();
    tab.act(weight("eu", 25));
    assert!(tab.headline().starts_with("eu serves 50%"));
}

#[test]
fn a_second_crash_is_left_to_the_user_and_undo_still_works() {
    let mut tab = Tab::new();
    tab.paste(&policy("a", 1));
    tab.begin(tab.typing(&policy("b", 1)));
    for failure in [None, Some("Out of memory.")] {
        let job = stall(&mut tab);
        tab.receive(Event::Failed(job, "Out of memory.".to_owned()));
        assert_eq!(tab.model.failure(), failure);
    }
    tab.command(Command::Undo);
    assert_eq!((tab.model.failure(), tab.headline()), (None, "a serves every request."));
}
