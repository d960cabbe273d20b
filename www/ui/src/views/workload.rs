//! What the Affinity and Placement views both show of a workload.

use std::rc::Rc;

use allocsim::kube::Origin;
use allocsim::scheduling::{Rule, Scheduling};
use allocsim::workbench::features;
use allocsim::workbench::features::scheduling::WorkloadControl;
use allocsim::workbench::{Edit, Target};
use allocsim_model::numbers::NumberRange;
use yew::prelude::*;

use crate::widgets::{Captioned, NumberField, Section, SourceLink, nothing, prose};

const RULES: usize = 200;
const TEMPLATES: usize = 20;
const TERMS: usize = 50;

#[derive(Properties, PartialEq)]
pub struct WorkloadProps {
    pub entry: Rc<Scheduling>,
}

pub fn origin_class(origin: Origin) -> String {
    // An instance template is part of its component, and has that colour.
    let layer = if origin == Origin::InstanceTemplate { Origin::Component } else { origin };
    format!("origin{}", layer as usize)
}

pub fn edit(entry: &Scheduling, control: WorkloadControl) -> Edit {
    let target = Target::new(&entry.kind, &entry.namespace, &entry.name);
    Edit::Control(target, features::Control::Workload { component: entry.component.clone(), control })
}

/// Nothing where no `replicas` is there to set.
#[component]
pub fn Replicas(WorkloadProps { entry }: &WorkloadProps) -> Html {
    let edited = entry.clone();
    html! {
        if !entry.is_from_pods && !matches!(&*entry.kind, "Pod" | "GameServer" | "DaemonSet") {
            <Captioned title="Replicas">
                <NumberField label="Replicas" value={entry.replicas as i64} bounds={NumberRange::COUNT32}
                    edit={move |replicas| edit(&edited, WorkloadControl::Replicas(replicas))} />
            </Captioned>
        } else {
            {nothing()}
        }
    }
}

#[component]
pub fn Rules(WorkloadProps { entry }: &WorkloadProps) -> Html {
    if entry.template_rules.is_empty() {
        return rule_list(&entry.rules);
    }
    html! {
        <>
            for template in entry.template_rules.iter().take(TEMPLATES) {
                <p><strong>{format!("The pods of the template {}", template.name)}</strong></p>
                {rule_list(&template.rules)}
            }
            if entry.has_plain_pods() {
                <p><strong>{"The other pods"}</strong></p>
                {rule_list(&entry.rules)}
            }
        </>
    }
}

fn rule_list(rules: &[Rule]) -> Html {
    html! {
        if rules.is_empty() {
            <p class="note">{"No scheduling rules at all."}</p>
        } else {
            <ul class="rules">
                for rule in rules.iter().take(RULES) {
                    <li class={classes!(origin_class(rule.origin), rule.hard.then_some("hard"))}>
                        <SourceLink to={rule.location.clone()}>{prose(&rule.text)}</SourceLink>
                        <span class="origin">{rule.origin.label()}</span>
                    </li>
                }
            </ul>
        }
    }
}

#[component]
pub fn NodeTerms(WorkloadProps { entry }: &WorkloadProps) -> Html {
    html! {
        if entry.node_terms.len() > 1 {
            <Section title="A node must meet">
                <div class="tree">
                    <strong>{"any of"}</strong>
                    <ul>
                        for term in entry.node_terms.iter().take(TERMS) {
                            <li class={origin_class(term.origin)}>
                                <SourceLink to={term.location.clone()}>
                                    <strong>{"all of"}</strong>{" "}<span class="origin">{term.origin.label()}</span>
                                </SourceLink>
                                <ul>
                                    for condition in &term.all_of {
                                        <li>{prose(condition)}</li>
                                    }
                                </ul>
                            </li>
                        }
                    </ul>
                </div>
            </Section>
        } else {
            {nothing()}
        }
    }
}
