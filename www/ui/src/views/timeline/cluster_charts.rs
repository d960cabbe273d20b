//! One small chart for each cluster, all on one scale.

use allocsim::workbench::features::timeline::{ClusterChart, Picture};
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
                    {marks.clone()}{frame.vertical_line("cursor", *cursor)}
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
