//! What a Scenario says about clusters: outages, capacities, and how much to sample.

use super::failure::Failure;
use super::selection::PolicySelection;
use crate::agones::autoscaler::AUTOSCALERS;
use crate::answer::Seed;
use crate::base::source::Located;
use crate::base::{Map, words};
use crate::limits;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const TRIALS: Prop = optional("trials", &Shape::Amount { least: 0, limit: limits::TRIALS })
    .about("How many simulated requests the histogram counts.");
const SURGE: Prop = optional("surge", &Shape::Amount { least: 0, limit: limits::SURGE })
    .about("How many requests rush into the clusters' capacities.");
pub const CLUSTERS: Prop =
    optional("clusters", &Shape::Map(&Shape::Object(Keys::Closed, &[AVAILABILITY, FAILURE, CAPACITY, AUTOSCALERS])))
        .about("The state of each cluster, by its `clusterName`.");
pub const DEMAND: Prop = optional("demand", &Shape::Map(&Shape::COUNT32))
    .about("Weights by which multi-cluster requests, by name, split the load. They then share the capacities.");
pub const AVAILABILITY: Prop =
    optional("availability", &Shape::Chance).about("The chance that one attempt there allocates.");
pub const FAILURE: Prop = optional("failure", &Shape::OneOf(&Failure::NAMES)).about("How its other attempts fail.");
pub const CAPACITY: Prop = optional("capacity", &Shape::COUNT64)
    .about("Its Ready servers in a rush of requests, and the most servers that it holds in a timeline.");

#[derive(Clone, Copy, Debug)]
pub struct ClusterCondition {
    pub availability: f64,
    pub failure: Failure,
    pub is_failure_written: bool,
    /// What a failed try costs. A local one makes no call, and so never waits.
    pub wait: f64,
    pub capacity: Option<i64>,
}

impl ClusterCondition {
    const HEALTHY: Self =
        Self { availability: 1.0, failure: Failure::Full, is_failure_written: false, wait: 0.0, capacity: None };

    fn read(cluster: &Field) -> Self {
        let [availability, failure, capacity] = [AVAILABILITY, FAILURE, CAPACITY].map(|prop| cluster.get(prop.key));
        let written = Failure::ALL.iter().copied().find(|known| known.as_str() == failure.str());
        let failure = written.unwrap_or_default();
        Self {
            availability: availability.number().unwrap_or(1.0),
            failure,
            is_failure_written: written.is_some(),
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
pub struct RoutingWhatIf {
    pub seed: Seed,
    trials: Option<usize>,
    pub clusters: Map<Located<ClusterCondition>>,
    pub surge: Option<Located<usize>>,
    pub demand: Map<Located<usize>>,
}

impl RoutingWhatIf {
    pub const FIELDS: &[Prop] = &[Seed::FIELD, TRIALS, CLUSTERS, SURGE, DEMAND];

    pub fn read(spec: &Field) -> Self {
        let [trials, clusters, surge, demand] = [TRIALS, CLUSTERS, SURGE, DEMAND].map(|prop| spec.get(prop.key));
        Self {
            seed: Seed::read(spec),
            trials: trials.count(),
            clusters: clusters
                .entries()
                .map(|(name, cluster)| (name, cluster.locate(ClusterCondition::read(&cluster))))
                .collect(),
            surge: surge.located(Field::count).filter(|surge| surge.value > 0),
            demand: demand.entries().filter_map(|(name, weight)| Some((name, weight.located(Field::count)?))).collect(),
        }
    }

    /// None for a request that `demand` does not name, or gives no load.
    pub(super) fn demand_of(&self, selection: &PolicySelection) -> Option<f64> {
        let weight = self.demand.get(&selection.request?.id.name)?.value;
        (weight > 0).then_some(weight as f64)
    }

    pub fn trials(&self) -> usize {
        self.trials.unwrap_or(10_000)
    }

    pub fn condition(&self, cluster: &str, remote: bool) -> ClusterCondition {
        let condition = self.clusters.get(cluster).map_or(ClusterCondition::HEALTHY, |condition| condition.value);
        ClusterCondition { wait: if remote { condition.wait } else { 0.0 }, ..condition }
    }
}
