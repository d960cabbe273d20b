//! What an autoscaler answers, with the numbers behind it. They become words only when someone reads them.

use super::policy::{Autoscaler, PolicyEntry, ScalingRule};
use crate::base::words::{self, amount, integer};

#[derive(Clone, Copy, Debug)]
pub struct Decision {
    /// The entry that answered, or else the last one that was asked. None for an empty Chain.
    pub entry: Option<usize>,
    pub answer: PolicyAnswer,
}

#[derive(Clone, Copy, Debug)]
pub enum PolicyAnswer {
    Scales(Scaling),
    /// A Webhook or a Wasm module decides.
    Unknown,
    Fails(PolicyFailure),
}

#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    pub replicas: i64,
    /// What `limited` it.
    pub bound: Option<Bound>,
    pub(super) sum: BufferSum,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    Minimum,
    Maximum,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum BufferSum {
    Number { allocated: i64, size: i64 },
    Percent { allocated: i64, percent: i64, wanted: i64 },
    Capacity { live: i64, capacity: i64, free: i64, buffer: i64 },
    PercentOfNothing { allocated: i64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PolicyFailure {
    Inactive,
    KeyNotInTemplate,
    KeyNotInStatus,
    /// A new server would add no free room.
    NoRoom,
    /// Its size is unreadable, or it has no address.
    Unusable,
    /// The controller crashes.
    Panics,
}

impl Scaling {
    /// Whether it asks for one replica only because its Allocated servers count nothing, though there are more of them.
    pub fn ignores_allocated(&self) -> bool {
        matches!(self.sum, BufferSum::PercentOfNothing { allocated } if allocated > 0)
    }

    fn describe(&self, entry: &PolicyEntry, key: &str) -> String {
        let replicas = integer(self.replicas);
        let [min_key, max_key] = entry.rule.sizing().map_or([""; 2], |sizing| sizing.keys());
        let buffered = |sum: String| match self.bound {
            None => sum,
            Some(Bound::Minimum) => format!("{sum}, raised to {replicas} by {min_key}"),
            Some(Bound::Maximum) => format!("{sum}, capped at {replicas} by {max_key}"),
        };
        match self.sum {
            BufferSum::Number { allocated, size } => buffered(format!(
                "{} allocated + {} buffer = {}",
                integer(allocated),
                integer(size),
                integer(allocated + size)
            )),
            BufferSum::Percent { allocated, percent, wanted } => {
                buffered(format!("{} allocated ÷ (100% − {percent}% buffer) = {}", integer(allocated), integer(wanted)))
            }
            BufferSum::PercentOfNothing { .. } => {
                format!("Allocated servers hold no {key}, and for a percentage of nothing Agones asks for 1 replica")
            }
            BufferSum::Capacity { live, capacity, free, buffer } => {
                let servers = amount(live, "server");
                let change = match self.replicas - live {
                    0 => format!("it stays at {servers}"),
                    more @ 1.. => format!("{servers} + {} = {replicas}", integer(more)),
                    fewer => format!("{servers} − {} = {replicas}", integer(-fewer)),
                };
                let limit = match self.bound {
                    None => String::new(),
                    Some(Bound::Minimum) => format!(", as {min_key} demands"),
                    Some(Bound::Maximum) => format!(", as {max_key} demands"),
                };
                let [free, capacity, buffer] = [free, capacity, buffer].map(integer);
                format!("{free} of {capacity} {key} are free against a buffer of {buffer}, so {change}{limit}")
            }
        }
    }
}

impl PolicyAnswer {
    /// As a clause.
    pub fn describe(&self, entry: &PolicyEntry) -> String {
        let key = if let ScalingRule::Capacity { key, .. } = &entry.rule { &*key.value } else { "" };
        let kind = &entry.kind.value;
        match self {
            Self::Scales(scaling) => scaling.describe(entry, key),
            Self::Unknown => format!("what its {kind} policy answers cannot be known"),
            Self::Fails(PolicyFailure::Inactive) => "its Schedule is not active".to_owned(),
            Self::Fails(PolicyFailure::KeyNotInTemplate) => format!("the Fleet's template has no {}", words::code(key)),
            Self::Fails(PolicyFailure::KeyNotInStatus) => format!("the Fleet's status has no {}", words::code(key)),
            Self::Fails(PolicyFailure::NoRoom) => format!("a new server has no room in {}", words::code(key)),
            Self::Fails(PolicyFailure::Unusable) => format!("its {kind} policy cannot run as it is written"),
            Self::Fails(PolicyFailure::Panics) => format!("its {kind} policy has no block, so the controller panics"),
        }
    }
}

impl Decision {
    pub fn scaling(&self) -> Option<&Scaling> {
        if let PolicyAnswer::Scales(scaling) = &self.answer { Some(scaling) } else { None }
    }

    pub fn panics(&self) -> bool {
        matches!(self.answer, PolicyAnswer::Fails(PolicyFailure::Panics))
    }

    /// None if it fails.
    pub fn answering_entry(&self) -> Option<usize> {
        if matches!(self.answer, PolicyAnswer::Fails(_)) { None } else { self.entry }
    }

    pub fn entry<'a>(&self, autoscaler: &'a Autoscaler) -> Option<&'a PolicyEntry> {
        autoscaler.entries.get(self.entry?)
    }

    /// As a clause.
    pub fn describe(&self, autoscaler: &Autoscaler) -> String {
        match (self.entry(autoscaler), self.answer) {
            (None, _) => "its Chain is empty, so the controller panics".to_owned(),
            (Some(entry), _) if !autoscaler.is_chain => self.answer.describe(entry),
            (Some(_), PolicyAnswer::Fails(_)) if !self.panics() => "no entry of its Chain applies".to_owned(),
            (Some(entry), _) => format!("{}, by the entry {}", self.answer.describe(entry), words::code(&entry.id)),
        }
    }
}
