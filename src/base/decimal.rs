//! Decimal numbers to and from text.
//!
//! The standard library's conversions take 15 kB of the page's download for their tables. These are exact for up to 15
//! digits and powers of ten up to 22, which covers what manifests hold, and within a few last bits beyond that.

/// `-1.5e3`, `.5` or `1.`; never `inf` or `nan`. A number beyond the range of `f64` is infinite.
pub fn parse(text: &str) -> Option<f64> {
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = number.strip_prefix(['+', '-']).unwrap_or(number);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let (mut digits, mut exponent) = (0_u64, i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64);
    for c in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(c.to_digit(10)?);
        if digits < 10_u64.pow(18) { digits = digits * 10 + digit } else { exponent += 1 }
    }
    while digits != 0 && digits % 10 == 0 && exponent < 0 {
        (digits, exponent) = (digits / 10, exponent + 1);
    }
    let size = scale(digits as f64, exponent.clamp(-400, 400));
    Some(if number.starts_with('-') { -size } else { size })
}

/// Powers of ten up to the 22nd are exact, so one step rounds once.
fn scale(value: f64, exponent: i64) -> f64 {
    let step = exponent.clamp(-22, 22);
    let power = (0..step.abs()).fold(1.0, |power, _| power * 10.0);
    let value = if step < 0 { value / power } else { value * power };
    if step == exponent { value } else { scale(value, exponent - step) }
}

/// The fewest decimals that read back as `value`, or else 17 digits and an exponent.
pub fn format(value: f64) -> String {
    let (sign, size) = (if value < 0.0 { "-" } else { "" }, value.abs());
    for decimals in (0..=22).take_while(|&decimals| scale(size, decimals) < 1e19) {
        let digits = scale(size, decimals).round();
        if scale(digits, -decimals) == size {
            let text = format!("{:01$}", digits as u64, decimals as usize + 1);
            let (whole, fraction) = text.split_at(text.len() - decimals as usize);
            return format!("{sign}{whole}{}{fraction}", if decimals > 0 { "." } else { "" });
        }
    }
    let exponent = (-400..400).find(|&exponent| scale(size, -exponent) < 1e17).unwrap_or(400);
    format!("{sign}{}e{exponent}", scale(size, -exponent) as u64)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::{format, parse};

    #[test]
    fn agrees_with_the_standard_library() {
        let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..20_000 {
            let text = format!(
                "-{}.{:06}e{}",
                rng.random_range(0..1_000_000_000),
                rng.random_range(0..1_000_000),
                rng.random_range(-9..9)
            );
            let value: f64 = text.parse().unwrap();
            assert_eq!(parse(&text), Some(value), "{text}");
            assert_eq!(format(value).parse(), Ok(value), "{text}");
        }
        assert_eq!([0.5, 1.1, 100.0, 0.007].map(format), ["0.5", "1.1", "100", "0.007"]);
    }

    #[test]
    fn extremes_stay_close() {
        for text in ["1.2345678901234567890123e300", "9e-300", "0.30000000000000004", "123456789012345678901234567890"]
        {
            let (exact, ours): (f64, f64) = (text.parse().unwrap(), parse(text).unwrap());
            assert!(
                (ours / exact - 1.0).abs() < 1e-14 && (parse(&format(ours)).unwrap() / exact - 1.0).abs() < 1e-14,
                "{text}"
            );
        }
        assert_eq!(["1e999", "0e999"].map(parse), [Some(f64::INFINITY), Some(0.0)]);
        assert_eq!(["", ".", "1e", "inf", "1.2.3", "--1"].map(parse), [None; 6]);
    }
}
