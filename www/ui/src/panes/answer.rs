//! The answer: a tab for each view that the input has something for.

use std::rc::Rc;

use allocsim::workbench::compare::Comparison;
use allocsim::workbench::{document, words};
use allocsim::{Report, Severity};
use allocsim_model::{Action, Command, Input, Simulated, View};
use itertools::Itertools;
use yew::prelude::*;

use super::starters::NoAnswer;
use super::what_ifs::WhatIfs;
use crate::context::{RelatedFindings, ViewChoices, use_only_figure, use_page};
use crate::runtime::tab;
use crate::views::{CompareView, EntryView};
use crate::widgets::{Button, Doubts, Segmented, ShowsMore, TableView, prose};

const SCENARIOS: usize = 32;

#[derive(Properties, PartialEq)]
pub struct AnswerPaneProps {
    pub answer: Rc<Simulated>,
    pub views: Vec<View>,
    pub view: Option<View>,
    /// The titles of the entries that were picked, the latest first.
    pub picked: Vec<String>,
    pub baseline: Option<Input>,
    pub can_pin: bool,
    pub comparison: Option<Rc<Comparison>>,
    /// Why `answer` is not about the text in the editor.
    pub stale: Option<String>,
}

#[component]
pub fn AnswerPane(props: &AnswerPaneProps) -> Html {
    let AnswerPaneProps { answer, views, view, picked, baseline, can_pin, comparison, stale } = props;
    let is_full = use_page().is_full;
    let report = &answer.report;
    let upstream = document::upstream_in_use(report);
    let has_one_figure = use_only_figure().is_some();
    let choices = use_memo((), |()| ViewChoices::default());
    let shows_more = use_state_eq(|| is_full && tab::prefers_detail());
    let is_open = *shows_more;
    let more = ShowsMore { is_open, set: use_callback(shows_more.setter(), |is_open, setter| setter.set(is_open)) };
    let body = match (*view, comparison.clone().zip(baseline.clone())) {
        (Some(View::Compare), Some((comparison, baseline))) => {
            html! { <CompareView {comparison} {baseline} can_pin={*can_pin} /> }
        }
        (Some(View::Compare), None) => html! { <p class="note">{"Comparing…"}</p> },
        (Some(view), _) => html! { <EntryView {view} {answer} picked={picked.clone()} /> },
        (None, _) => {
            let errors = report.diagnostics.iter().filter(|finding| finding.severity == Severity::Error);
            let related = RelatedFindings::of(answer, errors.collect());
            html! { <ContextProvider<RelatedFindings> context={related}><NoAnswer {answer} /></ContextProvider<RelatedFindings>> }
        }
    };
    html! {
        <>
            if (is_full && (!views.is_empty() || baseline.is_some())) || views.len() > 1 {
                {tab_bar(props, is_full)}
            }
            // With a key of its own, each view opens at its top.
            <div key={view.map_or("", View::name)} class={classes!("view", has_one_figure.then_some("one-figure"))}>
                if let Some(reason) = stale {
                    <div class="notice">
                        <p>{prose(reason)}</p>
                        <Button does={Action::ShowBroken}>{"Show what still reads"}</Button>
                    </div>
                }
                // On the page, the name is only that of a Scenario which has since been renamed.
                if let Some(name) = answer.unknown_scenario() && !is_full {
                    <p class="notice">{prose(&format!("No Scenario is named {}.", words::code(name)))}</p>
                }
                if report.scenarios.len() > 1 {
                    {scenario_switch(report)}
                }
                <ContextProvider<Rc<ViewChoices>> context={choices}>
                    <ContextProvider<ShowsMore> context={more}>{body}</ContextProvider<ShowsMore>>
                </ContextProvider<Rc<ViewChoices>>>
                if !report.expectations.is_empty() {
                    {expectations(report, is_open || !is_full)}
                }
                if !report.unsimulated.is_empty() {
                    {unsimulated(report, is_open || view.is_none())}
                }
                <p class="fine-print">
                    if !upstream.is_empty() {
                        {format!("Simulates {upstream}. ")}
                    }
                    {is_full.then_some("Nothing you paste leaves this browser.")}
                </p>
            </div>
            if !answer.what_ifs.is_empty() {
                <WhatIfs what_ifs={answer.what_ifs.clone()} />
            }
        </>
    }
}

/// While all hold, one line says so.
fn expectations(report: &Report, is_open: bool) -> Html {
    let all_hold = report.expectations.iter().all(|own| own.holds);
    html! {
        <details class="aside" open={is_open || !all_hold}>
            <summary>
                <h2>{"Expectations"}</h2>
                if all_hold {
                    <span class="pass">{format!("✓ {0} of {0}", words::number(report.expectations.len()))}</span>
                }
            </summary>
            <TableView label="Expectations" table={document::expectations(&report.expectations)} />
            {doubts_of_expectations(report)}
        </details>
    }
}

fn unsimulated(report: &Report, open: bool) -> Html {
    let kinds = words::and(report.unsimulated.iter().map(|group| &group.kind).unique());
    html! {
        <details class="aside" {open}>
            <summary><h2>{document::UNSIMULATED}</h2><span class="note">{kinds}</span></summary>
            <TableView label={document::UNSIMULATED} table={document::unsimulated(&report.unsimulated)} />
        </details>
    }
}

/// Those of the Scenario that is followed come first, since only they can be accepted here.
fn doubts_of_expectations(report: &Report) -> Html {
    let list = |is_followed: bool| {
        let own =
            report.expectations.iter().filter(|own| (report.scenario.as_ref() == Some(&own.scenario)) == is_followed);
        let doubts = own.flat_map(|own| &own.unchecked).unique_by(|doubt| doubt.code).cloned().collect_vec();
        html! { <Doubts {doubts} can_accept={is_followed} /> }
    };
    html! { <>{list(true)}{list(false)}</> }
}

fn tab_bar(AnswerPaneProps { views, view, baseline, can_pin, .. }: &AnswerPaneProps, is_full: bool) -> Html {
    html! {
        <div class="bar-row">
            <div class="views" role="group" aria-label="Views">
                for &tab in views {
                    <Button key={tab.name()} class="tab" pressed={Some(tab) == *view}
                        does={Action::SelectView(Some(tab))}>
                        {tab.label()}
                    </Button>
                }
            </div>
            if is_full {
                <Button class="quiet pin" disabled={baseline.is_none() && !can_pin}
                    does={if baseline.is_some() { Command::Unpin } else { Command::Pin }}>
                    {if baseline.is_some() { "Unpin baseline" } else { "Pin as baseline" }}
                </Button>
            }
        </div>
    }
}

fn scenario_switch(report: &Report) -> Html {
    html! {
        <div class="row">
            <Segmented label="Scenario">
                for name in report.scenarios.iter().take(SCENARIOS) {
                    <Button pressed={report.scenario.as_ref() == Some(name)}
                        does={Action::SelectScenario(Some(name.clone()))}>
                        {words::name(name)}
                    </Button>
                }
            </Segmented>
        </div>
    }
}
