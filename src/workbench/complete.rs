//! Completion and help for the editor, from the schemas that validate the text.

use itertools::Itertools;
use serde::Serialize;

use super::cursor::{Cursor, has_content, lines_above, lines_below};
use super::skeletons::skeleton;
use crate::diagnostic::{Code, Severity};
use crate::kinds::{KINDS, Kind};
use crate::kube::meta::METADATA;
use crate::manifest::{Keys, Prop, Shape, optional};
use crate::scenario::schema::ALLOW;

const NOT_SIMULATED: &str = "allocsim does not simulate this field.";

const HEAD: [Prop; 3] = [
    optional("apiVersion", &Shape::Text).about("The API group and version of its kind."),
    optional("kind", &Shape::Text).about("What sort of object this is."),
    optional("metadata", &METADATA).about("Its name, namespace, labels and annotations."),
];

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Completion {
    /// A value, or a key with its colon. It takes the place of the word that is being typed.
    pub label: String,
    /// A sentence, with code in backticks. Most values have none.
    pub help: String,
    /// A key that the cluster takes, and that plays no part here.
    pub is_ignored: bool,
    /// The rest of a skeleton: whole lines to go above the cursor's, and the text to follow the label.
    pub above: &'static str,
    pub below: &'static str,
}

impl Completion {
    fn value(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }

    fn key(prop: Prop) -> Self {
        let is_ignored = prop.about == NOT_SIMULATED;
        Self { label: format!("{}: ", prop.key), help: prop.about.to_owned(), is_ignored, ..Self::default() }
    }

    fn kind(kind: &Kind, before: &str, after: &str) -> Option<Self> {
        let (above, below) = missing_parts(skeleton(kind.name)?, before, after).unwrap_or_default();
        let help = if kind.answers.is_empty() { String::new() } else { format!("Shows {}.", kind.answers) };
        Some(Self { help, above, below, ..Self::value(kind.name) })
    }
}

/// What may stand between the two texts. `before` may end with the start of it.
pub fn options(before: &str, after: &str) -> Vec<Completion> {
    let Some(Cursor { kind, path, is_at_value }) = Cursor::new(before, after) else { return Vec::new() };
    // A value that touches its colon would become part of the key.
    if before.ends_with(':') {
        return Vec::new();
    }
    let values = match (&path[..], is_at_value) {
        (["kind"], true) => return KINDS.iter().filter_map(|kind| Completion::kind(kind, before, after)).collect(),
        (["apiVersion"], true) => api_versions(kind),
        (["spec", key], false) if *key == ALLOW.key && kind.is_some_and(|kind| kind.name == "Scenario") => {
            Code::ALL.iter().filter(|code| code.severity() != Severity::Error).map(|code| code.as_str()).collect()
        }
        _ => match shape_at(kind, &path) {
            Some(shape) if is_at_value => choices(shape).to_vec(),
            shape => shape.and_then(|shape| shape.item()).map_or(&[][..], |&item| choices(item)).to_vec(),
        },
    };
    let keys = if is_at_value { Vec::new() } else { fields(kind, &path) };
    values.into_iter().map(Completion::value).chain(keys.into_iter().map(Completion::key)).collect()
}

/// What a key means. `before` ends with the key and its colon.
pub fn help(before: &str, after: &str) -> Option<&'static str> {
    let Cursor { kind, path, .. } = Cursor::new(before, after)?;
    let (key, holder) = path.split_last()?;
    // The colon may be one inside the key's value.
    let is_at_key = before.strip_suffix(':')?.trim_end_matches(['"', '\'']).ends_with(key);
    let prop = fields(kind, holder).into_iter().find(|prop| prop.key == *key)?;
    is_at_key.then_some(prop.about)
}

fn api_versions(kind: Option<&Kind>) -> Vec<&'static str> {
    let is_offered =
        |other: &&Kind| kind.map_or_else(|| skeleton(other.name).is_some(), |kind| kind.name == other.name);
    KINDS.iter().filter(is_offered).map(|kind| kind.api_versions[0]).unique().collect()
}

fn choices(shape: Shape) -> &'static [&'static str] {
    match shape {
        Shape::OneOf(choices) | Shape::Defaulted(choices) | Shape::Release(choices) => choices,
        Shape::Bool => &["true", "false"],
        _ => &[],
    }
}

/// The keys of the map at `path`, or of the maps in the list there.
fn fields(kind: Option<&Kind>, path: &[&str]) -> Vec<Prop> {
    let shape = shape_at(kind, path).map_or(Shape::Any, element);
    let head = if path.is_empty() { &HEAD[..] } else { &[] };
    let ignored = shape.keys().map(|key| optional(key, &Shape::Any).about(NOT_SIMULATED));
    let all = head.iter().chain(shape.props()).copied().chain(ignored);
    // The schema knows that key only to refuse it with an explanation.
    all.filter(|prop| prop.key != "apiServerEndpoint").unique_by(|prop| prop.key).collect()
}

fn shape_at(kind: Option<&Kind>, path: &[&str]) -> Option<Shape> {
    let (top, rest) = match path {
        ["metadata", "labels", rest @ ..] => (Shape::Object(Keys::Open, kind?.labels), rest),
        ["metadata", "annotations", rest @ ..] => (Shape::Object(Keys::Open, kind?.annotations), rest),
        ["metadata", rest @ ..] => (METADATA, rest),
        _ => ((kind?.schema)(), path),
    };
    rest.iter().try_fold(top, |shape, key| match element(shape) {
        Shape::Map(value) => Some(*value),
        object => object.props().iter().find(|prop| prop.key == *key).map(|prop| *prop.offered),
    })
}

/// A path names no list items, so it goes straight through them.
fn element(shape: Shape) -> Shape {
    match shape {
        Shape::Decoded(inner) | Shape::Ruled(inner, _) | Shape::OrJson(inner) | Shape::OrScalar(inner, _) => {
            element(*inner)
        }
        _ => shape.item().map_or(shape, |&item| element(item)),
    }
}

/// What a skeleton has above its `kind` line and after it. None unless the document is still empty, apart from
/// comments and that very `apiVersion`.
fn missing_parts(skeleton: &'static str, before: &str, after: &str) -> Option<(&'static str, &'static str)> {
    let (version, rest) = skeleton.split_at(skeleton.find("kind:")?);
    let below = rest.get(rest.find('\n')?..)?.trim_end();
    let mut earlier = lines_above(before);
    let mut later = lines_below(after);
    let is_own_line = earlier.next()?.starts_with("kind:") && later.next()?.trim().is_empty();
    if !is_own_line || later.any(has_content) {
        return None;
    }
    match earlier.filter(|line| has_content(line)).collect_vec()[..] {
        [] => Some((version, below)),
        [line] if line.trim_end() == version.trim_end() => Some(("", below)),
        _ => None,
    }
}
