//! What a command prints.

use allocsim::workbench::{json, words};

use crate::workflow_commands::without_marks;

pub struct Output {
    pub text: String,
    /// Whether the command exits with 0.
    pub passed: bool,
}

/// JSON in which no character can steer a terminal, and no text a CI runner.
pub fn json(value: &impl serde::Serialize) -> Result<String, String> {
    let text = serde_json::to_string_pretty(value).map_err(|error| error.to_string())?;
    Ok(without_marks(&json::escape(&text, |c| c != '\n' && words::is_unprintable(c)), r"\u005b") + "\n")
}

/// The core's wording as plain text. Its backticks mark names and values, which here get quotes.
pub fn prose(text: &str) -> String {
    let text = words::printable(text);
    // An unpaired backtick is part of the user's own text.
    if text.matches('`').count() % 2 == 1 {
        return text;
    }
    let piece = |(at, piece): (usize, &str)| if at % 2 == 1 { format!("‘{piece}’") } else { piece.to_owned() };
    text.split('`').enumerate().map(piece).collect()
}
