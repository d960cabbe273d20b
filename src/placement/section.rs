//! From the workloads to the Report's section.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::doubts::Doubts;
use super::group::{Displaced, Group, Stuck};
use super::outlook::{self, Runs};
use super::placing::{Placed, Setup, Watch};
use super::preemption::Priorities;
use super::report::{AfterLoss, Luck, PlacedNode, Placement, Renewal, Scheduling};
use super::what_if::Question;
use super::workloads::Workloads;
use super::{renewal, stuck, summary, traps};
use crate::answer::{Effort, Run};
use crate::base::OrderBy;
use crate::diagnostic::{Code, Findings};
use crate::kube::namespace::Namespace;
use crate::limits;
use crate::scheduler::{self, Binding, OverBudget, Snapshot, Standing, WorkBudget};

/// How far to look beyond the placement.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    PlacementOnly,
    Usual,
    /// Every question is asked about this entry, and none about the others.
    Opened(usize),
}

pub fn simulate(workloads: &Workloads, depth: Depth, run: &mut Run) -> Vec<Scheduling> {
    let entries = workloads.entries.iter();
    let mut section = entries
        .map(|entry| {
            let first = entry.replicas.iter().find(|replica| replica.own_pod.is_none());
            let pod = first.map_or(entry.plain_pod(), |replica| entry.pod(replica));
            Scheduling::new(&entry.workload, &pod.needs.request.resources, entry.is_refused(), entry.merge.clone())
        })
        .collect_vec();
    if !section.is_empty() {
        let setup = Setup::new(workloads);
        check_rules(&setup, run);
        if !workloads.pasted_nodes.by_name.is_empty() && section.iter().any(|entry| !entry.refused) {
            place(&setup, depth, &mut section, run);
        }
    }
    for entry in &mut section {
        entry.summary = summary::of(entry);
    }
    section
}

fn check_rules(setup: &Setup, run: &mut Run) {
    let budget = WorkBudget::new(limits::UNASKED_CHECKS);
    for entry in &setup.workloads.entries {
        for admitted in &entry.admitted {
            // These only warn, so the answers stand without them.
            _ = scheduler::check_rules(&admitted.pod, entry.merge.is_some(), &setup.index, &budget, &mut run.findings);
        }
        if budget.left() == 0 {
            let message = "The input is large, so from here on the pods' rules get no warnings.";
            run.findings.add(Code::NotWorkedOut, &entry.workload.id().site(), message);
            break;
        }
    }
    run.work.count(Effort::PlacementCheck, budget.spent());
}

fn place(setup: &Setup, depth: Depth, section: &mut [Scheduling], run: &mut Run) {
    let opened = if let Depth::Opened(at) = depth { Some(at) } else { None };
    let workloads = setup.workloads;
    let watch = Watch { only: opened, findings: &mut run.findings };
    let mut placed =
        setup.place(&workloads.added_nodes, &setup.draw, WorkBudget::new(limits::PLACEMENT_CHECKS), Some(watch));
    note_objects(setup, &placed, run);
    let renewals = renewal::of_changed(workloads, &mut placed).unwrap_or_else(|OverBudget| {
        placed.give_up();
        BTreeMap::new()
    });
    if let Some(at) = placed.stopped_at {
        let limit = format!("{} billion", limits::PLACEMENT_CHECKS / 1_000_000_000);
        let message = format!(
            "Placement is past its limit of {limit} checks. This workload is not placed, and others may not be."
        );
        run.findings.add(Code::Limit, &workloads.entries[at].workload.replicas.site, message);
    }

    let mut runs = Runs::new(setup, placed);
    let priorities = Priorities::new(workloads);
    let doubts = Doubts::new(&runs, &priorities, run);
    let Run { findings, work, .. } = run;
    let listing = Listing::new(runs.shown.snapshot.nodes.len(), section.len());
    for (at, group) in runs.shown.groups.iter() {
        section[at].replicas = group.wanted;
        section[at].unchecked = doubts.about(at, group, renewals.contains_key(&at));
        section[at].placement =
            Some(Placement { renewal: renewals.get(&at).map(renewed), ..placement(at, group, &runs, &listing) });
    }
    for (&at, displaced) in &renewals {
        stuck::check_renewed(&workloads.entries[at], displaced, findings);
    }
    work.count(Effort::PlacementCheck, runs.all().map(|placed| placed.snapshot.budget.spent()).sum());
    _ = check_placement(&mut runs.shown, findings);
    work.count(Effort::PlacementCheck, runs.shown.snapshot.budget.spent());

    if depth == Depth::PlacementOnly {
        return;
    }
    let is_small = runs.shown.size() <= limits::UNASKED_CLUSTER;
    let asked = &workloads.what_if.asked;
    let is_asked = |question: Question, at: usize| {
        let id = workloads.entries[at].workload.id();
        opened == Some(at) || asked.iter().any(|(own, scope)| *own == question && scope.admits(&id.namespace, &id.name))
    };
    let checks = |question: Question| {
        let is_asked = opened.is_some() || asked.iter().any(|(own, _)| *own == question);
        if is_asked { limits::PLACEMENT_CHECKS } else { limits::UNASKED_CHECKS }
    };
    let is_wanted = |question, at| is_asked(question, at) || (is_small && opened.is_none());
    let is_complete = runs.answer(is_wanted, checks, &priorities, section, run);
    let left_out = [
        (!is_small || !is_complete).then_some("updates, losses and advice wait until they are asked for"),
        listing.cut(),
    ];
    let left_out = left_out.into_iter().flatten().join(", and ");
    if !left_out.is_empty() {
        let site = runs.shown.snapshot.nodes[0].id.site();
        run.findings.add(Code::NotWorkedOut, &site, format!("This cluster is large, so {left_out}."));
    }
}

fn check_placement(Placed { snapshot, groups, .. }: &mut Placed, findings: &mut Findings) -> Result<(), OverBudget> {
    snapshot.budget = WorkBudget::new(limits::PLACEMENT_CHECKS);
    traps::check_nodes(snapshot, findings);
    for (at, group) in groups.iter() {
        let entry = &groups.entries[at];
        traps::check_landing(entry, group, snapshot, findings);
        stuck::check_pending(entry, group, snapshot, findings)?;
        if let Some(displaced) = groups.displaced(at) {
            stuck::check_displaced(entry, displaced, snapshot, findings)?;
        }
    }
    Ok(())
}

/// The Nodes, Namespaces and storage that the placement rests on.
fn note_objects(setup: &Setup, Placed { snapshot, groups, .. }: &Placed, run: &mut Run) {
    let Workloads { store, pasted_nodes, .. } = setup.workloads;
    run.uses(pasted_nodes.by_name.iter().map(|node| &*node.id));
    run.uses(store.all::<Namespace>().into_iter().map(|namespace| &*namespace.id));
    let pods = groups.iter().flat_map(|(_, group)| group.replicas.iter().map(|pods| pods.new).chain([group.further]));
    let mut has_claims = false;
    for info in pods.flat_map(|pod| snapshot.claims_of(pod)) {
        has_claims = true;
        run.uses(info.claim.map(|claim| &*claim.site.owner));
        run.uses(info.claim.and_then(|claim| setup.storage.class_of(claim)).map(|class| &*class.id));
        if let Binding::Bound(volume) = info.binding {
            run.uses([&*volume.id]);
        }
    }
    if has_claims {
        run.uses(setup.storage.free.iter().map(|volume| &*volume.id));
    }
}

/// How much of each list of nodes goes into the Report, which would otherwise grow with nodes times workloads.
struct Listing {
    has_empty_nodes: bool,
    has_all_names: bool,
}

impl Listing {
    const NAMES: usize = 10;

    fn new(nodes: usize, workloads: usize) -> Self {
        let size = nodes as u64 * workloads as u64;
        Self { has_empty_nodes: size <= limits::LISTED_EMPTY_NODES, has_all_names: size <= limits::LISTED_NAMES }
    }

    fn cut(&self) -> Option<&'static str> {
        (!self.has_all_names).then_some("`feasible` and `best` are cut short")
    }

    fn names(&self, nodes: &[usize], snapshot: &Snapshot) -> Vec<String> {
        let listed = nodes.iter().take(if self.has_all_names { usize::MAX } else { Self::NAMES });
        listed.map(|&node| snapshot.nodes[node].name().to_owned()).collect()
    }

    fn nodes(&self, group: &Group, feasible: &[usize], snapshot: &Snapshot) -> Vec<PlacedNode> {
        let mut replicas: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (earlier, node) in group.hosts.iter().enumerate().filter_map(|(earlier, &host)| Some((earlier, host?))) {
            replicas.entry(node).or_default().push(earlier + 1);
        }
        let is_feasible = |node: usize| feasible.binary_search(&node).is_ok();
        let mut listed = if self.has_empty_nodes {
            (0..snapshot.nodes.len()).collect_vec()
        } else {
            replicas.keys().copied().collect()
        };
        if listed.len() > limits::LISTED_NODES {
            listed.order_by_key(|&node| (!replicas.contains_key(&node), !is_feasible(node)));
            listed.truncate(limits::LISTED_NODES);
        }
        let describe = |node: usize| PlacedNode {
            name: snapshot.nodes[node].name().to_owned(),
            zone: snapshot.nodes[node].zone().map(str::to_owned),
            feasible: is_feasible(node),
            replicas: replicas.remove(&node).unwrap_or_default(),
        };
        listed.into_iter().map(describe).collect()
    }
}

fn placement(at: usize, group: &Group, runs: &Runs, listing: &Listing) -> Placement {
    let Placed { snapshot, groups, .. } = &runs.shown;
    let is_daemon_set = groups.entries[at].workload.is_daemon_set();
    let at_least = |least: Standing| group.standings.iter().positions(|&standing| standing >= least).collect_vec();
    let feasible =
        if is_daemon_set { group.hosts.iter().flatten().copied().collect() } else { at_least(Standing::Feasible) };
    let best = at_least(Standing::Best);
    let names = listing.names(&feasible, snapshot);
    let nodes = listing.nodes(group, &feasible, snapshot);
    let schedulable = group.hosts.iter().flatten().count();
    let stall = group.stuck.as_ref().map(|stuck| &stuck.stall);
    Placement {
        more_feasible: feasible.len() - names.len(),
        feasible: names,
        best: listing.names(&best, snapshot),
        tied: best.len(),
        schedulable,
        own_pods: group.own_count(),
        is_applied: groups.entries[at].is_applied(),
        pending: if stall.is_some() { group.wanted - schedulable } else { 0 },
        limit: stall.map(|stall| stall.cause.limit()),
        pending_reason: stall.map(|stall| stall.reason()),
        event: stall.and_then(|stall| stall.event()),
        more_nodes: snapshot.nodes.len() - nodes.len(),
        nodes,
        after_loss: groups.loss.as_ref().map(|_| after_loss(&runs.shown, at).unwrap_or_default()),
        renewal: None,
        luck: luck(runs, at),
        unchecked: Vec::new(),
        nodes_to_add: None,
        nodes_to_add_for_all: None,
        headroom: None,
        survivors: if is_daemon_set { Vec::new() } else { outlook::survivors(runs, at) },
        losses: None,
    }
}

fn after_loss(placed: &Placed, at: usize) -> Option<AfterLoss> {
    let displaced = placed.groups.displaced(at)?;
    let stall = displaced.stuck.as_ref().map(|Stuck { stall, .. }| stall);
    Some(AfterLoss {
        displaced: displaced.replicas,
        rescheduled: displaced.replicas - displaced.waiting,
        limit: stall.map(|stall| stall.cause.limit()),
        reason: stall.map(|stall| stall.reason()),
        event: stall.and_then(|stall| stall.event()),
    })
}

fn renewed(displaced: &Displaced) -> Renewal {
    let stall = displaced.stuck.as_ref().map(|Stuck { stall, .. }| stall);
    Renewal {
        replaced: displaced.replicas,
        waiting: displaced.waiting,
        limit: stall.map(|stall| stall.cause.limit()),
        reason: stall.map(|stall| stall.reason()),
        event: stall.and_then(|stall| stall.event()),
    }
}

fn luck(runs: &Runs, at: usize) -> Option<Luck> {
    let running =
        runs.all().filter_map(|placed| Some(placed.groups.get(at)?.nodes(&placed.snapshot).len())).collect_vec();
    let (&fewest, &most) = running.iter().minmax().into_option()?;
    (fewest < most).then_some(Luck { runs: running.len(), fewest, most })
}
