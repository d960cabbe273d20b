//! The page's state as a whole, and what views may read of it.

mod actions;
mod embed;
mod jobs;

use std::rc::Rc;

use allocsim::Location;
use allocsim::workbench::compare::Comparison;
use allocsim::workbench::features::DetailQuery;
use allocsim::workbench::scrub::ScrubScope;

use crate::answers::{Replies, Simulated};
use crate::details::DetailSlot;
use crate::draft::Draft;
use crate::history::Gesture;
use crate::job::Screen;
use crate::layout::Layout;
use crate::library::{DraftSummary, Library};
use crate::messages::{Action, Event, Lifetime, Notice, SideEffect};
use crate::protocol::Link;
use crate::queue::JobQueue;
use crate::saving::SaveState;
use crate::view::{View, ViewEntry};

/// A request to show a place in the editor. No two are equal, even for one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Jump {
    pub location: Location,
    gesture: Gesture,
}

pub struct Model {
    /// The full page, which keeps drafts, as opposed to an embed.
    pub is_page: bool,
    pub is_read_only: bool,
    pub shows_editor: bool,
    pub layout: Layout,
    pub answers: Replies,
    pub notice: Option<Notice>,
    pub jump: Option<Jump>,
    /// How much the link holds.
    pub extent: ScrubScope,
    library: Library,
    queue: JobQueue,
    /// The worker's last answer, for whichever draft, whose objects the next one may keep.
    last_answer: Option<Rc<Simulated>>,
    wanted_details: [Option<DetailQuery>; DetailSlot::COUNT],
    /// Why the link in the address was not opened, to be said once something else is.
    start_notice: Option<Notice>,
    wants_link: bool,
    /// What was on show when a download was asked for.
    wanted_file: Option<Screen>,
    effects: Vec<SideEffect>,
}

impl Model {
    /// `visit` must differ between any two visits, in any tab.
    pub fn new(is_page: bool, visit: u64) -> Self {
        Self {
            is_page,
            is_read_only: false,
            shows_editor: false,
            layout: Layout::default(),
            answers: Replies::default(),
            notice: None,
            jump: None,
            extent: ScrubScope::Needed,
            library: Library::new(visit),
            queue: JobQueue::default(),
            last_answer: None,
            wanted_details: Default::default(),
            start_notice: None,
            wants_link: false,
            wanted_file: None,
            effects: Vec::new(),
        }
    }

    /// `now` is in milliseconds since 1970.
    pub fn act(&mut self, action: Action, now: u64) -> Vec<SideEffect> {
        self.update(now, |model| model.perform(action, now))
    }

    pub fn receive(&mut self, event: Event, now: u64) -> Vec<SideEffect> {
        self.update(now, |model| match event {
            Event::Replied(job, reply) => model.replied(job, *reply),
            Event::Progress(job, done) => model.queue.note_progress(job, done),
            Event::Failed(job, reason) => model.failed(job, reason),
            Event::Interrupted(job) => _ = model.give_up(job),
            Event::Reconnected => model.queue.interrupt(),
            Event::Overdue(job) => {
                if model.give_up(job) {
                    model.effects.push(SideEffect::StopWorker);
                }
            }
            Event::Started(start) => model.start(start, now),
            Event::Listed(records) => model.library.sync_records(&records),
            Event::Loaded(id, loaded) => {
                model.library.loaded(&id, loaded, now);
                model.finish_start();
            }
            Event::Written(result) => model.library.written(result),
        })
    }

    fn update(&mut self, now: u64, change: impl FnOnce(&mut Self)) -> Vec<SideEffect> {
        let generation = self.library.generation;
        let files = self.draft().files().to_vec();
        let notice = self.notice.clone();
        change(self);
        let is_other_draft = self.library.generation != generation;
        if is_other_draft {
            self.answers = Replies::default();
            self.jump = None;
            self.extent = ScrubScope::Needed;
        }
        if is_other_draft || self.draft().files() != files {
            self.queue.failure = None;
            let has_lapsed = |notice: &mut Notice| is_other_draft || notice.lifetime != Lifetime::UntilDismissed;
            if self.notice == notice {
                self.notice.take_if(has_lapsed);
            }
        }
        self.notice = self.library.notice.take().or(self.notice.take());
        for draft in self.library.drafts_mut() {
            draft.proceed();
            draft.note_time(now);
        }
        self.effects.append(&mut self.library.effects);
        self.schedule(now);
        std::mem::take(&mut self.effects)
    }

    pub fn draft(&self) -> &Draft {
        &self.library.shown
    }

    /// Changes whenever another draft is put on show, and not when one is merely saved under another id.
    pub fn generation(&self) -> u32 {
        self.library.generation
    }

    /// The user's drafts, the latest first.
    pub fn drafts(&self) -> Vec<DraftSummary> {
        self.drafts_with_deleted().into_iter().filter(|draft| !draft.is_deleted).collect()
    }

    pub fn drafts_with_deleted(&self) -> Vec<DraftSummary> {
        self.library.list()
    }

    /// Why a draft that was changed here is not in storage.
    pub fn save_failure(&self) -> Option<String> {
        self.library.drafts().filter(|draft| draft.was_changed_here).find_map(|draft| match draft.save_state() {
            SaveState::Failed(reason) => Some(reason),
            _ => None,
        })
    }

    /// Whether leaving the page now would lose something.
    pub fn has_unsaved_work(&self) -> bool {
        let is_unsaved =
            |draft: &Draft| draft.saved.as_ref().is_none_or(|saved| saved.snapshot.content != *draft.content());
        self.is_page
            && self.library.drafts().any(|draft| draft.is_waiting() || (draft.was_changed_here && is_unsaved(draft)))
    }

    pub fn is_busy(&self) -> bool {
        let is_starting = self.is_page && self.draft().files().is_empty();
        is_starting || self.queue.is_busy() || self.library.is_loading() || self.library.is_writing()
    }

    /// What part of a long file has been read.
    pub fn progress(&self) -> Option<f64> {
        self.queue.progress(&self.draft().input())
    }

    /// Why the worker cannot run.
    pub fn failure(&self) -> Option<&str> {
        self.queue.failure.as_deref()
    }

    /// The answer for the very text that the editor has.
    pub fn current_answer(&self) -> Option<&Rc<Simulated>> {
        self.answers.latest.as_ref().filter(|latest| latest.input.files == self.draft().files())
    }

    /// Controls that edit are switched off while they would act on text other than what is drawn.
    pub fn is_locked(&self) -> bool {
        self.is_read_only || self.answers.is_stale()
    }

    /// Only text that is known to read can be a baseline: beside broken YAML, anything would pass for better.
    pub fn can_pin(&self) -> bool {
        !self.draft().is_waiting() && self.current_answer().is_some_and(|answer| !answer.is_broken())
    }

    pub fn views(&self) -> Vec<View> {
        let Some(shown) = &self.answers.shown else { return Vec::new() };
        let offered = shown.views.iter().copied().chain(self.draft().baseline().map(|_| View::Compare));
        self.layout.excerpt.narrow(offered.collect())
    }

    /// The view that the user chose, for as long as the input has something for it.
    pub fn view(&self) -> Option<View> {
        let views = self.views();
        let chosen = self.draft().selection.view.as_deref().and_then(View::named);
        chosen.filter(|view| views.contains(view)).or(views.first().copied())
    }

    /// It may lag one change behind, but is never one with another baseline.
    pub fn comparison(&self) -> Option<Rc<Comparison>> {
        let replied = self.answers.comparison.as_ref()?;
        (Some(&replied.to.baseline) == self.draft().baseline()).then(|| replied.reply.clone())
    }

    /// None until there is one for all that is on the screen now.
    pub fn link(&self) -> Option<&Link> {
        self.answers.link.as_ref().filter(|link| link.to == self.screen()).map(|link| &link.reply)
    }

    fn screen(&self) -> Screen {
        let draft = self.draft();
        let usual = self.answers.shown.as_ref().and_then(|shown| shown.views.first());
        let view = self.view().filter(|view| Some(view) != usual).map(|view| view.name().to_owned());
        Screen {
            input: draft.input(),
            baseline: draft.baseline().cloned(),
            view,
            entry: self.picked_title(),
            extent: self.extent,
        }
    }

    /// The title of the entry in view. None until the user has picked any.
    pub fn picked_title(&self) -> Option<String> {
        let picked = &self.draft().selection.entries;
        if picked.is_empty() {
            return None;
        }
        let entries = self.view()?.entries(&self.answers.shown.as_ref()?.report);
        ViewEntry::picked(&entries, picked).map(|entry| entry.title.clone())
    }
}
