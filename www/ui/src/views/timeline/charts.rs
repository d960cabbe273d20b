//! Servers stacked over time, the requests below them, and one small chart for each cluster.

use std::rc::Rc;

use allocsim::timeline::Timeline;
use allocsim::workbench::features::timeline::{Chart, ClusterChart, Controls, Layer, Picture, Rollout};
use allocsim::workbench::words::{self, number};
use yew::prelude::*;

use super::shapes::{Frame, highest, layer_class, tops};
use crate::widgets::marks::length;
use crate::widgets::{ClusterName, Plot};

/// More than these would be too small to read. The table has them all.
const SMALL_CHARTS: usize = 12;
/// Outages that are drawn.
const OUTAGES: usize = 50;

#[derive(Properties, PartialEq)]
pub struct ChartProps {
    pub entry: Rc<Timeline>,
    pub picture: Rc<Picture>,
    pub cursor: u32,
}

#[component]
pub fn Charts(ChartProps { entry, picture, cursor }: &ChartProps) -> Html {
    let Picture { chart, controls } = &**picture;
    // Playing moves only the cursor.
    let drawn = use_memo(picture.clone(), |picture| [servers(picture), requests(picture)]);
    let [(upper, servers), (lower, requests)] = (*drawn).clone();
    let has_rollout = controls.rollout.is_some();
    let name = |layer: Layer| match (layer, has_rollout) {
        (Layer::Starting, _) => "starting",
        (Layer::FirstAllocated, false) => "Allocated",
        (Layer::FirstReady, false) => "Ready",
        (Layer::FirstAllocated, true) => "Allocated, old",
        (Layer::FirstReady, true) => "Ready, old",
        (Layer::ShippedAllocated, _) => "Allocated, new",
        (Layer::ShippedReady, _) => "Ready, new",
    };
    let layers = Layer::ALL.into_iter().zip(&chart.servers.0).filter(|(_, series)| highest(*series) > 0.0);
    let runs = entry.spread.as_ref().filter(|_| !chart.worst_unserved.is_empty()).map(|spread| spread.unserved.len());
    html! {
        <>
            <div class="legend">
                for (layer, _) in layers {
                    <span><span class={classes!("key", "solid", layer_class(layer))} />{name(layer)}</span>
                }
                <span><span class="key level" />{"demand"}</span>
                if entry.unserved > 0 {
                    <span><span class="key solid layer-shortage" />{"out of servers"}</span>
                }
            </div>
            <Plot label={format!("Servers over time, up to {}", number(entry.peak_servers))}
                height=220 y={upper.y_ticks()}>
                {servers}{upper.upright("cursor", *cursor)}{events(upper, chart, controls)}
            </Plot>
            <div class="legend">
                <span><span class="key solid layer-load" />{"requests a minute"}</span>
                <span><span class="key solid layer-unserved" />{"get no server"}</span>
                if let Some(runs) = runs {
                    <span><span class="key solid layer-worst" />{format!("worst of {runs} runs")}</span>
                }
            </div>
            <Plot label={format!("Requests over time, of which {} get no server", number(entry.unserved))} height=64
                y={lower.y_ticks()} x={lower.x_ticks(6)}>
                {requests}{lower.upright("cursor", *cursor)}
            </Plot>
        </>
    }
}

fn servers(Picture { chart, controls }: &Picture) -> (Frame, Html) {
    let Chart { seconds_per_point: seconds, servers, demand, demand_range: [least, most], .. } = chart;
    let peak = highest(tops(servers).iter().flatten().chain(demand).chain(most));
    // The labels of events stand above the peak.
    let frame = Frame::new(controls.duration, peak * 1.08, 6);
    let range = frame.curve(most, *seconds).chain(frame.curve(least, *seconds).rev());
    let marks = html! {
        <>
            {frame.stack(servers, *seconds)}
            if controls.is_random {
                <polygon class="demand-range" points={frame.points(range)} />
            }
            {frame.line("demand", frame.curve(demand, *seconds))}
        </>
    };
    (frame, html! { <>{shortages(frame, chart)}{frame.scaled(marks)}</> })
}

/// Even a few unserved requests must catch the eye, so their seconds are tinted.
fn shortages(frame: Frame, chart: &Chart) -> Html {
    let mut start = 0;
    let stretch = |bars: &[f32]| {
        let length = bars.len() as u32 * chart.seconds_per_bar;
        start += length;
        if bars[0] > 0.0 { frame.span("shortage", start - length, start) } else { Html::default() }
    };
    chart.unserved.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)).map(stretch).collect()
}

fn events(frame: Frame, chart: &Chart, controls: &Controls) -> Html {
    let ship = |rollout: Rollout| (rollout.at, if rollout.is_broken { "ship, broken" } else { "ship" }.to_owned());
    let outages = controls.outages.iter().map(|outage| &outage.value);
    let outages = outages.filter(|outage| chart.clusters.iter().any(|cluster| cluster.name == outage.cluster)).take(3);
    let outages = outages.map(|outage| (outage.at, format!("lose {}", words::name(&outage.cluster))));
    let events = controls.rollout.map(ship).into_iter().chain(outages).chain(chart.handovers.iter().cloned());
    let event = |(row, (second, label)): (usize, (u32, String))| {
        let (dx, anchor) = if frame.share(second) > 0.75 { ("-5", "end") } else { ("5", "start") };
        html! {
            <>
                {frame.upright("event", second)}
                <text class="event-label" x={length(frame.share(second))} y={(12 + 14 * row).to_string()} {dx}
                    text-anchor={anchor}>{label}</text>
            </>
        }
    };
    events.filter(|(second, _)| *second <= frame.duration).enumerate().map(event).collect()
}

fn requests(Picture { chart, controls }: &Picture) -> (Frame, Html) {
    let Controls { duration, load, .. } = controls;
    let peak = highest(chart.unserved.iter().chain(&chart.worst_unserved)).max(load.peak(*duration) as f64);
    let frame = Frame::new(*duration, peak, 2);
    let steps = load
        .stretches(*duration)
        .flat_map(|(point, end)| [point.at, end].map(|at| (f64::from(at), point.per_minute as f64)));
    let first = load.points().first().map(|point| (f64::from(point.at), 0.0));
    let bars = |class: &'static str, series: &[f32]| -> Html {
        let bar = |(at, &rate): (u32, &f32)| {
            let [start, end] = [at, at + 1].map(|bar| frame.share(bar * chart.seconds_per_bar));
            // A single request still gets a bar that can be seen.
            let height = (f64::from(rate) / frame.axis.end()).max(0.05);
            html! {
                <rect class={classes!("mark", class)} x={length(start)} width={length((end - start) * 0.88)}
                    y={length(1.0 - height)} height={length(height)} />
            }
        };
        (0..).zip(series).filter(|(_, rate)| **rate > 0.0).map(bar).collect()
    };
    let marks = html! {
        <>
            {frame.scaled(frame.area("layer-load", first.into_iter().chain(steps)))}
            {bars("layer-worst", &chart.worst_unserved)}
            {bars("layer-unserved", &chart.unserved)}
        </>
    };
    (frame, marks)
}

/// All on one scale.
#[component]
pub fn ClusterCharts(ChartProps { entry, picture, cursor }: &ChartProps) -> Html {
    let drawn = use_memo(picture.clone(), |picture| {
        let Picture { chart, controls } = &**picture;
        let clusters = chart.clusters.iter().take(SMALL_CHARTS);
        let peak = clusters.clone().map(|cluster| highest(tops(&cluster.servers).iter().flatten())).fold(0.0, f64::max);
        let frame = Frame::new(controls.duration, peak, 3);
        (frame, clusters.map(|cluster| cluster_marks(frame, cluster, picture)).collect::<Vec<_>>())
    });
    let (frame, marks) = &*drawn;
    let small = |(cluster, marks): (&ClusterChart, &Html)| {
        let served = entry.clusters.get(&cluster.name).map_or(0, |part| part.served);
        html! {
            <div class="small-chart">
                <div class="small-title">
                    <strong><ClusterName name={cluster.name.clone()} /></strong>
                    <span class="note">{format!("serves {}", number(served))}</span>
                </div>
                <Plot label={format!("Servers in {} over time", words::name(&cluster.name))} height=90
                    y={frame.y_ticks()} x={frame.x_ticks(2)}>
                    {marks.clone()}{frame.upright("cursor", *cursor)}
                </Plot>
            </div>
        }
    };
    html! { <div class="small-charts">{for picture.chart.clusters.iter().zip(marks).map(small)}</div> }
}

fn cluster_marks(frame: Frame, cluster: &ClusterChart, Picture { chart, controls }: &Picture) -> Html {
    let outages = controls
        .outages
        .iter()
        .map(|outage| &outage.value)
        .filter(|outage| outage.cluster == cluster.name)
        .take(OUTAGES);
    let capacity = cluster.capacity.map(|capacity| capacity as f64 / frame.axis.end()).filter(|&share| share <= 1.0);
    html! {
        <>
            {for outages.map(|outage| frame.span("down", outage.at, outage.end()))}
            {frame.scaled(frame.stack(&cluster.servers, chart.seconds_per_point))}
            if let Some(share) = capacity {
                <line class="event" x2="100%" y1={length(1.0 - share)} y2={length(1.0 - share)} />
                <text class="event-label" x="3" y={length(1.0 - share)} dy="12">{"capacity"}</text>
            }
        </>
    }
}
