//! The launch plan: what to set, and what it comes to.

mod cost_curve;
mod search;
mod sheet;

use std::rc::Rc;

use allocsim::timeline::Plan;
use allocsim::workbench::features::timeline::plan::{self, PlanGoal};
use allocsim::workbench::features::timeline::{self, Planning, TimelineQuery};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Answer as _, Edit, words};
use yew::prelude::*;

use super::AnswerProps;
use crate::context::{Page, use_detail, use_kept, use_page};
use crate::widgets::{Button, Figure, Lead, Section, Segmented, headline, nothing, prose};
use cost_curve::cost_curve;
use search::{PlanSearch, use_search};
use sheet::sheet;

const TARGETS: [f64; 3] = [0.01, 0.001, 0.0];

#[component]
pub fn PlanView(AnswerProps { answer }: &AnswerProps) -> Html {
    let detail = use_detail(Some(DetailQuery::Timeline(TimelineQuery::Planning)));
    let (picked, pick) = use_kept(|kept| &kept.goal);
    let planning = match detail.as_deref() {
        Some(Detail::Timeline(timeline::TimelineDetail::Planning(planning))) => Some(planning),
        _ => None,
    };
    let goal = planning.map(|planning| picked.unwrap_or(planning.goal));
    let PlanSearch { found, is_current, status } = use_search(goal, answer);
    let Some((planning, goal)) = planning.zip(goal) else { return nothing() };
    let outdated = (!is_current).then_some("outdated");
    html! {
        <>
            <div class={classes!("timeline-lead", outdated)}>
                {match &found {
                    Some(Ok(plan)) => headline(plan.headline()),
                    Some(Err(reason)) => html! { <Lead>{prose(reason)}</Lead> },
                    None => html! { <Lead>{"The plan plays the timeline again and again, with other sizes."}</Lead> },
                }}
            </div>
            <div class="row plan-goal">{goal_choices(planning, goal, &pick)}{status}</div>
            if let Some(Ok(plan)) = &found {
                <div class={classes!("plan-body", outdated)}>
                    <Section title="The plan">
                        {sheet(plan)}
                        <p class="note">{plan::basis(plan)}</p>
                        <Actions {plan} {is_current} />
                    </Section>
                    if plan.curve.len() > 1 {
                        <Figure id="buffer" title="What each size costs" table={curve_table(plan)}>
                            {cost_curve(plan)}
                        </Figure>
                    }
                </div>
            }
        </>
    }
}

fn curve_table(plan: &Rc<Plan>) -> Callback<(), allocsim::workbench::Table> {
    let plan = plan.clone();
    Callback::from(move |()| plan::curve(&plan))
}

fn goal_choices(planning: &Planning, goal: PlanGoal, pick: &Callback<PlanGoal>) -> Html {
    let written = planning.goal;
    let choice = |target: f64| {
        // A share that the Scenario gives for a loss stays as it is.
        let failover = goal.failover.map(|_| written.failover.unwrap_or(target));
        let does = pick.reform(move |()| PlanGoal { target, failover });
        html! { <Button pressed={target == goal.target} {does}>{words::precise_percent(target)}</Button> }
    };
    let targets = Some(written.target).filter(|own| !TARGETS.contains(own)).into_iter().chain(TARGETS);
    let failover = goal.failover.is_none().then(|| written.failover.unwrap_or(goal.target));
    html! {
        <>
            <Segmented label="Miss at most">{for targets.map(choice)}</Segmented>
            if planning.has_several_clusters {
                <Button class="switch" pressed={goal.failover.is_some()}
                    does={pick.reform(move |()| PlanGoal { failover, ..goal })}>
                    {"Size for a lost region"}
                </Button>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ActionsProps {
    plan: Rc<Plan>,
    is_current: bool,
}

#[component]
fn Actions(ActionsProps { plan, is_current }: &ActionsProps) -> Html {
    let Page { runtime, host, .. } = use_page();
    let disabled = !is_current;
    let copy = {
        let (plan, host) = (plan.clone(), host.clone());
        Callback::from(move |()| runtime.copy(&host, &plan::to_markdown(&plan)))
    };
    let download = {
        let plan = plan.clone();
        Callback::from(move |()| host.download("allocsim-plan.csv", &plan::to_csv(&plan)))
    };
    html! {
        <div class="row">
            <Button class="primary" does={Edit::Plan(Box::new((**plan).clone()))}
                disabled={disabled || !plan.has_changes()}>
                {if plan.has_changes() { "Write it into the YAML" } else { "The YAML has this plan" }}
            </Button>
            <Button does={copy} {disabled}>{"Copy as Markdown"}</Button>
            <Button does={download} {disabled}>{"Download CSV"}</Button>
        </div>
    }
}
