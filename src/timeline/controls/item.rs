//! An item of one of the timeline's lists. A change to it leaves the others and their comments alone.

use serde::Serialize;

use crate::answer::{Change, steps_of};
use crate::base::source::{Located, Site};
use crate::base::{apply, exchanged};

#[apply(exchanged)]
pub struct ScenarioItem<T> {
    pub value: T,
    /// From the Scenario's `spec`.
    path: String,
}

impl<T: Clone> ScenarioItem<T> {
    pub(super) fn at(site: &Site, value: T) -> Self {
        Self { value, path: site.path.trim_start_matches("spec.").to_owned() }
    }

    pub(super) fn of(item: &Located<T>) -> Self {
        Self::at(&item.site, item.value.clone())
    }

    /// `key` may have dots.
    pub fn set(&self, key: &str, value: &impl Serialize) -> Change {
        Change::set(&[steps_of(&self.path), steps_of(key)].concat(), value)
    }

    /// One of its keys, or else all of it.
    pub fn remove(&self, key: Option<&str>) -> Change {
        Change::remove(&[steps_of(&self.path), steps_of(key.unwrap_or_default())].concat())
    }
}
