//! Why a document cannot be read.

use super::piece::Replacement;
use crate::base::source::Span;
use crate::base::words;
use crate::diagnostic::Code;
use crate::limits;

#[derive(Debug)]
pub struct ReadError {
    pub code: Code,
    pub span: Span,
    pub message: String,
    /// If only our parser minds the text: another way to write what kubectl reads there.
    pub respelling: Option<Replacement>,
}

impl ReadError {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { code, span, message: message.into(), respelling: None }
    }

    pub fn syntax(span: Span, message: impl Into<String>) -> Self {
        Self::new(Code::Syntax, span, message)
    }

    pub fn limit(span: Span, limit: usize, what: &str) -> Self {
        Self::new(Code::Limit, span, format!("This is past the limit of {} {what}.", words::number(limit)))
    }

    pub fn too_deep(span: Span) -> Self {
        Self::limit(span, limits::NESTING, "levels of nesting")
    }
}
