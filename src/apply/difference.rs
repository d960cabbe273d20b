//! Walks two versions of a value side by side, and finds the fields in which they differ.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::{Map, Value};

use super::lists::{counterparts, is_plain_name, item_key};
use super::meaning::{meaning, text};
use super::object_type::ObjectType;
use crate::base::{Ordered, words};
use crate::kube::meta::METADATA;
use crate::manifest::{Document, FieldRole, Reading, Shape};

pub enum DifferenceStep<'v> {
    Key(&'v str),
    /// An item of a list, with its place on each side, and its name if that may be shown.
    Item {
        places: [Option<usize>; 2],
        name: Option<String>,
    },
}

/// A scalar that differs, a named item that only one side has, or a list in another order.
pub struct FieldDifference<'d> {
    pub steps: &'d [DifferenceStep<'d>],
    /// The steps without the items.
    pub keys: &'d [&'d str],
    /// Null on a side that lacks the field.
    pub before: &'d Value,
    pub after: &'d Value,
    /// Whether allocsim reads the value. Any other may be a credential, and is never shown.
    pub is_read: bool,
}

impl FieldDifference<'_> {
    /// `containers[app].args[0]`.
    pub fn path(&self) -> String {
        let mut path = String::new();
        for step in self.steps {
            _ = match step {
                DifferenceStep::Key(key) if key.contains([':', '=', '@']) => write!(path, ".…"),
                DifferenceStep::Key(key) => write!(path, ".{}", words::clipped(key)),
                DifferenceStep::Item { name: Some(name), .. } => write!(path, "[{name}]"),
                DifferenceStep::Item { places: [before, after], .. } => {
                    write!(path, "[{}]", after.or(*before).unwrap_or(0))
                }
            };
        }
        path.strip_prefix('.').unwrap_or(&path).to_owned()
    }

    pub fn is_in_order_only(&self) -> bool {
        self.before.is_array() && self.after.is_array()
    }

    /// Both sides, in words that give away no value.
    pub fn without_values(&self) -> [Option<String>; 2] {
        let sides = match (self.before.is_null(), self.after.is_null()) {
            _ if self.is_in_order_only() => [Some("one order"), Some("another order")],
            (false, false) => [Some("one value"), Some("another")],
            (true, _) => [None, Some("set")],
            (_, true) => [Some("set"), None],
        };
        sides.map(|side| side.map(str::to_owned))
    }
}

/// Tells `found` of each field whose meaning differs.
pub fn each_change(live: &Document, merged: &Document, schema: Shape, found: &mut dyn FnMut(FieldDifference)) {
    let object = ObjectType::of(merged);
    let [before, after] =
        [live, merged].map(|side| side.root.node.map(|root| meaning(object, root)).unwrap_or_default());
    let naming = |keys: &[&str]| item_key(keys).map(|key| Naming { key, is_read: !object.is_custom });
    let mut walk = DifferenceWalk::new(&naming, found);
    for key in keys_of([&before, &after]) {
        let reading = match key {
            "metadata" => Reading::of(METADATA),
            "data" => Reading::UNREAD,
            _ => Reading::of(schema).under(key),
        };
        walk.under(key, &before[key], &after[key], reading);
    }
}

/// How the items of one list are told apart.
pub struct Naming {
    pub key: &'static str,
    /// Whether the merge has read that field, whatever the schema says.
    pub is_read: bool,
}

pub struct DifferenceWalk<'w, 'v> {
    /// For the list under some keys. Without one, its items go by their positions.
    naming: &'w dyn Fn(&[&str]) -> Option<Naming>,
    found: &'w mut dyn FnMut(FieldDifference),
    steps: Vec<DifferenceStep<'v>>,
    keys: Vec<&'v str>,
}

impl<'w, 'v> DifferenceWalk<'w, 'v> {
    pub fn new(naming: &'w dyn Fn(&[&str]) -> Option<Naming>, found: &'w mut dyn FnMut(FieldDifference)) -> Self {
        Self { naming, found, steps: Vec::new(), keys: Vec::new() }
    }

    /// Compares two values that stand under `key`. `reading` is theirs.
    pub fn under(&mut self, key: &'v str, before: &'v Value, after: &'v Value, reading: Reading) {
        self.steps.push(DifferenceStep::Key(key));
        self.keys.push(key);
        self.compare(
            before,
            after,
            if matches!(reading.role, FieldRole::PartlyRead(_)) { Reading::UNREAD } else { reading },
        );
        self.keys.pop();
        self.steps.pop();
    }

    fn compare(&mut self, before: &'v Value, after: &'v Value, reading: Reading) {
        if before == after {
            return;
        }
        let keys = keys_of([before, after]);
        if !keys.is_empty() {
            for key in keys {
                self.under(key, &before[key], &after[key], reading.under(key));
            }
        } else if before.is_array() || after.is_array() {
            match (self.naming)(&self.keys) {
                Some(naming) => self.by_name(before, after, &naming, reading.item()),
                None => self.by_position(before, after, reading.item()),
            }
        } else {
            self.report(before, after, reading.reads_scalar() && !before.is_object() && !after.is_object());
        }
    }

    fn by_position(&mut self, before: &'v Value, after: &'v Value, reading: Reading) {
        let [old, new] = [before, after].map(items);
        let sorted = |items: &[Value]| items.iter().map(Value::to_string).ordered().collect_vec();
        if old.len() == new.len() && sorted(old) == sorted(new) {
            return self.report(before, after, false);
        }
        for at in 0..old.len().max(new.len()) {
            self.steps.push(DifferenceStep::Item { places: [Some(at); 2], name: None });
            self.compare(&before[at], &after[at], reading);
            self.steps.pop();
        }
    }

    fn by_name(&mut self, before: &'v Value, after: &'v Value, naming: &Naming, reading: Reading) {
        let [old, new] = [before, after].map(items);
        let name = |item: &Value| text(&item[naming.key]);
        let in_old = counterparts(new.iter().map(name), old.iter().map(name));
        let in_new = counterparts(old.iter().map(name), new.iter().map(name));
        if !in_old.iter().flatten().is_sorted() {
            self.report(before, after, false);
        }
        let removed = (0..old.len()).filter(|&at| in_new[at].is_none()).map(|at| [Some(at), None]);
        let is_shown = naming.is_read || reading.under(naming.key).reads_scalar();
        for places in in_old.iter().enumerate().map(|(at, &was)| [was, Some(at)]).chain(removed) {
            let side = |list: &'v Value, at: Option<usize>| at.map_or(&Value::Null, |at| &list[at]);
            let (old, new) = (side(before, places[0]), side(after, places[1]));
            let name = Some(name(if new.is_null() { old } else { new })).filter(|name| is_shown && is_plain_name(name));
            self.steps.push(DifferenceStep::Item { places, name });
            match places {
                [Some(_), Some(_)] => self.compare(old, new, reading),
                _ => self.report(old, new, false),
            }
            self.steps.pop();
        }
    }

    fn report(&mut self, before: &Value, after: &Value, is_read: bool) {
        (self.found)(FieldDifference { steps: &self.steps, keys: &self.keys, before, after, is_read });
    }
}

/// The keys that either has, in order.
pub fn keys_of(maps: [&Value; 2]) -> Vec<&str> {
    maps.into_iter().filter_map(Value::as_object).flat_map(Map::keys).map(String::as_str).ordered().dedup().collect()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
