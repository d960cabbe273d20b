//! What the forms of a Scenario's `expect` list are made of.

use std::fmt;

use super::Feature;
use crate::base::words;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Field, Prop, Shape, optional};
use crate::store::Part;

/// Exact odds are exact to about 1e-12, so shares that are closer than this count as equal.
pub const SHARE_TOLERANCE: f64 = 1e-11;

/// A claim about entries of a section. It must hold for every entry that it is about, and there must be one.
pub trait Expectation<Entry: Feature>: Part + fmt::Display {
    /// None for an entry that it is not about.
    fn observe(&self, entry: &Entry) -> Option<Observation>;

    /// Asks for what the feature would not always work out by itself, and says whether there is any such thing.
    fn ask(&self, _what_if: &mut Entry::WhatIf) -> bool {
        false
    }
}

pub struct Observation {
    pub holds: bool,
    /// What is the case, in words.
    pub actual: String,
    /// Whether `actual` ends in something that could overturn it.
    pub has_proviso: bool,
}

impl Observation {
    pub fn new(holds: bool, actual: String) -> Self {
        Self { holds, actual, has_proviso: false }
    }

    pub fn fails(actual: String) -> Self {
        Self::new(false, actual)
    }

    pub fn cannot_be_checked(name: &str, doubt: &str) -> Self {
        Self::fails(format!("that cannot be checked for {name} without knowing {doubt}"))
    }

    /// Adds a clause such as "though no required rule keeps them apart".
    pub fn with_proviso(self, proviso: Option<impl fmt::Display>) -> Self {
        match proviso {
            Some(proviso) => Self { actual: format!("{}, {proviso}", self.actual), has_proviso: true, ..self },
            None => self,
        }
    }

    /// Adds what was not simulated, if `doubts` names anything.
    pub fn with_unchecked(self, doubts: &str) -> Self {
        if doubts.is_empty() {
            return self;
        }
        Self { actual: format!("{} (not checked: {doubts})", self.actual), has_proviso: true, ..self }
    }
}

/// One key that an item of `expect` may have.
pub struct Form<Entry: Feature> {
    pub field: Prop,
    pub read: ReadForm<Entry>,
}

/// It is given a value that fits the form's shape.
type ReadForm<Entry> = fn(&Field) -> Result<Box<dyn Expectation<Entry>>, Box<Diagnostic>>;

/// The entries that an expectation is about.
#[derive(Clone, Debug)]
pub struct Scope {
    namespace: Option<String>,
    pub name: Option<String>,
}

impl Scope {
    pub const NAMESPACE: Prop = optional("namespace", &Shape::Text).about("Only what is in this namespace.");

    pub fn read(field: &Field, name: Prop) -> Self {
        let text = |prop: Prop| field.get(prop.key).if_set(Field::string);
        Self { namespace: text(Self::NAMESPACE), name: text(name) }
    }

    pub fn admits(&self, namespace: &str, name: &str) -> bool {
        self.namespace.as_ref().is_none_or(|wanted| wanted == namespace)
            && self.name.as_ref().is_none_or(|wanted| wanted == name)
    }
}

/// The range that a share must lie in.
#[derive(Debug)]
pub struct Bounds {
    at_least: Option<f64>,
    pub at_most: Option<f64>,
}

impl Bounds {
    pub const AT_LEAST: Prop = optional("atLeast", &Shape::Share).about("The lowest share that passes.");
    pub const AT_MOST: Prop = optional("atMost", &Shape::Share).about("The highest share that passes.");

    pub fn read(field: &Field) -> Result<Self, Box<Diagnostic>> {
        match [Self::AT_LEAST, Self::AT_MOST].map(|prop| field.get(prop.key).share()) {
            [None, None] => Err(Box::new(field.must("have `atLeast`, `atMost` or both"))),
            [at_least, at_most] => Ok(Self { at_least, at_most }),
        }
    }

    pub fn hold(&self, share: f64) -> bool {
        self.at_least.is_none_or(|least| share >= least - SHARE_TOLERANCE)
            && self.at_most.is_none_or(|most| share <= most + SHARE_TOLERANCE)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match [self.at_least, self.at_most].map(|bound| bound.map(words::precise_percent)) {
            [Some(least), Some(most)] => write!(f, "{least} to {most}"),
            [Some(least), None] => write!(f, "at least {least}"),
            [None, most] => write!(f, "at most {}", most.unwrap_or_default()),
        }
    }
}
