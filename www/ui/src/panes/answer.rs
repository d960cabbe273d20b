//! The answer: a tab for each view that the input has something for.

use allocsim::Report;
use allocsim::workbench::{answers, document, words};
use yew::prelude::*;

use crate::state::Action;
use crate::ui::Ui;
use crate::widgets::controls::{button, captioned, group, segmented, toggle};
use crate::widgets::{div, lead, paragraph, section, table, when};

pub fn pane(ui: &Ui, busy: bool) -> Html {
    let state = ui.state;
    let progress = state.progress.map(|done| html! { <label class="progress">{"Reading"}<progress max="100" value={((done * 100.0) as u32).to_string()} /></label> });
    let body = state.shown.as_ref().map(|shown| {
        let report = &shown.report;
        let view = state.current_view().map_or_else(|| nothing(report), |view| view.draw(ui, report));
        let checks = when(!report.expectations.is_empty(), || {
            section(
                "Expectations",
                vec![table::table(ui, "Expectations", &document::expectations(&report.expectations))],
            )
        });
        let unsimulated = when(!report.unsimulated.is_empty(), || {
            let objects = document::unsimulated(&report.unsimulated);
            section(document::UNSIMULATED, vec![table::table(ui, document::UNSIMULATED, &objects)])
        });

        Html::from_iter([
            tabs(ui),
            div(
                "view",
                vec![
                    when(state.is_stale(), || stale(ui)),
                    scenarios(ui, report),
                    view,
                    checks,
                    unsimulated,
                    super::fine_print(),
                ],
            ),
        ])
    });
    let class = if state.is_stale() { "answer stale" } else { "answer" };
    html! { <div {class} aria-busy={busy.to_string()}>{progress}{body}</div> }
}

fn tabs(ui: &Ui) -> Html {
    let state = ui.state;
    let views = ui.state.views();
    let tabs = views
        .iter()
        .map(|&view| toggle(ui, "tab", view.label(), state.current_view() == Some(view), Action::Show(Some(view))));
    let pinned = state.baseline.is_some();
    let pin = when(state.settings.page, || {
        button(ui, "quiet", if pinned { "Unpin baseline" } else { "Pin as baseline" }, Action::Pin(!pinned))
    });
    when(state.settings.page || views.len() > 1, || div("bar-row", vec![group("views", "Views", tabs.collect()), pin]))
}

fn stale(ui: &Ui) -> Html {
    div(
        "notice",
        vec![
            paragraph("", "The YAML is broken, so this is the last good answer."),
            button(ui, "", "Show what still reads", Action::ShowBroken),
        ],
    )
}

fn scenarios(ui: &Ui, report: &Report) -> Html {
    let choices = report
        .scenarios
        .iter()
        .take(32)
        .map(|name| (words::name(name), report.scenario.as_ref() == Some(name), Action::Scenario(name.clone())));
    when(report.scenarios.len() > 1, || {
        div("row", vec![captioned("Scenario", vec![segmented(ui, "Scenario", choices.collect())])])
    })
}

fn nothing(report: &Report) -> Html {
    let headline = match report.objects.len() {
        _ if report.has_errors() => "Nothing can be simulated until the errors are mended.".to_owned(),
        0 => "Paste some manifests, or drop a file here.".to_owned(),
        count => format!("{} read, but none that allocsim simulates on its own.", words::count(count, "object")),
    };
    let kinds = answers().map(|(kind, answer)| paragraph("", &format!("`{kind}`: {answer}.")));
    Html::from_iter([lead(headline.into()), div("kinds", kinds.collect())])
}
