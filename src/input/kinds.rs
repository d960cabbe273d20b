//! Hands each document to the reader of its kind.

use std::sync::Arc;

use crate::agones::admission;
use crate::agones::allocation::Request;
use crate::agones::group::Group;
use crate::agones::routing::{Policy, RoutedRequest, Secret};
use crate::agones::server::GameServer;
use crate::base::source::Identity;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::federation::Federated;
use crate::kube::meta;
use crate::manifest::{Document, has_placeholder};
use crate::scenario::{self, Scenario};
use crate::scheduling;

#[derive(Debug)]
pub struct Object {
    pub id: Arc<Identity>,
    pub group: String,
    /// Whether applying it replaces an earlier object of the same name.
    pub is_stored: bool,
    /// Empty for an object that is refused, or of an unrelated kind.
    pub parts: Vec<Part>,
}

/// What one part of the simulation takes from an object.
#[derive(Debug)]
pub enum Part {
    Scenario(Box<Scenario>),
    Policy(Box<Policy>),
    RoutedRequest(Box<RoutedRequest>),
    Secret(Secret),
    Request(Box<Request>),
    Server(Box<GameServer>),
    Group(Box<Group>),
    Scheduling(scheduling::Part),
    Federated(Box<Federated>),
}

/// The kinds of Agones and of allocsim, under the one `apiVersion` that serves each.
pub const SERVED: [(&str, &str); 7] = [
    ("GameServerAllocationPolicy", "multicluster.agones.dev/v1"),
    ("GameServerAllocation", "allocation.agones.dev/v1"),
    ("GameServer", "agones.dev/v1"),
    ("GameServerSet", "agones.dev/v1"),
    ("Fleet", "agones.dev/v1"),
    ("FleetAutoscaler", "autoscaling.agones.dev/v1"),
    ("Scenario", scenario::API_VERSION),
];

pub fn read(document: &Document, findings: &mut Findings) -> Object {
    let (root, id) = (&document.root, document.root.owner);
    let group = document.api_version.split_once('/').map_or("", |(group, _)| group);
    let errors = findings.errors();
    let mut parts = Vec::new();
    match (group, id.kind.as_str()) {
        _ if !check_served(document, group, findings) => {}
        ("allocsim", _) => {
            let parts = vec![Part::Scenario(Box::new(Scenario::read(root, findings)))];
            return Object { id: id.clone(), group: group.to_owned(), is_stored: true, parts };
        }
        ("multicluster.agones.dev", _) => {
            meta::check(document, findings);
            parts.push(Part::Policy(Box::new(Policy::read(root, findings))));
        }
        ("allocation.agones.dev", _) => {
            let request = Request::read(root, findings);
            let routed = RoutedRequest::read(root, findings);
            parts.push(
                routed.map_or_else(|| Part::Request(Box::new(request)), |routed| Part::RoutedRequest(Box::new(routed))),
            );
        }
        ("agones.dev", "GameServer") => {
            meta::check(document, findings);
            admission::check_server(root, findings);
            parts.push(Part::Server(Box::new(GameServer::read(root))));
        }
        ("agones.dev", "GameServerSet") => {
            meta::check(document, findings);
            admission::check_set(root, findings);
            parts.push(Part::Group(Box::new(Group::read(root))));
        }
        ("agones.dev", "Fleet") => {
            meta::check(document, findings);
            admission::check_fleet(root, findings);
            parts.push(Part::Scheduling(scheduling::Part::Workload(Box::new(scheduling::fleet_workload(
                root, findings,
            )))));
            parts.push(Part::Group(Box::new(Group::read(root))));
        }
        ("", "Secret") => {
            // Only its name is matched, and a placeholder there matches nothing.
            if has_placeholder(&id.qualified_name()) {
                meta::check(document, findings);
            }
            parts.push(Part::Secret(Secret::read(root)));
        }
        ("apps" | "extensions", "Deployment" | "ReplicaSet") => {
            parts.extend(scheduling::Part::read(document, group, findings).map(Part::Scheduling));
            parts.push(Part::Federated(Box::new(Federated::read(root, findings))));
        }
        _ => parts.extend(scheduling::Part::read(document, group, findings).map(Part::Scheduling)),
    }
    if findings.errors() > errors {
        parts.clear();
    }
    parts.shrink_to_fit();
    let is_stored = !parts.is_empty() && group != "allocation.agones.dev" && root.get("metadata").get("name").is_set();
    Object { id: id.clone(), group: group.to_owned(), is_stored, parts }
}

/// Other projects have a `Fleet` too, so a kind's name alone proves nothing.
fn check_served(document: &Document, group: &str, findings: &mut Findings) -> bool {
    let (root, kind) = (&document.root, document.root.owner.kind.as_str());
    let current = SERVED.iter().find(|(served, _)| *served == kind).map(|(_, api_version)| *api_version);
    let is_ours = group == "allocsim"
        || group.ends_with("agones.dev")
        || (group == "apps.kubeblocks.io" && kind != "Cluster" && words::closest(kind, ["Cluster"]).is_some())
        || current.is_some_and(|current| {
            group.is_empty() || group.contains("agones") || words::closest(document.api_version, [current]).is_some()
        });
    match current {
        _ if !is_ours || current == Some(document.api_version) => return true,
        Some(current) => {
            let field = root.get("apiVersion");
            let message =
                format!("No {kind} is served under {}. Today it is `{current}`.", words::code(document.api_version));
            findings.push(field.fix_value(field.error(Code::UnservedVersion, message), current));
            Policy::check_retired_endpoint(root, findings);
        }
        None => {
            let field = root.get("kind");
            let meant = words::closest(kind, SERVED.iter().map(|&(served, _)| served).chain(["Cluster"]));
            let message = format!(
                "{} has no kind {}.{}",
                words::code(document.api_version),
                words::code(kind),
                words::suggestion(kind, meant)
            );
            let error = field.error(Code::UnservedVersion, message);
            findings.push(field.fix_slip(error, meant));
        }
    }
    false
}
