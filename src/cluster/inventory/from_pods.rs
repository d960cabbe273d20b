//! A workload that is not pasted, as its Pods show it.

use std::sync::Arc;

use super::ownership::{INSTANCE_SET, OwnerKey};
use crate::base::source::{Identity, Located};
use crate::kube::LabelSelector;
use crate::kube::live_pod::LivePod;
use crate::kube::node::Nodes;
use crate::kube::workload::{Controller, JobPolicy, Ordinals, PodTemplate, Workload};

/// None if they are all on their way out.
pub fn workload([_, kind, name]: OwnerKey, pods: &[&LivePod], nodes: &Nodes) -> Option<Workload> {
    let controller = match kind {
        "Pod" | "GameServer" => Controller::None,
        "Deployment" => Controller::Deployment,
        "ReplicaSet" | "ReplicationController" => Controller::ReplicaSet,
        "StatefulSet" | INSTANCE_SET => Controller::StatefulSet(Ordinals::new(name.to_owned(), false)),
        "DaemonSet" => Controller::DaemonSet,
        "Job" => Controller::Job(JobPolicy::default()),
        "Fleet" => Controller::Operator,
        _ => Controller::Unknown,
    };
    // A terminating Pod keeps its ordinal, and has no successor yet. A lone one has none at all, and is lost with its node.
    let counts = |live: &&&LivePod| match controller {
        _ if !live.pod().is_terminating => true,
        Controller::StatefulSet(_) => true,
        Controller::None => {
            live.node.as_ref().and_then(|name| nodes.get(name)).is_some_and(|node| node.is_unreachable())
        }
        _ => false,
    };
    let replicas = pods.iter().filter(counts);
    let newest = replicas.clone().max_by_key(|live| (live.created, &live.id().name))?;
    let id = match kind {
        "Pod" => newest.id().clone(),
        _ => Arc::new(Identity { kind: kind.to_owned(), name: name.to_owned(), ..Identity::clone(newest.id()) }),
    };
    let is_spread = matches!(controller, Controller::Deployment | Controller::ReplicaSet);
    let replicas = Located { value: replicas.count(), site: id.site() };
    Some(Workload {
        selector: is_spread.then(|| LabelSelector::of(newest.pod().labels.clone())),
        ..Workload::new(controller, template(newest, &id), replicas)
    })
}

/// That of a further pod like `live`, for the workload `id`.
pub fn template(live: &LivePod, id: &Arc<Identity>) -> PodTemplate {
    let mut template = live.template.clone();
    template.pod.id = id.clone();
    template.pod.is_terminating = false;
    template.pod.started = None;
    template
}
