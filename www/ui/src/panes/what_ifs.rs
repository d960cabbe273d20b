//! The what-ifs in force, each with its reset. They stay in view beside every answer.

use allocsim::workbench::{Edit, WhatIf};
use yew::prelude::*;

use crate::widgets::{Button, SourceLink, what_if};

#[derive(Properties, PartialEq)]
pub struct WhatIfsProps {
    pub what_ifs: Vec<WhatIf>,
}

#[component]
pub fn WhatIfs(WhatIfsProps { what_ifs }: &WhatIfsProps) -> Html {
    html! {
        <div class="what-ifs" role="group" aria-label="What-ifs in force">
            <h2>{"What-ifs"}</h2>
            <ul>
                for each in what_ifs {
                    <li key={format!("{:?}", each.path)}>
                        <SourceLink to={each.location.clone()}>{each.to_string()}</SourceLink>
                        <Button class="icon remove" label={format!("Reset {}", each.path.join("."))}
                            does={what_if(each.reset())}>
                            {"×"}
                        </Button>
                    </li>
                }
            </ul>
            if what_ifs.len() > 1 {
                <Button class="quiet" does={Edit::WhatIf(what_ifs.iter().map(WhatIf::reset).collect())}>
                    {"Reset all"}
                </Button>
            }
        </div>
    }
}
