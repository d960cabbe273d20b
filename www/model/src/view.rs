//! The views. One is offered when the Report has something for it, so the user never picks a mode first.

use std::collections::BTreeMap;

use allocsim::Report;
use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::overview;
use allocsim::workbench::{Simulation, Titled};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Timeline,
    Routing,
    Rehearse,
    Overflow,
    Allocation,
    Federation,
    Merge,
    Placement,
    Fleet,
    Servers,
    Compare,
}

/// One routing, request or workload that a view can show.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// In its section of the Report. None for the overview of them all.
    pub index: Option<usize>,
    /// No other entry has it, and it lasts while others come and go.
    pub title: String,
}

impl Entry {
    /// The one of `entries` that was picked last, in this view or another, or else the first.
    pub fn picked<'e>(entries: &'e [Self], titles: &[String]) -> Option<&'e Self> {
        titles.iter().find_map(|title| entries.iter().find(|entry| entry.title == *title)).or(entries.first())
    }
}

impl View {
    /// The first that is offered opens by default.
    pub const ALL: [Self; 11] = [
        Self::Timeline,
        Self::Routing,
        Self::Rehearse,
        Self::Overflow,
        Self::Allocation,
        Self::Federation,
        Self::Merge,
        Self::Placement,
        Self::Fleet,
        Self::Servers,
        Self::Compare,
    ];

    /// In the element's `view` attribute and in stored links, so these never change.
    pub fn name(self) -> &'static str {
        [
            "timeline",
            "routing",
            "rehearse",
            "overflow",
            "allocation",
            "federation",
            "merge",
            "placement",
            "fleet",
            "servers",
            "compare",
        ][self as usize]
    }

    pub fn label(self) -> &'static str {
        [
            "Timeline",
            "Routing",
            "Failover",
            "Overflow",
            "Allocation",
            "Federation",
            "Affinity",
            "Placement",
            "Fleet",
            "Servers",
            "Compare",
        ][self as usize]
    }

    /// By its name, or by the label of its tab.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.name() == name || view.label().eq_ignore_ascii_case(name))
    }

    pub fn entries(self, report: &Report) -> Vec<Entry> {
        match self {
            Self::Timeline => entries(&report.timelines, |_| true),
            Self::Fleet => entries(&report.fleets, |_| true),
            Self::Routing => entries(&report.routing, |_| true),
            Self::Rehearse => entries(&report.routing, |routing| !routing.losses.is_empty()),
            Self::Overflow => entries(&report.overflow, |_| true),
            Self::Allocation => entries(&report.allocations, |_| true),
            Self::Federation => entries(&report.federation, |_| true),
            Self::Merge => entries(&report.scheduling, is_worth_showing),
            Self::Placement => workloads(report),
            Self::Servers | Self::Compare => Vec::new(),
        }
    }

    /// Affinity leads only for KubeBlocks. Without Nodes, a Fleet's own view says more than its placement does.
    pub(crate) fn offered(simulation: &Simulation) -> Vec<Self> {
        let Report { scheduling, objects, .. } = &simulation.report;
        let has_nodes = scheduling.iter().any(|entry| entry.placement.is_some());
        let has_cluster = objects.iter().any(|object| object.kind == "Cluster");
        let mut views: Vec<Self> = Self::ALL.into_iter().filter(|view| view.is_offered(simulation)).collect();
        let mut postpone = |pair: [Self; 2]| {
            if let Some(at) = views.windows(2).position(|neighbours| neighbours == pair) {
                views.swap(at, at + 1);
            }
        };
        if !objects.iter().any(|object| object.kind == "GameServer") {
            postpone([Self::Overflow, Self::Allocation]);
        }
        if !has_cluster {
            postpone([Self::Merge, Self::Placement]);
        }
        if !has_nodes {
            postpone([Self::Merge, Self::Fleet]);
            postpone([Self::Placement, Self::Fleet]);
        }
        views
    }

    fn is_offered(self, Simulation { report, what_ifs, .. }: &Simulation) -> bool {
        let has = |kind: &str| report.objects.iter().any(|object| object.kind == kind);
        match self {
            Self::Servers => !report.totals.is_empty() || has("GameServer"),
            // The version that was chosen may refuse every Cluster, and its switch must stay.
            Self::Merge if has("Cluster") && what_ifs.iter().any(|what_if| what_if.path == Self::VERSION) => true,
            _ => !self.entries(report).is_empty(),
        }
    }

    /// The what-if that the Affinity view's version switch sets.
    pub const VERSION: [&str; 2] = ["kubeblocks", "version"];
}

/// A Fleet without rules or Nodes has its own views.
fn is_worth_showing(entry: &Scheduling) -> bool {
    entry.kind != "Fleet" || entry.is_of_interest()
}

/// Several that share Nodes, or many, open on their overview.
fn workloads(report: &Report) -> Vec<Entry> {
    let mut entries = entries(&report.scheduling, is_worth_showing);
    let has_nodes = report.scheduling.iter().any(|entry| entry.placement.is_some());
    if entries.len() > if has_nodes { 1 } else { overview::MANY } {
        entries.insert(0, Entry { index: None, title: "All workloads".to_owned() });
    }
    entries
}

fn entries<T: Titled>(section: &[T], is_wanted: fn(&T) -> bool) -> Vec<Entry> {
    let titles =
        section.iter().enumerate().filter(|(_, entry)| is_wanted(entry)).map(|(index, entry)| (index, entry.title()));
    let mut numbering = Numbering::default();
    titles.map(|(index, title)| Entry { index: Some(index), title: numbering.apart(title) }).collect()
}

/// Tells repeats of a name apart: "a", "a (2)".
#[derive(Default)]
pub(crate) struct Numbering(BTreeMap<String, usize>);

impl Numbering {
    pub fn apart(&mut self, name: String) -> String {
        let times = self.0.entry(name.clone()).or_default();
        *times += 1;
        if *times == 1 { name } else { format!("{name} ({times})") }
    }
}
