//! Which servers are marked on scale-down.

use std::rc::Rc;

use allocsim::agones::Overflow;
use allocsim::workbench::features::grid::Role;
use allocsim::workbench::features::overflow::{Focus, Members};
use allocsim::workbench::features::{Detail, Sample};
use allocsim::workbench::{Change, Edit, Target};
use allocsim::{Map, Report};
use yew::prelude::*;

use crate::state::Action;
use crate::ui::{Ui, what_if};
use crate::widgets::controls::slider;
use crate::widgets::grid::{Legend, grids};
use crate::widgets::{div, element, lead, more, offer, paragraph, section, source_link, table, text};

const LEGEND: Legend = Legend {
    roles: &[
        (Role::ToMark, "to be marked"),
        (Role::Matching, "already matching"),
        (Role::Allocated, "left alone"),
        (Role::Ready, "Ready"),
        (Role::Other, "in another state"),
    ],
    number_prefix: "",
    on_tile: Action::Focus,
};

pub fn view(ui: &Ui, overflow: &Overflow, report: &Report) -> Vec<Html> {
    let totals = report.totals.iter().find(|totals| {
        (&totals.kind, &totals.namespace, &totals.name) == (&overflow.kind, &overflow.namespace, &overflow.name)
    });
    let servers = totals.map_or(0, |totals| totals.servers);
    let mut parts = vec![lead(overflow.summary.as_str().into())];
    if servers == 0 {
        let add = Edit::Add(Sample::Servers(Target::new(&overflow.kind, &overflow.namespace, &overflow.name)));
        parts.push(offer(
            ui,
            "Paste `kubectl get gameserver -o yaml` too, or try it on some made-up servers.",
            "Add sample servers",
            Action::Edit(add),
        ));
        return parts;
    }
    let scaled = overflow.scaled.clone();
    let scale = Rc::new(move |typed: &str| Some(what_if(Change::number(&["replicas", &scaled], typed))));
    let range = (0, servers.max(10) as i64, i32::MAX.into());
    parts.push(div(
        "row scale wide-numbers",
        vec![slider(
            ui,
            "Replicas",
            &format!("Replicas of {}", overflow.scaled),
            overflow.scaled_replicas as i64,
            range,
            scale,
        )],
    ));
    parts.push(text("p", "sum", &overflow.sum));
    parts.extend(
        overflow
            .candidates
            .iter()
            .take(10)
            .map(|shift| paragraph(if shift.after == shift.before { "note" } else { "warning" }, &shift.summary())),
    );
    if let Some(Detail::Overflow(detail)) = ui.detail() {
        parts.push(members(ui, overflow, detail));
    }
    parts
}

fn members(ui: &Ui, overflow: &Overflow, detail: &Members) -> Html {
    let focus = detail.focus.as_ref();
    let picture = grids(
        ui,
        "overflow",
        "Servers on their nodes",
        std::slice::from_ref(&detail.grid),
        focus.map(|focus| focus.name.as_str()),
        &LEGEND,
    );
    let details = || {
        let order = section(
            "Order of marking",
            vec![
                paragraph("note", &format!("{}.", overflow.order)),
                table::windowed(ui, "Members", &detail.table, true),
            ],
        );
        focus.map(|focus| before_and_after(ui, focus)).into_iter().chain([order]).collect()
    };
    Html::from_iter([picture, more(ui, &details)])
}

fn before_and_after(ui: &Ui, focus: &Focus) -> Html {
    let pairs = |title: &str, pairs: &Map<String>, earlier: &Map<String>| {
        let line = |(key, value): (&str, &String)| {
            text(if earlier.get(key) == Some(value) { "div" } else { "ins" }, "pair", &format!("{key}: {value}"))
        };
        let heading = (!pairs.is_empty()).then(|| text("div", "note", title));
        heading.into_iter().chain(pairs.iter().map(line)).collect::<Html>()
    };
    let side = |title: &str, metadata: &allocsim::agones::Metadata| {
        let (labels, annotations) = (
            pairs("labels", &metadata.labels, &focus.before.labels),
            pairs("annotations", &metadata.annotations, &focus.before.annotations),
        );
        element("div", "card", vec![text("h3", "", title), labels, annotations])
    };
    section(
        "One server, before and after",
        vec![
            element("p", "", vec![source_link(ui, Some(&focus.location), focus.summary.as_str().into())]),
            div("columns", vec![side("Before", &focus.before), side("After", &focus.after)]),
        ],
    )
}
