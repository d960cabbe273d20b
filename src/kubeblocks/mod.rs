//! KubeBlocks: from a Cluster to the scheduling rules of each component's pods.
//!
//! A [`Version`] decides which of a component's settings win. The winner is expanded into pod rules, and the
//! operator's data-plane settings are added with [`merge_affinity`].

mod choice;
mod cluster;
mod component;
pub(crate) mod controls;
mod crd;
mod data_plane;
mod editing;
mod go_json;
mod label_keys;
mod labels;
mod landing;
mod legacy;
mod level;
mod merge;
mod operator;
mod ordinals;
mod pods;
mod report;
mod schema;
mod shards;
mod traps;
mod version;
pub(crate) mod what_if;

pub(crate) use choice::ComponentChoice;
pub(crate) use cluster::KubeBlocksCluster;
pub(crate) use controls::ComponentControls;
pub(crate) use data_plane::CONFIG_MAP;
pub use data_plane::{HELM_AFFINITY, HELM_TOLERATIONS};
pub(crate) use editing::conversion;
pub(crate) use landing::{Landing, check_landing};
pub use merge::merge_affinity;
pub(crate) use operator::Operator;
pub use report::{Merge, Setting};
pub(crate) use schema::{API_VERSIONS, CLUSTER, HOST_NETWORK, SHARD_ANTI_AFFINITY};
pub(crate) use shards::ComponentOrShard;
pub use version::Version;
pub(crate) use what_if::KubeBlocksWhatIf;

use crate::diagnostic::Findings;
use crate::kube::meta;
use crate::manifest::Document;
use crate::store::Parts;

pub(crate) fn read_cluster(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    parts.add(KubeBlocksCluster::read(document));
}

pub(crate) fn read_config_map(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    if let Some(settings) = data_plane::DataPlane::of_config_map(&document.root, findings) {
        meta::check(document, findings);
        parts.add(settings);
    }
}
