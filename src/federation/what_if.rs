//! What a Scenario says about the federation.

use crate::base::source::{Located, Site};
use crate::limits;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

pub const CLUSTERS: Prop =
    optional("clusters", &Shape::Limited(&Shape::Set, limits::CLUSTERS)).about("The member clusters.");
pub const SET_TARGETS: Prop = optional("setTargets", &Shape::Limited(&Shape::TEXTS, limits::CLUSTERS))
    .about("The list to write into the annotation.");
pub const FIELD: Prop = optional("federation", &Shape::Object(Keys::Closed, &[CLUSTERS, SET_TARGETS]))
    .about("A Federation v1 control plane.");

#[derive(Debug, Default)]
pub struct FederationWhatIf {
    /// None if the Scenario has no `federation`.
    pub site: Option<Site>,
    pub clusters: Option<Located<Vec<String>>>,
    pub set_targets: Option<Located<Vec<String>>>,
}

impl FederationWhatIf {
    pub fn read(spec: &Field) -> Self {
        let field = spec.get(FIELD.key);
        let [clusters, set_targets] = [CLUSTERS, SET_TARGETS].map(|prop| field.get(prop.key).located(names));
        Self { site: field.if_set(Field::site), clusters, set_targets }
    }
}

/// A list of nothing but errors does not stand for an empty one.
fn names(list: &Field) -> Option<Vec<String>> {
    let names: Vec<String> = list.items().filter_map(|item| item.text().map(str::to_owned)).collect();
    (list.is_empty_list() || !names.is_empty()).then_some(names)
}
