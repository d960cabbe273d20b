//! Which files the "after" files of a comparison take the place of.

use rustc_hash::FxHashSet;

use super::append::to_extra_file;
use super::rewrite::map_objects;
use crate::base::source::Identity;
use crate::base::{apply, exchanged};
use crate::input::File;
use crate::manifest::{Document, emit};

/// Files, by name, that are all in the input for now.
#[apply(exchanged)]
pub struct Succession {
    pub new: Vec<String>,
    /// Those that are known to be earlier versions of new ones.
    pub outdated: Vec<String>,
}

/// The Scenario that controls write to belongs to the page, and says nothing about the file that it is in.
fn is_what_if(id: &Identity) -> bool {
    &*id.kind == "Scenario" && id.name.is_empty()
}

fn identities<'f>(files: impl IntoIterator<Item = &'f File>) -> impl Iterator<Item = &'f Identity> {
    files.into_iter().flat_map(|file| file.objects.iter()).map(|object| &*object.id)
}

impl Succession {
    pub fn is_new(&self, file: &str) -> bool {
        self.new.iter().any(|name| name == file)
    }

    /// The files that stay.
    pub(super) fn apply(&self, files: &[File]) -> Vec<File> {
        let (new, old): (Vec<&File>, Vec<&File>) = files.iter().partition(|file| self.is_new(file.name()));
        let mut closed = earlier_versions(&new, &old);
        closed.extend(self.outdated.iter().map(String::as_str));
        // A file that a new folder lacks has been deleted from it.
        let folders: FxHashSet<&str> = new.iter().flat_map(|file| earlier_folders(file.name(), &closed)).collect();
        let is_closed = |file: &File| {
            let mut above = file.name().match_indices('/').map(|(at, _)| &file.name()[..at]);
            closed.contains(file.name()) || above.any(|folder| folders.contains(folder))
        };
        let goes = |file: &File| !self.is_new(file.name()) && is_closed(file);
        let (gone, mut staying): (Vec<File>, Vec<File>) = files.iter().cloned().partition(goes);
        if identities(&staying).all(|id| &*id.kind != "Scenario")
            && let Some(yaml) = gone.iter().rev().find_map(what_ifs)
        {
            let extra = to_extra_file(&staying, &yaml);
            staying.retain(|file| file.name() != extra.name());
            staying.push(extra);
        }
        staying
    }
}

/// Of the files that mostly hold the new ones' kinds, those that share an object with them, or else the only one. An export
/// that happens to hold a changed Fleet is no earlier version of that Fleet's file.
fn earlier_versions<'f>(new: &[&File], old: &[&'f File]) -> FxHashSet<&'f str> {
    let key = |id: &Identity| (id.kind.to_string(), id.qualified_name());
    let objects: FxHashSet<_> = identities(new.iter().copied()).filter(|id| !is_what_if(id)).map(key).collect();
    let kinds: FxHashSet<&str> = objects.iter().map(|(kind, _)| kind.as_str()).collect();
    let own = |file| identities([file]).filter(|id| !is_what_if(id));
    let is_alike = |file: &&'f File| own(*file).filter(|id| kinds.contains(&*id.kind)).count() * 2 > own(*file).count();
    let mut alike: Vec<&File> = old.iter().copied().filter(is_alike).collect();
    if alike.len() > 1 {
        alike.retain(|file| own(*file).any(|id| objects.contains(&key(id))));
    }
    alike.into_iter().map(File::name).collect()
}

/// For `after/eu/a.yaml`, its own folder `after`, and `before` if `before/eu/a.yaml` is closed.
fn earlier_folders<'n>(name: &'n str, closed: &FxHashSet<&'n str>) -> Vec<&'n str> {
    let Some((folder, within)) = name.find('/').map(|at| name.split_at(at)) else { return Vec::new() };
    closed.iter().filter_map(|old| old.strip_suffix(within)).chain([folder]).collect()
}

/// The file's Scenario, if it holds nothing but what-ifs.
fn what_ifs(file: &File) -> Option<String> {
    // This spares parsing the file again.
    if !identities([file]).any(is_what_if) {
        return None;
    }
    let yaml = |document: &Document| {
        let root = document.root.node?;
        let has_expectations = root.entry("spec")?.value.entry("expect").is_some();
        (is_what_if(document.root.owner) && !has_expectations).then(|| emit::block(root, "") + "\n")
    };
    map_objects(file, yaml).into_iter().flatten().last()
}
