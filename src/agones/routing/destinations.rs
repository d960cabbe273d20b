//! Whether a policy leads where the odds take it to: to a cluster of its own, which has servers for the request.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::policy::{Policy, RoutedRequest};
use crate::agones::autoscaler::Autoscaler;
use crate::agones::fleet::FleetOrSet;
use crate::answer::{Direction, Doubt};
use crate::base::words;
use crate::diagnostic::Code;
use crate::limits;
use crate::store::Store;

/// The pasted Fleets, which are taken to be those of every cluster.
pub struct Fleets<'a> {
    by_namespace: FxHashMap<&'a str, Vec<&'a FleetOrSet>>,
    /// By namespace and name.
    autoscaled: FxHashSet<[&'a str; 2]>,
}

impl<'a> Fleets<'a> {
    pub fn new(store: &'a Store) -> Self {
        let fleets = store.all::<FleetOrSet>().into_iter().filter(|group| group.is_fleet());
        let fleet_of = |scaler: &'a Autoscaler| [&*scaler.id.namespace, &scaler.fleet_name.value];
        Self {
            by_namespace: fleets.into_group_map_by(|fleet| &*fleet.id.namespace).into_iter().collect(),
            autoscaled: store.all().into_iter().map(fleet_of).collect(),
        }
    }

    /// The namespaces of `policies` in which no Fleet makes a server that the request takes. An input without Fleets
    /// there, or beside the request, says nothing about them.
    pub fn unserved<'p>(&self, request: &RoutedRequest, policies: &[&'p Policy]) -> FxHashSet<&'p str> {
        // What is in `default` may be applied to any namespace.
        let home = &*request.id.namespace;
        let has_fleets_at_home = home != "default" && self.by_namespace.contains_key(home);
        let serves = |fleet: &&FleetOrSet| {
            (fleet.replicas.value > 0 || self.autoscaled.contains(&[&*fleet.id.namespace, &fleet.id.name]))
                && fleet.makes_server_for(&request.servers)
        };
        let is_unserved = |namespace: &&str| match self.by_namespace.get(namespace) {
            Some(fleets) => !fleets.iter().take(limits::MATCHMAKERS).any(serves),
            None => has_fleets_at_home,
        };
        policies.iter().map(|policy| policy.target_namespace()).unique().filter(is_unserved).collect()
    }
}

pub fn without_servers(policy: &Policy) -> Doubt {
    let namespace = words::code(policy.target_namespace());
    let text = format!("no pasted Fleet in {namespace} makes a server that the request takes");
    Doubt::new(Code::LoadGoesElsewhere, Direction::Worse, &policy.connection.site, text)
}

/// Each cluster that has an endpoint in common with others, with the first of them. Clusters go by their index in `policies`.
/// A sketch leaves all endpoints out, so one without any has a twin only if that `can_fail`.
pub fn twins(policies: &[Option<&Policy>], can_fail: impl Fn(usize) -> bool) -> FxHashMap<usize, usize> {
    let mut places: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (cluster, policy) in policies.iter().enumerate().filter_map(|(cluster, policy)| Some((cluster, (*policy)?))) {
        let local = (!policy.is_remote()).then_some(None);
        for address in policy.addresses().unique().map(Some).chain(local) {
            places.entry((address, policy.target_namespace())).or_default().push(cluster);
        }
    }
    let mut twins = FxHashMap::default();
    for ((address, _), clusters) in places {
        let candidates = clusters.iter().copied().filter(|&other| address.is_some() || can_fail(other));
        for &cluster in &clusters {
            if let Some(twin) = candidates.clone().find(|&other| other != cluster) {
                twins.entry(cluster).and_modify(|first| *first = twin.min(*first)).or_insert(twin);
            }
        }
    }
    twins
}

pub fn shared_endpoint(policy: &Policy, other: &str) -> Doubt {
    let how = if policy.is_remote() { "share an endpoint" } else { "have no endpoints, and so are one cluster" };
    let text = format!("{} and {} {how}", words::name(policy.cluster()), words::name(other));
    Doubt::new(Code::SharedEndpoint, Direction::Worse, &policy.connection.site, text)
}

pub fn local_standby(policy: &Policy) -> Doubt {
    let [name, cluster] = [&policy.id.name, policy.cluster()].map(words::name);
    let text =
        format!("the policy {name} lacks the endpoints that another has for {cluster}, so it may never get there");
    Doubt::new(Code::SharedEndpoint, Direction::Worse, &policy.connection.site, text)
}
