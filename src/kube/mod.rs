//! What all Kubernetes objects share. Nothing here knows a product.

pub(crate) mod affinity;
pub(crate) mod certificate;
pub(crate) mod container;
pub(crate) mod controller;
pub(crate) mod csi_node;
pub(crate) mod disruption_budget;
pub(crate) mod injectors;
pub(crate) mod int_or_percent;
pub(crate) mod labels;
pub(crate) mod limit_range;
pub(crate) mod live_pod;
pub(crate) mod meta;
pub(crate) mod names;
pub(crate) mod namespace;
pub(crate) mod node;
pub(crate) mod node_autoscaler;
pub(crate) mod other_workload;
pub(crate) mod pod;
pub(crate) mod pod_autoscaler;
pub(crate) mod pod_security;
pub(crate) mod pod_spec;
pub(crate) mod ports;
pub(crate) mod priority;
pub(crate) mod provenance;
pub(crate) mod quantity;
pub(crate) mod read;
pub(crate) mod refusal;
pub(crate) mod removed_version;
pub(crate) mod resource_quota;
pub(crate) mod resources;
pub(crate) mod runtime_class;
pub(crate) mod selector;
pub(crate) mod service;
pub(crate) mod spread;
pub(crate) mod storage;
pub(crate) mod storage_driver;
pub(crate) mod strategy;
pub(crate) mod taint;
pub(crate) mod toleration;
pub(crate) mod validation;
pub(crate) mod wording;
pub(crate) mod workload;
pub(crate) mod written_rules;

pub use affinity::{
    Affinity, NodeAffinity, NodeSelector, NodeSelectorTerm, PodAffinity, PodAffinityTerm, WeightedNodeTerm,
    WeightedPodTerm,
};
pub use provenance::Origin;
pub use selector::{LabelSelector, Requirement};
pub use spread::TopologySpreadConstraint;
pub use toleration::Toleration;

/// The command that exports all that an answer reads of a cluster.
pub const EXPORT: &str = "kubectl get namespaces,nodes,pods,deployments,statefulsets,daemonsets,jobs,services,hpa,pdb,\
    limitranges,resourcequotas,pv,pvc,storageclasses,csinodes,priorityclasses,runtimeclasses -A -o yaml";

/// Labels or annotations.
pub type Labels = crate::base::Map<String>;
