//! The Report's `routing` section.

use super::failure::Failure;
use crate::answer::{Doubt, Verdict};
use crate::base::{Int, Location, Map, apply, reported, words};

/// Where one multi-cluster request goes.
///
/// ```
/// let policy = |name: &str, weight: u32| format!("
/// apiVersion: multicluster.agones.dev/v1
/// kind: GameServerAllocationPolicy
/// metadata: {{name: {name}}}
/// spec: {{priority: 1, weight: {weight}, connectionInfo: {{clusterName: {name}, namespace: games}}}}
/// ---");
/// let report = allocsim::analyze(&(policy("eu", 3) + &policy("us", 1)));
/// assert_eq!(report.routing[0].summary, "eu serves 75% of requests and us 25%.");
/// ```
#[apply(reported)]
pub struct Routing {
    /// The namespace of the request and its policies.
    pub namespace: String,
    /// The GameServerAllocation's name. Without one in the input, all the namespace's policies are selected.
    pub request: Option<String>,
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
    /// Policies that it would select, were they in its namespace, as `namespace/name`. At most 100 are looked at.
    #[serde(default)]
    pub other_namespaces: Vec<String>,
    /// Clusters that are tried and serve nothing, because their policy lacks `connectionInfo` or a usable Secret.
    #[serde(default)]
    pub unusable: Vec<String>,
    /// Each cluster that a selected policy names.
    pub clusters: Map<ClusterOdds>,
    /// Their names by tier, with those never tried last.
    pub order: Vec<String>,
    /// The chance that no cluster allocates.
    pub unserved: f64,
    /// False only where weights overflow 64 bits among too many clusters to follow. The odds are then estimates.
    pub exact: bool,
    /// From tried first to tried last.
    pub tiers: Vec<Tier>,
    /// What failed tries cost.
    pub waiting: Waiting,
    /// The orders behind the sampled counts.
    pub sample: Sample,
    /// One request, try by try.
    pub trace: Vec<Try>,
    /// Where requests go when any one cluster is lost. Whether there is room is for a surge or a timeline to tell.
    pub losses: Vec<Loss>,
    /// The Scenario's `surge`, played out.
    pub surge: Option<Surge>,
    /// The request, or else the first policy.
    pub location: Location,
}

impl Routing {
    /// The clusters by [`Self::order`].
    pub(super) fn in_order(&self) -> impl Iterator<Item = (&str, &ClusterOdds)> {
        self.order.iter().filter_map(|name| Some((name.as_str(), self.clusters.get(name)?)))
    }

    /// The surge, if it was played again without each cluster. Its losses then take the place of the exact ones.
    pub(super) fn surge_with_losses(&self) -> Option<&Surge> {
        self.surge.as_ref().filter(|surge| !surge.losses.is_empty())
    }
}

/// One cluster's chances.
#[apply(reported)]
pub struct ClusterOdds {
    /// Entry k is the chance that it is k-th in the full order, as if every try failed.
    pub position: Vec<f64>,
    /// The chance that it allocates.
    pub served: f64,
    /// The chance that a request gets as far as trying it.
    pub tried: f64,
    /// How many sampled orders had it in each position.
    pub sampled_position: Vec<usize>,
    /// How many sampled requests it served.
    pub sampled_served: usize,
    /// The Scenario's chance that one try allocates.
    pub availability: f64,
    /// How its other tries fail.
    pub failure: Failure,
    /// Its Ready servers, for the surge.
    pub capacity: Option<Int>,
    /// Why every try fails, whatever its availability, as a clause: "its policy has no `secretName`".
    #[serde(default)]
    pub cannot_serve: Option<String>,
}

impl ClusterOdds {
    /// Whether a request could ever get a server there.
    pub(super) fn can_serve(&self) -> bool {
        self.can_be_tried() && self.availability > 0.0 && self.cannot_serve.is_none()
    }

    /// Whether it has a place in any order.
    pub fn can_be_tried(&self) -> bool {
        self.position.iter().any(|&chance| chance > 0.0)
    }
}

/// The clusters of one priority.
#[apply(reported)]
pub struct Tier {
    /// Smaller numbers go first.
    pub priority: i32,
    /// By name.
    pub members: Vec<Member>,
}

/// A cluster in a tier.
#[apply(reported)]
pub struct Member {
    /// Its name.
    pub cluster: String,
    /// The average of its policies' weights here.
    pub weight: Int,
    /// Its part of the weight that is drawn from in this tier.
    pub share: f64,
    /// Why it is never drawn in this tier, if so.
    pub set_aside: Option<String>,
    /// The policies that put it here.
    pub policies: Vec<PolicyRef>,
}

/// A GameServerAllocationPolicy.
#[apply(reported)]
pub struct PolicyRef {
    /// Its name.
    pub name: String,
    /// Its own weight.
    pub weight: Int,
    /// The addresses that Agones calls, in order. Without any, it allocates in this cluster.
    pub endpoints: Vec<String>,
    /// Where it looks for a server.
    pub target_namespace: String,
    /// Where it is written.
    pub location: Location,
}

impl PolicyRef {
    /// Where a try through this policy goes, in words.
    pub fn destination(&self) -> String {
        if self.endpoints.is_empty() { "this cluster".to_owned() } else { self.endpoints.join(", then ") }
    }
}

/// The time that requests lose to clusters that refuse or hang.
#[apply(reported)]
pub struct Waiting {
    /// The share of requests that wait at all.
    pub share: f64,
    /// The mean wait of those.
    pub mean_seconds: f64,
    /// The wait when every slow cluster within reach fails.
    pub longest_seconds: f64,
}

impl Waiting {
    /// The same in a sentence, unless no request waits.
    pub fn summary(&self) -> Option<String> {
        let mean = words::seconds(self.mean_seconds);
        let longest = words::seconds(self.longest_seconds);
        let wait = if mean == longest { mean } else { format!("{mean} on average, and up to {longest},") };
        (self.share > 0.0)
            .then(|| format!("{} of requests wait {wait} for a cluster that fails.", words::percent(self.share)))
    }
}

/// Orders drawn by the real iterator.
#[apply(reported)]
pub struct Sample {
    /// How many.
    pub trials: usize,
    /// Their seed.
    pub seed: Int,
    /// In how many of them every try failed.
    pub unserved: usize,
}

/// One draw, and the try that follows it.
#[apply(reported)]
pub struct Try {
    /// The tier drawn from.
    pub priority: i32,
    /// Its untried clusters, each with its part of their weight.
    pub candidates: Map<f64>,
    /// The one drawn.
    pub cluster: String,
    /// Its policies in that tier. If there are several, Agones uses any one.
    pub policies: Vec<PolicyRef>,
    /// Whether the request ends here with a server.
    pub allocated: bool,
    /// What the cluster does, in words.
    pub outcome: String,
}

/// The loss of one cluster, on top of the Scenario's outages.
#[apply(reported)]
pub struct Loss {
    /// The cluster lost.
    pub cluster: String,
    /// The share that it served.
    pub load: f64,
    /// Who takes that over, largest gain first.
    pub gains: Vec<Gain>,
    /// The share that then has nowhere to go.
    pub unserved: f64,
}

/// A cluster whose share grows.
#[apply(reported)]
pub struct Gain {
    /// Its name.
    pub cluster: String,
    /// Its share now.
    pub before: f64,
    /// Its share after the loss.
    pub after: f64,
}

/// One seeded run of many requests into clusters of limited capacity.
#[apply(reported)]
#[derive(Default)]
pub struct Surge {
    /// The run in one sentence.
    pub summary: String,
    /// Further facts, each a sentence.
    #[serde(default)]
    pub details: Vec<String>,
    /// How many requests were sent.
    pub requests: usize,
    /// How each cluster filled.
    pub clusters: Map<Fill>,
    /// How many requests got no server.
    pub unserved: usize,
    /// The number of the first of them, from 1.
    pub first_unserved: Option<usize>,
    /// The requests sent by each point of the clusters' `series`.
    pub sent: Vec<usize>,
    /// The whole surge, where `demand` gives this request only a part of it.
    #[serde(default)]
    pub shared: Option<SharedSurge>,
    /// The whole surge again without each cluster. Empty if no cluster has a capacity, and past a limit on work.
    #[serde(default)]
    pub losses: Vec<SurgeLoss>,
    /// The least capacity for each cluster with which any one can be lost. None if that is so already, or
    /// if none would do.
    #[serde(default)]
    pub enough_capacity: Option<usize>,
}

impl Surge {
    /// Whether some cluster had no server left, so that the exact odds do not hold for it.
    pub(super) fn runs_out(&self) -> bool {
        self.clusters.iter().any(|(_, fill)| fill.full_at.is_some() || fill.capacity == Some(Int(0)))
    }
}

/// A surge that several requests share.
#[apply(reported)]
pub struct SharedSurge {
    /// How many they send in all.
    pub requests: usize,
    /// How many of those get no server.
    pub unserved: usize,
}

/// A surge without one cluster.
#[apply(reported)]
pub struct SurgeLoss {
    /// The cluster lost.
    pub cluster: String,
    /// The requests that it served.
    pub load: usize,
    /// How many more each other cluster then serves.
    pub gains: Map<usize>,
    /// How many then get no server.
    pub unserved: usize,
}

/// One cluster in a surge.
#[apply(reported)]
#[derive(Default)]
pub struct Fill {
    /// Its Ready servers at the start. Without a capacity it never runs out.
    pub capacity: Option<Int>,
    /// The requests that it served.
    pub served: usize,
    /// The number of the first of them.
    pub first_request: Option<usize>,
    /// The number of the request that took its last server.
    pub full_at: Option<usize>,
    /// `served`, at each point of the surge's `sent`.
    pub series: Vec<usize>,
}
