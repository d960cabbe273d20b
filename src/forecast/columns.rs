//! From a CSV's rows to series. All columns that are wanted are read in one pass.

use csv::StringRecord;
use itertools::Itertools;

use super::layout::{CellPlace, CsvError, CsvLayout};
use super::numbers::{self, ColumnUnit};
use super::readings::{AmbiguousNumbers, CsvCell, Readings};
use super::series::Series;
use super::times::{FORMS, Time};
use crate::base::{Ordered, words};
use crate::diagnostic::Code;

/// The faults that are listed for one column. A wrong column has one in every row.
const FAULTS: usize = 5;
/// What Grafana writes where it has no value.
const GAPS: [&str; 4] = ["", "null", "undefined", "NaN"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WantedColumn {
    pub column: usize,
    pub counted: ColumnUnit,
}

/// A cell with a fault is left out of its series.
#[derive(Debug, Default)]
pub struct ForecastColumn {
    pub series: Series,
    pub faults: Vec<CsvError>,
}

/// A column of numbers, while its rows are read.
#[derive(Default)]
struct Numbers {
    readings: Readings<f32>,
    /// With a decimal point, and with a decimal comma.
    decimals: [Decimals; 2],
    faults: Vec<CsvError>,
}

/// No one format writes both `4.000` for 4 and `800.5`, so beside the second, the first may well be thousands.
#[derive(Default)]
struct Decimals {
    padded: Option<CsvCell>,
    trimmed: Option<CsvCell>,
}

fn note(faults: &mut Vec<CsvError>, place: CellPlace, message: impl FnOnce() -> String) {
    if faults.len() < FAULTS {
        faults.push(CsvError { code: Code::BadForecast, place: Some(place), message: message() });
    }
}

/// The rows that have a time.
#[derive(Default)]
struct Times {
    /// The byte at which each begins.
    rows: Vec<usize>,
    readings: Readings<i64>,
    faults: Vec<CsvError>,
    assumes_utc: bool,
}

impl Times {
    /// Whether the row has a time, and a cell for each column.
    fn add(&mut self, row: &StringRecord, start: usize, layout: &CsvLayout) -> bool {
        let place = CellPlace { row: start, column: layout.time_column };
        let cell = row.get(place.column).unwrap_or_default().trim();
        let columns = layout.header.len();
        if layout.has_surplus(row) {
            let delimiter = words::code(&char::from(layout.delimiter).to_string());
            let message =
                || format!("This row has more cells than the header. Quote a number that holds a {delimiter}.");
            note(&mut self.faults, CellPlace { column: columns, ..place }, message);
            return false;
        }
        let Some(time) = Time::read(cell) else {
            note(&mut self.faults, place, || format!("{} is no time. Write it as {FORMS}.", words::code(cell)));
            return false;
        };
        if layout.is_cut_short(row) {
            let message =
                || "This row has fewer cells than the others. Write an empty one for what it lacks.".to_owned();
            note(&mut self.faults, place, message);
            return false;
        }
        self.rows.push(start);
        self.assumes_utc |= !time.has_zone;
        self.readings.push(time.readings, 0, place, cell);
        true
    }
}

impl Numbers {
    fn add(&mut self, cell: &str, place: CellPlace) {
        let readings = numbers::readings(cell);
        if readings == [None; 2] && !GAPS.contains(&cell) {
            note(&mut self.faults, place, || format!("{} is not a number from 0 up.", words::code(cell)));
        }
        self.readings.push(readings, f32::NAN, place, cell);
        if readings[0] == readings[1] {
            return;
        }
        for (decimals, mark) in self.decimals.iter_mut().zip(['.', ',']) {
            let Some((_, fraction)) = cell.split_once(mark) else { continue };
            let example = match fraction.bytes().take_while(u8::is_ascii_digit).count() {
                3 if fraction.ends_with('0') && readings.iter().all(Option::is_some) => &mut decimals.padded,
                3 => continue,
                _ => &mut decimals.trimmed,
            };
            example.get_or_insert_with(|| CsvCell { place, text: cell.to_owned() });
        }
    }

    fn settle(self, counted: ColumnUnit, delimiter: u8) -> (Vec<f32>, Vec<CsvError>) {
        let Self { readings, decimals, mut faults } = self;
        let values = match decimals.into_iter().find_map(|own| own.padded.zip(own.trimmed)) {
            Some((padded, trimmed)) => Err(AmbiguousNumbers::mixed(padded, trimmed)),
            None => readings.settle(|cell| counted.usual_reading(cell, delimiter)),
        };
        let values = values.unwrap_or_else(|problem| {
            faults.push(unsettled(problem, "set off thousands or decimals", "Write numbers as `12459` or `12.5`."));
            Vec::new()
        });
        (values, faults)
    }
}

/// `ways` completes "`01/02/2027` could …".
fn unsettled(problem: AmbiguousNumbers, ways: &str, cure: &str) -> CsvError {
    let (CsvCell { place, .. }, message) = match &problem {
        AmbiguousNumbers::Ambiguous(cell) => {
            (cell, format!("{} could {ways}, and no row tells which.", words::code(&cell.text)))
        }
        AmbiguousNumbers::Mixed([first, second]) => {
            (second, format!("{} is not written as {} above is.", words::code(&second.text), words::code(&first.text)))
        }
    };
    CsvError { code: Code::BadForecast, place: Some(*place), message: format!("{message} {cure}") }
}

/// A stretch without a value is too long to bridge in silence from this many rows, and only past half an hour.
const GAP_ROWS: usize = 4;
const SHORT_GAP: f64 = 30.0 * 60.0;

/// The most seconds between two rows that are no gap. A table that is typed by hand has only its curve's corners.
fn longest_step(times: &[f64]) -> f64 {
    const DAY: f64 = 24.0 * 3600.0;
    let steps = times.iter().tuple_windows().map(|(from, to)| (to - from).round() as i64).ordered().collect_vec();
    let Some(&usual) = steps.get(steps.len() / 2) else { return DAY };
    let is_regular = 3 * steps.iter().filter(|&&step| step == usual).count() >= 2 * steps.len();
    if is_regular { SHORT_GAP.max(GAP_ROWS as f64 * usual as f64) } else { DAY.max(20.0 * usual as f64) }
}

/// Where many cells are empty, or many rows are missing.
fn long_gaps(times: &[f64], longest_step: f64, points: &[(f64, f32)]) -> Vec<[f64; 2]> {
    let ends =
        times.first().copied().into_iter().chain(points.iter().map(|point| point.0)).chain(times.last().copied());
    let is_long = |&(from, to): &(f64, f64)| {
        let rows = || times.partition_point(|&time| time < to) - times.partition_point(|&time| time < from);
        (to - from > SHORT_GAP && rows() >= GAP_ROWS) || to - from > longest_step
    };
    ends.tuple_windows().filter(is_long).map(|(from, to)| [from, to]).collect()
}

pub fn read(text: &str, layout: &CsvLayout, wanted: &[WantedColumn]) -> Vec<ForecastColumn> {
    let mut times = Times::default();
    let mut columns: Vec<Numbers> = wanted.iter().map(|_| Numbers::default()).collect();
    layout.rows(text, &mut |row, start| {
        if times.add(row, start, layout) {
            for (numbers, &WantedColumn { column, .. }) in columns.iter_mut().zip(wanted) {
                numbers.add(row.get(column).unwrap_or_default().trim(), CellPlace { row: start, column });
            }
        }
    });
    let Times { rows, readings, faults: mut of_times, assumes_utc } = times;
    let milliseconds = readings.settle(|_| None).unwrap_or_else(|problem| {
        of_times.push(unsettled(problem, "have the day or the month first", "Write dates as `2027-02-01`."));
        Vec::new()
    });
    let order: Vec<usize> = (0..milliseconds.len()).ordered_by_key(|&at| milliseconds[at]).collect();
    let seconds = order.iter().map(|&at| milliseconds[at] as f64 / 1000.0).collect_vec();
    let longest_step = longest_step(&seconds);
    let finish = |(numbers, wanted): (Numbers, &WantedColumn)| {
        let (values, mut faults) = numbers.settle(wanted.counted, layout.delimiter);
        let mut points: Vec<(f64, f32)> = Vec::new();
        for &at in order.iter().filter(|&&at| values.get(at).is_some_and(|value| !value.is_nan())) {
            let point = (milliseconds[at] as f64 / 1000.0, values[at]);
            match points.last() {
                Some(&last) if last == point => {}
                Some(last) if last.0 == point.0 => {
                    let message = || {
                        "Another row has this time too, with another value. \
                        One column must hold both the date and the time of day."
                            .to_owned()
                    };
                    note(&mut faults, CellPlace { row: rows[at], column: layout.time_column }, message);
                }
                _ => points.push(point),
            }
        }
        let gaps = long_gaps(&seconds, longest_step, &points);
        ForecastColumn { series: Series { points, assumes_utc, gaps }, faults: [of_times.clone(), faults].concat() }
    };
    columns.into_iter().zip(wanted).map(finish).collect()
}
