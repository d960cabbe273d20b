//! The whole cluster: zones, nodes, how full each is, and whose replicas are where.

use std::rc::Rc;

use allocsim::workbench::features::scheduling::{
    ClusterDetail, NodeControl, NodePicture, ONE_OF_MANY, PlacementPicture, ResourceUsage, Zone,
};
use allocsim::workbench::{Edit, Ordered, Titled, words};
use allocsim_model::{Action, Simulated};
use itertools::Itertools;
use yew::prelude::*;

use super::replicas::{StackPainter, WorkloadName, look};
use crate::context::use_palette;
use crate::widgets::marks::{length, rect};
use crate::widgets::{Button, Figure};

const LEGEND: usize = 12;

#[derive(Properties, PartialEq)]
pub struct ClusterPictureProps {
    pub answer: Rc<Simulated>,
    pub cluster: Option<Rc<ClusterDetail>>,
    /// Gets the number of a replica of the workload in view.
    #[prop_or_default]
    pub onpick: Callback<usize>,
}

#[component]
pub fn ClusterPicture(ClusterPictureProps { answer, cluster, onpick }: &ClusterPictureProps) -> Html {
    let palette = use_palette();
    let Some(cluster) = cluster else { return html! { <p class="note drawing">{"Drawing the cluster…"}</p> } };
    let picture = &cluster.picture;
    let explained = cluster.explanation.as_ref().map(|explanation| explanation.replica);
    let painter =
        StackPainter { section: &answer.report.scheduling, palette: &palette, focus: cluster.index, explained, onpick };
    let table = {
        let cluster = cluster.clone();
        move |()| cluster.picture.table()
    };
    let pending = picture.pending.iter().map(|stack| stack.count).fold(picture.more_pending, usize::saturating_add);
    let more_pending = (picture.more_pending > 0).then(|| format!("+{}", words::number(picture.more_pending)));
    html! {
        <Figure id="placement" title="The cluster" {table}>
            {legend(picture, &painter)}
            <div class="zones" data-count={picture.zones.len().to_string()}>
                {for picture.zones.iter().map(|each| zone(each, picture.has_cards, &painter))}
            </div>
            if !picture.pending.is_empty() {
                <div class="pending">
                    <h3>{format!("{} Pending", words::number(pending))}</h3>
                    {painter.stacks(&picture.pending, more_pending)}
                </div>
            }
            <p class="note">
                if picture.more_zones > 0 {
                    {format!("Not drawn: {}. ", words::count(picture.more_zones, "more zone"))}
                }
                if !picture.has_cards {
                    {"Each square is a node, filled as far as its fullest resource. "}
                }
                {format!("Click a zone or a node to take it down. {ONE_OF_MANY}")}
            </p>
        </Figure>
    }
}

fn legend(picture: &PlacementPicture, painter: &StackPainter) -> Html {
    let on_nodes = picture.zones.iter().flat_map(|zone| &zone.nodes).flat_map(|node| &node.stacks);
    let stacks = || on_nodes.clone().chain(&picture.pending);
    let drawn =
        stacks().map(|stack| stack.entry).ordered_by_key(|&entry| (Some(entry) != painter.focus, entry)).dedup();
    html! {
        <div class="legend">
            for entry in drawn.filter_map(|entry| painter.section.get(entry)).take(LEGEND) {
                <Button class="link" does={Action::SelectEntry(entry.title())}>
                    <WorkloadName name={entry.full_name()} title={entry.title()} />
                </Button>
            }
            if stacks().flat_map(|stack| &stack.replicas).any(|mark| mark.is_displaced) {
                <span class="workload"><span class="dot other displaced" />{"from a lost node"}</span>
            }
        </div>
    }
}

fn toggle_label(is_lost: bool, what: &str, name: &str) -> String {
    format!("{} {what} {name}", if is_lost { "Bring back" } else { "Take down" })
}

fn zone(zone: &Zone, has_cards: bool, painter: &StackPainter) -> Html {
    let nodes = words::count(zone.nodes.len() + zone.more_nodes, "node");
    let draw = if has_cards { node_card } else { node_square };
    html! {
        <div key={zone.name.clone().unwrap_or_default()} class={classes!("zone", zone.is_lost.then_some("lost"))}>
            <div class="zone-name">
                if let Some(name) = &zone.name {
                    <Button label={toggle_label(zone.is_lost, "zone", words::name(name))} repeats=true
                        does={Edit::Nodes(NodeControl::Zone { name: name.clone(), is_lost: !zone.is_lost })}>
                        {words::name(name)}
                    </Button>
                } else {
                    <span>{"No zone"}</span>
                }
                <span class="state">{if zone.is_lost { "lost" } else { &nodes }}</span>
            </div>
            if !has_cards {
                {usage(&zone.usage)}
            }
            <div class={if has_cards { "hosts" } else { "squares" }}>
                {for zone.nodes.iter().map(|node| draw(node, painter))}
            </div>
            if zone.more_nodes > 0 {
                <p class="note">{format!("and {}", words::count(zone.more_nodes, "more node"))}</p>
            }
        </div>
    }
}

pub fn usage(usage: &[ResourceUsage]) -> Html {
    html! {
        <div class="usage">
            for ResourceUsage { label, share, is_exhausted, text } in usage {
                <span>{label}</span>
                <svg class="bar" aria-hidden="true">
                    {rect(classes!("used", is_exhausted.then_some("full")), 0.0, *share)}
                </svg>
                <span class="number">{text}</span>
            }
        </div>
    }
}

fn toggle(node: &NodePicture) -> Edit {
    Edit::Nodes(NodeControl::Node { name: node.name.clone(), is_lost: !node.is_lost })
}

fn state(node: &NodePicture) -> Option<&'static str> {
    if node.is_lost {
        Some("lost")
    } else if node.is_ruled_out {
        Some("ruled out")
    } else {
        node.is_added.then_some("added")
    }
}

fn state_classes(node: &NodePicture) -> Classes {
    classes!(node.is_lost.then_some("lost"), node.is_ruled_out.then_some("ruled-out"))
}

fn node_card(node: &NodePicture, painter: &StackPainter) -> Html {
    let others = (node.other_pods > 0).then(|| words::count(node.other_pods, "other pod"));
    html! {
        <div key={node.name.as_str()} class={classes!("host", state_classes(node))}>
            <div class="host-name">
                <Button label={toggle_label(node.is_lost, "node", &node.name)} repeats=true does={toggle(node)}>
                    {&node.name}
                </Button>
                <span class="state">{state(node)}</span>
            </div>
            if node.usage.is_empty() {
                <p class="note">{"size unknown"}</p>
            } else {
                {usage(&node.usage)}
            }
            {painter.stacks(&node.stacks, others)}
        </div>
    }
}

fn node_square(node: &NodePicture, painter: &StackPainter) -> Html {
    let share = node.usage.iter().map(|usage| usage.share).fold(0.0, f64::max);
    let own = node.stacks.first().and_then(|stack| Some((stack.count, painter.section.get(stack.entry)?)));
    let class = classes!(
        "square",
        state_classes(node),
        own.map(|(_, entry)| classes!("holds", look(painter.palette, &entry.title())))
    );
    let holding = own.map(|(count, _)| format!(", with {}", words::count(count, "replica"))).unwrap_or_default();
    let label = toggle_label(node.is_lost, "node", &node.name) + &holding;
    let text = if node.is_lost { "×".to_owned() } else { own.map(|(count, _)| count.to_string()).unwrap_or_default() };
    html! {
        <Button key={node.name.as_str()} {class} {label} repeats=true does={toggle(node)}>
            <svg aria-hidden="true">
                <rect class="used" y={length(1.0 - share)} width="100%" height={length(share)} />
            </svg>
            <span>{text}</span>
        </Button>
    }
}
