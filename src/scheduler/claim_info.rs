//! One claim of a snapshot, and the volume that it has so far.

use crate::kube::node::Node;
use crate::kube::storage::{StorageClass, Volume, VolumeClaim};
use crate::kube::storage_driver::{Driver, VolumeReach};

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Missing,
    Deleting,
    /// Unbound, though it should not wait for a pod. No volume is made for it, so it needs a free one.
    Immediate {
        /// Its class, if that is not pasted. It is `""` for a claim that has none.
        missing_class: Option<&'a str>,
    },
    Unconfined,
    /// Until a pod that uses it is placed.
    Waiting,
    Bound(&'a Volume),
    /// A volume was made for it, for this node.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClaimKey(pub(super) usize);

pub struct ClaimInfo<'a> {
    pub name: String,
    /// The pasted claim, or the template that it is made from.
    pub claim: Option<&'a VolumeClaim>,
    pub class: Option<&'a StorageClass>,
    pub binding: Binding<'a>,
    pub assumption: Option<Assumption>,
    /// The pods that are on a node and use it.
    pub users: usize,
}

impl<'a> ClaimInfo<'a> {
    /// That of its volume, or else of the one that its class would make.
    fn driver(&self) -> Option<&'a Driver> {
        match self.binding {
            Binding::Bound(volume) => volume.driver.as_ref(),
            _ => self.class?.provisioner.as_ref(),
        }
    }

    pub(super) fn driver_name(&self) -> Option<&'a str> {
        self.driver().map(|driver| &*driver.name)
    }

    /// Whether it is `ReadWriteOnce`, and its volume really attaches to one node at a time.
    pub fn serves_one_node(&self) -> bool {
        self.claim.is_some_and(|claim| claim.wanted.is_for_one_node())
            && self.driver().is_none_or(|driver| driver.reach != VolumeReach::Anywhere)
    }

    /// The driver that has made its volume in this run, if that might be on one node's own disk.
    pub fn unknown_maker(&self) -> Option<&'a str> {
        let driver = self.driver().filter(|_| matches!(self.binding, Binding::Provisioned(_)))?;
        driver.is_reach_guessed().then_some(&*driver.name)
    }

    pub(super) fn serves_one_pod(&self) -> bool {
        self.claim.is_some_and(|claim| claim.wanted.is_for_one_pod())
    }

    pub(super) fn is_unbound(&self) -> bool {
        matches!(self.binding, Binding::Waiting | Binding::Immediate { .. })
    }

    /// Whether it is unbound, and takes a free volume without regard to any pod.
    pub(super) fn binds_at_once(&self) -> bool {
        match self.binding {
            // One that names a volume takes no other.
            Binding::Immediate { .. } => self.claim.is_some_and(|claim| claim.volume_name.is_empty()),
            Binding::Waiting => self.class.is_some_and(|class| !class.waits_for_first_consumer),
            _ => false,
        }
    }

    pub(super) fn can_provision_on(&self, node: &Node) -> bool {
        matches!(self.binding, Binding::Waiting) && self.class.is_none_or(|class| class.provisions_on(node))
    }

    /// Whether it has a volume that the node cannot use.
    pub(super) fn is_out_of_reach_of(&self, node: &Node) -> bool {
        match self.binding {
            Binding::Bound(volume) => !volume.reaches(node),
            Binding::Provisioned(first) => match self.class.zip(self.claim) {
                Some((class, claim)) => !(class.reach(claim).spans(first, node) && class.provisions_on(node)),
                None => !VolumeReach::Zone.spans(first, node),
            },
            _ => false,
        }
    }
}
