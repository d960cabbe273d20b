//! Which Allocated servers get marked when a set has more of them than replicas.

mod marking;
mod present;
pub mod query;
mod report;
mod traps;

use itertools::Itertools;
use jiff::Timestamp;
use rustc_hash::FxHashMap;

pub use report::*;

use super::allocation::{self, Request};
use super::fleet::{self, GameServerSet, Resolved, Scale};
use super::servers::Servers;
use crate::answer::{Facts, Feature, Form, Outline, Run, Work};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::manifest::{Field, Prop};
use crate::store::Store;
use marking::{Marking, RequestCandidates};

/// Requests whose candidates are counted for one set. All of them would make the Report grow with sets × requests.
const SHIFTS: usize = 20;

impl Feature for Overflow {
    const KINDS: &[&str] = &["Fleet", "GameServerSet"];
    const FIELDS: &[Prop] = &[Scale::REPLICAS, Scale::NOW];
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = &[];

    type WhatIf = Scale;

    fn read_what_if(spec: &Field) -> Scale {
        Scale::read(spec)
    }

    fn simulate(store: &Store, scale: &Scale, run: &mut Run) -> Vec<Self> {
        let servers = store.index::<Servers>();
        let Resolved { sets, families } = fleet::resolve(store, &servers, scale, &mut Findings::default());
        for set in &sets {
            traps::check_set(set, &mut run.findings);
        }
        let markings = markings(&sets, &servers, scale.now(store), &mut run.findings);
        if markings.is_empty() {
            return Vec::new();
        }
        // Every server counts towards how full its node is.
        run.uses(servers.ids());
        let candidates = candidates(store, &servers, &mut run.work);
        let families: FxHashMap<_, _> = families.iter().map(|family| (family.fleet.id.key(), family)).collect();
        let mut section = Vec::new();
        for marking in &markings {
            traps::check_marking(marking, &mut run.findings);
            let family = families.get(&marking.set.scaled.id.key());
            let unchecked =
                family.map(|family| family.doubts(scale)).into_iter().flatten().chain(traps::doubts(marking));
            let requests = candidates.get(&*marking.set.group.id.namespace).map_or(&[][..], Vec::as_slice);
            section.push(marking.report(requests, unchecked.collect()));
        }
        for (namespace, own) in markings.iter().into_group_map_by(|marking| &*marking.set.group.id.namespace) {
            for request in candidates.get(namespace).into_iter().flatten() {
                traps::check_request(request, &own, &servers, &mut run.findings);
            }
        }
        section
    }

    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        kind == "GameServer" || (is_in_its_namespace && matches!(kind, "Fleet" | "FleetAutoscaler" | "GameServerSet"))
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        for overflow in section {
            present::outline(overflow, outline);
        }
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}

/// One for each set with `allocationOverflow`, as far as the Report has room.
fn markings<'a>(
    sets: &'a [GameServerSet],
    servers: &'a Servers,
    now: Timestamp,
    findings: &mut Findings,
) -> Vec<Marking<'a>> {
    let mut listed = 0_usize;
    let mut markings = Vec::new();
    for marking in sets.iter().filter_map(|set| Marking::of(set, servers, now)) {
        listed = listed.saturating_add(marking.size());
        if listed > limits::LISTED_VALUES {
            let limit = words::number(limits::LISTED_VALUES);
            let message =
                format!("From here on, the sets are past the limit of {limit} names and values in the Report.");
            findings.add(Code::Limit, &marking.set.group.id.site(), message);
            break;
        }
        markings.push(marking);
    }
    markings
}

/// By namespace.
fn candidates<'a>(
    store: &'a Store,
    servers: &Servers,
    work: &mut Work,
) -> FxHashMap<&'a str, Vec<RequestCandidates<'a>>> {
    let mut by_namespace: FxHashMap<&str, Vec<RequestCandidates>> = FxHashMap::default();
    // The allocation's own section names a limit that the requests are past.
    let mut run = Run::default();
    for request in allocation::affordable(store.all::<Request>(), servers, 1, &mut run) {
        let counted = by_namespace.entry(&request.id.namespace).or_default();
        if counted.len() < SHIFTS {
            counted.push(RequestCandidates { request, count: request.matches(servers).len() });
        }
    }
    work.add(run.work);
    by_namespace
}
