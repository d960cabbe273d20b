//! The list of findings. Each leads to its line, to its fix, and to its page in the reference.

use allocsim::workbench::document::verdict;
use allocsim::workbench::words;
use allocsim::{Diagnostic, Severity};
use yew::prelude::*;

use crate::state::Action;
use crate::ui::Ui;
use crate::widgets::controls::button;
use crate::widgets::{div, element, paragraph, prose, source_link, text, when};

const LISTED: usize = 60;

pub fn list(ui: &Ui) -> Html {
    let Some(latest) = &ui.state.latest else { return Html::default() };
    let all = &latest.report.diagnostics;
    let gravest_first = [Severity::Error, Severity::Warning, Severity::Info]
        .into_iter()
        .flat_map(|severity| all.iter().enumerate().filter(move |(_, finding)| finding.severity == severity));
    let items = gravest_first.take(LISTED).map(|(index, finding)| item(ui, index, finding)).collect();
    let rest = when(all.len() > LISTED, || {
        paragraph("note", &format!("… and {} more, underlined in the editor.", words::number(all.len() - LISTED)))
    });
    let parts =
        vec![text("h2", "", &verdict(&latest.report)), when(!all.is_empty(), || element("ul", "", items)), rest];
    div(if all.is_empty() { "findings clean" } else { "findings" }, parts)
}

fn item(ui: &Ui, index: usize, finding: &Diagnostic) -> Html {
    let severity = finding.severity.as_str();
    let code = finding.code.as_str();
    let place = if ui.state.input.files.len() > 1 {
        format!("{}:{}", finding.file, finding.line)
    } else {
        format!("line {}", finding.line)
    };
    let message = Html::from_iter([
        text("span", "severity", severity),
        " ".into(),
        prose(&finding.message),
        " ".into(),
        text("span", "place", &place),
    ]);
    let fix = finding
        .fix
        .as_ref()
        .filter(|_| !ui.state.settings.read_only)
        .map(|fix| button(ui, "fix", &fix.title.replace('`', ""), Action::Fix(index)));
    let reference =
        html! { <a href={format!("{}#{code}", ui.host.url("codes.html"))} target="_blank" rel="noopener">{code}</a> };
    let cure = element("p", "note", vec![prose(&finding.cure), " ".into(), reference]);
    element("li", severity, vec![source_link(ui, Some(&finding.location()), message), cure, fix.unwrap_or_default()])
}
