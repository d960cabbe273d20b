//! A diff as a gate, and a diff of two trees.

use std::fs;

use tempfile::TempDir;

use crate::{SPLIT, ZERO, json, policy, run};

fn tree(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn name(root: &TempDir) -> &str {
    root.path().to_str().unwrap()
}

#[test]
fn deny_worse_fails_only_a_change_for_the_worse() {
    let split = fs::read_to_string(format!("{}/{SPLIT}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let reweighted = split.replace("weight: 25", "weight: 75");
    for (sides, input, effect, status) in
        [([SPLIT, ZERO], "", "worse", 1), ([ZERO, SPLIT], "", "better", 0), ([SPLIT, "-"], &reweighted, "changed", 0)]
    {
        let usual = run(&[&["diff"], &sides[..]].concat(), input.as_bytes());
        let gated = run(&[&["diff", "--deny-worse"], &sides[..]].concat(), input.as_bytes());
        assert!(usual.out.contains(effect), "{}", usual.out);
        assert_eq!((usual.status, gated.status, gated.out), (0, status, usual.out), "{sides:?}");
    }
    // An error is no worse for being on both sides, and fails all the same.
    assert_eq!(run(&["diff", "--deny-worse", SPLIT, SPLIT, "--with", "-"], b"a: [").status, 1);
}

#[test]
fn paths_are_read_within_each_side_and_the_earlier_may_lack_some() {
    let [eu, asia] = [policy("eu", 1), policy("asia", 3)];
    let after = tree(&[("eu.yaml", &eu), ("new/asia.yaml", &asia), ("other.yaml", "a: [")]);
    for lacking in [("other.yaml", ""), ("new/README.md", ""), ("new/deep/asia.yaml", &asia)] {
        let before = tree(&[("eu.yaml", &eu), lacking]);
        let arguments = ["diff", name(&before), name(&after), "--path", "eu.yaml", "--path", "new"];
        let differences = json(&arguments, b"")["differences"].clone();
        let eu = differences.as_array().unwrap().iter().find(|difference| difference["aspect"] == "eu serves").unwrap();
        assert_eq!([&eu["before"], &eu["after"]], ["100%", "25%"]);
        assert_eq!(run(&arguments, b"").status, 0);
    }
}

#[test]
fn a_path_that_would_compare_nothing_is_refused() {
    let side = tree(&[("eu.yaml", &policy("eu", 1))]);
    let absolute = format!("{}/eu.yaml", name(&side));
    for (before, path, reason) in [
        (name(&side), "typo.yaml", "typo.yaml"),
        (name(&side), &absolute, "must lie within"),
        (name(&side), "../eu.yaml", "must lie within"),
        ("missing", "eu.yaml", "missing: --path needs a folder"),
    ] {
        let run = run(&["diff", before, name(&side), "--path", path], b"");
        assert!(run.status == 2 && run.err.contains(reason), "{path}: {}", run.err);
    }
}

#[test]
fn one_tree_in_two_folders_does_not_differ() {
    let inputs = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/codes")).unwrap();
    for input in inputs.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "yaml") {
        let text = fs::read_to_string(&input).unwrap();
        let [before, after] =
            [(); 2].map(|()| tree(&[("m/a.yaml", &text), ("m/again.yaml", &text), ("m/empty.yaml", "")]));
        for options in [&["-R"][..], &["--path", "m"]] {
            let diff = json(&[&["diff", name(&before), name(&after)], options].concat(), b"");
            assert_eq!(diff["differences"], serde_json::json!([]), "{input:?} {options:?}");
        }
    }
}
