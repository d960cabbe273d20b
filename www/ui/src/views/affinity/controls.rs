//! The controls of the KubeBlocks operator: its version, and its data plane.

use allocsim::kubeblocks::{HELM_AFFINITY, HELM_TOLERATIONS, Version};
use allocsim::workbench::features::scheduling;
use allocsim::workbench::{Change, Edit};
use allocsim_model::View;
use yew::prelude::*;

use crate::widgets::{Button, Field, FieldKind, Section, Segmented, prose, what_if};

#[derive(Properties, PartialEq)]
pub struct VersionSwitchProps {
    pub version: Option<Version>,
    pub note: AttrValue,
}

#[component]
pub fn VersionSwitch(VersionSwitchProps { version, note }: &VersionSwitchProps) -> Html {
    html! {
        <div class="row version">
            <Segmented label="KubeBlocks">
                for other in Version::ALL.iter() {
                    <Button pressed={Some(*other) == *version}
                        does={what_if(Change::set(&View::VERSION, other.as_str()))}>
                        {other.as_str()}
                    </Button>
                }
            </Segmented>
            <p class="note">{prose(note)}</p>
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct DataPlaneProps {
    /// Both as JSON.
    pub affinity: AttrValue,
    pub tolerations: AttrValue,
}

#[component]
pub fn DataPlane(DataPlaneProps { affinity, tolerations }: &DataPlaneProps) -> Html {
    const AFFINITY: &str = "dataPlaneAffinity";
    const TOLERATIONS: &str = "dataPlaneTolerations";
    let both = |affinity, tolerations| {
        let settings = [(AFFINITY, affinity), (TOLERATIONS, tolerations)].into_iter();
        Edit::WhatIf(settings.flat_map(|(key, json)| scheduling::data_plane_what_if(key, json)).collect())
    };
    let editor = |key: &'static str, label: &'static str, json: &AttrValue| {
        html! {
            <div>
                <div class="caption">{label}</div>
                <Field kind={FieldKind::Code} {label} value={scheduling::data_plane_text(json)}
                    placeholder="YAML or JSON"
                    read={move |typed: String| scheduling::data_plane_what_if(key, &typed).map(what_if)} />
            </div>
        }
    };
    html! {
        <Section title="The operator's data plane">
            <p class="note">{"KubeBlocks 0.7 and 0.9 add these to the pods of every Cluster."}</p>
            <div class="columns">
                {editor(AFFINITY, "Data-plane affinity", affinity)}
                {editor(TOLERATIONS, "Data-plane tolerations", tolerations)}
            </div>
            <div class="row actions">
                <Button does={both(HELM_AFFINITY, HELM_TOLERATIONS)}>{"Use the Helm chart's defaults"}</Button>
                <Button does={both("", "")}>{"Clear"}</Button>
            </div>
        </Section>
    }
}
