//! The Report: everything that a simulation found. Front ends only draw it.

use crate::agones::{Allocation, Fleet, Overflow, Routing, Totals};
use crate::answer::{Doubt, Verdict};
use crate::apply::ObjectChange;
use crate::base::source::Identity;
use crate::base::{Location, apply, reported};
use crate::diagnostic::{Diagnostic, Severity};
use crate::drain::Drain;
use crate::federation::Federation;
use crate::placement::Scheduling;
use crate::timeline::{Plan, PoolUse, Timeline, TimelineLoad};

/// What would happen, and why. Each section is in input order.
///
/// ```
/// let report = allocsim::analyze("");
/// assert_eq!(report.api_version, "allocsim/v1");
/// assert!(report.objects.is_empty() && !report.has_errors());
/// ```
#[apply(reported)]
#[derive(Default)]
// An older Report lacks the sections that came later.
#[serde(default)]
pub struct Report {
    /// `allocsim/v1`.
    pub api_version: String,
    /// The time at which the sections read Schedules: the Scenario's `timeline.start`, or else the clock. None if the
    /// crate was given neither.
    pub now: Option<String>,
    /// Every object read, with Lists flattened and without Scenarios.
    pub objects: Vec<ObjectRef>,
    /// Those of them that play no part in any answer.
    pub unsimulated: Vec<Unsimulated>,
    /// Every finding, by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the input's Scenarios.
    pub scenarios: Vec<String>,
    /// The one that the sections below follow.
    pub scenario: Option<String>,
    /// The `expect` entries of every Scenario, each checked under its own.
    pub expectations: Vec<Expected>,
    /// What applying each manifest of a simulated kind does. Empty unless the input has exported objects too.
    pub changes: Vec<ObjectChange>,
    /// Which cluster serves each multi-cluster request.
    pub routing: Vec<Routing>,
    /// Which servers each single-cluster request gets.
    pub allocations: Vec<Allocation>,
    /// What the next sync does to each Fleet.
    pub fleets: Vec<Fleet>,
    /// How each Fleet fares under the Scenario's `timeline`.
    pub timelines: Vec<Timeline>,
    /// How the requests of each of its loads fare.
    pub loads: Vec<TimelineLoad>,
    /// What each of the Scenario's `nodes.pools` comes to in each cluster, during the timeline.
    pub pools: Vec<PoolUse>,
    /// The sizes that would meet a target. There is one with `timeline.target`, or if an expectation of the timeline
    /// fails, and otherwise none.
    pub plans: Vec<Plan>,
    /// Which servers each set marks.
    pub overflow: Vec<Overflow>,
    /// What each Fleet's and set's servers add up to.
    pub totals: Vec<Totals>,
    /// The rules that each workload's pods carry, and where they can land.
    pub scheduling: Vec<Scheduling>,
    /// What draining each Node comes to: those of the Scenario's plan up to the first that is blocked, or else every
    /// Node alone. In a large cluster, that waits to be asked for.
    pub drains: Vec<Drain>,
    /// The member clusters that get each federated workload.
    pub federation: Vec<Federation>,
}

impl Report {
    /// Whether any finding is an error, which an expectation that does not hold is too.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

/// An entry of a Scenario's `expect` list.
#[apply(reported)]
pub struct Expected {
    /// The Scenario's name.
    pub scenario: String,
    /// What must hold, in words.
    pub claim: String,
    /// Whether it does, does not, or cannot be told.
    #[serde(default)]
    pub verdict: Verdict,
    /// True only if the verdict is `holds`.
    pub holds: bool,
    /// What is the case, or why that cannot be told, in words.
    pub actual: String,
    /// If the verdict is `unknown`, what the model gives.
    #[serde(default)]
    pub as_simulated: Option<String>,
    /// The doubts that make it unknown, one for each code.
    #[serde(default)]
    pub unchecked: Vec<Doubt>,
    /// Where it is written.
    pub location: Location,
}

/// An object of the input.
#[apply(reported)]
pub struct ObjectRef {
    /// Its kind.
    pub kind: String,
    /// Its namespace, or `default`.
    pub namespace: String,
    /// Its name, or else its `generateName`.
    pub name: String,
}

impl ObjectRef {
    pub(crate) fn new(id: &Identity) -> Self {
        Self { kind: id.kind.clone(), namespace: id.namespace.clone(), name: id.name.clone() }
    }
}

/// Objects of one kind that play no part, all for one reason.
///
/// ```
/// let report = allocsim::analyze("{apiVersion: v1, kind: Service, metadata: {name: web}}");
/// assert_eq!(report.unsimulated[0].objects[0].name, "web");
/// ```
#[apply(reported)]
pub struct Unsimulated {
    /// Their kind.
    pub kind: String,
    /// Why, as a sentence about one of them.
    pub reason: String,
    /// In input order.
    pub objects: Vec<ObjectRef>,
    /// Where the first is written.
    pub location: Location,
}
