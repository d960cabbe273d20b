//! What a Scenario says about a timeline.

use itertools::Itertools;

use super::load::{Load, Point};
use super::match_length::{MATCH, MatchLength};
use super::schema::{ARRIVALS, AT, LOADS, RETRY, TIMELINE, UNITS};
use crate::agones::autoscaler::{AUTOSCALERS, Autoscaler, AutoscalerOverride};
use crate::agones::fleet::Scale;
use crate::agones::routing;
use crate::answer::{Scope, Seed};
use crate::base::source::{Located, Site};
use crate::base::{Map, apply, exchanged};
use crate::forecast::{self, ColumnUnit};
use crate::manifest::{Field, Prop};
use crate::placement::{self, node_changes::NodeChanges};

/// The Fleets, the loads and the plan are three sections of one simulation, and go by the same input.
pub const KINDS: &[&str] = &["Fleet"];
pub const FIELDS: &[Prop] = &[
    TIMELINE,
    Seed::FIELD,
    Scale::REPLICAS,
    routing::CLUSTERS,
    routing::DEMAND,
    NodeChanges::FIELD,
    crate::kubeblocks::KubeBlocksWhatIf::FIELD,
];

/// Whether an object of this kind can change a timeline.
pub fn is_read(kind: &str, is_in_its_namespace: bool, has_nodes: bool) -> bool {
    const OWN: [&str; 6] = [
        "FleetAutoscaler",
        "GameServerAllocationPolicy",
        "GameServerAllocation",
        "Secret",
        "ResourceQuota",
        "LimitRange",
    ];
    (is_in_its_namespace && OWN.contains(&kind))
        || matches!(kind, "Node" | "Namespace" | forecast::KIND)
        || (has_nodes && placement::takes_room(kind))
}

#[derive(Debug, Default)]
pub struct TimelineWhatIf {
    pub timeline: Option<TimelineSettings>,
    pub routing: routing::RoutingWhatIf,
    /// By cluster, and then by autoscaler.
    pub overrides: Map<Map<AutoscalerOverride>>,
    /// It has the seed, the Fleets' sizes, and the Nodes.
    pub scheduling: placement::what_if::PlacementWhatIf,
    pub goals: Goals,
}

/// What the Scenario's expectations ask for.
#[derive(Debug, Default)]
pub struct Goals {
    /// The shares that may go unserved, each for some Fleets.
    pub unserved: Vec<(Scope, f64)>,
    /// The same while a cluster is lost.
    pub failover: Vec<(Scope, f64)>,
    /// The shares that may be served anywhere but at home, each for some requests.
    pub abroad: Vec<(Scope, f64)>,
    pub percentiles: Vec<f64>,
}

/// Times are seconds from the start.
#[derive(Debug)]
pub struct TimelineSettings {
    pub has_start: bool,
    pub duration: Option<u32>,
    pub startup: u32,
    pub match_length: MatchLength,
    pub retry: u32,
    pub arrivals: Arrivals,
    /// None if it has no such list.
    pub loads: Option<Vec<WrittenLoad>>,
    pub is_random: bool,
    pub rollout: Option<Located<Rollout>>,
    pub outages: Vec<Located<Outage>>,
    pub samples: Option<Vec<Located<u32>>>,
    pub target: Option<f64>,
    pub site: Site,
}

#[derive(Debug)]
pub struct Arrivals {
    /// In the order in which they are written.
    pub points: Vec<Located<Point>>,
    /// With those that have an error.
    pub written_points: usize,
    pub site: Site,
}

#[derive(Debug)]
pub struct WrittenLoad {
    pub request: Located<String>,
    pub arrivals: Arrivals,
    pub csv: Option<WrittenCsv>,
    pub match_length: Option<MatchLength>,
    pub retry: Option<u32>,
    pub site: Site,
}

#[derive(Debug)]
pub struct WrittenCsv {
    pub file: Located<String>,
    pub column: Located<String>,
    pub unit: Unit,
    pub players_per_request: f64,
}

#[apply(exchanged)]
#[derive(Copy)]
pub enum Unit {
    Players,
    PerSecond,
    PerMinute,
    PerHour,
}

#[apply(exchanged)]
#[derive(Copy)]
pub struct Rollout {
    pub at: u32,
    pub is_broken: bool,
}

#[apply(exchanged)]
pub struct Outage {
    pub cluster: String,
    pub at: u32,
    pub length: Option<u32>,
    pub returning: f64,
    pub return_within: u32,
}

impl Unit {
    pub const ALL: [Self; 4] = [Self::Players, Self::PerSecond, Self::PerMinute, Self::PerHour];

    pub fn as_str(self) -> &'static str {
        UNITS[self as usize]
    }

    pub(super) fn counted(self) -> ColumnUnit {
        if self == Self::Players { ColumnUnit::Players } else { ColumnUnit::Rates }
    }

    pub fn label(self) -> &'static str {
        ["players online", "requests a second", "requests a minute", "requests an hour"][self as usize]
    }
}

impl Outage {
    /// With the usual return of its players.
    pub fn new(cluster: String, at: u32, length: Option<u32>) -> Self {
        Self { cluster, at, length, returning: 1.0, return_within: 2 * 60 }
    }

    pub fn covers(&self, second: u32) -> bool {
        second.checked_sub(self.at).is_some_and(|since| self.length.is_none_or(|length| since < length))
    }

    fn read(item: &Field) -> Option<Self> {
        let usual = Self::new(item.get("cluster").if_set(Field::string)?, at(item), item.get("for").seconds());
        Some(Self {
            returning: item.get("returning").share().unwrap_or(usual.returning),
            return_within: item.get("returnWithin").seconds().unwrap_or(usual.return_within),
            ..usual
        })
    }

    /// The first second after it.
    pub fn end(&self) -> u32 {
        self.length.map_or(u32::MAX, |length| self.at + length)
    }
}

fn at(item: &Field) -> u32 {
    item.get(AT.key).seconds().unwrap_or(0)
}

impl TimelineWhatIf {
    pub fn read(spec: &Field) -> Self {
        let overrides = |cluster: Field| -> Map<AutoscalerOverride> {
            let autoscalers = cluster.get(AUTOSCALERS.key);
            autoscalers
                .entries()
                .filter_map(|(name, own)| Some((name, own.if_set(AutoscalerOverride::read)?)))
                .collect()
        };
        Self {
            timeline: spec.get(TIMELINE.key).if_set(TimelineSettings::read),
            routing: routing::RoutingWhatIf::read(spec),
            overrides: spec.get(routing::CLUSTERS.key).entries().map(|(name, own)| (name, overrides(own))).collect(),
            scheduling: placement::what_if::PlacementWhatIf::read(spec),
            goals: Goals::default(),
        }
    }

    /// The one under which `cluster` has settings for it.
    pub fn written_key(&self, cluster: &str, autoscaler: &Autoscaler) -> Option<String> {
        let settings = self.overrides.get(cluster)?;
        keys_of(autoscaler).into_iter().find(|key| settings.get(key).is_some())
    }
}

/// The keys under which a cluster may have settings for it, the plainest first.
pub fn keys_of(autoscaler: &Autoscaler) -> [String; 3] {
    [autoscaler.id.name.clone(), autoscaler.id.qualified_name(), autoscaler.fleet_name.value.clone()]
}

impl Arrivals {
    fn read(holder: &Field) -> Self {
        let list = holder.get(ARRIVALS.key);
        let point = |item: &Field| Some(Point { at: at(item), per_minute: item.get("perMinute").number()? });
        let points = list.items().filter_map(|item| item.located(point)).collect();
        Self { points, written_points: list.items().count(), site: list.site() }
    }

    pub fn load(&self) -> Load {
        Load::new(self.points.iter().map(|point| point.value).collect())
    }
}

impl WrittenLoad {
    fn read(item: &Field) -> Option<Self> {
        let text = |field: Field| field.located(|own| own.if_set(Field::string));
        let csv = item.get("csv");
        let read_csv = || {
            Some(WrittenCsv {
                file: text(csv.get("file"))?,
                column: text(csv.get("column"))?,
                unit: Unit::ALL.into_iter().find(|unit| unit.as_str() == csv.get("unit").str())?,
                players_per_request: csv.get("playersPerRequest").number().unwrap_or(1.0),
            })
        };
        Some(Self {
            request: text(item.get("request"))?,
            arrivals: Arrivals::read(item),
            csv: read_csv(),
            match_length: MatchLength::read(&item.get(MATCH.key)),
            retry: item.get(RETRY.key).seconds(),
            site: item.site(),
        })
    }
}

impl TimelineSettings {
    fn read(field: &Field) -> Self {
        let rollout = |item: &Field| item.locate(Rollout { at: at(item), is_broken: item.get("broken").is_true() });
        let [loads, outages, samples] = [LOADS.key, "outages", "samples"].map(|key| field.get(key));
        Self {
            has_start: field.get("start").is_set(),
            duration: field.get("duration").seconds(),
            startup: field.get("startup").seconds().unwrap_or(20),
            match_length: MatchLength::read(&field.get(MATCH.key)).unwrap_or(MatchLength::fixed(10 * 60)),
            retry: field.get(RETRY.key).seconds().unwrap_or(0),
            arrivals: Arrivals::read(field),
            loads: (loads.is_set() && !loads.is_empty_list())
                .then(|| loads.items().filter_map(|item| WrittenLoad::read(&item)).collect()),
            is_random: !field.get("random").is_set() || field.get("random").is_true(),
            rollout: field.get("rollout").if_set(rollout),
            outages: outages.items().filter_map(|item| item.located(Outage::read)).collect(),
            samples: samples.if_set(|list| list.items().filter_map(|item| item.located(Field::seconds)).collect_vec()),
            target: field.get("target").share(),
            site: field.site(),
        }
    }

    pub fn each_load(&self) -> impl Iterator<Item = &WrittenLoad> + Clone {
        self.loads.iter().flatten()
    }
}
