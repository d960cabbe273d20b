//! The terms that draw a pod to some nodes, or push it away.

use super::{CountsByKey, counts_for, moved_terms, running, selecting};
use crate::kube::pod::{Pod, PodTerm};
use crate::scheduler::budget::OverBudget;
use crate::scheduler::framework::{CycleState, Score, extremes};
use crate::scheduler::pod_index::CarriedTerm;
use crate::scheduler::snapshot::{Move, Snapshot};

/// The weights of pod terms in each domain, in both directions.
pub struct AffinityScores<'a> {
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

pub fn score<'a>(pod: &'a Pod, snapshot: &Snapshot<'a>) -> Result<AffinityScores<'a>, OverBudget> {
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
    Ok(AffinityScores { weights })
}

impl<'a> Score<'a> for AffinityScores<'a> {
    fn scores(&self, _: &Snapshot, feasible: &[usize]) -> Vec<u8> {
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

    fn follow(&mut self, attempt: &CycleState<'_, 'a>, moved: &Move<'_, 'a>) -> Result<(), OverBudget> {
        let CycleState { snapshot, info } = attempt;
        let own = preferred_terms(info.pod).filter(|own| snapshot.index.selects(own.term, info.pod, moved.info.pod));
        for term in own.chain(moved_terms(attempt, moved)).filter(|term| weight(term) != 0) {
            counts_for(&mut self.weights, term.term, snapshot)?.add(&[moved.node], weight(&term) * moved.sign);
        }
        Ok(())
    }
}
