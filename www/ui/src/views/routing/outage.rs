//! A cluster's outage, which is a what-if.

use allocsim::agones::Failure;
use allocsim::workbench::{Change, Edit, words};
use allocsim_model::numbers::{NumberRange, percent_text, read_percent};
use yew::prelude::*;

use crate::widgets::{Button, Captioned, Field, FieldKind, Select, SelectOption, Slider, what_if};

#[derive(Properties, PartialEq)]
pub struct OutageProps {
    pub cluster: String,
    pub availability: f64,
    pub failure: Failure,
}

#[component]
pub fn Outage(OutageProps { cluster, availability, failure }: &OutageProps) -> Html {
    // At 100% there is no outage, but the controls that said so must stay.
    let is_in_use = use_state_eq(|| false);
    let set_in_use = |is| {
        let is_in_use = is_in_use.setter();
        Callback::from(move |()| is_in_use.set(is))
    };
    let name = words::name(cluster);
    let is_failing = *availability < 1.0;
    let failure_path = ["clusters", cluster, "failure"];
    let flip = Edit::Outage { cluster: cluster.clone(), is_down: !is_failing };
    let set: Callback<f64, Edit> = {
        let cluster = cluster.clone();
        Callback::from(move |chance| what_if(Change::set(&["clusters", &cluster, "availability"], &chance)))
    };
    let choice = |other: &Failure| {
        let wait = if other.seconds() > 0.0 { words::seconds(other.seconds()) } else { "no wait".to_owned() };
        let edit = what_if(Change::set(&failure_path, other.as_str()));
        SelectOption::new(format!("{} ({wait})", other.as_str()), other == failure, edit)
    };
    let label = format!("Availability of {name} in percent");
    html! {
        <>
            <span class="outage-switch" onclick={set_in_use(false).reform(drop)}>
                <Button class="switch" label={format!("Outage in {name}")} pressed={is_failing} does={flip}>
                    {"Outage"}
                </Button>
            </span>
            if is_failing || *is_in_use {
                <div class="outage" oninput={set_in_use(true).reform(drop)} onfocusin={set_in_use(true).reform(drop)}>
                    <Captioned title="Available %">
                        <Slider label={label.clone()} value={(availability * 100.0).round() as i64} reach=100
                            edit={set.reform(|percent: i64| percent as f64 / 100.0)} />
                        <Field label={format!("{label}, as a number")} value={percent_text(*availability)}
                            kind={FieldKind::Number(NumberRange::new(0, 100))}
                            read={move |typed: String| read_percent(&typed).map(|chance| set.emit(chance))} />
                    </Captioned>
                    <Captioned title="Fails as">
                        <Select label={format!("How {name} fails")}
                            choices={Vec::from_iter(Failure::ALL.iter().map(choice))} />
                    </Captioned>
                </div>
            }
        </>
    }
}
