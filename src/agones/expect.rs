//! The expectations that several features answer.

use std::fmt;

use crate::answer::{Claim, Scope, ShareBounds};
use crate::base::words;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

pub const REQUEST: Prop = optional("request", &Shape::Text).about("Only the GameServerAllocation of this name.");

#[derive(Debug)]
pub struct GetsServer(pub Scope);

impl Claim for GetsServer {
    const FIELD: Prop = optional("getsServer", &Shape::Object(Keys::Closed, &[REQUEST, Scope::NAMESPACE]))
        .about("The request gets a server every time that it is sent.");

    fn read(field: &Field) -> Result<Self, Box<Diagnostic>> {
        Ok(Self(Scope::read(field, REQUEST)))
    }
}

impl fmt::Display for GetsServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} gets a server", self.0.name.as_deref().unwrap_or("every request"))
    }
}

#[derive(Debug)]
pub struct Unserved {
    pub bounds: ShareBounds,
    pub scope: Scope,
}

impl Claim for Unserved {
    const FIELD: Prop = optional(
        "unserved",
        &Shape::Object(Keys::Closed, &[ShareBounds::AT_LEAST, ShareBounds::AT_MOST, REQUEST, Scope::NAMESPACE]),
    )
    .about("The share of requests that no cluster serves is within the bounds.");

    fn read(field: &Field) -> Result<Self, Box<Diagnostic>> {
        Ok(Self { bounds: ShareBounds::read(field)?, scope: Scope::read(field, REQUEST) })
    }
}

impl fmt::Display for Unserved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} go unserved", self.bounds, requests(&self.scope))
    }
}

#[derive(Debug)]
pub struct Share {
    pub cluster: String,
    pub bounds: ShareBounds,
    pub scope: Scope,
}

impl Share {
    const CLUSTER: Prop = required("cluster", &Shape::Text).about("A policy's `clusterName`.");
}

impl Claim for Share {
    const FIELD: Prop = optional(
        "share",
        &Shape::Object(
            Keys::Closed,
            &[Self::CLUSTER, ShareBounds::AT_LEAST, ShareBounds::AT_MOST, REQUEST, Scope::NAMESPACE],
        ),
    )
    .about("The share of requests that a cluster serves is within the bounds.");

    fn read(field: &Field) -> Result<Self, Box<Diagnostic>> {
        let cluster = field.get(Self::CLUSTER.key).string();
        Ok(Self { cluster, bounds: ShareBounds::read(field)?, scope: Scope::read(field, REQUEST) })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} serves {} of {}", words::name(&self.cluster), self.bounds, requests(&self.scope))
    }
}

fn requests(scope: &Scope) -> String {
    scope.name.as_ref().map_or("requests".to_owned(), |name| format!("{name}'s requests"))
}
