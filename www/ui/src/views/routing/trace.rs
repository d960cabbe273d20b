//! One request, step by step.

use allocsim::agones::{PolicyRef, Routing, Try};
use allocsim::workbench::words;
use yew::prelude::*;

use crate::state::{Action, Effect};
use crate::ui::Ui;
use crate::widgets::chart::cluster_name;
use crate::widgets::controls::button;
use crate::widgets::{self, div, element, paragraph, source_link, text, when};

const CANDIDATES: usize = 8;

pub fn section(ui: &Ui, routing: &Routing) -> Html {
    let served = routing.trace.last().is_some_and(|last| last.allocated);
    let parts = vec![
        element("ol", "trace", routing.trace.iter().map(|each| step(ui, each)).collect()),
        when(!served, || paragraph("warning", "No cluster is left. The caller sees only the last failure.")),
        button(ui, "quiet", "Send another", Action::Effect(Effect::Reroll)),
    ];
    widgets::section("One request, step by step", parts)
}

fn step(ui: &Ui, step: &Try) -> Html {
    let candidate = |(name, &chance): (&str, &f64)| {
        element(
            "span",
            if name == step.cluster { "chip drawn" } else { "chip" },
            vec![cluster_name(ui, name), format!(" {}", words::percent(chance)).into()],
        )
    };
    let listed = step.candidates.iter().enumerate().filter(|(at, (name, _))| *at < CANDIDATES || *name == step.cluster);
    let mut draw: Vec<Html> = listed.map(|(_, each)| candidate(each)).collect();
    let others = step.candidates.len() - draw.len();
    draw.insert(0, text("span", "note", &format!("Draw at priority {}", step.priority)));
    draw.push(when(others > 0, || text("span", "note", &format!("and {others} more"))));
    let policy = |policy: &PolicyRef| {
        let route = format!(" → {}, namespace {}", policy.destination(), words::name(&policy.target_namespace));
        element(
            "p",
            "note",
            vec![
                if step.policies.len() > 1 { "Possibly policy " } else { "Policy " }.into(),
                source_link(ui, Some(&policy.location), text("code", "", &policy.name)),
                route.into(),
            ],
        )
    };
    let (class, sign) = if step.allocated { ("pass", "✓") } else { ("fail", "✗") };
    let outcome = text("p", class, &format!("{sign} {} {}.", words::name(&step.cluster), step.outcome));
    element(
        "li",
        "",
        [div("chips", draw)].into_iter().chain(step.policies.iter().map(policy)).chain([outcome]).collect(),
    )
}
