//! Routing that Agones accepts, but that is probably not what was meant.

use indexmap::IndexSet;

use super::iterator::Weighted;
use super::odds::{OrderOdds, SetAside};
use super::policy::Policy;
use super::router::Router;
use super::selection::PolicySelection;
use super::what_if::RoutingWhatIf;
use crate::agones::fleet::FleetOrSet;
use crate::agones::server::GameServer;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::store::Store;

pub fn check_endpoints(policies: &[&Policy], findings: &mut Findings) {
    for policy in policies {
        if let [_, .., last] = policy.endpoints() {
            let message = format!(
                "If {}, the last endpoint, is dead, a request that the others cannot serve waits 6.3 s before it fails over.",
                words::code(&last.value)
            );
            findings.add(Code::SlowFailover, &last.site, message);
        }
    }
}

pub fn check_what_ifs(policies: &[&Policy], what_if: &RoutingWhatIf, findings: &mut Findings) {
    let known: IndexSet<&str> = policies.iter().map(|policy| policy.cluster()).collect();
    let remote: IndexSet<&str> =
        policies.iter().filter(|policy| policy.is_remote()).map(|policy| policy.cluster()).collect();
    for (name, condition) in what_if.clusters.iter() {
        if !known.contains(name) {
            let hint = words::suggestion(name, known.iter().copied().take(limits::CLUSTERS));
            let message = format!("No policy names the cluster {}.{hint}", words::code(name));
            findings.add(Code::UnusedWhatIf, &condition.site, message);
        } else if condition.value.wait > 0.0 && !remote.contains(name) {
            let name = words::name(name);
            let message =
                format!("{name} has no endpoints. A local attempt makes no call, so it fails without a wait.");
            findings.add(Code::WhatIfWithoutEffect, &condition.site, message);
        }
    }
    if let (Some(surge), []) = (&what_if.surge, policies) {
        findings.add(
            Code::UnusedWhatIf,
            &surge.site,
            "The input has no policy for this rush of requests to go through.",
        );
    }
}

pub fn check_demand(selections: &[PolicySelection], what_if: &RoutingWhatIf, findings: &mut Findings) {
    let known: IndexSet<&str> = selections.iter().filter_map(|selection| Some(&*selection.request?.id.name)).collect();
    for (name, weight) in what_if.demand.iter().filter(|(name, _)| !known.contains(name)) {
        let hint = words::suggestion(name, known.iter().copied().take(limits::CLUSTERS));
        let message = format!("No multi-cluster GameServerAllocation is named {}.{hint}", words::code(name));
        findings.add(Code::UnusedWhatIf, &weight.site, message);
    }
}

pub fn check_local_policies(selections: &[PolicySelection], store: &Store, findings: &mut Findings) {
    if !store.in_order().any(|part| part.is::<GameServer>() || part.is::<FleetOrSet>()) {
        return;
    }
    for PolicySelection { policies, site, .. } in selections {
        if !policies.is_empty() && policies.iter().all(|policy| policy.is_remote()) {
            let message =
                "Every selected policy has endpoints, so this cluster's own servers are never tried directly.";
            findings.add(Code::NoLocalPolicy, site, message);
        }
    }
}

pub fn check_tiers(router: &Router, odds: &OrderOdds, findings: &mut Findings) {
    let unnamed: Vec<_> = router.selection.policies.iter().filter(|policy| policy.cluster().is_empty()).collect();
    for policy in unnamed.iter().skip(1) {
        let message = format!(
            "Without `clusterName`, this and {} are one cluster, which is tried once.",
            words::code(&unnamed[0].id.name)
        );
        findings.add(Code::UnnamedCluster, &policy.connection.site, message);
    }
    for (index, tier) in router.plan.tiers.iter().enumerate() {
        for &member in &tier.weights {
            check_member(router, odds, index, member, findings);
        }
        let members = tier.weights.iter().flat_map(|&(cluster, _)| router.policies(cluster, tier.priority));
        if tier.wraps
            && let Some(heaviest) = members.max_by_key(|policy| policy.weight.value)
        {
            let message = format!(
                "The weights at priority {} add up past 2^63−1 and wrap, so Agones can skip some or all of those clusters.",
                tier.priority
            );
            findings.add(Code::WeightOverflow, &heaviest.weight.site, message);
        }
    }
}

/// One cluster in the tier with this index.
fn check_member(router: &Router, odds: &OrderOdds, tier: usize, (cluster, weight): Weighted, findings: &mut Findings) {
    let policies: Vec<&Policy> = router.policies(cluster, router.plan.tiers[tier].priority).collect();
    let Some(last) = policies.last() else { return };
    let name = words::name(&router.plan.clusters[cluster]);
    if policies.len() > 1 {
        let weights = words::and(policies.iter().map(|policy| policy.weight.value.to_string()));
        let message = format!("{name}'s weights {weights} are averaged to {weight}, not added.");
        findings.add(Code::AveragedWeights, &last.weight.site, message);
    }
    match odds.why_not_drawn(&router.plan, cluster, tier) {
        Some(SetAside::ZeroWeight) => {
            let fate = if odds.drawn_in[cluster].is_empty() {
                "never tried, even when all others fail"
            } else {
                "not tried at this priority"
            };
            findings.add(Code::ZeroWeight, &last.weight.site, format!("Weight 0 is not a standby: {name} is {fate}."));
        }
        Some(SetAside::TriedAt(priority)) if !last.cluster().is_empty() => {
            let message = format!("{name} is tried at priority {priority}, and never again.");
            findings.add(Code::AlreadyTried, &last.priority.site, message);
        }
        _ => {}
    }
}
