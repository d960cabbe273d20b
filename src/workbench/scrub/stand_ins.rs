//! What takes the place of a value that may not be sent, where the field must stay.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::apply::{decoded_secret, encoded_secret, is_plain_name};
use crate::base::json;
use crate::base::source::Identity;
use crate::diagnostic::{Code, Findings};
use crate::kube::certificate::{is_certificate, mock_certificate};
use crate::manifest::{Field, Shape, YamlNode, YamlValue, has_placeholder};

/// Values are numbered as they come. A hash would let the recipient test a guess.
#[derive(Default)]
pub struct StandIns {
    /// By each value's JSON.
    numbers: FxHashMap<String, i64>,
}

impl StandIns {
    /// Equal values get equal ones, and no others do. `shape` finds the same faults in it as in `value`.
    /// None where `shape` takes `value` and no stand-in: one of a few fixed values is no secret.
    pub fn of(&mut self, value: &YamlNode, shape: Shape, owner: &Arc<Identity>) -> Option<YamlNode<'static>> {
        let number = self.number(value);
        let word = format!("hidden-{number}");
        let certificate = || text(mock_certificate(&word));
        if value.text().is_some_and(is_certificate) {
            return Some(certificate());
        }
        let faults = codes(shape, owner, value);
        let is_alike = |form: &YamlNode| codes(shape, owner, form) == faults;
        let plain = text(word.clone());
        if is_alike(&plain) {
            return Some(plain);
        }
        let others =
            [format!("${{{word}}}"), format!("hidden {number}"), format!("/{word}"), format!("2001:db8::{number:x}")];
        let mut forms =
            [YamlNode::new(YamlValue::Int(number))].into_iter().chain(others.map(text)).chain([certificate()]);
        forms.find(is_alike).or((!faults.is_empty()).then_some(plain))
    }

    /// One that is no name, label or quantity, for a text that is none.
    pub fn phrase(&mut self, value: &YamlNode) -> YamlNode<'static> {
        let phrase = format!("hidden {}", self.number(value));
        text(if value.text().is_some_and(has_placeholder) { format!("${{{phrase}}}") } else { phrase })
    }

    /// The key by which an item of a list is merged stays, unless something else has strayed there.
    pub fn item_name<'t>(&mut self, name: &YamlNode<'t>) -> YamlNode<'t> {
        if name.int().is_some() || name.text().is_some_and(is_plain_name) { name.clone() } else { self.phrase(name) }
    }

    /// For a value in a Secret's `data`. It stays equal to the [`Self::phrase`] for the same one in `stringData`.
    pub fn encoded(&mut self, value: &YamlNode) -> YamlNode<'static> {
        match value.text().and_then(decoded_secret) {
            Some(decoded) => text(encoded_secret(self.phrase(&text(decoded)).text().unwrap_or_default())),
            None => self.phrase(value),
        }
    }

    fn number(&mut self, value: &YamlNode) -> i64 {
        let next = self.numbers.len() as i64 + 1;
        *self.numbers.entry(json::to_string(value)).or_insert(next)
    }
}

fn text(text: String) -> YamlNode<'static> {
    YamlNode::new(YamlValue::Text(text.into()))
}

/// Those of the findings that `shape` has about `value`.
pub fn codes(shape: Shape, owner: &Arc<Identity>, value: &YamlNode) -> Vec<Code> {
    let mut findings = Findings::default();
    shape.check(&Field::root(owner, value).with_node(value), &mut findings);
    findings.listed().map(|finding| finding.code).collect()
}
