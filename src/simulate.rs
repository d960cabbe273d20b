//! From files that have been read to a Report.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::base::source::Identity;
use crate::diagnostic::{Code, Diagnostic};
use crate::feature::Run;
use crate::features::Settings;
use crate::input::{File, World};
use crate::report::Report;
use crate::scenario::{self, Scenario, guard};
use crate::store::Store;

/// Choices that are not part of the input.
///
/// ```
/// let mut options = allocsim::Options::default();
/// options.scenario = Some("eu down".to_owned());
/// options.allow.push(allocsim::Code::ZeroWeight);
/// assert!(allocsim::simulate(&[], &options).scenario.is_none());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The name of the Scenario to follow. Without it, or if there is no such one, the first is followed.
    pub scenario: Option<String>,
    /// Warnings and notices to leave out.
    pub allow: Vec<Code>,
}

/// Reads `text` and simulates it. A Scenario in the text gives the what-ifs.
///
/// ```
/// let report = allocsim::analyze("{apiVersion: agones.dev/v1alpha1, kind: Fleet, metadata: {name: arena}}");
/// assert_eq!(report.diagnostics[0].code, allocsim::Code::UnservedVersion);
/// ```
pub fn analyze(text: &str) -> Report {
    simulate(&[File::read("input.yaml", text)], &Options::default())
}

/// Simulates files that have been read. The same files and options always give the same Report.
///
/// See [`File`] for an example.
pub fn simulate(files: &[File], options: &Options) -> Report {
    let world = World::new(files);
    Report { objects: world.objects(), ..outcomes(&world, options, &mut Untouched::default()) }
}

/// The outcomes of the features that no what-if touches. They hold for as long as only Scenarios change.
#[derive(Default)]
pub(crate) struct Untouched {
    objects: Vec<Arc<Identity>>,
    sections: Report,
    /// By the feature's place in the list.
    runs: FxHashMap<usize, Run>,
}

impl Untouched {
    fn forget_if_stale(&mut self, world: &World) {
        if !world.has_exactly(&self.objects) {
            *self = Self { objects: world.identities().cloned().collect(), ..Self::default() };
        }
    }

    fn recall(&mut self, feature: usize, settings: &dyn Settings, store: &Store, run: &mut Run, report: &mut Report) {
        let kept = self.runs.entry(feature).or_insert_with(|| {
            let mut run = Run::default();
            settings.simulate(store, &mut run, &mut self.sections);
            run
        });
        run.extend(kept);
        settings.copy_section(&self.sections, report);
    }
}

/// The Report without its `objects`.
pub(crate) fn outcomes(world: &World, options: &Options, untouched: &mut Untouched) -> Report {
    let store = &world.store;
    let scenario = Scenario::followed(store, options.scenario.as_deref());
    let mut report = Report {
        api_version: scenario::API_VERSION.to_owned(),
        scenarios: store.all::<Scenario>().iter().map(|scenario| scenario.name().to_owned()).collect(),
        scenario: scenario.id.as_ref().map(|id| id.name.clone()),
        ..Report::default()
    };
    let mut run = Run::default();
    run.findings.extend(&world.findings);
    fill_sections(world, scenario, untouched, &mut run, &mut report);
    report.unsimulated = world.unsimulated(&run);
    report.expectations = guard::check(store, scenario, &report, &mut run);
    report.diagnostics = run.findings.finish(&[&options.allow[..], &scenario.allowed].concat());
    put_in_reading_order(&mut report.diagnostics, &world.files);
    report
}

/// Runs every feature under one Scenario.
pub(crate) fn fill_sections(
    world: &World,
    scenario: &Scenario,
    untouched: &mut Untouched,
    run: &mut Run,
    report: &mut Report,
) {
    untouched.forget_if_stale(world);
    for (feature, settings) in scenario.settings.iter().enumerate() {
        if settings.has_what_ifs() {
            settings.simulate(&world.store, run, report);
        } else {
            untouched.recall(feature, &**settings, &world.store, run, report);
        }
    }
}

/// Several requests or components can run into the same trap, which is then listed once.
fn put_in_reading_order(diagnostics: &mut Vec<Diagnostic>, files: &[File]) {
    let names: IndexSet<&str> = files.iter().map(File::name).collect();
    let place =
        |finding: &Diagnostic| (names.get_index_of(&*finding.file), finding.line, finding.column, finding.severity);
    diagnostics.sort_by_cached_key(|finding| (place(finding), finding.message.clone()));
    diagnostics.dedup_by(|a, b| place(a) == place(b) && a.message == b.message && a.path == b.path);
}
