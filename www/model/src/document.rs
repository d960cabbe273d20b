//! Files, as versions that never change.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use allocsim::workbench::share::{Stored, StoredFile};
use serde::{Deserialize, Serialize};

/// Tells one version of one file from all others, in every element of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileRevision(u32);

/// One version of one file. Cloning and comparing it is cheap, however long the text.
#[derive(Clone, Debug)]
pub struct FileVersion {
    revision: FileRevision,
    name: Rc<str>,
    text: Rc<String>,
}

impl FileVersion {
    /// What a file is called when the text came without a name.
    pub const DEFAULT_NAME: &str = "manifests.yaml";

    pub fn new(name: &str, text: String) -> Self {
        Self::next_revision(name.into(), Rc::new(text))
    }

    fn next_revision(name: Rc<str>, text: Rc<String>) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self { revision: FileRevision(NEXT.fetch_add(1, Ordering::Relaxed)), name, text }
    }

    pub fn revision(&self) -> FileRevision {
        self.revision
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn with_text(&self, text: String) -> Self {
        Self::next_revision(self.name.clone(), Rc::new(text))
    }

    /// Findings tell files apart by name, so a second `policy.yaml` becomes `policy (2).yaml`.
    pub(crate) fn with_unique_name(self, others: &[Self]) -> Self {
        let is_free = |name: &str| others.iter().all(|other| other.name() != name);
        if is_free(&self.name) {
            return self;
        }
        let (stem, extension) = self.name.split_at(self.name.rfind('.').unwrap_or(self.name.len()));
        let name = (2..).map(|number: usize| format!("{stem} ({number}){extension}")).find(|name| is_free(name));
        Self::next_revision(name.unwrap_or_default().into(), self.text)
    }
}

impl PartialEq for FileVersion {
    fn eq(&self, other: &Self) -> bool {
        self.revision == other.revision
    }
}

/// All that an answer depends on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub files: Vec<FileVersion>,
    pub scenario: Option<String>,
}

impl From<Stored> for Input {
    fn from(stored: Stored) -> Self {
        let mut files = Vec::new();
        for StoredFile { name, text } in stored.files {
            files.push(FileVersion::new(&name, text).with_unique_name(&files));
        }
        Self { files, scenario: stored.scenario }
    }
}
