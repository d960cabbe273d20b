//! Requests sent through the real iterator: many for the histogram, and one step by step.

use super::access::AccessProblem;
use super::iterator::TierWalk;
use super::report::Try;
use super::router::Router;
use crate::base::{parallel, words};
use crate::diagnostic::{Code, Findings};

/// So many trials draw from one stream of the seed, and go to one thread.
const BLOCK: usize = 100_000;

pub struct TrialCounts {
    pub trials: usize,
    pub position: Vec<Vec<usize>>,
    pub served: Vec<usize>,
    pub unserved: usize,
}

pub fn count(router: &Router, asked: usize, positions: usize, draws: usize, findings: &mut Findings) -> TrialCounts {
    let plan = &router.plan;
    let trials = asked.min(draws / plan.cost());
    if trials < asked {
        let message = format!(
            "To stay quick, {} of the {} were sampled. The exact odds are not affected.",
            words::number(trials),
            words::count(asked, "order")
        );
        findings.add(Code::NotSimulated, &router.selection.site, message);
    }
    let blocks = (0..trials).step_by(BLOCK).zip(0..);
    let counted =
        parallel::map_ahead(blocks, 8, |(done, block)| count_block(router, block, BLOCK.min(trials - done), positions));
    counted.fold(TrialCounts::none(plan.clusters.len(), positions), TrialCounts::plus)
}

impl TrialCounts {
    fn none(clusters: usize, positions: usize) -> Self {
        Self { trials: 0, position: vec![vec![0; positions]; clusters], served: vec![0; clusters], unserved: 0 }
    }

    fn plus(mut self, other: Self) -> Self {
        let own = self.position.iter_mut().flatten().chain(&mut self.served);
        own.zip(other.position.iter().flatten().chain(&other.served)).for_each(|(sum, count)| *sum += count);
        Self { trials: self.trials + other.trials, unserved: self.unserved + other.unserved, ..self }
    }
}

fn count_block(router: &Router, block: u64, trials: usize, positions: usize) -> TrialCounts {
    let plan = &router.plan;
    let mut counts = TrialCounts { trials, ..TrialCounts::none(plan.clusters.len(), positions) };
    let mut walk = TierWalk::new(plan, router.seed());
    walk.rng.set_stream(block);
    for _ in 0..trials {
        walk.restart();
        let mut place = 0;
        let mut served = false;
        while let Some(cluster) = walk.next(plan) {
            // A place is missing only if its chance is too small for an estimated law to have seen it.
            if let Some(count) = counts.position[cluster].get_mut(place) {
                *count += 1;
            }
            if !served && walk.succeeds(router.conditions[cluster].availability) {
                counts.served[cluster] += 1;
                served = true;
            }
            place += 1;
        }
        counts.unserved += usize::from(!served);
    }
    counts
}

pub fn trace(router: &Router) -> Vec<Try> {
    let mut walk = TierWalk::new(&router.plan, router.seed());
    let mut tries: Vec<Try> = Vec::new();
    while tries.last().is_none_or(|last| !last.allocated)
        && let Some(tier) = walk.tier(&router.plan)
    {
        let total: f64 = walk.candidates.iter().map(|&(_, weight)| weight.max(0) as f64).sum();
        let candidates = walk
            .candidates
            .iter()
            .map(|&(cluster, weight)| (router.name(cluster), weight.max(0) as f64 / total))
            .collect();
        let Some(cluster) = walk.next(&router.plan) else { break };
        let condition = router.conditions[cluster];
        let allocated = walk.succeeds(condition.availability);
        tries.push(Try {
            priority: tier.priority,
            candidates,
            cluster: router.name(cluster),
            policies: router.policies(cluster, tier.priority).map(|policy| policy.describe()).collect(),
            allocated,
            outcome: match router.obstacles[cluster] {
                _ if allocated => "allocates a server".to_owned(),
                None | Some(AccessProblem::ZeroCapacity) => condition.describe_failure(),
                Some(obstacle) => format!("fails at once, because {obstacle}"),
            },
        });
    }
    tries
}
