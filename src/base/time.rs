//! Times and lengths of time, as people write them.

use jiff::{Span, SpanRelativeTo, Timestamp};

/// `45s`, `1h30m`, `2 days`. None for a negative one, or one with a fraction of a second.
pub fn parse_seconds(text: &str) -> Option<u32> {
    let duration = text.trim().parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
    if duration.subsec_nanos() == 0 { duration.as_secs().try_into().ok() } else { None }
}

/// A date and time with its offset.
pub fn parse_time(text: &str) -> Option<Timestamp> {
    text.parse().ok()
}
