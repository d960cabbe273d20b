//! Finds the manifests in a paste that kubectl refuses, in one pass, and says which lines it skips or reads otherwise.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::helm::DryRuns;
use super::piece::{Piece, Replacement, Rewritten};
use super::split::is_blank;
use super::typography::{self, INVISIBLE, NON_BREAKING};
use super::wrappers::{PastedLine, Wrapper};
use crate::base::source::{Site, Source, Span};
use crate::base::words;
use crate::diagnostic::{Code, Findings};

pub struct Repair<'t> {
    /// Each is a heredoc, a fenced block or the output of a command, cleaned.
    pub streams: Vec<Rewritten<'t>>,
    /// What was done.
    pub findings: Findings,
    source: &'t Arc<Source>,
}

/// Lines without a wrapper among them.
#[derive(Default)]
struct PastedLines {
    range: Range<usize>,
    /// The indentation of its outermost manifest. Without one, it is prose or the output of some other command.
    margin: Option<usize>,
}

/// None if the text holds no manifest, or nothing that is known to need repair.
pub fn repair<'t>(source: &'t Arc<Source>, paste: Piece<'t>) -> Option<Repair<'t>> {
    let mut repair = Repair { streams: Vec::new(), findings: Findings::default(), source };
    let mut done = 0;
    let helm = DryRuns::find(paste.text);
    for block in blocks(paste.text, &helm) {
        let stream = paste.slice(block.range.clone());
        // JSON that does not say what it is, is what some command answered.
        if block.margin.is_some() && (stream.text.contains("kind") || stream.text.contains("apiVersion")) {
            repair.note_skipped(paste.slice(done..block.range.start));
            repair.clean(stream);
            done = block.range.end;
        }
    }
    repair.note_skipped(paste.slice(done..paste.text.len()));
    for &line in &helm.namespaces {
        repair.note_namespace(paste, line);
    }
    (!repair.streams.is_empty() && !repair.findings.is_empty()).then_some(repair)
}

fn blocks(text: &str, helm: &DryRuns) -> Vec<PastedLines> {
    let mut blocks = Vec::new();
    let mut block = PastedLines::default();
    let mut delimiter = None;
    let mut is_fenced = false;
    for line in PastedLine::all(text) {
        // A script or a README inside a manifest is indented further.
        let is_at_margin = block.margin.is_none_or(|margin| line.indent() <= margin);
        let wrapper = if is_at_margin { Wrapper::recognise(line.content) } else { None };
        let closes_heredoc = is_at_margin && delimiter == Some(line.content);
        let closes_fence = is_fenced && wrapper == Some(Wrapper::Fence);
        let ends_block = closes_heredoc
            || closes_fence
            || helm.is_helms_own(line)
            || (wrapper.is_some()
                && !block.margin.is_some_and(|margin| continues_manifest(&text[line.end()..], margin)));
        if !ends_block {
            block.range.end = line.end();
            if is_at_margin && line.starts_manifest() {
                block.margin = Some(line.indent());
            }
            continue;
        }
        match wrapper {
            Some(Wrapper::Heredoc(word)) => delimiter = Some(word),
            Some(Wrapper::Fence) => is_fenced = !is_fenced,
            _ => {}
        }
        blocks.push(block);
        block = PastedLines { range: line.end()..line.end(), margin: None };
    }
    blocks.push(block);
    blocks
}

/// Whether `below` is the rest of a manifest at `margin`. The line above it is then no wrapper, whatever it looks like.
fn continues_manifest(below: &str, margin: usize) -> bool {
    const NEAR: usize = 200;
    let is_wrapper = |line: &PastedLine| line.indent() <= margin && Wrapper::recognise(line.content).is_some();
    let lines = || {
        PastedLine::all(below)
            .take(NEAR)
            .take_while(|line| !line.is_separator())
            .filter(|line| !is_blank(line.content) && !is_wrapper(line))
    };
    let Some(first) = lines().next() else { return false };
    let is_part = first.indent() > margin
        || first.content.starts_with("- ")
        || ["metadata", "spec", "status", "data", "items"].iter().any(|key| first.has_key(key));
    let own_lines = || PastedLine::all(below).take_while(|line| !line.is_separator() && !is_wrapper(line));
    let outermost = || own_lines().filter(|line| !is_blank(line.content)).min_set_by_key(|line| line.indent());
    is_part && !outermost().iter().any(|line| line.starts_manifest())
}

/// The first of two keys at the margin that only an object has together. An example in Helm's notes is indented.
fn object_in(text: &str) -> Option<PastedLine<'_>> {
    let find = |key| PastedLine::all(text).find(|line| line.indent() == 0 && line.has_key(key));
    [["apiVersion", "kind"], ["metadata", "spec"]].into_iter().find_map(|[first, second]| find(second).and(find(first)))
}

impl<'t> Repair<'t> {
    fn note(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.findings.add(code, &Site::loose(self.source, span), message);
    }

    fn note_skipped(&mut self, skipped: Piece) {
        let Some(start) = skipped.text.find(|c: char| !c.is_whitespace() && !INVISIBLE.contains(&c)) else { return };
        let span = skipped.span(start, skipped.text.trim_end().len());
        let place = self.source.locate(span);
        let first = words::number(place.line as usize);
        let last = words::number(place.end_line as usize);
        let lines = if first == last { format!("Line {first} was") } else { format!("Lines {first} to {last} were") };
        self.note(Code::Repaired, span, format!("{lines} skipped, as text around the manifests."));
        if let Some(line) = object_in(skipped.text) {
            let message = "This looks like an object, but it is among the skipped lines and plays no part.";
            self.note(Code::SkippedObject, skipped.rest_of_line(line.offset), message);
        }
    }

    fn note_namespace(&mut self, paste: Piece, line: PastedLine) {
        let namespace = line.content.split_once(':').unwrap_or_default().1.trim();
        if namespace != "default" {
            let message = format!(
                "Helm puts an object without `metadata.namespace` in {}. Here it is in `default`, unless you give it another, as with `-n`.",
                words::code(namespace)
            );
            self.note(Code::NotSimulated, paste.rest_of_line(line.offset), message);
        }
    }

    /// Notes a change to all of `stream`, at the first line that `needs` it. Says whether there is one.
    fn note_first(&mut self, stream: Piece, needs: impl Fn(PastedLine) -> bool, how: &str) -> bool {
        let Some(line) = PastedLine::all(stream.text).find(|&line| needs(line)) else { return false };
        let span = stream.rest_of_line(line.offset);
        let line = words::number(self.source.locate(span).line as usize);
        self.note(Code::Repaired, span, format!("The YAML at line {line} was read {how}."));
        true
    }

    fn clean(&mut self, stream: Piece<'t>) {
        let content = || PastedLine::all(stream.text).filter(|line| !is_blank(line.content) && !line.is_separator());
        let is_quoted = content().all(|line| !line.quoting.is_empty());
        let margin = content().map(PastedLine::indent).min().unwrap_or(0);
        let prefix_of = move |line: PastedLine| {
            let invisible = line.text.len() - line.text.trim_start_matches(INVISIBLE).len();
            if !is_quoted && !line.quoting.is_empty() {
                return invisible;
            }
            invisible + line.quoting.len() + line.indentation.chars().take(margin).map(char::len_utf8).sum::<usize>()
        };

        let mut note = |needs: &dyn Fn(PastedLine) -> bool, how| self.note_first(stream, needs, how);
        let is_prefixed = |line: PastedLine| !line.text[..prefix_of(line)].trim_start_matches('\u{feff}').is_empty();
        note(&is_prefixed, "without the indentation or marks before its lines");
        let plain_spaces =
            note(&|line| typography::has_stray_space(line.text), "with plain spaces for non-breaking ones");
        let straight_quotes =
            note(&|line| typography::has_stray_quotes(line.text), "with straight quotes for curly ones");

        let plain = move |c: char| match c {
            '“' | '”' if straight_quotes => Some("\""),
            '‘' | '’' if straight_quotes => Some("'"),
            _ if plain_spaces && NON_BREAKING.contains(&c) => Some(" "),
            _ => None,
        };
        let replacements = PastedLine::all(stream.text).flat_map(|line| {
            let start = line.offset + prefix_of(line);
            let prefix = (start > line.offset).then_some(Replacement { range: line.offset..start, text: "" });
            let characters = stream.text[start..line.end()].char_indices().filter_map(move |(at, c)| {
                Some(Replacement { range: start + at..start + at + c.len_utf8(), text: plain(c)? })
            });
            prefix.into_iter().chain(characters)
        });
        self.streams.push(Rewritten::new(stream, replacements));
    }
}
