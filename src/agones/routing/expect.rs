//! What a Scenario may expect of a routing.

use std::fmt;

use super::report::{Routing, Surge};
use super::summary;
use crate::agones::expect::{GetsServer, REQUEST, Unserved, requests};
use crate::base::words;
use crate::feature::{Bounds, Expectation, Form, Observation, Scope};
use crate::manifest::{Keys, Prop, Shape, optional, required};

const CLUSTER: Prop = required("cluster", &Shape::Text).about("A policy's `clusterName`.");

pub const FORMS: &[Form<Routing>] = &[
    Form {
        field: optional(
            "share",
            &Shape::Object(Keys::Closed, &[CLUSTER, Bounds::AT_LEAST, Bounds::AT_MOST, REQUEST, Scope::NAMESPACE]),
        )
        .about("The share of requests that a cluster serves is within the bounds."),
        read: |field| {
            let cluster = field.get(CLUSTER.key).string();
            Ok(Box::new(Share { cluster, bounds: Bounds::read(field)?, scope: Scope::read(field, REQUEST) }))
        },
    },
    Unserved::form(),
    GetsServer::form(),
];

fn is_about(scope: &Scope, routing: &Routing) -> bool {
    scope.admits(&routing.namespace, routing.request.as_deref().unwrap_or_default())
}

/// Until a cluster runs out, capacity plays no part, and the exact odds say more than one run does.
fn short_surge(routing: &Routing) -> Option<&Surge> {
    routing.surge.as_ref().filter(|surge| surge.requests > 0 && surge.runs_out())
}

fn unserved(routing: &Routing, holds: impl Fn(f64) -> bool) -> Observation {
    let sampled = |surge: &Surge| surge.unserved as f64 / surge.requests as f64;
    let (share, actual) = match short_surge(routing).filter(|surge| sampled(surge) >= routing.unserved) {
        Some(surge) => {
            (sampled(surge), format!("in the rush, {}", summary::unserved_of(surge.unserved, surge.requests)))
        }
        None => (routing.unserved, format!("{} go unserved", words::precise_percent(routing.unserved))),
    };
    Observation::new(holds(share), actual).with_proviso(routing.proviso())
}

#[derive(Debug)]
struct Share {
    cluster: String,
    bounds: Bounds,
    scope: Scope,
}

impl Expectation<Routing> for Share {
    fn observe(&self, routing: &Routing) -> Option<Observation> {
        let (served, within) = match short_surge(routing) {
            Some(surge) => (surge.clusters.get(&self.cluster)?.served as f64 / surge.requests as f64, " of the rush"),
            None => (routing.clusters.get(&self.cluster)?.served, ""),
        };
        is_about(&self.scope, routing).then(|| {
            Observation::new(self.bounds.hold(served), format!("it serves {}{within}", words::precise_percent(served)))
                .with_proviso(routing.proviso())
        })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} serves {} of {}", words::name(&self.cluster), self.bounds, requests(&self.scope))
    }
}

impl Expectation<Routing> for Unserved {
    fn observe(&self, routing: &Routing) -> Option<Observation> {
        is_about(&self.scope, routing).then(|| unserved(routing, |share| self.bounds.hold(share)))
    }
}

impl Expectation<Routing> for GetsServer {
    fn observe(&self, routing: &Routing) -> Option<Observation> {
        (routing.request.is_some() && is_about(&self.0, routing)).then(|| unserved(routing, |share| share == 0.0))
    }
}
