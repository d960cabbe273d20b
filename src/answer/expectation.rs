//! What the forms of a Scenario's `expect` list are made of.

use std::fmt;

use super::headline::Observation;
use crate::base::words;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Field, Prop, Shape, optional};
use crate::store::Part;

/// Exact odds are exact to about 1e-12, so shares that are closer than this count as equal.
pub const SHARE_TOLERANCE: f64 = 1e-11;

/// A claim about entries of a section. It must hold for every entry that it is about, and there must be one.
pub trait Expectation<WhatIf, Entry>: Part + fmt::Display {
    /// The entries that it is about, each with what it shows. Shared code adds their doubts.
    fn observe<'e>(&self, section: &'e [Entry]) -> Vec<(&'e Entry, Observation)>;

    /// Asks for what the feature would not always work out by itself, and says whether there is any such thing.
    fn ask(&self, _what_if: &mut WhatIf) -> bool {
        false
    }
}

/// `observe` gives None for an entry that the expectation is not about.
pub fn observe_each<Entry>(
    section: &[Entry],
    observe: impl Fn(&Entry) -> Option<Observation>,
) -> Vec<(&Entry, Observation)> {
    section.iter().filter_map(|entry| Some((entry, observe(entry)?))).collect()
}

/// One key that an item of `expect` may have.
pub struct Form<WhatIf, Entry> {
    pub field: Prop,
    pub read: ReadForm<WhatIf, Entry>,
}

/// An expectation as it is written, which several features may judge.
pub trait Claim: Sized {
    const FIELD: Prop;

    fn read(field: &Field) -> Result<Self, Box<Diagnostic>>;
}

impl<WhatIf, Entry> Form<WhatIf, Entry> {
    pub const fn of<C: Claim + Expectation<WhatIf, Entry>>() -> Self {
        Self { field: C::FIELD, read: |field| Ok(Box::new(C::read(field)?)) }
    }
}

/// It is given a value that fits the form's shape.
type ReadForm<WhatIf, Entry> = fn(&Field) -> Result<Box<dyn Expectation<WhatIf, Entry>>, Box<Diagnostic>>;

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

    pub fn admits_namespace(&self, namespace: &str) -> bool {
        self.namespace.as_ref().is_none_or(|wanted| wanted == namespace)
    }

    pub fn admits(&self, namespace: &str, name: &str) -> bool {
        self.admits_namespace(namespace) && self.name.as_ref().is_none_or(|wanted| wanted == name)
    }
}

/// The range that a share must lie in.
#[derive(Debug)]
pub struct ShareBounds {
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

impl ShareBounds {
    pub const AT_LEAST: Prop = optional("atLeast", &Shape::Share).about("The lowest share that passes.");
    pub const AT_MOST: Prop = optional("atMost", &Shape::Share).about("The highest share that passes.");

    pub fn read(field: &Field) -> Result<Self, Box<Diagnostic>> {
        match [Self::AT_LEAST, Self::AT_MOST].map(|prop| field.get(prop.key).share()) {
            [None, None] => Err(Box::new(field.must("have `atLeast`, `atMost` or both"))),
            [at_least, at_most] => Ok(Self { at_least, at_most }),
        }
    }

    /// For a share of requests that get no server, of which less is better.
    pub fn observe_unserved(&self, share: f64, text: String) -> Observation {
        let seen = Observation::new(self.hold(share), text);
        if self.at_least.is_some() { seen.either_way() } else { seen }
    }

    /// For a cluster's share, which another's bad news raises.
    pub fn observe_served(&self, share: f64, text: String) -> Observation {
        Observation::new(self.hold(share), text).either_way()
    }

    pub fn hold(&self, share: f64) -> bool {
        self.at_least.is_none_or(|least| share >= least - SHARE_TOLERANCE)
            && self.at_most.is_none_or(|most| share <= most + SHARE_TOLERANCE)
    }
}

impl fmt::Display for ShareBounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match [self.at_least, self.at_most].map(|bound| bound.map(words::precise_percent)) {
            [Some(least), Some(most)] => write!(f, "{least} to {most}"),
            [Some(least), None] => write!(f, "at least {least}"),
            [None, most] => write!(f, "at most {}", most.unwrap_or_default()),
        }
    }
}
