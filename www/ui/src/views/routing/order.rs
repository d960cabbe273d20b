//! The iteration order: tiers from first to last, and each cluster's chance of each position.

use allocsim::agones::{Member, Tier};
use allocsim::workbench::features::routing as tables;
use allocsim::workbench::words;
use allocsim_model::Action;
use yew::prelude::*;

use super::entry::{RoutingProps, linked_name};
use crate::context::{use_page, use_palette};
use crate::widgets::marks::{Stretch, colour_class, length, rect};
use crate::widgets::{ClusterName, Figure, Scroller, SourceLink};

/// Positions in the heat map. The histogram and the table reach the others.
const POSITIONS: usize = 16;

fn drawn(tier: &Tier) -> impl Iterator<Item = &Member> {
    tier.members.iter().filter(|member| member.set_aside.is_none())
}

#[component]
pub fn Tiers(RoutingProps { routing }: &RoutingProps) -> Html {
    let is_tried = |tier: &Tier| drawn(tier).next().is_some();
    let tried: Vec<i32> = routing.tiers.iter().filter(|tier| is_tried(tier)).map(|tier| tier.priority).collect();
    let place = |tier: &Tier| match Some(&tier.priority) {
        _ if !is_tried(tier) => "Skipped",
        priority if priority == tried.first() => "Tried first",
        priority if priority == tried.last() => "Tried last",
        _ => "Then",
    };
    let band = |tier: &Tier| {
        let label = |member: &Member| format!("{} with weight {}", words::name(&member.cluster), member.weight);
        let mut end = 0.0;
        let segment = |member: &Member| {
            let is_down = routing.clusters.get(&member.cluster).is_some_and(|odds| odds.availability == 0.0);
            end += member.share;
            html! { <Segment member={member.clone()} start={end - member.share} {is_down} /> }
        };
        html! {
            <svg class="band" role="img" aria-label={words::and(drawn(tier).map(label))}>
                {for drawn(tier).map(segment)}
            </svg>
        }
    };
    let set_aside = |member: &Member| {
        let reason = member.set_aside.as_ref()?;
        Some(html! {
            <div class="set-aside">
                <SourceLink to={member.policies.first().map(|policy| policy.location.clone())}>
                    <ClusterName name={member.cluster.clone()} />
                </SourceLink>
                <span class="note">{format!("never tried here: {reason}")}</span>
            </div>
        })
    };
    let tabled = routing.clone();
    html! {
        <Figure id="order" title="Order of attempts" table={move |()| tables::shares(&tabled)}>
            for tier in &routing.tiers {
                <div class="tier">
                    <div class="tier-label">
                        <strong>{place(tier)}</strong>
                        <span class="note">{format!("priority {}", tier.priority)}</span>
                    </div>
                    <div class="tier-body">
                        if is_tried(tier) {
                            {band(tier)}
                        }
                        {for tier.members.iter().filter_map(set_aside)}
                    </div>
                </div>
            }
            <p class="note">
                {"The smallest priority goes first. Within one priority, clusters are drawn by weight until one has a server."}
            </p>
        </Figure>
    }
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
    // A label cut in half is worse than none, so each names the narrowest band that has room for it.
    let room = |label: &str| {
        let needed = (8 * label.chars().count() + 14) as f64 / member.share;
        [(330.0, "fits-narrow"), (480.0, "fits-medium"), (700.0, "fits-wide")]
            .into_iter()
            .find(|&(width, _)| needed <= width)
    };
    let stretch = html! { <Stretch cluster={member.cluster.clone()} /> };
    html! {
        <svg class={classes!("segment", is_down.then_some("down"))} x={length(*start)} width={length(member.share)}
            {onclick}>
            <title>{format!("{name}: {detail}")}</title>
            <g class="tint">{stretch.clone()}</g>
            <svg height="4">{stretch}</svg>
            if let Some((_, class)) = room(name) {
                <text class={classes!("name", class)} x="9" y="20">{name}</text>
            }
            if let Some((_, class)) = room(name).and(room(if name.len() > detail.len() { name } else { &detail })) {
                <text {class} x="9" y="35">{&detail}</text>
            }
            {rect("gap", 0.0, 1.0)}
        </svg>
    }
}

#[component]
pub fn HeatMap(RoutingProps { routing }: &RoutingProps) -> Html {
    let palette = use_palette();
    let width = routing.losses.len();
    let chances =
        |name: &str| routing.clusters.get(name).into_iter().flat_map(|odds| odds.position.iter().take(POSITIONS));
    let tabled = routing.clone();
    html! {
        <Figure id="positions" title="Chance of each position" table={move |()| tables::positions(&tabled, 64)}>
            <Scroller label="Chance of each position">
                <table class="heat">
                    <thead><tr>
                        <th>{"Cluster"}</th>
                        for place in 1..=width.min(POSITIONS) {
                            <th>{words::ordinal(place)}</th>
                        }
                    </tr></thead>
                    <tbody>
                        for name in &routing.order {
                            <tr class={colour_class(palette.look(name))}>
                                <td>{linked_name(routing, name)}</td>
                                for &chance in chances(name) {
                                    <td class={format!("heat{}", (chance.sqrt() * 8.0).ceil() as u8)}>
                                        {if chance > 0.0 { words::percent(chance) } else { "·".to_owned() }}
                                    </td>
                                }
                            </tr>
                        }
                    </tbody>
                </table>
            </Scroller>
            <p class="note">
                {"The full order, as if every attempt failed. Outages do not change it."}
                if width > POSITIONS {
                    {format!(" These are the first {POSITIONS} of {width} positions.")}
                }
            </p>
        </Figure>
    }
}
