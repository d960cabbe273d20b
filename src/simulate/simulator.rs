//! Runs every feature under one Scenario after another, and repeats only what a what-if touches.

use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::gap::Gap;
use super::section::FeatureSettings;
use crate::answer::{Run, Work};
use crate::base::parallel;
use crate::base::source::Identity;
use crate::diagnostic::Code;
use crate::report::Report;
use crate::store::Store;

/// The outcomes of the features that no what-if touches. They hold for as long as only Scenarios change.
#[derive(Default)]
pub struct Cache {
    objects: Vec<Arc<Identity>>,
    clock: Option<Timestamp>,
    /// Without their verdicts, which depend on the Scenario.
    sections: Report,
    /// By the feature's place in the list.
    runs: FxHashMap<usize, Run>,
}

impl Cache {
    /// Forgets everything unless it was worked out for just these objects, at this time.
    pub fn keep_for<'o>(&mut self, objects: impl Iterator<Item = &'o Arc<Identity>> + Clone, clock: Option<Timestamp>) {
        if self.clock != clock || !objects.clone().map(Arc::as_ptr).eq(self.objects.iter().map(Arc::as_ptr)) {
            *self = Self { objects: objects.cloned().collect(), clock, ..Self::default() };
        }
    }
}

/// What one Scenario asks.
pub struct ScenarioQuestion<'a> {
    /// One for each feature.
    pub settings: &'a [Box<dyn FeatureSettings>],
    pub allowed: Vec<Code>,
    /// Those of reading the input, as far as they concern this Scenario.
    pub gaps: Vec<Gap>,
}

/// What happens under one Scenario.
pub struct ScenarioOutcome {
    /// Only its sections are filled.
    pub sections: Report,
    pub run: Run,
    pub gaps: Vec<Gap>,
}

pub struct Simulator<'a> {
    pub store: &'a Store,
    cache: &'a mut Cache,
    /// That of all Scenarios so far.
    pub work: Work,
    /// The cached features whose work is in it. A warm cache must meet the limit where a cold one does.
    counted: FxHashSet<usize>,
}

impl<'a> Simulator<'a> {
    pub fn new(store: &'a Store, cache: &'a mut Cache) -> Self {
        Self { store, cache, work: Work::default(), counted: FxHashSet::default() }
    }

    pub fn simulate(&mut self, question: ScenarioQuestion, run: Run) -> ScenarioOutcome {
        let settings = question.settings;
        self.fill_cache(settings);
        let outcome = self.work_out(question, run);
        self.count(settings, &outcome);
        outcome
    }

    /// Gives `take` the outcome of each in turn, or None once the limit on work is used up. Threads work on several
    /// at a time, and what they have worked out past the limit is dropped.
    pub fn simulate_each(
        &mut self,
        questions: Vec<ScenarioQuestion>,
        run: fn() -> Run,
        mut take: impl FnMut(usize, Option<ScenarioOutcome>),
    ) {
        let total = questions.len();
        let mut left = questions.into_iter().enumerate().peekable();
        while let Some(&(done, _)) = left.peek().filter(|_| !self.work.is_past_limit()) {
            self.store.report_progress("Checking Scenarios", done, total);
            let next = Vec::from_iter(left.by_ref().take(parallel::threads()));
            next.iter().for_each(|(_, question)| self.fill_cache(question.settings));
            let outcomes =
                parallel::map(next, |(at, question)| (at, question.settings, self.work_out(question, run())));
            for (at, settings, outcome) in outcomes {
                let counts = !self.work.is_past_limit();
                if counts {
                    self.count(settings, &outcome);
                }
                take(at, counts.then_some(outcome));
            }
        }
        left.for_each(|(at, _)| take(at, None));
    }

    fn fill_cache(&mut self, settings: &[Box<dyn FeatureSettings>]) {
        for (feature, settings) in untouched(settings) {
            self.cache.runs.entry(feature).or_insert_with(|| {
                let mut run = Run::default();
                settings.simulate(self.store, &mut run, &mut self.cache.sections);
                run
            });
        }
    }

    /// The cache has been filled for it.
    fn work_out(
        &self,
        ScenarioQuestion { settings, allowed, mut gaps }: ScenarioQuestion,
        mut run: Run,
    ) -> ScenarioOutcome {
        let mut sections = Report::default();
        for (feature, settings) in settings.iter().enumerate() {
            match self.cache.runs.get(&feature).filter(|_| !settings.has_what_ifs()) {
                Some(kept) => {
                    run.extend(kept);
                    settings.copy_section(&self.cache.sections, &mut sections);
                }
                None => settings.simulate(self.store, &mut run, &mut sections),
            }
        }
        gaps.extend(run.findings.listed().filter_map(Gap::of));
        for settings in settings {
            settings.conclude(&mut sections, &gaps, &allowed);
        }
        ScenarioOutcome { sections, run, gaps }
    }

    fn count(&mut self, settings: &[Box<dyn FeatureSettings>], outcome: &ScenarioOutcome) {
        self.work.add(outcome.run.work);
        for (feature, _) in untouched(settings) {
            if let Some(kept) = self.cache.runs.get(&feature).filter(|_| self.counted.insert(feature)) {
                self.work.add(kept.work);
            }
        }
    }
}

/// The features that no what-if touches, each with its place.
fn untouched(settings: &[Box<dyn FeatureSettings>]) -> impl Iterator<Item = (usize, &Box<dyn FeatureSettings>)> {
    settings.iter().enumerate().filter(|(_, settings)| !settings.has_what_ifs())
}
