//! Findings: what is wrong or surprising, where, and what to do about it.

mod code;
mod findings;

pub use code::Code;
pub(crate) use findings::Findings;

use crate::base::source::{Site, Span};
use crate::base::{Location, apply, reported};

/// How much a finding matters.
#[apply(reported)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The real system refuses it, or fails on it.
    Error,
    /// Accepted, but probably not what was meant.
    Warning,
    /// Worth knowing.
    Info,
}

impl Severity {
    /// The name that the Report uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

/// One finding, at its place in the input.
///
/// ```
/// let report = allocsim::analyze("apiVersion: v1\nmetadata: {name: a}");
/// assert_eq!(report.diagnostics[0].code.as_str(), "missing-field");
/// assert_eq!(report.diagnostics[0].path.as_deref(), Some("kind"));
/// ```
#[apply(reported)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Its stable name.
    pub code: Code,
    /// What the real system would do. Backticks enclose field names and values.
    pub message: String,
    /// What to do about it.
    pub cure: String,
    /// The kind of the object that it is about.
    pub kind: Option<String>,
    /// That object's namespace.
    pub namespace: Option<String>,
    /// That object's name.
    pub name: Option<String>,
    /// The field, as the API server writes it: `spec.ports[0].hostPort`.
    pub path: Option<String>,
    /// The name under which the file was read.
    pub file: String,
    /// The line of the first character, from 1.
    pub line: u32,
    /// The column of the first character, from 1.
    pub column: u32,
    /// The line of the last character.
    pub end_line: u32,
    /// The column after the last character.
    pub end_column: u32,
    /// The edit that cures it, where that is certain.
    pub fix: Option<Fix>,
}

/// A replacement of some text.
#[apply(reported)]
pub struct Fix {
    /// What it does, in a few words.
    pub title: String,
    /// The text to replace.
    pub location: Location,
    /// What to put there.
    pub text: String,
}

impl Diagnostic {
    pub(crate) fn new(code: Code, site: &Site, message: String) -> Self {
        let Location { file, line, column, end_line, end_column } = site.locate();
        let owner = &site.owner;
        let unless_empty = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        Self {
            severity: code.severity(),
            code,
            message,
            cure: code.cure().to_owned(),
            kind: unless_empty(&owner.kind),
            namespace: unless_empty(&owner.namespace),
            name: unless_empty(&owner.name),
            path: unless_empty(&site.path),
            file,
            line,
            column,
            end_line,
            end_column,
            fix: None,
        }
    }

    pub(crate) fn with_fix(self, title: String, site: &Site, span: Span, text: String) -> Self {
        Self { fix: Some(Fix { title, location: site.owner.source.locate(span), text }), ..self }
    }

    /// The text that the finding underlines.
    pub fn location(&self) -> Location {
        let Self { line, column, end_line, end_column, .. } = *self;
        Location { file: self.file.clone(), line, column, end_line, end_column }
    }
}
