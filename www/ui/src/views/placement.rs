//! Where a workload's replicas land, and why one stays Pending.

use std::rc::Rc;

use allocsim::scheduling::{PlacedNode, Placement, Scheduling};
use allocsim::workbench::features::{Detail, DetailQuery, Sample, scheduling};
use allocsim::workbench::{Edit, Window, words};
use itertools::Itertools;
use yew::prelude::*;

use super::workload::{NodeTerms, Replicas, Rules};
use crate::context::use_detail;
use crate::widgets::{Button, Captioned, Figure, Lead, More, Offer, Position, Section, TableView, prose};

const PILLS: usize = 12;

#[derive(Properties, PartialEq)]
pub struct PlacementViewProps {
    /// In the Report's `scheduling`.
    pub index: usize,
    pub entry: Rc<Scheduling>,
}

#[component]
pub fn PlacementView(PlacementViewProps { index, entry }: &PlacementViewProps) -> Html {
    let picked = use_state(|| None);
    let onpick = use_callback(picked.setter(), |replica, picked| picked.set(Some(replica)));
    let lead = html! { <Lead>{prose(&entry.summary)}</Lead> };
    let rules = html! { <><Section title="Its rules"><Rules {entry} /></Section><NodeTerms {entry} /></> };
    let Some(placement) = &entry.placement else {
        return html! {
            <>
                {lead}
                if !entry.refused {
                    <Offer label="Add sample Nodes" does={Edit::Add(Sample::Nodes)}
                        missing="No Nodes in the input. Paste `kubectl get nodes -o yaml`, or try six \
                            sample nodes in three zones." />
                }
                {rules}
            </>
        };
    };
    // The first Pending replica is explained, until the user picks another.
    let last = (placement.schedulable + placement.pending).max(1);
    let replica = picked.unwrap_or(if placement.pending > 0 { placement.schedulable + 1 } else { 1 }).min(last);
    let tabled = entry.clone();
    let table = move |()| tabled.placement.as_ref().map(scheduling::placement).unwrap_or_default();
    html! {
        <>
            {lead}
            <div class="row"><Replicas {entry} /></div>
            if let Some(reason) = &placement.pending_reason {
                <p class="warning">{prose(reason)}</p>
            }
            <Figure id="placement" title="Nodes by zone" {table}>
                <Zones placement={placement.clone()} {replica} onpick={&onpick} />
            </Figure>
            <More>
                <Section title="Why there, and not elsewhere?">
                    <div class="row">
                        <Captioned title="Replica">
                            <Position label="Replica to explain" value={replica} {last} {onpick} />
                        </Captioned>
                    </div>
                    <Verdicts index={*index} {replica} />
                </Section>
                {rules}
            </More>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct VerdictsProps {
    index: usize,
    replica: usize,
}

#[component]
fn Verdicts(&VerdictsProps { index, replica }: &VerdictsProps) -> Html {
    let window = use_state(Window::default);
    let query = scheduling::Query::Replica { index, replica, window: (*window).clone() };
    let detail = use_detail(Some(DetailQuery::Scheduling(query)));
    html! {
        if let Some(Detail::Scheduling(scheduling::Detail::Replica { summary, table })) = detail.as_deref() {
            <p class="sum">{prose(summary)}</p>
            <TableView label="Nodes and rules" table={table.clone()} {window} />
        }
    }
}

#[derive(Properties, PartialEq)]
struct ZonesProps {
    placement: Placement,
    /// The one that is explained.
    replica: usize,
    onpick: Callback<usize>,
}

#[component]
fn Zones(ZonesProps { placement, replica: chosen, onpick }: &ZonesProps) -> Html {
    let pills = |replicas: &[usize]| {
        html! {
            <div class="pills">
                for &replica in replicas.iter().take(PILLS) {
                    <Button class="replica" label={format!("Replica {replica}")} pressed={replica == *chosen}
                        does={onpick.reform(move |()| replica)}>{replica}</Button>
                }
                if replicas.len() > PILLS {
                    <span class="note">{format!("+{}", words::number(replicas.len() - PILLS))}</span>
                }
            </div>
        }
    };
    let node = |node: &&PlacedNode| {
        html! {
            <div class={classes!("node", (!node.feasible).then_some("ruled-out"))}>
                <div class="node-name">{&node.name}</div>
                if node.feasible || !node.replicas.is_empty() {
                    {pills(&node.replicas)}
                } else {
                    <div class="note">{"✗ ruled out"}</div>
                }
            </div>
        }
    };
    let nodes = placement.nodes.iter().sorted_by_key(|node| &node.zone).collect_vec();
    let waiting = (1..=placement.pending).map(|rank| placement.schedulable + rank).collect_vec();
    html! {
        <>
            <div class="zones">
                for zone in nodes.chunk_by(|a, b| a.zone == b.zone) {
                    <div class="zone">
                        <h3>{zone[0].zone.as_deref().unwrap_or("No zone")}</h3>
                        <div class="nodes">{for zone.iter().map(node)}</div>
                    </div>
                }
                if !waiting.is_empty() {
                    <div class="zone pending"><h3>{"Pending"}</h3>{pills(&waiting)}</div>
                }
            </div>
            <p class="note">
                if placement.more_nodes > 0 {
                    {format!("{} more nodes are not drawn. ", words::number(placement.more_nodes))}
                }
                if placement.tied > 1 {
                    {words::number(placement.tied)}
                    {" nodes tie for the first replica, and the scheduler draws among them. "}
                }
                {prose(scheduling::CAVEAT)}
            </p>
        </>
    }
}
