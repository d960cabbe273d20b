//! The worker's side of the protocol, for one element.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::workbench::scrub::{Scrubbed, scrub};
use allocsim::workbench::secrets::redact;
use allocsim::workbench::share::StoredFile;
use allocsim::workbench::{Edit, InputSize, Session, title};
use allocsim::{File, Options};

use crate::document::FileRevision;
use crate::export;
use crate::protocol::{EditedFile, Link, Query, Reply, SentInput, SharedInput, WorkerRequest};
use crate::splice::TextChange;

/// A file is read when a query first needs its objects. Saving needs only its text.
enum Held {
    Unread(StoredFile),
    Read(File),
}

impl Held {
    fn text(&self) -> &str {
        match self {
            Self::Unread(file) => &file.text,
            Self::Read(file) => file.text(),
        }
    }
}

#[derive(Default)]
pub struct Worker {
    held: BTreeMap<FileRevision, Held>,
    session: Session,
    /// What the last edit made, which the page is about to send back.
    edited: Vec<File>,
    baseline: Option<(SentInput, Outcomes)>,
    now: Option<SystemTime>,
}

/// Is told what part of a file has been read.
type OnProgress<'p> = &'p mut dyn FnMut(f64);

impl Worker {
    /// `texts` are those of `request.new`.
    pub fn answer(&mut self, request: WorkerRequest, texts: Vec<String>, progress: OnProgress) -> Reply {
        let now = Some(SystemTime::UNIX_EPOCH + Duration::from_secs(request.clock));
        if std::mem::replace(&mut self.now, now) != now {
            self.baseline = None;
        }
        self.held.retain(|revision, _| request.keep.contains(revision));
        for ((revision, name), text) in request.new.into_iter().zip(texts) {
            let known = self.edited.iter().find(|file| file.name() == name && file.text() == text).cloned();
            self.held.insert(revision, known.map_or(Held::Unread(StoredFile { name, text }), Held::Read));
        }
        self.reply(request.query, progress).unwrap_or(Reply::TextMissing)
    }

    /// None if it lacks one of the texts.
    fn reply(&mut self, query: Query, progress: OnProgress) -> Option<Reply> {
        Some(match query {
            Query::Simulate(side) => Reply::Simulated(Box::new(self.session_for(side, progress)?.simulate())),
            Query::Detail(side, query) => Reply::Detail(self.session_for(side, progress)?.detail(&query)),
            Query::Edit(side, edit) => self.edit(side, &edit, progress)?,
            Query::Compare { baseline, now } => Reply::Compared(self.compare(baseline, now, progress)?),
            Query::Link(shared) => {
                let Scrubbed { stored, left_out } = self.shared(shared, progress)?;
                Reply::Link(Link { fragment: stored.to_link(), preview: export::preview(&stored), left_out })
            }
            Query::SharedFile(shared, notices) => {
                Reply::SharedFile(self.shared(shared, progress)?.stored.to_file(&notices))
            }
            Query::Store { titled, unsaved } => {
                let redacted = unsaved.iter().map(|revision| Some(redact(self.held.get(revision)?.text())));
                let redacted = redacted.collect::<Option<_>>()?;
                Reply::Storable { title: title(&self.read(&titled, progress)?), redacted }
            }
        })
    }

    /// Up to the first file that takes them past a limit.
    fn read(&mut self, revisions: &[FileRevision], progress: OnProgress) -> Option<Vec<File>> {
        let mut size = InputSize::default();
        let mut files = Vec::new();
        for revision in revisions {
            let file = match self.held.remove(revision)? {
                Held::Unread(StoredFile { name, text }) => File::read_with_progress(name, text, progress),
                Held::Read(file) => file,
            };
            self.held.insert(*revision, Held::Read(file.clone()));
            let is_too_much = size.add(&file).is_some();
            files.push(file);
            if is_too_much {
                break;
            }
        }
        Some(files)
    }

    fn session_for(&mut self, side: SentInput, progress: OnProgress) -> Option<&mut Session> {
        let files = self.read(&side.files, progress)?;
        Some(self.session.consider(&files, side.scenario, self.now))
    }

    fn compare(&mut self, baseline: SentInput, now: SentInput, progress: OnProgress) -> Option<Comparison> {
        let outcomes = match self.baseline.take() {
            Some((side, outcomes)) if side == baseline => outcomes,
            _ => {
                let mut options = Options::default();
                options.scenario.clone_from(&baseline.scenario);
                options.now = self.now;
                Outcomes::of(&self.read(&baseline.files, progress)?, &options)
            }
        };
        let comparison = self.session_for(now, progress)?.compare(&outcomes);
        self.baseline = Some((baseline, outcomes));
        Some(comparison)
    }

    fn edit(&mut self, side: SentInput, edit: &Edit, progress: OnProgress) -> Option<Reply> {
        let before = self.read(&side.files, progress)?;
        let old = |file: &File| before.iter().find(|other| other.name() == file.name()).map_or("", File::text);
        self.edited = match self.session.consider(&before, side.scenario, self.now).edit(edit) {
            Ok(after) => after,
            Err(reason) => return Some(Reply::Refused(reason)),
        };
        let is_closed = |file: &&File| self.edited.iter().all(|other| other.name() != file.name());
        let closed =
            before.iter().filter(is_closed).map(|file| EditedFile { name: file.name().to_owned(), splice: None });
        let mut reply: Vec<EditedFile> = closed.collect();
        // An untouched file shares its text, which spares comparing a long one.
        self.edited.retain(|file| !std::ptr::eq(file.text(), old(file)) && file.text() != old(file));
        for file in &self.edited {
            reply.push(EditedFile {
                name: file.name().to_owned(),
                splice: Some(TextChange::between(old(file), file.text())),
            });
        }
        Some(Reply::Edited(reply))
    }

    fn shared(
        &mut self,
        SharedInput { now, baseline, view, entry, extent }: SharedInput,
        progress: OnProgress,
    ) -> Option<Scrubbed> {
        let earlier = match &baseline {
            Some(baseline) => Some(self.read(&baseline.files, progress)?),
            None => None,
        };
        let mut scrubbed = scrub(&self.read(&now.files, progress)?, earlier.as_deref(), extent);
        let stored = &mut scrubbed.stored;
        (stored.scenario, stored.view, stored.entry) = (now.scenario, view, entry);
        if let (Some(stored), Some(baseline)) = (&mut stored.baseline, baseline) {
            stored.scenario = baseline.scenario;
        }
        Some(scrubbed)
    }
}
