//! Reads a file's objects one at a time: streams, Lists, and a second try after a repair.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::field::Field;
use super::node::{Entry, Node, Value};
use super::repair::{CURLY_QUOTES, NON_BREAKING, Replace, repair};
use super::split::{Part, Piece, split};
use super::tree::{Builder, Fault, ItemSink, Override};
use super::{hints, json, plain, yaml};
use crate::base::source::{Identity, Site, Source, Span};
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic, Findings};

/// Bytes of one file that may be parsed again because the parser is stricter than kubectl's.
const RETRIED_BYTES: usize = 4 << 20;

/// One object, with the `apiVersion` that it has or takes from its List.
pub struct Document<'a> {
    pub api_version: &'a str,
    pub root: Field<'a>,
    pub in_list: bool,
}

/// What some text gave.
pub struct Batch<T> {
    pub objects: Vec<T>,
    pub findings: Findings,
    /// Documents that kubectl could not even send.
    unreadable: usize,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { objects: Vec::new(), findings: Findings::default(), unreadable: 0 }
    }
}

type Convert<'c, T> = &'c mut dyn FnMut(&Document, &mut Findings) -> T;

/// Reads every object of `source` through `convert`. An object may be converted again after a repair.
pub fn read<T>(source: &Arc<Source>, convert: Convert<T>) -> Batch<T> {
    let text = &source.text;
    let mut attempt = |streams: &mut dyn Iterator<Item = Piece>| {
        let mut reader = Reader { source, convert: &mut *convert, batch: Batch::default(), aliased: 0, retried: 0 };
        streams.for_each(|stream| split(stream, &mut |part| reader.part(part)));
        reader.batch
    };
    if let Some(at) = text.find('\0') {
        let mut batch = Batch::default();
        let message = "The file holds NUL bytes: it is binary, or UTF-16 without a byte order mark.";
        batch.findings.add(Code::Encoding, &Site::loose(source, Span::new(at, at + 1)), message);
        return batch;
    }

    let mut best = attempt(&mut [Piece::whole(text)].into_iter());
    let mut repaired = None;
    for (spaces, quotes) in [(false, false), (true, false), (false, true), (true, true)] {
        // Text that kubectl accepts is never altered.
        let refused = best.unreadable > 0 || (!quotes && best.findings.errors() > 0);
        if !refused || (spaces && !text.contains(NON_BREAKING)) || (quotes && !text.contains(CURLY_QUOTES)) {
            continue;
        }
        let replace = Replace { spaces, quotes };
        let streams = repair(text, replace);
        if streams.is_empty() {
            continue;
        }
        let batch = attempt(&mut streams.iter().map(|stream| stream.piece()));
        let troubles = |batch: &Batch<T>| (batch.unreadable, batch.findings.errors());
        let helps = (!(spaces || quotes) && best.unreadable > 0) || troubles(&batch) < troubles(&best);
        if helps && batch.objects.len() >= best.objects.len() {
            (best, repaired) = (batch, Some(replace));
        }
    }
    if let Some(replace) = repaired {
        let without = match replace {
            Replace { quotes: true, .. } => "with straight quotes for its curly ones",
            Replace { spaces: true, .. } => "with plain spaces for its non-breaking ones",
            _ => "without the shell lines, fences or indentation around its YAML",
        };
        let site = Site::loose(source, Piece::whole(text).rest_of_line(0));
        best.findings.add(Code::Repaired, &site, format!("The paste was read {without}."));
    }
    best
}

struct Reader<'r, T> {
    source: &'r Arc<Source>,
    convert: Convert<'r, T>,
    batch: Batch<T>,
    aliased: usize,
    retried: usize,
}

impl<T> Reader<'_, T> {
    fn part(&mut self, part: Part) {
        let site = |line: Piece| Site::loose(self.source, line.span(0, line.text.len()));
        match part {
            Part::Document(piece) => self.piece(piece),
            Part::BadSeparator(line) => {
                let site = site(line);
                let error = Diagnostic::new(Code::BadSeparator, &site, "Only a comment may follow `---`.".to_owned());
                let mended = format!("---\n{}", line.text.trim_start_matches(['\u{feff}', '-', ' ']));
                let title = "Put `---` on its own line".to_owned();
                self.batch.findings.push(error.with_fix(title, &site, site.span, mended.trim_end().to_owned()));
                self.batch.unreadable += 1;
            }
            Part::Dropped(line) => {
                let message = "kubectl drops this without a word, because it follows a `...` line.";
                self.batch.findings.add(Code::DroppedText, &site(line), message);
            }
        }
    }

    /// Text that starts with a brace is tried as a run of JSON objects, and what is left of it as YAML.
    fn piece(&mut self, mut piece: Piece) {
        while piece.text.trim_ascii_start().starts_with('{') {
            let Ok(rest) = self.document(piece, json::parse) else { break };
            piece = rest;
        }
        if piece.text.trim_ascii_start().is_empty() || self.document(piece, plain::parse).is_ok() {
            return;
        }
        if let Err(fault) = self.yaml(piece) {
            let fault = if fault.code == Code::Limit { fault } else { hints::diagnose(piece).unwrap_or(fault) };
            self.batch.findings.add(fault.code, &Site::loose(self.source, fault.span), fault.message);
            self.batch.unreadable += 1;
        }
    }

    /// The parser is stricter than kubectl's about tabs in brackets and comments without a space. Each such place is
    /// blanked in a copy, for another try.
    fn yaml(&mut self, piece: Piece) -> Result<(), Fault> {
        let mut text = Cow::Borrowed(piece.text);
        loop {
            let is_new = |blank: &Range<usize>| text.get(blank.clone()).is_some_and(|old| old.contains(|c| c != ' '));
            match self.document(piece.with_text(&text), yaml::parse) {
                Err(Fault { blank: Some(blank), .. }) if is_new(&blank) && self.retried < RETRIED_BYTES => {
                    self.retried += text.len();
                    text.to_mut().replace_range(blank.clone(), &" ".repeat(blank.len()));
                }
                result => return result.map(|_| ()),
            }
        }
    }

    /// Returns the text that follows the document. A fault anywhere in it discards all, even List items already converted.
    fn document<'t>(
        &mut self,
        piece: Piece<'t>,
        parse: fn(Piece<'t>, &mut Builder<'t, '_>) -> Result<Piece<'t>, Fault>,
    ) -> Result<Piece<'t>, Fault> {
        let mut sink = Objects {
            source: self.source,
            convert: &mut *self.convert,
            batch: Batch::default(),
            list: ListType::default(),
            holding: false,
        };
        let mut builder = Builder::new(&mut self.aliased, Some(&mut sink));
        let rest = parse(piece, &mut builder)?;
        let Builder { root, overrides, .. } = builder;
        if let Some(root) = root.filter(|root| !root.is_null()) {
            // What follows a JSON object is the next one's, and gets its own look.
            let own = piece.slice(0..piece.text.len() - rest.text.len());
            if let Some(fault) = root.entry("kind").is_none().then(|| hints::diagnose(own)).flatten() {
                return Err(fault);
            }
            sink.root(&root, &overrides);
        }
        self.batch.objects.append(&mut sink.batch.objects);
        self.batch.findings.extend(&sink.batch.findings);
        self.batch.unreadable += sink.batch.unreadable;
        Ok(rest)
    }
}

/// Converts the objects of one document.
struct Objects<'r, T> {
    source: &'r Arc<Source>,
    convert: Convert<'r, T>,
    batch: Batch<T>,
    list: ListType,
    /// Whether items are being left in the tree, until the List has said what kind they are.
    holding: bool,
}

fn text_of<'a>(entries: &'a [Entry], key: &str) -> Option<&'a str> {
    entries.iter().rfind(|entry| entry.key == key)?.value.text().filter(|text| !text.is_empty()).map(words::clipped)
}

/// What the items of a typed list, such as a `NodeList`, are unless they say otherwise. Empty for a plain List.
#[derive(Default)]
struct ListType {
    kind: String,
    api_version: String,
}

impl ListType {
    fn of(list: &[Entry]) -> Self {
        let kind = text_of(list, "kind").and_then(|kind| kind.strip_suffix("List")).unwrap_or_default();
        let api_version = text_of(list, "apiVersion").filter(|_| !kind.is_empty()).unwrap_or_default();
        Self { kind: kind.to_owned(), api_version: api_version.to_owned() }
    }
}

impl<'t, T> ItemSink<'t> for Objects<'_, T> {
    fn begin_items(&mut self, list: &[Entry<'t>]) {
        (self.batch, self.list, self.holding) = (Batch::default(), ListType::of(list), false);
    }

    fn take_item(&mut self, item: Node<'t>, overrides: &mut Vec<Override>) -> Option<Node<'t>> {
        let known = |key, inherited: &str| !inherited.is_empty() || text_of(item.entries(), key).is_some();
        self.holding |= !(known("kind", &self.list.kind) && known("apiVersion", &self.list.api_version));
        if self.holding {
            return Some(item);
        }
        self.object(&item, true, &std::mem::take(overrides));
        None
    }
}

impl<T> Objects<'_, T> {
    /// To kubectl, whatever has `items` is a List.
    fn root(&mut self, root: &Node, overrides: &[Override]) {
        let is_list = |items: &&Entry| matches!(items.value.value, Value::List(_) | Value::Null);
        let Some(items) = root.entry("items").filter(is_list) else { return self.object(root, false, overrides) };
        self.list = ListType::of(root.entries());
        for item in items.value.items() {
            self.object(item, true, &[]);
        }
        let owner = self.identify(root, text_of(root.entries(), "kind").unwrap_or_default());
        self.require_type(&Field::root(&owner, root), &owner.kind, text_of(root.entries(), "apiVersion"));
        self.report_overrides(&owner, overrides);
    }

    fn object(&mut self, node: &Node, in_list: bool, overrides: &[Override]) {
        let own_or = |key, inherited: &str| {
            text_of(node.entries(), key).unwrap_or(if in_list { inherited } else { "" }).to_owned()
        };
        let (kind, api_version) = (&own_or("kind", &self.list.kind), &own_or("apiVersion", &self.list.api_version));
        let owner = self.identify(node, kind);
        let root = Field::root(&owner, node);
        self.report_overrides(&owner, overrides);
        if !matches!(node.value, Value::Map(_)) {
            let message =
                format!("kubectl needs an object with `apiVersion` and `kind`, but this is {}.", node.describe());
            self.refuse(Code::NotAManifest, &root, message);
        } else if in_list && kind.ends_with("List") && node.entry("items").is_some() {
            self.refuse(Code::InvalidValue, &root, "kubectl refuses a List inside a List.".to_owned());
        } else if let Some(api_version) = self.require_type(&root, kind, Some(api_version)) {
            let document = Document { api_version, root, in_list };
            self.batch.objects.push((self.convert)(&document, &mut self.batch.findings));
        }
    }

    fn identify(&self, node: &Node, kind: &str) -> Arc<Identity> {
        let metadata = node.entry("metadata").map_or(&[][..], |metadata| metadata.value.entries());
        let heading = metadata.iter().find(|entry| entry.key == "name").or_else(|| node.entry("kind"));
        Arc::new(Identity {
            source: self.source.clone(),
            kind: kind.to_owned(),
            namespace: text_of(metadata, "namespace").unwrap_or("default").to_owned(),
            name: text_of(metadata, "name")
                .or_else(|| text_of(metadata, "generateName"))
                .unwrap_or_default()
                .to_owned(),
            span: node.span,
            heading: heading.or(node.entries().first()).map_or(node.span, Entry::underline),
        })
    }

    /// The `apiVersion`, if the object says properly what it is.
    fn require_type<'a>(&mut self, root: &Field, kind: &str, api_version: Option<&'a str>) -> Option<&'a str> {
        let before = self.batch.unreadable;
        for (key, value) in [("apiVersion", api_version.unwrap_or_default()), ("kind", kind)] {
            let field = root.get(key);
            if value.is_empty() {
                let typo = root
                    .entries()
                    .map(|(typed, _)| typed)
                    .find(|typed| *typed != key && words::closest(typed, [key]).is_some());
                let hint = typo.map(|typo| format!(" Is {} meant to be it?", words::code(typo))).unwrap_or_default();
                self.refuse(Code::MissingField, &field, format!("kubectl stops at a document without `{key}`.{hint}"));
            } else if value.contains(CURLY_QUOTES) || value.contains(NON_BREAKING) || hints::has_placeholder(value) {
                self.refuse(Code::InvalidValue, &field, format!("{} is not a valid `{key}`.", words::code(value)));
            }
        }
        api_version.filter(|_| self.batch.unreadable == before)
    }

    fn refuse(&mut self, code: Code, field: &Field, message: String) {
        self.batch.findings.push(field.error(code, message));
        self.batch.unreadable += 1;
    }

    fn report_overrides(&mut self, owner: &Arc<Identity>, overrides: &[Override]) {
        let at_top = |replaced: &&Override| replaced.key == replaced.path && !replaced.by_merge;
        let run_together = overrides.iter().filter(at_top).any(|replaced| replaced.key == "kind");
        let starts_object = overrides.iter().find(at_top).filter(|_| run_together).map(|first| &first.key);
        for replaced in overrides {
            let Override { key, earlier, later, by_merge, .. } = replaced;
            let site = Site {
                owner: owner.clone(),
                span: if *by_merge { *earlier } else { *later },
                path: replaced.path.clone(),
            };
            let (key, line) = (words::code(key), self.source.position(earlier.start()).0);
            let findings = &mut self.batch.findings;
            if *by_merge {
                findings.add(Code::MergeOverrides, &site, format!("The `<<` below replaces this {key}."));
            } else if !run_together || !at_top(&replaced) {
                findings.add(
                    Code::RepeatedKey,
                    &site,
                    format!("{key} is repeated, and replaces the one on line {line}."),
                );
            } else if starts_object == Some(&replaced.key) {
                let message =
                    format!("A new object starts here without `---`, so kubectl drops the one on line {line}.");
                let warning = Diagnostic::new(Code::MissingSeparator, &site, message);
                let start = Span::new(later.start(), later.start());
                let at_margin = warning.column == 1;
                findings.push(if at_margin {
                    warning.with_fix("Insert `---`".to_owned(), &site, start, "---\n".to_owned())
                } else {
                    warning
                });
            }
        }
    }
}
