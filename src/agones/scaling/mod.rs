//! What happens next to a Fleet: its autoscaler's answer, its sets' sizes, and the servers that go.

pub mod deletion;
pub mod present;
mod report;
pub mod rollouts;
mod summary;
pub mod traps;

use jiff::Timestamp;

pub use report::*;

use super::allocation::Matchmaking;
use super::autoscaler::PolicyEntry;
use super::fleet::controller::{Reason, Resize};
use super::fleet::{self, Family, GameServerSet, Resolved, Scale, Scaler};
use super::servers::Servers;
use crate::answer::{Facts, Feature, Form, Outline, Run, Summary, Verdict};
use crate::manifest::{Field, Prop};
use crate::store::Store;
use deletion::SetScaleDown;

impl Feature for Fleet {
    const KINDS: &[&str] = &["Fleet"];
    const FIELDS: &[Prop] = &[Scale::REPLICAS, Scale::NOW];
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = &[];

    type WhatIf = Scale;

    fn read_what_if(spec: &Field) -> Scale {
        Scale::read(spec)
    }

    fn simulate(store: &Store, scale: &Scale, run: &mut Run) -> Vec<Self> {
        let servers = store.index::<Servers>();
        let Resolved { sets, families } = fleet::resolve(store, &servers, scale, &mut run.findings);
        let now = scale.now(store);
        traps::check_autoscalers(&store.all(), &families, now, &mut run.findings);
        fleet::check_autopilot(store, &mut run.findings);
        let requests = Matchmaking::requests(store);
        let mut section = Vec::new();
        for family in &families {
            run.uses(family.scaler.as_ref().map(|scaler| &*scaler.autoscaler.id));
            let resizes = family.resizes().into_iter();
            let scale_downs: Vec<SetScaleDown> = resizes
                .filter_map(|(at, resize)| Some(SetScaleDown::new(&sets[at?], resize.spec as usize, &servers, now)))
                .collect();
            traps::check_scaling(family, &requests, &mut run.findings);
            traps::check_rollout(family, &sets, &mut run.findings);
            traps::check_deletions(&scale_downs, &mut run.findings);
            section.push(describe(family, &sets, &scale_downs, scale, now));
        }
        section
    }

    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        is_in_its_namespace && matches!(kind, "FleetAutoscaler" | "GameServerSet" | "GameServer")
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        for fleet in section {
            present::outline(fleet, outline);
        }
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}

fn describe(
    family: &Family,
    sets: &[GameServerSet],
    scale_downs: &[SetScaleDown],
    scale: &Scale,
    now: Timestamp,
) -> Fleet {
    let id = &family.fleet.id;
    let exists = |&(at, resize): &(Option<usize>, &Resize)| {
        resize.reason != Reason::Deleted && (at.is_some() || resize.is_written())
    };
    let set = |(at, resize): (Option<usize>, &Resize)| {
        let group = at.map(|at| sets[at].group).filter(|group| !group.is_fleet());
        // A Fleet that is pasted without its sets stands for one.
        let is_stand_in = at.is_some() && group.is_none();
        FleetSet {
            name: group.map(|group| group.id.name.clone()),
            active: at == family.active_set,
            replicas: resize.spec as usize,
            reason: resize.reason.to_string(),
            previous_replicas: if is_stand_in { family.fleet.replicas.value } else { resize.before.spec as usize },
            servers: resize.before.live as usize,
            ready: resize.before.ready as usize,
            allocated: resize.before.allocated as usize,
            location: group.unwrap_or(family.fleet).id.locate(),
        }
    };
    let deletions: Vec<Deletion> = scale_downs.iter().flat_map(SetScaleDown::deletions).collect();
    let Summary { sentence, details } =
        summary::of(family, sets, &deletions, scale_downs.iter().map(SetScaleDown::postponed).sum(), scale);
    Fleet {
        namespace: id.namespace.clone(),
        name: id.name.clone(),
        summary: sentence,
        basis: summary::basis(family, sets),
        now: now.to_string(),
        verdict: Verdict::default(),
        as_simulated: None,
        details,
        unchecked: family.doubts(scale),
        autoscaler: family.scaler.as_ref().map(autoscaling),
        replicas: family.replicas,
        strategy: family.fleet.strategy.to_string(),
        sets: family.resizes().into_iter().filter(exists).map(set).collect(),
        deleted: deletions.iter().map(|deletion| deletion.name.clone()).collect(),
        deletions,
        location: id.locate(),
    }
}

fn autoscaling(Scaler { autoscaler, decision, answers, .. }: &Scaler) -> Autoscaling {
    let entry = |(at, entry): (usize, &PolicyEntry)| ChainEntry {
        id: entry.id.clone(),
        policy: entry.to_string(),
        outcome: answers.get(at).map_or("not reached".to_owned(), |answer| answer.describe(entry)),
        decides: decision.answering_entry() == Some(at),
        location: entry.site.locate(),
    };
    Autoscaling {
        name: autoscaler.id.name.clone(),
        desired_replicas: decision.scaling().map(|scaling| scaling.replicas as usize),
        limited: decision.scaling().is_some_and(|scaling| scaling.bound.is_some()),
        applied: decision.answering_entry().map(|entry| autoscaler.applied(&autoscaler.entries[entry])),
        reason: decision.describe(autoscaler),
        interval: autoscaler.interval,
        has_schedule: autoscaler.entries.iter().any(|entry| entry.schedule.is_some()),
        entries: autoscaler.entries.iter().enumerate().map(entry).collect(),
        location: autoscaler.id.locate(),
    }
}
