//! Which server a request gets, and why not another.

use std::rc::Rc;

use allocsim::agones::Allocation;
use allocsim::workbench::features::grid::Role;
use allocsim::workbench::features::{Detail, allocation};
use allocsim::workbench::{Change, words};
use yew::prelude::*;

use crate::state::{Action, Cursor};
use crate::ui::{Ui, what_if};
use crate::widgets::controls::{Kind, button, captioned, field, slider};
use crate::widgets::grid::{Legend, grids};
use crate::widgets::{div, lead, more, paragraph, section, table, text, when};

const LEGEND: Legend = Legend {
    roles: &[
        (Role::Picked, "just picked"),
        (Role::Allocated, "Allocated"),
        (Role::Ready, "Ready"),
        (Role::Other, "not in the pool"),
    ],
    number_prefix: "×",
    on_tile: Action::Filter,
};

/// The send that is on show: the last, until the user picks another.
pub fn send(allocation: &Allocation, cursor: &Cursor) -> usize {
    cursor.step.unwrap_or(usize::MAX).min(allocation.picks.len())
}

pub fn view(ui: &Ui, allocation: &Allocation) -> Vec<Html> {
    let sends = allocation.picks.len();
    let number = |caption: &str, label: &str, key: &'static str, max: i64, value: usize| {
        captioned(
            caption,
            vec![field(
                ui,
                Kind::Number(1, max),
                label,
                &value.to_string(),
                Rc::new(move |typed| Some(what_if(Change::number(&[key], typed)))),
            )],
        )
    };
    let what_ifs = vec![
        number("Requests", "Requests to send", "requests", i64::MAX, sends),
        number("Arriving together", "Batch size", "batchSize", 100, allocation.batch_size),
    ];
    let mut parts =
        vec![lead(allocation.summary.as_str().into()), paragraph("note", &format!("{}.", allocation.order))];
    if allocation.verdicts.is_empty() {
        parts.push(paragraph(
            "offer",
            "Paste `kubectl get gameserver -o yaml` too. Given a Fleet, the Servers tab can make up some servers.",
        ));
        return parts;
    }
    if allocation.random && allocation.candidates.len() > 1 {
        let set = allocation.candidates.iter().take(40).map(|name| text("span", "chip", name));
        let odds = format!(
            "Each of {} has a chance of {}. Below is one run.",
            words::number(allocation.candidates.len()),
            words::percent(1.0 / allocation.candidates.len() as f64)
        );
        parts.push(div("chips", set.chain([text("span", "note", &odds)]).collect()));
    }
    parts.push(div("row wide-numbers", what_ifs));
    if let Some(Detail::Allocation(detail)) = ui.detail() {
        parts.push(playback(ui, allocation, detail));
    }
    parts
}

fn playback(ui: &Ui, allocation: &Allocation, detail: &allocation::Send) -> Html {
    let sends = allocation.picks.len() as i64;
    let cursor = &ui.state.cursor;
    let player = || {
        let play =
            button(ui, "primary play", if cursor.playing { "Pause" } else { "Play" }, Action::Play(!cursor.playing));
        let position = slider(
            ui,
            "Request",
            "Request to show",
            send(allocation, cursor) as i64,
            (1, sends, sends),
            Rc::new(|typed| Some(Action::Step(typed.parse().ok()))),
        );
        Html::from_iter([div("row scale wide-numbers", vec![play, position]), text("p", "sum", &detail.summary)])
    };
    let why =
        || vec![section("Why not this one?", vec![table::windowed(ui, "Servers and clauses", &detail.table, false)])];
    Html::from_iter([
        when(sends > 1, player),
        grids(ui, "allocation", "Servers on their nodes", &detail.grids, Some(&cursor.window.filter), &LEGEND),
        more(ui, &why),
    ])
}
