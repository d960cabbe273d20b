//! The fields of a Cluster, and the versions that know each.

use super::ordinals::ORDINALS;
use crate::kube::node::TOPOLOGY_KEYS;
use crate::kube::pod::PodRules;
use crate::kube::storage::{CLAIM_SPEC, VolumeClaim};
use crate::kube::validation::volume::VOLUMES;
use crate::kube::{Toleration, container, meta};
use crate::manifest::{Field, Keys, Prop, Shape, optional, required, unchecked};

pub const V1: &str = "apps.kubeblocks.io/v1";
pub const V1_ALPHA1: &str = "apps.kubeblocks.io/v1alpha1";
pub const API_VERSIONS: &[&str] = &[V1, V1_ALPHA1];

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
pub struct VersionedField {
    pub prop: Prop,
    pub known_in: KnownIn,
}

pub enum KnownIn {
    V1Alpha1,
    From0_9,
    V1Alpha1From0_9,
    V1,
    /// The 1.1 betas have it.
    NoRelease,
}

const fn varying(prop: Prop, known_in: KnownIn) -> VersionedField {
    VersionedField { prop, known_in }
}

const POLICY: Prop = optional("schedulingPolicy", &Shape::Object(Keys::Known, &PodRules::PROPS))
    .about("Where the pods may run, from 0.9 on; a component's replaces the cluster's whole.");
const LEGACY_AFFINITY: Prop =
    optional("affinity", &AFFINITY).about("Where the pods may run, before 1.0; any `schedulingPolicy` replaces it.");
const TOLERATIONS: Prop =
    Toleration::FIELD.about("The taints that the pods put up with, before 1.0; any `schedulingPolicy` replaces them.");

pub const ON_BOTH_LEVELS: &[VersionedField] = &[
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

pub const ON_THE_CLUSTER: &[VersionedField] = &[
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

pub const ON_A_COMPONENT: &[VersionedField] = &[
    varying(COMPONENT_REF, KnownIn::V1Alpha1),
    varying(STOP, KnownIn::From0_9),
    varying(INSTANCES, KnownIn::From0_9),
    varying(OFFLINE, KnownIn::From0_9),
    varying(NETWORK, KnownIn::NoRelease),
    varying(FLAT_ORDINALS, KnownIn::NoRelease),
];

const fn unreleased(key: &'static str) -> Prop {
    optional(key, &Shape::Any).opaque().about("No release up to 1.0.2 has this field.")
}

const NETWORK: Prop = unreleased("network");
const FLAT_ORDINALS: Prop = unreleased("flatInstanceOrdinal");
pub const UNRELEASED_IN_A_SHARDING: [Prop; 2] = [unreleased("shardTemplates"), unreleased("offline")];

const NAME: Prop = required("name", &Shape::Text).about("Its name, which becomes part of its pods' names.");
const REPLICAS: Prop = optional("replicas", &Shape::COUNT32).about("How many pods to run, 1 by default.");
const LABELS: Prop = optional("labels", &Shape::TEXT_MAP).about("Further labels for its pods.");
const RESOURCES: Prop = optional("resources", &container::RESOURCES).about("What each of its pods needs.");
const CLAIM: Shape =
    Shape::Object(Keys::Open, &[NAME.about("The name of the volume in each pod."), meta::spec(&CLAIM_SPEC)]);
const CLAIMS: Prop = optional("volumeClaimTemplates", &Shape::List(&CLAIM)).about(VolumeClaim::ABOUT_TEMPLATES);

const INSTANCE: Shape = Shape::Object(
    Keys::Open,
    &[
        NAME,
        REPLICAS.about("How many of the component's replicas it takes, 1 by default."),
        LABELS,
        RESOURCES,
        CLAIMS,
        ORDINALS,
        POLICY.about("Where these pods may run, added to the component's in 0.9 and replacing it in 1.0."),
    ],
);

/// Here and in [`SPEC`], the fields that vary are unchecked, because [`super::crd`] checks them by version.
const fn component(name: Prop) -> [Prop; 17] {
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
        VOLUMES.unchecked(),
        NETWORK,
        FLAT_ORDINALS,
    ]
}

const COMPONENT: Shape = Shape::Object(Keys::Open, &component(NAME));
const TEMPLATE: Shape =
    Shape::Object(Keys::Open, &component(optional("name", &Shape::Text).about("A name that KubeBlocks does not use.")));

const SHARDING_LIST: Shape = Shape::List(&Shape::Object(
    Keys::Open,
    &[
        NAME,
        optional("shards", &Shape::COUNT32).about("How many components to make from the template."),
        required("template", &TEMPLATE).about("The component of which each shard is a copy."),
        UNRELEASED_IN_A_SHARDING[0],
        UNRELEASED_IN_A_SHARDING[1],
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
        optional("runtimeClassName", &Shape::Text).about("A RuntimeClass for all its pods."),
    ],
);

/// What all versions agree on.
pub const CLUSTER: Shape = meta::object(&[meta::spec(&SPEC)]);

pub const HOST_NETWORK: Prop = optional("kubeblocks.io/host-network", &Shape::Text)
    .about("The components that run on the host's network, with commas between them.");

pub const SHARD_ANTI_AFFINITY: Prop = optional("apps.kubeblocks.io/shard-pod-anti-affinity", &Shape::Text)
    .about("Shardings, with commas between them, in which a shard's pods never share a node, in 1.0.");

/// Those of a component or of an instance template.
pub fn replicas(item: &Field) -> usize {
    item.get("replicas").count().unwrap_or(1)
}

pub fn shardings<'a>(spec: &Field<'a>, is_v1: bool) -> Field<'a> {
    spec.get(if is_v1 { "shardings" } else { "shardingSpecs" })
}
