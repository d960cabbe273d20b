//! The traps that show in a pod which gets no node. They need the cluster as it has settled.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::agones::fleet::SIDECAR_CPU;
use crate::base::words;
use crate::cluster::{Blocker, Cluster, Revision, WorkloadId, WorkloadInfo};
use crate::diagnostic::{Code, Findings};
use crate::kube::resources::CPU;
use crate::kube::wording;
use crate::scheduler::{self, Cycle, CycleState, OverBudget, Refusal, Stall};

pub fn explain_pending<'a>(
    cluster: &mut Cluster<'a>,
    id: WorkloadId,
    blocker: &Blocker<'a>,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    let Blocker::Unschedulable { key, stall, .. } = blocker else { return Ok(()) };
    let entry = cluster.info(id);
    let cycle = scheduler::cycle(&mut cluster.snapshot, *key)?;
    scheduler::check_stall(&cycle, findings);
    check_hidden_reasons(entry, &cycle, stall, findings);
    if let Some(Refusal::Insufficient { resource }) = stall.refusal() {
        check_request(entry, resource, &cycle, findings);
    }
    drop(cycle);
    check_later_ordinals(cluster, id, cluster.pod(*key).slot, findings)
}

pub fn explain_displaced(cluster: &mut Cluster, blocker: &Blocker, findings: &mut Findings) -> Result<(), OverBudget> {
    if let Blocker::Unschedulable { key, stall, .. } = blocker
        && !matches!(stall.refusal(), Some(Refusal::VolumeElsewhere | Refusal::VolumeZone))
    {
        scheduler::check_stall(&scheduler::cycle(&mut cluster.snapshot, *key)?, findings);
    }
    Ok(())
}

/// The scheduler's sentence counts each node under its first failing filter only.
fn check_hidden_reasons(entry: &WorkloadInfo, cycle: &Cycle, stall: &Stall, findings: &mut Findings) {
    let Some(leading) = stall.refusal() else { return };
    let mut is_mentioned = FxHashMap::default();
    let mut is_hidden = |refusal| !*is_mentioned.entry(refusal).or_insert_with(|| stall.mentions(refusal));
    let mut example = None;
    for node in cycle.candidates() {
        let refusals = cycle.refusals(node).collect_vec();
        let [first, later @ ..] = &refusals[..] else { continue };
        if refusals.contains(&leading) && (*first == leading || !first.is_lasting()) {
            // With one node that hides nothing, curing the reason that is shown does help.
            let Some(&hidden) = later.iter().find(|&&refusal| is_hidden(refusal)) else { return };
            example.get_or_insert((node, hidden));
        }
    }
    if let Some((node, refusal)) = example {
        let message =
            format!("The scheduler's sentence leaves a reason out: {} also {}.", cycle.name(node), refusal.summary(1));
        findings.add(Code::HiddenReasons, &entry.workload.replicas.site, message);
    }
}

/// A request that is larger than it looks.
fn check_request(entry: &WorkloadInfo, resource: &str, cycle: &Cycle, findings: &mut Findings) {
    let request = cycle.pod().needs.request.resources.get(resource);
    let amount = format!("{} {}", wording::amount(resource, request), wording::resource(resource));
    let name = words::code(&entry.workload.id().name);
    let implied_requests = entry.admitted.iter().flat_map(|admitted| &admitted.implied_requests);
    for implied in implied_requests.filter(|implied| implied.value == resource) {
        let message = format!(
            "This limit is also the request, because none is written. So each pod of {name} requests {amount}."
        );
        findings.add(Code::LimitIsRequest, &implied.site, message);
    }
    if resource == CPU
        && entry.workload.id().kind == "Fleet"
        && let Some(node) = cycle.candidates().into_iter().take(100).find(|&node| fits_without_sidecars(cycle, node))
        && let Some(game) = entry.workload.template.resources.containers.last()
    {
        let message = format!(
            "With Agones' sidecar each pod requests {amount}. Without it, {} would hold one more.",
            cycle.name(node)
        );
        findings.add(Code::SidecarTakesRoom, &game.resources.site, message);
    }
}

/// Whether the node would take one more server if none of the Fleet's had Agones' sidecar.
fn fits_without_sidecars(cycle: &Cycle, node: usize) -> bool {
    let CycleState { snapshot, info } = cycle.attempt();
    let Some(size) = &snapshot.nodes[node].size else { return false };
    let left = size.resources.get(CPU).saturating_sub(snapshot.infos[node].requested(CPU));
    let servers = snapshot.hosts(info.indexed).iter().filter(|&&host| host == node).count() as i64;
    cycle.refusals(node).count() == 1
        && left.saturating_add(SIDECAR_CPU * (servers + 1)) >= info.pod.needs.request.resources.get(CPU)
}

/// One stuck ordinal holds back later ones that would fit.
fn check_later_ordinals(
    cluster: &mut Cluster,
    id: WorkloadId,
    stuck: usize,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    let info = cluster.info(id);
    let made = cluster.pods_of(id).filter(|(_, pod)| pod.is_active()).map(|(_, pod)| pod.slot).max().unwrap_or(0);
    let held_back = (made.saturating_add(1)..cluster.workload(id).replicas).filter(|_| info.workload.is_ordered());
    for later in held_back.take(8) {
        let fits = cluster.trial(|cluster| {
            let pod = cluster.probe(id, later);
            Ok(!scheduler::cycle(&mut cluster.snapshot, pod)?.round()?.best().is_empty())
        })?;
        if fits {
            let [stuck, later] = [stuck, later].map(|slot| words::code(&info.blueprint(slot, Revision::Current).name));
            let message = format!("{later} would fit, but is not created while {stuck} is Pending.");
            let cure = if info.merge.is_some() { "Make room for that replica." } else { Code::StuckOrdinal.cure() };
            findings.add_with_cure(Code::StuckOrdinal, &info.workload.replicas.site, message, cure);
            break;
        }
    }
    Ok(())
}
