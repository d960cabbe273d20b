//! What a timeline does not simulate, and could overturn it.

use itertools::Itertools;

use super::engine::{Model, Run};
use crate::agones::fleet::Family;
use crate::agones::routing::policies_for;
use crate::base::source::Located;
use crate::base::words;
use crate::scheduling::Unchecked;

/// `on_nodes` is the cluster whose room the pasted Nodes tell.
pub fn of(run: &Run, family: &Family, on_nodes: Option<&str>) -> Vec<Unchecked> {
    let model = run.model;
    let outages = model.settings.outages.iter().map(|outage| &outage.value.cluster);
    let unknown = outages.filter(|name| model.destinations().iter().all(|cluster| cluster.name != **name));
    let unknown_clusters = words::and(unknown.unique().map(|name| words::code(name)));

    let mut decisive = of_autoscalers(run, family);
    let mut others = Vec::new();
    if unknown_clusters.is_empty() {
        others.extend(rest_of_outage(model));
        others.extend(unlimited_room(model, on_nodes));
    } else {
        decisive.push(format!("the outage of {unknown_clusters}, which no policy in its namespace names"));
    }
    decisive.extend(after_the_end(model));
    others.extend(unusable_policies(model));
    others.extend(other_namespaces(model));
    others.extend(of_shared_servers(run));

    let decisive = decisive.into_iter().map(|text| Unchecked { text, is_decisive: true });
    decisive.chain(others.into_iter().map(|text| Unchecked { text, is_decisive: false })).collect()
}

fn of_autoscalers(run: &Run, family: &Family) -> Vec<String> {
    let mut doubts = Vec::new();
    if run.seen(|journal| journal.unknown).is_some() {
        doubts.push("what its Webhook or Wasm policy answers".to_owned());
    }
    if run.seen(|journal| journal.panic).is_some() {
        doubts.push("what follows when the controller panics".to_owned());
    }
    if family.scaler.as_ref().is_some_and(|scaler| !scaler.rivals.is_empty()) {
        doubts.push("what its other autoscalers do".to_owned());
    }
    doubts
}

fn after_the_end(model: &Model) -> Option<String> {
    let settings = model.settings;
    let outages = settings.outages.iter().map(|outage| outage.value.at);
    let last = outages.chain(settings.rollout.as_ref().map(|rollout| rollout.value.at)).max()?;
    (last > settings.duration).then(|| "what comes of a rollout or an outage after the timeline's end".to_owned())
}

/// The others carry a lost cluster's whole load only once a match has passed.
fn rest_of_outage(model: &Model) -> Option<String> {
    let settings = model.settings;
    let is_still_filling = settings.outages.iter().any(|Located { value: outage, .. }| {
        let filling = outage.at..outage.end().min(outage.at + settings.match_length);
        filling.contains(&settings.duration)
    });
    (is_still_filling && model.clusters() > 1).then(|| {
        "the rest of the outage, since the timeline ends while the other clusters are still filling".to_owned()
    })
}

/// Of the clusters that take over from one that is down.
fn unlimited_room(model: &Model, on_nodes: Option<&str>) -> Option<String> {
    let is_one_always_down = model.destinations().iter().any(|cluster| cluster.availability == 0.0);
    let unlimited = model.destinations().iter().filter(|cluster| {
        let takes_over =
            is_one_always_down || model.settings.outages.iter().any(|outage| outage.value.cluster != cluster.name);
        let has_known_room = cluster.capacity.is_some() || on_nodes == Some(&cluster.name);
        takes_over && cluster.availability > 0.0 && !has_known_room
    });
    let names = words::and(unlimited.map(|cluster| words::name(&cluster.name)));
    (!names.is_empty()).then(|| format!("the room in {names}, which is unlimited without a `capacity`"))
}

fn unusable_policies(model: &Model) -> Option<String> {
    let policies = policies_for(model.traffic.as_ref()?.unusable.iter())?;
    Some(format!("{policies}, which cannot work as written"))
}

fn other_namespaces(model: &Model) -> Option<String> {
    let namespaces = model.destinations().iter().map(|cluster| &cluster.namespace);
    let others = namespaces.filter(|namespace| **namespace != model.fleet.id.namespace).unique();
    let names = words::and(others.map(|namespace| words::code(namespace)));
    (!names.is_empty()).then(|| format!("that the Fleet also runs in {names}, where the policies look"))
}

fn of_shared_servers(run: &Run) -> Vec<String> {
    let Some(matchmaking) = run.model.matchmaking.as_ref().filter(|matchmaking| matchmaking.shares_servers) else {
        return Vec::new();
    };
    let mut doubts = vec!["bursts, in which a shared server takes only one request".to_owned()];
    if !matchmaking.reaches_marked && run.clusters.iter().any(|cluster| cluster.journal.late_matches > 0) {
        doubts.push("that the marks hide servers from the request, so that they empty sooner".to_owned());
    }
    doubts
}
