//! A routing in one sentence.

use itertools::Itertools;

use super::report::{ClusterOdds, Loss, Routing, SharedSurge, Surge};
use crate::base::words;
use crate::feature::SHARE_TOLERANCE;

pub fn of(routing: &Routing) -> String {
    if routing.clusters.is_empty() {
        return "The request fails: it selects no policy, so no cluster is tried.".to_owned();
    }
    let clusters = || routing.in_order().map(|(name, odds)| (words::name(name), odds));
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
    let surge = routing.surge.as_ref().filter(|surge| surge.runs_out()).map(|surge| match surge.unserved {
        0 => " In the rush, clusters run out and the shares shift.".to_owned(),
        _ => format!(" In the rush, {}.", unserved_of(surge.unserved, surge.requests)),
    });
    let proviso = routing.proviso().map(|proviso| format!(" That holds {proviso}."));
    clauses.join("; ") + "." + &surge.unwrap_or_default() + &proviso.unwrap_or_default()
}

impl Routing {
    /// "only once you mend the policy for eu".
    pub(super) fn proviso(&self) -> Option<String> {
        Some(format!("only once you mend {}", policies_for(self.unusable.iter())?))
    }

    pub(super) fn is_harmed_by(&self, loss: &Loss) -> bool {
        loss.unserved > self.unserved + SHARE_TOLERANCE
    }

    pub(super) fn has_capacities(&self) -> bool {
        self.clusters.iter().any(|(_, odds)| odds.capacity.is_some())
    }

    /// Which single losses leave more requests unserved, in one sentence.
    pub fn loss_summary(&self) -> String {
        match &self.surge {
            Some(surge) if !surge.losses.is_empty() => of_surge_losses(surge),
            _ if self.has_capacities() => {
                format!("{} The capacities count only in a rush or a timeline.", self.exact_loss_summary())
            }
            _ => self.exact_loss_summary(),
        }
    }

    fn exact_loss_summary(&self) -> String {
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
            None => "Any one cluster can be lost, if the others have room for its requests.".to_owned(),
        }
    }
}

/// `has_others` tells whether the input has requests that do not share its capacities.
pub fn of_surge(surge: &Surge, has_others: bool) -> String {
    let full: Vec<_> =
        surge.clusters.iter().filter_map(|(name, fill)| Some((fill.full_at?, words::name(name)))).sorted().collect();
    let ran_out = |(rank, &(request, name)): (usize, &(usize, &str))| {
        format!("{name} {} {}", if rank == 0 { "runs out at request" } else { "at" }, words::number(request))
    };
    let filling = if full.is_empty() {
        "no cluster runs out".to_owned()
    } else {
        words::and(full.iter().enumerate().map(ran_out))
    };
    let outcome = match surge.first_unserved {
        Some(first) => {
            format!("{}, from request {} on", unserved_of(surge.unserved, surge.requests), words::number(first))
        }
        None => "Every request gets a server".to_owned(),
    };
    let company = match &surge.shared {
        Some(SharedSurge { requests, unserved: 0 }) => {
            format!(" So do the others of the {} in all.", words::number(*requests))
        }
        Some(whole) => format!(" With the other requests, {}.", unserved_of(whole.unserved, whole.requests)),
        None if has_others => {
            " Each request is simulated alone, with all the capacity; `demand` makes them share it.".to_owned()
        }
        None => String::new(),
    };
    format!("{outcome}: {filling}.{company}")
}

/// "the policies for eu and us". None without clusters.
pub fn policies_for<'a>(clusters: impl ExactSizeIterator<Item = &'a String>) -> Option<String> {
    let count = clusters.len();
    let names = words::and(clusters.map(|name| words::name(name)));
    (count > 0).then(|| format!("the {} for {names}", words::agree(count, "policy", "policies")))
}

/// "1,400 of 5,000 requests get no server".
pub fn unserved_of(unserved: usize, requests: usize) -> String {
    let verb = words::agree(unserved, "gets", "get");
    format!("{} of {} {verb} no server", words::number(unserved), words::count(requests, "request"))
}

fn of_surge_losses(surge: &Surge) -> String {
    // Of equals, the first is taken.
    let Some(worst) = surge.losses.iter().rev().max_by_key(|loss| loss.unserved).filter(|loss| loss.unserved > 0)
    else {
        return "Any one cluster can be lost, and every request of the rush is still served.".to_owned();
    };
    let cure = surge.enough_capacity.map(|each| format!(" With {} each, any one can be lost.", words::number(each)));
    let verb = words::agree(worst.unserved, "gets", "get");
    format!(
        "Lose {}: {} {verb} no server.{}",
        words::name(&worst.cluster),
        words::number(worst.unserved),
        cure.unwrap_or_default()
    )
}
