//! Whether each Fleet's peak gets its pods, and fits on the pasted Nodes.

use super::engine::Run;
use super::report::{PeakFit, Timeline};
use crate::answer::{self, Direction, Doubt, Topic, Work};
use crate::base::Map;
use crate::base::words::{self, count, number};
use crate::diagnostic::Code;
use crate::placement::{self, what_if::WhatIf};
use crate::store::Store;

/// The cluster that the Nodes are taken to be, and its peak.
fn peak(run: &Run) -> (Option<String>, usize) {
    let destinations = run.model.destinations().iter().zip(&run.totals.by_cluster);
    match destinations.max_by_key(|(cluster, extremes)| (cluster.is_local, extremes.peak_servers)) {
        Some((cluster, extremes)) => (Some(cluster.name.clone()), extremes.peak_servers as usize),
        None => (None, run.totals.whole.peak_servers as usize),
    }
}

/// By `namespace/name`.
fn peaks(played: &[(Timeline, Run)]) -> Map<usize> {
    played.iter().map(|(_, run)| (run.model.fleet.id.qualified_name(), peak(run).1)).collect()
}

/// Without Nodes there is room for any number, but the pods must still be made.
pub fn admit(played: &mut [(Timeline, Run)], store: &Store, what_if: &WhatIf, run: &mut answer::Run) {
    if played.is_empty() {
        return;
    }
    let mut refusals = placement::peaks::refusals(store, what_if, &peaks(played), &mut run.work);
    for (timeline, own) in played {
        timeline.unchecked.extend(refusals.remove(&own.model.fleet.id.key()).unwrap_or_default());
    }
}

/// All Fleets are placed at their peaks together, beside the other workloads.
pub fn place(played: &mut [(Timeline, Run)], store: &Store, what_if: &WhatIf, work: &mut Work) {
    if played.is_empty() {
        return;
    }
    let peaks = peaks(played);
    let section = placement::peaks::place(store, what_if, &peaks, work);
    let fleets = section.iter().filter(|entry| entry.kind == "Fleet");
    let fleets: Map<&placement::Scheduling> =
        fleets.map(|own| (format!("{}/{}", own.namespace, own.name), own)).collect();
    let beside = if peaks.len() > 1 { ", beside the other Fleets' peaks" } else { "" };
    for (timeline, run) in played {
        let entry = fleets.get(&run.model.fleet.id.qualified_name());
        let site = run.model.fleet.id.site();
        let doubt = |text: String| Doubt::new(Code::PeakDoesNotFit, Direction::Worse, &site, text);
        let Some((entry, placed)) = entry.and_then(|entry| Some((entry, entry.fitting()?))) else {
            timeline.unchecked.push(doubt("its pods are not placed on the pasted Nodes".to_owned()));
            continue;
        };
        let (cluster, servers) = peak(run);
        let whose = cluster.as_ref().map(|name| format!(" in {}", words::name(name))).unwrap_or_default();
        let peak = format!("peak of {}{whose}", count(servers, "server"));
        let summary = if placed < servers {
            let limit = entry.placement.as_ref().and_then(|placement| placement.limit.as_ref());
            let limit = limit.map(|limit| format!(": {limit}")).unwrap_or_default();
            timeline.unchecked.push(doubt(format!("the pasted Nodes hold only {} of the {peak}", number(placed))));
            format!("The pasted Nodes hold only {} of the {peak}{beside}{limit}.", number(placed))
        } else {
            format!("The {peak} fits on the pasted Nodes{beside}.")
        };
        let about_fit =
            entry.unchecked.iter().filter(|doubt| doubt.touches(&[Topic::Fit]) && doubt.could_be != Direction::Better);
        timeline
            .unchecked
            .extend(about_fit.map(|doubt| Doubt { could_be: Direction::Worse, ..doubt.clone().about(&[]) }));
        timeline.peak_fit = Some(PeakFit { summary, cluster, servers, placed: placed.min(servers) });
    }
}
