//! One input file.

use std::sync::Arc;

use super::object::Object;
use crate::base::source::{Site, Source, Span};
use crate::diagnostic::{Code, Findings};
use crate::forecast::{self, Sheet};
use crate::limits;
use crate::manifest::{self, Batch, Document};
use crate::store::Parts;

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
    /// For a CSV, which has no objects.
    pub(crate) table: Parts,
    /// With each object taken on its own.
    pub(crate) findings: Arc<Findings>,
    /// The same without those about its manifests, which may turn out otherwise when they are applied.
    pub(crate) settled_findings: Arc<Findings>,
    /// What it counts as towards [`Self::LIMIT`].
    pub(crate) size: usize,
}

impl File {
    /// The most bytes that all files of one input may have together: 1 GiB, or 128 MiB in wasm.
    pub const LIMIT: usize = limits::INPUT_BYTES;

    /// Reads `text` as kubectl would, or as a table if `name` ends in `.csv` or `.tsv`. Whatever is wrong with it shows in the Report.
    pub fn read(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::read_with_progress(name.into(), text.into(), &mut |_| {})
    }

    /// Like [`Self::read`], and tells `progress` again and again what part of the text is done.
    pub fn read_with_progress(name: String, text: String, progress: &mut dyn FnMut(f64)) -> Self {
        Self::read_and_map(name, text, &|_| (), progress).0
    }

    /// The same, and also gives what `look` makes of each object, whose tree is not kept.
    pub(crate) fn read_and_map<T: Send>(
        name: String,
        text: String,
        look: &(dyn Fn(&Document) -> T + Sync),
        progress: &mut dyn FnMut(f64),
    ) -> (Self, Vec<T>) {
        let source = Arc::new(Source::new(name, text));
        let size = source.text.len();
        let convert =
            |document: &Document, findings: &mut Findings| (Object::read_and_keep(document, findings), look(document));
        let mut table = Parts::default();
        let is_table = forecast::is_csv(&source.name);
        if is_table {
            table.add(Sheet::of_file(&source));
        }
        let Batch { objects, findings: settled, of_manifests, .. } = if is_table || size > Self::LIMIT {
            Batch::default()
        } else {
            manifest::read_on_all_cores(&source, &convert, &mut |done| progress(done as f64 / size as f64))
        };
        let (objects, looks): (Vec<Object>, Vec<T>) = objects.into_iter().unzip();
        let mut findings = settled.clone();
        findings.extend(&of_manifests);
        let [findings, settled_findings] = [findings, settled].map(Arc::new);
        (Self { source, objects: objects.into(), table, findings, settled_findings, size }, looks)
    }

    /// This file with one more finding, which is about all of it.
    pub(crate) fn with_finding(mut self, code: Code, message: &str) -> Self {
        let site = self.site();
        for findings in [&mut self.findings, &mut self.settled_findings] {
            Arc::make_mut(findings).add(code, &site, message);
        }
        self
    }

    pub(crate) fn sheet(&self) -> Option<&Sheet> {
        self.table.get()
    }

    pub(crate) fn site(&self) -> Site {
        Site::loose(&self.source, Span::default())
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
