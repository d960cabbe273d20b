//! What the API server adds to a new pod, and why it refuses one.

mod failed_create;
mod injection;
mod requests;
mod resource_quota;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use failed_create::FailedCreate;
pub use injection::Injection;
pub use resource_quota::{Charge, Quotas};

use crate::base::source::{Identity, Located};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::limit_range::LimitRange;
use crate::kube::namespace::Namespace;
use crate::kube::pod::Pod;
use crate::kube::priority::PriorityClass;
use crate::kube::runtime_class::RuntimeClass;
use crate::kube::storage::VolumeClaim;
use crate::kube::workload::{PodTemplate, Workload};
use crate::kube::{refusal, validation};
use crate::limits;
use crate::store::Store;

/// The objects that act on new pods.
pub struct Admission<'a> {
    store: &'a Store,
    pub namespaces: FxHashMap<&'a str, &'a Namespace>,
    pub quotas: Quotas<'a>,
    limit_ranges: FxHashMap<&'a str, Vec<&'a LimitRange>>,
    runtime_classes: Classes<'a, RuntimeClass>,
    /// With `""` for the default one.
    priority_classes: Classes<'a, PriorityClass>,
}

struct Classes<'a, Class> {
    by_name: FxHashMap<&'a str, &'a Class>,
    /// Whether they are exported, so that the cluster has no other.
    are_all: bool,
}

/// A pod as the scheduler gets it.
pub struct Admitted {
    pub pod: Pod,
    /// The limits that became requests, each with the name of its resource.
    pub implied_requests: Vec<Located<String>>,
    pub charge: Charge,
    /// Why every such pod is refused, whatever else runs.
    pub refusal: Option<Rc<FailedCreate>>,
    pub fault: Option<TemplateError>,
    /// A class that it names, which is not pasted and may well exist.
    pub unknown_class: Option<UnknownClass>,
}

/// An error in a template.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum TemplateError {
    /// The object is stored, and its pods are refused.
    InPods,
    /// The object itself is refused.
    InObject,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UnknownClass {
    Priority,
    Runtime,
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
        let is_live = |id: &Identity| !store.uid(id).is_empty();
        let (runtimes, priorities) = (store.all::<RuntimeClass>(), store.all::<PriorityClass>());
        Self {
            store,
            namespaces: store.all::<Namespace>().into_iter().map(|one| (&*one.id.name, one)).collect(),
            quotas: Quotas::new(store, findings),
            limit_ranges,
            runtime_classes: Classes {
                by_name: runtimes.iter().map(|&class| (&*class.id.name, class)).collect(),
                are_all: runtimes.iter().any(|class| is_live(&class.id)),
            },
            priority_classes: Classes {
                by_name: priorities.iter().flat_map(|&class| class.names().map(move |name| (name, class))).collect(),
                are_all: priorities.iter().any(|class| is_live(&class.id)),
            },
        }
    }

    pub fn priority_class(&self, name: &str) -> Option<&'a PriorityClass> {
        self.priority_classes.by_name.get(name).copied()
    }

    pub fn has_all_priority_classes(&self) -> bool {
        self.priority_classes.are_all
    }

    pub fn limit_ranges(&self, id: &Identity) -> &[&'a LimitRange] {
        self.limit_ranges.get(&*id.namespace).filter(|_| !id.is_stored_pod()).map_or(&[], Vec::as_slice)
    }

    fn runtime_class(&self, template: &PodTemplate) -> Option<&'a RuntimeClass> {
        self.runtime_classes.by_name.get(&*template.runtime_class.as_ref()?.value).copied()
    }

    /// The objects that act on this pod.
    pub fn sources(&self, template: &PodTemplate) -> impl Iterator<Item = &'a Identity> {
        let id = &template.pod.id;
        let ranges = self.limit_ranges(id).iter().map(|range| &*range.id);
        let classes = [
            self.runtime_class(template).map(|class| &*class.id),
            self.priority_class(&template.pod.priority.class).map(|class| &*class.id),
        ];
        ranges.chain(classes.into_iter().flatten()).chain(self.quotas.sources(&id.namespace))
    }

    /// Whether a manifest beside an export is about one of those, or about the pod's Namespace.
    pub fn is_changed_for(&self, template: &PodTemplate) -> bool {
        let namespace = self.namespaces.get(&*template.pod.id.namespace).map(|namespace| &*namespace.id);
        self.sources(template).chain(namespace).any(|id| self.store.is_changed(id))
    }

    /// `injection` is what the workload's running Pods show that the cluster adds.
    pub fn admit(&self, mut template: PodTemplate, injection: &Injection, findings: &mut Findings) -> Admitted {
        let implied_requests = requests::unrequested_limits(&template.resources);
        let is_invalid = refusal::check(&template.pod, self.has_accepted_tolerations_of(&template.pod), findings);
        let has_repeated_key = refusal::check_label_keys(&template.pod, findings);
        let id = template.pod.id.clone();
        let mut admitted = Defaults { template: &mut template, implied_requests, problems: Vec::new() };
        admitted.add_limit_ranges(self.limit_ranges(&id), injection);
        admitted.add_runtime_class(self.runtime_class(admitted.template));
        let Defaults { implied_requests, problems, .. } = admitted;
        for (problem, fault) in &problems {
            let message =
                format!("{} {}", problem.value, validation::outcome(&id.kind, *fault == TemplateError::InObject));
            findings.add(Code::RefusedPod, &problem.site, message);
        }
        let is_object_refused = is_invalid || problems.iter().any(|(_, fault)| *fault == TemplateError::InObject);
        let fault = match is_object_refused {
            true => Some(TemplateError::InObject),
            false => (has_repeated_key || !problems.is_empty()).then_some(TemplateError::InPods),
        };

        template.pod.needs.request = template.resources.request();
        template.pod.needs.images = template.resources.containers.iter().map(|own| own.image.clone()).collect();
        let class = self.priority_class(&template.pod.priority.class).map(|class| &*class.id.name);
        let class = class.unwrap_or(&template.pod.priority.class);
        let unknown_class = self.unknown_class(&template);
        let refusal = fault
            .map(|_| FailedCreate::invalid(problems.first().map(|(problem, _)| problem), &id))
            .or_else(|| self.missing_class(&template, unknown_class?))
            .or_else(|| self.pod_security(&template))
            .or_else(|| self.quotas.unstated(&template, class));
        // The API server has taken such a Pod already, and its quotas count it.
        let is_stored = id.is_stored_pod();
        Admitted {
            implied_requests,
            charge: if is_stored { Charge::default() } else { self.quotas.charge_for_pod(&template, class) },
            unknown_class: unknown_class.filter(|_| !is_stored && refusal.is_none()),
            refusal: refusal.filter(|_| !is_stored).map(Rc::new),
            fault,
            pod: template.pod,
        }
    }

    /// A cluster may know more operators than allocsim does. It has shown that if its live object uses them.
    fn has_accepted_tolerations_of(&self, pod: &Pod) -> bool {
        let operators =
            |pod: &Pod| pod.rules.tolerations.iter().map(|own| own.operator.clone()).collect::<FxHashSet<_>>();
        let is_known = |operator: &String| matches!(operator.as_str(), "" | "Equal" | "Exists");
        let has_them = |live: &Workload| operators(pod).difference(&operators(live.pod())).all(is_known);
        pod.id.is_live() || self.store.live(&pod.id).is_some_and(has_them)
    }

    fn unknown_class(&self, template: &PodTemplate) -> Option<UnknownClass> {
        let priority = template.pod.priority.of_new_pod(self.priority_class(&template.pod.priority.class));
        let lacks_runtime = template.runtime_class.is_some() && self.runtime_class(template).is_none();
        let lacking = [
            priority.value.is_none().then_some((UnknownClass::Priority, self.priority_classes.are_all)),
            lacks_runtime.then_some((UnknownClass::Runtime, self.runtime_classes.are_all)),
        ];
        lacking.into_iter().flatten().max_by_key(|&(_, is_certain)| is_certain).map(|(class, _)| class)
    }

    fn missing_class(&self, template: &PodTemplate, class: UnknownClass) -> Option<FailedCreate> {
        match class {
            UnknownClass::Priority if self.priority_classes.are_all => {
                let priority = &template.pod.priority;
                Some(FailedCreate::no_priority_class(&priority.class, priority.site.as_deref()?))
            }
            UnknownClass::Runtime if self.runtime_classes.are_all => {
                template.runtime_class.as_ref().map(FailedCreate::no_runtime_class)
            }
            _ => None,
        }
    }

    fn pod_security(&self, template: &PodTemplate) -> Option<FailedCreate> {
        let Pod { id, needs, .. } = &template.pod;
        let policy = self.namespaces.get(&*id.namespace)?.pod_security;
        let host_port =
            needs.host_ports.first().map(|port| &port.site).or(needs.drawn_ports.as_ref().map(|own| &own.site));
        let event = template.violations.refusal(policy, host_port.is_some())?;
        let site = host_port.or(template.violations.site(policy)).cloned().unwrap_or_else(|| id.site());
        Some(FailedCreate::pod_security(event, site))
    }

    /// Whether nothing here could refuse a further pod like this, or its claims.
    pub fn takes_any_number(&self, admitted: &Admitted) -> bool {
        admitted.refusal.is_none() && !self.limits_claims(&admitted.pod.id)
    }

    /// Whether anything in the namespace of `id` could refuse a claim.
    pub fn limits_claims(&self, id: &Identity) -> bool {
        !self.limit_ranges(id).is_empty() || self.quotas.covers(&id.namespace)
    }

    /// Why the API server refuses every claim from this template of the object `id`.
    pub fn claim_refusal(&self, id: &Identity, claim: &VolumeClaim) -> Option<FailedCreate> {
        let problem = |range: &&LimitRange| Some((range.id.clone(), range.claim_problem(claim.wanted.size)?));
        let (range, event) = self.limit_ranges(id).iter().find_map(problem)?;
        Some(FailedCreate::claim_size(&range, event, claim.site.clone()))
    }
}

/// A template on its way through the admission plugins that change it.
struct Defaults<'t> {
    template: &'t mut PodTemplate,
    implied_requests: Vec<Located<String>>,
    /// Each as a sentence.
    problems: Vec<(Located<String>, TemplateError)>,
}

impl Defaults<'_> {
    /// Their bounds are checked last, and so hold for what a webhook adds too.
    fn add_limit_ranges(&mut self, ranges: &[&LimitRange], injection: &Injection) {
        let PodTemplate { resources, refusal, .. } = &mut *self.template;
        self.problems.extend(refusal.clone().map(|problem| (problem, TemplateError::InPods)));
        resources.let_limits_stand_in();
        let as_written = requests::problem(resources);
        for range in ranges {
            self.implied_requests.extend(range.apply(resources));
        }
        let problem = match (as_written, requests::problem(resources)) {
            (Some(problem), Some(_)) => Some((problem, TemplateError::InObject)),
            (None, Some(Located { value, site })) => {
                let names = words::and(ranges.iter().map(|range| words::code(&range.id.name)));
                let value = format!("With the defaults of the LimitRange {names}: {value}");
                Some((Located { value, site }, TemplateError::InPods))
            }
            (_, None) => None,
        };
        injection.add_to(self.template);
        let PodTemplate { resources, pod, .. } = &mut *self.template;
        for range in ranges {
            range.apply(resources);
        }
        let out_of_bounds = || ranges.iter().find_map(|range| range.problem(resources, &pod.id.site()));
        self.problems.extend(problem.or_else(|| Some((out_of_bounds()?, TemplateError::InPods))));
    }

    fn add_runtime_class(&mut self, class: Option<&RuntimeClass>) {
        let Some((class, name)) = class.zip(self.template.runtime_class.as_ref()) else { return };
        let rules = self.template.pod.rules_mut();
        let conflicts = |(key, value): &(&str, &String)| rules.node_selector.get(key).is_some_and(|own| own != *value);
        if let Some((key, _)) = class.node_selector.iter().find(conflicts) {
            let value = format!("This RuntimeClass selects another {} than the pod does.", words::code(key));
            self.problems.push((Located { value, site: name.site.clone() }, TemplateError::InPods));
        }
        rules.node_selector.merge(&class.node_selector);
        rules.implied_tolerations.extend_from_slice(&class.tolerations);
        self.template.resources.overhead.clone_from(&class.overhead);
    }
}
