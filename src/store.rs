//! The typed objects of an input, and the indexes over them.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::rc::Rc;
use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::FxHashMap;

use crate::base::source::{Identity, ObjectKey};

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
}

/// Look-up tables over all parts of one type. They are built once, and kept for as long as those parts stay the same.
pub trait Index: Any {
    type Of: Part;

    fn new(parts: Vec<Arc<Self::Of>>) -> Self;

    fn parts(&self) -> &[Arc<Self::Of>];
}

#[derive(Default)]
pub struct Store {
    /// The time that the shell has passed in.
    pub clock: Option<Timestamp>,
    /// In input order.
    parts: Vec<Arc<dyn Part>>,
    inherited_uids: FxHashMap<ObjectKey, String>,
    /// For a manifest, the parts of the exported object that it is applied onto.
    live: FxHashMap<ObjectKey, Parts>,
    indexes: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
}

impl Store {
    /// Drops the objects, and keeps the indexes in case the next ones are the same.
    pub fn clear(&mut self) {
        self.parts.clear();
        self.inherited_uids.clear();
        self.live.clear();
    }

    pub fn add(&mut self, parts: &Parts) {
        self.parts.extend_from_slice(&parts.0);
    }

    /// An object without a uid keeps that of the one that it replaces, and so stays the owner of what that one owned.
    pub fn replace(&mut self, earlier: &Identity, earlier_parts: &Parts, later: &Identity) {
        if later.uid.is_empty() {
            self.inherited_uids.insert(later.key(), self.uid(earlier).to_owned());
            let live =
                if earlier.uid.is_empty() { self.live.remove(&earlier.key()) } else { Some(earlier_parts.clone()) };
            self.live.extend(live.map(|parts| (later.key(), parts)));
        }
    }

    pub fn uid<'a>(&'a self, id: &'a Identity) -> &'a str {
        self.inherited_uids.get(&id.key()).unwrap_or(&id.uid)
    }

    /// What the cluster has now, where `manifest` takes the place of an exported object.
    pub fn live<T: Part>(&self, manifest: &Identity) -> Option<&T> {
        self.live.get(&manifest.key())?.0.iter().find_map(|part| (&**part as &dyn Any).downcast_ref())
    }

    pub fn in_order(&self) -> impl Iterator<Item = &dyn Any> {
        self.parts.iter().map(|part| &**part as &dyn Any)
    }

    pub fn all<T: Part>(&self) -> Vec<&T> {
        self.in_order().filter_map(<dyn Any>::downcast_ref).collect()
    }

    pub fn index<I: Index>(&self) -> Rc<I> {
        let shared = |part: &Arc<dyn Part>| (part.clone() as Arc<dyn Any + Send + Sync>).downcast().ok();
        let parts: Vec<Arc<I::Of>> = self.parts.iter().filter_map(shared).collect();
        let is_current = |index: &Rc<I>| index.parts().iter().map(Arc::as_ptr).eq(parts.iter().map(Arc::as_ptr));
        let kept = self.indexes.borrow_mut().remove(&TypeId::of::<I>()).and_then(|index| index.downcast().ok());
        let index = kept.filter(is_current).unwrap_or_else(|| Rc::new(I::new(parts)));
        self.indexes.borrow_mut().insert(TypeId::of::<I>(), index.clone());
        index
    }
}
