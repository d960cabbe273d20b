//! What a control asks of the user's text.

use std::sync::Arc;

use serde::Serialize;

use crate::base::source::Identity;
use crate::base::{apply, exchanged, json};

#[apply(exchanged)]
pub struct Target {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl Target {
    pub fn new(kind: &str, namespace: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub(crate) fn of(id: &Identity) -> Self {
        Self::new(&id.kind, &id.namespace, &id.name)
    }

    pub(crate) fn is(&self, id: &Identity) -> bool {
        self.kind == id.kind && self.namespace == id.namespace && self.name == id.name
    }
}

/// A new value for the field at a path.
#[apply(exchanged)]
pub struct Change {
    pub path: Vec<String>,
    /// As JSON text. Without it, the field is removed.
    pub(crate) json: Option<String>,
}

impl Change {
    pub fn remove(path: &[&str]) -> Self {
        Self { path: path.iter().map(|&step| step.to_owned()).collect(), json: None }
    }

    pub fn set(path: &[&str], value: &(impl Serialize + ?Sized)) -> Self {
        Self { json: Some(json::to_string(value)), ..Self::remove(path) }
    }

    /// A list that was typed with commas between its items.
    pub fn list(path: &[&str], typed: &str) -> Self {
        Self::set(path, &Vec::from_iter(typed.split(',').map(str::trim).filter(|item| !item.is_empty())))
    }

    /// What was typed into a number field. Anything but a number is kept as text, and gets its error in the editor.
    pub fn number(path: &[&str], typed: &str) -> Self {
        let typed = typed.trim();
        if typed.is_empty() {
            Self::remove(path)
        } else if let Ok(int) = typed.parse::<i64>() {
            Self::set(path, &int)
        } else if let Ok(number) = typed.parse::<serde_json::Number>() {
            Self::set(path, &number)
        } else {
            Self::set(path, typed)
        }
    }
}

/// Documents to add to the input.
pub struct Addition {
    /// The object whose file they belong in.
    pub(crate) beside: Option<Arc<Identity>>,
    pub(crate) yaml: String,
}
