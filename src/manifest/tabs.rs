//! Where kubectl refuses a tab. Our parser lets some of them pass, and can then put a key in the wrong map.

use std::ops::Range;

use super::fault::ReadError;
use super::piece::Piece;
use crate::base::source::lines;

/// Text in which a line may start with a tab, once it has `spaces` spaces before it.
struct TabsAllowed {
    range: Range<usize>,
    spaces: usize,
}

/// Follows a document's events, and then judges its tabs.
pub struct Tabs<'t> {
    piece: Piece<'t>,
    allowed: Vec<TabsAllowed>,
    /// The column of each open block collection.
    columns: Vec<usize>,
    flow_depth: usize,
}

impl<'t> Tabs<'t> {
    /// None for text without a tab, which is nearly all.
    pub fn of(piece: Piece<'t>) -> Option<Self> {
        piece.text.contains('\t').then(|| Self { piece, allowed: Vec::new(), columns: Vec::new(), flow_depth: 0 })
    }

    fn allow(&mut self, range: Range<usize>, spaces: usize) {
        if self.flow_depth == 0 {
            self.allowed.push(TabsAllowed { range, spaces });
        }
    }

    pub fn open_map(&mut self, column: usize) {
        self.columns.push(column);
    }

    /// The parser starts a list at its dash, or after it if the list is not indented below its key.
    pub fn open_list(&mut self, start: usize, column: usize) {
        let before = self.piece.text[..start].trim_end();
        let is_after_dash = before.ends_with('-') && !self.piece.text[start..].starts_with('-');
        self.columns.push(if is_after_dash { self.columns.last().copied().unwrap_or(0) } else { column });
    }

    pub fn open_flow(&mut self, start: usize) {
        self.allow(start..self.piece.text.len(), 0);
        self.flow_depth += 1;
    }

    pub fn close(&mut self, end: usize) {
        match (self.flow_depth, self.allowed.last_mut()) {
            (0, _) => _ = self.columns.pop(),
            (1, Some(flow)) => flow.range.end = end,
            _ => {}
        }
        self.flow_depth = self.flow_depth.saturating_sub(1);
    }

    pub fn quoted(&mut self, range: Range<usize>) {
        self.allow(range, 0);
    }

    /// An unquoted value could go on below, so it takes in the white space that follows it.
    pub fn plain(&mut self, range: Range<usize>) {
        let spaces = self.columns.last().map_or(0, |column| column + 1);
        self.allow(self.with_space_after(range), spaces);
    }

    pub fn block_scalar(&mut self, range: Range<usize>) {
        let text = self.piece.text;
        let line_start = text[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
        let least = self.columns.last().map_or(0, |column| column + 1);
        let header = text[..line_start].rsplit(['|', '>']).next().unwrap_or_default();
        if header.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit()) {
            return self.allow(self.with_space_after(line_start..range.end), least);
        }
        // Without a number in the header, the first line sets the indentation, and a tab counts as part of that.
        let first_line = lines(&text[line_start..range.end]).find(|(_, line)| !line.trim_ascii().is_empty());
        let (offset, spaces) = first_line.map_or((0, 0), |(offset, line)| (offset, leading_spaces(line)));
        self.allow(self.with_space_after(line_start + offset + spaces + 1..range.end), spaces.max(least));
    }

    fn with_space_after(&self, range: Range<usize>) -> Range<usize> {
        range.start..self.piece.text.len() - self.piece.text[range.end..].trim_ascii_start().len()
    }

    /// The first tab that kubectl refuses, in the lines that start up to `end`.
    pub fn check(&self, end: usize) -> Result<(), ReadError> {
        for (offset, line) in lines(self.piece.text).take_while(|&(offset, _)| offset <= end) {
            let Some(tab) = leading_tab(line).map(|at| offset + at) else { continue };
            let nearest = self.allowed[..self.allowed.partition_point(|allowed| allowed.range.start <= tab)].last();
            if !nearest.is_some_and(|allowed| tab < allowed.range.end && leading_spaces(line) >= allowed.spaces) {
                return Err(fault(self.piece, tab));
            }
        }
        Ok(())
    }
}

fn leading_spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// A tab with only spaces and list dashes before it.
pub fn leading_tab(line: &str) -> Option<usize> {
    let at = line.find(|c| c != ' ' && c != '-')?;
    (line[at..].starts_with('\t') && !line[..at].contains("--")).then_some(at)
}

pub fn fault(piece: Piece, tab: usize) -> ReadError {
    ReadError::syntax(piece.span(tab, tab + 1), "YAML cannot be indented with tabs. Use spaces.")
}
