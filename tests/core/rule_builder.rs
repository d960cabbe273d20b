//! The controls that write a pod's rules, and the conversion of KubeBlocks' legacy fields.

use allocsim::kubeblocks::Version;
use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::{
    self, Domain, Relation, ReplicaRule, RuleForm, Strength, WorkloadControl,
};
use allocsim::workbench::features::{self, Detail, DetailQuery, labels};
use allocsim::workbench::{Edit, Target};
use allocsim::{Severity, analyze};
use proptest::prelude::*;

use crate::support::*;

const DEPLOYMENT: &str = "apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, version: v2}
    spec:
      containers:  # keep me
      - {name: web, image: web}
";

const NODES: &str = "---
{apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/hostname: a, disk: ssd}},
 spec: {taints: [{key: gpu, value: 'true', effect: NoSchedule}]}}
---
{apiVersion: v1, kind: Node, metadata: {name: b, labels: {kubernetes.io/hostname: b}}}
";

fn cluster(api_version: &str, spec: &str) -> String {
    format!(
        "apiVersion: apps.kubeblocks.io/{api_version}\nkind: Cluster\nmetadata:\n  name: orders\nspec:\n  terminationPolicy: Delete\n{spec}"
    )
}

const TWO_COMPONENTS: &str = "  componentSpecs:
  - name: mysql
    componentDef: mysql
    replicas: 2
  - name: proxy
    componentDef: proxy
    replicas: 2
";

fn first(text: &str) -> Scheduling {
    analyze(text).scheduling.remove(0)
}

fn target(entry: &Scheduling) -> Target {
    Target::new(&entry.kind, &entry.namespace, &entry.name)
}

/// After a control of its first workload.
#[track_caller]
fn after(text: &str, control: WorkloadControl) -> String {
    let entry = first(text);
    apply(text, Edit::Control(target(&entry), features::Control::Workload { component: entry.component, control }))
}

fn form(text: &str) -> RuleForm {
    let entry = first(text);
    let query = scheduling::PlacementQuery::Rules { target: target(&entry), component: entry.component };
    let Some(Detail::Scheduling(scheduling::PlacementDetail::Rules(form))) =
        detail(text, DetailQuery::Scheduling(query))
    else {
        panic!("no form")
    };
    *form
}

fn rule(relation: Relation, domain: Domain, strength: Strength) -> WorkloadControl {
    WorkloadControl::Rule(ReplicaRule { relation, domain, strength })
}

fn texts(entry: &Scheduling) -> Vec<&str> {
    entry.rules.iter().map(|rule| &*rule.text).collect()
}

fn starts() -> Vec<String> {
    let sharded = "  shardings:\n  - name: shard\n    shards: 2\n    template:\n      name: redis\n      componentDef: redis\n      replicas: 2\n";
    vec![DEPLOYMENT.to_owned(), cluster("v1", TWO_COMPONENTS), cluster("v1", sharded)]
}

fn any_rule() -> impl Strategy<Value = ReplicaRule> {
    let relations = prop::sample::select(&[Relation::Apart, Relation::Together, Relation::Spread][..]);
    (relations, prop::sample::select(&[Domain::Node, Domain::Zone][..]), prop::sample::select(&Strength::ALL[..]))
        .prop_map(|(relation, domain, strength)| ReplicaRule { relation, domain, strength })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_form_shows_what_was_set_and_switching_all_off_gives_the_text_back(
        start in prop::sample::select(starts()),
        rules in prop::collection::vec(any_rule(), 1..7),
    ) {
        let mut text = start.clone();
        let mut wanted = form(&text).builder.rules;
        for rule in rules {
            text = after(&text, WorkloadControl::Rule(rule));
            *wanted.iter_mut().find(|old| (old.relation, old.domain) == (rule.relation, rule.domain)).unwrap() = rule;
            prop_assert_eq!(&form(&text).builder.rules, &wanted, "{}", text);
            let report = analyze(&text);
            prop_assert!(report.diagnostics.iter().all(|finding| finding.severity != Severity::Error), "{}", text);
            let switched_on = wanted.iter().filter(|rule| rule.strength != Strength::Off).count();
            prop_assert_eq!(report.scheduling[0].rules.len(), switched_on);
        }
        for rule in wanted {
            text = after(&text, WorkloadControl::Rule(ReplicaRule { strength: Strength::Off, ..rule }));
        }
        prop_assert_eq!(text, start);
    }
}

#[test]
fn a_rule_is_written_as_people_write_it() {
    let text = after(DEPLOYMENT, rule(Relation::Apart, Domain::Node, Strength::Required));
    let text = after(&text, rule(Relation::Apart, Domain::Zone, Strength::Required));
    let added = "      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: web}
            topologyKey: kubernetes.io/hostname
          - labelSelector:
              matchLabels: {app: web}
            topologyKey: topology.kubernetes.io/zone
";
    assert_eq!(text, format!("{DEPLOYMENT}{added}"));
    assert_eq!(texts(&first(&text)), ["never two replicas on one node", "never two replicas in one zone"]);
}

#[test]
fn a_rule_keeps_its_own_fields_and_rules_about_other_pods_stay() {
    let own = "      topologySpreadConstraints:
      - {maxSkew: 2, minDomains: 3, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {version: v2}}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
";
    let text = after(&format!("{DEPLOYMENT}{own}"), rule(Relation::Spread, Domain::Zone, Strength::Preferred));
    let entry = first(&after(&text, rule(Relation::Apart, Domain::Node, Strength::Off)));
    assert!(!entry.refused);
    assert_eq!(
        texts(&entry),
        ["never on the same node as pods with `app=cache`", "replicas preferably spread over zones, at most 2 apart"]
    );
}

#[test]
fn pods_without_labels_get_one_to_be_told_by() {
    let text = after(
        &(group("Fleet", "arena", "replicas: 3") + NODES),
        rule(Relation::Apart, Domain::Node, Strength::Required),
    );
    let entry = first(&text);
    assert_eq!(
        entry.affinity.pod_anti_affinity.unwrap().required[0].label_selector.as_ref().unwrap().to_string(),
        "app=arena"
    );
    assert_eq!(entry.placement.unwrap().schedulable, 1);
}

#[test]
fn the_nodes_offer_their_labels_and_taints() {
    let start = format!("{DEPLOYMENT}{NODES}");
    let builder = form(&start).builder;
    let ssd = builder.offered_labels.iter().find(|label| label.key == "disk").unwrap();
    let text = after(&start, WorkloadControl::NodeLabels(ssd.added_to(&builder.node_labels)));
    assert_eq!(first(&text).placement.unwrap().schedulable, 0);

    let [gpu] = &builder.tolerations[..] else { panic!("{:?}", builder.tolerations) };
    assert_eq!((&*gpu.text, gpu.is_on), ("gpu=true:NoSchedule", false));
    let tolerate = |is_on| WorkloadControl::Tolerate { toleration: gpu.toleration.clone().into(), is_on };
    let text = after(&text, tolerate(true));
    assert_eq!(first(&text).placement.unwrap().schedulable, 3);
    assert_eq!(after(&after(&text, tolerate(false)), WorkloadControl::NodeLabels(labels::parse("").unwrap())), start);

    let untolerated = first(&after(&start, WorkloadControl::NodeLabels(labels::parse("disk=ssd").unwrap())));
    assert!(untolerated.summary.contains("it does not tolerate `gpu=true:NoSchedule`"), "{}", untolerated.summary);

    let wide = format!("{DEPLOYMENT}      tolerations: [{{key: gpu, operator: Exists}}]\n{NODES}");
    assert!(form(&wide).builder.tolerations[0].is_on);
    assert_eq!(after(&wide, tolerate(false)), start);
}

#[test]
fn a_typed_taint_is_checked() {
    assert_eq!(scheduling::toleration_for(" a=b:NoExecute ").unwrap().effect, "NoExecute");
    assert_eq!(scheduling::toleration_for("a:NoSchedule").unwrap().operator, "Exists");
    for (typed, reason) in
        [("a=b", "key=value:NoSchedule"), ("a=b:Never", "The effect is"), ("a b:NoSchedule", "`a b`")]
    {
        assert!(scheduling::toleration_for(typed).unwrap_err().contains(reason), "{typed}");
    }
}

#[test]
fn a_control_says_when_it_edits_the_whole_cluster() {
    assert_eq!(form(&cluster("v1", TWO_COMPONENTS)).reach, None);
    let shared =
        cluster("v1", &format!("  schedulingPolicy:\n    tolerations: [{{operator: Exists}}]\n{TWO_COMPONENTS}"))
            + NODES;
    assert!(form(&shared).reach.unwrap().contains("the whole Cluster `orders`"));

    // Each component is kept apart from itself only, so all four pods fit on two nodes.
    let apart = rule(Relation::Apart, Domain::Node, Strength::Required);
    let entries = analyze(&after(&shared, apart.clone())).scheduling;
    let outcome = |entry: &Scheduling| (entry.rules.len(), entry.placement.as_ref().unwrap().schedulable);
    assert_eq!(entries.iter().map(outcome).collect::<Vec<_>>(), [(2, 2), (2, 2)]);

    let own = after(&shared, WorkloadControl::OwnPolicy);
    assert_eq!(form(&own).reach, None);
    assert_eq!(analyze(&after(&own, apart)).scheduling.iter().map(outcome).collect::<Vec<_>>(), [(2, 2), (1, 2)]);
}

const LEGACY: [&str; 4] = [
    "  affinity: {podAntiAffinity: Required, topologyKeys: [topology.kubernetes.io/zone, kubernetes.io/hostname]}\n",
    "  affinity: {nodeLabels: {disk: 'ssd,nvme'}, tenancy: DedicatedNode}\n  tolerations: [{key: db, operator: Exists}]\n",
    "  tolerations: [{key: db, operator: Exists}]\n",
    "  affinity: {topologyKeys: [rack]}\n  tenancy: SharedNode\n",
];

#[test]
fn converting_gives_every_pod_the_rules_that_it_had() {
    let rules = |text: &str| Vec::from_iter(analyze(text).scheduling.iter().map(|entry| texts(entry).join("; ")));
    let own = ["", "    affinity: {topologyKeys: [own]}\n", "    schedulingPolicy: {nodeSelector: {a: b}}\n"];
    let data_plane = scenario("kubeblocks: {dataPlaneTolerations: [{key: kb-data, operator: Exists}]}");
    for (shared, own) in LEGACY.iter().flat_map(|shared| own.map(|own| (shared, own))) {
        let before = cluster("v1alpha1", &format!("{shared}{TWO_COMPONENTS}{own}")) + &data_plane;
        assert!(form(&before).is_legacy && form(&before).conversion.unwrap().is_possible);
        let text = after(&before, WorkloadControl::ConvertToPolicy);
        assert_eq!(rules(&text), rules(&before), "{text}");
        assert!(!form(&text).is_legacy && form(&text).conversion.is_none(), "{text}");
        assert!(first(&text).kubeblocks.unwrap().settings.iter().all(|setting| setting.unused.is_none()), "{text}");
    }
}

#[test]
fn converting_moves_on_from_a_version_without_policies_and_saves_what_a_later_one_loses() {
    for (version, then) in [("0.7", Version::V0_9), ("1.0", Version::V1_0)] {
        let spec = format!("  clusterDefinitionRef: db\n{}{}", LEGACY[0], TWO_COMPONENTS.replace("Def:", "DefRef:"));
        let before = cluster("v1alpha1", &spec) + &scenario(&format!("kubeblocks: {{version: '{version}'}}"));
        let entry = first(&after(&before, WorkloadControl::ConvertToPolicy));
        assert_eq!((entry.rules.len(), entry.kubeblocks.unwrap().version), (4, then));
    }
}

#[test]
fn converted_node_labels_can_still_be_changed_and_a_dedicated_node_is_still_warned_of() {
    let legacy = "  affinity: {nodeLabels: {pool: db, disk: 'ssd,nvme'}, tenancy: DedicatedNode}\n";
    let text = after(&cluster("v1alpha1", &format!("{legacy}{TWO_COMPONENTS}")), WorkloadControl::ConvertToPolicy);
    assert_eq!(analyze(&text).diagnostics[0].code, allocsim::Code::WeakDedicatedNode);
    let builder = form(&text).builder;
    assert_eq!((&*labels::text(&builder.node_labels), builder.has_other_node_rules), ("pool=db", true));
    assert_eq!(after(&text, WorkloadControl::NodeLabels(builder.node_labels)), text);
    let moved = first(&after(&text, WorkloadControl::NodeLabels(labels::parse("pool=web").unwrap())));
    assert_eq!(texts(&moved)[..2], ["only on nodes with `pool=web`", "only on nodes with `disk in (ssd,nvme)`"]);
}

#[test]
fn shards_with_topology_keys_are_not_converted() {
    let shards =
        "  shardingSpecs: [{name: shard, shards: 2, template: {name: redis, componentDef: redis, replicas: 2}}]\n";
    let conversion = form(&cluster("v1alpha1", &format!("{}{shards}", LEGACY[0]))).conversion.unwrap();
    assert!(!conversion.is_possible && conversion.note.contains("one shard's pods"));
}

#[test]
fn a_guessed_version_says_when_another_would_change_the_answer() {
    let legacy = cluster("v1alpha1", &format!("{}{TWO_COMPONENTS}", LEGACY[0]));
    let entry = first(&legacy);
    assert_eq!(entry.kubeblocks.as_ref().unwrap().other_versions, [Version::V1_0]);
    assert!(entry.summary.ends_with("0.9 is a guess, and 1.0 gives other rules."), "{}", entry.summary);
    assert_eq!(scheduling::rules_headline(&entry).verdict, allocsim::Verdict::Unknown);
    let named = legacy + &scenario("kubeblocks: {version: '0.9'}");
    for text in [named, cluster("v1alpha1", TWO_COMPONENTS), cluster("v1", TWO_COMPONENTS)] {
        assert!(!first(&text).summary.contains("guess"), "{text}");
    }
}

#[test]
fn the_rules_have_a_headline_of_their_own() {
    let headline = |text: &str| scheduling::rules_headline(&first(text)).text;
    assert_eq!(
        headline(&example("pending-replica")),
        "Each pod of orders/mysql has one rule, and it is required: never two replicas in one zone."
    );
    assert!(headline(&example("widening-merge")).starts_with("The data plane's node rule opens more nodes"));
    let lost = example("upgrade").replace("\"0.9\"", "\"1.0\"");
    assert!(
        headline(&lost).ends_with("does not get the cluster's `affinity` or the data plane's `tolerations`."),
        "{}",
        headline(&lost)
    );
}

#[test]
fn the_data_plane_is_typed_as_yaml_or_as_json() {
    let start = cluster("v1alpha1", TWO_COMPONENTS);
    for typed in ["- key: db\n  operator: Exists", r#"[{"key": "db", "operator": "Exists"}]"#] {
        let change = scheduling::data_plane_what_if("dataPlaneTolerations", typed).unwrap();
        let entry = first(&apply(&start, Edit::WhatIf(vec![change])));
        assert_eq!(texts(&entry), ["tolerates any `db` taint"]);
        assert_eq!(
            scheduling::data_plane_text(&entry.kubeblocks.unwrap().data_plane_tolerations),
            "- {key: db, operator: Exists}"
        );
    }
    assert!(scheduling::data_plane_what_if("dataPlaneAffinity", "{a: [").is_err());
}

fn apart_by_node(text: &str) -> Strength {
    let rules = form(text).builder.rules;
    rules.iter().find(|own| (own.relation, own.domain) == (Relation::Apart, Domain::Node)).unwrap().strength
}

#[test]
fn a_term_that_covers_the_replicas_is_shown_and_loosened() {
    for term in [
        "labelSelector: {matchLabels: {app: web}}, namespaces: [default]",
        "labelSelector: {matchExpressions: [{key: app, operator: In, values: [web, web-canary]}]}",
    ] {
        let required = format!("[{{topologyKey: kubernetes.io/hostname, {term}}}]");
        let text = format!(
            "{DEPLOYMENT}      affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {required}}}}}\n"
        );
        assert_eq!(apart_by_node(&text), Strength::Required);
        let loosened = first(&after(&text, rule(Relation::Apart, Domain::Node, Strength::Preferred)));
        assert_eq!(Vec::from_iter(loosened.rules.iter().map(|rule| rule.hard)), [false]);
        assert_eq!(apart_by_node(&text.replace("[default]", "[other]").replace("[web, ", "[")), Strength::Off);
    }
}

#[test]
fn a_zone_spread_uses_the_label_that_the_nodes_have() {
    let beta = "failure-domain.beta.kubernetes.io/zone";
    let nodes = crate::clusters::nodes("a1 b1", 4).replace(crate::clusters::ZONE, beta);
    let text = after(&format!("{DEPLOYMENT}{nodes}"), rule(Relation::Spread, Domain::Zone, Strength::Required));
    let entry = first(&text);
    assert_eq!((&*entry.topology_spread_constraints[0].topology_key, entry.placement.unwrap().schedulable), (beta, 3));
}

#[test]
fn a_cluster_of_0_7_gets_tolerations_and_node_labels() {
    let spec = format!("  clusterDefinitionRef: db\n{}", TWO_COMPONENTS.replace("Def:", "DefRef:"));
    let start = cluster("v1alpha1", &spec) + NODES + &scenario("kubeblocks: {version: '0.7'}");
    let text = after(&start, WorkloadControl::NodeLabels(labels::parse("disk=ssd").unwrap()));
    assert_eq!(first(&text).placement.unwrap().schedulable, 0);
    let toleration = form(&text).builder.tolerations[0].toleration.clone().into();
    let text = after(&text, WorkloadControl::Tolerate { toleration, is_on: true });
    assert_eq!(first(&text).placement.unwrap().schedulable, 2);
}

#[test]
fn on_0_9_a_component_s_own_copy_of_a_shared_policy_selects_its_own_pods() {
    let start = cluster("v1alpha1", &format!("  schedulingPolicy: {{nodeSelector: {{a: b}}}}\n{TWO_COMPONENTS}"));
    let shared = after(&start, rule(Relation::Apart, Domain::Node, Strength::Required));
    assert!(format!("{:?}", form(&shared)).contains("The pods of all components count as replicas of each other."));
    let selects_component = |text: &str| format!("{:?}", first(text).affinity).contains("component-name");
    assert!(!selects_component(&shared) && selects_component(&after(&shared, WorkloadControl::OwnPolicy)));
}

#[test]
fn on_1_0_converting_keeps_both_the_legacy_fields_and_the_builder_s_rule() {
    let legacy = "  affinity: {nodeLabels: {pool: db}}\n  tolerations: [{key: gpu, operator: Exists}]\n";
    let start = cluster("v1alpha1", &format!("{legacy}{TWO_COMPONENTS}")) + &scenario("kubeblocks: {version: '1.0'}");
    let clicked = after(&start, rule(Relation::Apart, Domain::Node, Strength::Required));
    let text = after(&clicked, WorkloadControl::ConvertToPolicy);
    let entry = first(&text);
    assert!(texts(&entry).contains(&"only on nodes with `pool=db`") && entry.tolerations.len() == 1, "{text}");
    assert_eq!(apart_by_node(&text), Strength::Required);
}
