//! What number fields take.

use allocsim_model::numbers::{NumberRange, percent_text, read_duration, read_percent};

#[test]
fn an_arrow_key_steps_within_the_bounds() {
    let stepped = [("7", 1), ("100", 1), ("1", -1), ("", 1), ("250", -1)]
        .map(|(typed, by)| NumberRange::new(1, 100).step(typed, by));
    assert_eq!(stepped, [8, 100, 1, 1, 100]);
}

#[test]
fn a_whole_number_is_taken_whole_or_not_at_all() {
    let bounds = NumberRange::new(0, 1000);
    assert_eq!([" 07 ", "1000"].map(|typed| bounds.read(typed)), [Ok(7), Ok(1000)]);
    assert_eq!(NumberRange::COUNT64.read("9223372036854775807"), Ok(i64::MAX));
    for (typed, reason) in [
        ("-4", "least is 0"),
        ("1001", "most is 1,000"),
        ("0.5", "whole"),
        ("1,5", "whole"),
        ("1e2", "whole"),
        ("", "whole"),
    ] {
        assert!(bounds.read(typed).unwrap_err().contains(reason), "{typed}");
    }
}

#[test]
fn a_percentage_is_written_as_it_was_typed() {
    for (typed, chance) in [("100", "1"), ("99.9", "0.999"), ("0", "0"), ("7", "0.07")] {
        let read = read_percent(typed).unwrap();
        assert_eq!((read.to_string(), percent_text(read)), (chance.to_owned(), typed.to_owned()));
    }
    assert!(["", "101", "-1", "1e1", "nan", "50,5"].iter().all(|typed| read_percent(typed).is_err()));
}

#[test]
fn a_time_of_day_is_no_length_of_time() {
    let read = |typed| read_duration(typed, NumberRange::new(0, 100_000));
    assert_eq!(read("18h5m"), Ok(65_100));
    assert!(read("18:05:00").unwrap_err().contains("clock"));
}
