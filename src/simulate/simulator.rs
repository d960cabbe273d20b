//! Runs every feature under one Scenario after another, and repeats only what a what-if touches.

use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::gap::Gap;
use super::section::Settings;
use crate::answer::{Run, Work};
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
pub struct Question<'a> {
    /// One for each feature.
    pub settings: &'a [Box<dyn Settings>],
    pub allowed: Vec<Code>,
    /// Those of reading the input, as far as they concern this Scenario.
    pub gaps: Vec<Gap>,
}

/// What happens under one Scenario.
pub struct Outcome {
    /// Only its sections are filled.
    pub sections: Report,
    pub run: Run,
    pub gaps: Vec<Gap>,
}

pub struct Simulator<'a> {
    store: &'a Store,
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

    pub fn simulate(&mut self, Question { settings, allowed, mut gaps }: Question, mut run: Run) -> Outcome {
        let mut sections = Report::default();
        for (feature, settings) in settings.iter().enumerate() {
            if settings.has_what_ifs() {
                settings.simulate(self.store, &mut run, &mut sections);
            } else {
                self.recall(feature, &**settings, &mut run, &mut sections);
            }
        }
        self.work.add(run.work);
        gaps.extend(run.findings.listed().filter_map(Gap::of));
        for settings in settings {
            settings.conclude(&mut sections, &gaps, &allowed);
        }
        Outcome { sections, run, gaps }
    }

    fn recall(&mut self, feature: usize, settings: &dyn Settings, run: &mut Run, sections: &mut Report) {
        let kept = self.cache.runs.entry(feature).or_insert_with(|| {
            let mut run = Run::default();
            settings.simulate(self.store, &mut run, &mut self.cache.sections);
            run
        });
        if self.counted.insert(feature) {
            self.work.add(kept.work);
        }
        run.extend(kept);
        settings.copy_section(&self.cache.sections, sections);
    }
}
