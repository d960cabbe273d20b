//! What a change does to objects that it is not about, and what the export leaves open about a manifest.

use allocsim::Verdict::{Fails, Holds, Unknown};
use allocsim::workbench::scrub::{Extent, scrub};

use crate::clusters::*;
use crate::support::*;

const CANNOT_TELL: &str = "Cannot tell what the change does";

fn export(live: &str) -> String {
    nodes("a1 b1", 4) + &exported(live) + &running()
}

fn annotated(text: &str, annotations: &str) -> String {
    text.replacen("metadata: {", &format!("metadata: {{annotations: {{{annotations}}}, "), 1)
}

fn service(selector: &str) -> String {
    object("v1", "Service", "name: front", &format!("spec: {{selector: {{{selector}}}}}"))
}

#[test]
fn a_service_that_loses_its_pods_fails_the_change() {
    let lost = "After the change, the Service `front` selects no pod.";
    let cluster = export(&web(2, "")) + &exported(&service("app: web"));
    assert_headline(&(cluster.clone() + &service("app: wbe")), Fails, lost);
    assert_headline(&(cluster + &service("app: cart") + &web(1, "").replace("web", "cart")), Holds, "cart");

    let labelled = |text: &str, more: &str| text.replace("labels: {app: web", &format!("labels: {{{more}, app: web"));
    let selecting = |selector| {
        let live = nodes("a1 b1", 4) + &exported(&labelled(&web(2, ""), "tier: a")) + &exported(&service(selector));
        live + &labelled(&running(), "tier: a, role: leader") + &labelled(&web(2, ""), "tier: b")
    };
    assert_headline(&selecting("tier: a"), Fails, lost);
    // Something sets that label on running Pods. A Service that selects nothing today loses nothing.
    for selector in ["role: leader", "tier: none"] {
        assert_headline(&selecting(selector), Holds, "web: The update completes");
    }
}

#[test]
fn a_version_that_is_gone_fails_the_change_and_leaves_the_answers_sure() {
    let with = |version| export(&web(2, "")) + &web(3, "") + &object(version, "PodDisruptionBudget", "name: b", "");
    assert_headline(&with("policy/v1beta1"), Fails, "Kubernetes no longer serves the kind PodDisruptionBudget");
    assert_eq!(verdict(&with("policy/v1beta1"), "", FITS), "holds");
    assert_headline(&with("policy/v1"), Holds, "web");
    assert_headline(&with("example.com/v1beta1"), Holds, "web");
}

#[test]
fn what_a_sidecar_s_webhook_goes_by_is_a_doubt() {
    let with = |annotation: &str| web(2, "").replace("{labels:", &format!("{{annotations: {{{annotation}}}, labels:"));
    let sized = with("sidecar.istio.io/proxyCPU: '4'");
    assert_eq!(verdict(&(export(&web(2, "")) + &sized), "", FITS), "unknown injected-requests");
    assert_eq!(verdict(&(export(&sized) + &sized.replace("image: app", "image: next")), "", FITS), "holds");
    assert_eq!(verdict(&(export(&web(2, "")) + &with("team: red")), "", FITS), "holds");

    let namespace = |labels: &str| object("v1", "Namespace", &format!("name: default, labels: {{{labels}}}"), "");
    let cluster = export(&web(2, "")) + &exported(&namespace(""));
    assert_headline(&(cluster.clone() + &namespace("istio-injection: enabled")), Unknown, CANNOT_TELL);
    assert_headline(&(cluster + &namespace("team: red")), Holds, "No workload");
}

#[test]
fn a_doubt_that_a_new_quota_raises_is_the_change_s() {
    let full = quota("count/replicasets.apps: 1", "");
    assert_headline(&(export(&web(2, "")) + &full), Unknown, CANNOT_TELL);
    assert_headline(&(export(&web(2, "")) + &exported(&full) + &full + &service("app: web")), Holds, "No workload");
}

#[test]
fn an_omitted_field_that_may_go_is_a_doubt_for_its_recipient_too() {
    const HELM: &str = "meta.helm.sh/release-name: shop";
    const RECORD: &str = "kubectl.kubernetes.io/last-applied-configuration: '{}'";
    let (tolerant, uncounted) =
        (web(2, "tolerations: [{key: db, operator: Exists}]"), web(2, "").replace("replicas: 2", ""));
    for (live, manifest, wanted) in [
        (annotated(&web(2, ""), HELM), uncounted.clone(), Unknown),
        (annotated(&web(2, ""), HELM) + &exported(&pod_autoscaler("web", 2)), uncounted.clone(), Holds),
        (annotated(&web(2, ""), RECORD), uncounted, Holds),
        (tolerant.clone(), web(2, ""), Unknown),
        (tolerant.clone(), web(2, "tolerations: null"), Holds),
        (annotated(&tolerant, RECORD), web(2, ""), Holds),
        (annotated(&tolerant, "argocd.argoproj.io/tracking-id: shop"), web(2, ""), Holds),
    ] {
        let text = export(&live) + &manifest;
        assert_headline(&text, wanted, "");
        assert_headline(&scrub(&file(&text), None, Extent::Needed).stored.to_yaml(), wanted, "");
    }
    let accepted = export(&tolerant) + &web(2, "") + &scenario("allow: [field-may-go]");
    assert_headline(&accepted, Holds, "Nothing that is simulated changes.");
}

#[test]
fn a_daemon_set_that_leaves_every_node_is_no_yes() {
    let pods = running().replace("ReplicaSet, name: web-5d8f", "DaemonSet, name: web");
    let on =
        |zone: &str| workload("DaemonSet", "web", "", &format!("{} nodeSelector: {{{ZONE}: {zone}}}", requesting("1")));
    assert_eq!(on_nodes(&(pods.clone() + &on("a")), FITS), "holds");
    assert_eq!(on_nodes(&(pods + &on("mistyped")), FITS), "unknown runs-nowhere");
}

/// `web` runs on `a1` and `b1`, and no other node has room for it. `cart` has no replica yet.
fn large() -> String {
    let names = Vec::from_iter((0..1100).map(|at| format!("c{at}")));
    let agent = exported(&workload("DaemonSet", "agent", "", &requesting("1m")));
    export(&web(2, "")) + &nodes(&names.join(" "), 1) + &agent + &exported(&cart(0))
}

fn cart(replicas: usize) -> String {
    workload("Deployment", "cart", &format!("replicas: {replicas}"), &requesting("2"))
}

#[test]
fn in_a_large_cluster_the_updates_that_a_change_may_stop_are_tried() {
    let hangs = "web: Both replicas are running, but an update hangs";
    let both = "The change gets 2 workloads into trouble: 2 have an update that can hang.";
    let tainted = |name| node(name, 4).replace("status:", "spec: {taints: [{key: k, effect: NoSchedule}]}, status:");
    let live_nodes = large()
        .replace("metadata: {name: a1", "metadata: {uid: a, name: a1")
        .replace("metadata: {name: b1", "metadata: {uid: b, name: b1");
    for (change, wanted, start) in [
        (large() + &quota("pods: 9999", ""), Holds, "No workload fits"),
        (large() + &quota("pods: 1104", ""), Fails, hangs),
        (large() + &cart(1), Holds, "cart"),
        (large() + &cart(2), Fails, both),
        (large() + &exported(&quota("pods: 1105", "")) + &cart(1), Fails, both),
        (live_nodes + &tainted("a1") + &tainted("b1"), Fails, hangs),
    ] {
        assert_headline(&change, wanted, start);
    }
}

#[test]
fn in_a_large_cluster_a_dropped_label_stops_the_update_of_the_pods_that_must_be_near_it() {
    let near = apart(ZONE).replace("podAntiAffinity", "podAffinity").replace("app: web", "tier: a");
    let of_db = |text: String| text.replace("labels: {app: web", "labels: {tier: a, app: db").replace("web", "db");
    let db = of_db(web(1, ""));
    let live = large().replace(&exported(&web(2, "")), &exported(&web(2, &near)));
    let live = live.replace(&running(), &(own_pod("p", "a1", &near) + &own_pod("q", "b1", &near)));
    let cluster = live + &exported(&db) + &of_db(own_pod("r", "a1", ""));
    assert_headline(
        &(cluster + &db.replace("tier: a", "tier: b")),
        Fails,
        "web: Both replicas are running, but an update",
    );
}
