//! The numbers at the cursor, and what each controller last decided.

use allocsim::workbench::Target;
use allocsim::workbench::features::timeline::{self, ClusterMoment, ControllerDecision, Moment, TimelineQuery};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::words::{self, integer};
use allocsim_model::DetailSlot;
use itertools::Itertools;
use yew::prelude::*;

use crate::context::use_detail_in;
use crate::widgets::{Select, SelectOption, SourceLink, nothing, prose};

/// How many get a line of their own under "All clusters".
const CLUSTERS: usize = 12;

#[derive(Properties, PartialEq)]
pub struct AtCursorProps {
    pub fleet: Target,
    pub second: u32,
    pub shows_clock: bool,
}

#[component]
pub fn AtCursor(AtCursorProps { fleet, second, shows_clock }: &AtCursorProps) -> Html {
    let query = TimelineQuery::Moment(fleet.clone(), *second);
    let detail = use_detail_in(DetailSlot::Second, Some(DetailQuery::Timeline(query)));
    let picked = use_state(|| None::<String>);
    let Some(Detail::Timeline(timeline::TimelineDetail::Moment(moment))) = detail.as_deref() else { return nothing() };

    let chosen = moment.clusters.iter().find(|cluster| cluster.name.is_some() && cluster.name == *picked);
    let choice = |name: Option<String>| {
        let text = name.as_deref().map_or("All clusters", words::name).to_owned();
        let (picked, is_chosen) = (picked.setter(), chosen.and_then(|cluster| cluster.name.as_ref()) == name.as_ref());
        SelectOption::new(text, is_chosen, Callback::from(move |()| picked.set(name.clone())))
    };
    let names = moment.clusters.iter().map(|cluster| cluster.name.clone());
    let choices: Vec<SelectOption> = [None].into_iter().chain(names).map(choice).collect();
    let clock = shows_clock.then(|| format!("{:.19} UTC · ", moment.time.replace('T', " "))).unwrap_or_default();
    let rate = words::rate(moment.per_minute);
    let is_whole = chosen.is_none() && moment.clusters.len() > 1;
    html! {
        <div class="moment" role="group" aria-label="At the cursor">
            <div class="moment-title">
                <h2>{format!("At {}", words::duration(moment.second))}</h2>
                <span class="note">{format!("{clock}{rate} requests a minute")}</span>
                if moment.clusters.len() > 1 {
                    <Select label="Cluster to look at" {choices} />
                }
            </div>
            {numbers(moment, chosen)}
            <dl class="decisions">
                if is_whole {
                    {for moment.clusters.iter().take(CLUSTERS).map(first_decision)}
                } else if let Some(cluster) = chosen.or(moment.clusters.first()) {
                    if cluster.is_down { {first_decision(cluster)} }
                    {for cluster.decisions.iter().map(|own| decision(&own.controller, own))}
                }
            </dl>
        </div>
    }
}

fn numbers(moment: &Moment, cluster: Option<&ClusterMoment>) -> Html {
    let servers = cluster.map_or(&moment.servers, |cluster| &cluster.servers);
    let always = [
        ("replicas", servers.replicas),
        ("Allocated", servers.allocated),
        ("Ready", servers.ready),
        ("starting", servers.starting),
    ];
    let sometimes =
        [("without room", servers.pending), ("of these are old", servers.outdated), ("marked", servers.marked)];
    let nodes = match cluster {
        Some(cluster) => cluster.nodes,
        None => moment.clusters.iter().filter_map(|own| own.nodes).sum1(),
    };
    let waiting = Some(moment.waiting).filter(|&waiting| waiting > 0 && cluster.is_none());
    let others = [("nodes in pools", nodes), ("requests wait", waiting)];
    let others = others.into_iter().filter_map(|(name, count)| Some((name, count?)));
    let sometimes = sometimes.into_iter().filter(|&(_, count)| count > 0).chain(others);
    html! {
        <dl class="numbers">
            for (name, count) in always.into_iter().chain(sometimes) {
                <div><dt>{name}</dt><dd>{integer(count)}</dd></div>
            }
            if cluster.is_none() {
                <div class={classes!((moment.unserved > 0).then_some("fail"))}>
                    <dt>{"unserved so far"}</dt><dd>{integer(moment.unserved)}</dd>
                </div>
            }
        </dl>
    }
}

fn decision(title: &str, ControllerDecision { at, reason, location, .. }: &ControllerDecision) -> Html {
    html! {
        <>
            <dt><SourceLink to={location.clone()}>{title}</SourceLink></dt>
            <dd>
                {prose(reason)}{" "}
                <span class="note">{format!("At {}, line {}.", words::duration(*at), location.line)}</span>
            </dd>
        </>
    }
}

/// A cluster in one line.
fn first_decision(cluster: &ClusterMoment) -> Html {
    let name = words::name(cluster.name.as_deref().unwrap_or_default());
    match cluster.decisions.first() {
        Some(first) => decision(name, first),
        None => {
            let state = if cluster.is_down { "It is down." } else { "Nothing has changed yet." };
            html! { <><dt>{name}</dt><dd>{state}</dd></> }
        }
    }
}
