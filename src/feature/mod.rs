//! What a feature must provide. `features` lists them.

mod expectation;
mod work;

use rustc_hash::FxHashSet;

pub use expectation::{Bounds, Expectation, Form, Observation, SHARE_TOLERANCE, Scope};
pub use work::{Step, Work};

use crate::base::source::{Identity, ObjectKey};
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Field, Prop, Shape, optional};
use crate::present::{Facts, Outline, Titled};
use crate::store::{Part, Store};

/// One question that allocsim answers. It is implemented for the entries of the question's section in the Report.
///
/// No member has a default, so none can be forgotten.
pub trait Feature: Titled + Clone + 'static {
    /// The fields of a Scenario's `spec` that can change the answer. Another feature may list some of them too.
    /// A key with a dot names one part of another feature's field.
    const FIELDS: &[Prop];
    /// What a Scenario may `expect` of it.
    const EXPECTATIONS: &[Form<Self>];

    /// What [`Self::FIELDS`] say.
    type WhatIf: Part + Default;
    /// What the page may ask beyond the Report, or `Infallible`.
    type Query;
    type Detail;

    /// `spec` holds only [`Self::FIELDS`], and of those only the valid values.
    fn read_what_if(spec: &Field) -> Self::WhatIf;

    fn simulate(store: &Store, what_if: &Self::WhatIf, run: &mut Run) -> Vec<Self>;

    /// The section as text and as Markdown.
    fn outline(section: &[Self], outline: &mut Outline);

    /// What a diff compares.
    fn facts(&self, facts: &mut Facts);

    fn detail(query: &Self::Query, inquiry: Inquiry<Self::WhatIf>) -> Option<Self::Detail>;
}

/// What a simulation yields besides its section.
#[derive(Default)]
pub struct Run {
    /// Whether only expectations will read the section, so that samples and tables can be left out.
    pub is_check_only: bool,
    pub findings: Findings,
    pub work: Work,
    took_part: FxHashSet<ObjectKey>,
}

impl Run {
    pub fn check_only() -> Self {
        Self { is_check_only: true, ..Self::default() }
    }

    /// An object that no feature names here is listed as playing no part.
    pub fn uses<'a>(&mut self, objects: impl IntoIterator<Item = &'a Identity>) {
        self.took_part.extend(objects.into_iter().map(Identity::key));
    }

    pub fn extend(&mut self, other: &Self) {
        self.findings.extend(&other.findings);
        self.work.add(other.work);
        self.took_part.extend(&other.took_part);
    }

    pub fn used(&self, object: &Identity) -> bool {
        self.took_part.contains(&object.key())
    }
}

/// What a query is about.
pub struct Inquiry<'a, WhatIf> {
    pub store: &'a Store,
    pub what_if: &'a WhatIf,
    pub allowed: &'a [Code],
}

/// The default is fixed, so that output repeats.
#[derive(Clone, Copy, Debug)]
pub struct Seed(pub i64);

impl Default for Seed {
    fn default() -> Self {
        Self(1)
    }
}

impl Seed {
    pub const FIELD: Prop = optional("seed", &Shape::INT64).about("The seed of every sample and random pick.");

    pub fn read(spec: &Field) -> Self {
        spec.get(Self::FIELD.key).int().map_or_else(Self::default, Self)
    }
}
