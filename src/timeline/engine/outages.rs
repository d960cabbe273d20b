//! The beginnings and ends of outages that are to come.

use std::cmp::Reverse;

use super::model::TimelineModel;
use crate::base::OrderBy;

pub struct OutageClock {
    /// The latest first.
    turns: Vec<OutageEdge>,
    /// For each cluster, how many are under way.
    depth: Vec<i32>,
}

pub struct OutageEdge {
    at: u32,
    begins: bool,
    pub cluster: usize,
    pub outage: usize,
}

impl OutageClock {
    /// From the second `first` on.
    pub fn new(model: &TimelineModel, first: u32) -> Self {
        let mut turns = Vec::new();
        for (outage, own) in model.outages.iter().enumerate().filter(|(_, own)| own.end() >= first) {
            let Some(cluster) = model.clusters.iter().position(|it| it.name.as_ref() == Some(&own.cluster)) else {
                continue;
            };
            turns.extend([(own.at, true), (own.end(), false)].map(|(at, begins)| OutageEdge {
                at,
                begins,
                cluster,
                outage,
            }));
        }
        // One that begins as another ends leaves no gap.
        turns.order_by_key(|turn| (Reverse(turn.at), turn.begins));
        Self { turns, depth: vec![0; model.clusters.len()] }
    }

    /// One that is due, and whether its cluster is down after it.
    #[inline]
    pub fn next(&mut self, now: u32) -> Option<(OutageEdge, bool)> {
        let turn = self.turns.pop_if(|turn| turn.at <= now)?;
        let depth = &mut self.depth[turn.cluster];
        *depth += if turn.begins { 1 } else { -1 };
        Some((turn, *depth > 0))
    }
}
