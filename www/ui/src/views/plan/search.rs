//! Has the worker search for a plan in short sittings, so that any other job waits for one of them at most.

use std::rc::Rc;

use allocsim::timeline::Plan;
use allocsim::workbench::features::timeline::plan::{self, PlanGoal};
use allocsim::workbench::features::timeline::{self, TimelineQuery};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim_model::Simulated;
use yew::prelude::*;

use crate::context::use_slow_detail;
use crate::widgets::Button;

/// A plan, or why there is none.
type PlanResult = Result<Rc<Plan>, String>;

pub struct PlanSearch {
    /// The last one, even while the next is under way.
    pub found: Option<PlanResult>,
    /// Whether that is for the present goal and text.
    pub is_current: bool,
    /// The progress bar, and the button that stops it or goes on.
    pub status: Html,
}

#[hook]
pub fn use_search(goal: Option<PlanGoal>, answer: &Rc<Simulated>) -> PlanSearch {
    let sitting = use_state(|| 0);
    let is_stopped = use_state(|| false);
    let last = use_mut_ref(|| None::<(PlanGoal, Rc<Simulated>, PlanResult)>);
    let is_known = |goal: PlanGoal| last.borrow().as_ref().is_some_and(|last| last.0 == goal && last.1 == *answer);
    let note = |goal: PlanGoal, found: PlanResult| last.replace(Some((goal, answer.clone(), found)));

    if let Some(goal) = goal.filter(|&goal| !is_known(goal))
        && let Some(reported) = answer.report.plans.iter().find(|plan| goal.is_that_of(plan))
    {
        note(goal, Ok(Rc::new(reported.clone())));
    }
    let wanted = goal.filter(|&goal| !is_known(goal) && !*is_stopped);
    let query = wanted.map(|goal| DetailQuery::Timeline(TimelineQuery::Plan { goal, sitting: *sitting }));
    let reply = use_slow_detail(query, answer);
    let mut done = 0.0;
    match (reply.detail.as_deref(), wanted.filter(|_| reply.is_current)) {
        (Some(Detail::Timeline(timeline::TimelineDetail::Working(part))), _) => done = *part,
        (Some(Detail::Timeline(timeline::TimelineDetail::Plan(found))), Some(goal)) => {
            note(goal, Ok(Rc::new(plan::concluded((**found).clone(), &answer.report.timelines))));
        }
        (Some(Detail::Timeline(timeline::TimelineDetail::NoPlan(reason))), Some(goal)) => {
            drop(note(goal, Err(reason.clone())))
        }
        _ => {}
    }
    let is_current = goal.is_some_and(is_known);
    let goes_on = reply.is_current && reply.detail.is_some() && !is_current;
    use_effect_with((goes_on, *sitting), move |&(goes_on, now)| {
        if goes_on {
            sitting.set(now + 1);
        }
    });

    let was_stopped = *is_stopped;
    let flip = Callback::from(move |()| is_stopped.set(!was_stopped));
    let status = html! {
        <span class="plan-status">
            if !is_current {
                if !was_stopped {
                    <progress aria-label="Planning" value={format!("{done:.2}")} />
                }
                <Button class={classes!(was_stopped.then_some("primary"))} does={flip}>
                    {if was_stopped { "Go on planning" } else { "Cancel" }}
                </Button>
            }
        </span>
    };
    let found = last.borrow().as_ref().map(|(.., found)| found.clone());
    PlanSearch { found, is_current, status }
}
