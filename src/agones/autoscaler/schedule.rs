//! When a Schedule is active. Times are seconds since 1970.

use std::ops::RangeInclusive;

use itertools::Itertools;
use jiff::civil::DateTime;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use jiff::{SignedDuration, Timestamp};

use super::cron::Cron;
use crate::base::source::Located;
use crate::diagnostic::Findings;
use crate::manifest::Field;

/// Agones looks this far ahead for the cron's next start.
const LEAD_SECONDS: i64 = 90;
const YEAR: i64 = 366 * 24 * 60 * 60;
/// A cron that fires at all does so within this time, even on 29 February.
const LONGEST_PAUSE: i64 = 8 * YEAR;
/// What a missing `duration` stands for.
const FOREVER: f64 = (290 * YEAR) as f64;

#[derive(Clone, Debug)]
pub struct Schedule {
    start: Option<Timestamp>,
    pub end: Option<Located<Timestamp>>,
    pub period: Option<Located<Period>>,
    pub duration: Option<Located<f64>>,
    zone: TimeZone,
    /// In words, for a diff.
    pub text: String,
}

/// A `startCron`.
#[derive(Clone, Debug)]
pub enum Period {
    Cron(Cron),
    /// `@every`, with its seconds.
    Every(f64),
}

/// Go's form: an optional sign, then numbers with units in any order.
fn parse_duration(text: &str) -> Option<f64> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if unsigned == "0" {
        return Some(0.0);
    }
    let mut rest = unsigned;
    let mut seconds = 0.0;
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let units = [("ns", 1e-9), ("us", 1e-6), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
        seconds += number.parse::<f64>().ok()? * units.iter().find(|(name, _)| *name == unit)?.1;
        rest = after;
        if rest.is_empty() {
            let fits = seconds * 1e9 <= i64::MAX as f64;
            return fits.then_some(if text.starts_with('-') { -seconds } else { seconds });
        }
    }
}

const DURATION: &str = "be numbers with the units `s`, `m` or `h`, such as `2h45m`. There is no `d`";

fn parse_period(text: &str) -> Result<Period, String> {
    match text.strip_prefix("@every ") {
        Some(every) => parse_duration(every).map(Period::Every).ok_or(format!("after `@every`, {DURATION}")),
        None => Cron::parse(text).map(Period::Cron),
    }
}

/// Unlike the library, Go minds the letter case.
fn parse_zone(name: &str) -> Option<TimeZone> {
    if name == "Local" {
        return Some(TimeZone::UTC);
    }
    TimeZoneDatabase::bundled().get(name).ok().filter(|zone| zone.iana_name() == Some(name))
}

/// None for a field that is empty, and with an error for one that does not parse.
fn parsed<T>(field: &Field, parse: impl Fn(&str) -> Result<T, String>, findings: &mut Findings) -> Option<Located<T>> {
    let text = field.text().filter(|text| !text.is_empty())?;
    match parse(text) {
        Ok(value) => Some(field.locate(value)),
        Err(demand) => {
            findings.push(field.must(&demand));
            None
        }
    }
}

/// "from 2026-03-06T17:00:00Z", "at 0 18 * * 5 for 4h in Europe/Berlin".
fn describe(schedule: &Field) -> String {
    let [between, period] = ["between", "activePeriod"].map(|key| schedule.get(key));
    let parts = [
        ("from", between.get("start")),
        ("until", between.get("end")),
        ("at", period.get("startCron")),
        ("for", period.get("duration")),
        ("in", period.get("timezone")),
    ];
    let set = parts.iter().filter(|(_, field)| !field.str().is_empty());
    let text = set.map(|(word, field)| format!("{word} {}", field.str())).join(" ");
    if text.is_empty() { "always".to_owned() } else { text }
}

impl Schedule {
    pub fn read(field: &Field, findings: &mut Findings) -> Self {
        let [start, end] = ["start", "end"].map(|key| field.get("between").get(key));
        if start.time().zip(end.time()).is_some_and(|(start, end)| end < start) {
            findings.push(end.must("not be before `start`"));
        }
        let [zone, cron, duration] =
            ["timezone", "startCron", "duration"].map(|key| field.get("activePeriod").get(key));
        let known_zone = |name: &str| parse_zone(name).ok_or("be an IANA name, such as `Europe/Berlin`".to_owned());
        Self {
            start: start.time(),
            end: end.located(Field::time),
            period: parsed(&cron, parse_period, findings),
            duration: parsed(&duration, |text| parse_duration(text).ok_or(DURATION.to_owned()), findings),
            zone: parsed(&zone, known_zone, findings).map_or(TimeZone::UTC, |zone| zone.value),
            text: describe(field),
        }
    }

    /// The stretches of `seconds` in which it is active, in order.
    pub fn windows(&self, seconds: &RangeInclusive<i64>) -> Vec<RangeInclusive<i64>> {
        let first = self.start.map_or(i64::MIN, |start| start.as_second()).max(*seconds.start());
        let last = self.end.as_ref().map_or(i64::MAX, |end| end.value.as_second()).min(*seconds.end());
        let duration = self.duration.as_ref().map_or(FOREVER, |duration| duration.value);
        let mut windows = match self.period.as_ref().map(|period| &period.value) {
            Some(Period::Cron(cron)) => self.cron_windows(cron, duration.ceil() as i64, first, last),
            Some(&Period::Every(every)) if every >= duration + LEAD_SECONDS as f64 => Vec::new(),
            _ => vec![first..=last],
        };
        windows.retain(|window| !window.is_empty());
        windows
    }

    /// Found from the last to the first, since a cron is searched backwards.
    fn cron_windows(&self, cron: &Cron, duration: i64, first: i64, last: i64) -> Vec<RangeInclusive<i64>> {
        let earliest = first - duration.min(LONGEST_PAUSE) + 1;
        let mut windows = Vec::new();
        let mut latest = last + LEAD_SECONDS - 1;
        while let Some(start) = cron.last_start(earliest, latest, &self.zone) {
            let opens = start - LEAD_SECONDS + 1;
            windows.push(opens.max(first)..=(start + duration - 1).min(last));
            if opens <= first {
                break;
            }
            latest = start - 1;
        }
        windows.reverse();
        windows
    }

    fn cron(&self) -> Option<&Cron> {
        if let Period::Cron(cron) = &self.period.as_ref()?.value { Some(cron) } else { None }
    }

    /// The start for which it is active at `second`, if that is still to come.
    pub fn early_start(&self, second: i64) -> Option<Timestamp> {
        let cron = self.cron()?;
        let duration = self.duration.as_ref()?.value.ceil() as i64;
        let is_running = cron.last_start(second - duration.min(LONGEST_PAUSE) + 1, second, &self.zone).is_some();
        if is_running {
            return None;
        }
        Timestamp::from_second(cron.last_start(second + 1, second + LEAD_SECONDS - 1, &self.zone)?).ok()
    }

    /// The first start within a year that a change of the clock skips. One of an hourly cron is not missed.
    pub fn skipped_start(&self, now: Timestamp) -> Option<DateTime> {
        let cron = self.cron()?;
        let from = self.start.map_or(now, |start| start.max(now));
        let until = self.end.as_ref().map_or(i64::MAX, |end| end.value.as_second()).min(from.as_second() + YEAR);
        let changes = self.zone.following(from).take_while(|change| change.timestamp().as_second() <= until);
        let mut skipped = changes.flat_map(|change| {
            let at = change.timestamp();
            let before = self.zone.to_offset(at.saturating_sub(SignedDuration::from_secs(1)).unwrap_or(at));
            let minutes = before.to_datetime(at).series(jiff::Span::new().minutes(1));
            minutes.take_while(move |&time| time < change.offset().to_datetime(at))
        });
        skipped.find(|&time| cron.fires_at(time) && !cron.fires_at(time.saturating_add(SignedDuration::from_hours(1))))
    }
}
