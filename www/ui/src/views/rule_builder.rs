//! The controls that write a pod's rules: into a pod template, or into a `schedulingPolicy`.

use std::rc::Rc;

use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::{
    self, Conversion, Domain, Relation, ReplicaRule, RuleBuilder, RuleForm, Strength, TolerationSwitch, WorkloadControl,
};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Edit, Target};
use allocsim_model::DetailSlot;
use yew::prelude::*;

use super::legacy_controls::LegacyControls;
use super::workload::edit;
use crate::context::use_detail_in;
use crate::widgets::{Button, Field, LabelsField, Segmented, nothing, prose};

#[derive(Properties, PartialEq)]
pub struct RuleControlsProps {
    pub entry: Rc<Scheduling>,
    /// What stands beside the heading.
    #[prop_or_default]
    pub beside: Html,
}

#[component]
pub fn RuleControls(RuleControlsProps { entry, beside }: &RuleControlsProps) -> Html {
    let target = Target::new(&entry.kind, &entry.namespace, &entry.name);
    let query = scheduling::PlacementQuery::Rules { target, component: entry.component.clone() };
    let detail = use_detail_in(DetailSlot::Second, Some(DetailQuery::Scheduling(query)));
    let Some(Detail::Scheduling(scheduling::PlacementDetail::Rules(form))) = detail.as_deref() else {
        return nothing();
    };
    let RuleForm { builder, is_legacy, reach, shares_policy, conversion, controls: legacy } = &**form;
    let edited = entry.clone();
    let edit = Callback::from(move |control| edit(&edited, control));
    html! {
        <section>
            <div class="heading"><h2>{"Change the rules"}</h2>{beside.clone()}</div>
            if let Some(reach) = reach {
                <div class="row reach">
                    <p>{prose(reach)}</p>
                    if *shares_policy {
                        <Button does={edit.emit(WorkloadControl::OwnPolicy)}>{"Give this component its own copy"}</Button>
                    }
                </div>
            }
            if let Some(now) = legacy.as_ref().filter(|_| *is_legacy) {
                <LegacyControls {entry} now={now.clone()} />
            }
            {controls(builder, &edit)}
            if let Some(Conversion { is_possible, note }) = conversion {
                <div class="row conversion">
                    <Button disabled={!is_possible} does={edit.emit(WorkloadControl::ConvertToPolicy)}>
                        {"Convert to schedulingPolicy"}
                    </Button>
                    <p class="note">{prose(note)}</p>
                </div>
            }
        </section>
    }
}

fn controls(builder: &RuleBuilder, edit: &Callback<WorkloadControl, Edit>) -> Html {
    let tolerate = edit.clone();
    let read_taint = move |typed: String| match typed.trim() {
        "" => Ok(Edit::WhatIf(Vec::new())),
        typed => scheduling::toleration_for(typed)
            .map(|toleration| tolerate.emit(WorkloadControl::Tolerate { toleration: toleration.into(), is_on: true })),
    };
    let switch = |TolerationSwitch { text, toleration, is_on }: &TolerationSwitch| {
        let does = edit.emit(WorkloadControl::Tolerate { toleration: toleration.clone().into(), is_on: !is_on });
        html! { <Button class="switch" label={format!("Tolerate {text}")} pressed={*is_on} {does}>{text}</Button> }
    };
    html! {
        <>
            for rules in builder.rules.chunk_by(|a, b| a.relation == b.relation) {
                <div class="form-row">
                    <strong>{verb(rules[0].relation)}</strong>
                    <div class="row">{for rules.iter().map(|&rule| strengths(rule, edit))}</div>
                </div>
            }
            <div class="form-row">
                <strong>{"Only on nodes with"}</strong>
                <LabelsField label="Only on nodes with these labels" labels={builder.node_labels.clone()}
                    offered={builder.offered_labels.clone()} placeholder="any node, or key=value"
                    edit={edit.reform(WorkloadControl::NodeLabels)} />
                if builder.has_other_node_rules {
                    <span /><p class="note">{"A node must also meet the node affinity in the YAML."}</p>
                }
            </div>
            <div class="form-row">
                <strong>{"Tolerate"}</strong>
                <div class="row taints">
                    <>{for builder.tolerations.iter().map(switch)}</>
                    <Field label="Tolerate another taint" value="" read={read_taint}
                        placeholder="key=value:NoSchedule" />
                </div>
            </div>
        </>
    }
}

fn verb(relation: Relation) -> &'static str {
    match relation {
        Relation::Apart => "Keep replicas apart",
        Relation::Together => "Keep them together",
        Relation::Spread => "Spread them evenly",
    }
}

fn strengths(rule: ReplicaRule, edit: &Callback<WorkloadControl, Edit>) -> Html {
    let caption = if rule.domain == Domain::Node { "by node" } else { "by zone" };
    let choice = |(strength, text): (Strength, &str)| {
        let does = edit.emit(WorkloadControl::Rule(ReplicaRule { strength, ..rule }));
        let class = classes!("strength", (strength == Strength::Off).then_some("off"));
        html! { <Button {class} pressed={strength == rule.strength} {does}>{text}</Button> }
    };
    html! {
        <Segmented label={format!("{} {caption}", verb(rule.relation))} {caption}>
            {for Strength::ALL.into_iter().zip(["Off", "Preferred", "Required"]).map(choice)}
        </Segmented>
    }
}
