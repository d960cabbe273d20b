//! A manifest beside an export may ask for more than the Pods that run.

use allocsim::{Code, analyze};

use crate::clusters::*;
use crate::support::verdict;

/// Two Nodes of 4 CPUs, each with a Pod of `web` that requests one.
fn export() -> String {
    nodes("a1 a2", 4) + &own_pod("p", "a1", "") + &own_pod("q", "a2", "")
}

fn asking_for(cpu: &str, spec: &str) -> String {
    workload("Deployment", "web", &format!("replicas: 2, {spec}"), &requesting(cpu))
}

#[test]
fn running_pods_are_no_yes_for_a_template_that_does_not_fit() {
    let tainted = |text: String| text.replace("status:", "spec: {taints: [{key: db, effect: NoSchedule}]}, status:");
    let port = requesting("1").replace("image: app", "image: app, ports: [{containerPort: 80, hostPort: 80}]");
    let crowded = node("a1", 4) + &own_pod("p", "a1", "") + &own_pod("q", "a1", "");
    for (text, updated) in [
        (export() + &asking_for("5", ""), 0),
        (export() + &web(2, "nodeSelector: {disk: ssd}"), 0),
        (export() + &web(2, &apart(ZONE)), 0),
        (export() + &web(2, &spread("rack", "")), 0),
        (tainted(export()) + &asking_for("2", ""), 0),
        (crowded + &workload("Deployment", "web", "replicas: 2", &port), 1),
    ] {
        let report = analyze(&text);
        let entry = &report.scheduling[0];
        assert!(entry.summary.starts_with("The update hangs"), "{}\n{text}", entry.summary);
        assert!(report.diagnostics.iter().any(|finding| finding.code == Code::TemplateDoesNotFit));
        assert_eq!(entry.update.as_ref().map(|update| (update.updated, update.fix)), Some((updated, None)), "{text}");
        assert!(entry.placement.as_ref().unwrap().headroom.is_none());
        assert_eq!([UPDATES, FITS].map(|item| expecting(&text, item).0), [false, updated > 0], "{text}");
    }
}

#[test]
fn the_old_pods_give_up_their_room() {
    let text = export() + &asking_for("4", "strategy: {type: Recreate}");
    let renewal = placement(&text).renewal.unwrap();
    assert_eq!((renewal.replaced, renewal.waiting), (2, 0));
    for item in ["allReplicasFit: {}", "updateCompletes: {}"] {
        assert_eq!(verdict(&text, "", item), "holds");
    }
    assert!(entry(&(export() + &asking_for("4", ""))).update.unwrap().hangs);
}

#[test]
fn templates_that_grow_together_compete() {
    let other = |text: String| text.replace("web", "api");
    let pods = node("a1", 4) + &own_pod("p", "a1", "") + &other(own_pod("q", "a1", ""));
    let grown = workload("Deployment", "web", "strategy: {type: Recreate}", &requesting("3"));
    assert_eq!(verdict(&(pods.clone() + &grown), "", UPDATES), "holds");
    assert_eq!(verdict(&(pods + &grown + &other(grown.clone())), "", UPDATES), "fails");
}

#[test]
fn a_sidecar_or_a_cordon_is_no_change() {
    let cordon = "spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}";
    for text in [
        export() + &web(2, ""),
        export().replace(
            "}}}], nodeName",
            "}}}, {name: proxy, image: proxy, resources: {requests: {cpu: 100m}}}], nodeName",
        ) + &web(2, ""),
        export().replace("status:", &format!("{cordon}, status:")) + &web(2, ""),
    ] {
        assert_eq!(placement(&text).renewal, None, "{text}");
    }
}

#[test]
fn recreate_is_offered_only_if_it_completes() {
    let cordoned = export().replace("status:", "spec: {unschedulable: true}, status:");
    for spec in ["", "strategy: {type: Recreate}"] {
        let update = entry(&(cordoned.clone() + &asking_for("1", spec))).update.unwrap();
        assert!(update.hangs && update.fix.is_none(), "{update:?}");
    }
}
