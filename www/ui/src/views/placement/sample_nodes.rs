//! Sample Nodes for an input that has none.

use std::rc::Rc;

use allocsim::workbench::Edit;
use allocsim::workbench::features::Sample;
use allocsim::workbench::features::scheduling::SampleNodes;
use allocsim_model::Answer;
use yew::prelude::*;

use crate::widgets::{Button, Captioned, Position, prose};

#[derive(Properties, PartialEq)]
pub struct SampleNodesOfferProps {
    pub answer: Rc<Answer>,
}

#[component]
pub fn SampleNodesOffer(SampleNodesOfferProps { answer }: &SampleNodesOfferProps) -> Html {
    let chosen = use_state(SampleNodes::default);
    if answer.report.objects.iter().any(|object| object.kind == "Node") {
        return Html::default();
    }
    let field = |title: &'static str, of: fn(&mut SampleNodes) -> &mut usize| {
        let [value, last] = [*chosen, SampleNodes::MOST].map(|mut nodes| *of(&mut nodes));
        let chosen = chosen.clone();
        let onpick = move |value| {
            let mut nodes = *chosen;
            *of(&mut nodes) = value;
            chosen.set(nodes);
        };
        html! { <Captioned {title}><Position label={title} {value} {last} {onpick} /></Captioned> }
    };
    html! {
        <div class="offer">
            <p>{prose("Paste `kubectl get nodes,pods -A -o yaml`, or try it on samples.")}</p>
            <div class="row">
                {field("Nodes", |nodes| &mut nodes.count)}
                {field("Zones", |nodes| &mut nodes.zones)}
                {field("CPUs each", |nodes| &mut nodes.cpus)}
                {field("GiB each", |nodes| &mut nodes.memory)}
            </div>
            <Button class="primary" does={Edit::Add(Sample::Nodes(*chosen))}>{"Add sample Nodes"}</Button>
        </div>
    }
}
