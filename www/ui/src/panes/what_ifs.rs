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
    // A timeline has many settings, and its own view shows them all.
    let groups = what_ifs.chunk_by(|a, b| a.path[0] == "timeline" && b.path[0] == "timeline");
    let chip = |group: &[WhatIf]| {
        let (name, text) = match group {
            [only] => (only.path.join("."), only.to_string()),
            _ => ("timeline".to_owned(), format!("timeline: {} settings", group.len())),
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

fn reset(what_ifs: &[WhatIf]) -> Edit {
    Edit::WhatIf(what_ifs.iter().map(WhatIf::reset).collect())
}
