//! What a site's build learns of an embed.

use allocsim_model::{Action, Embedded};

use crate::browser::{Tab, policy};

const SCHEDULED: &str = include_str!("../../../examples/scheduled-event.yaml");

fn of(text: &str) -> Embedded {
    Embedded { text: text.to_owned(), ..Embedded::default() }
}

fn mistakes_of(embedded: Embedded) -> Vec<String> {
    Tab::embed(embedded).model.mistakes()
}

#[test]
fn an_attribute_that_names_nothing_is_a_mistake() {
    let routing = || of(&policy("eu", 1));
    let named = |name: &str| Some(name.to_owned());
    assert_eq!(mistakes_of(Embedded { view: named("Routing"), ..routing() }), [""; 0]);
    for name in ["timeline", "ruoting"] {
        let [mistake] = &mistakes_of(Embedded { view: named(name), ..routing() })[..] else { panic!("{name}") };
        assert!(mistake.starts_with(&format!("There is no view `{name}` to show, only `routing`")), "{mistake}");
    }
    assert_eq!(mistakes_of(Embedded { scenario: named("peak"), ..routing() }), ["No Scenario is named `peak`."]);
    assert!(mistakes_of(Embedded { entry: named("web"), ..routing() })[0].starts_with("There is no entry `web`, only"));
    assert_eq!(mistakes_of(of("")), ["The input has nothing that gives an answer."]);

    for (views, figure, start) in
        [("routing, fleet", "", "There is no view `fleet`"), ("", "pie", "There is no figure")]
    {
        let mut tab = Tab::embed(routing());
        tab.act(Action::Narrow { views: views.to_owned(), figure: figure.to_owned() });
        assert!(tab.model.mistakes()[0].starts_with(start), "{start}");
    }
}

#[test]
fn only_a_schedule_without_a_time_of_its_own_reads_the_clock() {
    let reads = |embedded| Tab::embed(embedded).model.reads_clock();
    let unpinned = SCHEDULED.replace("    start: 2026-03-06T17:45:00Z\n", "");
    let second_scenario = "---\napiVersion: allocsim/v1\nkind: Scenario\nmetadata: {name: today}\nspec: {}\n";
    assert!(!reads(of(include_str!("../../../examples/ramp.yaml"))));
    assert!(!reads(of(SCHEDULED)));
    assert!(reads(of(&unpinned)));
    assert!(reads(of(&format!("{SCHEDULED}{second_scenario}"))));
    assert!(reads(Embedded { baseline: Some(unpinned), ..of(&policy("eu", 1)) }));
}
