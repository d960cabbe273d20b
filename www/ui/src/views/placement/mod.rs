//! Where a workload's replicas land, why one stays Pending, and what an update or a loss would do.

mod advice;
mod change;
mod overview;
mod picture;
mod replicas;
mod sample_nodes;
mod steps;
mod workload_table;

use std::rc::Rc;

use allocsim::Verdict;
use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::{
    self, ClusterDetail, PendingReason, ReplicaExplanation, WorkloadInView,
};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Answer as _, Window};
use yew::prelude::*;

use super::EntryProps;
use super::rule_builder::RuleControls;
use super::workload::{NodeTerms, Replicas, Rules};
use crate::context::use_detail;
use crate::widgets::{Button, Captioned, Lead, More, Position, Section, TableView, headline, nothing, prose};
use advice::{AddNodes, FixUpdate, nodes_to_add};
pub use change::ChangeView;
pub use overview::Overview;
use picture::ClusterPicture;
pub use picture::usage;
pub use replicas::look;
pub use sample_nodes::SampleNodesOffer;

/// None until the worker has answered about this workload, or about none.
#[hook]
fn use_cluster(focus: Option<WorkloadInView>, has_nodes: bool) -> Option<Rc<ClusterDetail>> {
    let index = focus.as_ref().map(|focus| focus.index);
    let detail = use_detail(has_nodes.then_some(DetailQuery::Scheduling(scheduling::PlacementQuery::Cluster(focus))));
    match detail.as_deref() {
        Some(Detail::Scheduling(scheduling::PlacementDetail::Cluster(cluster))) if cluster.index == index => {
            Some(Rc::new((**cluster).clone()))
        }
        _ => None,
    }
}

#[component]
pub fn PlacementView(EntryProps { answer, index }: &EntryProps) -> Html {
    let replica = use_state(|| None);
    let window = use_state(Window::default);
    let asks_for_all = use_state(|| false);
    let onpick = use_callback(replica.setter(), |picked, replica| replica.set(Some(picked)));
    let reported = &answer.report.scheduling[*index];
    let focus =
        WorkloadInView { index: *index, replica: *replica, window: (*window).clone(), asks_for_all: *asks_for_all };
    let cluster = use_cluster(Some(focus), reported.placement.is_some());
    let entry =
        &Rc::new(cluster.as_ref().and_then(|cluster| cluster.opened(reported)).unwrap_or_else(|| reported.clone()));

    let lead = if answer.has_kind("Node") || entry.verdict == Verdict::Fails {
        headline(entry.headline())
    } else {
        html! { <Lead>{format!("The pods of {} have nowhere to land yet: the input has no Nodes.", entry.full_name())}</Lead> }
    };
    let controls = if entry.is_from_pods {
        nothing()
    } else {
        html! { <RuleControls {entry} /> }
    };
    let rules = html! { <><Section title="Its rules"><Rules {entry} /></Section><NodeTerms {entry} /></> };
    if entry.placement.is_none() {
        return html! {
            <>
                {lead}
                if !entry.refused {
                    <SampleNodesOffer {answer} />
                }
                {controls}
                {rules}
            </>
        };
    }
    let explanation = cluster.as_ref().and_then(|cluster| cluster.explanation.as_ref());
    html! {
        <>
            {lead}
            <div class="row">
                <AddNodes copies={nodes_to_add(entry)} cluster={cluster.clone()} />
                <FixUpdate {entry} />
                <Replicas {entry} />
                if let Some(request) = scheduling::request(entry) {
                    <span class="note">{prose(&request)}</span>
                }
            </div>
            {stops(entry)}
            <ClusterPicture {answer} cluster={cluster.clone()} onpick={&onpick} />
            <More about="Its rules, what a loss or an update would do, and why each replica lands where it does."
                {controls} picked={replica.map(|replica| replica.to_string())}>
                if scheduling::overview::waits_to_be_asked(entry) {
                    <div class="offer">
                        <p>{"In a cluster this large, updates, losses and advice wait until you ask."}</p>
                        <Button disabled={*asks_for_all} does={Callback::from(move |()| asks_for_all.set(true))}>
                            {"Work them out"}
                        </Button>
                    </div>
                }
                {rules}
                {outlook(entry)}
                if let Some(explanation) = explanation {
                    {why_there(explanation, *replica, entry.replicas, onpick, window)}
                }
            </More>
        </>
    }
}

/// The `picked` replica shows in its field at once, while `explanation` is still about the last.
fn why_there(
    explanation: &ReplicaExplanation,
    picked: Option<usize>,
    replicas: usize,
    onpick: Callback<usize>,
    window: UseStateHandle<Window>,
) -> Html {
    let ReplicaExplanation { replica, summary, table } = explanation;
    let value = picked.unwrap_or(*replica).min(replicas);
    html! {
        <Section title="Why there, and not elsewhere?">
            if replicas > 1 {
                <div class="row">
                    <Captioned title="Replica">
                        <Position label="Replica to explain" {value} last={replicas} {onpick} />
                    </Captioned>
                </div>
            }
            <p class="sum">{prose(summary)}</p>
            <div class="verdicts"><TableView label="Nodes and rules" table={table.clone()} {window} /></div>
        </Section>
    }
}

/// Why pods find no node, with the event that `kubectl describe pod` would show.
fn stops(entry: &Scheduling) -> Html {
    html! {
        for PendingReason { reason, event } in scheduling::stops(entry) {
            <div class="stop">
                <p>{prose(reason)}</p>
                if let Some(event) = event {
                    <p class="note">{"Kubernetes says: "}<code>{event}</code></p>
                }
            </div>
        }
    }
}

/// What a loss or an update would do.
fn outlook(entry: &Scheduling) -> Html {
    let Scheduling { placement: Some(placement), .. } = entry else { return nothing() };
    let losses = scheduling::losses(entry, placement);
    let note = scheduling::loss_note(entry).map(|note| html! { <p class="note">{note}</p> });
    html! {
        <>
            if losses.rows.is_empty() {
                {note}
            } else {
                <Section title="Would it survive a loss?">
                    <div class="losses"><TableView label="Losses" table={losses} /></div>
                    {note}
                </Section>
            }
            if let Some(update) = scheduling::update_note(entry) {
                <Section title="Would it update?"><p>{prose(&update)}</p></Section>
            }
        </>
    }
}
