//! The check of a field against a [`Shape`].

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::commas::{BARE_KEY, is_bare_key, is_cut};
use super::field::Field;
use super::node::{Entry, Style, YamlNode, YamlValue};
use super::reading::Reading;
use super::scalar::resolve;
use super::shape::{Keys, Prop, Shape};
use crate::base::{time, words};
use crate::diagnostic::{Code, Diagnostic, Findings};

impl Shape {
    pub fn check(&self, field: &Field, findings: &mut Findings) {
        let Some(node) = field.node else { return };
        if let Some(limit) = self.exceeded_limit(field) {
            let message = format!("{} is past its limit of {limit}. It is left out.", field.label());
            return findings.add(Code::Limit, &field.site(), message);
        }
        match (*self, &node.value) {
            (Self::Any | Self::OrJson(_), _) | (Self::Text, YamlValue::Text(_)) | (Self::Bool, YamlValue::Bool(_)) => {}
            (Self::Decoded(shape), _) => shape.check(&field.allowing_null_items(), findings),
            (Self::Ruled(shape, rule), _) => {
                // An unknown key may be a newer way to meet the rule.
                let objections = |findings: &Findings| findings.errors() + findings.raised(Code::IgnoredField);
                let before = objections(findings);
                shape.check(field, findings);
                if objections(findings) == before {
                    rule(field, findings);
                }
            }
            (Self::Custom(check), _) => check(field, findings),
            (Self::Int(min, max), _) if node.int().is_some() => check_range(field, min, max, findings),
            (Self::Amount { least, limit }, _) => Self::Int(least, limit).check(field, findings),
            (Self::Duration { least, .. }, _) => check_duration(field, least, findings),
            (Self::Number(_), _) if field.number().is_some_and(|number| number >= 0.0) => {}
            (Self::Number(_), _) => findings.push(field.must("be a number from 0 up")),
            (Self::IntOrPercent, YamlValue::Text(text)) if text.ends_with('%') => {}
            (Self::IntOrPercent, _) => Self::COUNT32.check(field, findings),
            (Self::OrScalar(shape, _), YamlValue::Map(_)) | (Self::OrScalar(_, shape), _) => {
                shape.check(field, findings)
            }
            (Self::Time, _) if field.time().is_some() => {}
            (Self::Time, _) if time::lacks_offset(field.str()) => {
                findings.push(field.must("say its time zone: end it in `Z` for UTC, or in an offset such as `+01:00`"));
            }
            (Self::Time, _) => findings.push(field.must("be a date and time, such as `2026-03-06T17:00:00Z`")),
            (Self::Chance, YamlValue::Int(_) | YamlValue::Float(_)) | (Self::Share, _) if field.share().is_some() => {}
            (Self::Chance, _) => findings.push(field.must("be a number from 0 to 1")),
            (Self::Share, _) => findings.push(field.must("be a share from 0 to 1, or a percentage such as `75%`")),
            (Self::Defaulted(_), YamlValue::Text(text)) if text.is_empty() => {}
            (Self::Defaulted(allowed), _) => Self::OneOf(allowed).check(field, findings),
            (Self::OneOf(allowed), YamlValue::Text(text)) if allowed.contains(&&**text) => {}
            (Self::Release(allowed), _) if allowed.iter().any(|name| field.is_release(name)) => {}
            (Self::OneOf(allowed), YamlValue::Text(_)) | (Self::Release(allowed), _) => {
                findings.push(field.not_one_of(allowed));
            }
            (Self::List(shape), YamlValue::List(_)) => {
                for item in field.items() {
                    shape.check_item(&item, findings);
                }
            }
            (Self::Set, YamlValue::List(_)) => check_set(field, findings),
            (Self::Limited(list, _), _) => list.check(field, findings),
            (Self::Map(Self::Any), YamlValue::Map(_)) => {}
            (Self::Map(shape), YamlValue::Map(_)) => {
                for (_, value) in field.entries() {
                    shape.check(&value, findings);
                }
            }
            (Self::Object(keys, _) | Self::Partial(keys, ..), YamlValue::Map(_)) => {
                self.check_object(field, keys, findings)
            }
            (Self::Choice(_), YamlValue::Map(entries)) => {
                if entries.len() != 1 {
                    let keys = self.keys().map(words::code).join(", ");
                    findings.push(field.must(&format!("have exactly one of {keys}")));
                }
                self.check_object(field, Keys::Closed, findings);
            }
            _ => findings.push(self.wrong_type(field, node)),
        }
    }

    /// A copy of the field's value, with a null for each part that [`Self::check`] refuses or a comma cuts short.
    pub fn valid_part<'t>(&self, field: &Field<'t>) -> YamlNode<'t> {
        let null = YamlNode::new(YamlValue::Null);
        let Some(node) = field.node else { return null };
        if self.exceeded_limit(field).is_some() {
            return null;
        }
        let value = match (self, &node.value, self.item()) {
            (Self::Map(_) | Self::Object(..) | Self::Partial(..), YamlValue::Map(entries), _) => {
                let valid_entry = |entry: &'t Entry<'t>| {
                    let whole = Some(entry).filter(|entry| !is_cut(entry, &field.owner.source.text));
                    let value = self.under(&entry.key)?.valid_part(&field.at(&entry.key, whole));
                    Some(Entry { value, ..entry.clone() })
                };
                YamlValue::Map(entries.iter().filter_map(valid_entry).collect())
            }
            (_, YamlValue::List(_), Some(shape)) => {
                YamlValue::List(field.items().map(|item| shape.valid_part(&item)).collect())
            }
            _ if self.accepts(field) => node.value.clone(),
            _ => return null,
        };
        YamlNode { value, ..*node }
    }

    fn accepts(&self, field: &Field) -> bool {
        let mut findings = Findings::default();
        self.check(field, &mut findings);
        findings.errors() == 0
    }

    /// The limit, in words, if the value is past it.
    fn exceeded_limit(&self, field: &Field) -> Option<String> {
        match *self {
            Self::Amount { limit, .. } if field.number()? > limit as f64 => Some(words::integer(limit)),
            Self::Number(limit) if field.number()? > limit => Some(words::integer(limit as i64)),
            Self::Duration { limit, .. } if field.seconds()? > limit => Some(words::duration(limit)),
            Self::Limited(_, limit) if field.node?.items().len() > limit => Some(words::number(limit)),
            _ => None,
        }
    }

    fn check_item(&self, item: &Field, findings: &mut Findings) {
        if !item.is_set() && !item.allows_null_items() {
            findings.add(
                Code::WrongType,
                &item.site(),
                format!("{} is empty. A list cannot hold a null.", item.label()),
            );
        }
        // Go decodes a null as an empty item. The readers of the fields that are simulated see to that themselves.
        let is_unsimulated = item.is_opaque() || matches!(self, Self::Ruled(..));
        if !item.is_set()
            && item.allows_null_items()
            && is_unsimulated
            && self.empty_value().is_some_and(|empty| self.has_finding(&item.with_node(&YamlNode::new(empty))))
        {
            let message = format!("{} is empty, and the API server refuses a pod with that.", item.label());
            findings.add(Code::InvalidPod, &item.site(), message);
        }
        self.check(item, findings);
    }

    fn has_finding(&self, field: &Field) -> bool {
        let mut findings = Findings::default();
        self.check(field, &mut findings);
        !findings.is_empty()
    }

    fn empty_value(&self) -> Option<YamlValue<'static>> {
        match self.bare() {
            Self::Text => Some(YamlValue::Text("".into())),
            Self::Object(..) | Self::Partial(..) => Some(YamlValue::Map([].into())),
            _ => None,
        }
    }

    fn check_object(&self, field: &Field, keys: Keys, findings: &mut Findings) {
        let has_cut_number = field.raw_entries().iter().any(|entry| is_cut(entry, &field.owner.source.text));
        for entry in field.raw_entries() {
            let value = || field.at(&entry.key, Some(entry));
            match self.prop(&entry.key) {
                // By far the most common case, and it needs no cursor.
                Some(Prop { shape: Self::Text, .. }) if entry.value.text().is_some() => {}
                Some(Prop { shape: Self::Any, .. }) => {}
                Some(prop) if prop.role.is_read() => prop.shape.check(&value(), findings),
                // The API server has checked these, and an export holds thousands.
                Some(_) if field.owner.is_stored_pod() => {}
                Some(prop) => prop.shape.check(&value().opaque(), findings),
                None if self.keys().any(|key| key == entry.key) => {}
                // This is the rest of that number, which has an error of its own.
                None if has_cut_number && entry.value.is_null() => {}
                None => self.check_unknown_key(field, entry, keys, findings),
            }
        }
        for prop in self.props().iter().filter(|prop| prop.is_required) {
            if field.node.and_then(|node| node.entry(prop.key)).is_none_or(|entry| entry.value.is_null()) {
                findings.push(field.get(prop.key).missing());
            }
        }
    }

    fn check_unknown_key<'t>(&self, object: &Field<'t>, entry: &'t Entry<'t>, keys: Keys, findings: &mut Findings) {
        let key = words::code(&entry.key);
        let meant = words::closest(&entry.key, self.keys());
        let is_bare = is_bare_key(entry, &object.owner.source.text);
        let problem = match meant {
            Some(meant) => format!("{key}: did you mean `{meant}`?"),
            None if keys == Keys::Open => return,
            None if is_bare => BARE_KEY.to_owned(),
            None if entry.has_stray_key() => "This key is not a field here.".to_owned(),
            None => format!("{key} is not a field here."),
        };
        let field = object
            .at(if (is_bare || entry.has_stray_key()) && meant.is_none() { "…" } else { &entry.key }, Some(entry));
        let finding = match keys {
            Keys::Closed => field.error(Code::UnknownField, format!("{problem} {}", field.refusal())),
            _ => field.error(Code::IgnoredField, format!("{problem} As written, it never takes effect.")),
        };
        let is_free = |meant: &&str| object.raw_entries().iter().all(|other| other.key != *meant);
        findings.push(match meant.filter(is_free) {
            Some(meant) => field.fix_key(finding, meant),
            None => finding,
        });
    }

    fn wrong_type(&self, field: &Field, node: &YamlNode) -> Diagnostic {
        // Text in the place of a map may be anything that the map would hold, such as a URL with its password.
        let found = if Reading::of(*self).reads_scalar() { field.describe(node) } else { node.describe_type() };
        let message = format!("{} must be {}, but is {found}. {}", field.label(), self.describe(), field.refusal());
        let error = field.error(Code::WrongType, message);
        let written = field.written();
        match (self, node.style, node.text().and_then(resolve)) {
            (Self::Text, ..) => field.fix_quotes(error),
            (Self::Int(..), Style::Quoted, Some(YamlValue::Int(int))) if int.to_string() == field.str() => {
                field.fix_value(error, field.str())
            }
            (Self::Int(..), ..) if is_grouped_number(field.str()) && !field.is_opaque() => {
                let error = Diagnostic { cure: "Write it without commas.".to_owned(), ..error };
                field.fix_value(error, &field.str().replace(',', ""))
            }
            (Self::Bool, Style::Quoted, Some(YamlValue::Bool(flag))) => field.fix_value(error, &flag.to_string()),
            (Self::List(Self::Text) | Self::Set, Style::Plain | Style::Quoted, _) => {
                let error =
                    Diagnostic { cure: "Put it in brackets, or on a line that starts with `- `.".to_owned(), ..error };
                if field.is_opaque() { error } else { field.fix_value(error, &format!("[{written}]")) }
            }
            _ => error,
        }
    }
}

/// `1,200`
fn is_grouped_number(text: &str) -> bool {
    text.replace(',', "").parse().is_ok_and(|number: u32| text.contains(',') && words::integer(number) == text)
}

impl Field<'_> {
    pub fn missing(&self) -> Diagnostic {
        self.error(Code::MissingField, format!("{} is required. {}", words::code(&self.path), self.refusal()))
    }

    /// An error that completes the sentence "`key` must …".
    pub fn must(&self, demand: &str) -> Diagnostic {
        self.error(Code::InvalidValue, format!("{} must {demand}. {}", self.label(), self.refusal()))
    }

    pub fn not_one_of(&self, allowed: &[&str]) -> Diagnostic {
        let choices = words::or(allowed.iter().map(|choice| words::code(choice)));
        let found = if self.is_opaque() { String::new() } else { format!(", not {}", words::code(self.str())) };
        let message = format!("{} must be {choices}{found}. {}", self.label(), self.refusal());
        self.fix_slip(self.error(Code::InvalidValue, message), allowed.iter().copied())
    }
}

fn check_range(field: &Field, min: i64, max: i64, findings: &mut Findings) {
    let int = field.int().unwrap_or_default();
    let written = field.written();
    if int < min {
        findings.push(field.must(&format!("be at least {min}")));
    } else if int > max {
        findings.push(field.must(&format!("be at most {max}")));
    } else if written.starts_with('0') && written.parse().is_ok_and(|decimal: i64| decimal != int) {
        let warning = field.error(Code::OctalNumber, format!("`{written}` is octal, and means {int}."));
        findings.push(field.fix_value(warning, written.trim_start_matches('0')));
    }
}

fn check_duration(field: &Field, least: u32, findings: &mut Findings) {
    match field.seconds() {
        None => findings.push(match time::ambiguity(field.str()) {
            Some(ambiguity) => {
                field.error(Code::InvalidValue, format!("{}: {ambiguity} {}", field.label(), field.refusal()))
            }
            None => field.must("be whole seconds, written as `45s`, `10m` or `1h30m`"),
        }),
        Some(seconds) if seconds < least => findings.push(field.must(&format!("be at least {least}s"))),
        Some(seconds) if seconds > 0 && field.int().is_some() => {
            let warning = field.error(Code::MissingUnit, format!("`{seconds}` has no unit, and counts as seconds."));
            findings.push(field.fix_value(warning, &format!("{seconds}s")));
        }
        Some(_) => {}
    }
}

fn check_set(field: &Field, findings: &mut Findings) {
    let mut seen = FxHashSet::default();
    for item in field.items() {
        Shape::Text.check_item(&item, findings);
        if item.text().is_some_and(|text| !seen.insert(text)) {
            findings.push(item.must(&format!("not repeat {}", words::code(item.str()))));
        }
    }
}
