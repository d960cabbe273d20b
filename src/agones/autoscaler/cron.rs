//! Cron expressions, in the dialect that Agones takes: five fields, no weekday 7, and no start in a skipped hour.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
const WEEKDAYS: &str = "sun mon tue wed thu fri sat";

#[derive(Clone, Debug)]
pub struct Cron {
    minutes: CronField,
    hours: CronField,
    days: CronField,
    months: CronField,
    weekdays: CronField,
}

/// One field.
#[derive(Clone, Copy, Debug, Default)]
struct CronField {
    bits: u64,
    has_star: bool,
}

impl CronField {
    fn parse(text: &str, what: &str, [least, most]: [u8; 2], names: &str) -> Result<Self, String> {
        let value = |word: &str| {
            let named = names.split_whitespace().zip(least..).find(|(name, _)| name.eq_ignore_ascii_case(word));
            let number = named.map(|(_, number)| number).or(word.parse().ok());
            number
                .filter(|number| (least..=most).contains(number))
                .ok_or(format!("have its {what} from {least} to {most}"))
        };
        let mut values = Self::default();
        for item in text.split(',').filter(|item| !item.is_empty()) {
            let (range, step) = item.split_once('/').map_or((item, None), |(range, step)| (range, Some(step)));
            let is_star = matches!(range, "*" | "?");
            let (first, last) = match range.split_once('-') {
                _ if is_star => (least, most),
                Some((first, last)) => (value(first)?, value(last)?),
                None if step.is_some() => (value(range)?, most),
                None => (value(range)?, value(range)?),
            };
            if first > last {
                return Err(format!("not have a range of {what}s that runs backwards"));
            }
            let step = step.map_or(Some(1), |step| step.parse::<u32>().ok()).filter(|&step| step > 0);
            let step = step.ok_or("have steps of at least 1")?;
            values.has_star |= is_star && step == 1;
            values.bits |= (first..=last).step_by(step as usize).fold(0, |bits, value| bits | 1 << value);
        }
        Ok(values)
    }

    fn has(self, value: i8) -> bool {
        self.bits >> value & 1 == 1
    }
}

impl Cron {
    /// An error completes the sentence "It must …".
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = match text {
            "@yearly" | "@annually" => "0 0 1 1 *",
            "@monthly" => "0 0 1 * *",
            "@weekly" => "0 0 * * 0",
            "@daily" | "@midnight" => "0 0 * * *",
            "@hourly" => "0 * * * *",
            _ if text.contains("TZ") => return Err("leave the time zone to `timezone`".to_owned()),
            _ => text,
        };
        let [minutes, hours, days, months, weekdays] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err("have five fields: minute, hour, day, month and weekday".to_owned());
        };
        Ok(Self {
            minutes: CronField::parse(minutes, "minute", [0, 59], "")?,
            hours: CronField::parse(hours, "hour", [0, 23], "")?,
            days: CronField::parse(days, "day", [1, 31], "")?,
            months: CronField::parse(months, "month", [1, 12], MONTHS)?,
            weekdays: CronField::parse(weekdays, "weekday", [0, 6], WEEKDAYS)?,
        })
    }

    fn fires_on(&self, date: Date) -> bool {
        let day = self.days.has(date.day());
        let weekday = self.weekdays.has(date.weekday().to_sunday_zero_offset());
        let needs_both = self.days.has_star || self.weekdays.has_star;
        self.months.has(date.month()) && if needs_both { day && weekday } else { day || weekday }
    }

    pub fn fires_at(&self, time: DateTime) -> bool {
        self.fires_on(time.date()) && self.hours.has(time.hour()) && self.minutes.has(time.minute())
    }

    /// The last second from `earliest` to `latest` at which it fires. It goes back through real time and reads the
    /// wall clock, so a skipped time never comes and a repeated one comes twice.
    pub fn last_start(&self, earliest: i64, latest: i64, zone: &TimeZone) -> Option<i64> {
        let mut second = latest - latest.rem_euclid(60);
        while second >= earliest {
            let time = zone.to_datetime(Timestamp::from_second(second).ok()?);
            let minutes_back = if self.fires_at(time) {
                return Some(second);
            } else if !self.fires_on(time.date()) {
                // It stops short of midnight, since the clock may have been changed today.
                i64::from((time.hour() - 2).max(0)) * 60 + i64::from(time.minute()) + 1
            } else if !self.hours.has(time.hour()) {
                i64::from(time.minute()) + 1
            } else {
                1
            };
            second -= minutes_back * 60;
        }
        None
    }
}
