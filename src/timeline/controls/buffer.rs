//! The controls of one autoscaler entry's buffer, minimum and maximum.

use serde::Serialize;

use crate::agones::autoscaler::{Autoscaler, PolicyEntry, Sizing};
use crate::answer::{Change, Target, steps_of};
use crate::base::{apply, exchanged};

#[apply(exchanged)]
pub struct Buffer {
    pub autoscaler: Target,
    /// Its entry's `id`, in a Chain.
    pub entry: Option<String>,
    pub size: i64,
    pub is_percent: bool,
    pub minimum: i64,
    pub maximum: i64,
    /// The keys of those two.
    pub keys: [String; 2],
    size_path: String,
    minimum_path: String,
    maximum_path: String,
}

impl Buffer {
    pub(in crate::timeline) fn of(autoscaler: &Autoscaler, entry: &PolicyEntry) -> Option<Self> {
        let sizing @ Sizing { buffer, min, max } = entry.rule.sizing()?;
        let (size, is_percent) = buffer.value.parts();
        Some(Self {
            autoscaler: Target::of(&autoscaler.id),
            entry: autoscaler.is_chain.then(|| entry.id.clone()),
            size,
            is_percent,
            minimum: min.value,
            maximum: max.value,
            keys: sizing.keys().map(str::to_owned),
            size_path: buffer.site.path.clone(),
            minimum_path: min.site.path.clone(),
            maximum_path: max.site.path.clone(),
        })
    }

    /// The largest size that Agones accepts.
    pub fn most(&self) -> i64 {
        if self.is_percent { 99 } else { self.maximum.min(i32::MAX.into()) }
    }

    /// In the unit that it has.
    pub fn resize(&self, size: i64) -> Vec<Change> {
        if self.is_percent { vec![set(&self.size_path, &format!("{size}%"))] } else { self.set_number(size) }
    }

    pub fn set_number(&self, size: i64) -> Vec<Change> {
        let mut changes = vec![set(&self.size_path, &size)];
        if self.minimum > 0 {
            let old_size = (!self.is_percent).then_some(self.size);
            changes.push(set(&self.minimum_path, &Sizing::minimum_for(self.minimum, old_size, size)));
        }
        changes
    }

    /// Whether `later` is what this one has become through [`Self::resize`] alone. Going back then restores its minimum.
    pub fn has_become(&self, later: &Self) -> bool {
        let minimum = Sizing::minimum_for(self.minimum, (!self.is_percent).then_some(self.size), later.size);
        *later
            == Self { size: later.size, minimum: if self.is_percent { self.minimum } else { minimum }, ..self.clone() }
    }

    /// The least maximum that Agones accepts.
    pub fn least_maximum(&self) -> i64 {
        self.minimum.max(if self.is_percent { 1 } else { self.size }).max(1)
    }

    /// The change to that minimum, or why Agones would refuse it.
    pub fn set_minimum(&self, minimum: i64) -> Result<Vec<Change>, String> {
        match minimum {
            0 if self.is_percent => Err("With a percentage, the least is 1.".to_owned()),
            1.. if !self.is_percent && minimum < self.size => Err("It must be 0, or at least the buffer.".to_owned()),
            _ => Ok(vec![set(&self.minimum_path, &minimum)]),
        }
    }

    pub fn set_maximum(&self, maximum: i64) -> Vec<Change> {
        vec![set(&self.maximum_path, &maximum)]
    }
}

fn set(path: &str, value: &impl Serialize) -> Change {
    Change::set(&steps_of(path), value)
}
