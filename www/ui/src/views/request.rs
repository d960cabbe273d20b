//! The form of a GameServerAllocation: its selectors, and the policies that it selects.

use allocsim::workbench::features::request::{
    FreeRoom, Increment, PolicyLabels, PolicySelector, RequestControl, SelectorForm,
};
use allocsim::workbench::features::{self, Detail, DetailQuery, labels};
use allocsim::workbench::{Edit, Target, words};
use allocsim::{Location, ObjectRef, Report};
use allocsim_model::DetailSlot;
use allocsim_model::numbers::NumberRange;
use yew::prelude::*;

use crate::context::use_detail_in;
use crate::widgets::{Button, Captioned, Field, LabelsField, NumberField, Section, Segmented, SourceLink, nothing};

/// Requests often share a name, or have none. Only their place then tells them apart.
pub fn request_target(report: &Report, namespace: &str, name: &str, location: &Location) -> Target {
    let target = Target::new("GameServerAllocation", namespace, name);
    let is_namesake = |object: &&ObjectRef| {
        (&object.kind, &object.namespace, &object.name) == (&target.kind, &target.namespace, &target.name)
    };
    Target { place: (report.objects.iter().filter(is_namesake).count() > 1).then(|| location.clone()), ..target }
}

#[derive(Properties, PartialEq)]
pub struct RequestProps {
    pub target: Target,
}

#[component]
pub fn Request(RequestProps { target }: &RequestProps) -> Html {
    let detail = use_detail_in(DetailSlot::Second, Some(DetailQuery::Request(target.clone())));
    let Some(Detail::Request(form)) = detail.as_deref() else { return nothing() };
    let edited = target.clone();
    let edit = Callback::from(move |control| Edit::Control(edited.clone(), features::Control::Request(control)));
    let count = form.count;
    let row = |(index, selector): (usize, &SelectorForm)| {
        let offered = form.offered_labels.clone();
        html! { <Selector {index} {count} form={selector.clone()} {offered} edit={&edit} /> }
    };
    let increment = |Increment { key, amount }: &Increment| {
        let edited = key.clone();
        let set = edit.reform(move |amount| RequestControl::Increment(Increment { key: edited.clone(), amount }));
        let label = format!("Each request adds to {key}");
        html! {
            <Captioned title={label.clone()}>
                <NumberField {label} value={*amount} bounds={NumberRange::new(1, i64::MAX)}
                    edit={set.reform(Some)} clear={set.emit(None)} />
            </Captioned>
        }
    };
    html! {
        <Section title="The request">
            if let Some(selector) = &form.policy_selector {
                {policy_selector(selector, &edit)}
                <h3>{"Which servers it asks for"}</h3>
            }
            <div class="selectors">{for form.selectors.iter().enumerate().map(row)}</div>
            <div class="row">
                <Button does={edit.emit(RequestControl::Add { count })}>{"+ Add a selector"}</Button>
                <Segmented label="Scheduling">
                    <Button pressed={form.is_packed} does={edit.emit(RequestControl::Packed(true))}>{"Packed"}</Button>
                    <Button pressed={!form.is_packed} does={edit.emit(RequestControl::Packed(false))}>{"Distributed"}</Button>
                </Segmented>
                <span class="note">
                    {"The first selector that some server fits is used."}
                    if count > form.selectors.len() {
                        {format!(" {} more are in the YAML.", words::number(count - form.selectors.len()))}
                    }
                </span>
            </div>
            if !form.increments.is_empty() {
                <div class="row">
                    {for form.increments.iter().map(increment)}
                    if form.increments.iter().all(|one| one.amount.is_none()) {
                        <span class="note">{"Without this, a request uses up no room on its server."}</span>
                    }
                </div>
            }
        </Section>
    }
}

fn policy_selector(
    PolicySelector { labels: wanted, policies }: &PolicySelector,
    edit: &Callback<RequestControl, Edit>,
) -> Html {
    let row = |PolicyLabels { target, cluster, labels: own, is_selected }: &PolicyLabels| {
        let name = if *cluster == target.name {
            cluster.clone()
        } else {
            format!("{} ({})", target.name, words::name(cluster))
        };
        let (edited, old) = (target.clone(), own.clone());
        let read = move |typed: String| labels::relabel(&old, &typed).map(|changes| Edit::Set(edited.clone(), changes));
        html! {
            <div key={target.name.as_str()} class="form-row">
                <span class={if *is_selected { "pass" } else { "fail" }}>
                    {if *is_selected { format!("✓ {name}") } else { format!("✗ {name}, left out") }}
                </span>
                <Field label={format!("Labels of {}", target.name)} value={labels::text(own)} {read}
                    placeholder="no labels" />
            </div>
        }
    };
    html! {
        <>
            <h3>{"Which policies it uses"}</h3>
            <div class="form-row">
                <strong>{"Those with the labels"}</strong>
                <LabelsField label="Policy selector" labels={wanted.clone()} placeholder="any policy, or key=value"
                    edit={edit.reform(RequestControl::PolicySelector)} />
            </div>
            <>{for policies.iter().map(row)}</>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct SelectorProps {
    index: usize,
    /// How many the request has.
    count: usize,
    form: SelectorForm,
    offered: Vec<labels::Offered>,
    edit: Callback<RequestControl, Edit>,
}

#[component]
fn Selector(&SelectorProps { index: selector, count, ref form, ref offered, ref edit }: &SelectorProps) -> Html {
    let title = &form.title;
    let state = |text: &str, takes_allocated: bool| {
        let does = edit.emit(RequestControl::State { selector, takes_allocated });
        html! { <Button pressed={form.takes_allocated == takes_allocated} {does}>{text}</Button> }
    };
    let free = |room: &FreeRoom| {
        let edited = room.clone();
        let set =
            edit.reform(move |least| RequestControl::Free { selector, room: FreeRoom { least, ..edited.clone() } });
        html! {
            <Captioned title={format!("Free {} ≥", room.key)}>
                <NumberField label={format!("Free {} of {title}", room.key)} value={room.least} bounds={NumberRange::COUNT64}
                    edit={set.reform(Some)} clear={set.emit(None)} />
            </Captioned>
        }
    };
    html! {
        <div class="card selector">
            <div class="heading">
                <h3><SourceLink to={form.location.clone()}>{title}</SourceLink></h3>
                if form.can_be_removed {
                    <Button class="icon remove" label={format!("Remove {title}")}
                        does={edit.emit(RequestControl::Remove { selector, count })}>{"×"}</Button>
                }
            </div>
            <div class="row">
                <Segmented label={format!("State of {title}")} caption="State">
                    {state("Ready", false)}{state("Allocated", true)}
                </Segmented>
                {for form.free.iter().map(free)}
            </div>
            <Captioned title="Labels">
                <LabelsField label={format!("Labels of {title}")} labels={form.labels.clone()} offered={offered.clone()}
                    placeholder="any server, or key=value"
                    edit={edit.reform(move |labels| RequestControl::Labels { selector, labels })} />
            </Captioned>
            if !form.others.is_empty() {
                <p class="note">{format!("Also, in the YAML: {}.", form.others.join("; "))}</p>
            }
        </div>
    }
}
