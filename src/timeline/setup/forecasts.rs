//! The loads that come from a CSV: their series, the stretch of them that is played, and their rates.

use std::sync::Arc;

use itertools::Itertools;
use jiff::Timestamp;

use crate::answer::{Direction, Doubt};
use crate::base::source::Site;
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::forecast::{ForecastColumn, Series, Sheet, WantedColumn};
use crate::limits::TIMELINE_SECONDS;
use crate::store::Store;
use crate::timeline::load::{Load, Point};
use crate::timeline::what_if::{TimelineSettings, Unit, WrittenCsv, WrittenLoad};

const USUAL_DURATION: u32 = 30 * 60;
/// A forecast's rate is its mean over this many seconds at a time.
const STEP: u32 = 10;
/// The moments that are compared to find the busiest.
const MOMENTS: u32 = 20_000;

pub struct Forecasts<'a> {
    /// One for each of the Scenario's loads. None for one without a CSV, or whose CSV gives no values.
    pub curves: Vec<Option<Curve<'a>>>,
    /// In seconds since 1970.
    pub start: i64,
    pub duration: u32,
    /// Which stretch is played, in a sentence or two.
    pub note: Option<String>,
    pub doubt: Option<Doubt>,
}

pub struct Curve<'a> {
    csv: &'a WrittenCsv,
    column: Arc<ForecastColumn>,
    /// A match's mean length, in seconds.
    mean: f64,
}

/// The sheets that `name` could mean. A path's last steps will do, and one beside the Scenario comes first.
pub fn sheets_named<'s>(sheets: &[&'s Sheet], name: &str, scenario_file: &str) -> Vec<&'s Sheet> {
    let steps = |path: &str| -> Vec<String> {
        path.split(['/', '\\']).filter(|step| !matches!(*step, "." | "..")).map(str::to_owned).collect()
    };
    let (wanted, mut beside) = (steps(name), steps(scenario_file));
    beside.pop();
    beside.extend(wanted.clone());
    // The page knows a dropped file by its name alone.
    let tests: [&dyn Fn(Vec<String>) -> bool; 3] =
        [&|own| own == beside, &|own| own == wanted, &|own| own.ends_with(&wanted) || wanted.ends_with(&own)];
    let found = tests.iter().map(|test| sheets.iter().copied().filter(|sheet| test(steps(sheet.name()))).collect_vec());
    found.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

fn locate<'s>(csv: &WrittenCsv, sheets: &[&'s Sheet]) -> Result<(&'s Sheet, WantedColumn), Box<Diagnostic>> {
    let WrittenCsv { file, column, unit, .. } = csv;
    let bad = |site: &Site, message: String, cure: &str| {
        Box::new(Diagnostic { cure: cure.to_owned(), ..Diagnostic::new(Code::BadForecast, site, message) })
    };
    let sheet = match sheets_named(sheets, &file.value, &file.site.owner.source.name)[..] {
        [sheet] => sheet,
        [] => {
            let hint = words::suggestion(&file.value, sheets.iter().map(|sheet| sheet.name()));
            let message = format!("The input has no CSV {}.{hint}", words::code(&file.value));
            return Err(bad(&file.site, message, "Name it on the command line too, or drop it on the page."));
        }
        ref several => {
            let names = words::or(several.iter().map(|sheet| words::code(sheet.name())));
            return Err(bad(&file.site, format!("This could be {names}."), "Write more of its path."));
        }
    };
    let columns = sheet.layout()?.value_columns();
    let [sheet_name, name] = [sheet.name(), &column.value].map(words::code);
    let message = match columns.clone().filter(|&(_, name)| name == column.value.trim()).collect_vec()[..] {
        [(column, _)] => return Ok((sheet, WantedColumn { column, counted: unit.counted() })),
        [] => {
            format!("{sheet_name} has no column {name}. It has {}.", words::and(columns.map(|own| words::code(own.1))))
        }
        _ => format!("{sheet_name} has several columns {name}."),
    };
    Err(bad(&column.site, message, "Write a header that the file has once."))
}

impl<'a> Forecasts<'a> {
    /// `now` is the Scenario's `start`, or else the clock.
    pub fn new(store: &Store, settings: &'a TimelineSettings, now: i64, findings: &mut Findings) -> Self {
        let sheets = store.all::<Sheet>();
        let find = |load: &WrittenLoad| locate(load.csv.as_ref()?, &sheets).map_err(|error| findings.push(*error)).ok();
        let located = settings.each_load().map(find).collect_vec();
        for &sheet in &sheets {
            let own = located.iter().flatten().filter(|(other, _)| std::ptr::eq(*other, sheet));
            sheet.columns(&own.map(|&(_, wanted)| wanted).collect_vec());
        }
        let curve = |(load, located): (&'a WrittenLoad, Option<(&Sheet, WantedColumn)>)| {
            let ((sheet, wanted), csv) = located.zip(load.csv.as_ref())?;
            let column = sheet.columns(&[wanted]).pop()?;
            column.faults.iter().for_each(|fault| findings.push(sheet.finding(fault)));
            let has_stretch = column.series.span().is_some_and(|[first, last]| last > first);
            if !has_stretch && column.faults.is_empty() {
                findings.add(Code::BadForecast, &csv.column.site, "This column needs values at two times or more.");
            }
            let mean = load.match_length.unwrap_or(settings.match_length).mean.into();
            has_stretch.then_some(Curve { csv, column, mean })
        };
        let curves = settings.each_load().zip(located).map(curve).collect();
        let duration = settings.duration.unwrap_or(USUAL_DURATION);
        let mut forecasts = Self { curves, start: now, duration, note: None, doubt: None };
        forecasts.choose_stretch(settings);
        forecasts
    }

    fn choose_stretch(&mut self, settings: &TimelineSettings) {
        let curves = self.curves.iter().flatten().collect_vec();
        let ends = curves.iter().filter_map(|curve| curve.series().span()).flatten();
        let Some((first, last)) = ends.map(|end| end.round() as i64).minmax().into_option() else { return };
        let busiest = busiest(&curves, first, last);
        let rest = last - if settings.has_start { self.start } else { first };
        let is_cut = rest > TIMELINE_SECONDS.into();
        let whole = if rest > 0 { rest.min(TIMELINE_SECONDS.into()) as u32 } else { USUAL_DURATION };
        self.duration = settings.duration.unwrap_or(whole);
        let length = i64::from(self.duration);
        if !settings.has_start {
            let around = first + (busiest - length / 2 - first) / 3600 * 3600;
            let holds_peak = |&start: &i64| busiest <= start + length;
            let start = Some(around).filter(holds_peak).unwrap_or(busiest - length / 2);
            self.start = if is_cut { start.clamp(first, (last - length).max(first)) } else { first };
        }
        let (start, end) = (self.start, self.start + length);

        let which = match (start <= first && end >= last, is_cut && !settings.has_start) {
            (true, _) => "the whole forecast".to_owned(),
            (false, true) => format!("the forecast's busiest {}", words::duration(self.duration)),
            (false, false) => "a part of the forecast".to_owned(),
        };
        let zone = curves.iter().any(|curve| curve.series().assumes_utc);
        let zone = if zone { " Its times have no zone, and are taken to be UTC." } else { "" };
        self.note = Some(format!("It plays {which}, from {} to {} UTC.{zone}", clock(start), clock(end)));

        // A spreadsheet's last row stands for the time up to the next one that it would have had.
        let lacks_rows = |curve: &&&Curve| {
            let (slack, span) = (curve.series().spacing(), curve.series().span().unwrap_or_default());
            span[0] - slack > start as f64 || span[1] + slack < end as f64
        };
        let is_peak_chosen_away = settings.has_start && settings.duration.is_some();
        let doubt = |site: &Site, text: String| Doubt::new(Code::ForecastNotCovered, Direction::Worse, site, text);
        self.doubt = match curves.iter().find(lacks_rows) {
            Some(Curve { csv: WrittenCsv { column, .. }, .. }) => {
                let text = format!("{} has no values for a part of the timeline", words::code(&column.value));
                Some(Doubt { could_be: Direction::Either, ..doubt(&column.site, text) })
            }
            None if busiest > end && !is_peak_chosen_away => {
                Some(doubt(&settings.site, format!("it ends before the forecast's peak, at {} UTC", clock(busiest))))
            }
            None => curves.iter().find_map(|curve| {
                let is_played = |gap: &&[f64; 2]| gap[0] <= end as f64 && gap[1] >= start as f64;
                let [from, to] = curve.series().gaps.iter().find(is_played)?.map(|time| clock(time as i64));
                let text =
                    format!("{} has no values between {from} and {to} UTC", words::code(&curve.csv.column.value));
                Some(Doubt { could_be: Direction::Either, ..doubt(&curve.csv.column.site, text) })
            }),
        };
    }
}

/// The first moment with the most matches.
fn busiest(curves: &[&Curve], first: i64, last: i64) -> i64 {
    let evenly = (0..=MOMENTS).map(|step| first as f64 + (last - first) as f64 * f64::from(step) / f64::from(MOMENTS));
    let peaks = curves.iter().filter_map(|curve| Some(curve.series().peak()?.0));
    let with_matches = |time: f64| (curves.iter().map(|curve| curve.matches_at(time)).sum::<f64>(), time);
    let busiest = peaks.chain(evenly).map(with_matches).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));
    busiest.map_or(first, |(_, time)| time.round() as i64)
}

/// "2027-01-15 18:00".
pub fn clock(second: i64) -> String {
    format!("{:.16}", Timestamp::from_second(second).unwrap_or_default().to_string().replace('T', " "))
}

impl Curve<'_> {
    pub fn series(&self) -> &Series {
        &self.column.series
    }

    /// What one unit of its column is in requests a second, if it holds for long.
    fn per_second(&self) -> f64 {
        match self.csv.unit {
            Unit::Players => 1.0 / self.csv.players_per_request / self.mean,
            Unit::PerSecond => 1.0,
            Unit::PerMinute => 1.0 / 60.0,
            Unit::PerHour => 1.0 / 3600.0,
        }
    }

    pub fn matches_at(&self, time: f64) -> f64 {
        self.series().at(time) * self.per_second() * self.mean
    }

    /// For players, the rate at which running matches follow the curve.
    pub fn load(&self, start: i64, duration: u32) -> Load {
        let point = |at: u32| {
            let [from, to] = [at, (at + STEP).min(duration)].map(|second| (start + i64::from(second)) as f64);
            let growth = match self.csv.unit {
                Unit::Players => (self.matches_at(to) - self.matches_at(from)) / (to - from),
                _ => 0.0,
            };
            Point { at, per_minute: 60.0 * (self.series().mean(from, to) * self.per_second() + growth).max(0.0) }
        };
        Load::new((0..duration).step_by(STEP as usize).map(point).collect())
    }
}
