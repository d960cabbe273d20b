//! The Report: everything that a simulation found. Front ends only draw it.

use crate::agones::Routing;
use crate::base::{apply, reported};
use crate::diagnostic::{Diagnostic, Severity};
use crate::federation::Federation;
use crate::scheduling::Scheduling;

/// What would happen, and why. Each section is in input order.
///
/// ```
/// let report = allocsim::analyze("");
/// assert_eq!(report.api_version, "allocsim/v1");
/// assert!(report.objects.is_empty() && !report.has_errors());
/// ```
#[apply(reported)]
#[derive(Default)]
pub struct Report {
    /// `allocsim/v1`.
    pub api_version: String,
    /// Every object read, with Lists flattened and without Scenarios.
    pub objects: Vec<ObjectRef>,
    /// Every finding, by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the input's Scenarios.
    pub scenarios: Vec<String>,
    /// The one that the sections below follow.
    pub scenario: Option<String>,
    /// Which cluster serves each multi-cluster request.
    pub routing: Vec<Routing>,
    /// The rules that each workload's pods carry, and where they can land.
    pub scheduling: Vec<Scheduling>,
    /// The member clusters that get each federated workload.
    pub federation: Vec<Federation>,
}

impl Report {
    /// Whether any finding is an error, which a failed expectation is too.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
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
