//! Which cluster serves a request.

mod clusters;
mod heat_map;
mod histogram;
mod outage;
mod shared;
mod tiers;
mod trace;

use std::rc::Rc;

use allocsim::Report;
use allocsim::agones::Routing;
use allocsim::workbench::features::SampleObjects;
use allocsim::workbench::features::routing::{SamplePolicy, warnings};
use allocsim::workbench::{Answer as _, Edit, Titled};
use allocsim_model::{Action, View};
use yew::prelude::*;

use super::EntryProps;
use super::request::{Request, request_target};
use crate::context::use_page;
use crate::widgets::{Button, Lead, More, Offer, prose};
use clusters::Clusters;
use heat_map::HeatMap;
use histogram::Histogram;
pub use shared::{CapacityField, Reroll, RoutingProps, with_swatches};
use tiers::Tiers;
use trace::Trace;

#[component]
pub fn RoutingView(EntryProps { answer, index }: &EntryProps) -> Html {
    let report = &answer.report;
    let routing = &Rc::new(report.routing[*index].clone());
    let is_tried = !routing.losses.is_empty();
    let request =
        routing.request.as_ref().map(|name| request_target(report, &routing.namespace, name, &routing.location));
    let allocation = report.allocations.iter().find(|allocation| allocation.location == routing.location);
    html! {
        <>
            <Lead headline={routing.headline()}>{with_swatches(routing, &routing.summary)}</Lead>
            for warning in warnings(routing) {
                <p class="warning">{prose(&warning)}</p>
            }
            if let Some(allocation) = allocation {
                <ServerLine title={allocation.title()} pick={allocation.first_pick.clone()} />
            }
            if !routing.tiers.is_empty() {
                <Tiers {routing} />
            }
            <Clusters {routing} sample={sample_policy(report, routing)} />
            <More about="Sampled requests, the odds of each position, and one request step by step.">
                if is_tried {
                    <Histogram {routing} />
                    <HeatMap {routing} />
                    <Trace tries={routing.trace.clone()} />
                }
                if let Some(target) = request {
                    <Request {target} />
                } else {
                    <Offer label="Add a request" does={Edit::Add(SampleObjects::Request(Some(routing.namespace.clone())))}
                        missing="Without a request, every policy of the namespace counts. A request can select \
                            among them." />
                }
            </More>
        </>
    }
}

/// What "Add a policy" adds, under a name that is not taken.
fn sample_policy(report: &Report, routing: &Routing) -> SamplePolicy {
    SamplePolicy::new(routing, |name| {
        report.objects.iter().any(|object| object.name == name)
            || report.routing.iter().any(|routing| routing.clusters.get(name).is_some())
    })
}

#[derive(Properties, PartialEq)]
struct ServerLineProps {
    /// Of the request's entry in the Allocation view.
    title: String,
    pick: String,
}

#[component]
fn ServerLine(ServerLineProps { title, pick }: &ServerLineProps) -> Html {
    let (runtime, title) = (use_page().runtime, title.clone());
    let show = Callback::from(move |()| {
        runtime.send(Action::SelectView(Some(View::Allocation)));
        runtime.send(Action::SelectEntry(title.clone()));
    });
    html! {
        <p class="sum">
            <strong>{"Among the pasted servers. "}</strong>{pick}{" "}
            <Button class="link undo" does={show}>{"See why"}</Button>
        </p>
    }
}
