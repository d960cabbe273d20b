//! Opening and closing files, with and without a baseline.

use allocsim::workbench::{Change, Edit};
use allocsim_model::opening::{is_worth_opening, refusal};
use allocsim_model::{Action, Command, DraftAction, View};

use crate::browser::*;

#[test]
fn files_replace_an_example_and_join_the_users_work() {
    let mut tab = Tab::new();
    let example = tab.text();
    tab.open_files(&[("policy.yaml", &policy("a", 1))]);
    tab.open_files(&[("policy.yaml", &policy("b", 1))]);
    assert_eq!(tab.names(), ["policy.yaml", "policy (2).yaml"]);
    assert!(tab.notice().contains("both files are kept"));
    tab.open_files(&[("policy.yaml", &policy("a", 1))]);
    assert_eq!((tab.names().len(), tab.notice()), (2, "`policy.yaml` is open already."));

    tab.act(Action::CloseFile("policy.yaml".to_owned()));
    for wanted in [policy("a", 1) + &policy("b", 1), policy("a", 1), example] {
        tab.command(Command::Undo);
        assert_eq!(tab.text(), wanted);
    }
}

#[test]
fn a_file_never_replaces_a_paste() {
    let mut tab = Tab::new();
    tab.paste(&policy("a", 1));
    tab.open_files(&[("manifests.yaml", &policy("b", 1)), ("empty.yaml", "\n")]);
    assert_eq!(tab.names(), ["manifests.yaml", "manifests (2).yaml", "empty.yaml"]);
    assert!(tab.notice().ends_with("There is no text in `empty.yaml`."));
}

#[test]
fn an_after_file_is_compared_with_the_baseline() {
    let mut tab = Tab::new();
    tab.open_files(&[("before.yaml", &(policy("a", 1) + &policy("b", 1)))]);
    tab.command(Command::Pin);
    tab.open_files(&[("after.yaml", &policy("a", 1))]);
    assert_eq!((tab.names(), tab.model.view()), (vec!["after.yaml"], Some(View::Compare)));
    let summary = tab.model.comparison().unwrap().summary.clone();
    assert!(summary.starts_with("Worse in Routing in default: clusters that can serve, 2 → 1."), "{summary}");
    assert_eq!(tab.reloaded().model.comparison().unwrap().summary, summary);

    tab.take_offer();
    assert_eq!(tab.names(), ["before.yaml", "after.yaml"]);
    tab.command(Command::RestoreBaseline);
    assert_eq!(tab.names(), ["before.yaml"]);
}

#[test]
fn a_new_version_of_one_file_leaves_the_others_on_both_sides() {
    let mut tab = Tab::new();
    tab.open_files(&[("a.yaml", &policy("a", 1)), ("b.yaml", &policy("b", 1))]);
    tab.command(Command::Pin);
    tab.open_files(&[("b.yaml", &policy("b", 3))]);
    assert_eq!(tab.text(), policy("a", 1) + &policy("b", 3));
}

/// The names that are left after `after` is opened over a pinned `before`.
fn succession(before: &[(&str, &str)], after: &[(&str, &str)]) -> Vec<String> {
    let mut tab = Tab::new();
    tab.open_files(before);
    tab.command(Command::Pin);
    let pinned = tab.text();
    tab.open_files(after);
    let names = tab.names().into_iter().map(str::to_owned).collect();
    tab.command(Command::Undo);
    assert_eq!((tab.text(), tab.drafts().len()), (pinned, 1));
    names
}

#[test]
fn after_files_take_the_place_of_those_with_their_objects() {
    let [eu, us, asia] = ["eu", "us", "asia"].map(|name| policy(name, 1));
    let old = [("old/eu/a.yaml", &*eu), ("old/us/a.yaml", &us), ("secret.yaml", SECRET)];
    assert_eq!(succession(&old, &[("a.yaml", &policy("eu", 2))]), ["old/us/a.yaml", "secret.yaml", "a.yaml"]);
    assert_eq!(succession(&old, &[("asia.yaml", &asia)]).len(), 4);
    assert_eq!(succession(&old, &[("new/eu/a.yaml", &eu)]), ["secret.yaml", "new/eu/a.yaml"]);
    assert_eq!(succession(&old, &[("eu/a.yaml", &eu)]), ["old/us/a.yaml", "secret.yaml", "eu/a.yaml"]);
    assert_eq!(succession(&old[..1], &[("renamed.yaml", &asia)]), ["renamed.yaml"]);
    assert_eq!(succession(&old[..1], &[("secret.yaml", SECRET)]), ["old/eu/a.yaml", "secret.yaml"]);
    let export = eu.clone() + SECRET + &SECRET.replace("client", "other");
    assert_eq!(succession(&[("export.yaml", &export)], &[("eu.yaml", &eu)]), ["export.yaml", "eu.yaml"]);
}

#[test]
fn after_files_keep_the_what_ifs_and_lose_no_typing() {
    let mut tab = Tab::new();
    tab.open_files(&[("before.yaml", &(policy("a", 1) + &policy("b", 1)))]);
    tab.act(Edit::WhatIf(vec![Change::set(&["clusters", "b", "availability"], &0)]));
    tab.command(Command::Pin);
    tab.paste(&(tab.text() + "# my note\n"));
    tab.open_files(&[("after.yaml", &(policy("a", 1) + &policy("b", 1)))]);
    assert_eq!(tab.names(), ["after.yaml", "what-if.yaml"]);
    assert_eq!(tab.model.comparison().unwrap().summary, "No outcome changes.");
    assert!(tab.notice().ends_with("kept under Drafts."));

    let mut tab = tab.reloaded();
    tab.on_draft("Replaced: before.yaml", DraftAction::Show);
    assert!(tab.text().ends_with("# my note\n"));
}

#[test]
fn with_several_files_what_ifs_get_their_own() {
    let mut tab = Tab::new();
    tab.open_files(&[("a.yaml", &policy("a", 1)), ("b.yaml", &policy("b", 1))]);
    tab.command(Command::Pin);
    tab.act(Edit::WhatIf(vec![Change::set(&["clusters", "b", "availability"], &0)]));
    assert_eq!(tab.names(), ["a.yaml", "b.yaml", "what-if.yaml"]);
    let comparison = tab.model.comparison().unwrap();
    assert_eq!(comparison.details.last().unwrap(), "The two sides have different what-ifs.");
    assert_eq!(comparison.note.as_deref(), Some("Only after: `clusters.b.availability: 0`."));
}

#[test]
fn a_folder_gives_its_manifests_within_the_limits() {
    let paths =
        ["app/a.yaml", "app/eu/B.YML", ".app/c.json", "app/README.md", "app/.git/a.json", "app/node_modules/a.json"];
    assert_eq!(paths.map(is_worth_opening), [true, true, true, false, false, false]);
    let files = |count, size| vec![("a".to_owned(), size); count];
    let half = allocsim::File::LIMIT as u64 / 2;
    assert_eq!(refusal(&files(1000, 1)).or(refusal(&files(2, half))), None);
    for (files, reason) in [(files(0, 0), "no YAML"), (files(1001, 1), "1,000 files"), (files(3, half), " MiB")] {
        assert!(refusal(&files).unwrap().contains(reason));
    }
}
