//! Undo and redo, over all files of a draft.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::document::{FileVersion, Input};
use crate::splice::TextChange;

/// One act of the user, such as a click, a drag or a run of typing. All its changes are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(u32);

impl Gesture {
    pub fn begin() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What Undo covers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content {
    pub files: Vec<FileVersion>,
    pub baseline: Option<Input>,
}

impl Content {
    pub fn documents(&self) -> impl Iterator<Item = &FileVersion> {
        self.files.iter().chain(self.baseline.iter().flat_map(|baseline| &baseline.files))
    }

    fn reads_as(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&FileVersion, &FileVersion)| a == b || (a.name() == b.name() && a.text() == b.text());
        self.baseline == other.baseline
            && self.files.len() == other.files.len()
            && self.files.iter().zip(&other.files).all(is_same)
    }
}

/// Turns one content into another. It holds only what differs, so that a long file is not kept once for each step.
struct UndoStep {
    files: Vec<HistoryFile>,
    baseline: Option<Input>,
    /// The gesture that may still add to it.
    gesture: Option<Gesture>,
}

/// An index is that of the file in the content that the step starts from.
enum HistoryFile {
    Whole(FileVersion),
    Same(usize),
    Spliced(usize, TextChange),
}

impl UndoStep {
    fn between(from: &Content, to: &Content, gesture: Option<Gesture>) -> Self {
        let version = |wanted: &FileVersion| match from.files.iter().position(|file| file.name() == wanted.name()) {
            Some(at) if from.files[at] == *wanted => HistoryFile::Same(at),
            Some(at) => HistoryFile::Spliced(at, TextChange::between(from.files[at].text(), wanted.text())),
            None => HistoryFile::Whole(wanted.clone()),
        };
        Self { files: to.files.iter().map(version).collect(), baseline: to.baseline.clone(), gesture }
    }

    fn apply(self, from: &Content) -> Content {
        let file = |version| match version {
            HistoryFile::Whole(document) => document,
            HistoryFile::Same(at) => from.files[at].clone(),
            HistoryFile::Spliced(at, splice) => from.files[at].with_text(splice.apply(from.files[at].text())),
        };
        Content { files: self.files.into_iter().map(file).collect(), baseline: self.baseline }
    }
}

#[derive(Default)]
pub struct History {
    now: Content,
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
}

impl History {
    pub fn new(now: Content) -> Self {
        Self { now, ..Self::default() }
    }

    pub fn now(&self) -> &Content {
        &self.now
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// A gesture that ends where it began leaves no step.
    pub fn record(&mut self, next: Content, gesture: Gesture) {
        if !next.reads_as(&self.now) {
            self.abandon(gesture);
            self.redo.clear();
        }
        // `now` may have gone back to where the gesture began.
        if !next.reads_as(&self.now) {
            self.undo.push(UndoStep::between(&next, &self.now, Some(gesture)));
        }
        self.now = next;
    }

    /// Takes back what `gesture` has done, unless another has followed it.
    pub fn abandon(&mut self, gesture: Gesture) {
        if let Some(step) = self.undo.pop_if(|step| step.gesture == Some(gesture)) {
            self.now = step.apply(&self.now);
        }
    }

    pub fn undo(&mut self) {
        travel(&mut self.now, &mut self.undo, &mut self.redo);
        if let Some(step) = self.undo.last_mut() {
            step.gesture = None;
        }
    }

    pub fn redo(&mut self) {
        travel(&mut self.now, &mut self.redo, &mut self.undo);
    }
}

fn travel(now: &mut Content, ahead: &mut Vec<UndoStep>, behind: &mut Vec<UndoStep>) {
    if let Some(step) = ahead.pop() {
        let next = step.apply(now);
        behind.push(UndoStep::between(&next, now, None));
        *now = next;
    }
}
