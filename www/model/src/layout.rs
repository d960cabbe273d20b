//! Which parts of the page are on show.

use allocsim::workbench::words;

use crate::examples::Example;
use crate::messages::{Action, DraftAction, Pane};
use crate::view::View;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub pane: Pane,
    pub shows_questions: bool,
    /// The one that the draft on show began as.
    pub example: Option<&'static Example>,
    pub excerpt: EmbedScope,
}

/// What an embed's author has narrowed it to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EmbedScope {
    views: Vec<View>,
    figure: Option<&'static str>,
}

/// In the element's `figure` attribute, so these never change.
const FIGURES: [(&str, View); 13] = [
    ("order", View::Routing),
    ("histogram", View::Routing),
    ("positions", View::Routing),
    ("rush", View::Failover),
    ("allocation", View::Allocation),
    ("overflow", View::Overflow),
    ("sets", View::Fleet),
    ("timeline", View::Timeline),
    ("buffer", View::Plan),
    ("steps", View::Change),
    ("merge", View::Affinity),
    ("placement", View::Placement),
    ("drain", View::Drain),
];

impl EmbedScope {
    /// From the attributes `views` and `figure`, or why not.
    pub fn read(views: &str, figure: &str) -> Result<Self, String> {
        let unknown = |what: &str, name: &str, known: &[&str]| {
            format!("There is no {what} {}. Use `{}`.", words::code(name), known.join("`, `"))
        };
        if !figure.is_empty() {
            let found = FIGURES.iter().find(|(name, _)| *name == figure);
            let &(name, view) = found.ok_or_else(|| unknown("figure", figure, &FIGURES.map(|(name, _)| name)))?;
            return Ok(Self { views: vec![view], figure: Some(name) });
        }
        let names = views.split([',', ' ']).filter(|name| !name.is_empty());
        let view = |name| View::named(name).ok_or_else(|| unknown("view", name, &View::ALL.map(View::name)));
        Ok(Self { views: names.map(view).collect::<Result<_, _>>()?, figure: None })
    }

    pub(crate) fn views(&self) -> &[View] {
        &self.views
    }

    /// None unless `view` is the one that has it.
    pub fn figure(&self, view: Option<View>) -> Option<&'static str> {
        if self.views.first() == view.as_ref() { self.figure } else { None }
    }

    /// In the author's order. If the input has nothing for any of them, it is not narrowed.
    pub(crate) fn narrow(&self, offered: Vec<View>) -> Vec<View> {
        let kept: Vec<View> = self.views.iter().copied().filter(|view| offered.contains(view)).collect();
        if kept.is_empty() { offered } else { kept }
    }
}

impl Layout {
    /// The questions fold away for the user's own work. A control does not fold them, or it would move while in use.
    pub(crate) fn follow(&mut self, action: &Action) {
        match action {
            Action::Type(..) => self.shows_questions = false,
            Action::Open(..) | Action::OpenLink(_) | Action::NewDraft | Action::Draft(_, DraftAction::Show) => {
                *self = Self { excerpt: self.excerpt.clone(), ..Self::default() };
            }
            Action::Jump(_) => self.pane = Pane::Yaml,
            Action::ShowPane(pane) => self.pane = *pane,
            Action::ShowQuestions(shows_questions) => self.shows_questions = *shows_questions,
            _ => {}
        }
    }

    pub(crate) fn open(&mut self, example: &'static Example) {
        self.example = Some(example);
        self.shows_questions = true;
        self.pane = Pane::Answer;
    }
}
