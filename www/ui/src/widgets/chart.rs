//! Marks and frames for charts. Sizes are SVG attributes in percent: the content security policy allows no `style`.

use allocsim::workbench::Table;
use allocsim::workbench::words;
use yew::prelude::*;

use super::controls::{labelled_button, labelled_toggle};
use super::{div, element, table, text};
use crate::state::{Action, Effect};
use crate::ui::Ui;

/// A share as an SVG length.
pub fn length(share: f64) -> String {
    words::precise_percent(share.clamp(0.0, 1.0))
}

/// The hatchings that tell clusters apart once the colours run out, and the one for "unserved".
pub fn patterns() -> Html {
    let hatch = |(index, angle): (usize, i32)| {
        html! {
            <pattern id={format!("hatch{}", index + 1)} width="5" height="5" patternUnits="userSpaceOnUse" patternTransform={format!("rotate({angle})")}>
                <rect class="hatch" width="1.5" height="5" />
            </pattern>
        }
    };
    html! { <svg class="defs" aria-hidden="true"><defs>{Html::from_iter([45, -45, 90].into_iter().enumerate().map(hatch))}</defs></svg> }
}

pub fn rect(class: &str, start: f64, width: f64, pattern: Option<usize>) -> Html {
    let fill = pattern.map(|pattern| format!("url(#hatch{pattern})"));
    html! { <rect class={class.to_owned()} x={length(start)} width={length(width)} height="100%" {fill} /> }
}

/// A stretch in a cluster's colour and pattern, or without a cluster the grey hatching of "unserved".
pub fn stretch(ui: &Ui, cluster: Option<&str>, start: f64, width: f64) -> Html {
    let (colour, pattern) = cluster.map_or(("unserved".to_owned(), 1), |name| ui.state.palette.look(name));
    let hatching = (pattern > 0).then(|| rect("", start, width, Some(pattern)));
    [rect(&format!("mark {colour}"), start, width, None)].into_iter().chain(hatching).collect()
}

/// A picture that adds nothing to the text beside it.
pub fn svg(class: &str, marks: Vec<Html>) -> Html {
    html! { <svg class={class.to_owned()} aria-hidden="true">{Html::from_iter(marks)}</svg> }
}

pub fn swatch(ui: &Ui, cluster: Option<&str>) -> Html {
    svg("swatch", vec![stretch(ui, cluster, 0.0, 1.0)])
}

pub fn cluster_name(ui: &Ui, name: &str) -> Html {
    element("span", "cluster", vec![swatch(ui, Some(name)), words::name(name).into()])
}

/// A chart with its title, which can be read as a table and saved as SVG.
pub fn figure(
    ui: &Ui,
    id: &'static str,
    title: &str,
    chart: &dyn Fn() -> Vec<Html>,
    as_table: &dyn Fn() -> Table,
) -> Html {
    let is_table = ui.state.as_tables.contains(&id);
    let switch =
        labelled_toggle(ui, "quiet", "Table".into(), &format!("Table of: {title}"), is_table, Action::ShowTable(id));
    let save = super::when(!is_table, || {
        labelled_button(ui, "quiet", "SVG", &format!("SVG of: {title}"), Action::Effect(Effect::DownloadChart(id)))
    });
    let body = if is_table {
        table::table(ui, title, &as_table())
    } else {
        html! { <div class="chart" data-chart={id}>{Html::from_iter(chart())}</div> }
    };
    element("section", "", vec![div("heading", vec![text("h2", "", title), save, switch]), body])
}
