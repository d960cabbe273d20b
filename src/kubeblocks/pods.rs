//! A component's pods: their one container, their claims, and the instance templates that some of them follow.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::choice::ComponentChoice;
use super::component::{Instances, PodSettings};
use super::merge::add_instance_policy;
use super::version::Version;
use crate::base::source::Located;
use crate::kube::LabelSelector;
use crate::kube::pod::{Pod, PodRules};
use crate::kube::quantity::Quantity;
use crate::kube::resources::{CPU, Container, ContainerRole, MEMORY, PodResources, Requirements};
use crate::kube::storage::VolumeClaim;
use crate::kube::strategy::WorkloadStrategy;
use crate::kube::workload::{Controller, Ordinals, PodTemplate, Variant, Workload};
use crate::limits;

impl ComponentChoice<'_> {
    /// `rules` are the component's, with the data plane's. `default_class` is the operator's StorageClass.
    pub fn workload(&self, rules: PodRules, default_class: Option<&str>) -> Workload {
        let component = self.component;
        let mut pod = Pod::new(&self.cluster.id, self.labels(), rules);
        pod.needs.claims.clone_from(&component.claims);
        let listed = &self.cluster.host_network;
        let template = PodTemplate {
            unknown_ports: listed.value.split(',').any(|name| name == component.name).then(|| listed.site.clone()),
            claim_templates: with_class(&component.pods.claim_templates, default_class),
            runtime_class: self.cluster.runtime_class.clone(),
            ..PodTemplate::new(pod, one_container(component.pods.resources.clone()))
        };
        let has_instance_set = self.version != Version::V0_7;
        let is_stopped = has_instance_set && component.is_stopped;
        let instances = if has_instance_set && !is_stopped { &component.instances[..] } else { &[] };
        let skipped = if has_instance_set { component.offline_instances.clone() } else { Arc::default() };
        let replicas =
            Located { value: if is_stopped { 0 } else { component.replicas.value }, ..component.replicas.clone() };
        let ordinals = Ordinals { skipped, ..Ordinals::new(self.set_name(), true) };
        Workload {
            variants: instances.iter().map(|instances| self.variant(instances, &template.pod, default_class)).collect(),
            component: Some(self.member.name.clone()),
            strategy: Some(Located { value: WorkloadStrategy::Partition(0), site: replicas.site.clone() }),
            // Every component has a Service.
            selector: Some(LabelSelector::of(self.own_labels())),
            ..Workload::new(Controller::StatefulSet(ordinals), template, replicas)
        }
    }

    fn variant(&self, instances: &Instances, plain: &Pod, default_class: Option<&str>) -> Variant {
        let mut pod = plain.clone();
        pod.labels.merge(&instances.pods.labels);
        match &instances.policy {
            Some(policy) if self.version == Version::V1_0 => pod.rules = Arc::new(policy.clone()),
            Some(policy) => add_instance_policy(pod.rules_mut(), policy),
            None => {}
        }
        let PodSettings { resources, claim_templates, .. } = &self.component.pods;
        let own = &instances.pods.claim_templates;
        let replaced: FxHashSet<&str> = own.iter().map(|claim| &*claim.name).collect();
        let kept = claim_templates.iter().filter(|claim| !replaced.contains(&*claim.name));
        let template = PodTemplate {
            claim_templates: with_class(kept.chain(own), default_class),
            runtime_class: self.cluster.runtime_class.clone(),
            ..PodTemplate::new(pod, one_container(with_compute_of(resources.clone(), &instances.pods.resources)))
        };
        Variant {
            name: instances.name.clone(),
            template,
            replicas: instances.replicas,
            ordinals: self.ordinals(instances),
        }
    }

    fn ordinals(&self, instances: &Instances) -> Option<Vec<usize>> {
        let listed = instances.ordinals.as_ref().filter(|_| self.version == Version::V1_0)?;
        let prefix = format!("{}-{}", self.set_name(), instances.name);
        let is_online = |ordinal: &usize| !self.component.offline_instances.contains(&format!("{prefix}-{ordinal}"));
        Some(listed.numbers().filter(is_online).take(instances.replicas.min(limits::REPLICAS)).collect())
    }
}

/// KubeBlocks takes `storageClassName: ""` for none.
fn with_class<'c>(claims: impl IntoIterator<Item = &'c VolumeClaim>, default_class: Option<&str>) -> Vec<VolumeClaim> {
    let mut claims: Vec<VolumeClaim> = claims.into_iter().cloned().collect();
    for claim in claims.iter_mut().filter(|claim| claim.wanted.class.as_ref().is_none_or(String::is_empty)) {
        claim.wanted.class = default_class.map(str::to_owned);
    }
    claims
}

/// Of an instance template's resources, only CPU and memory count.
fn with_compute_of(mut resources: Requirements, own: &Requirements) -> Requirements {
    for (amounts, replacing) in [(&mut resources.requests, &own.requests), (&mut resources.limits, &own.limits)] {
        for (name, &amount) in replacing.iter().filter(|(name, _)| *name == CPU || *name == MEMORY) {
            *amounts.entry(name) = amount;
            resources.site = own.site.clone();
        }
    }
    resources
}

/// KubeBlocks writes the limit 0 where nothing is set, so that no default applies.
fn one_container(mut resources: Requirements) -> PodResources {
    for name in [CPU, MEMORY] {
        if !resources.requests.contains_key(name) && !resources.limits.contains_key(name) {
            *resources.limits.entry(name) = Quantity::ZERO;
        }
    }
    PodResources { containers: vec![Container::new("", ContainerRole::Main, resources)], ..PodResources::default() }
}
