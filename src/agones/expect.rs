//! The expectations that several features answer.

use std::fmt;

use crate::feature::{Bounds, Expectation, Feature, Form, Scope};
use crate::manifest::{Keys, Prop, Shape, optional};

pub const REQUEST: Prop = optional("request", &Shape::Text).about("Only the GameServerAllocation of this name.");

#[derive(Debug)]
pub struct GetsServer(pub Scope);

impl GetsServer {
    const FIELD: Prop = optional("getsServer", &Shape::Object(Keys::Closed, &[REQUEST, Scope::NAMESPACE]))
        .about("The request gets a server every time that it is sent.");

    pub const fn form<Entry: Feature>() -> Form<Entry>
    where
        Self: Expectation<Entry>,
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

    pub const fn form<Entry: Feature>() -> Form<Entry>
    where
        Self: Expectation<Entry>,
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

pub fn requests(scope: &Scope) -> String {
    scope.name.as_ref().map_or("requests".to_owned(), |name| format!("{name}'s requests"))
}
