//! Federation v1: the member clusters to which a federated HorizontalPodAutoscaler confines a workload.

mod annotation;
pub(crate) mod controls;
mod federated;
mod present;
mod report;
mod what_if;

pub use annotation::{ANNOTATION, read_targets, write_targets};
pub use report::Federation;

use crate::answer::{Facts, Feature, Form, Outline, Run};
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Document, Field, Prop, Shape, optional};
use crate::store::{Parts, Store};
use federated::Federated;
use what_if::FederationWhatIf;

pub(crate) const TARGETS: Prop = optional(ANNOTATION, &Shape::Text)
    .about("The only member clusters that get this workload, as `'{\"Names\":[\"us\"]}'`.");

/// Reads a Deployment or a ReplicaSet.
pub(crate) fn read(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    parts.add(Federated::read(&document.root, findings));
}

impl Feature for Federation {
    const KINDS: &[&str] = &["Deployment", "ReplicaSet"];
    const FIELDS: &[Prop] = &[what_if::FIELD];
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = &[];

    type WhatIf = FederationWhatIf;

    fn read_what_if(spec: &Field) -> FederationWhatIf {
        FederationWhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &FederationWhatIf, run: &mut Run) -> Vec<Self> {
        let mut objects = store.all::<Federated>();
        match &what_if.site {
            None => objects.retain(|object| object.annotation.is_some()),
            Some(site) if objects.is_empty() => {
                run.findings.add(Code::UnusedWhatIf, site, "The input has no Deployment or ReplicaSet to federate.");
            }
            Some(_) => {}
        }
        run.uses(objects.iter().map(|object| &*object.id));
        objects.iter().map(|object| object.entry(what_if, &mut run.findings)).collect()
    }

    fn reads(&self, _: &str, _: bool) -> bool {
        false
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        for federation in section {
            present::outline(federation, outline);
        }
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}
