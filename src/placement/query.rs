//! The picture of the cluster, why a replica lands where it does, and what another KubeBlocks version would change.

use itertools::Itertools;

use super::picture::Picture;
use super::placing::{Placed, Setup, Watch};
use super::report::Scheduling;
use super::rule_form::RuleForm;
use super::section::{self, Depth};
use super::subject::Subject;
use super::upgrade::Upgrade;
use super::what_if::WhatIf;
use super::workloads::Workloads;
use crate::answer::{Answer, Cell, Row, Run, Table, Target, Window};
use crate::base::{Ordered, apply, exchanged, words};
use crate::diagnostic::{Code, Findings};
use crate::kubeblocks::{Operator, Version};
use crate::limits;
use crate::scheduler::{self, NodeVerdict, Verdicts, WorkBudget};
use crate::store::Store;

#[apply(exchanged)]
pub enum Query {
    Cluster(Option<Focus>),
    /// What the controls of its rules show.
    Rules {
        target: Target,
        component: Option<String>,
    },
    /// The entry with this title, under `version` and its neighbour.
    Upgrade {
        title: String,
        version: Version,
    },
}

/// The workload in view.
#[apply(exchanged)]
pub struct Focus {
    /// In the Report's `scheduling`.
    pub index: usize,
    /// The one to explain, from 1. Without it, the first that has no node, or else the first.
    pub replica: Option<usize>,
    pub window: Window,
    /// Whether to work out what the Report leaves to be asked for.
    pub asks_for_all: bool,
}

#[apply(exchanged)]
pub enum Detail {
    Cluster(Box<ClusterDetail>),
    Rules(Box<RuleForm>),
    Upgrade(Upgrade),
}

#[apply(exchanged)]
pub struct ClusterDetail {
    /// The workload in view.
    pub index: Option<usize>,
    pub picture: Picture,
    pub explanation: Option<Explanation>,
    /// Its entry with every question answered, if that was asked for. It has no verdict yet.
    entry: Option<Scheduling>,
}

impl ClusterDetail {
    /// That entry, with the doubts of `reported`, which is the same one in the Report.
    pub fn opened(&self, reported: &Scheduling) -> Option<Scheduling> {
        let mut entry = self.entry.clone()?;
        entry.conclude(reported.unchecked.clone());
        Some(entry)
    }
}

#[apply(exchanged)]
pub struct Explanation {
    pub replica: usize,
    pub summary: String,
    pub table: Table,
}

impl Query {
    pub(crate) fn answer(&self, store: &Store, what_if: &WhatIf, allowed: &[Code]) -> Option<Detail> {
        match self {
            Self::Cluster(focus) => {
                let workloads =
                    Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), &mut Run::default());
                Some(Detail::Cluster(Box::new(cluster_detail(&workloads, focus.as_ref())?)))
            }
            Self::Rules { target, component } => {
                let subject = Subject::find(target, component.as_deref(), store, what_if)?;
                Some(Detail::Rules(Box::new(RuleForm::of(&subject, store))))
            }
            Self::Upgrade { title, version } => {
                Upgrade::of(title, *version, store, what_if, allowed).map(Detail::Upgrade)
            }
        }
    }
}

fn cluster_detail(workloads: &Workloads, focus: Option<&Focus>) -> Option<ClusterDetail> {
    let index = focus.map(|focus| focus.index);
    if workloads.pasted_nodes.by_name.is_empty() || index.is_some_and(|index| index >= workloads.entries.len()) {
        return None;
    }
    let setup = Setup::new(workloads);
    let findings = &mut Findings::default();
    let watch = index.map(|index| Watch { only: Some(index), findings });
    let mut placed = setup.place(&workloads.added_nodes, &setup.draw, WorkBudget::new(limits::PLACEMENT_CHECKS), watch);
    let added = workloads.added_nodes.iter().map(|node| node.name()).ordered().collect_vec();
    let in_full = |focus: &Focus| {
        section::simulate(workloads, Depth::Opened(focus.index), &mut Run::default()).swap_remove(focus.index)
    };
    Some(ClusterDetail {
        index,
        picture: Picture::new(&placed, index, &added),
        explanation: focus.and_then(|focus| explain(&mut placed, focus)),
        entry: focus.filter(|focus| focus.asks_for_all).map(in_full),
    })
}

/// It takes the snapshot back to the moment at which the replica was last tried.
fn explain(Placed { snapshot, groups, .. }: &mut Placed, focus: &Focus) -> Option<Explanation> {
    let group = groups.get(focus.index)?;
    let first_waiting = group.replicas.iter().position(|pods| pods.node(snapshot).is_none());
    let at = focus
        .replica
        .map_or(first_waiting.unwrap_or(0), |replica| replica.saturating_sub(1))
        .min(group.replicas.len().saturating_sub(1));
    let name = format!("Replica {}", words::number(at + 1));
    let pods = group.replicas.get(at);
    let key = pods.map_or(group.further, |pods| pods.new);
    let chosen = snapshot.pod(key).node;
    snapshot.budget = WorkBudget::new(limits::PLACEMENT_CHECKS);
    let subject = match (pods.and_then(|pods| pods.running(snapshot)), first_waiting) {
        _ if pods.is_none() => "A replica".to_owned(),
        (Some(own), _) if own != key => {
            let node = snapshot.nodes[snapshot.pod(own).node?].name();
            let pod = words::code(&snapshot.pod(own).pod.id.name);
            snapshot.unbind(own).ok()?;
            format!("{name} is the pasted Pod {pod}, on {}. In its place, a new pod", words::code(node))
        }
        (Some(_), _) => {
            snapshot.rewind(snapshot.before_binding(key)?);
            name
        }
        (None, Some(first)) if first < at && groups.entries[focus.index].workload.is_ordered() => {
            format!("{name} is not created while replica {} is Pending. If it were, it", words::number(first + 1))
        }
        (None, _) => {
            if let Some(stuck) = group.stuck.as_ref().filter(|stuck| stuck.key == key) {
                snapshot.rewind(stuck.stall.moment);
            }
            name
        }
    };
    let verdicts = Verdicts::new(&scheduler::cycle(snapshot, key).ok()?, chosen).ok()?;
    Some(Explanation {
        replica: at + 1,
        summary: format!("{subject} {}", verdicts.fate),
        table: table(verdicts, &focus.window),
    })
}

fn table(Verdicts { rules, rows, .. }: Verdicts, window: &Window) -> Table {
    let (shown, total) = window.cut(rows, |row| format!("{} {}", row.node, row.zone.as_deref().unwrap_or_default()));
    let row = |verdict: NodeVerdict| {
        let mut cells = vec![Cell::text(verdict.node), Cell::text(verdict.zone.unwrap_or_default())];
        cells.extend(
            verdict.cells.iter().map(|refusal| Cell::check(refusal.is_none(), refusal.as_deref().unwrap_or("passes"))),
        );
        cells.push(match verdict.score {
            Some(score) if verdict.is_chosen => Cell::strong(format!("{score}, chosen")),
            Some(score) => Cell::text(score.to_string()),
            None => Cell::text("refused"),
        });
        Row::at(&verdict.location, cells)
    };
    let columns = ["Node", "Zone"].into_iter().chain(rules.iter().map(String::as_str)).chain(["Score"]);
    Table { total, ..Table::new(columns, shown.into_iter().map(row).collect()) }
}
