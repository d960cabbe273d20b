//! Cuts an input down to what its answer needs. It goes by the schemas, so a field that none lists is never sent.

mod fields;
mod forecasts;
mod full_text;
mod left_out;
mod pairs;
mod stand_ins;
mod unreadable;

use itertools::Itertools;

pub(super) use fields::Pruner;
use forecasts::UsedColumns;
pub use left_out::LeftOut;

use super::secrets::{is_secret_kind, redact};
use super::share::{Stored, StoredFile};
use crate::base::{OrderBy, apply, exchanged};
use crate::diagnostic::Findings;
use crate::forecast::{self, Sheet};
use crate::input::{File, InputSize, Object};
use crate::kinds::Kind;
use crate::manifest::{self, Document, Entry, YamlNode, YamlValue};

/// How much of an input is sent.
#[apply(exchanged)]
#[derive(Copy)]
pub enum ScrubScope {
    /// What the answer needs.
    Needed,
    /// All but what may be the values of Secrets.
    Full,
    /// What a saved draft has, for the user's own disk.
    Draft,
}

pub struct Scrubbed {
    pub stored: Stored,
    pub left_out: Vec<LeftOut>,
}

/// Equal values get equal stand-ins in all of `files` and of `baseline`, so that every difference stays one.
pub fn scrub(files: &[File], baseline: Option<&[File]>, extent: ScrubScope) -> Scrubbed {
    scrub_in(None, files, baseline, extent)
}

/// Like [`scrub`], and writes `namespace` into the manifests that name none.
pub fn scrub_in(namespace: Option<&str>, files: &[File], baseline: Option<&[File]>, extent: ScrubScope) -> Scrubbed {
    let pruner = Pruner::new(files.iter().chain(baseline.into_iter().flatten()));
    let mut scrubber =
        Scrubber { pruner, columns: UsedColumns::default(), namespace, extent, secrets: 0, has_met_comments: false };
    let mut stored = scrubber.files(files);
    stored.baseline = baseline.map(|baseline| Box::new(scrubber.files(baseline)));
    stored.secrets = stored.secrets.max(stored.baseline.as_ref().map_or(0, |baseline| baseline.secrets));
    stored.scrubbed = extent == ScrubScope::Needed && !scrubber.pruner.left_out.is_empty();
    let mut left_out = scrubber.pruner.left_out.list();
    if scrubber.has_met_comments {
        let what =
            if extent == ScrubScope::Needed { "all of them" } else { "those in a document that may hold a Secret" };
        left_out.push(LeftOut { subject: "Comments".to_owned(), what: what.to_owned() });
    }
    Scrubbed { stored, left_out }
}

struct Scrubber<'n> {
    pruner: Pruner,
    columns: UsedColumns,
    namespace: Option<&'n str>,
    extent: ScrubScope,
    /// How many it has met in the present files.
    secrets: usize,
    has_met_comments: bool,
}

/// One document of a scrubbed file.
struct ScrubbedDocument {
    /// The line and the column of what it was made from.
    position: (u32, u32),
    text: String,
    is_secret: bool,
}

impl Scrubber<'_> {
    /// Up to the first file that takes them past a limit.
    fn files(&mut self, files: &[File]) -> Stored {
        if self.extent != ScrubScope::Draft {
            self.pruner.begin(files, self.namespace);
            self.columns = UsedColumns::new(files);
        }
        let mut size = InputSize::default();
        let mut stored = Vec::new();
        for file in files {
            let name = file.name().to_owned();
            if let Some(error) = size.add(file) {
                self.pruner.left_out.note_unreadable(&error.file, error.line);
                stored.push(StoredFile { name, text: unreadable::stand_in(&error) });
                break;
            }
            let text = match (self.extent, file.sheet()) {
                (ScrubScope::Needed, Some(sheet)) => self.columns.cut(sheet, &mut self.pruner.left_out),
                (_, Some(_)) => Some(file.text().to_owned()),
                (ScrubScope::Needed, None) => Some(self.file(file, 0)),
                (ScrubScope::Full, None) => {
                    Some(full_text::rewrite_secrets(file, |part, above| self.file(part, above)))
                }
                (ScrubScope::Draft, None) => Some(self.draft(file.text())),
            };
            stored.extend(text.map(|text| StoredFile { name, text }));
        }
        Stored { files: stored, secrets: std::mem::take(&mut self.secrets), ..Stored::default() }
    }

    fn draft(&mut self, text: &str) -> String {
        let Some(redacted) = redact(text) else { return text.to_owned() };
        self.secrets += redacted.secrets;
        redacted.text
    }

    /// `file` may be a part of the user's, which has `lines_above` before it.
    fn file(&mut self, file: &File, lines_above: u32) -> String {
        let batch = manifest::read(&file.source, &mut |document, findings| self.object(document, findings));
        self.has_met_comments |=
            file.text().starts_with('#') || [" #", "\n#"].iter().any(|mark| file.text().contains(mark));
        let mut documents = batch.objects;
        self.secrets += documents.iter().filter(|document| document.is_secret).count();
        for finding in unreadable::findings(&batch.unreadable, &file.findings) {
            self.pruner.left_out.note_unreadable(file.name(), lines_above + finding.line);
            let position = (finding.line, finding.column);
            documents.push(ScrubbedDocument { position, text: unreadable::stand_in(finding), is_secret: false });
        }
        documents.order_by_key(|document| document.position);
        documents.into_iter().map(|document| document.text).filter(|text| !text.is_empty()).join("---\n")
    }

    fn object(&mut self, document: &Document, findings: &mut Findings) -> ScrubbedDocument {
        // Its findings also decide whether the file is read again after a repair.
        let Object { id, kind, is_refused, lacks_namespace, parts, .. } = Object::read(document, findings);
        let start = id.source.locate(id.span);
        let position = (start.line, start.column);
        if let Some(sheet) = parts.get::<Sheet>().filter(|_| self.extent == ScrubScope::Needed) {
            let table = self.columns.cut(sheet, &mut self.pruner.left_out);
            let text = table.map(|table| forecast::document(sheet.name(), &table)).unwrap_or_default();
            return ScrubbedDocument { position, text, is_secret: false };
        }
        // A refused object under the wrong `apiVersion` is one fix away from being read.
        let kind = kind.or(Kind::named(&id.kind).filter(|_| is_refused));
        let is_secret = is_secret_kind(&id.kind);
        let mut root = if self.extent == ScrubScope::Needed
            || is_secret
            || document.root.node.is_some_and(full_text::holds_secret)
        {
            self.pruner.object(document, kind)
        } else {
            fields::with_type(document, |entry| Some(entry.clone()))
        };
        if let Some(namespace) = self.namespace.filter(|_| lacks_namespace) {
            root = with_value_at(Some(&root), &["metadata", "namespace"], YamlValue::Text(namespace.into()));
        }
        let mut text = manifest::print(&root, &id.source.text);
        let is_completed = self.pruner.pairs.of(&id).is_some_and(|pair| pair.is_valid);
        if is_refused && !is_completed && !File::read("", &text).objects.iter().any(|object| object.is_refused) {
            let refused = with_value_at(
                Some(&root),
                &["metadata", "annotations", "its error was left out by allocsim"],
                YamlValue::Null,
            );
            text = manifest::print(&refused, &id.source.text);
        }
        ScrubbedDocument { position, text, is_secret }
    }
}

fn with_value_at<'t>(map: Option<&YamlNode<'t>>, path: &[&'static str], value: YamlValue<'t>) -> YamlNode<'t> {
    let Some((&key, rest)) = path.split_first() else { return YamlNode::new(value) };
    let value = with_value_at(map.and_then(|map| map.entry(key)).map(|entry| &entry.value), rest, value);
    let others = map.into_iter().flat_map(YamlNode::entries).filter(|entry| entry.key != key).cloned();
    YamlNode::new(YamlValue::Map(others.chain([Entry::new(key, value)]).collect()))
}
