//! What a site's build must know of an embed's answer.

use allocsim::workbench::words::{self, code};

use super::Model;
use crate::answers::Simulated;
use crate::view::View;

impl Model {
    /// Where an embed shows other than what its author asked for. Findings about the YAML are not among these.
    pub fn mistakes(&self) -> Vec<String> {
        let Some(answer) = &self.answers.latest else { return Vec::new() };
        let notice = self.notice.as_ref().map(|notice| notice.text.clone());
        let scenario = answer.unknown_scenario().map(|name| format!("No Scenario is named {}.", code(name)));
        // Where errors leave nothing to show, they have their own words.
        let is_explained = answer.report.has_errors() && self.views().is_empty();
        let shown = (!is_explained).then(|| self.missing_view().or_else(|| self.missing_entry(answer)));
        [notice, scenario, shown.flatten()].into_iter().flatten().collect()
    }

    fn missing_view(&self) -> Option<String> {
        let views = self.views();
        if views.is_empty() {
            return Some("The input has nothing that gives an answer.".to_owned());
        }
        let opened = self.draft().selection.view.as_deref().filter(|name| !name.is_empty());
        let mut asked = opened.into_iter().chain(self.layout.excerpt.views().iter().map(|view| view.name()));
        let missing = asked.find(|name| View::named(name).is_none_or(|view| !views.contains(&view)))?;
        let offered = words::and(views.iter().map(|view| code(view.name())));
        Some(format!("There is no view {} to show, only {offered}.", code(missing)))
    }

    fn missing_entry(&self, answer: &Simulated) -> Option<String> {
        let asked = self.draft().selection.entries.first()?;
        let entries = self.view()?.entries(&answer.report);
        let offered = words::and(entries.iter().map(|entry| code(&entry.title)));
        let only = if entries.is_empty() { String::new() } else { format!(", only {offered}") };
        entries.iter().all(|entry| entry.title != *asked).then(|| format!("There is no entry {}{only}.", code(asked)))
    }

    /// Whether another day could give another answer, so that one made in advance must be made anew.
    pub fn reads_clock(&self) -> bool {
        let is_timed = |answer: &Simulated| {
            // Each Scenario's expectations are on show, and each has a time of its own or none.
            let is_pinned = answer.has_own_time() && answer.report.scenarios.len() == 1;
            // An autoscaler goes by the age of such a Pod.
            let has_system_pod =
                answer.report.objects.iter().any(|own| own.kind == "Pod" && own.namespace == "kube-system");
            (!is_pinned && answer.report.fleets.iter().any(|fleet| answer.is_timed(fleet)))
                || (has_system_pod && !answer.report.drains.is_empty())
        };
        // The baseline's Report stays in the worker.
        let mut earlier = self.draft().baseline().into_iter().flat_map(|baseline| &baseline.files);
        self.answers.latest.as_deref().is_some_and(is_timed) || earlier.any(|file| file.text().contains("Schedule"))
    }
}
