//! The components that a Cluster comes to once its shardings are expanded, and the rules that only shards get.

use std::collections::BTreeSet;
use std::iter;

use itertools::Either;
use rustc_hash::FxHashMap;

use super::cluster::KubeBlocksCluster;
use super::component::Component;
use super::label_keys::{COMPONENT_NAME, INSTANCE, SHARDING_NAME};
use super::version::Version;
use crate::kube::live_pod::LivePod;
use crate::kube::node::HOSTNAME;
use crate::kube::pod::{Pod, PodRules};
use crate::kube::workload::Workload;
use crate::kube::{LabelSelector, Labels, Origin, PodAffinityTerm};
use crate::store::Store;

/// A component, or one shard.
pub struct ComponentOrShard<'a> {
    pub component: &'a Component,
    /// In the Report. A shard's is `<sharding>-<index>`.
    pub name: String,
    /// In its pods' names and labels. A shard's really ends in three random characters.
    pub real_name: String,
}

impl<'a> ComponentOrShard<'a> {
    /// A component that is no sharding, or a sharding taken as one.
    pub(super) fn whole(component: &'a Component) -> Self {
        Self { component, name: component.name.clone(), real_name: component.name.clone() }
    }
}

/// The names that pasted Pods show, by namespace, Cluster and sharding.
#[derive(Default)]
pub struct ShardNames<'a>(FxHashMap<[&'a str; 3], BTreeSet<&'a str>>);

impl<'a> ShardNames<'a> {
    pub fn new(store: &'a Store) -> Self {
        let bound = store.all::<LivePod>().into_iter().map(LivePod::pod);
        let unbound = store.all::<Workload>().into_iter().map(Workload::pod).filter(|pod| pod.id.kind == "Pod");
        let shard_of = |pod: &'a Pod| {
            let sharding = pod.labels.text(SHARDING_NAME)?;
            Some(([&*pod.id.namespace, pod.labels.text(INSTANCE)?, sharding], pod.labels.text(COMPONENT_NAME)?))
        };
        let mut names = Self::default();
        for (sharding, name) in bound.chain(unbound).filter_map(shard_of) {
            names.0.entry(sharding).or_default().insert(name);
        }
        names
    }

    /// There may be very many, so they come one at a time.
    pub fn members(
        &self,
        cluster: &'a KubeBlocksCluster,
        component: &'a Component,
    ) -> impl Iterator<Item = ComponentOrShard<'a>> {
        let Some(sharding) = &component.sharding else {
            return Either::Left(iter::once(ComponentOrShard::whole(component)));
        };
        let pasted =
            self.0.get(&[&*cluster.id.namespace, &cluster.id.name, &component.name]).cloned().unwrap_or_default();
        let numbered = move |index: usize| format!("{}-{index}", component.name);
        let known: Vec<String> = pasted.iter().map(|&name| name.to_owned()).collect();
        let made_up = (known.len()..).map(numbered).filter(move |name| !pasted.contains(name.as_str()));
        let real_names = known.into_iter().chain(made_up).take(sharding.shards);
        let shard = move |(index, real_name)| ComponentOrShard { component, name: numbered(index), real_name };
        Either::Right(real_names.enumerate().map(shard))
    }
}

/// KubeBlocks 1.0 has two ways to keep a shard's own replicas apart. `own` are the labels that pick out its pods.
pub fn add_shard_rules(
    rules: &mut PodRules,
    cluster: &KubeBlocksCluster,
    member: &ComponentOrShard,
    own: &Labels,
    version: Version,
) {
    if version != Version::V1_0 || member.component.sharding.is_none() {
        return;
    }
    let selectors = rules.affinity.pod_terms_mut().filter_map(|term| term.label_selector.as_mut());
    let mut has_blank = false;
    let names = selectors.filter_map(|selector| selector.match_labels.get_mut(COMPONENT_NAME));
    for name in names.filter(|name| name.is_empty()) {
        name.clone_from(&member.real_name);
        has_blank = true;
    }
    let listed = &cluster.shard_anti_affinity;
    if !has_blank && listed.value.split(',').any(|sharding| sharding == member.component.name) {
        let term = PodAffinityTerm::new(LabelSelector::of(own.clone()), HOSTNAME, Origin::Cluster.at(&listed.site));
        rules.affinity.pod_anti_affinity.get_or_insert_default().required.push(term);
    }
}
