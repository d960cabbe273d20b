//! The views. Each gets its own entry of the Report, and keeps what the user is looking at within it.

mod allocation;
mod compare;
mod federation;
mod fleet;
mod kept;
mod merge;
mod now;
mod overflow;
mod placement;
mod rehearse;
mod request;
mod routing;
mod rule_builder;
mod sample_servers;
mod servers;
mod timeline;
mod workload;

use std::rc::Rc;

use allocsim::Report;
use allocsim::agones::Routing;
use allocsim::workbench::features::routing::SamplePolicy;
use allocsim_model::{Action, Answer, Entry, View, bearing};
use yew::prelude::*;

use crate::context::Bearing;
use crate::widgets::{Choice, Select};
use allocation::AllocationView;
pub use compare::CompareView;
use federation::FederationView;
use fleet::{FleetView, TimelineOffer};
use merge::{MergeView, NoComponents};
use overflow::OverflowView;
use placement::{Overview, PlacementView};
use rehearse::RehearseView;
use routing::RoutingView;
use servers::ServersView;
use timeline::TimelineView;

#[derive(Properties, PartialEq)]
pub struct EntryViewProps {
    pub view: View,
    pub answer: Rc<Answer>,
    /// The titles of the entries that were picked, the latest first.
    pub picked: Vec<String>,
}

/// One entry of a view, with the choice among all of them.
#[component]
pub fn EntryView(EntryViewProps { view, answer, picked }: &EntryViewProps) -> Html {
    let entries = view.entries(&answer.report);
    let chosen = Entry::picked(&entries, picked);
    let choice =
        |entry: &Entry| Choice::new(&entry.title, Some(entry) == chosen, Action::SelectEntry(entry.title.clone()));
    let bearing = Bearing::of(answer, bearing::findings(&answer.report, *view, chosen.and_then(|entry| entry.index)));
    let body = match chosen {
        Some(&Entry { index: Some(index), .. }) => draw(*view, answer, index),
        Some(_) => html! { <Overview {answer} /> },
        None if *view == View::Merge => {
            html! { <NoComponents version={answer.what_if(&View::VERSION).map(|what_if| what_if.value.clone())} /> }
        }
        None => html! { <ServersView {answer} /> },
    };
    // The key gives another entry a local state of its own.
    let key = format!("{} {}", view.name(), chosen.map_or("", |entry| &entry.title));
    html! {
        <>
            if entries.len() > 1 {
                <div class="row">
                    <Select label="Which one to show" choices={Vec::from_iter(entries.iter().map(choice))} />
                </div>
            }
            <div {key} class={classes!("entry", view.name())}>
                <ContextProvider<Bearing> context={bearing}>{body}</ContextProvider<Bearing>>
            </div>
        </>
    }
}

fn draw(view: View, answer: &Rc<Answer>, index: usize) -> Html {
    let report = &answer.report;
    match view {
        View::Routing => {
            let routing = &report.routing[index];
            html! { <RoutingView {answer} routing={Rc::new(routing.clone())} sample={sample_policy(report, routing)} /> }
        }
        View::Rehearse => html! { <RehearseView {answer} routing={Rc::new(report.routing[index].clone())} /> },
        View::Overflow => {
            let overflow = Rc::new(report.overflow[index].clone());
            let totals = report.totals.iter().find(|totals| {
                (&totals.kind, &totals.namespace, &totals.name) == (&overflow.kind, &overflow.namespace, &overflow.name)
            });
            let scale = answer.what_if(&["replicas", &overflow.scaled]).cloned();
            let servers = totals.map_or(0, |totals| totals.servers);
            let bare_fleet = report.fleets.iter().position(|fleet| servers == 0 && fleet.location == overflow.location);
            html! {
                <>
                    <OverflowView {answer} {index} {overflow} {servers} {scale} />
                    if let Some(index) = bare_fleet { <TimelineOffer {answer} {index} /> }
                </>
            }
        }
        View::Allocation => {
            html! { <AllocationView {answer} {index} allocation={Rc::new(report.allocations[index].clone())} /> }
        }
        View::Federation => {
            let are_members_given = answer.what_if(&federation::MEMBERS).is_some();
            html! { <FederationView federation={report.federation[index].clone()} {are_members_given} /> }
        }
        View::Merge => html! { <MergeView entry={Rc::new(report.scheduling[index].clone())} /> },
        View::Placement => html! { <PlacementView {answer} {index} /> },
        View::Fleet => html! { <FleetView {answer} {index} /> },
        View::Timeline => html! { <TimelineView {answer} {index} /> },
        View::Servers | View::Compare => Html::default(),
    }
}

fn sample_policy(report: &Report, routing: &Routing) -> SamplePolicy {
    SamplePolicy::new(routing, |name| {
        report.objects.iter().any(|object| object.name == name)
            || report.routing.iter().any(|routing| routing.clusters.get(name).is_some())
    })
}
