//! What the cluster knows of one pod.

use std::rc::Rc;

use super::admission::Charge;
use super::inventory::{Revision, WorkloadId};
use crate::kube::live_pod::LivePod;
use crate::scheduler::{self, Stall};

/// A point in a cluster's history.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClusterTime {
    pub(super) own: usize,
    pub(super) snapshot: scheduler::SnapshotTime,
}

#[derive(Clone)]
pub struct PodState<'a> {
    pub owner: Option<WorkloadId>,
    /// Which of its owner's replicas it is. For a DaemonSet's, that is its node.
    pub slot: usize,
    pub revision: Revision,
    pub origin: PodOrigin<'a>,
    pub phase: Phase<'a>,
    /// The node that it has, or had last.
    pub node: Option<usize>,
    /// The try that gave it that node, or else its first since room was last freed or the nodes changed.
    pub tried: Option<SchedulingAttempt<'a>>,
}

#[derive(Clone, Copy)]
pub enum PodOrigin<'a> {
    Pasted(&'a LivePod),
    /// With what it costs its quotas.
    Made(&'a Charge),
}

#[derive(Clone)]
pub struct SchedulingAttempt<'a> {
    pub moment: ClusterTime,
    pub stall: Option<Rc<Stall<'a>>>,
}

#[derive(Clone)]
pub enum Phase<'a> {
    /// With why its latest try failed.
    Pending(Option<Rc<Stall<'a>>>),
    Ready,
    NotReady(Unready),
    /// It is deleted, and no kubelet confirms that.
    Terminating,
    Gone,
}

/// Why a pod that has a node does not serve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unready {
    /// As its status says.
    Failing,
    /// Its disk is attached to another node.
    Attaching,
    Unreachable,
}

impl<'a> PodState<'a> {
    /// Whether its controller counts it as a replica.
    pub fn is_active(&self) -> bool {
        !matches!(self.phase, Phase::Terminating | Phase::Gone)
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.phase, Phase::Ready)
    }

    pub fn is_pending(&self) -> bool {
        matches!(self.phase, Phase::Pending(_))
    }

    pub fn is_terminating(&self) -> bool {
        matches!(self.phase, Phase::Terminating)
    }

    /// Its node, if it is a replica on one that is reachable.
    pub fn host(&self) -> Option<usize> {
        self.node
            .filter(|_| matches!(self.phase, Phase::Ready | Phase::NotReady(Unready::Failing | Unready::Attaching)))
    }

    /// Whether it was on its node in the input already.
    pub fn was_running(&self) -> bool {
        matches!(self.origin, PodOrigin::Pasted(live) if live.node.is_some())
    }

    /// Why it found no node.
    pub fn stall(&self) -> Option<&Rc<Stall<'a>>> {
        self.tried.as_ref()?.stall.as_ref().filter(|_| self.is_pending())
    }
}

/// Counts over some pods.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PodTally {
    pub active: usize,
    /// Those of them with a [`PodState::host`], and of those the ones that had it in the input.
    pub scheduled: usize,
    pub kept: usize,
    pub ready: usize,
}

impl PodTally {
    /// `sign` is 1 or -1.
    pub fn count(&mut self, pod: &PodState, sign: isize) {
        let has_host = pod.host().is_some();
        let sums = [&mut self.active, &mut self.scheduled, &mut self.kept, &mut self.ready];
        for (sum, counts) in
            sums.into_iter().zip([pod.is_active(), has_host, has_host && pod.was_running(), pod.is_ready()])
        {
            *sum = sum.wrapping_add_signed(if counts { sign } else { 0 });
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            active: self.active + other.active,
            scheduled: self.scheduled + other.scheduled,
            kept: self.kept + other.kept,
            ready: self.ready + other.ready,
        }
    }
}
