//! Drafts: kept, named, and safe from other tabs.

use std::cell::RefCell;
use std::rc::Rc;

use allocsim::workbench::{Change, Edit};
use allocsim_model::record::Loaded;
use allocsim_model::{Action, Command, DraftAction, SaveState, View};

use crate::browser::*;

const FORMAT_1: &str = include_str!("../../../../tests/frozen/draft-v1.json");
const FROZEN_TEXT: &str = "# Zürich \"eu\"\r\nkind: Example\n";

#[test]
fn no_number_of_other_drafts_evicts_one() {
    let mut tab = Tab::new();
    tab.paste(&policy("mine", 1));
    for nudge in 0..60 {
        tab.begin(Action::OpenExample("weighted-split".to_owned()));
        tab.begin(tab.typing(&policy("nudged", nudge)));
    }
    tab.settle();
    let mut tab = tab.reloaded();
    assert_eq!(tab.drafts().len(), 61);
    tab.on_draft("Policy mine", DraftAction::Show);
    assert_eq!(tab.text(), policy("mine", 1));
}

#[test]
fn looking_at_an_example_saves_nothing() {
    let mut tab = Tab::new();
    tab.act(Action::SelectView(Some(View::Failover)));
    tab.act(weight("eu", 75));
    assert!(tab.drafts().is_empty() && tab.storage.borrow().records.is_empty());
}

#[test]
fn a_draft_is_renamed_duplicated_deleted_and_restored() {
    let mut tab = Tab::new();
    tab.paste(&policy("a", 1));
    tab.act(Action::NewDraft);
    tab.paste(&policy("b", 1));
    let mut tab = tab.reloaded();
    tab.on_draft("Policy a", DraftAction::Rename(" Launch ".to_owned()));
    tab.on_draft("Launch", DraftAction::Duplicate);
    tab.act(weight("a", 2));
    tab.on_draft("Policy b", DraftAction::Delete);
    assert_eq!(tab.reloaded().drafts(), ["Copy of Launch", "Launch"]);
    assert!(!tab.storage.borrow().holds("name: b"));
    tab.on_draft("Copy of Launch", DraftAction::Delete);
    for name in ["Copy of Launch", "Policy b"] {
        tab.on_draft(name, DraftAction::Restore);
    }
    assert_eq!(tab.reloaded().text(), policy("b", 1));
    assert!(tab.storage.borrow().holds(&policy("a", 1)) && tab.storage.borrow().holds(&policy("a", 2)));
}

#[test]
fn no_two_drafts_are_listed_under_one_name() {
    let mut tab = Tab::new();
    for _ in 0..2 {
        tab.act(Action::NewDraft);
        tab.paste(&policy("a", 1));
    }
    for name in ["Policy a", "Policy a", "Policy a (2)"] {
        tab.on_draft(name, DraftAction::Duplicate);
    }
    assert_eq!(tab.drafts()[..3], ["Copy of Policy a (2) (2)", "Copy of Policy a (2)", "Copy of Policy a"]);
}

fn with_format_1(is_full: bool) -> Tab {
    let mut storage = Storage::default();
    storage.is_full = is_full;
    let command =
        serde_json::json!({"version": 1, "files": [{"name": "a", "text": "kubectl create secret --from-literal=a=b"}]});
    let entries = [
        ("allocsim.draft.1", FORMAT_1),
        ("allocsim.draft.2", &command.to_string()),
        ("allocsim.draft.3", "damaged"),
        ("allocsim.latest", "allocsim.draft.1"),
    ];
    storage.local = entries.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
    Tab::open(Rc::new(RefCell::new(storage)), "", None)
}

#[test]
fn drafts_of_format_1_migrate_whole() {
    let tab = with_format_1(false).reloaded();
    let selection = &tab.model.draft().selection;
    assert_eq!((tab.names(), tab.text()), (vec!["policy.yaml", "what-if.yaml"], FROZEN_TEXT.to_owned()));
    assert_eq!((selection.scenario.as_deref(), selection.view.as_deref()), (Some("eu down"), Some("routing")));
    assert!(tab.storage.borrow().holds("--from-literal=a=b"));
    assert_eq!(tab.drafts().len(), 2);
    assert_eq!(Vec::from_iter(tab.storage.borrow().local.keys()), ["allocsim.draft.3", "allocsim.latest"]);
}

#[test]
fn drafts_of_format_1_stay_until_they_are_saved() {
    let tab = with_format_1(true).reloaded();
    assert_eq!((tab.text(), tab.storage.borrow().local.len()), (FROZEN_TEXT.to_owned(), 4));
}

#[test]
fn a_draft_of_format_2_opens_whole() {
    let frozen: serde_json::Value =
        serde_json::from_str(include_str!("../../../../tests/frozen/draft-v2.json")).unwrap();
    let loaded = Loaded {
        record: frozen["record"].to_string(),
        texts: serde_json::from_value(frozen["texts"].clone()).unwrap(),
    };
    let mut storage = Storage::default();
    storage.records.insert("7-1".to_owned(), loaded.record);
    storage.texts.extend(loaded.texts);
    let tab = Tab::open(Rc::new(RefCell::new(storage)), "", None);
    let draft = tab.model.draft();
    assert_eq!((tab.drafts(), tab.text()), (vec!["Launch".to_owned()], format!("{FROZEN_TEXT}# after\n")));
    assert_eq!(
        draft.baseline().unwrap().files.iter().map(|file| file.text()).collect::<Vec<_>>(),
        [FROZEN_TEXT, "# before\n"]
    );
    assert_eq!((draft.selection.entries.len(), tab.model.view()), (1, Some(View::Compare)));
    assert!(tab.notice().contains("1 Secret"));
}

#[test]
fn a_failing_save_is_told_until_one_works() {
    let mut tab = Tab::new();
    tab.storage.borrow_mut().is_full = true;
    tab.paste(&policy("a", 1));
    tab.act(weight("a", 2));
    tab.act(Action::OpenExample("outage".to_owned()));
    assert_eq!((tab.model.save_failure().as_deref(), tab.model.has_unsaved_work()), (Some("It is full."), true));
    tab.storage.borrow_mut().is_full = false;
    tab.act(Action::Retry);
    assert_eq!((tab.model.save_failure(), tab.model.has_unsaved_work()), (None, false));
    assert_eq!(tab.reloaded().text(), policy("a", 2));
}

#[test]
fn in_a_tab_that_is_behind_looking_makes_no_draft_and_an_edit_does() {
    let mut first = Tab::new();
    first.paste(&policy("a", 1));
    let mut second = first.another();
    second.act(Action::SelectView(Some(View::Failover)));
    first.act(weight("a", 2));
    assert_eq!(first.reloaded().drafts().len(), 1);
    second.hear();
    second.act(Action::SelectView(Some(View::Routing)));
    assert_eq!((first.reloaded().drafts().len(), first.reloaded().text()), (1, policy("a", 2)));
    second.act(weight("a", 3));
    assert!(second.notice().contains("Another tab"));
    assert_eq!([first.reloaded().text(), second.reloaded().text()], [policy("a", 2), policy("a", 3)]);
}

#[test]
fn a_tab_keeps_its_work_when_another_types_over_it() {
    let mut first = Tab::new();
    first.paste(&policy("a", 1));
    let mut second = first.another();
    second.paste(&policy("b", 1));
    first.hear();
    assert_eq!([first.reloaded().text(), second.reloaded().text()], [policy("a", 1), policy("b", 1)]);
}

#[test]
fn a_secrets_data_is_never_stored_and_the_user_is_told_after_each_reload() {
    let mut tab = Tab::new();
    tab.paste(&(policy("a", 1) + SECRET));
    tab.command(Command::Pin);
    assert!(tab.text().contains("hunter2") && !tab.storage.borrow().holds("hunter2"));
    let mut tab = tab.reloaded();
    tab.act(weight("a", 2));
    assert!(tab.text().contains("name: client"));
    assert!(tab.reloaded().notice().starts_with("The data of 1 Secret was left out"));
}

#[test]
fn a_what_if_beside_a_long_file_writes_little() {
    let mut tab = Tab::new();
    tab.open_files(&[("export.yaml", &(policy("a", 1) + &"# padding\n".repeat(200_000)))]);
    tab.storage.borrow_mut().written_bytes = 0;
    for seed in [2, 3] {
        tab.act(Edit::WhatIf(vec![Change::set(&["seed"], &seed)]));
    }
    assert!(tab.storage.borrow().written_bytes < 200 && tab.storage.borrow().texts.len() == 2);
    assert_eq!((tab.model.draft().save_state(), tab.drafts()), (SaveState::Saved, vec!["export.yaml".to_owned()]));
    assert_eq!(tab.reloaded().text(), tab.text());
}
