//! Reads a file's objects: as kubectl would, or after a repair if kubectl refuses it.

use std::sync::Arc;

use super::fault::ReadError;
use super::objects::{Batch, Convert, Objects};
use super::piece::{Piece, Replacement, Rewritten};
use super::repair::repair;
use super::split::{StreamPart, split};
use super::sublists::Sublist;
use super::tree::TreeBuilder;
use super::wrappers::Wrapper;
use super::{hints, json, typography, yaml};
use crate::base::source::{Site, Source, Span};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;

/// Reads every object of `source` through `convert`, which sees them again after a repair. It stops once they are
/// more than [`limits::OBJECTS`].
pub fn read<T>(source: &Arc<Source>, convert: Convert<T>) -> Batch<T> {
    read_or_repair(source, |streams| {
        let mut reader = Reader::new(source, convert);
        for &stream in streams {
            split(stream, &mut |part| reader.part(part));
        }
        reader.batch
    })
}

/// `read` is given the text as it is written, and then its repair if that is needed.
pub(super) fn read_or_repair<T>(source: &Arc<Source>, mut read: impl FnMut(&[Piece]) -> Batch<T>) -> Batch<T> {
    let whole = Piece::whole(&source.text);
    if let Some(at) = source.text.find('\0') {
        let mut batch = Batch::default();
        let site = Site::loose(source, Span::new(at, at + 1));
        match hints::archive(&source.text) {
            Some((what, cure)) => batch.findings.add_with_cure(Code::Encoding, &site, format!("This is {what}."), cure),
            None => {
                let message = "The file holds NUL bytes: it is binary, or UTF-16 without a byte order mark.";
                batch.findings.add(Code::Encoding, &site, message);
            }
        }
        return batch;
    }
    let as_written = read(&[whole]);
    if as_written.unreadable.is_empty() && !is_refused_for_debris(source, &as_written) {
        return as_written;
    }

    let returns = || typography::lone_returns(&source.text);
    let line_feeds = returns().map(|at| Replacement { range: at..at + 1, text: "\n" });
    let with_line_feeds = Rewritten::new(whole, line_feeds);
    let paste = with_line_feeds.piece();
    let repair = repair(source, paste);
    let mut batch = match &repair {
        Some(repair) => read(&Vec::from_iter(repair.streams.iter().map(Rewritten::piece))),
        None if returns().next().is_some() => read(&[paste]),
        None => return as_written,
    };
    if let Some(first) = returns().next() {
        let message = "Lines end in a lone CR, which kubectl does not take for a line end. They were read as LF.";
        batch.findings.add(Code::Repaired, &Site::loose(source, whole.rest_of_line(first)), message);
    }
    if let Some(repair) = &repair {
        batch.findings.extend(&repair.findings);
    }
    batch
}

/// A non-breaking space, or a line such as `Warning: …`, can leave the YAML valid and still get the object refused.
fn is_refused_for_debris<T>(source: &Source, batch: &Batch<T>) -> bool {
    let errors = || batch.findings.listed_errors().chain(batch.of_manifests.listed_errors());
    let Some(last) = errors().map(|error| error.line as usize).max() else { return false };
    let lines: Vec<&str> = source.text.lines().take(last).collect();
    let mut faulty = errors().filter_map(|error| lines.get(error.line as usize - 1));
    faulty
        .any(|line| typography::has_stray_space(line) || (!line.starts_with(' ') && Wrapper::recognise(line).is_some()))
}

/// Reads the document at the start of a piece into a builder, and returns the text that follows it.
type Parse = for<'t> fn(Piece<'t>, &mut TreeBuilder<'t, '_>) -> Result<Piece<'t>, ReadError>;

pub(super) struct Reader<'r, T> {
    source: &'r Arc<Source>,
    convert: Convert<'r, T>,
    pub batch: Batch<T>,
    aliased_values: usize,
    respelt_bytes: usize,
}

impl<'r, T> Reader<'r, T> {
    pub fn new(source: &'r Arc<Source>, convert: Convert<'r, T>) -> Self {
        Self { source, convert, batch: Batch::default(), aliased_values: 0, respelt_bytes: 0 }
    }

    /// What `parts` give, whatever stands before them. None if they draw on a limit that all of the file shares.
    pub fn parts_alone(source: &'r Arc<Source>, convert: Convert<'r, T>, parts: &[StreamPart]) -> Option<Batch<T>> {
        let used_up = (limits::ALIASED_VALUES, limits::RESPELT_BYTES);
        let mut reader = Self { aliased_values: used_up.0, respelt_bytes: used_up.1, ..Self::new(source, convert) };
        parts.iter().for_each(|&part| reader.part(part));
        ((reader.aliased_values, reader.respelt_bytes) == used_up).then_some(reader.batch)
    }

    /// The same for some of a List's items. None for any fault or alias, too.
    pub fn sublist_alone(source: &'r Arc<Source>, convert: Convert<'r, T>, sublist: &Sublist) -> Option<Batch<T>> {
        let text = sublist.text()?;
        let parse: Parse = if sublist.is_json { json::parse } else { yaml::parse };
        let (mut objects, mut aliased) = (Objects::new(source, convert), limits::ALIASED_VALUES);
        let mut builder = TreeBuilder::new(&mut aliased, Some(&mut objects));
        parse(text.piece(), &mut builder).ok().filter(|rest| rest.text.is_empty())?;
        let TreeBuilder { root, overrides, .. } = builder;
        let root = root.filter(|root| sublist.is_confirmed_by(root))?;
        if sublist.is_last() {
            objects.root(&root, &overrides);
        }
        Some(objects.batch)
    }

    pub fn part(&mut self, part: StreamPart) {
        if self.batch.is_full() {
            return;
        }
        let site = |line: Piece| Site::loose(self.source, line.span(0, line.text.len()));
        match part {
            StreamPart::Document(piece) => {
                if let Err(fault) = self.json_then_yaml(piece) {
                    self.batch.refuse(Diagnostic::new(
                        fault.code,
                        &Site::loose(self.source, fault.span),
                        fault.message,
                    ));
                }
            }
            StreamPart::BadSeparator(line) => {
                let site = site(line);
                let error = Diagnostic::new(Code::BadSeparator, &site, "Only a comment may follow `---`.".to_owned());
                let rest = line.text.trim_start_matches(['\u{feff}', '-', ' ']);
                let dashes = line.span(0, line.text.len() - rest.len());
                let mended = if rest.is_empty() { "---" } else { "---\n" };
                let title = "Put `---` on its own line".to_owned();
                self.batch.refuse(error.with_fix(title, &site, dashes, mended.to_owned()));
            }
            StreamPart::Dropped(line) => {
                let message = "kubectl drops this without a word, because it follows a `...` line.";
                self.batch.findings.add(Code::DroppedText, &site(line), message);
            }
        }
    }

    /// Text that starts with a brace is tried as a run of JSON objects, and what is left of it as YAML.
    fn json_then_yaml(&mut self, mut piece: Piece) -> Result<(), ReadError> {
        let mut json_fault = None;
        while json_fault.is_none() && piece.text.trim_ascii_start().starts_with('{') {
            if self.batch.is_full() {
                return Ok(());
            }
            match self.document(piece, json::parse) {
                Ok(rest) => piece = rest,
                Err(fault) => json_fault = Some(fault),
            }
        }
        if piece.text.trim_ascii_start().is_empty() {
            return Ok(());
        }
        self.yaml(piece).map_err(|yaml_fault| {
            if yaml_fault.code == Code::Limit {
                return yaml_fault;
            }
            let json_fault = if json::is_meant(piece.text) { json_fault } else { None };
            hints::diagnose(piece, &self.source.name).or(json_fault).unwrap_or(yaml_fault)
        })
    }

    /// Our parser is stricter than kubectl's in a few places. Each is respelt in a copy, for another try.
    fn yaml(&mut self, piece: Piece) -> Result<(), ReadError> {
        let Err(mut fault) = self.document(piece, yaml::parse) else { return Ok(()) };
        let mut respellings: Vec<Replacement> = Vec::new();
        let mut next = fault.respelling.take();
        while let Some(respelling) = next {
            if respellings.last().is_some_and(|last| respelling.range.start < last.range.end) {
                break;
            }
            self.respelt_bytes += piece.text.len();
            if self.respelt_bytes > limits::RESPELT_BYTES {
                return Err(ReadError { code: Code::Limit, message: format!("{} {TOO_MANY}", fault.message), ..fault });
            }
            respellings.push(respelling);
            let copy = Rewritten::new(piece, respellings.iter().cloned());
            match self.document(copy.piece(), yaml::parse) {
                Ok(_) => return Ok(()),
                Err(later) => fault = later,
            }
            next = fault.respelling.take().map(|Replacement { range, text }| {
                let start = copy.in_original(range.start);
                Replacement { range: start..start + range.len(), text }
            });
        }
        Err(fault)
    }

    /// A fault anywhere in the document discards all of it, even List items that were already converted.
    fn document<'t>(&mut self, piece: Piece<'t>, parse: Parse) -> Result<Piece<'t>, ReadError> {
        let mut objects = Objects::new(self.source, &mut *self.convert);
        let mut builder = TreeBuilder::new(&mut self.aliased_values, Some(&mut objects));
        let rest = parse(piece, &mut builder)?;
        let TreeBuilder { root, overrides, .. } = builder;
        if let Some(root) = root.filter(|root| !root.is_null()) {
            let own = piece.slice(0..piece.text.len() - rest.text.len());
            if root.entry("kind").is_none()
                && let Some(fault) = hints::diagnose(own, &self.source.name)
            {
                return Err(fault);
            }
            objects.root(&root, &overrides);
        }
        self.batch.append(objects.batch);
        Ok(rest)
    }
}

const TOO_MANY: &str =
    "kubectl accepts it as it is, but a file of this size has more such places than allocsim's limit.";
