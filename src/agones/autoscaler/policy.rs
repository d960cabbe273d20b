//! A FleetAutoscaler as it is written. Chains and Schedules cannot nest, so every policy is a flat list of entries.

use std::fmt;
use std::sync::Arc;

use jiff::Timestamp;

use super::schedule::Schedule;
use crate::agones::server::CounterOrList;
use crate::base::source::{Identity, Located, Site};
use crate::base::words;
use crate::diagnostic::Findings;
use crate::manifest::Field;

const DEFAULT_INTERVAL: u32 = 30;

#[derive(Clone, Debug)]
pub struct Autoscaler {
    pub id: Arc<Identity>,
    pub fleet_name: Located<String>,
    /// A Chain's, or else the one policy.
    pub entries: Vec<PolicyEntry>,
    pub is_chain: bool,
    /// Seconds between syncs.
    pub interval: u32,
    /// The policy's `type`.
    pub site: Site,
}

#[derive(Clone, Debug)]
pub struct PolicyEntry {
    pub id: String,
    pub schedule: Option<Schedule>,
    /// For a Schedule, its inner policy.
    pub rule: ScalingRule,
    /// The rule's `type`.
    pub kind: Located<String>,
    pub site: Site,
}

#[derive(Clone, Debug)]
pub enum ScalingRule {
    Buffer(Sizing),
    /// A Counter or a List policy.
    Capacity {
        which: CounterOrList,
        key: Located<String>,
        sizing: Sizing,
    },
    /// A Webhook or a Wasm policy.
    External,
    /// The block that `type` names is not there.
    Missing,
}

/// In replicas for a Buffer, and in capacity for a Counter or a List.
#[derive(Clone, Debug)]
pub struct Sizing {
    pub buffer: Located<BufferSize>,
    pub min: Located<i64>,
    pub max: Located<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BufferSize {
    Number(i64),
    Percent(i64),
    /// Text that is no percentage below 100.
    Unreadable,
}

/// The block that a policy's `type` names.
pub fn block_of<'a>(policy: &Field<'a>) -> Field<'a> {
    policy.get(&policy.get("type").str().to_ascii_lowercase())
}

/// The fields of [`Autoscaler::entries`].
pub fn entries_of<'a>(policy: &Field<'a>) -> Vec<Field<'a>> {
    if policy.get("type").str() == "Chain" { policy.get("chain").items().collect() } else { vec![policy.clone()] }
}

impl Autoscaler {
    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        let [fleet_name, policy, sync] = ["fleetName", "policy", "sync"].map(|key| root.get("spec").get(key));
        let seconds = sync.get("fixedInterval").get("seconds").seconds();
        Self {
            id: root.owner.clone(),
            fleet_name: fleet_name.locate(fleet_name.string()),
            entries: entries_of(&policy).iter().map(|entry| PolicyEntry::read(entry, findings)).collect(),
            is_chain: policy.get("type").str() == "Chain",
            interval: seconds.filter(|&seconds| seconds > 0).unwrap_or(DEFAULT_INTERVAL),
            site: policy.get("type").site(),
        }
    }

    /// The `between.end` for which Agones refuses it at `now`. One with a uid is running already.
    pub fn past_end(&self, now: Timestamp) -> Option<&Located<Timestamp>> {
        let mut ends = self.entries.iter().filter_map(|entry| entry.schedule.as_ref()?.end.as_ref());
        ends.find(|end| end.value < now && self.id.uid.is_empty())
    }

    /// Agones' `lastAppliedPolicy`.
    pub fn applied(&self, entry: &PolicyEntry) -> String {
        let kind = if entry.schedule.is_some() { "Schedule" } else { &entry.kind.value };
        if self.is_chain { format!("Chain:{}:{kind}", entry.id) } else { kind.to_owned() }
    }
}

impl PolicyEntry {
    fn read(field: &Field, findings: &mut Findings) -> Self {
        let is_schedule = field.get("type").str() == "Schedule";
        let policy = if is_schedule { field.get("schedule").get("policy") } else { field.clone() };
        let kind = policy.get("type");
        Self {
            id: field.get("id").string(),
            schedule: is_schedule.then(|| Schedule::read(&field.get("schedule"), findings)),
            rule: ScalingRule::read(&policy),
            kind: kind.locate(kind.string()),
            site: field.site(),
        }
    }
}

impl ScalingRule {
    pub fn read(policy: &Field) -> Self {
        let block = block_of(policy);
        let sizing = |min, max| {
            let [min, max] = [min, max].map(|key| block.get(key)).map(|bound| bound.locate(bound.int().unwrap_or(0)));
            Sizing { buffer: BufferSize::read(&block.get("bufferSize")), min, max }
        };
        let capacity = |which| Self::Capacity {
            which,
            key: block.get("key").locate(block.get("key").string()),
            sizing: sizing("minCapacity", "maxCapacity"),
        };
        match policy.get("type").str() {
            _ if !block.is_set() => Self::Missing,
            "Buffer" => Self::Buffer(sizing("minReplicas", "maxReplicas")),
            "Counter" => capacity(CounterOrList::Counter),
            "List" => capacity(CounterOrList::List),
            _ => Self::External,
        }
    }

    pub fn sizing(&self) -> Option<&Sizing> {
        if let Self::Buffer(sizing) | Self::Capacity { sizing, .. } = self { Some(sizing) } else { None }
    }

    pub fn sizing_mut(&mut self) -> Option<&mut Sizing> {
        if let Self::Buffer(sizing) | Self::Capacity { sizing, .. } = self { Some(sizing) } else { None }
    }
}

impl Sizing {
    /// Agones wants a minimum to be 0, or at least the buffer. One that equals the buffer adds nothing, and so
    /// moves with it.
    pub fn minimum_for(minimum: i64, old_size: Option<i64>, size: i64) -> i64 {
        match minimum {
            0 => 0,
            _ if Some(minimum) == old_size => size,
            _ => minimum.max(size),
        }
    }

    /// The key for which Agones refuses it, and what completes the sentence "It must …".
    pub fn fault(&self) -> Option<(&str, String)> {
        let [min_key, max_key] = self.keys();
        let [min, max] = [self.min.value, self.max.value];
        Some(match self.buffer.value {
            _ if min > max => (min_key, format!("not be above `{max_key}`")),
            BufferSize::Number(..1) => ("bufferSize", "be at least 1".to_owned()),
            BufferSize::Number(size) if size > max => ("bufferSize", format!("not be above `{max_key}`")),
            BufferSize::Number(size) if size > min && min > 0 => (min_key, "be 0, or at least `bufferSize`".to_owned()),
            BufferSize::Number(_) => return None,
            BufferSize::Percent(1..) if min > 0 => return None,
            BufferSize::Percent(1..) => (min_key, "be at least 1 when `bufferSize` is a percentage".to_owned()),
            _ => ("bufferSize", "be a number without quotes, or a whole percentage from `1%` to `99%`".to_owned()),
        })
    }

    /// None for a percentage.
    pub fn number(&self) -> Option<i64> {
        if let BufferSize::Number(size) = self.buffer.value { Some(size) } else { None }
    }

    pub fn resize(&mut self, size: i64) {
        self.min.value = Self::minimum_for(self.min.value, self.number(), size);
        self.buffer.value = BufferSize::Number(size);
    }

    /// The keys of the minimum and the maximum.
    pub fn keys(&self) -> [&str; 2] {
        [&self.min, &self.max].map(|bound| bound.site.path.rsplit('.').next().unwrap_or_default())
    }
}

impl BufferSize {
    /// Its number, and whether that is a percentage.
    pub fn parts(self) -> (i64, bool) {
        match self {
            Self::Number(size) => (size, false),
            Self::Percent(percent) => (percent, true),
            Self::Unreadable => (0, false),
        }
    }

    /// Where it is not validated, text counts as a percentage even without `%`.
    pub(super) fn read(field: &Field) -> Located<Self> {
        let percent = |text: &str| text.strip_suffix('%').unwrap_or(text).parse().ok().filter(|&share| share < 100);
        field.locate(match field.text() {
            Some(text) => percent(text).map_or(Self::Unreadable, |share: i32| Self::Percent(share.into())),
            None => Self::Number(field.int().unwrap_or(0)),
        })
    }
}

impl fmt::Display for BufferSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(size) => f.write_str(&words::integer(size)),
            Self::Percent(share) => write!(f, "{share}%"),
            Self::Unreadable => f.write_str("an unreadable size"),
        }
    }
}

/// "a buffer of 5, within 0 to 100 replicas".
impl fmt::Display for PolicyEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if let ScalingRule::Capacity { key, .. } = &self.rule { &key.value } else { "replicas" };
        match self.rule.sizing() {
            Some(Sizing { buffer, min, max }) => {
                let [min, max] = [min, max].map(|bound| words::integer(bound.value));
                write!(f, "a buffer of {}, within {min} to {max} {unit}", buffer.value)?;
            }
            None => write!(f, "a {} policy", self.kind.value)?,
        }
        if let Some(schedule) = &self.schedule {
            write!(f, ", {}", schedule.text)?;
        }
        Ok(())
    }
}
