//! The limits on an input as a whole.

use super::file::File;
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;

/// What some files add up to. Whoever reads files one by one can stop at the first that is too much.
#[derive(Default)]
pub struct InputSize {
    bytes: usize,
    objects: usize,
}

impl InputSize {
    /// The error, if this file takes the input past a limit.
    pub fn add(&mut self, file: &File) -> Option<Diagnostic> {
        let first_too_many = file.objects.get(limits::OBJECTS.saturating_sub(self.objects));
        self.bytes += file.size;
        self.objects += file.objects.len();
        let (site, limit) = if self.bytes > File::LIMIT {
            (file.site(), format!("{} MiB", File::LIMIT >> 20))
        } else {
            (first_too_many?.id.site(), words::count(limits::OBJECTS, "object"))
        };
        let message = format!("The input is past the limit of {limit}, and was not simulated.");
        Some(Diagnostic::new(Code::Limit, &site, message))
    }
}
