//! Losing each zone, and each node, in turn.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Runs, assurance};
use crate::base::OrderBy;
use crate::limits;
use crate::placement::placing::Placed;
use crate::placement::preemption::Priorities;
use crate::placement::report::{DomainLoss, LossOf, Scheduling, Survivors};
use crate::scheduler::{OverBudget, Snapshot};

fn domain<'a>(of: LossOf, node: usize, snapshot: &Snapshot<'a>) -> Option<&'a str> {
    let node = snapshot.nodes[node];
    if of == LossOf::Zone { node.zone() } else { Some(node.name()) }
}

/// The worst over all runs. Counting is enough for this, so it is known in a cluster of any size.
pub fn survivors(runs: &Runs, entry: usize) -> Vec<Survivors> {
    let worst = |of: LossOf| {
        worst_loss(&runs.shown, entry, of)?;
        let outcomes = runs.all().filter_map(|placed| worst_loss(placed, entry, of)).collect_vec();
        let worst = outcomes.iter().min_by_key(|outcome| outcome.running)?;
        Some(Survivors { is_bad_luck: outcomes.iter().any(|other| other.running > worst.running), ..worst.clone() })
    };
    [LossOf::Zone, LossOf::Node].into_iter().filter_map(worst).collect()
}

/// In one run. None if no replica runs, or one is on a node without a zone.
fn worst_loss(placed: &Placed, entry: usize, of: LossOf) -> Option<Survivors> {
    let nodes = placed.groups.get(entry)?.nodes(&placed.snapshot);
    let domains: Vec<&str> = nodes.iter().map(|&node| domain(of, node, &placed.snapshot)).collect::<Option<_>>()?;
    let (lost, name) =
        domains.into_iter().sorted_unstable().dedup_with_count().min_by_key(|&(lost, _)| Reverse(lost))?;
    Some(Survivors { of, name: name.to_owned(), running: nodes.len() - lost, is_bad_luck: false, assured: None })
}

pub fn tabulate(
    placed: &mut Placed,
    wanted: &[usize],
    priorities: &Priorities,
    section: &mut [Scheduling],
) -> Result<(), OverBudget> {
    let Placed { snapshot, groups, .. } = placed;
    let wanted = wanted.iter().copied().filter(|&at| !groups.entries[at].workload.is_daemon_set());
    let mut tables: BTreeMap<usize, Vec<DomainLoss>> = wanted.map(|at| (at, Vec::new())).collect();
    for &at in tables.keys() {
        let fewest = section[at].min_replicas.unwrap_or(section[at].replicas);
        for survivors in section[at].placement.iter_mut().flat_map(|placement| &mut placement.survivors) {
            let together = assurance::most_together(&groups.entries[at], fewest, survivors.of, &snapshot.nodes);
            survivors.assured = Some(fewest - together);
        }
    }
    let hosts =
        tables.keys().filter_map(|&at| groups.get(at)).flat_map(|group| group.nodes(snapshot)).unique().collect_vec();
    for of in [LossOf::Zone, LossOf::Node] {
        let mut members = (0..snapshot.nodes.len())
            .filter(|&node| !snapshot.infos[node].is_lost)
            .into_group_map_by(|&node| domain(of, node, snapshot));
        for name in hosts.iter().filter_map(|&node| domain(of, node, snapshot)).collect_vec() {
            let Some(nodes) = members.remove(&Some(name)) else { continue };
            let loss = snapshot.trial(|snapshot| groups.displace(snapshot, &nodes))?;
            let preemptors = priorities
                .preemptors(loss.displaced.iter().filter_map(|(&at, displaced)| Some((at, displaced.stuck.as_ref()?))));
            for (at, displaced) in &loss.displaced {
                let Some(table) = tables.get_mut(at) else { continue };
                let running = section[*at].running().unwrap_or(0) - displaced.replicas;
                table.push(DomainLoss {
                    of,
                    name: name.to_owned(),
                    running,
                    moved: displaced.replicas - displaced.waiting,
                    waiting: displaced.waiting,
                    limit: displaced.stuck.as_ref().map(|stuck| stuck.stall.cause.limit()),
                    keeps_majority: running > section[*at].replicas / 2,
                    may_be_preempted: priorities.threat(*at, &preemptors).is_some(),
                    other_pods: loss.other_pods,
                });
            }
        }
    }
    for (at, mut table) in tables {
        table.order_by(|a, b| worst_first(a).cmp(&worst_first(b)));
        let listed = table.chunk_by(|a, b| a.of == b.of).flat_map(|rows| rows.iter().take(limits::LISTED_NODES));
        if let Some(placement) = &mut section[at].placement {
            placement.losses = Some(listed.cloned().collect());
        }
    }
    Ok(())
}

fn worst_first(loss: &DomainLoss) -> impl Ord {
    (loss.of, loss.running, Reverse(loss.waiting), &loss.name)
}
