//! The input while an edit is under way. Objects are looked up anew for each step, since the one before may move them.

use super::append::append;
use super::change::change;
use super::rewrite::{Rewrite, map_objects, rewrite};
use crate::answer::{Addition, Change, Target};
use crate::base::words;
use crate::diagnostic::Fix;
use crate::input::{File, Object};
use crate::manifest::edit::{Splice, changed};
use crate::manifest::{YamlNode, YamlValue};
use crate::workbench::document::BROKEN;

pub const UNSAFE: &str =
    "That change cannot be made safely in this YAML, so the text is unchanged. Please edit it by hand.";

#[derive(Clone)]
pub struct Files {
    pub all: Vec<File>,
    /// That of the manifests that name none.
    pub namespace: Option<String>,
}

/// Where an object is.
pub struct ObjectPlace<'f> {
    pub file: &'f File,
    pub index: usize,
}

impl ObjectPlace<'_> {
    fn object(&self) -> &Object {
        &self.file.objects[self.index]
    }

    /// What `look` makes of the object's tree, which is parsed again for this.
    pub fn inspect<T>(&self, look: impl Fn(&YamlNode) -> T) -> Option<T> {
        map_objects(self.file, |document| document.root.node.map(&look)).into_iter().nth(self.index)?
    }
}

impl Files {
    /// Of several of one name, the one that counts: the last manifest that the cluster may take, or else the live object.
    pub fn find(&self, target: &Target) -> Result<ObjectPlace<'_>, String> {
        let all =
            self.all.iter().flat_map(|file| (0..file.objects.len()).map(move |index| ObjectPlace { file, index }));
        let is_meant = |object: &Object| target.is_in(object.namespace(self.namespace.as_deref()), &object.id);
        let namesakes: Vec<ObjectPlace> = all.filter(|found| is_meant(found.object())).collect();
        let has_live = namesakes.iter().any(|found| found.object().id.is_live());
        let rank = |found: &ObjectPlace| {
            let Object { id, kind, is_refused, .. } = found.object();
            // What a manifest lacks on its own, the live object may have.
            let may_be_taken = kind.is_some() && (!is_refused || (has_live && !id.is_live()));
            (may_be_taken, !id.is_live(), !is_refused)
        };
        let gone = || format!("The text no longer has a readable {} {}.", target.kind, words::code(&target.name));
        namesakes.into_iter().max_by_key(rank).ok_or_else(gone)
    }

    /// `edited` takes the place of the file of its name, or else comes last.
    fn put(&mut self, edited: Option<File>) -> Result<(), String> {
        let edited = edited.ok_or(UNSAFE)?;
        match self.all.iter_mut().find(|file| file.name() == edited.name()) {
            // Without its last object, a heredoc is no manifest any more.
            Some(file) if edited.objects.is_empty() || faults(&edited) <= faults(file) => *file = edited,
            Some(_) => return Err(UNSAFE.to_owned()),
            None => self.all.push(edited),
        }
        Ok(())
    }

    /// A value for which the cluster would refuse the object is refused here, so that no row drops from view.
    pub fn set(&mut self, target: &Target, changes: &[Change]) -> Result<(), String> {
        let ObjectPlace { file, index } = self.find(target)?;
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
        let Ok(ObjectPlace { file, index }) = self.find(target) else { return Ok(()) };
        self.put(rewrite(file, index, |editor, document| {
            let span = document.root.owner.span;
            let splice = if document.in_list {
                editor.remove_item_with_comments(span)
            } else {
                editor.remove_document(editor.with_comments(span))
            };
            Some(Rewrite { splice, results: Vec::new() })
        }))
    }

    pub fn duplicate(&mut self, target: &Target, name: &str) -> Result<(), String> {
        if self.find(&Target::new(&target.kind, &target.namespace, name)).is_ok() {
            return Ok(());
        }
        let name = YamlNode::new(YamlValue::Text(name.into()));
        let path = ["metadata", "name"].map(str::to_owned);
        let ObjectPlace { file, index } = self.find(target)?;
        self.put(rewrite(file, index, |editor, document| {
            let root = document.root.node?;
            let splice = editor.duplicate(root.span, document.in_list, &editor.set(root, &path, Some(&name)))?;
            Some(Rewrite {
                splice,
                results: vec![root.fingerprint(), changed(Some(root), &path, Some(&name)).fingerprint()],
            })
        }))
    }

    pub fn add(&mut self, addition: &Addition) -> Result<(), String> {
        self.put(Some(append(&self.all, addition)))
    }

    pub fn fix(&mut self, Fix { location, text, .. }: &Fix) -> Result<(), String> {
        let fixed = |file: &File| {
            let start = file.source.offset(location.line, location.column)?;
            let end = file.source.offset(location.end_line, location.end_column)?;
            Some(File::read(file.name(), Splice { range: start..end, text: text.clone() }.apply(file.text())?))
        };
        let gone = "The text has changed since that fix was offered.";
        let file = self.all.iter_mut().find(|file| file.name() == location.file).ok_or(gone)?;
        *file = fixed(file).ok_or(gone)?;
        Ok(())
    }
}

fn faults(file: &File) -> usize {
    BROKEN.into_iter().map(|code| file.findings.raised(code)).sum()
}
