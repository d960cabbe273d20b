//! The tree of one object. It borrows the file's text and lives only while that object is being read.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::base::source::Span;
use crate::base::words;

#[derive(Clone, Debug)]
pub struct YamlNode<'t> {
    pub value: YamlValue<'t>,
    pub span: Span,
    pub style: Style,
}

/// Collections are shared, so that an alias costs nothing until something walks it.
#[derive(Clone, Debug)]
pub enum YamlValue<'t> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Cow<'t, str>),
    List(Rc<[YamlNode<'t>]>),
    Map(Rc<[Entry<'t>]>),
}

/// How a value was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    /// A collection laid out by indentation, or a `|` or `>` scalar.
    Block,
    /// A collection in brackets or braces.
    Flow,
    /// `*name`: the node's own span is the alias, and its children's spans lie at the anchor.
    Alias,
}

#[derive(Clone, Debug)]
pub struct Entry<'t> {
    pub key: Cow<'t, str>,
    pub key_span: Span,
    pub value: YamlNode<'t>,
    /// Whether it came in through `<<`, and so is written elsewhere.
    pub merged: bool,
}

/// Equal for values that Kubernetes holds to be equal: key order is free, and empty is the same as absent, the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl<'t> Entry<'t> {
    /// Whether its key is the start of a URL or of a command, in which a `: ` has come without quotes.
    pub fn has_stray_key(&self) -> bool {
        self.key.contains([':', '=', '@'])
    }

    /// An entry that is written nowhere.
    pub fn new(key: &'t str, value: YamlNode<'t>) -> Self {
        Self { key: key.into(), key_span: Span::default(), value, merged: false }
    }
}

impl<'t> YamlNode<'t> {
    /// A value that is written nowhere.
    pub fn new(value: YamlValue<'t>) -> Self {
        Self { value, span: Span::default(), style: Style::Flow }
    }

    pub fn entries(&self) -> &[Entry<'t>] {
        if let YamlValue::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn items(&self) -> &[YamlNode<'t>] {
        if let YamlValue::List(items) = &self.value { items } else { &[] }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<'t>> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    pub fn text(&self) -> Option<&str> {
        if let YamlValue::Text(text) = &self.value { Some(text) } else { None }
    }

    /// A whole float passes as an integer, because it becomes one on its way through JSON.
    pub fn int(&self) -> Option<i64> {
        match self.value {
            YamlValue::Int(int) => Some(int),
            YamlValue::Float(float) if float.fract() == 0.0 && float.abs() < i64::MAX as f64 => Some(float as i64),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, YamlValue::Null)
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.value, YamlValue::List(_) | YamlValue::Map(_))
    }

    /// Whether it is an unquoted text that has swallowed the lines below it, as one does that lacks its colon.
    pub fn is_folded(&self) -> bool {
        self.style == Style::Plain
            && self.text().is_some_and(|text| text.contains(' ') && text.len() < self.span.range().len())
    }

    /// The value, as an error message would name it.
    pub fn describe(&self) -> String {
        match &self.value {
            YamlValue::Null => "empty".to_owned(),
            YamlValue::Bool(flag) => format!("the boolean `{flag}`"),
            YamlValue::Int(int) => format!("the number {int}"),
            YamlValue::Float(float) if float.abs() >= i64::MAX as f64 => "a number beyond 64 bits".to_owned(),
            YamlValue::Float(_) => "a decimal number".to_owned(),
            YamlValue::Text(text) => format!("the text {}", words::code(text)),
            YamlValue::List(_) => "a list".to_owned(),
            YamlValue::Map(_) => "a map".to_owned(),
        }
    }

    /// The same without the value itself, for one that allocsim does not read.
    pub fn describe_type(&self) -> String {
        match &self.value {
            YamlValue::Int(_) => "a number".to_owned(),
            YamlValue::Text(_) => "text".to_owned(),
            _ => self.describe(),
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(self.digest())
    }

    fn digest(&self) -> u64 {
        fn hash(value: impl Hash) -> u64 {
            let mut hasher = DefaultHasher::new();
            value.hash(&mut hasher);
            hasher.finish()
        }
        match &self.value {
            YamlValue::Null => 0,
            YamlValue::Bool(flag) => hash(flag),
            YamlValue::Int(int) => hash(int),
            YamlValue::Float(float) => hash(self.int().unwrap_or(float.to_bits() as i64)),
            YamlValue::Text(text) => hash(text),
            YamlValue::List(items) => items.iter().fold(0, |earlier, item| hash((earlier, item.digest()))),
            YamlValue::Map(entries) => entries.iter().fold(0, |others, entry| match entry.value.digest() {
                0 => others,
                value => others.wrapping_add(hash((hash(&entry.key), value))),
            }),
        }
    }
}

/// For many look-ups in one map.
pub fn by_key<'n, 't>(entries: &'n [Entry<'t>]) -> FxHashMap<&'n str, &'n YamlNode<'t>> {
    entries.iter().map(|entry| (&*entry.key, &entry.value)).collect()
}

/// As kubectl sends it, so a whole float is an integer.
impl Serialize for YamlNode<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            YamlValue::Null => serializer.serialize_unit(),
            YamlValue::Bool(flag) => flag.serialize(serializer),
            YamlValue::Float(float) if self.int().is_none() => float.serialize(serializer),
            YamlValue::Int(_) | YamlValue::Float(_) => self.int().serialize(serializer),
            YamlValue::Text(text) => text.serialize(serializer),
            YamlValue::List(items) => serializer.collect_seq(items.iter()),
            YamlValue::Map(entries) => serializer.collect_map(entries.iter().map(|entry| (&entry.key, &entry.value))),
        }
    }
}
