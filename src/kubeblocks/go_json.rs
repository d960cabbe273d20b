//! Decoding as Go's `encoding/json` does it: keys match in any letter case, and unknown ones are dropped.

use std::borrow::Cow;

use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Entry, Field, Shape, YamlNode, YamlValue};

pub fn fail(field: &Field, problem: &str, findings: &mut Findings) {
    findings.add(Code::DataPlaneInvalid, &field.site(), format!("{problem} KubeBlocks then fails on every Cluster."));
}

/// Rewrites a tree with its keys in their usual spelling, and without those that Go drops.
pub struct Decoder<'f> {
    /// In JSON text `1.0` is no integer. In an object it becomes one on its way to that text.
    pub is_text: bool,
    pub findings: &'f mut Findings,
}

impl Decoder<'_> {
    pub fn decode<'t>(&mut self, field: &Field<'t>, shape: &Shape) -> Option<YamlNode<'t>> {
        let node = field.node?;
        // Go checks only the types.
        let shape = &shape.bare();
        let value = match (shape, &node.value) {
            (Shape::Text, YamlValue::Text(_)) => node.value.clone(),
            (&Shape::Int(min, max), YamlValue::Int(_) | YamlValue::Float(_))
                if node.int().is_some_and(|int| (min..=max).contains(&int))
                    && !(self.is_text && matches!(node.value, YamlValue::Float(_))) =>
            {
                node.value.clone()
            }
            (Shape::List(shape), YamlValue::List(_)) => {
                YamlValue::List(field.items().map(|item| self.member(&item, shape, node)).collect())
            }
            (Shape::Map(_) | Shape::Object(..), YamlValue::Map(entries)) => {
                YamlValue::Map(self.entries(field, entries, shape).into())
            }
            _ => {
                let wanted = if matches!(shape, Shape::Int(..)) { "a whole number in range" } else { shape.describe() };
                fail(field, &format!("{} must be {wanted}, but is {}.", field.label(), node.describe()), self.findings);
                return None;
            }
        };
        Some(YamlNode { value, ..*node })
    }

    /// A null in a list or map stays, as an empty value.
    fn member<'t>(&mut self, field: &Field<'t>, shape: &Shape, parent: &YamlNode) -> YamlNode<'t> {
        let empty = YamlNode { value: YamlValue::Text(Cow::Borrowed("")), span: parent.span, style: parent.style };
        self.decode(field, shape).unwrap_or(empty)
    }

    fn entries<'t>(&mut self, field: &Field<'t>, entries: &[Entry<'t>], shape: &Shape) -> Vec<Entry<'t>> {
        let mut kept: Vec<Entry> = Vec::new();
        for ((key, member), entry) in field.entries().zip(entries) {
            if let Shape::Map(shape) = shape {
                kept.push(Entry { value: self.member(&member, shape, &entry.value), ..entry.clone() });
            } else if let Some(prop) = shape.props().iter().find(|prop| prop.key.eq_ignore_ascii_case(key)) {
                let Some(value) = self.decode(&member, prop.shape) else { continue };
                kept.retain(|earlier| earlier.key != prop.key);
                kept.push(Entry { key: prop.key.into(), value, ..*entry });
            } else {
                let hint = words::suggestion(key, shape.keys());
                let message = format!("KubeBlocks drops the unknown key {} without a word.{hint}", words::code(key));
                self.findings.add(Code::DataPlaneDroppedKey, &member.site(), message);
            }
        }
        kept
    }
}
