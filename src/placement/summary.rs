//! A workload's headline. It leads with the worst news.

use itertools::Itertools;

use super::report::{Headroom, Luck, NodeCopies, Placement, Renewal, Scheduling, Survivors, Update};
use crate::answer::{Answer, Observation, Topic, Verdict, stores_verdict};
use crate::base::words;

pub(super) const REFUSED: &str = "The API server refuses its pods, so none is created.";

/// From the gravest to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    Refused,
    Pending,
    WaitsAfterLoss,
    BadLuck,
    UpdateHangs,
    FailsOnLoss,
    InDoubt,
    None,
}

pub fn trouble(entry: &Scheduling) -> Trouble {
    if entry.verdict == Verdict::Unknown { Trouble::InDoubt } else { simulated_trouble(entry) }
}

pub(super) fn simulated_trouble(entry: &Scheduling) -> Trouble {
    match &entry.placement {
        _ if !entry.gets_pods() => Trouble::Refused,
        None => Trouble::None,
        Some(placement) if placement.pending + placement.waiting_after_renewal() > 0 => Trouble::Pending,
        Some(placement) if placement.waiting_after_loss() > 0 => Trouble::WaitsAfterLoss,
        Some(placement) if placement.luck.is_some() => Trouble::BadLuck,
        Some(_) if entry.update.as_ref().is_some_and(|update| update.hangs) => Trouble::UpdateHangs,
        Some(placement) if fatal_loss(entry, placement).is_some() || has_failed(entry, placement) => {
            Trouble::FailsOnLoss
        }
        Some(_) => Trouble::None,
    }
}

/// Whether its replicas have identities, and so may form a quorum.
pub fn may_vote(entry: &Scheduling) -> bool {
    matches!(entry.kind.as_str(), "StatefulSet" | "Cluster")
}

/// With three or more, they are taken to.
fn needs_majority(entry: &Scheduling) -> bool {
    may_vote(entry) && entry.replicas >= 3
}

/// How many replicas must keep running through a loss. None for a workload that is not meant to last one.
fn needed(entry: &Scheduling) -> Option<usize> {
    let is_meant_to_last = entry.replicas > 1 && !matches!(entry.kind.as_str(), "Fleet" | "Job");
    is_meant_to_last.then(|| if needs_majority(entry) { entry.replicas / 2 + 1 } else { 1 })
}

/// The smallest single loss that would leave too few.
fn fatal_loss<'p>(entry: &Scheduling, placement: &'p Placement) -> Option<&'p Survivors> {
    if placement.after_loss.is_some() {
        return None;
    }
    let needed = needed(entry)?;
    placement.survivors.iter().rfind(|survivors| survivors.running < needed)
}

/// Whether the Scenario's loss leaves too few.
fn has_failed(entry: &Scheduling, placement: &Placement) -> bool {
    kept_running(placement).zip(needed(entry)).is_some_and(|(kept, needed)| kept < needed)
}

/// The replicas that the Scenario's loss does not touch.
fn kept_running(placement: &Placement) -> Option<usize> {
    Some(placement.schedulable - placement.after_loss.as_ref()?.displaced)
}

impl Answer for Scheduling {
    stores_verdict!(then hand_down_doubts);

    fn subject(&self) -> [&str; 3] {
        [&self.kind, &self.namespace, &self.name]
    }

    fn question(&self) -> String {
        let name = self.full_name();
        match (&self.placement, simulated_trouble(self)) {
            (None, _) => format!("which rules the pods of {name} get"),
            (_, Trouble::FailsOnLoss) => format!("whether {name} fits and survives a loss"),
            (_, trouble)
                if trouble == Trouble::UpdateHangs || (trouble == Trouble::None && self.is_new_deployment()) =>
            {
                format!("whether {name} fits and can be updated")
            }
            _ => format!("whether {name} fits"),
        }
    }

    fn observe(&self, summary: &str) -> Observation {
        let trouble = simulated_trouble(self);
        let seen = Observation::new(trouble == Trouble::None, summary);
        match trouble {
            _ if self.placement.is_none() => seen.about(&[Topic::Rules]),
            Trouble::UpdateHangs => seen.about(&[Topic::Update]).granting(&[Topic::Fit]),
            Trouble::FailsOnLoss => seen.about(&[Topic::Loss]).granting(&[Topic::Fit]),
            Trouble::None if self.is_new_deployment() => seen.about(&[Topic::Fit, Topic::Update]),
            _ => seen.about(&[Topic::Fit]),
        }
    }

    fn assumptions(&self) -> Vec<&'static str> {
        let is_placed = self.placement.is_some();
        let assumptions = [
            is_placed.then_some("no node is added, and no autoscaler or CronJob adds pods"),
            is_placed.then_some("no admission webhook or policy changes or refuses a pod"),
            is_placed.then_some("claims and classes that are not pasted suit any node"),
            self.kubeblocks.as_ref().map(|_| "a KubeBlocks definition adds no sidecar or rule"),
            (is_placed && self.kind == "Fleet")
                .then_some("Agones' sidecar and port range are the Helm chart's defaults"),
        ];
        assumptions.into_iter().flatten().collect()
    }
}

impl Scheduling {
    /// Of one that runs already, the headline speaks of an update only if that hangs.
    fn is_new_deployment(&self) -> bool {
        self.update.is_some() && self.placement.as_ref().is_some_and(|placement| placement.own_pods == 0)
    }
}

/// With the advice.
pub fn of(entry: &Scheduling) -> String {
    if let Some(reason) = entry.kubeblocks.as_ref().and_then(|merge| merge.rejected.as_ref()) {
        return reason.clone();
    }
    let Some(placement) = &entry.placement else { return of_rules(entry) };
    [answer(entry, placement)].into_iter().chain(advice(placement)).join(" ")
}

fn answer(entry: &Scheduling, placement: &Placement) -> String {
    let is_short = placement.pending + placement.waiting_after_renewal() > 0;
    let answer = match after_loss(&[entry]) {
        Some(loss) if is_short => format!("{} {loss}", fit(entry, placement)),
        Some(loss) => loss,
        None => fit(entry, placement),
    };
    let Some(Luck { runs, fewest, most }) = placement.luck else { return answer };
    let [fitting, asked] = [fewest, entry.replicas].map(words::number);
    if entry.fitting() == Some(entry.replicas) {
        format!(
            "It fits only by luck: in the worst of {runs} runs, {fitting} of {asked} {} a node.",
            words::agree(fewest, "gets", "get")
        )
    } else {
        format!("{answer} Over {runs} runs, from {fitting} to {} get a node.", words::number(most))
    }
}

fn of_rules(entry: &Scheduling) -> String {
    let hard = entry.rules.iter().filter(|rule| rule.hard).count();
    match (entry.rules.len(), hard) {
        _ if entry.refused => REFUSED.to_owned(),
        (0, _) => "Its pods carry no scheduling rules, so replicas may share a node.".to_owned(),
        (all, 0) => format!("Its pods carry {}, and none keeps them off a node.", words::count(all, "rule")),
        (all, _) => format!("Its pods carry {}, and {hard} can keep them off a node.", words::count(all, "rule")),
    }
}

fn fit(entry: &Scheduling, placement: &Placement) -> String {
    let [fitting, asked] = [placement.schedulable, entry.replicas].map(words::number);
    let feasible = placement.feasible.len() + placement.more_feasible;
    let open = format!(
        "{} of {}",
        words::number(feasible),
        words::count(placement.nodes.len() + placement.more_nodes, "node")
    );
    if let Some(Renewal { limit: Some(limit), waiting, .. }) = &placement.renewal {
        let fitting = placement.schedulable - waiting;
        let verb = words::agree(fitting, "fits", "fit");
        return format!("Its Pods run, but with this template {} of {asked} {verb}: {limit}.", words::number(fitting));
    }
    let is_running = placement.own_pods == entry.replicas;
    let all = match (entry.replicas, &placement.limit) {
        (1, Some(limit)) => return format!("The replica stays Pending: {limit}."),
        (_, Some(limit)) => {
            return format!("{fitting} of {asked} {}: {limit}.", words::agree(placement.schedulable, "fits", "fit"));
        }
        (0, _) if entry.kind == "DaemonSet" => {
            return "It runs nowhere: no node meets its selector and its tolerations.".to_owned();
        }
        _ if placement.schedulable < entry.replicas => {
            return format!("The first {fitting} of {asked} fit.");
        }
        _ if entry.kind == "DaemonSet" => return format!("It {} on {open}.", if is_running { "runs" } else { "fits" }),
        (0, _) => return format!("No replica is asked for; one could run on {open}."),
        (1, _) => format!("The replica {}", if is_running { "is running" } else { "fits" }),
        (2, _) => format!("Both replicas {}", if is_running { "are running" } else { "fit" }),
        _ => format!("All {asked} replicas {}", if is_running { "are running" } else { "fit" }),
    };
    let hang = entry.update.as_ref().and_then(hang);
    match (hang, fatal_loss(entry, placement), &placement.headroom) {
        (Some(hang), ..) => format!("{all}, but an update {hang}."),
        (_, Some(survivors), _) => format!("{all}, but {} running.", leaves(survivors)),
        _ if placement.after_loss.is_some() => format!("{all}, away from the lost nodes."),
        (.., Some(Headroom { replicas: 0, .. })) => format!("{all}, and one more would not fit."),
        (.., Some(headroom)) => format!("{all}, with {}.", room(headroom)),
        _ if is_running => format!("{all}."),
        _ => format!("{all}, and {}can run on {open}.", if entry.replicas > 1 { "the first " } else { "" }),
    }
}

/// "hangs: CPU runs out", if it does.
pub fn hang(update: &Update) -> Option<String> {
    Some(format!("{}: {}", if update.is_bad_luck { "can hang" } else { "hangs" }, update.limit.as_ref()?))
}

/// "losing zone a leaves 1".
pub fn leaves(survivors: &Survivors) -> String {
    let running = if survivors.running == 0 { "none".to_owned() } else { words::number(survivors.running) };
    let verb = if survivors.is_bad_luck { "can leave" } else { "leaves" };
    format!("losing {} {verb} {running}", survivors.of.named(&survivors.name))
}

/// "room for 12 more".
fn room(headroom: &Headroom) -> String {
    let bound = if headroom.is_lower_bound { "at least " } else { "" };
    format!("room for {bound}{} more", words::number(headroom.replicas))
}

/// What the Scenario's loss does to these workloads together. None if it displaces no replica.
pub fn after_loss(entries: &[&Scheduling]) -> Option<String> {
    let losses = || entries.iter().filter_map(|entry| entry.placement.as_ref()?.after_loss.as_ref());
    let displaced: usize = losses().map(|loss| loss.displaced).sum();
    if displaced == 0 {
        return None;
    }
    let moved: usize = losses().map(|loss| loss.rescheduled).sum();
    let placed = || entries.iter().filter_map(|entry| Some((entry.placement.as_ref()?.schedulable, entry.replicas)));
    let kept = placed().map(|(schedulable, _)| schedulable).sum::<usize>() - displaced;
    let asked = placed().map(|(_, replicas)| replicas).fold(0, usize::saturating_add);

    let clause = |replicas: usize, one: &str, many: &str| {
        format!("{} {}", words::number(replicas), words::agree(replicas, one, many))
    };
    let running = format!(
        "{} of {} {} running",
        words::number(kept),
        words::count(asked, "replica"),
        words::agree(kept, "keeps", "keep")
    );
    let moving = (moved > 0).then(|| clause(moved, "moves", "move"));
    let waiting = (displaced > moved).then(|| clause(displaced - moved, "waits", "wait"));
    let limit = losses().filter_map(|loss| loss.limit.as_ref()).all_equal_value().map(|limit| format!(": {limit}"));
    Some(format!(
        "After the loss, {}{}.{}",
        words::and([Some(running), moving, waiting].into_iter().flatten()),
        limit.unwrap_or_default(),
        majorities(entries)
    ))
}

/// Whether those that need a majority have one running through the loss. It starts with a space, or is empty.
fn majorities(entries: &[&Scheduling]) -> String {
    let keeps = |entry: &&Scheduling| Some(kept_running(entry.placement.as_ref()?)? > entry.replicas / 2);
    let kept = entries.iter().filter(|entry| needs_majority(entry)).filter_map(keeps).collect_vec();
    match (kept.len(), kept.iter().filter(|&&keeps| !keeps).count()) {
        (0, _) => String::new(),
        (_, 0) if entries.len() == 1 => " A majority is left.".to_owned(),
        (all, 0) if all == entries.len() => " No majority is lost.".to_owned(),
        (_, 0) => " No StatefulSet or Cluster loses its majority.".to_owned(),
        _ if entries.len() == 1 => " No majority is left.".to_owned(),
        (_, lost) => {
            format!(" {} {} majority.", words::count(lost, "workload"), words::agree(lost, "loses its", "lose their"))
        }
    }
}

fn advice(placement: &Placement) -> Option<String> {
    let waiting = placement.pending + placement.waiting_after_loss();
    Some(match placement.nodes_to_add.as_deref()? {
        [] if placement.pending > 0 && waiting > placement.pending => {
            "More nodes alone would not hold them all.".to_owned()
        }
        [] => "More nodes like these would not help.".to_owned(),
        [NodeCopies { like, count: 0 }] => format!("More nodes like {like} would not help."),
        copies => format!("{} would hold {}.", more_nodes(copies), words::agree(waiting, "it", "them")),
    })
}

/// "82 more nodes like gs-0". Several names would swamp a headline, so [`copies`] has those.
pub fn more_nodes(copies: &[NodeCopies]) -> String {
    let total = words::count(copies.iter().map(|copies| copies.count).sum(), "more node");
    if let [only] = copies { format!("{total} like {}", only.like) } else { total }
}

/// "The new nodes are 2 like a and 1 like b." None if they are all alike.
pub fn copies(copies: &[NodeCopies]) -> Option<String> {
    let each =
        copies.iter().map(|copies| format!("{} like {}", words::number(copies.count), words::code(&copies.like)));
    (copies.len() > 1).then(|| format!("The new nodes are {}.", words::and(each)))
}
