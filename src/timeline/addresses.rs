//! A timeline knows a cluster by its name, and Agones by its endpoints. Where the two disagree, it plays another world.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::engine::{Stream, TimelineModel};
use crate::agones::routing::Destination;
use crate::answer::{Direction, Doubt};
use crate::base::words;
use crate::diagnostic::Code;

/// Each key begins with the namespace of the requests, since another's policies may well be another game's.
#[derive(Default)]
pub struct Addresses<'m> {
    /// For an endpoint and the namespace behind it, the first two names that policies give them.
    names: FxHashMap<[&'m str; 3], Vec<&'m str>>,
    /// For a cluster, the first two policies that have no endpoint in common.
    policies: FxHashMap<[&'m str; 2], Vec<&'m Destination>>,
}

fn are_apart(one: &Destination, other: &Destination) -> bool {
    !one.endpoints.iter().any(|endpoint| other.endpoints.contains(endpoint))
}

impl<'m> Addresses<'m> {
    pub fn new(model: &'m TimelineModel) -> Self {
        let mut addresses = Self::default();
        for stream in model.streams.iter() {
            let destinations = stream.stops.iter().flat_map(|stop| &stop.destination);
            for destination in destinations.filter(|own| !own.endpoints.is_empty()) {
                let known = addresses.policies.entry([&stream.namespace, &destination.name]).or_default();
                if known.len() < 2 && known.iter().all(|other| are_apart(destination, other)) {
                    known.push(destination);
                }
                for endpoint in &destination.endpoints {
                    let known =
                        addresses.names.entry([&stream.namespace, endpoint, &destination.namespace]).or_default();
                    if known.len() < 2 && !known.contains(&&*destination.name) {
                        known.push(&destination.name);
                    }
                }
            }
        }
        addresses
    }

    pub fn doubt(&self, stream: &Stream, destination: &Destination) -> Option<Doubt> {
        let Destination { name, endpoints, namespace, site, .. } = destination;
        let shared = endpoints.iter().find_map(|endpoint| {
            let names = self.names.get(&[&*stream.namespace, endpoint, namespace]).filter(|names| names.len() > 1)?;
            let names = words::and(names.iter().map(|name| words::name(name)));
            Some(format!("{names} have the same endpoint, {}", words::code(endpoint)))
        });
        let differing = || {
            let policies = self.policies.get(&[&*stream.namespace, name]).filter(|_| !endpoints.is_empty())?;
            let (one, other) = policies.iter().map(|own| words::code(&own.endpoints[0])).collect_tuple()?;
            Some(format!("one policy has {} at {one}, and another at {other}", words::name(name)))
        };
        Some(Doubt::new(Code::SharedEndpoint, Direction::Worse, site, shared.or_else(differing)?))
    }
}
