//! Routing that Agones accepts, but that is probably not what was meant.

use super::odds::{Law, SetAside};
use super::{Inputs, Policy, Router, WhatIf};
use crate::base::{Map, Numbering, words};
use crate::diagnostic::{Code, Findings};

pub fn check_policies(inputs: &Inputs, findings: &mut Findings) {
    let secrets = inputs.secrets.iter().map(|secret| (secret.id.qualified_name(), secret.has_key_pair)).collect();
    for policy in inputs.policies {
        let Some(connection) = &policy.connection.value else {
            let message = "Without `connectionInfo`, this policy's tries look in the namespace `\"\"` and find nothing. The shares here do not take that off.";
            findings.add(Code::NoConnectionInfo, &policy.connection.site, message);
            continue;
        };
        if let [_, .., last] = policy.endpoints() {
            let message = format!(
                "If {}, the last endpoint, is dead, a request that the others cannot serve waits 6.3 s before it fails over.",
                words::code(&last.value)
            );
            findings.add(Code::SlowFailover, &last.site, message);
        }
        if let Some(problem) = secret_problem(&secrets, policy, &connection.secret.value).filter(|_| policy.is_remote())
        {
            let message = format!("{problem} Agones then skips {} without a call.", words::name(policy.cluster()));
            findings.add(Code::MissingSecret, &connection.secret.site, message);
        }
    }
}

/// People rarely paste their Secrets, so an absent one counts only beside others.
fn secret_problem(key_pairs: &Map<bool>, policy: &Policy, name: &str) -> Option<String> {
    let found = key_pairs.get(&format!("{}/{name}", policy.id.namespace));
    let (quoted, namespace) = (words::code(name), words::code(&policy.id.namespace));
    match found {
        _ if name.is_empty() => Some("A policy with endpoints needs a `secretName`.".to_owned()),
        Some(has_key_pair) => (!has_key_pair).then(|| format!("The Secret {quoted} lacks `tls.crt` or `tls.key`.")),
        None => (!key_pairs.is_empty()).then(|| format!("None of the pasted Secrets is {quoted} in {namespace}.")),
    }
}

pub fn check_what_ifs(inputs: &Inputs, what_if: &WhatIf, findings: &mut Findings) {
    let known = Numbering::of(inputs.policies.iter().map(|policy| policy.cluster()));
    let remote =
        Numbering::of(inputs.policies.iter().filter(|policy| policy.is_remote()).map(|policy| policy.cluster()));
    for (name, condition) in what_if.clusters.iter() {
        let message = if known.get(name).is_none() {
            format!(
                "No policy names the cluster {}.{}",
                words::code(name),
                words::suggestion(name, known.names.iter().copied().take(crate::limits::CLUSTERS))
            )
        } else if condition.value.wait > 0.0 && remote.get(name).is_none() {
            format!("{} has no endpoints. A local try makes no call, so it fails without a wait.", words::name(name))
        } else {
            continue;
        };
        findings.add(Code::UnusedWhatIf, &condition.site, message);
    }
    if let (Some(surge), []) = (&what_if.surge, inputs.policies) {
        findings.add(Code::UnusedWhatIf, &surge.site, "The input has no policy to send a surge through.");
    }
}

pub fn check_local_policy(inputs: &Inputs, selection: &super::Selection, findings: &mut Findings) {
    if inputs.has_local_servers
        && !selection.policies.is_empty()
        && selection.policies.iter().all(|policy| policy.is_remote())
    {
        findings.add(
            Code::NoLocalPolicy,
            &selection.site,
            "Every selected policy has endpoints, so this cluster's own servers are never tried directly.",
        );
    }
}

pub fn check_tiers(router: &Router, law: &Law, findings: &mut Findings) {
    let unnamed: Vec<_> = router.selection.policies.iter().filter(|policy| policy.cluster().is_empty()).collect();
    for policy in unnamed.iter().skip(1) {
        let message = format!(
            "Without `clusterName`, this and {} are one cluster, which is tried once.",
            words::code(&unnamed[0].id.name)
        );
        findings.add(Code::UnnamedCluster, &policy.connection.site, message);
    }
    for (index, tier) in router.plan.tiers.iter().enumerate() {
        for &(cluster, weight) in &tier.weights {
            let policies: Vec<&Policy> = router.policies(cluster, tier.priority).collect();
            let (name, Some(last)) = (words::name(&router.plan.clusters[cluster]), policies.last()) else { continue };
            if policies.len() > 1 {
                let weights = words::and(policies.iter().map(|policy| policy.weight.value.to_string()));
                findings.add(
                    Code::AveragedWeights,
                    &last.weight.site,
                    format!("{name}'s weights {weights} are averaged to {weight}, not added."),
                );
            }
            match law.why_not_drawn(&router.plan, cluster, index) {
                Some(SetAside::ZeroWeight) => {
                    let fate = if law.drawn_in[cluster].is_empty() {
                        "never tried, even when all others fail"
                    } else {
                        "not tried at this priority"
                    };
                    findings.add(
                        Code::ZeroWeight,
                        &last.weight.site,
                        format!("Weight 0 is not a standby: {name} is {fate}."),
                    );
                }
                Some(SetAside::TriedAt(priority)) if !last.cluster().is_empty() => {
                    findings.add(
                        Code::AlreadyTried,
                        &last.priority.site,
                        format!("{name} is tried at priority {priority}, and never again."),
                    );
                }
                _ => {}
            }
        }
        let members = tier.weights.iter().flat_map(|&(cluster, _)| router.policies(cluster, tier.priority));
        if let Some(heaviest) = tier.wraps.then(|| members.max_by_key(|policy| policy.weight.value)).flatten() {
            let message = format!(
                "The weights at priority {} add up past 2^63−1 and wrap, so Agones can skip clusters or the whole tier.",
                tier.priority
            );
            findings.add(Code::WeightOverflow, &heaviest.weight.site, message);
        }
    }
}
