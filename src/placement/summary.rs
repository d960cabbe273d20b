//! A workload's headline. It leads with the worst news.

use itertools::Itertools;

use super::loss_summary::{self, needs_majority};
use super::report::{AtMaximum, Headroom, Luck, NodeCopies, Placement, Scheduling, Survivors, Update};
use crate::answer::{Answer, Observation, Summary, Topic, Verdict, stores_verdict};
use crate::base::words;
use crate::kube::node::Node;
use crate::kube::wording;

pub(super) const REFUSED: &str = "The API server refuses its pods, so none is created.";

/// From the gravest to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    ChangeRefused,
    Refused,
    /// The update that the input starts.
    Hung,
    Pending,
    Stopped,
    WaitsAfterLoss,
    BadLuck,
    UpdateHangs,
    NotReady,
    FailsOnLoss,
    InDoubt,
    None,
}

pub fn trouble(entry: &Scheduling) -> Trouble {
    if entry.verdict == Verdict::Unknown { Trouble::InDoubt } else { simulated_trouble(entry) }
}

pub(crate) fn simulated_trouble(entry: &Scheduling) -> Trouble {
    troubles(entry).first().copied().unwrap_or(Trouble::None)
}

/// All that the model finds, the gravest first.
pub(super) fn troubles(entry: &Scheduling) -> Vec<Trouble> {
    let placed = |test: &dyn Fn(&Placement) -> bool| entry.placement.as_ref().is_some_and(test);
    let all = [
        (Trouble::ChangeRefused, entry.refused_change.is_some()),
        (Trouble::Refused, !entry.gets_pods()),
        (Trouble::Hung, entry.started_update().is_some_and(|update| update.hangs)),
        (Trouble::Pending, placed(&|own| own.pending + own.waiting_after_renewal() > 0)),
        (Trouble::Stopped, placed(&|own| own.stopped > 0)),
        (Trouble::WaitsAfterLoss, placed(&|own| own.waiting_after_loss() + own.held_after_loss() > 0)),
        (Trouble::BadLuck, placed(&|own| own.luck.is_some())),
        (Trouble::UpdateHangs, entry.update.as_ref().is_some_and(|update| update.hangs)),
        (Trouble::NotReady, placed(&|own| not_ready(entry, own) > 0)),
        (Trouble::FailsOnLoss, placed(&|own| fatal_loss(entry, own).is_some() || has_failed(entry, own))),
    ];
    all.into_iter().filter_map(|(trouble, is_there)| is_there.then_some(trouble)).collect()
}

/// A Job's pods serve nobody.
fn not_ready(entry: &Scheduling, placement: &Placement) -> usize {
    if entry.kind == "Job" { 0 } else { placement.not_ready }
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
pub(super) fn has_failed(entry: &Scheduling, placement: &Placement) -> bool {
    placement.after_loss.as_ref().is_some_and(|loss| match loss.gone {
        0 => loss.displaced > 0 && needed(entry).is_some_and(|needed| loss.running < needed),
        _ => loss.running == 0,
    })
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
            _ if self.started_update().is_some() => format!("whether the update of {name} completes"),
            (_, trouble)
                if trouble == Trouble::UpdateHangs || (trouble == Trouble::None && self.is_new_deployment()) =>
            {
                format!("whether {name} fits and can be updated")
            }
            _ => format!("whether {name} fits"),
        }
    }

    fn observe(&self, summary: Summary) -> Observation {
        let trouble = simulated_trouble(self);
        let seen = Observation::new(trouble == Trouble::None, summary);
        match trouble {
            _ if self.placement.is_none() => seen.about(&[Topic::Rules]),
            Trouble::ChangeRefused | Trouble::Stopped => seen.about(&[Topic::Rules]),
            Trouble::Hung => seen.about(&[Topic::Update]),
            Trouble::None if self.started_update().is_some() => seen.about(&[Topic::Fit, Topic::Update]),
            Trouble::NotReady => seen.about(&[Topic::Rules]).granting(&[Topic::Fit]),
            Trouble::UpdateHangs => seen.about(&[Topic::Update]).granting(&[Topic::Fit]),
            Trouble::FailsOnLoss if self.started_update().is_some() => {
                seen.about(&[Topic::Loss]).granting(&[Topic::Fit, Topic::Update])
            }
            Trouble::FailsOnLoss => seen.about(&[Topic::Loss]).granting(&[Topic::Fit]),
            Trouble::None if self.is_new_deployment() => seen.about(&[Topic::Fit, Topic::Update]),
            _ => seen.about(&[Topic::Fit]),
        }
    }

    fn assumptions(&self) -> Vec<&'static str> {
        let is_placed = self.placement.is_some();
        let assumptions = [
            is_placed.then_some("only `nodes.pools` add nodes, and no autoscaler or CronJob adds pods"),
            is_placed.then_some("no webhook refuses a pod, or adds more than running Pods show"),
            self.update.as_ref().map(|_| "new pods become Ready"),
            is_placed.then_some("claims and classes that are not pasted suit any node"),
            self.kubeblocks.as_ref().map(|_| "a KubeBlocks definition adds no sidecar or rule"),
            (is_placed && self.kind == "Fleet")
                .then_some("Agones' sidecar and port range are the Helm chart's defaults"),
        ];
        assumptions.into_iter().flatten().collect()
    }
}

impl Scheduling {
    /// The update that the input starts.
    pub(crate) fn started_update(&self) -> Option<&Update> {
        self.update.as_ref().filter(|update| update.is_applied)
    }

    /// Of one that runs already, the headline speaks of an update only if that hangs.
    fn is_new_deployment(&self) -> bool {
        self.update.is_some() && self.placement.as_ref().is_some_and(|placement| placement.own_pods == 0)
    }
}

/// With the advice.
pub fn of(entry: &Scheduling) -> Summary {
    if let Some(reason) = entry.kubeblocks.as_ref().and_then(|merge| merge.rejected.as_ref()) {
        return rejection(entry, reason);
    }
    if let Some(reason) = &entry.refused_change {
        return Summary::because("The API server refuses the change", reason);
    }
    let Some(placement) = &entry.placement else { return of_rules(entry).into() };
    answer(entry, placement).and(others_pods(entry, placement)).and(advice(placement))
}

pub(super) fn rejection(entry: &Scheduling, reason: &str) -> Summary {
    Summary::from(format!("KubeBlocks creates no pod of {}.", entry.full_name())).and([reason.to_owned()])
}

fn answer(entry: &Scheduling, placement: &Placement) -> Summary {
    let is_short = placement.pending + placement.stopped + placement.waiting_after_renewal() > 0;
    let answer = match loss_summary::of(&[entry]) {
        Some(loss) if is_short || entry.started_update().is_some_and(|update| update.hangs) => {
            fit(entry, placement).then(loss)
        }
        Some(loss) if entry.started_update().is_some() => loss.then(fit(entry, placement)),
        Some(loss) => match entry.update.as_ref().filter(|_| placement.waiting_after_loss() == 0).and_then(Hang::of) {
            Some(Hang { verb, limit }) => {
                Summary::because(&format!("After the loss, an update {verb}"), limit).then(loss)
            }
            None => loss,
        },
        None => fit(entry, placement),
    };
    let is_hung = entry.started_update().is_some_and(|update| update.hangs);
    let Some(Luck { runs, fewest, most }) = placement.luck.clone().filter(|_| !is_hung) else { return answer };
    let [fitting, asked] = [fewest, entry.replicas].map(words::number);
    if entry.fitting() == Some(entry.replicas) {
        format!(
            "It fits only by luck: in the worst of {runs} runs, {fitting} of {asked} {} a node.",
            words::agree(fewest, "gets", "get")
        )
        .into()
    } else {
        answer.and([format!("Over {runs} runs, from {fitting} to {} get a node.", words::number(most))])
    }
}

/// A spread is met by any placement where there is only one domain.
pub fn idle_spread(entry: &Scheduling, nodes: &[&Node]) -> Option<String> {
    let only_domain = |key: &str| nodes.iter().filter_map(|node| node.labels.text(key)).all_equal_value().is_ok();
    let mut spreads = entry.topology_spread_constraints.iter().filter(|own| own.min_domains.is_none());
    let domain =
        wording::domain(&spreads.find(|own| entry.replicas > 1 && only_domain(&own.topology_key))?.topology_key);
    Some(format!("There is only one {domain}, so its spread keeps no replicas apart."))
}

/// Whom it evicts or is evicted by, and the nodes that come for it.
fn others_pods(entry: &Scheduling, placement: &Placement) -> Vec<String> {
    let own = placement.made_room().clause();
    let by_chance = if placement.preempted_in_other_runs.is_empty() { "" } else { ", or others by chance" };
    let tried = entry.update.iter().filter(|update| !update.is_applied && !update.hangs);
    let in_update = tried.map(|update| update.made_room.clause()).find(|clause| !clause.is_empty());
    let sentences = [
        (!own.is_empty()).then(|| format!("It gets its room{own}{by_chance}.")),
        (!placement.preempted_by.is_empty())
            .then(|| format!("Some of its pods are evicted for {}.", words::and(&placement.preempted_by))),
        in_update.map(|clause| format!("An update gets its room{clause}.")),
    ];
    sentences.into_iter().flatten().collect()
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

fn fit(entry: &Scheduling, placement: &Placement) -> Summary {
    let [fitting, asked] = [placement.schedulable, entry.replicas].map(words::number);
    let feasible = placement.feasible.len() + placement.more_feasible;
    let open = format!(
        "{} of {}",
        words::number(feasible),
        words::count(placement.nodes.len() + placement.more_nodes, "node")
    );
    if let Some(update) = entry.started_update().filter(|update| update.hangs) {
        return hung(entry, placement, update);
    }
    let is_running = placement.own_pods == entry.replicas;
    if let Some(limit) = &placement.limit {
        let claim = match (entry.replicas, placement.is_unschedulable) {
            (1, true) => "The replica stays Pending".to_owned(),
            (1, false) => "The replica does not run".to_owned(),
            (_, true) => format!("{fitting} of {asked} {}", words::agree(placement.schedulable, "fits", "fit")),
            (_, false) => format!("{fitting} of {asked} {}", words::agree(placement.schedulable, "runs", "run")),
        };
        return Summary::because(&claim, limit);
    }
    let all = match entry.replicas {
        _ if placement.stopped > 0 => return stopped(entry, placement.stopped),
        0 if entry.kind == "DaemonSet" => {
            return "It runs nowhere: no node meets its selector and its tolerations.".into();
        }
        _ if placement.schedulable < entry.replicas => return format!("The first {fitting} of {asked} fit.").into(),
        0 => return format!("No replica is asked for; one could run on {open}.").into(),
        _ if entry.kind == "DaemonSet" => format!("it {} on {open}", if is_running { "runs" } else { "fits" }),
        1 => format!("the replica {}", if is_running { "is running" } else { "fits" }),
        2 => format!("both replicas {}", if is_running { "are running" } else { "fit" }),
        _ => format!("all {asked} replicas {}", if is_running { "are running" } else { "fit" }),
    };
    let all = match entry.started_update() {
        Some(update) if update.has_downtime => format!("The update completes with downtime, and {all}"),
        Some(_) => format!("The update completes, and {all}"),
        None => words::capitalised(&all),
    };
    let hang = entry.update.as_ref().and_then(Hang::of);
    Summary::from(match (hang, fatal_loss(entry, placement), &placement.at_maximum, &placement.headroom) {
        (Some(Hang { verb, limit }), ..) => return Summary::because(&format!("{all}, but an update {verb}"), limit),
        _ if not_ready(entry, placement) > 0 => {
            format!(
                "{all}, but {} {} not Ready.",
                words::number(placement.not_ready),
                words::agree(placement.not_ready, "is", "are")
            )
        }
        (_, Some(survivors), ..) => format!("{all}, but {} running.", leaves(survivors)),
        _ if entry.kind == "DaemonSet" => format!("{all}."),
        _ if placement.after_loss.as_ref().is_some_and(|loss| loss.displaced == 0) => {
            format!("{all}, away from the lost nodes.")
        }
        _ if placement.after_loss.is_some() => format!("{all}."),
        _ if placement.added_nodes > 0 && placement.at_maximum.is_none() => format!("{all}."),
        (.., Some(maximum), _) => {
            let growth = growth(maximum);
            return Summary::shortest_of(format!("{all} now, and {growth}."), &all, words::capitalised(&growth) + ".");
        }
        (.., Some(Headroom { replicas: 0, .. })) => format!("{all}, and one more would not fit."),
        (.., Some(headroom)) => format!("{all}, with {}.", room(headroom)),
        _ if is_running || entry.started_update().is_some() => format!("{all}."),
        _ => format!("{all}, and {}can run on {open}.", if entry.replicas > 1 { "the first " } else { "" }),
    })
}

fn stopped(entry: &Scheduling, pods: usize) -> Summary {
    match (&*entry.kind, entry.replicas) {
        ("DaemonSet", left) => {
            let nodes = words::count(pods, "node");
            Summary::from(format!("Its Pods leave {nodes} that its selector or its tolerations no longer admit."))
                .and([format!("It runs on {}.", if left == 0 { "none".to_owned() } else { words::number(left) })])
        }
        _ => format!(
            "No replica is asked for, so {} {}.",
            words::count(pods, "running Pod"),
            words::agree(pods, "goes", "go")
        )
        .into(),
    }
}

/// For an update that the input starts.
fn hung(entry: &Scheduling, placement: &Placement, update: &Update) -> Summary {
    let how = if update.is_bad_luck { "can hang" } else { "hangs" };
    let when = match update.updated {
        0 => String::new(),
        updated => format!(" after {} of {}", words::number(updated), words::count(entry.replicas, "replica")),
    };
    let left = (placement.pending > 0).then(|| match placement.schedulable {
        0 => "No replica is left running.".to_owned(),
        running => format!("It leaves {} of {} running.", words::number(running), words::number(entry.replicas)),
    });
    Summary::because(&format!("The update {how}{when}"), update.limit.as_deref().unwrap_or_default()).and(left)
}

/// "up to 14 of its autoscaler's 20 would fit: CPU runs out".
fn growth(AtMaximum { replicas, fitting, limit, made_room }: &AtMaximum) -> String {
    let [most, fitting] = [replicas, fitting].map(|&count| words::number(count));
    match limit {
        Some(limit) => format!("up to {fitting} of its autoscaler's {most} would fit{}: {limit}", made_room.clause()),
        None => format!("its autoscaler's maximum of {most} would fit{}", made_room.clause()),
    }
}

pub struct Hang<'u> {
    /// "hangs", or "can hang".
    pub verb: &'static str,
    pub limit: &'u str,
}

impl<'u> Hang<'u> {
    pub fn of(update: &'u Update) -> Option<Self> {
        Some(Self { verb: if update.is_bad_luck { "can hang" } else { "hangs" }, limit: update.limit.as_ref()? })
    }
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

fn advice(placement: &Placement) -> Option<String> {
    let waiting = placement.pending + placement.waiting_after_loss();
    Some(match placement.nodes_to_add.as_deref()? {
        copies @ [NodeCopies { count: 1.., .. }, ..]
            if placement.renewal.is_some() && placement.waiting_after_loss() == 0 =>
        {
            format!("With {}, it completes.", more_nodes(copies))
        }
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
