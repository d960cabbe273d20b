//! What could make the API server refuse or change a new pod, and is not in the input.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::case::Case;
use crate::answer::Direction;
use crate::base::source::Identity;
use crate::base::words;
use crate::cluster::{Inventory, UnknownClass};
use crate::diagnostic::Code;
use crate::kube::namespace::Namespace;
use crate::kube::runtime_class::RuntimeClass;
use crate::kube::taint::Taint;

pub struct Policies<'a> {
    inventory: &'a Inventory<'a>,
    /// One that has pods, and whose labels are not known.
    unpasted_namespace: Option<&'a str>,
    has_runtime_classes: bool,
    /// By namespace, a workload whose Pods have a sidecar that its template neither has nor asks for.
    injected: FxHashMap<&'a str, &'a str>,
    /// Those that an operator has set to keep pods off some node.
    taints: Vec<&'a Taint>,
}

impl<'a> Policies<'a> {
    pub fn new(inventory: &'a Inventory<'a>) -> Self {
        let others = inventory.other_pods.iter().map(|live| live.id());
        let mut in_use = others.chain(inventory.workloads.iter().map(|info| info.id())).map(|id| &*id.namespace);
        let injected = inventory
            .workloads
            .iter()
            .filter(|info| info.is_injected && info.workload.template.wants_sidecar.is_none())
            .map(|info| info.id());
        let taints = inventory.nodes.iter().flat_map(|node| &node.taints);
        let taints = taints.filter(|taint| taint.is_hard() && !taint.is_built_in());
        Self {
            inventory,
            taints: taints.unique_by(|taint| (&taint.key, &taint.value, taint.effect.as_str())).collect(),
            injected: injected.map(|id| (&*id.namespace, &*id.name)).collect(),
            unpasted_namespace: in_use.find(|name| !inventory.admission.namespaces.contains_key(name)),
            has_runtime_classes: !inventory.store.all::<RuntimeClass>().is_empty(),
        }
    }

    pub(super) fn add_doubts(&self, case: &mut Case, is_export: bool) {
        let info = case.info;
        let pod = info.plain_pod();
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
        let namespace = self.inventory.admission.namespaces.get(&*pod.id.namespace).copied();
        if let Some(namespace) = namespace.filter(|own| own.has_node_selector) {
            case.add_risk(Code::NamespacePolicy, &namespace.id.site(), "its Namespace may add a node selector");
        }
        if let Some(resizer) = info.resizer {
            let text = "a VerticalPodAutoscaler sets its requests";
            case.add(Code::InjectedRequests, Direction::Either, case.new_pods, &resizer.id.site(), text);
        }
        self.of_sidecars(case, namespace, is_export);
        self.of_tolerations(case);
        // A class that its running Pods have is there, and they show what it adds.
        let mut running = info.own_pods.iter().map(|own| &own.live.template);
        match (info.admitted[0].unknown_class, &info.workload.template.runtime_class) {
            (Some(UnknownClass::Priority), _)
                if is_export && running.all(|own| own.pod.priority.class != pod.priority.class) =>
            {
                let text = format!("the PriorityClass {} is not in the export", words::code(&pod.priority.class));
                case.add_risk(Code::ClassNotPasted, &case.site(), text);
            }
            (Some(UnknownClass::Runtime), Some(class))
                if (is_export || self.has_runtime_classes)
                    && running.all(|own| own.runtime_class.as_ref().is_none_or(|own| own.value != class.value)) =>
            {
                let text = format!("the RuntimeClass {} is not pasted", words::code(&class.value));
                case.add_risk(Code::ClassNotPasted, &class.site, text);
            }
            _ => {}
        }
    }

    fn of_tolerations(&self, case: &mut Case) {
        let (info, pod) = (case.info, case.info.plain_pod());
        // Kubernetes itself adds those for the extended resources that a pod requests.
        let mut guessed = info.guessed_tolerations.iter().filter(|own| pod.needs.request.resources.get(&own.key) == 0);
        let needed = guessed.find_map(|toleration| {
            self.taints
                .iter()
                .find(|taint| toleration.tolerates(taint) && !info.workload.template.pod.rules.tolerates(taint))
        });
        if let Some(taint) = needed {
            let text = format!("its running Pods tolerate {}, and its manifest does not", words::code(&taint.key));
            case.add_risk(Code::TolerationMayBeDropped, &case.site(), text);
        }
    }

    /// Only running Pods show what a webhook adds, and only under the settings that they were made with.
    fn of_sidecars(&self, case: &mut Case, namespace: Option<&Namespace>, is_export: bool) {
        let info = case.info;
        let steers_webhook =
            |id: &&Arc<Identity>| self.inventory.store.apply_effects(id).is_some_and(|own| own.changes_injection);
        let changed = [info.id()].into_iter().chain(namespace.map(|own| &own.id)).find(steers_webhook);
        let neighbour = self.injected.get(&*info.id().namespace);
        let (site, text) = match (changed, info.workload.template.wants_sidecar) {
            (Some(id), _) => {
                (id.site(), format!("the change of {} may add a sidecar, or resize one", words::name(&id.name)))
            }
            (_, Some(false)) => return,
            _ if !info.own_pods.is_empty() => return,
            (_, Some(true)) if is_export => (case.site(), "it asks a webhook for a sidecar".to_owned()),
            _ if is_export && namespace.is_some_and(|own| own.wants_sidecars) => {
                (case.site(), "its Namespace asks a webhook for sidecars".to_owned())
            }
            _ => {
                let Some(other) = neighbour else { return };
                (case.site(), format!("it may get a sidecar, as the Pods of {} have", words::code(other)))
            }
        };
        case.add_risk(Code::InjectedRequests, &site, text);
    }
}
