//! What has changed in the outcomes since the baseline was pinned.

use allocsim::Report;
use allocsim::workbench::Difference;
use allocsim::workbench::compare::Comparison;
use yew::prelude::*;

use crate::state::{Action, Effect};
use crate::ui::Ui;
use crate::widgets::controls::button;
use crate::widgets::{div, lead, paragraph, section, table, when};

pub fn view(ui: &Ui, report: &Report) -> Vec<Html> {
    let Some(baseline) = &ui.state.baseline else { return Vec::new() };
    let comparison = Comparison::new(&baseline.report, report);
    let differences = &comparison.differences;
    let mut parts = vec![lead(comparison.summary().into())];
    parts.push(when(differences.is_empty(), || {
        paragraph(
            "note",
            "The baseline is pinned. Edit the YAML, move a control or open other files, and what changes shows here.",
        )
    }));
    for (subject, group) in comparison.by_subject() {
        parts.push(section(subject, vec![table::table(ui, subject, &Difference::table(group))]));
    }
    let copy = button(ui, "", "Copy as Markdown", Action::Effect(Effect::Copy(comparison.markdown())));
    parts.push(when(!differences.is_empty(), || {
        div("row", vec![copy, button(ui, "quiet", "Make this the baseline", Action::Pin(true))])
    }));
    parts
}
