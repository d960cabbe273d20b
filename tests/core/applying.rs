//! A manifest is applied onto its live object as kubectl, Helm or Flux would.

use allocsim::workbench::scrub::{ScrubScope, scrub};
use allocsim::workbench::{Change, Edit, Session, Target};
use allocsim::{ApplyAction, Code, File, Options, Report, analyze, simulate};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

const HELM: &str = "annotations: {meta.helm.sh/release-name: shop}";
const FLUX: &str = "labels: {kustomize.toolkit.fluxcd.io/name: apps}";
const APP: &str = "containers: [{name: app, image: 'app:1'}]";

/// The same object as an export has it, with more `metadata`.
fn live(manifest: &str, metadata: &str) -> String {
    manifest.replacen(
        "metadata: {",
        &format!("metadata: {{uid: u1, {}", [metadata, ", "].concat().trim_start_matches(", ")),
        1,
    )
}

fn last_applied(manifest: &Value) -> String {
    format!("annotations: {{kubectl.kubernetes.io/last-applied-configuration: '{manifest}'}}")
}

fn workload(kind: &str, spec: &str, pod: &str) -> String {
    let template = format!("template: {{metadata: {{labels: {{app: web}}}}, spec: {{{pod}}}}}");
    object(
        "apps/v1",
        kind,
        "name: web",
        &format!("spec: {{selector: {{matchLabels: {{app: web}}}}, {template}, {spec}}}"),
    )
}

fn web(spec: &str, pod: &str) -> String {
    workload("Deployment", spec, pod)
}

/// Each changed field, as "path: before > after".
fn fields(report: &Report) -> Vec<String> {
    let all = report.changes.iter().flat_map(|change| &change.fields);
    let side = |value: &Option<String>| value.clone().unwrap_or("-".to_owned());
    let short = |path: &str| path.replace("spec.template.spec.", "");
    all.map(|field| format!("{}: {} > {}", short(&field.path), side(&field.before), side(&field.after))).collect()
}

fn outcome(report: &Report) -> (Vec<ApplyAction>, Vec<String>) {
    (report.changes.iter().map(|change| change.action).collect(), fields(report))
}

/// The Report, which is the same with the files the other way round, and for the recipient of a link.
#[track_caller]
fn applied(export: &str, manifest: &str) -> Report {
    let files = [File::read("export.yaml", export), File::read("change.yaml", manifest)];
    let report = report_of(&files);
    assert_eq!(report.changes, report_of(&[files[1].clone(), files[0].clone()]).changes);
    let sent = scrub(&files, None, ScrubScope::Needed).stored;
    assert!(!sent.to_json().contains("LEAK") && !serde_json::to_string(&report).unwrap().contains("LEAK"));
    let yaml = sent.to_yaml();
    assert_eq!(outcome(&analyze(&yaml)), outcome(&report), "{yaml}");
    report
}

#[track_caller]
fn assert_changes(export: &str, manifest: &str, wanted: &[&str]) {
    let report = applied(export, manifest);
    assert_eq!(fields(&report), wanted);
    let action = if wanted.is_empty() { ApplyAction::Unchanged } else { ApplyAction::Changed };
    assert_eq!(report.changes[0].action, action, "{:?}", report.diagnostics);
}

#[track_caller]
fn is_refused(export: &str, manifest: &str) -> bool {
    let report = applied(export, manifest);
    let errors = report.diagnostics.iter().filter(|finding| finding.severity == allocsim::Severity::Error);
    assert!(errors.clone().all(|error| error.code == Code::ImmutableField), "{:?}", report.diagnostics);
    assert_eq!(report.changes[0].action == ApplyAction::Refused, report.has_errors());
    report.has_errors()
}

#[test]
fn an_omitted_field_goes_only_if_it_was_applied() {
    let old = web("replicas: 4", &format!("{APP}, nodeSelector: {{pool: a}}"));
    let new = web("", APP);
    assert_changes(&live(&old, ""), &new, &[]);
    let last = json!({"spec": {"replicas": 2, "template": {"spec": {"nodeSelector": {"pool": "a"}}}}});
    assert_changes(&live(&old, &last_applied(&last)), &new, &["spec.replicas: 4 > 1", "nodeSelector.pool: a > -"]);
    assert_changes(&live(&old, ""), &web("", "nodeSelector: {pool: null}"), &["nodeSelector.pool: a > -"]);
    for manager in [HELM, FLUX] {
        assert_changes(&live(&old, manager), &new, &["nodeSelector.pool: a > -"]);
        assert_eq!(applied(&live(&old, manager), &new).scheduling[0].replicas, 4);
    }
}

#[test]
fn lists_merge_by_their_keys_or_are_replaced() {
    let old = web(
        "",
        "containers: [{name: proxy, image: 'p:1'}, {name: app, image: 'app:1', env: [{name: A, value: LEAK1}, {name: B, value: LEAK2}]}], tolerations: [{key: a}, {key: b}]",
    );
    let new = web("", "containers: [{name: app, env: [{name: B, value: LEAK3}]}], tolerations: [{key: a}]");
    let [value, toleration] = ["containers[app].env[B].value: one value > another", "tolerations[1].key: b > -"];
    assert_changes(&live(&old, ""), &new, &[value, toleration]);
    let app = json!({"name": "app", "env": [{"name": "A", "value": "LEAK1"}]});
    let last = json!({"spec": {"template": {"spec": {"containers": [app]}}}});
    assert_changes(&live(&old, &last_applied(&last)), &new, &[value, "containers[app].env[A]: set > -", toleration]);
    let renamed = web("", "containers: [{name: main, image: 'app:1'}]");
    assert_changes(&live(&old, ""), &renamed, &["containers[main]: - > set"]);
}

#[test]
fn a_strategy_and_a_volume_keep_only_the_keys_of_the_manifest() {
    let old = web(
        "strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%}}",
        &format!("{APP}, volumes: [{{name: v, emptyDir: {{}}}}]"),
    );
    let new = web("strategy: {type: Recreate}", "volumes: [{name: v, configMap: {name: LEAK}}]");
    assert_changes(
        &live(&old, ""),
        &new,
        &["spec.strategy.type: RollingUpdate > Recreate", "volumes[v].configMap.name: - > set"],
    );
}

#[test]
fn defaults_and_spellings_are_no_change() {
    let manifest = web(
        "",
        "serviceAccountName: web, hostNetwork: false, containers: [{name: app, image: 'app:1', ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}], resources: {requests: {cpu: 0.5, memory: 1024Mi}}, readinessProbe: {httpGet: {port: 53}}}]",
    );
    let container = "{name: app, image: 'app:1', imagePullPolicy: IfNotPresent, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File, ports: [{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}], resources: {requests: {cpu: 500m, memory: 1Gi}}, readinessProbe: {httpGet: {port: 53, path: /, scheme: HTTP}, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}}";
    let stored = web(
        "replicas: 3, revisionHistoryLimit: 10, progressDeadlineSeconds: 600, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}",
        &format!(
            "containers: [{container}], serviceAccount: web, serviceAccountName: web, restartPolicy: Always, dnsPolicy: ClusterFirst, schedulerName: default-scheduler, securityContext: {{}}, terminationGracePeriodSeconds: 30"
        ),
    );
    let restarted = stored
        .replace("metadata: {labels", "metadata: {annotations: {kubectl.kubernetes.io/restartedAt: LEAK}, labels");
    for manager in ["", HELM, FLUX] {
        assert_changes(&live(&restarted, manager), &manifest, &[]);
    }
    let probed = manifest.replace("{port: 53}", "{port: 53}, periodSeconds: 5");
    assert_changes(&live(&stored, HELM), &probed, &["containers[app].readinessProbe.periodSeconds: 10 > 5"]);
}

#[test]
fn a_custom_resource_has_its_lists_replaced() {
    let old = group("Fleet", "arena", "replicas: 3")
        .replace("{name: game}", "{name: game, args: [LEAK]}, {name: log}")
        .replace("spec: {template: {spec: {containers", "spec: {container: game, template: {spec: {containers");
    let report = applied(&live(&old, ""), &group("Fleet", "arena", ""));
    assert_eq!(
        fields(&report),
        ["template.spec.containers[game].args[0]: set > -", "template.spec.containers[log]: set > -"]
    );
}

#[test]
fn no_value_of_a_secret_or_a_config_map_is_shown() {
    let secret = |rest: &str| object("v1", "Secret", "name: db", rest);
    // "LEAK", in base64.
    let stored = live(&secret("type: Opaque, data: {password: TEVBSw==}"), "");
    assert_changes(&stored, &secret("stringData: {password: LEAK}"), &[]);
    assert_changes(&stored, &secret("stringData: {password: LEAK2}"), &["data.password: one value > another"]);
    let map = |data: &str| object("v1", "ConfigMap", "name: db", &format!("data: {{{data}}}"));
    assert_changes(&live(&map("a: LEAK1"), ""), &map("a: LEAK1, b: LEAK2"), &["data.b: - > set"]);
}

#[test]
fn a_partial_manifest_is_judged_once_it_is_merged() {
    let export = live(&web("replicas: 2", APP), "");
    let partial =
        |spec: &str| format!("---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec:\n  {spec}");
    assert_marked("valid", &[&export, &partial("selector: {matchLabels: {app: web}}")]);
    assert_marked("faulty", &[&export, &partial("replicas: many # wrong-type")]);
    let relabelled = "spec: # invalid-value\n  template: {metadata: {labels: {app: other}}}";
    assert_marked("kept", &[&export, &partial("").replace("spec:\n  ", relabelled)]);

    // The findings of these alone would fill the list, and hide the last one's.
    let many = |text: &str| String::from_iter((0..300).map(|at| text.replace("name: web", &format!("name: web{at}"))));
    let manifest = partial("selector: {matchLabels: {app: web}}\n");
    let report = analyze(&[many(&export), many(&manifest), manifest].concat());
    assert!(report.has_errors() && report.diagnostics.iter().all(|finding| finding.name.as_deref() == Some("web")));
}

#[test]
fn a_change_to_an_immutable_field_is_refused_at_its_line() {
    let set = |spec: &str| workload("StatefulSet", spec, APP);
    let export = live(&set("replicas: 2, serviceName: db"), "");
    let manifest = "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: web}\nspec:\n  replicas: 5\n  serviceName: other # immutable-field";
    assert_marked("service", &[manifest, &export]);
    let report = applied(&export, manifest);
    assert_eq!((report.scheduling[0].replicas, report.scheduling[0].unchecked.len()), (2, 0));
    assert!(report.diagnostics[0].message.contains("the StatefulSet `web`: `serviceName` may not change"));
    assert!(is_refused(&export, &set("podManagementPolicy: Parallel")));
    assert!(!is_refused(&export, &set("podManagementPolicy: OrderedReady")));
    assert!(is_refused(&export, &set("").replace("app: web", "app: db")));
}

#[test]
fn a_job_keeps_its_template_unless_it_is_a_hook() {
    let job = |spec: &str, arg: &str| {
        let pod = format!("restartPolicy: Never, containers: [{{name: app, image: 'app:1', args: [{arg}]}}]");
        object("batch/v1", "Job", "name: etl", &format!("spec: {{template: {{spec: {{{pod}}}}}, {spec}}}"))
    };
    let stored = job("completions: 1, selector: {matchLabels: {controller-uid: u1}}", "LEAK1")
        .replace("template: {", "template: {metadata: {labels: {controller-uid: u1, job-name: etl}}, ");
    for manager in ["", HELM] {
        assert!(!is_refused(&live(&stored, manager), &job("parallelism: 2", "LEAK1")));
        assert!(is_refused(&live(&stored, manager), &job("", "LEAK2")));
    }
    let hook = job("", "LEAK2").replace("name: etl", "name: etl, annotations: {helm.sh/hook: pre-upgrade}");
    assert!(!is_refused(&live(&stored, ""), &hook));
}

#[test]
fn a_bound_claim_grows_only_if_its_class_allows() {
    let claim = |size: &str, rest: &str| {
        let spec =
            format!("spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}, {rest}}}");
        object("v1", "PersistentVolumeClaim", "name: files", &spec)
    };
    let export = |allows: bool| {
        let class = object(
            "storage.k8s.io/v1",
            "StorageClass",
            "name: disks",
            &format!("provisioner: a, allowVolumeExpansion: {allows}"),
        );
        live(&claim("10Gi", "volumeName: pv, storageClassName: disks"), HELM) + &live(&class, "")
    };
    let refused = |allows| ["5Gi", "10240Mi", "20Gi"].map(|size| is_refused(&export(allows), &claim(size, "")));
    assert_eq!([refused(true), refused(false)], [[true, false, false], [true, false, true]]);
    assert!(is_refused(&export(true), &claim("10Gi", "storageClassName: other")));
}

#[test]
fn the_last_of_several_manifests_counts() {
    let text =
        [web("replicas: 5", APP), live(&web("replicas: 2", APP), ""), web("", "nodeSelector: {pool: a}")].concat();
    let report = analyze(&text);
    assert_eq!(outcome(&report), (vec![ApplyAction::Changed], vec!["nodeSelector.pool: - > a".to_owned()]));
    assert_eq!((report.diagnostics[0].code, report.diagnostics[0].line), (Code::ReplacedObject, 6));
    assert!(analyze(&web("", APP)).changes.is_empty());
}

#[test]
fn a_live_object_is_found_in_a_list_in_json_and_behind_an_anchor() {
    let quota = json!({"metadata": {"name": "q", "uid": "u1"}, "spec": {"hard": {"pods": "1"}}});
    let anchored = "kind: ResourceQuotaList\napiVersion: v1\nitems:\n- {metadata: {name: p, uid: u0}, spec: &s {hard: {pods: '1'}}}\n- {metadata: {name: q, uid: u1}, spec: *s}\n";
    let in_json = json!({"apiVersion": "v1", "kind": "ResourceQuotaList", "items": [quota]}).to_string();
    for export in [anchored, &in_json, &format!("$ kubectl get quota -o yaml\n{anchored}")] {
        assert_changes(
            export,
            &object("v1", "ResourceQuota", "name: q", "spec: {hard: {pods: 2}}"),
            &["spec.hard.pods: 1 > 2"],
        );
    }
}

fn in_shop() -> String {
    let node = object("v1", "Node", "name: n1", "status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}");
    [node, live(&web("replicas: 2", APP), "namespace: shop"), web("replicas: 3", APP)].concat()
}

#[test]
fn a_forgotten_namespace_is_never_a_yes() {
    let item = "allReplicasFit: {name: web, namespace: shop}";
    assert_eq!(verdict(&in_shop(), "", item), "unknown namespace-missing");
    assert_eq!(verdict(&in_shop(), "namespace: shop", item), "holds");
    assert_eq!(verdict(&in_shop(), "namespace: default", item), "holds");
}

#[test]
fn only_manifests_without_a_namespace_get_one() {
    let text = in_shop() + &web("", APP).replace("name: web", "name: web, namespace: own") + &scenario("namespace: a");
    let mut options = Options::default();
    let namespaces = |options: &Options| {
        Vec::from_iter(simulate(&file(&text), options).objects.into_iter().map(|own| own.namespace))
    };
    assert_eq!(namespaces(&options), ["default", "shop", "a", "own"]);
    options.namespace = Some("b".to_owned());
    assert_eq!(namespaces(&options), ["default", "shop", "b", "own"]);

    let disagreeing = analyze(&(text + &named_scenario("other", "namespace: c, expect: [{allReplicasFit: {}}]")));
    assert!(disagreeing.diagnostics.iter().any(|finding| finding.path.as_deref() == Some("spec.namespace")));
    assert_eq!(disagreeing.expectations[0].verdict, allocsim::Verdict::Unknown);
}

#[test]
fn the_page_sets_the_namespace_and_edits_the_manifest() {
    let chosen = apply(&in_shop(), Edit::Namespace(Some("shop".to_owned())));
    let simulation = Session::default().consider(&file(&chosen), None, None).simulate();
    assert_eq!(simulation.namespaces.current.as_deref(), Some("shop"));
    assert_eq!((simulation.namespaces.offered, simulation.what_ifs), (vec!["shop".to_owned()], vec![]));
    let scale = Edit::Set(Target::new("Deployment", "shop", "web"), vec![Change::set(&["spec", "replicas"], &7)]);
    assert_eq!(fields(&analyze(&apply(&chosen, scale))), ["spec.replicas: 2 > 7"]);
    assert_eq!(apply(&chosen, Edit::Namespace(None)), in_shop());
}

fn manifests() -> impl Strategy<Value = Value> {
    use proptest::option::of;
    use proptest::sample::{select, subsequence};
    let env = subsequence(vec!["A", "B", "C"], 0..=3).prop_shuffle();
    let container =
        (env, select(vec!["LEAK1", "LEAK2"]), of(select(vec!["1", "1000m", "2"])), select(vec!["a:1", "a"]));
    let names = subsequence(vec!["app", "log", "proxy"], 1..=3).prop_shuffle();
    let rest = (of(1..4), of(select(vec!["Recreate", "RollingUpdate"])), of(select(vec!["a", "b"])));
    (names, [container.clone(), container.clone(), container], rest).prop_map(|(names, containers, (replicas, strategy, pool))| {
        let containers = names.iter().zip(containers).map(|(name, (env, value, cpu, image))| {
            let env = Vec::from_iter(env.iter().map(|name| json!({"name": name, "value": value})));
            json!({"name": name, "image": image, "env": env, "resources": cpu.map(|cpu| json!({"requests": {"cpu": cpu}}))})
        });
        let pod = json!({"containers": Vec::from_iter(containers), "nodeSelector": pool.map(|pool| json!({"pool": pool}))});
        let template = json!({"metadata": {"labels": {"app": "web"}}, "spec": pod});
        let strategy = strategy.map(|strategy| json!({"type": strategy}));
        let spec = json!({"replicas": replicas, "strategy": strategy, "selector": {"matchLabels": {"app": "web"}}, "template": template});
        without_nulls(json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}))
    })
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(map) => {
            map.into_iter().filter(|(_, own)| !own.is_null()).map(|(key, own)| (key, without_nulls(own))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        scalar => scalar,
    }
}

fn stored(manifest: &Value, annotation: &str) -> String {
    let mut object = manifest.clone();
    object["metadata"] = json!({"name": "web", "uid": "u1", "annotations": {annotation: manifest.to_string()}});
    object.to_string()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn applying_twice_changes_nothing(manifest in manifests()) {
        for annotation in ["other", "meta.helm.sh/release-name", "kubectl.kubernetes.io/last-applied-configuration"] {
            assert_changes(&stored(&manifest, annotation), &manifest.to_string(), &[]);
        }
    }

    /// Where nothing else has written to the object, kubectl and Helm both leave just the new template.
    #[test]
    fn kubectl_and_helm_agree_on_a_template(old in manifests(), new in manifests()) {
        let of_template = |annotation| {
            let mut fields = fields(&applied(&stored(&old, annotation), &new.to_string()));
            fields.retain(|field| !field.starts_with("spec.replicas"));
            fields
        };
        prop_assert_eq!(of_template("kubectl.kubernetes.io/last-applied-configuration"), of_template("meta.helm.sh/release-name"));
    }
}

#[test]
fn an_autoscaler_s_default_metric_and_policies_are_no_change() {
    let scaler =
        |spec: &str| object("autoscaling/v2", "HorizontalPodAutoscaler", "name: a", &format!("spec: {{{spec}}}"));
    let metric =
        "metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]";
    let [pods, percent] =
        ["Pods, value: 4", "Percent, value: 100"].map(|own| format!("{{type: {own}, periodSeconds: 15}}"));
    let up = format!("scaleUp: {{stabilizationWindowSeconds: 0, selectPolicy: Max, policies: [{pods}, {percent}]}}");
    let down = format!("scaleDown: {{stabilizationWindowSeconds: 60, selectPolicy: Max, policies: [{percent}]}}");
    let stored = live(&scaler(&format!("{metric}, behavior: {{{up}, {down}}}")), HELM);
    let changed = |seconds| {
        analyze(
            &(stored.clone() + &scaler(&format!("behavior: {{scaleDown: {{stabilizationWindowSeconds: {seconds}}}}}"))),
        )
        .changes[0]
            .field_count
    };
    assert_eq!([60, 30].map(changed), [0, 1]);
}
