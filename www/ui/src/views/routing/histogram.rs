//! Simulated requests, beside the exact shares.

use allocsim::agones::Routing;
use allocsim::workbench::{Cell, Row, Table, limits, words};
use allocsim_model::axis::Axis;
use allocsim_model::numbers::NumberRange;
use yew::prelude::*;

use super::shared::{Reroll, RoutingProps, linked_name};
use crate::widgets::marks::{ClusterBar, length};
use crate::widgets::{Captioned, ClusterName, Figure, NumberField, Select, SelectOption, Tick, number_what_if, x_axis};

struct Bar {
    /// None for the requests that go unserved.
    cluster: Option<String>,
    exact: f64,
    sampled: f64,
    requests: usize,
}

/// Who is tried at `position`, from 1, or else who serves.
fn bars(routing: &Routing, position: Option<usize>) -> Vec<Bar> {
    let bar = |cluster, exact, requests| Bar {
        cluster,
        exact,
        sampled: requests as f64 / routing.sample.trials.max(1) as f64,
        requests,
    };
    let mut bars = Vec::new();
    for (name, odds) in routing.order.iter().filter_map(|name| Some((name, routing.clusters.get(name)?))) {
        bars.push(match position {
            Some(place) => bar(Some(name.clone()), odds.position[place - 1], odds.sampled_position[place - 1]),
            None => bar(Some(name.clone()), odds.served, odds.sampled_served),
        });
    }
    if position.is_none() && routing.unserved > 0.0 {
        bars.push(bar(None, routing.unserved, routing.sample.unserved));
    }
    bars
}

fn table(bars: &[Bar]) -> Table {
    let row = |bar: &Bar| {
        Row::new(vec![
            bar.cluster.as_deref().map_or(Cell::text("unserved"), Cell::cluster),
            Cell::percent(bar.exact),
            Cell::percent(bar.sampled),
            Cell::number(words::number(bar.requests)),
        ])
    };
    Table::new(["Cluster", "Exact", "Simulated", "Requests"], bars.iter().map(row).collect())
}

#[component]
pub fn Histogram(RoutingProps { routing }: &RoutingProps) -> Html {
    let counted = use_state(|| None);
    let position = counted.filter(|&place| place <= routing.losses.len());
    let shown = bars(routing, position);
    let axis = Axis::up_to(shown.iter().map(|bar| bar.exact.max(bar.sampled)).fold(0.0, f64::max), 5, 0.01);
    let scale = axis.end();
    let row = |bar: &Bar| {
        let x = length(bar.exact / scale);
        html! {
            <>
                if let Some(name) = &bar.cluster {
                    {linked_name(routing, name)}
                } else {
                    <ClusterName name={None::<AttrValue>} />
                }
                <svg class="track" aria-hidden="true">
                    <svg y="4" height="16">
                        <ClusterBar cluster={bar.cluster.clone()} width={bar.sampled / scale} />
                    </svg>
                    <line class="exact" x1={x.clone()} x2={x} y2="100%" />
                </svg>
                <strong class="number">{words::percent(bar.exact)}</strong>
                <span class="number note">{words::percent(bar.sampled)}</span>
            </>
        }
    };
    let choice = |place: Option<usize>| {
        let text = place.map_or("Who serves".to_owned(), |place| format!("Who is tried {}", words::ordinal(place)));
        let counted = counted.setter();
        SelectOption::new(text, place == position, Callback::from(move |()| counted.set(place)))
    };
    let choices: Vec<SelectOption> =
        [None].into_iter().chain((1..=routing.losses.len()).map(Some)).map(choice).collect();
    let sample = &routing.sample;
    let table = {
        let routing = routing.clone();
        move |()| table(&bars(&routing, position))
    };
    let controls = html! {
        <div class="row wide-numbers">
            <Select label="What to count" {choices} />
            <Captioned title="Requests">
                <NumberField label="Simulated requests" value={sample.trials as i64}
                    bounds={NumberRange::new(1, limits::TRIALS)} edit={number_what_if(&["trials"])} />
            </Captioned>
            <Captioned title="Seed">
                <NumberField label="Seed" value={sample.seed.0} bounds={NumberRange::COUNT64}
                    edit={number_what_if(&["seed"])} />
            </Captioned>
            <Reroll>{"Draw again"}</Reroll>
        </div>
    };
    html! {
        <Figure id="histogram" title="Share of requests" {table} {controls}>
            <div class="histogram">
                <div class="legend">
                    <span><span class="key solid unserved" />{words::count(sample.trials, "simulated request")}</span>
                    <span><span class="key upright" />{"exact share"}</span>
                </div>
                <span class="number note">{"exact"}</span>
                <span class="number note">{"simulated"}</span>
                {for shown.iter().map(row)}
                <span />
                {x_axis(&Tick::along(axis, words::percent))}
            </div>
        </Figure>
    }
}
