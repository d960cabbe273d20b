//! What a Scenario says about clusters: outages, capacities, and how much to sample.

use crate::base::source::Located;
use crate::base::{Map, apply, reported, words};
use crate::feature::Seed;
use crate::limits;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const TRIALS: Prop = optional("trials", &Shape::Amount { least: 0, limit: limits::TRIALS })
    .about("How many sampled orders the histogram has.");
const SURGE: Prop = optional("surge", &Shape::Amount { least: 0, limit: limits::SURGE })
    .about("How many requests are sent into the clusters' capacities.");
pub const CLUSTERS: Prop =
    optional("clusters", &Shape::Map(&Shape::Object(Keys::Closed, &[AVAILABILITY, FAILURE, CAPACITY])))
        .about("The state of each cluster, by its `clusterName`.");
const AVAILABILITY: Prop = optional("availability", &Shape::Chance).about("The chance that one try there allocates.");
const FAILURE: Prop = optional("failure", &Shape::OneOf(&Failure::NAMES)).about("How its other tries fail.");
const CAPACITY: Prop = optional("capacity", &Shape::COUNT64).about("Its Ready servers, for the surge.");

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

    fn read(cluster: &Field) -> Self {
        let [availability, failure, capacity] = [AVAILABILITY, FAILURE, CAPACITY].map(|prop| cluster.get(prop.key));
        let failure = Failure::ALL.iter().copied().find(|known| known.as_str() == failure.str()).unwrap_or_default();
        Self {
            availability: availability.number().unwrap_or(1.0),
            failure,
            wait: failure.seconds(),
            capacity: capacity.int(),
        }
    }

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

#[derive(Debug, Default)]
pub struct WhatIf {
    pub seed: Seed,
    trials: Option<usize>,
    pub clusters: Map<Located<Condition>>,
    pub surge: Option<Located<usize>>,
}

impl WhatIf {
    pub const FIELDS: &[Prop] = &[Seed::FIELD, TRIALS, CLUSTERS, SURGE];

    pub fn read(spec: &Field) -> Self {
        let [trials, clusters, surge] = [TRIALS, CLUSTERS, SURGE].map(|prop| spec.get(prop.key));
        Self {
            seed: Seed::read(spec),
            trials: trials.count(),
            clusters: clusters
                .entries()
                .map(|(name, cluster)| (name, cluster.locate(Condition::read(&cluster))))
                .collect(),
            surge: surge.located(Field::count).filter(|surge| surge.value > 0),
        }
    }

    pub fn trials(&self) -> usize {
        self.trials.unwrap_or(10_000)
    }

    pub fn condition(&self, cluster: &str, remote: bool) -> Condition {
        let condition = self.clusters.get(cluster).map_or(Condition::HEALTHY, |condition| condition.value);
        Condition { wait: if remote { condition.wait } else { 0.0 }, ..condition }
    }
}
