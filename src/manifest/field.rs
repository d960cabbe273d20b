//! A cursor into an object's tree, which knows its path and place, even where the field is missing.

use std::sync::Arc;

use jiff::Timestamp;

use super::hints::has_placeholder;
use super::node::{Entry, Style, YamlNode, YamlValue};
use crate::base::source::{Identity, Located, Site, Span};
use crate::base::time::{parse_seconds, parse_time};
use crate::base::{Map, words};
use crate::diagnostic::{Code, Diagnostic};

/// The typed getters never fail: the schema has reported a wrong type, and here it reads as absent.
#[derive(Clone, Debug)]
pub struct Field<'a> {
    pub owner: &'a Arc<Identity>,
    /// `None` for a field that is missing or null, which Kubernetes treats alike.
    pub node: Option<&'a YamlNode<'a>>,
    pub path: String,
    /// Where the last key starts in `path`. Keys can hold dots.
    last_key: usize,
    key: Option<Span>,
    /// What a finding underlines. A missing field borrows its parent's.
    span: Span,
    mode: Mode,
}

/// How a field, and all below it, is read.
#[derive(Clone, Copy, Debug, Default)]
struct Mode {
    /// Text held inside another value, such as JSON in an annotation, has no positions of its own.
    is_embedded: bool,
    /// Whether a null in a list is an empty item, and no error.
    allows_null_items: bool,
    /// Whether an error leaves out only its own value, where the cluster would refuse the whole object.
    survives_errors: bool,
    /// Whether allocsim does not read the value, which may be a credential. No finding or fix repeats it.
    is_opaque: bool,
}

/// Where a child is written.
struct ChildPlace<'a> {
    node: &'a YamlNode<'a>,
    key: Option<Span>,
    underline: Span,
}

impl<'a> ChildPlace<'a> {
    fn of(entry: &'a Entry<'a>) -> Self {
        Self { node: &entry.value, key: Some(entry.key_span), underline: entry.underline() }
    }
}

/// One step of a path, as the API server writes it.
enum PathStep<'s> {
    Dotted(&'s str),
    Bracketed(&'s str),
}

impl Entry<'_> {
    /// The key, and its value too unless that takes lines of its own.
    pub fn underline(&self) -> Span {
        if self.value.is_collection() || self.value.style == Style::Block {
            return self.key_span;
        }
        Span::new(self.key_span.start(), self.key_span.end().max(self.value.span.end()))
    }
}

impl<'a> Field<'a> {
    pub fn root(owner: &'a Arc<Identity>, node: &'a YamlNode<'a>) -> Self {
        Self {
            owner,
            node: Some(node),
            path: String::new(),
            last_key: 0,
            key: None,
            span: owner.heading,
            mode: Mode::default(),
        }
    }

    /// `node`, parsed from this field's text. Findings in it point at this field.
    pub fn embed<'b>(&self, node: &'b YamlNode<'b>) -> Field<'b>
    where
        'a: 'b,
    {
        Field { key: None, mode: Mode { is_embedded: true, ..self.mode }, ..self.with_node(node) }
    }

    /// This field, with findings pointing at the first `text` in its value.
    pub fn narrowed(&self, text: &str) -> Self {
        let start = self.written().find(text).zip(self.node).map(|(at, node)| node.span.start() + at);
        Self { span: start.map_or(self.span, |start| Span::new(start, start + text.len())), ..self.clone() }
    }

    /// This field, where it is decoded into Go types before any schema sees it.
    pub fn allowing_null_items(&self) -> Self {
        Self { mode: Mode { allows_null_items: true, ..self.mode }, ..self.clone() }
    }

    pub fn allows_null_items(&self) -> bool {
        self.mode.allows_null_items
    }

    /// This field, in an object that is not refused for an error in it.
    pub fn surviving_errors(&self) -> Self {
        Self { mode: Mode { survives_errors: true, ..self.mode }, ..self.clone() }
    }

    pub fn opaque(self) -> Self {
        Self { mode: Mode { is_opaque: true, ..self.mode }, ..self }
    }

    /// Whether a message must not repeat its value.
    pub fn is_opaque(&self) -> bool {
        self.mode.is_opaque || self.node.is_some_and(YamlNode::is_folded)
    }

    /// This field's `value`, or one below it, as an error message would name it.
    pub fn describe(&self, value: &YamlNode) -> String {
        if self.mode.is_opaque || value.is_folded() { value.describe_type() } else { value.describe() }
    }

    /// Offers to put this field's value in quotes.
    pub fn fix_quotes(&self, diagnostic: Diagnostic) -> Diagnostic {
        let is_quotable =
            |node: &YamlNode| node.style == Style::Plain && !(self.mode.is_opaque && self.number().is_some());
        if self.node.is_some_and(is_quotable) {
            self.fix_value(diagnostic, &format!("\"{}\"", self.written()))
        } else {
            diagnostic
        }
    }

    /// What becomes of an object with an error.
    pub fn refusal(&self) -> String {
        if self.mode.survives_errors {
            "It is left out.".to_owned()
        } else {
            format!("The cluster refuses this {}.", self.owner.kind)
        }
    }

    /// This field, with a cleaned copy of its value.
    pub fn with_node<'b>(&self, node: &'b YamlNode<'b>) -> Field<'b>
    where
        'a: 'b,
    {
        Field { node: (!node.is_null()).then_some(node), ..self.clone() }
    }

    fn child(&self, step: PathStep, place: Option<ChildPlace<'a>>) -> Self {
        let (path, last_key) = match step {
            PathStep::Dotted(key) if self.path.is_empty() => (words::clipped(key).to_owned(), 0),
            PathStep::Dotted(key) => ([&self.path, ".", words::clipped(key)].concat(), self.path.len() + 1),
            PathStep::Bracketed(key) => ([&self.path, "[", words::clipped(key), "]"].concat(), self.last_key),
        };
        let written = if self.mode.is_embedded { None } else { place.as_ref() };
        Self {
            owner: self.owner,
            node: place.as_ref().map(|place| place.node).filter(|node| !node.is_null()),
            path,
            last_key,
            key: written.and_then(|place| place.key),
            span: written.map_or(self.span, |place| place.underline),
            mode: self.mode,
        }
    }

    pub fn at(&self, key: &str, entry: Option<&'a Entry<'a>>) -> Self {
        self.child(PathStep::Dotted(key), entry.map(ChildPlace::of))
    }

    pub fn get(&self, key: &str) -> Self {
        self.at(key, self.node.and_then(|node| node.entry(key)))
    }

    pub fn raw_entries(&self) -> &'a [Entry<'a>] {
        self.node.map_or(&[], YamlNode::entries)
    }

    fn raw_items(&self) -> &'a [YamlNode<'a>] {
        self.node.map_or(&[], YamlNode::items)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> {
        self.raw_entries().iter().map(|entry| (&*entry.key, self.at(&entry.key, Some(entry))))
    }

    /// Like [`Self::entries`], with paths as Agones writes them for a map: `counters[rooms]`.
    pub fn keyed(&self) -> impl Iterator<Item = (&'a str, Self)> {
        self.raw_entries()
            .iter()
            .map(|entry| (&*entry.key, self.child(PathStep::Bracketed(&entry.key), Some(ChildPlace::of(entry)))))
    }

    pub fn items(&self) -> impl Iterator<Item = Self> {
        self.raw_items().iter().enumerate().map(|(index, item)| {
            let first = item.entries().first().filter(|first| item.style != Style::Alias && !first.merged);
            let place = ChildPlace { node: item, key: None, underline: first.map_or(item.span, Entry::underline) };
            self.child(PathStep::Bracketed(&index.to_string()), Some(place))
        })
    }

    /// An item that this list lacks.
    pub fn missing_item(&self) -> Self {
        Self { node: None, key: None, ..self.clone() }
    }

    /// The items, each read by `read`.
    pub fn list<T>(&self, read: impl Fn(&Self) -> T) -> Vec<T> {
        self.items().map(|item| read(&item)).collect()
    }

    /// The value as `read` gives it, with this place.
    pub fn located<T>(&self, read: impl FnOnce(&Self) -> Option<T>) -> Option<Located<T>> {
        read(self).map(|value| self.locate(value))
    }

    /// The text with its place. Go cannot tell an empty one from a missing one.
    pub fn located_text(&self) -> Option<Located<String>> {
        (!self.str().is_empty()).then(|| self.locate(self.string()))
    }

    /// The field read by `read`, if it is there.
    pub fn if_set<T>(&self, read: impl FnOnce(&Self) -> T) -> Option<T> {
        self.node.map(|_| read(self))
    }

    pub fn is_set(&self) -> bool {
        self.node.is_some()
    }

    pub fn text(&self) -> Option<&'a str> {
        self.node?.text()
    }

    /// The text, or `""`.
    pub fn str(&self) -> &'a str {
        self.text().unwrap_or_default()
    }

    pub fn string(&self) -> String {
        self.str().to_owned()
    }

    pub fn int(&self) -> Option<i64> {
        self.node?.int()
    }

    pub fn number(&self) -> Option<f64> {
        match self.node?.value {
            YamlValue::Int(int) => Some(int as f64),
            YamlValue::Float(float) => Some(float),
            _ => None,
        }
    }

    /// A number from 0 to 1, or a percentage.
    pub fn share(&self) -> Option<f64> {
        let percentage = || Some(self.str().strip_suffix('%')?.trim().parse::<f64>().ok()? / 100.0);
        self.number().or_else(percentage).filter(|share| (0.0..=1.0).contains(share))
    }

    /// A whole number that is not negative.
    pub fn count(&self) -> Option<usize> {
        self.int()?.try_into().ok()
    }

    pub fn time(&self) -> Option<Timestamp> {
        parse_time(self.text()?)
    }

    /// Whole seconds, as a number or as [`parse_seconds`] takes them.
    pub fn seconds(&self) -> Option<u32> {
        self.int().map_or_else(|| parse_seconds(self.text()?), |seconds| seconds.try_into().ok())
    }

    /// Whether this is the release `name`, such as `1.0`, which unquoted reads as a number.
    pub fn is_release(&self, name: &str) -> bool {
        self.str() == name || self.number().is_some_and(|number| name.parse() == Ok(number))
    }

    pub fn is_empty_list(&self) -> bool {
        matches!(self.node, Some(YamlNode { value: YamlValue::List(items), .. }) if items.is_empty())
    }

    pub fn is_true(&self) -> bool {
        matches!(self.node, Some(YamlNode { value: YamlValue::Bool(true), .. }))
    }

    pub fn strings(&self) -> Vec<String> {
        self.raw_items().iter().map(|item| item.text().unwrap_or_default().to_owned()).collect()
    }

    /// The entries that hold text. `kubectl apply` drops a null one.
    pub fn string_map(&self) -> Map<String> {
        self.raw_entries().iter().filter_map(|entry| Some((&*entry.key, entry.value.text()?))).collect()
    }

    /// The last step of the path, for messages.
    pub fn label(&self) -> String {
        words::code(self.path.get(self.last_key..).unwrap_or_default())
    }

    /// The value as the user typed it.
    pub fn written(&self) -> &'a str {
        match self.node {
            Some(node) if !self.mode.is_embedded => self.owner.source.text.get(node.span.range()).unwrap_or_default(),
            _ => "",
        }
    }

    pub fn site(&self) -> Site {
        Site { owner: self.owner.clone(), span: self.span, path: self.path.clone() }
    }

    pub fn locate<T>(&self, value: T) -> Located<T> {
        Located { value, site: self.site() }
    }

    /// A finding here. If the value is a placeholder, that is named as the cause.
    pub fn error(&self, code: Code, message: String) -> Diagnostic {
        self.error_about(self.str(), code, message)
    }

    /// A finding here that is about `value`, which lies somewhere below.
    pub fn error_about(&self, value: &str, code: Code, message: String) -> Diagnostic {
        if matches!(code, Code::InvalidValue | Code::WrongType) && has_placeholder(value) {
            Diagnostic::new(Code::Template, &self.site(), format!("A placeholder was never filled in. {message}"))
        } else {
            Diagnostic::new(code, &self.site(), message)
        }
    }

    /// Offers to replace this field's value with `text`.
    pub fn fix_value(&self, diagnostic: Diagnostic, text: &str) -> Diagnostic {
        let scalar =
            self.node.filter(|node| !self.mode.is_embedded && matches!(node.style, Style::Plain | Style::Quoted));
        self.fix(diagnostic, scalar.map(|node| node.span), text)
    }

    /// Offers to replace this field's value with the word in `known` that it is a slip for, if any.
    pub fn fix_slip<'w>(&self, diagnostic: Diagnostic, known: impl IntoIterator<Item = &'w str>) -> Diagnostic {
        match words::closest(self.str(), known) {
            Some(meant) => self.fix_value(diagnostic, meant),
            None => diagnostic,
        }
    }

    /// Offers to replace this field's key with `key`.
    pub fn fix_key(&self, diagnostic: Diagnostic, key: &str) -> Diagnostic {
        self.fix(diagnostic, self.key, key)
    }

    fn fix(&self, diagnostic: Diagnostic, span: Option<Span>, text: &str) -> Diagnostic {
        let Some(mut span) = span else { return diagnostic };
        let old = self.owner.source.text.get(span.range()).unwrap_or_default();
        let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic()) && super::scalar::resolve(text).is_none();
        // JSON needs its quotes kept.
        if is_word && old.len() > 1 && old.starts_with(['"', '\'']) {
            span = Span::new(span.start() + 1, span.end() - 1);
        }
        diagnostic.with_fix(format!("Change to {}", words::code(text)), &self.site(), span, text.to_owned())
    }
}
