//! A [`Feature`] with its types hidden, so that all of them fit in one list.

use std::any::Any;
use std::fmt;

use rustc_hash::FxHashMap;

use super::gap::Gap;
use crate::answer::{Doubt, Effort, Expectation, Facts, Feature, Observation, Outline, Run, Scope};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Field, Prop, YamlNode, YamlValue};
use crate::report::Report;
use crate::store::{Part, Store};

/// How many of the input's gaps with one code an entry lists.
const GAPS_PER_CODE: usize = 3;

pub trait AnyFeature: Sync {
    fn fields(&self) -> &'static [Prop];
    fn expectation_forms(&self) -> Vec<Prop>;
    /// What a Scenario's `spec` says to it. Without one, the defaults.
    fn settings(&'static self, spec: Option<&Field>) -> Box<dyn FeatureSettings>;
    fn outline(&self, report: &Report, outline: &mut Outline);
    fn facts(&self, report: &Report, facts: &mut Facts);
}

/// One feature under one Scenario.
pub trait FeatureSettings: Part {
    /// Whether the Scenario sets any of the feature's fields, or asks it for more than usual.
    fn has_what_ifs(&self) -> bool;
    /// Takes the item of `expect` with this index, if it has one of the feature's forms, and returns it in words.
    fn expect(&mut self, index: usize, item: &Field, findings: &mut Findings) -> Option<String>;
    /// Fills the feature's section of `report`.
    fn simulate(&self, store: &Store, run: &mut Run, report: &mut Report);
    fn copy_section(&self, from: &Report, to: &mut Report);
    /// Gives each entry of that section the input's doubts beside its own, and then its verdict.
    fn conclude(&self, report: &mut Report, gaps: &[Gap], allowed: &[Code]);
    /// What each entry shows about the expectation with this index, with its doubts. None if it is not this feature's.
    fn observe<'r>(&self, index: usize, report: &'r Report) -> Option<Vec<(Observation, &'r [Doubt])>>;
    /// Whether the gap may have cost the section an entry that an expectation is about.
    fn may_lack_entry(&self, gap: &Gap) -> bool;
}

impl dyn FeatureSettings {
    /// None if these are another feature's.
    pub fn what_if<F: Feature>(&self) -> Option<&F::WhatIf> {
        (self as &dyn Any).downcast_ref::<SettingsOf<F>>().map(|settings| &settings.what_if)
    }
}

pub struct Section<F> {
    pub get: fn(&Report) -> &Vec<F>,
    pub get_mut: fn(&mut Report) -> &mut Vec<F>,
}

impl<F: Feature> AnyFeature for Section<F> {
    fn fields(&self) -> &'static [Prop] {
        F::FIELDS
    }

    fn expectation_forms(&self) -> Vec<Prop> {
        F::EXPECTATIONS.iter().map(|form| form.field).collect()
    }

    fn settings(&'static self, spec: Option<&Field>) -> Box<dyn FeatureSettings> {
        let mut settings = SettingsOf {
            section: self,
            what_if: F::WhatIf::default(),
            has_what_ifs: false,
            expectations: FxHashMap::default(),
        };
        if let Some(spec) = spec {
            let own = own_fields::<F>(spec);
            settings.what_if = F::read_what_if(&spec.with_node(&own));
            settings.has_what_ifs = !own.entries().is_empty();
        }
        Box::new(settings)
    }

    fn outline(&self, report: &Report, outline: &mut Outline) {
        F::outline((self.get)(report), outline);
    }

    fn facts(&self, report: &Report, facts: &mut Facts) {
        for entry in (self.get)(report) {
            facts.about(entry.title());
            entry.facts(facts);
            facts.doubts(&entry.own_doubts());
        }
    }
}

/// The entries of `spec` that hold a field which `F` lists. It sees only these, so no other can change its answer.
fn own_fields<'a, F: Feature>(spec: &Field<'a>) -> YamlNode<'a> {
    let is_set = |prop: &&Prop| prop.key.split('.').fold(spec.clone(), |field, key| field.get(key)).is_set();
    let top_keys = F::FIELDS.iter().filter(is_set).filter_map(|prop| prop.key.split('.').next());
    YamlNode::new(YamlValue::Map(top_keys.filter_map(|key| spec.node?.entry(key)).cloned().collect()))
}

struct SettingsOf<F: Feature> {
    section: &'static Section<F>,
    what_if: F::WhatIf,
    has_what_ifs: bool,
    expectations: FxHashMap<usize, Box<dyn Expectation<F::WhatIf, F>>>,
}

impl<F: Feature> fmt::Debug for SettingsOf<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.what_if.fmt(f)
    }
}

impl<F: Feature> FeatureSettings for SettingsOf<F> {
    fn has_what_ifs(&self) -> bool {
        self.has_what_ifs
    }

    fn expect(&mut self, index: usize, item: &Field, findings: &mut Findings) -> Option<String> {
        let (key, field) = item.entries().next()?;
        let form = F::EXPECTATIONS.iter().find(|form| form.field.key == key)?;
        let expectation = match (form.read)(&field) {
            Ok(expectation) => expectation,
            Err(error) => {
                findings.push(*error);
                return None;
            }
        };
        // A diff knows an expectation by these words.
        let claim = match field.get(Scope::NAMESPACE.key).text() {
            Some(namespace) => format!("{expectation} (namespace {})", words::name(namespace)),
            None => expectation.to_string(),
        };
        self.has_what_ifs |= expectation.ask(&mut self.what_if);
        self.expectations.insert(index, expectation);
        Some(claim)
    }

    fn simulate(&self, store: &Store, run: &mut Run, report: &mut Report) {
        run.work.count(Effort::Object, store.in_order().count() as u64);
        *(self.section.get_mut)(report) = F::simulate(store, &self.what_if, run);
    }

    fn copy_section(&self, from: &Report, to: &mut Report) {
        (self.section.get_mut)(to).clone_from((self.section.get)(from));
    }

    fn conclude(&self, report: &mut Report, gaps: &[Gap], allowed: &[Code]) {
        let section = (self.section.get_mut)(report);
        let mut added: Vec<Vec<Doubt>> = vec![Vec::new(); section.len()];
        for gap in gaps {
            for at in gap.reached(section) {
                if added[at].iter().filter(|doubt| doubt.code == gap.doubt.code).count() < GAPS_PER_CODE {
                    added[at].push(gap.doubt.clone());
                }
            }
        }
        for (entry, added) in section.iter_mut().zip(added) {
            let all = added.into_iter().chain(entry.doubts().iter().cloned());
            entry.conclude(all.map(|doubt| doubt.accepted_by(allowed)).collect());
        }
    }

    fn observe<'r>(&self, index: usize, report: &'r Report) -> Option<Vec<(Observation, &'r [Doubt])>> {
        let observations = self.expectations.get(&index)?.observe((self.section.get)(report));
        Some(observations.into_iter().map(|(entry, seen)| (seen, entry.doubts())).collect())
    }

    fn may_lack_entry(&self, gap: &Gap) -> bool {
        gap.may_hide_entry::<F>()
    }
}
