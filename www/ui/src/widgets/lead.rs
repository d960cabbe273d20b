//! The sentence at the top of each view.

use allocsim::workbench::features::scheduling::Headline;
use allocsim::workbench::words;
use allocsim_model::{Action, Pane};
use yew::prelude::*;

use super::button::Button;
use super::finding::Finding;
use super::sections::ChildrenProps;
use super::text::prose;
use crate::context::{Bearing, use_locked, use_page};

/// The answer in a sentence, and under it the findings that bear on it.
#[component]
pub fn Lead(ChildrenProps { children }: &ChildrenProps) -> Html {
    let Bearing { first, count, names_file } = use_context().unwrap_or_default();
    let is_read_only = use_locked();
    let runtime = use_page().runtime;
    let show_all = Callback::from(move |()| {
        runtime.send(Action::ShowEditor(true));
        runtime.send(Action::ShowPane(Pane::Yaml));
    });
    html! {
        <>
            <p class="lead" aria-live="polite">{children.clone()}</p>
            if count > 0 {
                <ul class="bearing" aria-label="Findings that bear on this answer">
                    for finding in &first {
                        <Finding finding={finding.clone()} {names_file} {is_read_only} />
                    }
                    if count > first.len() {
                        <li>
                            <Button class="link undo" does={show_all}>
                                {format!("and {} more, under the YAML", words::number(count - first.len()))}
                            </Button>
                        </li>
                    }
                </ul>
            }
        </>
    }
}

pub fn headline(Headline { answer, unchecked }: Headline) -> Html {
    html! {
        <Lead>
            {prose(&answer)}
            if let Some(unchecked) = unchecked {
                {" "}<span class="unchecked">{prose(&unchecked)}</span>
            }
        </Lead>
    }
}
