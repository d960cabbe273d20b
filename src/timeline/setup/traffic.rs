//! The loads, and the way that each request takes, with clusters still known by their names.

use std::sync::Arc;

use itertools::Itertools;

use super::forecasts::Forecasts;
use crate::agones::allocation::{ForwardedRequest, Matchmaking, Request};
use crate::agones::fleet::{Family, FleetOrSet};
use crate::agones::routing::{Destination, Route, Routes, Split, TooWide};
use crate::answer::{Direction, Doubt};
use crate::base::source::{Identity, Located, Site};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::store::Store;
use crate::timeline::engine::{RequestSource, TimelineLimit};
use crate::timeline::load::Load;
use crate::timeline::match_length::{Lengths, MatchLength};
use crate::timeline::what_if::{TimelineSettings, TimelineWhatIf, WrittenLoad};

#[derive(Default)]
pub struct Traffic<'a> {
    pub sources: Vec<RequestSource>,
    /// One for each stream.
    pub ways: Vec<TrafficPath>,
    /// For each Fleet, the request that says how many matches share a server.
    pub matchmakers: Vec<Option<&'a Request>>,
    /// For each Fleet, the clusters that run it. None is the one that no policy names.
    pub homes: Vec<Vec<Option<Destination>>>,
    /// The cluster whose policy has no endpoints.
    pub local: Option<String>,
    pub is_split_evenly: bool,
}

pub struct TrafficPath {
    pub source: usize,
    pub share: f64,
    /// By tier.
    pub visits: Vec<Visit>,
    pub lengths: Arc<Lengths>,
    pub retry: u32,
    pub sent_by: Vec<String>,
    pub namespace: String,
    pub site: Site,
    pub doubts: Vec<Doubt>,
    /// The Fleet that it is meant for, wherever it goes.
    pub fleet: Option<usize>,
}

pub struct Visit {
    pub destination: Option<Destination>,
    /// For each selector in turn, the Fleets whose servers it takes there.
    pub selected: Vec<Vec<usize>>,
}

struct TrafficBuilder<'b, 'a> {
    traffic: Traffic<'a>,
    routes: Routes<'a>,
    requests: Vec<&'a Request>,
    settings: &'a TimelineSettings,
    families: &'b [Family<'a>],
    duration: u32,
    lengths: Vec<Arc<Lengths>>,
}

impl From<TooWide> for TimelineLimit {
    fn from(_: TooWide) -> Self {
        Self::Clusters
    }
}

impl<'a> Traffic<'a> {
    pub fn new(
        store: &'a Store,
        what_if: &'a TimelineWhatIf,
        settings: &'a TimelineSettings,
        families: &[Family<'a>],
        forecasts: &Forecasts,
        findings: &mut Findings,
    ) -> Result<Self, TimelineLimit> {
        let routes = Routes::new(store, &what_if.routing);
        let traffic = Self {
            matchmakers: vec![None; families.len()],
            homes: vec![Vec::new(); families.len()],
            local: routes.without_endpoints().map(|policy| policy.cluster().to_owned()),
            ..Self::default()
        };
        let (requests, duration) = (Matchmaking::requests(store), forecasts.duration);
        // Requests and policies are searched for each Fleet.
        let searched =
            10 * requests.len() + routes.policies().len() * (1 + requests.len() / 10) + settings.arrivals.points.len();
        if (searched * families.len()) as u64 > limits::TIMELINE_STEPS / 10 {
            return Err(TimelineLimit::Steps);
        }
        let mut builder =
            TrafficBuilder { traffic, routes, requests, settings, families, duration, lengths: Vec::new() };
        if settings.loads.is_none() {
            let routed =
                store.all::<ForwardedRequest>().into_iter().take(limits::MATCHMAKERS).map(|own| &own.0).collect_vec();
            let strays =
                builder.requests.iter().filter(|own| !families.iter().any(|family| own.asks_for(family.fleet)));
            let strays = strays.copied().collect_vec();
            (0..families.len()).try_for_each(|fleet| builder.add_for_fleet(fleet, &routed, &strays))?;
            return Ok(builder.traffic);
        }
        for (written, curve) in settings.each_load().zip(&forecasts.curves) {
            let Some(request) = builder.request_named(&written.request, findings) else { continue };
            let load =
                curve.as_ref().map_or_else(|| written.arrivals.load(), |own| own.load(forecasts.start, duration));
            let warm_matches = curve.as_ref().map_or(0.0, |curve| curve.matches_at(forecasts.start as f64));
            builder.add_load(written, request, load, warm_matches)?;
        }
        builder.settle_fleets();
        Ok(builder.traffic)
    }
}

impl<'a> TrafficBuilder<'_, 'a> {
    fn lengths(&mut self, written: MatchLength) -> Arc<Lengths> {
        self.lengths.iter().find(|known| known.written == written).cloned().unwrap_or_else(|| {
            let lengths = Arc::new(Lengths::new(written, self.duration));
            self.lengths.push(lengths.clone());
            lengths
        })
    }

    /// Its streams are the next `streams` ways.
    fn add_source(&mut self, owner: &Identity, load: Load, warm_matches: f64, streams: usize) -> usize {
        let Traffic { sources, ways, .. } = &mut self.traffic;
        // FNV-1a, which gives the same on every machine.
        let hash = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let mut seed = owner.name.bytes().fold(0xcbf2_9ce4_8422_2325, hash);
        while sources.iter().rev().take(limits::TIMELINE_LOADS).any(|other| other.seed == seed) {
            seed = hash(seed, 0);
        }
        sources.push(RequestSource { load, warm_matches, streams: ways.len()..ways.len() + streams, seed });
        sources.len() - 1
    }

    /// Without `loads`, each Fleet gets the whole of `arrivals`, through the policies of its namespace.
    fn add_for_fleet(&mut self, fleet: usize, routed: &[&Request], strays: &[&Request]) -> Result<(), TimelineLimit> {
        let group = self.families[fleet].fleet;
        let namespace = &group.id.namespace;
        let asking = self.requests.iter().copied().filter(|request| request.asks_for(group)).collect_vec();
        let is_asking = |id: &Identity| asking.iter().any(|request| request.id.key() == id.key());
        let Split { routes, is_even } = self.routes.of_namespace(namespace, &is_asking)?;
        let has_choice =
            routes.iter().flat_map(|(_, route)| &route.destinations).unique_by(|own| &own.name).count() > 1;
        let stray = match asking.first() {
            None => {
                strays.iter().find(|own| own.id.namespace == *namespace).map(|own| (own, "selects no pasted Fleet"))
            }
            Some(request) if has_choice && !routed.iter().any(|own| is_asking(&own.id)) => {
                Some((request, "is not multi-cluster, so it follows no policy"))
            }
            Some(_) => {
                let unserved = asking.iter().find(|request| !group.makes_server_for(&request.selectors));
                unserved.map(|request| (request, "takes no new server of the Fleet"))
            }
        };
        let stray = stray.map(|(request, text)| {
            let text = format!("the request {} {text}", words::name(&request.id.name));
            Doubt::new(Code::LoadGoesElsewhere, Direction::Worse, &request.id.site(), text)
        });

        let stray = stray.or_else(|| asking.iter().find_map(|request| endless(group, request)));

        let source = self.add_source(&group.id, self.settings.arrivals.load(), 0.0, routes.len().max(1));
        let lengths = self.lengths(self.settings.match_length);
        let way =
            |share: f64, request: Option<&Identity>, destinations: Vec<Option<Destination>>, doubt: Option<Doubt>| {
                let request = request.filter(|&request| is_asking(request));
                let names =
                    asking.iter().map(|own| &*own.id).filter(|id| request.is_none_or(|own| own.key() == id.key()));
                TrafficPath {
                    source,
                    share,
                    visits: destinations
                        .into_iter()
                        .map(|destination| Visit { destination, selected: vec![vec![fleet]] })
                        .collect(),
                    lengths: lengths.clone(),
                    retry: self.settings.retry,
                    sent_by: names.map(|id| id.name.clone()).collect(),
                    namespace: namespace.clone(),
                    site: group.id.site(),
                    doubts: stray.clone().into_iter().chain(doubt).collect(),
                    fleet: Some(fleet),
                }
            };
        let local = self.routes.without_endpoints().map(|policy| self.routes.within(policy, namespace));
        let alone = routes.is_empty().then(|| way(1.0, None, vec![local], None));
        let routed = routes.into_iter().map(|(share, Route { request, destinations, doubt })| {
            way(share, request, destinations.into_iter().map(Some).collect(), doubt)
        });
        let ways = routed.chain(alone).collect_vec();
        self.traffic.homes[fleet] =
            ways.iter().flat_map(|way| &way.visits).map(|own| own.destination.clone()).collect();
        self.traffic.ways.extend(ways);
        self.traffic.matchmakers[fleet] = asking.first().copied();
        self.traffic.is_split_evenly |= is_even;
        Ok(())
    }

    fn request_named(
        &self,
        Located { value: name, site }: &Located<String>,
        findings: &mut Findings,
    ) -> Option<&'a Request> {
        let named = self.requests.iter().filter(|own| own.id.name == *name || own.id.qualified_name() == *name);
        let message = match named.collect_vec()[..] {
            [request] => return Some(request),
            [] => {
                let hint = words::suggestion(name, self.requests.iter().map(|request| &*request.id.name));
                format!("The input has no valid GameServerAllocation {}.{hint}", words::code(name))
            }
            _ => format!("Several GameServerAllocations are called {}. Write `namespace/name`.", words::code(name)),
        };
        findings.add(Code::UnusedWhatIf, site, message);
        None
    }

    fn add_load(
        &mut self,
        written: &WrittenLoad,
        request: &'a Request,
        load: Load,
        warm: f64,
    ) -> Result<(), TimelineLimit> {
        let namespace = &request.id.namespace;
        let (destinations, doubt) = match self.routes.of_request(&request.id).transpose()? {
            Some(Route { destinations, doubt, .. }) => (destinations.into_iter().map(Some).collect(), doubt),
            None => (vec![self.routes.local().map(|policy| self.routes.within(policy, namespace))], None),
        };
        let visit = |mut destination: Option<Destination>| {
            // That no Fleet there has a server for it is played, and so no longer in doubt.
            if let Some(destination) = &mut destination {
                destination.doubts.retain(|doubt| doubt.code != Code::LoadGoesElsewhere);
            }
            let namespace = destination.as_ref().map_or(namespace, |own| &own.namespace);
            Visit { selected: self.selected_by(request, namespace), destination }
        };
        let visits = destinations.into_iter().map(visit).collect_vec();
        let reached = visits.iter().flat_map(|visit| visit.selected.iter().flatten()).copied().unique().collect_vec();
        let mixed = reached.iter().filter_map(|&fleet| {
            let group = self.families[fleet].fleet;
            let first = self.traffic.matchmakers[fleet].get_or_insert(request);
            endless(group, request).or_else(|| differ_in_use(group, first, request))
        });
        let way = TrafficPath {
            doubts: doubt.into_iter().chain(mixed).collect(),
            source: self.add_source(&request.id, load, warm, 1),
            share: 1.0,
            visits,
            lengths: self.lengths(written.match_length.unwrap_or(self.settings.match_length)),
            retry: written.retry.unwrap_or(self.settings.retry),
            sent_by: vec![request.id.name.clone()],
            namespace: namespace.clone(),
            site: written.site.clone(),
            fleet: reached.first().copied(),
        };
        self.traffic.ways.push(way);
        Ok(())
    }

    /// A Fleet counts for the first selector that takes its Ready servers.
    fn selected_by(&self, request: &Request, namespace: &str) -> Vec<Vec<usize>> {
        let first_selector = |family: &Family| {
            let mut selectors = request.selectors.chunks(1).filter(|_| family.fleet.id.namespace == namespace);
            selectors.position(|selector| family.fleet.makes_server_for(selector))
        };
        let by_fleet = self.families.iter().map(first_selector).collect_vec();
        let of_selector = |selector| by_fleet.iter().positions(|&own| own == Some(selector)).collect_vec();
        (0..request.selectors.len()).map(of_selector).filter(|fleets| !fleets.is_empty()).collect()
    }

    /// A Fleet runs in each cluster in which a load's policy looks into its namespace, or else in the local one.
    fn settle_fleets(&mut self) {
        let Traffic { ways, homes, .. } = &mut self.traffic;
        for (family, homes) in self.families.iter().zip(homes) {
            let namespace = &family.fleet.id.namespace;
            for way in ways.iter() {
                let looks_here =
                    |own: &&Option<Destination>| own.as_ref().map_or(&way.namespace, |own| &own.namespace) == namespace;
                let all = way.visits.iter().map(|visit| &visit.destination);
                homes.extend(all.filter(looks_here).cloned());
            }
            if homes.is_empty() {
                homes.push(self.routes.local().map(|policy| self.routes.within(policy, namespace)));
            }
        }
    }
}

fn endless(fleet: &FleetOrSet, request: &Request) -> Option<Doubt> {
    request.reallocates_without_end(fleet).then(|| {
        let text = format!(
            "{} takes servers that are in a match, and nothing counts their room",
            words::name(&request.id.name)
        );
        Doubt::new(Code::EndlessReallocation, Direction::Either, &request.id.site(), text)
    })
}

fn differ_in_use(fleet: &FleetOrSet, first: &Request, other: &Request) -> Option<Doubt> {
    let [one, another] = [first, other].map(|request| {
        let matchmaking = Matchmaking::of(fleet, request);
        (matchmaking.slots(), matchmaking.step.map(|step| (step.key, step.amount)))
    });
    let [first_name, other_name] = [first, other].map(|request| words::name(&request.id.name));
    let text = format!("{first_name} and {other_name} do not fill a server of {} alike", fleet.id.name);
    (one != another).then(|| Doubt::new(Code::RequestsMixed, Direction::Either, &other.id.site(), text))
}
