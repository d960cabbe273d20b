//! What a Scenario may expect of a routing.

use rustc_hash::FxHashSet;

use super::report::{Routing, Surge};
use super::summary;
use super::what_if::RoutingWhatIf;
use crate::agones::expect::{GetsServer, Share, Unserved};
use crate::answer::{Expectation, Form, Observation, Scope, ShareBounds, Topic, observe_each};
use crate::base::words;

pub const FORMS: &[Form<RoutingWhatIf, Routing>] =
    &[Form::of::<Share>(), Form::of::<Unserved>(), Form::of::<GetsServer>()];

fn is_about(scope: &Scope, routing: &Routing) -> bool {
    scope.admits(&routing.namespace, routing.request.as_deref().unwrap_or_default())
}

/// Until a cluster runs out, capacity plays no part, and the exact odds say more than one run does.
fn short_surge(routing: &Routing) -> Option<&Surge> {
    routing.surge.as_ref().filter(|surge| surge.requests > 0 && surge.runs_out())
}

/// The share that gets no server, and the same in words.
fn unserved(routing: &Routing) -> (f64, String) {
    let sampled = |surge: &Surge| surge.unserved as f64 / surge.requests as f64;
    match short_surge(routing).filter(|surge| sampled(surge) >= routing.unserved) {
        Some(surge) => {
            (sampled(surge), format!("in the rush, {}", summary::unserved_of(surge.unserved, surge.requests)))
        }
        None => (routing.unserved, format!("{} go unserved", words::precise_percent(routing.unserved))),
    }
}

fn share(routing: &Routing, cluster: &str, bounds: &ShareBounds) -> Observation {
    let Some(odds) = routing.clusters.get(cluster) else {
        let request = words::name(routing.request.as_deref().unwrap_or_default());
        return bounds.observe_served(0.0, format!("{request} selects no policy for it"));
    };
    let (served, within) = match short_surge(routing).and_then(|surge| Some((surge, surge.clusters.get(cluster)?))) {
        Some((surge, fill)) => (fill.served as f64 / surge.requests as f64, " of the rush"),
        None => (odds.served, ""),
    };
    let reason = odds.cannot_serve.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    bounds.observe_served(served, format!("it serves {}{within}{reason}", words::precise_percent(served)))
}

impl Expectation<RoutingWhatIf, Routing> for Share {
    /// A request that passes the cluster by counts too, where others of its namespace reach it.
    fn observe<'e>(&self, section: &'e [Routing]) -> Vec<(&'e Routing, Observation)> {
        let knowing = section.iter().filter(|routing| routing.clusters.get(&self.cluster).is_some());
        let namespaces: FxHashSet<&str> = knowing.map(|routing| &*routing.namespace).collect();
        observe_each(section, |routing| {
            (is_about(&self.scope, routing) && namespaces.contains(&*routing.namespace))
                .then(|| share(routing, &self.cluster, &self.bounds).about(&[Topic::Shares]))
        })
    }
}

impl Expectation<RoutingWhatIf, Routing> for Unserved {
    fn observe<'e>(&self, section: &'e [Routing]) -> Vec<(&'e Routing, Observation)> {
        observe_each(section, |routing| {
            let (share, actual) = is_about(&self.scope, routing).then(|| unserved(routing))?;
            Some(self.bounds.observe_unserved(share, actual).about(&[Topic::Service]))
        })
    }
}

impl Expectation<RoutingWhatIf, Routing> for GetsServer {
    fn observe<'e>(&self, section: &'e [Routing]) -> Vec<(&'e Routing, Observation)> {
        observe_each(section, |routing| {
            let (share, actual) =
                (routing.request.is_some() && is_about(&self.0, routing)).then(|| unserved(routing))?;
            Some(Observation::new(share == 0.0, actual).about(&[Topic::Service]))
        })
    }
}
