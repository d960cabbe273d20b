//! Times as spreadsheets and Grafana write them. Each is in milliseconds since 1970.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// From 2001 to 2286. Any other number is more likely a count than a time.
const EPOCH_SECONDS: std::ops::Range<f64> = 1e9..1e10;
const TIMES_OF_DAY: [&str; 5] = [" %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p", ""];

pub const FORMS: &str = "`2027-01-15 18:00`, ISO 8601, or seconds or milliseconds since 1970";

pub struct Time {
    /// With the day first, and with the month first. None where it cannot be read that way.
    pub readings: [Option<i64>; 2],
    pub has_zone: bool,
}

impl Time {
    pub fn read(cell: &str) -> Option<Self> {
        let certain = |time: i64, has_zone: bool| Some(Self { readings: [Some(time); 2], has_zone });
        if let Ok(number) = cell.parse::<f64>() {
            // `2027031510` is more likely an hour of 2027 than a second of 2034.
            if cell.starts_with("20") && DateTime::strptime("%Y%m%d%H", cell).is_ok() {
                return None;
            }
            let seconds = [number, number / 1000.0].into_iter().find(|seconds| EPOCH_SECONDS.contains(seconds))?;
            return certain((seconds * 1000.0).round() as i64, true);
        }
        // An offset cannot begin before the time of day does.
        if cell.get(11..).is_some_and(|time| time.contains(['Z', 'z', '+', '-'])) {
            return certain(cell.parse::<Timestamp>().ok()?.as_millisecond(), true);
        }
        let (cell, has_zone) = cell.strip_suffix(" UTC").map_or((cell, false), |rest| (rest, true));
        if let Some(time) = cell.parse().ok().and_then(in_utc) {
            return certain(time, has_zone);
        }
        let mark = cell.chars().find(|c| !c.is_ascii_digit()).filter(|&mark| "/.-".contains(mark))?;
        let cell = cell.replacen(mark, "/", 2).replacen(", ", " ", 1);
        let year = if cell.split([' ', '/']).nth(2)?.len() == 2 { "%y" } else { "%Y" };
        // `27-03-15` may as well begin with its year.
        if mark == '-' && year == "%y" {
            return None;
        }
        let as_date = |date: &str| {
            in_utc(TIMES_OF_DAY.iter().find_map(|time| DateTime::strptime([date, time].concat(), &cell).ok())?)
        };
        let readings = match mark {
            _ if cell.find('/') == Some(4) => [as_date("%Y/%m/%d"); 2],
            // No locale puts the month first between points.
            '.' => [as_date(&format!("%d/%m/{year}")); 2],
            _ => ["%d/%m", "%m/%d"].map(|order| as_date(&format!("{order}/{year}"))),
        };
        (readings != [None; 2]).then_some(Self { readings, has_zone })
    }
}

fn in_utc(time: DateTime) -> Option<i64> {
    Some(Offset::UTC.to_timestamp(time).ok().filter(|_| (1970..3000).contains(&time.year()))?.as_millisecond())
}

#[cfg(test)]
mod tests {
    use super::Time;

    #[test]
    fn each_form_of_one_time_reads_the_same() {
        for cell in [
            "2027-01-15 18:00",
            "2027-01-15T18:00:00.000Z",
            "2027-01-15 19:00:00+01:00",
            "2027-01-15 18:00:00 UTC",
            "1800036000",
            "1800036000000",
            "2027/1/15 18:00",
            "15.01.2027 18:00:00",
            "15/01/27 18:00",
            "1/15/2027, 6:00:00 PM",
        ] {
            let readings = Time::read(cell).map(|time| time.readings.into_iter().flatten().max());
            assert_eq!(readings, Some(Some(1_800_036_000_000)), "{cell}");
        }
        for cell in [
            "18:00",
            "46402.75",
            "12459",
            "2027-13-01",
            "2027-01-15 18:00 CET",
            "1.234.567",
            "2027031510",
            "27-03-15 10:00",
            "é/é/é",
        ] {
            assert!(Time::read(cell).is_none(), "{cell}");
        }
    }
}
