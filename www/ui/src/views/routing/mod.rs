//! Which cluster serves a request.

mod clusters;
mod entry;
mod histogram;
mod order;
mod outage;
mod trace;

use std::rc::Rc;

use allocsim::agones::Routing;
use allocsim::workbench::features::Sample;
use allocsim::workbench::features::routing::{SamplePolicy, warnings};
use allocsim::workbench::{Edit, Titled};
use allocsim_model::{Action, Answer, View};
use yew::prelude::*;

use super::request::{Request, request_target};
use crate::context::use_page;
use crate::widgets::{Button, Lead, More, Offer, prose};
use clusters::Clusters;
pub use entry::{CapacityField, Reroll, RoutingProps, with_swatches};
use histogram::Histogram;
use order::{HeatMap, Tiers};
use trace::Trace;

#[derive(Properties, PartialEq)]
pub struct RoutingViewProps {
    pub answer: Rc<Answer>,
    pub routing: Rc<Routing>,
    /// What "Add a policy" adds.
    pub sample: SamplePolicy,
}

#[component]
pub fn RoutingView(RoutingViewProps { answer, routing, sample }: &RoutingViewProps) -> Html {
    let report = &answer.report;
    let is_tried = !routing.losses.is_empty();
    let request =
        routing.request.as_ref().map(|name| request_target(report, &routing.namespace, name, &routing.location));
    let allocation = report.allocations.iter().find(|allocation| allocation.location == routing.location);
    html! {
        <>
            <Lead>{with_swatches(routing, &routing.summary)}</Lead>
            for warning in warnings(routing) {
                <p class="warning">{prose(&warning)}</p>
            }
            if let Some(allocation) = allocation {
                <ServerLine title={allocation.title()} pick={allocation.first_pick.clone()} />
            }
            if !routing.tiers.is_empty() {
                <Tiers {routing} />
            }
            <Clusters {routing} sample={sample.clone()} />
            <More>
                if is_tried {
                    <Histogram {routing} />
                    <HeatMap {routing} />
                    <Trace tries={routing.trace.clone()} />
                }
                if let Some(target) = request {
                    <Request {target} />
                } else {
                    <Offer label="Add a request" does={Edit::Add(Sample::Request(Some(routing.namespace.clone())))}
                        missing="Without a request, every policy of the namespace counts. A request can select among them." />
                }
            </More>
        </>
    }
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
