//! The command line, run as users run it.

#![cfg(test)]

mod clock;
mod codes;
mod diff;
mod namespace;
mod threads;
mod unread;
mod workflow_commands;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

const SPLIT: &str = "www/examples/weighted-split.yaml";
const ZERO: &str = "www/examples/zero-weight.yaml";
const GUARD: &str = "www/examples/guard.yaml";

struct Run {
    status: i32,
    out: String,
    err: String,
}

fn run(arguments: &[&str], input: &[u8]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_allocsim"));
    // With colour forced, nothing strips an escape that slips through.
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

fn json(arguments: &[&str], input: &[u8]) -> Value {
    serde_json::from_str(&run(&[arguments, &["-o", "json"]].concat(), input).out).unwrap()
}

fn policy(cluster: &str, weight: i64) -> String {
    format!(
        "---\napiVersion: multicluster.agones.dev/v1\nkind: GameServerAllocationPolicy\nmetadata: {{name: p{}}}\nspec:
  priority: 1\n  weight: {weight}\n  connectionInfo: {{clusterName: {cluster}, namespace: games}}\n",
        cluster.len()
    )
}

#[test]
fn the_exit_status_tells_errors_from_warnings() {
    let failing = b"{apiVersion: allocsim/v1, kind: Scenario, spec: {expect: [{unserved: {atLeast: 1}}]}}";
    for (arguments, input, status) in [
        (&["report", ZERO][..], &b""[..], 0),
        (&["report", ZERO, "--deny-warnings"], b"", 1),
        (&["report", ZERO, "--deny-warnings", "--allow", "zero-weight,slow-failover"], b"", 0),
        (&["report", SPLIT, "-"], b"a: [", 1),
        (&["report", SPLIT, "-"], failing, 1),
        (&["diff", SPLIT, ZERO], b"", 0),
        (&["diff", SPLIT, ZERO, "--deny-warnings"], b"", 1),
        (&["diff", "-", SPLIT], b"a: [", 0),
    ] {
        let run = run(arguments, input);
        assert_eq!((run.status, run.err.as_str()), (status, ""), "{arguments:?}");
        assert!(run.out.contains("serves"), "{arguments:?}");
    }
}

#[test]
fn what_cannot_run_exits_with_2_and_says_why() {
    for (arguments, reason) in [
        (&["report"][..], "FILE"),
        (&["report", "missing.yaml"], "missing.yaml"),
        (&["report", "src"], "the folder has no YAML, JSON or CSV files"),
        (&["report", GUARD, "--scenario", "down"], "the input has ‘normal’ and ‘eu down’"),
        (&["report", ZERO, "--allow", "syntax"], "cannot be allowed"),
        (&["report", "-", "-"], "only once"),
        (&["diff", "-", "-"], "only once"),
        (&["explain", "zero-wieght"], "Did you mean ‘zero-weight’?"),
    ] {
        let run = run(arguments, b"");
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{arguments:?}");
        assert!(run.err.contains(reason), "{}", run.err);
    }
}

#[test]
fn each_format_shows_the_answer_and_the_finding() {
    let input = policy("eu", 3) + &policy("asia", 0);
    for (format, wanted) in [
        ("text", &["eu serves every request", "████", "<stdin>:15:3", "weight: 0", "^^^^^^^^^"][..]),
        (
            "markdown",
            &[
                "**✓ eu serves every request; asia is never tried.**",
                "| eu | 1 | 3 | 100% |",
                "- **warning** `zero-weight`",
            ],
        ),
        ("github", &["::warning file=<stdin>,line=15,endLine=15,col=3,endColumn=12,title=zero-weight::Weight 0"]),
    ] {
        let out = run(&["report", "-", "-o", format], input.as_bytes()).out;
        assert!(wanted.iter().all(|text| out.contains(text)), "{out}");
    }
    let printed: allocsim::Report = serde_json::from_value(json(&["report", "-"], input.as_bytes())).unwrap();
    let mut options = allocsim::Options::default();
    let now: jiff::Timestamp = printed.now.as_ref().unwrap().parse().unwrap();
    options.now = Some(std::time::UNIX_EPOCH + std::time::Duration::from_secs(now.as_second() as u64));
    assert_eq!(printed, allocsim::simulate(&[allocsim::File::read("<stdin>", input)], &options));
}

#[test]
fn a_folder_is_its_manifests_by_name_in_any_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{}", policy("asia", 1)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, content) in [("b.YML", utf16), ("a.yaml", policy("eu", 3).into()), ("notes.md", "[".into())] {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    let report = json(&["report", folder.path().to_str().unwrap()], b"");
    assert_eq!(report["routing"][0]["summary"], "eu serves 75% of requests and asia 25%.");
    assert_eq!(report["objects"][0]["name"], "p2");
    assert_eq!(report["diagnostics"], serde_json::json!([]));
}

#[test]
fn a_scenario_is_chosen_by_name() {
    let report = json(&["report", GUARD, "--scenario", "eu down"], b"");
    assert_eq!(report["routing"][0]["clusters"]["us"]["served"], 0.9);
    assert_eq!(report["expectations"].as_array().unwrap().len(), 4);
}

#[test]
fn a_diff_adds_shared_files_to_both_sides() {
    let folder = tempfile::tempdir().unwrap();
    let [before, after] = [("before", 1), ("after", 3)].map(|(name, weight)| {
        let path = folder.path().join(name);
        std::fs::write(&path, policy("eu", weight)).unwrap();
        path.to_str().unwrap().to_owned()
    });
    assert!(run(&["diff", &before, &after], b"").out.contains("No outcome changes."));
    let (arguments, shared) = (["diff", &before, &after, "--with", "-"], policy("asia", 1));
    assert_eq!(json(&arguments, shared.as_bytes())["differences"][1]["after"], "75%");
    let markdown = run(&[&arguments[..], &["-o", "markdown"]].concat(), shared.as_bytes()).out;
    assert!(markdown.contains("| eu serves | 50% | **75%** |"), "{markdown}");
}

#[test]
fn a_diff_names_the_sub_folders_that_it_did_not_read() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("eu.yaml"), policy("eu", 1)).unwrap();
    std::fs::create_dir(folder.path().join("regions")).unwrap();
    std::fs::write(folder.path().join("regions/asia.yaml"), policy("asia", 1)).unwrap();
    let path = folder.path().to_str().unwrap();
    let out = run(&["diff", path, path], b"").out;
    assert!(out.contains("are left out") && out.contains("regions"), "{out}");
    assert!(run(&["diff", "-R", path, path], b"").out.contains("No outcome changes."));
}

#[test]
fn hostile_names_come_out_as_plain_text() {
    let input =
        policy(r#""<b>\e]0;x\a\u009b\u202e\n::error::""#, 0) + "---\na: \u{1b}]0;x\u{7}\n" + &policy("'\u{202e}'", -1);
    for arguments in [&["report", "-"][..], &["diff", SPLIT, "-"]] {
        for format in
            ["text", "markdown", "json", "github"].into_iter().take(if arguments[0] == "diff" { 3 } else { 4 })
        {
            let out = run(&[arguments, &["-o", format]].concat(), input.as_bytes()).out;
            assert!(
                out.contains("0;x") && !out.contains("\u{1b}]") && !out.contains(['\u{7}', '\u{9b}', '\u{202e}']),
                "{out:?}"
            );
            assert!(!out.contains("\n::error::") && (format != "markdown" || !out.contains("<b>")), "{out}");
        }
    }
}

#[test]
fn plain_text_has_quotes_in_place_of_backticks() {
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/examples")).unwrap();
    for example in examples.map(|entry| entry.unwrap().path()) {
        let path = example.to_str().unwrap();
        for arguments in [&["report", path][..], &["report", path, "-o", "github"], &["diff", SPLIT, path]] {
            let out = run(arguments, b"").out;
            assert!(!out.contains('`'), "{arguments:?}: {out}");
        }
    }
    for command in ["report", "diff", "explain"] {
        assert!(!run(&[command, "--help"], b"").out.contains('`'), "{command}");
    }
    assert!(run(&["explain", "taken-in-batch"], b"").out.contains("Retry on ‘UnAllocated’"));
    let named = run(&["report", "-"], policy("'`eu`'", 1).as_bytes()).out;
    assert!(named.contains("`eu`") && !named.contains("‘eu’"), "{named}");
}

#[test]
fn the_reference_of_codes_is_current() {
    assert!(run(&["explain"], b"").out == include_str!("../../docs/codes.md"), "run `./dev generate`");
    assert!(run(&["explain", "zero-weight"], b"").out.starts_with("zero-weight (warning)\n\nAgones never draws"));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&["completions", shell], b"").out.contains("deny-warnings"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn a_folder_hides_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["deep/er", "pictures", ".github"] {
        std::fs::create_dir_all(path(name)).unwrap();
    }
    for (name, text) in [
        ("a.yaml", policy("eu", 1)),
        ("deep/er/b.yml", policy("asia", 1)),
        (".github/ci.yaml", "on: push\n".to_owned()),
        ("empty.yaml", "# nothing\n".to_owned()),
        ("kustomization.yaml", "resources: [a.yaml]\n".to_owned()),
    ] {
        std::fs::write(path(name), text).unwrap();
    }
    std::os::unix::fs::symlink(path("nowhere"), path("gone.yaml")).unwrap();
    let root = folder.path().to_str().unwrap();
    let seen = |flags: &[&str]| {
        let report = json(&[&["report", root], flags].concat(), b"");
        let codes = report["diagnostics"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap());
        (report["objects"].as_array().unwrap().len(), codes.collect::<Vec<_>>().join(" "))
    };
    assert_eq!(seen(&[]), (1, "skipped-folder empty-file unreadable-file kustomization".to_owned()));
    assert_eq!(seen(&["-R"]), (2, "empty-file unreadable-file kustomization".to_owned()));
    assert_eq!(run(&["report", root], b"").status, 1);
    assert!(run(&["report", &format!("{root}/deep")], b"").err.contains("-R reads its sub-folders"));
    assert!(run(&["diff", "--recursive", &format!("{root}/deep"), root], b"").out.contains("eu serves"));
}

#[cfg(unix)]
#[test]
fn an_endless_stream_meets_the_limit() {
    let report = json(&["report", SPLIT, "/dev/zero"], b"");
    assert_eq!((&report["diagnostics"][0]["code"], &report["objects"]), (&"limit".into(), &Value::Array(Vec::new())));
}
