//! Files read into typed objects. Each file is read on its own, so a change in one never reads another again.

mod kinds;
mod world;

use std::sync::Arc;

#[cfg(feature = "workbench")]
pub(crate) use kinds::SERVED;
pub(crate) use world::World;

use crate::base::source::{Site, Source, Span};
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::manifest::{self, Batch};
use kinds::Object;

/// One input file, read. Cloning it is cheap.
///
/// ```
/// use allocsim::{File, Options, simulate};
///
/// let file = File::read("nodes.yaml", "{apiVersion: v1, kind: Node, metadata: {name: a}}");
/// assert_eq!(simulate(&[file], &Options::default()).objects[0].name, "a");
/// ```
#[derive(Clone, Debug)]
pub struct File {
    pub(crate) source: Arc<Source>,
    pub(crate) objects: Arc<[Object]>,
    pub(crate) findings: Arc<Findings>,
}

impl File {
    /// The most bytes that all files of one input may have together.
    pub const LIMIT: usize = limits::INPUT_BYTES;

    /// Reads `text` as kubectl would. Whatever is wrong with it shows in the Report.
    pub fn read(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::read_with_progress(name.into(), text.into(), &mut |_| {})
    }

    /// Like [`Self::read`], and tells `progress` after each object what part of the text is done.
    pub fn read_with_progress(name: String, text: String, progress: &mut dyn FnMut(f64)) -> Self {
        let source = Arc::new(Source::new(name, text));
        let size = source.text.len();
        let mut convert = |document: &manifest::Document, findings: &mut Findings| {
            progress(document.root.owner.span.end() as f64 / size as f64);
            kinds::read(document, findings)
        };
        let Batch { objects, findings, .. } =
            if size > Self::LIMIT { Batch::default() } else { manifest::read(&source, &mut convert) };
        Self { source, objects: objects.into(), findings: Arc::new(findings) }
    }

    /// The name under which it was read.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// Its text, unchanged.
    pub fn text(&self) -> &str {
        &self.source.text
    }
}

/// Whether `files` are small enough together. If not, the one that passes the limit gets an error.
pub(crate) fn within_limit(files: &[File], findings: &mut Findings) -> bool {
    let mut total = 0;
    let past = files.iter().find(|file| {
        total += file.text().len();
        total > File::LIMIT
    });
    if let Some(file) = past {
        let message = format!("The input is past the limit of {} MiB, and was not simulated.", File::LIMIT >> 20);
        findings.add(Code::Limit, &Site::loose(&file.source, Span::default()), message);
    }
    past.is_none()
}
