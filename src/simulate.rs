//! From files that have been read to a Report.

use crate::agones::routing;
use crate::base::source::Identity;
use crate::base::{Numbering, sorted};
use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::federation;
use crate::input::{self, File, World};
use crate::report::{ObjectRef, Report};
use crate::scenario::{self, Scenario};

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
    let mut findings = Findings::default();
    let usable = if input::within_limit(files, &mut findings) { files } else { &[] };
    usable.iter().for_each(|file| findings.extend(&file.findings));
    let world = World::new(usable, &mut findings);
    let chosen = world.scenario(options.scenario.as_deref());
    let defaults = Scenario::default();
    let scenario = chosen.unwrap_or(&defaults);
    let sections = sections(&world, scenario, &mut findings);
    let listed = usable.iter().flat_map(|file| file.objects.iter()).filter(|object| object.group != "allocsim");
    Report {
        api_version: scenario::API_VERSION.to_owned(),
        objects: listed
            .map(|object| ObjectRef {
                kind: object.id.kind.clone(),
                namespace: object.id.namespace.clone(),
                name: object.id.name.clone(),
            })
            .collect(),
        diagnostics: in_reading_order(files, findings.finish(&[&options.allow[..], &scenario.allowed].concat())),
        scenarios: world.scenarios.iter().map(|scenario| scenario.name().to_owned()).collect(),
        scenario: chosen.map(|scenario| scenario.name().to_owned()),
        ..sections
    }
}

/// The parts of the Report that depend on the Scenario.
pub(crate) fn sections(world: &World, scenario: &Scenario, findings: &mut Findings) -> Report {
    let routing = routing::Inputs {
        policies: &world.policies,
        requests: &world.routed_requests,
        secrets: &world.secrets,
        has_local_servers: false,
    };
    Report {
        routing: routing::simulate(&routing, &scenario.routing, scenario.seed(), findings),
        scheduling: world.scheduling.simulate(&scenario.kubeblocks, &|fleet| scaled(scenario, fleet), findings),
        federation: federation::simulate(&world.federated, scenario.federation.as_ref(), findings),
        ..Report::default()
    }
}

/// The replicas that the Scenario asks of a Fleet, in place of its own.
fn scaled(_scenario: &Scenario, _fleet: &Identity) -> Option<usize> {
    None
}

/// What each filter says about each node, for one replica, counted from 1, of the `scheduling` entry at `entry`.
#[cfg(feature = "workbench")]
pub(crate) fn explain_replica(
    world: &World,
    scenario: &Scenario,
    entry: usize,
    replica: usize,
    offset: usize,
    limit: usize,
) -> Option<crate::scheduling::ReplicaVerdicts> {
    world.scheduling.explain(&scenario.kubeblocks, &|fleet| scaled(scenario, fleet), entry, replica, (offset, limit))
}

/// Several requests or components can run into the same trap, which is then listed once.
fn in_reading_order(files: &[File], diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let order = Numbering::of(files.iter().map(File::name));
    let place = |finding: &Diagnostic| (order.get(&finding.file), finding.line, finding.column, finding.severity);
    let mut diagnostics = sorted(diagnostics, |a, b| place(a).cmp(&place(b)).then_with(|| a.message.cmp(&b.message)));
    diagnostics.dedup_by(|a, b| place(a) == place(b) && a.message == b.message && a.path == b.path);
    diagnostics
}
