//! What a change does to objects that it is not about, and what the export leaves open about a manifest.

use allocsim::Verdict::{Fails, Holds, Unknown};
use allocsim::workbench::scrub::{ScrubScope, scrub};
use allocsim::{Code, analyze};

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
    let lost = "After the change, the Service `front` selects no Ready pod.";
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
    let with = |version| export(&web(2, "")) + &web(3, "") + &object(version, "Ingress", "name: b", "");
    assert_headline(&with("networking.k8s.io/v1beta1"), Fails, "Kubernetes no longer serves the kind Ingress");
    let budget = object("policy/v1beta1", "PodDisruptionBudget", "name: b", "");
    assert_headline(&(with("networking.k8s.io/v1") + &budget), Fails, "No cluster since Kubernetes 1.25 serves");
    assert_eq!(verdict(&with("networking.k8s.io/v1beta1"), "", FITS), "holds");
    let cron_job = object("batch/v1beta1", "CronJob", "name: c", "");
    assert_headline(&(with("networking.k8s.io/v1") + &cron_job), Fails, "No CronJob is served");
    assert_headline(&with("networking.k8s.io/v1"), Holds, "web");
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
        assert_headline(&scrub(&file(&text), None, ScrubScope::Needed).stored.to_yaml(), wanted, "");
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
    let both = "After the change, web and cart have an update that can hang.";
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

#[test]
fn a_service_goes_by_the_pods_that_there_are_in_the_end() {
    let lost = "After the change, the Service";
    let green = exported(&web(0, "").replace("web", "green"));
    let switched = export(&web(2, "")) + &green + &exported(&service("app: web")) + &service("app: green");
    assert_headline(&switched, Fails, lost);
    let stopped = export(&web(2, "")) + &exported(&service("app: web")) + &web(0, "");
    assert_headline(&stopped, Fails, "web: No replica is asked for");

    let set = |spec: &str, version: &str| {
        workload("StatefulSet", "web", spec, &requesting("1"))
            .replace("labels: {app", &format!("labels: {{v: {version}, app"))
    };
    let pod = |ordinal: usize| {
        let labels = format!("v: a, statefulset.kubernetes.io/pod-name: web-{ordinal}");
        own_pod(&format!("web-{ordinal}"), "a1", "")
            .replace("ReplicaSet, name: web-5d8f", "StatefulSet, name: web")
            .replace("pod-template-hash: 5d8f", &labels)
    };
    let selecting = |selector| {
        nodes("a1 b1", 4) + &exported(&set("replicas: 2", "a")) + &pod(0) + &pod(1) + &exported(&service(selector))
    };
    let held = set("replicas: 2, updateStrategy: {rollingUpdate: {partition: 2}}", "b");
    assert_headline(&(selecting("v: a") + &held + &service("v: b")), Fails, lost);
    assert!(analyze(&(selecting("v: a") + &held)).diagnostics.iter().all(|own| own.code != Code::ServiceLosesPods));
    let scaled = |name| selecting(name) + &set("replicas: 1", "a");
    assert_headline(&scaled("statefulset.kubernetes.io/pod-name: web-1"), Fails, lost);
    assert_headline(&scaled("statefulset.kubernetes.io/pod-name: web-0"), Holds, "web");
}

#[test]
fn a_quota_refuses_a_service() {
    let of_type = |name: &str| service("app: web").replace("spec: {", &format!("spec: {{type: {name}, "));
    let under = |hard: &str, used: &str| export(&web(2, "")) + &exported(&quota(hard, used));
    let refused = "The Service `front` is refused, because the quota `team`";
    assert_headline(&(under("services: 2", "services: 2") + &of_type("ClusterIP")), Fails, refused);
    assert_headline(&(under("services: 3", "services: 2") + &of_type("ClusterIP")), Holds, "No workload");
    let live = under("services: 1, services.loadbalancers: 0", "services: 1") + &exported(&of_type("ClusterIP"));
    assert_headline(&(live.clone() + &of_type("LoadBalancer")), Fails, refused);
    assert_headline(&(live + &of_type("NodePort")), Holds, "No workload");

    for (spec, wanted) in [
        ("NodePort, ports: [{port: 80}]", Holds),
        ("NodePort, ports: [{name: a, port: 80}, {name: b, port: 81}]", Fails),
        ("LoadBalancer, ports: [{name: a, port: 80}, {name: b, port: 81}]", Fails),
        (
            "LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{name: a, port: 80}, {name: b, port: 81}]",
            Holds,
        ),
    ] {
        let text = under("services.nodeports: 1", "") + &of_type(spec);
        assert_headline(&text, wanted, "");
        assert_headline(&scrub(&file(&text), None, ScrubScope::Needed).stored.to_yaml(), wanted, "");
    }
}

#[test]
fn a_first_sidecar_is_a_doubt_unless_it_is_declined() {
    let cluster = exported(&node("a1", 4)) + &own_pod("p", "a1", "").replace("web", "api");
    let meshed = object("v1", "Namespace", "name: default, labels: {istio-injection: enabled}", "");
    let saying = |value: &str| {
        web(1, "").replace("{labels:", &format!("{{annotations: {{linkerd.io/inject: {value}}}, labels:"))
    };
    for (change, wanted) in [
        (web(1, ""), "holds"),
        (saying("enabled"), "unknown injected-requests"),
        (meshed.clone() + &web(1, ""), "unknown injected-requests"),
        (meshed + &saying("disabled"), "holds"),
    ] {
        let sent = scrub(&file(&(cluster.clone() + &change)), None, ScrubScope::Needed).stored.to_yaml();
        assert_eq!(verdict(&sent, "", "allReplicasFit: {name: web}"), wanted, "{change}");
    }
}

#[test]
fn a_namespace_s_labels_may_go_or_be_refused() {
    let namespace = |labels: &str| object("v1", "Namespace", &format!("name: default, labels: {{{labels}}}"), "");
    let released = |labels: &str| {
        let live = object(
            "v1",
            "Namespace",
            &format!("name: default, labels: {{{labels}}}"),
            "spec: {finalizers: [kubernetes]}",
        );
        annotated(&live, "meta.helm.sh/release-name: shop")
    };
    let by_team = apart(HOSTNAME).replace("app: web}}", "app: db}}, namespaceSelector: {matchLabels: {team: red}}");
    for (labels, rules, wanted) in [
        ("pod-security.kubernetes.io/enforce-version: v1.21", "", Unknown),
        ("team: red", "", Holds),
        ("team: red", &by_team, Unknown),
    ] {
        let text = export(&web(2, rules)) + &exported(&released(labels)) + &namespace("");
        let start = if wanted == Holds { "Nothing that is simulated changes." } else { CANNOT_TELL };
        assert_headline(&text, wanted, start);
        assert_headline(&scrub(&file(&text), None, ScrubScope::Needed).stored.to_yaml(), wanted, start);
    }
    let labelled = |label: &str| {
        export(&web(2, "")) + &exported(&namespace("")) + &namespace(&format!("pod-security.kubernetes.io/{label}"))
    };
    for label in ["enforce: Restricted", "warn-version: '1.30'"] {
        assert_headline(&labelled(label), Fails, "Namespace default cannot be applied");
    }
    assert_headline(&labelled("enforced: baseline"), Holds, "No workload");
}

#[test]
fn a_variable_s_name_has_no_equals_sign() {
    let with = |name: &str| web(2, "").replace("image: app,", &format!("image: app, env: [{{name: '{name}'}}],"));
    assert_headline(&(export(&web(2, "")) + &with("LEVEL=debug")), Fails, "Deployment web cannot be applied");
    assert_headline(&(export(&web(2, "")) + &with("1 odd.name")), Holds, "web");
}

#[test]
fn in_a_large_cluster_a_spare_node_may_be_lost_in_one_zone_alone() {
    let rules = spread(ZONE, "") + "nodeSelector: {pool: web},";
    let pooled = |name: &str, cpu| node(name, cpu).replace("labels: {", "labels: {pool: web, ");
    let pods = ["a1", "b1"].map(|node| own_pod(node, node, &rules)).concat();
    let others = Vec::from_iter((0..1100).map(|at| format!("c{at}")));
    let cluster = [pooled("a1", 1), pooled("b1", 1), exported(&pooled("a2", 4)), exported(&pooled("b2", 4))].concat()
        + &nodes(&others.join(" "), 1)
        + &exported(&workload("DaemonSet", "agent", "", "containers: [{name: a, image: a}]"))
        + &exported(&web(2, &rules))
        + &pods;
    let cordoned = |name| object("v1", "Node", &format!("name: {name}"), "spec: {unschedulable: true}");
    let is_tried = |change: String| {
        analyze(&(cluster.clone() + &change))
            .scheduling
            .iter()
            .any(|entry| entry.name == "web" && entry.update.is_some())
    };
    assert_eq!(
        [service("app: web"), cordoned("a2"), cordoned("a2") + &cordoned("b2")].map(is_tried),
        [false, true, true]
    );
}
