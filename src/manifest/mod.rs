//! Text to located objects, as kubectl reads it. Nothing here knows a kind.
//!
//! A file is cut into documents ([`split`]), after [`repair`] if it needs that. A parser ([`yaml`], [`json`]) feeds each
//! to a [`tree`] builder, and [`objects`] hands every object on as a [`Field`], to be checked against a [`Shape`].

mod check;
mod commas;
mod decode;
pub mod edit;
pub mod emit;
mod fault;
mod field;
mod helm;
mod hints;
mod json;
mod node;
mod objects;
mod overrides;
mod packed;
mod piece;
mod print;
mod reader;
mod reading;
mod repair;
mod scalar;
mod shape;
mod split;
mod sublists;
mod tabs;
mod threads;
mod tree;
mod typography;
mod wrappers;
mod yaml;
mod yaml_errors;

pub use commas::{BARE_KEY, check_commas, is_bare_key};
pub use decode::decode;
pub use field::Field;
pub use hints::{KUSTOMIZATION, has_placeholder};
pub use json::parse_json;
pub use node::{Entry, Fingerprint, Style, YamlNode, YamlValue, by_key};
pub use objects::{Batch, Document};
pub use packed::Packed;
pub use print::print;
pub use reader::read;
pub use reading::Reading;
pub use shape::{FieldRole, Keys, Prop, Shape, optional, required, unchecked};
pub use threads::read_on_all_cores;
pub use yaml::parse_yaml;
