//! What is not known, and could overturn an answer.

use crate::base::source::Site;
use crate::base::{Location, apply, reported};
use crate::diagnostic::{Code, Severity};

/// Something that the input shows, that could overturn an answer, and that cannot be worked out.
#[apply(reported)]
#[cfg_attr(test, ts(rename = "Unchecked"))]
pub struct Doubt {
    /// The name by which `allow` accepts it, unless it is an error's.
    #[serde(default = "Doubt::uncoded")]
    pub code: Code,
    /// What is in doubt, as a clause: "n1 has no size".
    pub text: String,
    /// What to paste or set to settle it.
    #[serde(default)]
    pub settled_by: String,
    /// How the real outcome could differ from the simulated one.
    #[serde(default)]
    pub could_be: Direction,
    /// The parts of the answer that it is about. Empty for all of them.
    #[serde(default)]
    pub topics: Vec<Topic>,
    /// Whether it counts. False once `allow` has accepted it.
    pub is_decisive: bool,
    /// Where the input shows it.
    #[serde(default)]
    pub location: Location,
}

/// A way in which an outcome can differ.
#[apply(reported)]
#[derive(Copy, Eq, Default)]
pub enum Direction {
    /// Fewer requests get a server, or fewer replicas a node.
    Worse,
    /// More do.
    Better,
    /// Both can happen.
    #[default]
    Either,
}

/// A part of an answer.
#[apply(reported)]
#[derive(Copy, Eq)]
pub enum Topic {
    /// Which cluster serves a request.
    Shares,
    /// Whether any does.
    Service,
    /// Whether the replicas find nodes.
    Fit,
    /// Whether an update completes.
    Update,
    /// What losing any one cluster, zone or node does.
    Loss,
    /// The rules that the pods carry.
    Rules,
}

impl Direction {
    pub(super) fn meets(self, other: Self) -> bool {
        self == other || self == Self::Either || other == Self::Either
    }
}

impl Doubt {
    pub(crate) fn new(code: Code, could_be: Direction, site: &Site, text: impl Into<String>) -> Self {
        Self::at(code, could_be, site.locate(), text.into())
    }

    pub(crate) fn at(code: Code, could_be: Direction, location: Location, text: String) -> Self {
        let settled_by = code.cure().to_owned();
        Self { code, text, settled_by, could_be, topics: Vec::new(), is_decisive: true, location }
    }

    pub(crate) fn about(self, topics: &[Topic]) -> Self {
        Self { topics: topics.to_vec(), ..self }
    }

    pub(crate) fn touches(&self, topics: &[Topic]) -> bool {
        self.topics.is_empty() || self.topics.iter().any(|topic| topics.contains(topic))
    }

    /// In place of its code's cure.
    pub(crate) fn settled_by(self, cure: &str) -> Self {
        Self { settled_by: cure.to_owned(), ..self }
    }

    /// Whether `allow` can accept it.
    pub fn can_be_allowed(&self) -> bool {
        self.code.severity() != Severity::Error
    }

    pub(crate) fn accepted_by(self, allowed: &[Code]) -> Self {
        Self { is_decisive: !(self.can_be_allowed() && allowed.contains(&self.code)), ..self }
    }

    /// Every way to settle it.
    pub(crate) fn advice(&self) -> String {
        let allow = self.can_be_allowed().then(|| format!(" Or accept it with `allow: [{}]`.", self.code.as_str()));
        format!("{}{}", self.settled_by, allow.unwrap_or_default())
    }

    fn uncoded() -> Code {
        Code::NotSimulated
    }
}
