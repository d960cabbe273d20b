//! What may be pinned, and what is compared with it.

use allocsim::workbench::{Change, Edit};
use allocsim_model::{Action, Command, View};

use crate::browser::*;

fn two_policies() -> String {
    policy("a", 1) + &policy("b", 1)
}

#[test]
fn broken_yaml_cannot_be_pinned() {
    let broken = two_policies().replacen("weight: 1", "weight: [1", 1);
    let mut tab = Tab::new();
    tab.paste(&two_policies());
    tab.paste(&broken);
    // Neither the last good answer nor that of what still reads is about the whole text.
    for action in [Action::SelectView(None), Action::ShowBroken] {
        tab.act(action);
        tab.command(Command::Pin);
        assert_eq!((tab.model.can_pin(), tab.model.draft().baseline()), (false, None));
    }

    tab.paste(&two_policies());
    tab.command(Command::Pin);
    let pinned = tab.model.draft().baseline().cloned().unwrap();
    // Until the worker has read it, the text may be broken.
    tab.begin(tab.typing(&broken));
    tab.command(Command::Pin);
    assert_eq!(tab.model.draft().baseline(), Some(&pinned));
    tab.command(Command::Unpin);
    assert_eq!(tab.model.draft().baseline(), None);
}

#[test]
fn a_shared_file_is_compared_with_the_baseline() {
    let mut tab = Tab::new();
    tab.open_files(&[("a.yaml", &policy("a", 1)), ("b.yaml", &policy("b", 1))]);
    tab.act(Edit::WhatIf(vec![Change::set(&["clusters", "b", "capacity"], &5)]));
    tab.command(Command::Pin);
    tab.act(Action::DownloadSharedFile(allocsim::workbench::scrub::ScrubScope::Needed));
    let (draft, pinned) = (tab.model.draft().id.clone(), tab.model.draft().baseline().cloned());

    // The second time, it also takes the place of a file of its own name.
    for (weight, change) in [(3, "50% → 75%"), (4, "50% → 80%")] {
        let changed = tab.download.clone().unwrap().replacen("weight: 1", &format!("weight: {weight}"), 1);
        tab.open_files(&[("allocsim.yaml", &changed)]);
        assert_eq!((&tab.model.draft().id, tab.model.draft().baseline()), (&draft, pinned.as_ref()));
        assert_eq!((tab.names(), tab.model.view()), (vec!["allocsim.yaml"], Some(View::Compare)));
        let summary = &tab.model.comparison().unwrap().summary;
        assert!(summary.contains(&format!("a serves, {change}")), "{summary}");
    }
}
