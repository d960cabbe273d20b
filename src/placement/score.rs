//! The four parts of the scheduler's score that manifests decide. Free resources and cached images are left out.

use super::spread::{Access, Spread, has_keys};
use super::stage::{Ledger, Stage, Tallies, Tally};
use crate::kube::pod::{Pod, PodTerm};

pub struct Scorer<'a> {
    /// For each node, its `PreferNoSchedule` taints that the pod does not tolerate.
    taints: Vec<i64>,
    /// For each node, the weights of the preferred node terms that it meets.
    preferences: Vec<i64>,
    /// The weights of pod terms, in both directions.
    pulls: Vec<Tally<'a>>,
    spreads: Vec<Spread<'a>>,
}

/// What a resident's term adds to its domain. A required affinity counts a little, a required anti-affinity not at all.
fn pull(term: &PodTerm) -> i64 {
    match (term.weight, term.repels) {
        (Some(weight), true) => -i64::from(weight),
        (Some(weight), false) => weight.into(),
        (None, repels) => (!repels).into(),
    }
}

impl<'a> Scorer<'a> {
    pub fn new(pod: &'a Pod, access: &[Access], stage: &Stage<'a>, ledger: &mut Ledger<'a>) -> Option<Self> {
        let rules = &pod.rules;
        let (mut taints, mut preferences) = (Vec::new(), Vec::new());
        for node in &stage.nodes {
            let soft = node.taints.iter().filter(|taint| !taint.is_hard());
            taints.push(soft.filter(|taint| !rules.tolerates(&taint.key, &taint.value, &taint.effect)).count() as i64);
            let terms = rules.affinity.preferred_node_terms().iter();
            let met = terms.filter(|weighted| weighted.preference.holds(node.name(), &node.labels));
            preferences.push(met.map(|weighted| i64::from(weighted.weight)).sum());
        }

        let mut pulls = Tallies::default();
        for own in rules.pod_terms().iter().filter(|own| pull(own) != 0) {
            let tally = pulls.of(&own.term.topology_key, stage, ledger)?;
            let is_preferred = own.weight.is_some();
            for resident in &stage.residents {
                if is_preferred && stage.selects(own.term, pod, resident.pod) {
                    tally.add_all(resident, pull(own));
                }
            }
            // Between two replicas a preferred term counts twice: each carries it.
            if stage.selects(own.term, pod, pod) {
                tally.step += pull(own) * if is_preferred { 2 } else { 1 };
            }
        }
        for resident in &stage.residents {
            for theirs in &resident.terms {
                if pull(theirs) != 0 && stage.selects(theirs.term, resident.pod, pod) {
                    pulls.of(&theirs.term.topology_key, stage, ledger)?.add_all(resident, pull(theirs));
                }
            }
        }
        Some(Self { taints, preferences, pulls: pulls.all, spreads: Spread::all(pod, false, access, stage, ledger)? })
    }

    /// The look-ups that scoring one node takes.
    pub fn size(&self) -> usize {
        4 + self.pulls.len() + 3 * self.spreads.len()
    }

    pub fn place(&mut self, node: usize) {
        self.pulls.iter_mut().for_each(|tally| tally.place(node));
        if has_keys(&self.spreads, node) {
            self.spreads.iter_mut().for_each(|spread| spread.tally.place(node));
        }
    }

    /// The weighted sum for each of the `feasible` nodes. Every part is scaled against the others among them.
    pub fn scores(&self, feasible: &[usize]) -> Vec<i64> {
        let raw = |of: &dyn Fn(usize) -> i64| -> Vec<i64> { feasible.iter().map(|&node| of(node)).collect() };
        let taints = raw(&|node| self.taints[node]);
        let preferences = raw(&|node| self.preferences[node]);
        let pulls = raw(&|node| self.pulls.iter().filter_map(|tally| tally.sum_at(node)).sum());
        let crowding = self.crowding(feasible);

        let (most_taints, most_preferred) = (range(&mut taints.iter()).1, range(&mut preferences.iter()).1);
        let (least_pull, most_pull) = range(&mut pulls.iter());
        let (least_crowded, most_crowded) = range(&mut crowding.iter().flatten());
        let percent = |part: i64, whole: i64| if whole == 0 { 0 } else { 100 * part / whole };
        let score = |at: usize| {
            // The scheduler divides first here, in floating point, which can round a whole result down.
            let pulled = (100.0 * ((pulls[at] - least_pull) as f64 / (most_pull - least_pull).max(1) as f64)) as i64;
            let spread = match crowding[at] {
                None => 0,
                Some(_) if most_crowded == 0 => 100,
                Some(raw) => percent(most_crowded + least_crowded - raw, most_crowded),
            };
            3 * (100 - percent(taints[at], most_taints))
                + 2 * (percent(preferences[at], most_preferred) + pulled + spread)
        };
        (0..feasible.len()).map(score).collect()
    }

    /// The raw spread value of each feasible node; none for a node that lacks a key.
    fn crowding(&self, feasible: &[usize]) -> Vec<Option<i64>> {
        let mut sums: Vec<Option<f64>> =
            feasible.iter().map(|&node| has_keys(&self.spreads, node).then_some(0.0)).collect();
        for Spread { constraint, tally, .. } in &self.spreads {
            let mut is_present = vec![false; tally.sums.len()];
            for (&node, sum) in feasible.iter().zip(&sums) {
                sum.and(tally.domains.of[node]).into_iter().for_each(|domain| is_present[domain] = true);
            }
            let weight = libm::log((is_present.iter().filter(|&&is_present| is_present).count() + 2) as f64);
            for (&node, sum) in feasible.iter().zip(&mut sums) {
                if let (Some(sum), Some(count)) = (sum, tally.sum_at(node)) {
                    *sum += count as f64 * weight + f64::from(constraint.max_skew - 1);
                }
            }
        }
        sums.into_iter().map(|sum| sum.map(|sum| sum.round() as i64)).collect()
    }
}

/// The least and the greatest value, or zeros.
fn range(values: &mut dyn Iterator<Item = &i64>) -> (i64, i64) {
    let first = values.next().copied().unwrap_or(0);
    values.fold((first, first), |(least, most), &value| (least.min(value), most.max(value)))
}
