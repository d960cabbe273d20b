//! Whether a workload's replicas fit, and what there is to add if they do.

use super::report::{AtMaximum, Headroom, Placement, Scheduling, Survivors, Update};
use super::trouble;
use crate::answer::Summary;
use crate::base::words;

pub fn of(entry: &Scheduling, placement: &Placement) -> Summary {
    if let Some(update) = entry.started_update().filter(|update| update.hangs) {
        return hung(entry, placement, update);
    }
    if let Some(limit) = &placement.limit {
        return Summary::because(&shortfall(entry, placement), limit);
    }
    if placement.stopped > 0 {
        return stopped(entry, placement.stopped);
    }
    if placement.surplus > 0 {
        let claim = format!("The scale-down stalls with {} still to go", words::count(placement.surplus, "Pod"));
        return Summary::because(&claim, "it waits for a pod that is not Ready");
    }
    if entry.goes_down() {
        return "No Ready replica is left: the Pods that stay are not Ready.".into();
    }
    match entry.replicas {
        0 if entry.kind == "DaemonSet" => "It runs nowhere: no node meets its selector and its tolerations.".into(),
        0 => format!("No replica is asked for; one could run on {}.", open_nodes(placement)).into(),
        asked if placement.schedulable < asked => {
            format!("The first {} of {} fit.", words::number(placement.schedulable), words::number(asked)).into()
        }
        _ => {
            let all = all_fit(entry, placement);
            reservation(entry, placement, &all).unwrap_or_else(|| outlook(entry, placement, &all))
        }
    }
}

/// "2 of 3 fit".
fn shortfall(entry: &Scheduling, placement: &Placement) -> String {
    let [fitting, asked] = [placement.schedulable, entry.replicas].map(words::number);
    match (entry.replicas, placement.is_unschedulable) {
        (1, true) => "The replica stays Pending".to_owned(),
        (1, false) => "The replica does not run".to_owned(),
        (_, true) => format!("{fitting} of {asked} {}", words::agree(placement.schedulable, "fits", "fit")),
        (_, false) => format!("{fitting} of {asked} {}", words::agree(placement.schedulable, "runs", "run")),
    }
}

/// "3 of 6 nodes".
fn open_nodes(placement: &Placement) -> String {
    let feasible = words::number(placement.feasible.len() + placement.more_feasible);
    format!("{feasible} of {}", words::count(placement.nodes.len() + placement.more_nodes, "node"))
}

/// "All 3 replicas fit".
fn all_fit(entry: &Scheduling, placement: &Placement) -> String {
    let is_running = placement.own_pods == entry.replicas;
    let verb = |running, fitting| if is_running { running } else { fitting };
    let all = match entry.replicas {
        _ if entry.kind == "DaemonSet" => format!("it {} on {}", verb("runs", "fits"), open_nodes(placement)),
        1 => format!("the replica {}", verb("is running", "fits")),
        2 => format!("both replicas {}", verb("are running", "fit")),
        asked => format!("all {} replicas {}", words::number(asked), verb("are running", "fit")),
    };
    match entry.started_update() {
        Some(update) if update.has_downtime => format!("The update completes with downtime, and {all}"),
        Some(_) => format!("The update completes, and {all}"),
        None => words::capitalised(&all),
    }
}

/// The bad news about replicas that `all` fit.
fn reservation(entry: &Scheduling, placement: &Placement, all: &str) -> Option<Summary> {
    if let Some(Hang { verb, limit }) = entry.update.as_ref().and_then(Hang::of) {
        return Some(Summary::because(&format!("{all}, but an update {verb}"), limit));
    }
    let but = match trouble::not_ready(entry, placement) {
        0 => format!("{} running", leaves(trouble::fatal_loss(entry, placement)?)),
        _ if entry.replicas == 1 => "it is not Ready".to_owned(),
        pods => format!("{} {} not Ready", words::number(pods), words::agree(pods, "is", "are")),
    };
    Some(format!("{all}, but {but}.").into())
}

/// What is left once they `all` fit.
fn outlook(entry: &Scheduling, placement: &Placement, all: &str) -> Summary {
    let plainly = format!("{all}.").into();
    if entry.kind == "DaemonSet" {
        return plainly;
    }
    if let Some(loss) = &placement.after_loss {
        return if loss.displaced == 0 { format!("{all}, away from the lost nodes.").into() } else { plainly };
    }
    if !placement.preempted.is_empty() {
        let growth = placement.at_maximum.as_ref().map(|maximum| words::capitalised(&growth(maximum)) + ".");
        return Summary::from(format!("{all}, at the cost of other pods.")).and(growth);
    }
    if let Some(maximum) = &placement.at_maximum {
        let growth = growth(maximum);
        return Summary::shortest_of(format!("{all} now, and {growth}."), all, words::capitalised(&growth) + ".");
    }
    let is_settled = placement.own_pods == entry.replicas || entry.started_update().is_some();
    match &placement.headroom {
        _ if placement.added_nodes > 0 => plainly,
        Some(Headroom { replicas: 0, .. }) => format!("{all}, and one more would not fit.").into(),
        Some(headroom) => format!("{all}, with {}.", room(headroom)).into(),
        None if is_settled => plainly,
        None => {
            let subject = if entry.replicas > 1 { "the first " } else { "" };
            format!("{all}, and {subject}can run on {}.", open_nodes(placement)).into()
        }
    }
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
    let limit = update.limit.as_deref().unwrap_or_default();
    if entry.goes_down() {
        return Summary::because(&format!("The update {how}, and no Ready replica is left"), limit);
    }
    let left = (placement.pending > 0).then(|| {
        format!("It leaves {} of {} running.", words::number(placement.schedulable), words::number(entry.replicas))
    });
    Summary::because(&format!("The update {how}{when}"), limit).and(left)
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
