//! Stable sorting that shares one copy of the standard library's sort.
//!
//! That sort is compiled anew for each type and closure, at over 1 kB of download each. Here it only ever sorts
//! indices, through a `dyn` comparator. Sorts in hot loops call the standard library directly.

use std::cmp::Ordering;
use std::vec::IntoIter;

/// In place of itertools' `sorted`, `sorted_by` and `sorted_by_key`.
pub trait Ordered: Iterator + Sized {
    /// The items, least first.
    fn ordered(self) -> IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        self.ordered_by(Ord::cmp)
    }

    /// The items, least first by `compare`.
    fn ordered_by(self, compare: impl Fn(&Self::Item, &Self::Item) -> Ordering) -> IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        items.order_by(compare);
        items.into_iter()
    }

    /// The items, least first by `key`, which is called once for each.
    fn ordered_by_key<K: Ord>(self, key: impl Fn(&Self::Item) -> K) -> IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        items.order_by_key(key);
        items.into_iter()
    }
}

impl<I: Iterator> Ordered for I {}

/// In place of a vector's `sort_by`, `sort_by_key` and `sort_by_cached_key`.
pub trait OrderBy<T> {
    /// Puts the least by `compare` first.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Puts the least by `key` first, which is called once for each item.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> OrderBy<T> for Vec<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let indices = sorted_indices(self.len(), &|a, b| compare(&self[a], &self[b]));
        rearrange(self, &indices);
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        rearrange(self, &sorted_indices(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
    }
}

fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

fn rearrange<T>(items: &mut Vec<T>, indices: &[usize]) {
    let mut unplaced: Vec<Option<T>> = std::mem::take(items).into_iter().map(Some).collect();
    *items = indices.iter().filter_map(|&at| unplaced[at].take()).collect();
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use itertools::Itertools;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Ordered;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        // Few keys make many ties, and the second field shows their order.
        #[test]
        fn it_equals_the_standard_stable_sort(items in vec((0..8u8, any::<u16>()), 0..200)) {
            let all = || items.iter().copied();
            prop_assert_eq!(all().ordered().collect_vec(), all().sorted().collect_vec());
            let compare = |a: &(u8, u16), b: &(u8, u16)| a.0.cmp(&b.0);
            prop_assert_eq!(all().ordered_by(compare).collect_vec(), all().sorted_by(compare).collect_vec());
            let key = |item: &(u8, u16)| Reverse(item.0);
            prop_assert_eq!(all().ordered_by_key(key).collect_vec(), all().sorted_by_key(key).collect_vec());
        }
    }
}
