//! Small pieces that everything else builds on.

pub mod decimal;
mod int;
mod map;
pub mod source;
pub mod words;

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

pub use int::Int;
pub use map::Map;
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
pub(crate) use {macro_rules_attribute::apply, reported};

/// A copy of `items` in the order that `compare` gives; equal items keep their order.
pub fn sorted<T>(items: impl IntoIterator<Item = T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let items: Vec<T> = items.into_iter().collect();
    let order = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut slots: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|index| slots[index].take()).collect()
}

/// Every sort goes through here, so that the wasm module holds the algorithm once instead of once for each type.
#[inline(never)]
pub fn sorted_indices(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}

/// Numbers names from 0, in order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct Numbering<'a> {
    numbers: FxHashMap<&'a str, usize>,
    pub names: Vec<&'a str>,
}

impl<'a> Numbering<'a> {
    pub fn of(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut numbering = Self::default();
        for name in names {
            numbering.number(name);
        }
        numbering
    }

    pub fn number(&mut self, name: &'a str) -> usize {
        self.get(name).unwrap_or_else(|| {
            self.numbers.insert(name, self.names.len());
            self.names.push(name);
            self.names.len() - 1
        })
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }
}

/// Items that share a key, with the groups in order of first appearance.
pub fn grouped<'a, T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> &'a str) -> Vec<(&'a str, Vec<T>)> {
    let mut numbering = Numbering::default();
    let mut groups: Vec<(&str, Vec<T>)> = Vec::new();
    for item in items {
        let key = key(&item);
        match groups.get_mut(numbering.number(key)) {
            Some((_, group)) => group.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}
