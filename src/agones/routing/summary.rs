//! A routing in one sentence.

use itertools::Itertools;

use super::report::{ClusterOdds, Loss, Routing, SharedSurge, Surge};
use crate::answer::{SHARE_TOLERANCE, Summary};
use crate::base::{Ordered, words};

pub fn of(routing: &Routing) -> Summary {
    if routing.clusters.is_empty() {
        return "The request fails: it selects no policy, so no cluster is tried.".into();
    }
    let clusters = || routing.in_order().map(|(name, odds)| (words::name(name), odds));
    let named = |test: &dyn Fn(&ClusterOdds) -> bool| -> Vec<&str> {
        clusters().filter(|(_, odds)| test(odds)).map(|(name, _)| name).collect()
    };
    let serving = clusters().filter(|(_, odds)| odds.served > 0.0);
    let serving: Vec<_> = serving.ordered_by(|(_, a), (_, b)| b.served.total_cmp(&a.served)).collect();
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
        (
            named(&|odds| odds.can_be_tried() && odds.availability == 0.0 && odds.cannot_serve.is_none()),
            "down".to_owned(),
        ),
        (named(&|odds| odds.can_serve() && odds.served == 0.0), format!("tried only if {condition}")),
        (named(&|odds| !odds.can_be_tried()), "never tried".to_owned()),
    ] {
        if !names.is_empty() {
            clauses.push(format!("{} {} {state}", words::and(&names), words::agree(names.len(), "is", "are")));
        }
    }
    let shares = Summary::of_clauses(&clauses);
    let news = match routing.surge.as_ref().filter(|surge| surge.runs_out()) {
        None => shares,
        Some(Surge { unserved: 0, .. }) => {
            shares.and(["In the rush, clusters run out and the shares shift.".to_owned()])
        }
        Some(surge) => Summary::from(format!("In the rush, {}.", unserved_of(surge.unserved, surge.requests)))
            .then(Summary { sentence: format!("Until a cluster runs out, {}", shares.sentence), ..shares }),
    };
    Summary::of([obstacles(routing), Some(news)]).and(target_namespaces(routing))
}

/// Where a policy sends the request to another namespace than its own.
fn target_namespaces(routing: &Routing) -> Vec<String> {
    let members = routing.tiers.iter().flat_map(|tier| &tier.members).filter(|member| member.set_aside.is_none());
    let targets = members.flat_map(|member| {
        member.policies.iter().map(|policy| (&*policy.target_namespace, words::name(&member.cluster)))
    });
    let is_uniform = targets.clone().map(|(namespace, _)| namespace).all_equal();
    let others = targets.filter(|&(namespace, _)| !namespace.is_empty() && namespace != routing.namespace);
    let others = others.unique().ordered_by_key(|&(namespace, _)| namespace).collect_vec();
    let sentence = |alike: &[(&str, &str)]| {
        let clusters = words::and(alike.iter().map(|&(_, cluster)| cluster));
        let servers = if is_uniform { "Servers".to_owned() } else { format!("In {clusters}, servers") };
        format!("{servers} come from the namespace {}.", words::code(alike[0].0))
    };
    others.chunk_by(|a, b| a.0 == b.0).take(3).map(sentence).collect()
}

/// "eu serves nothing: its policy has no `secretName`.", if there is such a cluster.
fn obstacles(routing: &Routing) -> Option<Summary> {
    let tried = routing.in_order().filter(|(_, odds)| odds.can_be_tried());
    let blocked = tried.filter_map(|(name, odds)| Some((words::name(name), odds.cannot_serve.as_ref()?))).collect_vec();
    Some(match blocked[..] {
        [] => return None,
        [(name, reason)] => Summary::because(&format!("{name} serves nothing"), reason),
        [(first, reason), ..] => {
            Summary::from(format!("{} serve nothing.", words::and(blocked.iter().map(|(name, _)| name))))
                .and([format!("For {first}, {reason}.")])
        }
    })
}

impl Routing {
    pub(super) fn is_harmed_by(&self, loss: &Loss) -> bool {
        loss.unserved > self.unserved + SHARE_TOLERANCE
    }

    /// What single losses do, in words. It says that requests are served only where a rush has shown it.
    pub fn loss_summary(&self) -> String {
        self.losses_in_words().to_string()
    }

    pub(super) fn losses_in_words(&self) -> Summary {
        self.surge_with_losses().map_or_else(|| self.exact_loss_summary().into(), of_surge_losses)
    }

    fn exact_loss_summary(&self) -> String {
        let harmful = self.losses.iter().filter(|loss| self.is_harmed_by(loss));
        match harmful.clone().map(|loss| loss.unserved).reduce(f64::max) {
            Some(worst) => format!(
                "Losing {} leaves up to {} of requests with nowhere to go.",
                words::or(harmful.map(|loss| words::name(&loss.cluster))),
                words::percent(worst)
            ),
            None if self.unserved > 0.0 => format!(
                "{} of requests have nowhere to go, with or without the loss of a cluster.",
                words::percent(self.unserved)
            ),
            None => "When any one cluster is lost, its requests go on to the others.".to_owned(),
        }
    }
}

/// `has_others` tells whether the input has requests that do not share its capacities.
pub fn of_surge(surge: &Surge, has_others: bool) -> Summary {
    let full: Vec<_> =
        surge.clusters.iter().filter_map(|(name, fill)| Some((fill.full_at?, words::name(name)))).ordered().collect();
    let ran_out = |(rank, &(request, name)): (usize, &(usize, &str))| {
        format!("{name} {} {}", if rank == 0 { "runs out at request" } else { "at" }, words::number(request))
    };
    let filling = if full.is_empty() { None } else { Some(words::and(full.iter().enumerate().map(ran_out)) + ".") };
    let outcome = match surge.first_unserved {
        Some(first) => {
            format!("{}, from request {} on.", unserved_of(surge.unserved, surge.requests), words::number(first))
        }
        None if filling.is_none() => "Every request gets a server: no cluster runs out.".to_owned(),
        None => "Every request gets a server.".to_owned(),
    };
    let company = match &surge.shared {
        Some(SharedSurge { requests, unserved: 0 }) => {
            Some(format!("All {} of the rush get one.", words::number(*requests)))
        }
        Some(whole) => Some(format!("With the other requests, {}.", unserved_of(whole.unserved, whole.requests))),
        None if has_others => {
            Some("Each request is simulated alone, with all the capacity; `demand` makes them share it.".to_owned())
        }
        None => None,
    };
    let is_others_news = surge.unserved == 0 && surge.shared.as_ref().is_some_and(|whole| whole.unserved > 0);
    let [own, company] = [Some(Summary::from(outcome).and(filling)), company.map(Summary::from)];
    Summary::of(if is_others_news { [company, own] } else { [own, company] })
}

/// "1,400 of 5,000 requests get no server".
pub fn unserved_of(unserved: usize, requests: usize) -> String {
    let verb = words::agree(unserved, "gets", "get");
    format!("{} of {} {verb} no server", words::number(unserved), words::count(requests, "request"))
}

fn of_surge_losses(surge: &Surge) -> Summary {
    // Of equals, the first is taken.
    let Some(worst) = surge.losses.iter().rev().max_by_key(|loss| loss.unserved).filter(|loss| loss.unserved > 0)
    else {
        return "Any one cluster can be lost, and every request of the rush is still served.".into();
    };
    let cure = surge.enough_capacity.map(|each| format!("With {} each, any one can be lost.", words::number(each)));
    let verb = words::agree(worst.unserved, "gets", "get");
    Summary::from(format!("Lose {}: {} {verb} no server.", words::name(&worst.cluster), words::number(worst.unserved)))
        .and(cure)
}
