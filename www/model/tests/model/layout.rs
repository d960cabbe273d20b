//! Which tabs an embed offers, and which findings stand beside an answer.

use allocsim_model::{Excerpt, View, bearing, examples};

fn example(id: &str) -> &'static str {
    examples::all().find(|example| example.id == id).unwrap().text
}

#[test]
fn an_unknown_view_or_figure_is_named() {
    let histogram = Excerpt::read("", "histogram").unwrap();
    assert_eq!([View::Routing, View::Fleet].map(|view| histogram.figure(Some(view))), [Some("histogram"), None]);
    assert_eq!(Excerpt::read("Failover, affinity", ""), Excerpt::read("rehearse merge", ""));
    assert!(Excerpt::read("routing pie", "").unwrap_err().starts_with("There is no view `pie`"));
    assert!(Excerpt::read("", "pie").unwrap_err().starts_with("There is no figure `pie`"));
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
        let findings = bearing::findings(&report, view, Some(index));
        let mut names: Vec<&str> = findings.iter().filter_map(|finding| finding.name.as_deref()).collect();
        names.dedup();
        names
    };
    assert_eq!(names(View::Routing, 0), ["bad", "standby"]);
    assert_eq!([names(View::Merge, 0), names(View::Merge, 1)], [vec![], vec!["odd"]]);
}
