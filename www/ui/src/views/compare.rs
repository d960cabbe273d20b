//! What has changed in the outcomes since the baseline was pinned.

use allocsim::Report;
use allocsim::workbench::compare::{compare, summary};
use allocsim::workbench::present::{markdown, tables};
use yew::prelude::*;

use crate::state::{Action, Effect};
use crate::ui::Ui;
use crate::widgets::controls::button;
use crate::widgets::{div, lead, paragraph, section, table, when};

pub fn view(ui: &Ui, report: &Report) -> Vec<Html> {
    let Some(baseline) = &ui.state.baseline else { return Vec::new() };
    let differences = compare(&baseline.report, report);
    let mut parts = vec![lead(summary(&differences).into())];
    parts.push(when(differences.is_empty(), || {
        paragraph(
            "note",
            "The baseline is pinned. Edit the YAML, move a control or open other files, and what changes shows here.",
        )
    }));
    for group in differences.chunk_by(|a, b| a.subject == b.subject) {
        parts.push(section(&group[0].subject, vec![table::table(ui, &group[0].subject, &tables::differences(group))]));
    }
    let copy = button(ui, "", "Copy as Markdown", Action::Effect(Effect::Copy(markdown::differences(&differences))));
    parts.push(when(!differences.is_empty(), || {
        div("row", vec![copy, button(ui, "quiet", "Make this the baseline", Action::Pin(true))])
    }));
    parts
}
