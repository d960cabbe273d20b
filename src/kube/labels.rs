//! Labels as a control shows and takes them: `key=value`, with commas between.

use itertools::Itertools;

use super::{Labels, meta};
use crate::answer::Change;
use crate::base::{Ordered, apply, exchanged, words};

/// As [`parse`] takes them.
pub fn text(labels: &Labels) -> String {
    words::pairs(labels).join(", ")
}

/// The labels in `typed`, or why Kubernetes would not take them.
pub fn parse(typed: &str) -> Result<Labels, String> {
    if typed.contains(['(', '!']) {
        return Err("This takes only `key=value`. Other conditions go in the YAML, as `matchExpressions`.".to_owned());
    }
    let label = |pair: &str| {
        let (key, value) =
            pair.split_once('=').ok_or_else(|| format!("Write {} as `key=value`.", words::code(pair)))?;
        let (key, value) = (key.trim(), value.trim());
        match meta::label_problem(key, value) {
            Some(problem) => Err(problem),
            None => Ok((key.to_owned(), value.to_owned())),
        }
    };
    let pairs = typed.split(',').map(str::trim).filter(|pair| !pair.is_empty());
    let pairs = pairs.map(label).collect::<Result<Vec<_>, String>>()?;
    match pairs.iter().map(|(key, _)| key).duplicates().next() {
        Some(key) => Err(format!("{} is there twice.", words::code(key))),
        None => Ok(Labels::from_iter(pairs)),
    }
}

/// What turns the labels at `path` from `old` into `new`. With the last of them, all below `within` goes that is empty.
pub fn changes(path: &[&str], within: &[&str], old: &Labels, new: &Labels) -> Vec<Change> {
    let set = old.lacking(new).map(|(key, value)| Change::set(&[path, &[key]].concat(), value));
    let gone = old.keys().filter(|key| new.get(key).is_none());
    set.chain(gone.map(|key| Change::prune(&[path, &[key]].concat(), within))).collect()
}

/// What gives an object, which has the labels `old`, those in `typed`.
pub fn relabel(old: &Labels, typed: &str) -> Result<Vec<Change>, String> {
    Ok(changes(&["metadata", "labels"], &["metadata"], old, &parse(typed)?))
}

/// A label that some objects of the input have.
#[apply(exchanged)]
pub struct Offered {
    pub key: String,
    pub value: String,
    /// With how many have it.
    pub text: String,
}

impl Offered {
    /// It replaces another value of its key.
    pub fn added_to(&self, labels: &Labels) -> Labels {
        labels.iter().chain([(&*self.key, &self.value)]).collect()
    }
}

/// The labels of some objects, each called a `noun`. Those that pick out a group come before those of one or of all.
pub fn offered(all: &[&Labels], noun: &str) -> Vec<Offered> {
    const MOST: usize = 150;
    let counts = all.iter().flat_map(|labels| labels.iter()).counts();
    let sorted = counts.into_iter().ordered_by_key(|&(pair, count)| (count == 1, count == all.len(), pair));
    let offer = |((key, value), count): ((&str, &String), usize)| Offered {
        key: key.to_owned(),
        value: value.clone(),
        text: format!("{key}={value} ({})", words::count(count, noun)),
    };
    sorted.take(MOST).map(offer).collect()
}
