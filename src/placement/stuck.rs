//! The findings about replicas that get no node, each with a cure that suits its cause.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::group::{Displaced, Group, Stuck};
use crate::agones::fleet::SIDECAR_CPU;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::resources::CPU;
use crate::kube::wording;
use crate::scheduler::{self, Attempt, Cause, Cycle, Obstacle, OverBudget, Refusal, Snapshot, Stall};

pub fn check_pending<'a>(
    entry: &Entry,
    group: &Group<'a>,
    snapshot: &mut Snapshot<'a>,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    let Some(Stuck { key, stall }) = &group.stuck else { return Ok(()) };
    // Each of those has a warning of its own.
    if matches!(stall.cause, Cause::Obstacle(Obstacle::Gated | Obstacle::UnparsablePreference)) {
        return Ok(());
    }
    let pending = group.wanted - group.hosts.iter().flatten().count();
    let message =
        format!("{} {} Pending. {}", replicas(pending, entry), words::agree(pending, "stays", "stay"), stall.reason());
    findings.add_with_cure(Code::PendingReplicas, &entry.workload.replicas.site, message, cure(&stall.cause, entry));

    let cycle = scheduler::cycle(snapshot, *key)?;
    scheduler::check_stall(&cycle, findings);
    check_hidden_reasons(entry, &cycle, stall, findings);
    if let Some(Refusal::Insufficient { resource }) = stall.refusal() {
        check_request(entry, resource, &cycle, findings);
    }
    drop(cycle);
    check_later_ordinals(entry, group, snapshot, findings)
}

pub fn check_displaced<'a>(
    entry: &Entry,
    displaced: &Displaced<'a>,
    snapshot: &mut Snapshot<'a>,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    let Some(Stuck { key, stall }) = &displaced.stuck else { return Ok(()) };
    let waiting = format!(
        "{} from the lost nodes {}",
        replicas(displaced.waiting, entry),
        words::agree(displaced.waiting, "waits", "wait")
    );
    let site = &entry.workload.replicas.site;
    if let Some(Refusal::VolumeElsewhere | Refusal::VolumeZone) = stall.refusal() {
        let site = entry.workload.template.claim_templates.first().map_or(site, |template| &template.site);
        findings.add(Code::VolumeLost, site, format!("{waiting} for a volume that no other node reaches."));
    } else {
        findings.add_with_cure(
            Code::ReplicasWait,
            site,
            format!("{waiting}. {}", stall.reason()),
            cure(&stall.cause, entry),
        );
        scheduler::check_stall(&scheduler::cycle(snapshot, *key)?, findings);
    }
    Ok(())
}

pub fn check_renewed(entry: &Entry, displaced: &Displaced, findings: &mut Findings) {
    let Some(Stuck { stall, .. }) = &displaced.stuck else { return };
    let message = format!(
        "The running Pods are from another template. With this one, {} would stay Pending. {}",
        replicas(displaced.waiting, entry),
        stall.reason()
    );
    findings.add_with_cure(Code::TemplateDoesNotFit, &entry.workload.id().site(), message, cure(&stall.cause, entry));
}

/// "2 replicas". All shards share one line of the manifest, so a shard is named.
fn replicas(count: usize, entry: &Entry) -> String {
    let replicas = words::count(count, "replica");
    let is_shard = entry.merge.as_ref().is_some_and(|merge| merge.sharding.is_some());
    match &entry.workload.component {
        Some(shard) if is_shard => format!("{replicas} of {}", words::code(shard)),
        _ => replicas,
    }
}

fn cure(cause: &Cause, entry: &Entry) -> &'static str {
    use Refusal::*;
    let refusal = match cause {
        Cause::Refusal(refusal) => refusal,
        Cause::Obstacle(Obstacle::ClaimMissing(_) | Obstacle::ClaimDeleting(_)) => {
            return "Create the claim in the pod's namespace, or name another.";
        }
        Cause::Obstacle(Obstacle::ClaimUnbound { .. }) => {
            return "Give the claim a StorageClass that exists and can make volumes, or create a volume for it.";
        }
        Cause::Obstacle(_) => return "Correct the pod's node affinity.",
    };
    match refusal {
        Insufficient { .. } | TooManyPods if entry.workload.is_daemon_set() => {
            "Free some room on those nodes, or give it a higher priority."
        }
        Insufficient { .. } => "Add nodes, request less or ask for fewer replicas.",
        TooManyPods => "Add nodes, or raise the kubelet's `maxPods`.",
        Cordoned => "Uncordon a node, or add one.",
        Lost => "Let it run on nodes elsewhere too.",
        Tainted(_) => "Add a toleration, or a node without that taint.",
        NotNamed | LacksLabel { .. } | NoNodeTerm => "Label a node, or correct `nodeSelector` and the node affinity.",
        PortTaken(_) | NoDrawnPorts => "Add nodes, or use other ports.",
        ClaimInUse => "Give each replica a claim of its own.",
        VolumeElsewhere | VolumeZone => "Let the pod use a node that reaches its volume, or make a new volume.",
        NoVolume => "Create a volume for the claim, or widen the class's `allowedTopologies`.",
        SpreadLacksKey(_) | AffinityLacksKey(_) => "Label the nodes, or correct the `topologyKey`.",
        Skewed(_) => "Make room in the emptiest domain, raise `maxSkew` or use `ScheduleAnyway`.",
        NoAnchor(_) => "Start the pod that it must be near, or correct the term.",
        AvoidsReplica(_) => "Add nodes in further domains, make the term preferred or ask for fewer replicas.",
        AvoidsPod(_) | Repelled(_) => "Add nodes, or make the anti-affinity preferred.",
    }
}

/// The scheduler's sentence counts each node under its first failing filter only.
fn check_hidden_reasons(entry: &Entry, cycle: &Cycle, stall: &Stall, findings: &mut Findings) {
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
fn check_request(entry: &Entry, resource: &str, cycle: &Cycle, findings: &mut Findings) {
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
    let Attempt { snapshot, info } = cycle.attempt();
    let Some(size) = &snapshot.nodes[node].size else { return false };
    let left = size.resources.get(CPU).saturating_sub(snapshot.infos[node].requested(CPU));
    let servers = snapshot.hosts(info.indexed).iter().filter(|&&host| host == node).count() as i64;
    cycle.refusals(node).count() == 1
        && left.saturating_add(SIDECAR_CPU * (servers + 1)) >= info.pod.needs.request.resources.get(CPU)
}

/// One stuck ordinal holds back later ones that would fit.
fn check_later_ordinals<'a>(
    entry: &Entry,
    group: &Group,
    snapshot: &mut Snapshot<'a>,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    if !entry.workload.is_ordered() {
        return Ok(());
    }
    let mut waiting = group.hosts.iter().positions(Option::is_none);
    let Some(stuck) = waiting.next() else { return Ok(()) };
    for later in waiting.take(8) {
        if !scheduler::cycle(snapshot, group.replicas[later].new)?.round()?.best().is_empty() {
            let [stuck, later] = [stuck, later].map(|replica| words::code(&entry.replicas[replica].name));
            let message = format!("{later} would fit, but is not created while {stuck} is Pending.");
            let cure = if entry.merge.is_some() { "Make room for that replica." } else { Code::StuckOrdinal.cure() };
            findings.add_with_cure(Code::StuckOrdinal, &entry.workload.replicas.site, message, cure);
            break;
        }
    }
    Ok(())
}
