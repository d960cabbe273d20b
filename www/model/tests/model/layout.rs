//! Which tabs an embed offers, and which findings stand beside an answer.

use allocsim_model::{EmbedScope, View, examples, related};

fn example(id: &str) -> &'static str {
    examples::all().find(|example| example.id == id).unwrap().text
}

#[test]
fn an_unknown_view_or_figure_is_named() {
    let histogram = EmbedScope::read("", "histogram").unwrap();
    assert_eq!([View::Routing, View::Fleet].map(|view| histogram.figure(Some(view))), [Some("histogram"), None]);
    assert_eq!(EmbedScope::read("Failover, affinity", ""), EmbedScope::read("rehearse merge", ""));
    assert!(EmbedScope::read("routing pie", "").unwrap_err().starts_with("There is no view `pie`"));
    assert!(EmbedScope::read("", "pie").unwrap_err().starts_with("There is no figure `pie`"));
}

#[test]
fn each_name_in_a_stored_link_opens_its_view() {
    let stored = "timeline plan forecast routing rehearse overflow allocation federation change merge placement drain \
        fleet servers compare";
    for name in stored.split(' ') {
        assert_eq!(View::named(name).map(View::name), Some(name));
    }
}

#[test]
fn a_finding_bears_on_its_own_entry_only() {
    let pod = |name: &str, rules: &str| {
        format!(
            "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, spec: {{containers: [{{name: a, image: a}}], {rules}}}}}\n"
        )
    };
    let broken_policy = "---\n{apiVersion: multicluster.agones.dev/v1, kind: GameServerAllocationPolicy, metadata: {name: bad}, spec: {}}\n";
    let text =
        [example("zero-weight"), &pod("good", ""), &pod("odd", "tolerations: [{operator: Maybe}]"), broken_policy]
            .concat();
    let report = allocsim::analyze(&text);
    let names = |view, index| {
        let findings = related::findings(&report, view, Some(index));
        let mut names: Vec<&str> = findings.iter().filter_map(|finding| finding.name.as_deref()).collect();
        names.dedup();
        names
    };
    assert_eq!(names(View::Routing, 0), ["bad", "standby"]);
    assert_eq!([names(View::Affinity, 0), names(View::Affinity, 1)], [vec![], vec!["odd"]]);
}

#[test]
fn a_fleet_is_shown_with_its_own_pending_pods() {
    let pending = |text: &str| {
        let report = allocsim::analyze(text);
        let findings = related::findings(&report, View::Fleet, Some(0));
        findings.iter().filter(|finding| finding.code == allocsim::Code::PendingReplicas).count()
    };
    let stuck_pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {nodeSelector: {a: b}, containers: [{name: a, image: a}]}}\n";
    assert_eq!(pending(&[example("cpu-runs-out"), stuck_pod].concat()), 1);
    assert_eq!(pending(&[example("two-fleets"), stuck_pod].concat()), 0);
}

#[test]
fn a_peak_that_does_not_fit_is_told_once_in_each_view_of_its_fleet() {
    let timeline = "---\n{apiVersion: allocsim/v1, kind: Scenario, spec: {timeline: {arrivals: [{perMinute: 1}]}}}\n";
    let report = allocsim::analyze(&[example("cpu-runs-out"), timeline].concat());
    let fleet = report.scheduling.iter().position(|entry| entry.kind == "Fleet");
    let is_beside = |view, index| {
        related::findings(&report, view, index).iter().any(|finding| finding.code == allocsim::Code::PeakDoesNotFit)
    };
    assert!(is_beside(View::Placement, fleet) && is_beside(View::Fleet, Some(0)));
    assert!(!is_beside(View::Timeline, Some(0)), "its headline has it");
}

#[test]
fn a_routing_is_shown_with_the_timelines_that_use_its_clusters() {
    let elsewhere = example("weighted-split").replace("metadata:\n", "metadata:\n  namespace: other\n");
    let request = "---\n{apiVersion: allocation.agones.dev/v1, kind: GameServerAllocation, metadata: {namespace: other}, \
        spec: {multiClusterSetting: {enabled: true}}}";
    let report = allocsim::analyze(&[example("launch-day"), "---\n", &elsewhere, request].concat());
    let shown = report.routing.iter().map(|routing| (&*routing.namespace, related::timelines(&report, routing).len()));
    assert_eq!(Vec::from_iter(shown), [[("default", 2); 4].as_slice(), &[("other", 0)]].concat());
}
