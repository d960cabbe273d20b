//! What a feature must provide. `simulate` lists them.

use rustc_hash::FxHashSet;

use super::doubt::Doubt;
use super::expectation::Form;
use super::facts::Facts;
use super::headline::Answer;
use super::outline::Outline;
use super::work::Work;
use crate::base::source::{Identity, ObjectKey};
use crate::diagnostic::Findings;
use crate::manifest::{Field, Prop, Shape, optional};
use crate::store::{Part, Parts, Store};

/// One question that allocsim answers. It is implemented for the entries of the question's section in the Report.
///
/// Only `own_doubts` has a default, so nothing else can be forgotten.
pub trait Feature: Answer + Clone + 'static {
    /// The kinds that entries are made of. An error in such an object may cost the section an entry.
    const KINDS: &[&str];
    /// The fields of a Scenario's `spec` that can change the answer. Another feature may list some of them too.
    /// A key with a dot names one part of another feature's field.
    const FIELDS: &[Prop];
    /// What a Scenario may `expect` of it.
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>];

    /// What [`Self::FIELDS`] say.
    type WhatIf: Part + Default;

    /// `spec` holds only [`Self::FIELDS`], and of those only the valid values.
    fn read_what_if(spec: &Field) -> Self::WhatIf;

    fn simulate(store: &Store, what_if: &Self::WhatIf, run: &mut Run) -> Vec<Self>;

    /// Whether an object of this kind can change the entry, so that an error in one puts it in doubt.
    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool;

    /// The section as text and as Markdown.
    fn outline(section: &[Self], outline: &mut Outline);

    /// What a diff compares.
    fn facts(&self, facts: &mut Facts);

    /// Those that a diff compares: all that no other feature's entry has too.
    fn own_doubts(&self) -> Vec<Doubt> {
        self.doubts().to_vec()
    }
}

/// What a simulation yields besides its section.
#[derive(Default)]
pub struct Run {
    /// Whether only expectations will read the section, so that samples and tables can be left out.
    pub is_check_only: bool,
    pub findings: Findings,
    pub work: Work,
    /// What a feature has worked out for those after it.
    pub handed_on: Parts,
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

    /// Takes over all but its work.
    pub fn extend(&mut self, other: &Self) {
        self.findings.extend(&other.findings);
        self.took_part.extend(&other.took_part);
    }

    pub fn used(&self, object: &Identity) -> bool {
        self.took_part.contains(&object.key())
    }
}

/// The default is fixed, so that output repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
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
