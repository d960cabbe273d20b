//! Where a workload's replicas land, and why one stays Pending.

use std::rc::Rc;

use allocsim::scheduling::{PlacedNode, Placement, Scheduling};
use allocsim::workbench::features::{Detail, Sample, scheduling};
use allocsim::workbench::{Edit, words};
use itertools::Itertools;
use yew::prelude::*;

use super::merge;
use crate::state::{Action, Cursor};
use crate::ui::Ui;
use crate::widgets::chart::figure;
use crate::widgets::controls::{Kind, captioned, field, labelled_toggle};
use crate::widgets::{div, lead, more, offer, paragraph, prose, section, table, text, when};

const PILLS: usize = 12;

/// The replica that is explained: the first Pending one, until the user picks another.
pub fn replica(entry: &Scheduling, cursor: &Cursor) -> Option<usize> {
    let placement = entry.placement.as_ref()?;
    let default = if placement.pending > 0 { placement.schedulable + 1 } else { 1 };
    Some(cursor.step.unwrap_or(default).min(placement.schedulable + placement.pending).max(1))
}

pub fn replicas_control(ui: &Ui, entry: &Scheduling) -> Html {
    let Some(change) = scheduling::replicas(entry) else { return Html::default() };
    let target = scheduling::target(entry);
    let set = move |typed: &str| Some(Action::Edit(Edit::Set(target.clone(), vec![change(typed)])));
    captioned(
        "Replicas",
        vec![field(ui, Kind::Number(0, i32::MAX.into()), "Replicas", &entry.replicas.to_string(), Rc::new(set))],
    )
}

pub fn view(ui: &Ui, entry: &Scheduling) -> Vec<Html> {
    let rules = || vec![section("Its rules", vec![merge::rules(ui, entry)]), merge::node_terms(ui, entry)];
    let mut parts = vec![lead(prose(&entry.summary))];
    let (Some(placement), Some(replica)) = (&entry.placement, replica(entry, &ui.state.cursor)) else {
        let missing =
            "No Nodes in the input. Paste `kubectl get nodes -o yaml`, or try six sample nodes in three zones.";
        parts.push(when(!entry.refused, || {
            offer(ui, missing, "Add sample Nodes", Action::Edit(Edit::Add(Sample::Nodes)))
        }));
        return [parts, rules()].concat();
    };
    let explained = || {
        let last = (placement.schedulable + placement.pending).max(1) as i64;
        let picker = field(
            ui,
            Kind::Number(1, last),
            "Replica to explain",
            &replica.to_string(),
            Rc::new(|typed| Some(Action::Step(typed.parse().ok()))),
        );
        let detail = match ui.detail() {
            Some(Detail::Scheduling(scheduling::Detail::Replica { summary, table })) => {
                Html::from_iter([paragraph("sum", summary), table::windowed(ui, "Nodes and rules", table, false)])
            }
            _ => Html::default(),
        };
        [
            vec![section(
                "Why there, and not elsewhere?",
                vec![div("row", vec![captioned("Replica", vec![picker])]), detail],
            )],
            rules(),
        ]
        .concat()
    };
    parts.extend([
        paragraph("warning", placement.pending_reason.as_deref().unwrap_or_default()),
        div("row", vec![replicas_control(ui, entry)]),
        figure(ui, "placement", "Nodes by zone", &|| zones(ui, placement, replica), &|| {
            scheduling::placement(placement)
        }),
        more(ui, &explained),
    ]);
    parts
}

fn pills(ui: &Ui, replicas: &[usize], chosen: usize) -> Html {
    let pill = |&replica: &usize| {
        labelled_toggle(
            ui,
            "replica",
            replica.to_string().into(),
            &format!("Replica {replica}"),
            replica == chosen,
            Action::Step(Some(replica)),
        )
    };
    let more =
        when(replicas.len() > PILLS, || text("span", "note", &format!("+{}", words::number(replicas.len() - PILLS))));
    div("pills", replicas.iter().take(PILLS).map(pill).chain([more]).collect())
}

fn zones(ui: &Ui, placement: &Placement, chosen: usize) -> Vec<Html> {
    let node = |node: &&PlacedNode| {
        let body = if node.feasible || !node.replicas.is_empty() {
            pills(ui, &node.replicas, chosen)
        } else {
            text("div", "note", "✗ ruled out")
        };
        div(if node.feasible { "node" } else { "node ruled-out" }, vec![text("div", "node-name", &node.name), body])
    };
    let zone = |nodes: &[&PlacedNode]| {
        div(
            "zone",
            vec![
                text("h3", "", nodes[0].zone.as_deref().unwrap_or("No zone")),
                div("nodes", nodes.iter().map(node).collect()),
            ],
        )
    };
    let nodes = placement.nodes.iter().sorted_by_key(|node| &node.zone).collect_vec();
    let waiting: Vec<usize> = (1..=placement.pending).map(|rank| placement.schedulable + rank).collect();
    let pending =
        when(!waiting.is_empty(), || div("zone pending", vec![text("h3", "", "Pending"), pills(ui, &waiting, chosen)]));
    let hidden = if placement.more_nodes > 0 {
        format!("{} more nodes are not drawn. ", words::number(placement.more_nodes))
    } else {
        String::new()
    };
    let tied = if placement.tied > 1 {
        format!(
            "{} nodes tie for the first replica, and the scheduler draws among them. ",
            words::number(placement.tied)
        )
    } else {
        String::new()
    };
    vec![
        div("zones", nodes.chunk_by(|a, b| a.zone == b.zone).map(zone).chain([pending]).collect()),
        paragraph("note", &format!("{hidden}{tied}{}", scheduling::CAVEAT)),
    ]
}
