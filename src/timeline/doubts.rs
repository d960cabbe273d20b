//! What a timeline does not simulate, and could overturn it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::addresses::Addresses;
use super::engine::TimelineModel;
use super::played::PlayedTimeline;
use super::setup::Setup;
use crate::answer::{Direction, Doubt, Topic, Work};
use crate::base::source::Located;
use crate::base::{Map, words};
use crate::diagnostic::Code;
use crate::kube::workload::{PodTemplate, Workload};
use crate::placement::peaks;

/// From this many requests a minute, two often wait in one batch of the allocator.
const BURSTS: f64 = 120.0;
/// So many servers of each Fleet show what could keep its pods off the Nodes.
const PLACED: usize = 200;

pub struct TimelineDoubts {
    /// Those about each Fleet's size and pods.
    of_fleets: Vec<Vec<Doubt>>,
    /// Those about each stream's way.
    of_streams: Vec<Vec<Doubt>>,
    of_all: Vec<Doubt>,
}

impl TimelineDoubts {
    pub fn new(setup: &Setup, played: &PlayedTimeline, work: &mut Work) -> Self {
        let model = played.model;
        let mut of_fleets = of_pods(setup, played, work);
        let workloads = setup.store.all::<Workload>().into_iter();
        let templates: FxHashMap<_, _> = workloads.map(|own| (own.id().key(), &own.template)).collect();
        for (fleet, (family, doubts)) in setup.families.iter().zip(&mut of_fleets).enumerate() {
            let external = played.seen(fleet, |journal| journal.unknown);
            let of_scaler = family.scaler.iter().flat_map(|own| own.doubts(external.as_ref().unwrap_or(&own.decision)));
            // A forecast says what time it is.
            let is_timed = setup.forecasts.note.is_some();
            doubts.splice(..0, of_scaler.filter(|doubt| !is_timed || doubt.code != Code::TimeUnknown));
            let template = templates.get(&family.fleet.id.key());
            doubts.extend(template.and_then(|template| matches_cut_short(model, fleet, template)));
            doubts.extend(stray_outage(model, fleet).into_iter().chain(of_shared_servers(played, fleet)));
        }
        let addresses = Addresses::new(model);
        let of_stream =
            |stream: usize| [setup.doubts[stream].clone(), of_policies(played, &addresses, stream)].concat();
        let of_all = unfinished_outage(model).into_iter().chain(setup.forecasts.doubt.clone()).collect();
        Self { of_fleets, of_streams: (0..model.streams.len()).map(of_stream).collect(), of_all }
    }

    fn collect(&self, fleets: &[usize], streams: &[usize]) -> Vec<Doubt> {
        let of_fleets = fleets.iter().flat_map(|&fleet| &self.of_fleets[fleet]);
        let all = of_fleets.chain(streams.iter().flat_map(|&stream| &self.of_streams[stream])).chain(&self.of_all);
        all.unique_by(|doubt| (doubt.code, &doubt.text)).cloned().collect()
    }

    pub fn about_fleet(&self, model: &TimelineModel, fleet: usize) -> Vec<Doubt> {
        let streams = model
            .streams
            .iter()
            .positions(|stream| stream.fleet == Some(fleet) || model.fleets_reached(stream).contains(&fleet));
        let mut doubts = self.collect(&[fleet], &streams.collect_vec());
        doubts.extend(
            self.of_rivals(model, fleet).filter(|own| !self.of_fleets[fleet].iter().any(|it| it.code == own.code)),
        );
        doubts
    }

    pub fn about_stream(&self, model: &TimelineModel, stream: usize) -> Vec<Doubt> {
        let fleets = model.fleets_reached(&model.streams[stream]);
        let mut doubts = self.collect(&fleets, &[stream]);
        doubts.extend(fleets.first().into_iter().flat_map(|&fleet| self.of_rivals(model, fleet)).take(1));
        doubts
    }

    pub fn about_cluster(&self, model: &TimelineModel, cluster: usize) -> Vec<Doubt> {
        let fleets = model.copies[model.clusters[cluster].copies.clone()].iter().map(|copy| copy.fleet);
        let streams = model.streams.iter().positions(|stream| stream.stops.iter().any(|stop| stop.cluster == cluster));
        self.collect(&fleets.collect_vec(), &streams.collect_vec())
    }

    pub fn about_everything(&self) -> Vec<Doubt> {
        self.collect(&(0..self.of_fleets.len()).collect_vec(), &(0..self.of_streams.len()).collect_vec())
    }

    /// Another Fleet of unknown size may take the room that this one needs.
    fn of_rivals(&self, model: &TimelineModel, fleet: usize) -> impl Iterator<Item = Doubt> {
        let clusters = model.copies_of(fleet).map(|(_, copy)| &model.clusters[copy.cluster]);
        let limited = clusters.filter(|cluster| cluster.capacity.is_some() || !cluster.node_groups.is_empty());
        let rivals =
            limited.flat_map(|cluster| &model.copies[cluster.copies.clone()]).filter(move |copy| copy.fleet != fleet);
        let mut unknown = rivals.filter_map(|copy| {
            let doubt = self.of_fleets[copy.fleet].iter().find(|doubt| doubt.code == Code::ExternalPolicy)?;
            let text = format!("{} shares the room, and {}", model.fleets[copy.fleet].group.id.name, doubt.text);
            Some(Doubt { text, ..doubt.clone() })
        });
        unknown.next().into_iter()
    }
}

/// A quota or an admission rule may stop pods anywhere. With Nodes, so may whatever the scheduler cannot work out.
fn of_pods(setup: &Setup, played: &PlayedTimeline, work: &mut Work) -> Vec<Vec<Doubt>> {
    let (model, tally) = (played.model, &played.first.tally);
    let name = |fleet: usize| model.fleets[fleet].group.id.qualified_name();
    let peak =
        |fleet: usize| model.copies_of(fleet).map(|(copy, _)| tally.copies[copy].extremes.peak_servers as usize).max();
    let peaks: Map<usize> = (0..model.fleets.len()).map(|fleet| (name(fleet), peak(fleet).unwrap_or(0))).collect();
    let mut refusals = peaks::refusals(setup.store, &setup.what_if.scheduling, &peaks, work);
    let mut doubts =
        model.fleets.iter().map(|own| refusals.remove(&own.group.id.key()).unwrap_or_default()).collect_vec();
    let Some(nodes) = &setup.nodes else { return doubts };
    // One more than it has had, so that a cluster that is full shows whether it could grow.
    let some: Map<usize> = peaks.iter().map(|(name, &peak)| (name, (peak + 1).min(PLACED))).collect();
    let lacks_nodes = tally.clusters.iter().any(|cluster| cluster.lacks_nodes);
    let growth = peaks::undescribed_autoscaler(setup.store, &setup.what_if.scheduling).filter(|_| lacks_nodes);
    let section = peaks::place(setup.store, &setup.what_if.scheduling, &some, work);
    let placed: Map<&[Doubt]> = section
        .iter()
        .filter(|own| own.kind == "Fleet")
        .map(|own| (format!("{}/{}", own.namespace, own.name), &own.unchecked[..]))
        .collect();
    for (fleet, doubts) in doubts.iter_mut().enumerate() {
        let is_risk = |doubt: &&Doubt| {
            // Where enough Pods run, a doubt about new ones bears only on an update. Here all are new.
            doubt.touches(&[Topic::Fit, Topic::Update])
                && doubt.could_be != Direction::Better
                && !matches!(doubt.code, Code::OtherDraws | Code::TemplateChanged | Code::UpdateNotPlayed)
        };
        let risks = placed.get(&name(fleet)).into_iter().flat_map(|own| own.iter()).filter(is_risk);
        doubts.extend(risks.map(|doubt| doubt.clone().about(&[])).chain(growth.clone()));
        if nodes.lacks_cpu_request[fleet] && has_pool(model, fleet) {
            doubts.push(overpacked_pool(model, fleet));
        }
    }
    doubts
}

/// Whether a pool takes its servers.
fn has_pool(model: &TimelineModel, fleet: usize) -> bool {
    let mut groups = model.copies_of(fleet).flat_map(|(_, copy)| &model.clusters[copy.cluster].node_groups);
    groups.any(|own| own.pool.is_some() && own.shares[fleet] > 0)
}

fn overpacked_pool(model: &TimelineModel, fleet: usize) -> Doubt {
    let group = model.fleets[fleet].group;
    let text = format!("{} requests no CPU, so a node may get more servers than it can run", group.id.name);
    Doubt::new(Code::NoCpuRequest, Direction::Worse, &group.template_site, text)
}

/// In a timeline, only an outage ends a match before its time.
fn matches_cut_short(model: &TimelineModel, fleet: usize, template: &PodTemplate) -> Option<Doubt> {
    let group = model.fleets[fleet].group;
    let outlasts = |seconds: &i64| {
        let mut streams = model.streams.iter().filter(|stream| model.fleets_reached(stream).contains(&fleet));
        // The deadline also runs while a server is Ready, which it may be for the whole timeline.
        streams.any(|stream| i64::from(model.duration.max(model.settings.startup + stream.lengths.longest)) > *seconds)
    };
    let cause = match template.deadline.filter(outlasts) {
        Some(_) => "`activeDeadlineSeconds` may end",
        None if template.pod.scale_down.safe_to_evict == Some(true) && has_pool(model, fleet) => {
            "a shrinking pool may evict"
        }
        None => return None,
    };
    let text = format!("{cause} servers of {} during their matches", group.id.name);
    Some(Doubt::new(Code::MatchesCutShort, Direction::Worse, &group.template_site, text))
}

/// Those of the clusters that serve it.
fn of_policies(played: &PlayedTimeline, addresses: &Addresses, at: usize) -> Vec<Doubt> {
    let (model, stream) = (played.model, &played.model.streams[at]);
    let mut doubts = Vec::new();
    for (place, stop) in stream.stops.iter().enumerate() {
        let Some(cluster) = &stop.destination else { continue };
        // One that serves nothing now may be needed when another is lost.
        let is_used = played.tallies.iter().any(|tally| tally.streams[at].served[place] > 0);
        let topics: &[Topic] = if is_used { &[] } else { &[Topic::Loss] };
        let of_cluster = cluster.doubts.iter().cloned().chain(addresses.doubt(stream, cluster));
        doubts.extend(of_cluster.unique_by(|doubt| doubt.code).map(|doubt| doubt.about(topics)));
        if stop.copies().any(|copy| model.fleets[model.copies[copy].fleet].group.id.namespace != cluster.namespace) {
            let (name, namespace) = (words::name(&cluster.name), words::code(&cluster.namespace));
            let text = format!("the policy for {name} looks for servers in {namespace}, where the Fleet is not");
            doubts.push(Doubt::new(Code::LoadGoesElsewhere, Direction::Worse, &cluster.site, text).about(topics));
        }
    }
    doubts
}

/// Without policies, nothing tells which cluster the Fleet is in.
fn stray_outage(model: &TimelineModel, fleet: usize) -> Option<Doubt> {
    let is_unnamed = model.copies_of(fleet).any(|(_, copy)| model.clusters[copy.cluster].name.is_none());
    let outage = model.settings.outages.first().filter(|_| is_unnamed)?;
    let text = format!(
        "no policy tells whether it runs in {}, whose outage is asked about",
        words::code(&outage.value.cluster)
    );
    Some(Doubt::new(Code::UnusedWhatIf, Direction::Worse, &outage.site, text))
}

/// The others carry a lost cluster's whole load only once a match has passed.
fn unfinished_outage(model: &TimelineModel) -> Option<Doubt> {
    let mean = model.streams.iter().map(|stream| stream.lengths.mean).max()?;
    let outage = model.settings.outages.iter().find(|Located { value: outage, .. }| {
        let filling = outage.at..outage.end().min(outage.at + mean);
        filling.contains(&model.duration) && model.clusters.len() > 1
    })?;
    let text = "it ends while the other clusters are still filling";
    Some(Doubt::new(Code::TimelineTooShort, Direction::Worse, &outage.site, text))
}

fn of_shared_servers(played: &PlayedTimeline, fleet: usize) -> Vec<Doubt> {
    let model = played.model;
    let Some(matchmaking) = model.fleets[fleet].matchmaking.as_ref().filter(|own| own.shares_servers) else {
        return Vec::new();
    };
    let doubt = |code, text| Doubt::new(code, Direction::Worse, &matchmaking.request.id.site(), text);
    let has_bursts = model.rate_of(fleet, |load| load.peak(model.duration)) >= BURSTS;
    let hides = !matchmaking.reaches_marked && played.journals(fleet).any(|journal| journal.late_matches > 0);
    let doubts = [
        has_bursts.then(|| doubt(Code::BurstOpensServers, "in a burst, a shared server takes only one request")),
        hides.then(|| doubt(Code::MarksHideServers, "overflow marks hide servers from the request")),
    ];
    doubts.into_iter().flatten().collect()
}
