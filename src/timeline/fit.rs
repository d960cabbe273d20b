//! Whether each Fleet's peak fits on the pasted Nodes.

use super::engine::Run;
use super::report::{PeakFit, Timeline};
use crate::base::Map;
use crate::base::words::{self, count, number};
use crate::feature::Work;
use crate::scheduling::{self, Unchecked};
use crate::store::Store;

/// The cluster that the Nodes are taken to be, and its peak.
fn peak(run: &Run) -> (Option<String>, usize) {
    let destinations = run.model.destinations().iter().zip(&run.totals.by_cluster);
    match destinations.max_by_key(|(cluster, extremes)| (cluster.is_local, extremes.peak_servers)) {
        Some((cluster, extremes)) => (Some(cluster.name.clone()), extremes.peak_servers as usize),
        None => (None, run.totals.whole.peak_servers as usize),
    }
}

/// The cluster that the pasted Nodes stand for.
pub fn cluster_on_nodes(run: &Run) -> Option<String> {
    peak(run).0
}

/// All Fleets are placed at their peaks together, beside the other workloads.
pub fn place(played: &mut [(Timeline, Run)], store: &Store, what_if: &scheduling::what_if::WhatIf, work: &mut Work) {
    if played.is_empty() {
        return;
    }
    let peaks: Map<usize> = played.iter().map(|(_, run)| (run.model.fleet.id.qualified_name(), peak(run).1)).collect();
    let section = scheduling::place_peaks(store, what_if, &peaks, work);
    let fleets = section.iter().filter(|entry| entry.kind == "Fleet");
    let fleets: Map<&scheduling::Scheduling> =
        fleets.map(|own| (format!("{}/{}", own.namespace, own.name), own)).collect();
    let beside = if peaks.len() > 1 { ", beside the other Fleets' peaks" } else { "" };
    for (timeline, run) in played {
        let entry = fleets.get(&run.model.fleet.id.qualified_name());
        let Some((placement, placed)) = entry.and_then(|entry| entry.placement.as_ref().zip(entry.fitting())) else {
            timeline
                .unchecked
                .push(Unchecked { text: "whether its servers find a node".to_owned(), is_decisive: true });
            continue;
        };
        let (cluster, servers) = peak(run);
        let whose = cluster.as_ref().map(|name| format!(" in {}", words::name(name))).unwrap_or_default();
        let peak = format!("peak of {}{whose}", count(servers, "server"));
        let summary = if placed < servers {
            let limit = placement.limit.as_ref().map(|limit| format!(": {limit}")).unwrap_or_default();
            format!("The pasted Nodes hold only {} of the {peak}{beside}{limit}.", number(placed))
        } else {
            let doubts = placement.unchecked.iter().map(|doubt| doubt.text.as_str());
            scheduling::summary::Headline::new(format!("The {peak} fits on the pasted Nodes{beside}."), doubts)
                .to_string()
        };
        timeline.unchecked.extend(placement.unchecked.iter().filter(|doubt| doubt.is_decisive).cloned());
        timeline.peak_fit = Some(PeakFit { summary, cluster, servers, placed: placed.min(servers) });
    }
}
