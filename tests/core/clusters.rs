//! Short ways to write Nodes and workloads, and to ask about their placement. Each object is on one line.

use allocsim::scheduling::{Placement, Scheduling};
use allocsim::workbench::features::scheduling::{self, ClusterDetail, WorkloadInView};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Target, Window};
use allocsim::{Verdict, analyze};

use crate::support::{detail, object, scenario, verdict};

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";

/// Its zone is the first letter of its name.
pub fn node(name: &str, cpu: usize) -> String {
    let metadata = format!("name: {name}, labels: {{{HOSTNAME}: {name}, {ZONE}: {}}}", &name[..1]);
    object("v1", "Node", &metadata, &format!("status: {{allocatable: {{cpu: {cpu}, memory: 64Gi, pods: 110}}}}"))
}

/// With spaces between their names.
pub fn nodes(names: &str, cpu: usize) -> String {
    names.split(' ').map(|name| node(name, cpu)).collect()
}

pub fn requesting(cpu: &str) -> String {
    format!("containers: [{{name: app, image: app, resources: {{requests: {{cpu: {cpu}}}}}}}],")
}

/// Its pods are labelled `app=<name>`.
pub fn workload(kind: &str, name: &str, spec: &str, pod: &str) -> String {
    let own = format!("{{app: {name}}}");
    let template = format!("template: {{metadata: {{labels: {own}}}, spec: {{{pod}}}}}");
    object(
        "apps/v1",
        kind,
        &format!("name: {name}"),
        &format!("spec: {{selector: {{matchLabels: {own}}}, {template}, {spec}}}"),
    )
}

/// `web`, whose pods request one CPU and have these rules.
pub fn web(replicas: usize, rules: &str) -> String {
    workload("Deployment", "web", &format!("replicas: {replicas}"), &(requesting("1") + rules))
}

pub fn apart(key: &str) -> String {
    let term = format!("{{labelSelector: {{matchLabels: {{app: web}}}}, topologyKey: {key}}}");
    format!("affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}}},")
}

/// `rest` is more of the constraint.
pub fn spread(key: &str, rest: &str) -> String {
    let constraint = "maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}";
    format!("topologySpreadConstraints: [{{{constraint}, topologyKey: {key}, {rest}}}],")
}

pub const DISK: &str = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}";
pub const CLAIMS: &str = "volumeClaimTemplates: [{metadata: {name: data}, \
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]";

/// A running Pod of `web`, as an export has it.
pub fn own_pod(name: &str, node: &str, rules: &str) -> String {
    let owner = "ownerReferences: [{kind: ReplicaSet, name: web-5d8f, controller: true}]";
    let metadata = format!("name: {name}, uid: {name}, labels: {{app: web, pod-template-hash: 5d8f}}, {owner}");
    object("v1", "Pod", &metadata, &format!("spec: {{{}{rules} nodeName: {node}}}", requesting("1")))
}

pub fn losing_zone(zone: &str) -> String {
    scenario(&format!("nodes: {{lost: {{matchLabels: {{{ZONE}: {zone}}}}}}}"))
}

/// The last one that is pasted.
pub fn entry(text: &str) -> Scheduling {
    analyze(text).scheduling.into_iter().rfind(|entry| !entry.is_from_pods).unwrap()
}

pub fn placement(text: &str) -> Placement {
    entry(text).placement.unwrap()
}

/// Whether an item of `expect` holds, and its actual value.
pub fn expecting(text: &str, item: &str) -> (bool, String) {
    let expected = analyze(&(text.to_owned() + &scenario(&format!("expect: [{{{item}}}]")))).expectations.remove(0);
    (expected.holds, expected.actual)
}

pub fn ask(text: &str, focus: Option<WorkloadInView>) -> Option<ClusterDetail> {
    match detail(text, DetailQuery::Scheduling(scheduling::PlacementQuery::Cluster(focus)))? {
        Detail::Scheduling(scheduling::PlacementDetail::Cluster(cluster)) => Some(*cluster),
        other => panic!("{other:?}"),
    }
}

pub fn cluster_detail(text: &str, index: Option<usize>, replica: Option<usize>) -> Option<ClusterDetail> {
    ask(text, index.map(|index| WorkloadInView { index, replica, window: Window::default(), asks_for_all: false }))
}

/// What the controls of a component of the Cluster `db` show.
pub fn legacy_controls(text: &str, component: &str) -> scheduling::ComponentControls {
    let target = Target::new("Cluster", "default", "db");
    let query = scheduling::PlacementQuery::Rules { target, component: Some(component.to_owned()) };
    match detail(text, DetailQuery::Scheduling(query)) {
        Some(Detail::Scheduling(scheduling::PlacementDetail::Rules(form))) => form.controls.unwrap(),
        other => panic!("{other:?}"),
    }
}

pub const FITS: &str = "allReplicasFit: {name: web}";
pub const UPDATES: &str = "updateCompletes: {name: web}";
pub const SURVIVES: &str = "survivesLoss: {of: zone, name: web, atLeast: 1}";
pub const MOUNT: &str = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}],";

pub fn pod_autoscaler(target: &str, min_replicas: usize) -> String {
    let target = format!("scaleTargetRef: {{kind: Deployment, name: {target}}}");
    let spec = format!("spec: {{{target}, minReplicas: {min_replicas}, maxReplicas: 20}}");
    object("autoscaling/v2", "HorizontalPodAutoscaler", "name: scaler", &spec)
}

pub fn quota(hard: &str, used: &str) -> String {
    object("v1", "ResourceQuota", "name: team", &format!("spec: {{hard: {{{hard}}}}}, status: {{used: {{{used}}}}}"))
}

pub fn exported(text: &str) -> String {
    text.replacen("metadata: {", "metadata: {uid: u, ", 1)
}

pub fn running() -> String {
    own_pod("p", "a1", "") + &own_pod("q", "b1", "")
}

/// On two Nodes of 4 CPUs.
pub fn on_nodes(text: &str, item: &str) -> String {
    verdict(&(nodes("a1 b1", 4) + text), "", item)
}

/// A KubeBlocks 1.0 Cluster with one component.
pub fn database(component: &str) -> String {
    let spec = format!(
        "spec: {{terminationPolicy: Delete, componentSpecs: [{{name: store, componentDef: kv, {component}}}]}}"
    );
    object("apps.kubeblocks.io/v1", "Cluster", "name: db", &spec)
}

/// That of the change.
#[track_caller]
pub fn assert_headline(text: &str, verdict: Verdict, start: &str) {
    let report = analyze(text);
    let found = scheduling::Impact::headline(&report.changes, &report.scheduling, &report.diagnostics).unwrap();
    assert!(
        found.verdict == verdict && crate::support::paragraph(&found.text, &found.details).starts_with(start),
        "{found:?}"
    );
}
