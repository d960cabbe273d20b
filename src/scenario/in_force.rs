//! The what-ifs of a Scenario, one by one, so that the page can show and reset each.

use std::fmt;

use crate::answer::{Change, Operation};
use crate::base::{Location, apply, exchanged};
use crate::manifest::emit::Syntax;
use crate::manifest::{Field, Shape};

/// A longer value is cut short.
const VALUE_CHARACTERS: usize = 32;

#[apply(exchanged)]
pub struct WhatIf {
    /// From the Scenario's `spec`.
    pub path: Vec<String>,
    /// As YAML.
    pub value: String,
    pub location: Location,
}

/// "clusters.eu.availability: 0".
impl fmt::Display for WhatIf {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.path.join("."), self.value)
    }
}

impl WhatIf {
    /// The change that takes it out of its Scenario.
    pub fn reset(&self) -> Change {
        Change { path: self.path.clone(), operation: Operation::Remove }
    }
}

/// Adds each value that is set at or below `field`, which stands at `path`.
pub fn collect(shape: &Shape, field: &Field, path: Vec<String>, found: &mut Vec<WhatIf>) {
    let Some(node) = field.node.filter(|node| !node.is_null()) else { return };
    if let Shape::Object(..) | Shape::Map(_) = shape {
        for (key, value) in field.entries() {
            if let Some(shape) = shape.under(key) {
                collect(shape, &value, [&path[..], &[key.to_owned()]].concat(), found);
            }
        }
        return;
    }
    let mut value = Syntax::Yaml.flow(node);
    if let Some((cut, _)) = value.char_indices().nth(VALUE_CHARACTERS) {
        value.replace_range(cut.., "…");
    }
    found.push(WhatIf { path, value, location: field.site().locate() });
}
