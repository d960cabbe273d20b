//! What a workload's running Pods have and its template lacks. A webhook or a plugin added that, and adds it again.

use crate::kube::Toleration;
use crate::kube::pod_security::Violations;
use crate::kube::quantity::Quantities;
use crate::kube::resources::{Container, ContainerRole, Requirements, fill};
use crate::kube::workload::PodTemplate;

#[derive(Default)]
pub struct Injection {
    containers: Vec<Container>,
    /// The template's own containers, each with only the requests and limits that it was given.
    defaults: Vec<Container>,
    pub tolerations: Vec<Toleration>,
    overhead: Quantities,
    violations: Violations,
}

/// Real pods have a handful of containers and tolerations.
const COMPARED: usize = 64;

impl Injection {
    /// `running` is a Pod that was made from the template `submitted`.
    pub fn between(submitted: &PodTemplate, running: &PodTemplate) -> Self {
        let mut injection = Self::default();
        for container in running.resources.containers.iter().take(COMPARED) {
            match submitted.origin_of(container, running).filter(|own| !own.is_assumed) {
                Some(own) => injection.defaults.extend(given(own, container)),
                None => injection.containers.push(container.clone()),
            }
        }
        let is_added = |one: &&Toleration| submitted.pod.rules.all_tolerations().take(COMPARED).all(|own| own != *one);
        injection.tolerations = running.pod.rules.tolerations.iter().take(COMPARED).filter(is_added).cloned().collect();
        injection.overhead = running.resources.overhead.clone();
        if !injection.containers.is_empty() {
            injection.violations = running.violations.beyond(&submitted.violations);
        }
        injection
    }

    /// Whether it adds a container that asks for room.
    pub fn takes_room(&self) -> bool {
        self.containers.iter().any(|added| !added.resources.requests.is_empty())
    }

    pub(super) fn add_to(&self, template: &mut PodTemplate) {
        let containers = &mut template.resources.containers;
        for Container { name, resources, .. } in &self.defaults {
            if let Some(own) = containers.iter_mut().find(|own| own.name == *name) {
                fill(&mut own.resources.requests, &resources.requests);
                fill(&mut own.resources.limits, &resources.limits);
            }
        }
        for added in &self.containers {
            match containers.iter_mut().find(|own| own.name == added.name) {
                Some(own) if own.is_assumed => own.resources = added.resources.clone(),
                Some(_) => {}
                None => containers.push(added.clone()),
            }
        }
        template.violations.add(&self.violations);
        if template.runtime_class.is_some() {
            fill(&mut template.resources.overhead, &self.overhead);
        }
        if !self.tolerations.is_empty() {
            template.pod.rules_mut().implied_tolerations.extend_from_slice(&self.tolerations);
        }
    }
}

/// None if the `running` container has nothing beyond what was `submitted`.
fn given(submitted: &Container, running: &Container) -> Option<Container> {
    let Requirements { requests, limits, site } = &submitted.resources;
    let beyond = |held: &Quantities, stated: &[&Quantities]| -> Quantities {
        let is_stated = |name: &str| stated.iter().any(|amounts| amounts.contains_key(name));
        held.iter().filter(|(name, _)| !is_stated(name)).map(|(name, &amount)| (name, amount)).collect()
    };
    let resources = Requirements {
        requests: beyond(&running.resources.requests, &[requests, limits]),
        limits: beyond(&running.resources.limits, &[limits]),
        site: site.clone(),
    };
    let is_empty = resources.requests.is_empty() && resources.limits.is_empty();
    (!is_empty).then(|| Container::new(&submitted.name, ContainerRole::Main, resources))
}
