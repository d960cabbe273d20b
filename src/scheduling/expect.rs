//! What a Scenario may expect of a workload.

use std::fmt;

use itertools::Itertools;

use super::report::{LossOf, Placement, Scheduling};
use super::summary;
use super::what_if::{Question, WhatIf};
use crate::base::words;
use crate::feature::{Expectation, Form, Observation, Scope};
use crate::kube::node::HOSTNAME;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

const NAME: Prop = optional("name", &Shape::Text).about("Only the workload of this name.");
const COMPONENT: Prop = optional("component", &Shape::Text)
    .about("Only this component of a KubeBlocks Cluster, or each shard of this sharding.");
const OF: Prop = required("of", &Shape::OneOf(&["zone", "node"])).about("What is lost: any one zone, or any one node.");
const AT_LEAST: Prop =
    optional("atLeast", &Shape::COUNT32).about("How many must keep running. The default is a majority.");

pub const FORMS: &[Form<Scheduling>] = &[
    Form {
        field: optional("allReplicasFit", &Shape::Object(Keys::Closed, &[NAME, COMPONENT, Scope::NAMESPACE]))
            .about("Every replica finds a node, also after the loss that `nodes.lost` names."),
        read: |field| Ok(Box::new(AllReplicasFit(Subject::read(field)))),
    },
    Form {
        field: optional(
            "survivesLoss",
            &Shape::Object(Keys::Closed, &[OF, AT_LEAST, NAME, COMPONENT, Scope::NAMESPACE]),
        )
        .about("Enough replicas keep running, whichever zone or node is lost. Those that would move do not count."),
        read: |field| {
            let of = if field.get(OF.key).str() == "zone" { LossOf::Zone } else { LossOf::Node };
            Ok(Box::new(SurvivesLoss { subject: Subject::read(field), of, at_least: field.get(AT_LEAST.key).count() }))
        },
    },
    Form {
        field: optional("updateCompletes", &Shape::Object(Keys::Closed, &[NAME, Scope::NAMESPACE]))
            .about("A Deployment's rollout does not hang."),
        read: |field| Ok(Box::new(UpdateCompletes(Subject::read(field)))),
    },
];

/// The workloads that an expectation is about.
#[derive(Debug)]
struct Subject {
    scope: Scope,
    component: Option<String>,
}

impl Subject {
    fn read(field: &Field) -> Self {
        Self { scope: Scope::read(field, NAME), component: field.get(COMPONENT.key).if_set(Field::string) }
    }

    /// `judge` sees only a workload that is placed. What was not checked is added to its words, or overrules them.
    fn observe(&self, entry: &Scheduling, judge: impl FnOnce(&Placement, &str) -> Observation) -> Option<Observation> {
        let sharding = entry.kubeblocks.as_ref().and_then(|merge| merge.sharding.as_ref());
        let is_its_component =
            self.component.is_none() || [entry.component.as_ref(), sharding].contains(&self.component.as_ref());
        if !(is_its_component && self.scope.admits(&entry.namespace, &entry.name)) {
            return None;
        }
        let name = entry.full_name();
        let placement = match &entry.placement {
            _ if entry.is_rejected() => {
                return Some(Observation::fails(format!("KubeBlocks creates no pods for {name}")));
            }
            None if entry.refused => return Some(Observation::fails(format!("the pods of {name} are refused"))),
            None => return Some(Observation::fails(format!("{name} is not placed on any Nodes"))),
            Some(placement) => placement,
        };
        let seen = judge(placement, &name);
        Some(match placement.unchecked.iter().find(|one| one.is_decisive) {
            Some(doubt) if seen.holds => Observation::cannot_be_checked(&name, &doubt.text),
            _ => seen.with_unchecked(&placement.unchecked.iter().map(|doubt| &doubt.text).join("; ")),
        })
    }

    /// " of orders/mysql", or nothing.
    fn named(&self) -> String {
        let name = self.scope.name.iter().chain(&self.component).join("/");
        if name.is_empty() { name } else { format!(" of {name}") }
    }
}

fn fitting(entry: &Scheduling, placement: &Placement, name: &str) -> Observation {
    let running = entry.fitting().unwrap_or(0).min(placement.luck.as_ref().map_or(usize::MAX, |luck| luck.fewest));
    let renewed = if placement.waiting_after_renewal() > 0 { " with this template" } else { "" };
    let when = if placement.after_loss.is_some() { " after the loss" } else { "" };
    let luck = placement.luck.as_ref().map(|luck| format!(", in the worst of {} runs", luck.runs)).unwrap_or_default();
    let actual = format!(
        "{} of {} of {name} fit{renewed}{when}{luck}",
        words::number(running),
        words::count(entry.replicas, "replica")
    );
    Observation::new(running == entry.replicas, actual)
}

#[derive(Debug)]
struct AllReplicasFit(Subject);

impl Expectation<Scheduling> for AllReplicasFit {
    fn observe(&self, entry: &Scheduling) -> Option<Observation> {
        self.0.observe(entry, |placement, name| fitting(entry, placement, name))
    }
}

impl fmt::Display for AllReplicasFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "all replicas{} fit", self.0.named())
    }
}

#[derive(Debug)]
struct SurvivesLoss {
    subject: Subject,
    of: LossOf,
    at_least: Option<usize>,
}

impl Expectation<Scheduling> for SurvivesLoss {
    fn observe(&self, entry: &Scheduling) -> Option<Observation> {
        if entry.kind == "DaemonSet" || (entry.replicas == 0 && self.subject.scope.name.is_none()) {
            return None;
        }
        self.subject.observe(entry, |placement, name| {
            let needed = self.at_least.unwrap_or(entry.replicas / 2 + 1);
            let Some(survivors) = placement.survivors_of(self.of) else {
                return match entry.running() {
                    Some(0) => Observation::new(needed == 0, format!("no replica of {name} runs")),
                    _ => Observation::cannot_be_checked(name, "the zone of each node that has a replica"),
                };
            };
            if survivors.running >= needed && placement.waiting_after_renewal() > 0 {
                return Observation::cannot_be_checked(name, "where pods from this template would run");
            }
            let mut losses = placement.losses.iter().flatten();
            if survivors.running >= needed && losses.any(|loss| loss.of == self.of && loss.may_be_preempted) {
                return Observation::cannot_be_checked(
                    name,
                    "whether displaced pods of a higher priority would preempt it",
                );
            }
            let holds = survivors.running >= needed;
            let after = if placement.after_loss.is_some() { "on top of `nodes.lost`, " } else { "" };
            let replicas = words::count(entry.replicas, "replica");
            let is_unenforced = holds && needed > 0 && !is_kept_apart(entry, self.of);
            Observation::new(holds, format!("{after}{} of the {replicas} of {name}", summary::leaves(survivors)))
                .with_proviso(is_unenforced.then_some("though no required rule keeps them apart"))
        })
    }

    fn ask(&self, what_if: &mut WhatIf) -> bool {
        what_if.asked.push((Question::Losses, self.subject.scope.clone()));
        true
    }
}

/// Whether any required rule could keep its replicas on several nodes, or in several zones.
fn is_kept_apart(entry: &Scheduling, of: LossOf) -> bool {
    let terms = entry.affinity.pod_anti_affinity.iter().flat_map(|rules| &rules.required);
    let spreads = entry.topology_spread_constraints.iter().filter(|spread| spread.is_hard());
    let mut keys = terms.map(|term| &term.topology_key).chain(spreads.map(|spread| &spread.topology_key));
    keys.any(|key| of == LossOf::Node || key != HOSTNAME)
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
struct UpdateCompletes(Subject);

impl Expectation<Scheduling> for UpdateCompletes {
    fn observe(&self, entry: &Scheduling) -> Option<Observation> {
        if entry.kind != "Deployment" {
            return None;
        }
        self.0.observe(entry, |placement, name| match (&entry.update, fitting(entry, placement, name)) {
            (_, Observation { holds: false, actual, .. }) => Observation::fails(format!("only {actual}")),
            (None, _) => Observation::fails(format!("the update of {name} is past the limit on work")),
            (Some(update), _) => match (summary::hang(update), &update.unchecked) {
                (Some(hang), _) => Observation::fails(format!("an update of {name} {hang}")),
                (_, Some(doubt)) => Observation::cannot_be_checked(name, doubt),
                _ => Observation::new(true, format!("an update of {name} completes")),
            },
        })
    }

    fn ask(&self, what_if: &mut WhatIf) -> bool {
        what_if.asked.push((Question::Update, self.0.scope.clone()));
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
