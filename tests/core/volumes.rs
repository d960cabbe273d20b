//! Claims, volumes, classes and attach limits, as real exports have them.

use crate::clusters::*;
use crate::support::*;

const WAITS: &str = "volumeBindingMode: WaitForFirstConsumer";
const DEFAULT: &str = "annotations: {storageclass.kubernetes.io/is-default-class: 'true'}";

fn class(metadata: &str, rest: &str) -> String {
    object("storage.k8s.io/v1", "StorageClass", metadata, rest)
}

fn default_class(provisioner: &str) -> String {
    class(&format!("name: disks, {DEFAULT}"), &format!("provisioner: {provisioner}, {WAITS}"))
}

/// `metadata` and `spec` are more of each.
fn claim(metadata: &str, spec: &str) -> String {
    object("v1", "PersistentVolumeClaim", &format!("name: {metadata}"), &format!("spec: {{{DISK}, {spec}}}"))
}

fn volume(name: &str, spec: &str) -> String {
    let spec = format!("spec: {{accessModes: [ReadWriteOnce], capacity: {{storage: 1Gi}}, {spec}}}");
    object("v1", "PersistentVolume", &format!("name: {name}"), &spec)
}

/// A field of a volume.
fn only_on(node: &str) -> String {
    let term = format!("{{matchExpressions: [{{key: {HOSTNAME}, operator: In, values: [{node}]}}]}}");
    format!("nodeAffinity: {{required: {{nodeSelectorTerms: [{term}]}}}},")
}

fn limit(node: &str, driver: &str, count: usize) -> String {
    let spec = format!("spec: {{drivers: [{{name: {driver}, nodeID: a, allocatable: {{count: {count}}}}}]}}");
    object("storage.k8s.io/v1", "CSINode", &format!("name: {node}"), &spec)
}

fn set(replicas: usize) -> String {
    workload("StatefulSet", "web", &format!("replicas: {replicas}, {CLAIMS}"), &requesting("1"))
}

fn feasible(text: &str) -> String {
    placement(&(nodes("a1 a2 b1", 8) + text)).feasible.join(" ")
}

#[test]
fn a_node_takes_only_as_many_volumes_as_its_driver_attaches() {
    let cluster = node("a1", 8) + &default_class("disk.example.com");
    let full = placement(&(cluster.clone() + &limit("a1", "disk.example.com", 2) + &set(3)));
    assert_eq!((full.schedulable, full.limit.unwrap()), (2, "volume attachments run out".to_owned()));
    assert_eq!(full.event.unwrap(), "0/1 nodes are available: 1 node(s) exceed max volume count.");
    assert_eq!(full.nodes_to_add.unwrap()[0].count, 1);
    assert_eq!(placement(&(cluster.clone() + &limit("a1", "other.example.com", 2) + &set(3))).schedulable, 3);
    let roomy = placement(&(cluster + &limit("a1", "disk.example.com", 5) + &set(2)));
    assert_eq!(roomy.headroom.unwrap().replicas, 3);
}

#[test]
fn a_plugin_that_has_migrated_counts_under_its_driver() {
    let text = node("a1", 8) + &default_class("kubernetes.io/aws-ebs") + &limit("a1", "ebs.csi.aws.com", 2) + &set(3);
    assert_eq!(placement(&text).schedulable, 2);
}

#[test]
fn running_pods_hold_their_attachments_and_share_those_of_one_claim() {
    let holder = object("v1", "Pod", "name: holder", &format!("spec: {{{MOUNT} nodeName: a1}}"));
    let cluster = node("a1", 8)
        + &default_class("disk")
        + &limit("a1", "disk", 1)
        + &claim("data", "volumeName: v")
        + &volume("v", "csi: {driver: disk}")
        + &holder;
    assert_eq!(placement(&(cluster.clone() + &web(3, MOUNT))).schedulable, 3);
    assert_eq!(placement(&(cluster + &set(1))).schedulable, 0);
}

#[test]
fn a_free_volume_counts_under_its_own_driver() {
    let free = |name| volume(name, "storageClassName: disks, csi: {driver: disk}");
    let cluster = node("a1", 8) + &default_class("disk") + &limit("a1", "disk", 1);
    let of_another = free("v").replace("driver: disk", "driver: other");
    assert_eq!(placement(&(cluster.clone() + &free("v") + &set(3))).schedulable, 1);
    assert_eq!(placement(&(cluster + &of_another + &set(3))).schedulable, 2);
}

#[test]
fn each_loss_starts_from_the_same_attachments() {
    let limits: String = ["a1", "a2", "a3"].map(|node| limit(node, "disk", 2)).concat();
    let losses = placement(&(nodes("a1 a2 a3", 8) + &default_class("disk") + &limits + &set(3))).losses.unwrap();
    assert_eq!(losses.iter().filter(|loss| loss.moved == 1 && loss.waiting == 0).count(), 3);
}

#[test]
fn the_attach_limit_comes_between_a_claim_in_use_and_a_volume_elsewhere() {
    let cluster = node("a1", 8) + &limit("a1", "disk", 0) + &volume("v", &(only_on("b1") + "csi: {driver: disk}"));
    let event = |text: String| placement(&(text + &web(1, MOUNT))).event.unwrap();
    let bound = claim("data", "volumeName: v");
    assert!(event(cluster.clone() + &bound).ends_with("1 node(s) exceed max volume count."));
    let holder = node("b1", 8) + &object("v1", "Pod", "name: holder", &format!("spec: {{{MOUNT} nodeName: b1}}"));
    let in_use = event(cluster + &holder + &bound.replace("ReadWriteOnce", "ReadWriteOncePod"));
    assert!(in_use.contains("2 node(s) unavailable due to PersistentVolumeClaim"), "{in_use}");
}

#[test]
fn a_released_volume_does_not_go_to_a_new_claim_of_its_name() {
    let kept = |uid: &str| {
        volume("v", &format!("{} claimRef: {{namespace: default, name: data-web-0, {uid}}}", only_on("b1")))
    };
    let with = |text: String| feasible(&(default_class("disk") + &text + &set(1)));
    assert_eq!(with(kept("")), "b1");
    assert_eq!(with(kept("uid: old")), "a1 a2 b1");
    assert_eq!(with(kept("uid: old") + &claim("data-web-0, uid: old", "")), "b1");
    assert_eq!(with(kept("uid: old").replace("spec:", "status: {phase: Bound}, spec:")), "b1");
    assert_eq!(with(kept("uid: old") + &claim("data-web-0", "volumeName: v")), "");
}

#[test]
fn the_newest_default_class_wins_in_any_order() {
    let in_zone = |name: &str, zone: &str, metadata: &str| {
        let topology = format!("allowedTopologies: [{{matchLabelExpressions: [{{key: {ZONE}, values: [{zone}]}}]}}]");
        class(&format!("name: {name}, {DEFAULT}, {metadata}"), &format!("provisioner: disk, {WAITS}, {topology}"))
    };
    let from = |year: u32| format!("uid: u{year}, creationTimestamp: '{year}-01-01T00:00:00Z'");
    for (loser, winner) in [
        (in_zone("one", "a", &from(2020)), in_zone("two", "b", &from(2024))),
        (in_zone("one", "a", &from(2024)), in_zone("two", "b", "")),
        (in_zone("two", "a", ""), in_zone("one", "b", "")),
    ] {
        assert_eq!(feasible(&(loser.clone() + &winner + &set(1))), "b1");
        assert_eq!(feasible(&(winner + &loser + &set(1))), "b1");
    }
}

#[test]
fn a_claim_binds_to_a_free_volume_without_a_class_of_that_name() {
    let free = |node: &str| volume(node, &format!("{} storageClassName: manual", only_on(node)));
    let wanting = claim("data", "storageClassName: manual") + &web(1, MOUNT);
    assert_eq!(feasible(&(free("b1") + &wanting)), "b1");
    assert_eq!(feasible(&(default_class("disk") + &free("b1") + &wanting)), "b1");
    // It takes the smallest, wherever that is.
    assert_eq!(feasible(&(free("a1").replace("1Gi", "2Gi") + &free("b1") + &wanting)), "b1");
    assert_eq!(feasible(&(free("a1").replace("1Gi", "2Gi") + &free("c1") + &wanting)), "");

    let three = set(3).replace("accessModes", "storageClassName: manual, accessModes");
    let short = placement(&(nodes("a1 b1", 8) + &default_class("disk") + &free("a1") + &free("b1") + &three));
    assert_eq!(short.schedulable, 2);
    assert_eq!(short.event.unwrap(), "0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.");
}

#[test]
fn only_a_live_claim_of_an_immediate_class_is_stuck() {
    let with = |provisioner: &str, claim: String| {
        let class = class("name: disks", &format!("provisioner: {provisioner}"));
        on_nodes(&(class + &claim + &web(1, MOUNT)), FITS)
    };
    let written = claim("data", "storageClassName: disks");
    assert_eq!(with("disk", written.clone()), "unknown volume-assumed");
    assert_eq!(with("disk", written.replace("ReadWriteOnce", "ReadWriteMany")), "holds");
    assert_eq!(with("disk", exported(&written)), "fails");
    assert_eq!(with("disk", written.replace("spec:", "status: {phase: Pending}, spec:")), "fails");
    assert_eq!(with("kubernetes.io/no-provisioner", written), "fails");
}

#[test]
fn only_exported_claims_show_that_another_is_missing() {
    let other = claim("other", "");
    assert_eq!(on_nodes(&(other.clone() + &web(1, MOUNT)), FITS), "holds");
    assert_eq!(on_nodes(&(exported(&other) + &web(1, MOUNT)), FITS), "fails");
}

#[test]
fn a_selected_node_fixes_where_the_volume_is_made() {
    let with = |provisioner: &str, node: &str| {
        let metadata = format!("data-web-0, uid: u, annotations: {{volume.kubernetes.io/selected-node: {node}}}");
        feasible(&(default_class(provisioner) + &claim(&metadata, "") + &set(1)))
    };
    assert_eq!(with("disk", "a2"), "a1 a2");
    assert_eq!(with("rancher.io/local-path", "a2"), "a2");
    assert_eq!(with("efs.csi.aws.com", "a2"), "a1 a2 b1");
    assert_eq!(with("disk", "gone"), "a1 a2 b1");
}

#[test]
fn a_local_path_volume_stays_on_its_node() {
    let moved = |provisioner: &str| {
        let losses = placement(&(nodes("a1 a2", 8) + &default_class(provisioner) + &set(2))).losses.unwrap();
        losses.iter().map(|loss| loss.moved).sum::<usize>()
    };
    assert_eq!((moved("disk"), moved("rancher.io/local-path")), (2, 0));
}

#[test]
fn a_shared_file_system_serves_many_nodes_whatever_its_access_mode() {
    let fits = |source: &str| {
        let text = claim("data", "volumeName: v") + &volume("v", source) + &web(2, &(apart(HOSTNAME) + MOUNT));
        on_nodes(&text, FITS) == "holds"
    };
    assert!(fits("nfs: {server: a, path: /a}") && fits("csi: {driver: rook-ceph.cephfs.csi.ceph.com}"));
    assert!(!fits("csi: {driver: rook-ceph.rbd.csi.ceph.com}"));
}

#[test]
fn ephemeral_and_inline_volumes_are_attached_too() {
    let cluster = node("a1", 8) + &exported(&default_class("ebs.csi.aws.com")) + &limit("a1", "ebs.csi.aws.com", 3);
    let ephemeral = |class: &str| format!("ephemeral: {{volumeClaimTemplate: {{spec: {{{DISK}, {class}}}}}}}");
    let with = |replicas, source: &str| cluster.clone() + &web(replicas, &format!("volumes: [{{name: a, {source}}}]"));
    for source in [&ephemeral(""), &ephemeral("storageClassName: disks"), "awsElasticBlockStore: {volumeID: v}"] {
        assert_eq!(placement(&with(4, source)).schedulable, 3, "{source}");
        assert_eq!(placement(&with(1, source)).headroom.unwrap().replicas, 2, "{source}");
    }
    assert_eq!(placement(&with(4, "csi: {driver: ebs.csi.aws.com}")).schedulable, 4);
    assert_eq!(verdict(&with(1, &ephemeral("storageClassName: dsks")), "", FITS), "unknown volume-assumed");
    let local = class("name: local", &format!("provisioner: kubernetes.io/no-provisioner, {WAITS}"));
    assert_eq!(verdict(&(with(1, &ephemeral("storageClassName: local")) + &local), "", FITS), "unknown volume-assumed");
    let under_quota = with(1, &ephemeral("")) + &quota("requests.storage: 1Mi", "");
    assert_eq!(verdict(&under_quota, "", FITS), "unknown quota-may-refuse");
}

#[test]
fn which_of_equal_free_volumes_a_claim_gets_at_once_is_luck() {
    let free = ["a1", "b1"].map(|node| volume(node, &format!("storageClassName: manual, {}", only_on(node)))).concat();
    let with =
        |rules: &str| free.clone() + &claim("data", "storageClassName: manual") + &web(1, &format!("{MOUNT}{rules}"));
    assert_eq!(on_nodes(&with(""), FITS), "holds");
    assert_eq!(on_nodes(&with(&format!("nodeSelector: {{{ZONE}: a}}")), FITS), "unknown volume-assumed");
}
