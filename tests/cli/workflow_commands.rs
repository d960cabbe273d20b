//! No output lets the user's text give orders to a runner of GitHub Actions or Azure Pipelines.

use anstream::adapter::strip_str;

use crate::{SPLIT, json, policy, run};

/// As a runner reads a log, in which there are no colours.
#[track_caller]
fn assert_no_command(output: &str) {
    let plain = strip_str(output).to_string();
    assert!(plain.contains("error"), "the text is gone: {plain}");
    for line in plain.split(['\n', '\r']) {
        assert!(!line.trim_start().starts_with("::") && !line.contains("##[") && !line.contains("##vso["), "{line}");
    }
}

#[test]
fn a_name_is_no_command() {
    let mut inputs = vec![include_str!("../faults/workflow-command.yaml").to_owned()];
    inputs.extend(
        [
            "' ::error::X'",
            "'\u{3000}::error::X'",
            "'##[error]X'",
            "'a ###[error]X'",
            "'##vso[task.logissue type=error]X'",
        ]
        .map(|name| policy(name, 0)),
    );
    for input in inputs {
        for arguments in [&["report", "-"][..], &["diff", SPLIT, "-"]] {
            for format in ["text", "markdown", "json"] {
                assert_no_command(&run(&[arguments, &["-o", format]].concat(), input.as_bytes()).out);
            }
        }
    }
}

#[test]
fn an_excerpt_is_no_command() {
    let input = policy("eu", 0).replace("weight: 0", "weight: '##[error]X'");
    assert_no_command(&run(&["report", "-"], input.as_bytes()).out);
}

#[test]
fn an_argument_is_no_command() {
    for arguments in [&["report", "##[error]X.yaml"][..], &["report", "--a\n::error::X.yaml"], &["a\r::error::X"]] {
        let run = run(arguments, b"");
        assert_eq!(run.status, 2);
        assert_no_command(&run.err);
    }
}

#[test]
fn an_annotation_holds_no_second_command() {
    let out =
        run(&["report", "-", "-o", "github"], policy(r#""a\n::error::X ##[error]X ##vso[error]X""#, 0).as_bytes()).out;
    assert!(out.contains("::warning file="), "{out}");
    for line in out.lines() {
        assert!(line.contains(" file=<stdin>,") && !line.contains("##[") && !line.contains("##vso["), "{line}");
    }
}

#[test]
fn json_keeps_the_name() {
    for name in ["##[error]X", "##vso[error]X", "::error::X"] {
        let report = json(&["report", "-"], policy(&format!("'{name}'"), 1).as_bytes());
        assert_eq!(report["routing"][0]["clusters"][name]["served"], 1.0);
    }
}
