//! A plan as text and as tables.

use itertools::Itertools;

use super::report::{ClusterUse, Plan, PlanCase, PlanPoint, PlannedBuffer, PlannedRoom, PlannedSize};
use crate::answer::{
    Answer, Block, Cell, Observation, Outline, Row, Summary, Table, Titled, Verdict, markdown, stores_verdict,
};
use crate::base::words::{self, duration, integer, number, precise_percent};
use crate::timeline::present::region;
use crate::timeline::report::Timeline;
use crate::timeline::usage::{money, short_hours};

pub const SIZE_COLUMNS: [&str; 5] = ["Cluster", "Fleet", "Buffer", "Minimum", "Maximum"];

impl Titled for Plan {
    fn title(&self) -> String {
        "The plan".to_owned()
    }
}

impl Answer for Plan {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        ["Scenario", "", ""]
    }

    fn question(&self) -> String {
        "which sizes would do".to_owned()
    }

    fn observe(&self, summary: Summary) -> Observation {
        Observation::new(self.cases.iter().all(|case| case.holds), summary).either_way()
    }
}

pub(super) fn outline(plan: &Plan, outline: &mut Outline) {
    outline.answer(plan.title(), plan.headline());
    outline.text(basis(plan));
    for table in [sizes(plan), room(plan), cases(plan), usage(plan)] {
        // A plan is of no use in part.
        outline.blocks.extend((table.total > 0).then_some(Block::Table(table)));
    }
    if plan.curve.len() > 1 {
        outline.table(curve(plan));
    }
}

/// What the numbers hold for.
pub fn basis(plan: &Plan) -> String {
    let days = words::count(plan.days, "run");
    let target = precise_percent(plan.target);
    let losses = match (plan.cases.len(), plan.failover_target) {
        (..2, _) => String::new(),
        (_, None) => {
            " The limits also cover the loss of any one cluster, but the buffers are not sized for it.".to_owned()
        }
        (_, Some(share)) => {
            format!(" They are also sized to miss at most {} while one cluster is lost.", precise_percent(share))
        }
    };
    format!("The sizes miss at most {target} of requests in each of {days}, and have a margin for others.{losses}")
}

fn buffer_size(buffer: &PlannedBuffer) -> String {
    if buffer.is_percent { format!("{}%", buffer.size.0) } else { integer(buffer.size.0) }
}

pub fn fleet_name(plan: &Plan, size: &PlannedSize) -> String {
    let is_shared = plan.sizes.iter().any(|other| other.fleet == size.fleet && other.namespace != size.namespace);
    let name = if is_shared { format!("{}/{}", size.namespace, size.fleet) } else { size.fleet.clone() };
    size.entry.as_ref().map_or(name.clone(), |entry| format!("{name}, {}", words::name(entry)))
}

/// Its buffer, minimum and maximum.
pub fn numbers_of(size: &PlannedSize) -> [String; 3] {
    match &size.buffer {
        Some(buffer) => [buffer_size(buffer), integer(buffer.minimum.0), integer(buffer.maximum.0)],
        None => ["none".to_owned(), number(size.replicas.unwrap_or(0)), number(size.replicas.unwrap_or(0))],
    }
}

/// What to set for each Fleet in each cluster.
fn sizes(plan: &Plan) -> Table {
    let row = |size: &PlannedSize| {
        let names = [region(&size.cluster), Cell::text(fleet_name(plan, size))];
        Row::at(&size.location, names.into_iter().chain(numbers_of(size).map(Cell::number)).collect())
    };
    Table::new(SIZE_COLUMNS, plan.sizes.iter().map(row).collect())
}

pub fn pool_sizes(room: &PlannedRoom) -> String {
    match &room.pools[..] {
        [only] => number(only.max),
        pools => pools.iter().map(|pool| format!("{} like {}", number(pool.max), pool.like)).join(", "),
    }
}

/// The room that copes in each cluster.
fn room(plan: &Plan) -> Table {
    let width = if plan.room.iter().any(|room| !room.pools.is_empty()) { 3 } else { 2 };
    let row = |room: &PlannedRoom| {
        let cells = [region(&room.cluster), Cell::number(number(room.capacity)), Cell::number(pool_sizes(room))];
        Row::new(cells.into_iter().take(width).collect())
    };
    Table::new(["Cluster", "Capacity", "Pool max"].into_iter().take(width), plan.room.iter().map(row).collect())
}

/// "As forecast", "eu lost at 19h".
pub fn case_name(case: &PlanCase) -> String {
    match case.lost.as_deref().zip(case.at) {
        Some((cluster, at)) => format!("{} lost at {}", words::name(cluster), duration(at)),
        None => "As forecast".to_owned(),
    }
}

/// The shares that are served and that are served at home, and the wait.
pub fn service(case: &PlanCase) -> [String; 3] {
    [words::percent(1.0 - case.unserved_share()), words::percent(case.home_share()), words::seconds(case.wait)]
}

/// How the players fare in each case.
fn cases(plan: &Plan) -> Table {
    let has_cost = plan.cases.iter().any(|case| case.cost().is_some());
    let has_cause = plan.cases.iter().any(|case| !case.holds);
    let row = |case: &PlanCase| {
        let [served, at_home, wait] = service(case);
        let always =
            [Cell::text(case_name(case)), Cell::check(case.holds, &served), Cell::number(at_home), Cell::number(wait)];
        let cost = has_cost.then(|| Cell::number(case.cost().map(money).unwrap_or_default()));
        let why = has_cause.then(|| Cell::prose(case.cause.as_deref().unwrap_or_default()));
        Row::new(always.into_iter().chain(cost).chain(why).collect())
    };
    let sometimes = has_cost.then_some("Cost").into_iter().chain(has_cause.then_some("Why"));
    let columns = ["Case", "Served", "At home", "Wait, 99%"].into_iter().chain(sometimes);
    Table::new(columns, plan.cases.iter().map(row).collect())
}

/// The headings of [`use_of`] that the plan has numbers for.
pub fn use_columns(plan: &Plan) -> &'static [&'static str] {
    let uses = || plan.cases.iter().flat_map(|case| &case.clusters);
    let [has_nodes, has_cost] = [uses().any(|own| own.peak_nodes.is_some()), uses().any(|own| own.cost.is_some())];
    &["Peak servers", "Peak nodes", "Node hours", "Cost"][..1 + 2 * usize::from(has_nodes) + usize::from(has_cost)]
}

pub fn use_of(own: &ClusterUse) -> [String; 4] {
    let others = [own.peak_nodes.map(number), own.node_hours.map(short_hours), own.cost.map(money)];
    let [nodes, hours, cost] = others.map(Option::unwrap_or_default);
    [number(own.peak_servers), nodes, hours, cost]
}

/// What each cluster needs in each case.
fn usage(plan: &Plan) -> Table {
    let columns = use_columns(plan);
    let rows = plan.cases.iter().flat_map(|case| {
        case.clusters.iter().map(move |own| {
            let numbers = use_of(own).into_iter().take(columns.len()).map(Cell::number);
            Row::new([Cell::text(case_name(case)), region(&own.cluster)].into_iter().chain(numbers).collect())
        })
    });
    Table::new(["Case", "Cluster"].iter().chain(columns).copied(), rows.collect())
}

/// What each step of buffer buys, and what it costs.
pub fn curve(plan: &Plan) -> Table {
    let width = if plan.curve.iter().any(|point| point.cost.is_some()) { 4 } else { 3 };
    let row = |point: &PlanPoint| {
        let size = number(point.size);
        let cells = [
            if point.is_planned { Cell::strong(format!("{size} (planned)")) } else { Cell::text(size) },
            Cell::check(plan.is_met_by(point), &words::percent(point.worst_share())),
            Cell::number(short_hours(point.idle_server_hours)),
            Cell::number(point.cost.map(money).unwrap_or_default()),
        ];
        Row::new(cells.into_iter().take(width).collect())
    };
    let columns = ["All buffers", "Missed", "Idle server-hours", "Cost"];
    Table::new(columns.into_iter().take(width), plan.curve.iter().map(row).collect())
}

/// A plan that the page has asked for, under the doubts of the Report's `timelines`.
pub fn concluded(mut plan: Plan, timelines: &[Timeline]) -> Plan {
    let doubts = timelines.iter().flat_map(|timeline| &timeline.unchecked).unique_by(|doubt| (doubt.code, &doubt.text));
    plan.conclude(doubts.cloned().collect());
    plan
}

pub fn to_markdown(plan: &Plan) -> String {
    let mut whole = Outline::default();
    outline(plan, &mut whole);
    markdown::blocks(&whole.blocks) + "\n"
}

/// One row for each case, cluster and Fleet, with plain numbers. Sums over a cluster's Fleets stand in its first row alone.
pub fn to_csv(plan: &Plan) -> String {
    const COLUMNS: &str = "lost,lostAtSecond,verdict,served,servedAtHome,waitSeconds99,cluster,namespace,fleet,entry,\
        bufferSize,minimum,maximum,replicas,capacity,poolMax,peakServers,peakNodes,nodeHours,cost";
    fn plain(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let name = |text: Option<&String>| text.map(|text| as_text(text)).unwrap_or_default();
    let mut writer = csv::Writer::from_writer(Vec::new());
    _ = writer.write_record(COLUMNS.split(','));
    for case in &plan.cases {
        let verdict = match (plan.verdict, case.holds) {
            (Verdict::Unknown, _) => Verdict::Unknown,
            (_, true) => Verdict::Holds,
            (_, false) => Verdict::Fails,
        };
        let of_case = [
            name(case.lost.as_ref()),
            plain(case.at),
            verdict.as_str().to_owned(),
            format!("{:.6}", 1.0 - case.unserved_share()),
            format!("{:.6}", case.home_share()),
            case.wait.to_string(),
        ];
        for (own, room) in case.clusters.iter().zip(&plan.room) {
            let pool_max = own.peak_nodes.map(|_| room.pools.iter().map(|pool| pool.max).sum::<usize>());
            let mut of_cluster = [
                room.capacity.to_string(),
                plain(pool_max),
                own.peak_servers.to_string(),
                plain(own.peak_nodes),
                plain(own.node_hours),
                plain(own.cost),
            ];
            let sizes = plan.sizes.iter().filter(|size| size.cluster == own.cluster).map(Some).pad_using(1, |_| None);
            for size in sizes {
                let buffer = size.and_then(|size| size.buffer.as_ref());
                let of_fleet = [
                    name(own.cluster.as_ref()),
                    name(size.map(|size| &size.namespace)),
                    name(size.map(|size| &size.fleet)),
                    name(size.and_then(|size| size.entry.as_ref())),
                    plain(buffer.map(|own| buffer_size(own).replace(',', ""))),
                    plain(buffer.map(|own| own.minimum.0)),
                    plain(buffer.map(|own| own.maximum.0)),
                    plain(size.and_then(|size| size.replicas)),
                ];
                _ = writer.write_record(of_case.iter().chain(&of_fleet).chain(&std::mem::take(&mut of_cluster)));
            }
        }
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first. One that splits cells at
/// semicolons would find such a beginning after one of those.
fn as_text(text: &str) -> String {
    let defused = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    words::printable(text).split(';').map(defused).join(";")
}
