//! What a change to an export comes to: its verdict, the trouble that was there before, and its steps.

use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::workbench::features::scheduling::{self, EXPORT, Impact, PodCondition, StepPicture};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Effect, document, starters};
use allocsim::{Code, Verdict, analyze};

use crate::clusters::*;
use crate::support::told;
use crate::support::*;

/// `web` runs in both zones, and the only Pod of `api` has been Pending since before the change.
fn export() -> String {
    let stuck = own_pod("r", "''", "nodeSelector: {disk: ssd},").replace("web", "api");
    nodes("a1 b1", 4) + &exported(&web(2, "")) + &running() + &stuck
}

fn grown(cpu: &str) -> String {
    web(2, "").replace("cpu: 1", &format!("cpu: {cpu}"))
}

#[test]
fn the_verdict_is_about_the_change_alone() {
    use Verdict::*;
    for (change, verdict, start) in [
        (grown("2"), Holds, "web: The update completes, and both replicas fit"),
        (grown("3500m"), Fails, "web: The update hangs: CPU runs out."),
        (web(2, ""), Holds, "Nothing that is simulated changes."),
        (web(2, "") + "---\nkind: [Deployment\n", Unknown, "Cannot tell what the change does: part of the input"),
        (web(2, "").replace("app: web", "app: www"), Fails, "Deployment web cannot be applied"),
        (quota("pods: 9", ""), Holds, "No workload fits or updates worse than before."),
        (quota("pods: 3", ""), Fails, "web: Both replicas are running, but an update hangs: the quota"),
        (web(2, "schedulerName: volcano"), Unknown, "Cannot tell what the change does: its pods do not go"),
        (
            web(9, "") + &web(9, "").replace("web", "cart"),
            Fails,
            "After the change, cart and web have Pending replicas.",
        ),
    ] {
        assert_headline(&(export() + &change), verdict, start);
    }
    assert_headline(
        &(exported(&web(2, "")) + &grown("2")),
        Unknown,
        "Cannot tell what the change does: web is not placed",
    );
}

#[test]
fn earlier_trouble_is_kept_apart() {
    let report = analyze(&(export() + &grown("3500m")));
    let impact = Impact::of(&report.scheduling);
    let names =
        [impact.affected, impact.troubled_before].map(|entries| Vec::from_iter(entries.iter().map(|own| &*own.name)));
    assert_eq!(names, [["web"], ["api"]]);
    let text = document::markdown(&report);
    let places = ["The change", "requests.cpu", "Pods of Deployment default/web", Impact::TROUBLED_BEFORE];
    assert!(places.map(|part| text.find(part).unwrap()).is_sorted(), "{text}");

    let [before, after] = [web(2, ""), grown("2")].map(|own| Outcomes::of(&file(&(export() + &own)), &new_year()));
    let comparison = Comparison::new(&before, &after);
    assert!(told!(comparison).contains("1 workload was in trouble before"), "{comparison:?}");
    assert!(comparison.differences.iter().all(|one| one.effect != Effect::Worse));
}

#[test]
fn trouble_that_grows_is_the_change_s() {
    let crowded = node("a1", 2) + &exported(&web(3, "")) + &own_pod("p", "a1", "") + &own_pod("q", "a1", "");
    let labelled = web(3, "").replace("{name: web}", "{name: web, labels: {team: a}}");
    assert_headline(
        &(crowded.clone() + &labelled),
        Verdict::Holds,
        "No workload fits or updates worse than before. web: 2 of 3 fit",
    );
    assert_headline(&(crowded + &web(4, "")), Verdict::Fails, "web: 2 of 4 fit");
}

fn step(text: &str, step: Option<usize>) -> StepPicture {
    match detail(text, DetailQuery::Scheduling(scheduling::PlacementQuery::Step { index: 0, step })) {
        Some(Detail::Scheduling(scheduling::PlacementDetail::Step(picture))) => *picture,
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_update_can_be_stepped_through() {
    let text = example("change");
    let last = step(&text, None);
    let all = Vec::from_iter((1..=last.steps).map(|at| step(&text, Some(at))));
    assert_eq!(all[0].caption, "At first, 3 pods run.");
    assert_eq!(all[1].caption, "1 new pod starts on `node-c1`.");
    assert_eq!(Vec::from_iter(all[..3].iter().map(|own| (own.old, own.new))), [(3, 0), (3, 1), (2, 1)]);
    assert_eq!(all.last(), Some(&last));
    assert!(last.caption.ends_with("is Pending: CPU runs out. The update hangs here."), "{}", last.caption);
    assert_eq!(last.pending.listed[0].condition, PodCondition::Pending);
    assert_eq!(last.new, entry(&text).update.unwrap().updated);
    assert_eq!([step(&text, Some(0)).step, step(&text, Some(usize::MAX)).step], [1, last.steps]);
}

#[test]
fn a_large_update_draws_the_nodes_of_its_step() {
    let names = Vec::from_iter((0..60).map(|at| format!("a{at}")));
    let pods: String = names.iter().map(|name| own_pod(name, name, "")).collect();
    let one_by_one = "replicas: 60, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}";
    let text = nodes(&names.join(" "), 2) + &pods + &workload("Deployment", "web", one_by_one, &requesting("2"));
    for at in [2, 61, 121] {
        let picture = step(&text, Some(at));
        assert_eq!((picture.steps, picture.nodes.len(), picture.more_nodes), (121, 24, 36));
        assert!(picture.nodes.iter().flat_map(|node| &node.pods.listed).any(|pod| pod.is_in_step));
    }
}

#[test]
fn one_line_exports_everything_and_an_export_says_what_it_lacks() {
    assert!(starters().iter().any(|starter| starter.export == EXPORT));
    assert!(read("docs/changes.md").contains(EXPORT));
    let real = exported(&node("a1", 4)).replace("status: {", "status: {nodeInfo: {kubeletVersion: v1.34.3}, ");
    let findings = analyze(&(real + &own_pod("p", "a1", ""))).diagnostics;
    let notice = findings.iter().find(|finding| finding.code == Code::ExportIncomplete).unwrap();
    assert!(notice.message.starts_with("This export has no Namespaces, Deployments, Services or PriorityClasses."));
    assert!(notice.cure.contains(EXPORT));
}

fn worse(export: &str, before: &str, after: &str) -> Vec<String> {
    let [before, after] = [before, after].map(|own| Outcomes::of(&file(&(export.to_owned() + own)), &new_year()));
    let differences = Comparison::new(&before, &after).differences.into_iter();
    differences.filter(|one| one.effect == Effect::Worse).map(|one| one.aspect).collect()
}

#[test]
fn running_pods_that_go_for_good_fail_the_change() {
    let agent = |rules: &str| workload("DaemonSet", "web", "", &(requesting("1") + rules));
    let export = nodes("a1 b1", 4)
        + &exported(&agent(""))
        + &running().replace("ReplicaSet, name: web-5d8f", "DaemonSet, name: web");
    for (selector, start) in
        [("disk: ssd", "web: Its Pods leave 2 nodes"), (&*format!("{ZONE}: a"), "web: Its Pods leave 1 node")]
    {
        let narrowed = agent(&format!("nodeSelector: {{{selector}}}"));
        assert_headline(&(export.clone() + &narrowed), Verdict::Fails, start);
        assert_eq!(worse(&export, &agent(""), &narrowed), ["running Pods that go for good"]);
    }
    assert_headline(
        &(self::export() + &web(0, "")),
        Verdict::Fails,
        "web: No replica is asked for, so 2 running Pods go.",
    );
    assert_headline(&(self::export() + &web(1, "")), Verdict::Holds, "web: The replica is running");
}

#[test]
fn what_a_webhook_adds_is_checked_and_may_come_to_new_workloads() {
    let proxy = "{name: proxy, image: proxy, securityContext: {privileged: true}, resources: {requests: {cpu: 100m}}}";
    let pods = running().replace("}}}], nodeName", &format!("}}}}}}, {proxy}], nodeName"));
    let export = nodes("a1 b1", 4) + &exported(&web(2, "")) + &pods;
    let baseline =
        object("v1", "Namespace", "name: default, labels: {pod-security.kubernetes.io/enforce: baseline}", "");
    let least = object("v1", "LimitRange", "name: least", "spec: {limits: [{type: Container, min: {cpu: 200m}}]}");
    let verdicts =
        [String::new(), baseline, least].map(|policy| verdict(&(export.clone() + &grown("2") + &policy), "", UPDATES));
    assert_eq!(verdicts, ["holds", "fails", "fails"]);
    let cart = web(1, "").replace("web", "cart");
    assert_eq!(verdict(&(export + &cart), "", "allReplicasFit: {name: cart}"), "unknown injected-requests");
}

#[test]
fn what_a_later_version_leaves_out_is_worse() {
    let tolerant = web(2, "tolerations: [{key: db, operator: Exists}]");
    let export = nodes("a1 b1", 4) + &exported(&tolerant) + &running();
    assert_eq!(worse(&export, &tolerant, ""), ["its manifest"]);
    assert_eq!(worse(&export, &tolerant, &web(2, "")), ["`spec.template.spec.tolerations`", "doubt field-may-go"]);
    assert_eq!(
        worse(&export, &tolerant, &tolerant.replace("replicas: 2", "")),
        ["`spec.replicas`", "doubt field-may-go"]
    );
    assert_eq!(worse(&export, &tolerant, &web(2, "tolerations: null")), [""; 0]);
    assert_eq!(worse(&export, "", &tolerant), [""; 0]);
}

#[test]
fn a_new_image_or_a_further_replica_is_no_worse() {
    let rules = spread(ZONE, "");
    let pods: String = ["a1", "b1", "c1"].map(|node| own_pod(node, node, &rules)).concat();
    let one_by_one = web(3, &rules)
        .replace("replicas: 3", "replicas: 3, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}");
    let export = nodes("a1 b1 c1", 4) + &exported(&one_by_one) + &pods;
    assert_eq!(worse(&export, &one_by_one, &one_by_one.replace("image: app", "image: next")), [""; 0]);
    assert_eq!(worse(&export, &one_by_one, &one_by_one.replace("replicas: 3", "replicas: 4")), [""; 0]);
}

#[test]
fn a_manifest_for_a_namespace_that_is_not_there_is_no_yes() {
    let namespace = |name: &str| object("v1", "Namespace", &format!("name: {name}"), "");
    let export = nodes("a1 b1", 4) + &exported(&namespace("kube-system")) + &exported(&namespace("shop"));
    let into =
        |name: &str, more: &str| verdict(&(export.clone() + &web(1, "") + more), &format!("namespace: {name}"), FITS);
    assert_eq!(
        [into("shop", ""), into("shpo", ""), into("new", &namespace("new"))],
        ["holds", "unknown namespace-missing", "holds"]
    );
}

#[test]
fn a_quota_refuses_a_claim_and_may_leave_no_room_for_a_revision() {
    let claim = object("v1", "PersistentVolumeClaim", "name: data", &format!("spec: {{{DISK}}}"));
    let under = |hard: &str| export() + &exported(&quota(hard, "requests.storage: 4Gi")) + &claim;
    assert_headline(&under("requests.storage: 5Gi"), Verdict::Holds, "No workload");
    assert_headline(
        &under("requests.storage: 4Gi"),
        Verdict::Fails,
        "The claim `data` is refused, because the quota `team`",
    );
    assert_eq!(verdict(&(export() + &quota("count/replicasets.apps: 2", "")), "", UPDATES), "unknown quota-may-refuse");
}

#[test]
fn volumes_in_several_zones_keep_replicas_apart_through_an_update() {
    let replica = |ordinal: usize, zone: &str| {
        let name = format!("data-web-{ordinal}");
        own_pod(
            &format!("web-{ordinal}"),
            &format!("{zone}1"),
            &MOUNT.replace("claimName: data", &format!("claimName: {name}")),
        )
        .replace("ReplicaSet, name: web-5d8f", "StatefulSet, name: web")
            + &exported(&object(
                "v1",
                "PersistentVolumeClaim",
                &format!("name: {name}"),
                &format!("spec: {{{DISK}, volumeName: {name}}}"),
            ))
            + &exported(&object("v1", "PersistentVolume", &format!("name: {name}, labels: {{{ZONE}: {zone}}}"), ""))
    };
    let text = replica(0, "a")
        + &replica(1, "b")
        + &workload("StatefulSet", "web", &format!("replicas: 2, {CLAIMS}"), &requesting("2"));
    assert_eq!(on_nodes(&text, SURVIVES), "holds");
    assert_eq!(
        on_nodes(&text.replace(&format!("labels: {{{ZONE}: b}}"), "labels: {}"), SURVIVES),
        "unknown spread-not-required"
    );
}
