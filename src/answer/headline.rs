//! The one place where a result meets its doubts.

use super::Titled;
use super::doubt::{Direction, Doubt, Topic};
use super::summary::{Summary, is_short};
use super::verdict::Verdict;
use crate::base::OrderBy;

/// What the model gives, before any doubt is counted.
pub struct Observation {
    pub holds: bool,
    pub summary: Summary,
    /// How the real outcome would have to differ, to overturn it.
    pub overturned_by: Direction,
    pub topics: &'static [Topic],
    /// What its sentence says is well, beside its bad news.
    pub granted: &'static [Topic],
    /// One that comes of the question, and not of the entry that it is put to.
    pub own_doubt: Option<Doubt>,
}

impl Observation {
    /// For a question to which yes is good news.
    pub fn new(holds: bool, summary: impl Into<Summary>) -> Self {
        let overturned_by = if holds { Direction::Worse } else { Direction::Better };
        Self { holds, summary: summary.into(), overturned_by, topics: &[], granted: &[], own_doubt: None }
    }

    pub fn fails(summary: impl Into<Summary>) -> Self {
        Self::new(false, summary)
    }

    /// For an answer that is no yes or no, so that any doubt overturns it.
    pub fn either_way(self) -> Self {
        Self { overturned_by: Direction::Either, ..self }
    }

    pub fn about(self, topics: &'static [Topic]) -> Self {
        Self { topics, ..self }
    }

    pub fn granting(self, granted: &'static [Topic]) -> Self {
        Self { granted, ..self }
    }

    pub fn doubted(self, own_doubt: Option<Doubt>) -> Self {
        Self { own_doubt, ..self }
    }

    fn is_overturned_by(&self, doubt: &Doubt) -> bool {
        let is_granted = !self.granted.is_empty() && doubt.touches(self.granted);
        (doubt.touches(self.topics) && doubt.could_be.meets(self.overturned_by))
            || (is_granted && doubt.could_be.meets(Direction::Worse))
    }
}

/// A verdict and its sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Headline {
    pub verdict: Verdict,
    pub text: String,
    /// What the model gives, if that is in doubt.
    pub as_simulated: Option<String>,
    /// Further facts of what the model gives, each a sentence.
    pub details: Vec<String>,
    /// Those that could overturn it, and then those that could make bad news worse.
    pub doubts: Vec<Doubt>,
    /// What it takes for granted, each as a clause.
    pub assumptions: Vec<String>,
}

impl Headline {
    /// `question` completes "Cannot tell …". `doubts` are all that are known of the entry.
    pub fn new<'d>(question: &str, seen: Observation, doubts: impl IntoIterator<Item = &'d Doubt>) -> Self {
        let touching =
            doubts.into_iter().filter(|doubt| doubt.touches(seen.topics) || doubt.touches(seen.granted)).cloned();
        let (mut doubts, accepted): (Vec<_>, Vec<_>) =
            touching.chain(seen.own_doubt.clone()).partition(|doubt| doubt.is_decisive);
        let overturns = |doubt: &Doubt| seen.is_overturned_by(doubt);
        doubts.retain(|doubt| overturns(doubt) || !seen.holds);
        doubts.order_by_key(|doubt| !overturns(doubt));
        let is_overturned = doubts.first().filter(|doubt| overturns(doubt));
        let Summary { sentence, details } = seen.summary;
        let (verdict, text, as_simulated) = match is_overturned {
            Some(doubt) => (Verdict::Unknown, cannot_tell(question, doubt), Some(sentence)),
            None if seen.holds => (Verdict::Holds, sentence, None),
            None => (Verdict::Fails, sentence, None),
        };
        let assumptions = accepted.iter().map(|doubt| format!("it does not matter that {}", doubt.text)).collect();
        Self { verdict, text, as_simulated, details, doubts, assumptions }
    }

    /// For one among several.
    pub fn named(self, name: &str) -> Self {
        Self { text: format!("{name}: {}", self.text), ..self }
    }

    pub fn assuming(mut self, assumptions: Vec<&str>) -> Self {
        self.assumptions.extend(assumptions.into_iter().map(str::to_owned));
        self
    }
}

/// Where both do not fit, the doubt says more than the question. It stands under the headline in any case.
fn cannot_tell(question: &str, doubt: &Doubt) -> String {
    let with_doubt = [format!("Cannot tell {question}: {}.", doubt.text), format!("Cannot tell: {}.", doubt.text)];
    with_doubt.into_iter().find(|sentence| is_short(sentence)).unwrap_or_else(|| format!("Cannot tell {question}."))
}

/// An entry of a Report's section. A feature gives it a `summary` and its own doubts, and shared code its verdict.
pub trait Answer: Titled {
    /// The kind, namespace and name of the object that it is about.
    fn subject(&self) -> [&str; 3];

    /// It completes "Cannot tell …".
    fn question(&self) -> String;

    /// `summary` is what the feature itself says.
    fn observe(&self, summary: Summary) -> Observation;

    /// What is true of every input, each as a clause.
    fn assumptions(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// What the feature itself says. [`stores_verdict`] writes this and the next three.
    fn as_simulated(&self) -> Summary;

    fn doubts(&self) -> &[Doubt];

    fn summarise(&mut self, summary: Summary);

    fn store(&mut self, headline: Headline, doubts: Vec<Doubt>);

    /// Gives it its verdict under these doubts, which take the place of its own.
    fn conclude(&mut self, doubts: Vec<Doubt>) {
        let headline = Headline::new(&self.question(), self.observe(self.as_simulated()), &doubts);
        self.store(headline, doubts);
    }

    fn headline(&self) -> Headline {
        Headline::new(&self.question(), self.observe(self.as_simulated()), self.doubts()).assuming(self.assumptions())
    }
}

/// For an entry with the fields `verdict`, `summary`, `details`, `as_simulated` and `unchecked`. `then` is its method to call last.
macro_rules! stores_verdict {
    ($(then $method:ident)?) => {
        fn as_simulated(&self) -> $crate::answer::Summary {
            let sentence = self.as_simulated.as_ref().unwrap_or(&self.summary).clone();
            $crate::answer::Summary { sentence, details: self.details.clone() }
        }

        fn doubts(&self) -> &[$crate::answer::Doubt] {
            &self.unchecked
        }

        fn summarise(&mut self, summary: $crate::answer::Summary) {
            (self.summary, self.details) = (summary.sentence, summary.details);
        }

        fn store(&mut self, headline: $crate::answer::Headline, doubts: Vec<$crate::answer::Doubt>) {
            self.verdict = headline.verdict;
            self.summary = headline.text;
            self.as_simulated = headline.as_simulated;
            self.unchecked = doubts;
            $(self.$method();)?
        }
    };
}
pub(crate) use stores_verdict;
