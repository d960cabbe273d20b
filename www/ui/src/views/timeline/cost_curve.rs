//! What each size of the buffer costs in idle servers, against the requests that it leaves unserved.

use allocsim::timeline::{BufferAdvice, BufferPoint};
use allocsim::workbench::features::timeline;
use allocsim::workbench::{Ordered, words};
use allocsim_model::axis::Axis;
use itertools::Itertools;
use yew::prelude::*;

use crate::widgets::marks::length;
use crate::widgets::{Plot, Tick};

/// `present` is the size that the manifest has.
pub fn cost_curve(advice: &BufferAdvice, present: Option<usize>) -> Html {
    /// Labels that are nearer than this share of the width would run into each other.
    const ROOM: f64 = 0.13;
    let most = |of: fn(&BufferPoint) -> f64| advice.curve.iter().map(of).fold(0.0, f64::max);
    let hours = Axis::up_to(most(|point| point.idle_server_hours) * 1.05, 5, 0.1);
    let shares = Axis::up_to((most(|point| point.unserved) * 1.15).min(1.0), 5, 0.001);
    let across = |point: &BufferPoint| point.idle_server_hours / hours.end();
    let down = |point: &BufferPoint| length(1.0 - point.unserved / shares.end());
    let role = |point: &BufferPoint| match Some(point.size) {
        size if size == advice.size => Some("advised"),
        size if size == present => Some("now"),
        _ => None,
    };
    // The advised size is first to get room for its label, and then the present one.
    let mut labelled: Vec<&BufferPoint> = Vec::new();
    for point in advice.curve.iter().ordered_by_key(|point| (role(point).is_none(), role(point))) {
        if labelled.iter().all(|other| (across(other) - across(point)).abs() > ROOM) {
            labelled.push(point);
        }
    }
    html! {
        <>
            <div class="legend">
                <span>{format!("Unserved in the worst of {} runs, by {}", advice.runs, advice.field)}</span>
                <span><span class="key solid dot meets" />{"meets the target"}</span>
                <span><span class="key solid dot misses" />{"misses it"}</span>
            </div>
            <Plot label={advice.summary.replace('`', "")} height=140 y={Tick::along(shares, words::precise_percent)}
                x={Tick::along(hours, |hours| timeline::idle(hours).trim_end_matches(".0").to_owned())}>
                for (from, to) in advice.curve.iter().tuple_windows() {
                    <line class="curve" x1={length(across(from))} y1={down(from)}
                        x2={length(across(to))} y2={down(to)} />
                }
                for point in &advice.curve {
                    <circle class={classes!("mark", if advice.is_met_by(point) { "meets" } else { "misses" })}
                        cx={length(across(point))} cy={down(point)}
                        r={if role(point).is_some() { "6" } else { "3.5" }} />
                }
                for point in labelled {
                    <text class={classes!("event-label", if role(point).is_some() { "strong" } else { "minor" })}
                        x={length(across(point))} y={down(point)} dx="2" dy="-10"
                        text-anchor={if across(point) > 0.85 { "end" } else { "start" }}>
                        {words::number(point.size)}{role(point).map(|role| format!(" {role}"))}
                    </text>
                }
            </Plot>
            <p class="axis-title across">{"idle server-hours"}</p>
        </>
    }
}
