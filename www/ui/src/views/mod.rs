//! The views. Each gets its own entry of the Report, and keeps what the user is looking at within it.

mod affinity;
mod allocation;
mod compare;
mod drain;
mod failover;
mod federation;
mod fleet;
mod forecast;
mod legacy_controls;
mod now;
mod overflow;
mod placement;
mod plan;
mod request;
mod routing;
mod rule_builder;
mod sample_servers;
mod servers;
mod timeline;
mod timeline_offer;
mod workload;

use std::rc::Rc;

use allocsim::Verdict;
use allocsim_model::{Action, Simulated, View, ViewEntry, related};
use yew::prelude::*;

use crate::context::RelatedFindings;
use crate::widgets::{Button, Select, SelectOption, nothing};
use affinity::{AffinityView, NoComponents};
use allocation::AllocationView;
pub use compare::CompareView;
use drain::DrainView;
use failover::FailoverView;
use federation::FederationView;
use fleet::FleetView;
use forecast::ForecastView;
use overflow::OverflowView;
use placement::{ChangeView, Overview, PlacementView};
use plan::PlanView;
use routing::RoutingView;
use servers::ServersView;
use timeline::TimelineView;

/// One entry of the Report.
#[derive(Properties, PartialEq)]
pub struct EntryProps {
    pub answer: Rc<Simulated>,
    /// In the section that the component draws.
    pub index: usize,
}

/// For a view that is about the whole Report.
#[derive(Properties, PartialEq)]
pub struct AnswerProps {
    pub answer: Rc<Simulated>,
}

#[derive(Properties, PartialEq)]
pub struct EntryViewProps {
    pub view: View,
    pub answer: Rc<Simulated>,
    /// The titles of the entries that were picked, the latest first.
    pub picked: Vec<String>,
}

/// One entry of a view, with the choice among all of them.
#[component]
pub fn EntryView(EntryViewProps { view, answer, picked }: &EntryViewProps) -> Html {
    let entries = view.entries(&answer.report);
    let chosen = ViewEntry::picked(&entries, picked);
    let choice = |entry: &ViewEntry| {
        SelectOption::new(&entry.title, Some(entry) == chosen, Action::SelectEntry(entry.title.clone()))
    };
    let related =
        RelatedFindings::of(answer, related::findings(&answer.report, *view, chosen.and_then(|entry| entry.index)));
    let body = match chosen {
        Some(&ViewEntry { index: Some(index), .. }) => draw(*view, answer, index),
        Some(_) => html! { <Overview {answer} /> },
        None => draw_whole(*view, answer),
    };
    // The key gives another entry a local state of its own.
    let key = format!("{} {}", view.name(), chosen.map_or("", |entry| &entry.title));
    html! {
        <>
            if entries.len() > 1 {
                <div class="row">
                    <Select label="Which one to show" choices={Vec::from_iter(entries.iter().map(choice))} />
                    {chosen.and_then(|entry| entry.worse_among(&entries)).map(worse_news)}
                </div>
            }
            <div {key} class={classes!("entry", view.name())}>
                <ContextProvider<RelatedFindings> context={related}>{body}</ContextProvider<RelatedFindings>>
            </div>
        </>
    }
}

fn worse_news(ViewEntry { title, verdict, .. }: &ViewEntry) -> Html {
    let (class, news) =
        if *verdict == Some(Verdict::Fails) { ("fail", "✗ Bad news") } else { ("unknown", "? In doubt") };
    html! {
        <Button class="link" does={Action::SelectEntry(title.clone())}>
            <span {class}>{format!("{news}: {title}")}</span>
        </Button>
    }
}

fn draw(view: View, answer: &Rc<Simulated>, index: usize) -> Html {
    let report = &answer.report;
    match view {
        View::Routing => html! { <RoutingView {answer} {index} /> },
        View::Failover => html! { <FailoverView {answer} {index} /> },
        View::Overflow => html! { <OverflowView {answer} {index} /> },
        View::Allocation => html! { <AllocationView {answer} {index} /> },
        View::Federation => html! { <FederationView federation={report.federation[index].clone()} /> },
        View::Affinity => html! { <AffinityView entry={Rc::new(report.scheduling[index].clone())} /> },
        View::Placement => html! { <PlacementView {answer} {index} /> },
        View::Fleet => html! { <FleetView {answer} {index} /> },
        View::Timeline => html! { <TimelineView {answer} {index} /> },
        View::Plan | View::Forecast | View::Change | View::Drain | View::Servers | View::Compare => nothing(),
    }
}

/// A view that has no entry to show.
fn draw_whole(view: View, answer: &Rc<Simulated>) -> Html {
    match view {
        View::Plan => html! { <PlanView {answer} /> },
        View::Forecast => html! { <ForecastView {answer} /> },
        View::Change => html! { <ChangeView {answer} /> },
        View::Drain => html! { <DrainView {answer} /> },
        View::Servers => html! { <ServersView {answer} /> },
        View::Affinity => {
            html! { <NoComponents version={answer.what_if(&View::VERSION).map(|what_if| what_if.value.clone())} /> }
        }
        _ => nothing(),
    }
}
