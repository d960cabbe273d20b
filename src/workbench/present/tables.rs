//! Each part of a Report as a table.

use super::{Cell, Row, Table};
use crate::Expected;
use crate::agones::{Overflow, Routing, Surge, Total, Totals, Verdict};
use crate::base::words::{self, number, percent};
use crate::federation::Federation;
use crate::kubeblocks::Merge;
use crate::scheduling::{Placement, Scheduling};
use crate::workbench::compare::Difference;

pub fn shares(routing: &Routing) -> Table {
    let mut rows = Vec::new();
    for tier in &routing.tiers {
        for member in &tier.members {
            let (Some(odds), Some(policy)) = (routing.clusters.get(&member.cluster), member.policies.first()) else {
                continue;
            };
            let note = match &member.set_aside {
                Some(reason) => format!("not tried: {reason}"),
                None if odds.availability < 1.0 => {
                    format!("{} available, else {}", percent(odds.availability), odds.failure.as_str())
                }
                None if odds.served == 0.0 => "standby".to_owned(),
                None => String::new(),
            };
            let served = if member.set_aside.is_some() { 0.0 } else { odds.served };
            let cells = vec![
                Cell::cluster(&member.cluster),
                Cell::number(tier.priority),
                Cell::number(member.weight),
                Cell::share(served),
                Cell::text(note),
            ];
            rows.push(Row::at(&policy.location, cells));
        }
    }
    if routing.unserved > 0.0 {
        rows.push(Row::new(vec![
            Cell::text("unserved"),
            Cell::number(""),
            Cell::number(""),
            Cell::share(routing.unserved),
            Cell::text(""),
        ]));
    }
    Table::new(["Cluster", "Priority", "Weight", "Serves", "Note"], rows)
}

/// The first `width` positions.
pub fn positions(routing: &Routing, width: usize) -> Table {
    let width = routing.clusters.iter().next().map_or(0, |(_, odds)| odds.position.len()).min(width);
    let places: Vec<String> = (1..=width).map(words::ordinal).collect();
    let row = |name: &String| {
        let chances = routing.clusters.get(name).into_iter().flat_map(|odds| &odds.position[..width]);
        Row::new([Cell::cluster(name)].into_iter().chain(chances.map(|&chance| Cell::percent(chance))).collect())
    };
    Table::new(
        ["Cluster"].into_iter().chain(places.iter().map(String::as_str)),
        routing.order.iter().map(row).collect(),
    )
}

pub fn losses(routing: &Routing) -> Table {
    let row = |loss: &crate::agones::Loss| {
        let gains = loss.gains.iter().map(|gain| {
            format!(
                "{} {} → {} ({})",
                words::name(&gain.cluster),
                percent(gain.before),
                percent(gain.after),
                words::points(gain.before, gain.after)
            )
        });
        let takers = if loss.gains.is_empty() {
            if loss.load > 0.0 { "nobody" } else { "nothing to take" }.to_owned()
        } else {
            words::and(gains)
        };
        let unserved = if loss.unserved > routing.unserved + 1e-11 {
            Cell::check(false, &percent(loss.unserved))
        } else {
            Cell::percent(loss.unserved)
        };
        Row::new(vec![Cell::cluster(&loss.cluster), Cell::percent(loss.load), Cell::text(takers), unserved])
    };
    Table::new(["If lost", "Its load", "Who takes it", "Unserved"], routing.losses.iter().map(row).collect())
}

pub fn surge(routing: &Routing, surge: &Surge) -> Table {
    let request = |request: Option<usize>| Cell::number(request.map_or("–".to_owned(), number));
    let row = |name: &String| {
        let fill = surge.clusters.get(name)?;
        let capacity = Cell::number(fill.capacity.map_or("no limit".to_owned(), |capacity| capacity.to_string()));
        Some(Row::new(vec![
            Cell::cluster(name),
            capacity,
            Cell::number(number(fill.served)),
            request(fill.first_request),
            request(fill.full_at),
        ]))
    };
    let unserved = Row::new(vec![
        Cell::text("unserved"),
        Cell::number(""),
        Cell::number(number(surge.unserved)),
        request(surge.first_unserved),
        Cell::number(""),
    ]);
    Table::new(
        ["Cluster", "Capacity", "Requests", "From request", "Runs out at"],
        routing.order.iter().filter_map(row).chain([unserved]).collect(),
    )
}

pub fn verdicts(clauses: &[String], verdicts: &[Verdict]) -> Table {
    let row = |verdict: &Verdict| {
        let reason = if verdict.picked { Cell::strong(&verdict.reason) } else { Cell::text(&verdict.reason) };
        let checks = verdict.checks.iter().map(|check| Cell::check(check.holds, &check.found));
        Row::at(
            &verdict.location,
            [Cell::text(&verdict.server), Cell::text(&verdict.node), reason].into_iter().chain(checks).collect(),
        )
    };
    Table::new(
        ["Server", "Node", "Why"].into_iter().chain(clauses.iter().map(String::as_str)),
        verdicts.iter().map(row).collect(),
    )
}

pub fn marks(overflow: &Overflow) -> Table {
    let row = |(index, reason): (usize, &crate::agones::MarkReason)| {
        Row::new(vec![
            Cell::number(index + 1),
            Cell::text(&reason.name),
            Cell::text(&reason.node),
            Cell::text(&reason.keys),
            Cell::text(reason.lacks.join(", ")),
        ])
    };
    Table {
        total: overflow.marked.len(),
        ..Table::new(
            ["#", "Marked", "Node", "Sorted by", "Gets"],
            overflow.reasons.iter().enumerate().map(row).collect(),
        )
    }
}

pub fn totals(all: &[Totals]) -> Table {
    let mut rows = Vec::new();
    for totals in all {
        let mut add = |what: String, total: &Total| {
            let sums = [total.count, total.capacity, total.allocated_count, total.allocated_capacity].map(Cell::number);
            rows.push(Row::at(
                &totals.location,
                [Cell::text(format!("{} {}", totals.kind, totals.name)), Cell::text(what)]
                    .into_iter()
                    .chain(sums)
                    .collect(),
            ));
        };
        totals.counters.iter().for_each(|(key, total)| add(format!("counter {key}"), total));
        totals.lists.iter().for_each(|(key, total)| add(format!("list {key}"), total));
        totals.players.iter().for_each(|total| add("players (needs the PlayerTracking gate)".to_owned(), total));
    }
    Table::new(["Of", "Total", "Count", "Capacity", "Allocated count", "Allocated capacity"], rows)
}

pub fn rules(entry: &Scheduling) -> Table {
    let row = |rule: &crate::scheduling::Rule| Row {
        location: rule.location.clone(),
        cells: vec![Cell::prose(&rule.text), Cell::text(rule.origin.label())],
    };
    Table::new(["Rule", "From"], entry.rules.iter().map(row).collect())
}

pub fn settings(merge: &Merge) -> Table {
    let row = |setting: &crate::kubeblocks::Setting| {
        let used = Cell::check(setting.unused.is_none(), setting.unused.as_deref().unwrap_or("used"));
        Row::at(
            &setting.location,
            vec![Cell::text(&setting.field), Cell::text(setting.origin.label()), Cell::text(&setting.value), used],
        )
    };
    Table::new(["Setting", "Layer", "Value", "Effect"], merge.settings.iter().map(row).collect())
}

pub fn placement(placement: &Placement) -> Table {
    let row = |node: &crate::scheduling::PlacedNode| {
        let feasible = Cell::check(node.feasible, if node.feasible { "fits" } else { "refused" });
        let replicas = words::and(node.replicas.iter().map(ToString::to_string));
        Row::new(vec![
            Cell::text(&node.name),
            Cell::text(node.zone.as_deref().unwrap_or_default()),
            feasible,
            Cell::text(replicas),
        ])
    };
    let table =
        Table::new(["Node", "Zone", "First replica", "Gets replicas"], placement.nodes.iter().map(row).collect());
    Table { total: table.total + placement.more_nodes, ..table }
}

pub fn members(federation: &Federation) -> Table {
    let row = |member: &String| {
        let selected = federation.selected.contains(member);
        Row::new(vec![Cell::text(member), Cell::check(selected, if selected { "selected" } else { "excluded" })])
    };
    Table::new(["Member cluster", "Gets it"], federation.members.iter().map(row).collect())
}

pub fn expectations(expectations: &[Expected]) -> Table {
    let row = |expected: &Expected| {
        Row::at(
            &expected.location,
            vec![
                Cell::text(&expected.claim),
                Cell::text(words::name(&expected.scenario)),
                Cell::check(expected.holds, &expected.actual),
            ],
        )
    };
    Table::new(["Expected", "Scenario", "Actual"], expectations.iter().map(row).collect())
}

pub fn differences(differences: &[Difference]) -> Table {
    let row = |difference: &Difference| {
        Row::new(vec![
            Cell::prose(&difference.aspect),
            Cell::text(difference.before.as_deref().unwrap_or("–")),
            Cell::strong(difference.after.as_deref().unwrap_or("gone")),
        ])
    };
    Table::new(["What", "Before", "After"], differences.iter().map(row).collect())
}
