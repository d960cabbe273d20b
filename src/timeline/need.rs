//! The limits that would cope: each is what some runs without that limit have reached, with room for a busier day.

use itertools::Itertools;

use super::engine::{TimelineModel, TimelineTally};
use crate::base::words::{self, integer};

/// A count varies by about its square root from day to day. The result has three digits at most.
fn with_margin(peak: i64) -> i64 {
    let raised = peak + peak / 50 + 2 * peak.isqrt();
    let unit = 10_i64.pow(raised.max(1).ilog10().saturating_sub(2)) * if raised >= 100 { 10 } else { 1 };
    (raised + unit - 1) / unit * unit
}

/// By cluster, the servers at their peak with that margin.
pub fn capacity(tallies: &[&TimelineTally], cluster: usize) -> i64 {
    with_margin(tallies.iter().map(|tally| tally.clusters[cluster].peak_servers).max().unwrap_or(0))
}

/// `model` with each maximum raised that `tallies` have passed or come near, and with `room` each capacity and pool.
pub fn raise_limits<'a>(model: &TimelineModel<'a>, tallies: &[&TimelineTally], room: bool) -> TimelineModel<'a> {
    let most = |of: &dyn Fn(&TimelineTally) -> i64| tallies.iter().map(|tally| of(tally)).max().unwrap_or(0);
    let mut raised = model.clone();
    for (at, copy) in raised.copies.iter_mut().enumerate() {
        let replicas = with_margin(most(&|tally| tally.copies[at].peak_replicas));
        let entries = copy.controller.iter_mut().flat_map(|own| &mut own.autoscaler.entries).enumerate();
        for (entry, sizing) in entries.filter_map(|(entry, own)| Some((entry, own.rule.sizing_mut()?))) {
            let is_used = tallies.iter().any(|tally| tally.copies[at].entries[entry].served > 0);
            let need = if is_used { replicas.saturating_mul(model.units(&model.copies[at], entry)) } else { 0 };
            sizing.max.value = sizing.max.value.max(need).max(sizing.min.value).max(sizing.number().unwrap_or(0));
        }
    }
    for (at, cluster) in raised.clusters.iter_mut().enumerate().filter(|_| room) {
        cluster.capacity = cluster.capacity.map(|written| written.max(capacity(tallies, at)));
        for (group, pool) in
            cluster.node_groups.iter_mut().enumerate().filter_map(|(at, own)| Some((at, own.pool.as_mut()?)))
        {
            let peak = most(&|tally| tally.clusters[at].peak_nodes.get(group).copied().unwrap_or(0));
            // A pool that stays at its minimum needs no more.
            let margin = if peak > pool.written.min as i64 { 1 + peak / 20 } else { 0 };
            pool.max = pool.max.max(peak + margin);
        }
    }
    raised
}

/// What `raised` has more of than `written`, such as "a `capacity` of 1,500 in us". Only maximums of `fleet` are named.
pub fn describe(written: &TimelineModel, raised: &TimelineModel, fleet: Option<usize>) -> Vec<String> {
    let within = |cluster: usize| match &written.clusters[cluster].name {
        Some(name) if written.clusters.len() > 1 => format!(" in {}", words::name(name)),
        _ => String::new(),
    };
    let clusters = written.clusters.iter().zip(&raised.clusters).enumerate();
    let capacities = clusters.clone().filter(|(_, (old, new))| old.capacity != new.capacity);
    let capacities = capacities.map(|(at, (_, new))| format!("{}{}", integer(new.capacity.unwrap_or(0)), within(at)));
    let pools = clusters.flat_map(|(at, (old, new))| {
        let grown = old.pools().zip(new.pools()).filter(|((_, old), (_, new))| old.max != new.max);
        grown.map(|(_, (_, new))| format!("{}{}", integer(new.max), within(at))).collect_vec()
    });
    let copies = written.copies.iter().zip(&raised.copies).filter(|(copy, _)| fleet == Some(copy.fleet));
    let maximums = copies.flat_map(|(old, new)| {
        let sizings = (0..old.unscaled()).filter_map(|entry| old.sizing(entry).zip(new.sizing(entry)));
        sizings.filter(|(old, new)| old.max.value != new.max.value).map(|(old, new)| (new.max.value, old.keys()[1]))
    });
    let named = |what: &str, sizes: String| (!sizes.is_empty()).then(|| format!("{what} of {sizes}"));
    let maximum = maximums.max().map(|(size, key)| format!("a `{key}` of {}", integer(size)));
    let parts = [named("a `capacity`", words::and(capacities)), named("a pool `max`", words::and(pools)), maximum];
    parts.into_iter().flatten().collect()
}
