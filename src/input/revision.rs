//! A manifest read again: in the namespace that it is applied in, and merged with its live object.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::object::Object;
use crate::apply::{self, FieldComparison};
use crate::base::source::{Identity, ObjectKey};
use crate::diagnostic::{Diagnostic, Findings, Severity};

pub struct AppliedObject {
    pub object: Object,
    /// They take the place of those that the manifest has on its own.
    pub findings: Findings,
    /// Only if it is merged, and the result has no error.
    pub comparison: Option<FieldComparison>,
    /// The manifest as it is written, and the live object. While they are held, no other object gets their keys.
    made_of: (Arc<Identity>, Option<Arc<Identity>>),
}

/// By the manifest as it is written.
#[derive(Default)]
pub struct Revisions(FxHashMap<ObjectKey, Rc<AppliedObject>>);

impl Revisions {
    /// Reads `manifest` again if that makes a difference. What `earlier` has for the same objects is used again.
    pub fn revise(&mut self, manifest: &Object, live: Option<&Object>, namespace: &str, earlier: &Self) {
        if live.is_none() && namespace == manifest.id.namespace {
            return;
        }
        let is_current = |revision: &&Rc<AppliedObject>| {
            revision.object.id.namespace == namespace
                && revision.made_of.1.as_deref().map(Identity::key) == live.map(|live| live.id.key())
        };
        let known = earlier.0.get(&manifest.id.key()).filter(is_current).cloned();
        let revision = known.or_else(|| AppliedObject::new(manifest, live, namespace).map(Rc::new));
        self.0.extend(revision.map(|revision| (revision.made_of.0.key(), revision)));
    }

    pub fn of(&self, written: &Object) -> Option<&AppliedObject> {
        if written.id.is_live() { None } else { self.0.get(&written.id.key()).map(Rc::as_ref) }
    }

    /// The object as the features see it.
    pub fn current<'a>(&'a self, written: &'a Object) -> &'a Object {
        self.of(written).map_or(written, |revision| &revision.object)
    }
}

impl AppliedObject {
    /// Without the tree of `live`, the manifest takes its place whole.
    fn new(manifest: &Object, live: Option<&Object>, namespace: &str) -> Option<Self> {
        let tree = manifest.tree()?;
        let mut id = manifest.id.clone();
        if id.namespace != namespace {
            id = Arc::new(Identity { namespace: namespace.to_owned(), ..Identity::clone(&id) });
        }
        let document = tree.document(&id);
        let made_of = (manifest.id.clone(), live.map(|live| live.id.clone()));
        let mut findings = Findings::default();
        let merged_with =
            live.filter(|_| !apply::is_recreated(&document.root)).and_then(|live| Some((live, live.tree()?)));
        let Some((live, live_tree)) = merged_with else {
            return Some(Self { object: Object::read(&document, &mut findings), findings, comparison: None, made_of });
        };

        let live_document = live_tree.document(&live.id);
        let merged = apply::merge(&live_document, &document);
        let merged = tree.merged(&id, &merged, &live_document);
        let object = Object::read(&merged, &mut findings);
        let schema = object.kind.filter(|_| !object.is_refused).map(|kind| (kind.schema)());
        let comparison = schema.map(|schema| FieldComparison::new(&live_document, &document, &merged, schema));
        Some(Self { object, findings: about_manifest(findings, manifest, live), comparison, made_of })
    }
}

/// What only comes along with the live object's fields is said of that object already, and no fix in the manifest mends it.
fn about_manifest(mut merged: Findings, manifest: &Object, live: &Object) -> Findings {
    if merged.is_empty() {
        return merged;
    }
    let [own, of_live] = [manifest, live].map(Object::findings);
    merged.rewrite(|finding| {
        let is_at_same_place =
            |other: &Diagnostic| other.code == finding.code && other.location() == finding.location();
        if own.listed().any(is_at_same_place) {
            return Some(finding);
        }
        let is_inherited = of_live.listed().any(|other| (other.code, &other.path) == (finding.code, &finding.path));
        (finding.severity == Severity::Error || !is_inherited).then_some(Diagnostic { fix: None, ..finding })
    });
    merged
}
