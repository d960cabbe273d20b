//! A routing as text, as tables and in a diff.

use super::report::{ClusterOdds, Loss, Member, Routing, Surge, SurgeLoss};
use crate::answer::{
    Answer, Cell, FactValue, Facts, Harm, Headline, Observation, Outline, Row, Summary, Table, Titled, Topic, Verdict,
    stores_verdict,
};
use crate::base::words::{self, number, percent};

/// Columns of the table of positions in a terminal.
const POSITIONS: usize = 10;

impl Titled for Routing {
    fn title(&self) -> String {
        match &self.request {
            Some(request) => format!("Routing of {}/{}", self.namespace, words::name(request)),
            None => format!("Routing in {}", self.namespace),
        }
    }
}

impl Answer for Routing {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        ["GameServerAllocation", &self.namespace, self.request.as_deref().unwrap_or_default()]
    }

    fn question(&self) -> String {
        "where requests go".to_owned()
    }

    fn observe(&self, summary: Summary) -> Observation {
        let is_served = self.unserved == 0.0 && self.surge.as_ref().is_none_or(|surge| surge.unserved == 0);
        Observation::new(is_served && self.unusable.is_empty(), summary).about(&[Topic::Shares, Topic::Service])
    }

    fn assumptions(&self) -> Vec<&'static str> {
        let is_unlimited = self.surge.is_none() || self.clusters.iter().any(|(_, odds)| odds.capacity.is_none());
        let mut policies = self.tiers.iter().flat_map(|tier| &tier.members).flat_map(|member| &member.policies);
        let is_remote = policies.any(|policy| !policy.endpoints.is_empty());
        let assumptions = [
            is_unlimited.then_some("a cluster that is up has a server free"),
            is_remote.then_some("Secrets that are not pasted exist"),
        ];
        assumptions.into_iter().flatten().collect()
    }
}

/// What to say beside the answer.
pub fn warnings(routing: &Routing) -> Vec<String> {
    [routing.waiting.summary(), super::selection::ignored(&routing.other_namespaces)].into_iter().flatten().collect()
}

pub(super) fn outline(routing: &Routing, outline: &mut Outline) {
    // A cluster's name is free text, and a backtick in it must not pass for one of ours.
    let quoted = routing.order.iter().filter(|name| name.contains('`'));
    let escape =
        |text: String| quoted.clone().fold(text, |text, name| text.replace(name, &words::without_backticks(name)));
    let escaped = |own: Headline| Headline {
        text: escape(own.text),
        as_simulated: own.as_simulated.map(escape),
        details: own.details.into_iter().map(escape).collect(),
        ..own
    };
    outline.answer(routing.title(), escaped(routing.headline()));
    for warning in warnings(routing) {
        outline.text(warning);
    }
    outline.table(shares(routing));
    // With one cluster in each tier, the shares' table has the order already.
    if routing.losses.len() > 1 && routing.tiers.iter().any(|tier| tier.members.len() > 1) {
        outline.table(positions(routing, POSITIONS));
    }
    if let Some(run) = &routing.surge {
        outline.answer(
            format!("A rush of {}", words::count(run.requests, "request")),
            escaped(surge_headline(routing, run)),
        );
        outline.table(surge(routing, run));
    }
    if routing.losses.len() > 1 {
        outline.text(routing.surge_with_losses().map(|_| routing.loss_summary()));
        outline.table(losses(routing));
    }
}

pub(super) fn facts(routing: &Routing, facts: &mut Facts) {
    for (name, odds) in routing.in_order() {
        let share = if odds.served > 0.0 { FactValue::Share(odds.served) } else { FactValue::Text(idle(odds)) };
        facts.rate(format!("{} serves", words::name(name)), share, Harm::Strain, (!odds.can_serve()).into());
    }
    facts.rate("unserved", FactValue::Share(routing.unserved), Harm::Loss, routing.unserved);
    let usable = routing.in_order().filter(|(_, odds)| odds.can_serve()).count();
    facts.rate("clusters that can serve", FactValue::Text(number(usable)), Harm::Strain, -(usable as f64));
    if let Some(worst) = routing.losses.iter().map(|loss| loss.unserved).reduce(f64::max) {
        facts.rate("unserved if one cluster is lost", FactValue::Share(worst), Harm::Strain, worst);
    }
    let waiting = &routing.waiting;
    let wait = waiting.summary().map_or("none".to_owned(), |summary| summary.trim_end_matches('.').to_owned());
    facts.rate("waiting", FactValue::Text(wait), Harm::Strain, waiting.share * waiting.mean_seconds);
    if let Some(surge) = &routing.surge {
        let value = FactValue::Text(number(surge.unserved));
        facts.rate("unserved in the rush", value, Harm::Loss, surge.unserved as f64);
        if let Some(worst) = surge.losses.iter().map(|loss| loss.unserved).max() {
            facts.rate(
                "unserved in the rush if a cluster is lost",
                FactValue::Text(number(worst)),
                Harm::Strain,
                worst as f64,
            );
        }
    }
}

/// A cluster that serves nothing still has an outcome: when it would be tried.
fn idle(odds: &ClusterOdds) -> String {
    if !odds.can_be_tried() {
        return "never tried".to_owned();
    }
    if let Some(reason) = &odds.cannot_serve {
        return format!("0%: {}", reason.replace('`', ""));
    }
    if odds.availability == 0.0 {
        return "0%: down".to_owned();
    }
    let places = odds.position.iter().enumerate().filter(|&(_, &chance)| chance > 0.0);
    let places = places.map(|(at, &chance)| {
        if chance < 1.0 {
            format!("{} ({})", words::ordinal(at + 1), words::percent(chance))
        } else {
            words::ordinal(at + 1)
        }
    });
    format!("0%: standby, tried {}", words::or(places))
}

/// What each cluster serves, tier by tier.
pub fn shares(routing: &Routing) -> Table {
    let mut rows = Vec::new();
    for tier in &routing.tiers {
        for member in &tier.members {
            let (Some(odds), Some(policy)) = (routing.clusters.get(&member.cluster), member.policies.first()) else {
                continue;
            };
            let served = if member.set_aside.is_some() { 0.0 } else { odds.served };
            let cells = vec![
                Cell::cluster(&member.cluster),
                Cell::number(tier.priority),
                Cell::number(member.weight),
                Cell::share(served),
                Cell::prose(&share_note(member, odds)),
            ];
            rows.push(Row::at(&policy.location, cells));
        }
    }
    if routing.unserved > 0.0 {
        rows.push(Row::new(vec![
            Cell::text("unserved"),
            Cell::number(""),
            Cell::number(""),
            Cell::share(routing.unserved),
            Cell::text(""),
        ]));
    }
    Table::new(["Cluster", "Priority", "Weight", "Serves", "Note"], rows)
}

fn share_note(member: &Member, odds: &ClusterOdds) -> String {
    match &member.set_aside {
        Some(reason) => format!("not tried: {reason}"),
        None if odds.cannot_serve.is_some() => odds.cannot_serve.clone().unwrap_or_default(),
        None if odds.availability < 1.0 => {
            format!("{} available, else {}", percent(odds.availability), odds.failure.as_str())
        }
        None if odds.served == 0.0 => "standby".to_owned(),
        None => String::new(),
    }
}

/// The first `width` positions.
pub fn positions(routing: &Routing, width: usize) -> Table {
    let width = routing.clusters.iter().next().map_or(0, |(_, odds)| odds.position.len()).min(width);
    let places: Vec<String> = (1..=width).map(words::ordinal).collect();
    let row = |name: &String| {
        let chances = routing.clusters.get(name).into_iter().flat_map(|odds| &odds.position[..width]);
        Row::new([Cell::cluster(name)].into_iter().chain(chances.map(|&chance| Cell::percent(chance))).collect())
    };
    Table::new(
        ["Cluster"].into_iter().chain(places.iter().map(String::as_str)),
        routing.order.iter().map(row).collect(),
    )
}

/// Who takes the load of each cluster that is lost.
pub fn losses(routing: &Routing) -> Table {
    routing.surge_with_losses().map_or_else(|| exact_losses(routing), surge_losses)
}

/// That of the rush, which all the requests that share it must pass.
pub fn surge_headline(routing: &Routing, surge: &Surge) -> Headline {
    let unserved = surge.shared.as_ref().map_or(surge.unserved, |whole| whole.unserved);
    let summary = Summary { sentence: surge.summary.clone(), details: surge.details.clone() };
    let seen = Observation::new(unserved == 0, summary).about(&[Topic::Service]);
    Headline::new("whether every request of the rush gets a server", seen, &routing.unchecked)
}

/// The verdict on single losses. None where the requests have somewhere to go, and nothing tells whether it has room.
pub fn losses_headline(routing: &Routing) -> Option<Headline> {
    let survives = match routing.surge_with_losses() {
        Some(surge) => surge.losses.iter().all(|loss| loss.unserved == 0),
        None => routing.losses.iter().all(|loss| loss.unserved == 0.0),
    };
    let seen =
        Observation::new(survives && !routing.losses.is_empty(), routing.losses_in_words()).about(&[Topic::Loss]);
    let headline = Headline::new("what the loss of a cluster does", seen, &routing.unchecked);
    (headline.verdict != Verdict::Holds || routing.surge_with_losses().is_some()).then_some(headline)
}

/// What [`losses`] rests on.
pub fn losses_basis(routing: &Routing) -> &'static str {
    match routing.surge_with_losses() {
        Some(_) => "The same rush again, into the capacities that are left.",
        None => "Exact, on top of the Scenario's outages. Whether there is room takes a rush or a timeline to tell.",
    }
}

fn surge_losses(surge: &Surge) -> Table {
    let row = |SurgeLoss { cluster, load, gains, unserved }: &SurgeLoss| {
        let takers = words::and(gains.iter().map(|(name, &gain)| format!("{} +{}", words::name(name), number(gain))));
        Row::new(vec![
            Cell::cluster(cluster),
            Cell::number(number(*load)),
            Cell::text(if takers.is_empty() { "nobody" } else { &takers }),
            Cell::check(*unserved == 0, &number(*unserved)),
        ])
    };
    Table::new(["If lost", "Its requests", "Who takes them", "Get no server"], surge.losses.iter().map(row).collect())
}

fn exact_losses(routing: &Routing) -> Table {
    let has_capacities = routing.clusters.iter().any(|(_, odds)| odds.capacity.is_some());
    let row = |loss: &Loss| {
        let gains = loss.gains.iter().map(|gain| {
            format!(
                "{} {} → {} ({})",
                words::name(&gain.cluster),
                percent(gain.before),
                percent(gain.after),
                words::points(gain.before, gain.after)
            )
        });
        let takers = if !loss.gains.is_empty() {
            words::and(gains)
        } else if loss.load > 0.0 {
            "nobody".to_owned()
        } else {
            "nothing to take".to_owned()
        };
        let unserved = if routing.is_harmed_by(loss) {
            Cell::check(false, &percent(loss.unserved))
        } else {
            Cell::percent(loss.unserved)
        };
        let room = has_capacities.then(|| Cell::number(room_without(routing, &loss.cluster)));
        let cells = [Cell::cluster(&loss.cluster), Cell::percent(loss.load), Cell::text(takers), unserved];
        Row::new(cells.into_iter().chain(room).collect())
    };
    let columns = ["If lost", "Its load", "Where it goes", "Nowhere to go"];
    Table::new(
        columns.into_iter().chain(has_capacities.then_some("Servers left")),
        routing.losses.iter().map(row).collect(),
    )
}

/// The capacities of the other clusters that can serve, added up.
fn room_without(routing: &Routing, lost: &str) -> String {
    let mut others = routing.in_order().filter(|&(name, odds)| name != lost && odds.can_serve());
    let room = others.try_fold(0_i64, |sum, (_, odds)| Some(sum.saturating_add(odds.capacity?.0)));
    room.map_or("not given".to_owned(), words::integer)
}

/// How each cluster fills.
pub fn surge(routing: &Routing, surge: &Surge) -> Table {
    let request = |request: Option<usize>| Cell::number(request.map_or("–".to_owned(), number));
    let row = |name: &String| {
        let fill = surge.clusters.get(name)?;
        let capacity = Cell::number(fill.capacity.map_or("no limit".to_owned(), |capacity| capacity.to_string()));
        Some(Row::new(vec![
            Cell::cluster(name),
            capacity,
            Cell::number(number(fill.served)),
            request(fill.first_request),
            request(fill.full_at),
        ]))
    };
    let unserved = Row::new(vec![
        Cell::text("unserved"),
        Cell::number(""),
        Cell::number(number(surge.unserved)),
        request(surge.first_unserved),
        Cell::number(""),
    ]);
    Table::new(
        ["Cluster", "Capacity", "Requests", "From request", "Runs out at"],
        routing.order.iter().filter_map(row).chain([unserved]).collect(),
    )
}
