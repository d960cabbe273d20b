//! One object, handed to the readers of its kind.

use std::sync::Arc;

use crate::apply::is_cluster_scoped;
use crate::base::source::Identity;
use crate::diagnostic::Findings;
use crate::kinds::{Kind, Lifecycle};
use crate::kube::meta::Owner;
use crate::kube::node_autoscaler::NodeAutoscaler;
use crate::kube::other_workload::OtherWorkload;
use crate::manifest::{Document, Field, Packed, YamlNode, check_commas};
use crate::store::Parts;

#[derive(Debug)]
pub struct Object {
    pub id: Arc<Identity>,
    /// None for a kind that is not in the table.
    pub kind: Option<&'static Kind>,
    pub is_refused: bool,
    /// Whether a later object of its name is the same one.
    pub has_own_name: bool,
    /// Whether it is a manifest that goes into whichever namespace it is applied in.
    pub lacks_namespace: bool,
    pub has_findings: bool,
    pub parts: Parts,
    /// Kept if it may have to be read again, in another namespace or merged with another object.
    written: Option<Box<WrittenObject>>,
}

#[derive(Debug)]
struct WrittenObject {
    api_version: String,
    in_list: bool,
    tree: Packed,
}

/// An object as it is written.
pub struct Tree<'t> {
    written: &'t WrittenObject,
    root: YamlNode<'t>,
}

impl Object {
    pub fn read(document: &Document, findings: &mut Findings) -> Self {
        let (errors, raised) = (findings.errors(), findings.total());
        let kind = Kind::of(document, findings);
        let lifecycle = kind.map(|kind| kind.lifecycle);
        let is_refused = |findings: &Findings| findings.errors() > errors && lifecycle != Some(Lifecycle::Local);
        let mut parts = Parts::default();
        if let Some(kind) = kind {
            check_commas(&document.root, findings);
            // The readers would find fault with each half of such a number, and miss the cause.
            if !is_refused(findings) {
                for reader in kind.readers {
                    reader(document, &mut parts, findings);
                }
            }
        } else if let Some(workload) = OtherWorkload::read(&document.root) {
            parts.add(workload);
        }
        if let Some(autoscaler) = NodeAutoscaler::read(document) {
            parts.add(autoscaler);
        }
        let is_refused = is_refused(findings);
        let id = document.root.owner.clone();
        let metadata = document.root.get("metadata");
        let has_own_name = match lifecycle {
            Some(Lifecycle::Stored) => metadata.get("name").is_set(),
            Some(Lifecycle::Local) => true,
            Some(Lifecycle::Sent) | None => false,
        };
        let lacks_namespace = !id.is_live()
            && lifecycle != Some(Lifecycle::Local)
            && metadata.get("namespace").str().is_empty()
            && !is_cluster_scoped(&id.kind);
        let parts = if is_refused { Parts::default() } else { parts };
        let has_findings = findings.total() > raised;
        Self { id, kind, is_refused, has_own_name, lacks_namespace, has_findings, parts, written: None }
    }

    /// Like [`Self::read`], and keeps the tree unless nothing could need it.
    pub fn read_and_keep(document: &Document, findings: &mut Findings) -> Self {
        let object = Self::read(document, findings);
        let may_be_merged = object.is_stored() && object.has_own_name && !is_made_in_bulk(&document.root);
        let is_needed = if object.id.is_live() {
            may_be_merged && !object.is_refused
        } else {
            may_be_merged || object.lacks_namespace || object.has_findings
        };
        let written = document.root.node.filter(|_| is_needed).map(|root| WrittenObject {
            api_version: document.api_version.to_owned(),
            in_list: document.in_list,
            tree: Packed::new(root, &object.id.source.text),
        });
        Self { written: written.map(Box::new), ..object }
    }

    pub fn tree(&self) -> Option<Tree<'_>> {
        let written = self.written.as_deref()?;
        Some(Tree { written, root: written.tree.unpack(&self.id.source.text) })
    }

    /// Those that reading it gives.
    pub fn findings(&self) -> Findings {
        let mut findings = Findings::default();
        if let Some(tree) = self.has_findings.then(|| self.tree()).flatten() {
            Self::read(&tree.document(&self.id), &mut findings);
        }
        findings
    }

    /// Where it goes if manifests are applied in `namespace`.
    pub fn namespace<'a>(&'a self, namespace: Option<&'a str>) -> &'a str {
        namespace.filter(|_| self.lacks_namespace).unwrap_or(&self.id.namespace)
    }

    /// What it has in common with the objects that are the same one in the cluster.
    pub fn name<'a>(&'a self, namespace: Option<&'a str>) -> [&'a str; 3] {
        let id = &self.id;
        // The API server drops the namespace of an object that is in none.
        let is_in_none = id.namespace != "default" && is_cluster_scoped(&id.kind);
        [&id.kind, if is_in_none { "default" } else { self.namespace(namespace) }, &id.name]
    }

    /// Whether it is of a simulated kind that the cluster keeps.
    pub fn is_stored(&self) -> bool {
        self.kind.is_some_and(|kind| kind.lifecycle == Lifecycle::Stored)
    }

    /// Whether the Report lists it.
    pub fn is_listed(&self) -> bool {
        self.kind.is_none_or(|kind| kind.lifecycle != Lifecycle::Local)
    }
}

/// Controllers make these by the thousand, and nobody applies a manifest onto one.
fn is_made_in_bulk(root: &Field) -> bool {
    matches!(&*root.owner.kind, "Pod" | "GameServer" | "ReplicaSet")
        && (Owner::read(&root.get("metadata")).is_some()
            || (!root.owner.is_live() && !root.get("status").raw_entries().is_empty()))
}

impl Tree<'_> {
    pub fn document<'a>(&'a self, id: &'a Arc<Identity>) -> Document<'a> {
        let WrittenObject { api_version, in_list, .. } = self.written;
        Document { api_version, root: Field::root(id, &self.root), in_list: *in_list, live: None }
    }

    /// The same object, once it is merged with `live`. kubectl has dropped the nulls by then, of which a List may hold none.
    pub fn merged<'a>(&'a self, id: &'a Arc<Identity>, root: &'a YamlNode<'a>, live: &'a Document<'a>) -> Document<'a> {
        Document { root: Field::root(id, root), in_list: false, live: Some(&live.root), ..self.document(id) }
    }
}
