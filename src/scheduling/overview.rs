//! Many workloads at a glance, sorted by trouble.

use std::cmp::Reverse;

use itertools::Itertools;

use super::report::{NodeCopies, Scheduling};
use super::summary::{self, Headline, Trouble};
use crate::base::words;
use crate::present::{Cell, Row, Table};

/// More workloads than this get an overview.
pub const MANY: usize = 8;
/// How many things that were not checked its headline names.
const DOUBTS: usize = 4;

/// The gravest first, and among equals those with the most replicas that have no node.
pub fn sort<T>(items: &mut [T], entry: impl Fn(&T) -> &Scheduling) {
    items.sort_by_cached_key(|item| {
        let entry = entry(item);
        (summary::trouble(entry), Reverse(entry.fitting().map(|running| entry.replicas - running)))
    });
}

/// "Of 900 workloads, 3 have Pending replicas and 1 has an update that can hang."
pub fn headline(entries: &[&Scheduling]) -> Headline {
    if let Some(entry) = only_one_in_trouble(entries) {
        let own = Headline::of(entry);
        return Headline { answer: format!("{}: {}", entry.full_name(), own.answer), ..own };
    }
    let after_loss = summary::after_loss(entries);
    let answer = answer(entries, after_loss.is_some());
    let sentences = [after_loss, answer, advice(entries)].into_iter().flatten().join(" ");
    Headline::new(sentences, doubts(entries).iter().map(String::as_str))
}

/// None if the sentence about the Scenario's loss says it all.
fn answer(entries: &[&Scheduling], has_loss: bool) -> Option<String> {
    let all = words::count(entries.len(), "workload");
    let all_fit = if entries.len() == 2 { "Both workloads fit".to_owned() } else { format!("All {all} fit") };
    let troubles = troubles(entries);
    if !troubles.is_empty() {
        let all_surely_fit = !has_loss && entries.iter().copied().all(surely_fits);
        return Some(if all_surely_fit {
            format!("{all_fit}, but {troubles}.")
        } else {
            format!("Of {all}, {troubles}.")
        });
    }
    if has_loss {
        return None;
    }
    Some(match entries.iter().filter(|entry| entry.placement.is_some()).count() {
        placed if placed == entries.len() => format!("{all_fit}."),
        0 => format!("None of the {all} is placed on any Nodes."),
        placed => {
            let fit = words::agree(placed, "fits", "fit");
            format!("Of {all}, {} {fit}, and the rest are not placed.", words::number(placed))
        }
    })
}

/// "3 have Pending replicas and 1 has an update that can hang", or nothing.
fn troubles(entries: &[&Scheduling]) -> String {
    let troubles = entries.iter().map(|entry| summary::trouble(entry)).sorted().dedup_with_count();
    let clauses = troubles.filter_map(|(count, trouble)| {
        let [one, many] = match trouble {
            Trouble::Refused => ["gets no pods", "get no pods"],
            Trouble::Pending => ["has Pending replicas", "have Pending replicas"],
            Trouble::WaitsAfterLoss if count == entries.len() => return None,
            Trouble::WaitsAfterLoss => {
                ["has replicas that wait after the loss", "have replicas that wait after the loss"]
            }
            Trouble::BadLuck => ["fits only by luck", "fit only by luck"],
            Trouble::UpdateHangs => ["has an update that can hang", "have an update that can hang"],
            Trouble::FailsOnLoss => ["does not survive a loss", "do not survive a loss"],
            Trouble::Unchecked => ["cannot be checked", "cannot be checked"],
            Trouble::None => return None,
        };
        Some(format!("{} {}", words::number(count), words::agree(count, one, many)))
    });
    words::and(clauses)
}

/// What was not checked, with the decisive things first.
fn doubts(entries: &[&Scheduling]) -> Vec<String> {
    let unchecked =
        entries.iter().filter_map(|entry| entry.placement.as_ref()).flat_map(|placement| &placement.unchecked);
    let texts = unchecked.sorted_by_key(|one| !one.is_decisive).map(|one| one.text.clone());
    let mut doubts = texts.chain(version_doubt(entries)).unique().collect_vec();
    let unnamed = doubts.len().saturating_sub(DOUBTS);
    doubts.truncate(DOUBTS);
    if entries.iter().any(|entry| waits_to_be_asked(entry)) {
        doubts.push("updates, and losing each zone and node".to_owned());
    }
    if unnamed > 0 {
        doubts.push(format!("{} more", words::number(unnamed)));
    }
    doubts
}

fn version_doubt(entries: &[&Scheduling]) -> Option<String> {
    let mut doubts = entries.iter().filter_map(|entry| entry.kubeblocks.as_ref()?.doubt());
    let first = doubts.next()?;
    let are_alike = doubts.all(|other| other == first);
    Some(if are_alike { first } else { "the KubeBlocks version, which is a guess that changes the rules".to_owned() })
}

/// Whether all its replicas have nodes, and neither luck nor anything unchecked could overturn that.
fn surely_fits(entry: &Scheduling) -> bool {
    summary::trouble(entry) > Trouble::BadLuck
        && entry.placement.as_ref().is_some_and(|placement| placement.unchecked.iter().all(|one| !one.is_decisive))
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
    summary::trouble(entry) != Trouble::None
}

/// "3 of 5", or only the replicas without Nodes.
pub fn running(entry: &Scheduling) -> String {
    let asked = words::number(entry.replicas);
    entry.fitting().map_or_else(|| asked.clone(), |running| format!("{} of {asked}", words::number(running)))
}

/// Its headline, with only the decisive doubts. The overview's own has the rest.
pub fn verdict(entry: &Scheduling) -> Cell {
    let text = Headline::with_doubts(entry, |doubt| doubt.is_decisive).to_string();
    if entry.placement.is_some() || is_in_trouble(entry) {
        Cell::check(!is_in_trouble(entry), &text)
    } else {
        Cell::prose(&text)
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
