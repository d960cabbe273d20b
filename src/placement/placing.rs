//! One run of the scheduler over all workloads: DaemonSets first, then the rest in the draw's order, then the retries.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::draws::Draw;
use super::entry::Entry;
use super::group::{Group, Groups, ReplicaPods};
use super::workloads::Workloads;
use crate::diagnostic::Findings;
use crate::kube::namespace::Namespace;
use crate::kube::node::Node;
use crate::limits;
use crate::scheduler::{self, Indexed, OverBudget, PodIndex, PodKey, Queue, Snapshot, StorageIndex, WorkBudget};

/// What every run over the same workloads shares.
pub struct Setup<'a> {
    pub workloads: &'a Workloads<'a>,
    pub index: PodIndex<'a>,
    pub storage: StorageIndex<'a>,
    /// That of the run that is shown.
    pub draw: Draw,
}

pub struct Placed<'a> {
    pub snapshot: Snapshot<'a>,
    pub groups: Groups<'a>,
    /// The entry at which the work ran out.
    pub stopped_at: Option<usize>,
    /// The checks that it took.
    pub cost: u64,
}

/// The entries whose first replica is looked at closely, for its feasible nodes and its traps.
pub struct Watch<'w> {
    /// None for all of them.
    pub only: Option<usize>,
    pub findings: &'w mut Findings,
}

impl<'a> Setup<'a> {
    pub fn new(workloads: &'a Workloads<'a>) -> Self {
        let running = workloads.running.iter().map(|pod| Indexed { pod: &pod.bound.pod, workload: pod.entry });
        let entries = workloads.entries.iter().enumerate();
        let templates =
            entries.flat_map(|(at, entry)| entry.pods().map(move |pod| Indexed { pod, workload: Some(at) }));
        Self {
            workloads,
            index: PodIndex::new(running.chain(templates).collect(), &workloads.store.all::<Namespace>()),
            storage: StorageIndex::new(workloads.store),
            draw: Draw::in_input_order(&workloads.entries, workloads.what_if.seed),
        }
    }

    /// Places all replicas on the pasted Nodes and `added`, and then loses those that the Scenario names.
    pub fn place(&'a self, added: &'a [Node], draw: &Draw, budget: WorkBudget, watch: Option<Watch>) -> Placed<'a> {
        let Workloads { entries, running, what_if, .. } = self.workloads;
        let allowed = budget.left();
        let mut snapshot = Snapshot::new(self.workloads.nodes(added), &self.index, &self.storage, budget);
        let own_keys = running.iter().map(|pod| snapshot.add_running(&pod.bound.pod, &pod.bound.node)).collect_vec();
        self.add_daemons(added, &mut snapshot);

        let mut placed = Placed { snapshot, groups: Groups::new(entries, draw.seed), stopped_at: None, cost: 0 };
        let queues = placed.try_all(draw, &own_keys, watch);
        placed.retry(queues);
        placed.groups.note_hosts(&placed.snapshot);
        if what_if.nodes.loses_any() {
            let lost = placed.snapshot.nodes.iter().positions(|node| what_if.nodes.loses(node)).collect_vec();
            placed.lose(&lost);
        }
        let kept = (running.len() * WorkBudget::KEEPING) as u64;
        Placed { cost: kept + allowed - placed.snapshot.budget.left(), ..placed }
    }

    /// Whether another draw could give another outcome than `placed`.
    pub fn has_luck(&self, placed: &Placed) -> bool {
        placed.is_tight() || self.draw.order.len() > 1
    }

    /// The further draws that are worth making.
    pub fn other_draws(&self, placed: &Placed) -> Vec<Draw> {
        let is_small = placed.size() <= limits::REDRAWN_CLUSTER;
        let is_affordable = placed.cost <= limits::REDRAWN_CHECKS || self.workloads.what_if.is_guarded;
        let is_worth_it = is_small || (is_affordable && self.has_luck(placed));
        if is_worth_it { self.draw.others(&self.workloads.entries, is_small) } else { Vec::new() }
    }

    /// A new node runs what every node does. Where the DaemonSet is not pasted, the original's Pods stand for that.
    fn add_daemons(&self, added: &'a [Node], snapshot: &mut Snapshot<'a>) {
        if added.is_empty() {
            return;
        }
        let daemons = self.workloads.running.iter().filter(|own| own.entry.is_none()).map(|own| own.bound);
        let by_node =
            daemons.filter(|own| own.pod.is_daemon && !own.pod.is_terminating).into_group_map_by(|own| &own.node);
        for node in added {
            let daemons = node.copy_of.as_ref().and_then(|original| by_node.get(original)).into_iter().flatten();
            for daemon in daemons {
                // The next step meets the empty budget too, and stops there.
                let Ok(()) = snapshot.budget.spend(16, WorkBudget::KEEPING) else { return };
                snapshot.add_running(&daemon.pod, node.name());
            }
        }
    }
}

fn create_group<'a>(
    entry: &'a Entry,
    own_keys: &[PodKey],
    snapshot: &mut Snapshot<'a>,
) -> Result<Group<'a>, OverBudget> {
    let plain = entry.plain_pod();
    let further =
        snapshot.create(plain, &entry.further_names().next().unwrap_or_default(), entry.claim_templates(0), None);
    if entry.workload.is_daemon_set() {
        let replicas = create_daemons(entry, own_keys, snapshot)?;
        return Ok(Group::new(replicas.len(), replicas, further));
    }
    snapshot.budget.spend(entry.replicas.len(), WorkBudget::KEEPING)?;
    let mut replicas = Vec::new();
    for replica in &entry.replicas {
        let new = snapshot.create(entry.pod(replica), &replica.name, entry.claim_templates(replica.template), None);
        let own = replica.own_pod.map(|pod| own_keys[pod]);
        // A running Pod has its volumes, pasted or not.
        if let Some(node) = own.and_then(|own| snapshot.pod(own).node) {
            snapshot.bind_claims(new, node);
        }
        replicas.push(ReplicaPods { own, new });
    }
    Ok(Group::new(entry.workload.replicas.value, replicas, further))
}

/// One for each node whose labels and taints admit it.
fn create_daemons<'a>(
    entry: &'a Entry,
    own_keys: &[PodKey],
    snapshot: &mut Snapshot<'a>,
) -> Result<Vec<ReplicaPods>, OverBudget> {
    let pod = entry.plain_pod();
    snapshot.budget.spend(snapshot.nodes.len(), (1 + pod.needs.claims.len()) * 16 * WorkBudget::KEEPING)?;
    let own = entry.own_pods.iter().map(|&pod| own_keys[pod]);
    let by_node: FxHashMap<Option<usize>, PodKey> = own.map(|key| (snapshot.pod(key).node, key)).collect();
    let matches = snapshot.matches(pod)?;
    let nodes = matches.iter().positions(|node| node.is_selected && node.is_tolerated);
    Ok(nodes
        .map(|node| ReplicaPods {
            own: by_node.get(&Some(node)).copied(),
            new: snapshot.create(pod, "", &[], Some(node)),
        })
        .collect())
}

fn inspect<'a>(
    entry: &Entry,
    group: &mut Group<'a>,
    snapshot: &mut Snapshot<'a>,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    if !entry.workload.is_daemon_set() {
        let cycle = scheduler::cycle(snapshot, group.first())?;
        let round = cycle.round()?;
        scheduler::check_start(&cycle, &round, group.replicas.len() - group.own_count(), findings)?;
        group.standings = scheduler::standings(&round, cycle.nodes().len());
    }
    Ok(())
}

impl<'a> Placed<'a> {
    /// Tries every replica once. Returns the queues in which some still wait, each after its entry.
    fn try_all(&mut self, draw: &Draw, own_keys: &[PodKey], mut watch: Option<Watch>) -> Vec<(usize, Queue<'a>)> {
        let entries = self.groups.entries;
        let mut queues = Vec::new();
        for at in draw.sequence(entries).into_iter().filter(|&at| !entries[at].is_refused()) {
            let watch = watch.as_mut().filter(|watch| watch.only.is_none_or(|only| only == at));
            match self.try_entry(at, own_keys, watch) {
                Ok(queue) if queue.waiting.is_empty() => {}
                Ok(queue) => queues.push((at, queue)),
                Err(OverBudget) => {
                    self.stopped_at = Some(at);
                    break;
                }
            }
        }
        queues
    }

    fn try_entry(
        &mut self,
        at: usize,
        own_keys: &[PodKey],
        watch: Option<&mut Watch>,
    ) -> Result<Queue<'a>, OverBudget> {
        let Self { snapshot, groups, .. } = self;
        let entry = &groups.entries[at];
        let mut group = create_group(entry, own_keys, snapshot)?;
        if let Some(watch) = watch {
            inspect(entry, &mut group, snapshot, watch.findings)?;
        }
        let mut queue = groups.queue(at, group.replicas.iter().filter(|pods| pods.own.is_none()).map(|pods| pods.new));
        queue.try_each(snapshot)?;
        groups.insert(at, group);
        Ok(queue)
    }

    /// If the work runs out first, an entry whose replicas still wait gets no answer.
    fn retry(&mut self, mut queues: Vec<(usize, Queue<'a>)>) {
        let is_settled = self.stopped_at.is_none()
            && scheduler::drain(queues.iter_mut().map(|(_, queue)| queue), &mut self.snapshot).is_ok();
        for (at, queue) in queues {
            if is_settled {
                self.groups.settle(at, queue);
            } else {
                self.stopped_at.get_or_insert(at);
                self.groups.remove(at);
            }
        }
    }

    /// Whether some replica had so few nodes left that other draws might have left it none, or one more.
    fn is_tight(&self) -> bool {
        self.snapshot.nodes.len() > 1 && self.snapshot.narrowest_choice <= limits::NARROW_CHOICE
    }

    /// Nodes times replicas.
    pub fn size(&self) -> u64 {
        let replicas: usize = self.groups.iter().map(|(_, group)| group.replicas.len().max(1)).sum();
        self.snapshot.nodes.len() as u64 * replicas as u64
    }

    fn lose(&mut self, nodes: &[usize]) {
        match self.groups.displace(&mut self.snapshot, nodes) {
            Ok(loss) => self.groups.loss = Some(loss),
            Err(OverBudget) => self.give_up(),
        }
    }

    /// The work ran out in something that bears on every entry.
    pub fn give_up(&mut self) {
        self.stopped_at.get_or_insert(0);
        self.groups.clear();
    }
}
