//! One piece of work: its files with their history, and the commands that wait their turn.

use std::collections::VecDeque;

use allocsim::workbench::Edit;
use allocsim::workbench::share::Stored;

use crate::document::{FileRevision, FileVersion, Input};
use crate::history::{Content, Gesture, History};
use crate::job::EditJob;
use crate::protocol::EditedFile;
use crate::record::{DraftId, Selection};
use crate::round_trip::{Adjustment, ControlKey, RoundTrip, Waypoint};
use crate::saving::{FailedSave, Save, SaveState, Saved, SavedDraft};

#[derive(Clone, Debug, PartialEq)]
pub enum DraftOrigin {
    /// The example with this id, unchanged.
    Example(&'static str),
    /// A link, or what an embed's author gave, unchanged.
    Given,
    /// The user's work, which is saved.
    Own,
}

/// These take effect in the order in which they were given, so an Undo waits for the edit before it.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Edit(Edit, Gesture),
    /// Takes back what a field wrote while its text was still a valid value.
    Abandon(Gesture),
    Undo,
    Redo,
    Pin,
    Unpin,
    /// Makes the baseline's files the draft's again.
    RestoreBaseline,
}

struct QueuedCommand {
    command: Command,
    /// What was on show when it was given.
    input: Input,
    adjusting: Option<Adjusting>,
}

struct Adjusting {
    control: ControlKey,
    adjustment: Adjustment,
    /// Whether the control showed the value that `input` has, and not that of an earlier text.
    was_current: bool,
}

/// A draft of format 1 that is not yet in IndexedDB.
pub(crate) struct Migration {
    pub key: String,
    pub texts: Vec<FileRevision>,
}

pub struct Draft {
    pub id: DraftId,
    pub origin: DraftOrigin,
    pub selection: Selection,
    /// The name that the user gave it, and the one that it takes from its content.
    pub(crate) name: Option<String>,
    pub(crate) title: Option<String>,
    history: History,
    /// The name of the file in the editor.
    active: String,
    waiting: VecDeque<QueuedCommand>,
    round_trip: Option<RoundTrip>,

    pub(crate) changed_at: u64,
    /// Whether its texts have changed since `changed_at` was set.
    has_new_change: bool,
    /// Whether they were ever changed in this tab.
    pub(crate) was_changed_here: bool,
    pub(crate) saved: Option<Saved>,
    pub(crate) failure: Option<FailedSave>,
    pub(crate) migration: Option<Migration>,
}

impl Draft {
    pub(crate) fn new(id: DraftId, origin: DraftOrigin, content: Content, selection: Selection) -> Self {
        Self {
            id,
            origin,
            selection,
            name: None,
            title: None,
            history: History::new(content),
            active: String::new(),
            waiting: VecDeque::new(),
            round_trip: None,
            changed_at: 0,
            has_new_change: false,
            was_changed_here: false,
            saved: None,
            failure: None,
            migration: None,
        }
    }

    pub(crate) fn from_stored(id: DraftId, origin: DraftOrigin, mut stored: Stored) -> Self {
        let selection = Selection {
            scenario: stored.scenario.take(),
            view: stored.view.take(),
            entries: Vec::from_iter(stored.entry.take()),
        };
        let baseline = stored.baseline.take().map(|baseline| Input::from(*baseline));
        Self::new(id, origin, Content { files: Input::from(stored).files, baseline }, selection)
    }

    pub(crate) fn from_saved(saved: Saved) -> Self {
        let SavedDraft { content, selection, name } = saved.snapshot.clone();
        let draft = Self::new(saved.record.id.clone(), DraftOrigin::Own, content, selection);
        Self {
            name,
            title: saved.record.title.clone(),
            changed_at: saved.record.changed_at,
            saved: Some(saved),
            ..draft
        }
    }

    pub(crate) fn content(&self) -> &Content {
        self.history.now()
    }

    pub fn files(&self) -> &[FileVersion] {
        &self.content().files
    }

    pub fn baseline(&self) -> Option<&Input> {
        self.content().baseline.as_ref()
    }

    pub fn input(&self) -> Input {
        Input { files: self.files().to_vec(), scenario: self.selection.scenario.clone() }
    }

    pub fn active_file(&self) -> Option<&FileVersion> {
        self.files().iter().find(|file| file.name() == self.active).or(self.files().first())
    }

    pub(crate) fn select_file(&mut self, name: &str) {
        self.active = name.to_owned();
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo() || self.is_waiting()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    fn alter(&mut self, alter: impl FnOnce(&mut History)) {
        let before = self.content().clone();
        alter(&mut self.history);
        if *self.content() != before {
            self.origin = DraftOrigin::Own;
            self.has_new_change = true;
            self.was_changed_here = true;
        }
    }

    pub(crate) fn set_content(&mut self, content: Content, gesture: Gesture) {
        self.alter(|history| history.record(content, gesture));
    }

    pub(crate) fn set_files(&mut self, files: Vec<FileVersion>, gesture: Gesture) {
        self.set_content(Content { files, baseline: self.baseline().cloned() }, gesture);
    }

    fn set_baseline(&mut self, baseline: Option<Input>) {
        self.set_content(Content { files: self.files().to_vec(), baseline }, Gesture::begin());
    }

    /// Each of `documents` takes the place of the file of its name, or else comes last.
    pub(crate) fn put(&mut self, documents: Vec<FileVersion>, closed: &[FileVersion], gesture: Gesture) {
        let mut files = self.files().to_vec();
        files.retain(|file| !closed.contains(file));
        for document in documents {
            match files.iter_mut().find(|file| file.name() == document.name()) {
                Some(file) => *file = document,
                None => files.push(document),
            }
        }
        self.set_files(files, gesture);
    }

    /// Undo and Redo show the file that they change.
    fn travel(&mut self, travel: fn(&mut History)) {
        let before = self.files().to_vec();
        self.alter(travel);
        let changed: Vec<_> = self.files().iter().filter(|file| !before.contains(file)).cloned().collect();
        let shows_a_change = self.active_file().is_some_and(|active| changed.contains(active));
        if !shows_a_change && let Some(first) = changed.first() {
            self.select_file(first.name());
        }
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.enqueue(command, None);
    }

    pub(crate) fn adjust(&mut self, edit: Edit, gesture: Gesture, adjustment: Adjustment, was_current: bool) {
        let control = ControlKey::new(&adjustment, &edit, &self.selection);
        self.enqueue(Command::Edit(edit, gesture), Some(Adjusting { control, adjustment, was_current }));
    }

    /// The round trip that the next edit goes on with.
    fn ongoing_trip(&self) -> Option<&RoundTrip> {
        let QueuedCommand { command: Command::Edit(_, gesture), adjusting: Some(next), .. } = self.waiting.front()?
        else {
            return None;
        };
        self.round_trip
            .as_ref()
            .filter(|trip| trip.goes_on(&next.control, &next.adjustment.from, *gesture, self.files()))
    }

    /// The files to go back to, if the next edit sets a control back.
    fn way_back(&self) -> Option<Vec<FileVersion>> {
        let (trip, next) = (self.ongoing_trip()?, self.waiting.front()?.adjusting.as_ref()?);
        (trip.start.value == next.adjustment.to).then(|| trip.start.files.clone())
    }

    /// `make` carries out the next edit.
    fn make_edit(&mut self, gesture: Gesture, make: impl FnOnce(&mut Self)) {
        let (goes_on, before) = (self.ongoing_trip().is_some(), self.files().to_vec());
        make(self);
        let Some(QueuedCommand { input, adjusting: Some(Adjusting { control, adjustment, was_current }), .. }) =
            self.waiting.front()
        else {
            return;
        };
        // One that is refused leaves the control as it was.
        if before == self.files() {
            return;
        }
        let start = match self.round_trip.take() {
            Some(trip) if goes_on => Some(trip.start),
            _ => (*was_current && input.files == before)
                .then(|| Waypoint { files: before, value: adjustment.from.clone() }),
        };
        let end = Waypoint { files: self.files().to_vec(), value: adjustment.to.clone() };
        self.round_trip = start.map(|start| RoundTrip { control: control.clone(), start, end, gesture });
    }

    fn enqueue(&mut self, command: Command, adjusting: Option<Adjusting>) {
        if let Command::Edit(_, gesture) = &command {
            // A drag's later value makes its earlier ones pointless. The first in line may be under way.
            let is_outdone =
                |last: &QueuedCommand| matches!(last.command, Command::Edit(_, other) if other == *gesture);
            if self.waiting.len() > 1 && self.waiting.back().is_some_and(is_outdone) {
                self.waiting.pop_back();
            }
        }
        self.waiting.push_back(QueuedCommand { command, input: self.input(), adjusting });
        self.proceed();
    }

    /// Carries out commands up to the first that needs the worker.
    pub(crate) fn proceed(&mut self) {
        while let Some(QueuedCommand { command, input, .. }) = self.waiting.front() {
            match command.clone() {
                // A fix names a place in the text that it was offered for.
                Command::Edit(Edit::Fix(_), _) if input.files != self.files() => {}
                Command::Edit(_, gesture) => match self.way_back() {
                    Some(files) => self.make_edit(gesture, |draft| draft.set_files(files, gesture)),
                    None => return,
                },
                Command::Abandon(gesture) => self.alter(|history| history.abandon(gesture)),
                Command::Undo => self.travel(History::undo),
                Command::Redo => self.travel(History::redo),
                Command::Pin => self.set_baseline(Some(self.input())),
                Command::Unpin => self.set_baseline(None),
                Command::RestoreBaseline => {
                    let files = self.baseline().map_or(self.files(), |baseline| &baseline.files).to_vec();
                    self.set_files(files, Gesture::begin());
                }
            }
            self.waiting.pop_front();
        }
    }

    pub(crate) fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The edit that is next, with today's files and the Scenario that it was meant for.
    pub(crate) fn next_edit(&self) -> Option<EditJob> {
        let QueuedCommand { command: Command::Edit(edit, gesture), input, .. } = self.waiting.front()? else {
            return None;
        };
        Some(EditJob {
            draft: self.id.clone(),
            input: Input { files: self.files().to_vec(), scenario: input.scenario.clone() },
            edit: edit.clone(),
            gesture: *gesture,
        })
    }

    /// Ends the next edit with these changes, and returns the files that it closed. None if the files are no longer
    /// those of `job`, and then it is made again.
    pub(crate) fn finish_edit(&mut self, job: &EditJob, edited: Vec<EditedFile>) -> Option<Vec<FileVersion>> {
        let next = self.next_edit()?;
        if next.input != job.input || next.gesture != job.gesture {
            return None;
        }
        let mut documents = Vec::new();
        let mut closed = Vec::new();
        for EditedFile { name, splice } in edited {
            let old = job.input.files.iter().find(|file| file.name() == name);
            match splice {
                Some(splice) => {
                    documents.push(FileVersion::new(&name, splice.apply(old.map_or("", FileVersion::text))))
                }
                None => closed.extend(old.cloned()),
            }
        }
        self.make_edit(job.gesture, |draft| draft.put(documents, &closed, job.gesture));
        self.waiting.pop_front();
        self.proceed();
        Some(closed)
    }

    /// Without a worker no edit can be made, and Undo must not wait for one.
    pub(crate) fn drop_edits(&mut self) {
        self.waiting.retain(|waiting| !matches!(waiting.command, Command::Edit(..)));
        self.proceed();
    }

    pub(crate) fn note_time(&mut self, now: u64) {
        if std::mem::take(&mut self.has_new_change) {
            self.changed_at = now;
        }
    }

    /// Storage holds nothing of it from here on, so it is saved whole under `id`.
    pub(crate) fn detach(&mut self, id: DraftId) {
        self.id = id;
        self.saved = None;
    }

    /// Takes the name that another tab has stored.
    pub(crate) fn adopt_name(&mut self, name: Option<String>) {
        if let Some(saved) = &mut self.saved {
            saved.snapshot.name.clone_from(&name);
        }
        self.name = name;
    }

    pub(crate) fn snapshot(&self) -> SavedDraft {
        SavedDraft { content: self.content().clone(), selection: self.selection.clone(), name: self.name.clone() }
    }

    pub fn save_state(&self) -> SaveState {
        match (&self.saved, &self.failure) {
            _ if self.origin != DraftOrigin::Own => SaveState::NothingToSave,
            (Some(saved), _) if saved.snapshot == self.snapshot() => SaveState::Saved,
            (_, Some(failed)) => SaveState::Failed(failed.reason.clone()),
            _ => SaveState::Saving,
        }
    }

    /// A save that has failed is tried again after the next change.
    pub(crate) fn due_save(&self) -> Option<Save> {
        let is_due = match self.save_state() {
            SaveState::NothingToSave | SaveState::Saved => false,
            SaveState::Saving => true,
            SaveState::Failed(_) => self.failure.as_ref().is_some_and(|failed| failed.snapshot != self.snapshot()),
        };
        is_due.then(|| Save {
            id: self.id.clone(),
            snapshot: self.snapshot(),
            earlier: self.saved.clone(),
            changed_at: self.changed_at,
            verbatim: self.migration.as_ref().map(|migration| migration.texts.clone()).unwrap_or_default(),
        })
    }
}
