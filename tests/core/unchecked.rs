//! No false yes: what is not simulated shows in the headline, and in an expectation.

use crate::clusters::*;
use crate::support::*;

const FITS: &str = "allReplicasFit: {name: web}";

fn priority_class(name: &str, rest: &str) -> String {
    object("scheduling.k8s.io/v1", "PriorityClass", &format!("name: {name}"), &format!("value: 1000, {rest}"))
}

fn autoscaler(target: &str, min_replicas: usize) -> String {
    let target = format!("scaleTargetRef: {{kind: Deployment, name: {target}}}");
    let spec = format!("spec: {{{target}, minReplicas: {min_replicas}, maxReplicas: 20}}");
    object("autoscaling/v2", "HorizontalPodAutoscaler", "name: scaler", &spec)
}

fn urgent(cpu: &str) -> String {
    workload("Deployment", "urgent", "", &(requesting(cpu) + "priorityClassName: high"))
}

#[test]
fn what_could_overturn_a_yes_fails_the_expectation() {
    let claim =
        object("v1", "PersistentVolumeClaim", "name: data", "spec: {accessModes: [ReadWriteOnce], volumeName: disk}");
    let status =
        "status: {conditions: [{type: PodScheduled, reason: Unschedulable, message: '0/2 nodes are available.'}]}";
    let pending = own_pod("p", "''", "").replace("spec:", &format!("{status}, spec:"));
    for (text, doubt) in [
        (web(1, "schedulerName: volcano"), "`schedulerName`"),
        (web(1, "resourceClaims: [{name: gpu}]"), "`resourceClaims`"),
        (web(1, "") + &object("v1", "ResourceQuota", "name: a", ""), "ResourceQuota"),
        (web(2, "") + &urgent("4") + &priority_class("high", ""), "`urgent` would preempt it"),
        (web(2, "") + &urgent("4"), "`urgent` would preempt it"),
        (web(2, "volumes: [{persistentVolumeClaim: {claimName: data}}]") + &claim, "`ReadWriteOnce`"),
        (web(1, "") + &pending, "status"),
        (web(1, "") + &autoscaler("web", 9), "the 9 or more that its HorizontalPodAutoscaler"),
    ] {
        let text = nodes("a1 b1", 4) + &text;
        let summary = allocsim::analyze(&text).scheduling.remove(0).summary;
        assert!(summary.split_once("Not checked:").is_some_and(|(_, doubts)| doubts.contains(doubt)), "{summary}");
        let (holds, actual) = expecting(&text, FITS);
        assert!(!holds && actual.starts_with("that cannot be checked") && actual.contains(doubt), "{actual}");
    }
}

#[test]
fn a_priority_that_cannot_preempt_raises_no_doubt() {
    for other in
        [urgent("1") + &priority_class("high", ""), urgent("4") + &priority_class("high", "preemptionPolicy: Never")]
    {
        let text = nodes("a1 b1", 4) + &web(2, "") + &other;
        assert_eq!(expecting(&text, FITS), (true, "2 of 2 replicas of web fit".to_owned()));
    }
}

#[test]
fn another_workloads_autoscaler_raises_no_doubt() {
    assert_eq!(placement(&(node("a1", 4) + &web(2, "") + &autoscaler("api", 9))).unchecked, []);
}

#[test]
fn an_assumption_passes_and_is_named() {
    for (text, doubt) in [
        (object("v1", "Node", "name: a", "") + &web(600, ""), "CPU and memory on nodes of unknown size"),
        (
            node("a1", 4).replace("name: a1,", "name: a1, uid: x,") + &web(1, ""),
            "the Pods that already run on these Nodes",
        ),
        (node("a1", 4) + &web(2, "") + &autoscaler("web", 2), "what its HorizontalPodAutoscaler adds"),
        (node("a1", 4) + &web(1, "runtimeClassName: kata"), "its RuntimeClass"),
        (node("a1", 4) + &workload("StatefulSet", "web", CLAIMS, &requesting("1")), "where its volumes can be"),
    ] {
        assert!(entry(&text).summary.ends_with(&format!("Not checked: {doubt}.")), "{doubt}");
        let (holds, actual) = expecting(&text, FITS);
        assert!(holds && actual.ends_with(&format!("(not checked: {doubt})")), "{actual}");
    }
}

#[test]
fn a_fit_that_rests_on_the_draw_is_no_yes() {
    let together = apart(ZONE).replace("podAntiAffinity", "podAffinity");
    let text = nodes("a1 b1 b2", 2)
        + &web(4, &together).replace(
            "selector: {matchLabels: {app: web}}",
            "selector: {matchLabels: {app: web}}, strategy: {type: Recreate}",
        );
    let luck = placement(&text).luck.unwrap();
    assert_eq!((luck.fewest, luck.most, expecting(&text, FITS).0), (2, 4, false));
}

#[test]
fn a_tight_fit_is_drawn_again_or_says_that_it_was_not() {
    let zone = |name: &str, count: usize| String::from_iter((0..count).map(|at| node(&format!("{name}{at}"), 1)));
    let together = apart(ZONE).replace("podAntiAffinity", "podAffinity");
    let luck = placement(&(zone("a", 50) + &zone("b", 100) + &web(100, &together))).luck.unwrap();
    assert_eq!((luck.fewest, luck.most), (50, 100));
    let doubts = |replicas| Vec::from_iter(placement(&(zone("a", 3000) + &web(replicas, ""))).unchecked);
    assert_eq!(doubts(3000)[0].text, "other draws of the scheduler");
    assert_eq!(doubts(2000), []);
}

#[test]
fn an_update_that_needs_a_volume_on_two_nodes_cannot_be_checked() {
    let claim =
        object("v1", "PersistentVolumeClaim", "name: data", "spec: {accessModes: [ReadWriteOnce], volumeName: disk}");
    let text = nodes("a1 b1", 4) + &claim + &web(1, "volumes: [{persistentVolumeClaim: {claimName: data}}]");
    assert_eq!([FITS, "updateCompletes: {}"].map(|item| expecting(&text, item).0), [true, false]);
}
