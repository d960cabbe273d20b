//! How a CSV is laid out: what stands between its cells, where its header is, and which column has the times.

use csv::{Position, Reader, ReaderBuilder, StringRecord};
use itertools::Itertools;

use super::times::{FORMS, Time};
use crate::base::{Ordered, words};
use crate::diagnostic::Code;
use crate::limits;

/// The header must be among this many rows, and the dialect is told from them.
const HEAD_ROWS: usize = 40;
const HEAD_BYTES: usize = 1 << 18;

#[derive(Debug)]
pub struct CsvLayout {
    pub delimiter: u8,
    pub header: Vec<String>,
    pub time_column: usize,
    /// The cells of its shortest row. Some programs end each row but the header with a delimiter.
    row_length: usize,
    /// The cells up to the last that most rows fill.
    filled_length: usize,
    /// The byte at which the header begins.
    header_offset: usize,
}

/// Where a cell is.
#[derive(Clone, Copy, Debug, Default)]
pub struct CellPlace {
    /// The byte at which its row begins.
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Debug)]
pub struct CsvError {
    pub code: Code,
    /// None for the whole table.
    pub place: Option<CellPlace>,
    pub message: String,
}

impl CsvError {
    fn of_table(code: Code, message: String) -> Self {
        Self { code, place: None, message }
    }
}

pub fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn offset(row: &StringRecord) -> usize {
    row.position().map_or(0, Position::byte) as usize
}

fn filled_cells(row: &StringRecord) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

fn has_time(row: &StringRecord, column: usize) -> bool {
    row.get(column).is_some_and(|cell| Time::read(cell.trim()).is_some())
}

impl CsvLayout {
    pub fn of(text: &str) -> Result<Self, CsvError> {
        let past = |limit: String| CsvError::of_table(Code::Limit, format!("This CSV is past the limit of {limit}."));
        if text.lines().filter(|line| !line.is_empty()).nth(limits::CSV_ROWS + HEAD_ROWS).is_some() {
            return Err(past(words::count(limits::CSV_ROWS, "row")));
        }
        let delimiter = delimiter(text);
        let rows = reader(text, delimiter).into_records().flatten();
        let head = rows.filter(|row| filled_cells(row) > 0).take(HEAD_ROWS).collect_vec();
        if head.iter().any(|row| row.len() > limits::CSV_COLUMNS) {
            return Err(past(words::count(limits::CSV_COLUMNS, "column")));
        }
        // A title may hold a time too, but not in two rows running.
        let first_times = (0..head.len()).find_map(|at| {
            let has_times = |&column: &usize| head[at..].iter().take(2).all(|row| has_time(row, column));
            Some((at, (0..head[at].len()).find(has_times)?))
        });
        let bad = |message: String| CsvError::of_table(Code::BadForecast, message);
        let (first_row, time_column) =
            first_times.ok_or_else(|| bad(format!("No column has times. Write each with its date, as {FORMS}.")))?;
        let is_header = |row: &&StringRecord| {
            filled_cells(row) > usize::from(row.get(time_column).is_some_and(|cell| !cell.trim().is_empty()))
                && !row.get(time_column).unwrap_or_default().starts_with(|c: char| c.is_ascii_digit())
        };
        let header = head[..first_row].iter().rfind(is_header);
        let header = header.ok_or_else(|| bad("No row above the times names the columns.".to_owned()))?;
        let up_to_last =
            |row: &StringRecord| row.iter().positions(|cell| !cell.trim().is_empty()).last().map_or(0, |at| at + 1);
        let filled = head[first_row..].iter().map(up_to_last).ordered().collect_vec();
        Ok(Self {
            filled_length: filled[(filled.len() - 1) / 2].min(header.len()),
            delimiter,
            header: header.iter().map(|name| name.trim().to_owned()).collect(),
            time_column,
            row_length: head[first_row..].iter().map(StringRecord::len).min().unwrap_or(0),
            header_offset: offset(header),
        })
    }

    /// Shows `visit` each row below the header that has something in it, with the byte at which it begins.
    pub fn rows(&self, text: &str, visit: &mut dyn FnMut(&StringRecord, usize)) {
        let mut reader = reader(&text[self.header_offset..], self.delimiter);
        let mut row = StringRecord::new();
        // The text is UTF-8 and its rows may differ in length, so nothing can fail.
        _ = reader.read_record(&mut row);
        while reader.read_record(&mut row).unwrap_or(false) {
            if row.iter().any(|cell| !cell.trim().is_empty()) {
                visit(&row, self.header_offset + offset(&row));
            }
        }
    }

    /// Whether the row has cells that no column is for. Empty ones count only if a number seems to have been split.
    pub fn has_surplus(&self, row: &StringRecord) -> bool {
        let is_whole = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        let is_split = |(first, second): (&str, &str)| {
            let is_one_number = is_whole(first.trim_start()) && second.starts_with(|c: char| c.is_ascii_digit());
            let has_leading_zero = second.len() > 1 && is_whole(second) && second.starts_with('0');
            is_one_number && (row.len() > self.row_length || has_leading_zero)
        };
        row.len() > self.header.len()
            && (row.iter().skip(self.header.len()).any(|cell| !cell.trim().is_empty())
                || (self.delimiter == b',' && row.iter().tuple_windows().any(is_split)))
    }

    /// Whether a cell is missing, which could be any one.
    pub fn is_cut_short(&self, row: &StringRecord) -> bool {
        row.len() < self.filled_length
    }

    /// The columns that a load could name, with their places.
    pub fn value_columns(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        let named = self.header.iter().map(String::as_str).enumerate();
        named.filter(|&(at, name)| at != self.time_column && !name.is_empty())
    }
}

/// Excel's `sep=` line says it outright.
fn delimiter(text: &str) -> u8 {
    if let Some(stated) = text.trim_start_matches('"').strip_prefix("sep=").and_then(|rest| rest.bytes().next()) {
        return stated;
    }
    let head = &text.as_bytes()[..text.len().min(HEAD_BYTES)];
    let sniffed = csv_nose::Sniffer::new().sample_size(csv_nose::SampleSize::Records(HEAD_ROWS)).sniff_bytes(head);
    sniffed.map_or(b',', |metadata| metadata.dialect.delimiter)
}
