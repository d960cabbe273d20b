//! The smallest buffer that meets a target.

use std::rc::Rc;

use allocsim::timeline::Timeline;
use allocsim::workbench::features::timeline::{self, Controls, Query, Question};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Edit, words};
use allocsim_model::Answer;
use yew::prelude::*;

use super::cost_curve::cost_curve;
use super::settings::resize_fleet;
use crate::context::{SlowDetail, use_slow_detail};
use crate::widgets::{Button, Figure, Offer, Section, Segmented, prose};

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
    // The Report has no advice once an expectation is met, and the target must not jump then.
    let last_asked = use_mut_ref(|| None);
    let asked = entry.advice.as_ref().map(|advice| advice.target).or(*last_asked.borrow());
    last_asked.replace(asked);
    let target = picked.or(asked).unwrap_or(TARGETS[1]);
    let query = Query { fleet: controls.fleet.clone(), question: Question::Advice(target) };
    let SlowDetail { detail, is_current } = use_slow_detail(DetailQuery::Timeline(query), answer);
    let reply = match detail.as_deref() {
        Some(Detail::Timeline(timeline::Detail::Advice(reply))) => Some(&**reply),
        _ => None,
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
    let table = {
        let advice = advice.clone();
        move |()| timeline::curve(&advice)
    };
    html! {
        <Section title={TITLE}>
            <div class={classes!("advice-body", (!is_current).then_some("outdated"))}
                aria-busy={(!is_current).to_string()}>
                <p class="sum">{prose(&advice.summary)}</p>
                <div class="row"><Segmented label="Unserved at most">{for targets.map(choice)}</Segmented>{apply}</div>
                <Figure id="buffer" title="What each size costs" {table}>
                    {cost_curve(advice, present.map(|size| size as usize))}
                </Figure>
            </div>
        </Section>
    }
}
