//! What a Scenario says about a Fleet's size: its `replicas`, and the time at which autoscalers are asked.

use jiff::Timestamp;

use crate::base::Map;
use crate::base::source::{Identity, Located};
use crate::manifest::{Field, Prop, Shape, optional};

/// 2026-01-01T00:00:00Z. The core has no clock.
const DEFAULT_NOW: Timestamp = Timestamp::constant(1_767_225_600, 0);

#[derive(Clone, Debug)]
pub struct Scale {
    /// By `namespace/name`.
    pub(super) replicas: Map<Located<usize>>,
    pub now: Timestamp,
}

impl Default for Scale {
    fn default() -> Self {
        Self { replicas: Map::default(), now: DEFAULT_NOW }
    }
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
            now: spec.get("timeline").get("start").time().unwrap_or(DEFAULT_NOW),
        }
    }

    /// The replicas that it asks of a Fleet or a set, in place of that one's own.
    pub fn of(&self, id: &Identity) -> Option<usize> {
        self.replicas.get(&id.qualified_name()).map(|replicas| replicas.value)
    }
}
