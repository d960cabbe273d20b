//! The views. One appears when the Report has something for it, so the user never picks a mode first.

mod allocation;
mod compare;
mod federation;
mod merge;
mod overflow;
mod placement;
mod rehearse;
mod routing;
mod servers;

use allocsim::Report;
use allocsim::workbench::Titled;
use allocsim::workbench::features::allocation::SendQuery;
use allocsim::workbench::features::overflow::MembersQuery;
use allocsim::workbench::features::totals::{Column, ServersQuery};
use allocsim::workbench::features::{DetailQuery, scheduling};
use yew::prelude::*;

use crate::state::{Action, Cursor, State};
use crate::ui::Ui;
use crate::widgets::{controls, div, when};

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Routing,
    Rehearse,
    Overflow,
    Allocation,
    Federation,
    Merge,
    Placement,
    Servers,
    Compare,
}

impl View {
    /// The first that is offered opens by default.
    pub const ALL: [Self; 9] = [
        Self::Routing,
        Self::Rehearse,
        Self::Overflow,
        Self::Allocation,
        Self::Federation,
        Self::Merge,
        Self::Placement,
        Self::Servers,
        Self::Compare,
    ];

    /// In the element's `view` attribute and in stored links, so these never change.
    pub fn name(self) -> &'static str {
        ["routing", "rehearse", "overflow", "allocation", "federation", "merge", "placement", "servers", "compare"]
            [self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Routing", "Rehearse", "Overflow", "Allocation", "Federation", "Affinity", "Placement", "Servers", "Compare"]
            [self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.name() == name)
    }

    /// The entries of its section that it can draw: their indices, and the entries themselves for their titles.
    fn entries(self, report: &Report) -> Vec<(usize, &dyn Titled)> {
        fn of<T: Titled>(section: &[T], wanted: fn(&T) -> bool) -> Vec<(usize, &dyn Titled)> {
            section
                .iter()
                .enumerate()
                .filter(|(_, entry)| wanted(entry))
                .map(|(index, entry)| (index, entry as &dyn Titled))
                .collect()
        }
        match self {
            Self::Routing => of(&report.routing, |_| true),
            Self::Rehearse => of(&report.routing, |routing| !routing.losses.is_empty()),
            Self::Overflow => of(&report.overflow, |_| true),
            Self::Allocation => of(&report.allocations, |_| true),
            Self::Federation => of(&report.federation, |_| true),
            Self::Merge => of(&report.scheduling, |entry| entry.kubeblocks.is_some()),
            Self::Placement => of(&report.scheduling, |entry| entry.kind != "Fleet" || entry.is_of_interest()),
            Self::Servers | Self::Compare => Vec::new(),
        }
    }

    pub fn is_offered(self, report: &Report, has_baseline: bool) -> bool {
        match self {
            Self::Compare => has_baseline,
            Self::Servers => {
                !report.totals.is_empty() || report.objects.iter().any(|object| object.kind == "GameServer")
            }
            _ => !self.entries(report).is_empty(),
        }
    }

    /// The index in its section of the entry that the cursor is on.
    fn index(self, report: &Report, cursor: &Cursor) -> usize {
        let entries = self.entries(report);
        entries.get(cursor.entry).or(entries.first()).map_or(0, |&(index, _)| index)
    }

    /// What it needs from the worker beyond the Report.
    pub fn query(self, report: &Report, cursor: &Cursor) -> Option<DetailQuery> {
        let index = self.index(report, cursor);
        let window = cursor.window.clone();
        let (sort, descending) = cursor.sort.unwrap_or((Column::Name, false));
        Some(match self {
            Self::Overflow => DetailQuery::Overflow(MembersQuery { index, focus: cursor.focus.clone(), window }),
            Self::Allocation => {
                let send = allocation::send(report.allocations.get(index)?, cursor);
                DetailQuery::Allocation(SendQuery { index, send, window })
            }
            Self::Placement => {
                let replica = placement::replica(report.scheduling.get(index)?, cursor)?;
                DetailQuery::Scheduling(scheduling::Query::Replica { index, replica, window })
            }
            Self::Merge => DetailQuery::Scheduling(merge::upgrade_query(report.scheduling.get(index)?)?),
            Self::Servers => DetailQuery::Totals(ServersQuery { sort, descending, window }),
            _ => return None,
        })
    }

    pub fn draw(self, ui: &Ui, report: &Report) -> Html {
        let entries = self.entries(report);
        let index = self.index(report, &ui.state.cursor);
        let picker = when(entries.len() > 1, || {
            let choices = entries.iter().enumerate().map(|(at, (_, entry))| (entry.title(), Action::Entry(at)));
            let chosen = entries.iter().position(|&(other, _)| other == index).unwrap_or(0);
            div("row", vec![controls::select(ui, "Which one to show", chosen, choices.collect())])
        });
        let parts = match self {
            Self::Routing => routing::view(ui, &report.routing[index], index),
            Self::Rehearse => rehearse::view(ui, &report.routing[index]),
            Self::Overflow => overflow::view(ui, &report.overflow[index], report),
            Self::Allocation => allocation::view(ui, &report.allocations[index]),
            Self::Federation => federation::view(ui, &report.federation[index]),
            Self::Merge => merge::view(ui, &report.scheduling[index]),
            Self::Placement => placement::view(ui, &report.scheduling[index]),
            Self::Servers => servers::view(ui, report),
            Self::Compare => compare::view(ui, report),
        };
        // The key keeps one view's controls from being recycled as another's.
        Html::from_iter([picker, html! { <div key={self.name()} class={self.name()}>{Html::from_iter(parts)}</div> }])
    }
}

/// One step of playing a request's sends. From the last one, playing starts over.
pub fn advance(state: &mut State) {
    let cursor = &mut state.cursor;
    let allocation = state
        .shown
        .as_ref()
        .and_then(|shown| shown.report.allocations.get(View::Allocation.index(&shown.report, cursor)));
    let Some(allocation) = allocation.filter(|_| cursor.playing) else { return cursor.playing = false };
    let next = allocation::send(allocation, cursor) % allocation.picks.len() + 1;
    (cursor.step, cursor.playing) = (Some(next), next < allocation.picks.len());
}
