//! What a timeline does not simulate, and could overturn it.

use itertools::Itertools;

use super::engine::Run;
use crate::agones::fleet::Family;
use crate::base::source::Located;
use crate::base::words;
use crate::scheduling::Unchecked;

/// `on_nodes` is the cluster whose room the pasted Nodes tell.
pub fn of(run: &Run, family: &Family, on_nodes: Option<&str>) -> Vec<Unchecked> {
    let model = run.model;
    let settings = model.settings;
    let destinations = || model.traffic.iter().flat_map(|traffic| &traffic.clusters);
    let matchmaking = model.matchmaking.as_ref().filter(|own| own.shares_servers);
    let outages = settings.outages.iter().map(|outage| &outage.value.cluster);
    let strangers = outages.filter(|name| destinations().all(|cluster| cluster.name != **name)).unique();
    let strangers = words::and(strangers.map(|name| words::code(name)));
    let elsewhere = destinations().map(|cluster| &cluster.namespace).filter(|own| **own != model.fleet.id.namespace);
    let elsewhere = words::and(elsewhere.unique().map(|name| words::code(name)));

    let events =
        settings.outages.iter().map(|outage| outage.value.at).chain(settings.rollout.iter().map(|own| own.value.at));
    let is_cut_short = events.max() > Some(settings.duration);
    // The others carry a lost cluster's whole load only once a match has passed.
    let is_still_filling = settings.outages.iter().any(|Located { value: outage, .. }| {
        let filling = outage.at..outage.end().min(outage.at + settings.match_length);
        filling.contains(&settings.duration) && model.clusters() > 1 && strangers.is_empty()
    });
    let is_one_always_down = destinations().any(|cluster| cluster.availability == 0.0);
    let unlimited = destinations().filter(|cluster| {
        let takes_over =
            is_one_always_down || settings.outages.iter().any(|outage| outage.value.cluster != cluster.name);
        let has_known_room = cluster.capacity.is_some() || on_nodes == Some(&cluster.name);
        takes_over && cluster.availability > 0.0 && !has_known_room && strangers.is_empty()
    });
    let unlimited = words::and(unlimited.map(|cluster| words::name(&cluster.name)));

    let mut doubts = Vec::new();
    let mut add = |applies: bool, is_decisive: bool, text: &str| {
        doubts.extend(applies.then(|| Unchecked { text: text.to_owned(), is_decisive }));
    };
    add(run.seen(|journal| journal.unknown).is_some(), true, "what its Webhook or Wasm policy answers");
    add(run.seen(|journal| journal.panic).is_some(), true, "what follows when the controller panics");
    add(family.scaler.as_ref().is_some_and(|own| !own.rivals.is_empty()), true, "what its other autoscalers do");
    add(!strangers.is_empty(), true, &format!("the outage of {strangers}, which no policy in its namespace names"));
    add(is_cut_short, true, "what comes of a rollout or an outage after the timeline's end");
    add(
        is_still_filling,
        false,
        "the rest of the outage, since the timeline ends while the other clusters are still filling",
    );
    add(!unlimited.is_empty(), false, &format!("the room in {unlimited}, which is unlimited without a `capacity`"));
    add(!elsewhere.is_empty(), false, &format!("that the Fleet also runs in {elsewhere}, where the policies look"));
    add(matchmaking.is_some(), false, "bursts, in which a shared server takes only one request");
    add(
        matchmaking.is_some_and(|own| !own.reaches_marked)
            && run.clusters.iter().any(|own| own.journal.late_matches > 0),
        false,
        "that the marks hide servers from the request, so that they empty sooner",
    );
    doubts
}
