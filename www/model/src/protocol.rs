//! The messages between the page and its worker. Texts travel beside a request, and only once.

use allocsim::workbench::compare::Comparison;
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::scrub::{LeftOut, ScrubScope};
use allocsim::workbench::secrets::Redacted;
use allocsim::workbench::{Edit, Simulation};
use serde::{Deserialize, Serialize};

use crate::document::{FileRevision, Input};
use crate::splice::TextChange;

#[derive(Debug, Serialize, Deserialize)]
pub struct WorkerRequest {
    /// The revision and name of each text that comes with it.
    pub new: Vec<(FileRevision, String)>,
    /// The worker forgets all others.
    pub keep: Vec<FileRevision>,
    pub query: Query,
    /// In seconds since 1970.
    pub clock: u64,
}

/// An [`Input`] whose texts the worker has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentInput {
    pub files: Vec<FileRevision>,
    pub scenario: Option<String>,
}

impl From<&Input> for SentInput {
    fn from(input: &Input) -> Self {
        Self { files: input.files.iter().map(|file| file.revision()).collect(), scenario: input.scenario.clone() }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Query {
    Simulate(SentInput),
    Detail(SentInput, DetailQuery),
    Edit(SentInput, Edit),
    Compare {
        baseline: SentInput,
        now: SentInput,
    },
    Link(SharedInput),
    /// A file to send, which ends in these notices.
    SharedFile(SharedInput, Vec<String>),
    /// What it takes to save a draft: a title for some files, and others without their Secrets.
    Store {
        titled: Vec<FileRevision>,
        unsaved: Vec<FileRevision>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SharedInput {
    pub now: SentInput,
    pub baseline: Option<SentInput>,
    pub view: Option<String>,
    pub entry: Option<String>,
    pub extent: ScrubScope,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Simulated(Box<Simulation>),
    Detail(Option<Detail>),
    Edited(Vec<EditedFile>),
    Refused(String),
    Compared(Comparison),
    Link(Link),
    SharedFile(String),
    Storable {
        title: Option<String>,
        redacted: Vec<Option<Redacted>>,
    },
    /// The worker is a new one, and lacks a text that the page has sent to the last.
    TextMissing,
}

/// One that the input lacks starts out empty.
#[derive(Debug, Serialize, Deserialize)]
pub struct EditedFile {
    pub name: String,
    /// None closes it.
    pub splice: Option<TextChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// Without its `#`. None if it would be too long.
    pub fragment: Option<String>,
    /// The manifests that it holds, as far as there is room to show them.
    pub preview: String,
    pub left_out: Vec<LeftOut>,
}

impl Reply {
    /// The page and the JS module both read replies. As one function, that code is in the wasm only once.
    pub fn from_json(json: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(json)
    }
}
