//! One CSV of the input: a file of its own, or the text in a Forecast. It keeps what has been read of it.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;

use super::columns::{self, ForecastColumn, WantedColumn};
use super::layout::{self, CellPlace, CsvError, CsvLayout};
use crate::base::source::{Identity, Site, Source, Span};
use crate::base::{json, words};
use crate::diagnostic::{Diagnostic, Findings};
use crate::manifest::emit::Syntax;
use crate::manifest::{Document, Keys, Shape, optional, required};
use crate::store::Parts;

pub const KIND: &str = "Forecast";
const BYTE_ORDER_MARK: char = '\u{feff}';

const METADATA: Shape =
    Shape::Object(Keys::Open, &[required("name", &Shape::Text).about("What a load calls it in `file`.")]);
pub const SHAPE: Shape = Shape::Partial(
    Keys::Closed,
    &[required("csv", &Shape::Text).about("The text of a CSV file."), optional("metadata", &METADATA)],
    "apiVersion kind",
);

#[derive(Debug)]
pub struct Sheet {
    /// A file's has the kind [`KIND`] and the file's name.
    pub id: Arc<Identity>,
    /// None for a file.
    inline: Option<String>,
    layout: OnceLock<Result<CsvLayout, CsvError>>,
    columns: Mutex<Vec<(WantedColumn, Arc<ForecastColumn>)>>,
}

/// Whether a file of this name is read as a table.
pub fn is_csv(name: &str) -> bool {
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    ["csv", "tsv"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The reader of the kind.
pub fn read(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    SHAPE.check(&document.root.surviving_errors(), findings);
    parts.add(Sheet::new(document.root.owner.clone(), Some(document.root.get("csv").string())));
}

/// The Forecast that holds a table, for where an input must be one stream of YAML.
pub fn document(name: &str, table: &str) -> String {
    let table = table.trim_start_matches(BYTE_ORDER_MARK);
    let is_unsafe = |c: char| words::is_unprintable(c) || matches!(c, BYTE_ORDER_MARK | '\u{fffe}' | '\u{ffff}');
    let csv = if table.lines().any(|line| line.contains(|c| c != '\t' && is_unsafe(c))) {
        json::escape(&json::to_string(table), is_unsafe)
    } else {
        table.lines().fold("|2".to_owned(), |block, line| block + "\n  " + line)
    };
    format!("apiVersion: allocsim/v1\nkind: {KIND}\nmetadata:\n  name: {}\ncsv: {csv}\n", Syntax::Yaml.scalar(name))
}

impl Sheet {
    fn new(id: Arc<Identity>, inline: Option<String>) -> Self {
        Self { id, inline, layout: OnceLock::new(), columns: Mutex::default() }
    }

    pub fn of_file(source: &Arc<Source>) -> Self {
        let nobody = Site::loose(source, Span::default()).owner;
        let id = Identity { kind: KIND.to_owned(), name: source.name.clone(), ..Identity::clone(&nobody) };
        Self::new(Arc::new(id), None)
    }

    pub fn name(&self) -> &str {
        &self.id.name
    }

    fn text(&self) -> &str {
        self.inline.as_ref().unwrap_or(&self.id.source.text).trim_start_matches(BYTE_ORDER_MARK)
    }

    pub fn layout(&self) -> Result<&CsvLayout, Box<Diagnostic>> {
        self.layout.get_or_init(|| CsvLayout::of(self.text())).as_ref().map_err(|fault| Box::new(self.finding(fault)))
    }

    /// One for each of `wanted`, or none if the layout has a fault.
    pub fn columns(&self, wanted: &[WantedColumn]) -> Vec<Arc<ForecastColumn>> {
        let Some(Ok(layout)) = (!wanted.is_empty()).then(|| self.layout()) else { return Vec::new() };
        let mut known = self.columns.lock().unwrap_or_else(PoisonError::into_inner);
        let missing = wanted.iter().copied().filter(|own| known.iter().all(|(other, _)| other != own)).collect_vec();
        if !missing.is_empty() {
            let read = columns::read(self.text(), layout, &missing);
            known.extend(missing.into_iter().zip(read.into_iter().map(Arc::new)));
        }
        wanted.iter().filter_map(|own| Some(known.iter().find(|(other, _)| other == own)?.1.clone())).collect()
    }

    pub fn finding(&self, CsvError { code, place, message }: &CsvError) -> Diagnostic {
        let Some((place, Ok(layout))) = place.zip(self.layout.get()) else {
            return Diagnostic::new(*code, &self.id.site(), message.clone());
        };
        let text = self.text();
        let (row, cell) = self.extents(place, layout.delimiter);
        let number = 1 + text[..row.start].matches('\n').count();
        let name = layout.header.get(place.column).filter(|name| !name.is_empty());
        let column = name.map_or_else(|| words::number(place.column + 1), |name| words::code(name));
        // A Forecast's rows stand in its document as they are, unless it is quoted.
        let source = &self.id.source.text;
        let row_start = match self.inline {
            None => Some(source.len() - text.len() + row.start),
            Some(_) => source[self.id.span.range()].find(&text[row.clone()]).map(|at| self.id.span.start() + at),
        };
        let span = row_start.map(|start| Span::new(start + cell.start, start + cell.end));
        let site = Site { span: span.unwrap_or(self.id.heading), ..self.id.site() };
        Diagnostic::new(*code, &site, format!("Row {}, column {column}: {message}", words::number(number)))
    }

    /// The bytes of the cell's line in the text, and those of the cell in that line.
    fn extents(&self, CellPlace { row, column }: CellPlace, delimiter: u8) -> (Range<usize>, Range<usize>) {
        let text = self.text();
        // The reader counts the line endings before a row to it.
        let rest = text[row..].trim_start_matches(['\r', '\n']);
        let line = rest.split(['\r', '\n']).next().unwrap_or_default();
        let cells = layout::reader(line, delimiter).into_records().flatten().next().unwrap_or_default();
        let mut found = 0..0;
        for cell in cells.iter().take(column + 1) {
            let start = line[found.end..].find(cell).map_or(found.end, |at| found.end + at);
            found = start..if line[start..].starts_with(cell) { start + cell.len() } else { start };
        }
        let start = text.len() - rest.len();
        (start..start + line.len(), found)
    }

    /// The same table with only its times and these columns, and without a title. None if its layout has a fault.
    pub fn with_only(&self, names: &[&str]) -> Option<String> {
        let layout = self.layout().ok()?;
        let wanted = layout.value_columns().filter(|(_, name)| names.contains(name)).map(|(at, _)| at);
        let kept = [layout.time_column].into_iter().chain(wanted).collect_vec();
        let stated = format!("sep={}\n", char::from(layout.delimiter)).into_bytes();
        let start = if layout.delimiter == b',' { Vec::new() } else { stated };
        let mut writer = csv::WriterBuilder::new().delimiter(layout.delimiter).flexible(true).from_writer(start);
        writer.write_record(kept.iter().map(|&at| layout.header.get(at).map_or("", String::as_str))).ok()?;
        layout.rows(self.text(), &mut |row, _| {
            // A row with too many cells or too few stays an error.
            let surplus = (layout.has_surplus(row) || layout.is_cut_short(row)).then_some("…");
            _ = writer.write_record(kept.iter().map(|&at| row.get(at).unwrap_or_default()).chain(surplus));
        });
        String::from_utf8(writer.into_inner().ok()?).ok()
    }
}
