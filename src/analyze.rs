//! From files that have been read to a Report.

use std::time::SystemTime;

use indexmap::IndexSet;
use jiff::Timestamp;

use crate::agones::Fleet;
use crate::answer::Run;
use crate::base::OrderBy;
use crate::diagnostic::{Code, Diagnostic};
use crate::input::{File, World};
use crate::report::Report;
use crate::scenario::guard::Guard;
use crate::scenario::{self, Scenario};
use crate::simulate::{Cache, Simulator};
use crate::store::Progress;

/// Choices that are not part of the input.
///
/// ```
/// let mut options = allocsim::Options::default();
/// options.scenario = Some("eu down".to_owned());
/// options.allow.push(allocsim::Code::ZeroWeight);
/// options.now = Some(std::time::SystemTime::now());
/// assert!(allocsim::simulate(&[], &options).scenario.is_none());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The name of the Scenario to follow. Without it, or if there is no such one, the first is followed.
    pub scenario: Option<String>,
    /// Doubts to accept, and warnings and notices to leave out.
    pub allow: Vec<Code>,
    /// The time at which Schedules are read, unless a Scenario has a `timeline.start`. With neither, an answer that
    /// depends on the time is unknown.
    pub now: Option<SystemTime>,
    /// The namespace of the manifests that name none, as with `kubectl apply -n`. It wins over a Scenario's.
    pub namespace: Option<String>,
    /// It is called at each step of work that can take seconds, such as the upgrade of a large cluster.
    pub on_progress: Option<fn(Progress)>,
}

impl Options {
    pub(crate) fn world(&self, files: &[File]) -> World {
        let mut world = World::new(files, self.namespace.as_deref()).at(self.clock());
        world.store.on_progress = self.on_progress;
        world
    }

    /// To the second.
    pub(crate) fn clock(&self) -> Option<Timestamp> {
        Timestamp::from_second(Timestamp::try_from(self.now?).ok()?.as_second()).ok()
    }
}

/// Reads `text` and simulates it. A Scenario in the text gives the what-ifs. To pass in the time, use [`simulate`].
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
    let world = options.world(files);
    Report { objects: world.objects(), ..report(&world, options, &mut Cache::default()) }
}

/// The Report without its `objects`.
pub(crate) fn report(world: &World, options: &Options, cache: &mut Cache) -> Report {
    let store = &world.store;
    let scenarios = store.all::<Scenario>();
    let followed = Scenario::followed(store, options.scenario.as_deref());
    let guard = Guard { scenarios: &scenarios, gaps: &world.gaps, allowed: &options.allow };
    cache.keep_for(world.identities(), store.clock);
    let mut simulator = Simulator::new(store, cache);
    let shown = guard.simulate(followed, &mut simulator, Run::default());

    let mut findings = world.findings.clone();
    findings.extend(&shown.run.findings);
    let expectations = guard.check(followed, &shown, &mut simulator, &mut findings);
    let mut diagnostics = findings.finish(&[&options.allow[..], &followed.allowed].concat());
    put_in_reading_order(&mut diagnostics, &world.files);
    let now = followed.what_if::<Fleet>().and_then(|scale| scale.known_now(store));
    Report {
        api_version: scenario::API_VERSION.to_owned(),
        now: now.map(|now| now.to_string()),
        unsimulated: world.unsimulated(&shown.run),
        diagnostics,
        scenarios: scenarios.iter().map(|scenario| scenario.name().to_owned()).collect(),
        scenario: followed.id.as_ref().map(|id| id.name.clone()),
        expectations,
        changes: world.changes().to_vec(),
        ..shown.sections
    }
}

/// Several requests or components can run into the same trap, which is then listed once.
fn put_in_reading_order(diagnostics: &mut Vec<Diagnostic>, files: &[File]) {
    let names: IndexSet<&str> = files.iter().map(File::name).collect();
    let place =
        |finding: &Diagnostic| (names.get_index_of(&*finding.file), finding.line, finding.column, finding.severity);
    diagnostics.order_by_key(|finding| (place(finding), finding.message.clone()));
    diagnostics.dedup_by(|a, b| place(a) == place(b) && a.message == b.message && a.path == b.path);
}
