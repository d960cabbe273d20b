//! "Now" is the clock, or `SOURCE_DATE_EPOCH`.

use std::process::{Command, Output};

use jiff::Timestamp;

fn report_at(epoch: &str) -> Output {
    let input = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults/expired-schedule.yaml");
    let mut command = Command::new(env!("CARGO_BIN_EXE_allocsim"));
    command.args(["report", "-o", "json", input]).env("SOURCE_DATE_EPOCH", epoch).output().unwrap()
}

fn now_in(output: &Output) -> i64 {
    let report: allocsim::Report = serde_json::from_slice(&output.stdout).unwrap();
    report.now.unwrap().parse::<Timestamp>().unwrap().as_second()
}

#[test]
fn a_schedule_that_has_ended_no_longer_passes() {
    let before = Timestamp::now().as_second();
    let today = report_at("");
    assert!((before..=Timestamp::now().as_second()).contains(&now_in(&today)));
    assert_eq!(today.status.code(), Some(1));
}

#[test]
fn the_environment_stands_in_for_the_clock() {
    let during = report_at("1767225600");
    assert_eq!((now_in(&during), during.status.code()), (1_767_225_600, Some(0)));
    let mistaken = report_at("2026-01-01");
    assert_eq!(mistaken.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&mistaken.stderr).contains("SOURCE_DATE_EPOCH must be seconds since 1970"));
}
