//! No false yes about a workload: what is not simulated makes the verdict unknown, and only where it could matter.

use allocsim::{Verdict, analyze};

use crate::clusters::*;
use crate::evictions::priority_class;
use crate::support::*;

fn resizer(mode: &str) -> String {
    let spec = format!("spec: {{targetRef: {{kind: Deployment, name: web}}, updatePolicy: {{updateMode: '{mode}'}}}}");
    object("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", "name: web", &spec)
}

fn urgent(cpu: &str) -> String {
    workload("Deployment", "urgent", "", &(requesting(cpu) + "priorityClassName: high"))
}

fn claim() -> String {
    object("v1", "PersistentVolumeClaim", "name: data", &format!("spec: {{{DISK}, volumeName: disk}}"))
}

fn rollout() -> String {
    object("argoproj.io/v1alpha1", "Rollout", "name: api", "spec: {template: {spec: {containers: [{name: api}]}}}")
}

fn real_node() -> String {
    exported(&node("c1", 4)).replace("status: {", "status: {nodeInfo: {kubeletVersion: v1.34.3}, ")
}

fn grown_by_karpenter() -> String {
    node("c1", 1).replace("labels: {", "labels: {karpenter.sh/nodepool: general, ")
}

fn with_status(pod: &str, status: &str) -> String {
    pod.replace("spec:", &format!("status: {{conditions: [{{{status}}}]}}, spec:"))
}

#[test]
fn what_could_overturn_a_yes_makes_it_unknown_until_it_is_accepted() {
    let pending = with_status(&own_pod("p", "''", ""), "type: PodScheduled, reason: Unschedulable, message: full");
    let namespace = |metadata: &str| object("v1", "Namespace", &format!("name: default, {metadata}"), "");
    let by_team = apart(HOSTNAME).replace("topologyKey", "namespaceSelector: {matchLabels: {team: a}}, topologyKey");
    for (text, code) in [
        (web(1, "schedulerName: volcano"), "other-scheduler"),
        (web(1, "resourceClaims: [{name: gpu}]"), "device-claims"),
        (web(2, "") + &quota("count/deployments.apps: 4", "count/deployments.apps: 4"), "quota-may-refuse"),
        (exported(&web(2, "")) + &running() + &urgent("4"), "class-not-pasted"),
        (web(2, MOUNT) + &claim(), "shared-volume"),
        (web(1, "") + &rollout(), "other-workload"),
        (
            web(1, "") + &object("example.com/v1", "Database", "name: db", "spec: {instances: 3, resources: {}}"),
            "other-workload",
        ),
        (web(1, "") + &pod_autoscaler("web", 1).replace("/v2", "/v2beta2"), "removed-version"),
        (web(1, "") + &pending, "status-contradicts"),
        (
            web(1, "") + &namespace("annotations: {scheduler.alpha.kubernetes.io/node-selector: a=b}"),
            "namespace-policy",
        ),
        (web(2, &by_team), "namespaces-not-pasted"),
        (web(1, "") + &resizer("Auto"), "injected-requests"),
        (web(1, "") + &object("v1", "Node", "name: c1", ""), "node-size-unknown"),
        (web(1, "") + &exported(&node("c1", 4)), "pods-not-exported"),
        (web(3, "") + &real_node() + &running(), "pods-not-exported"),
    ] {
        let text = nodes("a1 b1", 4) + &text;
        assert_eq!(verdict(&text, "", FITS), format!("unknown {code}"), "{text}");
        let own = analyze(&text).scheduling.remove(0);
        assert_eq!(own.verdict, Verdict::Unknown, "{code}");
        // A long sentence keeps either the question or the doubt.
        let names_doubt = own.summary == format!("Cannot tell: {}.", own.unchecked[0].text);
        assert!(own.summary.starts_with("Cannot tell whether web fits") || names_doubt, "{}", own.summary);
        assert!(own.as_simulated.is_some() && !own.unchecked[0].settled_by.is_empty());
        assert_eq!(verdict(&text, &format!("allow: [{code}]"), FITS), "holds", "{code}");
    }
}

#[test]
fn what_cannot_overturn_a_yes_raises_no_doubt() {
    let budget = object("policy/v1", "PodDisruptionBudget", "name: web", "spec: {minAvailable: 1}");
    for text in [
        web(2, "") + &urgent("1") + &priority_class("high", 1000, ""),
        web(2, "") + &quota("cpu: 3, pods: 10, requests.storage: 0, services: 0", "cpu: 1"),
        web(2, "") + &pod_autoscaler("api", 9),
        web(2, "") + &pod_autoscaler("web", 2),
        web(1, "runtimeClassName: kata, priorityClassName: high"),
        web(2, MOUNT),
        web(2, "") + &budget,
        web(2, "") + &exported(&rollout()),
        web(2, "") + &object("example.com/v1", "MachinePool", "name: pool", "spec: {replicas: 3}"),
        web(3, "")
            + &real_node()
            + &running()
            + &own_pod("dns, namespace: kube-system", "c1", "").replace("uid: dns, namespace: kube-system", "uid: dns"),
        web(2, "") + &grown_by_karpenter(),
        web(2, "") + &resizer("Off"),
        exported(&web(2, "")) + &running() + &web(2, ""),
        exported(&web(2, "schedulerName: volcano")) + &running(),
        exported(&web(2, "")) + &running().replace("cpu: 1", "cpu: 1100m"),
        workload("StatefulSet", "web", CLAIMS, &requesting("1")),
    ] {
        assert_eq!(on_nodes(&text, FITS), "holds", "{text}");
    }
}

#[test]
fn a_failure_stands_unless_a_doubt_could_mend_it() {
    assert_eq!(on_nodes(&(web(9, "") + &quota("pods: 1", "")), FITS), "fails");
    assert_eq!(on_nodes(&web(9, "schedulerName: volcano"), FITS), "unknown other-scheduler");
    assert_eq!(on_nodes(&(web(10, "") + &grown_by_karpenter()), FITS), "unknown node-autoscaler");
    let urgent_web = web(8, "priorityClassName: high") + &own_pod("p", "a1", "").replace("web", "api");
    assert_eq!(on_nodes(&(urgent_web.clone() + &priority_class("high", 1000, "")), FITS), "holds");
    assert_eq!(on_nodes(&urgent_web, FITS), "unknown class-not-pasted");
    assert_eq!(on_nodes(&(urgent_web + &priority_class("high", 1000, "preemptionPolicy: Never")), FITS), "fails");
}

#[test]
fn a_doubt_touches_only_the_questions_that_it_is_about() {
    let crashing = with_status(&own_pod("p", "a1", ""), "type: Ready, status: 'False'") + &own_pod("q", "b1", "");
    let paused = web(2, &apart(ZONE)).replace("replicas: 2", "replicas: 2, paused: true, strategy: {type: Recreate}");
    for (text, wanted) in [
        (exported(&web(2, "")) + &running(), ["holds", "holds", "holds"]),
        (exported(&web(2, "")) + &crashing, ["holds", "holds", "fails"]),
        (exported(&web(2, "")) + &running() + &quota("cpu: 2", "cpu: 2"), ["holds", "fails", "holds"]),
        (
            web(2, &spread(ZONE, "")) + &quota("count/replicasets.apps: 1", ""),
            ["holds", "unknown quota-may-refuse", "holds"],
        ),
        (
            paused + &own_pod("p", "a1", &apart(ZONE)) + &own_pod("q", "b1", &apart(ZONE)),
            ["holds", "unknown update-not-played", "holds"],
        ),
        (web(1, MOUNT) + &claim(), ["holds", "unknown shared-volume", "fails"]),
        (web(2, ""), ["holds", "holds", "unknown spread-not-required"]),
    ] {
        assert_eq!([FITS, UPDATES, SURVIVES].map(|item| on_nodes(&text, item)), wanted, "{text}");
    }
}

#[test]
fn a_pod_s_subdomain_shows_a_changed_service_name() {
    let pod = own_pod("web-0", "a1", "subdomain: old,").replace("ReplicaSet, name: web-5d8f", "StatefulSet, name: web");
    let under = |name| {
        on_nodes(&(workload("StatefulSet", "web", &format!("serviceName: {name}"), &requesting("1")) + &pod), UPDATES)
    };
    assert_eq!(["old", "new"].map(under), ["holds", "fails"]);
}

#[test]
fn a_template_that_fits_nowhere_fails_only_if_it_replaces_the_pods() {
    let pod = own_pod("web-0", "a1", "").replace("ReplicaSet, name: web-5d8f", "StatefulSet, name: web");
    let under = |strategy| {
        let set = workload("StatefulSet", "web", &format!("updateStrategy: {{{strategy}}}"), &requesting("9"));
        on_nodes(&(set + &pod), FITS)
    };
    let verdicts = ["type: RollingUpdate", "type: OnDelete", "rollingUpdate: {partition: 1}"].map(under);
    assert_eq!(verdicts, ["fails", "holds", "holds"]);
}

#[test]
fn only_an_export_shows_that_a_storage_class_is_missing() {
    let class = object("storage.k8s.io/v1", "StorageClass", "name: fast", "provisioner: disk");
    let beside = |class: &str| on_nodes(&(workload("StatefulSet", "web", CLAIMS, &requesting("1")) + class), FITS);
    assert_eq!([beside(&class), beside(&exported(&class))], ["unknown class-not-pasted", "fails"]);
}

#[test]
fn running_pods_show_a_changed_rule_selector_or_claim_without_their_workload() {
    let pods = |rules: &str| own_pod("p", "a1", rules) + &own_pod("q", "b1", rules);
    let keyed = spread(ZONE, "matchLabelKeys: [pod-template-hash]");
    let merged = "matchExpressions: [{key: pod-template-hash, operator: In, values: [5d8f]}], matchLabels";
    assert_eq!(on_nodes(&(web(2, &keyed) + &pods(&keyed.replace("matchLabels", merged))), FITS), "holds");
    for (before, after) in [
        (apart(HOSTNAME), apart(HOSTNAME).replace("app: web", "app: api")),
        (spread(ZONE, ""), spread(ZONE, "").replace("DoNotSchedule", "ScheduleAnyway")),
        (spread(ZONE, ""), spread(ZONE, "").replace("maxSkew: 1", "maxSkew: 2")),
    ] {
        assert!(entry(&(nodes("a1 b1", 4) + &web(2, &after) + &pods(&before))).update.unwrap().is_applied, "{after}");
    }
    assert_eq!(on_nodes(&(web(2, "").replace("app: web", "app: www") + &running()), UPDATES), "fails");

    let sized = |size| DISK.replace("1Gi", size);
    let live = own_pod("web-0", "a1", &MOUNT.replace("claimName: data", "claimName: data-web-0"))
        .replace("kind: ReplicaSet, name: web-5d8f", "kind: StatefulSet, name: web")
        + &exported(&object("v1", "PersistentVolumeClaim", "name: data-web-0", &format!("spec: {{{}}}", sized("2Gi"))));
    let asking = |size| {
        let claims = CLAIMS.replace("1Gi", size);
        on_nodes(&(workload("StatefulSet", "web", &claims, &requesting("1")) + &live), FITS)
            .contains("template-changed")
    };
    assert_eq!(["1Gi", "2Gi", "3Gi"].map(asking), [false, false, true]);
}

#[test]
fn a_node_that_is_not_ready_takes_no_pod() {
    let with = |condition: &str| {
        let sick = node("a1", 4).replace("status: {", &format!("status: {{conditions: [{{{condition}}}], "));
        verdict(&(sick + &web(1, "")), "", FITS)
    };
    let conditions =
        ["Ready, status: 'True'", "Ready, status: 'False'", "Ready, status: Unknown", "DiskPressure, status: 'True'"];
    assert_eq!(conditions.map(|own| with(&format!("type: {own}"))), ["holds", "fails", "fails", "fails"]);
}

#[test]
fn a_template_that_the_api_server_refuses_is_no_yes() {
    let in_container = |more: &str, pod| web(1, pod).replace("image: app,", &format!("image: app, {more},"));
    let mount = "volumeMounts: [{name: data, mountPath: /data}]";
    assert_eq!(on_nodes(&in_container(mount, "volumes: [{name: data, emptyDir: {}}]"), FITS), "holds");
    for text in [
        in_container(mount, ""),
        in_container("ports: [{containerPort: 80, name: prometheus-metrics}]", ""),
        web(1, "restartPolicy: OnFailure"),
        web(1, "volumes: [{name: data, emptyDir: {}}, {name: data, emptyDir: {}}]"),
    ] {
        assert!(on_nodes(&text, FITS).starts_with("unknown"), "{text}");
    }
}

#[test]
fn a_replica_that_nothing_makes_again_does_not_fit_after_a_loss() {
    let lose = |text: String| verdict(&(nodes("a1 b1", 4) + &text), "nodes: {lost: {names: [a1]}}", FITS);
    let stays = "tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}]";
    assert_eq!(lose(web(2, "")), "holds");
    assert_eq!(lose(web(2, &stays.replace("}]", ", tolerationSeconds: 30}]"))), "holds");
    assert_eq!(lose(web(2, stays)), "fails");
    assert_eq!(lose(web(2, "").replace("Deployment", "StatefulSet")), "fails");
    assert_eq!(lose(web(2, "") + &running() + &own_pod("r", "a1", "").replace("web", "api")), "holds");
    assert_eq!(lose(running().replace("ReplicaSet, name: web-5d8f", "PodSet, name: web")), "unknown not-replaced");
}

#[test]
fn what_is_not_played_at_all_cannot_be_accepted_into_a_yes() {
    assert_eq!(verdict(&web(2, ""), "", FITS), "unknown no-nodes");
    assert_eq!(verdict(&web(2, ""), "allow: [no-nodes]", FITS), "fails");
    assert_eq!(on_nodes(&running(), UPDATES), "unknown update-not-played");
    assert_eq!(verdict(&(nodes("a1 b1", 4) + &running()), "allow: [update-not-played]", UPDATES), "fails");
}

#[test]
fn bad_news_about_a_loss_does_not_vouch_for_a_fit_that_is_in_doubt() {
    let verdict = |more: &str| entry(&(node("a1", 4) + &web(2, "") + more)).verdict;
    assert_eq!([verdict(""), verdict(&rollout())], [Verdict::Fails, Verdict::Unknown]);
}

#[test]
fn an_expectation_that_matches_nothing_fails_and_running_pods_stand_for_their_owner() {
    assert_eq!([on_nodes(&running(), FITS), on_nodes("", FITS)], ["holds", "fails"]);
    assert_eq!(on_nodes(&running(), "unserved: {atMost: 0}"), "fails");
}
