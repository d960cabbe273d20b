//! What a control leaves behind: nothing once it is set back, and no refusal once it has worked.

use allocsim_model::{Action, Adjustment, Gesture};

use crate::browser::*;

fn adjust(tab: &mut Tab, name: &str, from: u32, to: u32) {
    let adjustment = Adjustment { control: "Weight".to_owned(), from: from.to_string(), to: to.to_string() };
    tab.act(Action::Adjust(weight(name, to), Gesture::begin(), adjustment));
}

fn with_odd_spelling() -> (Tab, String) {
    let text = policy("a", 1).replace("weight: 1", "weight: 0x10") + &policy("b", 16);
    let mut tab = Tab::new();
    tab.paste(&text);
    (tab, text)
}

#[test]
fn setting_a_control_back_gives_the_text_that_was_there() {
    let (mut tab, text) = with_odd_spelling();
    for (from, to) in [(16, 3), (3, 5), (5, 16)] {
        assert_eq!(tab.text() == text, from == 16);
        adjust(&mut tab, "a", from, to);
    }
    assert_eq!(tab.text(), text);
}

#[test]
fn it_takes_back_nothing_that_happened_meanwhile() {
    let (mut tab, _) = with_odd_spelling();
    adjust(&mut tab, "a", 16, 3);
    adjust(&mut tab, "b", 16, 3);
    adjust(&mut tab, "a", 3, 16);
    assert_eq!(tab.text(), policy("a", 16) + &policy("b", 3));
    adjust(&mut tab, "b", 3, 4);
    tab.paste(&(tab.text() + "# mine\n"));
    adjust(&mut tab, "b", 4, 3);
    assert!(tab.text().ends_with("# mine\n"));
}

#[test]
fn a_refusal_goes_when_an_edit_works() {
    let (mut tab, _) = with_odd_spelling();
    tab.act(weight("nowhere", 2));
    assert!(!tab.notice().is_empty());
    tab.act(weight("b", 2));
    assert_eq!(tab.notice(), "");
}
