//! Each trap of KubeBlocks and the scheduler is a finding on its line, and a manifest without one stays quiet.

use crate::support::assert_marked as check;

fn node(name: &str, labels: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Node, metadata: {{name: {name}, labels: {{host: {name}, {labels}}}}}, spec: {{{spec}}}, status: {{allocatable: {{pods: 999999}}}}}}"
    )
}

fn cluster(spec: &str, component: &str) -> String {
    format!(
        "{{apiVersion: apps.kubeblocks.io/v1alpha1, kind: Cluster, metadata: {{name: db}}, spec: {{
        clusterDefinitionRef: sql, terminationPolicy: Delete,
        {spec}
        componentSpecs: [{{name: sql, componentDefRef: sql,
        {component}
        }}]}}}}"
    )
}

/// Without it, KubeBlocks 1.0 creates no pods.
const DEFINED: &str = "componentDef: sql";

fn operator(settings: &str) -> String {
    format!("{{apiVersion: allocsim/v1, kind: Scenario, spec: {{kubeblocks: {{\n{settings}\n}}}}}}")
}

#[test]
fn kubeblocks_traps() {
    let pool = "dataPlaneAffinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
        {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]}}}";
    for (name, settings, spec, component) in [
        ("clean", "", "affinity: {topologyKeys: [zone], tenancy: SharedNode}, tolerations: [{key: a}],", ""),
        ("a data-plane term alone", pool, "", ""),
        ("widening", pool, "affinity: {\nnodeLabels: {disk: ssd}}, # widened-node-terms", ""),
        ("tenancy alone", "", "tenancy: SharedNode, # empty-topology-key refused-pod", ""),
        ("shorthand in 0.9", "version: 0.9", "availabilityPolicy: zone, # shorthand-ignored", ""),
        ("shorthand in 0.7", "", "affinity: {},\navailabilityPolicy: zone, # shorthand-ignored", ""),
        ("empty policy", "", "schedulingPolicy: {},", "affinity: {topologyKeys: [zone]} # policy-drops-legacy"),
        (
            "own affinity",
            "",
            "affinity: {nodeLabels: {a: b}},",
            "affinity: {topologyKeys: [zone]} # component-replaces",
        ),
        ("all repeated", "", "affinity: {nodeLabels: {a: b}},", "affinity: {nodeLabels: {a: c}}"),
        ("own tolerations", "", "tolerations: [{key: a}],", "tolerations: [{key: b}] # component-replaces"),
        ("no tolerations", "", "tolerations: [{key: a}],", "tolerations: [] # empty-tolerations"),
        ("dedicated", "", "affinity: {tenancy: DedicatedNode}, # weak-dedicated-node", ""),
        ("no keys", "", "affinity: {podAntiAffinity: Required}, # required-without-keys", ""),
        ("a space", "", "affinity: {nodeLabels: {zone: 'a, b'}}, # space-in-node-labels refused-pod", ""),
        ("a typo", "", "affinity: {podAntiAfinity: Required}, # ignored-field", ""),
        ("a data-plane typo", "dataPlaneTolerations: [{key: a, efect: NoSchedule}] # data-plane-dropped-key", "", ""),
        ("a bare true", "dataPlaneTolerations: [{key: a, value: true}] # data-plane-invalid", "", ""),
        ("a float in text", "dataPlaneTolerations: '[{\"tolerationSeconds\": 1.0}]' # data-plane-invalid", "", ""),
        ("data plane in 1.0", "version: 1.0,\ndataPlaneTolerations: [{key: a}] # data-plane-removed", "", DEFINED),
        ("legacy in 1.0", "version: '1.0'", "tolerations: [{key: a}], # legacy-lost", DEFINED),
        ("policy in 0.7", "version: 0.7", "schedulingPolicy: {}, # unknown-field", ""),
        ("an unknown version", "version: 0.8 # invalid-value", "", ""),
        ("too many instances", "version: 0.9", "", "instances: [{name: a, replicas: 2}] # invalid-value"),
        ("the shards of 1.0", "version: 0.9", "shardings: [], # unknown-field", ""),
    ] {
        check(name, &[&cluster(spec, component), &operator(settings)]);
    }
    let v1 = "apiVersion: apps.kubeblocks.io/v1 # unserved-version\nkind: Cluster\nmetadata: {name: db}";
    check("v1 under 0.9", &[v1, &operator("version: 0.9")]);
}

#[test]
fn kubeblocks_traps_on_nodes() {
    let (a, b) = (node("a", "zone: x, kb-data: 'true'", ""), node("b", "zone: x", ""));
    let required = "affinity: {podAntiAffinity: Required,\ntopologyKeys: [zone]}, # one-per-domain";
    check("one zone", &[&a, &b, &cluster(required, "replicas: 2 # pending-replicas")]);
    let helm = operator(&format!("dataPlaneAffinity: {}", allocsim::kubeblocks::HELM_AFFINITY));
    check("stacking", &[&a, &b, &helm, &cluster("", "replicas: 3 # stacked-replicas")]);
    let tainted = node("c", "", "taints: [{key: kb-data, value: 'true', effect: NoSchedule}]");
    let upgraded = cluster("", DEFINED).replacen('\n', " # data-plane-removed\n", 1);
    check("the lost toleration", &[&a, &tainted, &upgraded, &operator("version: 1.0")]);
}

fn deployment(replicas: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web}}, spec: {{
        replicas: {replicas}
        , strategy: {{type: Recreate}}, selector: {{matchLabels: {{app: web}}}}
        , template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{{name: web, image: web}}],
        {spec}
        }}}}}}}}"
    )
}

/// A running Pod on one line.
fn pod(metadata: &str, node: &str, spec: &str) -> String {
    format!("{{apiVersion: v1, kind: Pod, metadata: {{{metadata}}}, spec: {{nodeName: {node}, {spec}}}}}")
}

fn nodes_with(terms: &str) -> String {
    format!(
        "affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{terms}]}}}}}},"
    )
}

fn pods(part: &str, terms: &[(&str, &str)]) -> String {
    let term =
        |(app, rest): &(&str, &str)| format!("{{labelSelector: {{matchLabels: {{app: {app}}}}}, topologyKey: {rest}}}");
    let terms: Vec<String> = terms.iter().map(term).collect();
    format!("affinity: {{{part}: {{requiredDuringSchedulingIgnoredDuringExecution: [{}]}}}},", terms.join(", "))
}

fn spread(app: &str, rest: &str) -> String {
    format!(
        "topologySpreadConstraints: [{{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, \
        labelSelector: {{matchLabels: {{app: {app}}}}}, topologyKey: {rest}}}],"
    )
}

#[test]
fn placement_traps() {
    let nodes = [node("a", "zone: x, disk: ssd", ""), node("b", "zone: x", ""), node("c", "zone: z, pool: db", "")];
    let nodes = nodes.join("\n---\n");
    let exists = |key| format!("{{matchExpressions: [{{key: {key}, operator: Exists}}]}}");
    let (apart, near) = (|terms| pods("podAntiAffinity", terms), |terms| pods("podAffinity", terms));
    let cordoned = node("d", "zone: w", "unschedulable: true");
    let leaving = "name: old, labels: {app: web}, deletionTimestamp: '2025-01-01T00:00:00Z'";
    let (db, cache) = (pod("name: db, labels: {app: db}", "a", ""), pod("name: kv, labels: {app: kv}", "b", ""));
    let (none, stall) = (String::new, "9 # pending-replicas");
    for (name, replicas, spec, other) in [
        ("clean", "3", apart(&[("web", "host")]) + &spread("web", "zone"), db.clone()),
        ("terms", "1", nodes_with(&format!("{}, {}", exists("disk"), exists("pool"))) + " # alternative-terms", none()),
        (
            "NotIn",
            "1",
            nodes_with("{matchExpressions: [{key: pool, operator: NotIn, values: [db]}]}") + " # not-in-unlabelled",
            none(),
        ),
        ("spread key", "1", spread("web", "zone") + " # missing-topology-label", node("d", "", "")),
        ("anti-affinity key", "9", apart(&[("web", "zone")]) + " # missing-topology-label", node("d", "", "")),
        ("a shut zone", stall, spread("web", "zone") + " # empty-domain", cordoned.clone()),
        ("minDomains", stall, spread("web", "zone, minDomains: 3") + " # min-domains", none()),
        (
            "a small zone",
            stall,
            apart(&[("web", "host")]) + &spread("web", "zone") + " # spread-stalls",
            node("d", "zone: x", ""),
        ),
        ("another app", "3", spread("wbe", "zone") + " # spread-misses-self", none()),
        ("repelled", "1", none(), pod("name: db", "a", &apart(&[("web", "host")])) + " # blocked-by-others"),
        (
            "elsewhere",
            "1",
            apart(&[("db", "host")]) + " # term-namespace term-selects-nothing",
            pod("name: db, namespace: x, labels: {app: db}", "a", ""),
        ),
        (
            "next door",
            "1",
            apart(&[("db", "host, namespaces: [x]")]) + " # term-namespace term-selects-nothing",
            db.clone(),
        ),
        ("a namespace list", "1", apart(&[("web", "host, namespaces: [x]")]) + " # term-namespace", none()),
        (
            "two anchors",
            stall,
            near(&[("db", "zone"), ("kv", "zone")]) + " # several-affinity-terms",
            format!("{db}\n---\n{cache}"),
        ),
        ("its own anchor", "2", near(&[("web", "zone")]) + " # self-affinity", none()),
        ("still repels", "1", apart(&[("web", "host")]), pod(leaving, "a", "") + " # terminating-pod"),
        ("not counted", "1", spread("web", "zone"), pod(leaving, "a", "") + " # terminating-pod"),
        ("no key", "1", "tolerations: [{operator: Exists}] # tolerates-everything".to_owned(), cordoned.clone()),
        ("refused", "1", "tolerations: [{key: a, operator: Exists, value: b}] # refused-pod".to_owned(), none()),
        ("a typo", "1", "nodeSelecter: {a: b} # ignored-field".to_owned(), none()),
        ("a scheduler", "1", "schedulerName: mine # not-simulated".to_owned(), none()),
        ("a gate", "1", "schedulingGates: [{name: a}] # scheduling-gated".to_owned(), none()),
        ("a near miss", "1", apart(&[("web-app", "host")]) + " # term-misses-pods", none()),
        ("pods that are not pasted", "1", apart(&[("queue", "host")]) + " # term-selects-nothing", none()),
        ("a bad taint", "1", none(), node("d", "", "taints: [{key: a, effect: noschedule}]") + " # invalid-value"),
        (
            "a taint twice",
            "1",
            none(),
            node("d", "", "taints: [&t {key: a, effect: NoSchedule}, *t]") + " # invalid-value",
        ),
    ] {
        check(name, &[&nodes, &other, &deployment(replicas, &spec)]);
    }
}
