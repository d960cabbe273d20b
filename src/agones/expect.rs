//! The expectations that several features answer.

use std::fmt;

use crate::answer::{Bounds, Expectation, Form, Scope};
use crate::base::words;
use crate::manifest::{Keys, Prop, Shape, optional, required};

pub const REQUEST: Prop = optional("request", &Shape::Text).about("Only the GameServerAllocation of this name.");

#[derive(Debug)]
pub struct GetsServer(pub Scope);

impl GetsServer {
    const FIELD: Prop = optional("getsServer", &Shape::Object(Keys::Closed, &[REQUEST, Scope::NAMESPACE]))
        .about("The request gets a server every time that it is sent.");

    pub const fn form<WhatIf, Entry>() -> Form<WhatIf, Entry>
    where
        Self: Expectation<WhatIf, Entry>,
    {
        Form { field: Self::FIELD, read: |field| Ok(Box::new(Self(Scope::read(field, REQUEST)))) }
    }
}

impl fmt::Display for GetsServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} gets a server", self.0.name.as_deref().unwrap_or("every request"))
    }
}

#[derive(Debug)]
pub struct Unserved {
    pub bounds: Bounds,
    pub scope: Scope,
}

impl Unserved {
    const FIELD: Prop = optional(
        "unserved",
        &Shape::Object(Keys::Closed, &[Bounds::AT_LEAST, Bounds::AT_MOST, REQUEST, Scope::NAMESPACE]),
    )
    .about("The share of requests that no cluster serves is within the bounds.");

    pub const fn form<WhatIf, Entry>() -> Form<WhatIf, Entry>
    where
        Self: Expectation<WhatIf, Entry>,
    {
        Form {
            field: Self::FIELD,
            read: |field| Ok(Box::new(Self { bounds: Bounds::read(field)?, scope: Scope::read(field, REQUEST) })),
        }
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
    pub bounds: Bounds,
    pub scope: Scope,
}

impl Share {
    const CLUSTER: Prop = required("cluster", &Shape::Text).about("A policy's `clusterName`.");
    const FIELD: Prop = optional(
        "share",
        &Shape::Object(Keys::Closed, &[Self::CLUSTER, Bounds::AT_LEAST, Bounds::AT_MOST, REQUEST, Scope::NAMESPACE]),
    )
    .about("The share of requests that a cluster serves is within the bounds.");

    pub const fn form<WhatIf, Entry>() -> Form<WhatIf, Entry>
    where
        Self: Expectation<WhatIf, Entry>,
    {
        Form {
            field: Self::FIELD,
            read: |field| {
                let cluster = field.get(Self::CLUSTER.key).string();
                Ok(Box::new(Self { cluster, bounds: Bounds::read(field)?, scope: Scope::read(field, REQUEST) }))
            },
        }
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
