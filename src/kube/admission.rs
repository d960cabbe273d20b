//! What the API server adds to a new pod, and the requests that it then refuses.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::limit_range::LimitRange;
use super::pod::Pod;
use super::quantity::{Quantities, Quantity};
use super::resources::{CPU, MEMORY, OVERCOMMITTED, PodResources, Requirements, Role, is_hugepages};
use super::runtime_class::RuntimeClass;
use super::workload::Template;
use super::{refusal, validation};
use crate::base::source::{Identity, Located};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::store::Store;

/// The objects that act on new pods.
pub struct Admission<'a> {
    limit_ranges: FxHashMap<&'a str, Vec<&'a LimitRange>>,
    runtime_classes: FxHashMap<&'a str, &'a RuntimeClass>,
}

/// A pod as the scheduler gets it.
pub struct Admitted {
    pub pod: Pod,
    /// The limits that became requests, each with the name of its resource.
    pub implied_requests: Vec<Located<String>>,
    /// With all defaults.
    pub resources: PodResources,
    pub is_refused: bool,
}

impl<'a> Admission<'a> {
    pub fn new(store: &'a Store, findings: &mut Findings) -> Self {
        let mut limit_ranges: FxHashMap<&str, Vec<&LimitRange>> = FxHashMap::default();
        for range in store.all::<LimitRange>() {
            let earlier = limit_ranges.entry(&range.id.namespace).or_default();
            if earlier.len() < limits::LIMIT_RANGES {
                earlier.push(range);
            } else {
                let message = format!("This is past the limit of {} in a namespace.", limits::LIMIT_RANGES);
                findings.add(Code::Limit, &range.id.site(), message);
            }
        }
        let classes = store.all::<RuntimeClass>().into_iter().map(|class| (class.id.name.as_str(), class));
        Self { limit_ranges, runtime_classes: classes.collect() }
    }

    fn limit_ranges(&self, template: &Template) -> &[&'a LimitRange] {
        if template.pod.id.is_stored_pod() {
            return &[];
        }
        self.limit_ranges.get(&*template.pod.id.namespace).map_or(&[], Vec::as_slice)
    }

    pub fn runtime_class(&self, template: &Template) -> Option<&'a RuntimeClass> {
        self.runtime_classes.get(&*template.runtime_class.as_ref()?.value).copied()
    }

    /// The objects that act on this pod.
    pub fn sources(&self, template: &Template) -> impl Iterator<Item = &'a Identity> {
        let ranges = self.limit_ranges(template).iter().map(|range| &*range.id);
        ranges.chain(self.runtime_class(template).map(|class| &*class.id))
    }

    pub fn admit(&self, template: &Template, findings: &mut Findings) -> Admitted {
        let mut pod = template.pod.clone();
        let mut resources = template.resources.clone();
        let mut implied_requests = unrequested_limits(&resources);
        let mut is_refused = refusal::check(&pod, findings);
        is_refused |= refusal::check_label_keys(&pod, findings);

        resources.let_limits_stand_in();
        let as_written = resources_problem(&resources);
        let ranges = self.limit_ranges(template);
        for range in ranges {
            implied_requests.extend(range.apply(&mut resources));
        }
        let with_defaults = resources_problem(&resources);
        let mut refuse = |problem: Located<String>, is_own_fault: bool| {
            let message = format!("{} {}", problem.value, validation::outcome(&template.pod.id.kind, is_own_fault));
            findings.add(Code::RefusedPod, &problem.site, message);
            is_refused = true;
        };
        if let Some(problem) = &template.refusal {
            refuse(problem.clone(), false);
        }
        match (as_written, with_defaults) {
            (Some(problem), Some(_)) => refuse(problem, true),
            (None, Some(Located { value, site })) => {
                let names = words::and(ranges.iter().map(|range| words::code(&range.id.name)));
                refuse(Located { value: format!("With the defaults of the LimitRange {names}: {value}"), site }, false);
            }
            (_, None) => {
                if let Some(problem) = ranges.iter().find_map(|range| range.problem(&resources, &pod.id.site())) {
                    refuse(problem, false);
                }
            }
        }

        if let Some((class, name)) = self.runtime_class(template).zip(template.runtime_class.as_ref()) {
            let rules = pod.rules_mut();
            let conflicts =
                |(key, value): &(&str, &String)| rules.node_selector.get(key).is_some_and(|own| own != *value);
            if let Some((key, _)) = class.node_selector.iter().find(conflicts) {
                let value = format!("This RuntimeClass selects another {} than the pod does.", words::code(key));
                refuse(Located { value, site: name.site.clone() }, false);
            }
            rules.node_selector.merge(&class.node_selector);
            rules.implied_tolerations.extend_from_slice(&class.tolerations);
            resources.overhead.clone_from(&class.overhead);
        }
        pod.needs.request = resources.request();
        Admitted { pod, implied_requests, resources, is_refused }
    }
}

fn unrequested_limits(pod: &PodResources) -> Vec<Located<String>> {
    let all = pod.containers.iter().map(|container| &container.resources).chain(&pod.pod_level);
    all.cartesian_product([CPU, MEMORY])
        .filter(|(own, name)| {
            !own.requests.contains_key(*name) && own.limits.get(*name).is_some_and(|limit| limit.milli() > 0)
        })
        .map(|(own, name)| Located { value: name.to_owned(), site: own.site.clone() })
        .collect()
}

fn resources_problem(pod: &PodResources) -> Option<Located<String>> {
    let at = |own: &Requirements, value| Located { value, site: own.site.clone() };
    let mut containers = pod.containers.iter().map(|container| &container.resources);
    containers.find_map(|own| Some(at(own, container_problem(own)?))).or_else(|| {
        let own = pod.pod_level.as_ref()?;
        let is_exceeded = |(name, limit): &(&String, &Quantity)| {
            pod.containers.iter().any(|one| one.role == Role::Main && one.resources.limits.get(*name) > Some(limit))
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
            _ if !(name.contains('/') || is_hugepages(name) || OVERCOMMITTED.contains(&name.as_str())) => {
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
