//! The input while an edit is under way. Objects are looked up anew for each step, since the one before may move them.

use super::append::append;
use super::change::change;
use super::rewrite::{Plan, map_objects, rewrite};
use crate::answer::{Addition, Change, Target};
use crate::base::words;
use crate::diagnostic::Fix;
use crate::input::File;
use crate::manifest::edit::{Splice, changed};
use crate::manifest::{Node, Value};
use crate::workbench::document::BROKEN;

pub const UNSAFE: &str =
    "That change cannot be made safely in this YAML, so the text is unchanged. Please edit it by hand.";

pub struct Files(pub Vec<File>);

/// Where an object is.
pub struct Found<'f> {
    pub file: &'f File,
    pub index: usize,
}

impl Found<'_> {
    /// What `look` makes of the object's tree, which is parsed again for this.
    pub fn inspect<T>(&self, look: impl Fn(&Node) -> T) -> Option<T> {
        map_objects(self.file, |document| document.root.node.map(&look)).into_iter().nth(self.index)?
    }
}

impl Files {
    /// Of several of one name, the one that counts: the last that the cluster would take.
    pub fn find(&self, target: &Target) -> Result<Found<'_>, String> {
        let all = self.0.iter().flat_map(|file| (0..file.objects.len()).map(move |index| Found { file, index }));
        let is_accepted = |found: &Found| {
            let object = &found.file.objects[found.index];
            object.kind.is_some() && !object.is_refused
        };
        let gone = || format!("The text no longer has a readable {} {}.", target.kind, words::code(&target.name));
        all.filter(|found| target.is(&found.file.objects[found.index].id)).max_by_key(is_accepted).ok_or_else(gone)
    }

    /// `edited` takes the place of the file of its name, or else comes last.
    fn put(&mut self, edited: Option<File>) -> Result<(), String> {
        let edited = edited.ok_or(UNSAFE)?;
        match self.0.iter_mut().find(|file| file.name() == edited.name()) {
            // Without its last object, a heredoc is no manifest any more.
            Some(file) if edited.objects.is_empty() || faults(&edited) <= faults(file) => *file = edited,
            Some(_) => return Err(UNSAFE.to_owned()),
            None => self.0.push(edited),
        }
        Ok(())
    }

    /// A value for which the cluster would refuse the object is refused here, so that no row drops from view.
    pub fn set(&mut self, target: &Target, changes: &[Change]) -> Result<(), String> {
        let Found { file, index } = self.find(target)?;
        let edited = changes.iter().try_fold(file.clone(), |file, each| change(&file, index, each)).ok_or(UNSAFE)?;
        if let Some(object) =
            edited.objects.get(index).filter(|object| object.is_refused && !file.objects[index].is_refused)
        {
            let place = object.id.source.locate(object.id.span);
            let mut errors = edited.findings.listed_errors();
            let error = errors.find(|error| (place.line..=place.end_line).contains(&error.line));
            return Err(format!("That change was not made. {}", error.map_or("", |error| &error.message)));
        }
        self.put(Some(edited))
    }

    pub fn remove(&mut self, target: &Target) -> Result<(), String> {
        let Ok(Found { file, index }) = self.find(target) else { return Ok(()) };
        self.put(rewrite(file, index, |editor, document| {
            let span = document.root.owner.span;
            let splice = if document.in_list {
                editor.remove_item_with_comments(span)
            } else {
                editor.remove_document(editor.with_comments(span))
            };
            Some(Plan { splice, results: Vec::new() })
        }))
    }

    pub fn duplicate(&mut self, target: &Target, name: &str) -> Result<(), String> {
        if self.find(&Target::new(&target.kind, &target.namespace, name)).is_ok() {
            return Ok(());
        }
        let name = Node::new(Value::Text(name.into()));
        let path = ["metadata", "name"].map(str::to_owned);
        let Found { file, index } = self.find(target)?;
        self.put(rewrite(file, index, |editor, document| {
            let root = document.root.node?;
            let splice = editor.duplicate(root.span, document.in_list, &editor.set(root, &path, Some(&name)))?;
            Some(Plan {
                splice,
                results: vec![root.fingerprint(), changed(Some(root), &path, Some(&name)).fingerprint()],
            })
        }))
    }

    pub fn add(&mut self, addition: &Addition) -> Result<(), String> {
        self.put(Some(append(&self.0, addition)))
    }

    pub fn fix(&mut self, Fix { location, text, .. }: &Fix) -> Result<(), String> {
        let fixed = |file: &File| {
            let start = file.source.offset(location.line, location.column)?;
            let end = file.source.offset(location.end_line, location.end_column)?;
            Some(File::read(file.name(), Splice { range: start..end, text: text.clone() }.apply(file.text())?))
        };
        let gone = "The text has changed since that fix was offered.";
        let file = self.0.iter_mut().find(|file| file.name() == location.file).ok_or(gone)?;
        *file = fixed(file).ok_or(gone)?;
        Ok(())
    }
}

fn faults(file: &File) -> usize {
    BROKEN.into_iter().map(|code| file.findings.raised(code)).sum()
}
