//! An edit of any text is either refused, or leaves the objects that it should.

#![no_main]

use std::collections::BTreeMap;

use allocsim::workbench::features::SampleObjects;
use allocsim::workbench::features::routing::SamplePolicy;
use allocsim::workbench::features::totals::SampleServers;
use allocsim::workbench::scrub::{ScrubScope, scrub};
use allocsim::workbench::secrets::redact;
use allocsim::workbench::{Change, Edit, Target};
use allocsim::{File, Options, Report, decode, simulate};

const QUICK: &str = "{apiVersion: allocsim/v1, kind: Scenario, metadata: {name: quick}, spec: {trials: 0}}";

fn report(file: &File) -> Report {
    simulate(&[file.clone(), File::read("quick.yaml", QUICK)], &Options::default())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = [File::read("input.yaml", decode(bytes.to_vec()))];
    let before = report(&files[0]);
    // The length chooses, so that a plain manifest is a seed.
    let (choice, count) = (bytes.len(), before.objects.len());
    redact(files[0].text());
    for extent in [ScrubScope::Needed, ScrubScope::Full] {
        scrub(&files, None, extent);
    }
    if let Some(fix) = before.diagnostics.iter().find_map(|finding| finding.fix.clone()) {
        assert!(Edit::Fix(fix).apply(&files, None).is_ok());
    }
    let Some(object) = before.objects.get(choice / 11 % count.max(1)) else { return };
    let target = Target::new(&object.kind, &object.namespace, &object.name);
    let set = |change| Edit::Set(target.clone(), vec![change]);
    let endpoint = |index| ["spec", "connectionInfo", "allocationEndpoints", index];
    let (edit, wanted) = match choice % 11 {
        0 => (set(Change::set(&["spec", "weight"], &7)), Some(count)),
        1 => (set(Change::remove(&["spec", "priority"])), Some(count)),
        2 => (set(Change::set(&["metadata", "labels", "a/b"], "no: #")), Some(count)),
        3 => (set(Change::set(&endpoint("1"), "x")), Some(count)),
        4 => (set(Change::remove(&endpoint("0"))), Some(count)),
        5 => (set(Change::set(&["status"], &BTreeMap::from([("a", [[1]])]))), Some(count)),
        6 => (Edit::Remove(target), Some(count - 1)),
        7 => (Edit::Duplicate(target, "a-name-that-is-free".to_owned()), Some(count + 1)),
        8 => (Edit::WhatIf(vec![Change::set(&["seed"], &2)]), Some(count)),
        9 if !before.routing.is_empty() => {
            (Edit::Add(SampleObjects::Policy(SamplePolicy::new(&before.routing[0], |_| false))), None)
        }
        _ => {
            let earlier = before.objects.len();
            (
                Edit::Add(SampleObjects::Servers(SampleServers {
                    like: Some(target),
                    population: Default::default(),
                    earlier,
                })),
                None,
            )
        }
    };
    if let (Ok([edited]), Some(wanted)) = (edit.apply(&files, None).as_deref(), wanted) {
        assert_eq!(report(edited).objects.len(), wanted, "{edit:?}\n{}", edited.text());
    }
});
