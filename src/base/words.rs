//! Numbers, lists and guesses, as people write them.

use super::Map;

/// A share as a percentage with at most one decimal. Only a share that is exactly 0 or 1 reads as 0% or 100%.
pub fn percent(share: f64) -> String {
    match (share * 1000.0).round() as i64 {
        0 if share > 0.0 => "<0.1%".to_owned(),
        1000 if share < 1.0 => ">99.9%".to_owned(),
        tenths => format!("{}%", one_decimal(tenths)),
    }
}

/// A share as a percentage with up to six decimals, for comparing with a bound.
pub fn precise_percent(share: f64) -> String {
    let text = format!("{:.6}", share * 100.0);
    format!("{}%", text.trim_end_matches('0').trim_end_matches('.'))
}

/// A share with as many decimals as tell it from `other`.
pub fn percent_beside(share: f64, other: f64) -> String {
    if percent(share) == percent(other) { precise_percent(share) } else { percent(share) }
}

/// A duration with at most one decimal.
pub fn seconds(seconds: f64) -> String {
    match (seconds * 10.0).round() as i64 {
        0 if seconds > 0.0 => "<0.1 s".to_owned(),
        tenths => format!("{} s", one_decimal(tenths)),
    }
}

/// The change from one share to another, in percentage points.
pub fn points(before: f64, after: f64) -> String {
    let sign = if after < before { '−' } else { '+' };
    format!("{sign}{} points", one_decimal(((after - before).abs() * 1000.0).round() as i64))
}

fn one_decimal(tenths: i64) -> String {
    (tenths as f64 / 10.0).to_string()
}

/// A number with its thousands set apart.
pub fn number(value: usize) -> String {
    integer(value as u64)
}

/// The same for one that may be negative, or too large for a browser's `usize`.
pub fn integer(value: impl Into<i128>) -> String {
    fn grouped(value: u128) -> String {
        if value < 1000 { value.to_string() } else { format!("{},{:03}", grouped(value / 1000), value % 1000) }
    }
    let value: i128 = value.into();
    format!("{}{}", if value < 0 { "−" } else { "" }, grouped(value.unsigned_abs()))
}

/// A number with up to two decimals while it is small.
pub fn rate(value: f64) -> String {
    if value < 100.0 { ((value * 100.0).round() / 100.0).to_string() } else { integer(value.round() as i64) }
}

/// Seconds as a Scenario takes them: "1h30m", "45s".
pub fn duration(seconds: u32) -> String {
    format!("{:#}", jiff::SignedDuration::from_secs(seconds.into())).replace(' ', "")
}

/// "1 node", "2 nodes".
pub fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// The same for a controller's signed numbers.
pub fn amount(value: i64, noun: &str) -> String {
    format!("{} {noun}{}", integer(value), if value == 1 { "" } else { "s" })
}

/// "goes from 3 to 5", "stays at 3".
pub fn change(before: i64, after: i64) -> String {
    if before == after {
        format!("stays at {}", integer(after))
    } else {
        format!("goes from {} to {}", integer(before), integer(after))
    }
}

/// The form of a word that agrees with `value`.
pub fn agree<'a>(value: usize, one: &'a str, many: &'a str) -> &'a str {
    if value == 1 { one } else { many }
}

/// "1st", "12th", "23rd".
pub fn ordinal(value: usize) -> String {
    let suffix = match (value % 100, value % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{}{suffix}", number(value))
}

/// "a, b and c"; a long list ends in "and 12 more".
pub fn and<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    join(items.into_iter(), "and")
}

/// "a, b or c".
pub fn or<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    join(items.into_iter(), "or")
}

fn join<T: AsRef<str>>(mut items: impl Iterator<Item = T>, conjunction: &str) -> String {
    const NAMED: usize = 6;
    let mut named: Vec<String> = items.by_ref().take(NAMED).map(|item| item.as_ref().to_owned()).collect();
    let unnamed = items.count();
    if unnamed > 0 {
        named[NAMED - 1] = format!("{} more", number(unnamed + 1));
    }
    match named.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => String::new(),
    }
}

/// Labels as kubectl prints them: `key=value`.
pub fn pairs(map: &Map<String>) -> Vec<String> {
    map.iter().map(|(key, value)| format!("{key}={value}")).collect()
}

/// For a clause of our own words that starts a sentence.
pub fn capitalised(clause: &str) -> String {
    let mut sentence = clause.to_owned();
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

/// With a look-alike for each, since backticks mark names and values in every sentence.
pub fn without_backticks(text: &str) -> String {
    text.replace('`', "ˋ")
}

/// The user's text in backticks, cut short if it is long.
pub fn code(text: &str) -> String {
    const SHOWN: usize = 72;
    if text.is_empty() { "`\"\"`".to_owned() } else { format!("`{}`", without_backticks(&shortened(text, SHOWN))) }
}

/// At most `most` characters of `text`, and then "…" if it has more.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// As much of a name or key as is kept. No valid one is this long, and each finding and path holds a copy.
pub fn clipped(text: &str) -> &str {
    const KEPT: usize = 1000;
    if text.len() <= KEPT { text } else { text.char_indices().nth(KEPT).map_or(text, |(cut, _)| &text[..cut]) }
}

/// Control characters and direction marks, which can steer a terminal or a page.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with its unprintable characters spelt out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// A name that may be empty, fit for a sentence.
pub fn name(name: &str) -> &str {
    if name.is_empty() { "(unnamed)" } else { name }
}

/// A sentence of ours, to follow a clause.
pub(crate) fn uncapitalised(sentence: &str) -> String {
    let (first, rest) = sentence.split_at_checked(1).unwrap_or(("", sentence));
    first.to_lowercase() + rest
}

/// The word in `known` that `typed` most likely stands for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().filter_map(|word| Some((slips(typed, word)?, word))).min().map(|(_, word)| word)
}

/// How many keystrokes lie between two words, if few enough to be a slip. Letter case is free.
fn slips(typed: &str, word: &str) -> Option<usize> {
    let allowed = if word.len() > 6 { 2 } else { usize::from(word.len() > 2) };
    if typed.len().abs_diff(word.len()) > allowed || word.len() > 256 {
        return None;
    }
    let distance = strsim::osa_distance(&typed.to_ascii_lowercase(), &word.to_ascii_lowercase());
    (distance <= allowed).then_some(distance)
}

/// " Did you mean `x`?", or nothing.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    closest(typed, known).map(|word| format!(" Did you mean {}?", code(word))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_chance_never_reads_as_none() {
        assert_eq!(
            [0.0, 1e-9, 0.3333, 0.75, 0.99999, 1.0].map(percent),
            ["0%", "<0.1%", "33.3%", "75%", ">99.9%", "100%"]
        );
    }

    #[test]
    fn lists_read_as_sentences() {
        assert_eq!(and(["a", "b", "c"]), "a, b and c");
        assert_eq!(and(["a", "b", "c", "d", "e", "f", "g"]), "a, b, c, d, e and 2 more");
        assert_eq!([1, 12, 23, 1002].map(ordinal), ["1st", "12th", "23rd", "1,002nd"]);
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(closest("serverCA", ["secretName", "serverCa"]), Some("serverCa"));
        assert_eq!(closest("wieght", ["priority", "weight"]), Some("weight"));
        assert_eq!(closest("region", ["priority", "weight"]), None);
    }
}
