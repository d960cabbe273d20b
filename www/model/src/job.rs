//! The things that the worker is asked to do.

use allocsim::workbench::Edit;
use allocsim::workbench::features::DetailQuery;
use allocsim::workbench::scrub::ScrubScope;

use crate::details::DetailSlot;
use crate::document::{FileVersion, Input};
use crate::history::Gesture;
use crate::protocol::{Query, SharedInput};
use crate::record::DraftId;
use crate::saving::Save;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JobId(pub(crate) u32);

/// What a link or a shared file carries.
#[derive(Clone, Debug, PartialEq)]
pub struct Screen {
    pub input: Input,
    pub baseline: Option<Input>,
    pub view: Option<String>,
    pub entry: Option<String>,
    pub extent: ScrubScope,
}

impl Screen {
    fn shared(&self) -> SharedInput {
        let Self { input, baseline, view, entry, extent } = self;
        SharedInput {
            now: input.into(),
            baseline: baseline.as_ref().map(Into::into),
            view: view.clone(),
            entry: entry.clone(),
            extent: *extent,
        }
    }
}

/// What a comparison is between.
#[derive(Debug, PartialEq)]
pub struct Sides {
    pub baseline: Input,
    pub now: Input,
}

#[derive(Debug)]
pub struct EditJob {
    pub draft: DraftId,
    pub input: Input,
    pub edit: Edit,
    pub gesture: Gesture,
}

#[derive(Debug)]
pub enum Job {
    /// `generation` tells which draft was on show.
    Simulate {
        input: Input,
        generation: u32,
    },
    Detail(Input, DetailSlot, DetailQuery),
    Edit(EditJob),
    Compare(Sides),
    Link(Screen),
    /// A file to send, which ends in these notices.
    SharedFile(Screen, Vec<String>),
    Save(Box<Save>),
}

impl Job {
    pub fn query(&self) -> Query {
        let revisions = |documents: &[FileVersion]| documents.iter().map(FileVersion::revision).collect();
        match self {
            Self::Simulate { input, .. } => Query::Simulate(input.into()),
            Self::Detail(input, _, query) => Query::Detail(input.into(), query.clone()),
            Self::Edit(EditJob { input, edit, .. }) => Query::Edit(input.into(), edit.clone()),
            Self::Compare(Sides { baseline, now }) => Query::Compare { baseline: baseline.into(), now: now.into() },
            Self::Link(screen) => Query::Link(screen.shared()),
            Self::SharedFile(screen, notices) => Query::SharedFile(screen.shared(), notices.clone()),
            Self::Save(save) => Query::Store { titled: revisions(save.titled()), unsaved: revisions(&save.unsaved()) },
        }
    }

    /// Those that the worker must have for it.
    pub fn documents(&self) -> Vec<FileVersion> {
        match self {
            Self::Simulate { input, .. } | Self::Detail(input, ..) | Self::Edit(EditJob { input, .. }) => {
                input.files.clone()
            }
            Self::Compare(Sides { baseline, now }) => [&baseline.files[..], &now.files].concat(),
            Self::Link(screen) | Self::SharedFile(screen, _) => {
                screen.baseline.iter().chain([&screen.input]).flat_map(|input| input.files.clone()).collect()
            }
            Self::Save(save) => [save.titled(), &save.unsaved()].concat(),
        }
    }
}
