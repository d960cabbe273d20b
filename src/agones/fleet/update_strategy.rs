//! A Fleet's `strategy`.

use std::fmt;

use crate::base::source::{Located, Site};
use crate::manifest::Field;

#[derive(Debug)]
pub struct UpdateStrategy {
    /// None for `Recreate`.
    pub rolling: Option<FleetRollingUpdate>,
    /// Its `type`, or the nearest field to it that is written.
    pub site: Site,
}

#[derive(Debug)]
pub struct FleetRollingUpdate {
    pub max_surge: Located<RolloutStep>,
    pub max_unavailable: Located<RolloutStep>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RolloutStep {
    Servers(i64),
    Percent(i64),
}

impl UpdateStrategy {
    pub fn read(field: &Field) -> Self {
        let step = |key| {
            let step = field.get("rollingUpdate").get(key);
            let percent = step.str().trim_end_matches('%').parse::<u8>().unwrap_or(25);
            let servers = step.int().map(|servers| RolloutStep::Servers(servers.clamp(1, i32::MAX.into())));
            step.locate(servers.unwrap_or(RolloutStep::Percent(percent.into())))
        };
        let rolling = || FleetRollingUpdate { max_surge: step("maxSurge"), max_unavailable: step("maxUnavailable") };
        Self { rolling: (field.get("type").str() != "Recreate").then(rolling), site: field.get("type").site() }
    }
}

impl FleetRollingUpdate {
    pub fn surge(&self, replicas: i64) -> i64 {
        match self.max_surge.value {
            RolloutStep::Servers(servers) => servers,
            RolloutStep::Percent(percent) => (percent * replicas + 99) / 100,
        }
    }

    /// A percentage is of the Ready servers, not of the replicas.
    pub fn step(&self, replicas: i64, ready: i64) -> i64 {
        let step = match self.max_unavailable.value {
            RolloutStep::Servers(servers) => servers,
            RolloutStep::Percent(percent) => percent * ready / 100,
        };
        step.max(1).min(replicas)
    }
}

impl fmt::Display for RolloutStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Servers(servers) => servers.fmt(f),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

impl fmt::Display for UpdateStrategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(FleetRollingUpdate { max_surge, max_unavailable }) = &self.rolling else {
            return f.write_str("Recreate");
        };
        write!(f, "RollingUpdate with maxSurge {} and maxUnavailable {}", max_surge.value, max_unavailable.value)
    }
}
