//! What an unquoted value means to kubectl, which follows neither YAML 1.1 nor 1.2 exactly.

use super::node::YamlValue;

/// The value of an unquoted scalar, or `None` if it is text.
pub fn resolve(text: &str) -> Option<YamlValue<'static>> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(YamlValue::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Some(YamlValue::Bool(true))
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(YamlValue::Bool(false))
        }
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) => None,
        ".nan" | ".NaN" | ".NAN" => Some(YamlValue::Float(f64::NAN)),
        _ if matches!(unsigned(text), ".inf" | ".Inf" | ".INF") => Some(YamlValue::Float(f64::INFINITY)),
        _ if text.contains('_') && !text.starts_with('.') => number(&text.replace('_', "")),
        _ => number(text),
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn number(text: &str) -> Option<YamlValue<'static>> {
    integer(text).or_else(|| text.parse().ok().filter(|float: &f64| float.is_finite()).map(YamlValue::Float))
}

fn integer(text: &str) -> Option<YamlValue<'static>> {
    let digits = unsigned(text);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'o' | b'O', ..] => (8, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    // `from_str_radix` would take a second sign.
    if digits.starts_with('+') {
        return None;
    }
    let size = u64::from_str_radix(digits, radix).ok()?;
    if text.starts_with('-') {
        0_i64.checked_sub_unsigned(size).map(YamlValue::Int)
    } else {
        Some(i64::try_from(size).map_or(YamlValue::Float(size as f64), YamlValue::Int))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        resolve(text).map_or("text".to_owned(), |value| format!("{value:?}"))
    }

    #[test]
    fn numbers_are_read_as_kubectl_reads_them() {
        let ints = ["010", "0o17", "0x10", "0b11", "1_000", "+20", "-9223372036854775808"];
        assert_eq!(ints.map(read), [8, 15, 16, 3, 1000, 20, i64::MIN].map(|int| format!("Int({int})")));
        assert_eq!(["090", "1e2", "1.", ".5"].map(read), ["Float(90.0)", "Float(100.0)", "Float(1.0)", "Float(0.5)"]);
    }

    #[test]
    fn near_numbers_and_near_booleans_are_text() {
        for text in ["1:30", "2024-01-15", "1.2.3", "50%", "1,000", "yEs", "+inf", "0x", "0x+1", "1e999", "-", "."] {
            assert_eq!(read(text), "text", "{text}");
        }
    }
}
