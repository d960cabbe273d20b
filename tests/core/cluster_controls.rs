//! The picture of the cluster, and what its controls write.

use allocsim::workbench::Edit;
use allocsim::workbench::features::SampleObjects;
use allocsim::workbench::features::scheduling::{NodeControl, PlacementPicture, SampleNodes};

use crate::clusters::*;
use crate::support::*;

fn picture(text: &str) -> PlacementPicture {
    cluster_detail(text, Some(0), None).unwrap().picture
}

fn lost(text: &str) -> String {
    let nodes = picture(text).zones.into_iter().flat_map(|zone| zone.nodes);
    Vec::from_iter(nodes.filter(|node| node.is_lost).map(|node| node.name)).join(" ")
}

#[test]
fn zones_and_nodes_go_down_and_come_back() {
    let start = nodes("a1 a2 b1 c1", 4) + &web(3, "");
    let zone = |name: &str, is_lost| NodeControl::Zone { name: name.to_owned(), is_lost };
    let node = |name: &str, is_lost| NodeControl::Node { name: name.to_owned(), is_lost };
    let mut text = start.clone();
    for (control, expected) in [
        (zone("a", true), "a1 a2"),
        (zone("b", true), "a1 a2 b1"),
        (node("a1", false), "a2 b1"),
        (node("c1", true), "a2 b1 c1"),
        (zone("a", false), "b1 c1"),
        (zone("b", false), "c1"),
        (node("c1", false), ""),
    ] {
        text = apply(&text, Edit::Nodes(control));
        assert_eq!(lost(&text), expected, "{text}");
    }
    assert_eq!(text, start);
}

#[test]
fn the_advised_nodes_are_added_once_and_on_top_of_earlier_ones() {
    let mut text = node("a1", 2) + &web(4, "");
    for (replicas, added) in [("replicas: 4", 1), ("replicas: 9", 4)] {
        text = text.replace("replicas: 4", replicas);
        let copies = placement(&text).nodes_to_add.unwrap();
        text = apply(&text, Edit::Nodes(NodeControl::Add { copies, earlier: picture(&text).added }));
        assert_eq!((placement(&text).pending, picture(&text).added), (0, added));
    }
}

#[test]
fn the_picture_holds_every_replica_and_marks_those_that_moved() {
    let picture = picture(&(nodes("a1 b1", 2) + &web(3, &spread(ZONE, "nodeTaintsPolicy: Honor")) + &losing_zone("a")));
    let [down, up] = [0, 1].map(|zone| &picture.zones[zone]);
    assert!(down.is_lost && down.nodes[0].stacks.is_empty() && !up.is_lost);
    let cpu = &up.nodes[0].usage[0];
    assert_eq!((&*cpu.text, cpu.is_exhausted, up.nodes[0].stacks[0].count), ("2 of 2", true, 2));
    assert!(picture.pending[0].count == 1 && picture.pending[0].replicas[0].is_displaced);
}

#[test]
fn a_large_picture_has_tiles_and_keeps_the_nodes_of_the_workload() {
    let many: String = (0..900).map(|at| node(&format!("{}{at}", ["a", "b"][at % 2]), 4)).collect();
    let picture = picture(&(many + &web(10, "")));
    let tiles = || picture.zones.iter().flat_map(|zone| &zone.nodes);
    assert_eq!((picture.has_cards, tiles().count(), picture.zones[0].more_nodes), (false, 600, 150));
    assert_eq!(tiles().flat_map(|node| &node.stacks).map(|stack| stack.count).sum::<usize>(), 10);
}

#[test]
fn sample_nodes_have_the_chosen_number_size_and_zones() {
    let sample = SampleObjects::Nodes(SampleNodes { count: 5, zones: 2, cpus: 3, memory: 8 });
    let text = apply(&web(20, ""), Edit::Add(sample));
    assert_eq!(Vec::from_iter(picture(&text).zones.iter().map(|zone| zone.nodes.len())), [3, 2]);
    assert_eq!(placement(&text).schedulable, 15);
}

#[test]
fn sample_nodes_beside_real_ones_are_pointed_out() {
    let text =
        apply(&web(1, ""), Edit::Add(SampleObjects::Nodes(SampleNodes { count: 2, zones: 1, cpus: 3, memory: 8 })));
    assert_findings(&text, &[]);
    let findings = allocsim::analyze(&(text + &node("own", 4))).diagnostics;
    assert_eq!(findings[0].message, "The answers count 2 sample Nodes beside your own.");
}

#[test]
fn resetting_the_added_nodes_takes_their_names_out_of_the_lost_ones() {
    let start = node("a1", 2) + &web(4, "");
    let text =
        apply(&start, Edit::Nodes(NodeControl::Add { copies: placement(&start).nodes_to_add.unwrap(), earlier: 0 }));
    let name = placement(&text).nodes.into_iter().map(|node| node.name).find(|name| name != "a1").unwrap();
    let text = apply(&text, Edit::Nodes(NodeControl::Node { name, is_lost: true }));
    assert_eq!(apply(&text, Edit::WhatIf(vec![allocsim::workbench::Change::remove(&["nodes", "add"])])), start);
}
