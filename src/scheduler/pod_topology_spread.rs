//! PodTopologySpread: `DoNotSchedule` constraints rule nodes out, and `ScheduleAnyway` ones lower their score.

use itertools::Itertools;

use super::budget::{OverBudget, WorkBudget};
use super::domains::DomainCounts;
use super::framework::{Cycle, Filter, Filters, Round, Score};
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use super::{node_affinity, taint_toleration};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::Pod;
use crate::kube::workload::Workload;
use crate::kube::{TopologySpreadConstraint, wording};

/// The counts behind one constraint.
struct Spread<'a> {
    constraint: &'a TopologySpreadConstraint,
    counts: DomainCounts<'a>,
    /// The domains that have a counted node.
    eligible: Vec<usize>,
    /// The lowest count, as the filter takes it.
    floor: i64,
    /// A pod that would be counted if it were not terminating.
    terminating: Option<&'a Pod>,
}

impl<'a> Spread<'a> {
    /// A node counts only if it has the keys of all these constraints.
    fn all(
        constraints: impl Iterator<Item = &'a TopologySpreadConstraint>,
        pod: &Pod,
        snapshot: &Snapshot<'a>,
        budget: &mut WorkBudget,
    ) -> Result<Vec<Self>, OverBudget> {
        let mut spreads = Vec::new();
        for constraint in constraints {
            let counts = snapshot.counts(&constraint.topology_key, budget)?;
            spreads.push(Self { constraint, counts, eligible: Vec::new(), floor: 0, terminating: None });
        }
        if spreads.is_empty() {
            return Ok(spreads);
        }
        let nodes = &snapshot.nodes;
        let has_keys: Vec<bool> = (0..nodes.len()).map(|node| has_keys(&spreads, node)).collect();
        let is_selected: Vec<bool> = nodes.iter().map(|node| node_affinity::selects(pod, node)).collect();
        let is_tolerated: Vec<bool> = nodes.iter().map(|node| taint_toleration::refusal(pod, node).is_none()).collect();
        for spread in &mut spreads {
            let ignores_selection = spread.constraint.node_affinity_policy.as_deref() == Some("Ignore");
            let honours_taints = spread.constraint.node_taints_policy.as_deref() == Some("Honor");
            spread.count(pod, snapshot, |node| {
                has_keys[node] && (is_selected[node] || ignores_selection) && (is_tolerated[node] || !honours_taints)
            });
        }
        Ok(spreads)
    }

    fn count(&mut self, pod: &Pod, snapshot: &Snapshot<'a>, is_counted: impl Fn(usize) -> bool) {
        let counted = (0..snapshot.nodes.len()).filter(|&node| is_counted(node));
        self.eligible = self.counts.domains.holding(counted).into_iter().positions(|holds| holds).collect();
        for running in &snapshot.running {
            let other = running.pod;
            if other.id.namespace != pod.id.namespace || !self.constraint.counts(&pod.labels, &other.labels) {
                continue;
            }
            for &node in running.nodes.iter().filter(|&&node| is_counted(node)) {
                if other.is_terminating {
                    self.terminating = Some(other);
                } else {
                    self.counts.add(other, &[node], 1);
                }
            }
        }
        self.counts.per_replica = self.constraint.counts(&pod.labels, &pod.labels).into();
        self.find_floor();
    }

    fn lacks_domains(&self) -> bool {
        (self.eligible.len() as i64) < self.constraint.min_domains.unwrap_or(1).into()
    }

    fn find_floor(&mut self) {
        let lowest = self.eligible.iter().map(|&domain| self.counts.sums[domain]).min();
        self.floor = if self.lacks_domains() { 0 } else { lowest.unwrap_or(0) };
    }
}

fn has_keys(spreads: &[Spread], node: usize) -> bool {
    spreads.iter().all(|spread| spread.counts.domains.of[node].is_some())
}

pub fn add_filters<'a>(
    filters: &mut Filters<'a>,
    pod: &'a Pod,
    snapshot: &Snapshot<'a>,
    budget: &mut WorkBudget,
) -> Result<(), OverBudget> {
    let hard = pod.rules.spread.iter().filter(|constraint| constraint.is_hard());
    for spread in Spread::all(hard, pod, snapshot, budget)? {
        filters.push(Box::new(spread));
    }
    Ok(())
}

impl<'a> Filter<'a> for Spread<'a> {
    fn heading(&self, pod: &Pod) -> String {
        wording::spread(pod, self.constraint)
    }

    fn refusal(&self, node: usize) -> Option<Refusal<'a>> {
        let key = self.counts.domains.key;
        let Some(sum) = self.counts.at(node) else { return Some(Refusal::LacksKey(key)) };
        let count = sum + self.counts.per_replica;
        (count - self.floor > self.constraint.max_skew.into()).then_some(Refusal::Skewed {
            key,
            count,
            floor: self.floor,
        })
    }

    /// Only a feasible node gets a replica, and every feasible node is counted.
    fn reserve(&mut self, node: usize) {
        self.counts.reserve(node);
        self.find_floor();
    }

    fn check_start(&self, cycle: &Cycle<'_, 'a>, _: &Round, findings: &mut Findings) {
        let TopologySpreadConstraint { topology_key, max_skew, from, .. } = self.constraint;
        if self.lacks_domains() && !self.eligible.is_empty() {
            let domains = words::count(self.eligible.len(), &wording::domain(topology_key));
            let message = format!("With only {domains}, `minDomains` caps each at {max_skew}.");
            findings.add(Code::MinDomains, &cycle.pod().site(from), message);
        }
        if let Some(terminating) = self.terminating {
            let name = words::code(&cycle.pod().id.name);
            let message = format!("This pod is terminating, so the spread of {name} does not count it.");
            findings.add(Code::TerminatingPod, &terminating.id.site(), message);
        }
        cycle.check_key(self, topology_key, from, "the spread rules it out", findings);
    }

    /// A domain that takes no more replicas holds all the others back.
    fn check_stall(&self, cycle: &Cycle<'_, 'a>, findings: &mut Findings) {
        let is_only_skewed = |&node: &usize| {
            matches!(self.refusal(node), Some(Refusal::Skewed { .. })) && cycle.is_decided_by(self, node)
        };
        let lowest = self.eligible.iter().copied().find(|&domain| self.counts.sums[domain] == self.floor);
        let (Some(free), Some(lowest), false) = (cycle.nodes().find(is_only_skewed), lowest, self.lacks_domains())
        else {
            return;
        };
        let domains = &self.counts.domains;
        let is_closed = |node: usize| cycle.refusals(node).next().is_some_and(Refusal::is_about_the_node_alone);
        let (code, cause) = if cycle.nodes().filter(|&node| domains.of[node] == Some(lowest)).all(is_closed) {
            (Code::EmptyDomain, "has no node that the pod may use, yet still counts")
        } else {
            (Code::SpreadStalls, "can take no more replicas")
        };
        let name = format!("The {} {}", wording::domain(domains.key), words::code(domains.names[lowest]));
        let message =
            format!("{name} {cause}. That holds the others at `maxSkew`, though {} is free.", cycle.name(free));
        findings.add(code, &cycle.pod().site(&self.constraint.from), message);
    }
}

pub struct SoftSpreads<'a>(Vec<Spread<'a>>);

pub fn score<'a>(
    pod: &'a Pod,
    snapshot: &Snapshot<'a>,
    budget: &mut WorkBudget,
) -> Result<SoftSpreads<'a>, OverBudget> {
    let soft = pod.rules.spread.iter().filter(|constraint| !constraint.is_hard());
    Spread::all(soft, pod, snapshot, budget).map(SoftSpreads)
}

impl SoftSpreads<'_> {
    /// The raw value of each feasible node; none for a node that lacks a key.
    fn crowding(&self, feasible: &[usize]) -> Vec<Option<i64>> {
        let scored = || feasible.iter().copied().filter(|&node| has_keys(&self.0, node));
        let weight = |spread: &Spread| {
            let domains = spread.counts.domains.holding(scored()).into_iter().filter(|&holds| holds).count();
            libm::log((domains + 2) as f64)
        };
        let weights: Vec<f64> = self.0.iter().map(weight).collect();
        let raw = |&node: &usize| {
            let parts = self.0.iter().zip(&weights).map(|(spread, weight)| {
                Some(spread.counts.at(node)? as f64 * weight + f64::from(spread.constraint.max_skew - 1))
            });
            parts.sum::<Option<f64>>().map(|sum| sum.round() as i64)
        };
        feasible.iter().map(raw).collect()
    }
}

impl Score for SoftSpreads<'_> {
    fn scores(&self, feasible: &[usize]) -> Vec<i64> {
        let crowding = self.crowding(feasible);
        let (least, most) = crowding.iter().flatten().copied().minmax().into_option().unwrap_or_default();
        let score = |raw: Option<i64>| match raw {
            None => 0,
            Some(_) if most == 0 => 100,
            Some(raw) => 100 * (most + least - raw) / most,
        };
        crowding.into_iter().map(score).collect()
    }

    fn cost(&self) -> usize {
        1 + 3 * self.0.len()
    }

    fn reserve(&mut self, node: usize) {
        if has_keys(&self.0, node) {
            for spread in &mut self.0 {
                spread.counts.reserve(node);
            }
        }
    }
}

/// A selector that misses the pod's own labels spreads nothing, without any error.
pub fn check_rules(workload: &Workload, findings: &mut Findings) {
    let pod = &workload.pod;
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
}
