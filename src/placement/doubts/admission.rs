//! What could make the API server refuse or change a new pod: its namespace's policies, and classes that are not pasted.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Case;
use crate::answer::{Direction, Doubt, Run};
use crate::base::source::Site;
use crate::base::words;
use crate::diagnostic::Code;
use crate::kube::limit_range::LimitRange;
use crate::kube::namespace::Namespace;
use crate::kube::pod_autoscaler::Resizer;
use crate::kube::pod_security::Level;
use crate::kube::priority::PriorityClass;
use crate::kube::runtime_class::RuntimeClass;
use crate::placement::entry::Entry;
use crate::placement::preemption::Priorities;
use crate::placement::workloads::Workloads;

/// Real namespaces have one.
const LIMIT_RANGES: usize = 20;

pub struct Policies<'a> {
    namespaces: FxHashMap<&'a str, &'a Namespace>,
    /// One that has pods, and whose labels are not known.
    unpasted_namespace: Option<&'a str>,
    limit_ranges: FxHashMap<&'a str, Vec<&'a LimitRange>>,
    /// By their targets.
    resizers: FxHashMap<[&'a str; 3], &'a Resizer>,
    has_exported_priority_classes: bool,
    has_runtime_classes: bool,
}

impl<'a> Policies<'a> {
    pub fn new(workloads: &'a Workloads, run: &mut Run) -> Self {
        let store = workloads.store;
        let namespaces: FxHashMap<&str, &Namespace> =
            store.all::<Namespace>().into_iter().map(|namespace| (&*namespace.id.name, namespace)).collect();
        let running = workloads.running.iter().map(|pod| &pod.bound.pod.id);
        let mut in_use =
            running.chain(workloads.entries.iter().map(|entry| entry.workload.id())).map(|id| &*id.namespace);
        let limit_ranges = store.all::<LimitRange>().into_iter().into_group_map_by(|range| &*range.id.namespace);
        let resizers = store.all::<Resizer>();
        run.uses(resizers.iter().map(|resizer| &*resizer.id));
        Self {
            unpasted_namespace: in_use.find(|name| !namespaces.contains_key(name)),
            namespaces,
            limit_ranges: limit_ranges.into_iter().collect(),
            resizers: resizers.into_iter().map(|resizer| (resizer.target.key(), resizer)).collect(),
            has_exported_priority_classes: store.all::<PriorityClass>().iter().any(|class| !class.id.uid.is_empty()),
            has_runtime_classes: !store.all::<RuntimeClass>().is_empty(),
        }
    }

    /// What could keep a pod from being made at all, whatever the Nodes are.
    pub fn refusals(&self, entry: &Entry) -> Vec<Doubt> {
        let refusals = [self.by_pod_security(entry), self.by_claim_size(entry)].into_iter().flatten();
        refusals.map(|(site, text)| Doubt::new(Code::NamespacePolicy, Direction::Worse, &site, text)).collect()
    }

    fn by_pod_security(&self, entry: &Entry) -> Option<(Site, String)> {
        let pod = entry.plain_pod();
        let namespace = self.namespaces.get(&*pod.id.namespace)?;
        let level = namespace.pod_security;
        let has_host_ports = !pod.needs.host_ports.is_empty() || pod.needs.drawn_ports.is_some();
        let (site, what) = match entry.workload.template.insecurity.as_ref().filter(|own| own.from <= level) {
            _ if has_host_ports && level >= Level::Baseline => (namespace.id.site(), "host ports"),
            Some(violation) => (violation.what.site.clone(), &*violation.what.value),
            None => return None,
        };
        Some((site, format!("its Namespace's Pod Security may forbid {what}")))
    }

    fn by_claim_size(&self, entry: &Entry) -> Option<(Site, String)> {
        let lacks_claims = entry.own_pods.len() < entry.workload.replicas.value;
        let ranges = self.limit_ranges.get(&*entry.workload.id().namespace).filter(|_| lacks_claims)?;
        let mut pairs = ranges.iter().take(LIMIT_RANGES).cartesian_product(entry.claim_templates(0));
        let (range, claim) = pairs.find(|(range, claim)| !range.admits_claim(claim.wanted.size))?;
        let text = format!("the LimitRange {} refuses a claim of that size", words::code(&range.id.name));
        Some((claim.site.clone(), text))
    }

    pub(super) fn add_doubts(&self, case: &mut Case, priorities: &Priorities, is_export: bool) {
        let entry = case.entry;
        let pod = entry.plain_pod();
        let mut required = pod.rules.pod_terms().into_iter().filter(|own| own.weight.is_none());
        if let Some(name) = self.unpasted_namespace
            && let Some(own) = required.find(|own| own.term.namespace_selector.iter().any(Namespace::needs_labels))
        {
            let text = format!("a `namespaceSelector` needs the labels of {}", words::code(name));
            case.add(Code::NamespacesNotPasted, Direction::Either, case.new_pods, &pod.site(&own.term.from), text);
        }
        if pod.id.is_stored_pod() {
            return;
        }
        case.doubts.extend(self.refusals(entry).into_iter().map(|doubt| doubt.about(case.new_pods)));
        if let Some(namespace) = self.namespaces.get(&*pod.id.namespace).filter(|own| own.has_node_selector) {
            case.add_risk(Code::NamespacePolicy, &namespace.id.site(), "its Namespace may add a node selector");
        }
        if let Some(resizer) = self.resizers.get(&[&*pod.id.namespace, &pod.id.kind, &pod.id.name]) {
            let text = "a VerticalPodAutoscaler sets its requests";
            case.add(Code::InjectedRequests, Direction::Either, case.new_pods, &resizer.id.site(), text);
        }
        if let Some(class) = priorities.missing_class(case.at).filter(|_| self.has_exported_priority_classes) {
            let text = format!("the PriorityClass {} is not in the export", words::code(class));
            case.add_risk(Code::ClassNotPasted, &case.site(), text);
        }
        if let Some(class) = &entry.workload.template.runtime_class
            && entry.lacks_runtime_class
            && (is_export || self.has_runtime_classes)
        {
            let text = format!("the RuntimeClass {} is not pasted", words::code(&class.value));
            case.add_risk(Code::ClassNotPasted, &class.site, text);
        }
    }
}
