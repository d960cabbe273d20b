//! Files, and places in them. Inside the crate a place is a range of bytes; outside it is a [`Location`].

use std::ops::Range;
use std::sync::Arc;

use super::{apply, reported};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The limit on input keeps offsets far below 2^32.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end.max(start) as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// A stretch of an input file. Lines and columns count from 1, and columns count characters.
#[apply(reported)]
#[derive(Default)]
pub struct Location {
    /// The name under which the file was read.
    pub file: String,
    /// The line of the first character.
    pub line: u32,
    /// The column of the first character.
    pub column: u32,
    /// The line of the last character.
    pub end_line: u32,
    /// The column after the last character.
    pub end_column: u32,
}

/// A file's text, indexed so that a position is quick to find even when the whole file is one line.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The position of every `STRIDE`-th byte.
    checkpoints: Vec<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    line: u32,
    column: u32,
}

const STRIDE: usize = 256;

impl Source {
    pub fn new(name: String, text: String) -> Self {
        let mut source = Self { name, text, checkpoints: vec![Position { line: 1, column: 1 }] };
        for end in (STRIDE..=source.text.len()).step_by(STRIDE) {
            let checkpoint = source.advance(end / STRIDE - 1, end);
            source.checkpoints.push(checkpoint);
        }
        source
    }

    fn advance(&self, checkpoint: usize, end: usize) -> Position {
        let bytes = self.text.as_bytes();
        let mut position = self.checkpoints[checkpoint];
        let stretch = &bytes[checkpoint * STRIDE..end];
        // Counting is many times quicker than the walk below, which only a CR or a wide character needs.
        if stretch.is_ascii() && !stretch.contains(&b'\r') {
            let line = position.line + stretch.iter().map(|&byte| u32::from(byte == b'\n')).fold(0, u32::wrapping_add);
            let last_line = stretch.iter().rev().position(|&byte| byte == b'\n');
            let column = last_line.map_or(position.column + stretch.len() as u32, |length| length as u32 + 1);
            return Position { line, column };
        }
        for at in checkpoint * STRIDE..end {
            let byte = bytes[at];
            if byte == b'\n' || (byte == b'\r' && bytes.get(at + 1) != Some(&b'\n')) {
                position = Position { line: position.line + 1, column: 1 };
            } else if self.text.is_char_boundary(at) {
                position.column += 1;
            }
        }
        position
    }

    fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        self.advance(offset / STRIDE, offset)
    }

    pub fn locate(&self, span: Span) -> Location {
        let Position { line, column } = self.position(span.start());
        let Position { line: end_line, column: end_column } = self.position(span.end());
        Location { file: self.name.clone(), line, column, end_line, end_column }
    }

    /// The reverse of [`Self::position`].
    pub fn offset(&self, line: u32, column: u32) -> Option<usize> {
        let wanted = Position { line, column };
        let checkpoint = self.checkpoints.partition_point(|&position| position < wanted).saturating_sub(1);
        (checkpoint * STRIDE..=self.text.len())
            .take(2 * STRIDE)
            .find(|&offset| self.text.is_char_boundary(offset) && self.position(offset) == wanted)
    }
}

/// The object that a piece of text belongs to. `kind` is empty for text that is no object.
#[derive(Clone, Debug)]
pub struct Identity {
    pub source: Arc<Source>,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Its `metadata.uid`, or `""`.
    pub uid: String,
    /// The whole object.
    pub span: Span,
    /// What to point at when the object as a whole is meant: its name, or else its kind.
    pub heading: Span,
}

/// Tells one object of the input from every other, even from one of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectKey(usize);

impl Identity {
    pub fn key(&self) -> ObjectKey {
        ObjectKey(std::ptr::from_ref(self).addr())
    }

    /// Whether it comes from an export. Otherwise it is a manifest.
    pub fn is_live(&self) -> bool {
        !self.uid.is_empty()
    }

    /// Whether it is a Pod from an export, which the API server has taken and completed already.
    pub fn is_stored_pod(&self) -> bool {
        self.kind == "Pod" && !self.uid.is_empty()
    }

    pub fn site(self: &Arc<Self>) -> Site {
        Site { owner: self.clone(), span: self.heading, path: String::new() }
    }

    pub fn locate(&self) -> Location {
        self.source.locate(self.heading)
    }

    pub fn qualified_name(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

/// A field that a finding or an explanation can point at, long after its document's tree is gone.
#[derive(Clone, Debug)]
pub struct Site {
    pub owner: Arc<Identity>,
    pub span: Span,
    pub path: String,
}

impl Site {
    /// A place in text that belongs to no object.
    pub fn loose(source: &Arc<Source>, span: Span) -> Self {
        let nobody = Identity {
            source: source.clone(),
            kind: String::new(),
            namespace: String::new(),
            name: String::new(),
            uid: String::new(),
            span,
            heading: span,
        };
        Arc::new(nobody).site()
    }

    pub fn locate(&self) -> Location {
        self.owner.source.locate(self.span)
    }
}

/// The lines of `text` with their offsets, each with its line ending.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |offset, line| {
        *offset += line.len();
        Some((*offset - line.len(), line))
    })
}

/// A value, and the field that it was read from.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub site: Site,
}
