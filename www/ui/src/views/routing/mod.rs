//! Which cluster serves a request.

mod clusters;
mod entry;
mod histogram;
mod order;
mod outage;
mod trace;

use std::rc::Rc;

use allocsim::agones::Routing;
use allocsim::workbench::features::routing::{SamplePolicy, caveat};
use yew::prelude::*;

use crate::widgets::{Lead, More, prose};
use clusters::Clusters;
pub use entry::{CapacityField, Reroll, RoutingProps, with_swatches};
use histogram::Histogram;
use order::{HeatMap, Tiers};
use trace::Trace;

#[derive(Properties, PartialEq)]
pub struct RoutingViewProps {
    pub routing: Rc<Routing>,
    /// What "Add a policy" adds.
    pub sample: SamplePolicy,
}

#[component]
pub fn RoutingView(RoutingViewProps { routing, sample }: &RoutingViewProps) -> Html {
    html! {
        <>
            <div class="headline">
                <Lead>{with_swatches(routing, &routing.summary)}</Lead>
                for warning in routing.waiting.summary().into_iter().chain(caveat(routing)) {
                    <p class="warning">{prose(&warning)}</p>
                }
            </div>
            if !routing.tiers.is_empty() {
                <Tiers {routing} />
            }
            <Clusters {routing} sample={sample.clone()} />
            if !routing.losses.is_empty() {
                <More>
                    <HeatMap {routing} />
                    <Histogram {routing} />
                    <Trace tries={routing.trace.clone()} />
                </More>
            }
        </>
    }
}
