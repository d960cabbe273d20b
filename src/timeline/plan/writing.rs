//! Writes a plan into the input.
//!
//! A manifest gets the largest of each number, and a cluster that differs gets its own in the Scenario. So the
//! manifest stays in force in at least one cluster, and a guard still sees a change to it.

use itertools::Itertools;
use serde::Serialize;

use super::report::{Plan, PlannedBuffer, PlannedSize};
use crate::agones::autoscaler::{AUTOSCALERS, Autoscaler, CHAIN, PolicyEntry, Sizing};
use crate::agones::fleet;
use crate::agones::routing::{CAPACITY, CLUSTERS};
use crate::answer::{Change, EditStep, Target, steps_of};
use crate::base::Int;
use crate::store::Store;
use crate::timeline::setup;
use crate::timeline::what_if::TimelineWhatIf;

/// What goes into the manifests, and into the Scenario that was planned for.
pub fn steps(plan: &Plan, store: &Store, what_if: &TimelineWhatIf) -> Vec<EditStep> {
    let mut steps = Vec::new();
    for (autoscaler, entry, sizes) in entries(plan, store, what_if) {
        let Some(sizing) = entry.rule.sizing() else { continue };
        let paths = [&sizing.buffer.site, &sizing.min.site, &sizing.max.site].map(|site| steps_of(&site.path));
        let values = paths.iter().zip(values(&largest(&sizes))).enumerate();
        // A minimum of 0 need not be spelt out.
        let needed =
            values.filter(|(at, (_, value))| *at != 1 || *value != WrittenSize::Number(0) || sizing.min.value != 0);
        steps.push(EditStep::Set(
            Target::of(&autoscaler.id),
            needed.map(|(_, (path, value))| Change::set(path, &value)).collect(),
        ));
    }
    let fixed =
        plan.sizes.iter().filter_map(|size| Some((Target::new("Fleet", &size.namespace, &size.fleet), size.replicas?)));
    for (fleet, replicas) in fixed {
        steps.extend(fleet::resize(store, &what_if.scheduling.scale, &fleet, replicas as i64));
    }
    steps.push(EditStep::WhatIf(room(plan, what_if)));
    steps
}

/// Each cluster's own settings. They are facts about the clusters, so every Scenario with a timeline gets them.
pub fn overrides(plan: &Plan, store: &Store, what_if: &TimelineWhatIf) -> Vec<Change> {
    let families = setup::families(store, what_if);
    let namesakes = |autoscaler: &Autoscaler| {
        families
            .iter()
            .flat_map(|family| &family.scaler)
            .filter(|own| own.autoscaler.id.name == autoscaler.id.name)
            .count()
    };
    let (mut removed, mut set) = (Vec::new(), Vec::new());
    for (autoscaler, entry, sizes) in entries(plan, store, what_if) {
        let Some([min_key, max_key]) = entry.rule.sizing().map(Sizing::keys) else { continue };
        let in_manifest = values(&largest(&sizes));
        let new_key =
            if namesakes(autoscaler) > 1 { autoscaler.id.qualified_name() } else { autoscaler.id.name.clone() };
        for (cluster, buffer) in sizes.iter().filter_map(|size| Some((size.cluster.as_deref()?, size.buffer.as_ref()?)))
        {
            let key = what_if.written_key(cluster, autoscaler).unwrap_or(new_key.clone());
            let whole = [CLUSTERS.key, cluster, AUTOSCALERS.key, &key];
            let own = if autoscaler.is_chain { [&whole[..], &[CHAIN.key, &entry.id]].concat() } else { whole.to_vec() };
            for ((key, value), in_manifest) in
                ["bufferSize", min_key, max_key].into_iter().zip(values(buffer)).zip(&in_manifest)
            {
                let [for_all, path] = [&whole[..], &own].map(|holder| [holder, &[key]].concat());
                removed.extend(autoscaler.is_chain.then(|| Change::remove(&for_all)));
                if value == *in_manifest {
                    removed.push(Change::remove(&path))
                } else {
                    set.push(Change::set(&path, &value))
                }
            }
        }
    }
    // In this order, no map is emptied only to be written again.
    [set, removed].concat()
}

/// Each entry of an autoscaler that the plan sizes, with its sizes in each cluster.
fn entries<'p, 's>(
    plan: &'p Plan,
    store: &'s Store,
    what_if: &TimelineWhatIf,
) -> Vec<(&'s Autoscaler, &'s PolicyEntry, Vec<&'p PlannedSize>)> {
    let mut entries = Vec::new();
    for family in setup::families(store, what_if) {
        let Some(autoscaler) = family.scaler.map(|scaler| scaler.autoscaler) else { continue };
        for entry in &autoscaler.entries {
            let is_its = |size: &&PlannedSize| {
                (&size.namespace, &size.fleet) == (&family.fleet.id.namespace, &family.fleet.id.name)
                    && size.entry.as_ref() == autoscaler.is_chain.then_some(&entry.id)
                    && size.buffer.is_some()
            };
            let sizes = plan.sizes.iter().filter(is_its).collect_vec();
            entries.extend((!sizes.is_empty()).then_some((autoscaler, entry, sizes)));
        }
    }
    entries
}

/// There is at least one.
fn largest(sizes: &[&PlannedSize]) -> PlannedBuffer {
    let buffers = sizes.iter().filter_map(|size| size.buffer.as_ref()).collect_vec();
    let is_percent = buffers.iter().all(|buffer| buffer.is_percent);
    let most = |of: fn(&PlannedBuffer) -> i64| buffers.iter().map(|&buffer| of(buffer)).max().unwrap_or(0);
    let size = buffers.iter().filter(|own| own.is_percent == is_percent).map(|own| own.size.0).max().unwrap_or(1);
    let minimum = most(|own| own.minimum.0);
    let minimum = if is_percent { minimum } else { Sizing::minimum_for(minimum, None, size) };
    let [size, minimum, maximum] = [size, minimum, most(|own| own.maximum.0)].map(Int);
    PlannedBuffer { size, is_percent, minimum, maximum }
}

#[derive(PartialEq, Serialize)]
#[serde(untagged)]
enum WrittenSize {
    Number(i64),
    Percent(String),
}

fn values(PlannedBuffer { size, is_percent, minimum, maximum }: &PlannedBuffer) -> [WrittenSize; 3] {
    let size = if *is_percent { WrittenSize::Percent(format!("{}%", size.0)) } else { WrittenSize::Number(size.0) };
    [size, WrittenSize::Number(minimum.0), WrittenSize::Number(maximum.0)]
}

/// Only limits that are written, and too low. A pool that several clusters have gets the largest `max`.
fn room(plan: &Plan, what_if: &TimelineWhatIf) -> Vec<Change> {
    let capacities = plan.room.iter().filter_map(|room| {
        let cluster = room.cluster.as_deref()?;
        let is_low = what_if.routing.condition(cluster, false).capacity? < room.capacity as i64;
        is_low.then(|| Change::set(&[CLUSTERS.key, cluster, CAPACITY.key], &room.capacity))
    });
    let pools = what_if.scheduling.nodes.pools.iter().filter_map(|written| {
        let planned =
            plan.room.iter().flat_map(|room| &room.pools).filter(|pool| pool.location == written.max.site.locate());
        let max = planned.map(|pool| pool.max).max().filter(|&max| max > written.max.value)?;
        Some(Change::set(&steps_of(&written.max.site.path)[1..], &max))
    });
    capacities.chain(pools).collect()
}
