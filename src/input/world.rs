//! What the cluster would hold after all files were applied.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::File;
use super::gaps;
use super::object::Object;
use super::size::InputSize;
use crate::answer::Run;
use crate::base::source::{Identity, ObjectKey};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kinds::NOT_SIMULATED;
use crate::kube::workload::BoundPod;
use crate::limits;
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
    is_too_large: bool,
    replaced: FxHashSet<ObjectKey>,
    /// The exported objects that a manifest changes.
    applied_onto: FxHashSet<ObjectKey>,
}

impl World {
    pub fn new(files: &[File]) -> Self {
        let mut world = Self::default();
        world.set_files(files);
        world
    }

    pub fn at(mut self, clock: Option<Timestamp>) -> Self {
        self.store.clock = clock;
        self
    }

    /// Indexes over objects that stay the same are kept.
    pub fn set_files(&mut self, files: &[File]) {
        let identity = |file: &File| Arc::as_ptr(&file.source);
        if self.files.iter().map(identity).eq(files.iter().map(identity)) {
            return;
        }
        let mut store = std::mem::take(&mut self.store);
        store.clear();
        *self = Self { files: files.to_vec(), store, ..Self::default() };

        let mut size = InputSize::default();
        if let Some(error) = files.iter().find_map(|file| size.add(file)) {
            self.gaps.extend(Gap::of(&error).map(Gap::everywhere));
            self.findings.push(error);
            self.is_too_large = true;
            return;
        }
        for file in files {
            self.findings.extend(&file.findings);
        }
        let objects = self.apply(files);
        for object in &objects {
            self.store.add(&object.parts);
        }
        self.gaps.extend(gaps::of_reading(&self.findings, &objects));
        let mut running = self.store.in_order().filter_map(|part| part.downcast_ref::<BoundPod>());
        let owned = running.find(|bound| bound.owner.is_some());
        self.gaps.extend(owned.map(|bound| Gap::owners(&bound.pod.id)));
    }

    /// The objects in input order, each later one in the place of an earlier one that it replaces.
    fn apply<'a>(&mut self, files: &'a [File]) -> Vec<&'a Object> {
        let mut places: FxHashMap<[&str; 3], usize> = FxHashMap::default();
        places.reserve(files.iter().map(|file| file.objects.len()).sum());
        let mut objects: Vec<&Object> = Vec::new();
        for object in files.iter().flat_map(|file| file.objects.iter()) {
            let id = &object.id;
            let mut place = objects.len();
            if object.replaces_namesake {
                place = *places.entry([&id.kind, &id.namespace, &id.name]).or_insert(place);
            }
            match objects.get_mut(place) {
                Some(slot) => self.replace(std::mem::replace(slot, object), id),
                None => objects.push(object),
            }
        }
        objects
    }

    fn replace(&mut self, Object { id: earlier, parts, .. }: &Object, later: &Arc<Identity>) {
        self.store.replace(earlier, parts, later);
        if earlier.uid.is_empty() && !later.uid.is_empty() && self.gaps.len() < limits::FINDINGS_PER_CODE {
            self.gaps.push(Gap::overridden(earlier));
        }
        self.replaced.insert(earlier.key());
        // A manifest after its own export is how a change is tried.
        if !earlier.uid.is_empty() && later.uid.is_empty() {
            self.applied_onto.insert(earlier.key());
            return;
        }
        let place = earlier.locate();
        let file =
            if place.file == later.source.name { String::new() } else { format!(" of {}", words::code(&place.file)) };
        let (kind, line) = (&later.kind, place.line);
        let message = if later.name.is_empty() {
            format!("This replaces the {kind} on line {line}{file}, because neither has a `metadata.name`.")
        } else {
            format!("This replaces the {kind} of the same name on line {line}{file}.")
        };
        self.findings.add(Code::ReplacedObject, &later.site(), message);
    }

    fn manifests(&self) -> impl Iterator<Item = &Object> + Clone {
        let files = if self.is_too_large { &[] } else { &self.files[..] };
        files.iter().flat_map(|file| file.objects.iter()).filter(|object| object.is_manifest())
    }

    /// Of everything but the Scenarios. An object that is read again has a new one.
    pub fn identities(&self) -> impl Iterator<Item = &Arc<Identity>> + Clone {
        self.manifests().map(|object| &object.id)
    }

    pub fn has_exactly(&self, identities: &[Arc<Identity>]) -> bool {
        self.identities().map(Arc::as_ptr).eq(identities.iter().map(Arc::as_ptr))
    }

    pub fn objects(&self) -> Vec<ObjectRef> {
        self.manifests().map(|object| ObjectRef::new(&object.id)).collect()
    }

    /// The objects that `run` did not use.
    pub fn unsimulated(&self, run: &Run) -> Vec<Unsimulated> {
        let mut groups: IndexMap<[&str; 2], Unsimulated> = IndexMap::new();
        for object in
            self.manifests().filter(|object| !run.used(&object.id) && !self.applied_onto.contains(&object.id.key()))
        {
            let id = &object.id;
            let reason = match object.kind {
                _ if object.is_refused => "It has an error.",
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
