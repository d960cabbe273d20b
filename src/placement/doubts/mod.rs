//! What is not simulated, and could overturn a workload's answer.

mod admission;
mod case;
pub mod cluster;
mod object_quota;
pub mod omission;
mod priority;
mod storage;

use itertools::Itertools;

pub use object_quota::ObjectQuotas;

use super::questions::PlacementAnswers;
use super::replicas;
use super::what_if::PlacementQuestion;
use super::workloads::Workloads;
use crate::answer::{Direction, Doubt, Topic};
use crate::base::source::Located;
use crate::base::words;
use crate::cluster::{Blocker, Cluster, WorkloadId, WorkloadSource};
use crate::diagnostic::Code;
use crate::kube::strategy::WorkloadStrategy;
use crate::kube::workload::Controller;
use case::{Case, PLACEMENT};

/// What is the same for all workloads.
pub struct PlacementDoubts<'d, 'a> {
    workloads: &'a Workloads<'a>,
    /// It is at its start.
    cluster: &'d Cluster<'a>,
    answers: &'d PlacementAnswers<'a>,
    priorities: priority::PriorityRivals,
    pub signs: cluster::ClusterSigns,
    policies: admission::Policies<'a>,
    quotas: ObjectQuotas<'a>,
    storage: storage::StorageSigns,
}

impl<'d, 'a> PlacementDoubts<'d, 'a> {
    pub fn new(workloads: &'a Workloads<'a>, cluster: &'d Cluster<'a>, answers: &'d PlacementAnswers<'a>) -> Self {
        let inventory = &workloads.inventory;
        Self {
            workloads,
            cluster,
            answers,
            priorities: priority::PriorityRivals::new(cluster, answers),
            signs: cluster::ClusterSigns::new(inventory.store, &answers.nodes, workloads.what_if),
            policies: admission::Policies::new(inventory),
            quotas: ObjectQuotas::new(inventory),
            storage: storage::StorageSigns::new(inventory.store, &answers.nodes),
        }
    }

    pub fn about(&self, id: WorkloadId) -> Vec<Doubt> {
        self.of(Case::new(id, self.cluster.info(id), self.answers))
    }

    /// Those about the pods that replace its evicted ones.
    pub fn about_replacing(&self, id: WorkloadId) -> Vec<Doubt> {
        let mut doubts = self.of(Case { new_pods: PLACEMENT, ..Case::new(id, self.cluster.info(id), self.answers) });
        doubts.retain(|doubt| doubt.touches(&[Topic::Fit]) && doubt.code != Code::OtherDraws);
        doubts.into_iter().map(|doubt| doubt.about(&[])).collect()
    }

    fn of(&self, mut case: Case<'_, 'a>) -> Vec<Doubt> {
        of_scheduler(&mut case);
        if self.signs.has_sizeless_node {
            of_nodes(&mut case);
        }
        self.signs.add_doubts(&mut case);
        self.of_size(&mut case);
        self.priorities.add_doubts(&mut case, self.cluster);
        self.of_controller(&mut case);
        if case.info.is_revision_guessed {
            of_revision(&mut case);
        }
        self.policies.add_doubts(&mut case, self.signs.is_export);
        case.doubts.extend(self.quotas.doubt(case.info, case.new_pods));
        self.storage.add_doubts(&mut case, self.cluster, self.signs.is_export);
        case.doubts.extend(omission::doubts(case.info, self.workloads));
        case.doubts
    }

    fn of_size(&self, case: &mut Case) {
        let workload = &case.info.workload;
        let of_fleet = self.workloads.fleets.get(&workload.id().key()).into_iter().flat_map(|fleet| &fleet.doubts);
        case.doubts.extend(of_fleet.map(|doubt| doubt.clone().about(PLACEMENT)));
        if case.info.placeable < workload.replicas.value && case.answers.shown().before_loss(case.id).shortage.is_none()
        {
            let text = format!("only the first {} replicas are placed", words::number(case.info.placeable));
            let doubt = Doubt::new(Code::NotWorkedOut, Direction::Either, &workload.replicas.site, text);
            case.doubts.push(doubt.settled_by("Ask for fewer.").about(PLACEMENT));
        }
    }

    /// Where the input does not show all that its controller goes by.
    fn of_controller(&self, case: &mut Case) {
        let Case { id, info, answers, .. } = *case;
        let (kind, controller) = (&info.id().kind, &info.workload.controller);
        if matches!(controller, Controller::Unknown) && answers.shown().displaced(id).is_some() {
            let text = format!("what the controller of a {} does about lost pods is not known", words::code(kind));
            case.add(Code::NotReplaced, Direction::Worse, &[Topic::Fit], &case.site(), text);
        }
        if matches!(controller, Controller::Operator) && info.is_updated() {
            let text = "its template differs from its Pods, and servers in use keep their room during a rollout";
            let doubt = Doubt::new(Code::TemplateChanged, Direction::Worse, &case.site(), text).about(PLACEMENT);
            case.doubts.push(doubt.settled_by("Leave room for the servers in use beside the new ones."));
        }
        let is_asked = self.workloads.what_if.asking(PlacementQuestion::Update, info.id()).next().is_some();
        let why_not_played = match &info.workload.strategy {
            _ if !is_asked || answers.shown().update(id).is_some() => return,
            _ if info.source == WorkloadSource::Pods => {
                format!("the {kind} is not in the input, and only it says how it updates")
            }
            Some(Located { value: WorkloadStrategy::Paused, .. }) => Blocker::Paused.limit(),
            Some(Located { value: WorkloadStrategy::OnDelete, .. }) => Blocker::OnDelete.limit(),
            _ => return,
        };
        case.add(Code::UpdateNotPlayed, Direction::Either, &[Topic::Update], &case.site(), why_not_played);
    }
}

/// Some of its Pods look as if they were made from the manifest. They may differ in a field that is not read.
fn of_revision(case: &mut Case) {
    let Case { id, info, answers, .. } = *case;
    let mut hangs = answers.runs.iter().filter_map(|run| {
        let tried = &run.tried.get(&id)?.status;
        tried.hang.is_some().then(|| tried.scheduled < run.status(id).scheduled)
    });
    let (is_rolled_back, site) = (info.source == WorkloadSource::Applied, case.site());
    let mut add = |could_be, topics: &[Topic], text: &str| {
        let doubt = Doubt::new(Code::TemplateChanged, could_be, &site, text).about(topics);
        let cure = "Compare the manifest with that revision in `kubectl rollout history`.";
        case.doubts.push(if is_rolled_back { doubt.settled_by(cure) } else { doubt });
    };
    if is_rolled_back && !info.is_updated() && hangs.clone().next().is_some() {
        add(Direction::Better, &[Topic::Update], "the manifest may only go back to the template that its Pods have");
    }
    if hangs.any(|costs_replicas| costs_replicas || info.is_updated()) {
        let topics = if info.is_updated() { PLACEMENT } else { &[Topic::Fit] };
        add(
            Direction::Worse,
            topics,
            "its Pods do not show whether the manifest replaces them, and such an update would hang",
        );
    }
}

fn of_scheduler(case: &mut Case) {
    let Case { id, info, answers, .. } = *case;
    let workload = &info.workload;
    if let Some(site) = workload.templates().find_map(|own| own.pod.rules.bypass.as_ref()) {
        let text = "its pods do not go through the default scheduler";
        case.add(Code::OtherScheduler, Direction::Either, case.new_pods, site, text);
    }
    if let Some(site) = &workload.template.device_claims {
        case.add_risk(Code::DeviceClaims, site, "its pods claim devices");
    }
    if let Some(site) = &workload.template.unknown_ports
        && !replicas::hosts(&answers.replicas[id]).iter().all_unique()
    {
        case.add_risk(Code::PortsUnknown, site, "its replicas share nodes, and may run out of host ports");
    }
    if let Some(status) = answers.contradictions.get(&id) {
        let text = "the real scheduler found no node for one of its Pods";
        case.add(Code::StatusContradicts, Direction::Worse, PLACEMENT, &status.site, text);
    }
    let status = answers.shown().before_loss(id);
    if answers.may_hide_luck && !workload.is_daemon_set() && status.kept < status.replicas {
        case.add_risk(Code::OtherDraws, &case.site(), "only one order of the scheduler is tried");
    }
}

fn of_nodes(case: &mut Case) {
    let Case { id, info, answers, .. } = *case;
    let feasible = answers.first_replicas[id].feasible();
    let mut usable = replicas::new_hosts(&answers.replicas[id]).chain(feasible).map(|node| answers.nodes[node]);
    if info.pods().any(|pod| pod.needs.request.resources.iter().next().is_some())
        && let Some(node) = usable.find(|node| node.size.is_none())
    {
        case.add_risk(Code::NodeSizeUnknown, &node.id.site(), format!("{} has no size", words::name(node.name())));
    }
}
