//! The worker gets one job at a time, so that fast typing never builds a backlog.

use std::collections::BTreeSet;

use crate::document::{FileRevision, FileVersion, Input};
use crate::job::{Job, JobId};
use crate::messages::SideEffect;
use crate::protocol::WorkerRequest;

/// How long a job that is no longer wanted may go on, if stopping it would cost nothing.
const PATIENCE_MILLISECONDS: usize = 250;
/// About how fast a new worker reads its files again.
const BYTES_PER_MILLISECOND: usize = 10_000;
/// With less text, reading is over before a progress bar could be seen.
const PROGRESS_BYTES: usize = 500_000;

struct RunningJob {
    id: JobId,
    job: Job,
    /// What was on show when it started.
    input: Input,
    has_deadline: bool,
    progress: Option<f64>,
}

#[derive(Default)]
pub struct JobQueue {
    running: Option<RunningJob>,
    started: u32,
    /// That of the last simulation, so that what is asked about its answer sees the same time.
    clock: u64,
    /// The texts that the worker has.
    held: BTreeSet<FileRevision>,
    /// Whether an edit has been made since the last answer. The next must then wait, or a drag would show none.
    pub owes_answer: bool,
    has_crashed: bool,
    pub failure: Option<String>,
}

impl JobQueue {
    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// None unless a long file is being read for what is on show.
    pub fn progress(&self, input: &Input) -> Option<f64> {
        self.running.as_ref().filter(|running| running.input == *input)?.progress
    }

    pub fn note_progress(&mut self, id: JobId, done: f64) {
        if let Some(running) = self.running.as_mut().filter(|running| running.id == id)
            && running.job.documents().iter().any(|document| document.text().len() > PROGRESS_BYTES)
        {
            running.progress = (done < 1.0).then_some(done);
        }
    }

    /// The worker keeps the `useful` texts that it has. `now` is in milliseconds.
    pub fn start(&mut self, job: Job, input: Input, useful: &[FileVersion], now: u64) -> SideEffect {
        if matches!(job, Job::Simulate { .. }) {
            // To the minute, since a new time empties the worker's cache.
            self.clock = now / 60_000 * 60;
        }
        let mut texts = job.documents();
        let wanted: BTreeSet<FileRevision> = useful.iter().chain(&texts).map(FileVersion::revision).collect();
        self.held.retain(|revision| wanted.contains(revision));
        let keep = self.held.iter().copied().collect();
        texts.retain(|document| self.held.insert(document.revision()));
        let new = texts.iter().map(|document| (document.revision(), document.name().to_owned())).collect();
        let request = Box::new(WorkerRequest { new, keep, query: job.query(), clock: self.clock });
        self.started += 1;
        let id = JobId(self.started);
        self.running = Some(RunningJob { id, job, input, has_deadline: false, progress: None });
        SideEffect::Ask { job: id, request, texts }
    }

    /// None for a job that has been given up.
    pub fn finish(&mut self, id: JobId) -> Option<Job> {
        self.running.take_if(|running| running.id == id).map(|running| running.job)
    }

    /// Starts the clock on a job that something newer has overtaken. Stopping the worker loses all that it has read, so
    /// the job gets as long as it would take to read again what is still needed.
    pub fn set_deadline(&mut self, input: &Input, has_edit_waiting: bool) -> Option<SideEffect> {
        let running = self.running.as_mut().filter(|running| !running.has_deadline)?;
        let holds_up_edit = has_edit_waiting && !matches!(running.job, Job::Edit(_) | Job::Save(_));
        if running.input == *input && !holds_up_edit {
            return None;
        }
        running.has_deadline = true;
        let held = input.files.iter().filter(|file| self.held.contains(&file.revision()));
        let reading = held.map(|file| file.text().len()).sum::<usize>() / BYTES_PER_MILLISECOND;
        Some(SideEffect::Wait { job: running.id, milliseconds: (PATIENCE_MILLISECONDS + reading) as u32 })
    }

    /// The next job goes to a new worker.
    pub fn lose_worker(&mut self) {
        self.held.clear();
        self.owes_answer = false;
    }

    pub fn interrupt(&mut self) {
        self.running = None;
        self.lose_worker();
    }

    /// One crash gets a new worker. If that crashes too before the queue has run empty, the user decides.
    pub fn crash(&mut self, reason: String) {
        self.lose_worker();
        if self.has_crashed {
            self.failure = Some(reason);
        }
        self.has_crashed = true;
    }

    pub fn note_idle(&mut self) {
        self.has_crashed = false;
    }
}
