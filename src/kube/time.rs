//! RFC 3339 timestamps. They are only ever compared, which is not worth a date library's download.

/// Seconds and nanoseconds since 1970.
pub type Instant = (i64, u32);

pub fn parse(text: &str) -> Option<Instant> {
    let number = |text: &str, start: usize, end: usize| text.get(start..end)?.parse::<i64>().ok();
    let (year, month, day) = (number(text, 0, 4)?, number(text, 5, 7)?, number(text, 8, 10)?);
    let clock = number(text, 11, 13)? * 3600 + number(text, 14, 16)? * 60 + number(text, 17, 19)?;
    let rest = text.get(19..)?;
    let (fraction, zone) = rest.split_at(rest.find(['Z', 'z', '+', '-'])?);
    let offset = match zone {
        "Z" | "z" => 0,
        _ => (number(zone, 1, 3)? * 3600 + number(zone, 4, 6)? * 60) * if zone.starts_with('-') { -1 } else { 1 },
    };
    let nanos = format!("{:0<9.9}", fraction.trim_start_matches('.')).parse().ok()?;
    // Counting from March puts the leap day at the end of the year.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469;
    Some((days * 86_400 + clock - offset, nanos))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn offsets_and_leap_days_count() {
        assert_eq!(parse("1970-01-01T00:00:00Z"), Some((0, 0)));
        assert_eq!(parse("2024-03-01T01:30:00.5+02:00"), Some((1_709_249_400, 500_000_000)));
        assert_eq!(parse("2024-02-29T18:30:00-05:00"), Some((1_709_249_400, 0)));
        assert_eq!(parse("yesterday"), None);
    }
}
