//! The findings that show once a workload's replicas are placed.

use std::cmp::Reverse;

use itertools::Itertools;

use super::entry::Entry;
use super::group::Group;
use super::{doubts, samples};
use crate::base::{Ordered, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::node::{HOSTNAME, Node, ZONE};
use crate::kube::wording;
use crate::kubeblocks::{self, Landing};
use crate::scheduler::{Assumption, Snapshot, Standing};

pub fn check_nodes(snapshot: &Snapshot, findings: &mut Findings) {
    let (samples, own): (Vec<&&Node>, Vec<_>) =
        snapshot.nodes.iter().partition(|node| node.labels.get(samples::LABEL).is_some());
    if let Some(first) = samples.first()
        && !own.is_empty()
    {
        let message = format!("The answers count {} beside your own.", words::count(samples.len(), "sample Node"));
        findings.add(Code::SampleNodesLeft, &first.id.site(), message);
    }
    let mut sizeless = snapshot.nodes.iter().filter(|node| node.size.is_none());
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

pub fn check_landing(entry: &Entry, group: &Group, snapshot: &Snapshot, findings: &mut Findings) {
    let workload = &entry.workload;
    if group.replicas.len() < group.wanted && group.stuck.is_none() {
        let message = format!("Only the first {} replicas are placed.", words::number(group.replicas.len()));
        findings.add(Code::NotSimulated, &workload.replicas.site, message);
    }
    if let Some(status) = doubts::contradicted_status(entry, group) {
        let about_nodes = status.value.split(" preemption:").next().unwrap_or_default();
        let said: String = about_nodes.chars().take(400).collect();
        let message =
            format!("Here no replica is left Pending, but the real scheduler found no node for this Pod: \"{said}\"");
        findings.add(Code::StatusContradicts, &status.site, message);
    }
    check_volumes(entry, group, snapshot, findings);
    check_built_in_spread(entry, group, snapshot, findings);
    if let Some(merge) = &entry.merge {
        let crowded = crowded(group, Some).map(|(node, replicas)| (snapshot.nodes[node], replicas));
        let refusal = group.stuck.as_ref().and_then(|stuck| stuck.stall.refusal());
        kubeblocks::check_landing(workload, merge, &Landing { nodes: &snapshot.nodes, crowded, refusal }, findings);
    }
}

/// A domain that took several new replicas while one with a feasible node has none, and how many.
fn crowded<Domain: Ord + Copy>(group: &Group, domain: impl Fn(usize) -> Option<Domain>) -> Option<(Domain, usize)> {
    let new = group.new_hosts().filter_map(&domain).ordered().dedup_with_count();
    let (replicas, fullest) =
        new.min_by_key(|&(replicas, _)| Reverse(replicas)).filter(|&(replicas, _)| replicas > 1)?;
    let used = group.hosts.iter().filter_map(|&host| domain(host?)).ordered().dedup().collect_vec();
    let mut feasible = group.standings.iter().positions(|&standing| standing > Standing::Refused).filter_map(&domain);
    feasible.any(|other| used.binary_search(&other).is_err()).then_some((fullest, replicas))
}

/// One written constraint ends the built-in spread for both keys.
fn check_built_in_spread(entry: &Entry, group: &Group, snapshot: &Snapshot, findings: &mut Findings) {
    let pod = entry.workload.pod();
    let Some(written) = pod.rules.spread.first() else { return };
    if entry.workload.selector.is_none() {
        return;
    }
    let has_rule_for = |key: &str| {
        pod.rules.spread.iter().any(|own| own.topology_key == key)
            || pod.rules.pod_terms().iter().any(|own| own.term.topology_key == key)
    };
    for key in [HOSTNAME, ZONE].into_iter().filter(|key| !has_rule_for(key)) {
        if let Some((name, replicas)) = crowded(group, |node| snapshot.nodes[node].labels.text(key)) {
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

fn check_volumes(entry: &Entry, group: &Group, snapshot: &Snapshot, findings: &mut Findings) {
    if group.own_count() == group.replicas.len() {
        return;
    }
    let named = snapshot.pod(group.first()).pod.needs.claims.iter().map(|claim| &claim.site);
    let claims = snapshot.claims_of(group.first()).zip(named.map(Some).chain(std::iter::repeat(None)));
    let assumed =
        claims.filter_map(|(claim, named)| Some((claim.assumption?, named.or(claim.claim.map(|own| &own.site))?)));
    for (assumption, site) in assumed.unique_by(|&(assumption, _)| assumption) {
        let message = match assumption {
            Assumption::NoClaims => "No PersistentVolumeClaim is pasted, so this claim is taken to work on any node.",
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
    if let Some(site) = &entry.workload.template.ephemeral_volume {
        findings.add(Code::VolumeAssumed, site, "An ephemeral volume is taken to work on any node.");
    }
    if let Some(claim) = doubts::shares_volume(group, snapshot) {
        let nodes = group.hosts.iter().flatten().unique().count();
        let message = format!(
            "This claim is `ReadWriteOnce`, and the replicas that use it land on {} nodes.",
            words::number(nodes)
        );
        findings.add(Code::SharedVolume, &claim.site, message);
    }
}
