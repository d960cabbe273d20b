//! Any bytes as a CSV give an error or a load, and the same again once they have been scrubbed.

#![no_main]

use allocsim::workbench::scrub::{ScrubScope, scrub};
use allocsim::{File, Options, decode, simulate};

const MANIFESTS: &str = "{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: a}, spec: {replicas: 9,
  template: {spec: {template: {spec: {containers: [{name: a, image: a}]}}}}}}
---
{apiVersion: allocation.agones.dev/v1, kind: GameServerAllocation, metadata: {name: a}, spec: {}}
---
{apiVersion: allocsim/v1, kind: Scenario, spec: {timeline: {duration: 20s, random: false,
  loads: [{request: a, csv: {file: a.csv, column: a, unit: perMinute}}]}}}";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let outcome = |files: &[File]| {
        let report = simulate(files, &Options::default());
        assert!(report.has_errors() || report.loads.len() == 1, "{report:?}");
        (!report.has_errors()).then(|| report.loads[0].runs[0].requests)
    };
    let files = [File::read("a.yaml", MANIFESTS), File::read("a.csv", decode(bytes.to_vec()))];
    let sent = scrub(&files, None, ScrubScope::Needed).stored.files;
    let received = Vec::from_iter(sent.into_iter().map(|file| File::read(file.name, file.text)));
    assert_eq!(outcome(&files), outcome(&received));
});
