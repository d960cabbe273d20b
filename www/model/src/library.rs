//! The user's drafts. None is ever dropped unless the user deletes it, and no tab overwrites another's.

use std::cmp::Reverse;

use allocsim::workbench::share::Stored;
use allocsim::workbench::{Ordered, words};
use itertools::Itertools;

use crate::document::FileVersion;
use crate::draft::{Draft, DraftOrigin, Migration};
use crate::history::Content;
use crate::messages::{DraftAction, Notice, SideEffect};
use crate::numbering::Numbering;
use crate::record::{DraftId, DraftRecord, FORMAT_1_LATEST, FORMAT_1_PREFIX, Loaded, Selection, Write, WriteError};
use crate::saving::{FailedSave, Save, SaveState, Saved, SavedDraft};

/// A draft in the menu.
#[derive(Clone, Debug, PartialEq)]
pub struct DraftSummary {
    pub id: DraftId,
    pub name: String,
    pub changed_at: u64,
    pub files: usize,
    /// Deleted in this visit, so that it can still be restored.
    pub is_deleted: bool,
}

pub struct Library {
    pub shown: Draft,
    /// The other drafts of this visit, whole: with their history and their Secrets, and even without storage.
    others: Vec<Draft>,
    deleted: Vec<Draft>,
    records: Vec<DraftRecord>,
    /// What is to be done with drafts that are being loaded.
    awaited: Vec<(DraftId, DraftAction)>,
    /// The one write that is under way, as it will stand.
    writing: Option<Saved>,
    /// Tells this visit's drafts from those of any other.
    visit: u64,
    made: u32,
    /// Goes up whenever another draft is put on show.
    pub generation: u32,
    pub effects: Vec<SideEffect>,
    pub notice: Option<Notice>,
}

impl Library {
    pub fn new(visit: u64) -> Self {
        Self {
            shown: Draft::new(
                DraftId(format!("{visit}-0")),
                DraftOrigin::Given,
                Content::default(),
                Selection::default(),
            ),
            others: Vec::new(),
            deleted: Vec::new(),
            records: Vec::new(),
            awaited: Vec::new(),
            writing: None,
            visit,
            made: 0,
            generation: 0,
            effects: Vec::new(),
            notice: None,
        }
    }

    pub fn new_id(&mut self) -> DraftId {
        self.made += 1;
        DraftId(format!("{}-{}", self.visit, self.made))
    }

    /// The one on show comes first.
    pub fn drafts(&self) -> impl Iterator<Item = &Draft> {
        [&self.shown].into_iter().chain(&self.others)
    }

    pub fn drafts_mut(&mut self) -> impl Iterator<Item = &mut Draft> {
        [&mut self.shown].into_iter().chain(&mut self.others)
    }

    pub fn draft_mut(&mut self, id: &DraftId) -> Option<&mut Draft> {
        self.drafts_mut().find(|draft| draft.id == *id)
    }

    pub fn is_loading(&self) -> bool {
        !self.awaited.is_empty()
    }

    pub fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    /// The latest first.
    pub fn list(&self) -> Vec<DraftSummary> {
        let listed = |id: &DraftId, name: Option<&String>, changed_at, files| DraftSummary {
            id: id.clone(),
            name: name.map_or("Untitled".to_owned(), |name| words::printable(name)),
            changed_at,
            files,
            is_deleted: self.deleted.iter().any(|draft| draft.id == *id),
        };
        let open = self.drafts().chain(&self.deleted).filter(|draft| draft.origin == DraftOrigin::Own).map(|draft| {
            listed(&draft.id, draft.name.as_ref().or(draft.title.as_ref()), draft.changed_at, draft.files().len())
        });
        let stored = self.records.iter().map(|record| {
            listed(&record.id, record.name.as_ref().or(record.title.as_ref()), record.changed_at, record.files.len())
        });
        let mut numbering = Numbering::default();
        let all = open.chain(stored).ordered_by(|a, b| a.id.cmp(&b.id)).dedup_by(|a, b| a.id == b.id);
        let named = all.map(|draft| DraftSummary { name: numbering.unique(draft.name), ..draft });
        named.ordered_by_key(|draft| Reverse(draft.changed_at)).collect()
    }

    pub fn show(&mut self, draft: Draft) {
        let earlier = std::mem::replace(&mut self.shown, draft);
        if earlier.origin == DraftOrigin::Own || earlier.is_waiting() {
            self.others.push(earlier);
        }
        self.cancel_awaited_show();
        self.generation += 1;
        if self.shown.saved.is_some() {
            self.effects.push(SideEffect::RememberForTab(self.shown.id.clone()));
        }
    }

    pub fn show_text(&mut self, origin: DraftOrigin, file: FileVersion, selection: Selection) {
        let draft = Draft::new(self.new_id(), origin, Content { files: vec![file], baseline: None }, selection);
        self.show(draft);
    }

    pub fn show_blank(&mut self) {
        self.show_text(
            DraftOrigin::Given,
            FileVersion::new(FileVersion::DEFAULT_NAME, String::new()),
            Selection::default(),
        );
    }

    /// Saves files as a draft of their own, which is not put on show.
    pub fn keep_aside(&mut self, files: Vec<FileVersion>) {
        let Some(first) = files.first() else { return };
        let name = Some(format!("Replaced: {}", first.name()));
        let mut draft =
            Draft::new(self.new_id(), DraftOrigin::Own, Content { files, baseline: None }, Selection::default());
        draft.name = name;
        draft.changed_at = self.shown.changed_at;
        draft.was_changed_here = true;
        self.others.push(draft);
    }

    /// Takes in the drafts of format 1, which are then saved like any other. Returns the one that was changed last.
    pub fn migrate(&mut self, local_storage: &[(String, String)]) -> Option<DraftId> {
        let latest_key = local_storage.iter().find(|(key, _)| key == FORMAT_1_LATEST).map(|(_, latest)| latest);
        let mut latest = None;
        for (key, json) in local_storage.iter().ordered() {
            let (Some(time), Some(stored)) = (key.strip_prefix(FORMAT_1_PREFIX), Stored::from_json(json)) else {
                continue;
            };
            let mut draft = Draft::from_stored(self.new_id(), DraftOrigin::Own, stored);
            draft.changed_at = time.parse().unwrap_or_default();
            draft.migration =
                Some(Migration { key: key.clone(), texts: draft.files().iter().map(FileVersion::revision).collect() });
            if Some(key) == latest_key {
                latest = Some(draft.id.clone());
            }
            self.others.push(draft);
        }
        latest
    }

    pub fn act(&mut self, id: DraftId, action: DraftAction, now: u64) {
        if let Some(at) = self.deleted.iter().position(|draft| draft.id == id) {
            if action == DraftAction::Restore {
                let mut draft = self.deleted.remove(at);
                draft.detach(self.new_id());
                self.show(draft);
            }
            return;
        }
        let Some(draft) = self.draft_mut(&id) else { return self.load_for(id, action) };
        match action {
            DraftAction::Show | DraftAction::Restore => {
                if let Some(draft) = self.take_other(&id) {
                    self.show(draft);
                }
            }
            DraftAction::Rename(name) => {
                let name = name.trim();
                draft.name = (!name.is_empty()).then(|| name.to_owned());
            }
            DraftAction::Duplicate => {
                let SavedDraft { content, selection, .. } = draft.snapshot();
                let mut copy = Draft::new(self.new_id(), DraftOrigin::Own, content, selection);
                let original = self.list().into_iter().find(|listed| listed.id == id);
                copy.name = original.map(|original| format!("Copy of {}", original.name));
                copy.changed_at = now;
                self.show(copy);
            }
            DraftAction::Delete => {
                let migration = draft.migration.take();
                self.effects.extend(migration.map(|migration| SideEffect::RemoveLocal(migration.key)));
                if self.shown.id == id {
                    self.show_blank();
                }
                let draft = self.take_other(&id);
                self.deleted.extend(draft);
                self.records.retain(|record| record.id != id);
                self.effects.push(SideEffect::Delete(id));
            }
        }
    }

    /// `action` waits until the draft has come from storage. Only the last one asked for is put on show.
    fn load_for(&mut self, id: DraftId, action: DraftAction) {
        if action == DraftAction::Show {
            self.cancel_awaited_show();
        }
        self.awaited.push((id.clone(), action));
        self.effects.push(SideEffect::Load(id));
    }

    fn cancel_awaited_show(&mut self) {
        self.awaited.retain(|(_, action)| *action != DraftAction::Show);
    }

    fn take_other(&mut self, id: &DraftId) -> Option<Draft> {
        self.others.iter().position(|draft| draft.id == *id).map(|at| self.others.remove(at))
    }

    pub fn loaded(&mut self, id: &DraftId, loaded: Result<Loaded, String>, now: u64) {
        let actions: Vec<_> = self.awaited.extract_if(.., |(awaited, _)| awaited == id).collect();
        if actions.is_empty() {
            return;
        }
        let saved = match loaded.and_then(|loaded| Saved::load(loaded).ok_or_else(|| "It is damaged.".to_owned())) {
            Ok(saved) => saved,
            Err(reason) => {
                self.notice = Some(Notice::new(format!("That draft could not be opened. {reason}")));
                return;
            }
        };
        let secrets = saved.record.secrets();
        if self.draft_mut(id).is_none() {
            self.others.push(Draft::from_saved(saved));
        }
        for (id, action) in actions {
            if action == DraftAction::Show {
                self.notice = Notice::of_secrets(secrets, "saved draft");
            }
            self.act(id, action, now);
        }
    }

    pub fn write(&mut self, save: &Save, write: Write) {
        let Some(draft) = self.draft_mut(&save.id) else { return };
        draft.title.clone_from(&write.record.title);
        self.writing = Some(Saved { snapshot: save.snapshot.clone(), record: write.record.clone() });
        self.effects.push(SideEffect::Write(Box::new(write)));
    }

    pub fn written(&mut self, result: Result<(), WriteError>) {
        let Some(saved) = self.writing.take() else { return };
        let id = saved.record.id.clone();
        let Some(draft) = self.draft_mut(&id) else { return };
        match result {
            Ok(()) => {
                let migration = draft.migration.take();
                draft.failure = None;
                draft.saved = Some(saved);
                self.effects.extend(migration.map(|migration| SideEffect::RemoveLocal(migration.key)));
                if self.shown.id == id {
                    self.effects.extend([SideEffect::RememberForTab(id), SideEffect::DropFragment]);
                }
            }
            // Only the view has changed here, which is not worth a draft. The record's old stamp stays, for a later edit.
            Err(WriteError::Conflict)
                if !draft.was_changed_here
                    && draft.saved.as_ref().is_some_and(|own| own.snapshot.name == saved.snapshot.name) =>
            {
                draft.saved = Some(saved);
            }
            Err(WriteError::Conflict) => self.fork(&id),
            Err(WriteError::Failed(reason)) => draft.failure = Some(FailedSave { snapshot: saved.snapshot, reason }),
        }
    }

    /// This tab's version goes on as a draft of its own.
    fn fork(&mut self, id: &DraftId) {
        let new_id = self.new_id();
        if self.shown.id == *id {
            self.notice = Some(Notice::new(
                "Another tab has changed or deleted this draft, so this tab's version is kept as a draft of its own.",
            ));
        }
        if let Some(draft) = self.draft_mut(id) {
            draft.detach(new_id);
        }
    }

    /// Takes in what other tabs have done. Work of this tab's that they have replaced is saved anew at once.
    pub fn sync_records(&mut self, records: &[String]) {
        self.records = records.iter().filter_map(|json| DraftRecord::from_json(json)).collect();
        let settled = self.drafts().filter(|draft| draft.save_state() == SaveState::Saved);
        let ids: Vec<DraftId> = settled.map(|draft| draft.id.clone()).collect();
        for id in ids {
            if self.writing.as_ref().is_some_and(|saved| saved.record.id == id) {
                continue;
            }
            let is_shown = self.shown.id == id;
            let record = self.records.iter().find(|record| record.id == id).cloned();
            let Some(draft) = self.draft_mut(&id) else { continue };
            let stamp = draft.saved.as_ref().map(|saved| saved.record.stamp);
            match record {
                Some(record) if Some(record.stamp) == stamp => draft.adopt_name(record.name),
                Some(_) if draft.was_changed_here => self.fork(&id),
                None if is_shown => self.fork(&id),
                // It is loaded anew if it is asked for.
                _ => self.others.retain(|other| other.id != id),
            }
        }
    }
}
