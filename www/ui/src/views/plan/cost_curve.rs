//! What each step of buffer costs in idle servers, against the requests that it misses.

use allocsim::timeline::{Plan, PlanPoint};
use allocsim::workbench::features::timeline::{money, short_hours};
use allocsim::workbench::{Ordered, words};
use allocsim_model::axis::Axis;
use itertools::Itertools;
use yew::prelude::*;

use crate::widgets::marks::length;
use crate::widgets::{Plot, Tick};

/// Labels that are nearer than this share of the width would run into each other.
const ROOM: f64 = 0.15;

pub fn cost_curve(plan: &Plan) -> Html {
    let most = |of: fn(&PlanPoint) -> f64| plan.curve.iter().map(of).fold(0.0, f64::max);
    let hours = Axis::up_to(most(|point| point.idle_server_hours) * 1.05, 5, 0.1);
    let shares = Axis::up_to((most(PlanPoint::worst_share) * 1.3).min(1.0), 5, 0.001);
    let across = |point: &PlanPoint| point.idle_server_hours / hours.end();
    let down = |point: &PlanPoint| length(1.0 - point.worst_share() / shares.end());
    let mut labelled: Vec<&PlanPoint> = Vec::new();
    for point in plan.curve.iter().ordered_by_key(|point| !point.is_planned) {
        if labelled.iter().all(|other| (across(other) - across(point)).abs() > ROOM) {
            labelled.push(point);
        }
    }
    let label = |point: &PlanPoint| {
        let size = words::number(point.size) + if point.is_planned { " planned" } else { "" };
        let lines = [Some(size), point.cost.map(|cost| format!("costs {}", money(cost)))];
        let line = |(above, text): (usize, String)| {
            html! {
                <text class={classes!("event-label", if point.is_planned { "strong" } else { "minor" })}
                    x={length(across(point))} y={down(point)} dx="2" dy={format!("-{}", 10 + 13 * above)}
                    text-anchor={if across(point) > 0.85 { "end" } else { "start" }}>{text}</text>
            }
        };
        lines.into_iter().flatten().rev().enumerate().map(line).collect::<Html>()
    };
    html! {
        <>
            <div class="legend">
                <span>{if plan.sizes.len() > 1 { "Missed, by the sum of all sizes" } else { "Missed, by size" }}</span>
                <span><span class="key solid dot meets" />{"meets the target"}</span>
                <span><span class="key solid dot misses" />{"misses it"}</span>
            </div>
            <Plot label="The share of requests that is missed, against idle server-hours" height=150
                y={Tick::along(shares, words::precise_percent)}
                x={Tick::along(hours, |hours| short_hours(hours).trim_end_matches(".0").to_owned())}>
                for (from, to) in plan.curve.iter().tuple_windows() {
                    <line class="curve" x1={length(across(from))} y1={down(from)}
                        x2={length(across(to))} y2={down(to)} />
                }
                for point in &plan.curve {
                    <circle class={classes!("mark", if plan.is_met_by(point) { "meets" } else { "misses" })}
                        cx={length(across(point))} cy={down(point)} r={if point.is_planned { "6" } else { "3.5" }} />
                }
                {for labelled.into_iter().map(label)}
            </Plot>
            <p class="axis-title across">{"idle server-hours"}</p>
        </>
    }
}
