//! The required terms, which rule nodes out.

use itertools::Itertools;

use super::{CountsByKey, counts_for, moved_terms, required, running, selecting};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::{PodAffinityTerm, wording};
use crate::scheduler::budget::OverBudget;
use crate::scheduler::domains::DomainCounts;
use crate::scheduler::framework::{BeforePlacing, Cycle, CycleState, Filter, Filters};
use crate::scheduler::pod_index::{CarriedTerm, Indexed};
use crate::scheduler::refusal::{Refusal, named};
use crate::scheduler::snapshot::{Move, Snapshot};

pub fn add_filters<'a>(filters: &mut Filters<'a>, attempt: &CycleState<'_, 'a>) -> Result<(), OverBudget> {
    let pod = attempt.info.pod;
    for affinity in PodAffinityFilter::all(pod, attempt.snapshot)? {
        filters.push(Box::new(affinity));
    }
    for term in required(&pod.rules.affinity.pod_anti_affinity) {
        filters.push(Box::new(PodAntiAffinity::new(term, attempt)?));
    }
    filters.push(Box::new(ExistingPodsAntiAffinity::new(attempt)?));
    Ok(())
}

/// One of the pod's own required anti-affinity terms.
struct PodAntiAffinity<'a> {
    term: &'a PodAffinityTerm,
    /// Its fellow replicas, and all the other pods that it selects.
    replicas: DomainCounts<'a>,
    others: DomainCounts<'a>,
}

impl<'a> PodAntiAffinity<'a> {
    fn new(term: &'a PodAffinityTerm, attempt: &CycleState<'_, 'a>) -> Result<Self, OverBudget> {
        let CycleState { snapshot, info } = attempt;
        let key = &term.topology_key;
        let mut filter = Self { term, replicas: snapshot.counts(key)?, others: snapshot.counts(key)? };
        for other in running(term, info.pod, snapshot)? {
            filter.count(attempt, other, snapshot.hosts(other), 1);
        }
        filter.replicas.per_replica = snapshot.index.selects(term, info.pod, info.pod).into();
        Ok(filter)
    }

    fn count(
        &mut self,
        CycleState { snapshot, info }: &CycleState<'_, 'a>,
        other: usize,
        nodes: &[usize],
        amount: i64,
    ) {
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

    fn refusal(&self, _: &CycleState, node: usize) -> Option<Refusal<'a>> {
        let key = &self.term.topology_key;
        match (self.others.at(node)?, self.replicas.at(node)?) {
            (0, 0) => None,
            (0, _) => Some(Refusal::AvoidsReplica(key)),
            _ => Some(Refusal::AvoidsPod(key)),
        }
    }

    fn room(&self, attempt: &CycleState, node: usize) -> Option<usize> {
        if self.replicas.per_replica == 0 || self.replicas.at(node).is_none() {
            return Some(usize::MAX);
        }
        (self.replicas.sums.len() == attempt.snapshot.nodes.len()).then_some(1)
    }

    fn blocker(&self, node: usize) -> Option<&'a Pod> {
        self.others.witness_at(node)
    }

    fn follow(&mut self, attempt: &CycleState<'_, 'a>, moved: &Move<'_, 'a>) -> Result<(), OverBudget> {
        if attempt.snapshot.index.selects(self.term, attempt.info.pod, moved.info.pod) {
            self.count(attempt, moved.info.indexed, &[moved.node], moved.sign);
        }
        Ok(())
    }

    fn check_start(&self, cycle: &Cycle<'_, 'a>, _: &BeforePlacing, findings: &mut Findings) {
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
    fn new(CycleState { snapshot, info }: &CycleState<'_, 'a>) -> Result<Self, OverBudget> {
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

    fn refusal(&self, _: &CycleState, node: usize) -> Option<Refusal<'a>> {
        self.repelling.iter().find_map(|(key, counts)| counts.witness_at(node).map(|_| Refusal::Repelled(key)))
    }

    fn cost(&self, _: &CycleState) -> usize {
        self.repelling.len()
    }

    fn is_idle(&self) -> bool {
        self.repelling.is_empty()
    }

    fn follow(&mut self, attempt: &CycleState<'_, 'a>, moved: &Move<'_, 'a>) -> Result<(), OverBudget> {
        if moved.info.indexed != attempt.info.indexed {
            for theirs in moved_terms(attempt, moved).into_iter().filter(keeps_out) {
                let counts = counts_for(&mut self.repelling, theirs.term, attempt.snapshot)?;
                counts.add_witness(moved.info.pod, &[moved.node], moved.sign);
            }
        }
        Ok(())
    }

    fn room(&self, _: &CycleState, _: usize) -> Option<usize> {
        Some(usize::MAX)
    }

    fn blocker(&self, node: usize) -> Option<&'a Pod> {
        self.repelling.values().find_map(|counts| counts.witness_at(node))
    }

    /// Another pod's anti-affinity can block a pod that has no rules of its own.
    fn check_start(&self, cycle: &Cycle<'_, 'a>, start: &BeforePlacing, findings: &mut Findings) {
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
struct PodAffinityFilter<'a> {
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

impl<'a> PodAffinityFilter<'a> {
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

impl<'a> Filter<'a> for PodAffinityFilter<'a> {
    fn heading(&self, pod: &Pod) -> String {
        wording::pod_term(pod, PodTerm { term: self.term, repels: false, weight: None })
    }

    fn refusal(&self, _: &CycleState, node: usize) -> Option<Refusal<'a>> {
        let key = &self.term.topology_key;
        match self.anchors.at(node) {
            None => Some(Refusal::AffinityLacksKey(key)),
            Some(0) if !self.is_first_of_group() => Some(Refusal::NoAnchor(key)),
            Some(_) => None,
        }
    }

    fn room(&self, _: &CycleState, _: usize) -> Option<usize> {
        (!self.is_first_of_group()).then_some(usize::MAX)
    }

    fn follow(&mut self, CycleState { snapshot, info }: &CycleState, moved: &Move) -> Result<(), OverBudget> {
        if is_anchor(moved.info.pod, info.pod, snapshot) && has_any_key(moved.node, info.pod, snapshot) {
            self.anchors.add(&[moved.node], moved.sign);
            self.all_anchors += moved.sign;
        }
        Ok(())
    }

    fn check_start(&self, cycle: &Cycle<'_, 'a>, start: &BeforePlacing, findings: &mut Findings) {
        let has_choice = !start.feasible.iter().map(|&node| self.anchors.domains.of(node)).all_equal();
        if self.is_first_of_group() && has_choice && start.replicas > 1 {
            let domain = wording::domain(&self.term.topology_key);
            let message = format!("The first replica's {domain} binds all the others, so how many fit can be luck.");
            findings.add(Code::SelfAffinity, &cycle.pod().site(&self.term.from), message);
        }
    }
}
