//! How many replicas a workload can count on: what its rules keep apart, and what an autoscaler leaves.

use crate::clusters::*;
use crate::support::*;

#[test]
fn only_a_rule_about_its_own_pods_keeps_replicas_apart() {
    let text = fault("apart-other");
    assert_eq!(verdict_in(&text), "unknown spread-not-required");
    assert_eq!(verdict_in(&text.replace("app: batch", "app: web")), "holds");
    let elsewhere = apart(ZONE).replace("topologyKey", "namespaces: [other], topologyKey");
    for rules in [spread(ZONE, "").replace("app: web", "app: api"), elsewhere] {
        assert!(!on_nodes(&web(2, &rules), SURVIVES).starts_with("holds"), "{rules}");
    }
}

#[test]
fn a_rule_assures_only_as_many_survivors_as_it_keeps_out_of_one_zone() {
    let assured = |names, replicas, rules: &str| {
        let survivors = placement(&(nodes(names, 16) + &web(replicas, rules))).survivors;
        Vec::from_iter(survivors.iter().map(|own| own.assured.unwrap()))
    };
    let skew = |skew| spread(ZONE, "").replace("maxSkew: 1", &format!("maxSkew: {skew}"));
    let six = "a1 a2 b1 b2 c1 c2";
    // For a lost zone, and for a lost node.
    assert_eq!([1, 2, 3, 6].map(|own| assured(six, 6, &skew(own))), [[4, 4], [3, 3], [2, 2], [0, 0]]);
    assert_eq!(assured(six, 6, &spread(HOSTNAME, "")), [4, 5]);
    assert_eq!(assured("a1 b1", 2, &apart(HOSTNAME)), [1, 1]);
    assert_eq!(assured("a1 a2 b1", 2, &apart(HOSTNAME)), [0, 1]);

    let survives = |text: String| verdict(&(nodes(six, 16) + &text), "", "survivesLoss: {of: zone, atLeast: 4}");
    assert_eq!(survives(web(6, &skew(1))), "holds");
    assert_eq!(survives(web(6, &skew(6))), "unknown spread-not-required");
    assert_eq!(survives(web(6, &skew(1)) + &pod_autoscaler("web", 6)), "holds");
    assert_eq!(survives(web(6, &skew(1)) + &pod_autoscaler("web", 1)), "unknown replicas-unknown");
}

#[test]
fn a_manifest_beside_its_pods_survives_a_loss_only_by_a_rule_that_outlasts_the_update() {
    let keyed = spread(ZONE, "matchLabelKeys: [pod-template-hash]");
    for (rules, wanted) in [
        (String::new(), "unknown spread-not-required"),
        (spread(ZONE, ""), "fails"),
        (keyed, "holds"),
        (apart(ZONE), "holds"),
    ] {
        let live = exported(&web(2, &rules)) + &own_pod("p", "a1", &rules) + &own_pod("q", "b1", &rules);
        assert_eq!(on_nodes(&live, SURVIVES), "holds", "{rules}");
        assert_eq!(
            on_nodes(&(live + &web(2, &rules).replace("image: app", "image: next")), SURVIVES),
            wanted,
            "{rules}"
        );
    }
}

#[test]
fn an_autoscaler_s_own_settings_decide_how_few_replicas_are_left() {
    let under = |metadata: &str, spec: &str| {
        let spec = format!("spec: {{scaleTargetRef: {{name: web}}, minReplicaCount: 2, {spec}}}");
        on_nodes(&(web(2, &apart(ZONE)) + &object("keda.sh/v1alpha1", "ScaledObject", metadata, &spec)), SURVIVES)
    };
    assert_eq!(under("name: web", ""), "holds");
    assert_eq!(under("name: web", "idleReplicaCount: 0"), "unknown replicas-unknown");
    assert_eq!(under("name: web, annotations: {autoscaling.keda.sh/paused-replicas: '0'}", ""), "fails");
    assert_eq!(under("name: web", "maxReplicaCount: 1"), "unknown invalid-value");
}

#[test]
fn an_autoscalers_bounds_decide_how_many_are_placed() {
    let placed =
        |replicas, least| entry(&(nodes("a1 b1", 4) + &web(replicas, "") + &pod_autoscaler("web", least))).replicas;
    assert_eq!([placed(1, 9), placed(3, 2), placed(50, 2), placed(0, 2)], [9, 3, 20, 0]);
    assert_eq!(on_nodes(&(web(1, "") + &pod_autoscaler("web", 9)), FITS), "fails");
    let keda = object(
        "keda.sh/v1alpha1",
        "ScaledObject",
        "name: web",
        "spec: {scaleTargetRef: {name: web}, minReplicaCount: 9}",
    );
    assert_eq!(on_nodes(&(web(0, "") + &keda), FITS), "fails");
}
