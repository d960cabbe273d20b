//! Manifests beside an export, and the `-n` that gives them their namespace.

use crate::{json, run};

const FORGOTTEN: &str = "docs/codes/namespace-missing.yaml";

#[test]
fn a_manifest_meets_its_live_object_in_the_given_namespace() {
    let without = json(&["report", FORGOTTEN], b"");
    assert_eq!(without["changes"][0]["action"], "created");
    assert!(without["diagnostics"][0]["cure"].as_str().unwrap().contains("`-n shop`"));

    let with = json(&["report", "-n", "shop", FORGOTTEN], b"");
    assert_eq!(with["changes"][0]["fields"][0]["path"], "spec.hard.pods");
    assert!(with["diagnostics"].as_array().unwrap().is_empty());
    let markdown = run(&["report", "-o", "markdown", "--namespace=shop", FORGOTTEN], b"").out;
    assert!(markdown.contains("| spec.hard.pods | 10 | **20** |"), "{markdown}");
}

#[test]
fn diff_and_scrub_take_it_too() {
    assert_eq!(run(&["diff", "--deny-warnings", FORGOTTEN, FORGOTTEN], b"").status, 1);
    assert_eq!(run(&["diff", "--deny-warnings", "-n", "shop", FORGOTTEN, FORGOTTEN], b"").status, 0);
    let scrubbed = run(&["scrub", "-n", "shop", FORGOTTEN], b"").out;
    assert_eq!(json(&["report", "-"], scrubbed.as_bytes())["changes"][0]["action"], "changed");
}

#[test]
fn a_name_that_no_namespace_can_have_is_refused() {
    let refused = run(&["report", "-n", "Shop/", FORGOTTEN], b"");
    assert!(refused.status == 2 && refused.err.contains("it must"), "{}", refused.err);
}

#[test]
fn the_help_gives_the_line_that_exports_a_cluster() {
    assert!(run(&["--help"], b"").out.contains(allocsim::workbench::features::scheduling::EXPORT));
}
