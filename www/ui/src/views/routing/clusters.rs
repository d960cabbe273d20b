//! The controls beside each cluster. Weight and priority edit its policy; outages edit the Scenario.

use std::rc::Rc;

use allocsim::Location;
use allocsim::agones::{ClusterOdds, Failure, PolicyRef, Routing};
use allocsim::workbench::features::Sample;
use allocsim::workbench::{Change, Edit, Target, words};
use itertools::Itertools;
use yew::prelude::*;

use crate::state::Action;
use crate::ui::{Ui, what_if};
use crate::widgets::chart::cluster_name;
use crate::widgets::controls::{
    Kind, OnText, button, captioned, field, labelled_button, labelled_toggle, select, slider,
};
use crate::widgets::{div, section, source_link, text, when};

fn policies<'r>(routing: &'r Routing, cluster: &str) -> Vec<(i32, &'r PolicyRef)> {
    let members = routing
        .tiers
        .iter()
        .filter_map(|tier| Some((tier.priority, tier.members.iter().find(|member| member.cluster == cluster)?)));
    members.flat_map(|(priority, member)| member.policies.iter().map(move |policy| (priority, policy))).collect()
}

pub fn location<'r>(routing: &'r Routing, cluster: &str) -> Option<&'r Location> {
    policies(routing, cluster).first().map(|(_, policy)| &policy.location)
}

pub fn controls(ui: &Ui, routing: &Routing, index: usize) -> Html {
    // By line, so that no row moves under the pointer when a priority changes.
    let rows = routing
        .clusters
        .iter()
        .map(|(name, odds)| (location(routing, name).map(|place| place.line), row(ui, routing, name, odds)));
    let rows = rows.sorted_by_key(|(line, _)| *line).map(|(_, row)| row);
    let add = when(!ui.state.settings.read_only, || {
        button(ui, "quiet", "+ Add a policy", Action::Edit(Edit::Add(Sample::Policy(index))))
    });
    section("Clusters", vec![div("cluster-rows", rows.collect()), add])
}

fn row(ui: &Ui, routing: &Routing, name: &str, odds: &ClusterOdds) -> Html {
    let identity = vec![
        source_link(ui, location(routing, name), cluster_name(ui, name)),
        text("span", "share", &words::percent(odds.served)),
    ];
    let policies = policies(routing, name);
    let named = policies.len() > 1;
    let by_line = policies.into_iter().sorted_by_key(|(_, policy)| policy.location.line);
    let policies = by_line.map(|(priority, each)| policy(ui, routing, priority, each, named));
    let (class, parts) = (
        format!("cluster-row {}", ui.state.palette.look(name).0),
        vec![div("identity", identity), div("policies", policies.collect()), outage(ui, name, odds)],
    );
    // The key keeps a row's controls with its cluster when another is added or removed.
    html! { <div key={name} {class}>{Html::from_iter(parts)}</div> }
}

fn policy(ui: &Ui, routing: &Routing, priority: i32, policy: &PolicyRef, named: bool) -> Html {
    let name = &policy.name;
    let target = Target::new("GameServerAllocationPolicy", &routing.namespace, &policy.name);
    let set = |key: &'static str| -> OnText {
        let target = target.clone();
        Rc::new(move |typed| Some(Action::Edit(Edit::Set(target.clone(), vec![Change::number(&["spec", key], typed)]))))
    };
    // The slider's end moves in steps, and only when the weight outgrows it.
    let reach = (2..18).map(|power| 10_i64.pow(power)).find(|&reach| reach >= policy.weight.0).unwrap_or(i64::MAX);
    let controls = vec![
        when(named, || source_link(ui, Some(&policy.location), text("span", "note", name))),
        slider(ui, "Weight", &format!("Weight of {name}"), policy.weight.0, (0, reach, i64::MAX), set("weight")),
        captioned(
            "Priority",
            vec![field(
                ui,
                Kind::Number(0, i32::MAX.into()),
                &format!("Priority of {name}"),
                &priority.to_string(),
                set("priority"),
            )],
        ),
        labelled_button(
            ui,
            "icon remove",
            "×",
            &format!("Remove the policy {name}"),
            Action::Edit(Edit::Remove(target.clone())),
        ),
    ];
    div("policy", controls)
}

fn outage(ui: &Ui, name: &str, odds: &ClusterOdds) -> Html {
    let shown = words::name(name);
    let failing = odds.availability < 1.0;
    let availability = ["clusters", name, "availability"];
    let flip = what_if(Change::set(&availability, &u8::from(failing)));
    let switch = labelled_toggle(ui, "switch", "Outage".into(), &format!("Outage in {shown}"), failing, flip);
    let details = || {
        let cluster = name.to_owned();
        let set = move |typed: &str| {
            let percent: u32 = typed.parse().ok()?;
            Some(what_if(Change::set(&["clusters", &cluster, "availability"], &(f64::from(percent) / 100.0))))
        };
        let percent = (odds.availability * 100.0).round() as i64;
        let failure = |failure: &Failure| {
            let wait = if failure.seconds() > 0.0 { words::seconds(failure.seconds()) } else { "no wait".to_owned() };
            (
                format!("{} ({wait})", failure.as_str()),
                what_if(Change::set(&["clusters", name, "failure"], failure.as_str())),
            )
        };
        let mode = select(
            ui,
            &format!("How {shown} fails"),
            odds.failure as usize,
            Failure::ALL.iter().map(failure).collect(),
        );
        div(
            "outage",
            vec![
                slider(
                    ui,
                    "Available %",
                    &format!("Availability of {shown} in percent"),
                    percent,
                    (0, 99, 99),
                    Rc::new(set),
                ),
                captioned("Fails as", vec![mode]),
            ],
        )
    };
    Html::from_iter([switch, when(failing, details)])
}
