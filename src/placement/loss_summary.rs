//! What the Scenario's loss does to some workloads together, in words.

use itertools::Itertools;

use super::report::{AfterLoss, Scheduling};
use crate::answer::Summary;
use crate::base::words;

/// Whether its replicas have identities, and so may form a quorum.
pub fn may_vote(entry: &Scheduling) -> bool {
    matches!(entry.kind.as_str(), "StatefulSet" | "Cluster" | "InstanceSet")
}

/// With three or more, they are taken to.
pub fn needs_majority(entry: &Scheduling) -> bool {
    may_vote(entry) && entry.replicas >= 3
}

fn loss_of(entry: &Scheduling) -> Option<&AfterLoss> {
    entry.placement.as_ref()?.after_loss.as_ref()
}

fn stops_running(entry: &Scheduling) -> bool {
    loss_of(entry).is_some_and(|loss| loss.displaced > 0 && loss.running == 0)
}

/// "1 waits", or None for none.
fn clause(replicas: usize, one: &str, many: &str) -> Option<String> {
    (replicas > 0).then(|| format!("{} {}", words::number(replicas), words::agree(replicas, one, many)))
}

/// None if it displaces no replica. A DaemonSet's pods are gone with their nodes, and count in no total.
pub fn of(entries: &[&Scheduling]) -> Option<Summary> {
    let all = || entries.iter().filter_map(|entry| loss_of(entry));
    let moving = entries.iter().filter(|entry| entry.kind != "DaemonSet" && loss_of(entry).is_some()).collect_vec();
    let losses = || moving.iter().filter_map(|entry| loss_of(entry));
    let sum = |count: fn(&AfterLoss) -> usize| losses().map(count).sum::<usize>();
    let (displaced, moved, held) = (sum(|loss| loss.displaced), sum(|loss| loss.rescheduled), sum(|loss| loss.held));
    let is_total =
        moved == 0 && all().all(|loss| loss.running == 0) && all().any(|loss| loss.displaced + loss.gone > 0);
    if displaced == 0 {
        return match (entries, all().next()) {
            _ if is_total => Some("After the loss, nothing runs.".into()),
            ([only], Some(AfterLoss { gone: 1.., running, .. })) => Some(
                format!(
                    "After the loss, it runs on {} of its {}.",
                    words::number(*running),
                    words::count(only.replicas, "node")
                )
                .into(),
            ),
            _ => None,
        };
    }
    let (kept, asked) =
        (sum(|loss| loss.running), moving.iter().map(|entry| entry.replicas).fold(0, usize::saturating_add));
    let running = match is_total && entries.len() > 1 {
        true => "nothing runs".to_owned(),
        false => {
            format!(
                "{} of {} {} running",
                words::number(kept),
                words::count(asked, "replica"),
                words::agree(if asked == 1 { 1 } else { kept }, "keeps", "keep")
            )
        }
    };
    let clauses = [
        Some(running),
        clause(moved - held, "moves", "move"),
        clause(held, "moves once force-deleted", "move once force-deleted"),
        clause(displaced - moved, "waits", "wait"),
    ];
    let totals = words::and(clauses.into_iter().flatten());
    let limit = losses().filter_map(|loss| loss.limit.as_ref()).all_equal_value().ok();
    let waiting = moving.iter().filter(|entry| loss_of(entry).is_some_and(|loss| loss.rescheduled < loss.displaced));
    let waiting = waiting.map(|entry| entry.full_name()).collect_vec();
    let explained =
        |claim: &str| limit.map_or_else(|| format!("{claim}.").into(), |limit| Summary::because(claim, limit));
    let is_out = |entry: &&&&Scheduling| entry.replicas > 1 && stops_running(entry);
    let out = moving.iter().filter(is_out).map(|entry| entry.full_name()).collect_vec();
    let have = |names: &[String]| format!("{} {}", words::and(names), words::agree(names.len(), "has", "have"));
    let news = [
        (!out.is_empty()).then(|| format!("After the loss, {} no replica running.", have(&out)).into()),
        (!waiting.is_empty())
            .then(|| explained(&format!("After the loss, {} replicas with nowhere to go", have(&waiting)))),
    ];
    let summary = if entries.len() == 1 || is_total || news.iter().all(Option::is_none) {
        explained(&format!("After the loss, {totals}"))
    } else {
        Summary::of(news).and([format!("In all, {totals}.")])
    };
    Some(summary.and(majorities(entries)))
}

/// Whether those that need a majority have one running through the loss.
fn majorities(entries: &[&Scheduling]) -> Option<String> {
    let keeps = |entry: &&Scheduling| Some(loss_of(entry)?.running > entry.replicas / 2);
    let kept = entries.iter().filter(|entry| needs_majority(entry)).filter_map(keeps).collect_vec();
    Some(match (kept.len(), kept.iter().filter(|&&keeps| !keeps).count()) {
        (0, _) => return None,
        (_, 0) if entries.iter().any(|entry| may_vote(entry) && stops_running(entry)) => return None,
        (_, 0) if entries.len() == 1 => "A majority is left.".to_owned(),
        (all, 0) if all == entries.len() => "No majority is lost.".to_owned(),
        (_, 0) => "No StatefulSet or Cluster loses its majority.".to_owned(),
        _ if entries.len() == 1 => "No majority is left.".to_owned(),
        (_, lost) => {
            format!("{} {} majority.", words::count(lost, "workload"), words::agree(lost, "loses its", "lose their"))
        }
    })
}
