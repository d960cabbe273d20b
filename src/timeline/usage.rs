//! Hours, nodes, money and waits, from a run's tally.

use std::ops::Range;

use super::engine::{ClusterTally, PoolModel, TimelineModel, TimelineTally};
use crate::base::words::integer;

pub fn to_hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

pub fn hours(seconds: f64) -> f64 {
    to_hundredths(seconds / 3600.0)
}

/// With a decimal while they are few.
pub fn short_hours(hours: f64) -> String {
    if hours < 100.0 { format!("{hours:.1}") } else { integer(hours.round() as i64) }
}

/// In no currency, since a price has none.
pub fn money(amount: f64) -> String {
    if amount < 100.0 { format!("{amount:.2}") } else { integer(amount.round() as i64) }
}

/// Of one pool in one cluster.
pub struct PoolTotals {
    pub peak_nodes: usize,
    pub node_hours: f64,
    pub cost: Option<f64>,
}

impl PoolTotals {
    pub fn of(pool: &PoolModel, tally: &ClusterTally, group: usize) -> Self {
        let seconds = tally.node_seconds[group] as f64;
        let cost = pool.written.price_per_hour.map(|price| to_hundredths(price * seconds / 3600.0));
        Self { peak_nodes: tally.peak_nodes[group] as usize, node_hours: hours(seconds), cost }
    }
}

pub fn pools_in(model: &TimelineModel, tally: &TimelineTally, clusters: Range<usize>) -> Vec<PoolTotals> {
    let each = model.clusters[clusters.clone()].iter().zip(&tally.clusters[clusters]);
    each.flat_map(|(cluster, tally)| cluster.pools().map(|(group, pool)| PoolTotals::of(pool, tally, group))).collect()
}

/// None unless there are pools, and each has a price.
pub fn cost(pools: &[PoolTotals]) -> Option<f64> {
    pools.iter().map(|pool| pool.cost).sum::<Option<f64>>().filter(|_| !pools.is_empty()).map(to_hundredths)
}

/// The seconds that so many percent of the requests wait at most. `waits` are those of [`TimelineTally::waits`].
pub fn percentile(waits: &[(u32, i64)], percent: f64) -> f64 {
    /// 99% of 100 must be 99.
    const ROUNDING: f64 = 1e-9;
    let served: i64 = waits.iter().map(|&(_, requests)| requests).sum();
    let mut left = ((served as f64 * percent / 100.0 - ROUNDING).ceil() as i64).max(1);
    let reached = waits.iter().find(|&&(_, requests)| {
        left -= requests;
        left <= 0
    });
    reached.map_or(0.0, |&(tenths, _)| f64::from(tenths) / 10.0)
}
