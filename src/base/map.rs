use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A map with text keys in byte order.
///
/// An export holds tens of thousands of maps with a handful of entries each. As sorted vectors they take a fraction of
/// a `BTreeMap`'s memory.
///
/// ```
/// let labels: allocsim::Map<String> = [("mode", "duel"), ("game", "arena")].into_iter().collect();
/// assert_eq!(labels.keys().collect::<Vec<_>>(), ["game", "mode"]);
/// assert_eq!(labels.get("mode").map(String::as_str), Some("duel"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "Record<string, V>", bound = "V: ts_rs::TS"))]
pub struct Map<V>(Vec<(String, V)>);

impl<V> Map<V> {
    fn position(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(other, _)| other.as_str().cmp(key))
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&V> {
        // Most keys differ in length, so among a few, testing each for equality beats comparing long prefixes.
        let at =
            if self.0.len() <= 8 { self.0.iter().position(|(other, _)| other == key) } else { self.position(key).ok() };
        at.map(|at| &self.0[at].1)
    }

    pub(crate) fn contains_key(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Those of `other` win.
    pub(crate) fn merge(&mut self, other: &Self)
    where
        V: Clone,
    {
        if !other.is_empty() {
            *self =
                Self::from_entries(std::mem::take(&mut self.0).into_iter().chain(other.0.iter().cloned()).collect());
        }
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut V> {
        self.position(key).ok().map(|at| &mut self.0[at].1)
    }

    /// The value under `key`, which is first added if it is missing.
    pub(crate) fn entry(&mut self, key: &str) -> &mut V
    where
        V: Default,
    {
        let at = self.position(key).unwrap_or_else(|at| {
            self.0.insert(at, (key.to_owned(), V::default()));
            at
        });
        &mut self.0[at].1
    }

    /// The entries, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &V)> + Clone {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The keys, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.iter().map(|(key, _)| key)
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Of two entries with one key, the later stays.
    fn from_entries(mut entries: Vec<(String, V)>) -> Self {
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        entries.shrink_to_fit();
        Self(entries)
    }
}

impl Map<String> {
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.get(key).map(String::as_str)
    }

    /// How many values it counts as towards a limit.
    pub(crate) fn size(&self) -> usize {
        self.iter().map(|(key, value)| 1 + (key.len() + value.len()) / 128).sum()
    }

    /// The entries of `wanted` that are missing here, or have another value.
    pub(crate) fn lacking<'a>(&self, wanted: &'a Self) -> impl Iterator<Item = (&'a str, &'a String)> {
        wanted.iter().filter(|(key, value)| self.get(key) != Some(value))
    }

    pub(crate) fn includes(&self, wanted: &Self) -> bool {
        self.lacking(wanted).next().is_none()
    }
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Into<String>, W: Into<V>, V> FromIterator<(K, W)> for Map<V> {
    fn from_iter<I: IntoIterator<Item = (K, W)>>(entries: I) -> Self {
        Self::from_entries(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl<V: Serialize> Serialize for Map<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Map<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::<String, V>::deserialize(deserializer).map(Self::from_iter)
    }
}
