//! Fills the store with what the cluster holds once each manifest is applied, and with what it holds before.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::namesakes::{NamesakeSlot, Namesakes};
use super::object::Object;
use crate::apply::{ApplyAction, ChangeRefusal, FieldComparison, ObjectChange};
use crate::base::source::{Identity, Located, ObjectKey};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::live_pod::LivePod;
use crate::kube::storage::StorageClass;
use crate::store::{ApplyEffects, LiveObject, Store};

#[derive(Default)]
pub struct Applied {
    /// Empty unless the input has live objects.
    pub changes: Vec<ObjectChange>,
    /// The live objects that a manifest takes the place of.
    pub applied_onto: FxHashSet<ObjectKey>,
    /// The manifests whose change the API server refuses.
    pub refused: FxHashSet<ObjectKey>,
}

pub fn apply(namesakes: &Namesakes, store: &mut Store, findings: &mut Findings) -> Applied {
    let Namesakes { slots, revisions, .. } = namesakes;
    let allows_expansion = LazyCell::new(|| {
        let standing = slots.iter().filter_map(|slot| slot.manifest.or(slot.live));
        let classes = standing.filter_map(|object| revisions.current(object).parts.get::<StorageClass>());
        classes.map(|class| (&class.id.name, class.allows_expansion)).collect::<FxHashMap<_, _>>()
    });
    let mut applied = Applied::default();
    for slot in slots {
        let manifest = slot.manifest.map(|manifest| revisions.current(manifest));
        let mut standing = manifest.or(slot.live);
        if let (Some(live), Some(manifest)) = (slot.live, manifest) {
            let comparison = slot.manifest.and_then(|written| comparison(namesakes, written));
            // Whether a claim may grow is not known without its class.
            let growth = comparison.and_then(|comparison| comparison.growth.as_ref());
            let growth = growth.filter(|growth| allows_expansion.get(&growth.class) == Some(&false));
            match comparison.and_then(|comparison| comparison.refusal.as_ref()).or(growth.map(|growth| &growth.refusal))
            {
                Some(refusal) => {
                    refuse(&live.id, refusal, store, findings);
                    applied.refused.insert(manifest.id.key());
                    standing = Some(live);
                }
                None if live.is_refused => {}
                None => {
                    let replaced = || ApplyEffects { changes_template: true, ..ApplyEffects::default() };
                    let effects = comparison.map_or_else(replaced, |comparison| comparison.effects.clone());
                    store.apply_onto(
                        &manifest.id,
                        LiveObject { id: live.id.clone(), parts: live.parts.clone(), effects },
                    );
                    applied.applied_onto.insert(live.id.key());
                }
            }
        }
        if let Some(object) = standing {
            store.add(&object.parts);
        }
    }
    if slots.iter().any(|slot| slot.live.is_some()) {
        applied.changes = changes(namesakes, &applied.refused, store);
    }
    let before = slots.iter().filter_map(|slot| slot.live.or_else(|| given(namesakes, slot)));
    store.set_before(
        applied
            .changes
            .iter()
            .any(|change| change.action.changes_cluster())
            .then(|| before.map(|object| &object.parts)),
    );
    applied
}

fn comparison<'a>(namesakes: &'a Namesakes, manifest: &Object) -> Option<&'a FieldComparison> {
    namesakes.revisions.of(manifest)?.comparison.as_ref()
}

fn refuse(
    live: &Identity,
    ChangeRefusal { site, clause, answer }: &ChangeRefusal,
    store: &mut Store,
    findings: &mut Findings,
) {
    let object = format!("the {} {}", live.kind, words::code(&live.name));
    let message = format!("The API server refuses this change to {object}: {clause} (\"{answer}\").");
    findings.add(Code::ImmutableField, site, message);
    store.refuse_change(live, Located { value: clause.clone(), site: site.clone() });
}

/// The slot's object, if it is no change but a Scenario, or a Node or a running Pod that is written to stand for a live one.
fn given<'a>(namesakes: &'a Namesakes, slot: &NamesakeSlot<'a>) -> Option<&'a Object> {
    let object = namesakes.revisions.current(slot.manifest.filter(|_| slot.live.is_none())?);
    (!object.is_listed()
        || object.id.kind == "Node"
        || object.parts.get::<LivePod>().is_some_and(|live| live.node.is_some()))
    .then_some(object)
}

fn changes(namesakes: &Namesakes, refused: &FxHashSet<ObjectKey>, store: &mut Store) -> Vec<ObjectChange> {
    let change = |&(written, place): &(&Object, usize)| {
        let (slot, manifest) = (&namesakes.slots[place], namesakes.revisions.current(written));
        let is_last = slot.manifest.is_some_and(|last| std::ptr::eq(last, written));
        let comparison = comparison(namesakes, written);
        let action = match slot.live {
            _ if !manifest.is_stored() || manifest.id.name.is_empty() => return None,
            _ if manifest.is_refused || refused.contains(&manifest.id.key()) => ApplyAction::Refused,
            _ if !is_last || given(namesakes, slot).is_some() => return None,
            None => ApplyAction::Created,
            Some(_) if comparison.is_some_and(|comparison| comparison.field_count == 0) => ApplyAction::Unchanged,
            Some(_) => ApplyAction::Changed,
        };
        if action.changes_cluster() {
            store.mark_changed(&manifest.id);
        }
        let Identity { kind, namespace, name, .. } = Identity::clone(&manifest.id);
        let (fields, field_count) = comparison.map(|own| (own.fields.clone(), own.field_count)).unwrap_or_default();
        Some(ObjectChange { kind, namespace, name, action, location: manifest.id.locate(), fields, field_count })
    };
    namesakes.manifests.iter().filter_map(change).collect()
}
