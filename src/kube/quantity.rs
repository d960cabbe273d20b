//! Resource quantities, such as `500m` and `2Gi`.

use std::{fmt, ops};

use crate::base::Map;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

pub const SHAPE: Shape = Shape::Custom(|field, findings| {
    if Quantity::read(field).is_none() {
        findings.push(field.must("be a quantity, such as `500m` or `2Gi`"));
    }
});

/// Quantities by the name of their resource.
pub const MAP: Shape = Shape::Map(&SHAPE);

const CPU: Prop = optional("cpu", &SHAPE).about("Cores, such as `2` or `500m`.");
const MEMORY: Prop = optional("memory", &SHAPE).about("Bytes of memory, such as `512Mi` or `2Gi`.");
const DISK: Prop = optional("ephemeral-storage", &SHAPE).about("Bytes of the node's own disk, such as `10Gi`.");
const PODS: Prop = optional("pods", &SHAPE).about("The most pods that the node takes.");
const STORAGE: Prop = optional("storage", &SHAPE).about("The volume's size, such as `20Gi`.");

// The usual keys of a `MAP`, for the editor.
pub const OF_POD: Shape = Shape::Object(Keys::Open, &[CPU, MEMORY, DISK]);
pub const OF_NODE: Shape = Shape::Object(Keys::Open, &[CPU, MEMORY, DISK, PODS]);
pub const OF_VOLUME: Shape = Shape::Object(Keys::Open, &[STORAGE]);

pub type Quantities = Map<Quantity>;

pub fn read_map(field: &Field) -> Quantities {
    field.entries().filter_map(|(name, amount)| Some((name.to_owned(), Quantity::read(&amount)?))).collect()
}

/// Rounded up to a thousandth, as the API server stores it. Sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity {
    thousandths: i128,
}

/// Kubernetes caps a quantity here.
const LARGEST: i128 = i64::MAX as i128 * 1000;
/// With this many digits, even an `Ei` cannot overflow.
const DIGITS: usize = 20;

impl Quantity {
    pub const ZERO: Self = Self::from_milli(0);
    pub const ONE: Self = Self::from_milli(1000);

    pub const fn from_milli(thousandths: i64) -> Self {
        Self { thousandths: thousandths as i128 }
    }

    pub fn read(field: &Field) -> Option<Self> {
        match (field.text(), field.int()) {
            (Some(text), _) => Self::parse(text.trim()),
            (_, Some(int)) => Self::parse(&int.to_string()),
            _ => Self::parse(&field.number()?.to_string()),
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (number, suffix) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let unsigned = number.strip_prefix(['+', '-']).unwrap_or(number);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return None;
        }
        let digits = digits.trim_start_matches('0');
        let (kept, dropped) = digits.split_at(digits.len().min(DIGITS));
        let mantissa = kept.parse().unwrap_or(0) + i128::from(dropped.bytes().any(|digit| digit != b'0'));
        let Suffix { factor, exponent } = Suffix::parse(suffix)?;
        let exponent = exponent + 3 + dropped.len() as i64 - fraction.len() as i64;
        let power = 10_u128.saturating_pow(exponent.unsigned_abs().min(64) as u32);
        let amount = (mantissa * factor).unsigned_abs();
        let scaled = if exponent < 0 { amount.div_ceil(power) } else { amount.saturating_mul(power) };
        let magnitude = scaled.min(LARGEST.unsigned_abs()) as i128;
        Some(Self { thousandths: if number.starts_with('-') { -magnitude } else { magnitude } })
    }

    pub fn milli(self) -> i64 {
        self.thousandths.clamp(0, i64::MAX.into()) as i64
    }

    /// Rounded up.
    pub fn whole(self) -> i64 {
        ((self.thousandths.clamp(0, LARGEST) + 999) / 1000) as i64
    }

    pub fn is_whole(self) -> bool {
        self.thousandths % 1000 == 0
    }

    pub fn as_f64(self) -> f64 {
        self.thousandths as f64 / 1000.0
    }
}

struct Suffix {
    factor: i128,
    /// Of ten.
    exponent: i64,
}

pub const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

impl Suffix {
    fn parse(text: &str) -> Option<Self> {
        let binary = BINARY_SUFFIXES.iter().position(|&unit| unit == text);
        let metric = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|&unit| unit == text);
        Some(match (binary, metric) {
            (Some(step), _) => Self { factor: 1024 << (10 * step), exponent: 0 },
            (_, Some(step)) => Self { factor: 1, exponent: 3 * step as i64 - 9 },
            _ => Self { factor: 1, exponent: text.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into() },
        })
    }
}

impl ops::Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { thousandths: self.thousandths + other.thousandths }
    }
}

impl ops::Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { thousandths: self.thousandths - other.thousandths }
    }
}

/// Exact, and as a manifest would have it.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = self.thousandths / 1000;
        match (whole.trailing_zeros() as usize / 10).min(BINARY_SUFFIXES.len()) {
            _ if !self.is_whole() => write!(f, "{}m", self.thousandths),
            step if step == 0 || whole == 0 => write!(f, "{whole}"),
            step => write!(f, "{}{}", whole >> (10 * step), BINARY_SUFFIXES[step - 1]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn milli(text: &str) -> Option<i128> {
        Quantity::parse(text).map(|quantity| quantity.thousandths)
    }

    #[test]
    fn suffixes_scale_exactly_and_round_up() {
        let texts = ["500m", "1.5Ki", "1e3", "1E", "1E-2", "-1", "+.5", "1.", "0.0001", "1n", "0e99", "0.1Mi"];
        let amounts = [500, 1_536_000, 1_000_000, 10_i128.pow(21), 10, -1000, 500, 1000, 1, 1, 0, 104_857_600];
        assert_eq!(texts.map(milli), amounts.map(Some));
    }

    #[test]
    fn extremes_are_capped() {
        let long = format!("1.{}1", "0".repeat(80));
        let texts = ["1e2000000000", "1e-2000000000", "99999999999999999999999Ei", &long];
        assert_eq!(texts.map(milli), [LARGEST, 1, LARGEST, 1001].map(Some));
    }

    #[test]
    fn other_texts_are_no_quantities() {
        assert_eq!(["1K", "1GB", "1 Gi", "", ".", "inf", "1e", "1.2.3", "--1"].map(milli), [None; 9]);
    }

    #[test]
    fn it_prints_as_it_is_written() {
        let texts = ["0", "250m", "3", "1536Mi", "2Gi"];
        assert_eq!(texts.map(|text| Quantity::parse(text).unwrap().to_string()), texts);
    }
}
