//! What a Scenario may expect of a workload.

use std::fmt;

use itertools::Itertools;

use super::report::{LossOf, Placement, Scheduling};
use super::what_if::{PlacementQuestion, PlacementWhatIf};
use super::{fit_summary, trouble};
use crate::answer::{Direction, Doubt, Expectation, Form, Observation, Scope, Topic, observe_each};
use crate::base::words;
use crate::diagnostic::Code;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

const NAME: Prop = optional("name", &Shape::Text).about("Only the workload of this name.");
const COMPONENT: Prop = optional("component", &Shape::Text)
    .about("Only this component of a KubeBlocks Cluster, or each shard of this sharding.");
const OF: Prop = required("of", &Shape::OneOf(&["zone", "node"])).about("What is lost: any one zone, or any one node.");
const AT_LEAST: Prop =
    optional("atLeast", &Shape::COUNT32).about("How many must keep running. The default is a majority.");

pub const FORMS: &[Form<PlacementWhatIf, Scheduling>] = &[
    Form {
        field: optional("allReplicasFit", &Shape::Object(Keys::Closed, &[NAME, COMPONENT, Scope::NAMESPACE]))
            .about("Every replica finds a node, also after the loss that `nodes.lost` names."),
        read: |field| Ok(Box::new(AllReplicasFit(ExpectedWorkloads::read(field)))),
    },
    Form {
        field: optional(
            "survivesLoss",
            &Shape::Object(Keys::Closed, &[OF, AT_LEAST, NAME, COMPONENT, Scope::NAMESPACE]),
        )
        .about("Enough replicas keep running, whichever zone or node is lost. Those that would move do not count."),
        read: |field| {
            let of = if field.get(OF.key).str() == "zone" { LossOf::Zone } else { LossOf::Node };
            Ok(Box::new(SurvivesLoss {
                subject: ExpectedWorkloads::read(field),
                of,
                at_least: field.get(AT_LEAST.key).count(),
            }))
        },
    },
    Form {
        field: optional("updateCompletes", &Shape::Object(Keys::Closed, &[NAME, Scope::NAMESPACE]))
            .about("The change is accepted, and the update does not hang."),
        read: |field| Ok(Box::new(UpdateCompletes(ExpectedWorkloads::read(field)))),
    },
];

/// The workloads that an expectation is about.
#[derive(Debug)]
struct ExpectedWorkloads {
    scope: Scope,
    component: Option<String>,
}

impl ExpectedWorkloads {
    fn read(field: &Field) -> Self {
        Self { scope: Scope::read(field, NAME), component: field.get(COMPONENT.key).if_set(Field::string) }
    }

    /// `judge` sees only the workloads that are placed and `is_meant`.
    fn observe<'e>(
        &self,
        section: &'e [Scheduling],
        topics: &'static [Topic],
        is_meant: impl Fn(&Scheduling) -> bool,
        judge: impl Fn(&Scheduling, &Placement) -> Observation,
    ) -> Vec<(&'e Scheduling, Observation)> {
        observe_each(section, |entry| {
            let sharding = entry.kubeblocks.as_ref().and_then(|merge| merge.sharding.as_ref());
            let is_its_component =
                self.component.is_none() || [entry.component.as_ref(), sharding].contains(&self.component.as_ref());
            if !(is_its_component && self.scope.admits(&entry.namespace, &entry.name) && is_meant(entry)) {
                return None;
            }
            let name = entry.full_name();
            let seen = match &entry.placement {
                _ if entry.is_rejected() => Observation::fails(format!("KubeBlocks creates no pods for {name}")),
                None if entry.refused_change.is_some() => {
                    Observation::fails(format!("the change of {name} is refused"))
                }
                None if entry.refused => Observation::fails(format!("the pods of {name} are refused")),
                None => unknown(Code::NoNodes, entry, format!("{name} is not placed on any Nodes")),
                Some(placement) => judge(entry, placement),
            };
            Some(seen.about(topics))
        })
    }

    /// " of orders/mysql", or nothing.
    fn named(&self) -> String {
        let name = self.scope.name.iter().chain(&self.component).join("/");
        if name.is_empty() { name } else { format!(" of {name}") }
    }
}

/// For what is not simulated at all. It fails even if its doubt is accepted.
fn unknown(code: Code, entry: &Scheduling, text: String) -> Observation {
    let doubt = Doubt::at(code, Direction::Either, entry.location.clone(), text.clone());
    Observation::fails(text).doubted(Some(doubt))
}

fn fitting(entry: &Scheduling, placement: &Placement) -> Observation {
    let name = entry.full_name();
    let (running, held) = (entry.fitting_at_worst().unwrap_or(0), placement.held_after_loss());
    if entry.replicas == 0 && placement.stopped > 0 {
        let pods = words::count(placement.stopped, "running Pod");
        let text = format!("{name} is left with no replica, in place of {pods}");
        // A count of 0 is written on purpose, where a selector may just be mistyped.
        let doubt = Doubt::at(Code::RunsNowhere, Direction::Worse, entry.location.clone(), text.clone());
        return Observation::new(true, text).doubted(Some(doubt).filter(|_| entry.kind == "DaemonSet"));
    }
    if entry.kind == "DaemonSet" && placement.pending == 0 && placement.after_loss.is_some() {
        let is_left = !trouble::has_failed(entry, placement);
        return Observation::new(
            is_left,
            format!("{name} runs on {} that is left", if is_left { "each node" } else { "no node" }),
        );
    }
    if running == entry.replicas && held > 0 {
        let waits = words::agree(held, "waits", "wait");
        return Observation::fails(format!("{} of {name} {waits} to be force-deleted", words::count(held, "replica")));
    }
    let renewed = if placement.waiting_after_renewal() > 0 { " with this template" } else { "" };
    let when = if placement.after_loss.is_some() { " after the loss" } else { "" };
    let luck = placement.luck.as_ref().map(|luck| format!(", in the worst of {} runs", luck.runs)).unwrap_or_default();
    let replicas = words::count(entry.replicas, "replica");
    Observation::new(
        running == entry.replicas,
        format!(
            "{} of {replicas} of {name} {}{renewed}{when}{}{luck}",
            words::number(running),
            words::agree(entry.replicas, "fits", "fit"),
            placement.made_room().clause()
        ),
    )
}

#[derive(Debug)]
struct AllReplicasFit(ExpectedWorkloads);

impl Expectation<PlacementWhatIf, Scheduling> for AllReplicasFit {
    fn observe<'e>(&self, section: &'e [Scheduling]) -> Vec<(&'e Scheduling, Observation)> {
        self.0.observe(section, &[Topic::Fit], |_| true, fitting)
    }

    fn ask(&self, what_if: &mut PlacementWhatIf) -> bool {
        what_if.asked.push((PlacementQuestion::Fit, self.0.scope.clone()));
        what_if.is_guarded = true;
        true
    }
}

impl fmt::Display for AllReplicasFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "all replicas{} fit", self.0.named())
    }
}

#[derive(Debug)]
struct SurvivesLoss {
    subject: ExpectedWorkloads,
    of: LossOf,
    at_least: Option<usize>,
}

impl SurvivesLoss {
    fn judge(&self, entry: &Scheduling, placement: &Placement) -> Observation {
        let name = entry.full_name();
        let needed = self.at_least.unwrap_or(entry.replicas / 2 + 1);
        let Some(survivors) = placement.survivors_of(self.of) else {
            return match entry.running().map(|running| running.saturating_sub(placement.not_ready)) {
                Some(0) => Observation::new(needed == 0, format!("no replica of {name} runs")),
                _ => unknown(Code::ZoneUnknown, entry, format!("a replica of {name} is on a node without a zone")),
            };
        };
        let doubt = |code, text| Doubt::at(code, Direction::Worse, entry.location.clone(), text);
        let fewest = entry.min_replicas.unwrap_or(entry.replicas);
        let is_assured = survivors.assured.is_some_and(|assured| assured >= self.at_least.unwrap_or(fewest / 2 + 1));
        let doubt = if needed == 0 {
            None
        } else if survivors.may_be_preempted {
            let text = format!("displaced pods of a higher priority may evict those of {name}");
            Some(doubt(Code::OtherDraws, text).settled_by("Leave room for them, or raise its priority."))
        } else if is_assured {
            None
        } else if fewest < entry.replicas {
            let text = format!("its autoscaler may shrink {name} to {}", words::count(fewest, "replica"));
            Some(doubt(Code::ReplicasUnknown, text))
        } else {
            let when = if placement.is_applied { " through an update" } else { "" };
            let text = format!("no required rule keeps enough replicas of {name} apart{when}");
            (placement.is_applied || placement.own_pods < placement.schedulable)
                .then(|| doubt(Code::SpreadNotRequired, text))
        };
        let after = if placement.after_loss.is_some() { "on top of `nodes.lost`, " } else { "" };
        let replicas = words::count(entry.replicas, "replica");
        let actual = format!("{after}{} of the {replicas} of {name}", fit_summary::leaves(survivors));
        Observation::new(survivors.running >= needed, actual).doubted(doubt)
    }
}

impl Expectation<PlacementWhatIf, Scheduling> for SurvivesLoss {
    fn observe<'e>(&self, section: &'e [Scheduling]) -> Vec<(&'e Scheduling, Observation)> {
        let is_meant = |entry: &Scheduling| {
            let is_meant_to_last = entry.replicas > 0 && !(entry.is_from_pods && entry.kind == "Pod");
            entry.kind != "DaemonSet" && (is_meant_to_last || self.subject.scope.name.is_some())
        };
        self.subject.observe(section, &[Topic::Loss], is_meant, |entry, placement| self.judge(entry, placement))
    }

    fn ask(&self, what_if: &mut PlacementWhatIf) -> bool {
        what_if.asked.push((PlacementQuestion::Losses, self.subject.scope.clone()));
        what_if.is_guarded = true;
        true
    }
}

impl fmt::Display for SurvivesLoss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let enough = self
            .at_least
            .map_or_else(|| "most replicas".to_owned(), |least| format!("at least {}", words::count(least, "replica")));
        let keep = words::agree(self.at_least.unwrap_or(0), "keeps", "keep");
        write!(f, "{enough}{} {keep} running if any one {} is lost", self.subject.named(), self.of.as_str())
    }
}

#[derive(Debug)]
struct UpdateCompletes(ExpectedWorkloads);

fn update(entry: &Scheduling, placement: &Placement) -> Observation {
    let name = entry.full_name();
    if let Some(reason) = &entry.refused_change {
        return Observation::fails(format!("the change of {name} is refused: {reason}"));
    }
    let article = if entry.started_update().is_some() { "the" } else { "an" };
    let is_not_played = entry.unchecked.iter().any(|doubt| doubt.code == Code::UpdateNotPlayed);
    match (&entry.update, fitting(entry, placement)) {
        _ if is_not_played => Observation::fails(format!("no update of {name} is played")),
        (_, Observation { holds: false, summary, .. }) if entry.started_update().is_none() => {
            Observation::fails(format!("only {summary}"))
        }
        (None, _) => unknown(Code::Limit, entry, format!("the update of {name} is past the limit on work")),
        (Some(update), _) => match fit_summary::Hang::of(update).map(|hang| format!("{}: {}", hang.verb, hang.limit)) {
            Some(hang) => Observation::fails(format!("{article} update of {name} {hang}")),
            // No replacement hangs, but the workload never reaches what its spec asks for.
            None if entry.goes_down() => Observation::fails(format!("{name} is left with no Ready replica")),
            None if placement.surplus > 0 => Observation::fails(format!("the scale-down of {name} stalls")),
            None => {
                Observation::new(true, format!("{article} update of {name} completes{}", update.made_room.clause()))
            }
        },
    }
}

impl Expectation<PlacementWhatIf, Scheduling> for UpdateCompletes {
    /// It is about pasted Deployments, other workloads that run or whose change is refused, and any that it names.
    fn observe<'e>(&self, section: &'e [Scheduling]) -> Vec<(&'e Scheduling, Observation)> {
        let is_meant = |entry: &Scheduling| match &*entry.kind {
            _ if entry.refused_change.is_some() => true,
            "Deployment" if !entry.is_from_pods => true,
            "Deployment" | "StatefulSet" | "DaemonSet" | "Cluster" => {
                self.0.scope.name.is_some() || entry.update.is_some()
            }
            _ => false,
        };
        self.0.observe(section, &[Topic::Update], is_meant, update)
    }

    fn ask(&self, what_if: &mut PlacementWhatIf) -> bool {
        what_if.asked.push((PlacementQuestion::Update, self.0.scope.clone()));
        what_if.is_guarded = true;
        true
    }
}

impl fmt::Display for UpdateCompletes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.named() {
            name if name.is_empty() => write!(f, "every update completes"),
            name => write!(f, "an update{name} completes"),
        }
    }
}
