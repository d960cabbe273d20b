//! What a timeline does not simulate, and could overturn it.

use itertools::Itertools;

use super::engine::Run;
use crate::agones::fleet::Family;
use crate::base::words;
use crate::scheduling::Unchecked;

pub fn of(run: &Run, family: &Family) -> Vec<Unchecked> {
    let model = run.model;
    let settings = model.settings;
    let destinations = || model.traffic.iter().flat_map(|traffic| &traffic.clusters);
    let is_odd = |which: usize| run.clusters.iter().any(|cluster| cluster.journal.odd_decisions[which].is_some());
    let matchmaking = model.matchmaking.as_ref().filter(|own| own.shares_servers);
    let outages = settings.outages.iter().map(|outage| &outage.value.cluster);
    let strangers = outages.filter(|name| destinations().all(|cluster| cluster.name != **name)).unique();
    let strangers = words::and(strangers.map(|name| words::code(name)));
    let elsewhere = destinations().map(|cluster| &cluster.namespace).filter(|own| **own != model.fleet.id.namespace);
    let elsewhere = words::and(elsewhere.unique().map(|name| words::code(name)));

    let mut doubts = Vec::new();
    let mut add = |applies: bool, is_decisive: bool, text: &str| {
        doubts.extend(applies.then(|| Unchecked { text: text.to_owned(), is_decisive }));
    };
    add(is_odd(0), true, "what its Webhook or Wasm policy answers");
    add(is_odd(1), true, "what follows when the controller panics");
    add(family.scaler.as_ref().is_some_and(|own| !own.rivals.is_empty()), true, "what its other autoscalers do");
    add(!strangers.is_empty(), true, &format!("the outage of {strangers}, which no policy in its namespace names"));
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
