//! A workload's old and new pods on their nodes, one step at a time.

use std::rc::Rc;

use allocsim::workbench::features::scheduling::{self, Marks, PodCondition, PodMark, StepNode, StepPicture};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::words;
use allocsim_model::DetailSlot;
use yew::prelude::*;

use super::picture::usage;
use super::replicas::look;
use crate::context::{use_detail_in, use_palette};
use crate::widgets::{Button, Figure, Position, prose};

#[derive(Properties, PartialEq)]
pub struct StepsProps {
    /// In the Report's `scheduling`.
    pub index: usize,
    pub title: AttrValue,
}

#[component]
pub fn Steps(&StepsProps { index, ref title }: &StepsProps) -> Html {
    let asked = use_state(|| None);
    let palette = use_palette();
    let query = DetailQuery::Scheduling(scheduling::PlacementQuery::Step { index, step: *asked });
    let picture = match use_detail_in(DetailSlot::Second, Some(query)).as_deref() {
        Some(Detail::Scheduling(scheduling::PlacementDetail::Step(picture))) if picture.index == index => {
            Rc::new((**picture).clone())
        }
        _ => return html! { <p class="note drawing">{"Playing the change…"}</p> },
    };
    let (last, step) = (picture.steps, asked.unwrap_or(picture.steps).min(picture.steps));
    // The last step stays the last when an edit makes the story longer.
    let go = Callback::from(move |step: usize| asked.set((step < last).then_some(step)));
    let turn = |symbol: &str, label: &'static str, to: usize| {
        html! { <Button class="icon" {label} does={go.reform(move |()| to)} disabled={to == step} repeats=true>{symbol}</Button> }
    };
    let table = {
        let picture = picture.clone();
        move |()| picture.table()
    };
    html! {
        <Figure id="steps" title={if picture.is_update { "The update, step by step" } else { "Its pods, step by step" }} {table}>
            if last > 1 {
                <div class="row stepper">
                    {turn("«", "First step", 1)}
                    {turn("‹", "Previous step", (step - 1).max(1))}
                    {turn("›", "Next step", (step + 1).min(last))}
                    <Position label="Step" value={step} {last} has_slider=true onpick={&go} />
                    <span class="note">{format!("of {}", words::number(last))}</span>
                </div>
            }
            <p class="sum" aria-live="polite">{prose(&picture.caption)}</p>
            <div class={classes!("steps", look(&palette, title))}>
                <div class="hosts">{for picture.nodes.iter().map(|each| node(each, &picture))}</div>
                if !picture.pending.listed.is_empty() {
                    <div class="pending"><h3>{"No node"}</h3>{pods(&picture.pending, &picture)}</div>
                }
            </div>
            <p class="note">
                {format!("On a node: {} {}", words::number(picture.old), picture.sort(false))}
                {format!(" and {} new.", words::number(picture.new))}
                if picture.more_nodes > 0 {
                    {format!(" Not drawn: {}.", words::count(picture.more_nodes, "node"))}
                }
            </p>
        </Figure>
    }
}

fn node(node: &StepNode, picture: &StepPicture) -> Html {
    html! {
        <div key={node.name.as_str()} class={classes!("host", node.is_unreachable.then_some("lost"))}>
            <div class="host-name">
                <span>{&node.name}</span>
                <span class="state">{if node.is_unreachable { Some("unreachable") } else { node.zone.as_deref() }}</span>
            </div>
            {usage(&node.usage)}
            {pods(&node.pods, picture)}
        </div>
    }
}

fn pods(Marks { listed, more }: &Marks, picture: &StepPicture) -> Html {
    let pod = |&PodMark { is_new, condition, is_in_step }: &PodMark| {
        let class = classes!(
            "pod",
            is_new.then_some("new"),
            is_in_step.then_some("in-step"),
            match condition {
                PodCondition::Ready => None,
                PodCondition::Gone => Some("gone"),
                _ => Some("unwell"),
            }
        );
        let state = (condition != PodCondition::Ready).then(|| format!(", {}", condition.as_str()));
        html! { <span {class}>{picture.sort(is_new)}{state}</span> }
    };
    html! {
        <div class="pills">
            {for listed.iter().map(pod)}
            if *more > 0 {
                <span class="note">{format!("+{}", words::number(*more))}</span>
            }
        </div>
    }
}
