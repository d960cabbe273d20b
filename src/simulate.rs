//! From files that have been read to a Report.

use crate::agones::server::Servers;
use crate::agones::{allocation, overflow, routing, sets, totals};
use crate::base::{Numbering, sorted};
use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::federation;
use crate::input::{self, File, World};
use crate::report::{ObjectRef, Report};
use crate::scenario::{self, Scenario};
use crate::scheduling::Scheduling;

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
    let expectations = crate::guard::check(&world, scenario, &sections, &mut findings);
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
        expectations,
        ..sections
    }
}

/// The parts of the Report that depend on the Scenario.
pub(crate) fn sections(world: &World, scenario: &Scenario, findings: &mut Findings) -> Report {
    let routing = routing::Inputs {
        policies: &world.policies,
        requests: &world.routed_requests,
        secrets: &world.secrets,
        has_local_servers: !(world.servers.is_empty() && world.groups.is_empty()),
    };
    let servers = Servers::new(&world.servers);
    let sets = sets::resolve(&world.groups, &servers, &scenario.scale, findings);
    let requests = allocation::affordable(&world.requests, &servers, &scenario.allocation, findings);
    Report {
        routing: routing::simulate(&routing, &scenario.routing, scenario.seed(), findings),
        allocations: allocation::simulate(requests, &servers, &scenario.allocation, scenario.seed(), findings),
        overflow: overflow::simulate(&sets, &servers, requests, findings),
        totals: totals::of(&world.groups, &sets, &servers),
        scheduling: scheduling(world, scenario, findings),
        federation: federation::simulate(&world.federated, scenario.federation.as_ref(), findings),
        ..Report::default()
    }
}

pub(crate) fn scheduling(world: &World, scenario: &Scenario, findings: &mut Findings) -> Vec<Scheduling> {
    world.scheduling.simulate(&scenario.kubeblocks, &|fleet| sets::scaled_to(&scenario.scale, fleet), findings)
}

/// Several requests or components can run into the same trap, which is then listed once.
fn in_reading_order(files: &[File], diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let order = Numbering::of(files.iter().map(File::name));
    let place = |finding: &Diagnostic| (order.get(&finding.file), finding.line, finding.column, finding.severity);
    let mut diagnostics = sorted(diagnostics, |a, b| place(a).cmp(&place(b)).then_with(|| a.message.cmp(&b.message)));
    diagnostics.dedup_by(|a, b| place(a) == place(b) && a.message == b.message && a.path == b.path);
    diagnostics
}
