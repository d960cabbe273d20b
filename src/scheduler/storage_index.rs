//! The input's claims, volumes and classes, and how each claim stands before any pod is placed.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim_info::{Assumption, Binding, ClaimInfo};
use crate::base::{Map, Ordered};
use crate::kube::csi_node::CsiNode;
use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::kube::storage::{StorageClass, Volume, VolumeClaim};
use crate::kube::storage_driver::{OwnVolume, VolumeReach};
use crate::store::Store;

pub struct StorageIndex<'a> {
    store: &'a Store,
    claims: FxHashMap<[&'a str; 2], &'a VolumeClaim>,
    /// Whether some claim comes from the cluster. Only then does a claim that is not pasted not exist.
    has_live_claims: bool,
    pub(super) has_claims_for_one_pod: bool,
    volumes: FxHashMap<&'a str, &'a Volume>,
    /// By the claim that each is kept for.
    reserved: FxHashMap<[&'a str; 2], &'a Volume>,
    /// The smallest first.
    pub free: Vec<&'a Volume>,
    classes_of_free: FxHashSet<&'a str>,
    classes: FxHashMap<&'a str, &'a StorageClass>,
    default_class: &'a str,
    /// By name. Empty unless a volume is being made for one.
    nodes: FxHashMap<&'a str, &'a Node>,
    /// By the name of the node, and then by driver.
    attach_limits: FxHashMap<&'a str, &'a Map<usize>>,
}

impl<'a> StorageIndex<'a> {
    pub fn new(store: &'a Store) -> Self {
        let claims = store.all::<VolumeClaim>();
        let volumes = store.all::<Volume>();
        let classes = store.all::<StorageClass>();
        let named: FxHashSet<&str> = claims.iter().map(|claim| &*claim.volume_name).collect();
        let is_free = |volume: &&Volume| {
            volume.claim_ref.is_none() && !volume.is_being_deleted && !named.contains(&*volume.id.name)
        };
        let free = Vec::from_iter(volumes.iter().copied().filter(is_free).ordered_by_key(|volume| volume.offered.size));
        let by_name: FxHashMap<_, _> =
            claims.iter().map(|&claim| ([&*claim.site.owner.namespace, &*claim.name], claim)).collect();
        let reservation = |&volume: &&'a Volume| {
            let name = volume.claim_ref.as_ref()?.name();
            let uid = by_name.get(&name).map_or("", |claim| store.uid(&claim.site.owner));
            volume.is_kept_for(name, uid).then_some((name, volume))
        };
        let selects_nodes = claims.iter().any(|claim| claim.selected_node.is_some());
        let nodes = if selects_nodes { store.all::<Node>() } else { Vec::new() };
        let limited = store.all::<CsiNode>().into_iter().filter(|own| !own.attach_limits.is_empty());
        Self {
            store,
            has_live_claims: claims.iter().any(|claim| is_live(claim, store)),
            has_claims_for_one_pod: claims.iter().any(|claim| claim.wanted.is_for_one_pod()),
            volumes: volumes.iter().map(|&volume| (&*volume.id.name, volume)).collect(),
            reserved: volumes.iter().filter_map(reservation).collect(),
            claims: by_name,
            classes_of_free: free.iter().map(|volume| volume.class()).collect(),
            free,
            default_class: default_class(&classes, store),
            classes: classes.iter().map(|&class| (&*class.id.name, class)).collect(),
            nodes: nodes.into_iter().map(|node| (node.name(), node)).collect(),
            attach_limits: limited.map(|own| (&*own.id.name, &own.attach_limits)).collect(),
        }
    }

    pub fn has_claim(&self, namespace: &str, name: &str) -> bool {
        let claims: &FxHashMap<[&str; 2], &VolumeClaim> = &self.claims;
        claims.contains_key(&[namespace, name])
    }

    pub fn class_name(&self, claim: &'a VolumeClaim) -> &'a str {
        claim.wanted.class.as_deref().unwrap_or(self.default_class)
    }

    pub fn class_of(&self, claim: &'a VolumeClaim) -> Option<&'a StorageClass> {
        self.class_named(claim.wanted.class.as_deref())
    }

    /// Without a name, the default one.
    pub fn class_named(&self, name: Option<&str>) -> Option<&'a StorageClass> {
        self.classes.get(name.unwrap_or(self.default_class)).copied()
    }

    /// Those of the volumes that the pod has without a claim of its name.
    pub(super) fn own_drivers(&self, pod: &'a Pod) -> impl Iterator<Item = &'a str> {
        pod.needs.own_volumes.iter().filter_map(|volume| match volume {
            OwnVolume::Inline(driver) => Some(*driver),
            OwnVolume::Ephemeral(class) => Some(&self.class_named(class.as_deref())?.provisioner.as_ref()?.name),
        })
    }

    pub(super) fn has_attach_limits(&self) -> bool {
        !self.attach_limits.is_empty()
    }

    /// By driver. A copy of a node has the original's.
    pub(super) fn attach_limits(&self, node: &Node) -> Option<&'a Map<usize>> {
        self.attach_limits.get(node.original()).copied()
    }

    /// The claim of this name. If it is not pasted, it is made from `template`.
    pub(super) fn resolve(&self, namespace: &str, name: String, template: Option<&'a VolumeClaim>) -> ClaimInfo<'a> {
        let pasted = self.claims.get(&[namespace, &name]).copied();
        let claim = pasted.or(template);
        let (binding, assumption) = match claim {
            None if self.has_live_claims => (Binding::Missing, None),
            None => (Binding::Unconfined, Some(Assumption::NoClaims)),
            Some(claim) if claim.is_being_deleted => (Binding::Deleting, None),
            Some(claim) if !claim.volume_name.is_empty() => {
                let uid = pasted.map_or("", |claim| self.store.uid(&claim.site.owner));
                match self.volumes.get(&*claim.volume_name) {
                    Some(volume) if volume.claim_ref.is_none() || volume.is_kept_for([namespace, &name], uid) => {
                        (Binding::Bound(volume), None)
                    }
                    Some(_) => (Binding::Immediate { missing_class: None }, None),
                    None => (Binding::Unconfined, Some(Assumption::NoVolume)),
                }
            }
            Some(claim) => match self.reserved.get(&[namespace, &name]).filter(|volume| claim.accepts(volume)) {
                Some(volume) => (Binding::Bound(volume), None),
                None => self.unbound(claim, pasted.is_some_and(|claim| is_live(claim, self.store))),
            },
        };
        let class = claim.and_then(|claim| self.class_of(claim));
        ClaimInfo { name, claim, class, binding, assumption, users: 0 }
    }

    fn unbound(&self, claim: &'a VolumeClaim, is_live: bool) -> (Binding<'a>, Option<Assumption>) {
        let selected = claim.selected_node.as_deref().and_then(|name| self.nodes.get(name).copied());
        let Some(class) = self.class_of(claim) else {
            // Without any class pasted, a claim that names none may well get a default one.
            let has_volumes = claim.wanted.class.as_deref().is_some_and(|name| self.classes_of_free.contains(name));
            return if self.classes.is_empty() && (selected.is_some() || !has_volumes) {
                (selected.map_or(Binding::Waiting, Binding::Provisioned), Some(Assumption::NoClasses))
            } else {
                (Binding::Immediate { missing_class: Some(self.class_name(claim)) }, None)
            };
        };
        if class.waits_for_first_consumer {
            (selected.filter(|node| class.provisions_on(node)).map_or(Binding::Waiting, Binding::Provisioned), None)
        } else if is_live || class.provisioner.is_none() {
            // A provisioner that was going to serve a live claim would have done so.
            (Binding::Immediate { missing_class: None }, None)
        } else {
            (Binding::Waiting, (class.reach(claim) != VolumeReach::Anywhere).then_some(Assumption::ImmediateWaits))
        }
    }
}

fn is_live(claim: &VolumeClaim, store: &Store) -> bool {
    claim.has_phase || !store.uid(&claim.site.owner).is_empty()
}

/// The newest, and of those the first by name. One that is still to be applied is newer than any live one.
fn default_class<'a>(classes: &[&'a StorageClass], store: &Store) -> &'a str {
    let is_new = |class: &StorageClass| class.created.is_none() && store.uid(&class.id).is_empty();
    let defaults = classes.iter().filter(|class| class.is_default);
    defaults.max_by_key(|class| (is_new(class), class.created, Reverse(&class.id.name))).map_or("", |own| &own.id.name)
}
