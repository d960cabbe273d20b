//! The readers of Agones' kinds. Each checks an object as the cluster would, and adds what the features take from it.

pub use super::admission::schema::{FLEET, GAME_SERVER, GAME_SERVER_SET};
pub use super::allocation::REQUEST;
pub use super::autoscaler::AUTOSCALER;
pub use super::routing::POLICY;

use super::admission;
use super::allocation::{ForwardedRequest, Request};
use super::autoscaler::{self, Autoscaler};
use super::fleet::{self, FleetOrSet};
use super::routing::{Policy, RoutedRequest, Secret};
use super::server::{DEV_ADDRESS_ANNOTATION, ERRORED_AT_ANNOTATION, GameServer};
use super::servers::{FLEET_LABEL, SET_LABEL};
use crate::diagnostic::Findings;
use crate::kube::meta;
use crate::manifest::{Document, Prop, Shape, has_placeholder, optional};
use crate::store::Parts;

pub const OWNER_LABELS: [Prop; 2] = [
    optional(FLEET_LABEL, &Shape::Text).about("The Fleet that it belongs to."),
    optional(SET_LABEL, &Shape::Text).about("The GameServerSet that it belongs to."),
];

pub const DEV_ADDRESS: Prop = optional(DEV_ADDRESS_ANNOTATION, &Shape::Text)
    .about("The IP address of a development server, which gets no pod and is Ready at once.");

pub const ERRORED_AT: Prop = optional(ERRORED_AT_ANNOTATION, &Shape::Text)
    .about("When it went into `Error`, a little after which its set deletes it.");

pub fn policy(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    parts.add(Policy::read(&document.root, findings));
}

/// A policy of 2019 needs more than a new `apiVersion`.
pub fn retired_policy(document: &Document, findings: &mut Findings) {
    Policy::check_retired_endpoint(&document.root, findings);
}

pub fn request(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    let request = Request::read(&document.root, findings);
    match RoutedRequest::read(&document.root, &request.selectors, findings) {
        Some(routed) => {
            parts.add(routed);
            parts.add(ForwardedRequest(request));
        }
        None => parts.add(request),
    }
}

pub fn server(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    admission::check_server(&document.root, findings);
    admission::check_list_capacities(document, findings);
    parts.add(GameServer::read(&document.root));
    if let Some(workload) = fleet::lone_workload(&document.root) {
        parts.add(workload);
    }
}

pub fn set(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    admission::check_set(&document.root, findings);
    admission::check_list_capacities(document, findings);
    parts.add(FleetOrSet::read(&document.root));
}

pub fn fleet(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    admission::check_fleet(&document.root, findings);
    admission::check_list_capacities(document, findings);
    parts.add(fleet::workload(&document.root));
    if let Some(unfit) = fleet::UnfitForAutopilot::read(&document.root) {
        parts.add(unfit);
    }
    parts.add(FleetOrSet::read(&document.root));
}

pub fn autoscaler(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    autoscaler::check(&document.root, findings);
    parts.add(Autoscaler::read(&document.root, findings));
}

pub fn secret(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    // Only its name is matched, and a placeholder there matches nothing.
    if has_placeholder(&document.root.owner.qualified_name()) {
        meta::check(document, findings);
    }
    parts.add(Secret::read(&document.root));
}
