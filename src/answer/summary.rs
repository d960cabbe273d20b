//! One short sentence, and the further facts that stand under it.

use std::fmt;

use itertools::Itertools;

/// The most words in a headline, less one for a workload's name in front of it.
const WORDS: usize = 19;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub sentence: String,
    /// Each is a sentence too.
    pub details: Vec<String>,
}

pub fn is_short(sentence: &str) -> bool {
    sentence.split_whitespace().count() <= WORDS
}

impl Summary {
    /// "`claim`: `cause`." Where that is too long, the cause is the first detail.
    pub fn because(claim: &str, cause: &str) -> Self {
        Self::shortest_of(format!("{claim}: {cause}."), claim, format!("That is because {cause}."))
    }

    /// `whole` if it is short, and otherwise `claim` with the `rest` under it.
    pub fn shortest_of(whole: String, claim: &str, rest: String) -> Self {
        if is_short(&whole) { whole.into() } else { Self::from(format!("{claim}.")).and([rest]) }
    }

    /// The first clause, and as many more as fit. Each must be able to start a sentence as it is.
    pub fn of_clauses(clauses: &[String]) -> Self {
        let fitting = (1..=clauses.len()).rfind(|&count| count == 1 || is_short(&clauses[..count].join("; ")));
        let (own, others) = clauses.split_at(fitting.unwrap_or(0));
        Self::from(own.join("; ") + ".").and(others.iter().map(|clause| format!("{clause}.")))
    }

    /// The first is the headline, and all the others go under it.
    pub fn of(all: impl IntoIterator<Item = Option<Self>>) -> Self {
        all.into_iter().flatten().reduce(Self::then).unwrap_or_default()
    }

    pub fn and(mut self, details: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(details);
        self
    }

    pub fn then(self, other: Self) -> Self {
        self.and([other.sentence]).and(other.details)
    }

    /// For one among several.
    pub fn named(self, name: &str) -> Self {
        Self { sentence: format!("{name}: {}", self.sentence), ..self }
    }
}

impl From<String> for Summary {
    fn from(sentence: String) -> Self {
        Self { sentence, details: Vec::new() }
    }
}

impl From<&str> for Summary {
    fn from(sentence: &str) -> Self {
        sentence.to_owned().into()
    }
}

/// As one paragraph.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        [&self.sentence].into_iter().chain(&self.details).format(" ").fmt(f)
    }
}
