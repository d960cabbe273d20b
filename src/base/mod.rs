//! Small pieces that everything else builds on.

mod int;
pub mod json;
mod map;
mod order;
pub mod parallel;
pub mod source;
pub mod time;
pub mod words;

pub use int::Int;
pub use map::Map;
pub use order::{OrderBy, Ordered};
pub use source::Location;

/// Makes a type part of the Report: camelCase in JSON, exported to TypeScript, and free to grow.
macro_rules! reported {
    ($item:item) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        $item
    };
}

/// Makes a type one that the page and its worker exchange. Unlike the Report, it may change in any release.
macro_rules! exchanged {
    ($item:item) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        #[allow(missing_docs)]
        $item
    };
}
pub(crate) use {exchanged, macro_rules_attribute::apply, reported};
