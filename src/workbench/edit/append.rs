//! Adds documents to the input.

use super::rewrite::map_objects;
use crate::answer::Addition;
use crate::diagnostic::Code;
use crate::input::File;
use crate::manifest::edit::{Editor, Splice};

/// Above this size, additions go to a file of their own, so that each later what-if need not read the large one again.
const APPEND_BYTES: usize = 256 << 10;
const EXTRA_FILE: &str = "what-if.yaml";

/// They go to the file of the object that they belong beside, or else the only file. Failing that, to [`EXTRA_FILE`].
pub fn append(files: &[File], Addition { beside, yaml }: &Addition) -> File {
    let mut manifests = files.iter().filter(|file| file.sheet().is_none());
    let is_alone = manifests.clone().count() == 1;
    let host = manifests.find(|file| beside.as_ref().map_or(is_alone, |id| id.source.name == file.name()));
    host.and_then(|host| within(host, yaml)).unwrap_or_else(|| to_extra_file(files, yaml))
}

pub fn to_extra_file(files: &[File], yaml: &str) -> File {
    let extra = files.iter().find(|file| file.name() == EXTRA_FILE);
    File::read(EXTRA_FILE, at_end(extra.map_or("", File::text), yaml).unwrap_or_default())
}

fn within(file: &File, yaml: &str) -> Option<File> {
    // JSON has no room for a second document.
    if file.text().len() > APPEND_BYTES || file.name().to_ascii_lowercase().ends_with(".json") {
        return None;
    }
    let text =
        if file.findings.raised(Code::Repaired) == 0 { at_end(file.text(), yaml) } else { inside_wrapper(file, yaml) };
    let edited = File::read(file.name(), text?);
    (edited.objects.len() == file.objects.len() + File::read("", yaml).objects.len()).then_some(edited)
}

fn at_end(text: &str, yaml: &str) -> Option<String> {
    let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let separator = if text.trim().is_empty() || text.trim_end().ends_with("\n---") { "" } else { "---\n" };
    Splice::insert(text.len(), [line_end, separator, yaml].concat()).apply(text)
}

fn inside_wrapper(file: &File, yaml: &str) -> Option<String> {
    let last = map_objects(file, |document| (!document.in_list).then_some(document.root.owner.span)).pop()??;
    Editor(file.text()).add_documents(last, yaml).apply(file.text())
}
