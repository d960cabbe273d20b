//! From the workloads to the Report's section: the cluster is set up, the questions are put, and each row is built once.

use itertools::Itertools;

use super::doubts::{PlacementDoubts, omission};
use super::listing::Listing;
use super::questions::{Depth, PlacementAnswers, Script};
use super::report::Scheduling;
use super::update_row::PlayedUpdate;
use super::workloads::Workloads;
use super::{budgets, newly_blocked, placement_row, shortfall, summary, traps};
use crate::answer::{Effort, Run, Summary};
use crate::base::words;
use crate::cluster::{Cluster, Indexes, Inventory, Revision, WorkloadId, WorkloadInfo, WorkloadSource};
use crate::diagnostic::Code;
use crate::kube::csi_node::CsiNode;
use crate::kube::disruption_budget::DisruptionBudget;
use crate::kube::node::Node;
use crate::kube::service::Service;
use crate::limits;
use crate::scheduler::{self, Binding, WorkBudget};

/// With [`Depth::Trouble`], it has only the rows that are asked for.
pub fn simulate(workloads: &Workloads, depth: Depth, run: &mut Run) -> Vec<Scheduling> {
    let inventory = &workloads.inventory;
    if inventory.workloads.is_empty() && inventory.store.all::<DisruptionBudget>().is_empty() {
        return Vec::new();
    }
    let indexes = Indexes::new(inventory);
    if depth.has_findings() {
        check_rules(inventory, &indexes, run);
        budgets::check(workloads, &indexes, run);
    }
    let listed = inventory.workloads.iter().enumerate().filter(|(_, info)| depth.lists(info));
    let unplaced =
        |run: &mut Run| listed.clone().map(|(_, info)| finished(unplaced_row(info, workloads, run), &[])).collect();
    if inventory.nodes.by_name.is_empty() || inventory.workloads.iter().all(WorkloadInfo::is_refused) {
        return unplaced(run);
    }
    let mut cluster = Cluster::new(inventory, &indexes, WorkBudget::new(0));
    let Ok(answers) = PlacementAnswers::new(&mut cluster, Script::new(workloads), depth, run) else {
        report_limit(inventory, run);
        return unplaced(run);
    };
    let listing = Listing::new(&answers.nodes, inventory.workloads.len());
    if depth.has_findings() {
        note_objects(&cluster, &answers, run);
        newly_blocked::check(workloads, &indexes, &answers, run);
        check_answers(&cluster, &answers, &listing, run);
    }
    let doubts = PlacementDoubts::new(workloads, &cluster, &answers);
    let row = |(id, info): (WorkloadId, &WorkloadInfo)| match info.is_refused() {
        true => Scheduling::new(info, info.plain_pod()),
        false => placed_row(id, &inventory.workloads, &answers, &doubts, &listing),
    };
    let rows = listed.clone().map(row).map(|row| finished(row, &answers.nodes)).collect_vec();
    if depth.has_findings() {
        for ((_, info), _) in listed.zip(&rows).filter(|(_, row)| row.goes_down()) {
            let message = format!("{} has Ready pods now, and is left with none.", words::code(&info.id().name));
            run.findings.add(Code::NoReadyReplica, &info.id().site(), message);
        }
    }
    rows
}

fn finished(row: Scheduling, nodes: &[&Node]) -> Scheduling {
    let Summary { sentence, details } = summary::of(&row).and(summary::idle_spread(&row, nodes));
    Scheduling { summary: sentence, details, ..row }
}

/// Without Nodes, only what the API server has against every pod is known.
fn unplaced_row(info: &WorkloadInfo, workloads: &Workloads, run: &mut Run) -> Scheduling {
    let missing = info.workload.replicas.value.saturating_sub(info.own_pods.len());
    let makes_pods = info.id().uid.is_empty() && !info.is_refused() && (missing > 0 || info.workload.is_daemon_set());
    let refusal = info.admitted.iter().find_map(|admitted| admitted.refusal.as_ref()).filter(|_| makes_pods);
    if let Some(refusal) = refusal {
        shortfall::check_refused(info, missing.max(1), refusal, &mut run.findings);
    }
    Scheduling {
        refused: info.is_refused() || refusal.is_some(),
        unchecked: omission::doubts(info, workloads),
        ..Scheduling::new(info, info.plain_pod())
    }
}

fn placed_row<'a>(
    id: WorkloadId,
    workloads: &[WorkloadInfo<'a>],
    answers: &PlacementAnswers<'a>,
    doubts: &PlacementDoubts,
    listing: &Listing,
) -> Scheduling {
    let info = &workloads[id];
    let first_new = answers.replicas[id].iter().position(|replica| !replica.was_running);
    let pod = first_new.map_or(info.plain_pod(), |slot| info.blueprint(slot, Revision::Current).pod);
    let update = PlayedUpdate::of(id, info, answers);
    let renewal = update.as_ref().and_then(PlayedUpdate::renewal);
    Scheduling {
        replicas: info.workload.replicas.value.max(answers.shown().before_loss(id).replicas),
        unchecked: doubts.about(id),
        placement: Some(placement_row::placement(id, workloads, renewal, answers, listing)),
        update: update.as_ref().map(PlayedUpdate::row),
        ..Scheduling::new(info, pod)
    }
}

fn check_rules(inventory: &Inventory, indexes: &Indexes, run: &mut Run) {
    let budget = WorkBudget::new(limits::UNASKED_CHECKS);
    for info in inventory.workloads.iter().filter(|info| info.source != WorkloadSource::Pods) {
        for admitted in &info.admitted {
            // These only warn, so the answers stand without them.
            _ = scheduler::check_rules(&admitted.pod, info.merge.is_some(), &indexes.pods, &budget, &mut run.findings);
        }
        if budget.left() == 0 {
            let message = "The input is large, so from here on the pods' rules get no warnings.";
            run.findings.add(Code::NotWorkedOut, &info.id().site(), message);
            break;
        }
    }
    run.work.count(Effort::PlacementCheck, budget.spent());
}

/// At the workload with the most replicas.
fn report_limit(inventory: &Inventory, run: &mut Run) {
    if let Some(largest) = inventory.workloads.iter().rev().max_by_key(|info| info.placeable) {
        let limit = format!("{} billion", limits::PLACEMENT_CHECKS / 1_000_000_000);
        let message = format!("Placement is past its limit of {limit} checks, so no workload is placed.");
        run.findings.add(Code::Limit, &largest.workload.replicas.site, message);
    }
}

fn check_answers<'a>(
    cluster: &Cluster<'a>,
    answers: &PlacementAnswers<'a>,
    listing: &Listing,
    Run { findings, .. }: &mut Run,
) {
    traps::check_nodes(cluster.inventory.store, &answers.nodes, findings);
    for (id, info) in cluster.inventory.workloads.iter().enumerate().filter(|(_, info)| !info.is_refused()) {
        if info.source != WorkloadSource::Pods {
            findings.extend(&answers.first_replicas[id].findings);
        }
        traps::check_landing(id, cluster, answers, findings);
        shortfall::check(id, info, answers.shown(), findings);
        if let Some(update) = PlayedUpdate::of(id, info, answers) {
            update.check(findings);
        }
    }
    for Service { id, .. } in &answers.emptied_services {
        let message = format!("After the change, the Service {} selects no Ready pod.", words::code(&id.name));
        findings.add(Code::ServiceLosesPods, &id.site(), message);
    }
    let left_out =
        [answers.is_partial.then_some("updates, losses and advice wait until they are asked for"), listing.cut()];
    let left_out = left_out.into_iter().flatten().join(", and ");
    if !left_out.is_empty() {
        findings.add(Code::NotWorkedOut, &answers.nodes[0].id.site(), format!("This cluster is large, so {left_out}."));
    }
}

/// The Nodes, Namespaces and storage that the placement rests on.
fn note_objects(cluster: &Cluster, answers: &PlacementAnswers, run: &mut Run) {
    let (inventory, storage) = (cluster.inventory, &cluster.indexes.storage);
    run.uses(inventory.nodes.iter().map(|node| &*node.id));
    run.uses(inventory.admission.namespaces.values().map(|namespace| &*namespace.id));
    run.uses(inventory.store.all::<CsiNode>().into_iter().map(|own| &*own.id));
    for info in cluster.snapshot.claims.all() {
        run.uses(info.claim.map(|claim| &*claim.site.owner));
        run.uses(info.claim.and_then(|claim| storage.class_of(claim)).map(|class| &*class.id));
        if let Binding::Bound(volume) = info.binding {
            run.uses([&*volume.id]);
        }
    }
    if answers.first_replicas.iter().any(|first| !first.claims.is_empty()) {
        run.uses(storage.free.iter().map(|volume| &*volume.id));
    }
}
