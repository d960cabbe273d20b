//! Puts every question to one cluster, in an order that never needs a second one.

use itertools::Itertools;

use super::accounts::Accounts;
use super::blocking::{self, BlockingBudgets};
use super::depth::{Depth, QuestionPlan};
use super::endpoints::{self, Endpoints};
use super::first_replica::{self, FirstReplica, ObservedPod};
use super::growth::NodesToCopy;
use super::run::PlacementRun;
use super::script::Script;
use super::update::Cure;
use super::{bystanders, contradiction, growth, headroom, losses, update};
use crate::answer;
use crate::base::source::Located;
use crate::cluster::{ByWorkload, Cluster, Outcome, WorkloadId};
use crate::diagnostic::Findings;
use crate::kube::node::Node;
use crate::kube::service::Service;
use crate::limits::{self, PLACEMENT_CHECKS, UNASKED_CHECKS};
use crate::placement::draws::Draw;
use crate::placement::replicas::{self, Replica};
use crate::placement::stuck;
use crate::placement::what_if::PlacementQuestion;
use crate::scheduler::OverBudget;

#[derive(Default)]
pub struct PlacementAnswers<'a> {
    /// With those that the Scenario adds.
    pub nodes: Vec<&'a Node>,
    /// The one that is shown, and then those with other draws.
    pub runs: Vec<PlacementRun<'a>>,
    /// Whether luck may play a part, and yet there is only one run.
    pub may_hide_luck: bool,
    /// These three have an item for each workload. Its replicas are from before the Scenario's loss.
    pub ready_in_input: Vec<usize>,
    pub replicas: Vec<Vec<Replica>>,
    pub first_replicas: Vec<FirstReplica>,
    pub cures: ByWorkload<Cure<'a>>,
    pub losses: ByWorkload<losses::LossTable>,
    pub rooms: ByWorkload<headroom::RoomLeft>,
    pub advice: growth::Advice,
    /// What the status of a Pod says that fits here.
    pub contradictions: ByWorkload<&'a Located<String>>,
    pub emptied_services: Vec<&'a Service>,
    pub blocking_budgets: BlockingBudgets<'a>,
    /// Whether some questions were left out for the size of the cluster.
    pub is_partial: bool,
}

/// The rest of a run whose input has been applied.
fn finish<'a>(
    cluster: &mut Cluster<'a>,
    script: Script<'a>,
    applied: Outcome<'a>,
) -> Result<PlacementRun<'a>, OverBudget> {
    let started = update::started(cluster, &applied)?;
    let loss = script.lose(cluster)?;
    let survivors = (0..cluster.inventory.workloads.len()).map(|id| losses::survivors(cluster, id)).collect();
    Ok(PlacementRun { applied, loss, survivors, started, tried: ByWorkload::default() })
}

/// The run that is shown, with what is kept of its state.
struct ShownRun<'a> {
    run: PlacementRun<'a>,
    replicas: Vec<Vec<Replica>>,
    sightings: Vec<ObservedPod>,
    ready_in_input: Vec<usize>,
    emptied_services: Vec<&'a Service>,
    blocking_budgets: BlockingBudgets<'a>,
}

impl<'a> ShownRun<'a> {
    fn play(cluster: &mut Cluster<'a>, script: Script<'a>, draw: &Draw, depth: Depth) -> Result<Self, OverBudget> {
        let ready_in_input = (0..cluster.inventory.workloads.len()).map(|id| cluster.all_pods(id).ready).collect();
        let is_change = depth.has_findings() && cluster.inventory.store.before().is_some();
        let endpoints = is_change.then(|| Endpoints::of(cluster));
        let applied = script.apply(cluster, draw, &[])?;
        let replicas = applied.workloads.keys().map(|&id| replicas::of(cluster, id)).collect();
        let inspected =
            applied.workloads.iter().filter(|&(&id, _)| depth.inspects(id) && !cluster.info(id).is_refused());
        let sightings = inspected.map(|(&id, status)| ObservedPod::new(cluster, id, status)).collect();
        let emptied_services =
            endpoints.map_or(Ok(Vec::new()), |before| endpoints::lost(cluster, &before, &applied))?;
        let blocking_budgets = blocking::budgets(cluster)?;
        let run = finish(cluster, script, applied)?;
        Ok(Self { run, replicas, sightings, ready_in_input, emptied_services, blocking_budgets })
    }

    /// Nodes times replicas.
    fn size(&self, cluster: &Cluster) -> u64 {
        let replicas: usize = self.replicas.iter().map(|replicas| replicas.len().max(1)).sum();
        cluster.snapshot.nodes.len() as u64 * replicas as u64
    }

    /// Whether some pod had so few nodes left that other draws might have left it none, or one more.
    fn is_tight(&self, cluster: &Cluster) -> bool {
        let mut choices = self.run.outcomes().filter_map(|outcome| outcome.narrowest_choice);
        cluster.snapshot.nodes.len() > 1 && choices.any(|choice| choice <= limits::NARROW_CHOICE)
    }
}

impl<'a> PlacementAnswers<'a> {
    /// The cluster is at its start, and is left there.
    pub fn new(
        cluster: &mut Cluster<'a>,
        script: Script<'a>,
        depth: Depth,
        answer::Run { findings, work, .. }: &mut answer::Run,
    ) -> Result<Self, OverBudget> {
        let (start, workloads, what_if) = (cluster.now(), &cluster.inventory.workloads, script.what_if);
        let mut accounts = Accounts { cluster, work, has_overrun: false };
        let first_draw = Draw::usual(accounts.cluster, what_if.seed);
        let shown = accounts.spend(PLACEMENT_CHECKS, |cluster| ShownRun::play(cluster, script, &first_draw, depth))?;
        let size = shown.size(accounts.cluster);
        let plan = QuestionPlan { depth, what_if, is_small: size <= limits::UNASKED_CLUSTER };
        let has_luck = shown.is_tight(accounts.cluster) || first_draw.order.len() > 1;
        let is_tiny = size <= limits::REDRAWN_CLUSTER;
        let is_affordable = accounts.last_spent() <= limits::REDRAWN_CHECKS || what_if.is_guarded;
        let is_redrawn = !matches!(depth, Depth::FirstRun) && (is_tiny || (has_luck && is_affordable));
        let others = if is_redrawn { first_draw.others(workloads, is_tiny) } else { Vec::new() };
        let draws = [vec![first_draw], others].concat();

        let (mut answers, candidates) = Self::from_end_of(shown, &mut accounts, script, &plan, findings)?;
        accounts.cluster.rewind(start);
        if matches!(depth, Depth::Usual) && !plan.is_small {
            answers.try_bystanders(&mut accounts, script, &draws[0], &plan);
        }
        answers.add_other_runs(&mut accounts, script, &draws[1..]);
        answers.add_advice(&mut accounts, script, &draws, &plan, candidates);
        answers.contradictions = accounts.ask(PLACEMENT_CHECKS, |cluster| contradictions(cluster, answers.shown()));
        answers.may_hide_luck = has_luck && answers.runs.len() == 1;
        answers.is_partial = !matches!(depth, Depth::PlacementOnly) && (!plan.is_small || accounts.has_overrun);
        Ok(answers)
    }

    /// The questions that start from where the run that is shown ends. All others start afresh.
    fn from_end_of(
        ShownRun { mut run, replicas, sightings, ready_in_input, emptied_services, blocking_budgets }: ShownRun<'a>,
        accounts: &mut Accounts<'_, 'a>,
        script: Script<'a>,
        plan: &QuestionPlan,
        findings: &mut Findings,
    ) -> Result<(Self, NodesToCopy<'a>), OverBudget> {
        let (workloads, nodes) = (&accounts.cluster.inventory.workloads, accounts.cluster.snapshot.nodes.clone());
        let subjects = |question| plan.subjects(question, workloads);
        let to_update = plan.updates_to_try(subjects(PlacementQuestion::Update), workloads);
        accounts.ask(plan.checks(PlacementQuestion::Update), |cluster| update::try_each(cluster, &to_update, &mut run));
        accounts.ask(PLACEMENT_CHECKS, |cluster| check_stalls(cluster, &run, findings));
        let losses = accounts.ask(plan.checks(PlacementQuestion::Losses), |cluster| {
            losses::tabulate(cluster, &subjects(PlacementQuestion::Losses))
        });
        let rooms = accounts.ask(plan.checks(PlacementQuestion::Headroom), |cluster| {
            headroom::measure(cluster, &subjects(PlacementQuestion::Headroom), &run)
        });
        let candidates = accounts.ask(UNASKED_CHECKS, |cluster| {
            growth::candidates(cluster, script, &subjects(PlacementQuestion::NodesToAdd), &run)
        });
        let first_replicas =
            accounts.spend(PLACEMENT_CHECKS, |cluster| first_replica::look_at_each(cluster, sightings))?;
        Ok((
            Self {
                nodes,
                runs: vec![run],
                replicas,
                first_replicas,
                losses,
                rooms,
                ready_in_input,
                emptied_services,
                blocking_budgets,
                ..Self::default()
            },
            candidates,
        ))
    }

    fn try_bystanders(
        &mut self,
        accounts: &mut Accounts<'_, 'a>,
        script: Script<'a>,
        draw: &Draw,
        plan: &QuestionPlan,
    ) {
        let tried = accounts.ask(PLACEMENT_CHECKS, |cluster| {
            let mut found = bystanders::find(cluster, &self.replicas, &self.first_replicas)?;
            found.retain(|id| self.shown().update(*id).is_none());
            let found = plan.updates_to_try(found, &cluster.inventory.workloads);
            if found.is_empty() {
                return Ok(ByWorkload::default());
            }
            Ok(cluster.trial(|cluster| other_run(cluster, script, draw, &found))?.tried)
        });
        self.runs[0].tried.extend(tried);
    }

    /// As many as the work allows.
    fn add_other_runs(&mut self, accounts: &mut Accounts<'_, 'a>, script: Script<'a>, draws: &[Draw]) {
        let to_update = self.shown().tried.keys().copied().collect_vec();
        let checks = if script.what_if.is_guarded { PLACEMENT_CHECKS } else { UNASKED_CHECKS } / 16;
        let play = |draw| {
            accounts.spend(checks, |cluster| cluster.trial(|cluster| other_run(cluster, script, draw, &to_update))).ok()
        };
        self.runs.extend(draws.iter().map_while(play));
    }

    /// It must hold for each of the `draws` that has been played.
    fn add_advice(
        &mut self,
        accounts: &mut Accounts<'_, 'a>,
        script: Script<'a>,
        draws: &[Draw],
        plan: &QuestionPlan,
        candidates: NodesToCopy<'a>,
    ) {
        let draws = &draws[..self.runs.len()];
        if !matches!(plan.depth, Depth::Trouble(_)) {
            self.cures =
                accounts.ask(PLACEMENT_CHECKS, |cluster| update::find_cures(cluster, script, draws, &self.runs));
        }
        self.advice = accounts.ask(plan.checks(PlacementQuestion::NodesToAdd), |cluster| {
            growth::advise(cluster, script, draws, self.shown(), candidates)
        });
    }

    pub fn shown(&self) -> &PlacementRun<'a> {
        &self.runs[0]
    }
}

/// If the work runs out among its updates, it counts for the rest.
fn other_run<'a>(
    cluster: &mut Cluster<'a>,
    script: Script<'a>,
    draw: &Draw,
    to_update: &[WorkloadId],
) -> Result<PlacementRun<'a>, OverBudget> {
    let applied = script.apply(cluster, draw, &[])?;
    let mut run = finish(cluster, script, applied)?;
    _ = update::try_each(cluster, to_update, &mut run);
    Ok(run)
}

fn check_stalls<'a>(
    cluster: &mut Cluster<'a>,
    run: &PlacementRun<'a>,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    for &id in run.applied.workloads.keys() {
        let hang = || run.started.get(&id)?.status.hang.as_ref();
        if let Some(blocker) = run.before_loss(id).shortage.as_ref().or_else(hang) {
            stuck::explain_pending(cluster, id, blocker, findings)?;
        }
        if let Some(blocker) = run.displaced(id).filter(|own| own.waiting > 0).and(run.status(id).shortage.as_ref()) {
            stuck::explain_displaced(cluster, blocker, findings)?;
        }
    }
    Ok(())
}

fn contradictions<'a>(
    cluster: &mut Cluster<'a>,
    shown: &PlacementRun,
) -> Result<ByWorkload<&'a Located<String>>, OverBudget> {
    let mut found = ByWorkload::default();
    for (&id, _) in shown.applied.workloads.iter().filter(|(_, status)| status.shortage.is_none()) {
        found.extend(contradiction::find(cluster, id)?.map(|status| (id, status)));
    }
    Ok(found)
}
