//! Which member clusters a federated workload is confined to.

use std::rc::Rc;

use allocsim::federation::{ANNOTATION, Federation, write_targets};
use allocsim::workbench::features::federation::switch_member;
use allocsim::workbench::{Change, Edit, Target};
use yew::prelude::*;

use crate::state::Action;
use crate::ui::{Ui, what_if};
use crate::widgets::controls::{Kind, button, captioned, field, group, toggle};
use crate::widgets::{div, lead, paragraph, prose, section, snippet, when};

pub fn view(ui: &Ui, federation: &Federation) -> Vec<Html> {
    let switch = |member: &String| {
        toggle(
            ui,
            "switch member",
            member,
            federation.selected.contains(member),
            Action::Edit(Edit::WhatIf(switch_member(federation, member))),
        )
    };
    let set_members = |typed: &str| Some(what_if(Change::list(&["federation", "clusters"], typed)));
    let members = field(
        ui,
        Kind::Text,
        "Member clusters, with commas between them",
        &federation.members.join(", "),
        Rc::new(set_members),
    );
    let switches = vec![
        group("row", "Member clusters", federation.members.iter().map(switch).collect()),
        div("row scale", vec![captioned("All members", vec![members])]),
    ];
    vec![
        lead(prose(&federation.summary)),
        section("Member clusters", switches),
        section("The annotation", annotation(ui, federation)),
    ]
}

fn annotation(ui: &Ui, federation: &Federation) -> Vec<Html> {
    let Some(targets) = &federation.targets else {
        return vec![paragraph("note", "There is none, so every member is selected. Switch one off to write it.")];
    };
    let text = write_targets(targets);
    let actions = || {
        let target = Target::new(&federation.kind, &federation.namespace, &federation.name);
        let write = Edit::Set(target, vec![Change::set(&["metadata", "annotations", ANNOTATION], &text)]);
        let forget = what_if(Change::remove(&["federation", "setTargets"]));
        div(
            "row",
            vec![
                button(ui, "", "Write it into the manifest", Action::Edit(write)),
                button(ui, "quiet", "Back to the manifest's own", forget),
            ],
        )
    };
    vec![
        paragraph("note", &format!("`{ANNOTATION}`, as Federation writes it:")),
        snippet(ui, "the annotation", &text),
        when(federation.annotation.is_some(), actions),
    ]
}
