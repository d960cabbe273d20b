//! What goes into the model, and what comes out of it.

use allocsim::workbench::features::DetailQuery;
use allocsim::workbench::scrub::ScrubScope;
use allocsim::workbench::{Edit, words};
use allocsim::{Fix, Location};

use crate::details::DetailSlot;
use crate::document::FileVersion;
use crate::draft::Command;
use crate::embedded::Embedded;
use crate::history::Gesture;
use crate::job::JobId;
use crate::protocol::{Reply, WorkerRequest};
use crate::record::{DraftId, Loaded, Write, WriteError};
use crate::round_trip::Adjustment;
use crate::view::View;

/// What the user does. The element's calls arrive the same way.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The editor holds this version of a file now.
    Type(FileVersion, Gesture),
    Command(Command),
    /// An edit by a control that shows a value.
    Adjust(Edit, Gesture, Adjustment),
    Fix(Fix),
    Open(Vec<FileVersion>, Placing),
    CloseFile(String),
    SelectFile(String),
    /// Shows a place in the editor.
    Jump(Location),

    SelectView(Option<View>),
    SelectScenario(Option<String>),
    /// The entry with this title.
    SelectEntry(String),
    /// Gives up the last good answer for what still reads.
    ShowBroken,
    Want(DetailRequest),
    /// It holds only for as long as the link is wanted, and for this draft.
    SelectExtent(ScrubScope),
    DownloadSharedFile(ScrubScope),

    Load(Embedded),
    /// A link's fragment, without its `#`.
    OpenLink(String),
    OpenExample(String),
    NewDraft,
    Draft(DraftId, DraftAction),

    SetReadOnly(bool),
    ShowEditor(bool),
    ShowPane(Pane),
    ShowQuestions(bool),
    /// An embed's `views` and `figure`.
    Narrow {
        views: String,
        figure: String,
    },
    Notify(Option<Notice>),
    /// Gives the worker, and storage, another try.
    Retry,
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Self {
        Self::Command(Command::Edit(edit, Gesture::begin()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum DraftAction {
    Show,
    /// An empty name gives it back the one from its content.
    Rename(String),
    Duplicate,
    Delete,
    /// Brings back one that was deleted in this visit.
    Restore,
}

/// The one that a narrow screen has room for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pane {
    #[default]
    Answer,
    Yaml,
}

/// What becomes of the files that are open.
#[derive(Clone, Debug, PartialEq)]
pub enum Placing {
    /// They stay, unless they are an untouched example, or the new ones are to be compared with a baseline.
    Usual,
    /// These, which an earlier opening took out, are put back beside the new ones.
    Beside(Vec<FileVersion>),
}

/// What a part of the page needs from the worker for as long as it is on show.
#[derive(Clone, Debug, PartialEq)]
pub enum DetailRequest {
    Detail(DetailSlot, Option<DetailQuery>),
    Link(bool),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub offer: Option<Offer>,
    pub lifetime: Lifetime,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lifetime {
    UntilDismissed,
    /// It holds only for the files that it was made about.
    UntilNextChange,
    /// It also goes away by itself.
    Brief,
}

/// The button in a notice.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub label: &'static str,
    pub action: Box<Action>,
}

impl Notice {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), offer: None, lifetime: Lifetime::UntilDismissed }
    }

    pub fn brief(text: impl Into<String>) -> Self {
        Self { lifetime: Lifetime::Brief, ..Self::new(text) }
    }

    pub(crate) fn of_refusal(reason: String) -> Self {
        Self { lifetime: Lifetime::UntilNextChange, ..Self::new(reason) }
    }

    pub(crate) fn offering(self, label: &'static str, action: Action) -> Self {
        let lifetime = if self.lifetime == Lifetime::Brief { Lifetime::Brief } else { Lifetime::UntilNextChange };
        Self { offer: Some(Offer { label, action: Box::new(action) }), lifetime, ..self }
    }

    /// For whoever opens a `holder`, such as a link, that has had Secrets taken out.
    pub(crate) fn of_secrets(secrets: usize, holder: &str) -> Option<Self> {
        let count = words::count(secrets, "Secret");
        (secrets > 0).then(|| {
            Self::new(format!("The data of {count} was left out of this {holder}. Names and labels are kept."))
        })
    }
}

/// What the full page finds when it starts.
#[derive(Debug, Default)]
pub struct Startup {
    pub fragment: String,
    /// The draft that this tab had before it was reloaded.
    pub own_draft: Option<DraftId>,
    pub records: Vec<String>,
    /// All of `localStorage`.
    pub local_storage: Vec<(String, String)>,
}

/// What comes back from outside.
#[derive(Debug)]
pub enum Event {
    Replied(JobId, Box<Reply>),
    /// What part of a file has been read.
    Progress(JobId, f64),
    Failed(JobId, String),
    /// The worker was stopped for another element's sake.
    Interrupted(JobId),
    /// The element is back on the page. While it was away, the worker heard nothing of it.
    Reconnected,
    /// The time that [`SideEffect::Wait`] asked for has passed.
    Overdue(JobId),

    Started(Startup),
    /// All records, after another tab has written one.
    Listed(Vec<String>),
    Loaded(DraftId, Result<Loaded, String>),
    Written(Result<(), WriteError>),
}

/// What the model needs done.
#[derive(Debug)]
pub enum SideEffect {
    /// `texts` are those of `request.new`.
    Ask {
        job: JobId,
        request: Box<WorkerRequest>,
        texts: Vec<FileVersion>,
    },
    Wait {
        job: JobId,
        milliseconds: u32,
    },
    StopWorker,
    /// The reply that has just come is the answer for the text as it stands.
    Announce,
    DownloadSharedFile(String),

    Load(DraftId),
    Write(Box<Write>),
    Delete(DraftId),
    /// This key of `localStorage` has been migrated.
    RemoveLocal(String),
    /// This is the draft to open after a reload.
    RememberForTab(DraftId),
    /// A reload must not go back to the link in the address any more.
    DropFragment,
}
