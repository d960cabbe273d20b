//! The list of all findings.

use std::rc::Rc;

use allocsim::workbench::document::verdict;
use allocsim::workbench::{Ordered, words};
use allocsim_model::Answer;
use yew::prelude::*;

use crate::widgets::Finding;

const LISTED: usize = 60;

#[derive(Properties, PartialEq)]
pub struct FindingsProps {
    pub answer: Rc<Answer>,
    pub is_read_only: bool,
}

#[component]
pub fn Findings(FindingsProps { answer, is_read_only }: &FindingsProps) -> Html {
    let all = &answer.report.diagnostics;
    let gravest_first = all.iter().ordered_by_key(|finding| finding.severity);
    html! {
        <div class={classes!("findings", all.is_empty().then_some("clean"))}>
            <h2>{verdict(&answer.report)}</h2>
            if !all.is_empty() {
                <ul>
                    for finding in gravest_first.take(LISTED) {
                        <Finding finding={finding.clone()} names_file={answer.input.files.len() > 1} {is_read_only} />
                    }
                </ul>
            }
            if all.len() > LISTED {
                <p class="note">
                    {format!("… and {} more, underlined in the editor.", words::number(all.len() - LISTED))}
                </p>
            }
        </div>
    }
}
