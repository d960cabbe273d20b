//! Sampled orders from the real iterator, beside the exact shares.

use std::rc::Rc;

use allocsim::agones::Routing;
use allocsim::workbench::{Cell, Row, Table};
use allocsim::workbench::{Change, words};
use yew::prelude::*;

use crate::state::{Action, Effect};
use crate::ui::{Ui, what_if};
use crate::widgets::chart::{self, cluster_name, length, stretch, svg, swatch};
use crate::widgets::controls::{Kind, button, captioned, field, select};
use crate::widgets::{div, element, source_link, text};

struct Bar<'r> {
    /// None for the requests that go unserved.
    cluster: Option<&'r str>,
    exact: f64,
    count: usize,
}

pub fn figure(ui: &Ui, routing: &Routing) -> Html {
    let position = ui.state.cursor.step.filter(|&place| place <= routing.losses.len());
    let trials = routing.sample.trials;
    let sampled = |bar: &Bar| bar.count as f64 / trials.max(1) as f64;
    let mut bars = Vec::new();
    for (name, odds) in routing.order.iter().filter_map(|name| Some((name, routing.clusters.get(name)?))) {
        let (exact, count) = position.map_or((odds.served, odds.sampled_served), |place| {
            (odds.position[place - 1], odds.sampled_position[place - 1])
        });
        bars.push(Bar { cluster: Some(name), exact, count });
    }
    if position.is_none() && routing.unserved > 0.0 {
        bars.push(Bar { cluster: None, exact: routing.unserved, count: routing.sample.unserved });
    }
    let scale = bars.iter().map(|bar| bar.exact.max(sampled(bar))).fold(1e-9, f64::max) * 1.02;

    let draw = || {
        let row = |bar: &Bar| {
            let name = match bar.cluster {
                Some(name) => source_link(ui, super::clusters::location(routing, name), cluster_name(ui, name)),
                None => element("span", "cluster", vec![swatch(ui, None), "unserved".into()]),
            };
            let x = length(bar.exact / scale);
            let marks = vec![
                html! { <svg y="4" height="16">{stretch(ui, bar.cluster, 0.0, sampled(bar) / scale)}</svg> },
                html! { <line class="exact" x1={x.clone()} x2={x} y2="100%" /> },
            ];
            Html::from_iter([
                name,
                svg("track", marks),
                text("strong", "number", &words::percent(bar.exact)),
                text("span", "number note", &words::percent(sampled(bar))),
            ])
        };
        let key = text("span", "note", &format!("Bars: {}. Lines: exact.", words::count(trials, "sampled order")));
        let heading = Html::from_iter([
            text("span", "", ""),
            key,
            text("span", "number note", "exact"),
            text("span", "number note", "sampled"),
        ]);
        vec![div("histogram", [heading].into_iter().chain(bars.iter().map(row)).collect())]
    };
    let as_table = || {
        let row = |bar: &Bar| {
            Row::new(vec![
                bar.cluster.map_or(Cell::text("unserved"), Cell::cluster),
                Cell::percent(bar.exact),
                Cell::percent(sampled(bar)),
                Cell::number(words::number(bar.count)),
            ])
        };
        Table::new(["Cluster", "Exact", "Sampled", "Orders"], bars.iter().map(row).collect())
    };
    Html::from_iter([
        chart::figure(ui, "histogram", "Weighted picks", &draw, &as_table),
        controls(ui, routing, position),
    ])
}

fn controls(ui: &Ui, routing: &Routing, position: Option<usize>) -> Html {
    let places = (1..=routing.losses.len())
        .map(|place| (format!("Who is tried {}", words::ordinal(place)), Action::Step(Some(place))));
    let number = |caption: &str, key: &'static str, kind, value: String| {
        captioned(
            caption,
            vec![field(ui, kind, caption, &value, Rc::new(move |typed| Some(what_if(Change::number(&[key], typed)))))],
        )
    };
    let controls = vec![
        select(
            ui,
            "What to count",
            position.unwrap_or(0),
            [("Who serves".to_owned(), Action::Step(None))].into_iter().chain(places).collect(),
        ),
        number("Trials", "trials", Kind::Number(1, i64::MAX), routing.sample.trials.to_string()),
        number("Seed", "seed", Kind::Number(0, i64::MAX), routing.sample.seed.to_string()),
        button(ui, "", "Re-roll", Action::Effect(Effect::Reroll)),
    ];
    div("row wide-numbers", controls)
}
