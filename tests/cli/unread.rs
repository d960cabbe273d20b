//! Nothing that is printed has a value that allocsim does not read.

use crate::run;

const CREDENTIALS: &str = "tests/faults/credentials.yaml";
const LEAKS: &str = "tests/faults/leaks.yaml";

fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

#[test]
fn no_format_of_any_command_has_one() {
    for path in [CREDENTIALS, LEAKS] {
        let changed = std::fs::read_to_string(path).unwrap().replace("LEAK_", "LEAK_new_");
        let reports = ["text", "json", "markdown", "github"].map(|format| run(&["report", path, "-o", format], b""));
        let diffs =
            ["text", "json", "markdown"].map(|format| run(&["diff", path, "-", "-o", format], changed.as_bytes()));
        for run in reports.into_iter().chain(diffs).chain([run(&["scrub", path], b"")]) {
            assert!(!run.out.is_empty() && !run.out.contains("LEAK") && !run.err.contains("LEAK"), "{}", run.out);
        }
    }
}

#[test]
fn a_diff_names_the_path_of_a_changed_env_value() {
    for format in ["text", "json", "markdown"] {
        let out = run(&["diff", "tests/faults/env-before.yaml", "tests/faults/env-after.yaml", "-o", format], b"").out;
        assert!(out.contains("containers[0].env[0].value") && !out.contains("TOKEN"), "{out}");
    }
}

#[test]
fn an_excerpt_keeps_its_keys_and_its_place() {
    let out = plain(&run(&["report", "tests/faults/secret-excerpt.yaml"], b"").out);
    assert!(out.contains("6 |   password: …\n  |   ^^^^^^^^\n") && !out.contains("hunter"), "{out}");

    let line = "spec: {containers: [{name: a, args: [--token=hunter2], image: 7}]} # hunter2";
    let out = plain(
        &run(&["report", "-"], format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\n{line}").as_bytes()).out,
    );
    assert!(out.contains("4 | spec: {containers: [{name: a, args: […], image: 7}]} …\n"), "{out}");
    assert!(out.contains(&format!("<stdin>:4:{}\n", line.find("image").unwrap() + 1)), "{out}");
}

#[test]
fn scrub_prints_manifests_with_the_same_answer_and_lists_the_rest() {
    let scrubbed = run(&["scrub", CREDENTIALS], b"");
    assert_eq!(scrubbed.status, 0);
    assert!(scrubbed.out.starts_with("# These manifests have only the fields that allocsim reads."));
    assert!(
        scrubbed.err.contains("\n  Deployment: ‘annotations’, ‘args’, ‘env’, ‘imagePullSecrets’\n"),
        "{}",
        scrubbed.err
    );
    let answers = |path, input: &str| {
        plain(&run(&["report", path], input.as_bytes()).out)
            .split_once("Objects that play no part")
            .unwrap()
            .0
            .to_owned()
    };
    let original = answers(CREDENTIALS, "");
    assert!(original.contains("Deployment default/web"), "{original}");
    assert_eq!(answers("-", &scrubbed.out), original);
}
