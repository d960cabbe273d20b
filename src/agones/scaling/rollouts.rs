//! The rollouts that going from one input to another would start. No Scenario changes them.

use indexmap::IndexMap;

use crate::agones::fleet::{FieldChange, FleetOrSet, FleetTemplate};
use crate::answer::{Difference, Effect, Ranked};
use crate::base::words;
use crate::store::Store;

/// The end of a path, which says most: `containers[0].image`.
fn short(path: &str) -> &str {
    path.rsplit_once("spec.").map_or(path, |(_, end)| end).trim_start_matches("template.")
}

pub fn changed_fields(changes: &[FieldChange]) -> String {
    words::and(changes.iter().map(|change| words::code(short(&change.path))))
}

/// Each Fleet's, by `namespace/name`.
pub struct Templates(IndexMap<String, FleetTemplate>);

pub struct FleetRollout<'a> {
    pub fleet: &'a str,
    changes: Vec<FieldChange>,
}

impl Templates {
    pub fn of(store: &Store) -> Self {
        let fleets = store.all::<FleetOrSet>().into_iter().filter(|group| group.is_fleet());
        Self(fleets.map(|fleet| (fleet.id.qualified_name(), fleet.template.clone())).collect())
    }

    pub fn rollouts_to<'a>(&self, after: &'a Self) -> Vec<FleetRollout<'a>> {
        let rollout = |(fleet, new): (&'a String, &FleetTemplate)| {
            let old = self.0.get(fleet).filter(|&old| old != new)?;
            Some(FleetRollout { fleet, changes: old.changes_to(new) })
        };
        after.0.iter().filter_map(rollout).collect()
    }
}

impl FleetRollout<'_> {
    pub fn differences(&self) -> impl Iterator<Item = Ranked> {
        let is_needless = self.changes.iter().all(|change| change.is_needless);
        let side = |value: &Option<String>| Some(value.as_deref().map_or("not set", words::clipped).to_owned());
        self.changes.iter().map(move |change| {
            let rollout = if is_needless { "a needless rollout" } else { "a rollout" };
            let difference = Difference {
                subject: format!("Template of Fleet {}", self.fleet),
                aspect: format!("{} starts {rollout}", words::code(short(&change.path))),
                before: side(&change.before),
                after: side(&change.after),
                effect: Effect::Changed,
            };
            // Of the changes that are neither good nor bad, none is larger.
            Ranked { difference, harm: None, distance: f64::MAX }
        })
    }
}
