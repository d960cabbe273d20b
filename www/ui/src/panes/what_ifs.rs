//! The what-ifs in force, each with its reset. They stay in view beside every answer.

use allocsim::workbench::{Edit, WhatIf};
use yew::prelude::*;

use crate::widgets::{Button, SourceLink};

#[derive(Properties, PartialEq)]
pub struct WhatIfsProps {
    pub what_ifs: Vec<WhatIf>,
}

#[component]
pub fn WhatIfs(WhatIfsProps { what_ifs }: &WhatIfsProps) -> Html {
    let groups = what_ifs.chunk_by(share_a_chip);
    let chip = |group: &[WhatIf]| {
        let (name, text) = match group {
            [first, _, ..] if is_of_timeline(first) => {
                ("timeline".to_owned(), format!("timeline: {} settings", group.len()))
            }
            [first, _, ..] if is_of_size(first) => {
                ("the clusters' sizes".to_owned(), format!("clusters: {} sizes", group.len()))
            }
            [first, second] => (first.path.join("."), format!("{first}, {}: {}", second.path[2], second.value)),
            _ => (group[0].path.join("."), group[0].to_string()),
        };
        html! {
            <li key={format!("{:?}", group[0].path)}>
                <SourceLink to={group[0].location.clone()}>{text}</SourceLink>
                <Button class="icon remove" label={format!("Reset {name}")} does={reset(group)}>{"×"}</Button>
            </li>
        }
    };
    html! {
        <div class="what-ifs" role="group" aria-label="What-ifs in force">
            <h2>{"What-ifs"}</h2>
            <ul>{for groups.clone().map(chip)}</ul>
            if groups.count() > 1 {
                <Button class="quiet" does={reset(what_ifs)}>{"Reset all"}</Button>
            }
        </div>
    }
}

/// The views show all of a timeline's settings, and all sizes. An outage is one switch, but two settings.
fn share_a_chip(a: &WhatIf, b: &WhatIf) -> bool {
    (is_of_timeline(a) && is_of_timeline(b))
        || (is_of_size(a) && is_of_size(b))
        || (outage_cluster(a).is_some() && outage_cluster(a) == outage_cluster(b))
}

fn is_of_timeline(what_if: &WhatIf) -> bool {
    what_if.path.first().is_some_and(|field| field == "timeline")
}

fn is_of_size(what_if: &WhatIf) -> bool {
    matches!(&what_if.path[..], [field, _, key, ..] if field == "clusters" && (key == "autoscalers" || key == "capacity"))
}

fn outage_cluster(what_if: &WhatIf) -> Option<&str> {
    match &what_if.path[..] {
        [field, cluster, _] if field == "clusters" && !is_of_size(what_if) => Some(cluster),
        _ => None,
    }
}

fn reset(what_ifs: &[WhatIf]) -> Edit {
    Edit::WhatIf(what_ifs.iter().map(WhatIf::reset).collect())
}
