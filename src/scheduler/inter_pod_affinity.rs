//! InterPodAffinity: the pod's own terms about other pods, and theirs about it.

use indexmap::IndexMap;
use indexmap::map::Entry;
use itertools::Itertools;

use super::budget::{OverBudget, WorkBudget};
use super::domains::DomainCounts;
use super::framework::{Cycle, Filter, Filters, Round, Score};
use super::refusal::{Refusal, named};
use super::snapshot::Snapshot;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::{PodAffinity as Terms, PodAffinityTerm, wording};

fn required(terms: &Option<Terms>) -> &[PodAffinityTerm] {
    terms.as_ref().map_or(&[], |terms| &terms.required)
}

pub fn add_filters<'a>(
    filters: &mut Filters<'a>,
    pod: &'a Pod,
    snapshot: &Snapshot<'a>,
    budget: &mut WorkBudget,
) -> Result<(), OverBudget> {
    for term in required(&pod.rules.affinity.pod_anti_affinity) {
        filters.push(Box::new(PodAntiAffinity::new(term, pod, snapshot, budget)?));
    }
    let existing = ExistingPodsAntiAffinity::new(pod, snapshot, budget)?;
    if !existing.0.counts.is_empty() {
        filters.push(Box::new(existing));
    }
    for affinity in PodAffinity::all(pod, snapshot, budget)? {
        filters.push(Box::new(affinity));
    }
    Ok(())
}

#[derive(Default)]
struct CountsByKey<'a> {
    counts: IndexMap<&'a str, DomainCounts<'a>>,
}

impl<'a> CountsByKey<'a> {
    fn of(
        &mut self,
        term: &'a PodAffinityTerm,
        snapshot: &Snapshot<'a>,
        budget: &mut WorkBudget,
    ) -> Result<&mut DomainCounts<'a>, OverBudget> {
        Ok(match self.counts.entry(&term.topology_key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(snapshot.counts(&term.topology_key, budget)?),
        })
    }
}

/// One of the pod's own required anti-affinity terms.
struct PodAntiAffinity<'a> {
    term: &'a PodAffinityTerm,
    avoided: DomainCounts<'a>,
}

impl<'a> PodAntiAffinity<'a> {
    fn new(
        term: &'a PodAffinityTerm,
        pod: &Pod,
        snapshot: &Snapshot<'a>,
        budget: &mut WorkBudget,
    ) -> Result<Self, OverBudget> {
        let mut avoided = snapshot.counts(&term.topology_key, budget)?;
        for running in snapshot.selected(term, pod) {
            avoided.add(running.pod, &running.nodes, 1);
        }
        avoided.per_replica = snapshot.selects(term, pod, pod).into();
        Ok(Self { term, avoided })
    }
}

impl<'a> Filter<'a> for PodAntiAffinity<'a> {
    fn heading(&self, pod: &Pod) -> String {
        wording::pod_term(pod, PodTerm { term: self.term, repels: true, weight: None })
    }

    fn refusal(&self, node: usize) -> Option<Refusal<'a>> {
        (self.avoided.at(node)? > 0).then(|| Refusal::Avoids { term: self.term, pod: self.avoided.witness_at(node) })
    }

    fn reserve(&mut self, node: usize) {
        self.avoided.reserve(node);
    }

    fn check_start(&self, cycle: &Cycle<'_, 'a>, _: &Round, findings: &mut Findings) {
        let effect = "any number of replicas can land there";
        cycle.check_key(self, &self.term.topology_key, &self.term.from, effect, findings);
        check_namespace(self.term, cycle, findings);
    }
}

/// The running pods whose required anti-affinity selects the pod. Replicas repel each other by its own terms.
struct ExistingPodsAntiAffinity<'a>(CountsByKey<'a>);

impl<'a> ExistingPodsAntiAffinity<'a> {
    fn new(pod: &Pod, snapshot: &Snapshot<'a>, budget: &mut WorkBudget) -> Result<Self, OverBudget> {
        let mut repelling = CountsByKey::default();
        for running in &snapshot.running {
            for term in required(&running.pod.rules.affinity.pod_anti_affinity) {
                if snapshot.selects(term, running.pod, pod) {
                    repelling.of(term, snapshot, budget)?.add(running.pod, &running.nodes, 1);
                }
            }
        }
        Ok(Self(repelling))
    }
}

impl<'a> Filter<'a> for ExistingPodsAntiAffinity<'a> {
    fn heading(&self, _: &Pod) -> String {
        "not near pods whose anti-affinity selects it".to_owned()
    }

    fn refusal(&self, node: usize) -> Option<Refusal<'a>> {
        self.0.counts.iter().find_map(|(key, counts)| Some(Refusal::Repelled { key, pod: counts.witness_at(node)? }))
    }
}

/// One of the pod's own required affinity terms. An anchor is a pod that all of those select at once.
struct PodAffinity<'a> {
    term: &'a PodAffinityTerm,
    anchors: DomainCounts<'a>,
    /// While no anchor exists and the pod would be one, it may go anywhere.
    is_first_of_group: bool,
}

impl<'a> PodAffinity<'a> {
    fn all(pod: &'a Pod, snapshot: &Snapshot<'a>, budget: &mut WorkBudget) -> Result<Vec<Self>, OverBudget> {
        let terms = required(&pod.rules.affinity.pod_affinity);
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let is_anchor = |other: &Pod| terms.iter().all(|term| snapshot.selects(term, pod, other));
        let running: Vec<_> = snapshot.running.iter().filter(|running| is_anchor(running.pod)).collect();
        let is_own_anchor = is_anchor(pod);
        let mut filters = Vec::new();
        for term in terms {
            let mut anchors = snapshot.counts(&term.topology_key, budget)?;
            for anchor in &running {
                anchors.add(anchor.pod, &anchor.nodes, 1);
            }
            anchors.per_replica = is_own_anchor.into();
            filters.push(Self { term, anchors, is_first_of_group: false });
        }
        let has_no_anchor = filters.iter().all(|filter| filter.anchors.sums.iter().all(|&sum| sum == 0));
        for filter in &mut filters {
            filter.is_first_of_group = is_own_anchor && has_no_anchor;
        }
        Ok(filters)
    }
}

impl<'a> Filter<'a> for PodAffinity<'a> {
    fn heading(&self, pod: &Pod) -> String {
        wording::pod_term(pod, PodTerm { term: self.term, repels: false, weight: None })
    }

    fn refusal(&self, node: usize) -> Option<Refusal<'a>> {
        let key = &self.term.topology_key;
        match self.anchors.at(node) {
            None => Some(Refusal::LacksKey(key)),
            Some(0) if !self.is_first_of_group => Some(Refusal::NoAnchor(key)),
            Some(_) => None,
        }
    }

    fn reserve(&mut self, node: usize) {
        self.anchors.reserve(node);
        self.is_first_of_group = false;
    }

    fn check_start(&self, cycle: &Cycle<'_, 'a>, first: &Round, findings: &mut Findings) {
        check_namespace(self.term, cycle, findings);
        let has_choice = !first.feasible.iter().map(|&node| self.anchors.domains.of[node]).all_equal();
        if self.is_first_of_group && has_choice && cycle.workload.replicas.value > 1 {
            let domain = wording::domain(&self.term.topology_key);
            let message = format!("The first replica's {domain} binds all the others, so how many fit can be luck.");
            findings.add(Code::SelfAffinity, &cycle.pod().site(&self.term.from), message);
        }
    }
}

/// The weights of pod terms in each domain, in both directions.
pub struct Attraction<'a>(CountsByKey<'a>);

/// A required affinity counts a little, and a required anti-affinity not at all.
fn weight(term: &PodTerm) -> i64 {
    match (term.weight, term.repels) {
        (Some(weight), true) => -i64::from(weight),
        (Some(weight), false) => weight.into(),
        (None, repels) => (!repels).into(),
    }
}

pub fn score<'a>(pod: &'a Pod, snapshot: &Snapshot<'a>, budget: &mut WorkBudget) -> Result<Attraction<'a>, OverBudget> {
    let mut sums = CountsByKey::default();
    for own in pod.rules.pod_terms().iter().filter(|own| weight(own) != 0) {
        let counts = sums.of(own.term, snapshot, budget)?;
        let is_preferred = own.weight.is_some();
        if is_preferred {
            for running in snapshot.selected(own.term, pod) {
                counts.add(running.pod, &running.nodes, weight(own));
            }
        }
        // Between two replicas a preferred term counts twice: each carries it.
        if snapshot.selects(own.term, pod, pod) {
            counts.per_replica += weight(own) * if is_preferred { 2 } else { 1 };
        }
    }
    for running in &snapshot.running {
        for theirs in &running.terms {
            if weight(theirs) != 0 && snapshot.selects(theirs.term, running.pod, pod) {
                sums.of(theirs.term, snapshot, budget)?.add(running.pod, &running.nodes, weight(theirs));
            }
        }
    }
    Ok(Attraction(sums))
}

impl Score for Attraction<'_> {
    fn scores(&self, feasible: &[usize]) -> Vec<i64> {
        let sum = |&node: &usize| self.0.counts.values().filter_map(|counts| counts.at(node)).sum();
        let raw: Vec<i64> = feasible.iter().map(sum).collect();
        let (least, most) = raw.iter().copied().minmax().into_option().unwrap_or_default();
        // The scheduler divides first, in floating point, which can round a whole result down.
        raw.iter().map(|raw| (100.0 * ((raw - least) as f64 / (most - least).max(1) as f64)) as i64).collect()
    }

    fn cost(&self) -> usize {
        1 + self.0.counts.len()
    }

    fn reserve(&mut self, node: usize) {
        for counts in self.0.counts.values_mut() {
            counts.reserve(node);
        }
    }
}

/// `namespaces` replaces the pod's own namespace, where it may be meant to add to it.
pub fn check_rules(pod: &Pod, findings: &mut Findings) {
    for PodTerm { term, .. } in pod.rules.pod_terms() {
        let omits_own = term.names_namespaces() && !term.namespaces.contains(&pod.id.namespace);
        if omits_own && term.namespace_selector.is_none() && term.matches(&pod.labels, &pod.labels) {
            let own = words::code(&pod.id.namespace);
            let message = format!("`namespaces` replaces the pod's own, {own}, so this term misses its replicas.");
            findings.add(Code::TermNamespace, &pod.site(&term.from), message);
        }
    }
}

pub fn check_start(cycle: &Cycle, findings: &mut Findings) {
    check_terminating(cycle, findings);
    check_blocked_by_others(cycle, findings);
    check_several_terms(cycle, findings);
}

/// A namesake elsewhere is no surprise to a term that finds what it is meant to. One next door is.
fn check_namespace(term: &PodAffinityTerm, cycle: &Cycle, findings: &mut Findings) {
    let pod = cycle.pod();
    let snapshot = cycle.snapshot;
    let finds_none = snapshot.selected(term, pod).next().is_none() && !snapshot.selects(term, pod, pod);
    let is_next_door = |other: &Pod| term.namespace_selector.is_none() && other.id.namespace == pod.id.namespace;
    let missed = snapshot.running.iter().map(|running| running.pod).find(|other| {
        (finds_none || is_next_door(other))
            && term.matches(&pod.labels, &other.labels)
            && !snapshot.looks_in(term, pod, &other.id.namespace)
    });
    if let Some(other) = missed {
        let message = format!("This term misses {}: it does not look in that namespace.", named(other));
        findings.add(Code::TermNamespace, &pod.site(&term.from), message);
    }
}

/// A terminating pod still repels.
fn check_terminating(cycle: &Cycle, findings: &mut Findings) {
    let terminating = |refusal: Refusal<'_>| refusal.blocker().is_some_and(|pod| pod.is_terminating);
    let blocked = cycle.nodes().find_map(|node| {
        let blocker = cycle.refusals(node).next()?.blocker()?;
        cycle.refusals(node).all(terminating).then_some((node, blocker))
    });
    if let Some((node, blocker)) = blocked {
        let name = words::code(&cycle.pod().id.name);
        let message = format!("Until it is gone, this pod keeps {name} off {}.", cycle.name(node));
        findings.add(Code::TerminatingPod, &blocker.id.site(), message);
    }
}

/// Another pod's anti-affinity can block a pod that has no rules of its own.
fn check_blocked_by_others(cycle: &Cycle, findings: &mut Findings) {
    let blocked = cycle.nodes().find_map(|node| match cycle.refusals(node).exactly_one() {
        Ok(Refusal::Repelled { key, pod }) if !pod.is_terminating => Some((node, key, pod)),
        _ => None,
    });
    let Some((node, key, blocker)) = blocked else { return };
    let mut terms = required(&blocker.rules.affinity.pod_anti_affinity).iter();
    let term = terms.find(|term| term.topology_key == key && cycle.snapshot.selects(term, blocker, cycle.pod()));
    let site = term.map_or_else(|| blocker.id.site(), |term| blocker.site(&term.from));
    let name = words::code(&cycle.pod().id.name);
    let message = format!("The anti-affinity of {} keeps {name} off {}.", named(blocker), cycle.name(node));
    findings.add(Code::BlockedByOthers, &site, message);
}

/// Several required terms need one pod that meets them all, and not a pod for each.
fn check_several_terms(cycle: &Cycle, findings: &mut Findings) {
    let pod = cycle.pod();
    let terms @ [_, .., last] = required(&pod.rules.affinity.pod_affinity) else { return };
    let lacks_anchor = |&node: &usize| matches!(cycle.refusals(node).next(), Some(Refusal::NoAnchor(_)));
    let mut nodes: Vec<usize> = cycle.nodes().filter(lacks_anchor).collect();
    for term in terms {
        let domains = cycle.snapshot.domains(&term.topology_key);
        let is_met = domains.holding(cycle.snapshot.selected(term, pod).flat_map(|running| &running.nodes).copied());
        nodes.retain(|&node| domains.of[node].is_some_and(|domain| is_met[domain]));
    }
    if let Some(&node) = nodes.first() {
        let node = cycle.name(node);
        let message = format!("Near {node} each term selects some pod, but the scheduler needs one that meets all.");
        findings.add(Code::SeveralAffinityTerms, &pod.site(&last.from), message);
    }
}

/// The term by which replicas keep a further one out. Of several, it is the one that closes the most nodes.
pub fn term_between_replicas<'a>(cycle: &Cycle<'_, 'a>) -> Option<&'a PodAffinityTerm> {
    let closed_by = |filter: &dyn Filter<'a>| -> Vec<&'a PodAffinityTerm> {
        let by_replica = |node| match filter.refusal(node) {
            Some(Refusal::Avoids { term, pod: None }) => Some(term),
            _ => None,
        };
        cycle.nodes().filter_map(by_replica).collect()
    };
    cycle.filters.iter().map(|filter| closed_by(&**filter)).max_by_key(Vec::len)?.first().copied()
}
