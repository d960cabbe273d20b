//! Schemas as constants. They check the input, say what of it may be shown or shared, and give completion, help and
//! the Scenario's published types.

use super::field::Field;
use super::node::YamlNode;
use crate::diagnostic::Findings;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Any,
    Text,
    Bool,
    Int(i64, i64),
    /// A whole number from `least` up to one of allocsim's own limits.
    Amount {
        least: i64,
        limit: i64,
    },
    /// Whole seconds from `least` up to one of allocsim's own limits, written as `90s` or `1h30m`.
    Duration {
        least: u32,
        limit: u32,
    },
    /// Any number from 0 up to this one, which is a limit of allocsim's own.
    Number(f64),
    /// A whole number, or a percentage as text. Whoever reads it checks its value.
    IntOrPercent,
    /// A date and time with its offset.
    Time,
    /// A number from 0 to 1.
    Chance,
    /// The same, or a percentage.
    Share,
    OneOf(&'static [&'static str]),
    /// The same, where an empty text gets the default. Go programs write unset fields that way.
    Defaulted(&'static [&'static str]),
    /// One of these releases, quoted or not.
    Release(&'static [&'static str]),
    List(&'static Shape),
    /// A list of texts without repeats.
    Set,
    /// A list or set whose length has one of allocsim's own limits.
    Limited(&'static Shape, usize),
    /// A map whose keys are the user's own.
    Map(&'static Shape),
    Object(Keys, &'static [Prop]),
    /// An object with further keys, named in one text with spaces between them, whose values are not checked.
    Partial(Keys, &'static [Prop], &'static str),
    /// An object with exactly one of these keys.
    Choice(&'static [Prop]),
    /// A value of this shape, or the same as JSON text. Whoever decodes it checks it.
    OrJson(&'static Shape),
    /// A map of the first shape, or a single value of the second.
    OrScalar(&'static Shape, &'static Shape),
    /// A value that Go decodes before any schema sees it, so that a null in a list is an empty item.
    Decoded(&'static Shape),
    /// A value of this shape, which if it is one must also meet a rule.
    Ruled(&'static Shape, fn(&Field, &mut Findings)),
    Custom(fn(&Field, &mut Findings)),
}

/// What to make of a key that an object's schema does not list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    /// The cluster refuses it.
    Closed,
    /// All keys are listed, so it has no effect: a warning.
    Known,
    /// Not all keys are listed. A missed typo costs less than refusing a good manifest, so only a near miss warns.
    Open,
}

/// What a field's value means to allocsim. Only a value that it reads is ever printed or shared.
#[derive(Clone, Copy, Debug)]
pub enum FieldRole {
    Read,
    /// Only the part that this gives is read.
    PartlyRead(for<'t> fn(&YamlNode<'t>) -> Option<YamlNode<'t>>),
    /// It is read, and any difference from another's counts too, even in a field that is not read. The function tells
    /// the values that the comparison knows by their meaning, given the keys that lead to them.
    Compared(fn(&[&str], &YamlNode) -> bool),
    /// That it is there counts, and so do its keys, but not what it says.
    Opaque,
    /// It counts only if its shape refuses it.
    Checked,
    /// As [`Self::Opaque`] where the function holds of it, and otherwise as [`Self::Checked`].
    OpaqueIf(fn(&YamlNode) -> bool),
    Unread,
}

#[derive(Clone, Copy, Debug)]
pub struct Prop {
    pub key: &'static str,
    pub shape: &'static Shape,
    /// What the editor follows. It may say more than `shape`, and no verdict depends on it.
    pub offered: &'static Shape,
    pub is_required: bool,
    pub role: FieldRole,
    /// What it means, in a sentence.
    pub about: &'static str,
}

pub const fn optional(key: &'static str, shape: &'static Shape) -> Prop {
    Prop { key, shape, offered: shape, is_required: false, role: FieldRole::Read, about: "" }
}

pub const fn required(key: &'static str, shape: &'static Shape) -> Prop {
    Prop { is_required: true, ..optional(key, shape) }
}

/// A field that is read, but that this schema takes whatever its value.
pub const fn unchecked(key: &'static str, offered: &'static Shape) -> Prop {
    optional(key, offered).unchecked()
}

impl FieldRole {
    pub fn is_read(self) -> bool {
        matches!(self, Self::Read | Self::PartlyRead(_) | Self::Compared(_))
    }
}

impl Prop {
    pub const fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    /// For a field that can get an object refused, and plays no other part.
    pub const fn only_checked(self) -> Self {
        Self { role: FieldRole::Checked, ..self }.about("allocsim checks this field, but does not simulate it.")
    }

    pub const fn with_role(self, role: FieldRole) -> Self {
        Self { role, ..self }
    }

    pub const fn opaque(self) -> Self {
        self.with_role(FieldRole::Opaque)
    }

    pub const fn offering(self, offered: &'static Shape) -> Self {
        Self { offered, ..self }
    }

    pub const fn unchecked(self) -> Self {
        Self { shape: &Shape::Any, ..self }
    }
}

impl Shape {
    pub const INT32: Self = Self::Int(i32::MIN as i64, i32::MAX as i64);
    pub const INT64: Self = Self::Int(i64::MIN, i64::MAX);
    pub const COUNT32: Self = Self::Int(0, i32::MAX as i64);
    pub const COUNT64: Self = Self::Int(0, i64::MAX);
    pub const ANY_MAP: Self = Self::Map(&Self::Any);
    pub const TEXTS: Self = Self::List(&Self::Text);
    pub const TEXT_MAP: Self = Self::Map(&Self::Text);

    /// Without what only its check adds.
    pub fn bare(self) -> Self {
        if let Self::Decoded(inner) | Self::Ruled(inner, _) = self { inner.bare() } else { self }
    }

    pub fn props(&self) -> &'static [Prop] {
        match self.bare() {
            Self::Object(_, props) | Self::Partial(_, props, _) | Self::Choice(props) => props,
            Self::OrJson(shape) | Self::OrScalar(shape, _) => shape.props(),
            _ => &[],
        }
    }

    /// Every key that an object is known to have.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        let further = if let Self::Partial(.., further) = self.bare() { further } else { "" };
        self.props().iter().map(|prop| prop.key).chain(further.split_ascii_whitespace())
    }

    pub fn prop(&self, key: &str) -> Option<&'static Prop> {
        self.props().iter().find(|prop| prop.key == key)
    }

    /// The shape of the value under `key`, in a map or an object.
    pub fn under(&self, key: &str) -> Option<&'static Self> {
        match *self {
            Self::Map(value) => Some(value),
            _ => self.prop(key).map(|prop| prop.shape),
        }
    }

    /// The shape of a list's items.
    pub fn item(&self) -> Option<&'static Self> {
        match self.bare() {
            Self::List(item) => Some(item),
            Self::Set => Some(&Self::Text),
            Self::Limited(list, _) => list.item(),
            _ => None,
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
}
