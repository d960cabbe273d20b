//! Failover: the loss of any one cluster, and a rush of requests into limited capacity.

use std::rc::Rc;

use allocsim::Verdict;
use allocsim::agones::Routing;
use allocsim::timeline::Timeline;
use allocsim::workbench::features::{routing as tables, timeline};
use allocsim::workbench::{Change, Edit, limits, words};
use allocsim_model::axis::Axis;
use allocsim_model::numbers::NumberRange;
use allocsim_model::related;
use itertools::Itertools;
use yew::prelude::*;

use super::EntryProps;
use super::routing::{CapacityField, RoutingProps, with_swatches};
use super::timeline_offer::timeline_outcome;
use crate::context::use_palette;
use crate::widgets::marks::{colour_class, length};
use crate::widgets::{
    Captioned, ClusterName, Figure, Lead, More, NumberField, Offer, Plot, Section, TableView, Tick, nothing,
    number_what_if,
};

const STARTING_CAPACITY: i64 = 500;

#[component]
pub fn FailoverView(EntryProps { answer, index }: &EntryProps) -> Html {
    let routing = &Rc::new(answer.report.routing[*index].clone());
    let timelines = related::timelines(&answer.report, routing);
    let verdict = timeline::failover_headline(routing, &timelines);
    let text = verdict.as_ref().map_or_else(|| routing.loss_summary(), |headline| headline.text.clone());
    let played = timelines.iter().filter(|timeline| !timeline.losses.is_empty()).collect_vec();
    let is_played = !played.is_empty();
    let under_load = html! {
        <>
            for timeline in played {
                {losses_under_load(timeline)}
            }
            if is_played {
                <p class="note">{"The timeline again, with each cluster lost for an hour at its worst moment."}</p>
            }
        </>
    };
    let losses = html! {
        <Section title="Lose any one cluster">
            if routing.surge.is_some() {
                <p class="sum">{with_swatches(routing, &routing.loss_summary())}</p>
            }
            <TableView label="Lose any one cluster" table={tables::losses(routing)} />
            <p class="note">{tables::losses_basis(routing)}</p>
        </Section>
    };
    let timelines: Html =
        timelines.into_iter().filter(|own| own.verdict != Verdict::Holds).map(timeline_outcome).collect();
    let Some(surge) = &routing.surge else {
        let offer = html! {
            <Section title="A rush of requests">
                <Offer label="Simulate a rush" does={start_surge(routing)}
                    missing="Give each cluster a capacity, and watch a rush of requests fill them and spill over." />
            </Section>
        };
        return html! {
            <>
                <Lead headline={verdict}>{with_swatches(routing, &text)}</Lead>
                {timelines}
                if is_played {
                    {under_load}
                    <More about="Where each cluster's requests go, and a rush.">{losses}{offer}</More>
                } else {
                    {losses}
                    {offer}
                }
            </>
        };
    };
    let rush = tables::surge_headline(routing, surge);
    let capacity = |name: &String| {
        let capacity = routing.clusters.get(name).and_then(|odds| odds.capacity).map(|capacity| capacity.0);
        html! { <span key={name.clone()} class="captioned"><CapacityField cluster={name.clone()} {capacity} /></span> }
    };
    let table = {
        let routing = routing.clone();
        move |()| routing.surge.as_ref().map(|surge| tables::surge(&routing, surge)).unwrap_or_default()
    };
    html! {
        <>
            <Lead headline={rush.clone()}>{with_swatches(routing, &rush.text)}</Lead>
            {timelines}
            <Figure id="rush" title="A rush of requests" {table}><SurgeChart {routing} /></Figure>
            <div class="row wide-numbers">
                <Captioned title="Requests">
                    <NumberField label="Requests in the rush"
                        value={surge.shared.as_ref().map_or(surge.requests, |whole| whole.requests) as i64}
                        bounds={NumberRange::new(1, limits::SURGE)} edit={number_what_if(&["surge"])} />
                </Captioned>
            </div>
            <div class="row wide-numbers">
                <span class="caption">{"Capacity"}</span>
                {for routing.order.iter().map(capacity)}
            </div>
            {under_load}
            {losses}
        </>
    }
}

fn losses_under_load(timeline: &Timeline) -> Html {
    let title = format!("Lose any one cluster, under the load of {}", timeline.name);
    html! { <Section title={title.clone()}><TableView label={title} table={timeline::losses(timeline)} /></Section> }
}

/// A surge a little larger than all capacity, so that every stage of it shows.
fn start_surge(routing: &Routing) -> Edit {
    let unlimited = routing.clusters.iter().filter(|(_, odds)| odds.capacity.is_none());
    let capacities = unlimited.map(|(name, _)| Change::set(&["clusters", name, "capacity"], &STARTING_CAPACITY));
    let each = routing.clusters.iter().map(|(_, odds)| odds.capacity.map_or(STARTING_CAPACITY, |capacity| capacity.0));
    let requests = each.fold(STARTING_CAPACITY, i64::saturating_add).min(limits::SURGE);
    Edit::WhatIf([Change::set(&["surge"], &requests)].into_iter().chain(capacities).collect())
}

/// Requests run from left to right, and those served so far are stacked by cluster. What is left on top went unserved.
#[component]
fn SurgeChart(RoutingProps { routing }: &RoutingProps) -> Html {
    let palette = use_palette();
    let Some(surge) = &routing.surge else { return nothing() };
    let axis = Axis::up_to(surge.requests as f64, 5, 1.0);
    let total = axis.end() as usize;
    let area = |class: String, low: &[usize], high: &[usize]| {
        let point = |(sent, served): (&usize, &usize)| format!("{sent},{} ", total - served);
        let outline: String = surge.sent.iter().zip(high).chain(surge.sent.iter().zip(low).rev()).map(point).collect();
        html! { <polygon class={format!("mark {class}")} points={format!("0,{total} {outline}")} /> }
    };
    let fills = routing.order.iter().filter_map(|name| Some((name, surge.clusters.get(name)?))).collect_vec();
    let mut floor = vec![0; surge.sent.len()];
    let mut areas = Vec::new();
    for (name, fill) in &fills {
        let top: Vec<usize> = floor.iter().zip(&fill.series).map(|(below, served)| below + served).collect();
        let look = palette.look(name);
        areas.push(area(format!("{} shade{}", colour_class(look), look.pattern), &floor, &top));
        floor = top;
    }
    if surge.first_unserved.is_some() {
        areas.push(area("unserved".to_owned(), &floor, &surge.sent));
    }
    let marks = fills.iter().filter_map(|(_, fill)| fill.full_at).map(|request| length(request as f64 / total as f64));
    let ticks = Tick::counting(axis);
    html! {
        <>
            <p class="axis-title">{"Requests served, by cluster"}</p>
            <Plot label={surge.summary.clone()} height=210 y={ticks.clone()} x={ticks}>
                <svg viewBox={format!("0 0 {total} {total}")} preserveAspectRatio="none">{areas}</svg>
                for x in marks {
                    <line class="event" x1={x.clone()} x2={x} y2="100%" />
                }
            </Plot>
            <p class="axis-title across">{"Requests so far. A dashed line marks where a cluster runs out."}</p>
            <div class="legend">
                for (name, fill) in &fills {
                    <span>
                        <ClusterName name={(*name).clone()} />
                        if let Some(request) = fill.full_at {
                            {format!(" runs out at {}", words::number(request))}
                        } else {
                            {format!(" serves {}", words::number(fill.served))}
                        }
                    </span>
                }
                if let Some(first) = surge.first_unserved {
                    <span><ClusterName name={None::<AttrValue>} />{format!(" from {}", words::number(first))}</span>
                }
            </div>
            <p class="note">{format!("One random run, with seed {}.", routing.sample.seed)}</p>
        </>
    }
}
