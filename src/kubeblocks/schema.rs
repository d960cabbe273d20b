//! What each version's Cluster CRD makes of a manifest.

use rustc_hash::FxHashSet;

use super::version::Version;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::node::TOPOLOGY_KEYS;
use crate::kube::pod::PodRules;
use crate::kube::storage::{CLAIM_SPEC, Claim};
use crate::kube::{Affinity, Toleration, container, meta, names};
use crate::manifest::{Field, Keys, Prop, Shape, optional, required, unchecked};

pub const V1: &str = "apps.kubeblocks.io/v1";
const V1_ALPHA1: &str = "apps.kubeblocks.io/v1alpha1";
pub const API_VERSIONS: &[&str] = &[V1, V1_ALPHA1];

const COMPONENT_NAME_LENGTH: usize = 22;

const TENANCY: Prop = optional("tenancy", &Shape::OneOf(&["SharedNode", "DedicatedNode"]))
    .about("`DedicatedNode` avoids nodes with other KubeBlocks pods of the namespace, and works only in 0.7.");

pub const AFFINITY: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("podAntiAffinity", &Shape::OneOf(&["Preferred", "Required"]))
            .about("`Required` allows one replica for each zone or node, and `Preferred` only tries."),
        optional("topologyKeys", &Shape::Set)
            .offering(&Shape::List(&TOPOLOGY_KEYS))
            .about("The node labels by which replicas are kept apart."),
        optional("nodeLabels", &Shape::TEXT_MAP)
            .about("Labels that a node must have, with commas between allowed values."),
        TENANCY,
    ],
);

/// A field that not every CRD has.
struct Varying {
    prop: Prop,
    known_in: KnownIn,
}

enum KnownIn {
    V1Alpha1,
    From0_9,
    V1Alpha1From0_9,
    V1,
}

const fn varying(prop: Prop, known_in: KnownIn) -> Varying {
    Varying { prop, known_in }
}

const POLICY: Prop = optional("schedulingPolicy", &Shape::Object(Keys::Known, &PodRules::PROPS))
    .about("Where the pods may run, from 0.9 on; a component's replaces the cluster's whole.");
const LEGACY_AFFINITY: Prop =
    optional("affinity", &AFFINITY).about("Where the pods may run, before 1.0; any `schedulingPolicy` replaces it.");
const TOLERATIONS: Prop =
    Toleration::FIELD.about("The taints that the pods put up with, before 1.0; any `schedulingPolicy` replaces them.");

const ON_BOTH_LEVELS: &[Varying] = &[
    varying(POLICY, KnownIn::From0_9),
    varying(LEGACY_AFFINITY, KnownIn::V1Alpha1),
    varying(TOLERATIONS, KnownIn::V1Alpha1),
];

const CLUSTER_TENANCY: Prop = TENANCY.about("Short for `affinity.tenancy`, and read only by 0.7.");
const AVAILABILITY: Prop = optional("availabilityPolicy", &Shape::OneOf(&["zone", "node", "none"]))
    .about("What replicas prefer not to share, read only by 0.7.");
const DEFINITION_REF: Prop =
    optional("clusterDefinitionRef", &Shape::Text).about("Its ClusterDefinition, in `v1alpha1` only.");
const VERSION_REF: Prop = optional("clusterVersionRef", &Shape::Text).about("Its ClusterVersion, in `v1alpha1` only.");
const TOPOLOGY: Prop = optional("topology", &Shape::Text)
    .about("A layout from its definition, which here only shows that it needs 0.9 or later.");
const SHARDING_SPECS: Prop = optional("shardingSpecs", &SHARDING_LIST).about("Groups of like components, in 0.9.");
const SHARDINGS: Prop = optional("shardings", &SHARDING_LIST).about("Groups of like components, in 1.0.");

const ON_THE_CLUSTER: &[Varying] = &[
    varying(CLUSTER_TENANCY, KnownIn::V1Alpha1),
    varying(AVAILABILITY, KnownIn::V1Alpha1),
    varying(DEFINITION_REF, KnownIn::V1Alpha1),
    varying(VERSION_REF, KnownIn::V1Alpha1),
    varying(TOPOLOGY, KnownIn::From0_9),
    varying(SHARDING_SPECS, KnownIn::V1Alpha1From0_9),
    varying(SHARDINGS, KnownIn::V1),
];

const COMPONENT_REF: Prop =
    optional("componentDefRef", &Shape::Text).about("Its part of the ClusterDefinition, in `v1alpha1` only.");
const STOP: Prop = optional("stop", &Shape::Bool).about("Whether it is stopped, and has no pods.");
const INSTANCES: Prop =
    optional("instances", &Shape::List(&INSTANCE)).about("Templates that give some of its replicas other settings.");
const OFFLINE: Prop =
    optional("offlineInstances", &Shape::TEXTS).about("Pod names that are skipped when replicas are numbered.");

const ON_A_COMPONENT: &[Varying] = &[
    varying(COMPONENT_REF, KnownIn::V1Alpha1),
    varying(STOP, KnownIn::From0_9),
    varying(INSTANCES, KnownIn::From0_9),
    varying(OFFLINE, KnownIn::From0_9),
];

const NAME: Prop = required("name", &Shape::Text).about("Its name, which becomes part of its pods' names.");
const REPLICAS: Prop = optional("replicas", &Shape::COUNT32).about("How many pods to run, 1 by default.");
const LABELS: Prop = optional("labels", &Shape::TEXT_MAP).about("Further labels for its pods.");
const RESOURCES: Prop = optional("resources", &container::RESOURCES).about("What each of its pods needs.");
const CLAIM: Shape =
    Shape::Object(Keys::Open, &[NAME.about("The name of the volume in each pod."), meta::spec(&CLAIM_SPEC)]);
const CLAIMS: Prop = optional("volumeClaimTemplates", &Shape::List(&CLAIM)).about(Claim::ABOUT_TEMPLATES);

const INSTANCE: Shape = Shape::Object(
    Keys::Open,
    &[
        NAME,
        REPLICAS.about("How many of the component's replicas it takes, 1 by default."),
        LABELS,
        RESOURCES,
        CLAIMS,
        POLICY.about("Where these pods may run, added to the component's in 0.9 and replacing it in 1.0."),
    ],
);

/// Here and in [`SPEC`], the fields that vary are unchecked, because [`Crd`] checks them by version.
const fn component(name: Prop) -> [Prop; 14] {
    [
        name,
        optional("componentDef", &Shape::Text).about("The ComponentDefinition that it runs, from 0.8 on."),
        REPLICAS,
        LABELS,
        RESOURCES,
        CLAIMS,
        POLICY.unchecked(),
        LEGACY_AFFINITY.unchecked(),
        TOLERATIONS.unchecked(),
        COMPONENT_REF.unchecked(),
        unchecked("serviceVersion", &Shape::Text)
            .about("The engine's version, which here only shows that it needs 0.9 or later."),
        INSTANCES.unchecked(),
        OFFLINE.unchecked(),
        STOP.unchecked(),
    ]
}

const COMPONENT: Shape = Shape::Object(Keys::Open, &component(NAME));
const TEMPLATE: Shape = Shape::Object(Keys::Open, &component(optional("name", &Shape::Text).only_checked()));

const SHARDING_LIST: Shape = Shape::List(&Shape::Object(
    Keys::Open,
    &[
        NAME,
        optional("shards", &Shape::COUNT32).about("How many components to make from the template."),
        required("template", &TEMPLATE).about("The component of which each shard is a copy."),
    ],
));

const SPEC: Shape = Shape::Object(
    Keys::Open,
    &[
        required("terminationPolicy", &Shape::OneOf(&["DoNotTerminate", "Halt", "Delete", "WipeOut"]))
            .about("What deleting the Cluster does; `v1` refuses `Halt`."),
        optional("componentSpecs", &Shape::List(&COMPONENT))
            .about("The parts of the database, each with its own pods."),
        POLICY.unchecked(),
        LEGACY_AFFINITY.unchecked(),
        TOLERATIONS.unchecked(),
        CLUSTER_TENANCY.unchecked(),
        AVAILABILITY.unchecked(),
        DEFINITION_REF.unchecked(),
        VERSION_REF.unchecked(),
        TOPOLOGY.unchecked(),
        SHARDING_SPECS.unchecked(),
        SHARDINGS.unchecked(),
    ],
);

/// What all versions agree on.
pub const CLUSTER: Shape = meta::object(&[meta::spec(&SPEC)]);

pub const SHARD_ANTI_AFFINITY: Prop = optional("apps.kubeblocks.io/shard-pod-anti-affinity", &Shape::Text)
    .about("Shardings, with commas between them, in which a shard's pods never share a node, in 1.0.");

/// Those of a component or of an instance template.
pub fn replicas(item: &Field) -> usize {
    item.get("replicas").count().unwrap_or(1)
}

pub fn shardings<'a>(spec: &Field<'a>, is_v1: bool) -> Field<'a> {
    spec.get(if is_v1 { "shardings" } else { "shardingSpecs" })
}

#[derive(Debug)]
pub struct Verdict {
    pub findings: Findings,
    /// A field that the version lacks is an error too, but the Cluster is still shown as a lenient client sends it.
    pub is_refused: bool,
    /// Why the operator creates no pods for a Cluster that the CRD takes.
    pub rejection: Option<&'static str>,
}

impl Verdict {
    pub fn new(root: &Field, is_v1: bool, version: Version) -> Self {
        let mut crd =
            Crd { version, is_v1, findings: Findings::default(), unknown_fields: Findings::default(), rejection: None };
        if is_v1 && version != Version::V1_0 {
            let message = format!("KubeBlocks {} serves a Cluster under `{V1_ALPHA1}`, not `{V1}`.", version.as_str());
            crd.findings.add(Code::UnservedVersion, &root.get("apiVersion").site(), message);
        } else {
            CLUSTER.check(root, &mut crd.findings);
            crd.check_spec(&root.get("spec"));
        }
        let is_refused = crd.findings.errors() > 0;
        crd.findings.extend(&crd.unknown_fields);
        Self { findings: crd.findings, is_refused, rejection: crd.rejection }
    }
}

struct Crd {
    version: Version,
    is_v1: bool,
    findings: Findings,
    unknown_fields: Findings,
    rejection: Option<&'static str>,
}

impl Crd {
    fn check_spec(&mut self, spec: &Field) {
        self.check_level(spec, ON_THE_CLUSTER);
        let termination = spec.get("terminationPolicy");
        if self.is_v1 && termination.str() == "Halt" {
            self.findings.push(termination.not_one_of(&["DoNotTerminate", "Delete", "WipeOut"]));
        }
        let list = spec.get("componentSpecs");
        if list.is_empty_list() {
            self.findings.push(list.must("list at least one component, or be left out"));
        }
        let components = list.list(Field::clone);
        let shardings =
            if self.version == Version::V0_7 { Vec::new() } else { shardings(spec, self.is_v1).list(Field::clone) };
        for component in components.iter().cloned().chain(shardings.iter().map(|sharding| sharding.get("template"))) {
            self.check_level(&component, ON_A_COMPONENT);
            self.check_pods(&component);
        }
        self.check_names(&shardings);
        self.check_names(&components);
        match self.version {
            Version::V0_7 => self.check_against_0_8(spec, &components),
            _ => self.check_definitions(&components),
        }
    }

    fn check_level(&mut self, level: &Field, own_fields: &[Varying]) {
        for Varying { prop, known_in } in ON_BOTH_LEVELS.iter().chain(own_fields) {
            let is_known = match known_in {
                KnownIn::V1Alpha1 => !self.is_v1,
                KnownIn::From0_9 => self.version != Version::V0_7,
                KnownIn::V1Alpha1From0_9 => !self.is_v1 && self.version != Version::V0_7,
                KnownIn::V1 => self.is_v1,
            };
            if is_known {
                prop.shape.check(&level.get(prop.key), &mut self.findings);
            } else {
                self.refuse_field(level, prop.key);
            }
        }
        if self.version == Version::V0_9 {
            for term in Affinity::written_pod_terms(&level.get("schedulingPolicy").get("affinity")) {
                self.refuse_field(&term, "matchLabelKeys");
                self.refuse_field(&term, "mismatchLabelKeys");
            }
        }
    }

    fn check_pods(&mut self, component: &Field) {
        container::check_units(&component.get("resources"), &mut self.findings);
        let instances = component.get("instances");
        let taken: u64 = instances.items().map(|item| replicas(&item) as u64).sum();
        let replicas = replicas(component);
        if taken > replicas as u64 && self.version != Version::V0_7 {
            let message = format!(
                "The instance templates take {taken} replicas, and the component has {replicas}. KubeBlocks creates no pods for it."
            );
            self.findings.add(Code::InvalidValue, &instances.site(), message);
        }
    }

    fn refuse_field(&mut self, holder: &Field, key: &str) {
        let field = holder.get(key);
        if field.is_set() {
            let message = format!(
                "KubeBlocks {} has no `{key}` here. kubectl refuses the Cluster; a lenient client drops the field, as shown.",
                self.version.as_str()
            );
            self.unknown_fields.add(Code::UnknownField, &field.site(), message);
        }
    }

    fn check_names(&mut self, components: &[Field]) {
        let mut seen = FxHashSet::default();
        for field in components.iter().map(|component| component.get("name")) {
            let Some(name) = field.text() else { continue };
            let starts_with_letter = name.starts_with(|c: char| c.is_ascii_lowercase());
            if !(starts_with_letter && names::is_dns_label(name) && name.len() <= COMPONENT_NAME_LENGTH) {
                let rule = "of `a-z`, `0-9` and `-`, with a letter first and no `-` last";
                self.findings.push(field.must(&format!("be up to {COMPONENT_NAME_LENGTH} {rule}")));
            } else if !seen.insert(name) {
                self.findings.push(field.must(&format!("not repeat {}", words::code(name))));
            }
        }
    }

    /// "0.7" stands for 0.8 too, so what only one of the two refuses is a warning.
    fn check_against_0_8(&mut self, spec: &Field, components: &[Field]) {
        let mut warn = |holder: &Field, key: &str, is_needed: bool| {
            let field = holder.get(key);
            if field.is_set() != is_needed {
                let how = if is_needed { "without" } else { "with" };
                let message = format!("KubeBlocks 0.7 refuses a Cluster {how} `{key}`. 0.8 accepts it.");
                self.findings.add(Code::NeedsNewerCrd, &field.site(), message);
            }
        };
        warn(spec, "clusterDefinitionRef", true);
        for component in components {
            warn(component, "componentDefRef", true);
            warn(component, "componentDef", false);
            warn(component, "labels", false);
        }
    }

    fn check_definitions(&mut self, components: &[Field]) {
        let definitions = || components.iter().map(|component| component.get("componentDef"));
        let Some(missing) = definitions().find(|definition| !definition.is_set()) else { return };
        if definitions().any(|definition| definition.is_set()) {
            self.findings.push(missing.must("be on every component, or on none"));
        } else if self.version == Version::V1_0 && !self.is_v1 {
            let message =
                "KubeBlocks 1.0 creates no pods for a `v1alpha1` Cluster whose components have no `componentDef`.";
            self.findings.add(Code::DefinitionLost, &missing.site(), message);
            self.rejection = Some(message);
        }
    }
}
