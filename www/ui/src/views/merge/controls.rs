//! The controls of a KubeBlocks component: its own fields, the operator's version, and the data plane.

use std::rc::Rc;

use allocsim::kubeblocks::{HELM_AFFINITY, HELM_TOLERATIONS, Merge, Version};
use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::{self, AffinityControl};
use allocsim::workbench::{Change, Edit};
use yew::prelude::*;

use crate::state::Action;
use crate::ui::{Ui, what_if};
use crate::views::placement::replicas_control;
use crate::widgets::controls::{Kind, button, captioned, field, group, segmented, toggle};
use crate::widgets::{div, paragraph, section, text};

const USUAL_KEYS: [&str; 2] = ["topology.kubernetes.io/zone", "kubernetes.io/hostname"];
const DATA_PLANE: [&str; 2] = ["dataPlaneAffinity", "dataPlaneTolerations"];

pub fn version(ui: &Ui, merge: &Merge) -> Html {
    let choice = |version: &Version| {
        (
            version.as_str(),
            *version == merge.version,
            what_if(Change::set(&["kubeblocks", "version"], version.as_str())),
        )
    };
    let switch =
        captioned("KubeBlocks", vec![segmented(ui, "KubeBlocks version", Version::ALL.iter().map(choice).collect())]);
    div("row version", vec![switch, paragraph("note", &merge.version_summary())])
}

pub fn affinity(ui: &Ui, entry: &Scheduling, merge: &Merge) -> Html {
    let now = scheduling::current(merge);
    if now.affinity_path.is_none() {
        let note = paragraph(
            "note",
            "A `schedulingPolicy` goes to the pod as it is written, so its rules are changed in the editor.",
        );
        return section("Change it", vec![div("row", vec![replicas_control(ui, entry)]), note]);
    }
    let act = |control: AffinityControl| {
        let edit = |changes| Action::Edit(Edit::Set(scheduling::target(entry), changes));
        scheduling::affinity(merge, &control).map_or(Action::Notify(None), edit)
    };
    let either =
        |label: &str, names: [&'static str; 2], second: bool, control: fn(bool) -> AffinityControl<'static>| {
            captioned(
                label,
                vec![segmented(
                    ui,
                    label,
                    vec![(names[0], !second, act(control(false))), (names[1], second, act(control(true)))],
                )],
            )
        };
    let others = now.topology_keys.iter().map(String::as_str).filter(|key| !USUAL_KEYS.contains(key));
    let key = |key: &str| {
        toggle(
            ui,
            "switch",
            key,
            now.topology_keys.iter().any(|other| other == key),
            act(AffinityControl::TopologyKey(key)),
        )
    };
    let first = vec![
        either("Keep apart", ["Preferred", "Required"], now.required, AffinityControl::Required),
        either("Tenancy", ["SharedNode", "DedicatedNode"], now.dedicated, AffinityControl::Dedicated),
        replicas_control(ui, entry),
    ];
    let keys =
        [text("span", "caption", "Topology keys")].into_iter().chain(USUAL_KEYS.into_iter().chain(others).map(key));
    section("Change it", vec![div("row", first), group("row", "Topology keys", keys.collect())])
}

pub fn data_plane(ui: &Ui, merge: &Merge) -> Html {
    let set = |key: &str, json: &str| Change::set(&["kubeblocks", key], json.trim());
    let editor = |key: &'static str, label: &str, json: &str| {
        div(
            "",
            vec![
                text("div", "caption", label),
                field(ui, Kind::Code, label, json, Rc::new(move |typed| Some(what_if(set(key, typed))))),
            ],
        )
    };
    let both = |affinity, tolerations| {
        Action::Edit(Edit::WhatIf(vec![set(DATA_PLANE[0], affinity), set(DATA_PLANE[1], tolerations)]))
    };
    let editors = vec![
        editor(DATA_PLANE[0], "Data-plane affinity, as JSON", &merge.data_plane_affinity),
        editor(DATA_PLANE[1], "Data-plane tolerations, as JSON", &merge.data_plane_tolerations),
    ];
    let presets = vec![
        button(ui, "", "Use the Helm chart's defaults", both(HELM_AFFINITY, HELM_TOLERATIONS)),
        button(ui, "quiet", "Clear", both("", "")),
    ];
    section("The operator's data plane", vec![div("columns", editors), div("row", presets)])
}
