//! Keeps the user's text from passing for a command, which GitHub Actions and Azure Pipelines obey in any output of a step.

use anstream::adapter::strip_str;

/// A runner takes these for a command anywhere in a line. `::` is one only at its start, after any spaces.
const MARKS: [&str; 2] = ["##[", "##vso["];

/// `text` with `bracket` in place of the one that ends each mark.
pub fn without_marks(text: &str, bracket: &str) -> String {
    MARKS.iter().fold(text.to_owned(), |text, mark| text.replace(mark, &mark.replace('[', bracket)))
}

/// Each command gets a look-alike, which keeps the columns true.
pub fn without_commands(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        // Colours are dropped on the way to a log, and then hide nothing.
        let plain = strip_str(line).to_string();
        let mut tamed = without_marks(&plain, "⁅");
        if tamed.trim_start().starts_with("::") {
            tamed = tamed.replacen("::", "∶∶", 1);
        }
        safe += if tamed == plain { line } else { &tamed };
    }
    safe
}
