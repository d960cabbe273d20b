//! The list of all findings.

use std::rc::Rc;

use allocsim::Diagnostic;
use allocsim::workbench::document::verdict;
use allocsim::workbench::folding::fold;
use allocsim::workbench::words;
use allocsim_model::Simulated;
use yew::prelude::*;

use crate::widgets::{Finding, prose};

const LISTED: usize = 60;

#[derive(Properties, PartialEq)]
pub struct FindingsProps {
    pub answer: Rc<Simulated>,
    pub is_read_only: bool,
}

#[component]
pub fn Findings(FindingsProps { answer, is_read_only }: &FindingsProps) -> Html {
    let folds = fold(&answer.report);
    let names_file = answer.input.files.len() > 1;
    let item = |finding: &Diagnostic| html! { <Finding finding={finding.clone()} {names_file} {is_read_only} /> };
    let unlisted = |count: usize| {
        let text = format!("… and {} more, underlined in the editor.", words::number(count.saturating_sub(LISTED)));
        (count > LISTED).then(|| html! { <p class="note">{text}</p> })
    };
    html! {
        <div class={classes!("findings", folds.is_empty().then_some("clean"))}>
            <h2>{verdict(&answer.report)}</h2>
            if !folds.is_empty() {
                <ul>
                    for fold in folds.iter().take(LISTED) {
                        {item(fold.first)}
                        if let Some(remainder) = fold.remainder() {
                            <li class="alike">
                                <details>
                                    <summary>{prose(&remainder)}</summary>
                                    <ul>{for fold.alike.iter().take(LISTED).map(|finding| item(finding))}</ul>
                                    {unlisted(fold.alike.len())}
                                </details>
                            </li>
                        }
                    }
                </ul>
            }
            {unlisted(folds.len())}
        </div>
    }
}
