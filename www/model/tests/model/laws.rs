//! Whatever two tabs do, in whatever order their work gets done, no text is lost.

use std::collections::BTreeSet;

use allocsim::workbench::{Change, Edit};
use allocsim_model::typing::{self, Typed};
use allocsim_model::{
    Action, Command, DraftAction, DraftOrigin, Event, FileVersion, Placing, SideEffect, View, Worker,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::browser::*;

#[derive(Clone, Debug)]
enum Move {
    Type,
    PasteOver,
    Open(usize),
    Close(usize),
    SelectFile(usize),
    Weight(usize, u32),
    Remove(usize),
    WhatIf(u32),
    Command(Command),
    Undo(usize),
    UndoAndRedo(usize),
    Click,
    Example,
    Draft(usize, DraftAction),
    /// Lets this many effects happen, of those that are waiting.
    Work(usize),
    /// The running job is overdue, or its worker crashes.
    StopWorker(bool),
    FillStorage(bool),
    Hear,
}

fn moves() -> impl Strategy<Value = Move> {
    let index = || 0..4_usize;
    let commands = prop::sample::select(vec![Command::Pin, Command::Unpin, Command::RestoreBaseline]);
    let draft_actions =
        vec![DraftAction::Show, DraftAction::Show, DraftAction::Duplicate, DraftAction::Rename("a".to_owned())];
    prop_oneof![
        4 => Just(Move::Type),
        1 => Just(Move::PasteOver),
        2 => index().prop_map(Move::Open),
        1 => index().prop_map(Move::Close),
        1 => index().prop_map(Move::SelectFile),
        2 => (index(), 0..9_u32).prop_map(|(at, weight)| Move::Weight(at, weight)),
        1 => index().prop_map(Move::Remove),
        1 => (0..9_u32).prop_map(Move::WhatIf),
        1 => commands.prop_map(Move::Command),
        1 => index().prop_map(Move::Undo),
        1 => index().prop_map(Move::UndoAndRedo),
        1 => Just(Move::Click),
        1 => Just(Move::Example),
        2 => (index(), prop::sample::select(draft_actions)).prop_map(|(at, action)| Move::Draft(at, action)),
        6 => (1..6_usize).prop_map(Move::Work),
        1 => any::<bool>().prop_map(Move::StopWorker),
        1 => any::<bool>().prop_map(Move::FillStorage),
        1 => Just(Move::Hear),
    ]
}

/// Everything that is typed or opened has a name of its own, by which it is looked for afterwards.
fn marks(text: &str) -> BTreeSet<String> {
    text.split([' ', '}', ',']).filter(|word| word.starts_with("mark-")).map(str::to_owned).collect()
}

fn contents(tab: &Tab) -> Vec<Vec<(String, String)>> {
    let draft = tab.model.draft();
    let sides = [draft.files()].into_iter().chain(draft.baseline().map(|baseline| &baseline.files[..]));
    sides.map(|files| files.iter().map(|file| (file.name().to_owned(), file.text().to_owned())).collect()).collect()
}

fn pick<T: Clone>(items: impl IntoIterator<Item = T>, at: usize) -> Option<T> {
    let items = Vec::from_iter(items);
    items.get(at % items.len().max(1)).cloned()
}

/// Goes back up to `steps`, and forward again, and returns the marks that were passed.
fn undo_and_redo(tab: &mut Tab, steps: usize) -> BTreeSet<String> {
    tab.settle();
    let mut passed = marks(&tab.text());
    let mut trail = Vec::new();
    while tab.model.draft().can_undo() && trail.len() < steps {
        trail.push(contents(tab));
        tab.begin(Action::Command(Command::Undo));
        assert_ne!(Some(&contents(tab)), trail.last(), "an Undo changed nothing");
        passed.extend(marks(&tab.text()));
    }
    while let Some(wanted) = trail.pop() {
        tab.begin(Action::Command(Command::Redo));
        assert_eq!(contents(tab), wanted);
    }
    passed
}

struct Player {
    tab: Tab,
    /// The marks that this tab must be able to bring back.
    owed: BTreeSet<String>,
}

impl Player {
    fn play(&mut self, step: Move, mark: String) {
        let Self { tab, owed } = self;
        let active = tab.model.draft().active_file().unwrap().text().to_owned();
        let file = |tab: &Tab, at| pick(tab.names(), at).unwrap().to_owned();
        if matches!(step, Move::Type | Move::PasteOver | Move::Open(_)) {
            owed.insert(mark.clone());
        }
        match step {
            Move::Type => tab.begin(tab.typing(&(active + &policy(&mark, 1)))),
            Move::PasteOver => tab.begin(tab.typing(&policy(&mark, 1))),
            Move::Open(name) => tab
                .begin(Action::Open(vec![FileVersion::new(&format!("{name}.yaml"), policy(&mark, 1))], Placing::Usual)),
            Move::Close(at) => tab.begin(Action::CloseFile(file(tab, at))),
            Move::SelectFile(at) => tab.begin(Action::SelectFile(file(tab, at))),
            Move::Weight(at, value) => tab.begin(weight(&pick(marks(&tab.text()), at).unwrap_or(mark), value)),
            Move::Remove(at) => tab.begin(Edit::Remove(target(&pick(marks(&tab.text()), at).unwrap_or(mark)))),
            Move::WhatIf(trials) => tab.begin(Edit::WhatIf(vec![Change::set(&["trials"], &trials)])),
            Move::Command(command) => tab.begin(Action::Command(command)),
            Move::Undo(steps) => {
                // What the user undoes, and then types over, is given up.
                let undone = undo_and_redo(tab, steps);
                for _ in 0..steps {
                    tab.begin(Action::Command(Command::Undo));
                }
                let left = marks(&tab.text());
                owed.retain(|mark| left.contains(mark) || !undone.contains(mark));
            }
            Move::UndoAndRedo(steps) => _ = undo_and_redo(tab, steps),
            Move::Click => tab.begin(Action::SelectView(pick(View::ALL, mark.len() + owed.len()))),
            Move::Example => tab.begin(Action::OpenExample("hpa-targets".to_owned())),
            Move::Draft(at, action) => {
                if let Some(draft) = pick(tab.model.drafts(), at) {
                    tab.begin(Action::Draft(draft.id, action));
                }
            }
            Move::Work(count) => {
                for _ in 0..count {
                    if let Some(effect) = tab.effects.pop_front() {
                        tab.perform(effect);
                    }
                }
            }
            Move::StopWorker(crashes) => {
                let asked = tab.effects.iter().position(|effect| matches!(effect, SideEffect::Ask { .. }));
                if let Some(SideEffect::Ask { job, .. }) = asked.and_then(|at| tab.effects.remove(at)) {
                    tab.worker = Worker::default();
                    tab.receive(if crashes { Event::Failed(job, String::new()) } else { Event::Overdue(job) });
                }
            }
            Move::FillStorage(is_full) => tab.storage.borrow_mut().is_full = is_full,
            Move::Hear => tab.hear(),
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_text_is_lost_and_undo_and_redo_round_trip(steps in vec((any::<bool>(), moves()), 1..40)) {
        let mut first = Tab::new();
        first.paste(&policy("start", 1));
        let mut players = [first.another(), first].map(|tab| Player { tab, owed: BTreeSet::new() });
        for (at, (is_second, step)) in steps.into_iter().enumerate() {
            players[usize::from(is_second)].play(step, format!("mark-{at}"));
        }
        players[0].tab.storage.borrow_mut().is_full = false;
        for turn in [0, 1, 0, 1] {
            players[turn].tab.act(Action::Retry);
            players[turn].tab.hear();
        }

        for Player { tab, owed } in &players {
            prop_assert!(!tab.model.has_unsaved_work() && !tab.model.is_busy());
            prop_assert_eq!(&tab.model.answers.latest.as_ref().unwrap().input, &tab.model.draft().input());
            if tab.model.draft().origin == DraftOrigin::Own && !marks(&tab.text()).is_disjoint(owed) {
                prop_assert_eq!(contents(&tab.reloaded()), contents(tab));
            }
        }
        for Player { tab, owed } in &mut players {
            let mut found = undo_and_redo(tab, usize::MAX);
            for draft in tab.model.drafts() {
                tab.act(Action::Draft(draft.id, DraftAction::Show));
                found.extend(undo_and_redo(tab, usize::MAX));
            }
            prop_assert_eq!(Vec::from_iter(owed.difference(&found)), Vec::<&String>::new());
        }
    }

    #[test]
    fn the_editor_and_the_file_stay_in_step(
        old in text(),
        new in text(),
        cuts in vec((0..12_usize, 0..3_usize, "[a🌍\n]{0,3}"), 0..3),
    ) {
        let [old, new] = [old, new].map(|text| FileVersion::new("a", text));
        let shown = as_the_editor_has(old.text());
        let Typed { from, to, insert } = typing::difference(&old, &new);
        let patched = [&shown[..from], &as_the_editor_has(&insert), &shown[to..]].concat();
        prop_assert_eq!(patched, as_the_editor_has(new.text()));

        // A cursor never stands inside a character.
        let starts_character = |at: &usize| !(0xdc00..0xe000).contains(&shown[*at]);
        let place = |wanted: usize| (wanted..shown.len()).find(starts_character).unwrap_or(shown.len());
        let mut wanted = Vec::new();
        let mut changes: Vec<Typed> = Vec::new();
        for (gap, length, insert) in cuts {
            let done = changes.last().map_or(0, |change| change.to);
            let from = place(done + gap);
            wanted.extend([&shown[done..from], &as_the_editor_has(&insert)].concat());
            changes.push(Typed { from, to: place(from + length), insert });
        }
        wanted.extend(&shown[changes.last().map_or(0, |change| change.to)..]);
        prop_assert_eq!(as_the_editor_has(typing::apply(&old, &changes).text()), wanted);
    }
}

fn text() -> impl Strategy<Value = String> {
    ("[aé🌍\r\n]{0,12}", 0..3_usize, "[aé🌍\r\n]{0,12}")
        .prop_map(|(start, blocks, end)| start + &"x".repeat(blocks * 300) + &end)
}

fn as_the_editor_has(text: &str) -> Vec<u16> {
    text.replace("\r\n", "\n").replace('\r', "\n").encode_utf16().collect()
}
