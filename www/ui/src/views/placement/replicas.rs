//! Replicas in the picture. Each workload has a colour and, once those run out, a shape.

use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::{ReplicaMark, ReplicaStack};
use allocsim::workbench::{Titled, words};
use allocsim_model::{Action, Palette};
use yew::prelude::*;

use crate::context::use_palette;
use crate::widgets::Button;
use crate::widgets::marks::colour_class;

/// Numbered replicas on one node.
const PILLS: usize = 9;

pub fn look(palette: &Palette, title: &str) -> Classes {
    palette
        .workload_look(title)
        .map_or(classes!("other"), |look| classes!(colour_class(look), format!("shape{}", look.pattern)))
}

#[derive(Properties, PartialEq)]
pub struct WorkloadNameProps {
    pub name: AttrValue,
    pub title: AttrValue,
}

/// A name with its swatch.
#[component]
pub fn WorkloadName(WorkloadNameProps { name, title }: &WorkloadNameProps) -> Html {
    let palette = use_palette();
    html! { <span class="workload"><span class={classes!("dot", look(&palette, title))} />{name}</span> }
}

/// What drawing a stack needs.
pub struct StackPainter<'a> {
    pub section: &'a [Scheduling],
    pub palette: &'a Palette,
    /// The workload in view, and its replica that is explained.
    pub focus: Option<usize>,
    pub explained: Option<usize>,
    pub onpick: &'a Callback<usize>,
}

impl StackPainter<'_> {
    pub fn stacks(&self, stacks: &[ReplicaStack], unlisted: Option<String>) -> Html {
        html! {
            <div class="pills">
                {for stacks.iter().filter_map(|stack| Some(self.stack(stack, self.section.get(stack.entry)?)))}
                if let Some(unlisted) = unlisted {
                    <span class="note">{unlisted}</span>
                }
            </div>
        }
    }

    fn stack(&self, stack: &ReplicaStack, entry: &Scheduling) -> Html {
        let look = look(self.palette, &entry.title());
        let class = |base: &'static str, mark: &ReplicaMark| {
            classes!(base, look.clone(), mark.is_displaced.then_some("displaced"))
        };
        let rest = |shown: usize| {
            (stack.count > shown)
                .then(|| html! { <span class="note">{format!("+{}", words::number(stack.count - shown))}</span> })
        };
        if self.focus == Some(stack.entry) {
            let pill = |mark: &ReplicaMark| {
                let number = mark.number;
                let label = format!("Replica {number}{}", if mark.is_displaced { ", from a lost node" } else { "" });
                html! {
                    <Button key={number} class={class("replica", mark)} {label} pressed={self.explained == Some(number)}
                        does={self.onpick.reform(move |()| number)}>{number}</Button>
                }
            };
            return html! { <><>{for stack.replicas.iter().take(PILLS).map(pill)}</>{rest(PILLS)}</> };
        }
        let label = format!("{} of {}", words::count(stack.count, "replica"), entry.full_name());
        html! {
            <Button class="stack" {label} does={Action::SelectEntry(entry.title())}>
                for mark in &stack.replicas {
                    <span key={mark.number} class={class("dot", mark)} />
                }
                {rest(stack.replicas.len())}
            </Button>
        }
    }
}
