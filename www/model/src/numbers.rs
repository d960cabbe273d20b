//! What a number field takes. It gives the whole value that was typed, or says why not.

use allocsim::workbench::{time, words};

/// The whole numbers from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberRange {
    pub least: i64,
    pub most: i64,
    /// A sentence that says why, where the bounds come from other fields.
    reason: Option<&'static str>,
}

impl NumberRange {
    pub const COUNT32: Self = Self::new(0, i32::MAX as i64);
    pub const COUNT64: Self = Self::new(0, i64::MAX);

    pub const fn new(least: i64, most: i64) -> Self {
        Self { least, most, reason: None }
    }

    pub const fn because(self, reason: &'static str) -> Self {
        Self { reason: Some(reason), ..self }
    }

    /// What an arrow key makes of a field's text.
    pub fn step(self, typed: &str, by: i64) -> i64 {
        let whole = typed.split('.').next().unwrap_or_default().trim().parse::<i64>();
        whole.map_or(self.least, |whole| whole.saturating_add(by).min(self.most).max(self.least))
    }

    pub fn read(self, typed: &str) -> Result<i64, String> {
        let spelt = |bound: i64| usize::try_from(bound).map_or_else(|_| bound.to_string(), words::number);
        let reason = self.reason.map(|reason| format!(" {reason}")).unwrap_or_default();
        match typed.trim().parse::<i128>() {
            Ok(number) if number < self.least.into() => Err(format!("The least is {}.{reason}", spelt(self.least))),
            Ok(number) if number > self.most.into() => Err(format!("The most is {}.{reason}", spelt(self.most))),
            Ok(number) => Ok(number as i64),
            Err(_) => Err("Enter a whole number, in digits alone.".to_owned()),
        }
    }
}

/// Seconds within `bounds`, for a length of time such as `1h30m`.
pub fn read_duration(typed: &str, bounds: NumberRange) -> Result<u32, String> {
    let seconds = if typed.trim() == "0" { Some(0) } else { time::parse_seconds(typed) };
    let seconds = seconds
        .ok_or(time::ambiguity(typed).unwrap_or("Enter a time with its unit, such as `45s`, `10m` or `1h30m`."))?;
    if i64::from(seconds) < bounds.least {
        Err(format!("The least is {}.", words::duration(bounds.least as u32)))
    } else if i64::from(seconds) > bounds.most {
        Err(format!("The most is {}.", words::duration(bounds.most as u32)))
    } else {
        Ok(seconds)
    }
}

/// A number from 0 to `most`, which may have a fraction.
pub fn read_amount(typed: &str, most: f64) -> Result<f64, String> {
    let amount = typed.trim().parse::<f64>().ok().filter(|amount| (0.0..=most).contains(amount));
    amount.map(f64::abs).ok_or_else(|| format!("Enter a number from 0 to {}.", words::number(most as usize)))
}

/// A chance from 0 to 1, for a percentage such as `99.9`.
pub fn read_percent(typed: &str) -> Result<f64, String> {
    // Dividing by 100 would make 0.9990000000000001 of 99.9.
    let chance = format!("{}e-2", typed.trim().trim_end_matches(['%', ' '])).parse::<f64>().ok();
    chance
        .filter(|chance| (0.0..=1.0).contains(chance))
        .map(f64::abs)
        .ok_or_else(|| "Enter a number from 0 to 100.".to_owned())
}

/// The reverse of [`read_percent`].
pub fn percent_text(chance: f64) -> String {
    words::precise_percent(chance).trim_end_matches('%').to_owned()
}
