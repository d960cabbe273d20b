//! What the command line meets on a disk besides manifests, each as a file that the Report then speaks of.

pub use crate::base::parallel::map_ahead;
use crate::diagnostic::Code;
pub use crate::forecast::is_csv;
use crate::input::File;

/// Nobody sees this file as the page's user would, so an empty one is pointed out.
pub fn file(name: String, bytes: Vec<u8>, progress: &mut dyn FnMut(f64)) -> File {
    let file = File::read_with_progress(name, crate::manifest::decode(bytes), progress);
    if file.objects.is_empty() && file.sheet().is_none() && file.findings.is_empty() {
        file.with_finding(Code::EmptyFile, "This file holds no object.")
    } else {
        file
    }
}

/// A file that was not read to its end, because the input had passed its limit.
pub fn oversized(name: String) -> File {
    File { size: File::LIMIT + 1, ..File::read(name, "") }
}

pub fn unreadable(name: String, reason: &str) -> File {
    File::read(name, "").with_finding(Code::UnreadableFile, &format!("This cannot be read: {reason}."))
}

pub fn skipped_folder(name: String) -> File {
    File::read(name, "")
        .with_finding(Code::SkippedFolder, "This sub-folder has YAML or JSON files, which were not read.")
}

/// Whether a file or a folder of this name is passed over inside a folder, as `.git` and `.github` are.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}
