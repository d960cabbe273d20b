//! The iteration order: tiers from first to last, and each cluster's chance of each position.

use allocsim::agones::{Member, Routing, Tier};
use allocsim::workbench::features::routing as tables;
use allocsim::workbench::words;
use yew::prelude::*;

use crate::ui::Ui;
use crate::widgets::chart::{cluster_name, figure, length, rect, stretch};
use crate::widgets::{div, element, paragraph, source_link, table, text, when};

/// Positions in the heat map. The histogram and the table reach the others.
const POSITIONS: usize = 16;

pub fn tiers(ui: &Ui, routing: &Routing) -> Html {
    let is_drawn = |tier: &Tier| tier.members.iter().any(|member| member.set_aside.is_none());
    let drawn = routing.tiers.iter().filter(|tier| is_drawn(tier)).count();
    let chart = || {
        let mut rank = 0;
        let row = |tier: &Tier| {
            rank += usize::from(is_drawn(tier));
            let place = match rank {
                _ if !is_drawn(tier) => "Skipped",
                1 => "Tried first",
                _ if rank == drawn => "Tried last",
                _ => "Then",
            };
            let label = div(
                "tier-label",
                vec![text("strong", "", place), text("span", "note", &format!("priority {}", tier.priority))],
            );
            let aside =
                tier.members.iter().filter_map(|member| Some(set_aside(ui, member, member.set_aside.as_ref()?)));
            div(
                "tier",
                vec![
                    label,
                    div(
                        "tier-body",
                        [when(is_drawn(tier), || band(ui, routing, tier))].into_iter().chain(aside).collect(),
                    ),
                ],
            )
        };
        let rule = paragraph(
            "note",
            "The smallest priority number goes first. Within a tier, clusters are drawn by weight until one allocates.",
        );
        routing.tiers.iter().map(row).chain([rule]).collect()
    };
    figure(ui, "order", "Iteration order", &chart, &|| tables::shares(routing))
}

fn band(ui: &Ui, routing: &Routing, tier: &Tier) -> Html {
    let mut start = 0.0;
    let segment = |member: &Member| {
        let is_down = routing.clusters.get(&member.cluster).is_some_and(|odds| odds.availability == 0.0);
        let name = words::name(&member.cluster);
        let x = length(start);
        let detail = format!("weight {}{}", member.weight, if is_down { " · down" } else { "" });
        let onclick = member.policies.first().map(|policy| ui.jump(&policy.location));
        // A rough guess at the band's width. A label cut in half is worse than none.
        let fits = |label: &str| member.share >= (0.012 * (label.len() + 2) as f64).min(0.3);
        start += member.share;
        html! {
            <svg class={if is_down { "segment down" } else { "segment" }} {x} width={length(member.share)} {onclick}>
                <title>{format!("{name}: {detail}")}</title>
                <g class="tint">{stretch(ui, Some(&member.cluster), 0.0, 1.0)}</g>
                <svg height="5">{stretch(ui, Some(&member.cluster), 0.0, 1.0)}</svg>
                {when(fits(name), || html! { <text class="name" x="10" y="25">{name}</text> })}
                {when(fits(name) && fits(&detail), || html! { <text x="10" y="42">{detail}</text> })}
                {rect("gap", 0.0, 1.0, None)}
            </svg>
        }
    };
    let members = || tier.members.iter().filter(|member| member.set_aside.is_none());
    let label =
        words::and(members().map(|member| format!("{} with weight {}", words::name(&member.cluster), member.weight)));
    html! { <svg class="band" role="img" aria-label={label}>{Html::from_iter(members().map(segment))}</svg> }
}

fn set_aside(ui: &Ui, member: &Member, reason: &str) -> Html {
    let name =
        source_link(ui, member.policies.first().map(|policy| &policy.location), cluster_name(ui, &member.cluster));
    div("set-aside", vec![name, text("span", "note", &format!("never tried here: {reason}"))])
}

pub fn heat_map(ui: &Ui, routing: &Routing) -> Html {
    let width = routing.losses.len();
    let chart = || {
        let headings = [text("th", "", "Cluster")]
            .into_iter()
            .chain((1..=width.min(POSITIONS)).map(|place| text("th", "", &words::ordinal(place))));
        let row = |name: &String| {
            let chances = routing.clusters.get(name).into_iter().flat_map(|odds| odds.position.iter().take(POSITIONS));
            let cell = |&chance: &f64| {
                let heat = (chance.sqrt() * 8.0).ceil() as u8;
                text("td", &format!("heat{heat}"), &if chance > 0.0 { words::percent(chance) } else { "·".to_owned() })
            };
            let name_cell = element(
                "td",
                "",
                vec![source_link(ui, super::clusters::location(routing, name), cluster_name(ui, name))],
            );
            element("tr", &ui.state.palette.look(name).0, [name_cell].into_iter().chain(chances.map(cell)).collect())
        };
        let cut = if width > POSITIONS {
            format!(" These are the first {POSITIONS} of {width} positions.")
        } else {
            String::new()
        };
        vec![
            table::frame(
                "Chance of each position",
                "heat",
                headings.collect(),
                routing.order.iter().map(row).collect(),
            ),
            paragraph("note", &format!("The full order, as if every try failed. Outages do not change it.{cut}")),
        ]
    };
    figure(ui, "positions", "Chance of each position", &chart, &|| tables::positions(routing, 64))
}
