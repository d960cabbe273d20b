//! Which cluster serves a request.

mod clusters;
mod histogram;
mod order;
mod trace;

use allocsim::agones::Routing;
use allocsim::workbench::features::routing::caveat;
use yew::prelude::*;

use crate::ui::Ui;
use crate::widgets::chart::cluster_name;
use crate::widgets::{lead, more, paragraph, when};

pub fn view(ui: &Ui, routing: &Routing, index: usize) -> Vec<Html> {
    let has_tries = !routing.losses.is_empty();
    vec![
        lead(with_swatches(ui, routing, &routing.summary)),
        paragraph("warning", &routing.waiting.summary().unwrap_or_default()),
        caveat(routing).map(|caveat| paragraph("warning", &caveat)).unwrap_or_default(),
        when(!routing.tiers.is_empty(), || order::tiers(ui, routing)),
        clusters::controls(ui, routing, index),
        when(has_tries, || {
            more(ui, &|| {
                vec![order::heat_map(ui, routing), histogram::figure(ui, routing), trace::section(ui, routing)]
            })
        }),
    ]
}

/// A sentence in which each cluster's name has its colour beside it.
pub fn with_swatches(ui: &Ui, routing: &Routing, sentence: &str) -> Html {
    let word = |word: &str| {
        let name = word.trim_end_matches([' ', ',', ';', '.']);
        let is_cluster = !name.is_empty() && routing.clusters.get(name).is_some();
        if is_cluster { Html::from_iter([cluster_name(ui, name), word[name.len()..].into()]) } else { word.into() }
    };
    sentence.split_inclusive(' ').map(word).collect()
}
