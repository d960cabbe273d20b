//! Sample Nodes for an input that has none.

use std::rc::Rc;

use allocsim::workbench::Edit;
use allocsim::workbench::features::SampleObjects;
use allocsim::workbench::features::scheduling::{EXPORT, SampleNodes};
use allocsim_model::Simulated;
use yew::prelude::*;

use crate::widgets::{SizeField, Sizes, Snippet, nothing};

#[derive(Properties, PartialEq)]
pub struct SampleNodesOfferProps {
    pub answer: Rc<Simulated>,
}

#[component]
pub fn SampleNodesOffer(SampleNodesOfferProps { answer }: &SampleNodesOfferProps) -> Html {
    if answer.has_kind("Node") {
        return nothing();
    }
    let [usual, most] = [SampleNodes::default(), SampleNodes::MOST];
    let size = |title, of: fn(SampleNodes) -> usize| SizeField { title, usual: of(usual), least: 1, most: of(most) };
    let sizes = vec![
        size("Nodes", |nodes| nodes.count),
        size("Zones", |nodes| nodes.zones),
        size("CPUs each", |nodes| nodes.cpus),
        size("GiB each", |nodes| nodes.memory),
    ];
    let edit = |numbers: Vec<usize>| {
        Edit::Add(SampleObjects::Nodes(SampleNodes {
            count: numbers[0],
            zones: numbers[1],
            cpus: numbers[2],
            memory: numbers[3],
        }))
    };
    html! {
        <div class="offer">
            <p>{"Drop an export of your cluster here, or try it on samples."}</p>
            <Snippet label="the export command" text={EXPORT} />
            <Sizes {sizes} {edit} label="Add sample Nodes" is_primary=true />
        </div>
    }
}
