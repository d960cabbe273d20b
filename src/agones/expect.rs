//! The expectation that both routing and allocation answer.

use std::fmt;

use crate::feature::{Expectation, Feature, Form, Scope};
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
