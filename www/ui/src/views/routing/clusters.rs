//! The controls beside each cluster. Weight and priority edit its policy.

use std::rc::Rc;

use allocsim::agones::{ClusterOdds, PolicyRef, Routing};
use allocsim::workbench::features::SampleObjects;
use allocsim::workbench::features::routing::{Renaming, SamplePolicy};
use allocsim::workbench::{Change, Edit, Ordered, Target, words};
use allocsim_model::numbers::NumberRange;
use itertools::Itertools;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::outage::Outage;
use super::shared::{linked_name, policies};
use crate::context::use_palette;
use crate::widgets::marks::colour_class;
use crate::widgets::{Button, Captioned, Field, NumberField, Slider, SourceLink};

#[derive(Properties, PartialEq)]
pub struct ClustersProps {
    pub routing: Rc<Routing>,
    pub sample: SamplePolicy,
}

#[component]
pub fn Clusters(ClustersProps { routing, sample }: &ClustersProps) -> Html {
    let palette = use_palette();
    // All sliders have one scale, which moves in steps, and only when a weight outgrows it.
    let members = routing.tiers.iter().flat_map(|tier| &tier.members);
    let heaviest = members.flat_map(|member| &member.policies).map(|policy| policy.weight.0).max().unwrap_or(0);
    let reach = (2..18).map(|power| 10_i64.pow(power)).find(|&reach| reach >= heaviest).unwrap_or(i64::MAX);
    // In the order of the text, so that no row moves under the pointer when a priority changes.
    let place = |policy: &PolicyRef| (policy.location.file.clone(), policy.location.line);
    let row = |(name, odds): (&str, &ClusterOdds)| {
        let policies = policies(routing, name).ordered_by_key(|(_, policy)| place(policy)).collect_vec();
        let key = policies.first().map_or(name, |(_, policy)| &policy.name);
        html! {
            <div {key} class={classes!("cluster-row", colour_class(palette.look(name)))}>
                <RenamableName {routing} name={name.to_owned()} served={odds.served} />
                <div class="policies">
                    for &(priority, policy) in &policies {
                        <Policy namespace={routing.namespace.clone()} policy={policy.clone()} {priority}
                            {reach} is_named={policies.len() > 1} />
                    }
                </div>
                <Outage cluster={name.to_owned()} availability={odds.availability} failure={odds.failure} />
            </div>
        }
    };
    let first_place = |name: &str| policies(routing, name).map(|(_, policy)| place(policy)).min();
    let rows = routing.clusters.iter().ordered_by_key(|(name, _)| first_place(name));
    html! {
        <section>
            <div class="heading">
                <h2>{"Clusters"}</h2>
                <Button class="quiet" does={Edit::Add(SampleObjects::Policy(sample.clone()))}>{"+ Add a policy"}</Button>
            </div>
            <div class="cluster-rows">{for rows.map(row)}</div>
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct RenamableNameProps {
    routing: Rc<Routing>,
    name: String,
    served: f64,
}

/// A cluster's name and share, or the field that renames it.
#[component]
fn RenamableName(RenamableNameProps { routing, name, served }: &RenamableNameProps) -> Html {
    let is_renaming = use_state_eq(|| false);
    let pressed = *is_renaming;
    let closer = is_renaming.setter();
    use_effect_with(name.clone(), move |_| closer.set(false));
    let node = use_node_ref();
    use_effect_with((pressed, node.clone()), |(_, node)| {
        let field = node.cast::<Element>().and_then(|row| row.query_selector("input").ok()?);
        if let Some(field) = field.map(JsCast::unchecked_into::<HtmlInputElement>) {
            _ = field.focus();
            field.select();
        }
    });
    let (from, renamed) = (name.clone(), routing.clone());
    let read = move |typed: String| Renaming::new(&renamed, &from, &typed).map(Edit::RenameCluster);
    html! {
        <div class="identity" ref={node}>
            if pressed {
                <Field label={format!("Name of {}", words::name(name))} value={name.clone()} {read} />
            } else {
                {linked_name(routing, name)}
            }
            <Button class="icon rename" label={format!("Rename {}", words::name(name))} {pressed}
                does={Callback::from(move |()| is_renaming.set(!pressed))}>{"✎"}</Button>
            <span class="share">{words::percent(*served)}</span>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct PolicyProps {
    namespace: String,
    policy: PolicyRef,
    priority: i32,
    /// Where its slider ends.
    reach: i64,
    /// Whether its cluster has others.
    is_named: bool,
}

#[component]
fn Policy(PolicyProps { namespace, policy, priority, reach, is_named }: &PolicyProps) -> Html {
    let name = &policy.name;
    let weight = policy.weight.0;
    let target = Target::new("GameServerAllocationPolicy", namespace, name);
    let set = |key: &'static str| {
        let target = target.clone();
        Callback::from(move |number: i64| Edit::Set(target.clone(), vec![Change::set(&["spec", key], &number)]))
    };
    html! {
        <div class="policy">
            if *is_named {
                <SourceLink to={policy.location.clone()}><span class="note">{name}</span></SourceLink>
            }
            <Captioned title="Weight">
                <Slider label={format!("Weight of {name}")} value={weight} reach={*reach} edit={set("weight")} />
                <NumberField label={format!("Weight of {name}, as a number")} value={weight} bounds={NumberRange::COUNT64}
                    edit={set("weight")} />
            </Captioned>
            <Captioned title="Priority">
                <NumberField label={format!("Priority of {name}")} value={i64::from(*priority)} bounds={NumberRange::COUNT32}
                    edit={set("priority")} />
            </Captioned>
            <Button class="icon remove" label={format!("Remove the policy {name}")} does={Edit::Remove(target.clone())}>
                {"×"}
            </Button>
        </div>
    }
}
