//! Text to located objects, as kubectl reads it. Nothing here knows a kind.
//!
//! A paste is cut into pieces ([`split`]), after [`repair`] if it needs that. A parser ([`yaml`], [`plain`], [`json`]) feeds each
//! piece to a [`tree`] builder, and [`reader`] hands every object on as a [`Field`], to be checked against a [`Shape`].

mod decode;
mod field;
mod hints;
mod json;
mod node;
mod plain;
mod reader;
mod repair;
mod scalar;
mod schema;
mod split;
mod tree;
mod yaml;

#[cfg(feature = "workbench")]
pub mod edit;
pub mod emit;

pub use decode::decode;
pub use field::Field;
pub use hints::has_placeholder;
pub use json::{parse_json, quote};
pub use node::{Entry, Node, Style, Value};
pub use reader::{Batch, Document, read};
pub use schema::{Keys, Prop, Shape, optional, required};
pub use yaml::parse_yaml;
