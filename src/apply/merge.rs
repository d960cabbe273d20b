//! The three-way merge. What the manifest has wins, what it has dropped since the last time goes, and the rest is kept.

use rustc_hash::FxHashMap;

use super::lists::matching_items;
use super::manager::{Manager, outlasts_release};
use super::object_type::ObjectType;
use crate::base::source::Span;
use crate::manifest::{Document, Entry, Style, YamlNode, YamlValue, by_key, is_bare_key};

/// The object as the API server gets it, before defaults. Each span in it lies in the manifest: a kept field has that
/// of the nearest key above it that is written there.
pub fn merge<'t>(live: &Document<'t>, manifest: &Document<'t>) -> YamlNode<'t> {
    merge_as(&Manager::of(live, manifest), live, manifest)
}

pub fn merge_as<'t>(manager: &Manager, live: &Document<'t>, manifest: &Document<'t>) -> YamlNode<'t> {
    let (Some(live_root), Some(root)) = (live.root.node, manifest.root.node) else {
        return YamlNode::new(YamlValue::Null);
    };
    let last = match manager {
        Manager::Kubectl { last_applied } => last_applied.as_ref().map_or(LastApplied::Nothing, LastApplied::Applied),
        Manager::Release => LastApplied::Everything,
    };
    let owner = manifest.root.owner;
    let mut merger = Merger { object: ObjectType::of(manifest), source: &owner.source.text, keys: Vec::new() };
    merger.value(last, live_root, root, owner.heading)
}

/// What the last manifest had at some place.
#[derive(Clone, Copy)]
enum LastApplied<'l> {
    Nothing,
    Applied(&'l YamlNode<'l>),
    /// All that is live, but for what outlasts a release.
    Everything,
}

struct Merger<'t> {
    object: ObjectType<'t>,
    /// The text of the manifest's file.
    source: &'t str,
    /// The keys that lead to the present place.
    keys: Vec<&'t str>,
}

impl<'t> Merger<'t> {
    /// `anchor` is the place in the manifest that kept fields get.
    fn value(
        &mut self,
        last: LastApplied,
        live: &'t YamlNode<'t>,
        manifest: &'t YamlNode<'t>,
        anchor: Span,
    ) -> YamlNode<'t> {
        let value = match (&live.value, &manifest.value, self.object.merge_key(&self.keys)) {
            (YamlValue::Map(live), YamlValue::Map(written), _) => self.map(last, live, written, anchor),
            (YamlValue::List(live), YamlValue::List(written), Some(key)) => self.list(last, live, written, key, anchor),
            _ => manifest.value.clone(),
        };
        YamlNode { value, ..*manifest }
    }

    fn map(
        &mut self,
        last: LastApplied,
        live: &'t [Entry<'t>],
        written: &'t [Entry<'t>],
        anchor: Span,
    ) -> YamlValue<'t> {
        let (live_values, written_values) = (by_key(live), by_key(written));
        let applied = if let LastApplied::Applied(node) = last { by_key(node.entries()) } else { FxHashMap::default() };
        let is_root = self.keys.is_empty();
        let last_under = |key: &str| match last {
            // Controllers and people write labels and annotations too.
            LastApplied::Everything if is_root && key == "metadata" => LastApplied::Nothing,
            LastApplied::Everything => last,
            _ => applied.get(key).map_or(LastApplied::Nothing, |node| LastApplied::Applied(node)),
        };
        let drops_the_rest = !written.is_empty() && self.retains_keys();
        let mut merged = Vec::new();
        for entry in written {
            self.keys.push(&entry.key);
            let value = match live_values.get(&*entry.key) {
                _ if self.is_set_by_server() => None,
                // A null deletes. One that is really the rest of a value stays, for its finding.
                _ if entry.value.is_null() => is_bare_key(entry, self.source).then(|| entry.value.clone()),
                Some(live) => Some(self.value(last_under(&entry.key), live, &entry.value, entry.key_span)),
                None => Some(entry.value.clone()),
            };
            merged.extend(value.map(|value| Entry { key: entry.key.clone(), value, ..*entry }));
            self.keys.pop();
        }
        for entry in live {
            self.keys.push(&entry.key);
            let value = match written_values.get(&*entry.key) {
                _ if self.is_set_by_server() => Some(kept(&entry.value, anchor)),
                Some(written) if !written.is_null() => None,
                // No manifest lacks these by the time that kubectl sends it.
                _ if matches!(self.keys[..], ["metadata", "annotations"]) => {
                    Some(placed(self.map(last_under(&entry.key), entry.value.entries(), &[], anchor), anchor))
                }
                _ if matches!(self.keys[..], ["metadata", "namespace"]) => Some(kept(&entry.value, anchor)),
                None if !drops_the_rest => self.omitted(last_under(&entry.key), &entry.value, anchor),
                _ => None,
            };
            merged.extend(value.map(|value| kept_entry(entry, value, anchor)));
            self.keys.pop();
        }
        YamlValue::Map(merged.into())
    }

    /// What is left of a live value that the manifest lacks.
    fn omitted(&mut self, last: LastApplied, live: &'t YamlNode<'t>, anchor: Span) -> Option<YamlNode<'t>> {
        match last {
            LastApplied::Nothing => Some(kept(live, anchor)),
            LastApplied::Applied(_) => None,
            LastApplied::Everything if outlasts_release(self.object, &self.keys) => Some(kept(live, anchor)),
            LastApplied::Everything => {
                let left = placed(self.map(last, live.entries(), &[], anchor), anchor);
                (!left.entries().is_empty()).then_some(left)
            }
        }
    }

    /// The manifest's items keep their order. A kept item stays before those that it stood before.
    fn list(
        &mut self,
        last: LastApplied,
        live: &'t [YamlNode<'t>],
        written: &'t [YamlNode<'t>],
        key: &str,
        anchor: Span,
    ) -> YamlValue<'t> {
        let applied = if let LastApplied::Applied(node) = last { node.items() } else { &[] };
        let in_applied = matching_items(live, applied, key);
        let last_of = |at: usize| match last {
            LastApplied::Everything => last,
            _ => in_applied[at].map_or(LastApplied::Nothing, |at| LastApplied::Applied(&applied[at])),
        };
        let in_written = matching_items(live, written, key);
        let is_kept = |&at: &usize| in_written[at].is_none() && matches!(last_of(at), LastApplied::Nothing);
        let mut others = (0..live.len()).filter(is_kept).peekable();
        let mut merged = Vec::new();
        for (item, in_live) in written.iter().zip(matching_items(written, live, key)) {
            let Some(at) = in_live else {
                merged.push(item.clone());
                continue;
            };
            while let Some(other) = others.next_if(|&other| other < at) {
                merged.push(kept(&live[other], anchor));
            }
            let first_key = item.entries().first().map_or(anchor, |first| first.key_span);
            merged.push(self.value(last_of(at), &live[at], item, first_key));
        }
        merged.extend(others.map(|other| kept(&live[other], anchor)));
        YamlValue::List(merged.into())
    }

    /// Upstream's `retainKeys`: the keys here exclude each other, so only the manifest's stay.
    fn retains_keys(&self) -> bool {
        !self.object.is_custom
            && matches!(self.keys[..], ["spec", "strategy"] | [.., "spec", "volumes" | "resourceClaims"])
    }

    fn is_set_by_server(&self) -> bool {
        const METADATA: [&str; 7] = [
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "ownerReferences",
            "managedFields",
        ];
        match self.keys[..] {
            ["metadata", key] => METADATA.contains(&key),
            _ => self.keys == ["status"],
        }
    }
}

/// A live value as part of the manifest. Like an alias, it is written elsewhere, so no fix may rewrite it.
fn kept<'t>(live: &YamlNode<'t>, anchor: Span) -> YamlNode<'t> {
    let value = match &live.value {
        YamlValue::Map(entries) => {
            YamlValue::Map(entries.iter().map(|entry| kept_entry(entry, kept(&entry.value, anchor), anchor)).collect())
        }
        YamlValue::List(items) => YamlValue::List(items.iter().map(|item| kept(item, anchor)).collect()),
        scalar => scalar.clone(),
    };
    placed(value, anchor)
}

fn placed(value: YamlValue, anchor: Span) -> YamlNode {
    YamlNode { value, span: anchor, style: Style::Alias }
}

fn kept_entry<'t>(live: &Entry<'t>, value: YamlNode<'t>, anchor: Span) -> Entry<'t> {
    Entry { key: live.key.clone(), key_span: anchor, value, merged: true }
}
