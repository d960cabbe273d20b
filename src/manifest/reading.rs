//! Follows a schema down an object, and says at each place whether allocsim reads the value there.

use super::shape::{FieldRole, Keys, Shape};
use crate::base::words;

#[derive(Clone, Copy)]
pub struct Reading {
    pub shape: Shape,
    pub role: FieldRole,
}

impl Reading {
    pub const UNREAD: Self = Self { shape: Shape::Any, role: FieldRole::Unread };

    pub fn of(shape: Shape) -> Self {
        Self { shape, role: FieldRole::Read }
    }

    /// The place under `key`, in a map.
    pub fn under(self, key: &str) -> Self {
        match (self.shape.bare(), self.shape.prop(key)) {
            (Shape::Map(value), _) => self.member(*value),
            (Shape::Custom(_), _) => self.member(Shape::Text),
            // Go decodes it, with keys in any letter case.
            (Shape::OrJson(_), _) => self,
            (_, Some(prop)) => {
                let is_unchecked = matches!(prop.shape, Shape::Any | Shape::Map(Shape::Any));
                let inner = self.member(*if is_unchecked { prop.offered } else { prop.shape });
                if matches!(prop.role, FieldRole::Read) || !self.role.is_read() {
                    inner
                } else {
                    Self { role: prop.role, ..inner }
                }
            }
            (_, None) => Self::UNREAD,
        }
    }

    /// The place of each item, in a list.
    pub fn item(self) -> Self {
        match self.shape.bare() {
            Shape::Custom(_) => self.member(Shape::Text),
            Shape::OrJson(_) => self,
            _ => self.shape.item().map_or(Self::UNREAD, |item| self.member(*item)),
        }
    }

    fn member(self, shape: Shape) -> Self {
        Self { role: if self.role.is_read() { FieldRole::Read } else { FieldRole::Opaque }, ..Self::of(shape) }
    }

    /// Whether a text or a number that stands here is read.
    pub fn reads_scalar(self) -> bool {
        match self.shape.bare() {
            Shape::Any | Shape::Text | Shape::Custom(_) | Shape::List(Shape::Text) | Shape::Set => self.role.is_read(),
            shape => !shape.is_collection(),
        }
    }

    /// Whether this is a map whose keys are the user's own.
    pub fn has_own_keys(self) -> bool {
        matches!(self.shape.bare(), Shape::Map(_) | Shape::Custom(_))
    }

    /// Whether the schema has a finding for a map here that has `key`, whatever its value.
    pub fn objects_to(self, key: &str) -> bool {
        let is_known = self.shape.keys().any(|known| known == key);
        match self.shape.bare() {
            Shape::Object(Keys::Open, _) | Shape::Partial(Keys::Open, ..) => {
                !is_known && words::closest(key, self.shape.keys()).is_some()
            }
            Shape::Object(..) | Shape::Partial(..) | Shape::Choice(_) => !is_known,
            _ => false,
        }
    }
}

impl Shape {
    fn is_collection(self) -> bool {
        self.item().is_some() || matches!(self, Self::Map(_) | Self::Object(..) | Self::Partial(..) | Self::Choice(_))
    }
}
