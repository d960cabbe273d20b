//! Outcomes boiled down to facts, and the differences between two sets of them.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::difference::{Difference, Effect, FINDINGS};
use super::doubt::{Direction, Doubt};
use crate::base::{Ordered, words};
use crate::diagnostic::{Diagnostic, Severity};

/// A set of up to this size is named in full.
const LISTED: usize = 6;

/// The ways in which an outcome can be bad, from the mildest to the gravest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    Warning,
    /// Requests wait, or there is less to fall back on.
    Strain,
    /// The answer cannot be known.
    Doubt,
    Error,
    FailedExpectation,
    /// Requests get no server, or replicas no node.
    Loss,
    /// A workload stops serving.
    Outage,
}

/// A difference, with what ranks it among the others.
pub struct Ranked {
    pub difference: Difference,
    pub harm: Option<Harm>,
    /// How far the harm, or else the share, has moved.
    pub distance: f64,
}

struct Fact {
    value: FactValue,
    harm: Option<Harm>,
    /// How much of that harm. Less is better.
    amount: f64,
    /// Whether it is for the worse if the other side has no such outcome.
    is_relied_on: bool,
}

impl Fact {
    fn is_doubt(&self) -> bool {
        self.harm == Some(Harm::Doubt)
    }
}

pub enum FactValue {
    Text(String),
    Share(f64),
    /// Of a large one, only the members that the other side lacks are named.
    Set(Vec<String>),
    /// Only whether it is there counts. The text is for show.
    Present(String),
}

/// What is so of one subject, by aspect.
type Aspects = IndexMap<String, Fact>;

#[derive(Default)]
pub struct Facts {
    subjects: IndexMap<String, Aspects>,
    times_titled: FxHashMap<String, usize>,
    /// The place of the subject that facts go to.
    current: usize,
}

impl Facts {
    /// Starts the next subject. Those that share a title, such as unnamed requests, are told apart by their order.
    pub fn about(&mut self, title: String) {
        let times = self.times_titled.entry(title.clone()).or_default();
        *times += 1;
        let title = if *times == 1 { title } else { format!("{title} ({times})") };
        self.current = self.subjects.insert_full(title, Aspects::new()).0;
    }

    /// Goes on with a subject that several entries share. Of two facts about one aspect, the worse stands.
    pub fn about_shared(&mut self, title: &str) {
        let entry = self.subjects.entry(title.to_owned());
        self.current = entry.index();
        entry.or_default();
    }

    /// An outcome that is neither good nor bad.
    pub fn add(&mut self, aspect: impl Into<String>, value: FactValue) {
        self.insert(aspect.into(), Fact { value, harm: None, amount: 0.0, is_relied_on: false });
    }

    /// An outcome that is the worse, the larger `amount` is. At 0 it does no harm.
    pub fn rate(&mut self, aspect: impl Into<String>, value: FactValue, harm: Harm, amount: f64) {
        self.insert(aspect.into(), Fact { value, harm: Some(harm), amount, is_relied_on: false });
    }

    /// Makes it worse for this outcome to go away, as for a guard or a running workload.
    pub fn rely_on(&mut self, aspect: &str) {
        if let Some(fact) = self.subjects.get_index_mut(self.current).and_then(|(_, aspects)| aspects.get_mut(aspect)) {
            fact.is_relied_on = true;
        }
    }

    fn insert(&mut self, aspect: String, fact: Fact) {
        if let Some((_, aspects)) = self.subjects.get_index_mut(self.current)
            && aspects.get(&aspect).is_none_or(|earlier| earlier.amount <= fact.amount)
        {
            aspects.insert(aspect, fact);
        }
    }

    /// One for each code. An error has its own row, among the findings.
    pub fn doubts(&mut self, doubts: &[Doubt]) {
        let is_risk =
            |doubt: &&Doubt| doubt.is_decisive && doubt.can_be_allowed() && doubt.could_be != Direction::Better;
        for doubt in doubts.iter().filter(is_risk).unique_by(|doubt| doubt.code) {
            let text = FactValue::Present(doubt.text.replace('`', ""));
            self.rate(format!("doubt {}", doubt.code.as_str()), text, Harm::Doubt, 1.0);
        }
    }

    pub fn findings<'a>(&mut self, findings: impl IntoIterator<Item = &'a Diagnostic>) {
        self.about(FINDINGS.to_owned());
        for finding in findings {
            let harm = if finding.severity == Severity::Error { Harm::Error } else { Harm::Warning };
            if let Some(aspect) = finding_aspect(finding) {
                self.rate(aspect, FactValue::Present(finding.message.replace('`', "")), harm, 1.0);
            }
        }
    }

    /// What differs in `after`, with each subject's differences together.
    pub fn compare(&self, after: &Self) -> Vec<Ranked> {
        let none = Aspects::new();
        let mut differences = Vec::new();
        for subject in after.subjects.keys().chain(self.subjects.keys()).unique() {
            let [old, new] = [self, after].map(|side| side.subjects.get(subject).unwrap_or(&none));
            for aspect in new.keys().chain(old.keys()).unique() {
                // Taking a failing request or expectation away mends nothing.
                let is_mended_if_gone =
                    subject == FINDINGS || (!new.is_empty() && old.get(aspect).is_some_and(Fact::is_doubt));
                differences.extend(difference(
                    subject,
                    aspect,
                    [old, new].map(|side| side.get(aspect)),
                    is_mended_if_gone,
                ));
            }
        }
        differences
    }
}

fn difference(subject: &str, aspect: &str, [old, new]: [Option<&Fact>; 2], is_mended_if_gone: bool) -> Option<Ranked> {
    let [old_value, new_value] = [old, new].map(|fact| fact.map(|fact| &fact.value));
    let before = old_value.map(|value| value.against(new_value));
    let after = new_value.map(|value| value.against(old_value));
    if before == after {
        return None;
    }
    let amount = |fact: Option<&Fact>| fact.map_or(0.0, |fact| fact.amount);
    let growth = amount(new) - amount(old);
    // Where nothing ran before, having little to fall back on is no step back.
    let is_first_strain = old.is_none() && new.is_some_and(|fact| fact.harm == Some(Harm::Strain));
    let is_missed = new.is_none() && old.is_some_and(|fact| fact.is_relied_on);
    let effect = if is_missed || (growth > 0.0 && new.is_some() && !is_first_strain) {
        Effect::Worse
    } else if growth < 0.0 && old.is_some() && (new.is_some() || is_mended_if_gone) {
        Effect::Better
    } else {
        Effect::Changed
    };
    let share = |value: Option<&FactValue>| if let Some(FactValue::Share(share)) = value { *share } else { 0.0 };
    let (harm, shift) = match effect {
        Effect::Changed => (None, share(new_value) - share(old_value)),
        Effect::Worse if is_missed => (Some(Harm::Strain), 0.0),
        Effect::Better | Effect::Worse => (new.or(old).and_then(|fact| fact.harm), growth),
    };
    Some(Ranked {
        difference: Difference { subject: subject.to_owned(), aspect: aspect.to_owned(), before, after, effect },
        harm,
        distance: shift.abs(),
    })
}

/// Lines shift with every edit, so a finding is known by its code and its field. None for a notice.
pub fn finding_aspect(finding: &Diagnostic) -> Option<String> {
    if finding.severity == Severity::Info {
        return None;
    }
    let name = format!("{} {}", finding.severity.as_str(), finding.code.as_str());
    let place = [&finding.kind, &finding.name, &finding.path].into_iter().flatten().join(" ");
    Some(if place.is_empty() { name } else { format!("{name} on {place}") })
}

impl FactValue {
    /// This side in words, which differ from the other side's exactly when the values do.
    fn against(&self, other: Option<&Self>) -> String {
        match (self, other) {
            (Self::Share(share), Some(Self::Share(other))) => words::percent_beside(*share, *other),
            (Self::Share(share), _) => words::percent(*share),
            (Self::Set(members), _) if members.is_empty() => "none".to_owned(),
            (Self::Set(members), Some(Self::Set(others))) if members.len().max(others.len()) > LISTED => {
                let others: FxHashSet<&String> = others.iter().collect();
                let (shared, own): (Vec<_>, Vec<_>) = members.iter().partition(|member| others.contains(member));
                match (shared.len(), own.len()) {
                    (0, _) => words::and(own),
                    (shared, 0) => format!("the same {}", words::number(shared)),
                    (shared, _) => format!("the same {}, plus {}", words::number(shared), words::and(own)),
                }
            }
            (Self::Set(members), _) => words::and(members.iter().ordered()),
            (Self::Present(_), Some(_)) => String::new(),
            (Self::Text(text) | Self::Present(text), _) => text.clone(),
        }
    }
}
