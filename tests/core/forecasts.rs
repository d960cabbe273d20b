//! A forecast as spreadsheets and Grafana save it.

use allocsim::workbench::Edit;
use allocsim::workbench::features::timeline::{self as page, TimelineQuery, Unit};
use allocsim::workbench::scrub::{ScrubScope, scrub};
use allocsim::{Code, File, Report, Verdict, decode};

use crate::fleets::*;
use crate::support::*;

const CLEAN: &str = "time,eu,us\n2027-01-15 18:00,1200,7\n2027-01-15 18:05,2400,8\n2027-01-15 18:10,3600,9\n";

fn files(csv: &str, fields: &str, settings: &str) -> [File; 2] {
    let load = format!("{{request: join, csv: {{file: plan.csv, {fields}}}}}");
    let spec = format!("timeline: {{random: false, loads: [{load}], {settings}}}");
    [File::read("input.yaml", scaled(900) + &join("") + &scenario(&spec)), File::read("data/plan.csv", csv)]
}

fn players(csv: &str) -> Report {
    report_of(&files(csv, "column: eu, unit: players, playersPerRequest: 10", ""))
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_files_answer() {
    let clean = players(CLEAN).timelines.remove(0);
    let utf16 = decode(
        [0xff, 0xfe].into_iter().chain(CLEAN.replace(',', "\t").encode_utf16().flat_map(u16::to_le_bytes)).collect(),
    );
    for csv in [
        &format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        &CLEAN.replace('\n', "\r"),
        &format!("sep=;\n{}", CLEAN.replace(',', ";")),
        &format!("Launch forecast,,\n,,\n{CLEAN},,\n\n"),
        &format!("Launch forecast\n\n{}", CLEAN.replace(',', ";")),
        &utf16,
        &CLEAN.replace(",us", ",us,note").replace(",8", ",8,the stream"),
        &decode(
            b"Heure;eu\n15/01/2027 18:00;1\xa0200\n15/01/2027 18:05;2\xa0400\n15/01/2027 18:10;3\xa0600\n".to_vec(),
        ),
        &CLEAN.replace('\n', ",\n").replacen(",\n", "\n", 1),
        "time,eu\n2027-01-15 18:00,1200.000\n2027-01-15 18:05,2400.0\n2027-01-15 18:10,3600\n",
        "Zeit;eu\n15.01.2027 18:00;1.200,0\n15.01.2027 18:05;2.400,0\n15.01.2027 18:10;3.600,0\n",
        "Zeit;eu;us\n15.01.2027 18:00;1200,0;7,5\n15.01.2027 18:05;2400,0;8,5\n15.01.2027 18:10;3600,0;9,5\n",
        "time,eu\n1/15/2027 6:00 PM,\"1,200\"\n1/15/2027 6:05 PM,\"2,400\"\n1/15/2027 6:10 PM,\"3,600\"\n",
        "\"Time\",\"{job=\"\"a,b\"\"}\",\"eu\"\n1800036600000,1,3.6 K\n1800036300000,1,2.4 K\n1800036000000,1,1.2 K\n",
        "eu,time\n1200,2027-01-15T19:00:00+01:00\n,2027-01-15T18:05:00Z\n3600,1800036600",
    ] {
        let report = players(csv);
        assert!(!report.has_errors(), "{csv}\n{:#?}", report.diagnostics);
        assert_eq!((report.timelines[0].requests, &report.timelines[0].every), (clean.requests, &clean.every), "{csv}");
    }
}

#[test]
fn running_matches_follow_the_players_from_a_warm_start() {
    let played = players(CLEAN).timelines.remove(0);
    assert_eq!((played.duration, played.every[0].allocated), (600, 120));
    // N / mean + dN/dt over ten minutes.
    assert_eq!(played.requests, 240 + 240);
    assert!(
        played.basis.contains("the whole forecast") && played.basis.contains("taken to be UTC"),
        "{}",
        played.basis
    );
}

#[test]
fn each_unit_counts_requests() {
    let requests =
        |unit: &str| report_of(&files(CLEAN, &format!("column: us, unit: {unit}"), "")).timelines[0].requests;
    assert_eq!(["perSecond", "perMinute", "perHour"].map(requests), [4800, 80, 1]);
}

#[test]
fn a_bad_cell_is_an_error_at_its_row_and_column_and_nothing_passes() {
    for (csv, place, wanted) in [
        (CLEAN.replace("2400", "lots"), (3, 18), "Row 3, column `eu`: `lots` is not a number"),
        (CLEAN.replace("2400", "-5"), (3, 18), "`-5` is not a number from 0 up"),
        (CLEAN.replace("2400", "2,400"), (3, 24), "more cells than the header"),
        ("time,eu,note\n2027-01-15 18:00,900,\n2027-01-15 18:05,4,200,\n".to_owned(), (3, 23), "more cells than"),
        ("time,eu,note\n2027-01-15 18:00,1,200,\n2027-01-15 18:05,4,000,\n".to_owned(), (3, 23), "more cells than"),
        (
            CLEAN.replace("1200", "800.5").replace("2400", "2.400"),
            (3, 18),
            "`2.400` is not written as `800.5` above is",
        ),
        (CLEAN.replace("2400,", ""), (3, 1), "fewer cells than the others"),
        (CLEAN.replace("18:10", "18:05"), (4, 1), "Another row has this time too"),
        (CLEAN.to_owned() + "Total,7200,24\n", (5, 1), "`Total` is no time"),
        (CLEAN.replace("2027-01-15", "01/02/2027"), (2, 1), "could have the day or the month first"),
        (
            CLEAN.replace("00,", "00.,").replace("18:00.", "18:00").replace("1200.", "1.200").replace(".,", ","),
            (2, 18),
            "thousands or decimals",
        ),
    ] {
        let report = players(&csv);
        let error =
            report.diagnostics.iter().find(|own| own.code == Code::BadForecast).unwrap_or_else(|| panic!("{csv}"));
        assert!(error.message.contains(wanted), "{}", error.message);
        assert_eq!((&*error.file, (error.line, error.column)), ("data/plan.csv", place), "{csv}");
        assert!(report.timelines.iter().all(|timeline| timeline.verdict != Verdict::Holds), "{csv}");
    }
}

#[test]
fn a_csv_that_no_load_names_is_not_read() {
    let report = report_of(&[File::read("a.yaml", scaled(5)), File::read("prices.csv", "\"a: [\n;;")]);
    assert_eq!(report.diagnostics, []);
}

#[test]
fn a_long_forecast_is_cut_to_its_busiest_stretch_and_a_peak_that_is_missed_is_a_doubt() {
    let month = "time,eu\n2027-01-01 00:00,1\n2027-01-20 12:00,60\n2027-01-31 00:00,1\n";
    let played = report_of(&files(month, "column: eu, unit: perHour", "duration: 2h")).timelines.remove(0);
    assert!(played.basis.contains("busiest 2h, from 2027-01-20 11:00 to 2027-01-20 13:00"), "{}", played.basis);
    let early = report_of(&files(CLEAN, "column: us, unit: perMinute", "duration: 2m")).timelines.remove(0);
    assert_eq!((early.verdict, early.unchecked[0].code), (Verdict::Unknown, Code::ForecastNotCovered));
}

#[test]
fn a_table_past_a_limit_is_refused() {
    for csv in ["a\n".repeat(1_000_100), CLEAN.replace('\n', &(",1".repeat(300) + "\n"))] {
        assert!(players(&csv).diagnostics.iter().any(|finding| finding.code == Code::Limit));
    }
}

#[test]
fn a_link_carries_the_columns_in_use_and_gives_the_same_answer() {
    let csv = format!("Secret project\n{}", CLEAN.replace(",us", ",revenue").replace(',', ";"));
    let [manifests, table] = files(&csv, "column: eu, unit: players, playersPerRequest: 10", "");
    let stored =
        scrub(&[manifests, table, File::read("salaries.csv", "name,pay\nA,12345")], None, ScrubScope::Needed).stored;
    let whole = stored.to_yaml();
    assert!(["Secret", "revenue", "12345"].iter().all(|word| !whole.contains(word)), "{whole}");
    let apart = Vec::from_iter(stored.files.into_iter().map(|file| File::read(file.name, file.text)));
    for received in [&apart[..], &file(&whole)] {
        assert_eq!(report_of(received).timelines[0].every, players(CLEAN).timelines[0].every);
    }
}

#[test]
fn the_form_makes_loads_of_columns_in_place_of_the_arrivals() {
    let forecast = object(
        "allocsim/v1",
        "Forecast",
        "name: day",
        &format!("csv: {:?}", CLEAN.replace("eu,us", "Duel CCU,raid_rpm")),
    );
    let text = mode("duel", "1", 50) + &mode("raid", "1", 50) + &forecast + &scenario(&steady(5, ""));
    let alone = text.replace(&scenario(&steady(5, "")), "");
    let form = |text: &str| match ask(text, TimelineQuery::Forecasts) {
        page::TimelineDetail::Forecasts(form) => form,
        other => panic!("{other:?}"),
    };
    let matched = apply(&text, Edit::WhatIf(form(&text).add_suggested(10)));
    let usages = |text: &str| {
        let loads = form(text).columns().filter_map(|column| column.load.clone()).collect::<Vec<_>>();
        Vec::from_iter(
            loads.into_iter().map(|load| (load.value.request, load.value.unit, load.value.players_per_request)),
        )
    };
    assert_eq!(usages(&matched), [("duel".to_owned(), Unit::Players, 10.0), ("raid".to_owned(), Unit::PerMinute, 1.0)]);
    assert!(!matched.contains("arrivals") && form(&matched).add_suggested(10).is_empty());
    assert_eq!(usages(&apply(&alone, Edit::WhatIf(form(&alone).add_suggested(10)))), usages(&matched));
    let hourly = apply(
        &matched,
        Edit::WhatIf(form(&matched).sheets[0].columns[0].load.as_ref().unwrap().set_unit(Unit::PerHour)),
    );
    assert_eq!(allocsim::analyze(&hourly).timelines[0].requests, 400);
}

#[test]
fn a_long_gap_is_a_doubt_and_a_short_one_is_bridged() {
    let verdict = |cells: &str, last_day: u32| {
        let rows = cells
            .split(' ')
            .zip(10..)
            .map(|(cell, minute)| format!("2027-01-15 0{}:{}0,{cell}\n", minute / 6, minute % 6));
        let csv = format!(
            "time,eu\n{}2027-01-{last_day} 03:00,{}\n",
            rows.collect::<String>(),
            cells.rsplit(' ').next().unwrap()
        );
        report_of(&files(&csv, "column: eu, unit: perHour", "")).timelines[0].verdict
    };
    assert_eq!(verdict("5 5 null 5 5 5 5 5", 15), Verdict::Holds);
    for (cells, last_day) in
        [("5 null null null null null 5 5", 15), ("5 5 5 null null null null null", 15), ("5 5 5 5 5 5 5 5", 17)]
    {
        assert_eq!(verdict(cells, last_day), Verdict::Unknown, "{cells}");
    }
}

#[test]
fn rows_that_a_regular_table_lacks_are_a_gap_and_the_corners_of_a_curve_are_none() {
    let verdict = |minutes: &[u32]| {
        let rows = minutes.iter().map(|minute| format!("{},5\n", 1_800_000_000 + 60 * minute));
        report_of(&files(&format!("time,eu\n{}", rows.collect::<String>()), "column: eu, unit: perHour", "")).timelines
            [0]
        .verdict
    };
    assert_eq!(verdict(&[0, 15, 210, 225, 240]), Verdict::Unknown);
    assert_eq!([verdict(&[0, 15, 30, 45, 75, 90, 105]), verdict(&[0, 5, 10, 60, 240])], [Verdict::Holds; 2]);
}
