//! What takes the place of a value that may not be sent, where the field must stay.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::json;
use crate::base::source::Identity;
use crate::diagnostic::{Code, Findings};
use crate::kube::certificate::{is_certificate, mock_certificate};
use crate::manifest::{Field, Node, Shape, Value};

/// Values are numbered as they come. A hash would let the recipient test a guess.
#[derive(Default)]
pub struct StandIns {
    /// By each value's JSON.
    numbers: FxHashMap<String, i64>,
}

impl StandIns {
    /// Equal values get equal ones, and no others do. `shape` finds the same faults in it as in `value`.
    pub fn of(&mut self, value: &Node, shape: Shape, owner: &Arc<Identity>) -> Node<'static> {
        let next = self.numbers.len() as i64 + 1;
        let number = *self.numbers.entry(json::to_string(value)).or_insert(next);
        let text = |text: String| Node::new(Value::Text(text.into()));
        let word = format!("hidden-{number}");
        let certificate = || text(mock_certificate(&word));
        if value.text().is_some_and(is_certificate) {
            return certificate();
        }
        let faults = codes(shape, owner, value);
        let is_alike = |form: &Node| codes(shape, owner, form) == faults;
        let plain = text(word.clone());
        if is_alike(&plain) {
            return plain;
        }
        let forms = [Node::new(Value::Int(number)), text(format!("${{{word}}}")), certificate()];
        forms.into_iter().find(is_alike).unwrap_or(plain)
    }
}

/// Those of the findings that `shape` has about `value`.
pub fn codes(shape: Shape, owner: &Arc<Identity>, value: &Node) -> Vec<Code> {
    let mut findings = Findings::default();
    shape.check(&Field::root(owner, value).with_node(value), &mut findings);
    findings.listed().map(|finding| finding.code).collect()
}
