//! The plan in one table: a group of rows for each case, and a last one for the room that copes with them all.

use allocsim::timeline::{ClusterUse, Plan, PlanCase, PlannedRoom, PlannedSize};
use allocsim::workbench::features::timeline::{ONLY_CLUSTER, money, plan};
use allocsim::workbench::words;
use itertools::Itertools;
use yew::prelude::*;

use crate::widgets::{ClusterName, Scroller, SourceLink, prose};

/// With more, a lost cluster gets only its heading. The exports have every row.
const CLUSTERS_IN_DETAIL: usize = 6;

pub fn sheet(plan: &Plan) -> Html {
    let [cluster, fleet, numbers @ ..] = plan::SIZE_COLUMNS;
    let uses = plan::use_columns(plan);
    let width = (plan::SIZE_COLUMNS.len() + uses.len()).to_string();
    let group = |heading: Html, rows: Vec<Html>| {
        html! { <tbody><tr class="case"><th scope="rowgroup" colspan={width.clone()}>{heading}</th></tr>{rows}</tbody> }
    };
    let case = |case: &PlanCase| {
        let rows = case.clusters.iter().flat_map(|own| cluster_rows(plan, case, own));
        let is_shown = case.lost.is_none() || case.clusters.len() <= CLUSTERS_IN_DETAIL;
        group(heading(case), if is_shown { rows.collect() } else { Vec::new() })
    };
    let room = html! { <strong>{"The room to have: capacity"}{(uses.len() > 1).then_some(" and pool max")}</strong> };
    html! {
        <Scroller label="The plan">
            <table class="cards plan-sheet">
                <thead><tr>
                    <th>{cluster}</th><th>{fleet}</th>
                    for title in numbers.iter().chain(uses) {
                        <th class="number">{*title}</th>
                    }
                </tr></thead>
                {for plan.cases.iter().map(case)}
                {group(room, plan.room.iter().map(|room| room_row(plan, room)).collect())}
            </table>
        </Scroller>
    }
}

fn heading(case: &PlanCase) -> Html {
    let [served, at_home, wait] = plan::service(case);
    html! {
        <>
            <strong>{plan::case_name(case)}</strong>
            <span class={if case.holds { "pass" } else { "fail" }}>
                {format!("{} {served} served", if case.holds { "✓" } else { "✗" })}
            </span>
            if case.clusters.len() > 1 {
                <span>{format!("{at_home} at home")}</span>
            }
            <span>{format!("99% wait {wait} at most")}</span>
            if let Some(cost) = case.cost() {
                <span>{format!("costs {}", money(cost))}</span>
            }
            if let Some(cause) = &case.cause {
                <span class="cause">{prose(&format!("{}.", words::capitalised(cause)))}</span>
            }
        </>
    }
}

/// Its own numbers stand in its first row.
fn cluster_rows(plan: &Plan, case: &PlanCase, own: &ClusterUse) -> Vec<Html> {
    let sizes = plan.sizes.iter().filter(|size| case.lost.is_none() && size.cluster == own.cluster);
    let mut numbers = plan::use_of(own);
    let rows = sizes.map(Some).pad_using(1, |_| None);
    rows.map(|size| row(plan, &own.cluster, size, std::mem::take(&mut numbers), plan::use_columns(plan), false))
        .collect()
}

fn room_row(plan: &Plan, room: &PlannedRoom) -> Html {
    let numbers = [words::number(room.capacity), plan::pool_sizes(room), String::new(), String::new()];
    let labels = &["Capacity", "Pool max", "", ""][..plan::use_columns(plan).len()];
    row(plan, &room.cluster, None, numbers, labels, room.is_changed)
}

fn row(
    plan: &Plan,
    cluster: &Option<String>,
    size: Option<&PlannedSize>,
    numbers: [String; 4],
    labels: &[&'static str],
    are_changed: bool,
) -> Html {
    let cell = |label: &'static str, text: String, is_changed: bool| {
        html! {
            <td class={classes!("number", is_changed.then_some("strong"))} data-label={label}>
                <span>{(!text.is_empty()).then_some(text)}</span>
            </td>
        }
    };
    let [_, fleet, size_labels @ ..] = plan::SIZE_COLUMNS;
    html! {
        <tr>
            <td>
                if let Some(name) = cluster { <ClusterName name={name.clone()} /> } else { {ONLY_CLUSTER} }
            </td>
            <td data-label={fleet}>
                <span>
                    if let Some(size) = size {
                        <SourceLink to={size.location.clone()}>{plan::fleet_name(plan, size)}</SourceLink>
                    }
                </span>
            </td>
            for (label, text) in size_labels.into_iter().zip(size.map(plan::numbers_of).unwrap_or_default()) {
                {cell(label, text, size.is_some_and(|size| size.is_changed))}
            }
            for (label, text) in labels.iter().zip(numbers) {
                {cell(label, text, are_changed)}
            }
        </tr>
    }
}
