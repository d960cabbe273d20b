//! The findings that show once a workload's replicas are placed.

use std::cmp::Reverse;

use itertools::Itertools;

use super::questions::PlacementAnswers;
use super::{replicas, samples};
use crate::base::{Ordered, words};
use crate::cluster::{Blocker, Cluster, WorkloadId, WorkloadInfo};
use crate::diagnostic::{Code, Findings};
use crate::kube::live_pod::LivePod;
use crate::kube::namespace::Namespace;
use crate::kube::node::{HOSTNAME, Node, ZONE};
use crate::kube::priority::PriorityClass;
use crate::kube::service::Service;
use crate::kube::workload::Workload;
use crate::kube::{EXPORT, wording};
use crate::kubeblocks::{self, Landing};
use crate::scheduler::Assumption;
use crate::store::Store;

/// Every real cluster has some objects of these kinds, so an export without any has left the kind out.
/// It gives an exported Node, and those kinds in words.
pub fn lacking_in_export<'n>(store: &Store, nodes: &[&'n Node]) -> Option<(&'n Node, String)> {
    let node = nodes.iter().find(|node| node.has_kubelet && !store.uid(&node.id).is_empty())?;
    let parts = [
        ("Namespaces", store.all::<Namespace>().is_empty()),
        ("Pods", store.all::<LivePod>().is_empty()),
        (
            "Deployments",
            !store.all::<Workload>().iter().any(|own| own.id().kind == "Deployment" && !store.uid(own.id()).is_empty()),
        ),
        ("Services", store.all::<Service>().is_empty()),
        ("PriorityClasses", store.all::<PriorityClass>().is_empty()),
    ];
    let lacking = words::or(parts.into_iter().filter_map(|(kind, is_lacking)| is_lacking.then_some(kind)));
    (!lacking.is_empty()).then_some((node, lacking))
}

fn check_export(store: &Store, nodes: &[&Node], findings: &mut Findings) {
    if let Some((node, lacking)) = lacking_in_export(store, nodes) {
        let message = format!(
            "This export has no {lacking}. Quotas, LimitRanges and autoscalers that it leaves out are not seen."
        );
        findings.add_with_cure(Code::ExportIncomplete, &node.id.site(), message, format!("Export with `{EXPORT}`."));
    }
}

pub fn check_nodes(store: &Store, nodes: &[&Node], findings: &mut Findings) {
    check_export(store, nodes, findings);
    let (samples, own): (Vec<&&Node>, Vec<_>) =
        nodes.iter().partition(|node| node.labels.get(samples::LABEL).is_some());
    if let Some(first) = samples.first()
        && !own.is_empty()
    {
        let message = format!("The answers count {} beside your own.", words::count(samples.len(), "sample Node"));
        findings.add(Code::SampleNodesLeft, &first.id.site(), message);
    }
    let mut sizeless = nodes.iter().filter(|node| node.size.is_none());
    if let Some(first) = sizeless.next() {
        let subject = match sizeless.count() {
            0 => "This Node has no size, so any request fits on it".to_owned(),
            others => {
                format!("This Node and {} have no size, so any request fits on them", words::count(others, "other"))
            }
        };
        findings.add(Code::NodeSizeUnknown, &first.id.site(), subject + ".");
    }
}

pub fn check_landing<'a>(
    id: WorkloadId,
    cluster: &Cluster<'a>,
    answers: &PlacementAnswers<'a>,
    findings: &mut Findings,
) {
    let (info, status) = (cluster.info(id), answers.shown().before_loss(id));
    let workload = &info.workload;
    if info.placeable < workload.replicas.value && status.shortage.is_none() {
        let message = format!("Only the first {} replicas are placed.", words::number(info.placeable));
        findings.add(Code::NotSimulated, &workload.replicas.site, message);
    }
    if let Some(status) = answers.contradictions.get(&id) {
        let about_nodes = status.value.split(" preemption:").next().unwrap_or_default();
        let said: String = about_nodes.chars().take(400).collect();
        let said = if said.is_empty() { ".".to_owned() } else { format!(": \"{said}\"") };
        let message =
            format!("Here no replica is left Pending, but the real scheduler found no node for this Pod{said}");
        findings.add(Code::StatusContradicts, &status.site, message);
    }
    if status.kept < status.replicas {
        check_volumes(id, cluster, answers, findings);
        check_built_in_spread(id, info, answers, findings);
    }
    if let Some(merge) = &info.merge {
        let crowded = crowded(id, answers, Some).map(|(node, replicas)| (answers.nodes[node], replicas));
        let refusal = status.shortage.as_ref().and_then(Blocker::refusal);
        kubeblocks::check_landing(workload, merge, &Landing { nodes: &answers.nodes, crowded, refusal }, findings);
    }
}

/// A domain that took several new replicas while one with a feasible node has none, and how many.
fn crowded<Domain: Ord + Copy>(
    id: WorkloadId,
    answers: &PlacementAnswers,
    domain: impl Fn(usize) -> Option<Domain>,
) -> Option<(Domain, usize)> {
    let new = replicas::new_hosts(&answers.replicas[id]).filter_map(&domain).ordered().dedup_with_count();
    let (replicas, fullest) =
        new.min_by_key(|&(replicas, _)| Reverse(replicas)).filter(|&(replicas, _)| replicas > 1)?;
    let used = replicas::hosts(&answers.replicas[id]).into_iter().filter_map(&domain).ordered().dedup().collect_vec();
    let mut feasible = answers.first_replicas[id].feasible().filter_map(&domain);
    feasible.any(|other| used.binary_search(&other).is_err()).then_some((fullest, replicas))
}

/// One written constraint ends the built-in spread for both keys.
fn check_built_in_spread(id: WorkloadId, info: &WorkloadInfo, answers: &PlacementAnswers, findings: &mut Findings) {
    let pod = info.workload.pod();
    let Some(written) = pod.rules.spread.first() else { return };
    if info.workload.selector.is_none() || info.workload.is_daemon_set() {
        return;
    }
    let has_rule_for = |key: &str| {
        pod.rules.spread.iter().any(|own| own.topology_key == key)
            || pod.rules.pod_terms().iter().any(|own| own.term.topology_key == key)
    };
    for key in [HOSTNAME, ZONE].into_iter().filter(|key| !has_rule_for(key)) {
        if let Some((name, replicas)) = crowded(id, answers, |node| answers.nodes[node].labels.text(key)) {
            let domain = wording::domain(key);
            let message = format!(
                "This ends the built-in spread over {domain}s: {} gets {replicas} replicas, while another {domain} gets none.",
                words::code(name)
            );
            let cure = format!("Add a `ScheduleAnyway` constraint for `{key}` too.");
            findings.add_with_cure(Code::BuiltInSpreadOff, &pod.site(&written.from), message, cure);
        }
    }
}

fn check_volumes(id: WorkloadId, cluster: &Cluster, answers: &PlacementAnswers, findings: &mut Findings) {
    let info = cluster.info(id);
    let named = info.plain_pod().needs.claims.iter().map(|claim| &claim.site);
    let claims = answers.first_replicas[id].claims.iter().map(|&key| cluster.snapshot.claims.get(key));
    let claims = claims.zip(named.map(Some).chain(std::iter::repeat(None)));
    let assumed = claims
        .clone()
        .filter_map(|(claim, named)| Some((claim.assumption?, named.or(claim.claim.map(|own| &own.site))?)));
    for (assumption, site) in assumed.unique_by(|&(assumption, _)| assumption) {
        let message = match assumption {
            Assumption::NoClaims => "This claim is not pasted, so it is taken to exist and to work on any node.",
            Assumption::NoVolume => "This claim's volume is not pasted, so it is taken to work on any node.",
            Assumption::NoClasses => {
                "No StorageClass is pasted, so the volume is taken to be made in the zone that its pod gets."
            }
            Assumption::ImmediateWaits => {
                "Its class binds at once, in a zone that is picked blindly. Here the volume is made in the zone that its pod gets."
            }
        };
        if assumption == Assumption::ImmediateWaits {
            let cure = "Give the StorageClass `volumeBindingMode: WaitForFirstConsumer`.";
            findings.add_with_cure(Code::VolumeAssumed, site, message.to_owned(), cure);
        } else {
            findings.add(Code::VolumeAssumed, site, message);
        }
    }
    if let Some(site) = &info.workload.template.ephemeral_volume {
        findings.add(Code::VolumeAssumed, site, "An ephemeral volume is taken to work on any node.");
    }
    let is_split = answers.shown().before_loss(id).waits_for_disk();
    let mut named = claims.filter(|(claim, _)| claim.serves_one_node()).filter_map(|(_, site)| site);
    if let Some(site) = named.next().filter(|_| is_split && !info.is_updated()) {
        let nodes = replicas::hosts(&answers.replicas[id]).into_iter().unique().count();
        let message = format!(
            "This claim is `ReadWriteOnce`, and the replicas that use it land on {} nodes.",
            words::number(nodes)
        );
        findings.add(Code::SharedVolume, site, message);
    }
}
