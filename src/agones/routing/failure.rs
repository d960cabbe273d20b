//! The ways in which a try fails.

use crate::base::{apply, reported};

/// How a cluster's failed tries fail.
#[apply(reported)]
#[derive(Copy, Eq, Default)]
pub enum Failure {
    /// It answers at once that no server is free.
    #[default]
    #[serde(rename = "Full")]
    Full,
    /// It refuses connections, and Agones retries for 6.3 s.
    #[serde(rename = "Refusing")]
    Refusing,
    /// It never answers, and Agones gives up after 30 s.
    #[serde(rename = "Hanging")]
    Hanging,
}

impl Failure {
    /// Every kind of failure.
    pub const ALL: &[Self] = &[Self::Full, Self::Refusing, Self::Hanging];
    pub(super) const NAMES: [&str; 3] = ["Full", "Refusing", "Hanging"];

    /// The name that a Scenario uses.
    pub fn as_str(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// What a failed remote try costs the request.
    pub fn seconds(self) -> f64 {
        match self {
            Self::Full => 0.0,
            Self::Refusing => 6.3,
            Self::Hanging => 30.0,
        }
    }
}
