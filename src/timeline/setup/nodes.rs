//! Each cluster's nodes: the pasted ones, and its pools.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::answer::Run;
use crate::base::{Ordered, words};
use crate::diagnostic::Code;
use crate::kube::node::Node;
use crate::placement::node_room::{self, NodeRoom, ServersPerNode};
use crate::store::Store;
use crate::timeline::demand::Demand;
use crate::timeline::engine::{NODE, NodeGroup, PoolModel, TimelineLimit, TimelineModel};
use crate::timeline::what_if::TimelineWhatIf;

fn shares(holds: &ServersPerNode) -> Vec<i64> {
    holds
        .iter()
        .map(|&servers| (NODE as u64).checked_div(servers as u64).map_or(0, |share| share.max(1) as i64))
        .collect()
}

pub struct PastedNodes {
    /// The cluster that they are taken to be.
    pub cluster: usize,
    /// For each Fleet, whether only its sidecar requests any CPU.
    pub lacks_cpu_request: Vec<bool>,
}

/// None without any Node. `local` is the cluster whose policy has no endpoints.
pub fn add<'a>(
    model: &mut TimelineModel<'a>,
    store: &Store,
    what_if: &'a TimelineWhatIf,
    local: Option<&str>,
    run: &mut Run,
) -> Result<Option<PastedNodes>, TimelineLimit> {
    let pools = &what_if.scheduling.nodes.pools;
    for cluster in pools.iter().filter_map(|pool| pool.cluster.as_ref()) {
        let names = model.clusters.iter().filter_map(|own| own.name.as_deref());
        if !names.clone().contains(&&*cluster.value) {
            let hint = words::suggestion(&cluster.value, names);
            let message = format!("The timeline has no cluster {}.{hint}", words::code(&cluster.value));
            run.findings.add(Code::UnusedWhatIf, &cluster.site, message);
        }
    }
    if model.clusters.is_empty() || !store.in_order().any(|part| part.is::<Node>()) {
        return Ok(None);
    }
    let fleets = model.fleets.iter().map(|fleet| &*fleet.group.id).collect_vec();
    let NodeRoom { fixed, pools: measured, lacks_cpu_request } =
        node_room::measure(store, &what_if.scheduling, &fleets, &mut run.work).map_err(|_| TimelineLimit::Placement)?;

    let named = |name: Option<&str>| model.clusters.iter().position(|own| own.name.as_deref() == name);
    let standing_for = named(local).or_else(|| named(None)).unwrap_or_else(|| Demand::of(model).busiest_cluster(model));
    let mut alike: IndexMap<Vec<bool>, ServersPerNode> = IndexMap::new();
    for holds in fixed {
        let sum = alike.entry(holds.iter().map(|&servers| servers > 0).collect()).or_insert(vec![0; fleets.len()]);
        sum.iter_mut().zip(holds).for_each(|(sum, servers)| *sum = sum.saturating_add(servers));
    }
    // Nodes that fewer Fleets can use fill first.
    let fixed = alike.iter().ordered_by_key(|(fits, _)| fits.iter().filter(|&&own| own).count());
    let fixed = fixed.map(|(_, holds)| NodeGroup { shares: shares(holds), taken: 0, pool: None });
    model.clusters[standing_for].node_groups.extend(fixed);

    for (written, room) in pools.iter().zip(measured).filter_map(|(written, room)| Some((written, room?))) {
        let pool = PoolModel { written, like: room.like, max: written.max.value as i64 };
        let group =
            NodeGroup { shares: shares(&room.holds), taken: (room.taken * NODE as f64) as i64, pool: Some(pool) };
        for cluster in model.clusters.iter_mut().filter(|cluster| written.is_in(cluster.name.as_deref())) {
            cluster.node_groups.push(group.clone());
        }
    }
    Ok(Some(PastedNodes { cluster: standing_for, lacks_cpu_request }))
}
