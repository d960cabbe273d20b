//! A GameServerAllocation's selector, as a list of clauses that must all hold.

use std::fmt;

use crate::agones::server::{CounterOrList, GameServerState, ServerState};
use crate::base::source::Site;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::{LabelSelector, Labels, Requirement};
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const MIN_AVAILABLE: Prop = optional("minAvailable", &Shape::INT64).about("The least free room that it must have.");
const MAX_AVAILABLE: Prop =
    optional("maxAvailable", &Shape::INT64).about("The most free room that it may have, where 0 means no limit.");

const COUNTER: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("minCount", &Shape::INT64).about("The lowest count that matches."),
        optional("maxCount", &Shape::INT64).about("The highest count that matches, where 0 means no limit."),
        MIN_AVAILABLE,
        MAX_AVAILABLE,
    ],
);

const LIST: Shape = Shape::Object(
    Keys::Known,
    &[optional("containsValue", &Shape::Text).about("A value that the list must hold."), MIN_AVAILABLE, MAX_AVAILABLE],
);

pub const SHAPE: Shape = Shape::Object(
    Keys::Known,
    &[
        LabelSelector::MATCH_LABELS,
        LabelSelector::MATCH_EXPRESSIONS,
        optional("gameServerState", &Shape::OneOf(&["Ready", "Allocated"]))
            .about("`Ready` by default, or `Allocated` to share a server that is in use."),
        optional("counters", &Shape::Map(&COUNTER)).about("Conditions on a server's counters, by name."),
        optional("lists", &Shape::Map(&LIST)).about("Conditions on a server's lists, by name."),
    ],
);

/// A maximum of 0 means no limit. A minimum of 0 still applies, so negative free capacity never matches.
#[derive(Clone, Copy, Debug, Default)]
pub struct SelectorBounds {
    pub min: i64,
    pub max: i64,
}

#[derive(Clone, Debug)]
pub enum Clause {
    State(GameServerState),
    Label(Requirement),
    Level { which: CounterOrList, key: String, count: SelectorBounds, free: SelectorBounds, contains: String },
}

/// The field of a request's `spec` that holds a selector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenIn {
    Selectors,
    Preferred,
    Required,
}

#[derive(Clone, Debug)]
pub struct Selector {
    pub written_in: WrittenIn,
    /// From `spec`: `selectors[0]`, `required`.
    pub path: String,
    /// None for the one that a request has when it writes none.
    pub site: Option<Site>,
    pub match_labels: Labels,
    /// The state, then `matchLabels`, then all others.
    pub clauses: Vec<Clause>,
}

impl Selector {
    /// A missing one is the empty selector, which matches any Ready server.
    pub fn read(written_in: WrittenIn, field: &Field, findings: &mut Findings) -> Self {
        let labels = LabelSelector::read(field);
        if let Some(problem) = labels.problem() {
            findings.push(field.get("labelSelector").error_about(
                &labels.to_string(),
                Code::InvalidValue,
                format!("{problem} {}", field.refusal()),
            ));
        }
        let state = GameServerState::parse(field.get("gameServerState").str()).unwrap_or(GameServerState::Ready);
        let mut clauses = vec![Clause::State(state)];
        clauses.extend(labels.requirements().map(Clause::Label));
        for which in CounterOrList::BOTH {
            for (key, filter) in field.get(which.field()).keyed() {
                clauses.push(Clause::read_level(which, key, &filter, findings));
            }
        }
        let path = field.path.trim_start_matches("spec.").to_owned();
        Self { written_in, path, site: field.if_set(Field::site), match_labels: labels.match_labels, clauses }
    }

    pub fn matches(&self, server: &ServerState) -> bool {
        self.clauses.iter().all(|clause| clause.holds(server))
    }

    pub fn matches_labels(&self, labels: &Labels) -> bool {
        self.clauses.iter().all(|clause| !matches!(clause, Clause::Label(requirement) if !requirement.holds(labels)))
    }

    pub fn takes_allocated(&self) -> bool {
        matches!(self.clauses.first(), Some(Clause::State(GameServerState::Allocated)))
    }

    /// Whether it keeps out servers on which this counter or list is full.
    pub fn guards(&self, guarded: CounterOrList, name: &str) -> bool {
        self.clauses.iter().any(|clause| match clause {
            Clause::Level { which, key, count, free, .. } => {
                *which == guarded && key == name && (free.min > 0 || count.max > 0)
            }
            _ => false,
        })
    }

    /// The work of one match.
    pub fn cost(&self) -> usize {
        self.clauses
            .iter()
            .map(|clause| if let Clause::Label(requirement) = clause { 1 + requirement.values.len() / 8 } else { 1 })
            .sum()
    }
}

impl SelectorBounds {
    fn read(filter: &Field, min_key: &str, max_key: &str, findings: &mut Findings) -> Self {
        let [min, max] = [min_key, max_key].map(|key| filter.get(key));
        for bound in [&min, &max].into_iter().filter(|bound| bound.int().is_some_and(i64::is_negative)) {
            findings.push(bound.must("not be negative"));
        }
        let bounds = Self { min: min.int().unwrap_or(0), max: max.int().unwrap_or(0) };
        if bounds.max != 0 && bounds.max < bounds.min {
            findings.push(filter.must(&format!("not have `{max_key}` below `{min_key}`")));
        }
        if max.int() == Some(0) {
            findings.add(
                Code::ZeroMaximum,
                &max.site(),
                format!("`{max_key}: 0` means no limit. It does not select servers at 0."),
            );
        }
        bounds
    }

    fn admit(self, value: i64) -> bool {
        value >= self.min && (self.max == 0 || value <= self.max)
    }

    fn describe(self, what: &str) -> Option<String> {
        match (self.min, self.max) {
            (0, 0) => None,
            (min, 0) => Some(format!("{what} ≥ {min}")),
            (0, max) => Some(format!("{what} ≤ {max}")),
            (min, max) => Some(format!("{what} {min} to {max}")),
        }
    }
}

impl Clause {
    fn read_level(which: CounterOrList, key: &str, filter: &Field, findings: &mut Findings) -> Self {
        let (count, contains) = match which {
            CounterOrList::Counter => (SelectorBounds::read(filter, "minCount", "maxCount", findings), String::new()),
            CounterOrList::List => (SelectorBounds::default(), filter.get("containsValue").string()),
        };
        let free = SelectorBounds::read(filter, "minAvailable", "maxAvailable", findings);
        Self::Level { which, key: key.to_owned(), count, free, contains }
    }

    pub fn holds(&self, server: &ServerState) -> bool {
        match self {
            Self::State(state) => server.state == state.as_str(),
            Self::Label(requirement) => requirement.holds(&server.labels),
            Self::Level { which, key, count, free, contains } => {
                server.level(*which, key).is_some_and(|level| count.admit(level.count.0) && free.admit(level.free()))
                    && (contains.is_empty() || server.lists.get(key).is_some_and(|list| list.values.contains(contains)))
            }
        }
    }

    /// Whether it asks nothing of a counter or a list but its `minAvailable`.
    pub fn has_only_min_available(&self) -> bool {
        let Self::Level { count, free, contains, .. } = self else { return false };
        count.min == 0 && count.max == 0 && free.max == 0 && contains.is_empty()
    }

    /// What the clause finds on `server`.
    pub fn found(&self, server: &ServerState) -> String {
        match self {
            Self::State(_) => server.state.clone(),
            Self::Label(requirement) => server.labels.text(&requirement.key).unwrap_or("no such label").to_owned(),
            Self::Level { which, key, .. } => server
                .level(*which, key)
                .map_or_else(|| format!("no {key}"), |level| format!("{} of {}", level.count, level.capacity)),
        }
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State(state) => write!(f, "state {}", state.as_str()),
            Self::Label(requirement) => requirement.fmt(f),
            Self::Level { key, count, free, contains, .. } => {
                let holding = (!contains.is_empty()).then(|| format!("holds {contains}"));
                match words::and([count.describe("count"), free.describe("free"), holding].into_iter().flatten()) {
                    demands if demands.is_empty() => write!(f, "has {key}"),
                    demands => write!(f, "{key}: {demands}"),
                }
            }
        }
    }
}
