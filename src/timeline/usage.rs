//! Hours, nodes, money and waits, from a run's tally.

use super::engine::{Model, Tally};
use super::report::PoolUse;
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

pub fn pools_in(model: &Model, tally: &Tally, at: usize) -> Vec<PoolUse> {
    let (cluster, tally) = (&model.clusters[at], &tally.clusters[at]);
    let uses = cluster.pools().map(|(group, pool)| PoolUse {
        cluster: cluster.name.clone(),
        like: pool.like.clone(),
        peak_nodes: tally.peak_nodes[group] as usize,
        node_hours: hours(tally.node_seconds[group] as f64),
        cost: pool.written.price_per_hour.map(|price| to_hundredths(price * tally.node_seconds[group] as f64 / 3600.0)),
    });
    uses.collect()
}

pub fn pools(model: &Model, tally: &Tally) -> Vec<PoolUse> {
    (0..model.clusters.len()).flat_map(|cluster| pools_in(model, tally, cluster)).collect()
}

/// None unless there are pools, and each has a price.
pub fn cost(pools: &[PoolUse]) -> Option<f64> {
    pools.iter().map(|pool| pool.cost).sum::<Option<f64>>().filter(|_| !pools.is_empty()).map(to_hundredths)
}

/// The seconds that so many percent of the requests wait at most. `waits` are those of [`Tally::waits`].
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
