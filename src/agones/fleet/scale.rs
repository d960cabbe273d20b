//! What a Scenario says about a Fleet's size: its `replicas`, and the time at which autoscalers are asked.

use jiff::Timestamp;

use crate::base::Map;
use crate::base::source::{Identity, Located};
use crate::manifest::{Field, Prop, Shape, optional};
use crate::store::Store;

/// 2026-01-01T00:00:00Z, for a caller that passes in no clock. What depends on it is in doubt.
const STAND_IN_NOW: Timestamp = Timestamp::constant(1_767_225_600, 0);

#[derive(Clone, Debug, Default)]
pub struct Scale {
    /// By `namespace/name`.
    pub(super) replicas: Map<Located<usize>>,
    start: Option<Timestamp>,
}

impl Scale {
    pub const REPLICAS: Prop = optional("replicas", &Shape::Map(&Shape::COUNT32))
        .about("Scales Fleets and GameServerSets, by `namespace/name`.");
    pub const NOW: Prop = optional("timeline.start", &Shape::Time);

    pub fn read(spec: &Field) -> Self {
        let replicas = spec.get(Self::REPLICAS.key);
        Self {
            replicas: replicas
                .entries()
                .filter_map(|(name, field)| Some((name, field.located(Field::count)?)))
                .collect(),
            start: spec.get("timeline").get("start").time(),
        }
    }

    /// The Scenario's `timeline.start`, or else the clock.
    pub fn known_now(&self, store: &Store) -> Option<Timestamp> {
        self.start.or(store.clock)
    }

    pub fn now(&self, store: &Store) -> Timestamp {
        self.known_now(store).unwrap_or(STAND_IN_NOW)
    }

    /// The replicas that it asks of a Fleet or a set, in place of that one's own.
    pub fn of(&self, id: &Identity) -> Option<usize> {
        self.replicas.get(&id.qualified_name()).map(|replicas| replicas.value)
    }
}
