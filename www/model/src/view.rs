//! The views. One is offered when the Report has something for it, so the user never picks a mode first.

use allocsim::drain::DrainPlan;
use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::{Impact, overview};
use allocsim::workbench::{Simulation, Titled};
use allocsim::{Report, Verdict};

use crate::numbering::Numbering;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Timeline,
    Plan,
    Forecast,
    Routing,
    Failover,
    Overflow,
    Allocation,
    Federation,
    Change,
    Affinity,
    Placement,
    Drain,
    Fleet,
    Servers,
    Compare,
}

/// One routing, request or workload that a view can show.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewEntry {
    /// In its section of the Report. None for the overview of them all.
    pub index: Option<usize>,
    /// No other entry has it, and it lasts while others come and go.
    pub title: String,
    /// None where the view asks another question than its section does.
    pub verdict: Option<Verdict>,
}

impl ViewEntry {
    /// The one of `entries` that was picked last, in this view or another, or else the first.
    pub fn picked<'e>(entries: &'e [Self], titles: &[String]) -> Option<&'e Self> {
        titles.iter().find_map(|title| entries.iter().find(|entry| entry.title == *title)).or(entries.first())
    }

    /// The first of the others with the worst verdict, if that is worse than this one's. Good news must not hide it.
    pub fn worse_among<'e>(&self, entries: &'e [Self]) -> Option<&'e Self> {
        let worst = entries.iter().filter(|entry| entry.verdict.is_some()).min_by_key(|entry| entry.verdict)?;
        (worst.verdict < self.verdict).then_some(worst)
    }
}

impl View {
    /// The first that is offered opens by default.
    pub const ALL: [Self; 15] = [
        Self::Timeline,
        Self::Plan,
        Self::Forecast,
        Self::Routing,
        Self::Failover,
        Self::Overflow,
        Self::Allocation,
        Self::Federation,
        Self::Change,
        Self::Affinity,
        Self::Placement,
        Self::Drain,
        Self::Fleet,
        Self::Servers,
        Self::Compare,
    ];

    /// In the element's `view` attribute and in stored links, so these never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Timeline => "timeline",
            Self::Plan => "plan",
            Self::Forecast => "forecast",
            Self::Routing => "routing",
            Self::Failover => "rehearse",
            Self::Overflow => "overflow",
            Self::Allocation => "allocation",
            Self::Federation => "federation",
            Self::Change => "change",
            Self::Affinity => "merge",
            Self::Placement => "placement",
            Self::Drain => "drain",
            Self::Fleet => "fleet",
            Self::Servers => "servers",
            Self::Compare => "compare",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Timeline => "Timeline",
            Self::Plan => "Plan",
            Self::Forecast => "Forecast",
            Self::Routing => "Routing",
            Self::Failover => "Failover",
            Self::Overflow => "Overflow",
            Self::Allocation => "Allocation",
            Self::Federation => "Federation",
            Self::Change => "Change",
            Self::Affinity => "Affinity",
            Self::Placement => "Placement",
            Self::Drain => "Drain",
            Self::Fleet => "Fleet",
            Self::Servers => "Servers",
            Self::Compare => "Compare",
        }
    }

    /// By its name, or by the label of its tab.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.name() == name || view.label().eq_ignore_ascii_case(name))
    }

    pub fn entries(self, report: &Report) -> Vec<ViewEntry> {
        match self {
            Self::Timeline => judged(&report.timelines, |own| own.verdict),
            Self::Fleet => judged(&report.fleets, |own| own.verdict),
            Self::Routing => judged(&report.routing, |own| own.verdict),
            Self::Failover => entries(&report.routing, |routing| !routing.losses.is_empty()),
            Self::Overflow => judged(&report.overflow, |own| own.verdict),
            Self::Allocation => judged(&report.allocations, |own| own.verdict),
            Self::Federation => judged(&report.federation, |own| own.verdict),
            Self::Affinity => entries(&report.scheduling, is_worth_showing),
            Self::Placement => workloads(report),
            Self::Plan | Self::Forecast | Self::Change | Self::Drain | Self::Servers | Self::Compare => Vec::new(),
        }
    }

    /// Affinity leads only for KubeBlocks. Without Nodes, a Fleet's own view says more than its placement does.
    pub(crate) fn offered(simulation: &Simulation) -> Vec<Self> {
        let report = &simulation.report;
        let mut views: Vec<Self> = Self::ALL.into_iter().filter(|view| view.is_offered(simulation)).collect();
        let mut postpone = |pair: [Self; 2]| {
            if let Some(at) = views.windows(2).position(|neighbours| neighbours == pair) {
                views.swap(at, at + 1);
            }
        };
        if !has_kind(report, "GameServer") {
            postpone([Self::Overflow, Self::Allocation]);
        }
        if !has_kind(report, "Cluster") {
            postpone([Self::Affinity, Self::Placement]);
        }
        if !has_placement(report) {
            postpone([Self::Drain, Self::Fleet]);
            postpone([Self::Affinity, Self::Fleet]);
            postpone([Self::Placement, Self::Fleet]);
        }
        // Beside an export of Agones' objects alone, their own views say what a change does.
        if let Some(at) = views.iter().position(|&view| view == Self::Change) {
            match Impact::headline(&report.changes, &report.scheduling, &report.diagnostics) {
                None => views[at..].rotate_left(1),
                Some(_) if report.scheduling.iter().any(|entry| entry.is_changed) => views[..=at].rotate_right(1),
                Some(_) => {}
            }
        }
        if let Some(at) = views.iter().position(|&view| view == Self::Drain)
            && report.drains.first().is_some_and(|drain| drain.plan != DrainPlan::Alone)
        {
            views[..=at].rotate_right(1);
        }
        views
    }

    fn is_offered(self, Simulation { report, what_ifs, has_forecast, .. }: &Simulation) -> bool {
        let has_version = what_ifs.iter().any(|what_if| what_if.path == Self::VERSION);
        match self {
            Self::Plan => report.timelines.iter().any(|timeline| timeline.requests > 0),
            Self::Forecast => *has_forecast,
            Self::Change => !report.changes.is_empty(),
            Self::Drain => {
                !report.drains.is_empty() || has_placement(report) || has_kind(report, "PodDisruptionBudget")
            }
            Self::Servers => !report.totals.is_empty() || has_kind(report, "GameServer"),
            // The version that was chosen may refuse every Cluster, and its switch must stay.
            Self::Affinity if has_version && has_kind(report, "Cluster") => true,
            _ => !self.entries(report).is_empty(),
        }
    }

    /// The what-if that the Affinity view's version switch sets.
    pub const VERSION: [&str; 2] = ["kubeblocks", "version"];
}

pub(crate) fn has_kind(report: &Report, kind: &str) -> bool {
    report.objects.iter().any(|object| object.kind == kind)
}

pub(crate) fn has_placement(report: &Report) -> bool {
    report.scheduling.iter().any(|entry| entry.placement.is_some())
}

/// A Fleet without rules or Nodes has its own views.
fn is_worth_showing(entry: &Scheduling) -> bool {
    entry.kind != "Fleet" || entry.is_of_interest()
}

/// Several that share Nodes, or many, open on their overview.
fn workloads(report: &Report) -> Vec<ViewEntry> {
    let mut entries = entries(&report.scheduling, is_worth_showing);
    let most_without_overview = if has_placement(report) { 1 } else { overview::MANY };
    if entries.len() > most_without_overview {
        entries.insert(0, ViewEntry { index: None, title: "All workloads".to_owned(), verdict: None });
    }
    entries
}

fn entries<T: Titled>(section: &[T], is_wanted: fn(&T) -> bool) -> Vec<ViewEntry> {
    let titles =
        section.iter().enumerate().filter(|(_, entry)| is_wanted(entry)).map(|(index, entry)| (index, entry.title()));
    let mut numbering = Numbering::default();
    titles
        .map(|(index, title)| ViewEntry { index: Some(index), title: numbering.unique(title), verdict: None })
        .collect()
}

fn judged<T: Titled>(section: &[T], verdict: fn(&T) -> Verdict) -> Vec<ViewEntry> {
    let each = entries(section, |_| true).into_iter().zip(section);
    each.map(|(entry, own)| ViewEntry { verdict: Some(verdict(own)), ..entry }).collect()
}
