//! What the manifests do to the exported cluster. The rest of that is context.

use std::rc::Rc;

use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::Impact;
use allocsim::workbench::{Edit, Namespaces, Ordered, Titled, words};
use allocsim::{ApplyAction, ObjectChange};
use yew::prelude::*;

use super::advice::{AddNodes, FixUpdate, nodes_to_add};
use super::sample_nodes::SampleNodesOffer;
use super::steps::Steps;
use super::workload_table::{WorkloadTable, rows};
use super::{stops, use_cluster};
use crate::views::AnswerProps;
use crate::widgets::{
    Captioned, Lead, More, Section, Select, SelectOption, SourceLink, TableView, headline, nothing, prose,
};

/// The objects whose fields are shown, and the workloads that can be stepped through.
const LISTED: usize = 20;
/// More objects than this that have no field to show, as new ones, are only counted.
const NAMED: usize = 5;

#[component]
pub fn ChangeView(AnswerProps { answer }: &AnswerProps) -> Html {
    let picked = use_state(|| None::<String>);
    let (changes, section) = (&answer.report.changes, &answer.report.scheduling);
    let impact = Impact::of(section);
    let placed: Vec<&Scheduling> = impact.affected.iter().copied().filter(|entry| entry.placement.is_some()).collect();
    let in_view = placed.iter().find(|entry| Some(entry.title()) == *picked).or(placed.first()).copied();
    let index = in_view.and_then(|entry| section.iter().position(|other| std::ptr::eq(other, entry)));
    let copies = in_view.and_then(nodes_to_add);
    let cluster = use_cluster(None, copies.is_some());
    let choice = |entry: &&Scheduling| {
        let (title, picked) = (entry.title(), picked.setter());
        let name = format!("{} {}", entry.kind, entry.full_name());
        SelectOption::new(name, Some(*entry) == in_view, Callback::from(move |()| picked.set(Some(title.clone()))))
    };
    html! {
        <>
            {match Impact::headline(changes, section, &answer.report.diagnostics) {
                Some(verdict) => headline(verdict),
                None => html! { <Lead>{ObjectChange::summary(changes)}</Lead> },
            }}
            if let Some(entry) = in_view.map(|entry| Rc::new(entry.clone())) {
                <div class="row remedies"><AddNodes {copies} {cluster} /><FixUpdate {entry} /></div>
            }
            {namespace_choice(&answer.namespaces)}
            {differences(changes)}
            if let Some((entry, index)) = in_view.zip(index) {
                if placed.len() > 1 {
                    <div class="row">
                        <Captioned title="Step through">
                            <Select label="Workload to step through" choices={Vec::from_iter(placed.iter().take(LISTED).map(choice))} />
                        </Captioned>
                    </div>
                }
                <div key={entry.title()} class="entry"><Steps {index} title={entry.title()} /></div>
                {stops(entry)}
                if let Some(cure) = entry.update.as_ref().and_then(|update| update.cure.as_ref()) {
                    <p>{prose(cure)}</p>
                }
            } else if !impact.affected.is_empty() {
                <SampleNodesOffer {answer} />
            }
            if impact.affected.len() > 1 {
                <WorkloadTable title="Workloads that it affects" rows={rows(&impact.affected)} />
            }
            if let Some(rest) = impact.rest().filter(|_| answer.has_placement()) {
                <p class="note">{rest}</p>
            }
            if !impact.troubled_before.is_empty() {
                <More about={format!("{} had trouble before the change.", words::count(impact.troubled_before.len(), "workload"))}>
                    <WorkloadTable title={Impact::TROUBLED_BEFORE} label={Impact::TROUBLED_BEFORE}
                        rows={rows(&impact.troubled_before)} />
                </More>
            }
        </>
    }
}

/// The page's `-n`.
fn namespace_choice(Namespaces { current, offered }: &Namespaces) -> Html {
    let chosen = current.as_deref().unwrap_or("default");
    if offered.iter().all(|name| name == "default") {
        return nothing();
    }
    let choice = |name: &str| {
        SelectOption::new(name, name == chosen, Edit::Namespace((name != "default").then(|| name.to_owned())))
    };
    let others = offered.iter().map(String::as_str).filter(|&name| name != "default");
    html! {
        <div class="row">
            <Captioned title="Manifests without a namespace go into">
                <Select label="Namespace" choices={Vec::from_iter(["default"].into_iter().chain(others).map(choice))} />
            </Captioned>
        </div>
    }
}

fn differences(changes: &[ObjectChange]) -> Html {
    let differing = changes.iter().filter(|change| change.action != ApplyAction::Unchanged);
    let differing = differing.ordered_by_key(|change| (change.action != ApplyAction::Refused, change.field_count == 0));
    let differing: Vec<&ObjectChange> = differing.collect();
    let with_news = differing.iter().filter(|own| own.action == ApplyAction::Refused || own.field_count > 0).count();
    let listed = if differing.len() - with_news > NAMED { with_news } else { differing.len() }.min(LISTED);
    let unlisted = differing.len() - listed;
    html! {
        <Section title="What differs">
            for change in differing.into_iter().take(listed) {
                <p class="applied">
                    <SourceLink to={change.location.clone()}><strong>{change.title()}</strong></SourceLink>
                    {format!(" is {}", change.action.as_str())}
                </p>
                if change.field_count > 0 {
                    <div class="fields"><TableView label={format!("Fields of {}", change.title())} table={change.table()} /></div>
                }
            }
            if changes.len() > 1 || changes.iter().all(|change| change.action == ApplyAction::Unchanged) {
                <p class="note">
                    {ObjectChange::summary(changes)}
                    if unlisted > 0 {
                        {format!(" Not listed: {}.", words::count(unlisted, "object"))}
                    }
                </p>
            }
        </Section>
    }
}
