//! What the page's controls do to the input. Each edit rewrites the text in place.

mod append;
mod rewrite;

pub(super) use rewrite::map_objects;

use crate::base::source::Span;
use crate::base::{apply, exchanged, words};
use crate::diagnostic::{Code, Fix};
use crate::features::page::Sample;
use crate::input::{File, World};
use crate::manifest::edit::{Editor, Splice, changed};
use crate::manifest::{Document, Node, Value, emit, parse_json};
use crate::present::{Addition, Change, Target};
use crate::scenario::{self, Scenario};
use append::append;
use rewrite::{Plan, rewrite};

const UNSAFE: &str =
    "That change cannot be made safely in this YAML, so the text is unchanged. Please edit it by hand.";

#[apply(exchanged)]
pub enum Edit {
    Set(Target, Vec<Change>),
    /// Paths start at the `spec` of the Scenario that is followed, which is added if there is none.
    WhatIf(Vec<Change>),
    Remove(Target),
    Duplicate(Target),
    Fix(Fix),
    Add(Sample),
}

impl Edit {
    /// The one file that the edit changes or adds, already read.
    pub fn apply(&self, files: &[File], scenario: Option<&str>) -> Result<File, String> {
        let world = World::new(files);
        self.apply_to(&world, Scenario::followed(&world.store, scenario))
    }

    pub(super) fn apply_to(&self, world: &World, followed: &Scenario) -> Result<File, String> {
        let files = &world.files;
        let edited = match self {
            Self::Set(target, changes) => set(find(files, target)?, target, changes),
            Self::WhatIf(changes) => what_if(files, followed, changes),
            Self::Remove(target) => rewrite(find(files, target)?, target, |editor, document| {
                Some(Plan { splice: removal(editor, document, document.root.owner.span), results: Vec::new() })
            }),
            Self::Duplicate(target) => duplicate(files, target),
            Self::Fix(fix) => {
                return apply_fix(files, fix)
                    .ok_or_else(|| "The text has changed since that fix was offered.".to_owned());
            }
            Self::Add(sample) => sample.make(&world.store).map(|addition| append(files, &addition)),
        };
        edited.filter(|edited| is_as_readable(edited, files)).ok_or_else(|| UNSAFE.to_owned())
    }
}

fn is_as_readable(edited: &File, before: &[File]) -> bool {
    let faults = |file: &File| -> usize {
        [Code::Syntax, Code::NotAManifest, Code::Template].into_iter().map(|code| file.findings.raised(code)).sum()
    };
    // Without its last object, a heredoc is no manifest any more.
    edited.objects.is_empty()
        || faults(edited) <= before.iter().filter(|file| file.name() == edited.name()).map(faults).sum()
}

/// The last object of a name is the one that counts.
fn find<'f>(files: &'f [File], target: &Target) -> Result<&'f File, String> {
    let holds = |file: &&File| file.objects.iter().any(|object| target.is(&object.id));
    let gone = || format!("The text no longer has a readable {} {}.", target.kind, words::code(&target.name));
    files.iter().rfind(holds).ok_or_else(gone)
}

pub(super) fn removal(editor: Editor, document: &Document, span: Span) -> Splice {
    if document.in_list { editor.remove_item(span) } else { editor.remove_document(span) }
}

fn value_of(change: &Change) -> Option<Node<'_>> {
    parse_json(change.json.as_ref()?).ok()
}

fn set(file: &File, target: &Target, changes: &[Change]) -> Option<File> {
    changes.iter().try_fold(file.clone(), |file, change| {
        let value = value_of(change);
        rewrite(&file, target, |editor, document| {
            let root = document.root.node?;
            let result = changed(Some(root), &change.path, value.as_ref());
            Some(Plan { splice: editor.set(root, &change.path, value.as_ref()), results: vec![result.fingerprint()] })
        })
    })
}

fn what_if(files: &[File], followed: &Scenario, changes: &[Change]) -> Option<File> {
    let Some(id) = &followed.id else { return Some(append(files, &new_scenario(changes))) };
    let mut changes = changes.to_vec();
    for change in &mut changes {
        change.path.insert(0, "spec".to_owned());
    }
    let target = Target::of(id);
    set(find(files, &target).ok()?, &target, &changes)
}

fn new_scenario(changes: &[Change]) -> Addition {
    let mut spec = Node::new(Value::Null);
    for change in changes {
        if let Some(value) = value_of(change) {
            spec = changed(Some(&spec), &change.path, Some(&value));
        }
    }
    let body = if spec.is_null() { " {}".to_owned() } else { format!("\n  {}", emit::block(&spec, "  ")) };
    Addition { beside: None, yaml: format!("apiVersion: {}\nkind: Scenario\nspec:{body}\n", scenario::API_VERSION) }
}

fn duplicate(files: &[File], target: &Target) -> Option<File> {
    // Agones allows 63 characters, and the number needs room.
    let stem: String = target.name.chars().take(56).collect();
    let stem = stem.trim_end_matches(['-', '.']);
    let is_free = |name: &String| find(files, &Target { name: name.clone(), ..target.clone() }).is_err();
    let name = Node::new(Value::Text((2..).map(|copy: usize| format!("{stem}-{copy}")).find(is_free)?.into()));
    let path = ["metadata", "name"].map(str::to_owned);
    rewrite(find(files, target).ok()?, target, |editor, document| {
        let root = document.root.node?;
        let splice = editor.duplicate(root.span, document.in_list, &editor.set(root, &path, Some(&name)))?;
        Some(Plan { splice, results: vec![root.fingerprint(), changed(Some(root), &path, Some(&name)).fingerprint()] })
    })
}

fn apply_fix(files: &[File], Fix { location, text, .. }: &Fix) -> Option<File> {
    let file = files.iter().find(|file| file.name() == location.file)?;
    let start = file.source.offset(location.line, location.column)?;
    let end = file.source.offset(location.end_line, location.end_column)?;
    Some(File::read(file.name(), Splice { range: start..end, text: text.clone() }.apply(file.text())?))
}
