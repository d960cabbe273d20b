//! The controls of a KubeBlocks component: its own fields, the operator's version, and the data plane.

use allocsim::kubeblocks::{HELM_AFFINITY, HELM_TOLERATIONS, Version};
use allocsim::workbench::features::scheduling::{self, Control};
use allocsim::workbench::{Change, Edit};
use allocsim_model::View;
use yew::prelude::*;

use crate::views::sticky_names::{StickyNames, use_sticky_names};
use crate::views::workload::{WorkloadProps, edit};
use crate::widgets::{Button, Field, FieldKind, Section, Segmented, prose, what_if};

const USUAL_KEYS: [&str; 2] = ["topology.kubernetes.io/zone", "kubernetes.io/hostname"];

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

#[component]
pub fn LegacyControls(WorkloadProps { entry }: &WorkloadProps) -> Html {
    let now = entry.kubeblocks.as_ref().map(scheduling::current);
    let listed = now.map(|now| now.topology_keys.clone()).unwrap_or_default();
    let StickyNames { names: keys, onclick } =
        use_sticky_names(USUAL_KEYS.map(str::to_owned).into_iter().chain(listed).collect());
    let Some(now) = now else { return Html::default() };
    let switch = |key: &String| {
        let pressed = now.topology_keys.contains(key);
        let does = edit(entry, Control::TopologyKey { key: key.clone(), is_listed: !pressed });
        html! { <Button class="switch" {pressed} {does}>{key}</Button> }
    };
    html! {
        <>
            <div class="row">
                <Segmented label="Keep apart">
                    <Button pressed={!now.required} does={edit(entry, Control::Required(false))}>{"Preferred"}</Button>
                    <Button pressed={now.required} does={edit(entry, Control::Required(true))}>{"Required"}</Button>
                </Segmented>
                <Segmented label="Tenancy">
                    <Button pressed={!now.dedicated} does={edit(entry, Control::Dedicated(false))}>
                        {"SharedNode"}
                    </Button>
                    <Button pressed={now.dedicated} does={edit(entry, Control::Dedicated(true))}>
                        {"DedicatedNode"}
                    </Button>
                </Segmented>
            </div>
            <div class="row" role="group" aria-label="Topology keys" {onclick}>
                <span class="caption">{"Topology keys"}</span>
                {for keys.iter().map(switch)}
            </div>
        </>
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
