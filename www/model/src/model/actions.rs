//! What each of the user's actions does.

use allocsim::workbench::scrub::ScrubScope;
use allocsim::workbench::share::{SCRUBBED, Stored};
use allocsim::workbench::{Edit, words};

use super::{Jump, Model};
use crate::document::{FileVersion, Input};
use crate::draft::{Command, Draft, DraftOrigin};
use crate::examples::{self, QUESTIONS};
use crate::history::Gesture;
use crate::job::Screen;
use crate::layout::EmbedScope;
use crate::messages::{Action, DetailRequest, DraftAction, Notice, Placing, SideEffect, Startup};
use crate::opening;
use crate::record::Selection;

/// How many picked entries are remembered.
const PICKS: usize = 16;

impl Model {
    pub(super) fn perform(&mut self, action: Action, now: u64) {
        self.layout.follow(&action);
        let can_pin = self.can_pin();
        let shows_text = self.current_answer().is_some() && !self.draft().is_waiting();
        let draft = &mut self.library.shown;
        match action {
            Action::Type(..)
            | Action::Command(_)
            | Action::Adjust(..)
            | Action::Fix(_)
            | Action::Open(..)
            | Action::CloseFile(_)
                if self.is_read_only => {}
            Action::Type(document, gesture) => draft.put(vec![document], &[], gesture),
            Action::Command(Command::Pin) if !can_pin => {}
            Action::Command(command) => {
                self.queue.failure = None;
                draft.command(command);
            }
            Action::Adjust(edit, gesture, adjustment) => {
                self.queue.failure = None;
                draft.adjust(edit, gesture, adjustment, shows_text);
            }
            Action::Fix(fix) => {
                let mut offered = self.current_answer().into_iter().flat_map(|answer| &answer.report.diagnostics);
                if offered.any(|finding| finding.fix.as_ref() == Some(&fix)) {
                    self.library.shown.command(Command::Edit(Edit::Fix(fix), Gesture::begin()));
                }
            }
            Action::Open(documents, placing) => self.open(documents, placing),
            Action::CloseFile(name) => self.close_file(&name),
            Action::SelectFile(name) => draft.select_file(&name),
            Action::Jump(location) => {
                draft.select_file(&location.file);
                self.shows_editor = true;
                self.jump = Some(Jump { location, gesture: Gesture::begin() });
            }

            Action::SelectView(view) => draft.selection.view = view.map(|view| view.name().to_owned()),
            Action::SelectScenario(scenario) => draft.selection.scenario = scenario,
            Action::SelectEntry(title) => {
                let entries = &mut draft.selection.entries;
                entries.retain(|other| *other != title);
                entries.insert(0, title);
                entries.truncate(PICKS);
                self.answers.details.forget();
            }
            Action::ShowBroken => self.answers.show_latest(),
            Action::Want(DetailRequest::Detail(slot, query)) => self.wanted_details[slot as usize] = query,
            Action::Want(DetailRequest::Link(is_wanted)) => {
                (self.wants_link, self.extent) = (is_wanted, ScrubScope::Needed)
            }
            Action::SelectExtent(extent) => self.extent = extent,
            Action::DownloadSharedFile(extent) => self.wanted_file = Some(Screen { extent, ..self.screen() }),

            Action::Load(embedded) => self.show_stored(embedded.into(), "embed"),
            Action::OpenLink(fragment) => self.open_link(&fragment),
            Action::OpenExample(id) => {
                self.effects.push(SideEffect::DropFragment);
                self.open_example(&id);
            }
            Action::NewDraft => {
                self.effects.push(SideEffect::DropFragment);
                self.library.show_blank();
            }
            Action::Draft(id, action) => {
                if action == DraftAction::Show {
                    self.effects.push(SideEffect::DropFragment);
                }
                self.library.act(id, action, now);
            }

            Action::SetReadOnly(is_read_only) => self.is_read_only = is_read_only,
            Action::ShowEditor(shows_editor) => self.shows_editor = shows_editor,
            Action::ShowPane(_) | Action::ShowQuestions(_) => {}
            Action::Narrow { views, figure } => match EmbedScope::read(&views, &figure) {
                Ok(excerpt) => self.layout.excerpt = excerpt,
                Err(reason) => self.notice = Some(Notice::new(reason)),
            },
            Action::Notify(notice) => self.notice = notice,
            Action::Retry => {
                self.queue.failure = None;
                for draft in self.library.drafts_mut() {
                    draft.failure = None;
                }
            }
        }
    }

    fn open(&mut self, documents: Vec<FileVersion>, placing: Placing) {
        if let [only] = &documents[..]
            && let Some(stored) = Stored::from_file(only.name(), only.text())
        {
            if self.draft().baseline().is_some() {
                self.notice = opening::compare_shared(&mut self.library.shown, Input::from(stored).files);
                return;
            }
            self.effects.push(SideEffect::DropFragment);
            return self.show_stored(stored, "file");
        }
        self.notice = opening::open(&mut self.library.shown, documents, placing);
    }

    fn close_file(&mut self, name: &str) {
        let draft = &mut self.library.shown;
        let rest: Vec<FileVersion> = draft.files().iter().filter(|file| file.name() != name).cloned().collect();
        if !rest.is_empty() && rest.len() < draft.files().len() {
            draft.set_files(rest, Gesture::begin());
            self.notice = Some(Notice::brief(format!("Closed {}. Undo brings it back.", words::code(name))));
        }
    }

    fn open_link(&mut self, fragment: &str) {
        match Stored::from_link(fragment) {
            Ok(stored) => self.show_stored(stored, "link"),
            Err(reason) => self.notice = Some(Notice::new(reason)),
        }
    }

    fn show_stored(&mut self, stored: Stored, holder: &str) {
        self.library.notice = if stored.scrubbed {
            // An embed's reader has come for the answer.
            self.is_page.then(|| Notice::new(SCRUBBED))
        } else {
            Notice::of_secrets(stored.secrets, holder)
        };
        let draft = Draft::from_stored(self.library.new_id(), DraftOrigin::Given, stored);
        let shown = &mut self.library.shown;
        if self.is_page || shown.origin != DraftOrigin::Own {
            return self.library.show(draft);
        }
        // An embed has no other drafts to go back to, so there the user's changes stay within reach of Undo.
        shown.drop_edits();
        shown.set_content(draft.content().clone(), Gesture::begin());
        shown.selection = draft.selection;
        self.library.generation += 1;
    }

    fn open_example(&mut self, id: &str) {
        let Some(example) = examples::all().find(|example| example.id == id) else { return };
        self.layout.open(example);
        let selection = Selection { view: example.view.map(|view| view.name().to_owned()), ..Selection::default() };
        let file = FileVersion::new(FileVersion::DEFAULT_NAME, example.text.to_owned());
        self.library.show_text(DraftOrigin::Example(example.id), file, selection);
    }

    /// The page opens on its link, or else on this tab's draft, the latest draft, or the first example.
    pub(super) fn start(&mut self, Startup { fragment, own_draft, records, local_storage }: Startup, now: u64) {
        self.library.sync_records(&records);
        let migrated = self.library.migrate(&local_storage);
        if !self.draft().files().is_empty() {
            return;
        }
        if !fragment.is_empty() {
            match Stored::from_link(&fragment) {
                Ok(stored) => return self.show_stored(stored, "link"),
                Err(reason) => self.start_notice = Some(Notice::new(reason)),
            }
        }
        let drafts = self.drafts();
        let own_draft = own_draft.filter(|id| drafts.iter().any(|draft| draft.id == *id));
        if let Some(id) = own_draft.or(migrated).or(drafts.first().map(|draft| draft.id.clone())) {
            self.library.act(id, DraftAction::Show, now);
        }
        self.finish_start();
    }

    /// Whatever could not be opened, the page is never left blank.
    pub(super) fn finish_start(&mut self) {
        if self.library.is_loading() {
            return;
        }
        if self.draft().files().is_empty() {
            self.open_example(QUESTIONS[0].examples[0].id);
        }
        self.library.notice = self.start_notice.take().or(self.library.notice.take());
    }
}
