//! Where what is simulated is not what was written: an error leaves something out, or the cluster may refuse it.

use crate::answer::{Answer, Direction, Doubt, Feature};
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic, Severity};

/// Errors that the answers play out, so that nothing is left out for them.
const MODELLED: [Code; 4] = [Code::ImmutableField, Code::NoPolicy, Code::RefusedPod, Code::TargetsUnreadable];

/// A doubt that comes of the input as a whole, and not of one entry.
#[derive(Clone)]
pub struct Gap {
    pub doubt: Doubt,
    reach: GapReach,
}

#[derive(Clone)]
enum GapReach {
    Everything,
    /// What depends on this field of a Scenario's `spec`, under the Scenario of this name.
    WhatIf {
        scenario: String,
        field: String,
    },
    /// What reads objects of this kind, in this namespace.
    Kind {
        kind: String,
        namespace: String,
    },
    /// The object is simulated, so only the answer about itself is in doubt. Without one, so is what reads it.
    Object {
        kind: String,
        namespace: String,
        name: String,
        is_in_metadata: bool,
    },
}

impl Gap {
    /// None for a finding that leaves every answer as sure as it was.
    pub fn of(finding: &Diagnostic) -> Option<Self> {
        let [kind, namespace, name, path] = [&finding.kind, &finding.namespace, &finding.name, &finding.path]
            .map(|part| part.clone().unwrap_or_default());
        let object = if name.is_empty() { format!("the {kind}") } else { format!("the {kind} {}", words::code(&name)) };
        let is_error = finding.severity == Severity::Error && !MODELLED.contains(&finding.code);
        let (text, could_be) = match finding.code {
            Code::UnusedWhatIf => (format!("the what-if {} was not tried", words::code(&path)), Direction::Either),
            Code::MissingUnit => (format!("{} has no unit", words::code(&path)), Direction::Either),
            Code::Kustomization => ("a Kustomization is not applied".to_owned(), Direction::Either),
            Code::SkippedObject => ("an object in the text is skipped".to_owned(), Direction::Either),
            Code::NamespaceMissing => (format!("{object} may be meant for another namespace"), Direction::Either),
            Code::PartNotRead => (format!("part of {object} cannot be read"), Direction::Either),
            // Agones passes over such a field in these, just as the simulation does.
            Code::IgnoredField if matches!(&*kind, "GameServerAllocation" | "FleetAutoscaler") => return None,
            Code::IgnoredField | Code::PlayerTracking | Code::NeedsNewerCrd => {
                (format!("the cluster may refuse {object}"), Direction::Worse)
            }
            Code::IncompleteWorkload | Code::RemovedVersion | Code::Autopilot => {
                (format!("the cluster refuses {object} as it is written"), Direction::Worse)
            }
            Code::InvalidPod => (format!("the API server refuses the pods of {object}"), Direction::Worse),
            _ if !is_error => return None,
            Code::Limit if !kind.is_empty() => (format!("{object} is past a limit"), Direction::Either),
            _ if kind.is_empty() => ("part of the input cannot be read".to_owned(), Direction::Either),
            _ => (format!("{object} has an error"), Direction::Either),
        };
        let reach = if finding.code == Code::NamespaceMissing || (kind == "Scenario" && path == "spec.namespace") {
            GapReach::Everything
        } else if kind == "Scenario" {
            let field = path.strip_prefix("spec.").and_then(|rest| rest.split(['.', '[']).next());
            GapReach::WhatIf { scenario: name, field: field.unwrap_or_default().to_owned() }
        } else if kind.is_empty() || finding.code == Code::Kustomization || path == "metadata.namespace" {
            GapReach::Everything
        } else if could_be == Direction::Worse {
            GapReach::Object { kind, namespace, name, is_in_metadata: path.starts_with("metadata.") }
        } else {
            GapReach::Kind { kind, namespace }
        };
        let doubt = Doubt::at(finding.code, could_be, finding.location(), text);
        Some(Self { doubt: doubt.settled_by(&format!("{} {}", finding.message, finding.cure)), reach })
    }

    /// For one whose object could be anything.
    pub fn everywhere(self) -> Self {
        Self { reach: GapReach::Everything, ..self }
    }

    /// Whether the object is simulated, and the doubt is only whether the cluster takes it.
    pub fn is_about_refusal(&self) -> bool {
        matches!(self.reach, GapReach::Object { .. })
    }

    /// The Scenario's name and the field of its `spec`, for one in a Scenario.
    pub fn what_if(&self) -> Option<(&str, &str)> {
        if let GapReach::WhatIf { scenario, field } = &self.reach { Some((scenario, field)) } else { None }
    }

    /// Whether something is missing that a section of `F` might have had an entry about, for an expectation.
    pub(super) fn may_hide_entry<F: Feature>(&self) -> bool {
        match &self.reach {
            GapReach::Everything | GapReach::WhatIf { .. } => true,
            GapReach::Kind { kind, .. } => F::KINDS.contains(&kind.as_str()),
            GapReach::Object { .. } => false,
        }
    }

    /// The entries that it puts in doubt, by their places.
    pub(super) fn reached<F: Feature>(&self, section: &[F]) -> Vec<usize> {
        let those = |test: &dyn Fn(&F) -> bool| (0..section.len()).filter(|&at| test(&section[at])).collect::<Vec<_>>();
        let readers = |kind: &str, namespace: &str| those(&|entry| entry.reads(kind, entry.subject()[1] == namespace));
        match &self.reach {
            GapReach::Everything => those(&|_| true),
            GapReach::WhatIf { field, .. } => {
                let is_read = F::FIELDS.iter().any(|own| own.key.split('.').next() == Some(field));
                those(&|_| is_read)
            }
            GapReach::Kind { kind, namespace } => readers(kind, namespace),
            GapReach::Object { kind, namespace, name, is_in_metadata } => {
                let own = those(&|entry| Answer::subject(entry) == [kind, namespace, name]);
                if own.is_empty() && !is_in_metadata { readers(kind, namespace) } else { own }
            }
        }
    }
}
