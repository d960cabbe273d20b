//! The views. One is offered when the Report has something for it, so the user never picks a mode first.

use std::collections::BTreeMap;

use allocsim::Report;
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
            "Rehearse",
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

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.name() == name)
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
            Self::Merge => entries(&report.scheduling, |entry| entry.kubeblocks.is_some()),
            Self::Placement => workloads(report),
            Self::Servers | Self::Compare => Vec::new(),
        }
    }

    /// Without Nodes, a Fleet's own view says more than its placement does.
    pub(crate) fn offered(simulation: &Simulation) -> Vec<Self> {
        let mut views: Vec<Self> = Self::ALL.into_iter().filter(|view| view.is_offered(simulation)).collect();
        let has_nodes = simulation.report.scheduling.iter().any(|entry| entry.placement.is_some());
        if let Some(at) = views.windows(2).position(|pair| pair == [Self::Placement, Self::Fleet] && !has_nodes) {
            views.swap(at, at + 1);
        }
        views
    }

    fn is_offered(self, Simulation { report, what_ifs, .. }: &Simulation) -> bool {
        let has = |kind: &str| report.objects.iter().any(|object| object.kind == kind);
        match self {
            Self::Servers => !report.totals.is_empty() || has("GameServer"),
            // The version that was chosen may refuse every Cluster, and its switch must stay.
            Self::Merge if what_ifs.iter().any(|what_if| what_if.path == Self::VERSION) => has("Cluster"),
            _ => !self.entries(report).is_empty(),
        }
    }

    /// The what-if that the Affinity view's version switch sets.
    pub const VERSION: [&str; 2] = ["kubeblocks", "version"];
}

/// Several that share Nodes, or many, open on their overview.
fn workloads(report: &Report) -> Vec<Entry> {
    let mut entries = entries(&report.scheduling, |entry| entry.kind != "Fleet" || entry.is_of_interest());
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
