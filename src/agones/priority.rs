//! The strategy and the Counter and List priorities, which order servers for both allocation and overflow.

use std::cmp::Ordering;

use super::server::{CounterOrList, ServerState};
use crate::base::source::{Located, Site};
use crate::manifest::{Field, Prop, Shape, optional};

pub const TYPES: [&str; 2] = ["Counter", "List"];
pub const ORDERS: [&str; 2] = ["Ascending", "Descending"];

pub const TYPE: Prop = optional("type", &Shape::OneOf(&TYPES)).about("Whether `key` names a counter or a list.");
pub const KEY: Prop = optional("key", &Shape::Text).about("The name of the counter or list.");
pub const ORDER: Prop = optional("order", &Shape::OneOf(&ORDERS))
    .about("`Ascending`, the default, puts servers with the least free room first.");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SchedulingStrategy {
    Packed,
    Distributed,
}

impl SchedulingStrategy {
    pub const NAMES: [&str; 2] = ["Packed", "Distributed"];

    pub fn read(field: &Field, default: Self) -> Located<Self> {
        let written = [Self::Packed, Self::Distributed].into_iter().find(|strategy| strategy.as_str() == field.str());
        field.locate(written.unwrap_or(default))
    }

    pub fn as_str(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Priority {
    pub which: CounterOrList,
    pub key: String,
    pub descending: bool,
    pub site: Site,
}

impl Priority {
    pub fn read(field: &Field) -> Self {
        let which = if field.get("type").str() == "List" { CounterOrList::List } else { CounterOrList::Counter };
        Self {
            which,
            key: field.get("key").string(),
            descending: field.get("order").str() == "Descending",
            site: field.site(),
        }
    }

    fn free(&self, server: &ServerState) -> Option<i64> {
        server.level(self.which, &self.key).map(|level| level.free())
    }

    /// A server that has the key goes first, in either order.
    fn compare(&self, a: &ServerState, b: &ServerState) -> Ordering {
        match (self.free(a), self.free(b)) {
            (Some(a), Some(b)) if self.descending => b.cmp(&a),
            (Some(a), Some(b)) => a.cmp(&b),
            (a, b) => a.is_none().cmp(&b.is_none()),
        }
    }

    /// What it sees on `server`: "3 free rooms".
    pub fn reading(&self, server: &ServerState) -> String {
        self.free(server).map_or_else(|| format!("no {}", self.key), |free| format!("{free} free {}", self.key))
    }

    /// Whom it prefers: "fewest free rooms".
    pub fn describe(&self) -> String {
        format!("{} free {}", if self.descending { "most" } else { "fewest" }, self.key)
    }
}

/// The first priority that tells two servers apart, and its verdict.
pub fn decide<'p>(priorities: &'p [Priority], a: &ServerState, b: &ServerState) -> Option<(Ordering, &'p Priority)> {
    priorities.iter().map(|priority| (priority.compare(a, b), priority)).find(|(order, _)| order.is_ne())
}
