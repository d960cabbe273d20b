//! One request, step by step.

use allocsim::agones::Try;
use allocsim::workbench::words;
use itertools::Itertools;
use yew::prelude::*;

use super::shared::Reroll;
use crate::widgets::{ClusterName, Section, SourceLink};

const CANDIDATES: usize = 8;

#[derive(Properties, PartialEq)]
pub struct TraceProps {
    pub tries: Vec<Try>,
}

#[component]
pub fn Trace(TraceProps { tries }: &TraceProps) -> Html {
    html! {
        <Section title="One request, step by step">
            <ol class="trace">{for tries.iter().map(step)}</ol>
            if !tries.last().is_some_and(|last| last.allocated) {
                <p class="warning">{"No cluster is left. The caller sees only the last failure."}</p>
            }
            <Reroll class="quiet">{"Draw another"}</Reroll>
        </Section>
    }
}

fn step(step: &Try) -> Html {
    let listed = step.candidates.iter().enumerate().filter(|(at, (name, _))| *at < CANDIDATES || *name == step.cluster);
    let listed = listed.map(|(_, candidate)| candidate).collect_vec();
    let others = step.candidates.len() - listed.len();
    let (class, sign) = if step.allocated { ("pass", "✓") } else { ("fail", "✗") };
    html! {
        <li>
            <div class="chips">
                <span class="note">{format!("Draw at priority {}", step.priority)}</span>
                for (name, &chance) in listed {
                    <span class={classes!("chip", (name == step.cluster).then_some("drawn"))}>
                        <ClusterName name={name.to_owned()} />{format!(" {}", words::percent(chance))}
                    </span>
                }
                if others > 0 {
                    <span class="note">{format!("and {others} more")}</span>
                }
            </div>
            for policy in &step.policies {
                <p class="note">
                    {if step.policies.len() > 1 { "Possibly policy " } else { "Policy " }}
                    <SourceLink to={policy.location.clone()}><code>{&policy.name}</code></SourceLink>
                    {format!(" → {}, namespace {}", policy.destination(), words::name(&policy.target_namespace))}
                </p>
            }
            <p {class}>{format!("{sign} {} {}.", words::name(&step.cluster), step.outcome)}</p>
        </li>
    }
}
