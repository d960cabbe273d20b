//! Many workloads at a glance, sorted by trouble.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::loss_summary;
use super::report::{NodeCopies, Scheduling};
use super::summary;
use super::trouble::{self, Trouble};
use crate::answer::{Answer, Cell, Doubt, Headline, Observation, Row, Summary, Table, Verdict, is_short};
use crate::base::{OrderBy, Ordered, words};

/// More workloads than this get an overview.
pub const MANY: usize = 8;
/// A headline names up to so many that have the same trouble.
const NAMED: usize = 3;

/// The gravest first, and among equals those with the most replicas that have no node.
pub fn sort<T>(items: &mut Vec<T>, entry: impl Fn(&T) -> &Scheduling) {
    items.order_by_key(|item| {
        let entry = entry(item);
        (trouble::gravest(entry), Reverse(entry.fitting().map(|running| entry.replicas.saturating_sub(running))))
    });
}

/// "Of 900 workloads, 5 have Pending replicas and web has an update that can hang."
pub fn headline(entries: &[&Scheduling]) -> Headline {
    if let Some(entry) = only_one_in_trouble(entries) {
        let own = entry.headline();
        return if own.verdict == Verdict::Fails { own.named(&entry.full_name()) } else { own };
    }
    let worst = entries.iter().map(|entry| entry.verdict).min().unwrap_or(Verdict::Holds);
    // Where nothing is sure to fail, the doubts are the headline, and what is simulated stands under it.
    let trouble = if worst == Verdict::Fails { trouble::gravest } else { trouble::as_simulated };
    let after_loss = loss_summary::of(entries);
    let answer = answer(entries, trouble, after_loss.is_some());
    let gravest = entries.iter().map(|entry| trouble(entry)).min();
    let is_loss_gravest = matches!(gravest, Some(Trouble::WaitsAfterLoss | Trouble::FailsOnLoss));
    let news = if is_loss_gravest { [after_loss, answer] } else { [answer, after_loss] };
    let text = Summary::of(news).and(advice(entries));
    let unknown = entries.iter().filter(|entry| worst == Verdict::Unknown && entry.verdict == worst);
    let doubts: Vec<Doubt> = unknown
        .flat_map(|entry| entry.headline().doubts)
        .unique_by(|doubt| doubt.code)
        .map(|doubt| doubt.about(&[]))
        .collect();
    let question = format!("how the {} fare", words::count(entries.len(), "workload"));
    let assumptions = entries.iter().flat_map(|entry| entry.assumptions()).unique().collect();
    Headline::new(&question, Observation::new(worst != Verdict::Fails, text).either_way(), &doubts)
        .assuming(assumptions)
}

/// None if the sentence about the Scenario's loss says it all.
fn answer(entries: &[&Scheduling], trouble: fn(&Scheduling) -> Trouble, has_loss: bool) -> Option<Summary> {
    let all = words::count(entries.len(), "workload");
    let all_fit = if entries.len() == 2 { "Both workloads fit".to_owned() } else { format!("All {all} fit") };
    let troubles = troubles(entries, trouble, words::number);
    if !troubles.is_empty() {
        let fits = |entry: &&Scheduling| {
            entry.placement.is_some()
                && matches!(
                    trouble(entry),
                    Trouble::UpdateHangs | Trouble::NotReady | Trouble::FailsOnLoss | Trouble::None
                )
        };
        let all_surely_fit = !has_loss && entries.iter().all(fits);
        return Some(listing(
            &if all_surely_fit { format!("{all_fit}, but") } else { format!("Of {all},") },
            &troubles,
        ));
    }
    if has_loss {
        return None;
    }
    Some(Summary::from(match entries.iter().filter(|entry| entry.placement.is_some()).count() {
        placed if placed == entries.len() => format!("{all_fit}."),
        0 => format!("None of the {all} is placed on any Nodes."),
        placed => {
            let fit = words::agree(placed, "fits", "fit");
            format!("Of {all}, {} {fit}, and the rest are not placed.", words::number(placed))
        }
    }))
}

/// `opening` with as many of the `troubles` as fit, and the others under it.
pub(super) fn listing(opening: &str, troubles: &[String]) -> Summary {
    let sentence = |count: usize| format!("{opening} {}.", words::and(&troubles[..count]));
    let fitting = (2..=troubles.len()).rfind(|&count| is_short(&sentence(count))).unwrap_or(troubles.len().min(1));
    Summary::from(sentence(fitting)).and(troubles[fitting..].iter().map(|trouble| format!("{trouble}.")))
}

/// Such as "5 have Pending replicas", with the gravest first. `number` puts those that are too many to name.
pub(super) fn troubles(
    entries: &[&Scheduling],
    trouble: fn(&Scheduling) -> Trouble,
    number: fn(usize) -> String,
) -> Vec<String> {
    let troubles = entries.iter().map(|entry| (trouble(entry), *entry)).ordered_by_key(|(own, _)| *own).collect_vec();
    let namesakes: FxHashSet<String> = entries.iter().map(|entry| entry.full_name()).duplicates().collect();
    let clauses = troubles.chunk_by(|a, b| a.0 == b.0).filter_map(|alike| {
        let count = alike.len();
        let [one, many] = match alike[0].0 {
            Trouble::ChangeRefused => ["has a change that is refused", "have a change that is refused"],
            Trouble::NotReady => ["has pods that are not Ready", "have pods that are not Ready"],
            Trouble::Refused => ["gets no pods", "get no pods"],
            Trouble::GoesDown => ["is left with no Ready replica", "are left with no Ready replica"],
            Trouble::ScaleDownStalls => ["has a scale-down that stalls", "have a scale-down that stalls"],
            Trouble::Hung => ["has an update that hangs", "have an update that hangs"],
            Trouble::Pending => ["has Pending replicas", "have Pending replicas"],
            Trouble::Stopped => ["loses running Pods", "lose running Pods"],
            Trouble::WaitsAfterLoss if count == entries.len() => return None,
            Trouble::WaitsAfterLoss => {
                ["has replicas that wait after the loss", "have replicas that wait after the loss"]
            }
            Trouble::BadLuck => ["fits only by luck", "fit only by luck"],
            Trouble::UpdateHangs => ["has an update that can hang", "have an update that can hang"],
            Trouble::FailsOnLoss => ["does not survive a loss", "do not survive a loss"],
            Trouble::InDoubt => ["is in doubt", "are in doubt"],
            Trouble::None => return None,
        };
        let name = |entry: &Scheduling| match entry.full_name() {
            name if namesakes.contains(&name) => format!("{}/{name}", entry.namespace),
            name => name,
        };
        let names = alike.iter().map(|(_, entry)| name(entry));
        let who = if count <= NAMED { words::and(names) } else { number(count) };
        Some(format!("{who} {}", words::agree(count, one, many)))
    });
    clauses.collect()
}

/// The nodes on which every workload fits, where several need some.
pub fn nodes_to_add<'e>(entries: &[&'e Scheduling]) -> Option<&'e [NodeCopies]> {
    entries.iter().find_map(|entry| entry.placement.as_ref()?.nodes_to_add_for_all.as_deref())
}

/// "7 more nodes like a would hold the replicas of all workloads."
pub fn advice(entries: &[&Scheduling]) -> Option<String> {
    Some(format!("{} would hold the replicas of all workloads.", summary::more_nodes(nodes_to_add(entries)?)))
}

/// Among a few workloads, its headline serves for all.
pub fn only_one_in_trouble<'e>(entries: &[&'e Scheduling]) -> Option<&'e Scheduling> {
    if entries.len() > MANY {
        return None;
    }
    entries.iter().copied().filter(|entry| is_in_trouble(entry)).exactly_one().ok()
}

/// Whether its update, its losses and the advice were left out for the size of the cluster.
pub fn waits_to_be_asked(entry: &Scheduling) -> bool {
    entry.kind != "DaemonSet" && entry.placement.as_ref().is_some_and(|placement| placement.losses.is_none())
}

/// Whether its headline has bad news.
pub fn is_in_trouble(entry: &Scheduling) -> bool {
    trouble::gravest(entry) != Trouble::None
}

/// "3 of 5", or only the replicas without Nodes.
pub fn running(entry: &Scheduling) -> String {
    let asked = words::number(entry.replicas);
    let gone = entry.placement.iter().flat_map(|placement| &placement.after_loss).map(|loss| loss.gone).sum();
    let running = entry.running().map(|running| words::number(running.saturating_sub(gone)));
    running.map_or_else(|| asked.clone(), |running| format!("{running} of {asked}"))
}

/// Its headline. One that only has rules passes no test, and gets no mark.
pub fn verdict(entry: &Scheduling) -> Cell {
    if entry.placement.is_some() || is_in_trouble(entry) {
        Cell::verdict(entry.verdict, &entry.summary)
    } else {
        Cell::prose(&entry.summary)
    }
}

/// One row for each.
pub fn table(entries: &[&Scheduling]) -> Table {
    let row = |entry: &&Scheduling| {
        let name = Cell::text(format!("{}/{}", entry.namespace, entry.full_name()));
        Row::at(&entry.location, vec![Cell::text(&entry.kind), name, Cell::number(running(entry)), verdict(entry)])
    };
    Table::new(["Kind", "Name", "Replicas", "Answer"], entries.iter().map(row).collect())
}
