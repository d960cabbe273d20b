//! The Scenario: the user's what-ifs, as an ordinary document.
//!
//! Unlike other objects, one with an error is not refused whole. The faulty value is left out, and the rest applies.

pub mod guard;
pub mod in_force;
pub mod schema;

use std::sync::{Arc, LazyLock};

use crate::answer::Feature;
use crate::base::source::{Identity, Located, Site};
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Document, Field};
use crate::simulate::{FEATURES, FeatureSettings, Gap, ScenarioQuestion};
use crate::store::{Parts, Store};
use in_force::WhatIf;

pub const API_VERSION: &str = "allocsim/v1";

#[derive(Debug)]
pub struct Scenario {
    /// None for the defaults, when the input has no Scenario.
    pub id: Option<Arc<Identity>>,
    /// One for each of [`FEATURES`].
    pub settings: Vec<Box<dyn FeatureSettings>>,
    pub what_ifs: Vec<WhatIf>,
    /// For the manifests that name none.
    pub namespace: Option<Located<String>>,
    claims: Vec<ExpectItem>,
    pub allowed: Vec<Code>,
}

/// An item of `expect`.
#[derive(Debug)]
struct ExpectItem {
    index: usize,
    text: String,
    site: Site,
}

static DEFAULTS: LazyLock<Scenario> = LazyLock::new(|| Scenario {
    id: None,
    settings: FEATURES.iter().map(|feature| feature.settings(None)).collect(),
    what_ifs: Vec::new(),
    namespace: None,
    claims: Vec::new(),
    allowed: Vec::new(),
});

pub fn read(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    let root = document.root.surviving_errors();
    schema::SCENARIO.check(&root, findings);
    let valid = schema::SPEC.valid_part(&root.get("spec"));
    let spec = root.get("spec").with_node(&valid);

    let mut settings: Vec<_> = FEATURES.iter().map(|feature| feature.settings(Some(&spec))).collect();
    let mut claims = Vec::new();
    for (index, item) in spec.get(schema::EXPECT).items().enumerate() {
        // Several features may answer one form, and they word it alike.
        let mut texts: Vec<String> = settings.iter_mut().filter_map(|own| own.expect(index, &item, findings)).collect();
        claims.extend(texts.pop().map(|text| ExpectItem { index, text, site: item.site() }));
    }
    let allowed = spec.get(schema::ALLOW.key).items().filter_map(|name| allowed_code(&name, findings)).collect();
    let mut what_ifs = Vec::new();
    for prop in schema::what_if_fields() {
        in_force::collect(prop.shape, &spec.get(prop.key), vec![prop.key.to_owned()], &mut what_ifs);
    }
    let namespace = spec.get(schema::NAMESPACE.key).located_text();
    parts.add(Scenario { id: Some(root.owner.clone()), settings, what_ifs, namespace, claims, allowed });
}

fn allowed_code(field: &Field, findings: &mut Findings) -> Option<Code> {
    Code::parse_allowed(field.text()?).map_err(|message| findings.add(Code::InvalidValue, &field.site(), message)).ok()
}

impl Scenario {
    /// The one with this name, or else the first, or else the defaults.
    pub fn followed<'a>(store: &'a Store, name: Option<&str>) -> &'a Self {
        let all = store.all::<Self>();
        all.iter().find(|scenario| Some(scenario.name()) == name).or(all.first()).copied().unwrap_or(&DEFAULTS)
    }

    /// `gaps` are those of the whole input, whose Scenarios are `all`.
    fn question(&self, gaps: &[Gap], all: &[&Self], allowed: &[Code]) -> ScenarioQuestion<'_> {
        let is_known = |field: &str| schema::SPEC.keys().any(|key| key == field);
        let own = |gap: &Gap| match gap.what_if() {
            None => Some(gap.clone()),
            Some((name, _)) if name != self.name() && all.iter().any(|other| other.name() == name) => None,
            Some((_, field)) if [schema::EXPECT, schema::ALLOW.key].contains(&field) => None,
            Some((name, field)) if name == self.name() && is_known(field) => Some(gap.clone()),
            Some(_) => Some(gap.clone().everywhere()),
        };
        let gaps = gaps.iter().filter_map(own).collect();
        ScenarioQuestion { settings: &self.settings, allowed: [allowed, &self.allowed].concat(), gaps }
    }

    /// What it says to one feature.
    pub fn what_if<F: Feature>(&self) -> Option<&F::WhatIf> {
        self.settings.iter().find_map(|settings| settings.what_if::<F>())
    }

    pub fn name(&self) -> &str {
        self.id.as_ref().map_or("", |id| &id.name)
    }
}
