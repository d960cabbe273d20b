//! The labels that KubeBlocks is sure to give a component's pods. Definitions add further ones.

use super::choice::ComponentChoice;
use super::label_keys::{COMPONENT, COMPONENT_NAME, INSTANCE, MANAGED_BY, NAME, RESERVED, SHARDING_NAME, VERSION};
use super::legacy::WORKLOAD_TYPE;
use super::version::Version;
use crate::kube::Labels;

impl ComponentChoice<'_> {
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
