//! What a Scenario may expect of a workload.

use std::fmt;

use itertools::Itertools;

use super::report::Scheduling;
use crate::base::words;
use crate::feature::{Expectation, Form, Observation, Scope};
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const NAME: Prop = optional("name", &Shape::Text).about("Only the workload of this name.");
const COMPONENT: Prop = optional("component", &Shape::Text).about("Only this component of a KubeBlocks Cluster.");

pub const FORMS: &[Form<Scheduling>] = &[Form {
    field: optional("allReplicasFit", &Shape::Object(Keys::Closed, &[NAME, COMPONENT, Scope::NAMESPACE]))
        .about("Every replica finds a node."),
    read: |field| {
        let component = field.get(COMPONENT.key).if_set(Field::string);
        Ok(Box::new(AllReplicasFit { scope: Scope::read(field, NAME), component }))
    },
}];

#[derive(Debug)]
struct AllReplicasFit {
    scope: Scope,
    component: Option<String>,
}

impl Expectation<Scheduling> for AllReplicasFit {
    fn observe(&self, entry: &Scheduling) -> Option<Observation> {
        let is_its_component = self.component.is_none() || self.component == entry.component;
        if !(is_its_component && self.scope.admits(&entry.namespace, &entry.name)) {
            return None;
        }
        let name = entry.full_name();
        let fitting = entry.placement.as_ref().map(|placement| placement.schedulable);
        let actual = match fitting {
            _ if entry.is_rejected() => format!("KubeBlocks creates no pods for {name}"),
            Some(fitting) => format!("{fitting} of {} of {name} fit", words::count(entry.replicas, "replica")),
            None if entry.refused => format!("the pods of {name} are refused"),
            None => format!("{name} is not placed on any Nodes"),
        };
        Some(Observation { holds: fitting == Some(entry.replicas) && !entry.is_rejected(), actual })
    }
}

impl fmt::Display for AllReplicasFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.scope.name, &self.component) {
            (None, None) => write!(f, "all replicas fit"),
            (name, component) => write!(f, "all replicas of {} fit", name.iter().chain(component).join("/")),
        }
    }
}
