//! From paths to files that have been read.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use allocsim::File;
use allocsim::workbench::{InputSize, disk, words};
use walkdir::{DirEntry, WalkDir};

use crate::output::prose;
use crate::progress;

#[derive(clap::Args)]
pub struct Folders {
    /// Read the sub-folders of a folder too
    #[arg(short = 'R', long)]
    recursive: bool,
}

pub fn check_stdin<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), String> {
    let twice = paths.into_iter().filter(|path| path.as_os_str() == "-").count() > 1;
    if twice { Err("standard input can be read only once".to_owned()) } else { Ok(()) }
}

/// What to make of a path that leads to no manifest.
#[derive(Clone, Copy, PartialEq)]
pub enum Missing {
    Fails,
    IsEmpty,
}

impl Folders {
    /// A path that was asked for by name must be readable. A fault inside a folder is a finding, beside the answer.
    pub fn read(&self, paths: &[PathBuf]) -> Result<Vec<File>, String> {
        check_stdin(paths)?;
        let mut reader = FileReader::default();
        for path in paths {
            let read = if path.as_os_str() == "-" {
                reader.add("<stdin>".to_owned(), io::stdin(), 0)
            } else {
                reader.add_path(path, self.recursive)
            };
            read.map_err(|error| format!("{}: {error}", path.display()))?;
        }
        Ok(read_all(reader.found))
    }

    /// The files are named from `root`, so that it plays no part in the answer.
    pub fn read_within(&self, root: &Path, paths: &[PathBuf], missing: Missing) -> Result<Vec<File>, String> {
        if !root.is_dir() {
            return Err(format!("{}: --path needs a folder on each side", root.display()));
        }
        let mut reader = FileReader { root: root.to_owned(), ..FileReader::default() };
        for path in paths.iter().map(|path| root.join(path)) {
            match reader.add_path(&path, self.recursive) {
                Err(error) if missing == Missing::IsEmpty && matches!(error.kind(), NotFound | NotADirectory) => {}
                read => read.map_err(|error| format!("{}: {error}", path.display()))?,
            }
        }
        Ok(read_all(reader.found))
    }
}

/// A file before it is parsed.
enum UnparsedFile {
    Bytes {
        name: String,
        bytes: Vec<u8>,
    },
    /// One that stands for what could not be read.
    Fault(File),
}

/// Up to the first that takes the input past a limit.
fn read_all(found: Vec<UnparsedFile>) -> Vec<File> {
    let read = |found: UnparsedFile| match found {
        UnparsedFile::Bytes { name, bytes } => {
            let task = format!("Reading {}", words::code(&name));
            disk::file(name, bytes, &mut |done| progress::tell(&format!("{}: {:.0}%", prose(&task), 100.0 * done)))
        }
        UnparsedFile::Fault(file) => file,
    };
    let mut size = InputSize::default();
    let mut files = Vec::new();
    for file in disk::map_ahead(found, 4, read) {
        let is_too_much = size.add(&file).is_some();
        files.push(file);
        if is_too_much {
            break;
        }
    }
    progress::tell("Simulating");
    files
}

/// It stops at the limit on bytes, so that an endless stream cannot fill memory.
#[derive(Default)]
struct FileReader {
    /// What is left out of each file's name.
    root: PathBuf,
    found: Vec<UnparsedFile>,
    bytes: usize,
}

impl FileReader {
    /// A `length` that is known saves copying a large file as its buffer grows.
    fn add(&mut self, name: String, source: impl Read, length: u64) -> io::Result<()> {
        let Some(room) = File::LIMIT.checked_sub(self.bytes) else { return Ok(()) };
        let mut bytes = Vec::with_capacity(length.min(room as u64) as usize + 1);
        self.bytes += source.take(room as u64 + 1).read_to_end(&mut bytes)?;
        self.found.push(if bytes.len() > room {
            UnparsedFile::Fault(disk::oversized(name))
        } else {
            UnparsedFile::Bytes { name, bytes }
        });
        Ok(())
    }

    fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }

    fn add_path(&mut self, path: &Path, recursive: bool) -> io::Result<()> {
        if path.is_dir() { self.add_folder(path, recursive) } else { self.add_file(path) }
    }

    fn add_file(&mut self, path: &Path) -> io::Result<()> {
        self.add(self.name(path), std::fs::File::open(path)?, path.metadata()?.len())
    }

    /// Like `kubectl apply -f`, this takes the YAML and JSON files by name, and follows no link to a folder. It takes CSVs too.
    fn add_folder(&mut self, folder: &Path, recursive: bool) -> io::Result<()> {
        let depth = if recursive { usize::MAX } else { 1 };
        let mut has_manifests = false;
        let mut has_skipped = false;
        for entry in
            WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name().into_iter().filter_entry(is_shown)
        {
            let entry = entry?;
            let name = self.name(entry.path());
            if is_manifest(&entry) {
                has_manifests = true;
                if let Err(error) = self.add_file(entry.path()) {
                    let is_dangling = entry.path_is_symlink() && error.kind() == NotFound;
                    let reason = if is_dangling { "it is a link to nothing".to_owned() } else { error.to_string() };
                    self.found.push(UnparsedFile::Fault(disk::unreadable(name, &reason)));
                }
            } else if is_table(&entry) {
                // It is read only if a load names it, so one that cannot be opened is missed only then.
                _ = self.add_file(entry.path());
            } else if (!recursive || entry.path_is_symlink()) && holds_manifests(entry.path()) {
                has_skipped = true;
                self.found.push(UnparsedFile::Fault(disk::skipped_folder(name)));
            }
        }
        match (has_manifests, has_skipped && !recursive) {
            (true, _) => Ok(()),
            (false, true) => {
                Err(io::Error::new(NotFound, "the folder has no YAML, JSON or CSV files; -R reads its sub-folders"))
            }
            (false, false) => Err(io::Error::new(NotFound, "the folder has no YAML, JSON or CSV files")),
        }
    }
}

/// kubectl takes a hidden file too. A hidden folder, such as `.github`, holds no manifests.
fn is_shown(entry: &DirEntry) -> bool {
    !(disk::is_hidden(&entry.file_name().to_string_lossy()) && entry.path().is_dir())
}

/// A link to nothing counts, and a pipe does not: opening one would wait for ever.
fn is_manifest(entry: &DirEntry) -> bool {
    let path = entry.path();
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        && (path.is_file() || !path.exists())
}

fn is_table(entry: &DirEntry) -> bool {
    disk::is_csv(&entry.file_name().to_string_lossy()) && entry.path().is_file()
}

fn holds_manifests(path: &Path) -> bool {
    WalkDir::new(path).min_depth(1).into_iter().filter_entry(is_shown).flatten().any(|entry| is_manifest(&entry))
}
