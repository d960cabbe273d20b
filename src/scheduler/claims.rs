//! The claims of a snapshot's pods, and the volumes that they are bound to so far.

use std::cell::{Ref, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::attachments::Attachments;
use super::budget::{OverBudget, WorkBudget};
use super::claim_info::{Binding, ClaimInfo, ClaimKey};
use super::refusal::Refusal;
use super::storage_index::StorageIndex;
use crate::base::Ordered;
use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::kube::storage::{StorageClass, Volume, VolumeClaim};

pub struct Claims<'a> {
    pub(super) index: &'a StorageIndex<'a>,
    all: Vec<ClaimInfo<'a>>,
    keys: FxHashMap<(&'a str, String), ClaimKey>,
    /// For each node, the free volumes that reach it. Empty until some claim waits.
    offers: Vec<Vec<&'a Volume>>,
    taken: FxHashSet<*const Volume>,
    /// Empty unless some node has an attach limit.
    pub(super) attachments: Attachments<'a>,
    matches: RefCell<VolumeMatches<'a>>,
}

/// The free volumes that one pod's claims get at once. They are the same for each node, so the last answer is kept.
#[derive(Default)]
struct VolumeMatches<'a> {
    asked: Vec<ClaimKey>,
    found: Vec<(ClaimKey, &'a Volume)>,
}

impl<'a> Claims<'a> {
    pub fn new(index: &'a StorageIndex<'a>) -> Self {
        Self {
            index,
            all: Vec::new(),
            keys: FxHashMap::default(),
            offers: Vec::new(),
            taken: FxHashSet::default(),
            attachments: Attachments::default(),
            matches: RefCell::default(),
        }
    }

    /// The claim of this name. If it is not pasted, it is made from `template`.
    pub fn key(&mut self, namespace: &'a str, name: String, template: Option<&'a VolumeClaim>) -> ClaimKey {
        let info = self.index.resolve(namespace, name.clone(), template);
        let key = *self.keys.entry((namespace, name)).or_insert(ClaimKey(self.all.len()));
        match self.all.get(key.0) {
            None => self.all.push(info),
            // A pod named it before its template came up.
            Some(known) if known.claim.is_none() && info.claim.is_some() => {
                self.change(key, |known| *known = ClaimInfo { users: known.users, ..info });
            }
            Some(_) => {}
        }
        key
    }

    pub fn find_offers(&mut self, nodes: &[&'a Node], budget: &WorkBudget) -> Result<(), OverBudget> {
        let (free, unknown) = (&self.index.free, &nodes[self.offers.len()..]);
        if !unknown.is_empty() {
            budget.spend(unknown.len(), free.iter().map(|volume| volume.size() * 4 * WorkBudget::COMPARISON).sum())?;
            let reaching = |node: &&Node| free.iter().copied().filter(|volume| volume.reaches(node)).collect();
            self.offers.extend(unknown.iter().map(reaching));
        }
        Ok(())
    }

    /// For when the last nodes are taken away.
    pub fn forget_offers_from(&mut self, node: usize) {
        self.offers.truncate(node);
    }

    pub fn all(&self) -> &[ClaimInfo<'a>] {
        &self.all
    }

    pub fn get(&self, key: ClaimKey) -> &ClaimInfo<'a> {
        &self.all[key.0]
    }

    /// A `pod` with these claims has come to `node`.
    pub fn attach(&mut self, pod: &'a Pod, keys: &[ClaimKey], node: usize) {
        self.count_own_volumes(pod, node, 1);
        for &key in keys {
            self.all[key.0].users += 1;
            if self.index.has_attach_limits() {
                self.attachments.add(key, self.all[key.0].driver_name(), node);
            }
        }
    }

    /// It has left.
    pub fn detach(&mut self, pod: &'a Pod, keys: &[ClaimKey], node: usize) {
        self.count_own_volumes(pod, node, -1);
        for &key in keys {
            self.all[key.0].users -= 1;
            if self.index.has_attach_limits() {
                self.attachments.remove(key, self.all[key.0].driver_name(), node);
            }
        }
    }

    fn count_own_volumes(&mut self, pod: &'a Pod, node: usize, sign: isize) {
        for driver in self.index.own_drivers(pod) {
            self.attachments.shift(Some(driver), node, sign);
        }
    }

    /// Returns the binding that it had.
    pub fn rebind(&mut self, key: ClaimKey, binding: Binding<'a>) -> Binding<'a> {
        let previous = self.get(key).binding;
        self.change(key, |info| info.binding = binding);
        if let Binding::Bound(volume) = previous {
            self.taken.remove(&std::ptr::from_ref(volume));
        }
        if let Binding::Bound(volume) = binding {
            self.taken.insert(volume);
        }
        previous
    }

    /// Keeps up what follows from a claim's binding.
    fn change(&mut self, key: ClaimKey, change: impl FnOnce(&mut ClaimInfo<'a>)) {
        let info = &mut self.all[key.0];
        let driver = info.driver_name();
        change(info);
        self.attachments.change_driver(key, driver, info.driver_name());
        self.matches.take();
    }

    /// The smallest first.
    fn unbound(&self, keys: &[ClaimKey]) -> impl Iterator<Item = (ClaimKey, &'a VolumeClaim)> {
        let unbound = keys.iter().filter(|&&key| self.get(key).is_unbound());
        unbound.filter_map(|&key| Some((key, self.get(key).claim?))).ordered_by_key(|(_, claim)| claim.wanted.size)
    }

    fn suits(&self, claim: &'a VolumeClaim, volume: &Volume) -> bool {
        volume.class() == self.index.class_name(claim)
            && !self.taken.contains(&std::ptr::from_ref(volume))
            && claim.accepts(volume)
    }

    /// The smallest free volume that suits `key`, one of a pod's `keys`, if that claim binds at once.
    pub(super) fn matched(&self, keys: &[ClaimKey], key: ClaimKey) -> Option<&'a Volume> {
        if self.index.free.is_empty() || !self.get(key).binds_at_once() {
            return None;
        }
        self.matches(keys).found.iter().find(|(own, _)| *own == key).map(|&(_, volume)| volume)
    }

    /// The free volumes that are as good as the [`Self::matched`] one. The claim may get any of them.
    pub fn equals(&self, keys: &[ClaimKey], key: ClaimKey) -> Vec<&'a Volume> {
        let Some((smallest, claim)) = self.matched(keys, key).zip(self.get(key).claim) else { return Vec::new() };
        let is_equal = |volume: &&Volume| volume.offered.size == smallest.offered.size && self.suits(claim, volume);
        self.index.free.iter().copied().filter(is_equal).collect()
    }

    fn matches(&self, keys: &[ClaimKey]) -> Ref<'_, VolumeMatches<'a>> {
        if self.matches.borrow().asked != keys {
            let mut found: Vec<(ClaimKey, &Volume)> = Vec::new();
            for (key, claim) in self.unbound(keys).filter(|&(key, _)| self.get(key).binds_at_once()) {
                let is_left = |volume: &Volume| !found.iter().any(|(_, other)| std::ptr::eq(*other, volume));
                let volume = self.index.free.iter().find(|volume| self.suits(claim, volume) && is_left(volume));
                found.extend(volume.map(|&volume| (key, volume)));
            }
            self.matches.replace(VolumeMatches { asked: keys.to_vec(), found });
        }
        self.matches.borrow()
    }

    /// What the unbound ones of `keys` would get on a node, or why one would get nothing.
    pub fn choose(
        &self,
        keys: &[ClaimKey],
        at: usize,
        node: &'a Node,
    ) -> Result<Vec<(ClaimKey, Binding<'a>)>, Refusal<'a>> {
        let mut chosen: Vec<(ClaimKey, Binding)> = Vec::new();
        for (key, claim) in self.unbound(keys) {
            let is_chosen = |volume: &Volume| {
                chosen.iter().any(|(_, own)| matches!(own, Binding::Bound(other) if std::ptr::eq(*other, volume)))
            };
            let offers = self.offers.get(at).into_iter().flatten().copied();
            let mut offers = offers.filter(|volume| self.suits(claim, volume) && !is_chosen(volume));
            let binding = match self.matched(keys, key) {
                // Which of several equal volumes goes to which claim is open, so any of them may be this one's.
                Some(smallest) => offers
                    .find(|volume| volume.offered.size == smallest.offered.size && volume.is_in_zone_of(node))
                    .map(Binding::Bound)
                    .ok_or_else(|| if smallest.reaches(node) { Refusal::VolumeZone } else { Refusal::VolumeElsewhere }),
                None => offers
                    .find(|_| matches!(self.get(key).binding, Binding::Waiting))
                    .map(Binding::Bound)
                    .or(self.get(key).can_provision_on(node).then_some(Binding::Provisioned(node)))
                    .ok_or(Refusal::NoVolume),
            };
            chosen.push((key, binding?));
        }
        Ok(chosen)
    }

    /// Why one of the unbound claims among `keys` would get no volume that a node can use.
    pub(super) fn refusal(&self, keys: &[ClaimKey], at: usize, node: &'a Node) -> Option<Refusal<'a>> {
        let is_sure = |&key: &ClaimKey| {
            !self.get(key).is_unbound() || (self.get(key).can_provision_on(node) && self.matched(keys, key).is_none())
        };
        if keys.iter().all(is_sure) { None } else { self.choose(keys, at, node).err() }
    }

    /// Roughly how many comparisons it takes to judge one node.
    pub fn size(&self, keys: &[ClaimKey]) -> usize {
        let offered = if self.index.free.is_empty() { 0 } else { self.offers.iter().map(Vec::len).max().unwrap_or(0) };
        // All free volumes are searched once, and the nodes share that cost.
        let searched = self.index.free.len().div_ceil(self.offers.len().max(1));
        let size = |&key: &ClaimKey| {
            let info = self.get(key);
            let of_class = info.class.map_or(1, StorageClass::size);
            match info.binding {
                Binding::Bound(volume) => volume.size(),
                _ if info.binds_at_once() => of_class + (offered + searched).saturating_mul(keys.len()),
                Binding::Waiting => of_class + offered.saturating_mul(keys.len()),
                _ => of_class,
            }
        };
        keys.iter().map(size).fold(0, usize::saturating_add)
    }
}
