//! What a Scenario may expect of a load. A routing's own odds know no load, so what is expected of them must hold here too.

use super::report::{LoadRun, TimelineLoad};
use crate::agones::expect::{GetsServer, Share, Unserved};
use crate::agones::routing::unserved_of;
use crate::answer::{Expectation, Form, Observation, SHARE_TOLERANCE, Scope, Topic, observe_each};
use crate::base::words;
use crate::timeline::claims::{ServedAtHome, ServedBy, TimelineUnserved, WaitClaim};

pub const FORMS: &[Form<(), TimelineLoad>] = &[
    Form::of::<TimelineUnserved>(),
    Form::of::<ServedAtHome>(),
    Form::of::<ServedBy>(),
    Form::of::<WaitClaim>(),
    Form::of::<Share>(),
    Form::of::<Unserved>(),
    Form::of::<GetsServer>(),
];

/// Those with requests that `scope` is about. It names a request.
fn observe_loads<'e>(
    section: &'e [TimelineLoad],
    scope: &Scope,
    observe: impl Fn(&TimelineLoad) -> Option<Observation>,
) -> Vec<(&'e TimelineLoad, Observation)> {
    observe_each(section, |load| {
        let is_about =
            scope.admits_namespace(&load.namespace) && scope.name.as_ref().is_none_or(|own| load.sent_by.contains(own));
        if is_about && load.runs.iter().any(|run| run.requests > 0) { observe(load) } else { None }
    })
}

fn unserved_at_most(most: f64, load: &TimelineLoad) -> Observation {
    let worst = load.worst(|run| run.share_of(run.unserved));
    let actual = format!("in the timeline of {}, {}", load.name(), unserved_of(worst.unserved, worst.requests));
    Observation::new(worst.share_of(worst.unserved) <= most + SHARE_TOLERANCE, actual).about(&[Topic::Service])
}

/// A load that reaches no Fleet counts in no Fleet's timeline.
impl Expectation<(), TimelineLoad> for TimelineUnserved {
    fn observe<'e>(&self, section: &'e [TimelineLoad]) -> Vec<(&'e TimelineLoad, Observation)> {
        observe_each(section, |load| {
            let is_about =
                load.fleet.is_none() && self.scope.name.is_none() && self.scope.admits_namespace(&load.namespace);
            let actual =
                words::uncapitalised(load.as_simulated.as_ref().unwrap_or(&load.summary).trim_end_matches('.'));
            (is_about && load.runs[0].requests > 0).then(|| self.bounds.observe_unserved(1.0, actual))
        })
    }
}

impl Expectation<(), TimelineLoad> for Unserved {
    fn observe<'e>(&self, section: &'e [TimelineLoad]) -> Vec<(&'e TimelineLoad, Observation)> {
        observe_loads(section, &self.scope, |load| Some(unserved_at_most(self.bounds.at_most?, load)))
    }
}

impl Expectation<(), TimelineLoad> for GetsServer {
    fn observe<'e>(&self, section: &'e [TimelineLoad]) -> Vec<(&'e TimelineLoad, Observation)> {
        observe_loads(section, &self.0, |load| (!load.sent_by.is_empty()).then(|| unserved_at_most(0.0, load)))
    }
}

impl Expectation<(), TimelineLoad> for Share {
    fn observe<'e>(&self, section: &'e [TimelineLoad]) -> Vec<(&'e TimelineLoad, Observation)> {
        observe_loads(section, &self.scope, |load| {
            let name = load.name();
            let served = |run: &LoadRun| run.clusters.get(&self.cluster).copied();
            let is_known =
                section.iter().any(|other| other.namespace == load.namespace && served(&other.runs[0]).is_some());
            // Until a cluster runs out, a routing's exact odds say more than a few runs do.
            if !is_known || (!load.meets_shortage && load.runs[0].clusters.len() > 1) {
                let seen = Observation::new(true, format!("in the timeline of {name}, no cluster runs out"));
                return (is_known && load.unchecked.iter().any(|doubt| doubt.is_decisive))
                    .then_some(seen.about(&[Topic::Shares]));
            }
            let sum = |of: &dyn Fn(&LoadRun) -> usize| load.runs.iter().map(of).sum::<usize>() as f64;
            let share = sum(&|run| served(run).unwrap_or(0)) / sum(&LoadRun::decided).max(1.0);
            let is_one_way = !load.meets_shortage && served(&load.runs[0]).is_some() && share < 1.0;
            let bound = self.bounds.at_most.filter(|&most| share > most).or(self.bounds.at_least).unwrap_or(0.0);
            let actual = format!("in the timeline of {name}, it serves {}", words::percent_beside(share, bound));
            (!is_one_way).then(|| self.bounds.observe_served(share, actual).about(&[Topic::Shares]))
        })
    }
}

fn of_runs(load: &TimelineLoad) -> String {
    if load.runs.len() > 1 { format!(", in the worst of {} runs", load.runs.len()) } else { String::new() }
}

impl Expectation<(), TimelineLoad> for ServedAtHome {
    fn observe<'e>(&self, section: &'e [TimelineLoad]) -> Vec<(&'e TimelineLoad, Observation)> {
        observe_loads(section, &self.scope, |load| {
            let with_requests = |run: &LoadRun, share: f64| if run.requests > 0 { share } else { f64::MIN };
            let [lowest, highest] =
                [-1.0, 1.0].map(|sign| load.worst(|run| with_requests(run, sign * run.home_share())).home_share());
            let share = if self.bounds.hold(lowest) && !self.bounds.hold(highest) { highest } else { lowest };
            let shown = words::percent_beside(share, self.bounds.at_least.unwrap_or(0.0));
            let seen = Observation::new(
                self.bounds.hold(share),
                format!("of {}, {shown} are served at home{}", load.name(), of_runs(load)),
            );
            Some(if self.bounds.at_most.is_some() { seen.either_way() } else { seen }.about(&[Topic::Shares]))
        })
    }
}

impl Expectation<(), TimelineLoad> for ServedBy {
    fn observe<'e>(&self, section: &'e [TimelineLoad]) -> Vec<(&'e TimelineLoad, Observation)> {
        observe_loads(section, &self.scope, |load| {
            let are_among = |some: &[String], others: &[String]| some.iter().all(|name| others.contains(name));
            let reached = if load.fleets.is_empty() { "no Fleet".to_owned() } else { words::and(&load.fleets) };
            let holds = are_among(&load.fleets, &self.fleets) && are_among(&self.fleets, &load.fleets);
            Some(Observation::new(holds, format!("{} reaches {reached}", load.name())))
        })
    }
}

impl Expectation<(), TimelineLoad> for WaitClaim {
    fn observe<'e>(&self, section: &'e [TimelineLoad]) -> Vec<(&'e TimelineLoad, Observation)> {
        observe_loads(section, &self.scope, |load| {
            if load.runs.iter().all(|run| run.unserved + run.waiting == run.requests) {
                return Some(Observation::fails(format!("no request of {} is served", load.name())));
            }
            let seconds = load.worst(|run| run.wait(self.percentile)).wait(self.percentile);
            let actual = format!("those of {} wait up to {}{}", load.name(), words::seconds(seconds), of_runs(load));
            Some(Observation::new(seconds <= self.at_most.into(), actual).about(&[Topic::Service]))
        })
    }
}
