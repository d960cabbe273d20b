//! What becomes of a live object when a manifest is applied onto it: the merged object, how it differs, and whether the
//! API server takes it. This works on two trees. `input` finds the pairs.

mod comparison;
mod defaults;
pub mod difference;
mod immutable;
mod kept;
mod lists;
mod manager;
mod meaning;
mod merge;
mod object_type;
pub mod removals;
mod report;

pub use comparison::FieldComparison;
pub use difference::each_change;
pub use immutable::ChangeRefusal;
pub use kept::{LABEL, REPLICAS};
pub use lists::is_plain_name;
pub use manager::is_recreated;
pub use meaning::{decoded_secret, encoded_secret, has_meaning, holds_quantities, is_consulted, text};
pub use merge::merge;
pub use object_type::{ObjectType, is_cluster_scoped};
pub use report::{ApplyAction, ChangedField, ObjectChange};
