//! The one list of features, and how they are run. Whatever is done for every feature goes through the list.

mod gap;
mod section;
mod simulator;

pub use gap::Gap;
pub use section::{AnyFeature, FeatureSettings};
pub use simulator::{Cache, ScenarioOutcome, ScenarioQuestion, Simulator};

use section::Section;

/// In the order in which they are run and shown: `loads`, `pools` and `plans` take what `timelines` hands on. Each is tied
/// here to its section of the Report.
pub static FEATURES: &[&dyn AnyFeature] = &[
    &Section { get: |report| &report.timelines, get_mut: |report| &mut report.timelines },
    &Section { get: |report| &report.loads, get_mut: |report| &mut report.loads },
    &Section { get: |report| &report.pools, get_mut: |report| &mut report.pools },
    &Section { get: |report| &report.plans, get_mut: |report| &mut report.plans },
    &Section { get: |report| &report.routing, get_mut: |report| &mut report.routing },
    &Section { get: |report| &report.allocations, get_mut: |report| &mut report.allocations },
    &Section { get: |report| &report.fleets, get_mut: |report| &mut report.fleets },
    &Section { get: |report| &report.overflow, get_mut: |report| &mut report.overflow },
    &Section { get: |report| &report.totals, get_mut: |report| &mut report.totals },
    &Section { get: |report| &report.scheduling, get_mut: |report| &mut report.scheduling },
    &Section { get: |report| &report.drains, get_mut: |report| &mut report.drains },
    &Section { get: |report| &report.federation, get_mut: |report| &mut report.federation },
];

#[test]
fn each_section_of_the_report_has_its_feature() {
    let general = [
        "apiVersion",
        "now",
        "objects",
        "unsimulated",
        "diagnostics",
        "scenarios",
        "scenario",
        "expectations",
        "changes",
    ];
    let report = serde_json::to_value(crate::report::Report::default()).unwrap();
    assert_eq!(report.as_object().unwrap().len(), general.len() + FEATURES.len());
}
