//! Why a replica lands where it does, and what another KubeBlocks version would change.

use super::present;
use super::workloads::{WhatIf, Workloads};
use crate::base::{apply, exchanged};
use crate::feature::{Inquiry, Run};
use crate::kubeblocks::{Operator, Version};
use crate::present::{Cell, Difference, Facts, Row, Table, Titled, Window};
use crate::scheduler::{NodeVerdict, ReplicaVerdicts};

#[apply(exchanged)]
pub enum Query {
    /// `index` is in the Report's `scheduling`, and replicas count from 1.
    Replica { index: usize, replica: usize, window: Window },
    /// The entry with this title, under each of two versions.
    Upgrade { title: String, from: Version, to: Version },
}

#[apply(exchanged)]
pub enum Detail {
    Replica { summary: String, table: Table },
    Upgrade { title: String, table: Table },
}

impl Query {
    pub(super) fn answer(&self, inquiry: &Inquiry<WhatIf>) -> Option<Detail> {
        let Inquiry { store, what_if, .. } = *inquiry;
        match self {
            Self::Replica { index, replica, window } => {
                let workloads =
                    Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), &mut Run::default());
                Some(replica_detail(workloads.explain(*index, *replica)?, window))
            }
            Self::Upgrade { title, from, to } => {
                let ranked = facts_under(*from, title, inquiry)?.compare(&facts_under(*to, title, inquiry)?);
                let differences: Vec<_> = ranked.into_iter().map(|ranked| ranked.difference).collect();
                let title = format!("On upgrade from {} to {}", from.as_str(), to.as_str());
                Some(Detail::Upgrade { title, table: Difference::table(&differences) })
            }
        }
    }
}

fn replica_detail(ReplicaVerdicts { summary, rules, rows }: ReplicaVerdicts, window: &Window) -> Detail {
    let (shown, total) = window.cut(rows, |row| format!("{} {}", row.node, row.zone.as_deref().unwrap_or_default()));
    let row = |verdict: NodeVerdict| {
        let mut cells = vec![Cell::text(verdict.node), Cell::text(verdict.zone.unwrap_or_default())];
        cells.extend(
            verdict.cells.iter().map(|refusal| Cell::check(refusal.is_none(), refusal.as_deref().unwrap_or("passes"))),
        );
        cells.push(match verdict.score {
            Some(score) if verdict.chosen => Cell::strong(format!("{score}, preferred")),
            Some(score) => Cell::text(score.to_string()),
            None => Cell::text("refused"),
        });
        Row::at(&verdict.location, cells)
    };
    let columns = ["Node", "Zone"].into_iter().chain(rules.iter().map(String::as_str)).chain(["Score"]);
    Detail::Replica { summary, table: Table { total, ..Table::new(columns, shown.into_iter().map(row).collect()) } }
}

/// One entry's rules, its placement and the findings about its object. None if that version refuses it.
fn facts_under(version: Version, title: &str, inquiry: &Inquiry<WhatIf>) -> Option<Facts> {
    let mut operator = Operator::new(&inquiry.what_if.kubeblocks, inquiry.store);
    operator.version = Some(version);
    let mut run = Run::default();
    let section = Workloads::new(inquiry.store, inquiry.what_if, &operator, &mut run).place(&mut run);
    let entry = section.iter().find(|entry| entry.title() == title)?;
    let mut facts = Facts::default();
    facts.about(entry.title());
    present::facts(entry, &mut facts);
    let object = [&entry.kind, &entry.namespace, &entry.name].map(Some);
    let findings = run.findings.finish(inquiry.allowed);
    facts.findings(
        findings
            .iter()
            .filter(|finding| [&finding.kind, &finding.namespace, &finding.name].map(Option::as_ref) == object),
    );
    Some(facts)
}
