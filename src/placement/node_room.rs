//! How many servers of each Fleet the scheduler puts on each node, beside all that is not a Fleet's.

use itertools::Itertools;

use super::draws::Draw;
use super::node_pools::NodePool;
use super::questions::Script;
use super::what_if::PlacementWhatIf;
use super::workloads::Workloads;
use crate::agones::fleet::SIDECAR_CPU;
use crate::answer::{Effort, Run, Work};
use crate::base::source::Identity;
use crate::cluster::{Cluster, ClusterEvent, Indexes, Inventory, WorkloadId, WorkloadSource};
use crate::kube::node::Node;
use crate::kube::resources::CPU;
use crate::kubeblocks::Operator;
use crate::limits;
use crate::scheduler::{self, OverBudget, WorkBudget};
use crate::store::Store;

/// Where each server changes what the next may do, up to this many are placed one by one.
const PLACED: usize = 20_000;

/// For each Fleet, the servers that it holds if it has no others. `usize::MAX` for a node of unknown size.
pub type ServersPerNode = Vec<usize>;

pub struct NodeRoom {
    /// The Nodes of no pool.
    pub fixed: Vec<ServersPerNode>,
    /// One for each of the Scenario's pools. None if it has no Node to copy.
    pub pools: Vec<Option<PoolRoom>>,
    /// For each Fleet, whether its sidecar alone requests any CPU.
    pub lacks_cpu_request: Vec<bool>,
}

pub struct PoolRoom {
    /// The Node that it copies.
    pub like: String,
    /// A new node, with its DaemonSets' pods.
    pub holds: ServersPerNode,
    /// How many nodes' worth the other workloads take on its members.
    pub taken: f64,
}

pub fn measure(
    store: &Store,
    what_if: &PlacementWhatIf,
    fleets: &[&Identity],
    work: &mut Work,
) -> Result<NodeRoom, OverBudget> {
    // The placement itself has the findings.
    let quiet = &mut Run::check_only();
    let emptied = fleets.iter().map(|fleet| (fleet.qualified_name(), 0_usize)).collect();
    let workloads = Workloads::with_peaks(store, what_if, &emptied, &Operator::new(&what_if.kubeblocks, store), quiet);
    let indexes = Indexes::new(&workloads.inventory);
    let mut cluster = Cluster::new(&workloads.inventory, &indexes, WorkBudget::new(limits::PLACEMENT_CHECKS));
    let room = measure_in(&mut cluster, Script::new(&workloads), fleets);
    work.count(Effort::PlacementCheck, cluster.snapshot.budget.spent());
    room
}

fn measure_in<'a>(cluster: &mut Cluster<'a>, script: Script<'a>, fleets: &[&Identity]) -> Result<NodeRoom, OverBudget> {
    let inventory = cluster.inventory;
    let draw = Draw::usual(cluster, script.what_if.seed);
    cluster.play(&[ClusterEvent::AddNodes(script.added), draw.event(&inventory.workloads)])?;
    let find = |fleet: &&Identity| inventory.workloads.iter().position(|info| info.id().key() == fleet.key());
    let ids = fleets.iter().map(find).collect_vec();
    // A timeline makes all servers anew, so the pasted ones leave their room to it.
    let servers = ids.iter().flatten().flat_map(|&id| cluster.pods_of(id)).filter(|(_, pod)| pod.node.is_some());
    let deletions = servers.map(|(key, _)| ClusterEvent::ForceDelete(key)).collect_vec();
    cluster.play(&deletions)?;
    script.lose(cluster)?;
    let nodes: Vec<&Node> = cluster.snapshot.nodes.clone();
    let pools = &script.what_if.nodes.pools;
    let mut copies = Vec::new();
    for pool in pools {
        let first = cluster.snapshot.nodes.len();
        for template in pool.among(nodes.iter().copied()).templates {
            cluster.play(&[ClusterEvent::AddNodes(cluster.fresh_copy(template)?)])?;
        }
        copies.push(first..cluster.snapshot.nodes.len());
    }

    let lacks_cpu_request = ids.iter().map(|id| id.is_some_and(|id| lacks_cpu_request(inventory, id))).collect();
    let mut by_fleet = Vec::new();
    for id in ids {
        by_fleet.push(match id.filter(|&id| !inventory.workloads[id].is_refused()) {
            Some(id) => room_on_each_node(cluster, id)?,
            None => vec![0; cluster.snapshot.nodes.len()],
        });
    }
    let is_fixed = |&node: &usize| !pools.iter().any(|pool| pool.has(nodes[node]));
    let fixed = (0..nodes.len()).filter(is_fixed).map(|node| by_fleet.iter().map(|own| own[node]).collect());
    let pool_room = |(pool, copies): (&NodePool, std::ops::Range<usize>)| {
        let like = cluster.snapshot.nodes[copies.clone()].first()?.original().to_owned();
        // It may add any sort of its members.
        let least = |own: &Vec<usize>| own[copies.clone()].iter().copied().filter(|&room| room > 0).min().unwrap_or(0);
        let holds: ServersPerNode = by_fleet.iter().map(least).collect();
        let is_in_service = |node: &Node| !node.is_cordoned && !script.what_if.nodes.lost.selects(node);
        let members = nodes.iter().positions(|node| pool.has(node) && is_in_service(node));
        let taken_on = |node: usize| {
            let fitting = by_fleet.iter().zip(&holds).filter(|&(_, &fresh)| fresh > 0);
            fitting.map(|(own, &fresh)| 1.0 - own[node] as f64 / fresh as f64).fold(0.0, f64::max)
        };
        Some(PoolRoom { like, taken: members.map(taken_on).sum(), holds })
    };
    Ok(NodeRoom { fixed: fixed.collect(), pools: pools.iter().zip(copies).map(pool_room).collect(), lacks_cpu_request })
}

fn lacks_cpu_request(inventory: &Inventory, id: WorkloadId) -> bool {
    let info = &inventory.workloads[id];
    let mut written = info.workload.template.resources.containers.iter().filter(|own| !own.is_assumed);
    let is_written =
        written.any(|own| own.resources.requests.contains_key(CPU) || own.resources.limits.contains_key(CPU));
    // Without the live Fleet, a request that only its Pods show may be one that the manifest drops.
    let is_guessed = info.source == WorkloadSource::Manifest
        && !info.own_pods.is_empty()
        && inventory.admission.limit_ranges(info.id()).is_empty();
    info.plain_pod().needs.request.resources.get(CPU) <= SIDECAR_CPU || (is_guessed && !is_written)
}

fn room_on_each_node(cluster: &mut Cluster, id: WorkloadId) -> Result<Vec<usize>, OverBudget> {
    let mut rooms = vec![0; cluster.snapshot.nodes.len()];
    let (feasible, counted) = cluster.trial(|cluster| {
        let probe = cluster.probe(id, 0);
        let cycle = scheduler::cycle(&mut cluster.snapshot, probe)?;
        let feasible = cycle.round()?.feasible;
        let counted: Option<Vec<usize>> = feasible.iter().map(|&node| cycle.room(&[node])).collect();
        Ok((feasible, counted))
    })?;
    if let Some(counted) = counted {
        feasible.into_iter().zip(counted).for_each(|(node, room)| rooms[node] = room);
        return Ok(rooms);
    }
    let slots = cluster.snapshot.nodes.iter().map(|node| node.size.as_ref().map_or(PLACED, |size| size.pods));
    let replicas = slots.fold(0, usize::saturating_add).min(PLACED);
    cluster.trial(|cluster| {
        cluster.play(&[ClusterEvent::FreeRoomOnly(id), ClusterEvent::Scale { workload: id, replicas }])?;
        cluster
            .pods_of(id)
            .filter(|(_, pod)| pod.is_active())
            .filter_map(|(_, pod)| pod.node)
            .for_each(|node| rooms[node] += 1);
        Ok(())
    })?;
    Ok(rooms)
}
