//! Any bytes give a Report, whose findings lie in the text and whose shares add up.

#![no_main]

use allocsim::workbench::document::markdown;
use allocsim::{File, Options, decode, simulate};

/// Followed unless the input has its own, so that time goes into reading instead of sampling.
const QUICK: &str = "{apiVersion: allocsim/v1, kind: Scenario, metadata: {name: quick}, spec: {trials: 10}}";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = [File::read("input.yaml", decode(bytes.to_vec())), File::read("quick.yaml", QUICK)];
    let report = simulate(&files, &Options::default());
    let lines = files[0].text().split(['\r', '\n']).count() as u32;
    for finding in &report.diagnostics {
        assert!(1 <= finding.line && finding.line <= finding.end_line && finding.end_line <= lines, "{finding:?}");
    }
    for routing in &report.routing {
        let served: f64 = routing.clusters.iter().map(|(_, odds)| odds.served).sum();
        assert!((served + routing.unserved - 1.0).abs() < 1e-9, "{routing:?}");
    }
    assert!(!markdown(&report).contains('\u{1b}'));
});
