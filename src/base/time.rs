//! Times and lengths of time, as people write them.

use jiff::{Span, SpanRelativeTo, Timestamp};

/// `45s`, `1h30m`, `2 days`. None for a negative one, one with a fraction of a second, or one with an [`ambiguity`].
pub fn parse_seconds(text: &str) -> Option<u32> {
    if ambiguity(text).is_some() {
        return None;
    }
    let duration = text.trim().parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
    if duration.subsec_nanos() == 0 { duration.as_secs().try_into().ok() } else { None }
}

/// Why `text` could be misread as a length of time, and what to write instead.
pub fn ambiguity(text: &str) -> Option<&'static str> {
    let digits_after = |comma: usize| text[comma + 1..].bytes().take_while(u8::is_ascii_digit).count();
    if text.contains(':') {
        Some(
            "This reads as a clock, but must be a length of time, such as `5m` or `1h30m`. A moment counts from the start.",
        )
    } else if text.match_indices(',').any(|(comma, _)| digits_after(comma) == 3) {
        Some("This comma could set off thousands or decimals. Write `1200s` or `1.2h`, without it.")
    } else {
        None
    }
}

/// A date and time with its offset.
pub fn parse_time(text: &str) -> Option<Timestamp> {
    text.parse().ok()
}

/// Whether it would be a date and time, if it had an offset.
pub fn lacks_offset(text: &str) -> bool {
    parse_time(&format!("{text}Z")).is_some()
}
