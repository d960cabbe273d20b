//! The findings and timelines that bear on the answer in view, and so are shown beside it.

use allocsim::agones::Routing;
use allocsim::timeline::{Timeline, TimelineLoad};
use allocsim::workbench::Ordered;
use allocsim::workbench::folding::is_about_change;
use allocsim::{Code, Diagnostic, Report, Severity};

use crate::view::View;

/// What the view says already, in words of its own.
fn in_headline(view: View) -> &'static [Code] {
    match view {
        View::Change | View::Placement => {
            &[Code::PendingReplicas, Code::UpdateHangs, Code::ReplicasWait, Code::VolumeLost, Code::TemplateDoesNotFit]
        }
        View::Drain => &[Code::DrainBlocked, Code::BudgetAllowsNone],
        View::Timeline | View::Plan => &[Code::BufferTooSmall, Code::BrokenImage, Code::PeakDoesNotFit],
        View::Fleet => &[Code::BufferTooSmall, Code::BrokenImage],
        View::Allocation => &[Code::TakenInBatch],
        View::Affinity => &[Code::WidenedNodeTerms],
        _ => &[],
    }
}

/// What another view finds of the same object, and this one takes for granted.
fn assumed_away(view: View) -> &'static [Code] {
    match view {
        View::Fleet => &[Code::PendingReplicas],
        View::Placement => &[Code::PeakDoesNotFit],
        _ => &[],
    }
}

/// The notices that explain an answer, and that no headline tells.
const GRAVE_NOTICES: [Code; 4] =
    [Code::ExportIncomplete, Code::NotSimulated, Code::TermSelectsNothing, Code::ReplicasBounded];
/// Findings of these topics bear on every answer that their object takes part in.
const GENERAL_TOPICS: [&str; 3] = ["Reading", "Admission", "Scenarios"];

struct ViewConcerns {
    topics: &'static [&'static str],
    /// Each stands for every kind that starts with it. An empty list stands for all that pods and nodes depend on.
    kinds: &'static [&'static str],
}

impl ViewConcerns {
    fn cover(&self, finding: &Diagnostic) -> bool {
        let takes_part = match (finding.kind.as_deref(), self.kinds) {
            (None, _) => true,
            (Some(kind), []) => !kind.starts_with("GameServer"),
            (Some(kind), prefixes) => prefixes.iter().any(|prefix| kind.starts_with(prefix)),
        };
        let topic = finding.code.topic();
        self.topics.contains(&topic) || (GENERAL_TOPICS.contains(&topic) && takes_part)
    }
}

fn concerns(view: View) -> ViewConcerns {
    let (topics, kinds): (&[&str], &[&str]) = match view {
        View::Routing | View::Failover => (&["Routing"], &["GameServerAllocation", "Scenario"]),
        View::Allocation => (&["Allocation"], &["GameServer", "Scenario"]),
        View::Overflow => (&["Overflow"], &["Fleet", "GameServer", "Scenario"]),
        View::Fleet | View::Timeline | View::Plan => {
            (&["Autoscalers", "Rollouts and scale-downs"], &["Fleet", "GameServer", "Scenario"])
        }
        View::Forecast => (&[], &["Scenario"]),
        View::Servers => (&[], &["GameServer"]),
        View::Federation => (&["Federation"], &["Deployment", "ReplicaSet", "Scenario"]),
        View::Affinity => (&["KubeBlocks", "Placement"], &[]),
        View::Change | View::Placement => (&["KubeBlocks", "Placement", "Capacity", "Updates and losses"], &[]),
        View::Drain => (&["Drains and evictions"], &[]),
        View::Compare => (&[], &["Scenario"]),
    };
    ViewConcerns { topics, kinds }
}

#[derive(Clone, Copy, PartialEq)]
struct ObjectId<'a> {
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
}

impl<'a> ObjectId<'a> {
    fn new(kind: &'a str, namespace: &'a str, name: &'a str) -> Self {
        Self { kind, namespace, name }
    }

    fn of(finding: &'a Diagnostic) -> Self {
        let text = |part: &'a Option<String>| part.as_deref().unwrap_or_default();
        Self::new(text(&finding.kind), text(&finding.namespace), text(&finding.name))
    }
}

/// The object that each entry of the view is about.
fn subjects(view: View, report: &Report) -> Vec<ObjectId<'_>> {
    let id = ObjectId::new;
    let request = |namespace, name| id("GameServerAllocation", namespace, name);
    match view {
        View::Routing | View::Failover => {
            report.routing.iter().map(|one| request(&one.namespace, one.request.as_deref().unwrap_or(""))).collect()
        }
        View::Allocation => report.allocations.iter().map(|one| request(&one.namespace, &one.request)).collect(),
        View::Overflow => report.overflow.iter().map(|one| id(&one.kind, &one.namespace, &one.name)).collect(),
        View::Fleet => report.fleets.iter().map(|one| id("Fleet", &one.namespace, &one.name)).collect(),
        View::Timeline => report.timelines.iter().map(|one| id("Fleet", &one.namespace, &one.name)).collect(),
        View::Federation => report.federation.iter().map(|one| id(&one.kind, &one.namespace, &one.name)).collect(),
        View::Affinity | View::Placement => {
            report.scheduling.iter().map(|one| id(&one.kind, &one.namespace, &one.name)).collect()
        }
        View::Plan | View::Forecast | View::Change | View::Drain | View::Servers | View::Compare => Vec::new(),
    }
}

/// The gravest first. `index` is that of the entry in view, in its section.
pub fn findings(report: &Report, view: View, index: Option<usize>) -> Vec<&Diagnostic> {
    let concerns = concerns(view);
    let subjects = subjects(view, report);
    let in_view = index.and_then(|index| subjects.get(index).copied());
    let bears = |finding: &&Diagnostic| {
        let object = ObjectId::of(finding);
        if assumed_away(view).contains(&finding.code) {
            return in_view == Some(object);
        }
        if view == View::Change && !is_about_change(finding, &report.changes) {
            return false;
        }
        let is_of_another_entry = || in_view.is_some_and(|in_view| in_view != object && subjects.contains(&object));
        concerns.cover(finding) && !is_of_another_entry()
    };
    let is_grave = |finding: &&Diagnostic| finding.severity != Severity::Info || GRAVE_NOTICES.contains(&finding.code);
    let untold = report.diagnostics.iter().filter(|finding| !in_headline(view).contains(&finding.code));
    untold.filter(is_grave).filter(bears).ordered_by_key(|finding| finding.severity).collect()
}

/// The timelines that send requests to this routing's clusters. They count capacity, which its odds do not.
pub fn timelines<'a>(report: &'a Report, routing: &Routing) -> Vec<&'a Timeline> {
    let shares_a_cluster =
        |timeline: &&Timeline| routing.order.iter().any(|name| timeline.clusters.get(name).is_some());
    // A policy may lead to the Fleets of another namespace.
    let is_its_load = |timeline: &Timeline, load: &TimelineLoad| {
        load.namespace == routing.namespace && load.fleet.as_ref() == Some(&timeline.name)
    };
    let is_reached = |timeline: &&Timeline| {
        timeline.namespace == routing.namespace || report.loads.iter().any(|load| is_its_load(timeline, load))
    };
    report.timelines.iter().filter(is_reached).filter(shares_a_cluster).collect()
}
