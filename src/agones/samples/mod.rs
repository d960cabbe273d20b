//! Servers, requests and autoscalers that the page makes up, so that a question can be asked without an export.

mod servers;

use serde::Serialize;
use serde_json::json;

pub use servers::{Population, SampleServers};

use super::allocation::Request;
use super::fleet::{Family, FleetOrSet, Scale, resolve};
use super::routing::{Policy, RoutedRequest};
use super::servers::{FLEET_LABEL, Servers};
use crate::answer::{Addition, Target};
use crate::base::source::Identity;
use crate::diagnostic::Findings;
use crate::kube::names::numbered;
use crate::manifest::emit;
use crate::store::Store;

/// A request for the first Fleet's servers, or for any server. None if the input has one of that sort.
///
/// With a `namespace`, it goes through the policies there.
pub fn sample_request(store: &Store, namespace: Option<&str>) -> Option<Addition> {
    let fleets = store.all::<FleetOrSet>().into_iter().filter(|group| group.is_fleet());
    // The first, unless a later one is in the request's namespace.
    let fleet = fleets.min_by_key(|fleet| namespace != Some(&fleet.id.namespace));
    let servers = store.index::<Servers>();
    let beside = match namespace {
        Some(namespace) if store.all::<RoutedRequest>().is_empty() => {
            &store.all::<Policy>().into_iter().find(|policy| policy.id.namespace == namespace)?.id
        }
        None if store.all::<Request>().is_empty() => {
            fleet.map(|fleet| &fleet.id).or(servers.iter().next().map(|server| &server.id))?
        }
        _ => return None,
    };
    let selector =
        fleet.map_or(json!({"gameServerState": "Ready"}), |fleet| json!({"matchLabels": {FLEET_LABEL: fleet.id.name}}));
    let yaml = [
        "apiVersion: allocation.agones.dev/v1\nkind: GameServerAllocation\nmetadata:\n",
        &field("name", &if namespace.is_some() { "routed-request" } else { "request" }),
        &field("namespace", &beside.namespace),
        "spec:\n",
        if namespace.is_some() { "  multiClusterSetting:\n    enabled: true\n" } else { "" },
        &field("selectors", &[selector]),
    ];
    Some(Addition { beside: Some(beside.clone()), yaml: yaml.concat() })
}

/// A Buffer of the Fleet's present size. None if it has an autoscaler.
pub fn sample_autoscaler(store: &Store, target: &Target, is_taken: impl Fn(&Target) -> bool) -> Option<Addition> {
    let families = resolve(store, &store.index(), &Scale::default(), &mut Findings::default()).families;
    let Family { fleet, .. } = families.iter().find(|family| target.is(&family.fleet.id) && family.scaler.is_none())?;
    let Identity { name, namespace, .. } = &*fleet.id;
    let mut names = [name.clone()].into_iter().chain(numbered(name, 2));
    let free = names.find(|name| !is_taken(&Target::new("FleetAutoscaler", namespace, name)))?;
    let size = fleet.replicas.value.clamp(1, 1000);
    let policy = format!(
        "  policy:\n    type: Buffer\n    buffer:\n      bufferSize: {size}\n      maxReplicas: {}\n",
        size * 100
    );
    let head = "apiVersion: autoscaling.agones.dev/v1\nkind: FleetAutoscaler\nmetadata:\n";
    let yaml =
        [head, &field("name", &free), &field("namespace", namespace), "spec:\n", &field("fleetName", name), &policy];
    Some(Addition { beside: Some(fleet.id.clone()), yaml: yaml.concat() })
}

fn field(key: &str, value: &impl Serialize) -> String {
    emit::field("  ", key, value)
}
