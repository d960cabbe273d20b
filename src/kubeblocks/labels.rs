//! The labels that KubeBlocks is sure to give a component's pods. Definitions add further ones.

use super::choice::Choice;
use super::legacy::WORKLOAD_TYPE;
use super::version::Version;
use crate::kube::Labels;

pub const INSTANCE: &str = "app.kubernetes.io/instance";
pub const COMPONENT_NAME: &str = "apps.kubeblocks.io/component-name";
pub const SHARDING_NAME: &str = "apps.kubeblocks.io/sharding-name";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const NAME: &str = "app.kubernetes.io/name";
const COMPONENT: &str = "app.kubernetes.io/component";
const VERSION: &str = "app.kubernetes.io/version";

/// A Cluster's own labels with these keys never reach its pods.
const RESERVED: [&str; 9] = [
    MANAGED_BY,
    NAME,
    INSTANCE,
    COMPONENT,
    VERSION,
    COMPONENT_NAME,
    SHARDING_NAME,
    "apps.kubeblocks.io/managed-by",
    "kubeblocks.io/role",
];

impl Choice<'_> {
    /// Those that pick out the component's pods.
    pub fn own_labels(&self) -> Labels {
        Labels::from_iter([(INSTANCE, &self.cluster.id.name), (COMPONENT_NAME, &self.member.real_name)])
    }

    /// The name of the InstanceSet or StatefulSet.
    pub fn set_name(&self) -> String {
        format!("{}-{}", self.cluster.id.name, self.member.real_name)
    }

    pub fn labels(&self) -> Labels {
        let Self { cluster, component, version, .. } = *self;
        // Of two with one key, the later stays.
        let mut labels: Vec<(&str, &str)> = Vec::new();
        let set = self.set_name();
        if version == Version::V0_9 {
            labels.extend(
                cluster.labels.iter().filter(|(key, _)| !RESERVED.contains(key)).map(|(key, value)| (key, &**value)),
            );
        }
        if version == Version::V0_7 {
            let references = [
                (NAME, &cluster.definition_ref),
                (COMPONENT, &component.definition_ref),
                (VERSION, &cluster.version_ref),
            ];
            labels.extend(references.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?))));
            // The type comes from the ClusterDefinition, and `DedicatedNode` treats all four alike.
            labels.push((WORKLOAD_TYPE, "Stateful"));
        } else {
            labels.push((COMPONENT, component.definition.as_deref().unwrap_or(&component.name)));
            labels.extend(component.pods.labels.iter().map(|(key, value)| (key, &**value)));
            labels.extend([
                ("workloads.kubeblocks.io/instance", &*set),
                ("workloads.kubeblocks.io/managed-by", "InstanceSet"),
            ]);
        }
        if component.sharding.is_some() {
            labels.push((SHARDING_NAME, &component.name));
        }
        labels.extend([
            (MANAGED_BY, "kubeblocks"),
            (INSTANCE, &cluster.id.name),
            (COMPONENT_NAME, &self.member.real_name),
        ]);
        labels.into_iter().collect()
    }
}
