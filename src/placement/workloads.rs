//! The input's workloads, as the products and the Scenario size them.

use rustc_hash::FxHashMap;

use super::node_changes::make_copies;
use super::what_if::PlacementWhatIf;
use crate::agones::fleet::{self, Family};
use crate::answer::{Doubt, Run};
use crate::base::source::ObjectKey;
use crate::base::{Map, words};
use crate::cluster::{DesiredWorkload, Inventory, InventoryScope};
use crate::diagnostic::{Code, Findings};
use crate::kube::disruption_budget::DisruptionBudget;
use crate::kube::live_pod::LivePod;
use crate::kube::node::{Node, Nodes};
use crate::kube::workload::Workload;
use crate::kubeblocks::{ComponentChoice, KubeBlocksCluster, Operator};
use crate::limits;
use crate::store::Store;

pub struct Workloads<'a> {
    pub what_if: &'a PlacementWhatIf,
    /// Its workloads are the entries of the Report's section, in their order.
    pub inventory: Inventory<'a>,
    /// Those that the Scenario adds.
    pub added_nodes: Vec<Node>,
    pub fleets: FleetSizes,
}

type FleetSizes = FxHashMap<ObjectKey, FleetSize>;

pub struct FleetSize {
    replicas: usize,
    pub is_autoscaled: bool,
    /// What could make it another.
    pub doubts: Vec<Doubt>,
}

fn fleet_sizes(store: &Store, what_if: &PlacementWhatIf, peaks: &Map<usize>) -> FleetSizes {
    let families = fleet::resolve(store, &store.index(), &what_if.scale, &mut Findings::default()).families;
    let size = |family: &Family| {
        let peak = peaks.get(&family.fleet.id.qualified_name()).copied();
        FleetSize {
            replicas: peak.unwrap_or(family.replicas),
            is_autoscaled: family.scaler.is_some(),
            doubts: if peak.is_some() { Vec::new() } else { family.doubts(&what_if.scale) },
        }
    };
    families.iter().map(|family| (family.fleet.id.key(), size(family))).collect()
}

impl<'a> Workloads<'a> {
    pub fn new(store: &'a Store, what_if: &'a PlacementWhatIf, operator: &Operator<'a>, run: &mut Run) -> Self {
        Self::with_peaks(store, what_if, &Map::default(), operator, run)
    }

    /// `peaks` are other sizes for Fleets, by `namespace/name`.
    pub fn with_peaks(
        store: &'a Store,
        what_if: &'a PlacementWhatIf,
        peaks: &Map<usize>,
        operator: &Operator<'a>,
        run: &mut Run,
    ) -> Self {
        let nodes = store.index::<Nodes>();
        let added_nodes = make_copies(&nodes, what_if.nodes.added());
        what_if.nodes.check(&nodes, &added_nodes, &mut run.findings);

        let fleets = fleet_sizes(store, what_if, peaks);
        let mut written = collect(store, what_if, &fleets, operator, run);
        // Without Nodes, a lone GameServer is there to be allocated.
        written.retain(|one| one.workload.id().kind != "GameServer" || !nodes.by_name.is_empty());
        let is_asked_about = |live: &LivePod| {
            live.node.as_ref().and_then(|name| nodes.get(name)).is_some_and(|node| what_if.nodes.lost.selects(node))
                || what_if.asked.iter().any(|(_, scope)| scope.name.as_ref() == Some(&live.id().name))
        };
        // A budget may select a single replica, by its name.
        let makes_pods = !peaks.is_empty() || !store.all::<DisruptionBudget>().is_empty();
        let extent = InventoryScope { makes_pods, is_workload: &is_asked_about };
        Self { what_if, inventory: Inventory::new(store, written, &extent, run), added_nodes, fleets }
    }
}

fn collect<'a>(
    store: &'a Store,
    what_if: &PlacementWhatIf,
    fleets: &FleetSizes,
    operator: &Operator<'a>,
    run: &mut Run,
) -> Vec<DesiredWorkload> {
    let clusters = store.all::<KubeBlocksCluster>();
    operator.check(&what_if.kubeblocks, &clusters, &mut run.findings);
    if !clusters.is_empty() {
        run.uses(operator.sources());
    }
    let mut written = Vec::new();
    let mut merged_rules = 0;
    for part in store.in_order() {
        if let Some(cluster) = part.downcast_ref::<KubeBlocksCluster>() {
            written.extend(components(cluster, operator, &mut merged_rules, &mut run.findings));
        } else if let Some(workload) = part.downcast_ref::<Workload>() {
            let mut workload = workload.clone();
            if let Some(fleet) = fleets.get(&workload.id().key()) {
                workload.replicas.value = fleet.replicas;
            }
            written.push(DesiredWorkload { workload, merge: None });
        }
    }
    written
}

/// Every component and shard gets a copy of its Cluster's rules and the data plane's, so a small input can ask for many.
fn components<'a>(
    cluster: &'a KubeBlocksCluster,
    operator: &Operator<'a>,
    merged_rules: &mut usize,
    findings: &mut Findings,
) -> Vec<DesiredWorkload> {
    let mut written = Vec::new();
    if !operator.admit(cluster, findings) {
        return written;
    }
    let size = merged_rules.saturating_add(operator.size(cluster));
    if size > limits::MERGED_RULES {
        let limit = words::number(limits::MERGED_RULES);
        let message = format!("This Cluster is past the limit of {limit} merged rules in all.");
        findings.add(Code::Limit, &cluster.id.site(), message);
        return written;
    }
    *merged_rules = size;
    for member in operator.members(cluster) {
        let choice = ComponentChoice::new(cluster, &member, operator.version_for(cluster));
        let (workload, merge) = operator.expand(&choice, findings);
        written.push(DesiredWorkload { workload, merge: Some(merge) });
    }
    written
}
