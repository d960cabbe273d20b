//! What a Scenario says about clusters: outages, capacities, and how much to sample.

use crate::base::source::Located;
use crate::base::{Map, apply, reported, words};
use crate::manifest::{Field, Keys, Shape, optional};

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
    const NAMES: [&str; 3] = ["Full", "Refusing", "Hanging"];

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

#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub availability: f64,
    pub failure: Failure,
    /// What a failed try costs. A local one makes no call, and so never waits.
    pub wait: f64,
    pub capacity: Option<i64>,
}

impl Condition {
    const HEALTHY: Self = Self { availability: 1.0, failure: Failure::Full, wait: 0.0, capacity: None };

    /// The chance that a try fails and makes the request wait.
    pub fn slow_failure(&self) -> f64 {
        if self.wait > 0.0 { 1.0 - self.availability } else { 0.0 }
    }

    pub fn describe_failure(&self) -> String {
        match self.failure {
            Failure::Refusing if self.wait > 0.0 => {
                format!("refuses all 7 rounds of calls, which takes {}", words::seconds(self.wait))
            }
            Failure::Hanging if self.wait > 0.0 => format!("hangs until its {} are up", words::seconds(self.wait)),
            _ => "has no server free".to_owned(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct WhatIf {
    pub trials: usize,
    pub clusters: Map<Located<Condition>>,
    pub surge: Option<Located<usize>>,
    /// Whether positions and losses are left out, because only expectations will read the result.
    pub shares_only: bool,
}

impl Default for WhatIf {
    fn default() -> Self {
        Self { trials: 10_000, clusters: Map::default(), surge: None, shares_only: false }
    }
}

impl WhatIf {
    pub const CLUSTERS: Shape = Shape::Map(&Shape::Object(
        Keys::Closed,
        &[
            optional(
                "availability",
                &Shape::Custom(|field, findings| {
                    if availability(field).is_none() {
                        findings.push(field.must("be a number from 0 to 1"));
                    }
                }),
            ),
            optional("failure", &Shape::OneOf(&Failure::NAMES)),
            optional("capacity", &Shape::COUNT64),
        ],
    ));

    pub fn read_clusters(field: &Field) -> Map<Located<Condition>> {
        let condition = |cluster: &Field| {
            let failure = Failure::ALL
                .iter()
                .copied()
                .find(|failure| failure.as_str() == cluster.get("failure").str())
                .unwrap_or_default();
            let capacity = cluster.get("capacity").int().filter(|&capacity| capacity >= 0);
            Condition {
                availability: availability(&cluster.get("availability")).unwrap_or(1.0),
                failure,
                wait: failure.seconds(),
                capacity,
            }
        };
        field.entries().map(|(name, cluster)| (name, cluster.locate(condition(&cluster)))).collect()
    }

    pub fn condition(&self, cluster: &str, remote: bool) -> Condition {
        let condition = self.clusters.get(cluster).map_or(Condition::HEALTHY, |condition| condition.value);
        Condition { wait: if remote { condition.wait } else { 0.0 }, ..condition }
    }
}

fn availability(field: &Field) -> Option<f64> {
    field.number().filter(|chance| (0.0..=1.0).contains(chance))
}
