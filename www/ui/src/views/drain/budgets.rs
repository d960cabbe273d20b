//! The controls of each PodDisruptionBudget, and the offer of one to a workload without.

use std::rc::Rc;

use allocsim::drain::FixedObject;
use allocsim::workbench::features::SampleObjects;
use allocsim::workbench::features::drain::{self, BudgetForm, DrainForm};
use allocsim::workbench::{Edit, words};
use yew::prelude::*;

use crate::widgets::{Button, Field, Section, Select, SelectOption, SourceLink, nothing, prose};

#[derive(Properties, PartialEq)]
pub struct BudgetsProps {
    pub form: Option<Rc<DrainForm>>,
    /// It is told the name of the budget whose controls get the focus.
    pub on_edit: Callback<String>,
}

#[component]
pub fn Budgets(BudgetsProps { form, on_edit }: &BudgetsProps) -> Html {
    let Some(form) = form.as_ref().filter(|form| !form.budgets.is_empty() || !form.unguarded.is_empty()) else {
        return nothing();
    };
    let offer = |workload: &FixedObject| {
        let name = workload.component.as_ref().map_or(workload.name.clone(), |own| format!("{}/{own}", workload.name));
        html! {
            <Button class="quiet" label={format!("Add a budget for {name}")} does={Edit::Add(SampleObjects::Budget(workload.clone()))}>
                {format!("+ {name}")}
            </Button>
        }
    };
    html! {
        <Section title="Budgets">
            if !form.budgets.is_empty() {
                <div class="budgets">{for form.budgets.iter().map(|own| budget(own, on_edit))}</div>
            }
            if !form.budgets.is_empty() && form.more_budgets > 0 {
                <p class="note">{format!("and {}", words::count(form.more_budgets, "more budget"))}</p>
            }
            if !form.unguarded.is_empty() {
                <div class="row">
                    <span class="caption">{"Add one for"}</span>
                    {for form.unguarded.iter().map(offer)}
                    if form.more_unguarded > 0 {
                        <span class="note">{format!("{} have none either.", words::count(form.more_unguarded, "more workload"))}</span>
                    }
                </div>
            }
        </Section>
    }
}

fn budget(form: &BudgetForm, on_edit: &Callback<String>) -> Html {
    let BudgetForm { target, is_minimum, amount, always_allows_unhealthy: pressed, summary, location, .. } =
        form.clone();
    let name = target.name.clone();
    let set = |changes| Edit::Set(target.clone(), changes);
    let choice = |(own, key): (bool, &str)| {
        let changes = drain::threshold(own, if amount.is_empty() { "1" } else { &amount });
        SelectOption::new(key, own == is_minimum, set(changes.unwrap_or_default()))
    };
    let choices = Vec::from([(true, "minAvailable"), (false, "maxUnavailable")].map(choice));
    let read = {
        let target = target.clone();
        move |typed: String| Ok(Edit::Set(target.clone(), drain::threshold(is_minimum, &typed)?))
    };
    let full_name = form.name();
    let onfocusin = on_edit.reform(move |_| full_name.clone());
    html! {
        <div key={form.name()} class="budget" role="group" aria-label={format!("Budget {name}")} {onfocusin}>
            <p><SourceLink to={location}><strong>{&name}</strong></SourceLink>{" "}<span class="note">{prose(&summary)}</span></p>
            <div class="row">
                <Select label="What it limits" {choices} />
                <Field label="Pods, or a percentage" value={amount.clone()} {read} />
                <Button class="switch" {pressed} does={set(vec![drain::always_allow(!pressed)])}>{"Unready pods may go"}</Button>
            </div>
        </div>
    }
}
