//! What an embed's author gives, and what a site's build must know of the answer to it.

use allocsim::workbench::share::{Stored, StoredFile};
use allocsim::workbench::words::{self, code};

use crate::answers::Answer;
use crate::model::Model;
use crate::view::View;

/// The element's text, and its attributes of the same names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Embedded {
    pub text: String,
    pub baseline: Option<String>,
    pub scenario: Option<String>,
    pub view: Option<String>,
    pub entry: Option<String>,
}

impl From<Embedded> for Stored {
    fn from(Embedded { text, baseline, scenario, view, entry }: Embedded) -> Self {
        let file = |name: &str, text| Self {
            files: vec![StoredFile { name: name.to_owned(), text }],
            scenario: scenario.clone(),
            ..Self::default()
        };
        let baseline = baseline.map(|text| Box::new(file("baseline.yaml", text)));
        Self { view, entry, baseline, ..file("input.yaml", text) }
    }
}

/// Where an embed shows something other than what its author asked for. Findings about the YAML are not among these.
pub fn mistakes(model: &Model) -> Vec<String> {
    let Some(answer) = &model.answers.latest else { return Vec::new() };
    let notice = model.notice.as_ref().map(|notice| notice.text.clone());
    let scenario = answer.unknown_scenario().map(|name| format!("No Scenario is named {}.", code(name)));
    // An error has its own words, and may be why a view is missing.
    let shown = (!answer.report.has_errors()).then(|| missing_view(model).or_else(|| missing_entry(model, answer)));
    [notice, scenario, shown.flatten()].into_iter().flatten().collect()
}

fn missing_view(model: &Model) -> Option<String> {
    let views = model.views();
    if views.is_empty() {
        return Some("The input has nothing that gives an answer.".to_owned());
    }
    let opened = model.draft().selection.view.as_deref().filter(|name| !name.is_empty());
    let mut asked = opened.into_iter().chain(model.layout.excerpt.views().iter().map(|view| view.name()));
    let missing = asked.find(|name| View::named(name).is_none_or(|view| !views.contains(&view)))?;
    let offered = words::and(views.iter().map(|view| code(view.name())));
    Some(format!("There is no view {} to show, only {offered}.", code(missing)))
}

fn missing_entry(model: &Model, answer: &Answer) -> Option<String> {
    let asked = model.draft().selection.entries.first()?;
    let entries = model.view()?.entries(&answer.report);
    let offered = words::and(entries.iter().map(|entry| code(&entry.title)));
    let only = if entries.is_empty() { String::new() } else { format!(", only {offered}") };
    entries.iter().all(|entry| entry.title != *asked).then(|| format!("There is no entry {}{only}.", code(asked)))
}

/// Whether another day could give another answer, so that one made in advance must be made again for each reader.
pub fn reads_clock(model: &Model) -> bool {
    let is_timed = |answer: &Answer| {
        // Each Scenario's expectations are on show, and each has a time of its own or none.
        let is_pinned = answer.has_own_time() && answer.report.scenarios.len() == 1;
        !is_pinned && answer.report.fleets.iter().any(|fleet| answer.is_timed(fleet))
    };
    // The baseline's Report stays in the worker.
    let mut earlier = model.draft().baseline().into_iter().flat_map(|baseline| &baseline.files);
    model.answers.latest.as_deref().is_some_and(is_timed) || earlier.any(|file| file.text().contains("Schedule"))
}
