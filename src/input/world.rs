//! What the cluster would hold after all files were applied.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use jiff::Timestamp;
use rustc_hash::FxHashSet;

use super::applying::{self, Applied};
use super::file::File;
use super::namesakes::Namesakes;
use super::object::Object;
use super::revision::Revisions;
use super::size::InputSize;
use super::{gaps, namespace};
use crate::answer::Run;
use crate::apply::ObjectChange;
use crate::base::source::{Identity, ObjectKey};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kinds::NOT_SIMULATED;
use crate::report::{ObjectRef, Unsimulated};
use crate::simulate::Gap;
use crate::store::Store;

#[derive(Default)]
pub struct World {
    pub files: Vec<File>,
    pub store: Store,
    /// Those of reading and of applying.
    pub findings: Findings,
    pub gaps: Vec<Gap>,
    /// That of the manifests that name none, if the shell or a Scenario gives one.
    pub namespace: Option<String>,
    /// The shell's, which wins.
    given_namespace: Option<String>,
    is_too_large: bool,
    revisions: Revisions,
    applied: Applied,
    replaced: FxHashSet<ObjectKey>,
}

impl World {
    pub fn new(files: &[File], namespace: Option<&str>) -> Self {
        let mut world = Self { given_namespace: namespace.map(str::to_owned), ..Self::default() };
        world.set_files(files);
        world
    }

    pub fn at(mut self, clock: Option<Timestamp>) -> Self {
        self.store.set_clock(clock);
        self
    }

    /// Whether it is made of just these, as they were read.
    pub fn has_files(&self, files: &[File]) -> bool {
        let identity = |file: &File| Arc::as_ptr(&file.source);
        self.files.iter().map(identity).eq(files.iter().map(identity))
    }

    /// Indexes over objects that stay the same are kept, and so are the merges of such objects.
    pub fn set_files(&mut self, files: &[File]) {
        if self.has_files(files) {
            return;
        }
        let Self { mut store, given_namespace, revisions, .. } = std::mem::take(self);
        store.clear();
        *self = Self { files: files.to_vec(), store, given_namespace, ..Self::default() };

        let mut size = InputSize::default();
        if let Some(error) = files.iter().find_map(|file| size.add(file)) {
            self.gaps.extend(Gap::of(&error).map(Gap::everywhere));
            self.findings.push(error);
            self.is_too_large = true;
        }
        self.apply(if self.is_too_large { &[] } else { files }, &revisions);
    }

    fn apply(&mut self, files: &[File], earlier: &Revisions) {
        let objects = files.iter().flat_map(|file| file.objects.iter()).collect_vec();
        let mut findings = Findings::default();
        self.namespace = self.given_namespace.clone().or_else(|| namespace::of_scenarios(&objects, &mut findings));
        let namesakes = Namesakes::new(&objects, self.namespace.as_deref(), earlier);
        for file in files {
            self.store.add(&file.table);
            add_findings_of(file, &namesakes.revisions, &mut findings);
        }
        for pair in &namesakes.replaced {
            let [earlier, later] = pair.map(|object| &namesakes.revisions.current(object).id);
            self.replaced.insert(earlier.key());
            findings.add(Code::ReplacedObject, &later.site(), replacement(earlier, later));
        }
        if self.namespace.is_none() {
            namespace::warn_if_forgotten(&namesakes, &mut findings);
        }
        namespace::warn_if_absent(&namesakes, &mut findings);
        self.applied = applying::apply(&namesakes, &mut self.store, &mut findings);
        self.gaps.extend(gaps::of_reading(&findings, &namesakes.slots));
        self.revisions = namesakes.revisions;
        self.findings.extend(&findings);
    }

    /// The objects as they are written, with the Scenarios.
    pub fn written(&self) -> impl Iterator<Item = &Object> + Clone {
        let files = if self.is_too_large { &[] } else { &self.files[..] };
        files.iter().flat_map(|file| file.objects.iter())
    }

    fn listed(&self) -> impl Iterator<Item = &Object> + Clone {
        self.written().filter(|object| object.is_listed()).map(|object| self.revisions.current(object))
    }

    /// Each live object with the manifest that is meant for it, as they are written.
    pub fn pairs(&self) -> Vec<[&Object; 2]> {
        let namesakes = Namesakes::new(&self.written().collect_vec(), self.namespace.as_deref(), &self.revisions);
        let pair = |&(manifest, place): &(_, usize)| {
            let slot = &namesakes.slots[place];
            Some([slot.live?, slot.manifest.unwrap_or(manifest)])
        };
        namesakes.manifests.iter().unique_by(|(_, place)| place).filter_map(pair).collect()
    }

    pub fn changes(&self) -> &[ObjectChange] {
        &self.applied.changes
    }

    /// Of everything but the Scenarios. An object whose file is read again, or that moves to another namespace, has a new one.
    pub fn identities(&self) -> impl Iterator<Item = &Arc<Identity>> + Clone {
        self.listed().map(|object| &object.id)
    }

    pub fn has_exactly(&self, identities: &[Arc<Identity>]) -> bool {
        self.identities().map(Arc::as_ptr).eq(identities.iter().map(Arc::as_ptr))
    }

    pub fn objects(&self) -> Vec<ObjectRef> {
        self.listed().map(|object| ObjectRef::new(&object.id)).collect()
    }

    /// The objects that `run` did not use.
    pub fn unsimulated(&self, run: &Run) -> Vec<Unsimulated> {
        let mut groups: IndexMap<[&str; 2], Unsimulated> = IndexMap::new();
        for object in self
            .listed()
            .filter(|object| !run.used(&object.id) && !self.applied.applied_onto.contains(&object.id.key()))
        {
            let id = &object.id;
            let reason = match object.kind {
                _ if object.is_refused || self.applied.refused.contains(&id.key()) => "It has an error.",
                _ if self.replaced.contains(&id.key()) => "A later one of the same name replaces it.",
                Some(kind) => kind.if_unused,
                None => NOT_SIMULATED,
            };
            let group = groups.entry([&id.kind, reason]).or_insert_with(|| Unsimulated {
                kind: id.kind.clone(),
                reason: reason.to_owned(),
                objects: Vec::new(),
                location: id.locate(),
            });
            group.objects.push(ObjectRef::new(id));
        }
        groups.into_values().collect()
    }
}

/// Those of reading a file, with each manifest as it is applied.
fn add_findings_of(file: &File, revisions: &Revisions, findings: &mut Findings) {
    let manifests = file.objects.iter().filter(|object| !object.id.is_live());
    if manifests.clone().all(|manifest| revisions.of(manifest).is_none()) {
        return findings.extend(&file.findings);
    }
    findings.extend(&file.settled_findings);
    for manifest in manifests {
        match revisions.of(manifest) {
            Some(revision) => findings.extend(&revision.findings),
            None => findings.extend(&manifest.findings()),
        }
    }
}

fn replacement(earlier: &Identity, later: &Identity) -> String {
    let place = earlier.locate();
    let file =
        if place.file == later.source.name { String::new() } else { format!(" of {}", words::code(&place.file)) };
    let (kind, line) = (&later.kind, place.line);
    if later.name.is_empty() {
        format!("This replaces the {kind} on line {line}{file}, because neither has a `metadata.name`.")
    } else {
        format!("This replaces the {kind} of the same name on line {line}{file}.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::workload::Workload;

    fn deployment(metadata: &str, spec: &str, args: &str) -> File {
        let pod = format!(
            "{{metadata: {{labels: {{a: b}}}}, spec: {{containers: [{{name: a, image: a, args: [{args}]}}]}}}}"
        );
        File::read(
            "",
            format!(
                "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: a, {metadata}}}, spec: {{template: {pod}, {spec}}}}}"
            ),
        )
    }

    fn world(spec: &str, args: &str) -> World {
        let live = deployment("uid: u1", "replicas: 2, selector: {matchLabels: {a: b}}", "x");
        World::new(&[deployment("", spec, args), live], None).at(Some(Timestamp::UNIX_EPOCH))
    }

    fn only(store: &Store) -> &Workload {
        store.all::<Workload>().into_iter().exactly_one().unwrap()
    }

    #[test]
    fn the_store_has_the_cluster_after_and_before() {
        let World { store, .. } = world("replicas: 3", "x");
        let (after, before) = (only(&store), store.before().unwrap());
        assert_eq!((after.replicas.value, only(before).replicas.value, before.clock), (3, 2, store.clock));
        assert!(!after.id().is_live() && store.uid(after.id()) == "u1" && !store.changes_template(after.id()));
        assert!(store.live::<Workload>(after.id()).is_some());

        let World { store, .. } = world("", "z");
        assert!(store.changes_template(only(&store).id()));
        assert!(world("", "x").store.before().is_none());
    }

    #[test]
    fn a_refused_change_leaves_the_live_object() {
        let World { store, gaps, .. } = world("selector: {matchExpressions: [{key: a, operator: Exists}]}", "x");
        assert_eq!(store.refused_change(only(&store).id()).unwrap().value, "`selector` may not change");
        assert!(store.before().is_none() && gaps.is_empty());
    }
}
