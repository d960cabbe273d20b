//! The Report's `loads`.

use crate::answer::{Doubt, Verdict};
use crate::base::{Location, Map, apply, reported, words};

/// How the requests of one load fare. Without `loads`, each Fleet has one for each way that its requests go.
#[apply(reported)]
pub struct TimelineLoad {
    /// The namespace of its request, or else of its Fleet.
    pub namespace: String,
    /// The pasted GameServerAllocations that it stands for. An item of `loads` has one.
    pub sent_by: Vec<String>,
    /// The first Fleet that it asks for. None if it reaches none.
    pub fleet: Option<String>,
    /// All those whose servers it can take.
    pub fleets: Vec<String>,
    /// The answer in one short sentence.
    pub summary: String,
    /// Further facts of what the model gives, each a sentence.
    #[serde(default)]
    pub details: Vec<String>,
    /// Whether every request gets a server.
    pub verdict: Verdict,
    /// If the verdict is `unknown`, what the model gives.
    pub as_simulated: Option<String>,
    /// What is in doubt, and could change some part of the answer.
    pub unchecked: Vec<Doubt>,
    /// Whether it is an item of `loads`.
    pub is_written: bool,
    /// Whether any request, in any run, meets a cluster that is down or has no server free.
    pub meets_shortage: bool,
    /// There is at least one. The first is the one that `timelines` describes.
    pub runs: Vec<LoadRun>,
    /// Where it is written, or else its Fleet.
    pub location: Location,
}

/// One load in one run.
#[apply(reported)]
pub struct LoadRun {
    /// How many requests arrive, with the players who return after an outage.
    pub requests: usize,
    /// How many of them get no server.
    pub unserved: usize,
    /// How many are still trying again at the end.
    pub waiting: usize,
    /// How many are served in the request's first tier of policies.
    pub served_at_home: usize,
    /// How many each cluster serves.
    pub clusters: Map<usize>,
    /// For 50, 99 and 100 percent of the served ones, and for each percentile that an expectation names.
    pub waits: Vec<LoadWait>,
}

/// How long served requests wait: for a server, and on clusters that hang or refuse.
#[apply(reported)]
pub struct LoadWait {
    /// From 0 to 100.
    pub percentile: f64,
    /// The longest wait among that many percent of them.
    pub seconds: f64,
}

impl LoadRun {
    pub(crate) fn share_of(&self, requests: usize) -> f64 {
        requests as f64 / self.requests.max(1) as f64
    }

    /// The requests that are served or unserved. Those that still wait may yet be served anywhere.
    pub(crate) fn decided(&self) -> usize {
        self.requests - self.waiting
    }

    pub(crate) fn home_share(&self) -> f64 {
        self.served_at_home as f64 / self.decided().max(1) as f64
    }

    pub(crate) fn served_share(&self) -> f64 {
        1.0 - self.unserved as f64 / self.decided().max(1) as f64
    }

    pub(crate) fn wait(&self, percentile: f64) -> f64 {
        self.waits.iter().find(|wait| wait.percentile == percentile).map_or(0.0, |wait| wait.seconds)
    }
}

impl TimelineLoad {
    /// Its request's, or else its Fleet's.
    pub fn name(&self) -> &str {
        match (&self.sent_by[..], &self.fleet) {
            ([request], _) | ([request, ..], None) => words::name(request),
            (_, fleet) => fleet.as_deref().unwrap_or_default(),
        }
    }

    /// The run in which `harm` is greatest.
    pub(crate) fn worst(&self, harm: impl Fn(&LoadRun) -> f64) -> &LoadRun {
        self.runs.iter().fold(&self.runs[0], |worst, run| if harm(run) > harm(worst) { run } else { worst })
    }
}
