//! Short ways to write manifests, and to say what their findings underline.

use std::path::Path;

use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Edit, Session};
use allocsim::{Diagnostic, File, Options, Report, analyze, simulate};
use proptest::test_runner::{Config, RngSeed};

/// A policy in block style, 13 lines long.
pub const POLICY: &str = "apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: eu
spec:
  priority: 1
  weight: 10
  connectionInfo:
    clusterName: eu
    namespace: games
    secretName: client
    allocationEndpoints:
    - eu.example.com
";

/// The least that a GameServer spec must hold.
pub const POD: &str = "template: {spec: {containers: [{name: game}]}}";

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn object(api_version: &str, kind: &str, metadata: &str, rest: &str) -> String {
    format!("---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{{metadata}}}, {rest}}}\n")
}

/// A policy with the given `spec`.
pub fn bare_policy(name: &str, spec: &str) -> String {
    object(
        "multicluster.agones.dev/v1",
        "GameServerAllocationPolicy",
        &format!("name: {name}"),
        &format!("spec: {{{spec}}}"),
    )
}

/// A policy for a remote cluster, which is named by what comes before any `.` in `name`.
pub fn policy(name: &str, priority: i32, weight: i64) -> String {
    let cluster = name.split('.').next().unwrap();
    let connection =
        format!("clusterName: {cluster}, namespace: games, secretName: s, allocationEndpoints: [{cluster}]");
    bare_policy(name, &format!("priority: {priority}, weight: {weight}, connectionInfo: {{{connection}}}"))
}

pub fn scenario(spec: &str) -> String {
    named_scenario("''", spec)
}

pub fn named_scenario(name: &str, spec: &str) -> String {
    object("allocsim/v1", "Scenario", &format!("name: {name}"), &format!("spec: {{{spec}}}"))
}

pub fn request(spec: &str) -> String {
    object("allocation.agones.dev/v1", "GameServerAllocation", "name: join", &format!("spec: {{{spec}}}"))
}

/// `name` may be followed by more of the metadata, and `node` by more of the status.
pub fn server(name: &str, state: &str, node: &str) -> String {
    let rest = format!("spec: {{{POD}}}, status: {{state: {state}, nodeName: {node}}}");
    object("agones.dev/v1", "GameServer", &format!("name: {name}"), &rest)
}

/// A Fleet or a GameServerSet.
pub fn group(kind: &str, name: &str, spec: &str) -> String {
    object("agones.dev/v1", kind, &format!("name: {name}"), &format!("spec: {{template: {{spec: {{{POD}}}}}, {spec}}}"))
}

pub fn file(text: &str) -> [File; 1] {
    [File::read("input.yaml", text)]
}

pub fn report_of(files: &[File]) -> Report {
    simulate(files, &Options::default())
}

/// With the clock at 2026-01-01T00:00:00Z.
pub fn new_year() -> Options {
    let mut options = Options::default();
    options.now = Some(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_767_225_600));
    options
}

pub fn detail(text: &str, query: DetailQuery) -> Option<Detail> {
    Session::default().consider(&file(text), None, None).detail(&query)
}

pub fn names(report: &Report) -> Vec<&str> {
    report.objects.iter().map(|object| object.name.as_str()).collect()
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

pub fn example(name: &str) -> String {
    read(&format!("www/examples/{name}.yaml"))
}

/// As far as it is on the finding's first line.
fn underlined(text: &str, finding: &Diagnostic) -> String {
    let line = text.lines().nth(finding.line as usize - 1).unwrap_or_default();
    let end = if finding.end_line == finding.line { finding.end_column as usize - 1 } else { line.len() };
    line.chars().take(end).skip(finding.column as usize - 1).collect()
}

/// Asserts all of the text's findings, in order, each written as its code, a space and what it underlines.
#[track_caller]
pub fn assert_findings(text: &str, wanted: &[&str]) {
    let diagnostics = analyze(text).diagnostics;
    let found: Vec<String> =
        diagnostics.iter().map(|finding| format!("{} {}", finding.code.as_str(), underlined(text, finding))).collect();
    assert_eq!(found, wanted, "\n{text:.3000}");
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-9, "{found} is not {wanted}");
}

pub fn two_policies() -> String {
    format!("{POLICY}---\n{}", POLICY.replace("eu", "us"))
}

/// The text after an edit. Every edit is made twice, since that must be the same as once.
#[track_caller]
pub fn apply(text: &str, edit: Edit) -> String {
    let make = |text: &str| {
        let files = edit.apply(&file(text), None).unwrap_or_else(|reason| panic!("{reason}\n{edit:?}\n{text}"));
        assert_eq!(files.len(), 1);
        files[0].text().to_owned()
    };
    let after = make(text);
    assert_eq!(make(&after), after, "{edit:?}");
    after
}

/// A line that ends in `# code` must get that finding, and no other line may get any.
#[track_caller]
pub fn assert_marked(name: &str, documents: &[&str]) {
    let text = documents.join("\n---\n");
    let marks = text.lines().zip(1..).filter_map(|(line, number)| Some((number, line.split_once(" # ")?.1)));
    let mut wanted: Vec<(u32, &str)> =
        marks.flat_map(|(line, codes)| codes.split(' ').map(move |code| (line, code))).collect();
    let diagnostics = analyze(&text).diagnostics;
    let mut found: Vec<(u32, &str)> = diagnostics.iter().map(|finding| (finding.line, finding.code.as_str())).collect();
    wanted.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, wanted, "{name}\n{text}\n{diagnostics:#?}");
}

pub fn codes(text: &str) -> Vec<&'static str> {
    analyze(text).diagnostics.iter().map(|finding| finding.code.as_str()).collect()
}

pub fn fault(name: &str) -> String {
    read(&format!("tests/faults/{name}.yaml"))
}

/// The first expectation's verdict, and then the codes of its doubts, with spaces between them.
pub fn verdict_in(text: &str) -> String {
    let expected = simulate(&file(text), &new_year()).expectations.remove(0);
    let codes = expected.unchecked.iter().map(|doubt| doubt.code.as_str());
    [expected.verdict.as_str()].into_iter().chain(codes).collect::<Vec<_>>().join(" ")
}

/// The same for one item of `expect`, under a Scenario with these what-ifs.
pub fn verdict(text: &str, what_ifs: &str, item: &str) -> String {
    verdict_in(&(text.to_owned() + &scenario(&format!("expect: [{{{item}}}], {what_ifs}"))))
}

/// A headline and the facts under it.
pub fn paragraph(sentence: &str, details: &[String]) -> String {
    [&[sentence.to_owned()], details].concat().join(" ")
}

/// The same for any entry of a Report.
macro_rules! told {
    ($entry:expr) => {{
        let entry = &$entry;
        crate::support::paragraph(&entry.summary, &entry.details)
    }};
}
pub(crate) use told;
