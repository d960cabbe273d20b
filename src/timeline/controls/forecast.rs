//! The input's CSVs, with each column's curve and the load that is made of it.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::arrivals::Rate;
use super::item::ScenarioItem;
use crate::agones::allocation::Matchmaking;
use crate::answer::Change;
use crate::base::words::{self, number};
use crate::base::{Location, apply, exchanged};
use crate::diagnostic::Diagnostic;
use crate::forecast::{ForecastColumn, Sheet, WantedColumn};
use crate::limits;
use crate::store::Store;
use crate::timeline::schema::{ARRIVALS, LOADS, TIMELINE};
use crate::timeline::setup::forecasts::{clock, sheets_named};
use crate::timeline::what_if::{TimelineSettings, Unit};

const SHEETS: usize = 8;
/// Each point of a curve is the highest value of its stretch, so that no spike is lost.
const POINTS: usize = 160;

#[apply(exchanged)]
pub struct ForecastForm {
    pub sheets: Vec<SheetForm>,
    /// The names by which a load can mean each pasted request.
    pub requests: Vec<String>,
    /// Whether the timeline has `arrivals`, whose place a load takes.
    pub has_arrivals: bool,
}

#[apply(exchanged)]
pub struct SheetForm {
    pub name: String,
    /// Its first time and its last, in UTC, and the seconds between them.
    pub span: Option<([String; 2], f64)>,
    pub columns: Vec<ColumnForm>,
    /// Those past the limit on loads.
    pub other_columns: usize,
    pub problem: Option<Problem>,
}

#[apply(exchanged)]
pub struct Problem {
    pub message: String,
    pub location: Location,
}

#[apply(exchanged)]
pub struct ColumnForm {
    pub name: String,
    pub curve: Vec<f32>,
    pub problem: Option<Problem>,
    pub load: Option<ScenarioItem<ColumnUsage>>,
    /// The one request whose name its header holds.
    pub suggested: Option<String>,
}

/// How a load uses a column.
#[apply(exchanged)]
pub struct ColumnUsage {
    pub request: String,
    pub unit: Unit,
    pub players_per_request: f64,
}

impl ForecastForm {
    pub(in crate::timeline) fn of(store: &Store, settings: Option<&TimelineSettings>) -> Self {
        let all = Matchmaking::requests(store);
        let name = |at: usize| {
            let is_shared = all.iter().filter(|other| other.id.name == all[at].id.name).count() > 1;
            if is_shared { all[at].id.qualified_name() } else { all[at].id.name.clone() }
        };
        let requests = (0..all.len()).map(name).unique().collect_vec();
        let sheets = store.all::<Sheet>();
        Self {
            sheets: sheets
                .iter()
                .take(SHEETS)
                .map(|sheet| SheetForm::of(sheet, &sheets, settings, &requests))
                .collect(),
            requests,
            has_arrivals: settings.is_some_and(|settings| settings.arrivals.written_points > 0),
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = &ColumnForm> {
        self.sheets.iter().flat_map(|sheet| &sheet.columns)
    }

    pub fn summary(&self) -> String {
        let (all, used) = (self.columns().count(), self.columns().filter(|own| own.load.is_some()).count());
        match used {
            0 if all == 0 => "The forecast has no column that can be read.".to_owned(),
            0 => format!("The forecast has {}. Give a column its request, to play it.", words::count(all, "column")),
            _ => format!("The timeline plays {} of the forecast's {}.", number(used), words::count(all, "column")),
        }
    }

    /// The players in a match of the first load that counts players.
    pub fn usual_players(&self) -> usize {
        let mut usages = self.columns().filter_map(|own| Some(&own.load.as_ref()?.value));
        usages.find(|own| own.unit == Unit::Players).map_or(1, |own| own.players_per_request.ceil() as usize)
    }

    /// Adds a load for each column whose header names a request, unless that request has a column or two would suit it.
    pub fn add_suggested(&self, players: usize) -> Vec<Change> {
        let is_meant = |own: &&ColumnForm, request: &String| {
            own.load.as_ref().map(|load| &load.value.request).or(own.suggested.as_ref()) == Some(request)
        };
        let each = self.sheets.iter().flat_map(|sheet| sheet.columns.iter().map(move |column| (sheet, column)));
        let loads = each.filter(|(_, column)| column.load.is_none()).filter_map(|(sheet, column)| {
            let request = column.suggested.as_ref()?;
            let is_alone = self.columns().filter(|own| is_meant(own, request)).count() == 1;
            is_alone.then(|| self.add_load(sheet, &column.name, request, players))
        });
        loads.flatten().collect()
    }

    /// Adds a load for a column. Its unit is that of a load of the same sheet, if there is one.
    pub fn add_load(&self, sheet: &SheetForm, column: &str, request: &str, players: usize) -> Vec<Change> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Csv<'a> {
            file: &'a str,
            column: &'a str,
            unit: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            players_per_request: Option<Rate>,
        }
        #[derive(Serialize)]
        struct CsvLoad<'a> {
            request: &'a str,
            csv: Csv<'a>,
        }
        let unit =
            sheet.columns.iter().find_map(|own| Some(own.load.as_ref()?.value.unit)).unwrap_or(guess_unit(column));
        let players_per_request = (unit == Unit::Players).then_some(Rate::Whole(players as i64));
        let load =
            CsvLoad { request, csv: Csv { file: &sheet.name, column, unit: unit.as_str(), players_per_request } };
        vec![Change::include(&[TIMELINE.key, LOADS.key], &load), Change::remove(&[TIMELINE.key, ARRIVALS.key])]
    }
}

impl ScenarioItem<ColumnUsage> {
    pub fn set_unit(&self, unit: Unit) -> Vec<Change> {
        let players = (unit != Unit::Players).then(|| self.remove(Some("csv.playersPerRequest")));
        players.into_iter().chain([self.set("csv.unit", &unit.as_str())]).collect()
    }
}

fn words_of(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn guess_unit(header: &str) -> Unit {
    let has = |known: [&str; 3]| words_of(header).iter().any(|word| known.contains(&&**word));
    let units = [
        (["rps", "second", "sec"], Unit::PerSecond),
        (["rpm", "minute", "min"], Unit::PerMinute),
        (["rph", "hour", "hourly"], Unit::PerHour),
    ];
    units.into_iter().find(|&(words, _)| has(words)).map_or(Unit::Players, |(_, unit)| unit)
}

impl SheetForm {
    fn of(sheet: &Sheet, sheets: &[&Sheet], settings: Option<&TimelineSettings>, requests: &[String]) -> Self {
        let problem = |finding: &Diagnostic| Problem { message: finding.message.clone(), location: finding.location() };
        let name = sheet.name().to_owned();
        let layout = match sheet.layout() {
            Ok(layout) => layout,
            Err(error) => {
                return Self {
                    name,
                    span: None,
                    columns: Vec::new(),
                    other_columns: 0,
                    problem: Some(problem(&error)),
                };
            }
        };
        let load_of = |header: &str| {
            settings.into_iter().flat_map(TimelineSettings::each_load).find_map(|load| {
                let csv = load.csv.as_ref().filter(|csv| csv.column.value.trim() == header)?;
                let meant = sheets_named(sheets, &csv.file.value, &load.site.owner.source.name);
                let usage = ColumnUsage {
                    request: load.request.value.clone(),
                    unit: csv.unit,
                    players_per_request: csv.players_per_request,
                };
                meant.iter().any(|own| std::ptr::eq(*own, sheet)).then(|| ScenarioItem::at(&load.site, usage))
            })
        };
        let shown = layout
            .value_columns()
            .take(limits::TIMELINE_LOADS)
            .map(|(at, header)| (at, header, load_of(header)))
            .collect_vec();
        let wanted = |(column, header, load): &(usize, &str, Option<ScenarioItem<ColumnUsage>>)| WantedColumn {
            column: *column,
            counted: load.as_ref().map_or(guess_unit(header), |load| load.value.unit).counted(),
        };
        let read = sheet.columns(&shown.iter().map(wanted).collect_vec());
        let span = read.iter().filter_map(|own| own.series.span()).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let column = |((_, header, load), read): ((usize, &str, _), &Arc<ForecastColumn>)| {
            let is_named = |request: &&String| words_of(request).iter().all(|word| words_of(header).contains(word));
            ColumnForm {
                name: header.to_owned(),
                curve: span
                    .filter(|_| read.series.span().is_some())
                    .map(|span| read.series.highest(span, POINTS))
                    .unwrap_or_default(),
                problem: read.faults.first().map(|fault| problem(&sheet.finding(fault))),
                load,
                suggested: requests.iter().filter(is_named).exactly_one().ok().cloned(),
            }
        };
        Self {
            name,
            span: span.map(|span| (span.map(|time| clock(time as i64)), span[1] - span[0])),
            other_columns: layout.value_columns().count() - shown.len(),
            columns: shown.into_iter().zip(&read).map(column).collect(),
            problem: None,
        }
    }
}
