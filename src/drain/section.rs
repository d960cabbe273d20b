//! From the input to the Report's section: the plan is played, its fixes and its doubts are found, and each row is built.

use itertools::Itertools;

use super::doubts::DrainDoubts;
use super::game_servers::AllocatedServers;
use super::plan::DrainSetup;
use super::report::{Drain, DrainOutcome, DrainPlan};
use super::runs::Runs;
use super::{findings, fixes, rows, scale_down, summary};
use crate::answer::{Direction, Doubt, Run, Summary};
use crate::base::Map;
use crate::cluster::{Cluster, Indexes};
use crate::diagnostic::Code;
use crate::kube::disruption_budget::DisruptionBudget;
use crate::kube::live_pod::LivePod;
use crate::kube::node::{Node, Nodes};
use crate::kube::node_autoscaler::NodeAutoscaler;
use crate::kube::priority::PriorityClass;
use crate::kubeblocks::Operator;
use crate::limits;
use crate::placement::doubts::PlacementDoubts;
use crate::placement::node_plan::NodePlan;
use crate::placement::questions::{Accounts, Depth, PlacementAnswers, Script};
use crate::placement::what_if::PlacementWhatIf;
use crate::placement::workloads::Workloads;
use crate::scheduler::{OverBudget, WorkBudget};
use crate::store::Store;

/// How much is worked out.
#[derive(Clone, Copy, PartialEq)]
pub enum DrainDepth {
    Usual,
    /// Each Node is drained however large the cluster, with no fixes and no scale-down.
    Outcomes,
}

pub fn kind_of(plan: Option<&NodePlan>) -> DrainPlan {
    match plan.map(|plan| plan.max_surge) {
        None => DrainPlan::Alone,
        Some(None) => DrainPlan::Drain,
        Some(Some(0)) => DrainPlan::Upgrade,
        Some(Some(_)) => DrainPlan::SurgeUpgrade,
    }
}

/// Sets up the cluster at its start, and the Scenario's plan for it.
pub fn with_plan<T>(
    store: &Store,
    what_if: &PlacementWhatIf,
    work: impl for<'a> FnOnce(&'a Workloads<'a>, &mut Cluster<'a>, &DrainSetup<'_, 'a>) -> T,
) -> T {
    // The placement has the findings about the workloads.
    let workloads = Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), &mut Run::check_only());
    let (indexes, matches) = (Indexes::new(&workloads.inventory), AllocatedServers::new(store));
    let written = what_if.nodes.plan.as_ref();
    let plan = DrainSetup {
        script: Script::new(&workloads),
        kind: kind_of(written),
        events: Vec::new(),
        selects: &|node| written.is_none_or(|plan| plan.selects(node)),
        most_nodes: usize::MAX,
        matches: &matches,
    };
    work(
        &workloads,
        &mut Cluster::new(&workloads.inventory, &indexes, WorkBudget::new(limits::PLACEMENT_CHECKS)),
        &plan,
    )
}

/// Whether so many nodes and pods are drained without being asked for.
fn is_small(store: &Store, nodes: usize, pods: usize) -> bool {
    let most = if has_obstacles(store) { limits::UNASKED_DRAINS } else { limits::UNASKED_PLAIN_DRAINS };
    nodes <= most && nodes as u64 * pods as u64 <= limits::UNASKED_CLUSTER
}

/// Without anything that could block a drain or rank its pods, the losses of the placement tell as much.
fn has_obstacles(store: &Store) -> bool {
    !store.all::<DisruptionBudget>().is_empty()
        || !store.all::<PriorityClass>().is_empty()
        || store.all::<LivePod>().iter().any(|live| live.owner.is_none())
        || store.index::<Nodes>().iter().any(Node::is_unreachable)
}

pub fn simulate(store: &Store, what_if: &PlacementWhatIf, extent: DrainDepth, run: &mut Run) -> Vec<Drain> {
    let nodes = store.index::<Nodes>();
    let is_asked = what_if.nodes.plan.is_some() || what_if.asks_for_drains || extent == DrainDepth::Outcomes;
    if nodes.by_name.is_empty() {
        if let Some(plan) = &what_if.nodes.plan {
            run.findings.add(Code::UnusedWhatIf, &plan.site, "The input has no Nodes to drain.");
        }
        return Vec::new();
    }
    let is_worth_it = match extent {
        DrainDepth::Outcomes => has_obstacles(store),
        DrainDepth::Usual if is_asked => true,
        DrainDepth::Usual => !run.is_check_only && is_small(store, nodes.by_name.len(), store.all::<LivePod>().len()),
    };
    if !is_worth_it {
        return Vec::new();
    }
    with_plan(store, what_if, |workloads, cluster, plan| {
        let inventory = &workloads.inventory;
        let pods =
            inventory.workloads.iter().map(|info| info.placeable.max(1)).sum::<usize>() + inventory.other_pods.len();
        // Only now are the pods counted that manifests would make.
        if !is_asked && (pods == 0 || !is_small(store, nodes.by_name.len() + workloads.added_nodes.len(), pods)) {
            return Vec::new();
        }
        let checks = if is_asked { limits::PLACEMENT_CHECKS } else { limits::UNASKED_CHECKS };
        let with_advice = extent == DrainDepth::Usual && !run.is_check_only;
        let Ok(section) = rows_of(workloads, cluster, plan, checks, with_advice, run) else {
            let code = if is_asked { Code::Limit } else { Code::NotWorkedOut };
            let site = what_if.nodes.plan.as_ref().map_or_else(|| nodes.by_name[0].id.site(), |plan| plan.site.clone());
            run.findings.add(code, &site, "Draining the Nodes is past its limit on work.");
            return Vec::new();
        };
        run.uses(nodes.iter().map(|node| &*node.id));
        run.uses(inventory.other_pods.iter().map(|live| &**live.id()));
        run.uses(store.all::<DisruptionBudget>().into_iter().map(|budget| &*budget.id));
        run.uses(store.all::<NodeAutoscaler>().into_iter().map(|own| &*own.id));
        let nodes = nodes.iter().chain(&workloads.added_nodes).collect_vec();
        match &what_if.nodes.plan {
            Some(written) => findings::check_plan(written, &nodes, &section, &mut run.findings),
            None => findings::check_lone_drains(&nodes, &section, &mut run.findings),
        }
        section
    })
}

fn rows_of<'a>(
    workloads: &'a Workloads<'a>,
    cluster: &mut Cluster<'a>,
    plan: &DrainSetup<'_, 'a>,
    checks: u64,
    with_advice: bool,
    run: &mut Run,
) -> Result<Vec<Drain>, OverBudget> {
    let quiet = &mut Run::check_only();
    let placement = PlacementAnswers::new(cluster, plan.script, Depth::FirstRun, quiet)?;
    run.work.add(quiet.work);
    let mut accounts = Accounts { cluster, work: &mut run.work, has_overrun: false };
    let runs = accounts.spend(checks, |cluster| Runs::play(cluster, plan))?;
    let played = &runs.worst;
    let advice_checks = (2 * accounts.last_spent()).clamp(limits::DRAIN_ADVICE_CHECKS, limits::PLACEMENT_CHECKS / 4);
    let mut fixes = match with_advice {
        true => accounts.spend(advice_checks, |cluster| fixes::find(cluster, plan, played)),
        false => vec![Vec::new(); played.drains.len()],
    };
    let scale_downs = match with_advice && plan.kind == DrainPlan::Alone {
        true => accounts.ask(2 * advice_checks, |cluster| scale_down::find(cluster, plan)),
        false => Map::default(),
    };

    let cluster = &*accounts.cluster;
    let of_placement = PlacementDoubts::new(workloads, cluster, &placement);
    let mut doubts = DrainDoubts::new(cluster, &of_placement);
    let (is_alone, mut so_far, mut section) = (plan.kind == DrainPlan::Alone, None, Vec::new());
    let completes = played.outcome(plan.kind) == DrainOutcome::Drains;
    for (at, drained) in played.drains.iter().enumerate() {
        let (name, is_last) = (drained.node.name(), at + 1 == played.drains.len());
        let at_end = if is_last { &played.waiting_at_end[..] } else { &[] };
        let of_evictions = doubts.of_evictions(drained, so_far.take());
        so_far = (!is_alone).then(|| of_evictions.clone());
        let failing = if is_last && !is_alone { at_end } else { &drained.waiting };
        let mut unchecked = doubts.conclude(drained, failing, of_evictions);
        unchecked.extend(runs.may_hide_luck.then(|| one_order(drained.node)));
        let row = Drain {
            completes: if is_alone { drained.ending().outcome == DrainOutcome::Drains } else { completes },
            waits_at_end: rows::waits(cluster, at_end),
            unchecked,
            is_asked_for: !is_alone || plan.script.what_if.asks_for_drains,
            fixes: std::mem::take(&mut fixes[at]),
            luck: runs.luck(name),
            run: runs.numbers[at],
            scale_down: scale_downs.get(name).cloned(),
            ..rows::row(cluster, drained, plan.kind, played.planned)
        };
        let Summary { sentence, details } = summary::of_node(&row);
        section.push(Drain { summary: sentence, details, ..row });
    }
    Ok(section)
}

fn one_order(node: &Node) -> Doubt {
    let text = "room is short, and only one order of the evictions is tried";
    Doubt::new(Code::OtherDraws, Direction::Worse, &node.id.site(), text)
        .settled_by("Ask with `drainCompletes` in a Scenario.")
}
