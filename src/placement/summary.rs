//! A workload's headline. It leads with the worst news.

use itertools::Itertools;

use super::fit_summary::{self, Hang};
use super::loss_summary;
use super::report::{Luck, NodeCopies, Placement, Scheduling};
use crate::answer::Summary;
use crate::base::words;
use crate::kube::node::Node;
use crate::kube::wording;

pub(super) const REFUSED: &str = "The API server refuses its pods, so none is created.";

/// With the advice.
pub fn of(entry: &Scheduling) -> Summary {
    if let Some(reason) = entry.kubeblocks.as_ref().and_then(|merge| merge.rejected.as_ref()) {
        return rejection(entry, reason);
    }
    if let Some(reason) = &entry.refused_change {
        return Summary::because("The API server refuses the change", reason);
    }
    let Some(placement) = &entry.placement else { return of_rules(entry).into() };
    with_luck(entry, placement, fit_and_loss(entry, placement))
        .and(others_pods(entry, placement))
        .and(advice(placement))
}

pub(super) fn rejection(entry: &Scheduling, reason: &str) -> Summary {
    Summary::from(format!("KubeBlocks creates no pod of {}.", entry.full_name())).and([reason.to_owned()])
}

/// The graver of the two goes first.
fn fit_and_loss(entry: &Scheduling, placement: &Placement) -> Summary {
    let fit = fit_summary::of(entry, placement);
    let Some(loss) = loss_summary::of(&[entry]) else { return fit };
    let is_short = placement.pending + placement.stopped + placement.surplus + placement.waiting_after_renewal() > 0;
    if is_short || entry.goes_down() || entry.is_hung() {
        return fit.then(loss);
    }
    if entry.started_update().is_some() {
        return loss.then(fit);
    }
    match entry.update.as_ref().filter(|_| placement.waiting_after_loss() == 0).and_then(Hang::of) {
        Some(Hang { verb, limit }) => Summary::because(&format!("After the loss, an update {verb}"), limit).then(loss),
        None => loss,
    }
}

/// `shown` tells of one run. Other draws may have gone worse.
fn with_luck(entry: &Scheduling, placement: &Placement, shown: Summary) -> Summary {
    let Some(Luck { runs, fewest, most }) = placement.luck.clone().filter(|_| !entry.is_hung()) else { return shown };
    let [fitting, asked] = [fewest, entry.replicas].map(words::number);
    if entry.fitting() == Some(entry.replicas) {
        let get = words::agree(fewest, "gets", "get");
        format!("It fits only by luck: in the worst of {runs} runs, {fitting} of {asked} {get} a node.").into()
    } else {
        shown.and([format!("Over {runs} runs, from {fitting} to {} get a node.", words::number(most))])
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
    let victims = words::agree(entry.replicas, "Its pod is", "Some of its pods are");
    let sentences = [
        (!own.is_empty()).then(|| format!("It gets its room{own}{by_chance}.")),
        (!placement.preempted_by.is_empty())
            .then(|| format!("{victims} evicted for {}.", words::and(&placement.preempted_by))),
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
