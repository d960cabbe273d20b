//! The order of attempts: a band for each priority, shared out by weight.

use allocsim::agones::{Member, Routing, Tier};
use allocsim::workbench::features::routing as tables;
use allocsim::workbench::words;
use allocsim_model::Action;
use yew::prelude::*;

use super::shared::RoutingProps;
use crate::context::use_page;
use crate::widgets::marks::{ClusterBar, length, rect};
use crate::widgets::{ClusterName, Figure, SourceLink, prose};

fn drawn(tier: &Tier) -> impl Iterator<Item = &Member> {
    tier.members.iter().filter(|member| member.set_aside.is_none())
}

fn is_tried(tier: &Tier) -> bool {
    drawn(tier).next().is_some()
}

#[component]
pub fn Tiers(RoutingProps { routing }: &RoutingProps) -> Html {
    let tried: Vec<i32> = routing.tiers.iter().filter(|tier| is_tried(tier)).map(|tier| tier.priority).collect();
    let place = |tier: &Tier| match tried.iter().position(|&priority| priority == tier.priority) {
        None => "Skipped",
        Some(0) => "Tried first",
        Some(at) if at + 1 == tried.len() => "Tried last",
        Some(_) => "Then",
    };
    let table = {
        let routing = routing.clone();
        move |()| tables::shares(&routing)
    };
    html! {
        <Figure id="order" title="Order of attempts" {table}>
            for tier in &routing.tiers {
                <div class="tier">
                    <div class="tier-label">
                        <strong>{place(tier)}</strong>
                        <span class="note">{format!("priority {}", tier.priority)}</span>
                    </div>
                    <div class="tier-body">
                        if is_tried(tier) {
                            {band(routing, tier)}
                        }
                        {for tier.members.iter().filter_map(set_aside)}
                        {for tier.members.iter().filter_map(|member| cannot_serve(routing, member))}
                    </div>
                </div>
            }
            <p class="note">
                {"The smallest priority goes first. Within one priority, clusters are drawn by weight until one has \
                    a server."}
            </p>
        </Figure>
    }
}

fn band(routing: &Routing, tier: &Tier) -> Html {
    let label = |member: &Member| format!("{} with weight {}", words::name(&member.cluster), member.weight);
    let mut segments = Vec::new();
    let mut start = 0.0;
    for member in drawn(tier) {
        let is_down = routing.clusters.get(&member.cluster).is_some_and(|odds| odds.availability == 0.0);
        segments.push(html! { <Segment member={member.clone()} {start} {is_down} /> });
        start += member.share;
    }
    html! { <svg class="band" role="img" aria-label={words::and(drawn(tier).map(label))}>{segments}</svg> }
}

fn set_aside(member: &Member) -> Option<Html> {
    let reason = member.set_aside.as_ref()?;
    Some(html! {
        <div class="set-aside">
            <SourceLink to={member.policies.first().map(|policy| policy.location.clone())}>
                <ClusterName name={member.cluster.clone()} />
            </SourceLink>
            <span class="note">{format!("never tried here: {reason}")}</span>
        </div>
    })
}

/// The class of the narrowest band in which `share` has room for `label`. A label cut in half is worse than none.
fn fit_class(label: &str, share: f64) -> Option<&'static str> {
    const BAND_PIXELS: [(f64, &str); 3] = [(330.0, "fits-narrow"), (480.0, "fits-medium"), (700.0, "fits-wide")];
    let needed = (8 * label.chars().count() + 14) as f64 / share;
    BAND_PIXELS.into_iter().find(|&(width, _)| needed <= width).map(|(_, class)| class)
}

#[derive(Properties, PartialEq)]
struct SegmentProps {
    member: Member,
    start: f64,
    is_down: bool,
}

#[component]
fn Segment(SegmentProps { member, start, is_down }: &SegmentProps) -> Html {
    let runtime = use_page().runtime;
    let name = words::name(&member.cluster);
    let detail = format!("weight {}{}", member.weight, if *is_down { " · down" } else { "" });
    let location = member.policies.first().map(|policy| policy.location.clone());
    let onclick = location.map(|location| runtime.on(move |_| Action::Jump(location.clone())));
    let longer = if name.len() > detail.len() { name } else { &detail };
    let bar = html! { <ClusterBar cluster={member.cluster.clone()} /> };
    html! {
        <svg class={classes!("segment", is_down.then_some("down"))} x={length(*start)} width={length(member.share)}
            {onclick}>
            <title>{format!("{name}: {detail}")}</title>
            <g class="tint">{bar.clone()}</g>
            <svg height="4">{bar}</svg>
            if let Some(class) = fit_class(name, member.share) {
                <text class={classes!("name", class)} x="9" y="20">{name}</text>
                if let Some(class) = fit_class(longer, member.share) {
                    <text {class} x="9" y="35">{&detail}</text>
                }
            }
            {rect("gap", 0.0, 1.0)}
        </svg>
    }
}

fn cannot_serve(routing: &Routing, member: &Member) -> Option<Html> {
    let reason = routing.clusters.get(&member.cluster)?.cannot_serve.as_ref().filter(|_| member.set_aside.is_none())?;
    Some(html! {
        <p class="note"><ClusterName name={member.cluster.clone()} />{" is drawn, and fails at once: "}{prose(reason)}{"."}</p>
    })
}
