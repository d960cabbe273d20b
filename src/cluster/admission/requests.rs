//! The requests and limits that the API server refuses in any pod.

use itertools::Itertools;

use crate::base::source::Located;
use crate::base::words;
use crate::kube::quantity::{Quantities, Quantity};
use crate::kube::resources::{CPU, ContainerRole, MEMORY, OVERCOMMITTED, PodResources, Requirements, is_hugepages};

/// The limits that stand in for a missing request, each with the name of its resource.
pub fn unrequested_limits(pod: &PodResources) -> Vec<Located<String>> {
    let all = pod.containers.iter().map(|container| &container.resources).chain(&pod.pod_level);
    all.cartesian_product([CPU, MEMORY])
        .filter(|(own, name)| {
            !own.requests.contains_key(name) && own.limits.get(name).is_some_and(|limit| limit.milli() > 0)
        })
        .map(|(own, name)| Located { value: name.to_owned(), site: own.site.clone() })
        .collect()
}

/// As a sentence.
pub fn problem(pod: &PodResources) -> Option<Located<String>> {
    let at = |own: &Requirements, value| Located { value, site: own.site.clone() };
    let mut containers = pod.containers.iter().map(|container| &container.resources);
    containers.find_map(|own| Some(at(own, container_problem(own)?))).or_else(|| {
        let own = pod.pod_level.as_ref()?;
        let is_exceeded = |(name, limit): &(&str, &Quantity)| {
            pod.containers
                .iter()
                .any(|one| one.role == ContainerRole::Main && one.resources.limits.get(name) > Some(limit))
        };
        let above_limit = || {
            let (name, limit) = own.limits.iter().find(is_exceeded)?;
            Some(format!("A container's {} limit is above the pod's {limit}.", words::code(name)))
        };
        Some(at(own, pod_level_problem(own, &pod.sum(|container| &container.requests)).or_else(above_limit)?))
    })
}

/// Every limit has its request by now.
fn container_problem(own: &Requirements) -> Option<String> {
    let has_compute = own.requests.contains_key(CPU) || own.requests.contains_key(MEMORY);
    own.requests.iter().find_map(|(name, request)| {
        let quoted = words::code(name);
        let is_extended = name.contains('/') && !name.contains("kubernetes.io/");
        Some(match own.limits.get(name) {
            _ if !(name.contains('/') || is_hugepages(name) || OVERCOMMITTED.contains(&name)) => {
                format!("{quoted} is no resource of a container.{}", words::suggestion(name, OVERCOMMITTED))
            }
            Some(limit) if request > limit => {
                format!("The {quoted} request of {request} is above its limit of {limit}.")
            }
            limit if (is_extended || is_hugepages(name)) && limit != Some(request) => {
                format!("{quoted} needs a limit that equals its request.")
            }
            _ if is_extended && !request.is_whole() => format!("{quoted} must be a whole number."),
            _ if is_hugepages(name) && !has_compute => format!("{quoted} needs a `cpu` or `memory` beside it."),
            _ => return None,
        })
    })
}

fn pod_level_problem(own: &Requirements, containers: &Quantities) -> Option<String> {
    own.requests.iter().find_map(|(name, request)| {
        let quoted = words::code(name);
        Some(match (containers.get(name), own.limits.get(name)) {
            _ if !(name == CPU || name == MEMORY || is_hugepages(name)) => {
                format!("{quoted} cannot be set for a whole pod.")
            }
            (Some(sum), _) if request < sum => {
                format!("The pod's {quoted} request of {request} is below its containers' {sum}.")
            }
            (_, Some(limit)) if request > limit => {
                format!("The {quoted} request of {request} is above its limit of {limit}.")
            }
            _ => return None,
        })
    })
}
