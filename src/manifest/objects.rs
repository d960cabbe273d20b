//! From a document's tree to its objects: Lists are flattened, and each object must say what it is.

use std::sync::Arc;

use super::field::Field;
use super::hints;
use super::node::{Entry, YamlNode, YamlValue};
use super::overrides::{self, OverriddenKey};
use super::tree::ItemSink;
use crate::base::source::{Identity, Source};
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::limits;

/// One object, with the `apiVersion` that it has or takes from its List.
pub struct Document<'a> {
    pub api_version: &'a str,
    pub root: Field<'a>,
    pub in_list: bool,
    /// For a manifest that is merged, the root of its live object.
    pub live: Option<&'a Field<'a>>,
}

impl<'a> Document<'a> {
    /// Empty for the core group.
    pub fn group(&self) -> &'a str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }
}

/// What some text gave.
#[derive(Debug)]
pub struct Batch<T> {
    pub objects: Vec<T>,
    pub findings: Findings,
    /// What converting found in objects without a uid, which may be overturned when they are applied. The other
    /// findings do not include these.
    pub of_manifests: Findings,
    /// Those of the findings that are about documents which kubectl could not even send.
    pub unreadable: Findings,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self {
            objects: Vec::new(),
            findings: Findings::default(),
            of_manifests: Findings::default(),
            unreadable: Findings::default(),
        }
    }
}

impl<T> Batch<T> {
    pub(super) fn is_full(&self) -> bool {
        self.objects.len() > limits::OBJECTS
    }

    pub(super) fn refuse(&mut self, reason: Diagnostic) {
        self.findings.push(reason.clone());
        self.unreadable.push(reason);
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.objects.append(&mut other.objects);
        self.findings.extend(&other.findings);
        self.of_manifests.extend(&other.of_manifests);
        self.unreadable.extend(&other.unreadable);
    }
}

pub type Convert<'c, T> = &'c mut dyn FnMut(&Document, &mut Findings) -> T;

/// Converts the objects of one document.
pub struct Objects<'r, T> {
    source: &'r Arc<Source>,
    convert: Convert<'r, T>,
    pub batch: Batch<T>,
    list: ListType,
    /// Whether items are being left in the tree, until the List has said what kind they are.
    is_holding: bool,
}

/// What the items of a typed list are unless they say otherwise. Empty for a plain List.
#[derive(Default)]
struct ListType {
    kind: String,
    api_version: String,
}

impl ListType {
    fn of(list: &[Entry]) -> Self {
        match text_of(list, "kind").and_then(|kind| kind.strip_suffix("List")) {
            None | Some("") => Self::default(),
            Some(kind) => {
                Self { kind: kind.to_owned(), api_version: text_of(list, "apiVersion").unwrap_or_default().to_owned() }
            }
        }
    }
}

fn text_of<'a>(entries: &'a [Entry], key: &str) -> Option<&'a str> {
    entries.iter().rfind(|entry| entry.key == key)?.value.text().filter(|text| !text.is_empty()).map(words::clipped)
}

impl<'t, T> ItemSink<'t> for Objects<'_, T> {
    fn begin_items(&mut self, list: &[Entry<'t>]) {
        self.batch = Batch::default();
        self.list = ListType::of(list);
        self.is_holding = false;
    }

    fn take_item(&mut self, item: YamlNode<'t>, overrides: &mut Vec<OverriddenKey>) -> Option<YamlNode<'t>> {
        let is_known = |key, inherited: &str| !inherited.is_empty() || text_of(item.entries(), key).is_some();
        self.is_holding |= !(is_known("kind", &self.list.kind) && is_known("apiVersion", &self.list.api_version));
        if self.is_holding {
            return Some(item);
        }
        self.object(&item, true, &std::mem::take(overrides));
        None
    }
}

impl<'r, T> Objects<'r, T> {
    pub fn new(source: &'r Arc<Source>, convert: Convert<'r, T>) -> Self {
        Self { source, convert, batch: Batch::default(), list: ListType::default(), is_holding: false }
    }

    /// To kubectl, whatever has `items` is a List.
    pub fn root(&mut self, root: &YamlNode, overrides: &[OverriddenKey]) {
        let is_list = |items: &&Entry| matches!(items.value.value, YamlValue::List(_) | YamlValue::Null);
        let Some(items) = root.entry("items").filter(is_list) else { return self.object(root, false, overrides) };
        self.list = ListType::of(root.entries());
        for item in items.value.items() {
            self.object(item, true, &[]);
        }
        let owner = self.identify(root, text_of(root.entries(), "kind").unwrap_or_default());
        self.check_type(&Field::root(&owner, root), text_of(root.entries(), "apiVersion").unwrap_or_default());
        overrides::report(&owner, overrides, &mut self.batch.findings);
    }

    fn object(&mut self, node: &YamlNode, in_list: bool, overrides: &[OverriddenKey]) {
        if self.batch.is_full() {
            return;
        }
        let own_or = |key, inherited: &str| {
            text_of(node.entries(), key).unwrap_or(if in_list { inherited } else { "" }).to_owned()
        };
        let kind = own_or("kind", &self.list.kind);
        let api_version = own_or("apiVersion", &self.list.api_version);
        let owner = self.identify(node, &kind);
        let root = Field::root(&owner, node);
        overrides::report(&owner, overrides, &mut self.batch.findings);
        if !matches!(node.value, YamlValue::Map(_)) {
            let message =
                format!("kubectl needs an object with `apiVersion` and `kind`, but this is {}.", node.describe_type());
            self.batch.refuse(root.error(Code::NotAManifest, message));
        } else if in_list && kind.ends_with("List") && node.entry("items").is_some() {
            self.batch.refuse(root.error(Code::InvalidValue, "kubectl refuses a List inside a List.".to_owned()));
        } else if self.check_type(&root, &api_version) {
            if self.source.text.get(node.span.range()).is_some_and(is_damaged) {
                warn_of_damage(&root, &mut self.batch.findings);
            }
            let document = Document { api_version: &api_version, root, in_list, live: None };
            let findings = if owner.is_live() { &mut self.batch.findings } else { &mut self.batch.of_manifests };
            self.batch.objects.push((self.convert)(&document, findings));
        }
    }

    fn identify(&self, node: &YamlNode, kind: &str) -> Arc<Identity> {
        let metadata = node.entry("metadata").map_or(&[][..], |metadata| metadata.value.entries());
        let heading = metadata.iter().find(|entry| entry.key == "name").or_else(|| node.entry("kind"));
        let name = text_of(metadata, "name").or_else(|| text_of(metadata, "generateName"));
        Arc::new(Identity {
            source: self.source.clone(),
            kind: kind.to_owned(),
            namespace: text_of(metadata, "namespace").unwrap_or("default").to_owned(),
            name: name.unwrap_or_default().to_owned(),
            uid: text_of(metadata, "uid").unwrap_or_default().to_owned(),
            span: node.span,
            heading: heading.or(node.entries().first()).map_or(node.span, Entry::underline),
        })
    }

    /// Whether the object says properly what it is.
    fn check_type(&mut self, root: &Field, api_version: &str) -> bool {
        let before = self.batch.unreadable.errors();
        for (key, value) in [("apiVersion", api_version), ("kind", &root.owner.kind)] {
            let field = root.get(key);
            if value.is_empty() {
                let mut keys = root.entries().map(|(typed, _)| typed);
                let typo = keys.find(|typed| *typed != key && words::closest(typed, [key]).is_some());
                let hint = typo.map(|typo| format!(" Is {} meant to be it?", words::code(typo))).unwrap_or_default();
                let message = format!("kubectl stops at a document without `{key}`.{hint}");
                self.batch.refuse(field.error(Code::MissingField, message));
            } else if let Some(stray) = value.chars().find(|c| !c.is_ascii()) {
                // It may look just like a plain letter, or like nothing, so its number is given.
                let number = u32::from(stray);
                let message =
                    format!("{} is not a valid `{key}`: its U+{number:04X} is not plain ASCII.", words::code(value));
                self.batch.refuse(field.error(Code::InvalidValue, message));
            } else if hints::has_placeholder(value) {
                let message = format!("{} is not a valid `{key}`.", words::code(value));
                self.batch.refuse(field.error(Code::InvalidValue, message));
            }
        }
        self.batch.unreadable.errors() == before
    }
}

/// Decoding leaves U+FFFD for a byte that is not UTF-8.
fn is_damaged(text: &str) -> bool {
    !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER)
}

fn warn_of_damage(field: &Field, findings: &mut Findings) {
    const MESSAGE: &str = "This holds a byte that is not UTF-8, and reaches the cluster with `\u{fffd}` in its place.";
    if field.text().is_some_and(is_damaged) {
        findings.add(Code::DamagedText, &field.site(), MESSAGE);
    }
    for (key, value) in field.entries() {
        if is_damaged(key) {
            findings.add(Code::DamagedText, &value.site(), MESSAGE);
        }
        warn_of_damage(&value, findings);
    }
    for item in field.items() {
        warn_of_damage(&item, findings);
    }
}
