//! The typed objects of an input, and the indexes over them.

use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::source::{Identity, Located, ObjectKey};

/// What some feature takes from an object. The bounds are those that a `File` promises.
pub trait Part: Any + Debug + Send + Sync + RefUnwindSafe {}
impl<T: Any + Debug + Send + Sync + RefUnwindSafe> Part for T {}

/// The parts of one object.
#[derive(Clone, Debug, Default)]
pub struct Parts(Vec<Arc<dyn Part>>);

impl Parts {
    pub fn add(&mut self, part: impl Part) {
        // Most objects have one part, and an export has many objects.
        self.0.reserve_exact(1);
        self.0.push(Arc::new(part));
    }

    pub fn get<T: Part>(&self) -> Option<&T> {
        self.0.iter().find_map(|part| (&**part as &dyn Any).downcast_ref())
    }
}

/// The exported object that a manifest is applied onto.
pub struct LiveObject {
    pub id: Arc<Identity>,
    pub parts: Parts,
    pub effects: ApplyEffects,
}

/// What a manifest does to its live object that the parts of the two do not show.
#[derive(Clone, Default)]
pub struct ApplyEffects {
    /// In any field of `spec.template`, read or not.
    pub changes_template: bool,
    /// In a label or an annotation that a sidecar's webhook goes by.
    pub changes_injection: bool,
    /// The paths of omitted fields that are kept, though the tool that applies it may remove them.
    pub kept_without_record: Vec<String>,
}

/// Look-up tables over all parts of one type. They are built once, and kept for as long as those parts stay the same.
pub trait Index: Any + Send + Sync {
    type Of: Part;

    fn new(parts: Vec<Arc<Self::Of>>) -> Self;

    fn parts(&self) -> &[Arc<Self::Of>];
}

/// How far a long piece of work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Such as "Draining nodes".
    pub task: &'static str,
    /// How many of its steps are done.
    pub done: usize,
    /// How many it has at most.
    pub total: usize,
}

#[derive(Default)]
pub struct Store {
    pub on_progress: Option<fn(Progress)>,
    /// Whether the shell asks for what takes seconds by itself, and so wants the Report without that.
    pub defers_long_work: bool,
    /// The time that the shell has passed in.
    pub clock: Option<Timestamp>,
    /// In input order.
    parts: Vec<Arc<dyn Part>>,
    /// By the manifest.
    live: FxHashMap<ObjectKey, LiveObject>,
    changed: FxHashSet<ObjectKey>,
    /// By the live object.
    refused_changes: FxHashMap<ObjectKey, Located<String>>,
    before: Option<Box<Store>>,
    indexes: Mutex<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Store {
    /// Drops the objects, and keeps the indexes in case the next ones are the same.
    pub fn clear(&mut self) {
        self.parts.clear();
        self.refused_changes.clear();
        self.live.clear();
        self.changed.clear();
    }

    pub fn add(&mut self, parts: &Parts) {
        self.parts.extend_from_slice(&parts.0);
    }

    pub fn set_clock(&mut self, clock: Option<Timestamp>) {
        self.clock = clock;
        if let Some(before) = &mut self.before {
            before.clock = clock;
        }
    }

    pub fn apply_onto(&mut self, manifest: &Identity, live: LiveObject) {
        self.live.insert(manifest.key(), live);
    }

    pub fn mark_changed(&mut self, manifest: &Identity) {
        self.changed.insert(manifest.key());
    }

    pub fn refuse_change(&mut self, live: &Identity, reason: Located<String>) {
        self.refused_changes.insert(live.key(), reason);
    }

    /// The parts are shared, and indexes are built only when they are asked for.
    pub fn set_before<'p>(&mut self, objects: Option<impl Iterator<Item = &'p Parts>>) {
        let mut before = self.before.take().unwrap_or_default();
        let Some(objects) = objects else { return };
        before.clear();
        before.clock = self.clock;
        for parts in objects {
            before.add(parts);
        }
        self.before = Some(before);
    }

    /// A manifest keeps the uid of its live object, and so stays the owner of what that one owns.
    pub fn uid<'a>(&'a self, id: &'a Identity) -> &'a str {
        self.live.get(&id.key()).map_or(&id.uid, |live| &live.id.uid)
    }

    /// What the cluster has now, where `manifest` is applied onto an exported object.
    pub fn live<T: Part>(&self, manifest: &Identity) -> Option<&T> {
        self.live.get(&manifest.key())?.parts.get()
    }

    /// The `part` of the object `id` as the cluster has it now. None for a manifest that has no exported object.
    pub fn as_exported<'a, T: Part>(&'a self, part: &'a T, id: &Identity) -> Option<&'a T> {
        if id.is_live() { Some(part) } else { self.live(id) }
    }

    /// Whether it is a manifest that creates or changes an object of an export.
    pub fn is_changed(&self, id: &Identity) -> bool {
        self.changed.contains(&id.key())
    }

    /// None unless `manifest` is applied onto an exported object.
    pub fn apply_effects(&self, manifest: &Identity) -> Option<&ApplyEffects> {
        self.live.get(&manifest.key()).map(|live| &live.effects)
    }

    pub fn changes_template(&self, manifest: &Identity) -> bool {
        self.apply_effects(manifest).is_some_and(|effects| effects.changes_template)
    }

    /// Why the API server refuses the manifest for this live object, as a clause, and where the manifest has that.
    pub fn refused_change(&self, live: &Identity) -> Option<&Located<String>> {
        self.refused_changes.get(&live.key())
    }

    /// The cluster before any manifest is applied. None if nothing is live, or no manifest creates or changes anything.
    pub fn before(&self) -> Option<&Self> {
        self.before.as_deref()
    }

    pub fn in_order(&self) -> impl Iterator<Item = &dyn Any> {
        self.parts.iter().map(|part| &**part as &dyn Any)
    }

    pub fn all<T: Part>(&self) -> Vec<&T> {
        self.in_order().filter_map(<dyn Any>::downcast_ref).collect()
    }

    pub fn index<I: Index>(&self) -> Arc<I> {
        let shared = |part: &Arc<dyn Part>| (part.clone() as Arc<dyn Any + Send + Sync>).downcast().ok();
        let parts: Vec<Arc<I::Of>> = self.parts.iter().filter_map(shared).collect();
        let is_current = |index: &Arc<I>| index.parts().iter().map(Arc::as_ptr).eq(parts.iter().map(Arc::as_ptr));
        let mut indexes = self.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = indexes.remove(&TypeId::of::<I>()).and_then(|index| index.downcast().ok());
        let index = kept.filter(is_current).unwrap_or_else(|| Arc::new(I::new(parts)));
        indexes.insert(TypeId::of::<I>(), index.clone());
        index
    }

    pub fn report_progress(&self, task: &'static str, done: usize, total: usize) {
        if let Some(report) = self.on_progress {
            report(Progress { task, done, total });
        }
    }
}
