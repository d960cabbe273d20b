//! All workloads at once, with those in trouble first.

use std::rc::Rc;

use allocsim::workbench::features::scheduling::overview;
use allocsim_model::{Simulated, View};
use yew::prelude::*;

use super::advice::{AddNodes, FixUpdate, nodes_to_add};
use super::picture::ClusterPicture;
use super::sample_nodes::SampleNodesOffer;
use super::use_cluster;
use super::workload_table::{WorkloadTable, rows};
use crate::widgets::headline;

#[derive(Properties, PartialEq)]
pub struct OverviewProps {
    pub answer: Rc<Simulated>,
}

#[component]
pub fn Overview(OverviewProps { answer }: &OverviewProps) -> Html {
    let section = &answer.report.scheduling;
    let has_nodes = answer.has_placement();
    let cluster = use_cluster(None, has_nodes);

    let listed = View::Placement.entries(&answer.report);
    let mut entries: Vec<_> = listed.iter().filter_map(|entry| Some(&section[entry.index?])).collect();
    overview::sort(&mut entries, |entry| entry);
    let headlined = overview::only_one_in_trouble(&entries).map(|entry| Rc::new(entry.clone()));

    let picture = html! {
        if has_nodes {
            <ClusterPicture {answer} cluster={cluster.clone()} />
        } else {
            <SampleNodesOffer {answer} />
        }
    };
    let table = html! { <WorkloadTable title="Workloads, with trouble first" rows={rows(&entries)} /> };
    html! {
        <>
            {headline(overview::headline(&entries))}
            if let Some(entry) = &headlined {
                <div class="row"><AddNodes copies={nodes_to_add(entry)} {cluster} /><FixUpdate {entry} /></div>
            } else if let Some(copies) = overview::nodes_to_add(&entries) {
                <div class="row"><AddNodes copies={copies.to_vec()} {cluster} /></div>
            }
            if entries.len() > overview::MANY {
                {table}{picture}
            } else {
                {picture}{table}
            }
        </>
    }
}
