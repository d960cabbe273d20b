//! Rehearsals: the loss of any one cluster, and a surge into limited capacity.

use std::rc::Rc;

use allocsim::agones::{Routing, Surge};
use allocsim::workbench::features::routing as tables;
use allocsim::workbench::{Change, Edit, words};
use yew::prelude::*;

use super::routing::with_swatches;
use crate::state::Action;
use crate::ui::{Ui, what_if};
use crate::widgets::chart::{cluster_name, figure, length, swatch};
use crate::widgets::controls::{Kind, captioned, field};
use crate::widgets::{div, element, lead, offer, paragraph, section, table, text, when};

const STARTING_CAPACITY: usize = 500;

pub fn view(ui: &Ui, routing: &Routing) -> Vec<Html> {
    let losses = vec![
        table::table(ui, "Lose any one cluster", &tables::losses(routing)),
        paragraph("note", "Exact, and on top of the Scenario's outages."),
    ];
    let losses = section("Lose any one cluster", losses);
    let Some(surge) = &routing.surge else {
        let surge = section(
            "Surge",
            vec![offer(
                ui,
                "Give each cluster a capacity, and watch a rush of requests fill them and spill over.",
                "Rehearse a surge",
                start(routing),
            )],
        );
        return vec![lead(with_swatches(ui, routing, &routing.loss_summary())), losses, surge];
    };
    let chart = figure(ui, "surge", "Surge", &|| filling(ui, routing, surge), &|| tables::surge(routing, surge));
    vec![lead(with_swatches(ui, routing, &surge.summary)), chart, controls(ui, routing, surge), losses]
}

/// A surge a little larger than all capacity, so that every stage of it shows.
fn start(routing: &Routing) -> Action {
    let unlimited = routing.clusters.iter().filter(|(_, odds)| odds.capacity.is_none());
    let capacities = unlimited.map(|(name, _)| Change::set(&["clusters", name, "capacity"], &STARTING_CAPACITY));
    let requests = (routing.clusters.len() + 1) * STARTING_CAPACITY;
    Action::Edit(Edit::WhatIf([Change::set(&["surge"], &requests)].into_iter().chain(capacities).collect()))
}

fn controls(ui: &Ui, routing: &Routing, surge: &Surge) -> Html {
    let requests = field(
        ui,
        Kind::OptionalNumber(1, i64::MAX),
        "Requests in the surge",
        &surge.requests.to_string(),
        Rc::new(|typed| Some(what_if(Change::number(&["surge"], typed)))),
    );
    let capacity = |name: &String| {
        let value = routing
            .clusters
            .get(name)
            .and_then(|odds| odds.capacity)
            .map(|capacity| capacity.to_string())
            .unwrap_or_default();
        let cluster = name.clone();
        let set = Rc::new(move |typed: &str| Some(what_if(Change::number(&["clusters", &cluster, "capacity"], typed))));
        element(
            "span",
            "captioned",
            vec![
                cluster_name(ui, name),
                field(
                    ui,
                    Kind::OptionalNumber(0, i64::MAX),
                    &format!("Capacity of {}", words::name(name)),
                    &value,
                    set,
                ),
            ],
        )
    };
    let capacities = [text("span", "caption", "Capacity")].into_iter().chain(routing.order.iter().map(capacity));
    div("row wide-numbers", [captioned("Requests", vec![requests])].into_iter().chain(capacities).collect())
}

/// Requests run from left to right, and those served so far are stacked by cluster. What is left on top went unserved.
fn filling(ui: &Ui, routing: &Routing, surge: &Surge) -> Vec<Html> {
    let total = surge.requests;
    let area = |class: String, pattern: usize, low: &[usize], high: &[usize]| {
        let point = |(sent, served): (&usize, &usize)| format!("{sent},{} ", total - served);
        let outline: String = surge.sent.iter().zip(high).chain(surge.sent.iter().zip(low).rev()).map(point).collect();
        html! { <polygon class={format!("mark {class} shade{pattern}")} points={format!("0,{total} {outline}")} /> }
    };
    let mut floor = vec![0; surge.sent.len()];
    let mut areas = Vec::new();
    let mut events = Vec::new();
    let mut keys = Vec::new();
    for (name, fill) in routing.order.iter().filter_map(|name| Some((name, surge.clusters.get(name)?))) {
        let top: Vec<usize> = floor.iter().zip(&fill.series).map(|(below, served)| below + served).collect();
        let (colour, pattern) = ui.state.palette.look(name);
        areas.push(area(colour, pattern, &floor, &top));
        events.extend(fill.full_at);
        let fate = fill.full_at.map_or_else(
            || format!(" serves {}", words::number(fill.served)),
            |request| format!(" runs out at {}", words::number(request)),
        );
        keys.push(element("span", "", vec![cluster_name(ui, name), fate.into()]));
        floor = top;
    }
    if let Some(first) = surge.first_unserved {
        areas.push(area("unserved".to_owned(), 0, &floor, &surge.sent));
        keys.push(element(
            "span",
            "cluster",
            vec![swatch(ui, None), format!("unserved from {}", words::number(first)).into()],
        ));
    }
    let event = |&request: &usize| {
        let x = length(request as f64 / total as f64);
        let is_late = request * 10 > total * 9;
        html! { <><line class="event" x1={x.clone()} x2={x.clone()} y1="18" y2="100%" />
        {when(events.len() <= 6, || html! { <text {x} y="12" text-anchor={if is_late { "end" } else { "middle" }}>{words::number(request)}</text> })}</> }
    };
    let chart = html! {
        <svg class="surge-chart" role="img" aria-label={surge.summary.clone()}>
            <svg y="10%" height="90%" viewBox={format!("0 0 {total} {total}")} preserveAspectRatio="none">{Html::from_iter(areas)}</svg>
            {Html::from_iter(events.iter().map(event))}
        </svg>
    };
    let axis = div(
        "axis",
        vec![
            text("span", "", "0"),
            text("span", "", "requests sent, stacked by who served them"),
            text("span", "", &words::number(total)),
        ],
    );
    vec![
        chart,
        axis,
        div("legend", keys),
        paragraph("note", &format!("One run of the real iterator, with seed {}.", routing.sample.seed)),
    ]
}
