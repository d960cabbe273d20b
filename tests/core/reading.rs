//! What people paste: each reading code on its text, and the fixes on offer.

use allocsim::workbench::Edit;
use allocsim::{Code, analyze};
use proptest::prelude::*;

use crate::support::*;

/// Each is a replacement in the policy, and the one finding that it brings.
const FAULTS: &[(&str, &str, &str)] = &[
    ("  weight: 10", "\tweight: 10", "syntax \t"),
    ("  weight: 10", "  \tweight: 10", "syntax \t"),
    ("  weight: 10", "\t\n  weight: 10", "syntax \t"),
    ("spec:\n", "spec:\n  \t# note\n", "syntax \t"),
    ("- eu", "-\teu", "syntax \t"),
    ("secretName: client", "secretName: |\n      \tclient", "syntax \t"),
    ("  weight: 10", "<<<<<<< HEAD\n  weight: 10\n=======\n  weight: 5\n>>>>>>> b", "syntax <<<<<<< HEAD"),
    ("clusterName: eu", "clusterName: z\u{fffd}rich # \u{fffd}", "damaged-text clusterName: z\u{fffd}rich"),
    (
        "name: eu",
        "name: eu\n  creationTimestamp: 2026-13-01T00:00:00Z",
        "invalid-value creationTimestamp: 2026-13-01T00:00:00Z",
    ),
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
fn a_field_at_the_wrong_level_is_not_passed_over() {
    let deployment = |rest| object("apps/v1", "Deployment", "name: a", rest);
    for text in [
        deployment("slip: {}, spec: {}"),
        deployment("spec: {slip: {}}"),
        deployment("spec: {template: {slip: {}}}"),
        deployment("spec: {template: {metadata: {slip: {}}}}"),
        deployment("spec: {template: {spec: {slip: {}}}}"),
        object("v1", "Pod", "name: a, slip: {}", "spec: {}"),
        object("v1", "Node", "name: a", "slip: []"),
        object("v1", "Node", "name: a", "spec: {slip: {}}"),
        group("Fleet", "a", "slip: {}"),
        group("Fleet", "a", "").replace("template: {spec: {containers", "template: {slip: {}, spec: {containers"),
    ] {
        let sketch = text.replace("slip", "podAntiAffinity") + &scenario("allow: [incomplete-workload]");
        assert_findings(&sketch, &["ignored-field podAntiAffinity"]);
    }
}

#[test]
fn a_scenario_under_a_made_up_domain_is_an_error() {
    let text = scenario("").replace("allocsim/v1", "allocsim.dev/v1");
    assert!(analyze(&text).diagnostics.iter().any(|finding| finding.code == Code::UnservedVersion));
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
            let edited = Edit::Fix(finding.fix.clone().unwrap()).apply(&file(&text), None).unwrap().remove(0);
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
fn what_kubectl_accepts_is_no_error() {
    for data in [
        "a: [\n1,\n]",
        "a: [\n\t1,\n\t2\n\t]",
        "a: \"x\ny\"",
        "a: \"x\"# note\n  b: [1,# note\n   2]#note",
        "a:\t1\n   \t\n  b: 2\t# note",
        "a: [-f, -]\n  b: {c: -}\n  d: [-, -]",
        "a: \"x\n\ty\"",
        "a: |\n    x\n    \ty",
        "a: |2-\n    \tx\n    y",
        "a: !Ref x",
        "a: |\n    cat <<EOF\n    $ kubectl get\n    ```\n    {{ x }}\n    EOF",
    ] {
        assert_findings(&format!("apiVersion: v1\nkind: Other\ndata:\n  {data}\n"), &[]);
    }
    assert_findings("{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"Other\",\n}\n", &[]);
}

#[test]
fn what_only_our_parser_minds_keeps_its_value_and_its_place() {
    let text = POLICY.replace(":\n    - eu.example.com", r#": [-, "it\'s \\'", -, 7]"#);
    assert_findings(&text, &["wrong-type 7"]);
    let policy = &analyze(&text.replace(", 7", "")).routing[0].tiers[0].members[0].policies[0];
    assert_eq!(policy.endpoints, ["-:443", r"it's \':443", "-:443"]);
}

#[test]
fn a_float_as_a_key_keeps_its_last_digit() {
    let text = scenario("clusters: {0.30000000000000004: {}}");
    assert!(analyze(&text).diagnostics[0].message.contains("`0.30000000000000004`"));
}

#[test]
fn what_is_no_manifest_is_named_for_what_it_is() {
    for (name, text, code, cause) in [
        (
            "a.json",
            "{\"apiVersion\": \"v1\",\n \"kind\": \"Node\"\n \"a\": 1}",
            Code::Syntax,
            "JSON has something else where it needs `,` or `}`",
        ),
        ("a.json", "{\"apiVersion\": \"v1\", \"items\": [{", Code::Syntax, "JSON ends"),
        ("a.txt", "0/3 nodes are available: 3 Insufficient cpu.", Code::NotAManifest, "the Nodes and the Pods"),
        ("a.yaml", "apiVersion: v2\nname: arena\nversion: 0.1.0\n", Code::NotAManifest, "`Chart.yaml`"),
        ("chart/values-prod.yaml", "image: {tag: '{{ .a }}'}\n", Code::NotAManifest, "chart's values"),
        ("input.yaml", "replicaCount: 1\n", Code::NotAManifest, "chart's values"),
        ("kustomization.yaml", "resources: [a.yaml]\n", Code::Kustomization, "patches"),
        (
            "a.yaml",
            "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n",
            Code::Kustomization,
            "patches",
        ),
        ("a.yaml", "apiVersion: v1\nkind: Deployment\n", Code::UnservedVersion, "`apps/v1`"),
        ("a.yaml", "apiVersion: apps/v1\nkind: Deploymnet\n", Code::UnservedVersion, "`Deployment`"),
    ] {
        let findings = report_of(&[allocsim::File::read(name, text)]).diagnostics;
        assert!(matches!(&findings[..], [only] if only.code == code && only.message.contains(cause)), "{findings:?}");
    }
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
