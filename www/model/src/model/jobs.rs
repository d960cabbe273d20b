//! Which job the worker gets next, and what its reply changes.

use std::rc::Rc;

use allocsim::workbench::{Edit, Simulation};

use super::Model;
use crate::answers::{Answer, Replied};
use crate::details::Slot;
use crate::document::{Document, Input};
use crate::draft::Draft;
use crate::export;
use crate::job::{EditJob, Job, JobId};
use crate::messages::{Effect, Notice};
use crate::opening;
use crate::protocol::{EditedFile, Reply};
use allocsim::workbench::features::DetailQuery;

impl Model {
    pub(super) fn schedule(&mut self) {
        let input = self.draft().input();
        if self.queue.is_busy() {
            let hurry = self.queue.hurry(&input, self.library.shown.is_waiting());
            return self.effects.extend(hurry);
        }
        if self.queue.failure.is_some() {
            return;
        }
        let Some(job) = self.next_job() else { return self.queue.rest() };
        let shown = self.answers.shown.iter().flat_map(|shown| &shown.input.files);
        let useful: Vec<Document> = self.draft().content().documents().chain(shown).cloned().collect();
        self.effects.push(self.queue.start(job, input, &useful));
    }

    /// The user's work is made safe first. Then come edits and the answer, and last what is not on show.
    fn next_job(&self) -> Option<Job> {
        let draft = self.draft();
        let edit_first = || if self.queue.owes_answer { None } else { edit(draft) };
        (self.save(draft).or_else(|| self.live_picture()).or_else(edit_first))
            .or_else(|| self.simulation())
            .or_else(|| self.library.drafts().find_map(edit))
            .or_else(|| self.follow_up())
            .or_else(|| self.library.drafts().find_map(|draft| self.save(draft)))
    }

    fn save(&self, draft: &Draft) -> Option<Job> {
        if self.is_page && !self.library.is_writing() { draft.due_save().map(Box::new).map(Job::Save) } else { None }
    }

    fn simulation(&self) -> Option<Job> {
        let input = self.draft().input();
        let is_known = self.answers.latest.as_ref().is_some_and(|latest| latest.input == input);
        (!is_known && !input.files.is_empty()).then_some(Job::Simulate { input, turn: self.library.turn })
    }

    fn detail(&self, slot: Slot) -> Option<Job> {
        let query =
            self.wanted_details[slot as usize].as_ref().filter(|query| !self.answers.details.has(slot, query))?;
        Some(Job::Detail(self.answers.shown.as_ref()?.input.clone(), slot, query.clone()))
    }

    /// A timeline's chart is all that a drag shows, so it comes before the next edit.
    fn live_picture(&self) -> Option<Job> {
        self.detail(Slot::Main).filter(|job| matches!(job, Job::Detail(.., DetailQuery::Timeline(_))))
    }

    /// What the page wants to know once it has an answer.
    fn follow_up(&self) -> Option<Job> {
        let answers = &self.answers;
        let shown = &answers.shown.as_ref()?.input;
        let sides = self.draft().baseline().map(|baseline| [baseline.clone(), shown.clone()]);
        if self.wants_shared_file {
            Some(Job::SharedFile(self.screen(), Vec::from_iter(export::sharing_notice(answers))))
        } else if let Some(job) = self.detail(Slot::Main).or_else(|| self.detail(Slot::Second)) {
            Some(job)
        } else if let Some(sides) = unanswered(sides, answers.comparison.as_ref()) {
            Some(Job::Compare(sides))
        } else {
            let link = unanswered(self.wants_link.then(|| self.screen()), answers.link.as_ref());
            link.map(Job::Link).or_else(|| self.detail(Slot::Slow))
        }
    }

    pub(super) fn replied(&mut self, id: JobId, reply: Reply) {
        let Some(job) = self.queue.finish(id) else { return };
        let is_shown = |input: &Input| self.answers.shown.as_ref().is_some_and(|shown| shown.input == *input);
        match (job, reply) {
            (Job::Simulate { input, turn }, Reply::Simulated(simulation)) => self.simulated(input, turn, *simulation),
            (Job::Edit(job), Reply::Edited(edited)) => self.edited(&job, edited),
            (Job::Edit(job), Reply::Refused(reason)) => {
                self.notice = Some(Notice::new(reason));
                self.edited(&job, Vec::new());
            }
            (Job::Detail(input, slot, query), Reply::Detail(detail)) if is_shown(&input) => {
                self.answers.details.accept(slot, query, detail);
            }
            (Job::Compare(sides), Reply::Compared(comparison)) if is_shown(&sides[1]) => {
                self.answers.comparison = Some(Replied { to: sides, reply: Rc::new(comparison) });
            }
            (Job::Link(screen), Reply::Link(link)) => self.answers.link = Some(Replied { to: screen, reply: link }),
            (Job::SharedFile(..), Reply::SharedFile(text)) => {
                self.wants_shared_file = false;
                self.effects.push(Effect::DownloadSharedFile(text));
            }
            (Job::Save(save), Reply::Storable { title, redacted }) => {
                let write = save.write(title, redacted);
                if save.earlier.as_ref().is_none_or(|earlier| earlier.record.secrets() == 0) && self.notice.is_none() {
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
        let closed = draft.finish_edit(&job.input, job.gesture, edited);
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

    fn simulated(&mut self, input: Input, turn: u32, mut simulation: Simulation) {
        if let Some(last) = self.last_answer.as_ref().filter(|_| simulation.keeps_objects) {
            simulation.report.objects.clone_from(&last.report.objects);
        }
        let answer = Rc::new(Answer::new(input, simulation));
        self.last_answer = Some(answer.clone());
        self.queue.owes_answer = false;
        if answer.input == self.draft().input() {
            self.effects.push(Effect::Announce);
        }
        // An answer that typing has overtaken is still better than an older one, but not one about another draft.
        if turn == self.library.turn {
            self.answers.accept(answer);
            // Its component asks again once the user pauses.
            self.wanted_details[Slot::Slow as usize] = None;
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

fn edit(draft: &Draft) -> Option<Job> {
    let (input, edit, gesture) = draft.next_edit()?;
    Some(Job::Edit(EditJob { draft: draft.id.clone(), input, edit: edit.clone(), gesture }))
}

fn unanswered<Question: PartialEq, Reply>(
    wanted: Option<Question>,
    known: Option<&Replied<Question, Reply>>,
) -> Option<Question> {
    wanted.filter(|wanted| known.is_none_or(|known| known.to != *wanted))
}
