//! Opening and closing files, with and without a baseline.

use allocsim_model::opening::{is_worth_opening, refusal};
use allocsim_model::{Action, Command, View};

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
    assert!(summary.contains("a serves, 50% → 100%"), "{summary}");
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

#[test]
fn a_folder_gives_its_manifests_within_the_limits() {
    let paths =
        ["app/a.yaml", "app/eu/B.YML", ".app/c.json", "app/README.md", "app/.git/a.json", "app/node_modules/a.json"];
    assert_eq!(paths.map(is_worth_opening), [true, true, true, false, false, false]);
    let files = |count, size| vec![("a".to_owned(), size); count];
    assert_eq!(refusal(&files(1000, 1)).or(refusal(&files(2, 64 << 20))), None);
    for (files, reason) in [(files(0, 0), "no YAML"), (files(1001, 1), "1,000 files"), (files(3, 64 << 20), "128 MiB")]
    {
        assert!(refusal(&files).unwrap().contains(reason));
    }
}
