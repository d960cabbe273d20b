//! One history for each draft, over all its files.

use allocsim::workbench::Edit;
use allocsim_model::{Action, Command, DraftAction, Gesture};

use crate::browser::*;

#[test]
fn undo_covers_a_file_that_is_not_on_show_and_shows_it() {
    let mut tab = Tab::new();
    tab.open_files(&[("a.yaml", &policy("a", 1)), ("b.yaml", &policy("b", 1)), ("c.yaml", &policy("c", 1))]);
    let opened = tab.text();
    tab.act(Edit::Remove(target("b")));
    tab.act(weight("c", 3));
    assert_eq!(tab.headline(), "c serves 75% of requests and a 25%.");
    for file in ["c.yaml", "b.yaml"] {
        tab.command(Command::Undo);
        assert_eq!(tab.model.draft().active_file().unwrap().name(), file);
    }
    assert_eq!(tab.text(), opened);
}

#[test]
fn an_example_never_enters_a_drafts_history() {
    let mut tab = Tab::new();
    tab.paste(&policy("a", 1));
    tab.paste(&policy("a", 2));
    tab.act(Action::OpenExample("outage".to_owned()));
    assert!(!tab.model.draft().can_undo());
    tab.on_draft("Policy a", DraftAction::Show);
    tab.command(Command::Undo);
    assert_eq!(tab.reloaded().text(), policy("a", 1));
}

#[test]
fn a_gesture_is_one_step_and_can_be_abandoned() {
    let mut tab = Tab::new();
    tab.paste(&policy("a", 1));
    let [drag, typing] = [Gesture::begin(), Gesture::begin()];
    for value in [2, 3, 4] {
        tab.command(Command::Edit(weight("a", value), drag));
    }
    tab.command(Command::Edit(weight("a", 0), typing));
    tab.command(Command::Abandon(typing));
    assert_eq!(tab.text(), policy("a", 4));
    tab.command(Command::Undo);
    assert_eq!(tab.text(), policy("a", 1));
}

#[test]
fn undo_waits_for_the_edit_before_it() {
    let mut tab = Tab::new();
    tab.paste(&policy("a", 1));
    tab.begin(weight("a", 2));
    tab.command(Command::Undo);
    assert_eq!(tab.text(), policy("a", 1));
    tab.command(Command::Redo);
    assert_eq!(tab.text(), policy("a", 2));
}

#[test]
fn an_edit_and_typing_that_cross_are_both_kept() {
    let mut tab = Tab::new();
    tab.paste(&policy("a", 1));
    tab.begin(weight("a", 2));
    tab.paste(&format!("# typed\n{}", policy("a", 1)));
    assert_eq!(tab.text(), format!("# typed\n{}", policy("a", 2)));
}

#[test]
fn an_edit_reaches_its_draft_after_another_is_chosen() {
    let mut tab = Tab::new();
    tab.begin(weight("eu", 7));
    tab.act(Action::NewDraft);
    assert_eq!(tab.text(), "");
    assert!(tab.storage.borrow().holds("weight: 7\n"));
}

#[test]
fn a_fix_that_is_asked_for_twice_is_made_once() {
    let mut tab = Tab::new();
    tab.paste(&policy("a", 1).replace("weight", "wight"));
    let findings = &tab.model.current_answer().unwrap().report.diagnostics;
    let fix = findings.iter().find_map(|finding| finding.fix.clone()).unwrap();
    tab.begin(Action::Fix(fix.clone()));
    tab.act(Action::Fix(fix.clone()));
    tab.act(Action::Fix(fix));
    assert_eq!(tab.text(), policy("a", 1));
}
