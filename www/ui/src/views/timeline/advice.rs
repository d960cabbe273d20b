//! The smallest buffer that meets a target, and what each size costs.

use std::rc::Rc;

use allocsim::timeline::{BufferAdvice, BufferPoint, Timeline};
use allocsim::workbench::features::timeline::{self, Controls, Query, Question};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Edit, words};
use allocsim_model::Answer;
use allocsim_model::axis::Axis;
use itertools::Itertools;
use yew::prelude::*;

use super::settings::resize_fleet;
use crate::context::{SlowDetail, use_slow_detail};
use crate::widgets::marks::length;
use crate::widgets::{Button, Figure, Offer, Plot, Section, Segmented, Tick, prose};

const TITLE: &str = "How large a buffer?";
const TARGETS: [f64; 3] = [0.01, 0.001, 0.0];

#[derive(Properties, PartialEq)]
pub struct AdviceProps {
    pub answer: Rc<Answer>,
    pub entry: Rc<Timeline>,
    pub controls: Rc<Controls>,
}

#[component]
pub fn Advice(AdviceProps { answer, entry, controls }: &AdviceProps) -> Html {
    let asked_about = use_state(|| None);
    if !controls.is_advice_slow || asked_about.as_ref() == Some(answer) {
        return html! { <Search {answer} {entry} {controls} /> };
    }
    let answer = answer.clone();
    html! {
        <Section title={TITLE}>
            if let Some(advice) = &entry.advice {
                <p class="sum">{prose(&advice.summary)}</p>
            }
            <Offer label="Find the smallest buffer"
                does={Callback::from(move |()| asked_about.set(Some(answer.clone())))}
                missing="In a timeline this long, the search takes some seconds." />
        </Section>
    }
}

#[component]
fn Search(AdviceProps { answer, entry, controls }: &AdviceProps) -> Html {
    let picked = use_state(|| None);
    let asked = entry.advice.as_ref().map(|advice| advice.target);
    let target = picked.or(asked).unwrap_or(TARGETS[1]);
    let query = Query { fleet: controls.fleet.clone(), question: Question::Advice(target) };
    let SlowDetail { detail, is_current } = use_slow_detail(DetailQuery::Timeline(query), answer);
    let reply = if let Some(Detail::Timeline(timeline::Detail::Advice(reply))) = detail.as_deref() {
        Some(&**reply)
    } else {
        None
    };
    let Some(timeline::Advice { advice: Some(advice), buffer }) = reply else {
        let note = if is_current {
            "There is no advice: a Webhook decides, or the search is past a limit."
        } else {
            "Working it out…"
        };
        return html! { <Section title={TITLE}><p class="note">{note}</p></Section> };
    };

    let present = buffer.as_ref().map_or(Some(controls.replicas), |buffer| (!buffer.is_percent).then_some(buffer.size));
    let apply = advice.size.map(|size| size as i64).filter(|&size| Some(size) != present).map(|size| {
        let label = format!("Set {}: {size}", advice.field);
        let does = match buffer {
            Some(buffer) => Edit::Set(buffer.autoscaler.clone(), buffer.set_number(size)),
            None => resize_fleet(controls, size),
        };
        html! { <Button class="primary" {does} disabled={!is_current}>{label}</Button> }
    });
    let choice = |share: f64| {
        let picked = picked.setter();
        let does = Callback::from(move |()| picked.set(Some(share)));
        html! { <Button pressed={share == target} {does}>{words::precise_percent(share)}</Button> }
    };
    let targets = asked.filter(|asked| !TARGETS.contains(asked)).into_iter().chain(TARGETS);
    let tabled = advice.clone();
    html! {
        <Section title={TITLE}>
            <div class={classes!("advice-body", (!is_current).then_some("outdated"))}
                aria-busy={(!is_current).to_string()}>
                <p class="sum">{prose(&advice.summary)}</p>
                <div class="row"><Segmented label="Unserved at most">{for targets.map(choice)}</Segmented>{apply}</div>
                <Figure id="buffer" title="What each size costs" table={move |()| timeline::curve(&tabled)}>
                    <Curve advice={advice.clone()} present={present.map(|size| size as usize)} />
                </Figure>
            </div>
        </Section>
    }
}

#[derive(Properties, PartialEq)]
struct CurveProps {
    advice: BufferAdvice,
    present: Option<usize>,
}

#[component]
fn Curve(CurveProps { advice, present }: &CurveProps) -> Html {
    /// Labels that are nearer than this share of the width would run into each other.
    const ROOM: f64 = 0.13;
    let most = |of: fn(&BufferPoint) -> f64| advice.curve.iter().map(of).fold(0.0, f64::max);
    let hours = Axis::up_to(most(|point| point.idle_server_hours) * 1.05, 5, 0.1);
    let shares = Axis::up_to((most(|point| point.unserved) * 1.15).min(1.0), 5, 0.001);
    let across = |point: &BufferPoint| point.idle_server_hours / hours.end();
    let down = |point: &BufferPoint| length(1.0 - point.unserved / shares.end());
    let role = |point: &BufferPoint| match Some(point.size) {
        size if size == advice.size => Some("advised"),
        size if size == *present => Some("now"),
        _ => None,
    };
    let mut labelled: Vec<&BufferPoint> = Vec::new();
    for point in advice.curve.iter().sorted_by_key(|point| (role(point).is_none(), role(point))) {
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
