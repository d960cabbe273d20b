//! Which job the worker gets next, and what its reply changes.

use std::rc::Rc;

use allocsim::workbench::features::DetailQuery;
use allocsim::workbench::{Edit, Simulation};

use super::Model;
use crate::answers::{Replied, Simulated};
use crate::details::DetailSlot;
use crate::document::{FileVersion, Input};
use crate::draft::Draft;
use crate::export;
use crate::job::{EditJob, Job, JobId, Sides};
use crate::messages::{Notice, SideEffect};
use crate::opening;
use crate::protocol::{EditedFile, Reply};

impl Model {
    pub(super) fn schedule(&mut self, now: u64) {
        let input = self.draft().input();
        if self.queue.is_busy() {
            let deadline = self.queue.set_deadline(&input, self.library.shown.is_waiting());
            self.effects.extend(deadline);
            return;
        }
        if self.queue.failure.is_some() {
            return;
        }
        let Some(job) = self.next_job() else { return self.queue.note_idle() };
        let shown = self.answers.shown.iter().flat_map(|shown| &shown.input.files);
        let useful: Vec<FileVersion> = self.draft().content().documents().chain(shown).cloned().collect();
        self.effects.push(self.queue.start(job, input, &useful, now));
    }

    /// The user's work is made safe first. Then come edits and the answer, and last what is not on show.
    fn next_job(&self) -> Option<Job> {
        let draft = self.draft();
        self.save(draft)
            .or_else(|| self.timeline_chart())
            .or_else(|| if self.queue.owes_answer { None } else { draft.next_edit().map(Job::Edit) })
            .or_else(|| self.simulation())
            .or_else(|| self.library.drafts().find_map(Draft::next_edit).map(Job::Edit))
            .or_else(|| self.follow_up())
            .or_else(|| self.library.drafts().find_map(|draft| self.save(draft)))
    }

    fn save(&self, draft: &Draft) -> Option<Job> {
        if !self.is_page || self.library.is_writing() {
            return None;
        }
        Some(Job::Save(Box::new(draft.due_save()?)))
    }

    fn simulation(&self) -> Option<Job> {
        let input = self.draft().input();
        let is_known = self.answers.latest.as_ref().is_some_and(|latest| latest.input == input);
        (!is_known && !input.files.is_empty()).then_some(Job::Simulate { input, generation: self.library.generation })
    }

    fn detail(&self, slot: DetailSlot) -> Option<Job> {
        let query =
            self.wanted_details[slot as usize].as_ref().filter(|query| !self.answers.details.has(slot, query))?;
        Some(Job::Detail(self.answers.shown.as_ref()?.input.clone(), slot, query.clone()))
    }

    /// A timeline's chart is all that a drag shows, so it comes before the next edit.
    fn timeline_chart(&self) -> Option<Job> {
        self.detail(DetailSlot::Main).filter(|job| matches!(job, Job::Detail(.., DetailQuery::Timeline(_))))
    }

    /// What the page wants to know once it has an answer.
    fn follow_up(&self) -> Option<Job> {
        let shown = &self.answers.shown.as_ref()?.input;
        if let Some(screen) = &self.wanted_file {
            return Some(Job::SharedFile(screen.clone(), Vec::from_iter(export::sharing_notice(&self.answers))));
        }
        self.detail(DetailSlot::Main)
            .or_else(|| self.detail(DetailSlot::Second))
            .or_else(|| self.due_comparison(shown))
            .or_else(|| self.due_link())
            .or_else(|| self.detail(DetailSlot::Slow))
    }

    fn due_comparison(&self, shown: &Input) -> Option<Job> {
        let sides = Sides { baseline: self.draft().baseline()?.clone(), now: shown.clone() };
        let is_known = self.answers.comparison.as_ref().is_some_and(|known| known.to == sides);
        (!is_known).then_some(Job::Compare(sides))
    }

    fn due_link(&self) -> Option<Job> {
        (self.wants_link && self.link().is_none()).then(|| Job::Link(self.screen()))
    }

    pub(super) fn replied(&mut self, id: JobId, reply: Reply) {
        let Some(job) = self.queue.finish(id) else { return };
        let is_shown = |input: &Input| self.answers.shown.as_ref().is_some_and(|shown| shown.input == *input);
        match (job, reply) {
            (Job::Simulate { input, generation }, Reply::Simulated(simulation)) => {
                self.simulated(input, generation, *simulation)
            }
            (Job::Edit(job), Reply::Edited(edited)) => self.edited(&job, edited),
            (Job::Edit(job), Reply::Refused(reason)) => {
                self.notice = Some(Notice::of_refusal(reason));
                self.edited(&job, Vec::new());
            }
            (Job::Detail(input, slot, query), Reply::Detail(detail)) if is_shown(&input) => {
                self.answers.details.accept(slot, query, detail);
            }
            (Job::Compare(sides), Reply::Compared(comparison)) if is_shown(&sides.now) => {
                self.answers.comparison = Some(Replied { to: sides, reply: Rc::new(comparison) });
            }
            (Job::Link(screen), Reply::Link(link)) => self.answers.link = Some(Replied { to: screen, reply: link }),
            (Job::SharedFile(..), Reply::SharedFile(text)) => {
                self.wanted_file = None;
                self.effects.push(SideEffect::DownloadSharedFile(text));
            }
            (Job::Save(save), Reply::Storable { title, redacted }) => {
                let write = save.write(title, redacted);
                let had_secrets = save.earlier.as_ref().is_some_and(|earlier| earlier.record.secrets() > 0);
                if !had_secrets && self.notice.is_none() {
                    self.notice = Notice::of_secrets(write.record.secrets(), "saved draft");
                }
                self.library.write(&save, write);
            }
            (_, Reply::TextMissing) => self.queue.lose_worker(),
            _ => {}
        }
    }

    fn edited(&mut self, job: &EditJob, edited: Vec<EditedFile>) {
        self.queue.owes_answer = true;
        let Some(draft) = self.library.draft_mut(&job.draft) else { return };
        let closed = draft.finish_edit(job, edited);
        if let (Edit::Supersede(succession), Some(closed)) = (&job.edit, closed) {
            // Undo would not outlast a reload, and the user has not asked for these to be closed.
            let unpinned = opening::unpinned(draft, &closed);
            let notice = opening::superseded(&job.input, succession, &closed, !unpinned.is_empty());
            self.library.keep_aside(unpinned);
            if self.draft().id == job.draft {
                self.notice = Some(notice);
            }
        }
    }

    fn simulated(&mut self, input: Input, generation: u32, mut simulation: Simulation) {
        if simulation.keeps_objects
            && let Some(last) = &self.last_answer
        {
            simulation.report.objects.clone_from(&last.report.objects);
        }
        let answer = Rc::new(Simulated::new(input, simulation));
        self.last_answer = Some(answer.clone());
        self.queue.owes_answer = false;
        if answer.input == self.draft().input() {
            self.effects.push(SideEffect::Announce);
        }
        // An answer that typing has overtaken is still better than an older one, but not one about another draft.
        if generation == self.library.generation {
            if self.answers.shown.as_ref().is_some_and(|shown| answer.brings_change_to(shown)) {
                self.library.shown.selection.view = None;
            }
            self.answers.accept(answer);
            // Its component asks again once the user pauses.
            self.wanted_details[DetailSlot::Slow as usize] = None;
        }
    }

    /// Whether the job was still running.
    pub(super) fn give_up(&mut self, id: JobId) -> bool {
        let was_running = self.queue.finish(id).is_some();
        if was_running {
            self.queue.lose_worker();
        }
        was_running
    }

    pub(super) fn failed(&mut self, id: JobId, reason: String) {
        if self.queue.finish(id).is_none() {
            return;
        }
        self.queue.crash(reason);
        if self.queue.failure.is_none() {
            self.notice = Some(Notice::new("The simulator stopped, and was restarted. Your text is unchanged."));
            return;
        }
        self.notice = None;
        for draft in self.library.drafts_mut() {
            draft.drop_edits();
        }
    }
}
