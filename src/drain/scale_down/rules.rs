//! What keeps the Cluster Autoscaler, or Karpenter, from even trying to remove a node.

use itertools::Itertools;
use jiff::SignedDuration;

use crate::base::{Ordered, words};
use crate::cluster::{Cluster, EXPENDABLE_BELOW, PodOrigin};
use crate::drain::kubectl;
use crate::kube::node_autoscaler::KARPENTER_LABEL;
use crate::kube::workload::Controller;
use crate::scheduler::{OverBudget, PodKey};

/// The Cluster Autoscaler's defaults.
const UTILIZATION_THRESHOLD: f64 = 0.5;
const SYSTEM_POD_GRACE: SignedDuration = SignedDuration::from_hours(1);
const CONTROL_PLANE: [&str; 2] = ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];
/// Of the reasons that come of one node's pods.
const REASONS: usize = 4;

/// The larger share of its CPU and its memory that is requested. It is 1 for a node of unknown size.
pub fn utilization(cluster: &Cluster, node: usize) -> f64 {
    let Some(size) = &cluster.snapshot.nodes[node].size else { return 1.0 };
    let (size, requested) = (size.resources.compute, cluster.snapshot.infos[node].requested);
    let share = |used: i64, all: i64| used as f64 / all.max(1) as f64;
    share(requested.cpu, size.cpu).max(share(requested.memory, size.memory))
}

/// Each as a clause.
pub fn kept_by(cluster: &Cluster, at: usize) -> Result<Vec<String>, OverBudget> {
    let node = cluster.snapshot.nodes[at];
    let is_karpenters = node.labels.contains_key(KARPENTER_LABEL);
    let used = utilization(cluster, at);
    if CONTROL_PLANE.iter().any(|label| node.labels.contains_key(label)) {
        return Ok(vec!["it is part of the control plane".to_owned()]);
    }
    let of_node = match is_karpenters {
        true => [node.do_not_disrupt.then(|| "it has `do-not-disrupt`".to_owned()), None],
        false => [
            node.scale_down_disabled.then(|| "it has `scale-down-disabled`".to_owned()),
            (used >= UTILIZATION_THRESHOLD).then(|| match node.size {
                Some(_) => format!("{} of it is requested", words::percent(used)),
                None => "its size is not known".to_owned(),
            }),
        ],
    };
    let counts = |&key: &PodKey| {
        cluster.pod(key).is_active() && (is_karpenters || cluster.priority(key).rank() >= EXPENDABLE_BELOW)
    };
    let clause = |key: PodKey, what: &str| format!("{} {what}", words::code(&cluster.pod_name(key)));
    let mut of_pods = Vec::new();
    // Karpenter heeds the annotation on a DaemonSet's pod too, though it evicts none.
    let is_daemon = |&key: &PodKey| is_karpenters && cluster.snapshot.pod(key).pod.is_daemon;
    for key in cluster.snapshot.infos[at].pods.iter().copied().filter(is_daemon).ordered() {
        of_pods.extend(for_karpenter(cluster, key).map(|what| (what, clause(key, what))));
    }
    for key in kubectl::listed(cluster, at).into_iter().filter(counts).ordered() {
        let by_hints = if is_karpenters { for_karpenter(cluster, key) } else { for_cluster_autoscaler(cluster, key) };
        of_pods.extend(by_hints.map(|what| (what, clause(key, what))));
        for id in cluster.budgets_of(key) {
            if cluster.budget_status(id)?.allowed == 0 {
                let name = &cluster.indexes.budgets.all[id].budget.id.name;
                of_pods.push((name, format!("the budget {} allows no eviction", words::code(name))));
            }
        }
    }
    let of_pods = of_pods.into_iter().unique_by(|&(what, _)| what).map(|(_, clause)| clause).take(REASONS);
    Ok(of_node.into_iter().flatten().chain(of_pods).collect())
}

fn for_karpenter(cluster: &Cluster, key: PodKey) -> Option<&'static str> {
    cluster.snapshot.pod(key).pod.scale_down.do_not_disrupt.then_some("has `do-not-disrupt`")
}

fn for_cluster_autoscaler(cluster: &Cluster, key: PodKey) -> Option<&'static str> {
    let (pod, state) = (cluster.snapshot.pod(key).pod, cluster.pod(key));
    let has_custom_controller = state.owner.map(|id| cluster.info(id)).is_some_and(|info| {
        matches!(info.workload.controller, Controller::None | Controller::Operator | Controller::Unknown)
            || matches!(&*info.id().kind, "Cluster" | "InstanceSet")
    });
    let is_new = match (state.origin, cluster.inventory.store.clock) {
        (PodOrigin::Pasted(live), Some(now)) => {
            live.created.is_some_and(|created| now.duration_since(created) < SYSTEM_POD_GRACE)
        }
        _ => false,
    };
    Some(match pod.scale_down.safe_to_evict {
        Some(true) => return None,
        Some(false) => "has `safe-to-evict: \"false\"`",
        None if kubectl::is_unmanaged(cluster, key) => "has no controller",
        None if has_custom_controller => "has a controller of a custom kind",
        None if pod.scale_down.has_local_storage => "has a `hostPath` or an `emptyDir`",
        None if pod.id.namespace == "kube-system" && is_new && cluster.budgets_of(key).next().is_none() => {
            "is in `kube-system`, has no budget and is under an hour old"
        }
        None => return None,
    })
}
