//! The change in outcomes between two Reports. Each is boiled down to facts, and the facts are compared.

use super::exchanged;
use super::present::{Block, Titled, tables};
use crate::agones::{Allocation, ClusterOdds, Routing};
use crate::base::{Map, Numbering, apply, grouped, sorted, words};
use crate::scheduling::Scheduling;
use crate::{Diagnostic, Report, Severity};

/// A set of up to this size is named in full.
const LISTED: usize = 6;

/// One outcome that differs. A side is missing where there is no such outcome.
#[apply(exchanged)]
pub struct Difference {
    pub subject: String,
    pub aspect: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

enum Value {
    Text(String),
    Share(f64),
    /// Of a large one, only the members that the other side lacks are named.
    Set(Vec<String>),
    /// Only whether it is there counts. The text is for show.
    Present(String),
}

struct Fact {
    subject: String,
    aspect: String,
    value: Value,
}

#[derive(Default)]
struct Facts {
    subject: String,
    titles: Map<usize>,
    all: Vec<Fact>,
}

pub fn compare(before: &Report, after: &Report) -> Vec<Difference> {
    differences(&Facts::of(before), &Facts::of(after))
}

/// The same for one workload: its rules, its placement and the findings about it. None if a side lacks it.
pub fn compare_workload(before: &Report, after: &Report, workload: &Scheduling) -> Option<Vec<Difference>> {
    let facts = |report: &Report| {
        let mut facts = Facts::default();
        facts.scheduling(report.scheduling.iter().find(|entry| entry.title() == workload.title())?);
        facts.findings(report, &|finding| {
            finding.kind.as_ref() == Some(&workload.kind) && finding.name.as_ref() == Some(&workload.name)
        });
        Some(facts.all)
    };
    Some(differences(&facts(before)?, &facts(after)?))
}

fn differences(before: &[Fact], after: &[Fact]) -> Vec<Difference> {
    let key = |fact: &Fact| format!("{}\0{}", fact.subject, fact.aspect);
    let index = |facts: &[Fact]| -> Map<usize> { facts.iter().enumerate().map(|(at, fact)| (key(fact), at)).collect() };
    let (in_before, in_after) = (index(before), index(after));
    let current =
        after.iter().map(|fact| (fact, in_before.get(&key(fact)).map(|&at| &before[at].value), Some(&fact.value)));
    let gone =
        before.iter().filter(|fact| in_after.get(&key(fact)).is_none()).map(|fact| (fact, Some(&fact.value), None));
    let differing = current.chain(gone).filter_map(|(fact, before, after)| {
        let (before, after) = (before.map(|value| value.against(after)), after.map(|value| value.against(before)));
        (before != after).then_some((fact, before, after))
    });
    let groups = grouped(differing, |(fact, ..)| &fact.subject).into_iter().flat_map(|(_, group)| group);
    groups
        .map(|(fact, before, after)| Difference {
            subject: fact.subject.clone(),
            aspect: fact.aspect.clone(),
            before,
            after,
        })
        .collect()
}

pub fn summary(differences: &[Difference]) -> String {
    match differences.len() {
        0 => "No outcome changes.".to_owned(),
        count => format!("{} {}.", words::count(count, "outcome"), words::agree(count, "changes", "change")),
    }
}

pub fn outline(differences: &[Difference]) -> Vec<Block> {
    let mut blocks = vec![Block::Lead(summary(differences))];
    for group in differences.chunk_by(|a, b| a.subject == b.subject) {
        blocks.extend([Block::Heading(group[0].subject.clone()), Block::Table(tables::differences(group))]);
    }
    blocks
}

impl Value {
    /// This side in words, which differ from the other side's exactly when the values do.
    fn against(&self, other: Option<&Self>) -> String {
        match (self, other) {
            (Self::Share(share), Some(Self::Share(other))) if words::percent(*share) == words::percent(*other) => {
                words::precise_percent(*share)
            }
            (Self::Share(share), _) => words::percent(*share),
            (Self::Set(members), Some(Self::Set(others))) if members.len().max(others.len()) > LISTED => {
                let others = Numbering::of(others.iter().map(String::as_str));
                let own: Vec<&String> = members.iter().filter(|member| others.get(member).is_none()).collect();
                let shared = Some(members.len() - own.len())
                    .filter(|&shared| shared > 0)
                    .map(|shared| format!("the same {}", words::number(shared)));
                let parts: Vec<String> = shared.into_iter().chain((!own.is_empty()).then(|| words::and(own))).collect();
                if parts.is_empty() { "none".to_owned() } else { parts.join(", plus ") }
            }
            (Self::Set(members), _) => {
                if members.is_empty() {
                    "none".to_owned()
                } else {
                    words::and(sorted(members, Ord::cmp))
                }
            }
            (Self::Present(_), Some(_)) => String::new(),
            (Self::Text(text) | Self::Present(text), _) => text.clone(),
        }
    }
}

impl Facts {
    fn of(report: &Report) -> Vec<Fact> {
        let mut facts = Self::default();
        report.routing.iter().for_each(|routing| facts.routing(routing));
        report.allocations.iter().for_each(|allocation| facts.allocation(allocation));
        for overflow in &report.overflow {
            facts.begin(overflow.title());
            facts.add("servers marked", Value::Set(overflow.marked.clone()));
            facts.add(
                "marks",
                Value::Set([words::pairs(&overflow.marks.labels), words::pairs(&overflow.marks.annotations)].concat()),
            );
        }
        report.scheduling.iter().filter(|entry| entry.is_of_interest()).for_each(|entry| facts.scheduling(entry));
        for federation in &report.federation {
            facts.begin(federation.title());
            facts.add("clusters selected", Value::Set(federation.selected.clone()));
        }
        facts.findings(report, &|_| true);
        facts.all
    }

    fn findings(&mut self, report: &Report, wanted: &dyn Fn(&Diagnostic) -> bool) {
        self.begin("Findings".to_owned());
        for finding in report.diagnostics.iter().filter(|finding| finding.severity != Severity::Info && wanted(finding))
        {
            // Lines shift with every edit, so a finding is known by its code and its field.
            let place: Vec<&str> =
                [&finding.kind, &finding.name, &finding.path].into_iter().flatten().map(String::as_str).collect();
            let aspect = format!(
                "{} {} {}",
                finding.severity.as_str(),
                finding.code.as_str(),
                if place.is_empty() { String::new() } else { format!("on {}", place.join(" ")) }
            );
            self.add(aspect.trim_end(), Value::Present(finding.message.replace('`', "")));
        }
    }

    fn add(&mut self, aspect: &str, value: Value) {
        self.all.push(Fact { subject: self.subject.clone(), aspect: aspect.to_owned(), value });
    }

    /// Entries that share a title, such as unnamed requests, are told apart by their order.
    fn begin(&mut self, title: String) {
        let seen = self.titles.entry(&title);
        *seen += 1;
        self.subject = if *seen == 1 { title } else { format!("{title} ({seen})") };
    }

    fn routing(&mut self, routing: &Routing) {
        self.begin(routing.title());
        for (name, odds) in routing.order.iter().filter_map(|name| Some((name, routing.clusters.get(name)?))) {
            self.add(
                &format!("{} serves", words::name(name)),
                if odds.served > 0.0 { Value::Share(odds.served) } else { Value::Text(idle(odds)) },
            );
        }
        self.add("unserved", Value::Share(routing.unserved));
        if let Some(waiting) = routing.waiting.summary() {
            self.add("waiting", Value::Text(waiting));
        }
        if let Some(surge) = &routing.surge {
            self.add("unserved in the surge", Value::Text(words::number(surge.unserved)));
        }
    }

    fn allocation(&mut self, allocation: &Allocation) {
        self.begin(allocation.title());
        self.add(
            "first pick",
            if allocation.candidates.is_empty() {
                Value::Text("UnAllocated".to_owned())
            } else {
                Value::Set(sorted(allocation.candidates.clone(), Ord::cmp))
            },
        );
        if allocation.picks.len() > 1 {
            self.add(
                "requests served",
                Value::Text(format!(
                    "{} of {}",
                    words::number(allocation.tally.served),
                    words::number(allocation.picks.len())
                )),
            );
            if !allocation.random {
                self.add("servers picked", Value::Set(allocation.after.keys().map(str::to_owned).collect()));
            }
        }
    }

    fn scheduling(&mut self, entry: &Scheduling) {
        self.begin(entry.title());
        self.add("pods", Value::Text(if entry.refused { "refused" } else { "accepted" }.to_owned()));
        for rule in &entry.rules {
            self.add(&rule.text, Value::Present(format!("rule from the {}", rule.origin.label())));
        }
        if let Some(placement) = &entry.placement {
            self.add(
                "replicas that fit",
                Value::Text(format!("{} of {}", words::number(placement.schedulable), words::number(entry.replicas))),
            );
            self.add("feasible nodes", Value::Set(placement.feasible.clone()));
        }
    }
}

/// A cluster that serves nothing still has an outcome: when it would be tried.
fn idle(odds: &ClusterOdds) -> String {
    let places = odds.position.iter().enumerate().filter(|&(_, &chance)| chance > 0.0);
    let places = places.map(|(at, &chance)| {
        if chance < 1.0 {
            format!("{} ({})", words::ordinal(at + 1), words::percent(chance))
        } else {
            words::ordinal(at + 1)
        }
    });
    match words::or(places) {
        _ if !odds.can_be_tried() => "never tried".to_owned(),
        _ if odds.availability == 0.0 => "0%: down".to_owned(),
        places => format!("0%: standby, tried {places}"),
    }
}
