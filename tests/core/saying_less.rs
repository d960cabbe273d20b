//! A headline is one short sentence, and findings of one kind are told once.

use allocsim::workbench::document::markdown;
use allocsim::workbench::folding::fold;
use allocsim::{Code, File, analyze, simulate};

use crate::clusters::*;
use crate::conformance;
use crate::support::*;

fn texts_in(folder: &str, extension: &str) -> Vec<String> {
    let paths = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths =
        paths.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap_or_default() == extension);
    paths.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn every_headline_is_one_sentence_of_at_most_20_words() {
    let written = ["www/examples", "docs/codes", "tests/faults"].into_iter().flat_map(|own| texts_in(own, "yaml"));
    let cases = texts_in("tests/conformance", "jsonl").concat();
    let recorded = cases.lines().map(|line| conformance::files(&serde_json::from_str(line).unwrap()).unwrap());
    let (mut headlines, mut too_long) = (0, Vec::new());
    for files in written.map(|text| vec![File::read("input.yaml", text)]).chain(recorded) {
        for line in markdown(&simulate(&files, &new_year())).lines() {
            let Some(headline) = ["**✓ ", "**✗ ", "**? "].iter().find_map(|sign| line.strip_prefix(sign)) else {
                continue;
            };
            headlines += 1;
            if headline.split_whitespace().count() > 20 || headline.contains(". ") {
                too_long.push(headline.to_owned());
            }
        }
    }
    assert!(headlines > 1000 && too_long.is_empty(), "of {headlines}: {too_long:#?}");
}

#[test]
fn findings_of_one_kind_are_one_line_with_a_count() {
    let policies =
        |count| String::from_iter((0..count).map(|at| policy(&format!("c{at}"), 1, 0))) + &policy("eu", 1, 1);
    let remainders = |count| {
        let report = analyze(&policies(count));
        Vec::from_iter(fold(&report).iter().filter(|own| own.first.code == Code::ZeroWeight).map(|own| own.remainder()))
    };
    assert_eq!(remainders(2), [None, None]);
    assert_eq!(remainders(3), [Some("And 2 more like this: `c1` and `c2`.".to_owned())]);
    assert_eq!(remainders(9), [Some("And 8 more like this: `c1`, `c2`, `c3`, `c4`, …".to_owned())]);
}

#[test]
fn errors_that_differ_are_each_told() {
    let wrong = ["a", "b", "c"].map(|name| bare_policy(name, &format!("priority: 1, weight: {name}"))).concat();
    assert_eq!(fold(&analyze(&wrong)).iter().filter(|own| own.first.code == Code::WrongType).count(), 3);
}

#[test]
fn the_findings_about_the_manifest_go_before_those_about_the_export() {
    let stuck = |name| workload("Deployment", name, "replicas: 1", &requesting("9"));
    let report =
        analyze(&(nodes("a1 b1", 4) + &exported(&stuck("old")) + &exported(&web(2, "")) + &running() + &stuck("new")));
    let first = |name| fold(&report).iter().position(|own| own.first.name.as_deref() == Some(name)).unwrap();
    assert!(first("new") < first("old"), "{:#?}", report.diagnostics);
}

#[test]
fn a_server_of_the_old_set_is_said_to_be_one() {
    let owned =
        |label: &str, uid: &str| format!("labels: {{{label}}}, ownerReferences: [{{uid: {uid}, controller: true}}]");
    let text = group("Fleet", "arena, uid: f", "replicas: 1").replace("game}", "game, image: v2}")
        + &group("GameServerSet", &format!("set, uid: s, {}", owned("agones.dev/fleet: arena", "f")), "replicas: 1")
        + &server(&format!("a, {}", owned("agones.dev/gameserverset: set", "s")), "Ready", "n1");
    let allocation = analyze(&(text + &request("selectors: [{}]"))).allocations.remove(0);
    assert!(told!(allocation).contains("old"), "{}", told!(allocation));
}

#[test]
fn a_spread_over_one_domain_is_said_to_be_idle() {
    let said = |names| told!(entry(&(nodes(names, 4) + &web(2, &spread(ZONE, "")))));
    assert!(said("a1 a2").contains("There is only one zone") && !said("a1 b1").contains("only one"));
}

#[test]
fn a_policy_s_target_namespace_is_named() {
    assert!(told!(analyze(POLICY).routing[0]).contains("games"), "{}", told!(analyze(POLICY).routing[0]));
}
