//! The Report's `federation` section.

use crate::answer::{Doubt, Verdict};
use crate::base::{Location, apply, reported};

/// Which member clusters get one Deployment or ReplicaSet.
#[apply(reported)]
pub struct Federation {
    /// The object's kind.
    pub kind: String,
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// The names in the annotation, as read. None only if there is no annotation.
    pub targets: Option<Vec<String>>,
    /// Whether the annotation cannot be read. `targets` is then empty.
    #[serde(default)]
    pub unreadable: bool,
    /// The members that get the object.
    pub selected: Vec<String>,
    /// The other members.
    pub excluded: Vec<String>,
    /// The text that the Scenario's `setTargets` writes.
    pub annotation: Option<String>,
    /// All members, in order: the Scenario's, or else the distinct targets.
    pub members: Vec<String>,
    /// The answer in one short sentence.
    pub summary: String,
    /// Further facts of what the model gives, each a sentence.
    #[serde(default)]
    pub details: Vec<String>,
    /// Whether the news is good, bad or in doubt.
    #[serde(default)]
    pub verdict: Verdict,
    /// If the verdict is `unknown`, what the model gives.
    #[serde(default)]
    pub as_simulated: Option<String>,
    /// What is in doubt, and could change some part of the answer.
    #[serde(default)]
    pub unchecked: Vec<Doubt>,
    /// The annotation, or else the object's name.
    pub location: Location,
}
