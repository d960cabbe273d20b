//! InterPodAffinity: the pod's own terms about other pods, and theirs about it.

use indexmap::IndexMap;
use indexmap::map::Entry;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::budget::OverBudget;
use super::domains::DomainCounts;
use super::framework::{Attempt, Cycle, Filter, Filters, Score, Start, extremes};
use super::pod_index::{CarriedTerm, Indexed};
use super::refusal::{Refusal, named};
use super::snapshot::{Move, Snapshot};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::{PodAffinity as Terms, PodAffinityTerm, wording};

fn required(terms: &Option<Terms>) -> &[PodAffinityTerm] {
    terms.as_ref().map_or(&[], |terms| &terms.required)
}

/// The pods of the index that the `term` of `carrier` selects, and that are on some node.
fn running(term: &PodAffinityTerm, carrier: &Pod, snapshot: &Snapshot) -> Result<Vec<usize>, OverBudget> {
    let mut selected = snapshot.index.selected(term, carrier, &snapshot.budget)?;
    selected.retain(|&other| !snapshot.hosts(other).is_empty());
    snapshot.budget.spend(selected.iter().map(|&other| snapshot.hosts(other).len()).sum(), 1)?;
    Ok(selected)
}

/// The terms of running pods that select `pod`, of those that are `wanted`.
fn selecting<'a>(
    pod: &'a Pod,
    snapshot: &Snapshot<'a>,
    wanted: impl Fn(&CarriedTerm) -> bool,
) -> Result<Vec<CarriedTerm<'a>>, OverBudget> {
    let is_wanted = |carried: &CarriedTerm| !snapshot.hosts(carried.carrier).is_empty() && wanted(carried);
    let terms = snapshot.index.selecting(pod, is_wanted, &snapshot.budget)?;
    snapshot.budget.spend(terms.iter().map(|carried| snapshot.hosts(carried.carrier).len()).sum(), 1)?;
    Ok(terms)
}

/// The terms of the pod that has moved which select the one that is tried.
fn moved_terms<'a>(attempt: &Attempt<'_, 'a>, moved: &Move<'_, 'a>) -> Vec<PodTerm<'a>> {
    let carrier = moved.info.pod;
    let mut terms = carrier.rules.pod_terms();
    terms.retain(|theirs| attempt.snapshot.index.selects(theirs.term, carrier, attempt.info.pod));
    terms
}

pub fn add_filters<'a>(filters: &mut Filters<'a>, attempt: &Attempt<'_, 'a>) -> Result<(), OverBudget> {
    let pod = attempt.info.pod;
    for affinity in PodAffinity::all(pod, attempt.snapshot)? {
        filters.push(Box::new(affinity));
    }
    for term in required(&pod.rules.affinity.pod_anti_affinity) {
        filters.push(Box::new(PodAntiAffinity::new(term, attempt)?));
    }
    filters.push(Box::new(ExistingPodsAntiAffinity::new(attempt)?));
    Ok(())
}

/// By topology key.
type CountsByKey<'a> = IndexMap<&'a str, DomainCounts<'a>, FxBuildHasher>;

fn counts_for<'c, 'a>(
    all: &'c mut CountsByKey<'a>,
    term: &'a PodAffinityTerm,
    snapshot: &Snapshot<'a>,
) -> Result<&'c mut DomainCounts<'a>, OverBudget> {
    Ok(match all.entry(&term.topology_key) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(snapshot.counts(&term.topology_key)?),
    })
}

/// One of the pod's own required anti-affinity terms.
struct PodAntiAffinity<'a> {
    term: &'a PodAffinityTerm,
    /// Its fellow replicas, and all the other pods that it selects.
    replicas: DomainCounts<'a>,
    others: DomainCounts<'a>,
}

impl<'a> PodAntiAffinity<'a> {
    fn new(term: &'a PodAffinityTerm, attempt: &Attempt<'_, 'a>) -> Result<Self, OverBudget> {
        let Attempt { snapshot, info } = attempt;
        let key = &term.topology_key;
        let mut filter = Self { term, replicas: snapshot.counts(key)?, others: snapshot.counts(key)? };
        for other in running(term, info.pod, snapshot)? {
            filter.count(attempt, other, snapshot.hosts(other), 1);
        }
        filter.replicas.per_replica = snapshot.index.selects(term, info.pod, info.pod).into();
        Ok(filter)
    }

    fn count(&mut self, Attempt { snapshot, info }: &Attempt<'_, 'a>, other: usize, nodes: &[usize], amount: i64) {
        let Indexed { pod, workload } = snapshot.index.pods[other];
        if workload == snapshot.index.pods[info.indexed].workload && !pod.is_terminating {
            self.replicas.add(nodes, amount);
        } else {
            self.others.add_witness(pod, nodes, amount);
        }
    }
}

impl<'a> Filter<'a> for PodAntiAffinity<'a> {
    fn heading(&self, pod: &Pod) -> String {
        wording::pod_term(pod, PodTerm { term: self.term, repels: true, weight: None })
    }

    fn refusal(&self, _: &Attempt, node: usize) -> Option<Refusal<'a>> {
        let key = &self.term.topology_key;
        match (self.others.at(node)?, self.replicas.at(node)?) {
            (0, 0) => None,
            (0, _) => Some(Refusal::AvoidsReplica(key)),
            _ => Some(Refusal::AvoidsPod(key)),
        }
    }

    fn room(&self, attempt: &Attempt, node: usize) -> Option<usize> {
        if self.replicas.per_replica == 0 || self.replicas.at(node).is_none() {
            return Some(usize::MAX);
        }
        (self.replicas.sums.len() == attempt.snapshot.nodes.len()).then_some(1)
    }

    fn blocker(&self, node: usize) -> Option<&'a Pod> {
        self.others.witness_at(node)
    }

    fn follow(&mut self, attempt: &Attempt<'_, 'a>, moved: &Move<'_, 'a>) -> Result<(), OverBudget> {
        if attempt.snapshot.index.selects(self.term, attempt.info.pod, moved.info.pod) {
            self.count(attempt, moved.info.indexed, &[moved.node], moved.sign);
        }
        Ok(())
    }

    fn check_start(&self, cycle: &Cycle<'_, 'a>, _: &Start, findings: &mut Findings) {
        let effect = "any number of replicas can land there";
        cycle.check_key(self, &self.replicas.domains, &self.term.from, effect, findings);
    }
}

/// The running pods whose required anti-affinity selects the pod.
struct ExistingPodsAntiAffinity<'a> {
    repelling: CountsByKey<'a>,
}

fn keeps_out(term: &PodTerm) -> bool {
    term.repels && term.weight.is_none()
}

impl<'a> ExistingPodsAntiAffinity<'a> {
    /// Copies of the pod itself repel it by its own terms, which have a filter each.
    fn new(Attempt { snapshot, info }: &Attempt<'_, 'a>) -> Result<Self, OverBudget> {
        let repels = |theirs: &CarriedTerm| keeps_out(&theirs.term) && theirs.carrier != info.indexed;
        let mut repelling = CountsByKey::default();
        for CarriedTerm { carrier, term } in selecting(info.pod, snapshot, repels)? {
            counts_for(&mut repelling, term.term, snapshot)?.add_witness(
                snapshot.index.pods[carrier].pod,
                snapshot.hosts(carrier),
                1,
            );
        }
        Ok(Self { repelling })
    }
}

impl<'a> Filter<'a> for ExistingPodsAntiAffinity<'a> {
    fn heading(&self, _: &Pod) -> String {
        "not near pods whose anti-affinity selects it".to_owned()
    }

    fn refusal(&self, _: &Attempt, node: usize) -> Option<Refusal<'a>> {
        self.repelling.iter().find_map(|(key, counts)| counts.witness_at(node).map(|_| Refusal::Repelled(key)))
    }

    fn cost(&self, _: &Attempt) -> usize {
        self.repelling.len()
    }

    fn is_idle(&self) -> bool {
        self.repelling.is_empty()
    }

    fn follow(&mut self, attempt: &Attempt<'_, 'a>, moved: &Move<'_, 'a>) -> Result<(), OverBudget> {
        if moved.info.indexed != attempt.info.indexed {
            for theirs in moved_terms(attempt, moved).into_iter().filter(keeps_out) {
                let counts = counts_for(&mut self.repelling, theirs.term, attempt.snapshot)?;
                counts.add_witness(moved.info.pod, &[moved.node], moved.sign);
            }
        }
        Ok(())
    }

    fn room(&self, _: &Attempt, _: usize) -> Option<usize> {
        Some(usize::MAX)
    }

    fn blocker(&self, node: usize) -> Option<&'a Pod> {
        self.repelling.values().find_map(|counts| counts.witness_at(node))
    }

    /// Another pod's anti-affinity can block a pod that has no rules of its own.
    fn check_start(&self, cycle: &Cycle<'_, 'a>, start: &Start, findings: &mut Findings) {
        let blocked = start.refused.iter().find_map(|&node| match cycle.refusals(node).exactly_one() {
            Ok(Refusal::Repelled(key)) => Some((node, key, self.blocker(node).filter(|pod| !pod.is_terminating)?)),
            _ => None,
        });
        let Some((node, key, blocker)) = blocked else { return };
        let mut terms = required(&blocker.rules.affinity.pod_anti_affinity).iter();
        let term =
            terms.find(|term| term.topology_key == key && cycle.snapshot.index.selects(term, blocker, cycle.pod()));
        let site = term.map_or_else(|| blocker.id.site(), |term| blocker.site(&term.from));
        let name = words::code(&cycle.pod().id.name);
        let message = format!("The anti-affinity of {} keeps {name} off {}.", named(blocker), cycle.name(node));
        findings.add(Code::BlockedByOthers, &site, message);
    }
}

/// One of the pod's own required affinity terms. An anchor is a pod that all of those select at once.
struct PodAffinity<'a> {
    term: &'a PodAffinityTerm,
    anchors: DomainCounts<'a>,
    /// Those on a node that has the key of any of the terms.
    all_anchors: i64,
}

fn is_anchor(other: &Pod, pod: &Pod, snapshot: &Snapshot) -> bool {
    required(&pod.rules.affinity.pod_affinity).iter().all(|term| snapshot.index.selects(term, pod, other))
}

fn has_any_key(node: usize, pod: &Pod, snapshot: &Snapshot) -> bool {
    let labels = &snapshot.nodes[node].labels;
    required(&pod.rules.affinity.pod_affinity).iter().any(|term| labels.get(&term.topology_key).is_some())
}

impl<'a> PodAffinity<'a> {
    /// While no anchor exists and the pod would be one, it may go anywhere.
    fn is_first_of_group(&self) -> bool {
        self.anchors.per_replica > 0 && self.all_anchors == 0
    }

    fn all(pod: &'a Pod, snapshot: &Snapshot<'a>) -> Result<Vec<Self>, OverBudget> {
        let terms @ [first, ..] = required(&pod.rules.affinity.pod_affinity) else { return Ok(Vec::new()) };
        let mut running = running(first, pod, snapshot)?;
        snapshot.budget.spend(running.iter().map(|&other| snapshot.hosts(other).len()).sum(), pod.rules.size())?;
        running.retain(|&other| is_anchor(snapshot.index.pods[other].pod, pod, snapshot));
        let is_own_anchor = is_anchor(pod, pod, snapshot);
        let hosts = running.iter().flat_map(|&anchor| snapshot.hosts(anchor));
        let all_anchors = hosts.filter(|&&node| has_any_key(node, pod, snapshot)).count() as i64;
        let mut filters = Vec::new();
        for term in terms {
            let mut anchors = snapshot.counts(&term.topology_key)?;
            for &anchor in &running {
                anchors.add(snapshot.hosts(anchor), 1);
            }
            anchors.per_replica = is_own_anchor.into();
            filters.push(Self { term, anchors, all_anchors });
        }
        Ok(filters)
    }
}

impl<'a> Filter<'a> for PodAffinity<'a> {
    fn heading(&self, pod: &Pod) -> String {
        wording::pod_term(pod, PodTerm { term: self.term, repels: false, weight: None })
    }

    fn refusal(&self, _: &Attempt, node: usize) -> Option<Refusal<'a>> {
        let key = &self.term.topology_key;
        match self.anchors.at(node) {
            None => Some(Refusal::AffinityLacksKey(key)),
            Some(0) if !self.is_first_of_group() => Some(Refusal::NoAnchor(key)),
            Some(_) => None,
        }
    }

    fn room(&self, _: &Attempt, _: usize) -> Option<usize> {
        (!self.is_first_of_group()).then_some(usize::MAX)
    }

    fn follow(&mut self, Attempt { snapshot, info }: &Attempt, moved: &Move) -> Result<(), OverBudget> {
        if is_anchor(moved.info.pod, info.pod, snapshot) && has_any_key(moved.node, info.pod, snapshot) {
            self.anchors.add(&[moved.node], moved.sign);
            self.all_anchors += moved.sign;
        }
        Ok(())
    }

    fn check_start(&self, cycle: &Cycle<'_, 'a>, start: &Start, findings: &mut Findings) {
        let has_choice = !start.feasible.iter().map(|&node| self.anchors.domains.of(node)).all_equal();
        if self.is_first_of_group() && has_choice && start.replicas > 1 {
            let domain = wording::domain(&self.term.topology_key);
            let message = format!("The first replica's {domain} binds all the others, so how many fit can be luck.");
            findings.add(Code::SelfAffinity, &cycle.pod().site(&self.term.from), message);
        }
    }
}

/// The weights of pod terms in each domain, in both directions.
pub struct Attraction<'a> {
    weights: CountsByKey<'a>,
}

/// A required affinity counts a little, and a required anti-affinity not at all.
fn weight(term: &PodTerm) -> i64 {
    match (term.weight, term.repels) {
        (Some(weight), true) => -i64::from(weight),
        (Some(weight), false) => weight.into(),
        (None, false) => 1,
        (None, true) => 0,
    }
}

fn preferred_terms(pod: &Pod) -> impl Iterator<Item = PodTerm<'_>> {
    pod.rules.pod_terms().into_iter().filter(|own| own.weight.is_some())
}

pub fn score<'a>(pod: &'a Pod, snapshot: &Snapshot<'a>) -> Result<Attraction<'a>, OverBudget> {
    let mut weights = CountsByKey::default();
    for own in preferred_terms(pod) {
        let counts = counts_for(&mut weights, own.term, snapshot)?;
        for other in running(own.term, pod, snapshot)? {
            counts.add(snapshot.hosts(other), weight(&own));
        }
    }
    for CarriedTerm { carrier, term } in selecting(pod, snapshot, |theirs| weight(&theirs.term) != 0)? {
        counts_for(&mut weights, term.term, snapshot)?.add(snapshot.hosts(carrier), weight(&term));
    }
    Ok(Attraction { weights })
}

impl<'a> Score<'a> for Attraction<'a> {
    fn scores(&self, feasible: &[usize]) -> Vec<u8> {
        let mut sums = vec![0; feasible.len()];
        for counts in self.weights.values() {
            for (sum, &node) in sums.iter_mut().zip(feasible) {
                *sum += counts.at(node).unwrap_or(0);
            }
        }
        let (least, most) = extremes(&sums);
        // The scheduler divides first, in floating point, which can round a whole result down.
        sums.iter().map(|sum| (100.0 * ((sum - least) as f64 / (most - least).max(1) as f64)) as u8).collect()
    }

    fn cost(&self) -> usize {
        1 + self.weights.len()
    }

    fn is_idle(&self) -> bool {
        self.weights.is_empty()
    }

    fn follow(&mut self, attempt: &Attempt<'_, 'a>, moved: &Move<'_, 'a>) -> Result<(), OverBudget> {
        let Attempt { snapshot, info } = attempt;
        let own = preferred_terms(info.pod).filter(|own| snapshot.index.selects(own.term, info.pod, moved.info.pod));
        for term in own.chain(moved_terms(attempt, moved)).filter(|term| weight(term) != 0) {
            counts_for(&mut self.weights, term.term, snapshot)?.add(&[moved.node], weight(&term) * moved.sign);
        }
        Ok(())
    }
}

pub fn check_start(cycle: &Cycle, start: &Start, findings: &mut Findings) -> Result<(), OverBudget> {
    for own in cycle.pod().rules.pod_terms().iter().filter(|own| own.weight.is_none()) {
        check_namespace(own.term, cycle, findings)?;
    }
    check_terminating(cycle, start, findings);
    check_several_terms(cycle, start, findings)
}

/// A matching pod that the term does not look at. If the term selects others, only one in the pod's own namespace counts.
fn check_namespace(term: &PodAffinityTerm, cycle: &Cycle, findings: &mut Findings) -> Result<(), OverBudget> {
    let pod = cycle.pod();
    let Snapshot { index, budget, .. } = cycle.snapshot;
    let finds_none = index.selected(term, pod, budget)?.is_empty();
    if !finds_none && (term.namespace_selector.is_some() || term.namespaces.is_empty()) {
        return Ok(());
    }
    let namespace = (!finds_none).then_some(&*pod.id.namespace);
    let candidates = index.candidates(term.label_selector.as_ref(), namespace, term.size(), budget)?;
    let mut running = candidates
        .into_iter()
        .filter(|&other| !cycle.snapshot.hosts(other).is_empty())
        .map(|other| index.pods[other].pod);
    if let Some(other) = running
        .find(|other| term.matches(&pod.labels, &other.labels) && !index.looks_in(term, pod, &other.id.namespace))
    {
        let message = format!("This term misses {}: it does not look in that namespace.", named(other));
        findings.add(Code::TermNamespace, &pod.site(&term.from), message);
    }
    Ok(())
}

/// A terminating pod still repels. This finds a node that only such pods rule out.
fn check_terminating(cycle: &Cycle, start: &Start, findings: &mut Findings) {
    let attempt = cycle.attempt();
    let blocked = start.refused.iter().find_map(|&node| {
        let failed = cycle.filters().filter(|filter| filter.refusal(&attempt, node).is_some());
        let terminating = failed.map(|filter| filter.blocker(node).filter(|pod| pod.is_terminating));
        let blockers: Vec<&Pod> = terminating.collect::<Option<_>>()?;
        Some((node, *blockers.first()?))
    });
    if let Some((node, blocker)) = blocked {
        let name = words::code(&cycle.pod().id.name);
        let message = format!("Until it is gone, this pod keeps {name} off {}.", cycle.name(node));
        findings.add(Code::TerminatingPod, &blocker.id.site(), message);
    }
}

/// Several required terms need one pod that meets them all, and not a pod for each.
fn check_several_terms(cycle: &Cycle, start: &Start, findings: &mut Findings) -> Result<(), OverBudget> {
    let pod = cycle.pod();
    let terms @ [_, .., last] = required(&pod.rules.affinity.pod_affinity) else { return Ok(()) };
    let mut nodes = start.refused.clone();
    nodes.retain(|&node| matches!(cycle.refusals(node).next(), Some(Refusal::NoAnchor(_))));
    for term in terms {
        let mut selected = cycle.snapshot.counts(&term.topology_key)?;
        for other in running(term, pod, cycle.snapshot)? {
            selected.add(cycle.snapshot.hosts(other), 1);
        }
        nodes.retain(|&node| selected.at(node).is_some_and(|pods| pods > 0));
    }
    if let Some(&node) = nodes.first() {
        let node = cycle.name(node);
        let message = format!("Near {node} each term selects some pod, but the scheduler needs one that meets all.");
        findings.add(Code::SeveralAffinityTerms, &pod.site(&last.from), message);
    }
    Ok(())
}
