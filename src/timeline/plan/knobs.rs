//! The numbers that a search may turn.

use itertools::Itertools;

use crate::agones::autoscaler::{BufferSize, ScalingRule};
use crate::limits;
use crate::timeline::demand::Demand;
use crate::timeline::engine::{TimelineModel, TimelineTally};

/// One number, in one cluster or in several.
#[derive(Clone)]
pub struct Knob {
    pub fleet: usize,
    pub copies: Vec<usize>,
    /// The autoscaler's entry, or [`FleetCopy::unscaled`].
    pub entry: usize,
    pub field: KnobField,
    /// None leaves it as it is written.
    pub size: Option<i64>,
    /// Where a search begins. It owes nothing to the written size, so a plan that has been written is found again.
    pub first_try: i64,
    /// Past this, more cannot help or is not allowed.
    pub largest: i64,
    /// Whether no size meets the target for its own requests, so that its misses count among all of its Fleet's.
    pub is_excused: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum KnobField {
    Buffer,
    /// For a percentage that is enough at the peak, and so falls short only while few servers are in use.
    Minimum,
    Replicas,
}

/// Whether each cluster may have sizes of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Clusters {
    Alike,
    Apart,
}

/// Whether a Webhook or a Wasm module has a say in a Fleet's size.
pub fn is_external(model: &TimelineModel, fleet: usize) -> bool {
    let mut entries = model.copies_of(fleet).filter_map(|(_, copy)| copy.autoscaler()).flat_map(|own| &own.entries);
    entries.any(|entry| matches!(entry.rule, ScalingRule::External))
}

pub fn all(model: &TimelineModel, clusters: Clusters) -> Vec<Knob> {
    let demand = Demand::of(model);
    let mut knobs = Vec::new();
    for fleet in (0..model.fleets.len()).filter(|&fleet| !is_external(model, fleet)) {
        let copies = model.copies_of(fleet).map(|(at, _)| at).collect_vec();
        let Some(first) = copies.first().map(|&at| &model.copies[at]) else { continue };
        let lag =
            f64::from(model.lead_time()) + f64::from(first.autoscaler().map_or(0, |autoscaler| autoscaler.interval));
        let rush = model.sources.iter().map(|source| source.load.peak(model.duration)).sum::<f64>() * lag / 60.0;
        let peak = demand.of_fleet(model, fleet);
        let own_rush = model.rate_of(fleet, |load| load.peak(model.duration)) * lag / 60.0;
        for entry in 0..=first.unscaled() {
            let field = if entry == first.unscaled() { KnobField::Replicas } else { KnobField::Buffer };
            // A buffer comes on top of the Allocated servers, and together they must stay within the limit.
            let allocated = if field == KnobField::Buffer { peak * 5 / 4 } else { 0 };
            let servers = (2 * (peak + rush as i64) + 20).min(limits::TIMELINE_REPLICAS - allocated);
            let likely = if field == KnobField::Buffer { own_rush as i64 / 2 } else { peak } / copies.len() as i64;
            let knob = |copies: &[usize]| {
                let most = copies.iter().filter_map(|&at| Some(model.copies[at].sizing(entry)?.max.value)).min();
                let largest = servers.saturating_mul(model.units(first, entry)).min(most.unwrap_or(i64::MAX));
                let largest = largest.clamp(1, i32::MAX.into());
                Knob {
                    fleet,
                    copies: copies.to_vec(),
                    entry,
                    field,
                    size: None,
                    first_try: likely.saturating_mul(model.units(first, entry)).clamp(1, largest),
                    largest,
                    is_excused: false,
                }
            };
            match (field, clusters) {
                (KnobField::Buffer, _) if first.sizing(entry).is_none() => {}
                (KnobField::Buffer, Clusters::Apart) => knobs.extend(copies.chunks(1).map(knob)),
                _ => knobs.push(knob(&copies)),
            }
        }
    }
    knobs
}

pub fn apply<'a>(model: &TimelineModel<'a>, knobs: &[Knob]) -> TimelineModel<'a> {
    let mut model = model.clone();
    for (knob, size) in knobs.iter().filter_map(|knob| Some((knob, knob.size?))) {
        for &at in &knob.copies {
            let copy = &mut model.copies[at];
            let entry = copy.controller.as_mut().and_then(|own| own.autoscaler.entries.get_mut(knob.entry));
            match (knob.field, entry.and_then(|entry| entry.rule.sizing_mut())) {
                (KnobField::Buffer, Some(sizing)) => sizing.resize(size),
                (KnobField::Minimum, Some(sizing)) => sizing.min.value = size,
                _ => copy.replicas = size,
            }
        }
    }
    model
}

impl Knob {
    /// None for a buffer that is a percentage.
    pub fn written(&self, model: &TimelineModel) -> Option<i64> {
        let copy = &model.copies[self.copies[0]];
        match self.field {
            KnobField::Buffer => copy.sizing(self.entry)?.number(),
            KnobField::Minimum => Some(copy.sizing(self.entry)?.min.value),
            KnobField::Replicas => Some(copy.replicas),
        }
    }

    /// What it is now, or else a size to start from.
    pub fn present(&self, model: &TimelineModel) -> i64 {
        self.size.or(self.written(model)).unwrap_or(10).clamp(1, self.largest)
    }

    /// The requests that it has served, and those that it has missed.
    pub fn requests(&self, tally: &TimelineTally) -> [i64; 2] {
        let entries = self.copies.iter().map(|&copy| tally.copies[copy].entries[self.entry]);
        entries.fold([0, 0], |[served, misses], own| [served + own.served, misses + own.misses])
    }

    /// Whether it is written as a percentage that gives at least its size at the peak of `tally`.
    pub fn has_enough_percent(&self, model: &TimelineModel, tally: &TimelineTally) -> bool {
        self.copies.iter().all(|&at| match model.copies[at].autoscaler().and_then(|own| own.entries.get(self.entry)) {
            Some(entry) if matches!(entry.rule, ScalingRule::Buffer(_)) => {
                match entry.rule.sizing().map(|own| own.buffer.value) {
                    Some(BufferSize::Percent(percent)) => {
                        self.size.is_none_or(|size| tally.copies[at].peak_allocated * percent / (100 - percent) >= size)
                    }
                    _ => false,
                }
            }
            _ => false,
        })
    }

    pub fn key<'m>(&self, model: &'m TimelineModel) -> &'m str {
        match (self.field, model.copies[self.copies[0]].sizing(self.entry)) {
            (KnobField::Minimum, Some(sizing)) => sizing.keys()[0],
            (KnobField::Buffer, _) => "bufferSize",
            _ => "replicas",
        }
    }
}
