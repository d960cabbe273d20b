//! Servers stacked over time, and the requests below them.

use std::rc::Rc;

use allocsim::timeline::Timeline;
use allocsim::workbench::features::timeline::{Chart, Layer, Rollout, TimelineControls, TimelinePicture};
use allocsim::workbench::words::{self, number};
use yew::prelude::*;

use super::shapes::{Frame, highest, layer_class, tops};
use crate::widgets::Plot;
use crate::widgets::marks::length;

const LABELLED_OUTAGES: usize = 3;

#[derive(Properties, PartialEq)]
pub struct ChartProps {
    pub entry: Rc<Timeline>,
    pub picture: Rc<TimelinePicture>,
    pub cursor: u32,
}

struct DrawnChart {
    frame: Frame,
    marks: Html,
}

#[component]
pub fn Charts(ChartProps { entry, picture, cursor }: &ChartProps) -> Html {
    let TimelinePicture { chart, controls } = &**picture;
    // Playing moves only the cursor.
    let drawn = use_memo(picture.clone(), |picture| (servers(picture), requests(picture)));
    let (servers, requests) = &*drawn;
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
                height=220 y={servers.frame.y_ticks()}>
                {servers.marks.clone()}
                {servers.frame.vertical_line("cursor", *cursor)}
                {events(servers.frame, chart, controls)}
            </Plot>
            <div class="legend">
                <span><span class="key solid layer-load" />{"requests a minute"}</span>
                <span><span class="key solid layer-unserved" />{"get no server"}</span>
                if highest(&chart.strayed) > 0.0 {
                    <span><span class="key solid layer-strayed" />{"leave home for lack of one"}</span>
                }
                if !chart.worst_unserved.is_empty() && let Some(spread) = &entry.spread {
                    <span>
                        <span class="key solid layer-worst" />{format!("worst of {} runs", spread.unserved.len())}
                    </span>
                }
            </div>
            <Plot label={format!("Requests over time, of which {} get no server", number(entry.unserved))} height=64
                y={requests.frame.y_ticks()} x={requests.frame.x_ticks(6)}>
                {requests.marks.clone()}
                {requests.frame.vertical_line("cursor", *cursor)}
            </Plot>
        </>
    }
}

fn servers(TimelinePicture { chart, controls }: &TimelinePicture) -> DrawnChart {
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
    DrawnChart { frame, marks: html! { <>{shortages(frame, chart)}{frame.scaled(marks)}</> } }
}

/// Even a few unserved requests must catch the eye, so their seconds are tinted.
fn shortages(frame: Frame, chart: &Chart) -> Html {
    let mut tints = Vec::new();
    let mut start = 0;
    for bars in chart.unserved.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)) {
        let end = start + bars.len() as u32 * chart.seconds_per_bar;
        if bars[0] > 0.0 {
            tints.push(frame.span("shortage", start, end));
        }
        start = end;
    }
    tints.into_iter().collect()
}

fn events(frame: Frame, chart: &Chart, controls: &TimelineControls) -> Html {
    let ship = |rollout: Rollout| (rollout.at, if rollout.is_broken { "ship, broken" } else { "ship" }.to_owned());
    let outages = controls.outages.iter().map(|outage| &outage.value);
    let outages = outages
        .filter(|outage| chart.clusters.iter().any(|cluster| cluster.name == outage.cluster))
        .take(LABELLED_OUTAGES);
    let outages = outages.map(|outage| (outage.at, format!("lose {}", words::name(&outage.cluster))));
    let events = controls.rollout.map(ship).into_iter().chain(outages).chain(chart.handovers.iter().cloned());
    let event = |(row, (second, label)): (usize, (u32, String))| {
        let (dx, anchor) = if frame.share(second) > 0.75 { ("-5", "end") } else { ("5", "start") };
        html! {
            <>
                {frame.vertical_line("event", second)}
                <text class="event-label" x={length(frame.share(second))} y={(12 + 14 * row).to_string()} {dx}
                    text-anchor={anchor}>{label}</text>
            </>
        }
    };
    events.filter(|(second, _)| *second <= frame.duration).enumerate().map(event).collect()
}

fn requests(TimelinePicture { chart, controls }: &TimelinePicture) -> DrawnChart {
    let peak = highest(chart.unserved.iter().chain(&chart.worst_unserved).chain(&chart.strayed).chain(&chart.load));
    let frame = Frame::new(controls.duration, peak, 2);
    let missed: Vec<f32> = chart
        .strayed
        .iter()
        .zip(&chart.unserved)
        .map(|(strayed, unserved)| if *strayed > 0.0 { strayed + unserved } else { 0.0 })
        .collect();
    let bars = |class: &'static str, series: &[f32]| -> Html {
        let bar = |(at, &rate): (u32, &f32)| {
            let [start, end] = [at, at + 1].map(|bar| frame.share(bar * chart.seconds_per_bar));
            // A single request still gets a bar that can be seen.
            let height = (f64::from(rate) / frame.axis.end()).clamp(0.05, 1.0);
            html! {
                <rect class={classes!("mark", class)} x={length(start)} width={length((end - start) * 0.88)}
                    y={length(1.0 - height)} height={length(height)} />
            }
        };
        (0..).zip(series).filter(|(_, rate)| **rate > 0.0).map(bar).collect()
    };
    let marks = html! {
        <>
            {frame.scaled(frame.area("layer-load", frame.curve(&chart.load, chart.seconds_per_point)))}
            {bars("layer-worst", &chart.worst_unserved)}
            {bars("layer-strayed", &missed)}
            {bars("layer-unserved", &chart.unserved)}
        </>
    };
    DrawnChart { frame, marks }
}
