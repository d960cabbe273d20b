//! What the page's controls do to the input. Each edit rewrites the text in place, and is checked by reading it again.

use std::sync::Arc;

use super::{exchanged, samples};
use crate::base::source::Identity;
use crate::base::{apply, words};
use crate::diagnostic::{Code, Findings, Fix};
use crate::input::{File, World};
use crate::manifest::edit::{Editor, Splice, changed};
use crate::manifest::{self, Document, Node, emit, parse_json};
use crate::scenario;

/// Above this size, additions go to a file of their own, so that each later what-if need not read the large one again.
const APPEND_BYTES: usize = 256 << 10;
/// Above this size a text is an export, whose layout holds no surprises, and after an edit its objects are only counted.
const CHECKED_BYTES: usize = 1 << 20;
const EXTRA_FILE: &str = "what-if.yaml";

#[apply(exchanged)]
pub struct Target {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl Target {
    pub fn new(kind: &str, namespace: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub(crate) fn is(&self, id: &Identity) -> bool {
        (&self.kind, &self.namespace, &self.name) == (&id.kind, &id.namespace, &id.name)
    }
}

/// A new value, as JSON text, for the field at a path. Without a value the field is removed.
#[apply(exchanged)]
pub struct Change {
    pub path: Vec<String>,
    pub json: Option<String>,
}

impl Change {
    pub fn remove(path: &[&str]) -> Self {
        Self { path: path.iter().map(|&step| step.to_owned()).collect(), json: None }
    }

    pub fn json(path: &[&str], json: String) -> Self {
        Self { json: Some(json), ..Self::remove(path) }
    }

    pub fn text(path: &[&str], text: &str) -> Self {
        Self::json(path, manifest::quote(text, |_| false))
    }

    pub fn texts(path: &[&str], texts: &[String]) -> Self {
        let quoted: Vec<String> = texts.iter().map(|text| manifest::quote(text, |_| false)).collect();
        Self::json(path, format!("[{}]", quoted.join(",")))
    }

    /// A list that was typed with commas between its items.
    pub fn list(path: &[&str], typed: &str) -> Self {
        let items = typed.split(',').map(str::trim).filter(|item| !item.is_empty());
        Self::texts(path, &items.map(str::to_owned).collect::<Vec<_>>())
    }

    /// What was typed into a number field. Anything but a number is kept as text, and gets its error in the editor.
    pub fn number(path: &[&str], typed: &str) -> Self {
        match typed.trim() {
            "" => Self::remove(path),
            typed => Self::json(path, typed.parse::<i64>().map_or_else(|_| typed.to_owned(), |int| int.to_string())),
        }
    }

    /// What is not JSON stands for itself, as text.
    fn valid_json(&self) -> Option<String> {
        let json = self.json.as_ref()?;
        Some(if parse_json(json).is_ok() { json.clone() } else { manifest::quote(json, |_| false) })
    }
}

#[apply(exchanged)]
pub enum Edit {
    Set(Target, Vec<Change>),
    /// Paths start at the `spec` of the Scenario that is followed, which is added if there is none.
    WhatIf(Vec<Change>),
    Remove(Target),
    Duplicate(Target),
    Fix(Fix),
    /// Another cluster for the routing with this index.
    AddPolicy(usize),
    AddSampleServers(Target),
    AddSampleNodes,
}

impl Edit {
    /// The one file that the edit changes or adds, already read.
    pub fn apply(&self, files: &[File], scenario: Option<&str>) -> Result<File, String> {
        let world = World::new(files, &mut Findings::default());
        let edited = match self {
            Self::Set(target, changes) => set(find(files, target)?, target, changes),
            Self::WhatIf(changes) => what_if(files, &world, scenario, changes),
            Self::Remove(target) => {
                rewrite(find(files, target)?, target, &|editor, document| Some((removal(editor, document), Vec::new())))
            }
            Self::Duplicate(target) => duplicate(files, target),
            Self::Fix(fix) => {
                return apply_fix(files, fix)
                    .ok_or_else(|| "The text has changed since that fix was offered.".to_owned());
            }
            Self::AddPolicy(routing) => {
                samples::policy(&world, *routing).map(|(beside, text)| append(files, Some(beside), &text))
            }
            Self::AddSampleServers(fleet) => {
                samples::servers(&world, fleet).map(|(beside, text)| append(files, Some(beside), &text))
            }
            Self::AddSampleNodes => Some(append(files, None, &samples::nodes())),
        };
        let unreadable = |file: &File| {
            [Code::Syntax, Code::NotAManifest, Code::Template]
                .map(|code| file.findings.raised(code))
                .iter()
                .sum::<usize>()
        };
        let harmless = |edited: &File| {
            // Without its last object, a heredoc is no manifest any more.
            edited.objects.is_empty()
                || unreadable(edited) <= files.iter().filter(|file| file.name() == edited.name()).map(unreadable).sum()
        };
        edited.filter(harmless).ok_or_else(|| {
            "That change cannot be made safely in this YAML, so the text is unchanged. Please edit it by hand."
                .to_owned()
        })
    }
}

/// The last object of a name is the one that counts.
fn find<'f>(files: &'f [File], target: &Target) -> Result<&'f File, String> {
    let holds = |file: &&File| file.objects.iter().any(|object| target.is(&object.id));
    files
        .iter()
        .rfind(holds)
        .ok_or_else(|| format!("The text no longer has a readable {} {}.", target.kind, words::code(&target.name)))
}

pub(super) fn removal(editor: Editor, document: &Document) -> Splice {
    let span = document.root.owner.span;
    if document.in_list { editor.remove_item(span) } else { editor.remove_document(span) }
}

/// What to do to one object's text, and the fingerprints of the objects that must then stand in its place.
pub(super) type Plan = Option<(Splice, Vec<u64>)>;

/// Each object's fingerprint, if `checked`, and what `plan` makes of it. Trees are not kept, so this parses again.
pub(super) fn survey(file: &File, checked: bool, plan: &dyn Fn(Editor, &Document) -> Plan) -> Vec<(u64, Plan)> {
    let mut look = |document: &Document, _: &mut Findings| {
        (document.root.node.filter(|_| checked).map_or(0, Node::fingerprint), plan(Editor(file.text()), document))
    };
    manifest::read(&file.source, &mut look).objects
}

/// None unless the new text holds just what was planned. An anchor, for one, would carry a change into other objects.
fn rewrite(file: &File, target: &Target, plan: &dyn Fn(Editor, &Document) -> Plan) -> Option<File> {
    let checked = file.text().len() <= CHECKED_BYTES;
    let mut objects =
        survey(file, checked, &|editor, document| target.is(document.root.owner).then(|| plan(editor, document))?);
    let at = objects.iter().rposition(|(_, plan)| plan.is_some())?;
    let (splice, planned) = objects[at].1.take()?;
    let edited = File::read(file.name(), splice.apply(file.text())?);
    let prints = |objects: &[(u64, Plan)]| objects.iter().map(|object| object.0).collect::<Vec<_>>();
    let wanted = [prints(&objects[..at]), planned, prints(&objects[at + 1..])].concat();
    (edited.objects.len() == wanted.len() && (!checked || prints(&survey(&edited, true, &|_, _| None)) == wanted))
        .then_some(edited)
}

fn set(file: &File, target: &Target, changes: &[Change]) -> Option<File> {
    changes.iter().try_fold(file.clone(), |file, change| {
        let json = change.valid_json();
        let value = json.as_deref().and_then(|json| parse_json(json).ok());
        rewrite(&file, target, &|editor, document| {
            let (root, value) = (document.root.node?, value.as_ref());
            Some((editor.set(root, &change.path, value), vec![changed(Some(root), &change.path, value).fingerprint()]))
        })
    })
}

fn what_if(files: &[File], world: &World, name: Option<&str>, changes: &[Change]) -> Option<File> {
    let under_spec =
        |change: &Change| Change { path: [&["spec".to_owned()], &change.path[..]].concat(), json: change.valid_json() };
    let changes: Vec<Change> = changes.iter().map(under_spec).collect();
    if let Some(id) = world.scenario(name).and_then(|scenario| scenario.id.as_ref()) {
        let target = Target::new(&id.kind, &id.namespace, &id.name);
        return set(find(files, &target).ok()?, &target, &changes);
    }
    let mut spec = parse_json(r#"{"spec": {}}"#).ok()?;
    for change in &changes {
        if let Some(json) = &change.json {
            spec = changed(Some(&spec), &change.path, Some(&parse_json(json).ok()?));
        }
    }
    let spec = &spec.entry("spec")?.value;
    let body = if spec.entries().is_empty() { " {}".to_owned() } else { format!("\n  {}", emit::block(spec, "  ")) };
    Some(append(files, None, &format!("apiVersion: {}\nkind: Scenario\nspec:{body}\n", scenario::API_VERSION)))
}

fn duplicate(files: &[File], target: &Target) -> Option<File> {
    let is_free = |name: &String| find(files, &Target { name: name.clone(), ..target.clone() }).is_err();
    let stem: String = target.name.chars().take(56).collect();
    let stem = stem.trim_end_matches(['-', '.']);
    let name = manifest::quote(&(2..).map(|copy: usize| format!("{stem}-{copy}")).find(is_free)?, |_| false);
    let (name, path) = (parse_json(&name).ok()?, ["metadata".to_owned(), "name".to_owned()]);
    rewrite(find(files, target).ok()?, target, &|editor, document| {
        let root = document.root.node?;
        let splice = editor.duplicate(root.span, document.in_list, &editor.set(root, &path, Some(&name)))?;
        Some((splice, vec![root.fingerprint(), changed(Some(root), &path, Some(&name)).fingerprint()]))
    })
}

fn apply_fix(files: &[File], Fix { location, text, .. }: &Fix) -> Option<File> {
    let file = files.iter().find(|file| file.name() == location.file)?;
    let range = file.source.offset(location.line, location.column)?
        ..file.source.offset(location.end_line, location.end_column)?;
    Some(File::read(file.name(), Splice { range, text: text.clone() }.apply(file.text())?))
}

/// Adds documents to the file of `beside`, or else the first. Where that cannot be, they go to a file of their own.
fn append(files: &[File], beside: Option<&Arc<Identity>>, documents: &str) -> File {
    let host = files
        .iter()
        .find(|file| beside.is_none_or(|id| id.source.name == file.name()))
        .filter(|file| file.text().len() <= APPEND_BYTES);
    let at_end = |name: &str, text: &str| {
        let is_open = text.trim().is_empty() || text.trim_end().ends_with("\n---");
        let glue =
            [if text.is_empty() || text.ends_with('\n') { "" } else { "\n" }, if is_open { "" } else { "---\n" }]
                .concat();
        File::read(name, Splice::insert(text.len(), glue + documents).apply(text).unwrap_or_default())
    };
    let added = File::read("", documents).objects.len();
    let within = |file: &File| {
        let edited = if file.findings.raised(Code::Repaired) == 0 {
            at_end(file.name(), file.text())
        } else {
            let beside = |editor: Editor, document: &Document| {
                (!document.in_list).then(|| (editor.add_documents(document.root.owner.span, documents), Vec::new()))
            };
            let (splice, _) = survey(file, false, &beside).pop()?.1?;
            File::read(file.name(), splice.apply(file.text())?)
        };
        (edited.objects.len() == file.objects.len() + added).then_some(edited)
    };
    host.and_then(within).unwrap_or_else(|| {
        at_end(EXTRA_FILE, files.iter().find(|file| file.name() == EXTRA_FILE).map_or("", File::text))
    })
}
