//! A `spec.template` by its meaning. A Fleet whose template differs from its set's starts a rollout.

use serde_json::{Map, Value, json};

use crate::agones::admission::defaults::{IMMUTABLE_REPLICAS, LATER_DEFAULTS};
use crate::agones::admission::schema::SERVER_TEMPLATE;
use crate::agones::server::DEFAULT_CAPACITY;
use crate::apply::difference::{DifferenceWalk, FieldDifference};
use crate::apply::{holds_quantities, text};
use crate::kube::quantity::Quantity;
use crate::manifest::{Field, Reading, YamlNode, YamlValue};

#[derive(Clone, Debug, PartialEq)]
pub struct FleetTemplate(Value);

/// One difference between two templates. A side is missing where the field is, and never gives a value that
/// allocsim does not read.
pub struct FieldChange {
    /// From `spec.template`.
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
    /// Whether the servers come out the same.
    pub is_needless: bool,
}

impl FleetTemplate {
    pub fn read(field: &Field) -> Self {
        let mut template = field.node.map_or(Value::Null, |node| by_value(node, false));
        if let Some(Value::Object(spec)) = template.get_mut("spec") {
            fill(spec, IMMUTABLE_REPLICAS.0, IMMUTABLE_REPLICAS.1);
            for key in ["counters", "lists"] {
                let levels = spec.get_mut(key).and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
                for level in levels.filter_map(Value::as_object_mut) {
                    fill(level, "capacity", DEFAULT_CAPACITY);
                }
            }
        }
        drop_empty(&mut template);
        Self(template)
    }

    /// The first few.
    pub fn changes_to(&self, after: &Self) -> Vec<FieldChange> {
        const LISTED: usize = 20;
        let mut changes = Vec::new();
        let mut add = |difference: FieldDifference| {
            if changes.len() < LISTED {
                changes.push(FieldChange::new(&difference));
            }
        };
        DifferenceWalk::new(&|_| None, &mut add).under(
            "spec.template",
            &self.0,
            &after.0,
            Reading::of(SERVER_TEMPLATE),
        );
        changes
    }
}

/// `1000m` and `1` are one quantity.
fn by_value(node: &YamlNode, is_quantity: bool) -> Value {
    match &node.value {
        YamlValue::List(items) => items.iter().map(|item| by_value(item, false)).collect(),
        YamlValue::Map(entries) => {
            let entries = entries.iter();
            entries
                .map(|entry| (&*entry.key, by_value(&entry.value, is_quantity || holds_quantities(&entry.key))))
                .collect()
        }
        _ => {
            let written = json!(node);
            let quantity = is_quantity.then(|| Quantity::parse(&text(&written))).flatten();
            quantity.map_or(written, |quantity| json!(quantity.as_f64().to_string()))
        }
    }
}

fn fill(map: &mut Map<String, Value>, key: &str, default: i64) {
    let value = map.entry(key).or_insert(Value::Null);
    if value.is_null() {
        *value = json!(default);
    }
}

/// Go cannot tell an empty value from a missing one.
fn drop_empty(value: &mut Value) {
    let is_empty = match value {
        Value::Array(items) => {
            for item in &mut *items {
                drop_empty(item);
            }
            items.is_empty()
        }
        Value::Object(entries) => {
            entries.retain(|_, value| {
                drop_empty(value);
                !value.is_null()
            });
            entries.is_empty()
        }
        _ => *value == "" || *value == 0 || *value == false,
    };
    if is_empty {
        *value = Value::Null;
    }
}

impl FieldChange {
    fn new(difference: &FieldDifference) -> Self {
        let path = difference.path();
        let sides = [difference.before, difference.after].map(|side| (!side.is_null()).then(|| text(side)));
        let is_default =
            sides[0].as_deref().xor(sides[1].as_deref()).is_some_and(|value| is_later_default(&path, value));
        // The order of arguments is their meaning.
        let is_reordered = difference.is_in_order_only()
            && difference.before.as_array().is_some_and(|items| items.iter().all(Value::is_object));
        let [before, after] = if is_default || difference.is_read { sides } else { difference.without_values() };
        Self { path, before, after, is_needless: is_default || is_reordered }
    }
}

fn is_later_default(path: &str, value: &str) -> bool {
    let key = path.rsplit('.').next().unwrap_or_default();
    // A container's ports and probes have keys of the same names, with other defaults.
    let is_in_container = path.contains("containers[") || path.contains("Containers[");
    LATER_DEFAULTS.contains(&(key, value)) && !is_in_container
}
