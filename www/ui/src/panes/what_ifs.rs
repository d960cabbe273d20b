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
            [_, _, ..] if group[0].path[0] == "timeline" => {
                ("timeline".to_owned(), format!("timeline: {} settings", group.len()))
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

/// A timeline has many settings, and its own view shows them all. An outage is one switch, but two settings.
fn share_a_chip(a: &WhatIf, b: &WhatIf) -> bool {
    let is_outage =
        |what_if: &WhatIf| matches!(&what_if.path[..], [all, _, key] if all == "clusters" && key != "capacity");
    (a.path[0] == "timeline" && b.path[0] == "timeline") || (is_outage(a) && is_outage(b) && a.path[1] == b.path[1])
}

fn reset(what_ifs: &[WhatIf]) -> Edit {
    Edit::WhatIf(what_ifs.iter().map(WhatIf::reset).collect())
}
