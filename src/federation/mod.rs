//! Federation v1: the member clusters to which a federated HorizontalPodAutoscaler confines a workload.

mod annotation;

use std::sync::Arc;

pub use annotation::{ANNOTATION, read_targets, write_targets};

use crate::base::source::{Identity, Located, Site};
use crate::base::{Location, Numbering, apply, reported, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::names::is_object_name;
use crate::limits;
use crate::manifest::{Field, Keys, Shape, optional, parse_json};

/// How many unknown names of one list get a finding.
const NAMED_MISSES: usize = 10;

/// Which member clusters get one Deployment or ReplicaSet.
#[apply(reported)]
pub struct Federation {
    /// The object's kind.
    pub kind: String,
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// The names in the annotation, as read. None only if there is no annotation.
    pub targets: Option<Vec<String>>,
    /// The members that get the object.
    pub selected: Vec<String>,
    /// The other members.
    pub excluded: Vec<String>,
    /// The text that the Scenario's `setTargets` writes.
    pub annotation: Option<String>,
    /// All members, in order: the Scenario's, or else the distinct targets.
    pub members: Vec<String>,
    /// The answer, in one sentence.
    pub summary: String,
    /// The annotation, or else the object's name.
    pub location: Location,
}

/// A Scenario's `federation`.
#[derive(Clone, Debug)]
pub(crate) struct WhatIf {
    site: Site,
    clusters: Option<Vec<String>>,
    set_targets: Option<Located<Vec<String>>>,
}

impl WhatIf {
    pub const SHAPE: Shape =
        Shape::Object(Keys::Closed, &[optional("clusters", &Shape::Set), optional("setTargets", &Shape::TEXTS)]);

    pub fn read(field: &Field, findings: &mut Findings) -> Option<Self> {
        let mut names = |key| {
            let list = field.get(key);
            let names: Vec<String> = list.items().filter_map(|item| item.text().map(str::to_owned)).collect();
            if names.len() > limits::CLUSTERS {
                let message = format!("{} is past its limit of {}. It is left out.", list.label(), limits::CLUSTERS);
                findings.add(Code::Limit, &list.site(), message);
                return None;
            }
            (list.is_empty_list() || !names.is_empty()).then(|| list.locate(names))
        };
        field.if_set(|field| Self {
            site: field.site(),
            clusters: names("clusters").map(|names| names.value),
            set_targets: names("setTargets"),
        })
    }
}

/// A Deployment or ReplicaSet.
#[derive(Debug)]
pub(crate) struct Federated {
    id: Arc<Identity>,
    annotation: Option<Located<String>>,
    replicas: Option<Site>,
}

impl Federated {
    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        let spec = root.get("spec");
        let misplaced = annotation_of(&spec.get("template"));
        if misplaced.is_set() {
            findings.add(Code::TargetsOnTemplate, &misplaced.site(), "On the pod template this list has no effect.");
        }
        Self {
            id: root.owner.clone(),
            annotation: annotation_of(root).if_set(|field| field.locate(field.string())),
            replicas: spec.get("replicas").if_set(Field::site),
        }
    }

    /// The list in force, or why there is none. `setTargets` replaces the old value without reading it.
    fn targets(&self, written: Option<&Located<Vec<String>>>) -> Option<Located<Result<Vec<String>, String>>> {
        match (written, &self.annotation) {
            (Some(names), _) => Some(Located { value: Ok(names.value.clone()), site: names.site.clone() }),
            (None, Some(text)) => Some(Located { value: read_targets(&text.value), site: text.site.clone() }),
            (None, None) => None,
        }
    }

    fn entry(&self, what_if: Option<&WhatIf>, findings: &mut Findings) -> Federation {
        let written = what_if.and_then(|what_if| what_if.set_targets.as_ref());
        let clusters = what_if.and_then(|what_if| what_if.clusters.as_deref());
        let read = self.targets(written);
        let targets = read.as_ref().map(|read| read.value.clone().unwrap_or_default());
        let listed = Numbering::of(targets.iter().flatten().map(String::as_str));
        let members = clusters.map_or(listed.clone(), |names| Numbering::of(names.iter().map(String::as_str)));
        let members_where = |wanted: &dyn Fn(bool) -> bool| -> Vec<String> {
            let is_selected = |name: &str| targets.is_none() || listed.get(name).is_some();
            members.names.iter().filter(|name| wanted(is_selected(name))).map(|&name| name.to_owned()).collect()
        };
        let (selected, excluded) = (members_where(&|is| is), members_where(&|is| !is));
        let summary = match &read {
            None => "Without the annotation, every member cluster gets it.".to_owned(),
            Some(Located { value: Err(problem), site }) => {
                let message = format!("Federation cannot read this list. {problem} The object stops syncing.");
                findings.add(Code::TargetsUnreadable, site, message);
                "The annotation cannot be read, so it stops syncing to all clusters.".to_owned()
            }
            Some(Located { site, .. }) => {
                self.check(site, &listed, clusters.map(|_| &members), written.is_some(), findings);
                summary(&selected, &excluded)
            }
        };
        Federation {
            kind: self.id.kind.clone(),
            namespace: self.id.namespace.clone(),
            name: self.id.name.clone(),
            annotation: written.map(|names| write_targets(&names.value)),
            members: members_where(&|_| true),
            location: self.annotation.as_ref().map_or_else(|| self.id.locate(), |text| text.site.locate()),
            targets,
            selected,
            excluded,
            summary,
        }
    }

    fn check(
        &self,
        site: &Site,
        listed: &Numbering,
        members: Option<&Numbering>,
        is_new: bool,
        findings: &mut Findings,
    ) {
        if listed.names.is_empty() {
            let text = self.annotation.as_ref().filter(|_| !is_new);
            let cause = text.and_then(|text| stray_key(&text.value)).unwrap_or_default();
            let message = format!("{cause}An empty list selects no cluster, and scales every copy to 0.");
            findings.add(Code::TargetsEmpty, site, message);
        }
        // Without the members, only a name that no cluster can have is sure to miss.
        let misses = |name: &&&str| members.map_or(!is_object_name(name), |members| members.get(name).is_none());
        for name in listed.names.iter().filter(misses).take(NAMED_MISSES) {
            let hint = words::suggestion(name.trim(), members.iter().flat_map(|known| known.names.iter().copied()));
            let message = format!("{} matches no member cluster.{hint}", words::code(name));
            findings.add(Code::TargetUnknown, site, message);
        }
        if let Some(replicas) = &self.replicas {
            let message = "With a target list, `replicas` does nothing: each listed cluster keeps its own count.";
            findings.add(Code::ReplicasIgnored, replicas, message);
        }
    }
}

fn annotation_of<'a>(holder: &Field<'a>) -> Field<'a> {
    holder.get("metadata").get("annotations").get(ANNOTATION)
}

/// A key that Federation passes over, as a sentence.
fn stray_key(text: &str) -> Option<String> {
    let root = parse_json(text).ok()?;
    let entry = root.entries().iter().find(|entry| !entry.key.eq_ignore_ascii_case(annotation::KEY))?;
    Some(format!("Federation reads `{}`, not {}. ", annotation::KEY, words::code(&entry.key)))
}

fn summary(selected: &[String], excluded: &[String]) -> String {
    let named = |names: &[String]| words::and(names.iter().map(|name| words::code(name)));
    match (selected, excluded) {
        ([], _) => "No cluster gets it, and every existing copy is scaled to 0.".to_owned(),
        (_, []) => format!("It is confined to {}.", named(selected)),
        _ => format!("It is confined to {}; any copy in {} is scaled to 0.", named(selected), named(excluded)),
    }
}

pub(crate) fn simulate(objects: &[&Federated], what_if: Option<&WhatIf>, findings: &mut Findings) -> Vec<Federation> {
    if let (Some(what_if), []) = (what_if, objects) {
        findings.add(Code::UnusedWhatIf, &what_if.site, "The input has no Deployment or ReplicaSet to federate.");
    }
    let shown = objects.iter().filter(|object| what_if.is_some() || object.annotation.is_some());
    shown.map(|object| object.entry(what_if, findings)).collect()
}
