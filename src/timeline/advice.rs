//! The smallest buffer that keeps the unserved requests under a target, and what it costs.

use std::collections::BTreeMap;

use super::engine::{Limit, Model, Run, Totals};
use super::entry::hours;
use super::report::{BufferAdvice, BufferPoint};
use super::summary;
use crate::agones::autoscaler::{Rule, Sizing};
use crate::answer::SHARE_TOLERANCE;
use crate::base::words::{self, integer};
use crate::limits;

/// The sizes on the curve, in quarters of the advised one.
const CURVE: [i64; 6] = [1, 2, 3, 4, 6, 8];

/// The entry of the autoscaler whose buffer matters most: the one under which most requests fail, or else the last to
/// decide. None for a Fleet that nothing scales.
pub fn decisive_entry(run: &Run) -> Option<usize> {
    let entries = &run.model.autoscaler()?.entries;
    let failing = run.totals.unserved_under.iter().max_by_key(|&(_, unserved)| unserved).map(|(&entry, _)| entry);
    let last = run.seen(|journal| journal.decision?.what.answering_entry());
    failing.or(last).filter(|&entry| entries[entry].rule.sizing().is_some())
}

/// What some runs with one size come to.
struct Trial {
    worst: Totals,
    idle_seconds: f64,
    extent: Extent,
}

/// How many of its runs a trial plays.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Extent {
    /// Enough to tell whether it passes.
    UntilFailure,
    AllRuns,
}

struct Search<'a> {
    model: &'a Model<'a>,
    entry: Option<usize>,
    target: f64,
    trials: BTreeMap<i64, Trial>,
}

/// None where a Webhook decides, and past a limit.
pub fn advise(run: &Run, target: f64) -> Option<BufferAdvice> {
    if run.seen(|journal| journal.unknown).is_some() {
        return None;
    }
    let mut search = Search { model: run.model, entry: decisive_entry(run), target, trials: BTreeMap::new() };
    search.advise(run.totals.peak_demand).ok()
}

impl<'a> Search<'a> {
    fn rule(&self) -> Option<&'a Rule> {
        Some(&self.model.autoscaler()?.entries[self.entry?].rule)
    }

    fn sizing(&self) -> Option<&'a Sizing> {
        self.rule()?.sizing()
    }

    /// Past twice the load's own peak, more servers cannot help.
    fn largest(&self, peak_demand: i64) -> i64 {
        // A buffer comes on top of the Allocated servers, and together they must stay within the limit.
        let allocated = if self.entry.is_some() { peak_demand * 5 / 4 } else { 0 };
        let servers = (2 * peak_demand + 20).min(limits::TIMELINE_REPLICAS - allocated);
        let each = match self.rule() {
            Some(Rule::Capacity { which, key, .. }) => self.model.fleet.new_server.level(*which, &key.value),
            _ => None,
        };
        let size = servers.saturating_mul(each.map_or(1, |each| each.free()));
        size.min(self.sizing().map_or(size, |sizing| sizing.max.value)).clamp(1, i32::MAX.into())
    }

    fn with_size(&self, size: i64) -> Model<'a> {
        let mut model = Model { is_random: true, ..self.model.clone() };
        let scaled = model.autoscaler.as_mut().zip(self.entry);
        match scaled.and_then(|(controller, entry)| controller.autoscaler.entries[entry].rule.sizing_mut()) {
            Some(sizing) => sizing.resize(size),
            None => model.replicas = size,
        }
        model
    }

    fn passes(&self, totals: &Totals) -> bool {
        totals.unserved_share() <= self.target + SHARE_TOLERANCE
    }

    fn play(&self, size: i64, extent: Extent) -> Result<Trial, Limit> {
        let model = self.with_size(size);
        let mut trial = Trial { worst: Totals::default(), idle_seconds: 0.0, extent: Extent::AllRuns };
        for number in 0..model.runs() {
            if extent == Extent::UntilFailure && !self.passes(&trial.worst) {
                return Ok(Trial { extent, ..trial });
            }
            let totals = Run::whole(&model, number)?.totals;
            trial.idle_seconds += totals.idle_seconds as f64 / model.runs() as f64;
            if totals.unserved_share() >= trial.worst.unserved_share() {
                trial.worst = totals;
            }
        }
        Ok(trial)
    }

    /// An earlier one, if that went far enough.
    fn trial(&mut self, size: i64, extent: Extent) -> Result<&Trial, Limit> {
        if self.trials.get(&size).is_none_or(|trial| trial.extent < extent) {
            let trial = self.play(size, extent)?;
            self.trials.insert(size, trial);
        }
        Ok(&self.trials[&size])
    }

    fn is_enough(&mut self, size: i64) -> Result<bool, Limit> {
        self.trial(size, Extent::UntilFailure)?;
        Ok(self.passes(&self.trials[&size].worst))
    }

    /// One that is enough, where the size below it is not.
    fn smallest(&mut self, largest: i64) -> Result<Option<i64>, Limit> {
        if !self.is_enough(largest)? {
            return Ok(None);
        }
        let mut short = 0;
        let mut enough = largest;
        while enough - short > 1 {
            // The answer is mostly far below the largest, so while the range is wide, it is halved by ratio.
            let middle = if enough > 4 * (short + 1) { ((short + 1) * enough).isqrt() } else { short.midpoint(enough) };
            if self.is_enough(middle)? { enough = middle } else { short = middle }
        }
        Ok(Some(enough))
    }

    fn advise(&mut self, peak_demand: i64) -> Result<BufferAdvice, Limit> {
        let largest = self.largest(peak_demand);
        let size = self.smallest(largest)?;
        let current = self.sizing().map_or(Some(self.model.replicas), Sizing::number);
        let middle = size.or(current).unwrap_or(largest / 2).clamp(1, largest);
        let sizes = CURVE.map(|quarters| (middle * quarters / 4).clamp(1, largest)).into_iter();
        let mut curve = BTreeMap::new();
        for size in sizes.chain(current.filter(|&current| current > 0)) {
            let trial = self.trial(size, Extent::AllRuns)?;
            let unserved = trial.worst.unserved_share();
            curve.insert(
                size,
                BufferPoint { size: size as usize, unserved, idle_server_hours: hours(trial.idle_seconds) },
            );
        }
        let site = self.sizing().map_or(&self.model.fleet.replicas.site, |sizing| &sizing.buffer.site);
        let summary = match size {
            Some(size) => self.describe_size(&curve[&size], current.and_then(|current| curve.get(&current))),
            None => self.describe_failure(largest),
        };
        Ok(BufferAdvice {
            summary,
            target: self.target,
            runs: self.model.runs() as usize,
            field: if self.entry.is_some() { "bufferSize" } else { "replicas" }.to_owned(),
            size: size.map(|size| size as usize),
            curve: curve.into_values().collect(),
            location: site.locate(),
        })
    }

    fn goal(&self) -> String {
        match self.target {
            0.0 => "every request served".to_owned(),
            target => format!("unserved requests within {}", words::precise_percent(target)),
        }
    }

    fn describe_size(&self, advised: &BufferPoint, current: Option<&BufferPoint>) -> String {
        let size = words::number(advised.size);
        let subject = match self.model.autoscaler().zip(self.entry) {
            Some((autoscaler, entry)) if autoscaler.is_chain => {
                format!(
                    "A buffer of {size} in {} is the smallest that keeps",
                    words::code(&autoscaler.entries[entry].id)
                )
            }
            Some(_) => format!("A buffer of {size} is the smallest that keeps"),
            None => format!("A fixed size of {size} is the smallest that keeps"),
        };
        let today = current.filter(|current| current.size != advised.size).map(|current| {
            format!(", against {} for the present {}", idle(current.idle_server_hours), words::number(current.size))
        });
        let is_broken = self.model.settings.rollout().is_some_and(|rollout| rollout.is_broken);
        let caveat =
            if is_broken { " That size has to outlast the broken image; rolling back is cheaper." } else { "" };
        format!(
            "{subject} {} in each of {} runs with random arrivals; others may need more, so leave a margin. \
             It costs {} idle server-hours{}.{}{caveat}",
            self.goal(),
            self.model.runs(),
            idle(advised.idle_server_hours),
            today.unwrap_or_default(),
            self.new_minimum(advised.size as i64).unwrap_or_default()
        )
    }

    /// Agones refuses a minimum between 0 and the buffer.
    fn new_minimum(&self, size: i64) -> Option<String> {
        let sizing = self.sizing()?;
        let minimum = Sizing::minimum_for(sizing.min.value, sizing.number(), size);
        (minimum != sizing.min.value).then(|| format!(" Set `{}` to {} with it.", sizing.keys()[0], integer(minimum)))
    }

    fn describe_failure(&self, largest: i64) -> String {
        let worst = &self.trials[&largest].worst;
        format!(
            "No {} keeps {}. Even at {}, a run with random arrivals leaves {} without a server: {}.",
            if self.entry.is_some() { "buffer" } else { "size" },
            self.goal(),
            integer(largest),
            words::percent_beside(worst.unserved_share(), self.target),
            summary::cause(self.model, worst)
        )
    }
}

/// Hours, with a decimal while they are few.
pub fn idle(hours: f64) -> String {
    if hours < 100.0 { format!("{hours:.1}") } else { integer(hours.round() as i64) }
}
