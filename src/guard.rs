//! Checks every Scenario's `expect` list against what happens under that Scenario.

use crate::base::source::Located;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::input::World;
use crate::limits;
use crate::report::{Expected, Report};
use crate::scenario::{Expectation, Scenario, Subject};
use crate::simulate::sections;

/// `report` holds the sections under `followed`, which need not be worked out again.
pub fn check(world: &World, followed: &Scenario, report: &Report, findings: &mut Findings) -> Vec<Expected> {
    let mut results = Vec::new();
    for (index, &scenario) in world.scenarios.iter().enumerate() {
        if let (limits::SCENARIOS, Some(id)) = (index, &scenario.id) {
            findings.add(
                Code::Limit,
                &id.site(),
                format!("From here on, Scenarios are past the limit of {}, and are not checked.", limits::SCENARIOS),
            );
            break;
        }
        let other = (!std::ptr::eq(scenario, followed)).then(|| under(world, scenario, findings));
        let report = other.as_ref().unwrap_or(report);
        results.extend(scenario.expectations.iter().map(|expectation| judge(scenario, expectation, report, findings)));
    }
    results
}

/// Of another Scenario's findings, only errors and mistakes in that Scenario itself belong in this Report.
fn under(world: &World, scenario: &Scenario, findings: &mut Findings) -> Report {
    let mut unsampled = scenario.clone();
    (unsampled.routing.trials, unsampled.routing.surge, unsampled.routing.shares_only) = (0, None, true);
    let mut own = Findings::default();
    let report = sections(world, &unsampled, &mut own);
    for finding in own.finish(&scenario.allowed) {
        if finding.severity == crate::Severity::Error || finding.kind.as_deref() == Some("Scenario") {
            findings.push(finding);
        }
    }
    report
}

fn judge(
    scenario: &Scenario,
    expectation: &Located<Expectation>,
    report: &Report,
    findings: &mut Findings,
) -> Expected {
    let observed = observe(&expectation.value, report);
    let (holds, actual) = match observed.iter().find(|(holds, _)| !holds).or(observed.first()) {
        Some(observation) => observation.clone(),
        None => (false, "nothing in the input is simulated under that name".to_owned()),
    };
    let claim = expectation.value.to_string();
    if !holds {
        let under = if scenario.name().is_empty() {
            "Expected".to_owned()
        } else {
            format!("In {}, expected", words::code(scenario.name()))
        };
        findings.add(Code::ExpectationFailed, &expectation.site, format!("{under} that {claim}, but {actual}."));
    }
    Expected { scenario: scenario.name().to_owned(), claim, holds, actual, location: expectation.site.locate() }
}

/// For each entry that the expectation is about: whether it holds there, and what is the case.
fn observe(expectation: &Expectation, report: &Report) -> Vec<(bool, String)> {
    let routings = || {
        report
            .routing
            .iter()
            .filter(|routing| expectation.admits(&routing.namespace, routing.request.as_deref().unwrap_or_default()))
    };
    let share =
        |share: f64, fact: &str| (expectation.bounds_hold(share), fact.replace('*', &words::precise_percent(share)));
    match &expectation.subject {
        Subject::Share(cluster) => {
            routings().filter_map(|routing| Some(share(routing.clusters.get(cluster)?.served, "it serves *"))).collect()
        }
        Subject::Unserved => routings().map(|routing| share(routing.unserved, "* go unserved")).collect(),
        Subject::GetsServer => {
            let routed = routings().filter(|routing| routing.request.is_some());
            let routed = routed.map(|routing| {
                (routing.unserved == 0.0, format!("{} go unserved", words::precise_percent(routing.unserved)))
            });
            let local = report
                .allocations
                .iter()
                .filter(|allocation| expectation.admits(&allocation.namespace, &allocation.request));
            let local = local.map(|allocation| {
                let (served, sends) = (allocation.tally.served, allocation.picks.len());
                (
                    served == sends,
                    format!(
                        "{} gets a server in {} of {}",
                        words::name(&allocation.request),
                        words::number(served),
                        words::count(sends, "send")
                    ),
                )
            });
            local.chain(routed).collect()
        }
        Subject::AllReplicasFit { component } => {
            let workloads = report.scheduling.iter().filter(|entry| expectation.admits(&entry.namespace, &entry.name));
            let fit = |entry: &crate::scheduling::Scheduling| match &entry.placement {
                Some(placement) => (
                    placement.schedulable == entry.replicas,
                    format!(
                        "{} of {} of {} fit",
                        placement.schedulable,
                        words::count(entry.replicas, "replica"),
                        entry.full_name()
                    ),
                ),
                None if entry.refused => (false, format!("the pods of {} are refused", entry.full_name())),
                None => (false, format!("{} is not placed on any Nodes", entry.full_name())),
            };
            workloads.filter(|entry| component.is_none() || entry.component == *component).map(fit).collect()
        }
    }
}
