//! What the parts of the routing views share.

use std::rc::Rc;

use allocsim::agones::{PolicyRef, Routing};
use allocsim::workbench::{Change, words};
use allocsim_model::numbers::NumberRange;
use yew::prelude::*;

use crate::context::{use_locked, use_page};
use crate::runtime::random_below_a_million;
use crate::widgets::{Button, ClusterName, NumberField, SourceLink, number_what_if, prose, what_if};

#[derive(Properties, PartialEq)]
pub struct RoutingProps {
    pub routing: Rc<Routing>,
}

/// A cluster's policies, each with its priority.
pub fn policies<'r>(routing: &'r Routing, cluster: &'r str) -> impl Iterator<Item = (i32, &'r PolicyRef)> {
    routing.tiers.iter().flat_map(move |tier| {
        let members = tier.members.iter().filter(move |member| member.cluster == cluster);
        members.flat_map(|member| &member.policies).map(|policy| (tier.priority, policy))
    })
}

/// A cluster's name, which leads to its first policy.
pub fn linked_name(routing: &Routing, cluster: &str) -> Html {
    let to = policies(routing, cluster).next().map(|(_, policy)| policy.location.clone());
    html! { <SourceLink {to}><ClusterName name={cluster.to_owned()} /></SourceLink> }
}

/// A sentence in which each cluster's name has its colour beside it.
pub fn with_swatches(routing: &Routing, sentence: &str) -> Html {
    let word = |word: &str| {
        let name = word.trim_end_matches([' ', ',', ';', ':', '.']);
        if name.is_empty() || routing.clusters.get(name).is_none() {
            return prose(word);
        }
        html! { <><ClusterName name={name.to_owned()} />{&word[name.len()..]}</> }
    };
    sentence.split_inclusive(' ').map(word).collect()
}

#[derive(Properties, PartialEq)]
pub struct RerollProps {
    pub children: Html,
    #[prop_or_default]
    pub class: Classes,
}

/// Draws another seed.
#[component]
pub fn Reroll(RerollProps { children, class }: &RerollProps) -> Html {
    let does = use_page().runtime.on(|()| what_if(Change::set(&["seed"], &random_below_a_million())));
    let disabled = use_locked();
    html! { <Button class={class.clone()} {does} {disabled} repeats=true>{children.clone()}</Button> }
}

#[derive(Properties, PartialEq)]
pub struct CapacityFieldProps {
    pub cluster: String,
    pub capacity: Option<i64>,
}

/// A cluster's name, and the what-if that limits its servers.
#[component]
pub fn CapacityField(CapacityFieldProps { cluster, capacity }: &CapacityFieldProps) -> Html {
    let path = ["clusters", cluster, "capacity"];
    html! {
        <>
            <ClusterName name={cluster.clone()} />
            <NumberField label={format!("Capacity of {}", words::name(cluster))} value={*capacity}
                bounds={NumberRange::COUNT64} edit={number_what_if(&path)} clear={what_if(Change::remove(&path))} />
        </>
    }
}
