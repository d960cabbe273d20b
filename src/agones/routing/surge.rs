//! A surge of requests through the real iterator, into clusters that run out.

use indexmap::IndexMap;

use super::iterator::{PolicyTiers, TierWalk};
use super::report::{Fill, Surge};
use super::router::Router;
use crate::base::Int;

/// Points on the chart, besides those where a cluster runs out.
const POINTS: usize = 60;

/// One routing's part of a surge.
#[derive(Clone, Copy)]
pub struct SurgePart<'a> {
    pub router: &'a Router<'a>,
    pub requests: usize,
}

/// The servers that each cluster has left, by name. None for no limit.
pub type Capacities<'a> = IndexMap<&'a str, Option<i64>>;

pub fn capacities<'a>(parts: &[SurgePart<'a>]) -> Capacities<'a> {
    let routers = parts.iter().map(|part| part.router);
    let clusters = routers.flat_map(|router| router.plan.clusters.iter().zip(&router.conditions));
    clusters.map(|(name, condition)| (name.as_str(), condition.capacity)).collect()
}

/// One for each part. They send in turn and share the capacities. It stops early when the `draws` are used up.
pub fn send(parts: &[SurgePart], mut left: Capacities, draws: &mut usize) -> Vec<Surge> {
    let mut senders: Vec<Sender> = parts.iter().zip(0..).map(|(&part, turn)| Sender::new(part, turn, &left)).collect();
    while *draws > 0
        && let Some(sender) = senders.iter_mut().filter(|sender| !sender.is_done()).min_by_key(|sender| sender.due())
    {
        let emptied = sender.send(&mut left, draws);
        *draws = draws.saturating_sub(parts.len());
        if let Some(emptied) = emptied {
            for sender in &mut senders {
                sender.close(emptied, &left);
            }
        }
    }
    senders.into_iter().map(Sender::finish).collect()
}

struct Sender<'a> {
    part: SurgePart<'a>,
    /// The router's, without the clusters that must fail.
    plan: PolicyTiers,
    walk: TierWalk,
    /// For each of its clusters, the place among the capacities.
    places: Vec<usize>,
    fills: Vec<Fill>,
    surge: Surge,
}

impl<'a> Sender<'a> {
    fn new(part: SurgePart<'a>, turn: u64, left: &Capacities) -> Self {
        let Router { plan, conditions, .. } = part.router;
        let mut sender = Self {
            part,
            plan: plan.clone(),
            walk: TierWalk::new(plan, part.router.seed().wrapping_add(turn)),
            places: plan.clusters.iter().filter_map(|name| left.get_index_of(name.as_str())).collect(),
            fills: conditions
                .iter()
                .map(|condition| Fill { capacity: condition.capacity.map(Int), ..Fill::default() })
                .collect(),
            surge: Surge::default(),
        };
        sender.drop_hopeless(left);
        sender
    }

    fn is_done(&self) -> bool {
        self.surge.requests == self.part.requests
    }

    /// How far through the surge its next request comes.
    fn due(&self) -> u64 {
        ((2 * self.surge.requests as u64 + 1) << 32) / self.part.requests as u64
    }

    /// Returns the place of a cluster whose last server it took.
    fn send(&mut self, left: &mut Capacities, draws: &mut usize) -> Option<usize> {
        self.surge.requests += 1;
        let number = self.surge.requests;
        let mut emptied = None;
        if let Some(cluster) = self.find_server(left, draws) {
            self.fills[cluster].served += 1;
            self.fills[cluster].first_request.get_or_insert(number);
            if let Some(servers) = &mut left[self.places[cluster]] {
                *servers -= 1;
                emptied = (*servers == 0).then_some(self.places[cluster]);
            }
        } else {
            self.surge.unserved += 1;
            self.surge.first_unserved.get_or_insert(number);
        }
        if self.is_done() || number.is_multiple_of(self.part.requests.div_ceil(POINTS)) {
            self.plot();
        }
        emptied
    }

    fn find_server(&mut self, left: &Capacities, draws: &mut usize) -> Option<usize> {
        self.walk.restart();
        while let Some(cluster) = self.walk.next(&self.plan) {
            *draws = draws.saturating_sub(1 + self.walk.candidates.len() / 32);
            if left[self.places[cluster]] != Some(0)
                && self.walk.succeeds(self.part.router.conditions[cluster].availability)
            {
                return Some(cluster);
            }
        }
        None
    }

    fn plot(&mut self) {
        if self.surge.sent.last() != Some(&self.surge.requests) {
            self.surge.sent.push(self.surge.requests);
            for fill in &mut self.fills {
                fill.series.push(fill.served);
            }
        }
    }

    fn close(&mut self, place: usize, left: &Capacities) {
        if let Some(cluster) = self.places.iter().position(|&own| own == place) {
            self.fills[cluster].full_at = Some(self.surge.requests);
            self.plot();
            self.drop_hopeless(left);
        }
    }

    /// Drawing a cluster that must fail changes nothing for the others, so those draws are saved, unless a sum wraps.
    fn drop_hopeless(&mut self, left: &Capacities) {
        let Self { part, plan, places, .. } = self;
        let can_serve =
            |cluster: usize| part.router.conditions[cluster].availability > 0.0 && left[places[cluster]] != Some(0);
        if plan.tiers.iter().all(|tier| !tier.wraps) {
            for tier in &mut plan.tiers {
                tier.drawable.retain(|&(cluster, _)| can_serve(cluster));
            }
            plan.tiers.retain(|tier| !tier.drawable.is_empty());
        }
    }

    fn finish(self) -> Surge {
        let fills = self.fills.into_iter().enumerate().map(|(cluster, fill)| (self.part.router.name(cluster), fill));
        Surge { clusters: fills.collect(), ..self.surge }
    }
}
