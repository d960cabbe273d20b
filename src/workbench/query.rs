//! What the page asks its worker.

use super::edit::Edit;
use super::share::Stored;
use crate::base::{apply, exchanged};
use crate::features::page::{Detail, DetailQuery, Situation};
use crate::input::{File, World};
use crate::report::Report;
use crate::scenario::Scenario;
use crate::simulate::{self, Options, Untouched};

#[apply(exchanged)]
pub enum Query {
    Report,
    Detail(DetailQuery),
    Edit(Edit),
    Share { view: Option<String> },
}

#[apply(exchanged)]
pub enum Reply {
    Report(Box<Report>),
    /// None if the Report has no such entry.
    Detail(Option<Detail>),
    /// With the Report after the edit, so that a control costs one round trip.
    Edited {
        name: String,
        text: String,
        report: Box<Report>,
        /// Whether `report.objects` is left empty, because it is as before. It is half of a large export's Report.
        keeps_objects: bool,
    },
    Refused(String),
    Shared {
        link: Option<String>,
        yaml: String,
        secrets: usize,
    },
}

/// Keeps the typed objects, their indexes and what no what-if touches from one query to the next.
#[derive(Default)]
pub struct Workbench {
    world: World,
    untouched: Untouched,
    /// The result of the last edit, which the page is about to send back.
    edited: Option<File>,
}

impl Workbench {
    pub fn read(&mut self, name: String, text: String, progress: &mut dyn FnMut(f64)) -> File {
        let known = self.edited.take_if(|file| file.name() == name && file.text() == text);
        known.unwrap_or_else(|| File::read_with_progress(name, text, progress))
    }

    pub fn answer(&mut self, files: &[File], scenario: Option<String>, query: &Query) -> Reply {
        self.world.set_files(files);
        let options = Options { scenario, ..Options::default() };
        let store = &self.world.store;
        let followed = Scenario::followed(store, options.scenario.as_deref());
        match query {
            Query::Report => Reply::Report(Box::new(simulate::report(&self.world, &options, &mut self.untouched))),
            Query::Detail(query) => Reply::Detail(
                Situation { store, settings: &followed.settings, allowed: &followed.allowed }.detail(query),
            ),
            Query::Edit(edit) => match edit.apply_to(&self.world, followed) {
                Ok(edited) => self.take_edit(files, edited, &options),
                Err(reason) => Reply::Refused(reason),
            },
            Query::Share { view } => {
                let (stored, secrets) = Stored::without_secrets(files, options.scenario, view.clone());
                Reply::Shared { link: stored.to_link(), yaml: stored.to_yaml(), secrets }
            }
        }
    }

    /// `edited` takes the place of the file of its name, or else comes last.
    fn take_edit(&mut self, files: &[File], edited: File, options: &Options) -> Reply {
        let mut files = files.to_vec();
        match files.iter_mut().find(|file| file.name() == edited.name()) {
            Some(file) => *file = edited.clone(),
            None => files.push(edited.clone()),
        }
        let before: Vec<_> = self.world.identities().cloned().collect();
        self.world.set_files(&files);
        let keeps_objects = self.world.has_exactly(&before);
        let make_report = if keeps_objects { simulate::outcomes } else { simulate::report };
        let report = Box::new(make_report(&self.world, options, &mut self.untouched));
        let edited = self.edited.insert(edited);
        Reply::Edited { name: edited.name().to_owned(), text: edited.text().to_owned(), report, keeps_objects }
    }
}
