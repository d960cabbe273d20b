//! One object, handed to the readers of its kind.

use std::sync::Arc;

use crate::base::source::Identity;
use crate::diagnostic::Findings;
use crate::kinds::{Kind, Lifecycle};
use crate::kube::other_workload::OtherWorkload;
use crate::manifest::{Document, check_commas};
use crate::store::Parts;

#[derive(Debug)]
pub struct Object {
    pub id: Arc<Identity>,
    /// None for a kind that is not in the table.
    pub kind: Option<&'static Kind>,
    pub is_refused: bool,
    /// Whether it takes the place of an earlier object of its name.
    pub replaces_namesake: bool,
    pub parts: Parts,
}

impl Object {
    pub fn read(document: &Document, findings: &mut Findings) -> Self {
        let errors = findings.errors();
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
        let is_refused = is_refused(findings);
        let replaces_namesake = match lifecycle {
            Some(Lifecycle::Stored) => !is_refused && document.root.get("metadata").get("name").is_set(),
            Some(Lifecycle::Local) => true,
            Some(Lifecycle::Sent) | None => false,
        };
        let parts = if is_refused { Parts::default() } else { parts };
        Self { id: document.root.owner.clone(), kind, is_refused, replaces_namesake, parts }
    }

    /// Whether the Report lists it.
    pub fn is_manifest(&self) -> bool {
        self.kind.is_none_or(|kind| kind.lifecycle != Lifecycle::Local)
    }
}
