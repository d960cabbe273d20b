//! The claims of a snapshot's pods, and the volumes that they are bound to so far.

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{OverBudget, WorkBudget};
use crate::base::Ordered;
use crate::kube::node::Node;
use crate::kube::storage::{Claim, StorageClass, Volume};
use crate::store::Store;

/// The claims, volumes and classes of the input.
pub struct StorageIndex<'a> {
    claims: FxHashMap<[&'a str; 2], &'a Claim>,
    volumes: FxHashMap<&'a str, &'a Volume>,
    /// By the claim that each is kept for.
    reserved: FxHashMap<[&'a str; 2], &'a Volume>,
    /// The smallest first.
    pub free: Vec<&'a Volume>,
    classes: FxHashMap<&'a str, &'a StorageClass>,
    default_class: &'a str,
}

impl<'a> StorageIndex<'a> {
    pub fn new(store: &'a Store) -> Self {
        let claims = store.all::<Claim>();
        let volumes = store.all::<Volume>();
        let classes = store.all::<StorageClass>();
        let named: FxHashSet<&str> = claims.iter().map(|claim| &*claim.volume_name).collect();
        let is_free = |volume: &&Volume| {
            volume.claim_ref.is_none() && !volume.is_being_deleted && !named.contains(&*volume.id.name)
        };
        let reservation =
            |&volume: &&'a Volume| Some((volume.claim_ref.as_ref()?.each_ref().map(String::as_str), volume));
        Self {
            claims: claims.iter().map(|&claim| ([&*claim.site.owner.namespace, &*claim.name], claim)).collect(),
            volumes: volumes.iter().map(|&volume| (&*volume.id.name, volume)).collect(),
            reserved: volumes.iter().filter_map(reservation).collect(),
            free: volumes.iter().copied().filter(is_free).ordered_by_key(|volume| volume.offered.size).collect(),
            default_class: classes.iter().rfind(|class| class.is_default).map_or("", |class| &class.id.name),
            classes: classes.iter().map(|&class| (&*class.id.name, class)).collect(),
        }
    }

    fn class_name(&self, claim: &'a Claim) -> &'a str {
        claim.wanted.class.as_deref().unwrap_or(self.default_class)
    }

    pub fn class_of(&self, claim: &'a Claim) -> Option<&'a StorageClass> {
        self.classes.get(self.class_name(claim)).copied()
    }

    fn resolve(&self, namespace: &str, name: String, template: Option<&'a Claim>) -> ClaimInfo<'a> {
        let pasted = self.claims.get(&[namespace, &name]).copied();
        let Some(claim) = pasted.or(template) else {
            let (binding, assumption) = if self.claims.is_empty() {
                (Binding::Unconfined, Some(Assumption::NoClaims))
            } else {
                (Binding::Missing, None)
            };
            return ClaimInfo { name, claim: None, binding, assumption, users: 0 };
        };
        let reserved = self.reserved.get(&[namespace, &name]).copied().filter(|volume| claim.accepts(volume));
        let (binding, assumption) = match (self.volumes.get(&*claim.volume_name), reserved, self.class_of(claim)) {
            _ if claim.is_being_deleted => (Binding::Deleting, None),
            (Some(volume), ..) => (Binding::Bound(volume), None),
            _ if !claim.volume_name.is_empty() => (Binding::Unconfined, Some(Assumption::NoVolume)),
            (_, Some(volume), _) => (Binding::Bound(volume), None),
            _ if self.classes.is_empty() => (Binding::Waiting(None), Some(Assumption::NoClasses)),
            (.., Some(class)) if class.waits_for_first_consumer => (Binding::Waiting(Some(class)), None),
            (.., Some(class)) if pasted.is_none() => (Binding::Waiting(Some(class)), Some(Assumption::ImmediateWaits)),
            (.., Some(_)) => (Binding::Immediate { missing_class: None }, None),
            (.., None) => (Binding::Immediate { missing_class: Some(self.class_name(claim)) }, None),
        };
        ClaimInfo { name, claim: Some(claim), binding, assumption, users: 0 }
    }
}

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Missing,
    Deleting,
    /// Unbound, though it should not wait for a pod.
    Immediate {
        /// Its class, if that is not pasted. It is `""` for a claim that has none.
        missing_class: Option<&'a str>,
    },
    Unconfined,
    /// Until a pod that uses it is placed.
    Waiting(Option<&'a StorageClass>),
    Bound(&'a Volume),
    /// A volume was made for it, in this node's zone.
    Provisioned(&'a Node),
}

/// What is taken for granted where the input does not say.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Assumption {
    NoClaims,
    NoVolume,
    NoClasses,
    ImmediateWaits,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ClaimKey(usize);

pub struct ClaimInfo<'a> {
    pub name: String,
    /// The pasted claim, or the template that it is made from.
    pub claim: Option<&'a Claim>,
    pub binding: Binding<'a>,
    pub assumption: Option<Assumption>,
    /// The pods that are on a node and use it.
    pub users: usize,
}

pub struct Claims<'a> {
    index: &'a StorageIndex<'a>,
    all: Vec<ClaimInfo<'a>>,
    keys: FxHashMap<(&'a str, String), ClaimKey>,
    /// For each node, the free volumes that reach it. Empty until some claim waits.
    offers: Vec<Vec<&'a Volume>>,
    taken: FxHashSet<*const Volume>,
}

impl<'a> Claims<'a> {
    pub fn new(index: &'a StorageIndex<'a>) -> Self {
        Self { index, all: Vec::new(), keys: FxHashMap::default(), offers: Vec::new(), taken: FxHashSet::default() }
    }

    /// The claim of this name. If it is not pasted, it is made from `template`.
    pub fn key(&mut self, namespace: &'a str, name: String, template: Option<&'a Claim>) -> ClaimKey {
        let info = self.index.resolve(namespace, name.clone(), template);
        let key = *self.keys.entry((namespace, name)).or_insert(ClaimKey(self.all.len()));
        match self.all.get_mut(key.0) {
            None => self.all.push(info),
            // A pod named it before its template came up.
            Some(known) if known.claim.is_none() => *known = ClaimInfo { users: known.users, ..info },
            Some(_) => {}
        }
        key
    }

    pub fn find_offers(&mut self, nodes: &[&'a Node], budget: &WorkBudget) -> Result<(), OverBudget> {
        if self.offers.is_empty() {
            let free = &self.index.free;
            budget.spend(nodes.len(), free.iter().map(|volume| volume.size() * 4 * WorkBudget::COMPARISON).sum())?;
            let reaching = |node: &&Node| free.iter().copied().filter(|volume| volume.reaches(node)).collect();
            self.offers = nodes.iter().map(reaching).collect();
        }
        Ok(())
    }

    pub fn get(&self, key: ClaimKey) -> &ClaimInfo<'a> {
        &self.all[key.0]
    }

    pub fn users_mut(&mut self, key: ClaimKey) -> &mut usize {
        &mut self.all[key.0].users
    }

    /// Returns the binding that it had.
    pub fn rebind(&mut self, key: ClaimKey, binding: Binding<'a>) -> Binding<'a> {
        let previous = std::mem::replace(&mut self.all[key.0].binding, binding);
        if let Binding::Bound(volume) = previous {
            self.taken.remove(&std::ptr::from_ref(volume));
        }
        if let Binding::Bound(volume) = binding {
            self.taken.insert(volume);
        }
        previous
    }

    pub fn waiting(&self, keys: &[ClaimKey]) -> impl Iterator<Item = ClaimKey> {
        keys.iter().copied().filter(|&key| matches!(self.get(key).binding, Binding::Waiting(_)))
    }

    /// What the waiting ones of `keys` would get on a node, the smallest claim first. None if one would get nothing.
    pub fn choose(&self, keys: &[ClaimKey], at: usize, node: &'a Node) -> Option<Vec<(ClaimKey, Binding<'a>)>> {
        let mut chosen: Vec<(ClaimKey, Binding)> = Vec::new();
        for key in self.waiting(keys).ordered_by_key(|&key| self.get(key).claim.map(|claim| claim.wanted.size)) {
            let claim = self.get(key).claim?;
            let is_chosen = |volume: &Volume| {
                chosen
                    .iter()
                    .any(|(_, binding)| matches!(binding, Binding::Bound(other) if std::ptr::eq(*other, volume)))
            };
            let suits = |&volume: &&Volume| {
                volume.offered.class.as_deref().unwrap_or_default() == self.index.class_name(claim)
                    && !self.taken.contains(&std::ptr::from_ref(volume))
                    && !is_chosen(volume)
                    && claim.accepts(volume)
            };
            let free = self.offers.get(at).into_iter().flatten().copied().find(suits);
            let provisioned = self.can_provision(key, node).then_some(Binding::Provisioned(node));
            chosen.push((key, free.map(Binding::Bound).or(provisioned)?));
        }
        Some(chosen)
    }

    fn can_provision(&self, key: ClaimKey, node: &Node) -> bool {
        !matches!(self.get(key).binding, Binding::Waiting(Some(class)) if !class.provisions_on(node))
    }

    pub fn can_bind(&self, keys: &[ClaimKey], at: usize, node: &'a Node) -> bool {
        keys.iter().all(|&key| self.can_provision(key, node)) || self.choose(keys, at, node).is_some()
    }

    /// Roughly how many comparisons it takes to judge one node.
    pub fn size(&self, keys: &[ClaimKey]) -> usize {
        let offered = self.offers.iter().map(Vec::len).max().unwrap_or(0);
        let size = |&key: &ClaimKey| match self.get(key).binding {
            Binding::Bound(volume) => volume.size(),
            Binding::Waiting(class) => class.map_or(1, StorageClass::size) + offered * keys.len(),
            _ => 1,
        };
        keys.iter().map(size).fold(0, usize::saturating_add)
    }
}
