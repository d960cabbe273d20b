//! What people paste: each reading code on its text, the repairs, and the fixes on offer.

use allocsim::workbench::Edit;
use allocsim::{Code, analyze};
use proptest::prelude::*;

use crate::support::*;

fn two_policies() -> String {
    format!("{POLICY}---\n{}", POLICY.replace("eu", "us"))
}

fn indented(text: &str, margin: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}\n")).collect()
}

/// Each is a replacement in the policy, and the one finding that it brings.
const FAULTS: &[(&str, &str, &str)] = &[
    ("  weight: 10", "\tweight: 10", "syntax weight: 10"),
    ("weight: 10", "weight: .inf", "syntax .inf"),
    ("apiVersion", "----\napiVersion", "bad-separator ----"),
    ("apiVersion", "\u{feff}---- # note\napiVersion", "bad-separator \u{feff}---- # note"),
    ("name: eu", "name: e\0u", "encoding \0"),
    ("weight: 10", "weight: {{ .weight }}", "template {{ .weight }}"),
    ("weight: 10", "weight: ${WEIGHT}", "template weight: ${WEIGHT}"),
    ("weight: 10", "weight: $weight", "template weight: $weight"),
    ("apiVersion", "NAME  AGE\neu    1d\n---\napiVersion", "not-a-manifest NAME  AGE"),
    ("apiVersion", "[1]\n---\napiVersion", "not-a-manifest [1]"),
    ("apiVersion", "```yaml\napiVersion", "repaired ```yaml"),
    ("weight: 10", "weight: 10\n  weight: 20", "repeated-key weight"),
    ("apiVersion", "apiVersion: v1\nkind: Node\napiVersion", "missing-separator apiVersion"),
    (".com\n", ".com\n...\nkind: Node\n", "dropped-text kind: Node"),
    ("weight: 10", "weight: 10\n  <<: {weight: 20}", "merge-overrides weight"),
    ("weight: 10", "weight: 010", "octal-number weight: 010"),
    ("secretName", "SecretName: a\n    secretName", "unknown-field SecretName: a"),
    ("secretName", "serverCA: aGk=\n    secretName", "unknown-field serverCA: aGk="),
    ("name: eu", "name: eu\n  lables: {}", "ignored-field lables"),
    ("  weight: 10\n", "", "missing-field spec"),
    ("weight: 10", "weight: '10'", "wrong-type weight: '10'"),
    ("clusterName: eu", "clusterName: no", "wrong-type clusterName: no"),
    (":\n    - eu.example.com", ": a:443", "wrong-type allocationEndpoints: a:443"),
    ("name: eu", "name: eu\n  labels: {a.b/c: 1.10}", "wrong-type labels"),
    ("weight: 10", "weight: -1", "invalid-value weight: -1"),
    ("name: eu", "name: EU", "invalid-value name: EU"),
    ("/v1", "/v1alpha1", "unserved-version apiVersion: multicluster.agones.dev/v1alpha1"),
    ("agones.dev", "agones.io", "unserved-version apiVersion: multicluster.agones.io/v1"),
    ("Policy", "Polcy", "unserved-version kind: GameServerAllocationPolcy"),
];

#[test]
fn each_fault_is_one_finding_on_its_text() {
    assert_findings(POLICY, &[]);
    for (from, to, finding) in FAULTS {
        assert_findings(&POLICY.replacen(from, to, 1), &[finding]);
    }
    assert_findings(&format!("{POLICY}---\n{POLICY}"), &["replaced-object name: eu"]);
}

#[test]
fn every_fix_removes_its_finding() {
    let json = r#"{"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation", "spec": {"Selectors": [],
        "scheduling": "packed", "multiClusterSetting": {"enabled": "false"}, "priorities": [{"type": "list", "key": "a"}],
        "counters": {"a": {"action": "increment", "amount": "1"}}}}"#;
    let faulty = FAULTS.iter().map(|(from, to, _)| POLICY.replacen(from, to, 1));
    let layouts =
        |text: String| [text.replace('\n', "\r\n"), format!("cat <<EOF\n{text}EOF\n"), format!("# é😀\n{text}"), text];
    let mut fixed = 0;
    for text in faulty.chain([format!("{json}\n")]).flat_map(layouts) {
        let before = analyze(&text).diagnostics;
        for finding in before.iter().filter(|finding| finding.fix.is_some()) {
            let edited = Edit::Fix(finding.fix.clone().unwrap()).apply(&file(&text), None).unwrap();
            let after = analyze(edited.text()).diagnostics;
            assert!(
                after.iter().all(|other| (other.code, &other.path) != (finding.code, &finding.path)),
                "{}",
                edited.text()
            );
            assert!(after.iter().all(|other| other.code != Code::Syntax), "{}", edited.text());
            fixed += 1;
        }
    }
    assert!(fixed > 60, "{fixed}");
}

#[test]
fn a_wrapped_paste_gives_the_clean_result() {
    let clean = two_policies();
    let wrapped = [
        ("kubectl apply -f - <<'YAML'\n", "YAML\nWarning: slow\nError from server (Forbidden): no\n"),
        ("#!/bin/sh\nset -e\nkubectl apply \\\n  -f - <<EOF\n", "EOF\necho done\n"),
        ("Title\n---\nTry: this\n\n```yaml\n", "```\nIt answers:\n```json\n{\"state\": \"UnAllocated\"}\n```\n"),
        ("me@box:~/games$ cat a.yaml\n", "me@box:~/games$ "),
        ("~/games ❯ kubectl get gsap -o yaml\n", "~/games ❯ \n"),
        ("/ # kubectl get gsap -o yaml\n", "/ # \n"),
        ("KUBECONFIG=eu kubectl get gsap -o yaml\n", ""),
        ("C:\\games>kubectl get gsap -o yaml\n", "\nC:\\games>"),
        ("Warning: this version is deprecated\n", ""),
        ("\u{200b}", ""),
    ];
    let altered = [
        format!("\tcat <<-END\n{}\tEND\n", indented(&clean, "\t")),
        format!("$ cat << \"EOT\"\n{}> EOT\n", indented(&clean, "> ")),
        format!("1. Apply\n\n   ```\n{}   ```\n2. Wait\n", indented(&clean, "   ")),
        clean.replace("  ", "\u{a0} "),
        clean.replace("  ", " \u{a0}"),
        indented(&clean, "  ").replace(' ', "\u{a0}"),
        clean.replace("GameServerAllocationPolicy", "“GameServerAllocationPolicy”"),
    ];
    for text in wrapped.iter().map(|(above, below)| format!("{above}{clean}{below}")).chain(altered) {
        let report = analyze(&text);
        assert_eq!(
            report.diagnostics.iter().map(|finding| finding.code).collect::<Vec<_>>(),
            [Code::Repaired],
            "{text}"
        );
        assert_eq!(report.routing[0].summary, "eu serves 50% of requests and us 50%.", "{text}");
    }
}

#[test]
fn a_non_breaking_indent_is_repaired_where_unknown_keys_pass() {
    let text = "apiVersion: allocation.agones.dev/v1\nkind: GameServerAllocation\nspec:\n \u{a0}required:\n    matchLabels: {a: b}";
    assert_eq!(analyze(text).allocations[0].clauses, ["state Ready", "a=b"]);
}

#[test]
fn what_kubectl_accepts_is_no_error() {
    for data in [
        "a: [\n1,\n]",
        "a: [\n\t1,\n\t2\n\t]",
        "a: \"x\ny\"",
        "a: \"x\"# note\n  b: [1,# note\n   2]#note",
        "a:\t1\n\t\n  b: 2\t# note",
        "a: !Ref x",
        "a: |\n    cat <<EOF\n    $ kubectl get\n    ```\n    {{ x }}\n    EOF",
    ] {
        assert_findings(&format!("apiVersion: v1\nkind: Other\ndata:\n  {data}\n"), &[]);
    }
    assert_findings("{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"Other\",\n}\n", &[]);
}

#[test]
fn kinds_of_other_projects_are_left_alone() {
    for kind in ["Fleet", "GameServer", "GameServerSet", "GameServerAllocation", "Cluster", "Scenario"] {
        assert_findings(&object("games.example.com/v1", kind, "name: Any", "spec: 1"), &[]);
    }
}

#[test]
fn a_misspelt_kubeblocks_kind_is_not_passed_over() {
    let of_kind = |kind| object("apps.kubeblocks.io/v1", kind, "name: db", "spec: {}");
    assert_findings(&of_kind("cluster"), &["unserved-version kind: cluster"]);
    assert_findings(&of_kind("ClusterDefinition"), &[]);
}

#[test]
fn a_secret_in_a_template_is_named_as_one() {
    let secret =
        |name: &str| format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: {name}\ndata:\n  tls.key: ${{key}}\n");
    assert_findings(&secret("to-${target.name}"), &["template name: to-${target.name}"]);
    assert_findings(&secret("{{ .name }}"), &["template {{ .name }}"]);
    assert_findings(&format!("%{{ for a in b }}\n{}", secret("a")), &["template %{ for a in b }"]);
    assert_findings(&secret("client"), &[]);
}

#[test]
fn an_empty_item_is_reported_on_its_own_line() {
    let finding = analyze(&format!("{POLICY}    -\n")).diagnostics.remove(0);
    assert_eq!((finding.code, finding.line), (Code::WrongType, 14));
}

#[test]
fn a_message_names_the_whole_key() {
    let message = analyze(&request("required: {matchLabels: {agones.dev/fleet: 1}}")).diagnostics.remove(0).message;
    assert!(message.starts_with("`agones.dev/fleet` must be text"), "{message}");
}

#[test]
fn a_typed_list_may_name_its_kind_last() {
    let report = analyze(r#"{"items": [{"metadata": {"name": "a"}}], "apiVersion": "v1", "kind": "NodeList"}"#);
    assert_eq!((report.objects[0].kind.as_str(), report.diagnostics.len()), ("Node", 0));
}

#[test]
fn no_example_has_an_error() {
    let examples: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/examples")).unwrap().collect();
    assert!(!examples.is_empty());
    for path in examples.into_iter().map(|entry| entry.unwrap().path()) {
        let report = analyze(&std::fs::read_to_string(&path).unwrap());
        assert!(!report.has_errors() && !report.objects.is_empty(), "{path:?}: {:?}", report.diagnostics);
    }
}

const SCRAPS: &[&str] = &[
    "\n",
    "\r",
    "\t",
    " ",
    "---\n",
    "...\n",
    "- ",
    ": ",
    "? ",
    "#",
    "{",
    "}",
    "[",
    "]",
    ",",
    "\"",
    "'",
    "\\",
    "|\n",
    "&a ",
    "*a",
    "<<: ",
    "!!int ",
    "{{",
    "${",
    "```\n",
    "<<EOF\n",
    "> ",
    "\u{a0}",
    "“",
    "\u{feff}",
    "é",
    "😀",
    "items:\n",
    "9223372036854775807",
    "null",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_gives_findings_that_lie_in_it(damage in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, prop::sample::select(SCRAPS)), 1..8)) {
        let mut text: Vec<char> = (two_policies() + &request("required: {counters: {a: {}}}") + &server("a", "Ready", "n1")).chars().collect();
        for (at, length, scrap) in damage {
            let at = at.index(text.len());
            text.splice(at..text.len().min(at + length), scrap.chars());
        }
        let text = String::from_iter(text);
        let lines = text.split(['\r', '\n']).count() as u32;
        for finding in report_of(&[file(&text), [allocsim::File::read("quick", scenario("trials: 0"))]].concat()).diagnostics {
            prop_assert!((1, 1) <= (finding.line, finding.column) && finding.end_line <= lines);
            prop_assert!((finding.line, finding.column) <= (finding.end_line, finding.end_column));
        }
    }
}
