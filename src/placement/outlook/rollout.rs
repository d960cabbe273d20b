//! A Deployment's rolling update, step by step, with all other pods staying put.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::Runs;
use crate::base::{OrderBy, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::controller::POD_TEMPLATE_HASH;
use crate::kube::pod::Pod;
use crate::kube::strategy::{Pace, Strategy};
use crate::kube::{TopologySpreadConstraint, wording};
use crate::placement::group::Groups;
use crate::placement::placing::Placed;
use crate::placement::renewal;
use crate::placement::report::{Scheduling, Update, UpdateFix};
use crate::scheduler::{self, OverBudget, PodKey, Queue, Refusal, Snapshot, Stall, WorkBudget};

const NO_STRATEGY_HELPS: &str = "No strategy helps: make room for all its replicas first.";

enum Ending<'a> {
    /// With a spread that the new pods break, and how far apart they are.
    Completes(Option<(&'a TopologySpreadConstraint, i64)>),
    Hangs(Hang<'a>),
}

struct Hang<'a> {
    /// The new pods that have a node by then.
    updated: usize,
    stall: Rc<Stall<'a>>,
}

impl<'a> Ending<'a> {
    fn hang(&self) -> Option<&Hang<'a>> {
        if let Self::Hangs(hang) = self { Some(hang) } else { None }
    }
}

fn roll<'a>(
    at: usize,
    next: &'a Pod,
    pace: Pace,
    groups: &Groups<'a>,
    snapshot: &mut Snapshot<'a>,
) -> Result<Option<Ending<'a>>, OverBudget> {
    let Some(group) = groups.get(at) else { return Ok(None) };
    let replicas = group.wanted;
    let mut old: Vec<PodKey> = group.replicas.iter().filter_map(|pods| pods.running(snapshot)).collect();
    if old.len() < replicas {
        return Ok(None);
    }
    let new = (0..replicas).map(|_| snapshot.create(next, "", &[], None)).collect_vec();
    if all_fit_beside_the_old(&new, snapshot)? {
        return Ok(Some(Ending::Completes(None)));
    }
    let mut rng = groups.rng(at);
    let mut updated = 0;
    loop {
        let allowed = replicas.min(replicas + pace.surge - old.len());
        let mut queue = Queue::new(new[updated..allowed].iter().copied(), true, SeedableRng::from_rng(&mut rng));
        queue.try_each(snapshot)?;
        updated = allowed - queue.waiting.len();
        let leaving = if updated == replicas {
            old.len()
        } else {
            (old.len() + updated + pace.unavailable).saturating_sub(replicas).min(old.len())
        };
        if leaving == 0
            && let Some(stall) = queue.stall()
        {
            return Ok(Some(Ending::Hangs(Hang { updated, stall: stall.clone() })));
        }
        // The old pods on the nodes that hold the most go first. Ties go by age and by chance.
        snapshot.budget.spend(old.len() + updated, WorkBudget::COMPARISON * 4)?;
        let held = old.iter().chain(&new[..updated]).map(|&key| snapshot.pod(key).node).counts();
        old.shuffle(&mut rng);
        old.order_by_key(|&key| Reverse(held.get(&snapshot.pod(key).node).copied()));
        for key in old.drain(..leaving) {
            snapshot.unbind(key)?;
        }
        if updated == replicas {
            return Ok(Some(Ending::Completes(scheduler::excess_skew(next, snapshot)?)));
        }
    }
}

/// Then the steps need no playing, unless a rule depends on where other pods are.
fn all_fit_beside_the_old(new: &[PodKey], snapshot: &mut Snapshot) -> Result<bool, OverBudget> {
    let Some(&first) = new.first() else { return Ok(true) };
    let cycle = scheduler::cycle(snapshot, first)?;
    let rules = &cycle.pod().rules;
    if !rules.pod_terms().is_empty() || rules.spread.iter().any(|own| own.is_hard()) || cycle.fails_to_score {
        return Ok(false);
    }
    Ok(cycle.room(&cycle.round()?.feasible).is_some_and(|room| room >= new.len()))
}

/// One for each run in which all the old replicas fit.
fn endings<'a>(runs: &mut Runs<'a>, at: usize, next: &'a Pod, pace: Pace) -> Result<Vec<Ending<'a>>, OverBudget> {
    let in_run = |Placed { snapshot, groups, .. }: &mut Placed<'a>| {
        snapshot.trial(|snapshot| roll(at, next, pace, groups, snapshot))
    };
    let mut endings = Vec::from_iter(in_run(&mut runs.shown)?);
    endings.extend(runs.others.iter_mut().filter_map(|placed| in_run(placed).ok()?));
    Ok(endings)
}

pub fn check(
    runs: &mut Runs,
    wanted: &[usize],
    section: &mut [Scheduling],
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    for &at in wanted {
        let entry = &runs.setup.workloads.entries[at];
        let replicas = section[at].replicas;
        let Some(strategy) = &entry.workload.strategy else { continue };
        if section[at].fitting() != Some(replicas) {
            continue;
        }
        let update = match (strategy.rolling, &entry.next_revision) {
            _ if replicas == 0 => completes("There is no replica to update.".to_owned()),
            (Some(rolling), Some(next)) => rolling_update(runs, at, next, rolling.pace(replicas), strategy, findings)?,
            _ => recreate(runs, at, strategy, findings)?,
        };
        let unavailable = strategy.rolling.map_or(replicas, |rolling| rolling.pace(replicas).unavailable);
        section[at].update = Some(Update { has_downtime: replicas > 0 && unavailable >= replicas, ..update });
    }
    Ok(())
}

fn completes(summary: String) -> Update {
    Update {
        hangs: false,
        is_bad_luck: false,
        has_downtime: false,
        summary,
        limit: None,
        event: None,
        fix: None,
        unchecked: None,
    }
}

/// What stops a new pod once all old ones are gone. Only an export's Pods can run where no new one may.
fn stall_in_place_of_the_old<'a>(runs: &mut Runs<'a>, at: usize) -> Result<Option<Rc<Stall<'a>>>, OverBudget> {
    let Placed { snapshot, groups, .. } = &mut runs.shown;
    Ok(renewal::renew(&[at], groups, snapshot)?.remove(&at).and_then(|displaced| Some(displaced.stuck?.stall)))
}

fn recreate(runs: &mut Runs, at: usize, strategy: &Strategy, findings: &mut Findings) -> Result<Update, OverBudget> {
    let Some(stall) = stall_in_place_of_the_old(runs, at)? else {
        let summary = "An update completes: `Recreate` removes all old pods first, so none serves meanwhile.";
        return Ok(completes(summary.to_owned()));
    };
    let limit = stall.cause.limit();
    let name = words::code(&runs.setup.workloads.entries[at].workload.id().name);
    let summary = format!(
        "An update of {name} hangs. `Recreate` removes all old pods, and not all new ones fit, because {limit}."
    );
    findings.add_with_cure(Code::UpdateHangs, &strategy.site, summary.clone(), NO_STRATEGY_HELPS);
    Ok(Update { hangs: true, limit: Some(limit), event: stall.event(), ..completes(summary) })
}

fn rolling_update<'a>(
    runs: &mut Runs<'a>,
    at: usize,
    next: &'a Pod,
    pace: Pace,
    strategy: &Strategy,
    findings: &mut Findings,
) -> Result<Update, OverBudget> {
    let all = endings(runs, at, next, pace)?;
    let hangs = all.iter().filter_map(Ending::hang).collect_vec();
    let steps = format!(
        "`maxSurge` comes to {} and `maxUnavailable` to {}",
        words::number(pace.surge),
        words::number(pace.unavailable)
    );
    let Some(Hang { updated, stall }) = hangs.first() else {
        check_skew(&all, next, findings);
        return Ok(completes(format!("An update completes: {steps}.")));
    };

    let is_freed = pace.unavailable == 0
        && !endings(runs, at, next, Pace { unavailable: 1, ..pace })?.iter().any(|ending| ending.hang().is_some());
    let fix = if is_freed {
        Some(UpdateFix::MaxUnavailable)
    } else {
        stall_in_place_of_the_old(runs, at)?.is_none().then_some(UpdateFix::Recreate)
    };
    let is_bad_luck = hangs.len() < all.len();
    let how =
        if is_bad_luck { format!("can hang, as in {} of {} runs", hangs.len(), all.len()) } else { "hangs".to_owned() };
    let when = match updated {
        0 => "No new pod fits".to_owned(),
        updated => format!("After {}, no further one fits", words::count(*updated, "new pod")),
    };
    let limit = stall.cause.limit();
    let name = words::code(&next.id.name);
    let summary = format!("An update of {name} {how}. {when}, because {limit}, and no old one may go: {steps}.");
    findings.add_with_cure(Code::UpdateHangs, &strategy.site, summary.clone(), cure(fix, stall.refusal(), next));
    Ok(Update { hangs: true, is_bad_luck, limit: Some(limit), event: stall.event(), fix, ..completes(summary) })
}

fn cure(fix: Option<UpdateFix>, refusal: Option<Refusal>, next: &Pod) -> String {
    let counts_old_pods = |key: &str| {
        next.rules
            .spread
            .iter()
            .any(|own| own.topology_key == key && !own.match_label_keys.iter().any(|key| key == POD_TEMPLATE_HASH))
    };
    let other_way = match refusal {
        Some(Refusal::AvoidsReplica(key) | Refusal::Repelled(key)) => format!(
            " So does a spare {}. Loosening the term helps only later updates: the old pods keep theirs.",
            wording::domain(key)
        ),
        Some(Refusal::Skewed(key)) if counts_old_pods(key) => {
            " Or add `matchLabelKeys: [pod-template-hash]` to the spread, or for a tainted domain `nodeTaintsPolicy: Honor`.".to_owned()
        }
        _ => String::new(),
    };
    match fix {
        None => NO_STRATEGY_HELPS.to_owned(),
        Some(UpdateFix::MaxUnavailable) => format!("`maxUnavailable: 1` lets it complete.{other_way}"),
        Some(UpdateFix::Recreate) => {
            "`type: Recreate` lets it complete. A patch must also set `rollingUpdate: null`.".to_owned()
        }
    }
}

fn check_skew(endings: &[Ending], next: &Pod, findings: &mut Findings) {
    let skews = endings.iter().filter_map(|ending| if let Ending::Completes(skew) = ending { *skew } else { None });
    let counts_old_pods = |(constraint, _): &(&TopologySpreadConstraint, i64)| constraint.match_label_keys.is_empty();
    if let Some((constraint, skew)) = skews.filter(counts_old_pods).max_by_key(|&(_, skew)| skew) {
        let domain = wording::domain(&constraint.topology_key);
        let message =
            format!("An update can leave the {domain}s {skew} replicas apart, because old pods count and then leave.");
        findings.add(Code::UpdateSkews, &next.site(&constraint.from), message);
    }
}
