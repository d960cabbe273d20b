//! The findings about replicas that get no node or no pod, each with a cure that suits its cause.

use super::questions::{Displaced, PlacementRun};
use super::report::MadeRoom;
use crate::base::words;
use crate::cluster::{Blocker, FailedCreate, Unready, WorkloadId, WorkloadInfo};
use crate::diagnostic::{Code, Findings};
use crate::scheduler::{Cause, PendingCause, Refusal, Stall};

pub fn check(id: WorkloadId, info: &WorkloadInfo, shown: &PlacementRun, findings: &mut Findings) {
    let status = shown.before_loss(id);
    // A hang has a warning of its own.
    let is_hung = shown.started.get(&id).is_some_and(|ending| ending.status.hang.is_some());
    if let Some(blocker) = status.shortage.as_ref().filter(|_| !is_hung) {
        check_pending(info, info.workload.replicas.value.max(status.replicas) - status.scheduled, blocker, findings);
    }
    if let Some((displaced, blocker)) = shown.displaced(id).zip(shown.status(id).shortage.as_ref())
        && displaced.waiting > 0
    {
        check_displaced(info, displaced, blocker, findings);
    }
    if let victims @ [_, ..] = &MadeRoom::of(shown.statuses(id)).preempted[..] {
        let names = words::and(victims.iter().map(|name| words::code(name)));
        let message = format!("To get a node, the pods of {} evict {names}.", words::code(&info.id().name));
        findings.add(Code::Preemption, info.plain_pod().priority.site.as_deref().unwrap_or(&info.id().site()), message);
    }
}

fn check_pending(info: &WorkloadInfo, missing: usize, blocker: &Blocker, findings: &mut Findings) {
    let [stays, has] = [["stays", "stay"], ["has", "have"]].map(|[one, many]| words::agree(missing, one, many));
    let message = match blocker {
        Blocker::FailedCreate(refusal) => return check_refused(info, missing, refusal, findings),
        // Each of those has a warning of its own.
        Blocker::Unschedulable { stall, .. }
            if matches!(stall.cause, Cause::Obstacle(PendingCause::Gated | PendingCause::UnparsablePreference)) =>
        {
            return;
        }
        Blocker::Unschedulable { stall, .. } => {
            format!("{} {stays} Pending. {}", replicas(missing, info), stall.reason())
        }
        _ => format!("{} {has} no pod on a node, because {}.", replicas(missing, info), blocker.limit()),
    };
    findings.add_with_cure(Code::PendingReplicas, &info.workload.replicas.site, message, cure(blocker, info));
}

pub fn check_refused(info: &WorkloadInfo, missing: usize, refusal: &FailedCreate, findings: &mut Findings) {
    let (name, gets) = (words::code(&info.id().name), words::agree(missing, "gets", "get"));
    let event = refusal.event.as_ref().map(|event| format!(" The API server says: {event}.")).unwrap_or_default();
    let message =
        format!("{} of {name} {gets} no pod, because {}.{event}", words::count(missing, "replica"), refusal.limit);
    // A quota is no part of the workload, whose own line is the one that a change shows.
    let site = if refusal.site.owner.key() == info.id().key() { &refusal.site } else { &info.workload.replicas.site };
    findings.add_with_cure(Code::FailedCreate, site, message, refusal.cure);
}

fn check_displaced(info: &WorkloadInfo, displaced: &Displaced, blocker: &Blocker, findings: &mut Findings) {
    let (waiting, whence) =
        (displaced.waiting, if displaced.preempted > 0 { "lost or preempted" } else { "from the lost nodes" });
    let waiting = format!("{} {whence} {}", replicas(waiting, info), words::agree(waiting, "waits", "wait"));
    let site = &info.workload.replicas.site;
    if let Some(Refusal::VolumeElsewhere | Refusal::VolumeZone) = blocker.refusal() {
        let site = info.workload.template.claim_templates.first().map_or(site, |template| &template.site);
        findings.add(Code::VolumeLost, site, format!("{waiting} for a volume that no other node reaches."));
    } else {
        findings.add_with_cure(
            Code::ReplicasWait,
            site,
            format!("{waiting}. {}", blocker.reason()),
            cure(blocker, info),
        );
    }
}

/// "2 replicas of `web`".
fn replicas(count: usize, info: &WorkloadInfo) -> String {
    let name = info.workload.component.as_ref().unwrap_or(&info.id().name);
    format!("{} of {}", words::count(count, "replica"), words::code(name))
}

/// What to do about the cause.
pub fn cure(blocker: &Blocker, info: &WorkloadInfo) -> &'static str {
    match blocker {
        Blocker::Unschedulable { stall, .. } => cure_for_stall(stall, info),
        Blocker::FailedCreate(refusal) => refusal.cure,
        Blocker::NotReady(_, Unready::Failing) => "Mend that pod first.",
        Blocker::NotReady(_, Unready::Attaching) => Code::SharedVolume.cure(),
        Blocker::NotReady(_, Unready::Unreachable) => {
            "Give its toleration for unreachable nodes a `tolerationSeconds`."
        }
        Blocker::Terminating(_) => "Once the node is surely off, force-delete the pod, or delete the Node.",
        Blocker::NoController => "Run it from a Deployment or a StatefulSet.",
        Blocker::JobStopped => "Raise `backoffLimit`, and leave `podReplacementPolicy` at `TerminatingOrFailed`.",
        Blocker::Paused => "Remove `paused`.",
        Blocker::OnDelete => "Delete its pods one by one, or use `RollingUpdate`.",
    }
}

fn cure_for_stall(stall: &Stall, info: &WorkloadInfo) -> &'static str {
    use Refusal::*;
    let refusal = match &stall.cause {
        _ if stall.is_too_large() => return "Request less, or add a larger node.",
        Cause::Refusal(refusal) | Cause::NearAnchor { refusal, .. } => refusal,
        Cause::Obstacle(PendingCause::ClaimMissing(_) | PendingCause::ClaimDeleting(_)) => {
            return "Create the claim in the pod's namespace, or name another.";
        }
        Cause::Obstacle(PendingCause::ClaimUnbound { .. }) => {
            return "Give the claim a StorageClass that exists and can make volumes, or create a volume for it.";
        }
        Cause::Obstacle(_) => return "Correct the pod's node affinity.",
    };
    match refusal {
        Insufficient { .. } | TooManyPods if info.workload.is_daemon_set() => {
            "Free some room on those nodes, or give it a higher priority."
        }
        Insufficient { .. } | TooManyPods if matches!(stall.cause, Cause::NearAnchor { .. }) => {
            "Make room near the pods that it must be near, request less or make the affinity preferred."
        }
        Insufficient { .. } => "Add nodes, request less or ask for fewer replicas.",
        TooManyPods => "Add nodes, or raise the kubelet's `maxPods`.",
        Cordoned => "Uncordon a node, or add one.",
        Lost => "Let it run on nodes elsewhere too.",
        Tainted(_) => "Add a toleration, or a node without that taint.",
        NotNamed | LacksLabel { .. } | NoNodeTerm => "Label a node, or correct `nodeSelector` and the node affinity.",
        PortTaken(_) | NoDrawnPorts => "Add nodes, or use other ports.",
        ClaimInUse => "Give each replica a claim of its own.",
        TooManyVolumes => "Add nodes, or use nodes that can attach more volumes.",
        VolumeElsewhere | VolumeZone => "Let the pod use a node that reaches its volume, or make a new volume.",
        NoVolume => "Create a volume for the claim, or widen the class's `allowedTopologies`.",
        SpreadLacksKey(_) | AffinityLacksKey(_) => "Label the nodes, or correct the `topologyKey`.",
        Skewed(_) => "Make room in the emptiest domain, raise `maxSkew` or use `ScheduleAnyway`.",
        NoAnchor(_) => "Start the pod that it must be near, or correct the term.",
        AvoidsReplica(_) => "Add nodes in further domains, make the term preferred or ask for fewer replicas.",
        AvoidsPod(_) | Repelled(_) => "Add nodes, or make the anti-affinity preferred.",
    }
}
