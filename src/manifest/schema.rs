//! Schemas as constants, and the check of a field against one.

use super::field::Field;
use super::node::{Node, Style, Value};
use super::scalar::resolve;
use crate::base::{Numbering, words};
use crate::diagnostic::{Code, Diagnostic, Findings};

#[derive(Clone, Copy)]
pub enum Shape {
    Any,
    Text,
    Bool,
    Int(i64, i64),
    OneOf(&'static [&'static str]),
    /// The same, where an empty text gets the default. Go programs write unset fields that way.
    Defaulted(&'static [&'static str]),
    List(&'static Shape),
    /// A list of texts without repeats.
    Set,
    /// A map whose keys are the user's own.
    Map(&'static Shape),
    Object(Keys, &'static [Prop]),
    /// An object with further keys, named in one text with spaces between them, whose values are not checked.
    Partial(Keys, &'static [Prop], &'static str),
    Custom(fn(&Field, &mut Findings)),
}

/// What to make of a key that an object's schema does not list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    /// The cluster refuses it.
    Closed,
    /// All keys are listed, so it has no effect: a warning.
    Known,
    /// Not all keys are listed. A missed typo costs less than refusing a good manifest, so only a near miss warns.
    Open,
}

#[derive(Clone, Copy)]
pub struct Prop {
    pub key: &'static str,
    pub shape: &'static Shape,
    required: bool,
}

pub const fn optional(key: &'static str, shape: &'static Shape) -> Prop {
    Prop { key, shape, required: false }
}

pub const fn required(key: &'static str, shape: &'static Shape) -> Prop {
    Prop { key, shape, required: true }
}

impl Shape {
    pub const INT32: Self = Self::Int(i32::MIN as i64, i32::MAX as i64);
    pub const INT64: Self = Self::Int(i64::MIN, i64::MAX);
    pub const COUNT32: Self = Self::Int(0, i32::MAX as i64);
    pub const COUNT64: Self = Self::Int(0, i64::MAX);
    pub const ANY_MAP: Self = Self::Map(&Self::Any);
    pub const TEXTS: Self = Self::List(&Self::Text);
    pub const TEXT_MAP: Self = Self::Map(&Self::Text);

    pub fn props(&self) -> &'static [Prop] {
        if let Self::Object(_, props) | Self::Partial(_, props, _) = self { props } else { &[] }
    }

    /// Every key that an object is known to have.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        let further = if let Self::Partial(.., further) = self { further } else { "" };
        self.props().iter().map(|prop| prop.key).chain(further.split_ascii_whitespace())
    }

    pub fn check(&self, field: &Field, findings: &mut Findings) {
        let Some(node) = field.node else { return };
        match (self, &node.value) {
            (Self::Any, _) | (Self::Text, Value::Text(_)) | (Self::Bool, Value::Bool(_)) => {}
            (Self::Custom(check), _) => check(field, findings),
            (&Self::Int(min, max), _) if node.int().is_some() => check_range(field, min, max, findings),
            (Self::Defaulted(_), Value::Text(text)) if text.is_empty() => {}
            (&Self::Defaulted(allowed), _) => Self::OneOf(allowed).check(field, findings),
            (Self::OneOf(allowed), Value::Text(text)) if allowed.contains(&&**text) => {}
            (Self::OneOf(allowed), Value::Text(_)) => findings.push(field.not_one_of(Code::InvalidValue, allowed)),
            (Self::List(shape), Value::List(_)) => field.items().for_each(|item| shape.check_item(&item, findings)),
            (Self::Set, Value::List(_)) => check_set(field, findings),
            (Self::Map(Self::Any), Value::Map(_)) => {}
            (Self::Map(shape), Value::Map(_)) => field.entries().for_each(|(_, value)| shape.check(&value, findings)),
            (Self::Object(keys, _) | Self::Partial(keys, ..), Value::Map(_)) => {
                self.check_object(field, *keys, findings)
            }
            _ => findings.push(self.wrong_type(field, node)),
        }
    }

    fn check_item(&self, item: &Field, findings: &mut Findings) {
        if !item.is_set() {
            findings.add(
                Code::WrongType,
                &item.site(),
                format!("{} is empty. A list cannot hold a null.", item.label()),
            );
        }
        self.check(item, findings);
    }

    fn check_object(&self, field: &Field, keys: Keys, findings: &mut Findings) {
        let present = |key: &str| field.node.and_then(|node| node.entry(key));
        for entry in field.raw_entries() {
            match self.props().iter().find(|prop| prop.key == entry.key) {
                // By far the most common case, and it needs no cursor.
                Some(Prop { shape: Self::Text, .. }) if entry.value.text().is_some() => {}
                Some(prop) => prop.shape.check(&field.at(&entry.key, Some(entry)), findings),
                None if self.keys().any(|key| key == entry.key) => {}
                None => {
                    let meant = words::closest(&entry.key, self.keys());
                    if meant.is_some() || keys != Keys::Open {
                        let certain = meant.is_some_and(|meant| present(meant).is_none());
                        findings.push(unknown_key(
                            &field.at(&entry.key, Some(entry)),
                            &entry.key,
                            keys,
                            meant,
                            certain,
                        ));
                    }
                }
            }
        }
        for prop in self.props().iter().filter(|prop| prop.required) {
            if present(prop.key).is_none_or(|entry| entry.value.is_null()) {
                findings.push(field.get(prop.key).missing());
            }
        }
    }

    pub fn describe(&self) -> &'static str {
        match self {
            Self::Text | Self::OneOf(_) => "text",
            Self::Bool => "`true` or `false`",
            Self::Int(..) => "a whole number",
            Self::List(_) | Self::Set => "a list",
            _ => "a map",
        }
    }

    fn wrong_type(&self, field: &Field, node: &Node) -> Diagnostic {
        let message =
            format!("{} must be {}, but is {}. {}", field.label(), self.describe(), node.describe(), field.refusal());
        let error = field.error(Code::WrongType, message);
        let written = field.written();
        match (self, node.style, node.text().and_then(resolve)) {
            (Self::Text, Style::Plain, _) => field.fix_value(error, &format!("\"{written}\"")),
            (Self::Int(..), Style::Quoted, Some(Value::Int(int))) if int.to_string() == field.str() => {
                field.fix_value(error, field.str())
            }
            (Self::Bool, Style::Quoted, Some(Value::Bool(flag))) => field.fix_value(error, &flag.to_string()),
            (Self::List(Self::Text) | Self::Set, Style::Plain | Style::Quoted, _) => {
                field.fix_value(error, &format!("[{written}]"))
            }
            _ => error,
        }
    }
}

impl Field<'_> {
    /// What becomes of an object with an error.
    pub fn refusal(&self) -> String {
        if self.owner.kind == "Scenario" {
            "It is left out.".to_owned()
        } else {
            format!("The cluster refuses this {}.", self.owner.kind)
        }
    }

    pub fn missing(&self) -> Diagnostic {
        self.error(Code::MissingField, format!("{} is required. {}", words::code(&self.path), self.refusal()))
    }

    /// An error that completes the sentence "`key` must …".
    pub fn must(&self, demand: &str) -> Diagnostic {
        self.error(Code::InvalidValue, format!("{} must {demand}. {}", self.label(), self.refusal()))
    }

    pub fn not_one_of(&self, code: Code, allowed: &[&str]) -> Diagnostic {
        let choices = words::or(allowed.iter().map(|choice| words::code(choice)));
        let message =
            format!("{} must be {choices}, not {}. {}", self.label(), words::code(self.str()), self.refusal());
        self.fix_slip(self.error(code, message), allowed.iter().copied())
    }
}

fn check_range(field: &Field, min: i64, max: i64, findings: &mut Findings) {
    let (int, written) = (field.int().unwrap_or_default(), field.written());
    if int < min {
        findings.push(field.must(&format!("be at least {min}")));
    } else if int > max {
        findings.push(field.must(&format!("be at most {max}")));
    } else if written.starts_with('0') && written.parse().is_ok_and(|decimal: i64| decimal != int) {
        let warning = field.error(Code::OctalNumber, format!("`{written}` is octal, and means {int}."));
        findings.push(field.fix_value(warning, written.trim_start_matches('0')));
    }
}

fn check_set(field: &Field, findings: &mut Findings) {
    let mut seen = Numbering::default();
    for item in field.items() {
        Shape::Text.check_item(&item, findings);
        let earlier = seen.names.len();
        if item.text().is_some_and(|text| seen.number(text) < earlier) {
            findings.push(item.must(&format!("not repeat {}", words::code(item.str()))));
        }
    }
}

fn unknown_key(field: &Field, key: &str, keys: Keys, meant: Option<&str>, certain: bool) -> Diagnostic {
    let problem = match meant {
        Some(meant) => format!("{}: did you mean `{meant}`?", words::code(key)),
        None => format!("{} is not a field here.", words::code(key)),
    };
    let finding = match keys {
        Keys::Closed => field.error(Code::UnknownField, format!("{problem} {}", field.refusal())),
        _ => field.error(Code::IgnoredField, format!("{problem} As written, it never takes effect.")),
    };
    match meant.filter(|_| certain) {
        Some(meant) => field.fix_key(finding, meant),
        None => finding,
    }
}
