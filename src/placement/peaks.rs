//! The cluster with some Fleets at the sizes that a timeline takes them to. `peaks` go by `namespace/name`.

use rustc_hash::FxHashMap;

use super::doubts::ObjectQuotas;
use super::doubts::cluster::ClusterSigns;
use super::draws::Draw;
use super::questions::Depth;
use super::report::Scheduling;
use super::section;
use super::what_if::PlacementWhatIf;
use super::workloads::Workloads;
use crate::answer::{Direction, Doubt, Effort, Run, Work};
use crate::base::Map;
use crate::base::source::{ObjectKey, Site};
use crate::cluster::{Cluster, Indexes, WorkloadId, WorkloadInfo};
use crate::diagnostic::Code;
use crate::kubeblocks::Operator;
use crate::limits;
use crate::scheduler::WorkBudget;
use crate::store::Store;

/// The section without updates, losses and advice.
pub fn place(store: &Store, what_if: &PlacementWhatIf, peaks: &Map<usize>, work: &mut Work) -> Vec<Scheduling> {
    let run = &mut Run::check_only();
    let workloads = Workloads::with_peaks(store, what_if, peaks, &Operator::new(&what_if.kubeblocks, store), run);
    let section = section::simulate(&workloads, Depth::PlacementOnly, run);
    work.add(run.work);
    section
}

/// The doubt of an autoscaler that the input shows, and no pool describes.
pub fn undescribed_autoscaler(store: &Store, what_if: &PlacementWhatIf) -> Option<Doubt> {
    ClusterSigns::new(store, &store.all(), what_if).autoscaler()
}

/// For each Fleet, what could keep its pods from running on any Nodes.
pub fn refusals(
    store: &Store,
    what_if: &PlacementWhatIf,
    peaks: &Map<usize>,
    work: &mut Work,
) -> FxHashMap<ObjectKey, Vec<Doubt>> {
    // The section itself has the findings.
    let quiet = &mut Run::check_only();
    let workloads = Workloads::with_peaks(store, what_if, peaks, &Operator::new(&what_if.kubeblocks, store), quiet);
    let inventory = &workloads.inventory;
    let indexes = Indexes::new(inventory);
    let mut cluster = Cluster::new(inventory, &indexes, WorkBudget::new(limits::PLACEMENT_CHECKS));
    // Only a quota goes by how many pods there are. Without Nodes, making them takes little of the budget.
    if !inventory.admission.quotas.limits.is_empty() {
        _ = cluster.play(&[Draw::usual(&cluster, what_if.seed).event(&inventory.workloads)]);
        work.count(Effort::PlacementCheck, cluster.snapshot.budget.spent());
    }
    let quotas = ObjectQuotas::new(inventory);
    let doubts = |(id, info): (WorkloadId, &WorkloadInfo)| {
        let doubt = |code, site: &Site, text: &str| Doubt::new(code, Direction::Worse, site, text);
        let refusal = info.admitted[0].refusal.as_ref().or(cluster.workload(id).failed_create.as_ref());
        let code = if info.is_refused() { Code::RefusedPod } else { Code::FailedCreate };
        let gates = info.plain_pod().rules.gates.as_ref();
        let own = [
            refusal.map(|own| doubt(code, &own.site, &own.limit).settled_by(own.cure)),
            gates.map(|site| doubt(Code::SchedulingGated, site, "its pods wait at a scheduling gate")),
            quotas.doubt(cluster.info(id), &[]).filter(|doubt| doubt.topics.is_empty()),
        ];
        (info.id().key(), own.into_iter().flatten().collect())
    };
    inventory.workloads.iter().enumerate().filter(|(_, info)| info.id().kind == "Fleet").map(doubts).collect()
}
