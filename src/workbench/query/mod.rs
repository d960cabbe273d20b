//! What the page asks its worker. Detail that would make the Report grow with servers × requests is asked for here, a
//! window at a time.

mod allocation;
mod grid;
mod overflow;
mod servers;

pub use grid::{Grid, GridNode, Role, Tile};
pub use servers::{Column, ServerRow};

use super::present::{Cell, Row, Table};
use super::share::Stored;
use super::{Edit, exchanged};
use crate::agones::Metadata;
use crate::agones::sets::scaled_to;
use crate::base::{Location, apply};
use crate::diagnostic::Findings;
use crate::input::{File, World};
use crate::scenario::Scenario;
use crate::{Options, Report, kubeblocks};

/// The part of a long table to show.
#[apply(exchanged)]
#[derive(Default)]
pub struct Window {
    /// Words that a row must all contain.
    pub filter: String,
    pub offset: usize,
}

impl Window {
    pub const ROWS: usize = 12;

    /// The items in view, and how many pass the filter. `text` is what a row is searched by.
    fn cut(&self, items: impl IntoIterator<Item = usize>, text: &dyn Fn(usize) -> String) -> (Vec<usize>, usize) {
        let filter = self.filter.to_ascii_lowercase();
        let passes = |&item: &usize| {
            let text = text(item).to_ascii_lowercase();
            filter.split_ascii_whitespace().all(|word| text.contains(word))
        };
        let items: Vec<usize> = items.into_iter().filter(|item| filter.is_empty() || passes(item)).collect();
        (items.iter().copied().skip(self.start(items.len())).take(Self::ROWS).collect(), items.len())
    }

    /// The first row in view, which stays within a table that has shrunk.
    pub fn start(&self, total: usize) -> usize {
        self.offset.min(total.saturating_sub(1) / Self::ROWS * Self::ROWS)
    }
}

/// Indices are those of the Report's sections. Sends and replicas count from 1.
#[apply(exchanged)]
pub enum Query {
    Report,
    /// The Report's `scheduling`, and its findings, as they would be under another KubeBlocks version.
    ReportUnder(kubeblocks::Version),
    Edit(Edit),
    Servers {
        sort: Column,
        descending: bool,
        window: Window,
    },
    /// The set's members; `focus` names the one to show in detail.
    Overflow {
        index: usize,
        focus: Option<String>,
        window: Window,
    },
    Send {
        index: usize,
        send: usize,
        window: Window,
    },
    Replica {
        index: usize,
        replica: usize,
        window: Window,
    },

    Share {
        view: Option<String>,
    },
}

#[apply(exchanged)]
pub enum Reply {
    Report(Box<Report>),
    Edited { name: String, text: String },
    Servers { rows: Vec<ServerRow>, total: usize },
    Detail(Detail),
    Shared { link: Option<String>, yaml: String, secrets: usize },
    Refused(String),
}

/// A closer look at one entry of the Report.
#[apply(exchanged)]
#[derive(Default)]
pub struct Detail {
    pub summary: String,
    pub grids: Vec<Grid>,
    pub table: Table,
    pub focus: Option<Box<Focus>>,
}

/// One server, before and after marking.
#[apply(exchanged)]
pub struct Focus {
    pub name: String,
    pub before: Metadata,
    pub after: Metadata,
    pub location: Location,
}

/// The reply, and for an edit the new file, which need not be read again.
pub fn answer(files: &[File], scenario: Option<String>, query: Query) -> (Reply, Option<File>) {
    let options = Options { scenario, ..Options::default() };

    let reply = match query {
        Query::Report => Reply::Report(Box::new(crate::simulate(files, &options))),
        Query::Edit(edit) => match edit.apply(files, options.scenario.as_deref()) {
            Ok(file) => {
                return (Reply::Edited { name: file.name().to_owned(), text: file.text().to_owned() }, Some(file));
            }
            Err(reason) => Reply::Refused(reason),
        },

        Query::Share { view } => {
            let (stored, secrets) = Stored::without_secrets(files, options.scenario, view);
            Reply::Shared { link: stored.to_link(), yaml: stored.to_yaml(), secrets }
        }

        query => {
            let (world, defaults) = (World::new(files, &mut Findings::default()), Scenario::default());
            let scenario = world.scenario(options.scenario.as_deref()).unwrap_or(&defaults);
            look_closer(&world, scenario, query).unwrap_or_else(|| Reply::Detail(Detail::default()))
        }
    };
    (reply, None)
}

fn look_closer(world: &World, scenario: &Scenario, query: Query) -> Option<Reply> {
    Some(match query {
        Query::ReportUnder(version) => {
            let mut scenario = scenario.clone();
            scenario.kubeblocks.version = Some(version);
            let mut findings = Findings::default();
            let scheduling = crate::simulate::scheduling(world, &scenario, &mut findings);
            Reply::Report(Box::new(Report {
                scheduling,
                diagnostics: findings.finish(&scenario.allowed),
                ..Report::default()
            }))
        }
        Query::Servers { sort, descending, window } => servers::list(world, sort, descending, &window),
        Query::Overflow { index, focus, window } => {
            Reply::Detail(overflow::members(world, scenario, index, focus.as_deref(), &window)?)
        }
        Query::Send { index, send, window } => Reply::Detail(allocation::send(world, scenario, index, send, &window)?),
        Query::Replica { index, replica, window } => {
            Reply::Detail(nodes_for_replica(world, scenario, index, replica, &window)?)
        }
        _ => return None,
    })
}

fn nodes_for_replica(
    world: &World,
    scenario: &Scenario,
    index: usize,
    replica: usize,
    window: &Window,
) -> Option<Detail> {
    let verdicts =
        world.scheduling.explain(&scenario.kubeblocks, &|fleet| scaled_to(&scenario.scale, fleet), index, replica)?;
    let searched =
        |row: usize| format!("{} {}", verdicts.rows[row].node, verdicts.rows[row].zone.as_deref().unwrap_or_default());
    let (shown, total) = window.cut(0..verdicts.rows.len(), &searched);
    let row = |row: usize| {
        let verdict = &verdicts.rows[row];
        let filters =
            verdict.cells.iter().map(|refusal| Cell::check(refusal.is_none(), refusal.as_deref().unwrap_or("passes")));
        let score = match verdict.score {
            Some(score) if verdict.chosen => Cell::strong(format!("{score}, preferred")),
            Some(score) => Cell::text(score.to_string()),
            None => Cell::text("refused"),
        };
        let cells = [Cell::text(&verdict.node), Cell::text(verdict.zone.as_deref().unwrap_or_default())]
            .into_iter()
            .chain(filters)
            .chain([score]);
        Row::at(&verdict.location, cells.collect())
    };
    let columns = ["Node", "Zone"].into_iter().chain(verdicts.rules.iter().map(String::as_str)).chain(["Score"]);
    let table = Table { total, ..Table::new(columns, shown.into_iter().map(row).collect()) };
    Some(Detail { summary: verdicts.summary, table, ..Detail::default() })
}
