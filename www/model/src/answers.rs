//! What the worker has said about the draft on show.

use std::rc::Rc;

use allocsim::Report;
use allocsim::agones::Fleet;
use allocsim::workbench::compare::Comparison;
use allocsim::workbench::{Namespaces, Simulation, WhatIf, document};

use crate::details::Details;
use crate::document::Input;
use crate::job::{Screen, Sides};
use crate::palette::Palette;
use crate::protocol::Link;
use crate::view::{self, View};

#[derive(Debug)]
pub struct Simulated {
    pub input: Input,
    pub report: Report,
    pub what_ifs: Vec<WhatIf>,
    pub namespaces: Namespaces,
    pub views: Vec<View>,
}

impl Simulated {
    pub(crate) fn new(input: Input, simulation: Simulation) -> Self {
        let views = View::offered(&simulation);
        Self {
            input,
            report: simulation.report,
            what_ifs: simulation.what_ifs,
            namespaces: simulation.namespaces,
            views,
        }
    }

    pub fn what_if(&self, path: &[&str]) -> Option<&WhatIf> {
        self.what_ifs.iter().find(|what_if| what_if.path == path)
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        view::has_kind(&self.report, kind)
    }

    /// The Scenario that was asked for, if the input has none of that name.
    pub fn unknown_scenario(&self) -> Option<&str> {
        self.input.scenario.as_ref().filter(|name| !self.report.scenarios.contains(name)).map(String::as_str)
    }

    /// Whether the time matters to the Fleet. An autoscaler whose Schedule has ended is refused, so the Fleet has none.
    pub fn is_timed(&self, fleet: &Fleet) -> bool {
        let is_refused = || self.report.unsimulated.iter().any(|group| group.kind == "FleetAutoscaler");
        fleet.autoscaler.as_ref().map_or_else(is_refused, |autoscaler| autoscaler.has_schedule)
    }

    /// Whether the Scenario that is followed names its own time.
    pub fn has_own_time(&self) -> bool {
        self.what_if(&["timeline", "start"]).is_some()
    }

    /// How many objects of this kind the input has, valid or not.
    pub fn count_of(&self, kind: &str) -> usize {
        self.report.objects.iter().filter(|object| object.kind == kind).count()
    }

    /// Whether any workload was placed on Nodes.
    pub fn has_placement(&self) -> bool {
        view::has_placement(&self.report)
    }

    /// Whether a file has been opened that makes a change to an export, which is then what the user has come to see.
    pub(crate) fn brings_change_to(&self, earlier: &Self) -> bool {
        self.views.first() == Some(&View::Change)
            && !earlier.views.contains(&View::Change)
            && self.input.files.len() > earlier.input.files.len()
    }

    /// Whether a document is left out because it does not read.
    pub(crate) fn is_broken(&self) -> bool {
        document::breakage(&self.report.diagnostics).is_some()
    }

    /// While the user is in the middle of a line, objects only go missing. A new paste brings others.
    fn is_broken_form_of(&self, earlier: &Self) -> bool {
        let mut known = earlier.report.objects.iter();
        let count = |answer: &Self| answer.report.objects.len() + answer.report.scenarios.len();
        self.is_broken()
            && count(self) < count(earlier)
            && self.report.objects.iter().all(|object| known.any(|known| known == object))
    }
}

/// The same input always gives the same answer.
impl PartialEq for Simulated {
    fn eq(&self, other: &Self) -> bool {
        self.input == other.input
    }
}

/// A reply, with the question that it is to.
pub(crate) struct Replied<Question, Reply> {
    pub to: Question,
    pub reply: Reply,
}

#[derive(Default)]
pub struct Replies {
    /// The answer for the newest text, and the one that is drawn. They differ while the YAML is broken.
    pub latest: Option<Rc<Simulated>>,
    pub shown: Option<Rc<Simulated>>,
    pub palette: Rc<Palette>,
    pub details: Details,
    pub(crate) comparison: Option<Replied<Sides, Rc<Comparison>>>,
    pub(crate) link: Option<Replied<Screen, Link>>,
}

impl Replies {
    pub fn is_stale(&self) -> bool {
        self.latest != self.shown
    }

    pub(crate) fn accept(&mut self, answer: Rc<Simulated>) {
        let names =
            |answer: &Simulated| answer.input.files.iter().map(|file| file.name().to_owned()).collect::<Vec<_>>();
        let keeps_shown =
            self.shown.as_ref().is_some_and(|shown| names(shown) == names(&answer) && answer.is_broken_form_of(shown));
        self.latest = Some(answer);
        if !keeps_shown {
            self.show_latest();
        }
    }

    pub(crate) fn show_latest(&mut self) {
        self.shown = self.latest.clone();
        self.details.outdate();
        if let Some(shown) = &self.shown {
            Rc::make_mut(&mut self.palette).admit(&shown.report);
        }
    }
}
