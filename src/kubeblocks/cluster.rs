//! A Cluster, read for every version at once: files are read before the Scenario is known.

use std::sync::Arc;

use super::component::Component;
use super::crd::CrdValidation;
use super::legacy::Legacy;
use super::level::SchedulingFields;
use super::schema;
use super::version::{Guess, Version};
use crate::base::source::{Identity, Located, Site};
use crate::kube::{Labels, Origin};
use crate::manifest::{Document, Field};

#[derive(Debug)]
pub struct KubeBlocksCluster {
    pub id: Arc<Identity>,
    pub(super) is_v1: bool,
    pub(super) guess: Guess,
    /// In the order of [`Version::ALL`].
    verdicts: Vec<CrdValidation>,
    pub(super) level: SchedulingFields,
    pub(super) shorthand: Option<Legacy>,
    pub(super) labels: Labels,
    /// Its `clusterDefinitionRef` and its `clusterVersionRef`.
    pub(super) definition_ref: Option<String>,
    pub(super) version_ref: Option<String>,
    /// Those of `componentSpecs`, and then one for each sharding.
    pub(super) components: Vec<Component>,
    /// Where `componentSpecs` is, or would be.
    pub(super) components_site: Site,
    pub(super) shardings_site: Option<Site>,
    /// The shardings that its annotation lists, with commas between them.
    pub(super) shard_anti_affinity: Located<String>,
    /// The same for the components that run on the host's network.
    pub(super) host_network: Located<String>,
    pub(super) runtime_class: Option<Located<String>>,
}

impl KubeBlocksCluster {
    /// A sharding counts as one.
    pub fn component_count(&self) -> usize {
        self.components.len()
    }

    pub(super) fn verdict(&self, version: Version) -> &CrdValidation {
        &self.verdicts[version as usize]
    }

    /// Its own, and then each component's.
    pub(super) fn levels(&self) -> impl Iterator<Item = &SchedulingFields> {
        std::iter::once(&self.level).chain(self.components.iter().map(|component| &component.level))
    }

    pub fn read(document: &Document) -> Self {
        let root = &document.root;
        let is_v1 = document.api_version == schema::V1;
        let [metadata, spec] = ["metadata", "spec"].map(|key| root.get(key));
        let shardings = schema::shardings(&spec, is_v1);
        let mut components = spec.get("componentSpecs").list(Component::read);
        components.extend(shardings.list(Component::read_sharding));
        let annotation = |key| {
            let field = metadata.get("annotations").get(key);
            field.locate(field.string())
        };
        Self {
            id: root.owner.clone(),
            is_v1,
            guess: Guess::of(&spec, is_v1),
            verdicts: Version::ALL.iter().map(|&version| CrdValidation::new(root, is_v1, version)).collect(),
            level: SchedulingFields::read(&spec, Origin::Cluster),
            shorthand: Legacy::of_shorthand(&spec),
            labels: metadata.get("labels").string_map(),
            definition_ref: spec.get("clusterDefinitionRef").if_set(Field::string),
            version_ref: spec.get("clusterVersionRef").if_set(Field::string),
            components,
            components_site: spec.get("componentSpecs").site(),
            shardings_site: shardings.if_set(Field::site),
            shard_anti_affinity: annotation(schema::SHARD_ANTI_AFFINITY.key),
            host_network: annotation(schema::HOST_NETWORK.key),
            runtime_class: spec.get("runtimeClassName").located_text(),
        }
    }
}
