//! The Scenario's `surge`: split by `demand`, played out, and played again without each cluster.

use itertools::Itertools;

use super::report::{Routing, SharedSurge, Surge, SurgeLoss};
use super::router::Router;
use super::summary;
use super::surge::{self, Capacities, SurgePart};
use super::what_if::RoutingWhatIf;
use crate::answer::{Effort, Run, Summary};
use crate::base::source::Located;
use crate::base::words;
use crate::diagnostic::Code;
use crate::limits;

/// `section` has an entry for each router.
pub fn rehearse(
    routers: &[Router],
    asked: &Located<usize>,
    what_if: &RoutingWhatIf,
    section: &mut [Routing],
    run: &mut Run,
) {
    let weight = |at: usize| what_if.demand_of(routers[at].selection);
    let (sharing, alone): (Vec<usize>, Vec<usize>) = (0..routers.len()).partition(|&at| weight(at).is_some());
    let sharing = sharing.into_iter().filter_map(|at| Some((at, weight(at)?))).collect_vec();
    let groups =
        [sharing].into_iter().chain(alone.into_iter().map(|at| vec![(at, 1.0)])).filter(|group| !group.is_empty());
    let groups = groups.collect_vec();
    let mut draws = limits::DRAWS;
    let mut loss_draws = if run.is_check_only { 0 } else { limits::LOSS_DRAWS };
    let allowed = draws + loss_draws;
    for group in &groups {
        let sizes = split(asked.value, &group.iter().map(|&(_, weight)| weight).collect_vec());
        let parts = group
            .iter()
            .zip(sizes)
            .map(|(&(at, _), requests)| SurgePart { router: &routers[at], requests })
            .collect_vec();
        let surges = surge::send(&parts, surge::capacities(&parts), &mut draws);
        let whole = SharedSurge {
            requests: surges.iter().map(|surge| surge.requests).sum(),
            unserved: surges.iter().map(|surge| surge.unserved).sum(),
        };
        if whole.requests < asked.value {
            let sent = words::count(whole.requests, "request");
            let message = format!("The rush stops after {sent}: it has more failed attempts than allocsim follows.");
            run.findings.add(Code::Limit, &asked.site, message);
        }
        let order = group.iter().flat_map(|&(at, _)| &section[at].losses).map(|loss| loss.cluster.clone());
        let mut trial = SurgeTrial { parts: &parts, clusters: order.unique().collect(), draws: &mut loss_draws };
        let losses = trial.losses(&surges).unwrap_or_default();
        let enough_capacity =
            losses.iter().any(|loss| loss.unserved > 0).then(|| trial.enough_capacity(asked.value)).flatten();
        for (&(at, _), surge) in group.iter().zip(surges) {
            let shared = (group.len() > 1).then(|| whole.clone());
            let mut surge = Surge { shared, losses: losses.clone(), enough_capacity, ..surge };
            Summary { sentence: surge.summary, details: surge.details } = summary::of_surge(&surge, groups.len() > 1);
            section[at].surge = Some(surge);
        }
    }
    run.work.count(Effort::Draw, (allowed - draws - loss_draws) as u64);
}

/// Whole parts that add up to `total`. Some weight must be above 0.
fn split(total: usize, weights: &[f64]) -> Vec<usize> {
    let sum: f64 = weights.iter().sum();
    let ends =
        (0..=weights.len()).map(|count| (weights[..count].iter().sum::<f64>() / sum * total as f64).round() as usize);
    ends.tuple_windows().map(|(start, end)| end - start).collect()
}

/// The same surge again, under other capacities. Each answer is None once the draws are used up.
struct SurgeTrial<'a> {
    parts: &'a [SurgePart<'a>],
    /// Those that can be tried.
    clusters: Vec<String>,
    draws: &'a mut usize,
}

impl SurgeTrial<'_> {
    fn without(&mut self, lost: &str, mut capacities: Capacities) -> Option<Vec<Surge>> {
        *capacities.get_mut(lost)? = Some(0);
        *self.draws =
            self.draws.checked_sub(self.parts.iter().map(|part| part.router.plan.clusters.len().pow(2)).sum())?;
        let surges = surge::send(self.parts, capacities, self.draws);
        (*self.draws > 0).then_some(surges)
    }

    /// None too if no cluster has a capacity, since the exact odds then say it all.
    fn losses(&mut self, before: &[Surge]) -> Option<Vec<SurgeLoss>> {
        let capacities = surge::capacities(self.parts);
        capacities.values().find(|capacity| capacity.is_some())?;
        let served = |surges: &[Surge], cluster: &str| -> usize {
            surges.iter().filter_map(|surge| Some(surge.clusters.get(cluster)?.served)).sum()
        };
        let clusters = self.clusters.clone();
        let lose = |lost: String| {
            let after = self.without(&lost, capacities.clone())?;
            let gains =
                capacities.keys().map(|&name| (name, served(&after, name).saturating_sub(served(before, name))));
            Some(SurgeLoss {
                load: served(before, &lost),
                gains: gains.filter(|&(_, gain)| gain > 0).collect(),
                unserved: after.iter().map(|surge| surge.unserved).sum(),
                cluster: lost,
            })
        };
        clusters.into_iter().map(lose).collect()
    }

    fn survives_any_loss(&mut self, each: usize) -> Option<bool> {
        let capacities: Capacities =
            surge::capacities(self.parts).into_keys().map(|name| (name, Some(each as i64))).collect();
        for lost in self.clusters.clone() {
            if self.without(&lost, capacities.clone())?.iter().any(|surge| surge.unserved > 0) {
                return Some(false);
            }
        }
        Some(true)
    }

    /// The least capacity for each cluster with which any one can be lost.
    fn enough_capacity(&mut self, requests: usize) -> Option<usize> {
        let others = self.clusters.len().checked_sub(1).filter(|&others| others > 0)?;
        let mut short = requests.div_ceil(others);
        if self.survives_any_loss(short)? {
            return Some(short);
        }
        let mut enough = self.survives_any_loss(requests)?.then_some(requests)?;
        while enough - short > 1 {
            let middle = short.midpoint(enough);
            if self.survives_any_loss(middle)? { enough = middle } else { short = middle }
        }
        Some(enough)
    }
}
