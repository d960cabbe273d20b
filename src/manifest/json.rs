//! Strict JSON, fed to the same tree builder as YAML. Unlike serde_json, it keeps every value's position.

use std::borrow::Cow;

use super::fault::ReadError;
use super::node::{Style, YamlNode, YamlValue};
use super::piece::Piece;
use super::tree::{Collection, TreeBuilder};

/// Reads `text` as exactly one JSON value, or says why it is not one.
pub fn parse_json(text: &str) -> Result<YamlNode<'_>, String> {
    let mut aliased = 0;
    let mut builder = TreeBuilder::new(&mut aliased, None);
    let rest = parse(Piece::whole(text), &mut builder).map_err(|fault| fault.message)?;
    match builder.root {
        Some(root) if rest.text.is_empty() => Ok(root),
        _ => Err("Text follows the value.".to_owned()),
    }
}

/// Reads the value at the start of `piece`, and returns what follows it.
pub fn parse<'t>(piece: Piece<'t>, builder: &mut TreeBuilder<'t, '_>) -> Result<Piece<'t>, ReadError> {
    let mut cursor = JsonCursor { piece, at: 0 };
    cursor.value(builder)?;
    cursor.peek();
    Ok(piece.slice(cursor.at..piece.text.len()))
}

/// Whether `text` was written as JSON, and not as YAML in braces.
pub fn is_meant(text: &str) -> bool {
    text.trim_ascii_start().strip_prefix('{').is_some_and(|rest| rest.trim_ascii_start().starts_with('"'))
}

struct JsonCursor<'t> {
    piece: Piece<'t>,
    at: usize,
}

impl<'t> JsonCursor<'t> {
    fn byte(&self) -> Option<u8> {
        self.piece.text.as_bytes().get(self.at).copied()
    }

    /// The next byte that is no white space.
    fn peek(&mut self) -> Option<u8> {
        while matches!(self.byte(), Some(b' ' | b'\t' | b'\n' | b'\r')) {
            self.at += 1;
        }
        self.byte()
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.piece.text.as_bytes()[self.at..].starts_with(text.as_bytes());
        if found {
            self.at += text.len();
        }
        found
    }

    fn expect(&mut self, text: &str) -> Result<(), ReadError> {
        self.peek();
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> ReadError {
        let message = match self.byte() {
            None => format!("The JSON ends where it needs {what}."),
            Some(_) => format!("The JSON has something else where it needs {what}."),
        };
        ReadError::syntax(self.piece.rest_of_line(self.at), message)
    }

    /// Recursion ends at the builder's limit on nesting.
    fn value(&mut self, builder: &mut TreeBuilder<'t, '_>) -> Result<(), ReadError> {
        let first = self.peek();
        let start = self.at;
        let (value, style) = match first {
            Some(b'{') => return self.collection(builder, Collection::Map),
            Some(b'[') => return self.collection(builder, Collection::List),
            Some(b'"') => (YamlValue::Text(self.string()?), Style::Quoted),
            Some(b'-' | b'0'..=b'9') => (self.number().ok_or_else(|| self.expected("a number"))?, Style::Plain),
            _ if self.eat("true") => (YamlValue::Bool(true), Style::Plain),
            _ if self.eat("false") => (YamlValue::Bool(false), Style::Plain),
            _ if self.eat("null") => (YamlValue::Null, Style::Plain),
            _ => return Err(self.expected("a value")),
        };
        builder.scalar(YamlNode { value, span: self.piece.span(start, self.at), style }, 0)
    }

    fn collection(&mut self, builder: &mut TreeBuilder<'t, '_>, collection: Collection) -> Result<(), ReadError> {
        let is_map = collection == Collection::Map;
        let closer = if is_map { '}' } else { ']' };
        builder.open(collection, self.piece.span(self.at, self.at + 1), Style::Flow, 0)?;
        self.at += 1;
        let mut is_first = true;
        while self.peek() != Some(closer as u8) {
            if !is_first && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{closer}`")));
            }
            is_first = false;
            if is_map {
                if self.peek() != Some(b'"') {
                    return Err(self.expected("a key in double quotes"));
                }
                self.value(builder)?;
                self.expect(":")?;
            }
            self.value(builder)?;
        }
        self.at += 1;
        builder.close(self.piece.span(self.at, self.at).end())
    }

    fn digits(&mut self) -> Option<()> {
        let start = self.at;
        while self.byte().is_some_and(|byte| byte.is_ascii_digit()) {
            self.at += 1;
        }
        (self.at > start).then_some(())
    }

    fn number(&mut self) -> Option<YamlValue<'t>> {
        let start = self.at;
        self.eat("-");
        if !self.eat("0") {
            self.digits()?;
        }
        if self.eat(".") {
            self.digits()?;
        }
        if self.eat("e") || self.eat("E") {
            _ = self.eat("+") || self.eat("-");
            self.digits()?;
        }
        let text = &self.piece.text[start..self.at];
        text.parse().map(YamlValue::Int).or_else(|_| text.parse().map(YamlValue::Float)).ok()
    }

    fn string(&mut self) -> Result<Cow<'t, str>, ReadError> {
        self.at += 1;
        let mut text = Cow::Borrowed("");
        loop {
            let start = self.at;
            while self.byte().is_some_and(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
                self.at += 1;
            }
            text += &self.piece.text[start..self.at];
            if self.eat("\"") {
                return Ok(text);
            }
            let escaped = if self.eat("\\") { self.escape() } else { None };
            text.to_mut().push(escaped.ok_or_else(|| self.expected("a closing quote or a valid escape"))?);
        }
    }

    fn escape(&mut self) -> Option<char> {
        let letter = self.byte()?;
        let escaped = match letter {
            b'"' | b'\\' | b'/' => char::from(letter),
            b'b' => '\x08',
            b'f' => '\x0c',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'u' => return self.unicode_escape(),
            _ => return None,
        };
        self.at += 1;
        Some(escaped)
    }

    fn unicode_escape(&mut self) -> Option<char> {
        self.eat("u");
        let unit = self.code_unit()?;
        let after = self.at;
        let low = if (0xD800..0xDC00).contains(&unit) && self.eat("\\u") { self.code_unit() } else { None };
        let decoded = char::decode_utf16([unit].into_iter().chain(low)).next()?;
        // Go reads a lone surrogate as U+FFFD.
        Some(decoded.unwrap_or_else(|_| {
            self.at = after;
            char::REPLACEMENT_CHARACTER
        }))
    }

    fn code_unit(&mut self) -> Option<u16> {
        let digits = self.piece.text.get(self.at..self.at + 4).filter(|digits| !digits.starts_with('+'))?;
        self.at += 4;
        u16::from_str_radix(digits, 16).ok()
    }
}
