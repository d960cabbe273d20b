//! Pastes that kubectl refuses: what is repaired, what is said about it, and what never is.

use allocsim::{Code, analyze, decode};
use proptest::prelude::*;

use crate::support::*;

fn indented(text: &str, margin: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}\n")).collect()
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
        ("Error from server (Forbidden): nodes is forbidden\n", ""),
        ("\u{200b}", ""),
        ("[me@box games]$ cat a.yaml\n", "me@box games % "),
        ("```\n", "```\n- a point\n  that goes on\n"),
        ("NAME: r\nUSER-SUPPLIED VALUES:\nkind: x\nHOOKS:\nMANIFEST:\n---\n", "\nNOTES:\n  kind: y\nspec: z\n"),
    ];
    let altered = [
        format!("\tcat <<-END\n{}\tEND\n", indented(&clean, "\t")),
        format!("$ cat << \"EOT\"\n{}> EOT\n", indented(&clean, "> ")),
        format!("1. Apply\n\n   ```\n{}   ```\n2. Wait\n", indented(&clean, "   ")),
        clean.replace('\n', "\r"),
        format!("--- # note\n{clean}").replace('\n', "\r"),
        clean.replace("weight: ", "weight: \u{a0}"),
        clean.replace("  ", "\u{a0} "),
        clean.replace("  ", " \u{a0}"),
        indented(&clean, "  ").replace(' ', "\u{a0}"),
        clean.replace("GameServerAllocationPolicy", "“GameServerAllocationPolicy”"),
    ];
    for text in wrapped.iter().map(|(above, below)| format!("{above}{clean}{below}")).chain(altered) {
        let report = analyze(&text);
        let mut codes: Vec<Code> = report.diagnostics.iter().map(|finding| finding.code).collect();
        codes.dedup();
        assert_eq!(codes, [Code::Repaired], "{text}");
        assert_eq!(report.routing[0].summary, "eu serves 50% of requests and us 50%.", "{text}");
    }
}

fn dry_run(namespace: &str, manifests: &str, notes: &str) -> String {
    format!("NAME: r\nNAMESPACE: {namespace}\nHOOKS:\nMANIFEST:\n---\n{manifests}\n{notes}")
}

#[test]
fn helms_notes_end_at_the_next_dry_run_and_at_the_closing_fence() {
    let us = POLICY.replace("eu", "us");
    for notes in ["", "NOTES:\nNAME: is its name. Try:\n$ helm status r\n"] {
        let first = dry_run("default", POLICY, notes);
        let second = dry_run("default", &us, notes);
        for text in [
            format!("{first}{second}"),
            format!("{first}$ helm install --dry-run\n{second}"),
            format!("```\n{first}```\nAnd:\n```\n{us}```\n"),
            format!("```\n{POLICY}```\nAnd:\n```\n{second}```\n"),
        ] {
            let report = analyze(&text);
            assert_eq!(names(&report), ["eu", "us"], "{text}");
            assert!(report.diagnostics.iter().all(|finding| finding.code == Code::Repaired), "{text}");
        }
    }
}

#[test]
fn what_a_repair_costs_is_pointed_out() {
    let us = POLICY.replace("eu", "us");
    let headless = us.lines().skip(2).collect::<Vec<_>>().join("\n");
    let beyond_repairs = |text: &str| {
        let findings = analyze(text).diagnostics.into_iter().filter(|finding| finding.code != Code::Repaired);
        Vec::from_iter(findings.map(|finding| (finding.code, finding.line)))
    };
    assert_eq!(beyond_repairs(&dry_run("default", POLICY, &format!("NOTES:\n---\n{us}"))), [(Code::SkippedObject, 22)]);
    assert_eq!(beyond_repairs(&dry_run("default", POLICY, &format!("NOTES:\n{}", indented(&us, "  ")))), []);
    assert_eq!(
        beyond_repairs(&format!("{us}$ helm install --dry-run\n{}", dry_run("default", POLICY, ""))),
        [(Code::SkippedObject, 1)]
    );
    assert_eq!(beyond_repairs(&format!("```\n{POLICY}```\n```\n{headless}\n```\n")), [(Code::SkippedObject, 17)]);
    assert_eq!(beyond_repairs(&dry_run("games", POLICY, "")), [(Code::NotSimulated, 2)]);
}

#[test]
fn a_paste_beyond_repair_names_its_cause() {
    for (text, cause) in [
        (format!("```{POLICY}```\n"), "needs a line of its own"),
        ("NAME: r\nMANIFEST:\n\nNOTES:\nThank you\n".to_owned(), "Helm rendered no manifest"),
    ] {
        let findings = analyze(&text).diagnostics;
        assert!(findings.iter().any(|finding| finding.message.contains(cause)), "{findings:?}");
    }
}

#[test]
fn a_non_breaking_indent_is_repaired_where_unknown_keys_pass() {
    let text = "apiVersion: allocation.agones.dev/v1\nkind: GameServerAllocation\nspec:\n \u{a0}required:\n    matchLabels: {a: b}";
    assert_eq!(analyze(text).allocations[0].clauses, ["state Ready", "a=b"]);
}

#[test]
fn each_skipped_line_is_named() {
    let findings = analyze(&format!("Run this:\n\n$ kubectl apply -f - <<EOF\n{POLICY}EOF\n\n")).diagnostics;
    let named: Vec<_> = findings.iter().map(|note| (note.line, note.end_line, note.message.as_str())).collect();
    assert_eq!(
        named,
        [
            (1, 3, "Lines 1 to 3 were skipped, as text around the manifests."),
            (17, 17, "Line 17 was skipped, as text around the manifests.")
        ]
    );
}

#[test]
fn curly_quotes_around_one_value_stay_in_a_repaired_paste() {
    let report = analyze(&format!("```\n{}```\n", POLICY.replace("clusterName: eu", "clusterName: “eu”")));
    assert_eq!(report.routing[0].order, ["“eu”"]);
}

#[test]
fn other_encodings_and_layouts_give_the_clean_report() {
    let clean = two_policies();
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(unit).collect();
    let latin1 = [&b"# Z\xfcrich"[..], clean.replacen("api", "\napi", 1).as_bytes()].concat();
    let texts = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', " \n"),
        clean.replace("  ", "    "),
    ];
    for bytes in
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1].into_iter().chain(texts.map(String::into_bytes))
    {
        let report = analyze(&decode(bytes));
        assert_eq!((&report.routing[0].clusters, report.diagnostics.len()), (&analyze(&clean).routing[0].clusters, 0));
    }
}

const STRAY_LINES: &[&str] = &[
    "ops@example.com owns this bound",
    "$ kubectl get pods",
    "kubectl apply this first",
    "cat <<EOF",
    "EOF",
    "~/games ❯",
    "a/b created",
];

proptest! {
    #![proptest_config(seeded(300))]

    /// The list ends in `kind`, as kubectl prints it.
    #[test]
    fn a_stray_line_inside_an_object_is_an_error(stray in prop::sample::select(STRAY_LINES), at: prop::sample::Index, is_list: bool, is_fenced: bool) {
        let item = indented(POLICY, "  ").replacen("  ", "- ", 1);
        let text = if is_list { format!("apiVersion: v1\nitems:\n{item}{item}kind: List\n") } else { POLICY.to_owned() };
        let mut lines: Vec<&str> = text.lines().collect();
        lines.insert(1 + at.index(lines.len() - 1), stray);
        let fence = if is_fenced { "```" } else { "" };
        let report = analyze(&format!("{fence}\n{}\n{fence}\n", lines.join("\n")));
        prop_assert!(report.has_errors(), "{:?}", report.diagnostics);
    }
}
