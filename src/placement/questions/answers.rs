//! Puts every question to one cluster, in an order that never needs a second one.

use itertools::Itertools;

use super::depth::{Depth, Plan};
use super::first_replica::{self, FirstReplica, Sighting};
use super::run::Run;
use super::script::Script;
use super::update::Cure;
use super::{contradiction, growth, headroom, losses, update};
use crate::answer::{self, Effort, Work};
use crate::base::source::Located;
use crate::cluster::{ByWorkload, Cluster, Outcome, WorkloadId};
use crate::diagnostic::Findings;
use crate::kube::node::Node;
use crate::limits;
use crate::placement::draws::Draw;
use crate::placement::preemption::Priorities;
use crate::placement::replicas::{self, Replica};
use crate::placement::stuck;
use crate::placement::what_if::Question;
use crate::scheduler::{OverBudget, WorkBudget};

pub struct Answers<'a> {
    /// With those that the Scenario adds.
    pub nodes: Vec<&'a Node>,
    /// The one that is shown, and then those with other draws.
    pub runs: Vec<Run<'a>>,
    /// Whether luck may play a part, and yet there is only one run.
    pub may_hide_luck: bool,
    /// These two have an item for each workload. Its replicas are from before the Scenario's loss.
    pub replicas: Vec<Vec<Replica>>,
    pub first_replicas: Vec<FirstReplica>,
    pub cures: ByWorkload<Cure<'a>>,
    pub losses: ByWorkload<losses::Table>,
    pub rooms: ByWorkload<headroom::Room>,
    pub advice: growth::Advice,
    /// What the status of a Pod says that fits here.
    pub contradictions: ByWorkload<&'a Located<String>>,
    /// Whether some questions were left out for the size of the cluster.
    pub is_partial: bool,
}

/// Gives each piece of work a budget of its own, and counts what they spend.
struct Accounts<'w> {
    work: &'w mut Work,
    has_overrun: bool,
}

impl Accounts<'_> {
    /// With what it has spent.
    fn spend<'a, T>(
        &mut self,
        cluster: &mut Cluster<'a>,
        checks: u64,
        work: impl FnOnce(&mut Cluster<'a>) -> T,
    ) -> (T, u64) {
        cluster.snapshot.budget = WorkBudget::new(checks);
        let done = work(cluster);
        self.work.count(Effort::PlacementCheck, cluster.snapshot.budget.spent());
        (done, cluster.snapshot.budget.spent())
    }

    /// For a question that the others can do without.
    fn ask<'a, T: Default>(
        &mut self,
        cluster: &mut Cluster<'a>,
        checks: u64,
        question: impl FnOnce(&mut Cluster<'a>) -> Result<T, OverBudget>,
    ) -> T {
        let (answer, _) = self.spend(cluster, checks, question);
        self.has_overrun |= answer.is_err();
        answer.unwrap_or_default()
    }
}

/// The rest of a run whose input has been applied.
fn finish<'a>(cluster: &mut Cluster<'a>, script: Script<'a>, applied: Outcome<'a>) -> Result<Run<'a>, OverBudget> {
    let started = update::started(cluster, &applied)?;
    let loss = script.lose(cluster)?;
    let survivors = (0..cluster.inventory.workloads.len()).map(|id| losses::survivors(cluster, id)).collect();
    Ok(Run { applied, loss, survivors, started, tried: ByWorkload::default() })
}

/// The run that is shown, with what is kept of its state.
struct Shown<'a> {
    run: Run<'a>,
    replicas: Vec<Vec<Replica>>,
    sightings: Vec<Sighting>,
}

impl<'a> Shown<'a> {
    fn play(cluster: &mut Cluster<'a>, script: Script<'a>, draw: &Draw, depth: Depth) -> Result<Self, OverBudget> {
        let applied = script.apply(cluster, draw, &[])?;
        let replicas = applied.workloads.keys().map(|&id| replicas::of(cluster, id)).collect();
        let inspected =
            applied.workloads.iter().filter(|&(&id, _)| depth.inspects(id) && !cluster.info(id).is_refused());
        let sightings = inspected.map(|(&id, status)| Sighting::new(cluster, id, status)).collect();
        Ok(Self { run: finish(cluster, script, applied)?, replicas, sightings })
    }

    /// Nodes times replicas.
    fn size(&self, cluster: &Cluster) -> u64 {
        let replicas: usize = self.replicas.iter().map(|replicas| replicas.len().max(1)).sum();
        cluster.snapshot.nodes.len() as u64 * replicas as u64
    }

    /// Whether some pod had so few nodes left that other draws might have left it none, or one more.
    fn is_tight(&self, cluster: &Cluster) -> bool {
        let outcomes = [&self.run.applied].into_iter().chain(self.run.loss.iter().map(|loss| &loss.outcome));
        let mut choices = outcomes.filter_map(|outcome| outcome.narrowest_choice);
        cluster.snapshot.nodes.len() > 1 && choices.any(|choice| choice <= limits::NARROW_CHOICE)
    }
}

impl<'a> Answers<'a> {
    /// The cluster is at its start, and is left there.
    pub fn new(
        cluster: &mut Cluster<'a>,
        script: Script<'a>,
        depth: Depth,
        priorities: &Priorities,
        answer::Run { findings, work, .. }: &mut answer::Run,
    ) -> Result<Self, OverBudget> {
        let (start, workloads, what_if) = (cluster.now(), &cluster.inventory.workloads, script.what_if);
        let mut accounts = Accounts { work, has_overrun: false };
        let mut draws = vec![Draw::in_input_order(workloads, what_if.seed)];
        let (shown, cost) =
            accounts.spend(cluster, limits::PLACEMENT_CHECKS, |cluster| Shown::play(cluster, script, &draws[0], depth));
        let mut shown = shown?;
        let size = shown.size(cluster);
        let plan = Plan { depth, what_if, is_small: size <= limits::UNASKED_CLUSTER };
        let has_luck = shown.is_tight(cluster) || draws[0].order.len() > 1;
        let is_tiny = size <= limits::REDRAWN_CLUSTER;
        if is_tiny || (has_luck && (cost <= limits::REDRAWN_CHECKS || what_if.is_guarded)) {
            draws.extend(draws[0].others(workloads, is_tiny));
        }
        let nodes = cluster.snapshot.nodes.clone();

        // These start from where the run that is shown ends.
        let subjects = |question| plan.subjects(question, workloads);
        let to_update = plan.updates_to_try(workloads);
        let run = &mut shown.run;
        accounts.ask(cluster, plan.checks(Question::Update), |cluster| update::try_each(cluster, &to_update, run));
        let to_update = run.tried.keys().copied().collect_vec();
        accounts.ask(cluster, limits::PLACEMENT_CHECKS, |cluster| check_stalls(cluster, run, findings));
        let losses = accounts.ask(cluster, plan.checks(Question::Losses), |cluster| {
            losses::tabulate(cluster, &subjects(Question::Losses), priorities)
        });
        let rooms = accounts.ask(cluster, plan.checks(Question::Headroom), |cluster| {
            headroom::measure(cluster, &subjects(Question::Headroom), run)
        });
        let candidates = accounts.ask(cluster, limits::UNASKED_CHECKS, |cluster| {
            growth::candidates(cluster, script, &subjects(Question::NodesToAdd), run)
        });
        let first_replicas = accounts
            .spend(cluster, limits::PLACEMENT_CHECKS, |cluster| first_replica::look_at_each(cluster, shown.sightings))
            .0?;

        // These start afresh.
        cluster.rewind(start);
        let mut runs = vec![shown.run];
        let checks = if what_if.is_guarded { limits::PLACEMENT_CHECKS } else { limits::UNASKED_CHECKS } / 16;
        for draw in &draws[1..] {
            let (run, _) = accounts.spend(cluster, checks, |cluster| {
                cluster.trial(|cluster| other_run(cluster, script, draw, &to_update))
            });
            let Ok(run) = run else { break };
            runs.push(run);
        }
        let draws = &draws[..runs.len()];
        let cures = match depth {
            Depth::Trouble(_) => ByWorkload::default(),
            _ => accounts
                .ask(cluster, limits::PLACEMENT_CHECKS, |cluster| update::find_cures(cluster, script, draws, &runs)),
        };
        let advice = accounts.ask(cluster, plan.checks(Question::NodesToAdd), |cluster| {
            growth::advise(cluster, script, draws, &runs[0], candidates)
        });
        let contradictions =
            accounts.ask(cluster, limits::PLACEMENT_CHECKS, |cluster| contradictions(cluster, &runs[0]));
        Ok(Self {
            nodes,
            may_hide_luck: has_luck && runs.len() == 1,
            runs,
            replicas: shown.replicas,
            first_replicas,
            cures,
            losses,
            rooms,
            advice,
            contradictions,
            is_partial: !matches!(depth, Depth::PlacementOnly) && (!plan.is_small || accounts.has_overrun),
        })
    }

    pub fn shown(&self) -> &Run<'a> {
        &self.runs[0]
    }
}

/// If the work runs out among its updates, it counts for the rest.
fn other_run<'a>(
    cluster: &mut Cluster<'a>,
    script: Script<'a>,
    draw: &Draw,
    to_update: &[WorkloadId],
) -> Result<Run<'a>, OverBudget> {
    let applied = script.apply(cluster, draw, &[])?;
    let mut run = finish(cluster, script, applied)?;
    _ = update::try_each(cluster, to_update, &mut run);
    Ok(run)
}

fn check_stalls<'a>(cluster: &mut Cluster<'a>, run: &Run<'a>, findings: &mut Findings) -> Result<(), OverBudget> {
    for &id in run.applied.workloads.keys() {
        let own =
            [run.before_loss(id).shortage.as_ref().or(run.started.get(&id).and_then(|own| own.status.hang.as_ref()))];
        let after_loss = run.displaced(id).filter(|own| own.waiting > 0).and(run.status(id).shortage.as_ref());
        own.into_iter().flatten().try_for_each(|blocker| stuck::explain_pending(cluster, id, blocker, findings))?;
        after_loss.into_iter().try_for_each(|blocker| stuck::explain_displaced(cluster, blocker, findings))?;
    }
    Ok(())
}

fn contradictions<'a>(cluster: &mut Cluster<'a>, shown: &Run) -> Result<ByWorkload<&'a Located<String>>, OverBudget> {
    let mut found = ByWorkload::default();
    for (&id, _) in shown.applied.workloads.iter().filter(|(_, status)| status.shortage.is_none()) {
        found.extend(contradiction::find(cluster, id)?.map(|status| (id, status)));
    }
    Ok(found)
}
