//! What an empty page offers: a text for each kind that answers a question, with all that the answer needs.

use super::skeletons::skeleton;
use crate::kinds::{KINDS, Kind};
use crate::kube::EXPORT;
use crate::placement::samples::SampleNodes;
use crate::store::Store;

#[derive(Clone, Debug, PartialEq)]
pub struct Starter {
    pub kind: &'static str,
    /// The project that the kind belongs to.
    pub system: &'static str,
    /// What pasting one answers, as a phrase.
    pub answers: &'static str,
    /// The command that exports the real objects.
    pub export: &'static str,
    /// It gives an answer on its own.
    pub yaml: String,
}

const LOAD: &str = "apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    duration: 15m
    match: 3m
    arrivals:
    - {at: 0s, perMinute: 2}
    - {at: 5m, perMinute: 10}
";

const UPGRADE: &str = "apiVersion: allocsim/v1
kind: Scenario
spec:
  nodes:
    upgrade: {maxSurge: 1}
";

/// Those of one system are next to each other.
pub fn starters() -> Vec<Starter> {
    KINDS.iter().filter_map(starter).collect()
}

fn starter(kind: &Kind) -> Option<Starter> {
    let own = skeleton(kind.name)?;
    let (system, export, companions) = match kind.name {
        "GameServerAllocationPolicy" => (
            "Agones",
            "kubectl get gameserverallocationpolicies -A -o yaml",
            own.replace(" eu", " us").replace("weight: 3", "weight: 1"),
        ),
        // The cluster keeps no request, so only its servers can be exported.
        "GameServerAllocation" => ("Agones", "kubectl get gameservers -o yaml", servers()),
        "Fleet" => ("Agones", "kubectl get fleets,gameserversets,gameservers -o yaml", servers()),
        "FleetAutoscaler" => {
            // The autoscaler sets the size.
            let fleet = skeleton("Fleet")?.replace("  replicas: 2\n", "");
            ("Agones", "kubectl get fleetautoscalers,fleets -o yaml", format!("{fleet}---\n{LOAD}"))
        }
        "Cluster" => ("KubeBlocks", "kubectl get clusters.apps.kubeblocks.io,nodes,pods -A -o yaml", nodes()?),
        "Deployment" => ("Kubernetes", EXPORT, nodes()?),
        "StatefulSet" => ("Kubernetes", EXPORT, nodes()?),
        "PodDisruptionBudget" => {
            ("Kubernetes", EXPORT, format!("{}---\n{}---\n{UPGRADE}", skeleton("Deployment")?, nodes()?))
        }
        _ => return None,
    };
    Some(Starter { kind: kind.name, system, answers: kind.answers, export, yaml: format!("{own}---\n{companions}") })
}

fn servers() -> String {
    let server = |(name, state, node): (&str, &str, &str)| {
        let rooms = usize::from(state == "Allocated");
        format!(
            "apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-{name}
  labels: {{agones.dev/fleet: arena}}
spec:
  template: {{spec: {{containers: [{{name: arena}}]}}}}
status:
  state: {state}
  nodeName: {node}
  counters: {{rooms: {{count: {rooms}, capacity: 4}}}}
"
        )
    };
    [("a", "Ready", "node-a1"), ("b", "Ready", "node-b1"), ("c", "Allocated", "node-b1")].map(server).join("---\n")
}

fn nodes() -> Option<String> {
    Some(SampleNodes { count: 3, ..SampleNodes::default() }.make(&Store::default())?.yaml)
}
