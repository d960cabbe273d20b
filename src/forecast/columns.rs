//! From a CSV's rows to series. All columns that are wanted are read in one pass.

use csv::StringRecord;
use itertools::Itertools;

use super::layout::{Fault, Layout, Place};
use super::numbers::{self, Counted};
use super::readings::{Cell, Readings, Unsettled};
use super::series::Series;
use super::times::{FORMS, Time};
use crate::base::{Ordered, words};
use crate::diagnostic::Code;

/// The faults that are listed for one column. A wrong column has one in every row.
const FAULTS: usize = 5;
/// What Grafana writes where it has no value.
const GAPS: [&str; 4] = ["", "null", "undefined", "NaN"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wanted {
    pub column: usize,
    pub counted: Counted,
}

/// A cell with a fault is left out of its series.
#[derive(Debug, Default)]
pub struct Column {
    pub series: Series,
    pub faults: Vec<Fault>,
}

/// A column while its rows are read.
struct Cells<T> {
    readings: Readings<T>,
    faults: Vec<Fault>,
}

impl<T: Copy + PartialEq> Cells<T> {
    fn new() -> Self {
        Self { readings: Readings::new(), faults: Vec::new() }
    }
}

fn note(faults: &mut Vec<Fault>, place: Place, message: impl FnOnce() -> String) {
    if faults.len() < FAULTS {
        faults.push(Fault { code: Code::BadForecast, place: Some(place), message: message() });
    }
}

/// The rows that have a time.
struct Times {
    /// The byte at which each begins.
    rows: Vec<usize>,
    cells: Cells<i64>,
    assumes_utc: bool,
}

impl Times {
    /// Whether the row has a time, and no more cells than the header.
    fn add(&mut self, row: &StringRecord, start: usize, layout: &Layout) -> bool {
        let place = Place { row: start, column: layout.time_column };
        let cell = row.get(place.column).unwrap_or_default().trim();
        let columns = layout.header.len();
        if row.iter().skip(columns).any(|cell| !cell.trim().is_empty()) {
            let delimiter = words::code(&char::from(layout.delimiter).to_string());
            let message =
                || format!("This row has more cells than the header. Quote a number that holds a {delimiter}.");
            note(&mut self.cells.faults, Place { column: columns, ..place }, message);
            return false;
        }
        let Some(time) = Time::read(cell) else {
            note(&mut self.cells.faults, place, || format!("{} is no time. Write it as {FORMS}.", words::code(cell)));
            return false;
        };
        self.rows.push(start);
        self.assumes_utc |= !time.has_zone;
        self.cells.readings.push(time.readings, 0, place, cell);
        true
    }
}

fn add_number(cells: &mut Cells<f32>, cell: &str, place: Place) {
    let readings = numbers::readings(cell);
    if readings == [None; 2] && !GAPS.contains(&cell) {
        note(&mut cells.faults, place, || format!("{} is not a number from 0 up.", words::code(cell)));
    }
    cells.readings.push(readings, f32::NAN, place, cell);
}

/// `ways` completes "`01/02/2027` could …".
fn unsettled(problem: Unsettled, ways: &str, cure: &str) -> Fault {
    let (Cell { place, .. }, message) = match &problem {
        Unsettled::Ambiguous(cell) => {
            (cell, format!("{} could {ways}, and no row tells which.", words::code(&cell.text)))
        }
        Unsettled::Mixed([first, second]) => {
            (second, format!("{} is not written as {} above is.", words::code(&second.text), words::code(&first.text)))
        }
    };
    Fault { code: Code::BadForecast, place: Some(*place), message: format!("{message} {cure}") }
}

/// The stretches without a value that are too long to bridge in silence: many empty cells, or rows that lie far apart.
fn long_gaps(times: &[f64], points: &[(f64, f32)]) -> Vec<[f64; 2]> {
    const EMPTY_CELLS: usize = 4;
    const HALF_HOUR: f64 = 30.0 * 60.0;
    const DAY: f64 = 24.0 * 3600.0;
    let steps = times.iter().tuple_windows().map(|(from, to)| (to - from) as i64).ordered().collect_vec();
    let usual_step = steps.get(steps.len() / 2).map_or(0.0, |&step| step as f64);
    let ends =
        times.first().copied().into_iter().chain(points.iter().map(|point| point.0)).chain(times.last().copied());
    let is_long = |&(from, to): &(f64, f64)| {
        let rows = || times.partition_point(|&time| time < to) - times.partition_point(|&time| time < from);
        (to - from > HALF_HOUR && rows() >= EMPTY_CELLS) || to - from > DAY.max(20.0 * usual_step)
    };
    ends.tuple_windows().filter(is_long).map(|(from, to)| [from, to]).collect()
}

pub fn read(text: &str, layout: &Layout, wanted: &[Wanted]) -> Vec<Column> {
    let mut times = Times { rows: Vec::new(), cells: Cells::new(), assumes_utc: false };
    let mut columns: Vec<Cells<f32>> = wanted.iter().map(|_| Cells::new()).collect();
    layout.rows(text, &mut |row, start| {
        if times.add(row, start, layout) {
            for (cells, &Wanted { column, .. }) in columns.iter_mut().zip(wanted) {
                add_number(cells, row.get(column).unwrap_or_default().trim(), Place { row: start, column });
            }
        }
    });
    let Times { rows, cells: Cells { readings, faults: mut of_times }, assumes_utc } = times;
    let milliseconds = readings.settle(|_| None).unwrap_or_else(|problem| {
        of_times.push(unsettled(problem, "have the day or the month first", "Write dates as `2027-02-01`."));
        Vec::new()
    });
    let order: Vec<usize> = (0..milliseconds.len()).ordered_by_key(|&at| milliseconds[at]).collect();
    let finish = |(Cells { readings, mut faults }, wanted): (Cells<f32>, &Wanted)| {
        let values = readings.settle(|cell| wanted.counted.usual_reading(cell, layout.delimiter));
        let values = values.unwrap_or_else(|problem| {
            faults.push(unsettled(problem, "set off thousands or decimals", "Write numbers as `12459` or `12.5`."));
            Vec::new()
        });
        let mut points: Vec<(f64, f32)> = Vec::new();
        for &at in order.iter().filter(|&&at| values.get(at).is_some_and(|value| !value.is_nan())) {
            let point = (milliseconds[at] as f64 / 1000.0, values[at]);
            match points.last() {
                Some(&last) if last == point => {}
                Some(last) if last.0 == point.0 => {
                    let message = || "Another row has this time too, with another value.".to_owned();
                    note(&mut faults, Place { row: rows[at], column: layout.time_column }, message);
                }
                _ => points.push(point),
            }
        }
        let gaps = long_gaps(&order.iter().map(|&at| milliseconds[at] as f64 / 1000.0).collect_vec(), &points);
        Column { series: Series { points, assumes_utc, gaps }, faults: [of_times.clone(), faults].concat() }
    };
    columns.into_iter().zip(wanted).map(finish).collect()
}
