//! What the page asks about a timeline, and the edits of its controls.

use allocsim::analyze;
use allocsim::workbench::features::timeline::{self as page, Preset, TimelineQuery};
use allocsim::workbench::features::{DetailQuery, SampleObjects};
use allocsim::workbench::{Edit, Session, Target};

use crate::fleets::*;
use crate::support::*;

fn arena() -> Target {
    Target::new("Fleet", "default", "arena")
}

fn controls(text: &str) -> page::TimelineControls {
    let page::TimelineDetail::Picture(picture) = ask(text, TimelineQuery::Picture(arena())) else { panic!() };
    picture.controls
}

#[test]
fn a_first_event_leaves_a_match_to_play_out_and_keeps_its_place_in_the_load() {
    let text = scaled(30) + &region("eu", 1, 1);
    let text = apply(&text, Edit::WhatIf(page::starter(&analyze(&text).fleets[0])));
    let before = controls(&text);
    assert_eq!(before.busy_time(60), before.duration - before.match_length.value.mean);
    let doubled =
        |text: &str| controls(&apply(text, Edit::WhatIf(controls(text).set_duration(3600)))).arrivals.unwrap().load;
    let load = before.arrivals.unwrap().load;
    assert!(doubled(&text) != load);
    assert!(doubled(&apply(&text, Edit::WhatIf(vec![page::lose("eu", 1200)]))) == load);
}

#[test]
fn a_moment_has_each_controllers_last_decision_and_its_line() {
    let text = example("rollout").replace("  timeline:\n", "  timeline:\n    random: false\n");
    let page::TimelineDetail::Moment(moment) = ask(&text, TimelineQuery::Moment(arena(), 12 * 60 + 45)) else {
        panic!()
    };
    let decisions = &moment.clusters[0].decisions;
    let line = |at: usize| text.lines().nth(decisions[at].location.line as usize - 1).unwrap().trim();
    assert_eq!([0, 1, 2, 3].map(line), ["bufferSize: 60", "type: RollingUpdate", "template:", "allocationOverflow:"]);
    assert_eq!(
        (decisions[0].at, &*decisions[0].reason),
        (750, "Asks for 180 replicas: 120 allocated + 60 buffer = 180.")
    );
}

#[test]
fn the_pages_offers_give_a_timeline_with_each_preset() {
    let text = apply(&fleet("replicas: 40"), Edit::Add(SampleObjects::Autoscaler(arena())));
    let text = apply(&text, Edit::WhatIf(page::starter(&analyze(&text).fleets[0])));
    for preset in Preset::ALL {
        let after = controls(&apply(&text, Edit::WhatIf(controls(&text).preset(preset))));
        assert!(after.has_preset(preset), "{preset:?}");
        assert_eq!(after.arrivals.unwrap().load.peak(after.duration), 80.0);
    }
}

#[test]
fn a_moment_tells_the_whole_change_of_its_second() {
    let page::TimelineDetail::Moment(moment) = ask(&example("rollout"), TimelineQuery::Moment(arena(), 12 * 60)) else {
        panic!()
    };
    let reason = &moment.clusters[0].decisions[1].reason;
    assert!(reason.starts_with("The old set goes from 1"), "{reason}");
}

#[test]
fn comments_among_the_arrivals_outlast_the_peak_and_each_preset() {
    let points =
        ["# doors open", "- {at: 0s, perMinute: 10} # early birds", "# the stream", "- {at: 9m, perMinute: 40} # peak"];
    let points = points.map(|line| format!("    {line}\n")).concat();
    let text = format!(
        "{}---\napiVersion: allocsim/v1\nkind: Scenario\nspec:\n  timeline:\n    arrivals:\n{points}",
        scaled(30)
    );
    let set_peak = |text: &str, peak: f64| {
        let arrivals = controls(text).arrivals.unwrap();
        apply(text, Edit::WhatIf(arrivals.set(&arrivals.load.scaled(peak, 1800))))
    };
    assert_eq!(set_peak(&set_peak(&text, 80.0), 40.0), text);
    for preset in Preset::ALL {
        let after = apply(&text, Edit::WhatIf(controls(&text).preset(preset)));
        assert!(controls(&after).has_preset(preset), "{after}");
        assert_eq!(after.matches('#').count(), 4, "{after}");
    }
}

#[test]
fn a_buffer_that_comes_back_brings_its_minimum_back() {
    let text = fleet("") + &autoscaler(&buffer(5, "minReplicas: 50, maxReplicas: 999")) + &scenario(&steady(6, ""));
    let written = controls(&text).buffers.remove(0);
    let resized = |text: &str, size| apply(text, Edit::Set(written.autoscaler.clone(), written.resize(size)));
    let raised = resized(&text, 70);
    assert!(raised.contains("minReplicas: 70") && written.has_become(&controls(&raised).buffers[0]));
    assert_eq!(resized(&raised, 5), text);
    assert!(!written.has_become(&controls(&raised.replace("minReplicas: 70", "minReplicas: 80")).buffers[0]));
}

#[test]
fn a_range_of_lengths_keeps_the_mean_both_ways() {
    let text = scaled(30) + &scenario(&steady(6, "match: 8m"));
    let flipped = |text: &str| apply(text, Edit::WhatIf(vec![controls(text).match_length.flip()]));
    assert_eq!(controls(&flipped(&text)).match_length.value, page::MatchLength { min: 240, mean: 480, max: 960 });
    assert_eq!(controls(&flipped(&flipped(&text))), controls(&text));
}

#[test]
fn an_edit_past_a_limit_is_refused_with_its_name() {
    let text = scaled(30) + &scenario(&steady(50_000, "duration: 1m, match: 1s"));
    let edit = |seconds| {
        Session::default().consider(&file(&text), None, None).edit(&Edit::WhatIf(controls(&text).set_duration(seconds)))
    };
    assert!(edit(120).is_ok());
    assert!(edit(7 * 86_400).is_err_and(|reason| reason.contains("100,000,000 requests")));
}

#[test]
fn a_moment_is_the_same_whichever_was_asked_for_before() {
    let text = scaled(30)
        + &region("eu", 1, 1)
        + &scenario(&steady(20, "random: true, outages: [{cluster: eu, at: 5m, for: 2m}]"));
    let (files, mut session) = (file(&text), Session::default());
    for second in [100, 300, 300, 330, 420, 500, 310] {
        let query = DetailQuery::Timeline(TimelineQuery::Moment(arena(), second));
        assert_eq!(session.consider(&files, None, None).detail(&query), detail(&text, query), "{second}");
    }
}
