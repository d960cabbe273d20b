//! A timeline as text, as tables and in a diff.

pub use super::engine::ONLY_CLUSTER;
use super::report::{ClusterPart, Timeline, TimelineLoss, TimelineSample};
use super::usage::short_hours;
use crate::agones::routing::{self, Routing, unserved_of};
use crate::answer::{
    Answer, Cell, FactValue, Facts, Harm, Headline, Observation, Outline, Row, Summary, Table, Titled, Topic,
    stores_verdict,
};
use crate::base::words::{self, duration, number};

impl Titled for Timeline {
    fn title(&self) -> String {
        title(&self.namespace, &self.name)
    }
}

impl Answer for Timeline {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        ["Fleet", &self.namespace, &self.name]
    }

    fn question(&self) -> String {
        format!("whether {} keeps up", self.name)
    }

    fn observe(&self, summary: Summary) -> Observation {
        Observation::new(self.worst_run().unserved == 0 && !self.rollout_is_stuck, summary).about(&[Topic::Service])
    }

    fn assumptions(&self) -> Vec<&'static str> {
        let assumptions = [
            self.peak_fit.is_none().then_some("a new server finds a node at once"),
            (!self.clusters.is_empty() && self.peak_fit.is_none())
                .then_some("a cluster without a `capacity` holds any number of servers"),
        ];
        assumptions.into_iter().flatten().collect()
    }
}

/// That of a Fleet's timeline, even before it has one.
pub fn title(namespace: &str, name: &str) -> String {
    format!("Timeline of {namespace}/{name}")
}

pub(super) fn outline(timeline: &Timeline, outline: &mut Outline) {
    outline.answer(timeline.title(), timeline.headline());
    outline.text(timeline.basis.clone());
    outline.text(timeline.peak_fit.as_ref().map(|fit| fit.summary.clone()));
    outline.table(samples(timeline));
    outline.table(clusters(timeline));
    outline.table(losses(timeline));
    match &timeline.advice {
        Some(advice) => outline.text(advice.summary.clone()),
        None if timeline.unserved > 0 => {
            outline
                .text("For sizes that would do, or what limits them, add `target: 0.1%` to the timeline.".to_owned());
        }
        None => {}
    }
}

pub(super) fn facts(timeline: &Timeline, facts: &mut Facts) {
    let mut rate =
        |aspect: &str, count: usize, harm| facts.rate(aspect, FactValue::Text(number(count)), harm, count as f64);
    rate("requests that get no server", timeline.unserved, Harm::Loss);
    if let Some(&worst) = timeline.spread.as_ref().and_then(|spread| spread.unserved.iter().max()) {
        rate("requests that get no server in the worst run", worst, Harm::Strain);
    }
    if let Some(worst) = timeline.losses.iter().map(|loss| loss.unserved).max() {
        rate("requests that get no server if one cluster is lost", worst, Harm::Strain);
    }
    if let Some(fit) = &timeline.peak_fit {
        rate("servers without a node at the peak", fit.servers - fit.placed, Harm::Loss);
    }
    let counts = [
        ("peak servers", timeline.peak_servers),
        ("fewest Ready", timeline.lowest_ready),
        ("servers marked", timeline.marked),
        // Fewer are lost where a cluster serves fewer, which is no gain.
        ("matches lost", timeline.matches_lost),
    ];
    for (aspect, count) in counts {
        facts.add(aspect, FactValue::Text(number(count)));
    }
    facts.add("idle server-hours", FactValue::Text(short_hours(timeline.idle_server_hours)));
    facts.add("rollout done at", FactValue::Text(timeline.rollout_done.map_or("never".to_owned(), duration)));
    for (name, part) in timeline.clusters.iter() {
        facts.add(format!("{} serves", words::name(name)), FactValue::Text(number(part.served)));
    }
}

/// The state at each sampled second.
pub fn samples(timeline: &Timeline) -> Table {
    let has_old = timeline.every.iter().any(|sample| sample.outdated > 0);
    let width = if has_old { 6 } else { 5 };
    let row = |&TimelineSample { at, replicas, starting, ready, allocated, outdated }: &TimelineSample| {
        let counts = [replicas, starting, ready, allocated, outdated].map(number);
        Row::new([duration(at)].into_iter().chain(counts).map(Cell::number).take(width).collect())
    };
    let columns = ["At", "Replicas", "Starting", "Ready", "Allocated", "Old"];
    Table::new(columns.into_iter().take(width), timeline.every.iter().map(row).collect())
}

/// Each cluster's part.
pub fn clusters(timeline: &Timeline) -> Table {
    let row = |(name, part): (&str, &ClusterPart)| {
        let counts =
            [part.served, part.peak_servers, part.lowest_ready, part.matches_lost].map(number).map(Cell::number);
        Row::at(&part.location, [Cell::cluster(name)].into_iter().chain(counts).collect())
    };
    Table::new(
        ["Cluster", "Served", "Peak", "Fewest Ready", "Matches lost"],
        timeline.clusters.iter().map(row).collect(),
    )
}

/// What the loss of each cluster does under the load.
pub fn losses(timeline: &Timeline) -> Table {
    let has_causes = timeline.losses.iter().any(|loss| loss.cause.is_some());
    let row = |loss @ TimelineLoss { cluster, at, unserved, cause, .. }: &TimelineLoss| {
        let share =
            if *unserved > 0 { format!(" ({})", words::percent(loss.outcome().share())) } else { String::new() };
        let mut cells = vec![
            Cell::cluster(cluster),
            Cell::number(duration(*at)),
            Cell::check(*unserved == 0, &(number(*unserved) + &share)),
        ];
        cells.extend(has_causes.then(|| Cell::prose(cause.as_deref().unwrap_or_default())));
        Row::new(cells)
    };
    let columns = ["If lost", "At worst", "Get no server in that hour"].into_iter().chain(has_causes.then_some("Why"));
    Table::new(columns, timeline.losses.iter().map(row).collect())
}

/// The worst that the loss of one cluster does: to a routing, or to the `timelines` that go through it. None where
/// its requests have somewhere to go, and nothing tells whether that has room.
pub fn failover_headline(routing: &Routing, timelines: &[&Timeline]) -> Option<Headline> {
    let under_load = timelines.iter().filter_map(|timeline| losses_headline(timeline));
    under_load.chain(routing::present::losses_headline(routing)).min_by_key(|headline| headline.verdict)
}

fn losses_headline(timeline: &Timeline) -> Option<Headline> {
    let worst = timeline.worst_loss()?;
    let text = match worst.unserved {
        0 => format!("Whichever cluster is lost, every request for {} gets a server.", timeline.name),
        unserved => format!("With {} lost, {}.", words::name(&worst.cluster), unserved_of(unserved, worst.requests)),
    };
    let seen = Observation::new(worst.unserved == 0, text).about(&[Topic::Loss]);
    Some(Headline::new("what the loss of a cluster does", seen, &timeline.unchecked).assuming(timeline.assumptions()))
}

pub(super) fn region(name: &Option<String>) -> Cell {
    name.as_deref().map_or(Cell::text(ONLY_CLUSTER), Cell::cluster)
}
