//! Resource quantities, such as `500m` and `2Gi`.

use crate::manifest::{Field, Shape};

/// Quantities by the name of their resource.
pub const MAP: Shape = Shape::Map(&Shape::Custom(|field, findings| {
    if read(field).is_none() {
        findings.push(field.must("be a quantity, such as `500m` or `2Gi`"));
    }
}));

/// The amount in base units. It is only ever compared, and rounding to nanounits makes `0.3` equal `300m`.
pub fn read(field: &Field) -> Option<f64> {
    field.number().or_else(|| parse(field.text()?.trim())).map(|amount| (amount * 1e9).round() / 1e9)
}

fn parse(text: &str) -> Option<f64> {
    let (number, suffix) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|&unit| unit == suffix);
    let metric = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|&unit| unit == suffix);
    match (binary, metric) {
        (Some(step), _) => Some(number.parse::<f64>().ok()? * (1024_u64 << (10 * step)) as f64),
        (_, Some(step)) => format!("{number}e{}", 3 * step as i32 - 9).parse().ok(),
        _ if suffix.starts_with(['e', 'E']) => text.parse().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn suffixes_scale() {
        let texts = ["500m", "2Gi", "1e3", "1E", "-1", "1 Gi", "1GB", "inf", ""];
        let amounts = [Some(0.5), Some(2_147_483_648.0), Some(1000.0), Some(1e18), Some(-1.0), None, None, None, None];
        assert_eq!(texts.map(super::parse), amounts);
    }
}
