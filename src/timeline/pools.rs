//! What each of the Scenario's pools comes to in each cluster: the Report's `pools`.

use super::played::PlayedTimeline;
use super::present::region;
use super::usage::{PoolTotals, money, short_hours};
use super::what_if::{FIELDS, KINDS, is_read};
use crate::answer::{
    Answer, Cell, Doubt, FactValue, Facts, Feature, Form, Observation, Outline, Row, Run, Summary, Table, Titled,
    Verdict, stores_verdict,
};
use crate::base::words::{self, number};
use crate::base::{Location, apply, reported};
use crate::manifest::{Field, Prop};
use crate::store::Store;

/// What one of the Scenario's `nodes.pools` comes to in one cluster, in the timeline's first run.
#[apply(reported)]
pub struct PoolUse {
    /// None for a cluster that no policy names.
    pub cluster: Option<String>,
    /// The Node that it copies.
    pub like: String,
    /// The answer in one short sentence.
    pub summary: String,
    /// Further facts of what the model gives, each a sentence.
    #[serde(default)]
    pub details: Vec<String>,
    /// Whether its `max` leaves a node for every server.
    pub verdict: Verdict,
    /// If the verdict is `unknown`, what the model gives.
    pub as_simulated: Option<String>,
    /// What is in doubt, and could change some part of the answer.
    pub unchecked: Vec<Doubt>,
    /// The most nodes that it has at one time.
    pub peak_nodes: usize,
    /// Whether servers wait for a node while it is at its `max`, in any run.
    pub runs_out: bool,
    /// Each node counts from when it joins.
    pub node_hours: f64,
    /// None without a `pricePerHour`.
    pub cost: Option<f64>,
    /// Where its `max` is written.
    pub location: Location,
}

pub(super) fn entries(played: &PlayedTimeline, at: usize, doubts: &[Doubt]) -> Vec<PoolUse> {
    let (cluster, tally) = (&played.model.clusters[at], &played.first.tally.clusters[at]);
    let entries = cluster.pools().map(|(group, pool)| {
        let PoolTotals { peak_nodes, node_hours, cost } = PoolTotals::of(pool, tally, group);
        let mut runs = played.tallies.iter().map(|tally| &tally.clusters[at]);
        let runs_out = runs.any(|own| own.lacks_nodes && own.peak_nodes[group] == pool.max);
        let nodes = words::count(if runs_out { pool.max as usize } else { peak_nodes }, "node");
        PoolUse {
            cluster: cluster.name.clone(),
            like: pool.like.clone(),
            summary: if runs_out { format!("It runs out at {nodes}.") } else { format!("It peaks at {nodes}.") },
            verdict: Verdict::default(),
            as_simulated: None,
            details: Vec::new(),
            unchecked: doubts.to_vec(),
            peak_nodes,
            runs_out,
            node_hours,
            cost,
            location: pool.written.max.site.locate(),
        }
    });
    entries.collect()
}

impl Feature for PoolUse {
    const KINDS: &[&str] = KINDS;
    const FIELDS: &[Prop] = FIELDS;
    const EXPECTATIONS: &[Form<(), Self>] = &[];

    type WhatIf = ();

    fn read_what_if(_: &Field) {}

    fn simulate(_: &Store, (): &(), run: &mut Run) -> Vec<Self> {
        run.handed_on.get::<Vec<Self>>().cloned().unwrap_or_default()
    }

    fn reads(&self, kind: &str, _: bool) -> bool {
        kind == "Fleet" || is_read(kind, true, true)
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        outline.titled_table("Node pools", table(section));
    }

    fn facts(&self, facts: &mut Facts) {
        facts.add("peak nodes", FactValue::Text(number(self.peak_nodes)));
        facts.add("node hours", FactValue::Text(short_hours(self.node_hours)));
        if let Some(cost) = self.cost {
            facts.add("cost", FactValue::Text(money(cost)));
        }
    }

    /// Its Fleets' timelines have them.
    fn own_doubts(&self) -> Vec<Doubt> {
        Vec::new()
    }
}

impl Titled for PoolUse {
    fn title(&self) -> String {
        let cluster = self.cluster.as_ref().map(|name| format!(" in {}", words::name(name)));
        format!("Pool like {}{}", self.like, cluster.unwrap_or_default())
    }
}

impl Answer for PoolUse {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        ["Scenario", "", ""]
    }

    fn question(&self) -> String {
        "how many nodes it needs".to_owned()
    }

    fn observe(&self, summary: Summary) -> Observation {
        Observation::new(!self.runs_out, summary)
    }
}

/// What each pool comes to.
pub fn table(pools: &[PoolUse]) -> Table {
    let width = if pools.iter().any(|pool| pool.cost.is_some()) { 5 } else { 4 };
    let row = |pool: &PoolUse| {
        let cells = [
            region(&pool.cluster),
            Cell::text(&pool.like),
            Cell::verdict(pool.verdict, &number(pool.peak_nodes)),
            Cell::number(short_hours(pool.node_hours)),
            Cell::number(pool.cost.map(money).unwrap_or_default()),
        ];
        Row::at(&pool.location, cells.into_iter().take(width).collect())
    };
    let columns = ["Cluster", "Nodes like", "Peak", "Node hours", "Cost"];
    Table::new(columns.into_iter().take(width), pools.iter().map(row).collect())
}
