//! Times and lengths of time, as people write them.

use jiff::{Span, SpanRelativeTo, Timestamp};

/// `45s`, `1h30m`, `2 days`. None for a negative one, or one with a fraction of a second.
pub fn parse_seconds(text: &str) -> Option<u32> {
    let duration = text.trim().parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
    if duration.subsec_nanos() == 0 { duration.as_secs().try_into().ok() } else { None }
}

/// A date and time with its offset. RFC 3339 leaves out neither the `T` nor the seconds.
pub fn parse_time(text: &str) -> Option<Timestamp> {
    let is_whole = matches!((text.get(10..11), text.get(16..17)), (Some("T" | "t"), Some(":")));
    text.parse().ok().filter(|_| is_whole)
}
