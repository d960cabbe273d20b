//! What rules a workload's pods get, and where each came from.

mod controls;

use allocsim::kube::Origin;
use allocsim::kubeblocks::{Merge, Setting, Version};
use allocsim::workbench::Titled;
use allocsim::workbench::features::scheduling::{self, Upgrade};
use allocsim::workbench::features::{Detail, DetailQuery};
use yew::prelude::*;

use super::rule_builder::RuleControls;
use super::workload::{NodeTerms, Replicas, Rules, WorkloadProps, origin_class};
use crate::context::use_detail;
use crate::widgets::{Figure, Lead, More, Section, Snippet, SourceLink, TableView, headline, prose};
use controls::{DataPlane, VersionSwitch};

#[component]
pub fn AffinityView(WorkloadProps { entry }: &WorkloadProps) -> Html {
    let merge = entry.kubeblocks.as_ref();
    let table = {
        let entry = entry.clone();
        move |()| entry.kubeblocks.as_ref().map_or_else(|| scheduling::rules(&entry), scheduling::settings)
    };
    let title = if merge.is_some() { "Where each rule comes from" } else { "Its rules" };
    let query = merge.map(|merge| scheduling::PlacementQuery::Upgrade { title: entry.title(), version: merge.version });
    let detail = use_detail(query.map(DetailQuery::Scheduling));
    let upgrade = match detail.as_deref() {
        Some(Detail::Scheduling(scheduling::PlacementDetail::Upgrade(upgrade))) => Some(upgrade),
        _ => None,
    };
    html! {
        <>
            {headline(scheduling::rules_headline(entry))}
            if let Some(warning) = upgrade.and_then(|upgrade| upgrade.warning.as_ref()) {
                <p class="warning">{warning}</p>
            }
            if let Some(merge) = merge {
                <VersionSwitch version={merge.version} note={merge.version_summary()} />
            }
            <Figure id="merge" {title} {table}>
                {merge.map(layers)}
                <div class="card result">
                    <h3>{format!("Each pod of {} gets", entry.full_name())}</h3>
                    <Rules {entry} />
                </div>
            </Figure>
            <RuleControls {entry} beside={html! { <Replicas {entry} /> }} />
            <More about={if merge.is_some() { "What an upgrade changes, the data plane, and the pod's YAML." } else { "The pod's YAML." }}>
                <NodeTerms {entry} />
                if let Some(merge) = merge {
                    {upgrade.map(upgrade_table)}
                    if scheduling::reads_data_plane(merge.version) {
                        <DataPlane affinity={merge.data_plane_affinity.clone()}
                            tolerations={merge.data_plane_tolerations.clone()} />
                    }
                }
                if !entry.yaml.is_empty() {
                    <Section title="The pod's YAML">
                        <Snippet label="the pod's YAML" text={entry.yaml.clone()} />
                    </Section>
                }
            </More>
        </>
    }
}

/// A version that has no data plane shows that layer only to say what is lost.
fn layers(merge: &Merge) -> Html {
    let layer = |origin| {
        let settings = Vec::from_iter(merge.settings.iter().filter(|setting| setting.origin == origin));
        let is_idle =
            origin == Origin::DataPlane && settings.is_empty() && !scheduling::reads_data_plane(merge.version);
        (!is_idle).then(|| layer_card(origin, &settings))
    };
    let origins = [Origin::Cluster, Origin::Component, Origin::DataPlane];
    html! { <div class="layers">{for origins.into_iter().filter_map(layer)}</div> }
}

fn layer_card(origin: Origin, settings: &[&Setting]) -> Html {
    let flows = settings.iter().any(|setting| setting.unused.is_none());
    html! {
        <div class={classes!("layer", origin_class(origin))}>
            <div class="card">
                <h3>{origin.label()}</h3>
                for setting in settings {
                    <div class="setting">
                        <SourceLink to={setting.location.clone()}>
                            <@{if setting.unused.is_some() { "s" } else { "span" }}>
                                <strong>{&setting.field}</strong>{format!(" {}", setting.value)}
                            </@>
                        </SourceLink>
                        if let Some(reason) = &setting.unused {
                            <p class="note">{prose(reason)}</p>
                        }
                    </div>
                }
                if settings.is_empty() {
                    <p class="note">{"Nothing set"}</p>
                }
            </div>
            <div class="arrow">{flows.then_some("↓")}</div>
        </div>
    }
}

fn upgrade_table(Upgrade { title, table, .. }: &Upgrade) -> Html {
    html! {
        <Section title={title.clone()}>
            if table.rows.is_empty() {
                <p class="note">{"Nothing changes for this component."}</p>
            } else {
                <TableView label={title.clone()} table={table.clone()} />
            }
        </Section>
    }
}

#[derive(Properties, PartialEq)]
pub struct NoComponentsProps {
    /// The what-if's value, as YAML.
    pub version: Option<String>,
}

/// What is left when the chosen version takes none of the Clusters.
#[component]
pub fn NoComponents(NoComponentsProps { version }: &NoComponentsProps) -> Html {
    let named = version.as_deref().unwrap_or_default().trim_matches(['"', '\'']);
    let version = Version::ALL.iter().copied().find(|version| version.as_str() == named);
    html! {
        <>
            <Lead>{"No Cluster here runs on this version of KubeBlocks."}</Lead>
            <VersionSwitch {version} note="The findings say why." />
        </>
    }
}
