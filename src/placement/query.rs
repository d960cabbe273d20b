//! The picture of the cluster, why a replica lands where it does, and what another KubeBlocks version would change.

use itertools::Itertools;

use super::draws::Draw;
use super::picture::{PlacementPicture, PlacementScene};
use super::questions::{Depth, ObservedPod, Script};
use super::replicas::{self, Replica};
use super::report::Scheduling;
use super::rule_form::RuleForm;
use super::section;
use super::steps::StepPicture;
use super::subject::WorkloadSubject;
use super::upgrade::Upgrade;
use super::what_if::PlacementWhatIf;
use super::workloads::Workloads;
use crate::answer::{Answer, Cell, Row, Run, Table, Target, Window};
use crate::base::{apply, exchanged, words};
use crate::cluster::{Blocker, Cluster, Indexes, WorkloadId};
use crate::diagnostic::Code;
use crate::kubeblocks::{Operator, Version};
use crate::limits;
use crate::scheduler::{self, NodeStanding, NodeVerdict, Verdicts, WorkBudget};
use crate::store::Store;

#[apply(exchanged)]
pub enum PlacementQuery {
    Cluster(Option<WorkloadInView>),
    /// The entry at this `index`, as the input is applied. Without a `step`, the last.
    Step {
        index: usize,
        step: Option<usize>,
    },
    /// What the controls of its rules show.
    Rules {
        target: Target,
        component: Option<String>,
    },
    /// The entry with this title, under `version` and its neighbour.
    Upgrade {
        title: String,
        version: Version,
    },
}

/// The workload in view.
#[apply(exchanged)]
pub struct WorkloadInView {
    /// In the Report's `scheduling`.
    pub index: usize,
    /// The one to explain, from 1. Without it, the first that has no node, or else the first.
    pub replica: Option<usize>,
    pub window: Window,
    /// Whether to work out what the Report leaves to be asked for.
    pub asks_for_all: bool,
}

#[apply(exchanged)]
pub enum PlacementDetail {
    Cluster(Box<ClusterDetail>),
    Step(Box<StepPicture>),
    Rules(Box<RuleForm>),
    Upgrade(Upgrade),
}

#[apply(exchanged)]
pub struct ClusterDetail {
    /// The workload in view.
    pub index: Option<usize>,
    pub picture: PlacementPicture,
    pub explanation: Option<ReplicaExplanation>,
    /// Its entry with every question answered, if that was asked for. It has no verdict yet.
    entry: Option<Scheduling>,
}

impl ClusterDetail {
    /// That entry, with the doubts of `reported`, which is the same one in the Report.
    pub fn opened(&self, reported: &Scheduling) -> Option<Scheduling> {
        let mut entry = self.entry.clone()?;
        entry.conclude(reported.unchecked.clone());
        Some(entry)
    }
}

#[apply(exchanged)]
pub struct ReplicaExplanation {
    pub replica: usize,
    pub summary: String,
    pub table: Table,
}

impl PlacementQuery {
    pub(crate) fn answer(&self, store: &Store, what_if: &PlacementWhatIf, allowed: &[Code]) -> Option<PlacementDetail> {
        let workloads =
            || Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), &mut Run::default());
        match self {
            Self::Cluster(focus) => {
                Some(PlacementDetail::Cluster(Box::new(cluster_detail(&workloads(), focus.as_ref())?)))
            }
            &Self::Step { index, step } => {
                Some(PlacementDetail::Step(Box::new(step_picture(&workloads(), index, step)?)))
            }
            Self::Rules { target, component } => {
                let subject = WorkloadSubject::find(target, component.as_deref(), store, what_if)?;
                Some(PlacementDetail::Rules(Box::new(RuleForm::of(&subject, store))))
            }
            Self::Upgrade { title, version } => {
                Upgrade::of(title, *version, store, what_if, allowed).map(PlacementDetail::Upgrade)
            }
        }
    }
}

fn step_picture(workloads: &Workloads, id: WorkloadId, step: Option<usize>) -> Option<StepPicture> {
    let (inventory, script) = (&workloads.inventory, Script::new(workloads));
    let indexes = Indexes::new(inventory);
    let cluster = &mut Cluster::new(inventory, &indexes, WorkBudget::new(limits::PLACEMENT_CHECKS));
    let applied = script.apply(cluster, &Draw::usual(cluster, script.what_if.seed), &[]).ok()?;
    Some(StepPicture::new(cluster, id, applied.workloads.get(&id)?, step))
}

fn cluster_detail(workloads: &Workloads, focus: Option<&WorkloadInView>) -> Option<ClusterDetail> {
    let (inventory, index) = (&workloads.inventory, focus.map(|focus| focus.index));
    if inventory.nodes.by_name.is_empty() || index.is_some_and(|index| index >= inventory.workloads.len()) {
        return None;
    }
    let indexes = Indexes::new(inventory);
    let cluster = &mut Cluster::new(inventory, &indexes, WorkBudget::new(limits::PLACEMENT_CHECKS));
    let script = Script::new(workloads);
    let all_replicas =
        |cluster: &Cluster| (0..inventory.workloads.len()).map(|id| replicas::of(cluster, id)).collect_vec();
    let applied = script.apply(cluster, &Draw::usual(cluster, script.what_if.seed), &[]).ok()?;
    let before_loss = all_replicas(cluster);
    let sighting = index.map(|id| ObservedPod::new(cluster, id, &applied.workloads[&id]));
    let outcome = applied.then(script.lose(cluster).ok()?.map(|loss| loss.outcome).unwrap_or_default());
    let replicas = all_replicas(cluster);

    let in_view = outcome.workloads.iter().filter(|&(&id, _)| index.is_none_or(|index| index == id));
    let wanted = in_view.flat_map(|(_, status)| [&status.shortage, &status.hang]).find_map(|blocker| match blocker {
        Some(Blocker::Unschedulable { pod, .. }) => Some(&pod.needs.request.resources),
        _ => None,
    });
    let mut picture = PlacementPicture::new(&PlacementScene {
        cluster,
        replicas: &replicas,
        before_loss: &before_loss,
        entry: index,
        wanted,
    });
    let explanation = focus.and_then(|focus| explain(cluster, &replicas[focus.index], focus));
    if let Some((id, Ok(first))) = index.zip(sighting.map(|sighting| sighting.look(cluster))) {
        let refused = first.standings.iter().positions(|&standing| standing == NodeStanding::Refused);
        picture.rule_out(&refused.map(|node| cluster.snapshot.nodes[node].name()).collect(), id);
    }
    let in_full = |focus: &WorkloadInView| {
        section::simulate(workloads, Depth::Opened(focus.index), &mut Run::default()).swap_remove(focus.index)
    };
    Some(ClusterDetail { index, picture, explanation, entry: focus.filter(|focus| focus.asks_for_all).map(in_full) })
}

/// It takes the cluster back to the moment at which the replica was tried.
fn explain(cluster: &mut Cluster, replicas: &[Replica], focus: &WorkloadInView) -> Option<ReplicaExplanation> {
    let id: WorkloadId = focus.index;
    let first_waiting = replicas.iter().position(|replica| replica.node.is_none());
    let at = focus.replica.map_or(first_waiting.unwrap_or(0), |replica| replica.saturating_sub(1));
    let at = at.min(replicas.len().saturating_sub(1));
    let name = format!("Replica {}", words::number(at + 1));
    let pod = replicas.get(at).and_then(|replica| replica.pod).map(|key| (key, cluster.pod(key).clone()));
    let tried = pod.as_ref().and_then(|(key, pod)| Some((*key, pod.tried.as_ref()?.moment, pod.node)));
    let slot = pod.as_ref().map_or(at, |(_, pod)| pod.slot);
    let info = cluster.info(id);
    if info.is_refused() || (info.workload.is_daemon_set() && pod.is_none()) {
        return None;
    }
    if let Some((_, moment, _)) = tried {
        cluster.rewind(moment);
    }
    cluster.trial(|cluster| {
        let subject = match (&pod, first_waiting) {
            _ if tried.is_some() => name,
            (Some((key, pod)), _) => {
                let (own, node) = (&cluster.snapshot.pod(*key).pod.id.name, cluster.snapshot.nodes[pod.node?].name());
                cluster.snapshot.unbind(*key).ok()?;
                format!(
                    "{name} is the pasted Pod {}, on {}. In its place, a new pod",
                    words::code(own),
                    words::code(node)
                )
            }
            _ if replicas.is_empty() => "A replica".to_owned(),
            (_, Some(first)) if first < at && info.workload.is_ordered() => {
                format!("{name} is not created while replica {} is Pending. If it were, it", words::number(first + 1))
            }
            _ => format!("{name} has no pod. If it had, that"),
        };
        let (key, chosen) = tried.map_or_else(|| (cluster.probe(id, slot), None), |(key, _, node)| (key, node));
        let verdicts = Verdicts::new(&scheduler::cycle(&mut cluster.snapshot, key).ok()?, chosen).ok()?;
        let summary = format!("{subject} {}", verdicts.fate);
        Some(ReplicaExplanation { replica: at + 1, summary, table: table(verdicts, &focus.window) })
    })
}

fn table(Verdicts { rules, rows, .. }: Verdicts, window: &Window) -> Table {
    let (shown, total) = window.cut(rows, |row| format!("{} {}", row.node, row.zone.as_deref().unwrap_or_default()));
    let row = |verdict: NodeVerdict| {
        let mut cells = vec![Cell::text(verdict.node), Cell::text(verdict.zone.unwrap_or_default())];
        cells.extend(
            verdict.cells.iter().map(|refusal| Cell::check(refusal.is_none(), refusal.as_deref().unwrap_or("passes"))),
        );
        cells.push(match verdict.score {
            Some(score) if verdict.is_chosen => Cell::strong(format!("{score}, chosen")),
            Some(score) => Cell::text(score.to_string()),
            None => Cell::text("refused"),
        });
        Row::at(&verdict.location, cells)
    };
    let columns = ["Node", "Zone"].into_iter().chain(rules.iter().map(String::as_str)).chain(["Score"]);
    Table { total, ..Table::new(columns, shown.into_iter().map(row).collect()) }
}
