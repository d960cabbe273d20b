//! What a control asks of the user's text.

use std::sync::Arc;

use serde::Serialize;

use crate::base::source::Identity;
use crate::base::{Location, apply, exchanged, json};

/// An object, by what it is rather than by where it is shown.
#[apply(exchanged)]
pub struct Target {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Only for one of several that share a `generateName`.
    pub place: Option<Location>,
}

impl Target {
    pub fn new(kind: &str, namespace: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), namespace: namespace.to_owned(), name: name.to_owned(), place: None }
    }

    pub(crate) fn of(id: &Identity) -> Self {
        Self::new(&id.kind, &id.namespace, &id.name)
    }

    pub(crate) fn is(&self, id: &Identity) -> bool {
        self.is_in(&id.namespace, id)
    }

    /// The same for an object that is applied in `namespace`.
    pub(crate) fn is_in(&self, namespace: &str, id: &Identity) -> bool {
        (&self.kind, &*self.namespace, &self.name) == (&id.kind, namespace, &id.name)
            && self.place.as_ref().is_none_or(|place| *place == id.locate())
    }
}

/// What is to be at a path. Making it twice is the same as making it once.
#[apply(exchanged)]
pub struct Change {
    pub path: Vec<String>,
    pub(crate) operation: Operation,
}

#[apply(exchanged)]
pub(crate) enum Operation {
    /// To the value in this JSON text.
    Set(String),
    Remove,
    /// Removes it, and what that would leave empty. This many steps of the path stay in any case.
    Prune(usize),
    /// A list gets the value in this JSON text, unless it has it.
    Include(String),
    /// A list loses this text.
    Exclude(String),
    /// To the value at this other path.
    Copy(Vec<String>),
    /// The last step of the path gets this name.
    Rename(String),
}

/// The steps of a path as a finding has it: `spec.ports[0].name`. No key in it may hold a dot.
pub(crate) fn steps_of(dotted: &str) -> Vec<&str> {
    dotted.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect()
}

impl Change {
    fn new(path: &[&str], operation: Operation) -> Self {
        Self { path: path.iter().map(|&step| step.to_owned()).collect(), operation }
    }

    pub fn remove(path: &[&str]) -> Self {
        Self::new(path, Operation::Remove)
    }

    pub fn set(path: &[&str], value: &(impl Serialize + ?Sized)) -> Self {
        Self::new(path, Operation::Set(json::to_string(value)))
    }

    /// `within` stays, even if nothing is left in it.
    pub(crate) fn prune(path: &[&str], within: &[&str]) -> Self {
        Self::new(path, Operation::Prune(within.len()))
    }

    pub(crate) fn copy(path: &[&str], from: &[&str]) -> Self {
        Self::new(path, Operation::Copy(from.iter().map(|&step| step.to_owned()).collect()))
    }

    pub(crate) fn rename(path: &[&str], key: &str) -> Self {
        Self::new(path, Operation::Rename(key.to_owned()))
    }

    pub(crate) fn include(path: &[&str], item: &(impl Serialize + ?Sized)) -> Self {
        Self::new(path, Operation::Include(json::to_string(item)))
    }

    pub(crate) fn exclude(path: &[&str], item: &str) -> Self {
        Self::new(path, Operation::Exclude(item.to_owned()))
    }

    /// A list that was typed with commas between its items.
    pub fn list(path: &[&str], typed: &str) -> Self {
        Self::set(path, &Vec::from_iter(typed.split(',').map(str::trim).filter(|item| !item.is_empty())))
    }
}

/// One part of what a control does.
pub enum EditStep {
    Set(Target, Vec<Change>),
    Remove(Target),
    /// Paths start at the `spec` of the Scenario that is followed.
    WhatIf(Vec<Change>),
}

/// Documents to add to the input.
pub struct Addition {
    /// The object whose file they belong in.
    pub(crate) beside: Option<Arc<Identity>>,
    pub(crate) yaml: String,
}
