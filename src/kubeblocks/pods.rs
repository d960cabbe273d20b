//! A component's pods: their one container, their claims, and the instance templates that some of them follow.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::choice::Choice;
use super::component::{Instances, PodSettings};
use super::merge::add_instance_policy;
use super::version::Version;
use crate::base::source::Located;
use crate::kube::LabelSelector;
use crate::kube::pod::{Pod, PodRules};
use crate::kube::quantity::Quantity;
use crate::kube::resources::{CPU, Container, MEMORY, PodResources, Requirements, Role};
use crate::kube::workload::{Naming, Ordinals, Template, Variant, Workload};

impl Choice<'_> {
    /// `rules` are the component's, with the data plane's.
    pub fn workload(&self, rules: PodRules) -> Workload {
        let component = self.component;
        let pod = Pod::new(&self.cluster.id, self.labels(), rules);
        let listed = &self.cluster.host_network;
        let template = Template {
            unknown_ports: listed.value.split(',').any(|name| name == component.name).then(|| listed.site.clone()),
            claim_templates: component.pods.claim_templates.clone(),
            ..Template::new(pod, one_container(component.pods.resources.clone()))
        };
        let has_instance_set = self.version != Version::V0_7;
        let is_stopped = has_instance_set && component.is_stopped;
        let instances = if has_instance_set && !is_stopped { &component.instances[..] } else { &[] };
        let skipped = if has_instance_set { component.offline_instances.clone() } else { Arc::default() };
        let replicas =
            Located { value: if is_stopped { 0 } else { component.replicas.value }, ..component.replicas.clone() };
        Workload {
            variants: instances.iter().map(|instances| self.variant(instances, &template.pod)).collect(),
            component: Some(self.member.name.clone()),
            naming: Naming::Ordinals(Ordinals { set: self.set_name(), start: 0, skipped, is_ordered: true }),
            replaces_evicted: false,
            // Every component has a Service.
            selector: Some(LabelSelector::of(self.own_labels())),
            ..Workload::new(template, replicas)
        }
    }

    fn variant(&self, instances: &Instances, plain: &Pod) -> Variant {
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
        let template = Template {
            claim_templates: kept.chain(own).cloned().collect(),
            ..Template::new(pod, one_container(with_compute_of(resources.clone(), &instances.pods.resources)))
        };
        Variant { name: instances.name.clone(), template, replicas: instances.replicas }
    }
}

/// Of an instance template's resources, only CPU and memory count.
fn with_compute_of(mut resources: Requirements, own: &Requirements) -> Requirements {
    for (amounts, replacing) in [(&mut resources.requests, &own.requests), (&mut resources.limits, &own.limits)] {
        for (name, &amount) in replacing.iter().filter(|(name, _)| *name == CPU || *name == MEMORY) {
            amounts.insert(name.clone(), amount);
            resources.site = own.site.clone();
        }
    }
    resources
}

/// KubeBlocks writes the limit 0 where nothing is set, so that no default applies.
fn one_container(mut resources: Requirements) -> PodResources {
    for name in [CPU, MEMORY] {
        if !resources.requests.contains_key(name) {
            resources.limits.entry(name.to_owned()).or_insert(Quantity::ZERO);
        }
    }
    PodResources { containers: vec![Container { role: Role::Main, resources }], ..PodResources::default() }
}
