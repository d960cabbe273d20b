//! One cluster's room, which all its Fleets share: its capacity, its nodes, and the pools that add and remove them.

use std::collections::VecDeque;

use super::cohorts::Cohorts;
use super::fleet::FleetState;
use super::matches::{FIRST, SHIPPED};
use super::model::{ClusterModel, FleetCopy, NODE, NodeGroup, PoolModel};
use super::shortage::Shortage;

/// The seconds between a pool's looks at the servers that wait.
pub const SCAN: u32 = 10;

#[derive(Clone)]
pub struct ClusterRoom {
    servers: i64,
    /// For each of the cluster's copies, the servers that it has been given room for.
    held: Vec<i64>,
    pub groups: Vec<GroupNodes>,
}

/// The nodes of one group.
#[derive(Clone, Default)]
pub struct GroupNodes {
    pub count: i64,
    /// In parts of a [`NODE`].
    used: i64,
    held: Vec<i64>,
    coming: Cohorts,
    /// What a pool has needed at its scans, each after its second, as far as no later need is as high.
    needs: VecDeque<(u32, i64)>,
}

/// One cluster's part of the model.
#[derive(Clone, Copy)]
pub struct ClusterLayout<'l> {
    pub cluster: &'l ClusterModel<'l>,
    pub copies: &'l [FleetCopy],
}

fn nodes_for(used: i64) -> i64 {
    (used + NODE - 1) / NODE
}

/// How many of the `wanted` servers, which each take a `share`, fit into what is `free`.
fn fitting(wanted: i64, free: i64, share: i64) -> i64 {
    if wanted * share <= free { wanted } else { (free / share).max(0) }
}

impl ClusterRoom {
    pub fn new(cluster: &ClusterModel) -> Self {
        let held = vec![0; cluster.copies.len()];
        let nodes = |group: &NodeGroup| GroupNodes {
            count: group.pool.as_ref().map_or(1, |pool| nodes_for(group.taken).clamp(pool.min(), pool.max)),
            used: group.taken,
            held: held.clone(),
            ..GroupNodes::default()
        };
        Self { servers: 0, groups: cluster.node_groups.iter().map(nodes).collect(), held }
    }

    /// Takes back the room of servers that have gone, from the last group first, so that pools empty before fixed nodes.
    #[inline]
    pub fn release(&mut self, ClusterLayout { cluster, copies }: ClusterLayout, states: &[FleetState]) {
        for (copy, state) in states.iter().enumerate() {
            let mut gone = self.held[copy] - state.servers();
            self.held[copy] -= gone;
            self.servers -= gone;
            for (nodes, group) in self.groups.iter_mut().zip(&cluster.node_groups).rev() {
                let freed = gone.min(nodes.held[copy]);
                nodes.held[copy] -= freed;
                nodes.used -= freed * group.shares[copies[copy].fleet];
                gone -= freed;
            }
        }
    }

    /// Gives room to up to `wanted` servers of a copy, and says how many. With `at_once`, pools grow without delay.
    #[inline]
    pub fn take(
        &mut self,
        ClusterLayout { cluster, copies }: ClusterLayout,
        copy: usize,
        wanted: i64,
        at_once: bool,
    ) -> i64 {
        let allowed = wanted.min(cluster.capacity.map_or(i64::MAX, |capacity| (capacity - self.servers).max(0)));
        let mut left = if self.groups.is_empty() { 0 } else { allowed };
        for (nodes, group) in self.groups.iter_mut().zip(&cluster.node_groups) {
            let share = group.shares[copies[copy].fleet];
            if share == 0 {
                continue;
            }
            if at_once && let Some(pool) = &group.pool {
                nodes.count = nodes.count.max(nodes_for(nodes.used + left * share).min(pool.max));
            }
            let taken = fitting(left, nodes.count * NODE - nodes.used, share);
            nodes.held[copy] += taken;
            nodes.used += taken * share;
            left -= taken;
        }
        self.held[copy] += allowed - left;
        self.servers += allowed - left;
        allowed - left
    }

    /// Starts the pending servers that have room, the longest waiting first.
    #[inline]
    pub fn admit(&mut self, layout: ClusterLayout, states: &mut [FleetState], now: u32) {
        self.release(layout, states);
        if states.iter().any(|state| state.held_up_by.is_some()) {
            self.admit_waiting(layout, states, now);
        }
        for (copy, state) in states.iter_mut().enumerate() {
            for build in [SHIPPED, FIRST] {
                let made = std::mem::take(&mut state.sets[build].made);
                if made > 0 {
                    let started = if state.held_up_by.is_some() { 0 } else { self.take(layout, copy, made, false) };
                    state.sets[build].starting.add(now, started);
                    state.sets[build].waiting.add(now, made - started);
                    if started < made {
                        state.held_up_by = Some(self.obstacle(layout, copy));
                    }
                }
            }
        }
    }

    fn admit_waiting(&mut self, layout: ClusterLayout, states: &mut [FleetState], now: u32) {
        states.iter_mut().for_each(|state| state.held_up_by = None);
        loop {
            let hopeful = states.iter().enumerate().filter(|(_, state)| state.held_up_by.is_none());
            let oldest = hopeful.flat_map(|(copy, state)| {
                [SHIPPED, FIRST]
                    .into_iter()
                    .filter_map(move |build| Some((state.sets[build].waiting.oldest()?, copy, build)))
            });
            let Some((cohort, copy, build)) = oldest.min_by_key(|(cohort, ..)| cohort.since) else { return };
            let started = self.take(layout, copy, cohort.count, false);
            let set = &mut states[copy].sets[build];
            set.waiting.remove_oldest(started);
            set.starting.add(now, started);
            if started < cohort.count {
                states[copy].held_up_by = Some(self.obstacle(layout, copy));
            }
        }
    }

    /// How many more servers of a Fleet the nodes would hold. None if they never run out.
    pub fn left_for(&self, cluster: &ClusterModel, fleet: usize) -> Option<i64> {
        let left = |(nodes, group): (&GroupNodes, &NodeGroup)| {
            (nodes.count * NODE - nodes.used).max(0).checked_div(group.shares[fleet]).unwrap_or(0)
        };
        (!self.groups.is_empty()).then(|| self.groups.iter().zip(&cluster.node_groups).map(left).sum())
    }

    /// Why a copy's next server has no room.
    pub fn obstacle(&self, ClusterLayout { cluster, copies }: ClusterLayout, copy: usize) -> Shortage {
        let can_grow = |(at, pool): (usize, &PoolModel)| {
            cluster.node_groups[at].shares[copies[copy].fleet] > 0 && self.groups[at].count < pool.max
        };
        match cluster.capacity {
            Some(capacity) if self.servers >= capacity => Shortage::Capacity,
            _ if cluster.pools().any(can_grow) => Shortage::NodesComing,
            _ => Shortage::Nodes,
        }
    }

    /// Nodes that have been ordered join.
    #[inline]
    pub fn pass_time(&mut self, cluster: &ClusterModel, now: u32) {
        for (nodes, group) in self.groups.iter_mut().zip(&cluster.node_groups) {
            if let Some(pool) = &group.pool {
                nodes.count += nodes.coming.take_aged(now, pool.written.provision);
            }
        }
    }

    /// Each pool orders nodes for the servers that wait, or shrinks. Allocated servers hold a node for up to `held_for`.
    pub fn scan(
        &mut self,
        ClusterLayout { cluster, copies }: ClusterLayout,
        states: &[FleetState],
        now: u32,
        held_for: u32,
    ) {
        // A server past the capacity is no reason for a node.
        let mut allowed = cluster.capacity.map_or(i64::MAX, |capacity| (capacity - self.servers).max(0));
        let waits_for_node = |state: &FleetState| {
            let servers = state.pending().min(allowed);
            allowed -= servers;
            servers
        };
        let mut waiting: Vec<i64> = states.iter().map(waits_for_node).collect();
        for (at, pool) in cluster.pools() {
            let nodes = &mut self.groups[at];
            let mut wanted = nodes.used;
            for (waiting, copy) in waiting.iter_mut().zip(copies) {
                let share = cluster.node_groups[at].shares[copy.fleet];
                let served = if share > 0 { fitting(*waiting, pool.max * NODE - wanted, share) } else { 0 };
                wanted += served * share;
                *waiting -= served;
            }
            let need = nodes_for(wanted).min(pool.max);
            nodes.coming.add(now, need - nodes.count - nodes.coming.total());
            let most_needed = nodes.most_needed(now, need, pool.written.idle + held_for);
            // The scheduler gives each new `Distributed` server the emptiest node, and no node with a server is removed.
            let spread: i64 = nodes.held.iter().zip(copies).filter(|(_, copy)| !copy.is_packed).map(|own| own.0).sum();
            nodes.count = nodes.count.min(most_needed.max(spread).max(pool.min()));
        }
    }
}

impl GroupNodes {
    /// During the last `seconds`, with the `need` of `now`.
    fn most_needed(&mut self, now: u32, need: i64, seconds: u32) -> i64 {
        while self.needs.back().is_some_and(|&(_, earlier)| earlier <= need) {
            self.needs.pop_back();
        }
        self.needs.push_back((now, need));
        while self.needs.front().is_some_and(|&(at, _)| at + seconds < now) {
            self.needs.pop_front();
        }
        self.needs.front().map_or(need, |&(_, most)| most)
    }
}

impl PoolModel<'_> {
    fn min(&self) -> i64 {
        (self.written.min as i64).min(self.max)
    }
}
