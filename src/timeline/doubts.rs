//! What a timeline does not simulate, and could overturn it.

use rustc_hash::FxHashMap;

use super::engine::{Model, Run};
use super::report::Timeline;
use super::subjects::Subjects;
use crate::agones::fleet::Family;
use crate::answer::{Direction, Doubt};
use crate::base::source::Located;
use crate::base::words;
use crate::diagnostic::Code;

/// From this many requests a minute, two often wait in one batch of the allocator.
const BURSTS: i64 = 120;

pub fn of(run: &Run, family: &Family, subjects: &Subjects) -> Vec<Doubt> {
    let model = run.model;
    let external = run.seen(|journal| journal.unknown);
    let mut doubts = Vec::new();
    if let Some(scaler) = &family.scaler {
        doubts = scaler.doubts(external.as_ref().unwrap_or(&scaler.decision));
    }
    for (cluster, played) in model.destinations().iter().zip(&run.clusters) {
        if played.journal.served == 0 {
            continue;
        }
        doubts.extend(cluster.doubt.clone());
        if cluster.namespace != model.fleet.id.namespace {
            let (name, namespace) = (words::name(&cluster.name), words::code(&cluster.namespace));
            let text = format!("the policy for {name} looks for servers in {namespace}, where the Fleet is not");
            doubts.push(Doubt::new(Code::LoadGoesElsewhere, Direction::Worse, &cluster.site, text));
        }
    }
    let others = [stray_outage(model), unfinished_outage(model), stray_request(model, subjects)];
    doubts.extend(others.into_iter().flatten().chain(of_shared_servers(run)));
    doubts
}

/// Without policies, nothing tells which cluster the Fleet is in.
fn stray_outage(model: &Model) -> Option<Doubt> {
    let outage = model.settings.outages.first().filter(|_| model.traffic.is_none())?;
    let text =
        format!("no policy in its namespace names {}, whose outage is asked about", words::code(&outage.value.cluster));
    Some(Doubt::new(Code::UnusedWhatIf, Direction::Worse, &outage.site, text))
}

/// The others carry a lost cluster's whole load only once a match has passed.
fn unfinished_outage(model: &Model) -> Option<Doubt> {
    let settings = model.settings;
    let outage = settings.outages.iter().find(|Located { value: outage, .. }| {
        let filling = outage.at..outage.end().min(outage.at + settings.match_length);
        filling.contains(&settings.duration) && model.clusters() > 1
    })?;
    let text = "it ends while the other clusters are still filling";
    Some(Doubt::new(Code::TimelineTooShort, Direction::Worse, &outage.site, text))
}

/// The load is taken to reach the Fleet, through the policies if there are any.
fn stray_request(model: &Model, subjects: &Subjects) -> Option<Doubt> {
    let (request, text) = match subjects.requests_for(model.fleet).next() {
        None => (subjects.request_for_no_fleet(&model.fleet.id.namespace)?, "selects no pasted Fleet"),
        Some(request) if model.clusters() > 1 && subjects.routed_requests_for(model.fleet).next().is_none() => {
            (request, "is not multi-cluster, so it follows no policy")
        }
        Some(_) => {
            let mut requests = subjects.requests_for(model.fleet);
            (
                requests.find(|request| !model.fleet.makes_server_for(&request.selectors))?,
                "takes no new server of the Fleet",
            )
        }
    };
    let text = format!("the request {} {text}", words::name(&request.id.name));
    Some(Doubt::new(Code::LoadGoesElsewhere, Direction::Worse, &request.id.site(), text))
}

fn of_shared_servers(run: &Run) -> Vec<Doubt> {
    let settings = run.model.settings;
    let Some(matchmaking) = run.model.matchmaking.as_ref().filter(|matchmaking| matchmaking.shares_servers) else {
        return Vec::new();
    };
    let doubt = |code, text| Doubt::new(code, Direction::Worse, &matchmaking.request.id.site(), text);
    let has_bursts = settings.load.value.peak(settings.duration) >= BURSTS;
    let hides = !matchmaking.reaches_marked && run.clusters.iter().any(|cluster| cluster.journal.late_matches > 0);
    let doubts = [
        has_bursts.then(|| doubt(Code::BurstOpensServers, "in a burst, a shared server takes only one request")),
        hides.then(|| doubt(Code::MarksHideServers, "overflow marks hide servers from the request")),
    ];
    doubts.into_iter().flatten().collect()
}

/// Each Fleet is played with all of a cluster's capacity.
pub fn add_shared_capacity(played: &mut [(Timeline, Run)]) {
    let mut peaks: FxHashMap<String, usize> = FxHashMap::default();
    for (name, part) in played.iter().flat_map(|(timeline, _)| timeline.clusters.iter()) {
        *peaks.entry(name.to_owned()).or_default() += part.peak_servers;
    }
    for (timeline, run) in played {
        let mut clusters = run.model.destinations().iter();
        let overfull =
            clusters.find(|own| own.capacity.zip(peaks.get(&own.name)).is_some_and(|(room, &peak)| peak as i64 > room));
        timeline.unchecked.extend(overfull.map(|cluster| {
            let text = format!("the Fleets together need more than the capacity of {}", words::name(&cluster.name));
            Doubt::new(Code::SharedCapacity, Direction::Worse, &cluster.site, text)
        }));
    }
}
