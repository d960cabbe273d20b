//! A workload's rules and placement as text, as tables and in a diff.

use super::report::{Rule, Scheduling};
use crate::base::words;
use crate::kubeblocks::{Merge, Setting};
use crate::present::{Cell, Facts, Harm, Outline, Row, Table, Titled, Value};
pub use crate::scheduler::CAVEAT;
use crate::scheduler::{PlacedNode, Placement};

impl Titled for Scheduling {
    fn title(&self) -> String {
        format!("Pods of {} {}/{}", self.kind, self.namespace, self.full_name())
    }
}

pub(super) fn outline(section: &[Scheduling], outline: &mut Outline) {
    let (shown, free): (Vec<_>, Vec<_>) = section.iter().partition(|entry| entry.is_of_interest());
    for entry in shown {
        outline_one(entry, outline);
    }
    if !free.is_empty() {
        let names = words::and(free.iter().map(|entry| format!("{} {}", entry.kind, entry.name)));
        outline.heading("Pods without rules");
        outline.text(format!("The pods of {names} have no scheduling rules, and are not placed on any Nodes."));
    }
}

fn outline_one(entry: &Scheduling, outline: &mut Outline) {
    outline.section(entry.title(), &entry.summary);
    outline.text(entry.placement.as_ref().and_then(|placement| placement.pending_reason.clone()));
    if let Some(merge) = &entry.kubeblocks {
        outline.text(merge.version_summary());
        outline.table(settings(merge));
    }
    outline.table(rules(entry));
    if entry.kubeblocks.is_some() && !entry.yaml.is_empty() {
        outline.yaml(entry.yaml.clone());
    }
    if let Some(nodes) = &entry.placement {
        outline.table(placement(nodes));
        outline.text(CAVEAT.to_owned());
    }
}

pub(super) fn facts(entry: &Scheduling, facts: &mut Facts) {
    if entry.placement.is_none() {
        facts.add("replicas", Value::Text(words::number(entry.replicas)));
    }
    if !entry.is_of_interest() {
        return;
    }
    let pods = if entry.is_rejected() {
        "not created"
    } else if entry.refused {
        "refused"
    } else {
        "accepted"
    };
    facts.rate("pods", Value::Text(pods.to_owned()), Harm::Loss, (entry.is_rejected() || entry.refused).into());
    for rule in &entry.rules {
        facts.add(&rule.text, Value::Present(format!("rule from the {}", rule.origin.label())));
    }
    if let Some(placement) = &entry.placement {
        let [fitting, asked] = [placement.schedulable, entry.replicas].map(words::number);
        let value = Value::Text(format!("{fitting} of {asked}"));
        facts.rate("replicas that fit", value, Harm::Loss, placement.pending as f64);
        facts.rate(
            "feasible nodes",
            Value::Set(placement.feasible.clone()),
            Harm::Strain,
            -(placement.feasible.len() as f64),
        );
    }
}

fn rules(entry: &Scheduling) -> Table {
    let row = |rule: &Rule| Row {
        location: rule.location.clone(),
        cells: vec![Cell::prose(&rule.text), Cell::text(rule.origin.label())],
    };
    Table::new(["Rule", "From"], entry.rules.iter().map(row).collect())
}

/// Each KubeBlocks setting, and whether it is used.
pub fn settings(merge: &Merge) -> Table {
    let row = |setting: &Setting| {
        let used = Cell::check(setting.unused.is_none(), setting.unused.as_deref().unwrap_or("used"));
        Row::at(
            &setting.location,
            vec![Cell::text(&setting.field), Cell::text(setting.origin.label()), Cell::text(&setting.value), used],
        )
    };
    Table::new(["Setting", "Layer", "Value", "Effect"], merge.settings.iter().map(row).collect())
}

/// Each node, and the replicas that it gets.
pub fn placement(placement: &Placement) -> Table {
    let row = |node: &PlacedNode| {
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
