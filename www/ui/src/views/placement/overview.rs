//! All workloads at once, with those in trouble first.

use std::rc::Rc;

use allocsim::Verdict;
use allocsim::scheduling::Scheduling;
use allocsim::workbench::Window;
use allocsim::workbench::features::scheduling::overview;
use allocsim_model::{Action, Answer, Entry, View};
use yew::prelude::*;

use super::advice::{AddNodes, FixUpdate, nodes_to_add};
use super::picture::ClusterPicture;
use super::replicas::WorkloadName;
use super::sample_nodes::SampleNodesOffer;
use super::use_cluster;
use crate::widgets::{Button, Pager, Scroller, Section, headline, prose};

#[derive(Properties, PartialEq)]
pub struct OverviewProps {
    pub answer: Rc<Answer>,
}

#[component]
pub fn Overview(OverviewProps { answer }: &OverviewProps) -> Html {
    let window = use_state(Window::default);
    let section = &answer.report.scheduling;
    let has_nodes = answer.has_placement();
    let cluster = use_cluster(None, has_nodes);

    let listed = View::Placement.entries(&answer.report);
    let mut rows: Vec<_> =
        listed.iter().filter_map(|Entry { index, title }| Some((&section[(*index)?], title))).collect();
    overview::sort(&mut rows, |(entry, _)| entry);
    let entries: Vec<_> = rows.iter().map(|&(entry, _)| entry).collect();
    let headlined = overview::only_one_in_trouble(&entries).map(|entry| Rc::new(entry.clone()));
    let (rows, total) = window.cut(rows, |(entry, title)| format!("{title} {}", entry.summary));

    let picture = html! {
        if has_nodes {
            <ClusterPicture {answer} cluster={cluster.clone()} />
        } else {
            <SampleNodesOffer {answer} />
        }
    };
    let table = html! {
        <Section title="Workloads, with trouble first">
            if entries.len() > Window::ROWS {
                <Pager label="Workloads" {total} window={(*window).clone()} onchange={move |to| window.set(to)} />
            }
            <Scroller label="Workloads">
                <table class="workloads cards">
                    <thead><tr><th>{"Workload"}</th><th class="number">{"Replicas"}</th><th>{"Answer"}</th></tr></thead>
                    <tbody>{for rows.into_iter().map(|(entry, title)| row(entry, title))}</tbody>
                </table>
            </Scroller>
        </Section>
    };
    html! {
        <>
            {headline(overview::headline(&entries))}
            if let Some(entry) = &headlined {
                <div class="row"><AddNodes copies={nodes_to_add(entry)} {cluster} /><FixUpdate {entry} /></div>
            } else if let Some(copies) = overview::nodes_to_add(&entries) {
                <div class="row"><AddNodes copies={copies.to_vec()} {cluster} /></div>
            }
            if entries.len() > overview::MANY {
                {table}{picture}
            } else {
                {picture}{table}
            }
        </>
    }
}

fn row(entry: &Scheduling, title: &str) -> Html {
    html! {
        <tr key={title}>
            <td>
                <Button class="link" does={Action::SelectEntry(title.to_owned())}>
                    <WorkloadName name={entry.full_name()} title={title.to_owned()} />
                </Button>
                <span class="note">{format!("{} in {}", entry.kind, entry.namespace)}</span>
            </td>
            <td class="number" data-label="Replicas">{overview::running(entry)}</td>
            <td class={match entry.verdict { Verdict::Holds => None, Verdict::Fails => Some("fail"), _ => Some("unknown") }}>
                {prose(&overview::verdict(entry).marked())}
            </td>
        </tr>
    }
}
