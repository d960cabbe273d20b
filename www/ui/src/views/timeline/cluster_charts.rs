//! One small chart for each cluster, all on one scale.

use allocsim::workbench::features::timeline::{ClusterChart, TimelinePicture};
use allocsim::workbench::words::{self, number};
use yew::prelude::*;

use super::charts::ChartProps;
use super::shapes::{Frame, highest, tops};
use crate::widgets::marks::length;
use crate::widgets::{ClusterName, Plot};

/// More than these would be too small to read. The table has them all.
const SMALL_CHARTS: usize = 12;
/// Outages that are drawn.
const OUTAGES: usize = 50;

#[component]
pub fn ClusterCharts(ChartProps { entry, picture, cursor }: &ChartProps) -> Html {
    let drawn = use_memo(picture.clone(), |picture| {
        let TimelinePicture { chart, controls } = &**picture;
        let clusters = chart.clusters.iter().take(SMALL_CHARTS);
        let peak =
            clusters.clone().map(|cluster| highest(&with_others(cluster, &own_top(cluster)))).fold(0.0, f64::max);
        let frame = Frame { stride: 4, ..Frame::new(controls.duration, peak, 3) };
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
                    {marks.clone()}{frame.vertical_line("cursor", *cursor)}
                </Plot>
            </div>
        }
    };
    let clusters = &picture.chart.clusters;
    html! {
        <>
            <div class="legend">
                if clusters.iter().any(|cluster| highest(&cluster.others) > 0.0) {
                    <span><span class="key solid layer-load" />{"other Fleets"}</span>
                }
                if clusters.iter().any(|cluster| !cluster.room.is_empty()) {
                    <span><span class="key level" />{"room on nodes"}</span>
                }
            </div>
            <div class="small-charts">{for clusters.iter().zip(marks).map(small)}</div>
        </>
    }
}

fn own_top(cluster: &ClusterChart) -> Vec<f32> {
    tops(&cluster.servers).pop().unwrap_or_default()
}

/// The other Fleets lie on top, since they share the capacity.
fn with_others(cluster: &ClusterChart, series: &[f32]) -> Vec<f32> {
    series.iter().zip(&cluster.others).map(|(own, others)| own + others).collect()
}

fn cluster_marks(frame: Frame, cluster: &ClusterChart, TimelinePicture { chart, controls }: &TimelinePicture) -> Html {
    let outages = controls
        .outages
        .iter()
        .map(|outage| &outage.value)
        .filter(|outage| outage.cluster == cluster.name)
        .take(OUTAGES);
    let capacity = cluster.capacity.map(|capacity| capacity as f64 / frame.axis.end()).filter(|&share| share <= 1.0);
    let seconds = chart.seconds_per_point;
    let [all, room] = [&own_top(cluster), &cluster.room].map(|series| with_others(cluster, series));
    let servers = html! {
        <>
            {frame.area("layer-load", frame.curve(&all, seconds))}
            {frame.stack(&cluster.servers, seconds)}
            if !room.is_empty() {
                {frame.line("room", frame.curve(&room, seconds))}
            }
        </>
    };
    html! {
        <>
            {for outages.map(|outage| frame.span("down", outage.at, outage.end()))}
            {frame.scaled(servers)}
            if let Some(share) = capacity {
                <line class="event" x2="100%" y1={length(1.0 - share)} y2={length(1.0 - share)} />
                <text class="event-label" x="3" y={length(1.0 - share)} dy="12">{"capacity"}</text>
            }
        </>
    }
}
