//! What the scheduler keeps while the cluster settles.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::{Revision, WorkloadId, WorkloadInfo};
use crate::answer::Seed;
use crate::kube::pod::Pod;
use crate::scheduler::{Plugins, PodKey};

/// How many templates keep their prepared plugins.
const KEPT_PLUGINS: usize = 8;

#[derive(Default)]
pub struct SchedulingQueue<'a> {
    /// The pods to try. One may be listed twice.
    pub active: Vec<PodKey>,
    /// Those to try once the controllers have had their turn.
    pub later: Vec<PodKey>,
    /// The nodes that a pod has left since the waiting ones were last woken.
    pub freed: Vec<usize>,
    /// Whether a pod has since got a node, or stopped counting for a spread.
    pub has_arrival: bool,
    pub record: SchedulerLog,
    /// The pods that have preempted in this pass. Their victims are still there until it ends.
    pub nominations: Vec<Nomination>,
    /// Those of the pass before, each with the node that it tries first.
    pub nominated: FxHashMap<PodKey, usize>,
    /// The last used last.
    plugins: Vec<Plugins<'a>>,
    pub draws: Draws,
    pub sampler: Sampler,
}

/// What the scheduler has done since the cluster last settled.
#[derive(Default)]
pub struct SchedulerLog {
    /// The fewest feasible nodes that any pod has had, apart from DaemonSets'.
    pub narrowest_choice: Option<usize>,
    pub victims: Vec<Victim>,
    /// The workloads of which another draw could have preempted a pod.
    pub at_risk: FxHashSet<WorkloadId>,
    /// The first few such pods by name, each after the workload that could have.
    pub spared: Vec<(WorkloadId, String)>,
}

/// A pod that has a node's room reserved, and waits for its victims to go.
pub struct Nomination {
    pub key: PodKey,
    pub owner: WorkloadId,
    pub node: usize,
    pub victims: Vec<PodKey>,
}

/// A pod that is preempted.
#[derive(Clone)]
pub struct Victim {
    pub key: PodKey,
    /// As `namespace/name`.
    pub name: String,
    pub owner: Option<WorkloadId>,
    pub was_ready: bool,
    /// The workload whose pod takes its place.
    pub by: WorkloadId,
}

impl<'a> SchedulingQueue<'a> {
    /// For the next time that the cluster settles.
    pub fn clear(&mut self) {
        let sampler = Sampler { next: 0, ..std::mem::take(&mut self.sampler) };
        *self = Self { sampler, ..Self::default() };
    }

    pub fn take_plugins(&mut self, template: &Pod) -> Option<Plugins<'a>> {
        let at = self.plugins.iter().rposition(|plugins| std::ptr::eq(plugins.template, template))?;
        Some(self.plugins.remove(at))
    }

    pub fn keep_plugins(&mut self, plugins: Plugins<'a>) {
        if self.plugins.len() == KEPT_PLUGINS {
            self.plugins.remove(0);
        }
        self.plugins.push(plugins);
    }
}

/// Each workload has draws of its own, so that an edit to one does not reshuffle the others.
#[derive(Default)]
pub struct Draws(FxHashMap<WorkloadId, ChaCha8Rng>);

impl Draws {
    /// Those for an update owe nothing to the ones that placed its old pods.
    pub fn of(&mut self, id: WorkloadId, info: &WorkloadInfo, revision: Revision, seed: Seed) -> &mut ChaCha8Rng {
        self.0.entry(id).or_insert_with(|| {
            let name = info.id().qualified_name() + info.workload.component.as_deref().unwrap_or_default();
            let mut rng = ChaCha8Rng::seed_from_u64(seed.0 as u64);
            rng.set_stream(
                name.bytes().fold(0, |stream: u64, byte| stream.wrapping_mul(257).wrapping_add(byte.into())),
            );
            rng.set_word_pos(u128::from(revision == Revision::Next) << 40);
            rng
        })
    }
}

/// Goes round the nodes in a mixed order, and starts each search where the last one stopped.
#[derive(Default)]
pub struct Sampler {
    order: Vec<usize>,
    /// The one that mixed them.
    seed: Seed,
    next: usize,
}

impl Sampler {
    /// Each of that many `nodes` once.
    pub fn round(&mut self, nodes: usize, seed: Seed) -> impl Iterator<Item = usize> {
        if self.order.len() != nodes || self.seed != seed {
            self.seed = seed;
            self.order = (0..nodes).collect();
            self.order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed.0 as u64));
        }
        (0..nodes).map(move |_| {
            self.next = if self.next + 1 < nodes { self.next + 1 } else { 0 };
            self.order[self.next]
        })
    }
}
