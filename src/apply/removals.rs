//! The least last-applied annotation that leads to the same merge. The real one holds a whole manifest.

use serde_json::{Map, Value};

use super::lists::matching_items;
use super::manager::Manager;
use super::object_type::ObjectType;
use crate::manifest::{Document, Style, YamlNode, by_key};

/// JSON with the keys that `live` has and `merged` lacks. Its only values are the keys of list items, as `name` gives
/// them. None if the merge has no use for the annotation.
pub fn least_last_applied(
    live: &Document,
    merged: &Document,
    name: &mut dyn FnMut(&YamlNode) -> Value,
) -> Option<String> {
    let Manager::Kubectl { last_applied: Some(_) } = Manager::of(live, merged) else { return None };
    let mut removals = Removals { object: ObjectType::of(merged), name, keys: Vec::new() };
    Some(Value::Object(removals.in_map(live.root.node?, merged.root.node?)).to_string())
}

struct Removals<'r> {
    object: ObjectType<'r>,
    name: &'r mut dyn FnMut(&YamlNode) -> Value,
    keys: Vec<&'r str>,
}

impl<'r> Removals<'r> {
    fn in_map(&mut self, live: &'r YamlNode, merged: &YamlNode) -> Map<String, Value> {
        let staying = by_key(merged.entries());
        let mut removed = Map::new();
        for entry in live.entries().iter().filter(|entry| !entry.value.is_null() && !entry.has_stray_key()) {
            self.keys.push(&entry.key);
            let below = match (staying.get(&*entry.key), self.object.merge_key(&self.keys)) {
                (None, _) => Some(Map::new().into()),
                (Some(merged), Some(key)) => self.in_list(entry.value.items(), merged.items(), key),
                (Some(merged), None) => {
                    Some(self.in_map(&entry.value, merged)).filter(|map| !map.is_empty()).map(Value::from)
                }
            };
            removed.extend(below.map(|below| (entry.key.to_string(), below)));
            self.keys.pop();
        }
        removed
    }

    /// An item that is kept is left out, since it would go if it were listed. The manifest's own are all listed, so
    /// that repeats of a name still pair up in their order.
    fn in_list(&mut self, live: &'r [YamlNode], merged: &[YamlNode], key: &str) -> Option<Value> {
        let (mut items, mut removes_any) = (Vec::new(), false);
        for (item, place) in live.iter().zip(matching_items(live, merged, key)) {
            let staying = place.map(|at| &merged[at]);
            let mut removed = staying.map(|staying| self.in_map(item, staying)).unwrap_or_default();
            let removes = staying.is_none() || !removed.is_empty();
            if removes || staying.is_some_and(|staying| staying.style != Style::Alias) {
                removed.extend(item.entry(key).map(|name| (key.to_owned(), (self.name)(&name.value))));
                items.push(Value::Object(removed));
            }
            removes_any |= removes;
        }
        removes_any.then(|| items.into())
    }
}
