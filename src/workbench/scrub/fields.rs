//! One object, cut down to the fields that its schema gives a role.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::left_out::LeftOutFields;
use super::pairs::{Pair, Pairs};
use super::stand_ins::{StandIns, codes};
use crate::agones::fleet::FleetOrSet;
use crate::apply::{self, ObjectType};
use crate::base::source::Identity;
use crate::base::words;
use crate::input::File;
use crate::kinds::Kind;
use crate::kube::controller::FEDERATION_PREFIX;
use crate::kube::injectors::is_switch;
use crate::kube::meta::{LAST_APPLIED, METADATA, annotation_problem};
use crate::kube::node_autoscaler::is_pod_annotation;
use crate::kube::other_workload::OtherWorkload;
use crate::kube::pod_security::APP_ARMOR_PREFIX;
use crate::kube::resources::OVERCOMMITTED;
use crate::manifest::{Document, Entry, FieldRole, Keys, Reading, Shape, YamlNode, YamlValue, is_bare_key, optional};
use crate::store::Store;

/// All that is read of a kind that is not simulated, besides what it is.
const NAMES: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("name", &Shape::Text),
        optional("generateName", &Shape::Text),
        optional("namespace", &Shape::Text),
        optional("uid", &Shape::Text).opaque(),
    ],
);

#[derive(Default)]
pub struct Pruner {
    /// The annotations that an `allocationOverflow` sets. A server that has one already counts as marked.
    marks: FxHashSet<(String, String)>,
    stand_ins: StandIns,
    pub(super) pairs: Pairs,
    pub(super) left_out: LeftOutFields,
}

impl Pruner {
    pub(super) fn new<'f>(files: impl Iterator<Item = &'f File>) -> Self {
        let mut store = Store::default();
        for object in files.flat_map(|file| file.objects.iter()) {
            store.add(&object.parts);
        }
        let overflows = store.all::<FleetOrSet>().into_iter().flat_map(|group| &group.overflow.value);
        let marks = overflows.flat_map(|overflow| overflow.annotations.iter());
        Self { marks: marks.map(|(key, value)| (key.to_owned(), value.clone())).collect(), ..Self::default() }
    }

    /// The next objects are of these files, whose manifests are applied in `namespace`.
    pub(super) fn begin(&mut self, files: &[File], namespace: Option<&str>) {
        self.pairs = Pairs::new(files, namespace, &mut self.stand_ins);
    }

    /// A value that stays keeps its span, and a stand-in has none.
    pub fn object<'t>(&mut self, document: &Document<'t>, kind: Option<&'static Kind>) -> YamlNode<'t> {
        let owner = document.root.owner;
        let reading = Reading::of(kind.map_or(OtherWorkload::SHAPE, |kind| (kind.schema)()));
        let pair = self.pairs.of(owner);
        let mut walk = ScrubWalk {
            pruner: self,
            owner,
            kind,
            object: ObjectType::of(document),
            pair: pair.as_deref(),
            keys: Vec::new(),
            read_keys: 0,
            has_meaning: None,
            is_needed: false,
        };
        with_type(document, |entry| walk.entry(entry, reading))
    }
}

/// The object's `apiVersion` and `kind`, which an item of a typed list lacks, and what `keep` leaves of the rest.
pub fn with_type<'t>(document: &Document<'t>, keep: impl FnMut(&'t Entry<'t>) -> Option<Entry<'t>>) -> YamlNode<'t> {
    let head = [("apiVersion", document.api_version), ("kind", &document.root.owner.kind)].map(|(key, text)| {
        let written = document.root.node.and_then(|root| root.entry(key));
        let written = written.filter(|entry| entry.value.text() == Some(text));
        written.cloned().unwrap_or(Entry::new(key, YamlNode::new(YamlValue::Text(text.into()))))
    });
    let rest = document.root.raw_entries().iter().filter(|entry| !matches!(&*entry.key, "apiVersion" | "kind"));
    YamlNode::new(YamlValue::Map(head.into_iter().chain(rest.filter_map(keep)).collect()))
}

struct ScrubWalk<'w> {
    pruner: &'w mut Pruner,
    owner: &'w Arc<Identity>,
    kind: Option<&'static Kind>,
    object: ObjectType<'w>,
    /// Set for a manifest with a live object, and for that object.
    pair: Option<&'w Pair>,
    /// The keys that lead to the present place.
    keys: Vec<&'w str>,
    /// How many of them, from the first, are of fields that are read.
    read_keys: usize,
    /// Set within a field that is [`FieldRole::Compared`].
    has_meaning: Option<fn(&[&str], &YamlNode) -> bool>,
    /// Whether this is within a field that is not read, and that the pair needs.
    is_needed: bool,
}

impl<'w> ScrubWalk<'w> {
    /// `holder` is the reading of the map that has the entry.
    fn entry<'t>(&mut self, entry: &'w Entry<'t>, holder: Reading) -> Option<Entry<'t>> {
        let takes_names = holder.objects_to(&entry.key) || matches!(self.keys[..], [.., "labels" | "annotations"]);
        let withheld = || Entry::new("…", YamlNode::new(YamlValue::Null));
        if entry.has_stray_key() && takes_names {
            return Some(withheld());
        }
        let is_limit = self.keys.last() == Some(&"limits") && OVERCOMMITTED.contains(&&*entry.key);
        let is_deletion = || {
            let is_needed = |pair: &Pair| pair.needs(&[&self.keys[..], &[&*entry.key]].concat());
            self.pair.is_some_and(is_needed) && !is_bare_key(entry, &self.owner.source.text)
        };
        if entry.value.is_null()
            && !is_limit
            && !is_deletion()
            && words::closest(&entry.key, holder.shape.keys()).is_none()
        {
            // In `{password: ab,cd}`, what reads as a key is the rest of a value.
            return holder.objects_to(&entry.key).then(withheld);
        }
        let outer = (self.read_keys, self.has_meaning, self.is_needed);
        self.keys.push(&entry.key);
        let reading = self.reading(holder, &entry.value);
        self.read_keys += usize::from(reading.role.is_read() && self.read_keys + 1 == self.keys.len());
        let value = match reading.role {
            FieldRole::Read if self.is_stray(holder, &entry.value) => Some(self.phrase(&entry.value)),
            _ if self.is_item_name() => Some(self.pruner.stand_ins.item_name(&entry.value)),
            _ if self.has_meaning.is_some() || self.is_needed => Some(self.value(&entry.value, reading)),
            _ if self.keys == ["metadata", "annotations", LAST_APPLIED] && entry.value.text().is_some() => {
                self.last_applied()
            }
            FieldRole::Unread | FieldRole::Checked | FieldRole::OpaqueIf(_) if self.bears_on_pair() => {
                self.is_needed = true;
                Some(self.value(&entry.value, reading))
            }
            FieldRole::Unread if holder.objects_to(&entry.key) => Some(self.stand_in(&entry.value, reading)),
            FieldRole::Unread => self.leave_out(),
            FieldRole::OpaqueIf(counts) if counts(&entry.value) => Some(self.value(&entry.value, reading)),
            FieldRole::Checked | FieldRole::OpaqueIf(_)
                if codes(reading.shape, self.owner, &entry.value).is_empty() =>
            {
                self.leave_out()
            }
            FieldRole::PartlyRead(part) => self.part(part(&entry.value), &entry.value, reading),
            FieldRole::Compared(has_meaning) => {
                self.has_meaning = Some(has_meaning);
                Some(self.value(&entry.value, reading))
            }
            FieldRole::Read | FieldRole::Opaque | FieldRole::Checked | FieldRole::OpaqueIf(_) => {
                Some(self.value(&entry.value, reading))
            }
        };
        let is_emptied = |value: &YamlNode| value.entries().is_empty() && !entry.value.entries().is_empty();
        let value = value.filter(|value| !(self.keys == ["metadata", "annotations"] && is_emptied(value)));
        self.keys.pop();
        (self.read_keys, self.has_meaning, self.is_needed) = outer;
        Some(Entry { key: entry.key.clone(), value: value?, ..*entry })
    }

    /// Whether the present field is the one by which the items of its list are merged.
    fn is_item_name(&self) -> bool {
        let is_merge_key = |(key, list): (&&str, &[&str])| self.object.merge_key(list) == Some(key);
        self.pair.is_some() && self.keys.split_last().is_some_and(is_merge_key)
    }

    fn bears_on_pair(&self) -> bool {
        self.pair.is_some_and(|pair| pair.needs(&self.keys) || apply::is_consulted(self.object, &self.keys))
    }

    fn last_applied(&mut self) -> Option<YamlNode<'static>> {
        self.note();
        let pruned = self.pair.filter(|_| self.owner.is_live())?.last_applied.clone()?;
        Some(YamlNode::new(YamlValue::Text(pruned.into())))
    }

    /// A map of labels or amounts takes any line that is indented too far. Its own values are short and plain.
    /// An image is never a URL.
    fn is_stray(&self, holder: Reading, value: &YamlNode) -> bool {
        let is_plain =
            |text: &str| text.len() <= 63 && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+% ".contains(c));
        let is_annotation = matches!(self.keys[..], [.., "annotations", _]);
        let text = value.text().unwrap_or_default();
        (holder.has_own_keys() && !is_annotation && !text.split(',').all(is_plain))
            || (self.keys.last() == Some(&"image") && text.contains("://"))
    }

    /// A kind's schema leaves out what all kinds have.
    fn reading(&self, holder: Reading, value: &YamlNode) -> Reading {
        let is_listed = |key: &str| self.kind.is_some_and(|kind| kind.annotations.iter().any(|prop| prop.key == key));
        let is_mark =
            |key: &str| value.text().is_some_and(|text| self.pruner.marks.contains(&(key.to_owned(), text.to_owned())));
        // A key or a type that gets the object refused must stay.
        let is_idle = |key: &str| {
            value.text().is_some() && annotation_problem(key, "").is_none() && !key.starts_with(FEDERATION_PREFIX)
        };
        match self.keys[..] {
            ["metadata"] => Reading::of(if self.kind.is_some() { METADATA } else { NAMES }),
            ["metadata", "annotations", key] if is_listed(key) => Reading::of(Shape::Text),
            [.., "metadata", "annotations", key]
                if is_mark(key) || is_switch(key) || is_pod_annotation(key) || key.starts_with(APP_ARMOR_PREFIX) =>
            {
                Reading::of(Shape::Text)
            }
            ["metadata", "annotations", key] if is_idle(key) => Reading::UNREAD,
            _ => holder.under(self.keys.last().unwrap_or(&"")),
        }
    }

    fn value<'t>(&mut self, node: &'w YamlNode<'t>, reading: Reading) -> YamlNode<'t> {
        let value = match &node.value {
            YamlValue::Map(entries) => {
                YamlValue::Map(entries.iter().filter_map(|entry| self.entry(entry, reading)).collect())
            }
            YamlValue::List(items) => {
                YamlValue::List(items.iter().map(|item| self.value(item, reading.item())).collect())
            }
            YamlValue::Null | YamlValue::Bool(_) | YamlValue::Int(0) => node.value.clone(),
            _ if node.text() == Some("") => node.value.clone(),
            _ if reading.role.is_read() && node.is_folded() => return self.phrase(node),
            YamlValue::Text(_) if reading.role.is_read() && reading.reads_scalar() => node.value.clone(),
            YamlValue::Int(_) | YamlValue::Float(_) if reading.reads_scalar() => node.value.clone(),
            _ if self.has_meaning.is_some_and(|has_meaning| has_meaning(&self.keys, node)) => node.value.clone(),
            _ if self.pair.is_some() && self.has_meaning.is_none() => return self.compared(node, reading),
            _ => return self.stand_in(node, reading),
        };
        YamlNode { value, ..*node }
    }

    /// A scalar that is not read, as the comparison of a manifest with its live object needs it.
    fn compared<'t>(&mut self, node: &YamlNode<'t>, reading: Reading) -> YamlNode<'t> {
        match (self.object.kind, &self.keys[..]) {
            ("Secret", ["stringData", _]) => self.phrase(node),
            ("Secret", ["data", _]) => {
                self.note();
                self.pruner.stand_ins.encoded(node)
            }
            _ if apply::has_meaning(self.object, &self.keys, node) => node.clone(),
            _ => self.stand_in(node, reading),
        }
    }

    fn part<'t>(&mut self, part: Option<YamlNode<'t>>, whole: &YamlNode, reading: Reading) -> Option<YamlNode<'t>> {
        if part.as_ref().map(YamlNode::fingerprint) != Some(whole.fingerprint()) {
            self.note();
        }
        let part = part?;
        Some(ScrubWalk { pruner: self.pruner, keys: self.keys.clone(), ..*self }.value(&part, reading))
    }

    fn stand_in<'t>(&mut self, node: &YamlNode<'t>, reading: Reading) -> YamlNode<'t> {
        let stand_in = self.pruner.stand_ins.of(node, reading.shape, self.owner);
        stand_in.inspect(|_| self.note()).unwrap_or_else(|| node.clone())
    }

    fn phrase(&mut self, node: &YamlNode) -> YamlNode<'static> {
        self.note();
        self.pruner.stand_ins.phrase(node)
    }

    fn leave_out<'t>(&mut self) -> Option<YamlNode<'t>> {
        self.note();
        None
    }

    fn note(&mut self) {
        let outermost_unread = self.keys.get(..=self.read_keys).unwrap_or(&self.keys);
        self.pruner.left_out.note_field(&self.owner.kind, outermost_unread);
    }
}
