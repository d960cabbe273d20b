//! The Report is the same on any number of threads.

use std::process::Command;

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("{}/www/examples/{name}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A List that is long enough to be shared out, with a fault in one item.
fn nodes() -> String {
    let node = |at| {
        let (cpu, note) = (if at == 700 { "many" } else { "4" }, "x".repeat(500));
        format!(
            "- apiVersion: v1\n  kind: Node\n  metadata: {{name: n{at}, annotations: {{a: {note}}}}}\n  \
            status: {{allocatable: {{cpu: {cpu}, memory: 8Gi, pods: 110}}}}\n"
        )
    };
    format!("apiVersion: v1\nitems:\n{}kind: List\n", String::from_iter((0..1000).map(node)))
}

#[test]
fn lists_files_scenarios_seeds_and_trials_come_out_the_same() {
    let trials = "---\n{apiVersion: allocsim/v1, kind: Scenario, metadata: {name: many}, spec: {trials: 250000}}\n";
    let inputs = [
        (vec![nodes(), example("cpu-runs-out")], "n700"),
        (vec![example("weighted-split") + trials], "250000"),
        (vec![example("guard")], "expectations"),
        (vec![example("launch-day")], "spread"),
    ];
    for (texts, sign_of_work) in inputs {
        let folder = tempfile::tempdir().unwrap();
        for (at, text) in texts.iter().enumerate() {
            std::fs::write(folder.path().join(format!("{at}.yaml")), text).unwrap();
        }
        let report = |threads| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_allocsim"));
            command.args(["report", "-o", "json", "."]).current_dir(folder.path());
            command.env("RAYON_NUM_THREADS", threads).env("SOURCE_DATE_EPOCH", "1767225600");
            String::from_utf8(command.output().unwrap().stdout).unwrap()
        };
        let on_one = report("1");
        assert!(on_one.contains(sign_of_work), "{sign_of_work}");
        assert!(report("2") == on_one && report("7") == on_one, "{sign_of_work}");
    }
}
