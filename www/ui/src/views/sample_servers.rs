//! Made-up GameServers, in one step.

use std::rc::Rc;

use allocsim::workbench::features::SampleObjects;
use allocsim::workbench::features::totals::{Population, SampleServers};
use allocsim::workbench::{Edit, Target, words};
use allocsim_model::Simulated;
use yew::prelude::*;

use crate::widgets::{Captioned, Select, SelectOption, SizeField, Sizes, prose};

#[derive(Properties, PartialEq)]
pub struct SampleServersOfferProps {
    pub answer: Rc<Simulated>,
    pub text: AttrValue,
    /// The objects that they can be made for. Without any, they are like the first server.
    pub owners: Vec<Target>,
}

#[component]
pub fn SampleServersOffer(SampleServersOfferProps { answer, text, owners }: &SampleServersOfferProps) -> Html {
    let picked = use_state(|| None);
    let like = owners.iter().find(|owner| picked.as_ref() == Some(*owner)).or(owners.first());
    let [usual, most] = [Population::default(), Population::MOST];
    let sizes = vec![
        SizeField { title: "Servers", usual: usual.servers, least: 1, most: most.servers },
        SizeField { title: "On nodes", usual: usual.nodes, least: 1, most: most.nodes },
        SizeField { title: "Allocated %", usual: usual.allocated, least: 0, most: most.allocated },
    ];
    let choice = |owner: &Target| {
        let (picked, target) = (picked.setter(), owner.clone());
        let text = format!("{} {}", owner.kind, words::name(&owner.name));
        SelectOption::new(text, Some(owner) == like, Callback::from(move |()| picked.set(Some(target.clone()))))
    };
    let choices: Vec<SelectOption> = owners.iter().map(choice).collect();
    let earlier = answer.count_of("GameServer");
    let like = like.cloned();
    let edit = move |numbers: Vec<usize>| {
        let population = Population { servers: numbers[0], nodes: numbers[1], allocated: numbers[2] };
        Edit::Add(SampleObjects::Servers(SampleServers { like: like.clone(), population, earlier }))
    };
    html! {
        <div class="offer">
            if !text.is_empty() {
                <p>{prose(text)}</p>
            }
            <Sizes {sizes} {edit} label="Add sample servers" is_primary={earlier == 0}>
                if choices.len() > 1 {
                    <Captioned title="For"><Select label="Owner of the samples" {choices} /></Captioned>
                }
            </Sizes>
        </div>
    }
}
