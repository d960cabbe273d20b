//! What the page's choice of a namespace shows. `Edit::Namespace` makes the choice.

use itertools::Itertools;

use crate::apply::is_cluster_scoped;
use crate::base::{Ordered, apply, exchanged};
use crate::input::World;
use crate::kube::names;

#[apply(exchanged)]
#[derive(Default)]
pub struct Namespaces {
    /// The one that a Scenario gives to the manifests without one.
    pub current: Option<String>,
    /// Those that the input has, in order. Empty if every manifest names its own, so that the choice has no effect.
    pub offered: Vec<String>,
}

impl Namespaces {
    pub(super) fn of(world: &World) -> Self {
        let current = world.namespace.clone();
        if !world.written().any(|object| object.lacks_namespace) {
            return Self { current, offered: Vec::new() };
        }
        let named = world.identities().filter_map(|id| match &*id.kind {
            "Namespace" => Some(&id.name),
            kind => (!is_cluster_scoped(kind)).then_some(&id.namespace),
        });
        Self { current, offered: named.dedup().unique().ordered().cloned().collect() }
    }
}

/// Says why `name` is none that a namespace can have.
pub fn check_namespace(name: &str) -> Result<(), String> {
    if names::is_dns_label(name) { Ok(()) } else { Err(format!("it must {}", names::DNS_LABEL)) }
}
