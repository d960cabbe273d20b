//! Numbers as spreadsheets write them: `12,459`, `12.459,5`, `1.2 K`.

/// Grafana's short units, and those that people type.
const SUFFIXES: [(&str, f64); 6] = [("K", 1e3), ("k", 1e3), ("Mil", 1e6), ("M", 1e6), ("Bil", 1e9), ("B", 1e9)];
/// What sets off thousands in any locale. The first is what is left of such a mark in a file that is not UTF-8.
const SPACERS: [char; 7] = [char::REPLACEMENT_CHARACTER, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
const LARGEST: f64 = 1e12;

/// What a column's numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnUnit {
    Players,
    Rates,
}

/// The number with a decimal point, and with a decimal comma. None where it cannot be read that way.
pub fn readings(cell: &str) -> [Option<f32>; 2] {
    if let Ok(whole) = cell.parse::<u32>() {
        return [Some(whole as f32); 2];
    }
    let scaled = SUFFIXES.iter().find_map(|&(suffix, scale)| Some((cell.strip_suffix(suffix)?.trim_end(), scale)));
    let (digits, scale) = scaled.unwrap_or((cell, 1.0));
    [['.', ','], [',', '.']].map(|[decimal, thousands]| {
        let number = read(digits, decimal, thousands)? * scale;
        (0.0..=LARGEST).contains(&number).then_some(number as f32)
    })
}

fn read(digits: &str, decimal: char, thousands: char) -> Option<f64> {
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let is_mark = |c: char| c == thousands || SPACERS.contains(&c);
    let mut groups = whole.split(is_mark);
    let first = groups.next()?;
    let is_grouped = (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(|own| own.len() == 3);
    if fraction.contains(is_mark) || (first != whole && !is_grouped) {
        return None;
    }
    let point = if whole == digits { "" } else { "." };
    [&whole.replace(is_mark, ""), point, fraction].concat().parse().ok()
}

impl ColumnUnit {
    /// Which reading of `cell` is meant, where no cell of its column tells. None if it could be either.
    ///
    /// Where a comma is the decimal mark, `;` stands between the cells. But such a file may also have been written by
    /// hand, so players are never taken to come in thousandths, nor a rate in thousands for the sake of a point.
    pub fn usual_reading(self, cell: &str, delimiter: u8) -> Option<usize> {
        let has_decimal_comma = delimiter == b';';
        let is_decimal = cell.contains(',') == has_decimal_comma;
        // `1.234 K` is whole players either way, and nobody writes thousands of thousands.
        let has_suffix = cell.ends_with(|c: char| c.is_ascii_alphabetic());
        let is_safe = match self {
            _ if has_suffix => is_decimal,
            Self::Players => !is_decimal,
            Self::Rates => is_decimal || !has_decimal_comma,
        };
        is_safe.then_some(usize::from(has_decimal_comma))
    }
}

#[cfg(test)]
mod tests {
    use super::readings;

    #[test]
    fn a_cell_has_each_reading_that_its_marks_allow() {
        for (cell, point, comma) in [
            ("12,459", Some(12_459.0), Some(12.459)),
            ("12,459.5", Some(12_459.5), None),
            ("1.234.567", None, Some(1_234_567.0)),
            ("0,459", None, Some(0.459)),
            ("1234,567", None, Some(1234.567)),
            ("12\u{202f}459", Some(12_459.0), Some(12_459.0)),
            ("1.2 K", Some(1200.0), None),
            ("1.2E+03", Some(1200.0), None),
            ("12 45", None, None),
            ("-3", None, None),
            ("inf", None, None),
            ("NaN", None, None),
            ("5%", None, None),
        ] {
            assert_eq!(readings(cell), [point, comma], "{cell}");
        }
    }
}
