//! What storage holds of one draft, and the write that brings that up to date.

use std::collections::BTreeMap;

use allocsim::workbench::secrets::Redacted;
use itertools::Itertools;

use crate::document::{FileRevision, FileVersion, Input};
use crate::history::Content;
use crate::record::{DraftId, DraftRecord, Loaded, RecordBaseline, RecordFile, Selection, VERSION, Write};

/// A draft with a longer file is named after that file, so that saving never waits for it to be read.
const TITLED_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum SaveState {
    /// An example or a link that has not been changed.
    NothingToSave,
    Saving,
    Saved,
    Failed(String),
}

/// All of a draft that is saved.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedDraft {
    pub content: Content,
    pub selection: Selection,
    pub name: Option<String>,
}

pub struct FailedSave {
    pub snapshot: SavedDraft,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Saved {
    pub snapshot: SavedDraft,
    pub record: DraftRecord,
}

impl Saved {
    pub fn load(loaded: Loaded) -> Option<Self> {
        let record = DraftRecord::from_json(&loaded.record)?;
        let mut texts: BTreeMap<String, String> = loaded.texts.into_iter().collect();
        let mut documents = BTreeMap::new();
        for file in record.all_files().unique_by(|file| &file.key) {
            documents.insert(&file.key, FileVersion::new(&file.name, texts.remove(&file.key)?));
        }
        let files = |files: &[RecordFile]| files.iter().filter_map(|file| documents.get(&file.key).cloned()).collect();
        let baseline = record
            .baseline
            .as_ref()
            .map(|baseline| Input { files: files(&baseline.files), scenario: baseline.scenario.clone() });
        let content = Content { files: files(&record.files), baseline };
        Some(Self {
            snapshot: SavedDraft { content, selection: record.selection.clone(), name: record.name.clone() },
            record,
        })
    }

    fn files(&self) -> BTreeMap<FileRevision, RecordFile> {
        self.snapshot.content.documents().map(FileVersion::revision).zip(self.record.all_files().cloned()).collect()
    }
}

/// A save that waits for the worker to take the Secrets out.
#[derive(Clone, Debug)]
pub struct Save {
    pub id: DraftId,
    pub snapshot: SavedDraft,
    pub earlier: Option<Saved>,
    /// When its texts were last changed.
    pub changed_at: u64,
    /// Texts of format 1, which are stored as they are.
    pub verbatim: Vec<FileRevision>,
}

impl Save {
    fn long_file(&self) -> Option<&FileVersion> {
        self.snapshot
            .content
            .files
            .iter()
            .max_by_key(|file| file.text().len())
            .filter(|file| file.text().len() > TITLED_BYTES)
    }

    /// The files that its title is made from.
    pub fn titled(&self) -> &[FileVersion] {
        if self.long_file().is_some() { &[] } else { &self.snapshot.content.files }
    }

    pub fn unsaved(&self) -> Vec<FileVersion> {
        let saved = self.earlier.as_ref().map(Saved::files).unwrap_or_default();
        let all = self.snapshot.content.documents().unique_by(|document| document.revision());
        all.filter(|document| !saved.contains_key(&document.revision())).cloned().collect()
    }

    /// `redacted` is in the order of [`Self::unsaved`].
    pub fn write(&self, title: Option<String>, redacted: Vec<Option<Redacted>>) -> Write {
        let SavedDraft { content, selection, name } = &self.snapshot;
        let earlier = self.earlier.as_ref().map(|saved| &saved.record);
        let expected_stamp = earlier.map(|record| record.stamp);
        let is_changed = self.earlier.as_ref().is_none_or(|saved| saved.snapshot.content != *content);
        let stamp = expected_stamp.unwrap_or(0) + u32::from(is_changed);

        let mut files = self.earlier.as_ref().map(Saved::files).unwrap_or_default();
        let mut texts = Vec::new();
        for (index, (document, redacted)) in self.unsaved().into_iter().zip(redacted).enumerate() {
            let key = format!("{}{stamp}.{index}", self.id.text_keys().start);
            let (text, secrets) = match redacted {
                Some(redacted) if !self.verbatim.contains(&document.revision()) => {
                    (document.with_text(redacted.text), redacted.secrets)
                }
                _ => (document.clone(), 0),
            };
            texts.push((key.clone(), text));
            files.insert(document.revision(), RecordFile { name: document.name().to_owned(), key, secrets });
        }
        let stored = |documents: &[FileVersion]| {
            documents.iter().filter_map(|document| files.get(&document.revision()).cloned()).collect()
        };
        let record = DraftRecord {
            version: VERSION,
            id: self.id.clone(),
            stamp,
            changed_at: self.changed_at,
            name: name.clone(),
            // While the YAML is broken, a draft keeps its title.
            title: title.or(self.long_file().map(|file| file.name().to_owned())).or_else(|| earlier?.title.clone()),
            selection: selection.clone(),
            files: stored(&content.files),
            baseline: content
                .baseline
                .as_ref()
                .map(|baseline| RecordBaseline { files: stored(&baseline.files), scenario: baseline.scenario.clone() }),
        };
        let is_unused = |key: &String| record.all_files().all(|file| file.key != *key);
        let unused_keys = files.into_values().map(|file| file.key).filter(is_unused).collect();
        Write { record, expected_stamp, texts, unused_keys }
    }
}
