//! The buttons that do what a headline advises.

use std::rc::Rc;

use allocsim::scheduling::{NodeCopies, Scheduling, UpdateFix};
use allocsim::workbench::Edit;
use allocsim::workbench::features::scheduling::{self, ClusterDetail, NodeControl, WorkloadControl};
use yew::prelude::*;

use crate::views::workload::{WorkloadProps, edit};
use crate::widgets::{Button, Select, SelectOption, nothing, prose};

#[derive(Properties, PartialEq)]
pub struct AddNodesProps {
    pub copies: Option<Vec<NodeCopies>>,
    pub cluster: Option<Rc<ClusterDetail>>,
}

#[component]
pub fn AddNodes(AddNodesProps { copies, cluster }: &AddNodesProps) -> Html {
    let (Some(copies), Some(cluster)) = (copies.as_ref().filter(|copies| !copies.is_empty()), cluster) else {
        return nothing();
    };
    let add = Edit::Nodes(NodeControl::Add { copies: copies.clone(), earlier: cluster.picture.added });
    let pasted =
        cluster.picture.zones.iter().flat_map(|zone| &zone.nodes).filter(|node| !node.is_added && !node.is_lost);
    let choice = |name: &String| SelectOption::new(name, false, Edit::Nodes(NodeControl::AskAbout(name.clone())));
    let choices: Vec<SelectOption> = pasted.map(|node| choice(&node.name)).collect();
    html! {
        <>
            <span class="captioned advice">
                if copies.iter().any(|copies| copies.count > 0) {
                    <Button class="primary" does={add}>{format!("Add {}", scheduling::more_nodes(copies))}</Button>
                }
                if choices.len() > 1 {
                    <Select label="Ask about copies of another node" placeholder="Like another…" {choices} />
                }
            </span>
            if let Some(each) = scheduling::copies(copies) {
                <p class="note copies">{prose(&each)}</p>
            }
        </>
    }
}

pub fn nodes_to_add(entry: &Scheduling) -> Option<Vec<NodeCopies>> {
    entry.placement.as_ref()?.nodes_to_add.clone()
}

#[component]
pub fn FixUpdate(WorkloadProps { entry }: &WorkloadProps) -> Html {
    let Some(fix) = entry.update.as_ref().and_then(|update| update.fix) else { return nothing() };
    let label = match fix {
        UpdateFix::MaxUnavailable => "Set maxUnavailable: 1",
        UpdateFix::Recreate => "Use Recreate",
        // That is done to the cluster, and not to a manifest.
        _ => return nothing(),
    };
    html! { <Button class="primary" does={edit(entry, WorkloadControl::Strategy(fix))}>{label}</Button> }
}
