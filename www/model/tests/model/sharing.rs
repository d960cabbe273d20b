//! A link, a shared file and an export carry what the screen shows.

use allocsim::workbench::scrub::ScrubScope;
use allocsim::workbench::share::SCRUBBED;
use allocsim_model::{Action, Command, DetailRequest, View, export};

use crate::browser::*;

fn scenario(name: &str, spec: &str) -> String {
    format!("---\n{{apiVersion: allocsim/v1, kind: Scenario, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n")
}

fn comparing() -> Tab {
    let mut tab = Tab::new();
    let scenarios = scenario("normal", "") + &scenario("outage", "clusters: {a: {availability: 0.5}}");
    tab.paste(&(policy("a", 1) + &policy("b", 1) + &scenarios + SECRET));
    tab.act(Action::SelectScenario(Some("outage".to_owned())));
    tab.command(Command::Pin);
    tab.act(weight("b", 3));
    tab.act(Action::SelectView(Some(View::Compare)));
    tab
}

#[test]
fn a_link_and_a_file_hold_the_scenario_and_the_comparison() {
    let mut sender = comparing();
    sender.act(Action::Want(DetailRequest::Link(true)));
    sender.act(Action::DownloadSharedFile(ScrubScope::Needed));
    let link = sender.model.link().unwrap();
    let by_link = Tab::open(Default::default(), link.fragment.as_ref().unwrap(), None);
    let mut by_file = Tab::new();
    by_file.paste(&policy("theirs", 1));
    by_file.open_files(&[("allocsim.yaml", sender.download.as_ref().unwrap())]);

    assert!(link.preview.contains("# The baseline") && !sender.download.as_ref().unwrap().contains("hunter2"));
    for recipient in [&by_link, &by_file] {
        assert_eq!((recipient.headline(), recipient.model.view()), (sender.headline(), Some(View::Compare)));
        assert_eq!(recipient.model.comparison(), sender.model.comparison());
        assert_eq!(recipient.notice(), SCRUBBED);
    }
    assert_eq!(by_file.drafts(), ["Policy theirs"]);
}

#[test]
fn the_full_text_is_sent_only_while_it_is_chosen() {
    let mut tab = Tab::new();
    tab.paste(&format!("# Mine\n{}{SECRET}", policy("a", 1)));
    let is_full = |tab: &mut Tab| {
        tab.act(Action::DownloadSharedFile(tab.model.extent));
        let recipient = Tab::open(Default::default(), tab.model.link().unwrap().fragment.as_ref().unwrap(), None);
        let sent =
            [recipient.text().to_owned(), tab.download.take().unwrap(), tab.model.link().unwrap().preview.clone()];
        assert!(sent.iter().all(|text| text.starts_with(&sent[0]) && !text.contains("hunter2")), "{sent:?}");
        sent[0].contains("# Mine")
    };
    tab.act(Action::Want(DetailRequest::Link(true)));
    assert!(!is_full(&mut tab));
    tab.act(Action::SelectExtent(ScrubScope::Full));
    assert!(is_full(&mut tab));
    tab.act(Action::Want(DetailRequest::Link(false)));
    tab.act(Action::Want(DetailRequest::Link(true)));
    assert!(!is_full(&mut tab));

    tab.act(Action::SelectExtent(ScrubScope::Full));
    tab.act(Action::NewDraft);
    assert_eq!(tab.model.extent, ScrubScope::Needed);
}

#[test]
fn a_downloaded_draft_has_all_that_a_saved_one_has() {
    let mut tab = Tab::new();
    tab.paste(&format!("# Mine\n{}{SECRET}# Rotated in May\n", policy("a", 1)));
    tab.act(Action::DownloadSharedFile(ScrubScope::Draft));
    let wanted = tab.text().replace("hunter2", r#"["left out by allocsim"]"#);
    assert!(tab.download.as_ref().unwrap().starts_with(&wanted), "{:?}", tab.download);
}

#[test]
fn markdown_is_the_answer_on_show_with_all_that_qualifies_it() {
    let mut tab = comparing();
    let headline = tab.headline().to_owned();
    tab.paste(&tab.text().replace("weight: 3", "weight: [3"));
    let markdown = export::markdown(&tab.model.answers, tab.model.comparison().as_deref()).unwrap();
    assert!(
        markdown.starts_with("The YAML is broken at line 10 of `manifests.yaml`, so this is the last good answer."),
        "{markdown}"
    );
    for wanted in [
        &headline,
        "`clusters.a.availability: 0.5`",
        "Compared with the baseline",
        "Under the Scenario outage",
        "**error** `syntax`",
    ] {
        assert!(markdown.contains(wanted), "{wanted}\n{markdown}");
    }
    tab.act(Action::DownloadSharedFile(ScrubScope::Needed));
    assert!(tab.download.unwrap().contains("\n# The YAML is broken at line 10"));
}

#[test]
fn a_damaged_link_is_told_over_the_users_own_draft() {
    let mut tab = Tab::new();
    tab.paste(&policy("a", 1));
    let tab = Tab::open(tab.storage.clone(), "v1=AAAA", None);
    assert!(tab.notice().contains("damaged") && tab.text() == policy("a", 1));
}
