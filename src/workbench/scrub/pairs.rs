//! What a manifest and its live object must keep, beyond the fields that are read, to merge and to differ as they do.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::stand_ins::StandIns;
use crate::answer::steps_of;
use crate::apply::removals::least_last_applied;
use crate::apply::{each_change, merge};
use crate::base::source::Identity;
use crate::base::words;
use crate::diagnostic::Findings;
use crate::input::{File, Object, World};

/// By each object's kind, namespace and name as they are written, and by whether it is live.
#[derive(Default)]
pub struct Pairs(FxHashMap<([String; 3], bool), Rc<Pair>>);

#[derive(Default)]
pub struct Pair {
    /// The hash of the keys that lead to each field that differs or has a finding, and to each field above those.
    needed: FxHashSet<u64>,
    /// What takes the place of the live object's annotation.
    pub last_applied: Option<String>,
    /// Whether the merged object has no error, whatever the manifest has alone.
    pub is_valid: bool,
}

fn key(id: &Identity) -> ([String; 3], bool) {
    ([&id.kind, &id.namespace, &id.name].map(String::clone), id.is_live())
}

impl Pairs {
    pub fn new(files: &[File], namespace: Option<&str>, stand_ins: &mut StandIns) -> Self {
        let mut pairs = Self::default();
        for [live, manifest] in World::new(files, namespace).pairs() {
            if let Some(pair) = Pair::new(live, manifest, stand_ins).map(Rc::new) {
                pairs.0.extend([live, manifest].map(|object| (key(&object.id), pair.clone())));
            }
        }
        pairs
    }

    pub fn of(&self, id: &Identity) -> Option<Rc<Pair>> {
        if self.0.is_empty() { None } else { self.0.get(&key(id)).cloned() }
    }
}

impl Pair {
    fn new(live: &Object, manifest: &Object, stand_ins: &mut StandIns) -> Option<Self> {
        let (live_tree, tree) = (live.tree()?, manifest.tree()?);
        let live_document = live_tree.document(&live.id);
        let merged = merge(&live_document, &tree.document(&manifest.id));
        let merged = tree.merged(&manifest.id, &merged, &live_document);
        let mut findings = Findings::default();
        let mut pair = Self {
            is_valid: !Object::read(&merged, &mut findings).is_refused,
            last_applied: least_last_applied(&live_document, &merged, &mut |name| json!(stand_ins.item_name(name))),
            ..Self::default()
        };
        each_change(&live_document, &merged, (manifest.kind?.schema)(), &mut |difference| {
            pair.add(difference.keys);
            if let ["data", key] = *difference.keys {
                pair.add(&["stringData", key]);
            }
        });
        // A field with a finding is kept on its own side in any case, and would differ if the other side lost it.
        for findings in [findings, live.findings(), manifest.findings()] {
            for path in findings.listed().filter_map(|finding| finding.path.as_deref()) {
                pair.add(&Vec::from_iter(steps_of(path).into_iter().filter(|step| step.parse::<usize>().is_err())));
            }
        }
        Some(pair)
    }

    fn add(&mut self, keys: &[&str]) {
        self.needed.extend(hashes(keys));
    }

    /// Whether the field under `keys` must stay, on both sides and in every item of the lists above it.
    pub fn needs(&self, keys: &[&str]) -> bool {
        hashes(keys).last().is_some_and(|hash| self.needed.contains(&hash))
    }
}

/// One for the first key, one for the first two, and so on.
fn hashes(keys: &[&str]) -> impl Iterator<Item = u64> {
    keys.iter().scan(0, |hash, key| {
        *hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((*hash, words::clipped(key)));
        Some(*hash)
    })
}
