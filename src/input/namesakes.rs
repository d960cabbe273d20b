//! Sorts the objects of an input into those that are one and the same in the cluster.

use rustc_hash::FxHashMap;

use super::object::Object;
use super::revision::Revisions;

/// What stands for one object of the cluster, as it is written.
#[derive(Default)]
pub struct NamesakeSlot<'f> {
    pub live: Option<&'f Object>,
    /// The last one without an error.
    pub manifest: Option<&'f Object>,
}

#[derive(Default)]
pub struct Namesakes<'f> {
    /// In the order of each one's first object.
    pub slots: Vec<NamesakeSlot<'f>>,
    /// Each manifest with its slot, in input order.
    pub manifests: Vec<(&'f Object, usize)>,
    /// Each object that a later one takes the place of, with that one.
    pub replaced: Vec<[&'f Object; 2]>,
    pub revisions: Revisions,
}

impl<'f> Namesakes<'f> {
    /// `namespace` is for the manifests that lack one.
    pub fn new(objects: &[&'f Object], namespace: Option<&str>, earlier: &Revisions) -> Self {
        let mut all = Self::default();
        let mut places: FxHashMap<[&str; 3], usize> = FxHashMap::default();
        places.reserve(objects.len());
        for &object in objects {
            let mut place = all.slots.len();
            if object.has_own_name {
                place = *places.entry(object.name(namespace)).or_insert(place);
            }
            if place == all.slots.len() {
                all.slots.push(NamesakeSlot::default());
            }
            let slot = &mut all.slots[place];
            if !object.id.is_live() {
                all.manifests.push((object, place));
            } else if !object.is_refused || slot.live.is_none() {
                let earlier = slot.live.replace(object).filter(|earlier| !earlier.is_refused);
                all.replaced.extend(earlier.map(|earlier| [earlier, object]));
            }
        }
        // Only now is each live object known, wherever it stands.
        for &(manifest, place) in &all.manifests {
            let slot = &mut all.slots[place];
            all.revisions.revise(manifest, slot.live, manifest.namespace(namespace), earlier);
            if !all.revisions.current(manifest).is_refused {
                all.replaced.extend(slot.manifest.replace(manifest).map(|earlier| [earlier, manifest]));
            }
        }
        all
    }
}
