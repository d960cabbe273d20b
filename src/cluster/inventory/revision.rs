//! Which of a workload's running Pods are old: made from another template than it has now.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::workload_info::{OwnPod, Revision};
use crate::agones::fleet::SAFE_TO_EVICT;
use crate::base::source::Located;
use crate::kube::live_pod::LivePod;
use crate::kube::pod::{PodRules, PodTerm};
use crate::kube::quantity::{Quantities, Quantity};
use crate::kube::resources::Container;
use crate::kube::workload::{COMPARED_CONTAINERS, Controller, PodTemplate, Workload};

pub struct TemplateComparison<'w> {
    pub workload: &'w Workload,
    /// The exported object, if a manifest changes its template.
    pub replaced: Option<&'w Workload>,
    /// A webhook may rewrite images, so they count only where nothing else could show a change.
    pub compares_images: bool,
    /// Whether a VerticalPodAutoscaler sets the Pods' requests.
    pub is_resized: bool,
}

impl TemplateComparison<'_> {
    /// Gives each Pod its revision.
    pub fn mark(&self, pods: &mut [OwnPod]) {
        let workload = self.workload;
        if workload.strategy.is_none() && !workload.is_built_by_operator() {
            return;
        }
        let mut by_label: IndexMap<&str, Vec<&LivePod>, FxBuildHasher> = IndexMap::default();
        for own in pods.iter() {
            if let Some(label) = self.label(own.live) {
                by_label.entry(label).or_default().push(own.live);
            }
        }
        let current = self.current_label(&by_label);
        for own in pods {
            let is_current = self.label(own.live).map_or_else(|| self.is_current(own.live), |own| Some(own) == current);
            own.revision = if is_current { Revision::Current } else { Revision::Old };
        }
    }

    fn label<'p>(&self, live: &'p LivePod) -> Option<&'p str> {
        live.pod().labels.text(self.workload.revision_label?)
    }

    /// Revisions can differ in fields that are not read. Of those that look right, the latest is taken.
    fn current_label<'p>(&self, by_label: &IndexMap<&'p str, Vec<&LivePod>, FxBuildHasher>) -> Option<&'p str> {
        let ordinals = self.workload.ordinals().filter(|_| self.replaced.is_none());
        let reported = ordinals.map(|own| &*own.update_revision).filter(|label| !label.is_empty());
        let alike = by_label.iter().filter(|(label, pods)| {
            reported.is_none_or(|reported| reported == **label) && pods.iter().any(|live| self.is_current(live))
        });
        let latest = alike.max_by_key(|(label, pods)| {
            let has_images = self.is_made_from(&self.workload.template, pods[0], true);
            (has_images, pods.iter().map(|live| live.created).max(), **label)
        });
        latest.map(|(&label, _)| label)
    }

    fn is_current(&self, live: &LivePod) -> bool {
        let is_alike = |images| self.workload.templates().any(|own| self.is_made_from(own, live, images));
        match self.replaced {
            // Only a manifest that goes back to an earlier template finds Pods of its own.
            Some(replaced) => is_alike(true) && !self.is_made_from(&replaced.template, live, true),
            None => is_alike(self.compares_images),
        }
    }

    /// Whether nothing that is read tells otherwise. What admission adds is no difference.
    pub fn is_made_from(&self, template: &PodTemplate, live: &LivePod, compares_images: bool) -> bool {
        let running = &live.template;
        let containers = &running.resources.containers;
        // A Pod that is sketched without any says nothing of its template.
        if containers.is_empty() {
            return true;
        }
        let made = containers.iter().take(COMPARED_CONTAINERS);
        let pairs = made.filter_map(|made| Some((template.origin_of(made, running)?, made))).collect_vec();
        // An operator names the containers, so where none has a name of the template's, only their sum tells.
        let has_same_sum = || {
            self.workload.is_built_by_operator()
                && pairs.iter().all(|(own, made)| own.name != made.name)
                && running.pod.needs.request.resources == template.resources.request().resources
        };
        let has_sizes = self.is_resized
            || has_same_sum()
            || pairs.iter().all(|(own, made)| own.is_assumed || has_size_of(made, own));
        let is_whole = || {
            let is_same = |(own, made): &(&Container, &Container)| {
                own.name == made.name && (!compares_images || own.image == made.image)
            };
            pairs.len() >= template.resources.containers.len().min(COMPARED_CONTAINERS)
                && pairs.iter().all(is_same)
                && has_settings_of(running, template)
        };
        let [own_eviction, made_eviction] = [template, running].map(|one| one.pod.labels.get(SAFE_TO_EVICT));
        has_sizes
            && own_eviction.zip(made_eviction).is_none_or(|(own, made)| own == made)
            && has_required_rules_of(&running.pod.rules, &template.pod.rules, running.pod.is_daemon)
            && (self.workload.is_built_by_operator() || is_whole())
    }
}

fn includes(held: &Quantities, stated: &Quantities) -> bool {
    stated.iter().all(|(name, &amount)| held.get(name).copied().unwrap_or(Quantity::ZERO) == amount)
}

fn has_size_of(made: &Container, own: &Container) -> bool {
    let mut stated_limits = own.resources.limits.iter().filter(|&(_, &limit)| limit != Quantity::ZERO);
    includes(&made.resources.requests, &own.resources.requests)
        && stated_limits.all(|(name, limit)| made.resources.limits.get(name) == Some(limit))
}

/// A DaemonSet's Pod has lost its template's node terms.
fn has_required_rules_of(made: &PodRules, own: &PodRules, is_daemon: bool) -> bool {
    let is_required = |term: &PodTerm| term.weight.is_none();
    let (made_terms, own_terms) = (made.pod_terms().into_iter(), own.pod_terms().into_iter());
    made_terms.filter(is_required).eq(own_terms.filter(is_required))
        && made.spread.iter().filter(|one| one.is_hard()).eq(own.spread.iter().filter(|one| one.is_hard()))
        && made.node_selector.includes(&own.node_selector)
        && (is_daemon || made.affinity.node_terms() == own.affinity.node_terms())
}

/// All the rest that is read of a pod.
fn has_settings_of(running: &PodTemplate, template: &PodTemplate) -> bool {
    let (made, own) = (&running.pod, &template.pod);
    let name = |one: &Located<String>| one.value.clone();
    let [made_ports, own_ports] = [made, own].map(|pod| pod.needs.host_ports.iter().map(|port| &port.value));
    let [made_level, own_level] = [running, template].map(|one| one.resources.pod_level.as_ref());
    let mut tolerations = own.rules.tolerations.iter().take(COMPARED_CONTAINERS);
    let mut claims = own.needs.claims.iter().take(COMPARED_CONTAINERS);
    made.labels.includes(&own.labels)
        && made.rules.pod_terms() == own.rules.pod_terms()
        && made.rules.spread == own.rules.spread
        && made.rules.affinity.preferred_node_terms() == own.rules.affinity.preferred_node_terms()
        && (template.runtime_class.is_some() || made.rules.node_selector == own.rules.node_selector)
        && tolerations.all(|one| one.is_for_a_while() || made.rules.tolerations.contains(one))
        && made_ports.eq(own_ports)
        && claims.all(|claim| made.needs.claims.iter().any(|other| other.value == claim.value))
        && (own.priority.class.is_empty() || made.priority.class == own.priority.class)
        && running.runtime_class.as_ref().map(name) == template.runtime_class.as_ref().map(name)
        && own_level.is_none_or(|own| made_level.is_some_and(|made| includes(&made.requests, &own.requests)))
}

/// Without its exported object, a workload's Pods still show some changes that the API server refuses.
pub fn immutable_change(comparison: &TemplateComparison, pods: &[OwnPod]) -> Option<&'static str> {
    let workload = comparison.workload;
    // A Pod that is written by hand need not have all that its controller would give it.
    let mut exported = pods.iter().map(|own| own.live).filter(|live| live.id().is_stored_pod());
    let is_unselected = |live: &LivePod| workload.selector.iter().any(|own| !own.matches(&live.pod().labels));
    exported.find_map(|live| match &workload.controller {
        _ if workload.is_built_by_operator() => None,
        _ if is_unselected(live) => Some("`selector` may not change"),
        Controller::StatefulSet(set) if !live.subdomain.is_empty() && live.subdomain != set.service_name => {
            Some("`serviceName` may not change")
        }
        Controller::Job(_) if !comparison.is_made_from(&workload.template, live, false) => {
            Some("a Job's `template` may not change")
        }
        _ => None,
    })
}
