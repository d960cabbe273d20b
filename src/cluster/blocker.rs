//! What keeps a workload from having all its replicas, or from finishing an update.

use std::rc::Rc;

use super::admission::FailedCreate;
use super::pod_state::Unready;
use crate::base::words;
use crate::kube::pod::Pod;
use crate::scheduler::{PodKey, Refusal, Stall};

#[derive(Clone)]
pub enum Blocker<'a> {
    Unschedulable {
        key: PodKey,
        pod: &'a Pod,
        stall: Rc<Stall<'a>>,
    },
    FailedCreate(Rc<FailedCreate>),
    NotReady(&'a Pod, Unready),
    /// It is deleted, and stays on an unreachable node.
    Terminating(&'a Pod),
    /// Its pod is gone, and it has no controller.
    NoController,
    /// It has failed, or waits for the evicted pod to have.
    JobStopped,
    Paused,
    OnDelete,
}

impl<'a> Blocker<'a> {
    pub fn stall(&self) -> Option<&Rc<Stall<'a>>> {
        if let Self::Unschedulable { stall, .. } = self { Some(stall) } else { None }
    }

    /// The filter that matters most, where the scheduler finds no node.
    pub fn refusal(&self) -> Option<Refusal<'a>> {
        self.stall()?.refusal()
    }

    /// Whether more room could help.
    pub fn is_short_of_room(&self) -> bool {
        self.refusal().is_some_and(|refusal| !refusal.is_lasting())
    }

    /// As a clause: "CPU runs out".
    pub fn limit(&self) -> String {
        let named = |pod: &Pod| match &*pod.id.kind {
            "Pod" => format!("its Pod {}", words::code(&pod.id.name)),
            _ => "one of its pods".to_owned(),
        };
        match self {
            Self::Unschedulable { stall, .. } => stall.cause.limit(),
            Self::FailedCreate(refusal) => refusal.limit.clone(),
            Self::NotReady(pod, Unready::Failing) => format!("{} is not Ready", named(pod)),
            Self::NotReady(_, Unready::Attaching) => "a pod on another node holds its `ReadWriteOnce` disk".to_owned(),
            Self::NotReady(pod, Unready::Unreachable) => format!("{} stays on an unreachable node", named(pod)),
            Self::Terminating(pod) => format!("{} stays terminating on an unreachable node", named(pod)),
            Self::NoController => "no controller makes its pod again".to_owned(),
            Self::JobStopped => "the Job does not replace an evicted pod".to_owned(),
            Self::Paused => "it is paused".to_owned(),
            Self::OnDelete => "with `OnDelete`, no pod is replaced until someone deletes it".to_owned(),
        }
    }

    /// As a sentence, with each node counted where the scheduler is the cause.
    pub fn reason(&self) -> String {
        match self {
            Self::Unschedulable { stall, .. } => stall.reason(),
            Self::FailedCreate(refusal) => format!("No further pod is made, because {}.", refusal.limit),
            _ => format!("It gets no further, because {}.", self.limit()),
        }
    }

    /// The words of the scheduler or of the API server, as `kubectl describe` shows them.
    pub fn event(&self) -> Option<String> {
        match self {
            Self::Unschedulable { stall, .. } => stall.event(),
            Self::FailedCreate(refusal) => refusal.event.clone(),
            _ => None,
        }
    }
}
