//! A draft as it is stored, in format 2: one small record, and each text under a key of its own. A what-if beside a
//! large export then writes little. `docs/sharing.md` has the format, and `tests/frozen` a sample.

use std::ops::Range;

use allocsim::workbench::json;
use serde::{Deserialize, Serialize};

use crate::document::FileVersion;

pub(crate) const VERSION: u32 = 2;

/// Format 1 is in `localStorage`, under this and the time at which the draft was made.
pub const FORMAT_1_PREFIX: &str = "allocsim.draft.";
/// The key of the draft of format 1 that was changed last.
pub const FORMAT_1_LATEST: &str = "allocsim.latest";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DraftId(pub String);

impl DraftId {
    /// The keys of its texts lie in this range.
    pub fn text_keys(&self) -> Range<String> {
        format!("{}/", self.0)..format!("{}0", self.0)
    }
}

/// What the user is looking at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub scenario: Option<String>,
    pub view: Option<String>,
    /// The titles of the entries that were picked, the latest first.
    pub entries: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DraftRecord {
    pub version: u32,
    pub id: DraftId,
    /// Goes up whenever the texts change, so that no tab overwrites what it has not seen.
    pub stamp: u32,
    /// In milliseconds since 1970.
    pub changed_at: u64,
    /// The name that the user gave it, and the one that it takes from its content.
    pub name: Option<String>,
    pub title: Option<String>,
    pub selection: Selection,
    pub files: Vec<RecordFile>,
    pub baseline: Option<RecordBaseline>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordBaseline {
    pub files: Vec<RecordFile>,
    pub scenario: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordFile {
    pub name: String,
    /// Where its text is.
    pub key: String,
    /// How many Secrets have had their data left out.
    pub secrets: usize,
}

impl DraftRecord {
    /// None for one that is damaged, or of a later format. Such a one is left as it is.
    pub fn from_json(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok().filter(|record: &Self| record.version == VERSION)
    }

    pub fn to_json(&self) -> String {
        json::to_string(self)
    }

    pub(crate) fn secrets(&self) -> usize {
        self.files.iter().map(|file| file.secrets).sum()
    }

    pub(crate) fn all_files(&self) -> impl Iterator<Item = &RecordFile> {
        self.files.iter().chain(self.baseline.iter().flat_map(|baseline| &baseline.files))
    }
}

/// Changes to storage that are made together or not at all.
#[derive(Debug)]
pub struct Write {
    pub record: DraftRecord,
    pub(crate) expected_stamp: Option<u32>,
    /// By key.
    pub texts: Vec<(String, FileVersion)>,
    pub unused_keys: Vec<String>,
}

impl Write {
    /// Whether the record that storage holds is still the one that this tab last saw.
    pub fn may_replace(&self, stored: Option<&str>) -> bool {
        match stored {
            Some(json) => DraftRecord::from_json(json).is_some_and(|record| Some(record.stamp) == self.expected_stamp),
            None => self.expected_stamp.is_none(),
        }
    }
}

#[derive(Debug)]
pub enum WriteError {
    /// Another tab has changed or deleted the draft.
    Conflict,
    Failed(String),
}

/// A record, and its texts by key.
#[derive(Debug)]
pub struct Loaded {
    pub record: String,
    pub texts: Vec<(String, String)>,
}
