//! A routing in one sentence.

use itertools::Itertools;

use super::report::{ClusterOdds, Loss, Routing, Surge};
use crate::base::words;
use crate::feature::SHARE_TOLERANCE;

pub fn of(routing: &Routing) -> String {
    if routing.clusters.is_empty() {
        return "The request fails: it selects no policy, so no cluster is tried.".to_owned();
    }
    let clusters = || routing.order.iter().filter_map(|name| Some((words::name(name), routing.clusters.get(name)?)));
    let named = |test: &dyn Fn(&ClusterOdds) -> bool| -> Vec<&str> {
        clusters().filter(|(_, odds)| test(odds)).map(|(name, _)| name).collect()
    };
    let serving = clusters().filter(|(_, odds)| odds.served > 0.0);
    let serving: Vec<_> = serving.sorted_by(|(_, a), (_, b)| b.served.total_cmp(&a.served)).collect();
    let share = |(rank, (name, odds)): (usize, &(&str, &ClusterOdds))| match rank {
        0 if odds.served == 1.0 => format!("{name} serves every request"),
        0 => format!("{name} serves {} of requests", words::percent(odds.served)),
        _ => format!("{name} {}", words::percent(odds.served)),
    };
    let mut clauses = vec![if serving.is_empty() {
        "No request is served".to_owned()
    } else {
        words::and(serving.iter().enumerate().map(share))
    }];
    if !serving.is_empty() && routing.unserved > 0.0 {
        clauses.push(format!("{} go unserved", words::percent(routing.unserved)));
    }
    let condition = match serving[..] {
        [(only, _)] => format!("{only} fails"),
        [_, _] => "both fail".to_owned(),
        _ => "all of those fail".to_owned(),
    };
    for (names, state) in [
        (named(&|odds| odds.can_be_tried() && odds.availability == 0.0), "down".to_owned()),
        (
            named(&|odds| odds.can_be_tried() && odds.availability > 0.0 && odds.served == 0.0),
            format!("tried only if {condition}"),
        ),
        (named(&|odds| !odds.can_be_tried()), "never tried".to_owned()),
    ] {
        if !names.is_empty() {
            clauses.push(format!("{} {} {state}", words::and(&names), words::agree(names.len(), "is", "are")));
        }
    }
    clauses.join("; ") + "."
}

impl Routing {
    pub(super) fn is_harmed_by(&self, loss: &Loss) -> bool {
        loss.unserved > self.unserved + SHARE_TOLERANCE
    }

    /// Which single losses leave more requests unserved, in one sentence.
    pub fn loss_summary(&self) -> String {
        let harmful = self.losses.iter().filter(|loss| self.is_harmed_by(loss));
        match harmful.clone().map(|loss| loss.unserved).reduce(f64::max) {
            Some(worst) => format!(
                "Losing {} leaves up to {} of requests unserved.",
                words::or(harmful.map(|loss| words::name(&loss.cluster))),
                words::percent(worst)
            ),
            None if self.unserved > 0.0 => format!(
                "No single loss makes it worse than the {} that go unserved now.",
                words::percent(self.unserved)
            ),
            None => "Any one cluster can be lost, and every request is still served.".to_owned(),
        }
    }
}

pub fn of_surge(surge: &Surge) -> String {
    let full: Vec<_> =
        surge.clusters.iter().filter_map(|(name, fill)| Some((fill.full_at?, words::name(name)))).sorted().collect();
    let ran_out = |(rank, &(request, name)): (usize, &(usize, &str))| {
        format!("{name} {} {}", if rank == 0 { "runs out at request" } else { "at" }, words::number(request))
    };
    let filling = if full.is_empty() {
        "No cluster runs out".to_owned()
    } else {
        words::and(full.iter().enumerate().map(ran_out))
    };
    let unserved = words::number(surge.unserved);
    match surge.first_unserved {
        Some(first) => format!("{filling}; request {} is the first of {unserved} unserved.", words::number(first)),
        None => format!("{filling}; every request is served."),
    }
}
