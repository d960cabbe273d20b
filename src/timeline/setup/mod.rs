//! From the input to the model of one world.

mod clusters;
pub mod forecasts;
mod nodes;
mod traffic;

use itertools::Itertools;

use super::engine::{FleetModel, Spent, TimelineLimit, TimelineModel};
use super::what_if::{TimelineSettings, TimelineWhatIf};
use crate::agones::allocation::{Matchmaking, Request};
use crate::agones::fleet::{self, Family};
use crate::answer::{self, Doubt};
use crate::diagnostic::Findings;
use crate::limits;
use crate::store::Store;
use forecasts::Forecasts;
use nodes::PastedNodes;
use traffic::Traffic;

/// The most seconds that the calendars of all matches may have together.
const CALENDAR_SECONDS: u64 = 50_000_000;

pub struct Setup<'a> {
    pub store: &'a Store,
    pub what_if: &'a TimelineWhatIf,
    pub model: TimelineModel<'a>,
    /// In the order of the model's Fleets.
    pub families: Vec<Family<'a>>,
    pub forecasts: Forecasts<'a>,
    pub nodes: Option<PastedNodes>,
    /// For each stream, what could keep its requests from going as they are sent.
    pub doubts: Vec<Vec<Doubt>>,
    /// Whether several requests split a load evenly, for want of a `demand`.
    pub is_split_evenly: bool,
}

pub fn families<'a>(store: &'a Store, what_if: &TimelineWhatIf) -> Vec<Family<'a>> {
    fleet::resolve(store, &store.index(), &what_if.scheduling.scale, &mut Findings::default()).families
}

impl<'a> Setup<'a> {
    pub fn new(
        store: &'a Store,
        what_if: &'a TimelineWhatIf,
        settings: &'a TimelineSettings,
        spent: &'a Spent,
        run: &mut answer::Run,
    ) -> Result<Self, TimelineLimit> {
        let families = families(store, what_if);
        let now = what_if.scheduling.scale.now(store).as_second();
        let forecasts = Forecasts::new(store, settings, now, &mut run.findings);
        let (start, duration) = (forecasts.start, forecasts.duration);
        // Each Fleet's Schedules are read for every minute, and its samples enter the Report.
        let entries = families.iter().flat_map(|family| &family.scaler).map(|own| own.autoscaler.entries.len() as u64);
        let each = u64::from(duration) + 100 * settings.samples.as_ref().map_or(0, Vec::len) as u64;
        if entries.sum::<u64>() * u64::from(duration) / 15 + families.len() as u64 * each > limits::TIMELINE_STEPS {
            return Err(TimelineLimit::Steps);
        }

        let traffic = Traffic::new(store, what_if, settings, &families, &forecasts, &mut run.findings)?;
        let fleet = |(family, request): (&Family<'a>, &Option<&'a Request>)| fleet_model(family, *request);
        let fleets = families.iter().zip(&traffic.matchmakers).map(fleet).collect();
        let (clusters, copies, streams) =
            clusters::lay_out(&traffic, &families, what_if, &(start..=start + i64::from(duration)), &mut run.findings)?;
        let mut model = TimelineModel {
            settings,
            start,
            duration,
            fleets,
            clusters,
            copies,
            sources: traffic.sources.into(),
            streams: streams.into(),
            outages: settings.outages.iter().map(|outage| outage.value.clone()).collect(),
            seed: what_if.scheduling.seed.0 as u64,
            is_random: settings.is_random,
            drops_overflow: false,
            spent,
        };
        check_size(&model)?;
        let nodes = nodes::add(&mut model, store, what_if, traffic.local.as_deref(), run)?;
        let doubts = traffic.ways.into_iter().map(|way| way.doubts).collect_vec();
        Ok(Self { store, what_if, model, families, forecasts, nodes, doubts, is_split_evenly: traffic.is_split_evenly })
    }
}

fn fleet_model<'a>(family: &Family<'a>, request: Option<&'a Request>) -> FleetModel<'a> {
    let (group, template) = (family.fleet, &family.fleet.new_server);
    let matchmaking = request.map(|request| Matchmaking::of(group, request));
    FleetModel {
        group,
        slots: matchmaking.as_ref().map_or(1, |own| own.slots().min(2 * limits::TIMELINE_REQUESTS)),
        matchmaking,
        marks_servers: group
            .overflow
            .value
            .as_ref()
            .is_some_and(|own| !own.matches(&template.labels, &template.annotations)),
    }
}

fn check_size(model: &TimelineModel) -> Result<(), TimelineLimit> {
    if model.sources.iter().any(|source| source.requests(model.duration) > limits::TIMELINE_REQUESTS as f64) {
        return Err(TimelineLimit::Requests);
    }
    let calendars = model.streams.iter().map(|stream| {
        stream.stops.iter().flat_map(|stop| stop.copies()).count() as u64 * u64::from(stream.lengths.whole.bound)
    });
    let outages = (model.outages.len() * model.clusters.len()) as u64;
    let is_past = model.size() + outages > limits::TIMELINE_STEPS || calendars.sum::<u64>() > CALENDAR_SECONDS;
    if is_past { Err(TimelineLimit::Steps) } else { Ok(()) }
}
