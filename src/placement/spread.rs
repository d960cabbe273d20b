//! The counts behind a topology spread constraint, for filters and scores alike.

use super::refusal::Refusal;
use super::stage::{Ledger, Stage, Tally};
use crate::kube::TopologySpreadConstraint;
use crate::kube::pod::Pod;

/// What the filters that look at a node alone say about it.
#[derive(Clone, Copy)]
pub struct Access {
    pub is_tolerated: bool,
    pub is_selected: bool,
}

pub struct Spread<'a> {
    pub constraint: &'a TopologySpreadConstraint,
    pub tally: Tally<'a>,
    /// The domains that have a counted node.
    pub counted: Vec<usize>,
    /// The lowest count, as the filter takes it.
    pub floor: i64,
    /// A pod that would be counted if it were not terminating.
    pub leaving: Option<&'a Pod>,
}

impl<'a> Spread<'a> {
    /// The pod's `DoNotSchedule` constraints, or else its `ScheduleAnyway` ones.
    pub fn all(
        pod: &'a Pod,
        hard: bool,
        access: &[Access],
        stage: &Stage<'a>,
        ledger: &mut Ledger<'a>,
    ) -> Option<Vec<Self>> {
        let mut spreads = Vec::new();
        for constraint in pod.rules.spread.iter().filter(|constraint| constraint.is_hard() == hard) {
            let tally = ledger.tally(stage, &constraint.topology_key)?;
            spreads.push(Self { constraint, tally, counted: Vec::new(), floor: 0, leaving: None });
        }
        let has_keys: Vec<bool> = (0..access.len()).map(|node| has_keys(&spreads, node)).collect();
        for spread in &mut spreads {
            let ignores_selection = spread.constraint.node_affinity_policy.as_deref() == Some("Ignore");
            let honours_taints = spread.constraint.node_taints_policy.as_deref() == Some("Honor");
            spread.count(pod, stage, &|node| {
                let Access { is_tolerated, is_selected } = access[node];
                has_keys[node] && (is_selected || ignores_selection) && (is_tolerated || !honours_taints)
            });
        }
        Some(spreads)
    }

    fn count(&mut self, pod: &Pod, stage: &Stage<'a>, is_counted: &dyn Fn(usize) -> bool) {
        let mut is_present = vec![false; self.tally.sums.len()];
        for node in (0..stage.nodes.len()).filter(|&node| is_counted(node)) {
            self.tally.domains.of[node].into_iter().for_each(|domain| is_present[domain] = true);
        }
        self.counted = (0..is_present.len()).filter(|&domain| is_present[domain]).collect();
        for resident in &stage.residents {
            let other = resident.pod;
            if other.id.namespace != pod.id.namespace || !self.constraint.counts(&pod.labels, &other.labels) {
                continue;
            }
            for &node in resident.nodes.iter().filter(|&&node| is_counted(node)) {
                if other.is_terminating {
                    self.leaving = Some(other);
                } else {
                    self.tally.add(node, other, 1);
                }
            }
        }
        self.tally.step = self.constraint.counts(&pod.labels, &pod.labels).into();
        self.find_floor();
    }

    pub fn lacks_domains(&self) -> bool {
        (self.counted.len() as i64) < self.constraint.min_domains.unwrap_or(1).into()
    }

    fn find_floor(&mut self) {
        let lowest = self.counted.iter().map(|&domain| self.tally.sums[domain]).min();
        self.floor = lowest.filter(|_| !self.lacks_domains()).unwrap_or(0);
    }

    /// Only a feasible node gets a replica, and every feasible node is counted.
    pub fn place(&mut self, node: usize) {
        self.tally.place(node);
        self.find_floor();
    }

    pub fn refusal(&self, node: usize) -> Option<Refusal<'a>> {
        let (key, floor) = (self.tally.domains.key, self.floor);
        let Some(sum) = self.tally.sum_at(node) else { return Some(Refusal::LacksKey(key)) };
        let count = sum + self.tally.step;
        (count - floor > self.constraint.max_skew.into()).then_some(Refusal::Skewed { key, count, floor })
    }
}

pub fn has_keys(spreads: &[Spread], node: usize) -> bool {
    spreads.iter().all(|spread| spread.tally.domains.of[node].is_some())
}
