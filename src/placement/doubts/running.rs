//! What a workload's running Pods show, and the model does not: their health, and how they differ from the template.

use itertools::Itertools;

use super::{Case, PLACEMENT};
use crate::answer::{Direction, Topic};
use crate::base::words;
use crate::diagnostic::Code;
use crate::kube::workload::{BoundPod, Template, Workload};
use crate::placement::workloads::Workloads;

pub struct Health<'a> {
    workloads: &'a Workloads<'a>,
    /// For each entry, a Pod on an unreachable node that has no successor.
    stranded: Vec<Option<&'a BoundPod>>,
}

impl<'a> Health<'a> {
    pub fn new(workloads: &'a Workloads) -> Self {
        let mut stranded = vec![None; workloads.entries.len()];
        for (at, own) in workloads.running.iter().filter_map(|pod| Some((pod.entry?, pod.bound))) {
            let has_successor = own.pod.is_terminating && workloads.entries[at].workload.ordinals().is_none();
            if !has_successor && workloads.pasted_nodes.get(&own.node).is_some_and(|node| node.is_unreachable()) {
                stranded[at] = Some(own);
            }
        }
        Self { workloads, stranded }
    }

    pub(super) fn add_doubts(&self, case: &mut Case, is_renewed: bool) {
        let entry = case.entry;
        let workload = &entry.workload;
        let own = entry.own_pods.iter().map(|&pod| self.workloads.running[pod].bound).collect_vec();
        let live = self.workloads.store.live::<Workload>(workload.id());
        let name = |own: &BoundPod| words::name(&own.pod.id.name).to_owned();

        if let Some(own) = self.stranded[case.at] {
            let topics = if workload.is_daemon_set() { &[Topic::Update] } else { PLACEMENT };
            let text = format!("its Pod {} is on an unreachable node", name(own));
            case.add(Code::PodsNotReady, Direction::Worse, topics, &own.pod.id.site(), text);
        } else if let Some(own) = own.iter().find(|own| !own.is_ready) {
            // An ordered set makes no further pod while one is not Ready.
            let holds_back = workload.is_ordered() && case.group.own_count() < case.group.replicas.len();
            let topics = if holds_back { PLACEMENT } else { &[Topic::Update, Topic::Loss] };
            let text = format!("its Pod {} is not Ready", name(own));
            case.add(Code::PodsNotReady, Direction::Worse, topics, &own.pod.id.site(), text);
        }

        let template = &entry.plain_pod().needs.request.resources;
        let asks_for_more =
            |own: &&&BoundPod| own.pod.needs.request.resources.iter().any(|(name, amount)| amount > template.get(name));
        // No part of a Job's template may change, and only some are read.
        if live.is_some() && workload.id().kind == "Job" {
            let text = "it exists already, and any change of its template is refused";
            case.add(Code::TemplateChanged, Direction::Worse, PLACEMENT, &case.site(), text);
        }
        let change = live.and_then(|live| change_between(live, workload));
        let selects = |own: &&BoundPod| workload.selector.iter().all(|selector| selector.matches(&own.pod.labels));
        let is_reselected = workload.component.is_none() && !own.iter().all(selects);
        let is_elsewhere = |own: &&BoundPod| !own.subdomain.is_empty() && own.subdomain != workload.service_name;
        let has_other_service = workload.id().kind == "StatefulSet" && own.iter().any(is_elsewhere);
        let against_pods =
            [(is_reselected, "its `selector`"), (has_other_service, "its `serviceName`"), (is_renewed, "its template")];
        if let Some(field) = change.or(against_pods.into_iter().find_map(|(differs, what)| differs.then_some(what))) {
            let than = if change.is_some() { "the exported one" } else { "its running Pods" };
            let text = format!("{field} differs from {than}");
            let could_be = if workload.keeps_old_pods { Direction::Either } else { Direction::Worse };
            case.add(Code::TemplateChanged, could_be, PLACEMENT, &case.site(), text);
        } else if let Some(own) = own.iter().find(asks_for_more).filter(|_| workload.variants.is_empty()) {
            let text = format!("its Pod {} requests more than its template", name(own));
            case.add_risk(Code::InjectedRequests, &own.pod.id.site(), text);
        }

        let running = own.len().max(live.map_or(0, |live| live.replicas.value));
        if !workload.has_replicas && !workload.is_daemon_set() && running > case.group.wanted {
            let text = format!("it may keep its {}", words::count(running, "replica"));
            let topics = if running > own.len() { PLACEMENT } else { &[Topic::Update, Topic::Loss] };
            case.add(Code::ReplicasUnknown, Direction::Either, topics, &workload.replicas.site, text);
        } else if own.len() > case.group.wanted {
            let text = "its surplus Pods go first, and free their room";
            case.add(Code::UpdateNotPlayed, Direction::Better, &[Topic::Update], &workload.replicas.site, text);
        }
    }
}

/// The first thing that decides a placement, or may not change, in which a manifest differs from the live object.
fn change_between(live: &Workload, manifest: &Workload) -> Option<&'static str> {
    let claims = |own: &Workload| {
        own.template.claim_templates.iter().map(|claim| (claim.name.clone(), claim.wanted.clone())).collect_vec()
    };
    let differences = [
        (live.selector != manifest.selector, "its `selector`"),
        (live.service_name != manifest.service_name, "its `serviceName`"),
        (live.is_ordered() != manifest.is_ordered(), "its `podManagementPolicy`"),
        (claims(live) != claims(manifest), "a claim template"),
        (!places_alike(&live.template, &manifest.template), "its template"),
    ];
    differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
}

fn places_alike(live: &Template, manifest: &Template) -> bool {
    let shape = |own: &'_ Template| {
        let needs = &own.pod.needs;
        let containers = own.resources.containers.iter().map(|container| &container.resources);
        (
            containers.map(|one| (one.requests.clone(), one.limits.clone())).collect_vec(),
            own.container_names.clone(),
            needs.host_ports.iter().map(|port| port.value.number).collect_vec(),
            needs.claims.iter().map(|claim| claim.value.clone()).collect_vec(),
            own.runtime_class.as_ref().map(|class| class.value.clone()),
        )
    };
    live.pod.rules.says_the_same_as(&manifest.pod.rules)
        && live.pod.priority == manifest.pod.priority
        && live.pod.labels.includes(&manifest.pod.labels)
        && shape(live) == shape(manifest)
}
