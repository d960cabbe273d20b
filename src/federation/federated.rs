//! One workload, and the member clusters that get it.

use std::sync::Arc;

use indexmap::IndexSet;

use super::annotation::{self, ANNOTATION, read_targets, write_targets};
use super::report::Federation;
use super::what_if::FederationWhatIf;
use crate::answer::Verdict;
use crate::base::source::{Identity, Located, Site};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::names::is_object_name;
use crate::manifest::{Field, parse_json};

/// How many unknown names of one list get a finding.
const NAMED_MISSES: usize = 10;

type Names<'a> = IndexSet<&'a str>;

/// A Deployment or ReplicaSet.
#[derive(Debug)]
pub struct Federated {
    pub id: Arc<Identity>,
    pub annotation: Option<Located<String>>,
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

    pub fn entry(&self, what_if: &FederationWhatIf, findings: &mut Findings) -> Federation {
        let written = what_if.set_targets.as_ref();
        let read = self.targets(written);
        let targets = read.as_ref().map(|read| read.value.clone().unwrap_or_default());
        let listed: Names = targets.iter().flatten().map(String::as_str).collect();
        let known: Option<Names> =
            what_if.clusters.as_ref().map(|names| names.value.iter().map(String::as_str).collect());
        let members: Vec<String> = known.as_ref().unwrap_or(&listed).iter().map(|&name| name.to_owned()).collect();
        let (selected, excluded): (Vec<_>, Vec<_>) =
            members.iter().cloned().partition(|name| targets.is_none() || listed.contains(name.as_str()));
        let summary = match &read {
            None => "Without the annotation, every member cluster gets it.".to_owned(),
            Some(Located { value: Err(problem), site }) => {
                let message = format!("Federation cannot read this list. {problem} The object stops syncing.");
                findings.add(Code::TargetsUnreadable, site, message);
                "The annotation cannot be read, so it stops syncing to all clusters.".to_owned()
            }
            Some(Located { site, .. }) => {
                let annotation = if written.is_some() { None } else { self.annotation.as_ref() };
                self.check(site, &listed, known.as_ref(), annotation.map(|text| text.value.as_str()), findings);
                summary(&self.id.name, &selected)
            }
        };
        let emptied = (!selected.is_empty() && !excluded.is_empty())
            .then(|| format!("Any copy in {} is scaled to 0.", named(&excluded)));
        Federation {
            kind: self.id.kind.clone(),
            namespace: self.id.namespace.clone(),
            name: self.id.name.clone(),
            annotation: written.map(|names| write_targets(&names.value)),
            members,
            location: self.annotation.as_ref().map_or_else(|| self.id.locate(), |text| text.site.locate()),
            targets,
            unreadable: read.as_ref().is_some_and(|read| read.value.is_err()),
            selected,
            excluded,
            summary,
            verdict: Verdict::default(),
            as_simulated: None,
            details: Vec::from_iter(emptied),
            unchecked: Vec::new(),
        }
    }

    /// `text` is the annotation, if the list comes from it.
    fn check(&self, site: &Site, listed: &Names, members: Option<&Names>, text: Option<&str>, findings: &mut Findings) {
        if listed.is_empty() {
            let cause = text.and_then(stray_key).unwrap_or_default();
            let message = format!("{cause}An empty list selects no cluster, and scales every copy to 0.");
            findings.add(Code::TargetsEmpty, site, message);
        }
        // Without the members, only a name that no cluster can have is sure to miss.
        let misses = |name: &str| members.map_or(!is_object_name(name), |members| !members.contains(name));
        for name in listed.iter().filter(|name| misses(name)).take(NAMED_MISSES) {
            let hint = words::suggestion(name.trim(), members.iter().flat_map(|known| known.iter().copied()));
            let message = format!("No member cluster is called {}.{hint}", words::code(name));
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

fn summary(workload: &str, selected: &[String]) -> String {
    let workload = words::code(workload);
    match selected {
        [] => format!("No cluster gets {workload}, and every existing copy is scaled to 0."),
        _ => format!("{workload} runs only in {}.", named(selected)),
    }
}

fn named(clusters: &[String]) -> String {
    words::and(clusters.iter().map(|name| words::code(name)))
}
