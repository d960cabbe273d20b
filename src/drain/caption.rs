//! One step of a drain, in words.

use itertools::Itertools;

use super::kubectl::{DrainAction, DrainStep};
use super::report::DrainPlan;
use crate::base::words;
use crate::cluster::Cluster;
use crate::scheduler::PodKey;

/// Whether the pod has got its node in this step, at whose end the cluster is.
pub fn has_arrived(cluster: &Cluster, step: &DrainStep, key: PodKey) -> bool {
    let pod = cluster.pod(key);
    pod.host().is_some() && pod.tried.as_ref().is_some_and(|tried| tried.moment >= step.start)
}

/// All of those, apart from DaemonSets' pods.
pub fn arrivals(cluster: &Cluster, step: &DrainStep) -> Vec<PodKey> {
    let all = cluster.snapshot.infos.iter().flat_map(|info| &info.pods).copied();
    all.filter(|&key| has_arrived(cluster, step, key) && !cluster.snapshot.pod(key).pod.is_daemon).collect()
}

/// `is_stuck` tells whether the drain gets no further after this step.
pub fn of(cluster: &Cluster, kind: DrainPlan, step: Option<&DrainStep>, is_stuck: bool) -> String {
    let name = |node: usize| words::code(cluster.snapshot.nodes[node].name());
    let Some(step) = step else { return "This is how the cluster starts.".to_owned() };
    let node = name(step.node);
    let act = match &step.act {
        DrainAction::AddCopy(copy) if kind == DrainPlan::SurgeUpgrade => {
            format!("The surge node {} comes.", name(*copy))
        }
        DrainAction::AddCopy(copy) => format!("{} takes the place of {node}.", name(*copy)),
        DrainAction::Cordon => format!("{node} is cordoned."),
        DrainAction::Evict(pods) => {
            format!("{} {} evicted from {node}.", some(cluster, pods), words::agree(pods.len(), "is", "are"))
        }
        DrainAction::Delete => format!("{node} is deleted."),
    };
    let arrived = arrivals(cluster, step);
    let hosts = arrived.iter().filter_map(|&key| cluster.pod(key).node).unique().collect_vec();
    let landing = (!arrived.is_empty()).then(|| {
        let place = if let [only] = hosts[..] { name(only) } else { words::count(hosts.len(), "node") };
        let starts = words::agree(arrived.len(), "starts", "start");
        format!("{} {starts} on {place}{}.", some(cluster, &arrived), step.made_room.clause())
    });
    let made = (step.first_new.index()..cluster.next_key().index()).map(PodKey::at);
    let pending = made.filter(|&key| cluster.pod(key).stall().is_some()).collect_vec();
    let waiting = pending.first().and_then(|&key| cluster.pod(key).stall()).map(|stall| {
        format!(
            "{} {} Pending: {}.",
            some(cluster, &pending),
            words::agree(pending.len(), "stays", "stay"),
            stall.cause.limit()
        )
    });
    let ending = is_stuck.then(|| "The drain gets no further.".to_owned());
    [Some(act), landing, waiting, ending].into_iter().flatten().join(" ")
}

/// One by its name, and more by their number.
fn some(cluster: &Cluster, pods: &[PodKey]) -> String {
    if let [only] = *pods { words::code(&cluster.pod_name(only)) } else { words::count(pods.len(), "pod") }
}
