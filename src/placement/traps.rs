//! Rules that the scheduler follows to the letter, with a result that is probably not what was meant.

use super::filter::{Filter, Fixed, UNSCHEDULABLE};
use super::plan::{Plan, Round};
use super::refusal::{Refusal, named};
use super::spread::Spread;
use super::stage::Stage;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::node::Node;
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::workload::Workload;
use crate::kube::{NodeSelectorTerm, Origin, PodAffinityTerm, wording};

/// What shows without any Node.
pub fn check_rules(workload: &Workload, findings: &mut Findings) {
    let pod = &workload.pod;
    if let Some(site) = &pod.rules.bypass {
        let message = "This keeps the pods from the default scheduler. They are placed here as if it were not set.";
        findings.add(Code::NotSimulated, site, message);
    }
    // An operator adds labels of its own, all with a prefix, so a selector may rightly ask for one not known here.
    let may_be_added = |key: &str| workload.component.is_some() && key.contains('/');
    for constraint in pod.rules.spread.iter().filter(|constraint| !constraint.counts(&pod.labels, &pod.labels)) {
        let is_certain = constraint.label_selector.as_ref().is_none_or(|selector| {
            let mut failed = selector.requirements().filter(|requirement| !requirement.holds(&pod.labels));
            selector.is_empty() || failed.any(|test| pod.labels.get(&test.key).is_some() || !may_be_added(&test.key))
        });
        if is_certain {
            let message =
                "This selector does not count the pod's own replicas, so the constraint does not spread them.";
            findings.add(Code::SpreadMissesSelf, &pod.site(&constraint.from), message);
        }
    }
    for PodTerm { term, .. } in pod.rules.pod_terms() {
        let omits_own = term.names_namespaces() && !term.namespaces.contains(&pod.id.namespace);
        if omits_own && term.namespace_selector.is_none() && term.matches(&pod.labels, &pod.labels) {
            let own = words::code(&pod.id.namespace);
            let message = format!("`namespaces` replaces the pod's own, {own}, so this term misses its replicas.");
            findings.add(Code::TermNamespace, &pod.site(&term.from), message);
        }
    }
}

/// What shows before any replica is placed.
pub fn check_start(workload: &Workload, plan: &Plan, first: &Round, stage: &Stage, findings: &mut Findings) {
    let pod = plan.pod;
    let mut own =
        stage.residents.iter().filter(|resident| resident.pod.id.kind == "Pod" && workload.owns(resident.pod));
    if let Some(resident) = own.next() {
        let message = format!(
            "The input has {} of this workload, such as {}. They count as other pods, and all replicas are placed anew.",
            words::count(1 + own.count(), "running Pod"),
            words::code(&resident.pod.id.name)
        );
        findings.add(Code::NotSimulated, &workload.replicas.site, message);
    }
    let feasible: Vec<&Node> = first.feasible.iter().map(|&node| stage.nodes[node]).collect();
    check_node_rules(pod, &feasible, stage, findings);
    check_blockers(plan, stage, findings);
    check_namespaces(plan, stage, findings);
    check_affinity(workload, plan, first, stage, findings);
    let decides = decided_by(plan, stage);
    for filter in &plan.filters {
        let (from, domains, effect) = match filter {
            Filter::Apart(term, tally) => (&term.from, &tally.domains, "any number of replicas can land there"),
            Filter::Spread(spread) => {
                check_spread(pod, spread, findings);
                (&spread.constraint.from, &spread.tally.domains, "the spread rules it out")
            }
            _ => continue,
        };
        // Only a node that nothing else rules out shows the effect.
        if let Some(node) = (0..stage.nodes.len()).find(|&node| domains.of[node].is_none() && decides(filter, node)) {
            let (node, key) = (words::code(stage.nodes[node].name()), words::code(domains.key));
            findings.add(Code::MissingTopologyLabel, &pod.site(from), format!("{node} lacks {key}, so {effect}."));
        }
    }
}

fn check_node_rules(pod: &Pod, feasible: &[&Node], stage: &Stage, findings: &mut Findings) {
    let terms = pod.rules.affinity.node_terms();
    let holds = |term: &NodeSelectorTerm, node: &Node| term.holds(node.name(), &node.labels);
    for pair in terms.windows(2) {
        let [earlier, later] = pair else { continue };
        // Terms on one key are plainly meant as alternatives, and the data plane's have a warning of their own.
        let shares_key =
            earlier.requirements().take(16).any(|one| later.requirements().any(|other| one.key == other.key));
        if shares_key || later.from.origin == Origin::DataPlane || earlier.requirements().next().is_none() {
            continue;
        }
        if let Some(node) = feasible.iter().find(|node| holds(earlier, node) != holds(later, node)) {
            let node = words::code(node.name());
            let message = format!("Terms are alternatives: {node} passes with only one of this and the term before.");
            findings.add(Code::AlternativeTerms, &pod.site(&later.from), message);
        }
    }
    for term in terms {
        for test in term.match_expressions.iter().filter(|test| test.operator == "NotIn").take(16) {
            let lacks = |node: &Node| node.labels.get(&test.key).is_none();
            let admitted = feasible.iter().find(|node| lacks(node) && holds(term, node));
            if let Some(node) = admitted.filter(|_| !stage.nodes.iter().all(|node| lacks(node))) {
                let (node, key) = (words::code(node.name()), words::code(&test.key));
                let message = format!("`NotIn` also admits {node}, which has no {key} label.");
                findings.add(Code::NotInUnlabelled, &pod.site(&term.from), message);
            }
        }
    }
    let mut opening = pod.rules.tolerations.iter().filter(|item| item.tolerates(UNSCHEDULABLE, "", "NoSchedule"));
    let by_accident = opening.next().filter(|first| first.key.is_empty() && opening.all(|item| item.key.is_empty()));
    if let (Some(toleration), Some(node)) = (by_accident, feasible.iter().find(|node| node.is_cordoned)) {
        let message = format!("Without a `key`, this also opens the cordoned node {}.", words::code(node.name()));
        findings.add(Code::ToleratesEverything, &pod.site(&toleration.from), message);
    }
}

/// Residents that alone keep the pod off a node.
fn check_blockers(plan: &Plan, stage: &Stage, findings: &mut Findings) {
    let (mut by_others, mut by_leaving) = (None, None);
    let is_leaving = |refusal| matches!(refusal, Refusal::Avoids { pod: Some(pod), .. } | Refusal::Repelled { pod, .. } if pod.is_terminating);
    for node in 0..stage.nodes.len() {
        let mut refusals = plan.refusals(node).map(|(_, refusal)| refusal);
        match refusals.next() {
            Some(first @ (Refusal::Avoids { pod: Some(pod), .. } | Refusal::Repelled { pod, .. }))
                if is_leaving(first) =>
            {
                by_leaving = by_leaving.or(refusals.all(is_leaving).then_some((pod, node)));
            }
            Some(Refusal::Repelled { key, pod }) if refusals.next().is_none() => {
                by_others = by_others.or(Some((pod, key, node)));
            }
            _ => {}
        }
    }
    let name = words::code(&plan.pod.id.name);
    if let Some((pod, node)) = by_leaving {
        let node = words::code(stage.nodes[node].name());
        findings.add(
            Code::TerminatingPod,
            &pod.id.site(),
            format!("Until it is gone, this pod keeps {name} off {node}."),
        );
    }
    if let Some((pod, key, node)) = by_others {
        let mut terms = pod.rules.affinity.pod_anti_affinity.iter().flat_map(|part| &part.required);
        let term = terms.find(|term| term.topology_key == key && stage.selects(term, pod, plan.pod));
        let node = words::code(stage.nodes[node].name());
        let message = format!("The anti-affinity of {} keeps {name} off {node}.", named(pod));
        findings.add(Code::BlockedByOthers, &term.map_or_else(|| pod.id.site(), |term| pod.site(&term.from)), message);
    }
}

fn check_namespaces(plan: &Plan, stage: &Stage, findings: &mut Findings) {
    let pod = plan.pod;
    for filter in &plan.filters {
        let (Filter::Near { term, .. } | Filter::Apart(term, _)) = filter else { continue };
        let others = || stage.residents.iter().map(|resident| resident.pod);
        // A namesake elsewhere is no surprise to a term that finds what it is meant to. One next door is.
        let finds_none = !others().chain([pod]).any(|other| stage.selects(term, pod, other));
        let is_listed = term.namespace_selector.is_none();
        let missed = others().find(|other| {
            (finds_none || (is_listed && other.id.namespace == pod.id.namespace))
                && term.matches(&pod.labels, &other.labels)
                && !stage.looks_in(term, pod, &other.id.namespace)
        });
        if let Some(other) = missed {
            let message = format!("This term misses {}: it does not look in that namespace.", named(other));
            findings.add(Code::TermNamespace, &pod.site(&term.from), message);
        }
    }
}

fn check_affinity(workload: &Workload, plan: &Plan, first: &Round, stage: &Stage, findings: &mut Findings) {
    let pod = plan.pod;
    // The nodes that would pass if each term could be met by a pod of its own.
    let mut hopeful: Vec<usize> = (0..stage.nodes.len()).collect();
    let mut last = None;
    for filter in &plan.filters {
        let Filter::Near { term, anchors, founds } = filter else { continue };
        let domain_of = &anchors.domains.of;
        let mut is_met = vec![false; anchors.sums.len()];
        for resident in stage.residents.iter().filter(|resident| stage.selects(term, pod, resident.pod)) {
            resident.nodes.iter().filter_map(|&node| domain_of[node]).for_each(|domain| is_met[domain] = true);
        }
        hopeful.retain(|&node| domain_of[node].is_some_and(|domain| is_met[domain]));
        last = Some(term);

        let mut domains = first.feasible.iter().map(|&node| domain_of[node]);
        let has_choice = domains.next().is_some_and(|one| domains.any(|other| other != one));
        if *founds && has_choice && workload.replicas.value > 1 {
            let domain = wording::domain(&term.topology_key);
            let message = format!("The first replica's {domain} binds all the others, so how many fit can be luck.");
            findings.add(Code::SelfAffinity, &pod.site(&term.from), message);
        }
    }
    let Some(last) = last else { return };
    let lacks_anchor = |&node: &usize| matches!(plan.refusals(node).next(), Some((_, Refusal::NoAnchor(_))));
    if let Some(node) = hopeful.into_iter().find(lacks_anchor) {
        let node = words::code(stage.nodes[node].name());
        let message = format!("Near {node} each term selects some pod, but the scheduler needs one that meets all.");
        findings.add(Code::SeveralAffinityTerms, &pod.site(&last.from), message);
    }
}

fn check_spread(pod: &Pod, spread: &Spread, findings: &mut Findings) {
    let constraint = spread.constraint;
    if spread.lacks_domains() && !spread.counted.is_empty() {
        let domains = words::count(spread.counted.len(), &wording::domain(&constraint.topology_key));
        let message = format!("With only {domains}, `minDomains` caps each at {}.", constraint.max_skew);
        findings.add(Code::MinDomains, &pod.site(&constraint.from), message);
    }
    if let Some(leaving) = spread.leaving {
        let message =
            format!("This pod is terminating, so the spread of {} does not count it.", words::code(&pod.id.name));
        findings.add(Code::TerminatingPod, &leaving.id.site(), message);
    }
}

/// What shows once no node takes the next replica. Gives the term by which replicas keep it out, if one does.
pub fn check_stall<'a>(plan: &Plan<'a>, stage: &Stage, findings: &mut Findings) -> Option<&'a PodAffinityTerm> {
    let (nodes, decides) = (0..stage.nodes.len(), decided_by(plan, stage));
    for filter in &plan.filters {
        let Filter::Spread(spread) = filter else { continue };
        let only_skew =
            |node: usize| matches!(filter.refusal(node), Some(Refusal::Skewed { .. })) && decides(filter, node);
        let Some(free) = nodes.clone().find(|&node| only_skew(node)).filter(|_| !spread.lacks_domains()) else {
            continue;
        };
        let Some(&lowest) = spread.counted.iter().find(|&&domain| spread.tally.sums[domain] == spread.floor) else {
            continue;
        };
        let domains = &spread.tally.domains;
        let is_shut = |node: usize| matches!(plan.refusals(node).next(), Some((Filter::Fixed(kind, _), _)) if *kind != Fixed::Others);
        let name = format!("The {} {}", wording::domain(domains.key), words::code(domains.names[lowest]));
        let free = words::code(stage.nodes[free].name());
        let (code, cause) = if nodes.clone().filter(|&node| domains.of[node] == Some(lowest)).all(is_shut) {
            (Code::EmptyDomain, "has no node that the pod may use, yet still counts")
        } else {
            (Code::SpreadStalls, "can take no more replicas")
        };
        let message = format!("{name} {cause}. That holds the others at `maxSkew`, though {free} is free.");
        findings.add(code, &plan.pod.site(&spread.constraint.from), message);
    }
    // Of several terms, the one with the widest domains is what holds the replicas back.
    let by_replicas = plan.filters.iter().filter_map(|filter| {
        let Filter::Apart(term, _) = filter else { return None };
        let refusals = nodes.clone().filter_map(|node| filter.refusal(node));
        Some((refusals.filter(|refusal| matches!(refusal, Refusal::Avoids { pod: None, .. })).count(), *term))
    });
    by_replicas.filter(|&(refused, _)| refused > 0).max_by_key(|&(refused, _)| refused).map(|(_, term)| term)
}

/// A test of whether no other filter than a given one rules a node out.
fn decided_by(plan: &Plan, stage: &Stage) -> impl Fn(&Filter, usize) -> bool + use<> {
    let refusals: Vec<usize> = (0..stage.nodes.len()).map(|node| plan.refusals(node).take(2).count()).collect();
    move |filter, node| refusals[node] == usize::from(filter.refusal(node).is_some())
}
