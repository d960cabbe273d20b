//! PodTopologySpread: `DoNotSchedule` constraints rule nodes out, and `ScheduleAnyway` ones lower their score.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::budget::{OverBudget, WorkBudget};
use super::domains::{DomainCounts, Domains};
use super::framework::{BeforePlacing, Cycle, CycleState, Filter, Filters, Score, extremes};
use super::node_matches::NodeMatches;
use super::refusal::Refusal;
use super::snapshot::{Move, Snapshot};
use super::taint_toleration::Taints;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::node::{HOSTNAME, ZONE};
use crate::kube::pod::Pod;
use crate::kube::spread::SOFT;
use crate::kube::taint::Taint;
use crate::kube::{LabelSelector, TopologySpreadConstraint, wording};

/// What a pod without constraints gets, if its controller or a Service gives it a `selector`.
pub fn built_in_spread(selector: &LabelSelector) -> Vec<TopologySpreadConstraint> {
    let constraint = |(key, max_skew): (&str, i32)| TopologySpreadConstraint {
        max_skew,
        topology_key: key.to_owned(),
        when_unsatisfiable: SOFT.to_owned(),
        label_selector: Some(selector.clone()),
        ..TopologySpreadConstraint::default()
    };
    [(HOSTNAME, 3), (ZONE, 5)].map(constraint).into()
}

/// What decides whether a node's pods count for a pod's constraints.
struct Inclusion<'a> {
    /// With written constraints, a node counts only if it has the keys of them all.
    keys: Vec<Rc<Domains<'a>>>,
    matches: Rc<NodeMatches>,
    taints: Taints,
    tolerates_cordon: bool,
}

/// The counts behind one constraint.
struct SpreadCounts<'a> {
    constraint: &'a TopologySpreadConstraint,
    counts: DomainCounts<'a>,
    inclusion: Rc<Inclusion<'a>>,
    ignores_selection: bool,
    honours_taints: bool,
    /// The domains that have a counted node. Only the filter needs this and the next two.
    eligible: Vec<usize>,
    /// How many of those have each count.
    domains_by_count: BTreeMap<i64, usize>,
    /// The lowest count.
    floor: i64,
    /// A pod that would be counted if it were not terminating.
    terminating: Option<&'a Pod>,
}

impl<'a> SpreadCounts<'a> {
    fn all(
        constraints: impl Iterator<Item = &'a TopologySpreadConstraint>,
        pod: &Pod,
        snapshot: &Snapshot<'a>,
    ) -> Result<Vec<Self>, OverBudget> {
        let with_counts = |constraint: &'a TopologySpreadConstraint| {
            let is_by_node = !constraint.is_hard() && constraint.topology_key == HOSTNAME;
            Ok((
                constraint,
                if is_by_node { snapshot.counts_by_node()? } else { snapshot.counts(&constraint.topology_key)? },
            ))
        };
        let all: Vec<_> = constraints.map(with_counts).try_collect()?;
        if all.is_empty() {
            return Ok(Vec::new());
        }
        let written = all.iter().filter(|_| !pod.rules.spread.is_empty());
        let inclusion = Rc::new(Inclusion {
            keys: written.map(|(_, counts)| counts.domains.clone()).collect(),
            matches: snapshot.matches(pod)?,
            taints: Taints::new(pod, snapshot)?,
            tolerates_cordon: snapshot.node_counts.cordoned == 0 || pod.rules.tolerates(&Taint::cordon()),
        });
        let counted = |(constraint, counts): (&'a TopologySpreadConstraint, _)| {
            let mut spread = Self {
                constraint,
                counts,
                inclusion: inclusion.clone(),
                ignores_selection: constraint.ignores_node_affinity(),
                honours_taints: constraint.honours_taints(),
                eligible: Vec::new(),
                domains_by_count: BTreeMap::new(),
                floor: 0,
                terminating: None,
            };
            spread.count(pod, snapshot).map(|()| spread)
        };
        all.into_iter().map(counted).collect()
    }

    /// Whether the node's pods count.
    fn includes(&self, snapshot: &Snapshot, node: usize) -> bool {
        let Inclusion { keys, matches, taints, tolerates_cordon } = &*self.inclusion;
        let is_tolerated = || taints.admit(snapshot, node) && (*tolerates_cordon || !snapshot.is_cordoned(node));
        keys.iter().all(|domains| domains.of(node).is_some())
            && (self.ignores_selection || matches.nodes[node].is_selected)
            && (!self.honours_taints || is_tolerated())
    }

    fn count(&mut self, pod: &Pod, snapshot: &Snapshot<'a>) -> Result<(), OverBudget> {
        let constraint = self.constraint;
        let selector = constraint.label_selector.as_ref();
        let candidates =
            snapshot.index.candidates(selector, Some(&pod.id.namespace), constraint.size(), &snapshot.budget)?;
        for indexed in candidates {
            let other = snapshot.index.pods[indexed].pod;
            let hosts = snapshot.hosts(indexed);
            if hosts.is_empty() || !constraint.counts(&pod.labels, &other.labels) {
                continue;
            }
            snapshot.budget.spend(hosts.len(), 1)?;
            for (nodes, amount) in [(hosts, 1), (snapshot.terminating_hosts(indexed), -1)] {
                for &node in nodes {
                    if self.includes(snapshot, node) {
                        self.counts.add(&[node], amount);
                        self.terminating = other.is_terminating.then_some(other).or(self.terminating);
                    }
                }
            }
        }
        self.counts.per_replica = constraint.counts(&pod.labels, &pod.labels).into();
        if constraint.is_hard() {
            let counted = snapshot.present_nodes().filter(|&node| self.includes(snapshot, node));
            self.eligible = self.counts.domains.holding(counted).into_iter().positions(|holds| holds).collect();
            snapshot.budget.spend(self.eligible.len(), WorkBudget::COMPARISON)?;
            for (domains, count) in self.eligible.iter().map(|&domain| self.counts.sums[domain]).dedup_with_count() {
                *self.domains_by_count.entry(count).or_default() += domains;
            }
            self.find_floor();
        }
        Ok(())
    }

    fn count_move(&mut self, attempt: &CycleState, &Move { info, node, sign }: &Move) {
        let pod = attempt.info.pod;
        let counts = self.includes(attempt.snapshot, node)
            && !info.is_terminating
            && info.pod.id.namespace == pod.id.namespace
            && self.constraint.counts(&pod.labels, &info.pod.labels);
        let Some(before) = self.counts.at(node).filter(|_| counts) else { return };
        self.counts.add(&[node], sign);
        if let Some(domains) = self.domains_by_count.remove(&before) {
            self.domains_by_count.extend((domains > 1).then_some((before, domains - 1)));
            *self.domains_by_count.entry(before + sign).or_default() += 1;
            self.find_floor();
        }
    }

    fn lacks_domains(&self) -> bool {
        (self.eligible.len() as i64) < self.constraint.min_domains.unwrap_or(1).into()
    }

    fn find_floor(&mut self) {
        self.floor = self.domains_by_count.keys().next().copied().filter(|_| !self.lacks_domains()).unwrap_or(0);
    }

    /// The count of the node's domain with the pod in it.
    fn count_with_pod(&self, node: usize) -> Option<i64> {
        Some(self.counts.at(node)? + self.counts.per_replica)
    }
}

fn has_keys(spreads: &[SpreadCounts], node: usize) -> bool {
    spreads.iter().all(|spread| spread.counts.domains.of(node).is_some())
}

fn hard_spreads<'a>(pod: &'a Pod, snapshot: &Snapshot<'a>) -> Result<Vec<SpreadCounts<'a>>, OverBudget> {
    SpreadCounts::all(pod.rules.spread.iter().filter(|constraint| constraint.is_hard()), pod, snapshot)
}

pub fn add_filters<'a>(filters: &mut Filters<'a>, pod: &'a Pod, snapshot: &Snapshot<'a>) -> Result<(), OverBudget> {
    for spread in hard_spreads(pod, snapshot)? {
        filters.push(Box::new(spread));
    }
    Ok(())
}

/// A required constraint of `pod` whose running pods are further apart than it allows, and how far.
pub fn excess_skew<'a>(
    pod: &'a Pod,
    snapshot: &Snapshot<'a>,
) -> Result<Option<(&'a TopologySpreadConstraint, i64)>, OverBudget> {
    Ok(hard_spreads(pod, snapshot)?.iter().find_map(|spread| {
        let skew = spread.domains_by_count.keys().next_back()? - spread.floor;
        (skew > spread.constraint.max_skew.into()).then_some((spread.constraint, skew))
    }))
}

impl<'a> Filter<'a> for SpreadCounts<'a> {
    fn heading(&self, pod: &Pod) -> String {
        wording::spread(pod, self.constraint)
    }

    fn refusal(&self, _: &CycleState, node: usize) -> Option<Refusal<'a>> {
        let key = self.counts.domains.key;
        let Some(count) = self.count_with_pod(node) else { return Some(Refusal::SpreadLacksKey(key)) };
        (count - self.floor > self.constraint.max_skew.into()).then_some(Refusal::Skewed(key))
    }

    fn room(&self, _: &CycleState, _: usize) -> Option<usize> {
        (self.counts.per_replica == 0).then_some(usize::MAX)
    }

    fn figures(&self, _: &CycleState, node: usize) -> Option<String> {
        Some(format!("{} here against {}", self.count_with_pod(node)?, self.floor))
    }

    fn follow(&mut self, attempt: &CycleState, moved: &Move) -> Result<(), OverBudget> {
        self.count_move(attempt, moved);
        Ok(())
    }

    fn check_start(&self, cycle: &Cycle<'_, 'a>, _: &BeforePlacing, findings: &mut Findings) {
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
        cycle.check_key(self, &self.counts.domains, from, "the spread rules it out", findings);
    }

    /// A domain that takes no more replicas holds all the others back.
    fn check_stall(&self, cycle: &Cycle<'_, 'a>, findings: &mut Findings) {
        let is_only_skewed = |&node: &usize| {
            matches!(self.refusal(&cycle.attempt(), node), Some(Refusal::Skewed(_))) && cycle.is_decided_by(self, node)
        };
        if self.lacks_domains() {
            return;
        }
        let Some(free) = cycle.nodes().find(is_only_skewed) else { return };
        let Some(&lowest) = self.eligible.iter().find(|&&domain| self.counts.sums[domain] == self.floor) else {
            return;
        };
        let domains = &self.counts.domains;
        let members = || cycle.nodes().filter(|&node| domains.of(node) == Some(lowest));
        let is_closed = |node: usize| cycle.refusals(node).next().is_some_and(Refusal::is_about_the_node_alone);
        let (code, cause) = if members().all(|node| cycle.snapshot.infos[node].is_lost) {
            (Code::LostDomain, "is lost, yet still counts")
        } else if members().all(is_closed) {
            (Code::EmptyDomain, "has no node that the pod may use, yet still counts")
        } else {
            (Code::SpreadStalls, "can take no more replicas")
        };
        let name = format!("The {} {}", wording::domain(domains.key), words::code(domains.names[lowest]));
        let message = format!(
            "{name} {cause}. The others may then get only `maxSkew` more than it has, though {} is free.",
            cycle.name(free)
        );
        findings.add(code, &cycle.pod().site(&self.constraint.from), message);
    }
}

pub struct SoftSpreads<'a> {
    spreads: Vec<SpreadCounts<'a>>,
    /// With the built-in constraints, a node that lacks a key is still scored.
    is_built_in: bool,
}

pub fn score<'a>(pod: &'a Pod, snapshot: &Snapshot<'a>) -> Result<Option<SoftSpreads<'a>>, OverBudget> {
    let written = pod.rules.spread.iter().filter(|constraint| !constraint.is_hard());
    let spreads = SpreadCounts::all(written.chain(&pod.rules.built_in_spread), pod, snapshot)?;
    Ok((!spreads.is_empty()).then_some(SoftSpreads { spreads, is_built_in: pod.rules.spread.is_empty() }))
}

impl SoftSpreads<'_> {
    fn is_scored(&self, node: usize) -> bool {
        self.is_built_in || has_keys(&self.spreads, node)
    }

    /// The score of each of the `scored` nodes.
    fn among(&self, scored: &[usize]) -> Vec<u8> {
        let mut crowding = vec![0.0_f64; scored.len()];
        for SpreadCounts { constraint, counts, .. } in &self.spreads {
            let domains =
                if constraint.topology_key == HOSTNAME { scored.len() } else { counts.domains.count_among(scored) };
            let weight = libm::log((domains + 2) as f64);
            let base = f64::from(constraint.max_skew - 1);
            for (sum, &node) in crowding.iter_mut().zip(scored) {
                if let Some(count) = counts.at(node) {
                    *sum += count as f64 * weight + base;
                }
            }
        }
        // No sum is negative, so this rounds. `f64::round` is a slow library call on most targets.
        let rounded = crowding.into_iter().map(|sum| (sum + 0.5) as i64).collect_vec();
        let (least, most) = extremes(&rounded);
        if most == 0 {
            return vec![100; scored.len()];
        }
        // Floats divide such whole numbers exactly enough, and far quicker.
        let (both, most) = ((most + least) as f64, most as f64);
        rounded.iter().map(|&sum| (100.0 * (both - sum as f64) / most) as u8).collect()
    }
}

impl<'a> Score<'a> for SoftSpreads<'a> {
    fn scores(&self, _: &Snapshot, feasible: &[usize]) -> Vec<u8> {
        if self.is_built_in {
            return self.among(feasible);
        }
        let scored = feasible.iter().copied().filter(|&node| self.is_scored(node)).collect_vec();
        let mut scores = self.among(&scored).into_iter();
        feasible.iter().map(|&node| if self.is_scored(node) { scores.next().unwrap_or(0) } else { 0 }).collect()
    }

    fn cost(&self) -> usize {
        1 + self.spreads.len()
    }

    fn follow(&mut self, attempt: &CycleState, moved: &Move) -> Result<(), OverBudget> {
        for spread in &mut self.spreads {
            spread.count_move(attempt, moved);
        }
        Ok(())
    }
}

/// The built-in spread charges a node without a zone nothing for it.
pub fn check_start(cycle: &Cycle, start: &BeforePlacing, findings: &mut Findings) {
    if cycle.pod().rules.built_in_spread.is_empty() || start.replicas < 2 {
        return;
    }
    let Ok(zones) = cycle.snapshot.counts(ZONE) else { return };
    let with_zone = |has_zone: bool| start.feasible.iter().find(|&&node| zones.at(node).is_some() == has_zone);
    if let (Some(&node), Some(_)) = (with_zone(false), with_zone(true)) {
        let message = "This Node has no zone label, so the built-in spread favours it over the Nodes that have one.";
        findings.add(Code::ZonelessNode, &cycle.snapshot.nodes[node].id.site(), message);
    }
}
