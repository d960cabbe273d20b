//! Made-up GameServers, in one step.

use std::rc::Rc;

use allocsim::workbench::features::Sample;
use allocsim::workbench::features::totals::{Population, SampleServers};
use allocsim::workbench::{Edit, Target, words};
use allocsim_model::Answer;
use yew::prelude::*;

use crate::widgets::{Button, Captioned, Choice, Position, Select, prose};

#[derive(Properties, PartialEq)]
pub struct SampleServersOfferProps {
    pub answer: Rc<Answer>,
    pub text: AttrValue,
    /// The objects that they can be made for. Without any, they are like the first server.
    pub owners: Vec<Target>,
}

#[component]
pub fn SampleServersOffer(SampleServersOfferProps { answer, text, owners }: &SampleServersOfferProps) -> Html {
    let population = use_state(Population::default);
    let picked = use_state(|| None);
    let like = owners.iter().find(|owner| picked.as_ref() == Some(*owner)).or(owners.first());
    let field = |title: &'static str, first: usize, of: fn(&mut Population) -> &mut usize| {
        let [value, last] = [*population, Population::MOST].map(|mut population| *of(&mut population));
        let population = population.clone();
        let onpick = move |value| {
            let mut changed = *population;
            *of(&mut changed) = value;
            population.set(changed);
        };
        html! { <Captioned {title}><Position label={format!("Sample: {title}")} {value} {first} {last} {onpick} /></Captioned> }
    };
    let choice = |owner: &Target| {
        let (picked, target) = (picked.setter(), owner.clone());
        let text = format!("{} {}", owner.kind, words::name(&owner.name));
        Choice::new(text, Some(owner) == like, Callback::from(move |()| picked.set(Some(target.clone()))))
    };
    let earlier = answer.report.objects.iter().filter(|object| object.kind == "GameServer").count();
    let add = Edit::Add(Sample::Servers(SampleServers { like: like.cloned(), population: *population, earlier }));
    html! {
        <div class="offer">
            <p>{prose(text)}</p>
            <div class="row sample-sizes">
                {field("Servers", 1, |population| &mut population.servers)}
                {field("Nodes", 1, |population| &mut population.nodes)}
                {field("Allocated %", 0, |population| &mut population.allocated)}
                if owners.len() > 1 {
                    <Captioned title="For">
                        <Select label="Sample: owner" choices={Vec::from_iter(owners.iter().map(choice))} />
                    </Captioned>
                }
                <Button class={classes!((earlier == 0).then_some("primary"))} does={add}>{"Add sample servers"}</Button>
            </div>
        </div>
    }
}
