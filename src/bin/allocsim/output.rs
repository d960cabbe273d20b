//! What a command prints.

use allocsim::workbench::{json, words};

pub struct Output {
    pub text: String,
    /// Whether the command exits with 0.
    pub passed: bool,
}

/// JSON in which no character can steer a terminal.
pub fn json(value: &impl serde::Serialize) -> Result<String, String> {
    let text = serde_json::to_string_pretty(value).map_err(|error| error.to_string())?;
    Ok(json::escape(&text, |c| c != '\n' && words::is_unprintable(c)) + "\n")
}
