//! The game servers among a node's pods, and the matches that they hold.

use rustc_hash::FxHashMap;

use super::report::ServerCount;
use crate::agones::server::GameServer;
use crate::cluster::{Cluster, PodOrigin};
use crate::kube::pod::Pod;
use crate::scheduler::PodKey;
use crate::store::Store;

/// Whether each pasted GameServer is Allocated, by its namespace and name.
pub struct AllocatedServers<'a>(FxHashMap<[&'a str; 2], bool>);

pub fn is_game_server(pod: &Pod) -> bool {
    pod.labels.text("agones.dev/role") == Some("gameserver")
}

impl<'a> AllocatedServers<'a> {
    pub fn new(store: &'a Store) -> Self {
        let with_state = store.all::<GameServer>().into_iter().filter(|server| !server.status.state.is_empty());
        Self(with_state.map(|own| ([&*own.id.namespace, own.name()], own.status.state == "Allocated")).collect())
    }

    /// The pods from `first_new` on replace evicted ones, and have had no match yet.
    pub fn count(&self, cluster: &Cluster<'a>, pods: impl Iterator<Item = PodKey>, first_new: PodKey) -> ServerCount {
        let mut count = ServerCount::default();
        for key in pods.filter(|&key| is_game_server(cluster.snapshot.pod(key).pod)) {
            let has_match = match cluster.pod(key).origin {
                PodOrigin::Pasted(live) => {
                    let name = live.owner.as_ref().map_or(&live.id().name, |owner| &owner.name);
                    self.0.get(&[&*live.id().namespace, name]).copied()
                }
                PodOrigin::Made(_) => (key >= first_new).then_some(false),
            };
            count.servers += 1;
            count.matches += usize::from(has_match == Some(true));
            count.unknown += usize::from(has_match.is_none());
        }
        count
    }
}
