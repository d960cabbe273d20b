//! Some workloads, each with its answer and a link to its placement.

use allocsim::Verdict;
use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::overview;
use allocsim::workbench::{Titled, Window};
use allocsim_model::{Action, View};
use yew::prelude::*;

use super::replicas::WorkloadName;
use crate::context::use_page;
use crate::widgets::{Button, Pager, Scroller, Section, prose};

#[derive(PartialEq)]
pub struct WorkloadRow {
    title: String,
    name: String,
    place: String,
    running: String,
    verdict: Verdict,
    answer: String,
}

pub fn rows(entries: &[&Scheduling]) -> Vec<WorkloadRow> {
    let row = |entry: &&Scheduling| WorkloadRow {
        title: entry.title(),
        name: entry.full_name(),
        place: format!("{} in {}", entry.kind, entry.namespace),
        running: overview::running(entry),
        verdict: entry.verdict,
        answer: overview::verdict(entry).marked(),
    };
    entries.iter().map(row).collect()
}

#[derive(Properties, PartialEq)]
pub struct WorkloadTableProps {
    pub title: AttrValue,
    pub rows: Vec<WorkloadRow>,
    #[prop_or(AttrValue::Static("Workloads"))]
    pub label: AttrValue,
}

#[component]
pub fn WorkloadTable(WorkloadTableProps { title, rows, label }: &WorkloadTableProps) -> Html {
    let window = use_state(Window::default);
    let runtime = use_page().runtime;
    let open = Callback::from(move |title| {
        runtime.send(Action::SelectView(Some(View::Placement)));
        runtime.send(Action::SelectEntry(title));
    });
    let (shown, total) = window.cut(rows.iter().collect(), |row| format!("{} {}", row.title, row.answer));
    html! {
        <Section {title}>
            if rows.len() > Window::ROWS {
                <Pager {label} {total} window={(*window).clone()} onchange={move |to| window.set(to)} />
            }
            <Scroller {label}>
                <table class="workloads cards">
                    <thead><tr><th>{"Workload"}</th><th class="number">{"Replicas"}</th><th>{"Answer"}</th></tr></thead>
                    <tbody>{for shown.into_iter().map(|shown| row(shown, &open))}</tbody>
                </table>
            </Scroller>
        </Section>
    }
}

fn row(WorkloadRow { title, name, place, running, verdict, answer }: &WorkloadRow, open: &Callback<String>) -> Html {
    let opened = title.clone();
    html! {
        <tr>
            <td>
                <Button class="link" does={open.reform(move |()| opened.clone())}>
                    <WorkloadName name={name.clone()} title={title.clone()} />
                </Button>
                <span class="note">{place}</span>
            </td>
            <td class="number" data-label="Replicas">{running}</td>
            <td class={match verdict { Verdict::Holds => None, Verdict::Fails => Some("fail"), _ => Some("unknown") }}>
                {prose(answer)}
            </td>
        </tr>
    }
}
