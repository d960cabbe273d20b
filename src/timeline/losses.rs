//! The same timeline again, without each cluster in turn.

use super::engine::{Model, Run};
use super::report::TimelineLoss;
use super::what_if::Outage;
use crate::agones::routing::Destination;
use crate::limits;

/// Empty for a single cluster, and past the limit.
pub fn play(run: &Run) -> Vec<TimelineLoss> {
    let model = run.model;
    let usable: Vec<&Destination> = model.destinations().iter().filter(|cluster| cluster.availability > 0.0).collect();
    if model.clusters() < 2 || model.size() * usable.len() as u64 > limits::TIMELINE_LOSS_STEPS {
        return Vec::new();
    }
    // From here on, the others carry the whole load by the time of its peak.
    let at = run.totals.peak_demand_at.saturating_sub(model.settings.match_length);
    let lose = |cluster: &Destination| {
        let outages = vec![Outage { cluster: cluster.name.clone(), at, length: None }];
        let model = Model { outages: outages.into(), ..model.clone() };
        let totals = Run::whole(&model, 0).ok()?.totals;
        Some(TimelineLoss {
            cluster: cluster.name.clone(),
            at,
            requests: totals.requests as usize,
            unserved: totals.unserved as usize,
            cause: (totals.unserved > 0).then(|| super::summary::cause(&model, &totals)),
        })
    };
    usable.into_iter().map(lose).collect::<Option<_>>().unwrap_or_default()
}
