//! What is not simulated, and could overturn a workload's answer.

mod admission;
mod cluster;
mod quota;
mod running;
mod storage;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use storage::shares_volume;

use super::entry::Entry;
use super::group::Group;
use super::outlook::Runs;
use super::placing::Placed;
use super::preemption::Priorities;
use super::workloads::Workloads;
use crate::answer::{Direction, Doubt, Run, Topic};
use crate::base::source::{Located, ObjectKey, Site};
use crate::base::words;
use crate::diagnostic::Code;
use crate::scheduler::{Snapshot, Standing};

const PLACEMENT: &[Topic] = &[Topic::Fit, Topic::Update, Topic::Loss];

/// What is the same for all workloads.
pub struct Doubts<'d, 'a> {
    workloads: &'d Workloads<'d>,
    runs: &'d Runs<'a>,
    priorities: &'d Priorities<'d>,
    preemptors: Vec<usize>,
    cluster: cluster::Signs,
    admission: admission::Policies<'d>,
    quotas: quota::Quotas<'d>,
    health: running::Health<'d>,
    storage: storage::Limits,
}

/// One workload, and its doubts so far.
struct Case<'c, 'a> {
    at: usize,
    entry: &'c Entry,
    group: &'c Group<'a>,
    snapshot: &'c Snapshot<'a>,
    /// What a doubt about new pods bears on. Where all replicas run and stay, only an update makes any.
    new_pods: &'static [Topic],
    doubts: Vec<Doubt>,
}

impl Case<'_, '_> {
    fn add(&mut self, code: Code, could_be: Direction, topics: &[Topic], site: &Site, text: impl Into<String>) {
        self.doubts.push(Doubt::new(code, could_be, site, text).about(topics));
    }

    /// For what could keep a new pod from running.
    fn add_risk(&mut self, code: Code, site: &Site, text: impl Into<String>) {
        self.add(code, Direction::Worse, self.new_pods, site, text);
    }

    fn site(&self) -> Site {
        self.entry.workload.id().site()
    }
}

impl<'d, 'a> Doubts<'d, 'a> {
    pub fn new(runs: &'d Runs<'a>, priorities: &'d Priorities, run: &mut Run) -> Self {
        let (workloads, placed) = (runs.setup.workloads, &runs.shown);
        let stuck = placed.groups.iter().filter_map(|(at, _)| Some((at, placed.groups.stuck(at)?)));
        let unmade = placed.groups.iter().map(|(at, group)| (&workloads.entries[at], group.wanted - group.own_count()));
        Self {
            workloads,
            runs,
            priorities,
            preemptors: priorities.preemptors(stuck),
            cluster: cluster::Signs::new(workloads, &placed.snapshot.nodes),
            admission: admission::Policies::new(workloads, run),
            quotas: quota::Quotas::new(workloads, unmade, run),
            health: running::Health::new(workloads),
            storage: storage::Limits::new(workloads, placed, run),
        }
    }

    /// `is_renewed` tells whether its template asks for more than its Pods do.
    pub fn about(&self, at: usize, group: &Group<'a>, is_renewed: bool) -> Vec<Doubt> {
        let Placed { snapshot, groups, .. } = &self.runs.shown;
        let entry = &groups.entries[at];
        let places_any = group.own_count() < group.replicas.len() || groups.displaced(at).is_some();
        let new_pods = if places_any || entry.is_applied() || is_renewed { PLACEMENT } else { &[Topic::Update] };
        let mut case = Case { at, entry, group, snapshot, new_pods, doubts: Vec::new() };
        self.of_scheduler(&mut case);
        self.of_nodes(&mut case);
        self.cluster.add_doubts(&mut case, self.runs.all().any(|run| run.groups.stuck(at).is_some()));
        self.of_size(&mut case);
        self.of_preemption(&mut case);
        self.of_loss(&mut case);
        self.admission.add_doubts(&mut case, self.priorities, self.cluster.is_export);
        self.quotas.add_doubts(&mut case);
        self.health.add_doubts(&mut case, is_renewed);
        self.storage.add_doubts(&mut case, self.cluster.is_export);
        case.doubts
    }

    fn of_scheduler(&self, case: &mut Case) {
        let workload = &case.entry.workload;
        if let Some(site) = workload.templates().find_map(|own| own.pod.rules.bypass.as_ref()) {
            let text = "its pods do not go through the default scheduler";
            case.add(Code::OtherScheduler, Direction::Either, case.new_pods, site, text);
        }
        if let Some(site) = &workload.template.device_claims {
            case.add_risk(Code::DeviceClaims, site, "its pods claim devices");
        }
        if let Some(site) = &workload.template.unknown_ports
            && !case.group.hosts.iter().flatten().all_unique()
        {
            case.add_risk(Code::PortsUnknown, site, "its replicas share nodes, and may run out of host ports");
        }
        if let Some(status) = contradicted_status(case.entry, case.group) {
            let text = "the real scheduler found no node for one of its Pods";
            case.add(Code::StatusContradicts, Direction::Worse, PLACEMENT, &status.site, text);
        }
        if self.runs.may_hide_luck() && !workload.is_daemon_set() && case.group.own_count() < case.group.replicas.len()
        {
            case.add_risk(Code::OtherDraws, &case.site(), "only one order of the scheduler is tried");
        }
        if let Some(site) = &workload.paused {
            case.add(Code::UpdateNotPlayed, Direction::Either, &[Topic::Update], site, "it is paused");
        }
    }

    fn of_nodes(&self, case: &mut Case) {
        let Case { group, snapshot, entry, .. } = *case;
        let feasible = group.standings.iter().positions(|&standing| standing > Standing::Refused);
        let mut usable = group.new_hosts().chain(feasible).map(|node| snapshot.nodes[node]);
        if entry.pods().any(|pod| pod.needs.request.resources.iter().next().is_some())
            && let Some(node) = usable.find(|node| node.size.is_none())
        {
            case.add_risk(Code::NodeSizeUnknown, &node.id.site(), format!("{} has no size", words::name(node.name())));
        }
    }

    fn of_size(&self, case: &mut Case) {
        let Case { group, entry, .. } = *case;
        let workload = &entry.workload;
        let of_fleet = self.workloads.fleets.get(&workload.id().key()).into_iter().flat_map(|fleet| &fleet.doubts);
        case.doubts.extend(of_fleet.map(|doubt| doubt.clone().about(PLACEMENT)));
        if group.replicas.len() < group.wanted && group.stuck.is_none() {
            let text = format!("only the first {} replicas are placed", words::number(group.replicas.len()));
            let doubt = Doubt::new(Code::NotWorkedOut, Direction::Either, &workload.replicas.site, text)
                .settled_by("Ask for fewer.");
            case.doubts.push(doubt.about(PLACEMENT));
        }
    }

    fn of_preemption(&self, case: &mut Case) {
        if self.preemptors.binary_search(&case.at).is_ok() {
            case.add(
                Code::Preemption,
                Direction::Better,
                PLACEMENT,
                &case.site(),
                "it may evict pods of a lower priority",
            );
        } else if self.priorities.has_victims(case.at) {
            let text = "its new pods may evict pods of a lower priority";
            case.add(Code::Preemption, Direction::Better, &[Topic::Update], &case.site(), text);
        }
        if let Some(other) = self.priorities.threat(case.at, &self.preemptors) {
            let text = format!("{} may evict its pods", words::name(&self.workloads.entries[other].workload.id().name));
            case.add(Code::Preemption, Direction::Worse, PLACEMENT, &case.site(), text);
        }
    }

    fn of_loss(&self, case: &mut Case) {
        let groups = &self.runs.shown.groups;
        let Some(loss) = groups.loss.as_ref().filter(|_| groups.displaced(case.at).is_some()) else { return };
        let workload = &case.entry.workload;
        if !workload.replaces_evicted || case.entry.plain_pod().rules.stays_on_lost_nodes() {
            let text = "nothing replaces its pods on the lost nodes by itself";
            case.add(Code::NotReplaced, Direction::Worse, &[Topic::Fit], &case.site(), text);
        }
        if loss.other_pods > 0 {
            let text = format!("{} of the lost nodes would need room too", words::count(loss.other_pods, "other Pod"));
            case.add_risk(Code::OtherPodsMove, &case.site(), text);
        }
    }
}

pub fn of_fleets_without_nodes(workloads: &Workloads, run: &mut Run) -> FxHashMap<ObjectKey, Vec<Doubt>> {
    let policies = admission::Policies::new(workloads, run);
    let unmade = workloads.entries.iter().map(|entry| (entry, entry.workload.replicas.value));
    let quotas = quota::Quotas::new(workloads, unmade, run);
    let doubts = |entry: &Entry| {
        let id = entry.workload.id();
        let doubt = |code, site: &Site, text| Doubt::new(code, Direction::Worse, site, text);
        let gates = entry.plain_pod().rules.gates.as_ref();
        let own = [
            entry.is_refused().then(|| doubt(Code::RefusedPod, &id.site(), "the API server refuses its pods")),
            gates.map(|site| doubt(Code::SchedulingGated, site, "its pods wait at a scheduling gate")),
            quotas.refusal(entry),
        ];
        (id.key(), own.into_iter().flatten().chain(policies.refusals(entry)).collect())
    };
    workloads.entries.iter().filter(|entry| entry.workload.id().kind == "Fleet").map(doubts).collect()
}

/// What a Pod's status says, if the real scheduler found no node for it and here every replica finds one.
pub fn contradicted_status<'e>(entry: &'e Entry, group: &Group) -> Option<&'e Located<String>> {
    entry.workload.unschedulable.as_ref().filter(|_| group.stuck.is_none())
}
