//! What a link, a shared file or a snippet holds, for the sender to look over.

use allocsim::workbench::scrub::{LeftOut, ScrubScope};
use allocsim_model::Action;
use yew::prelude::*;

use crate::widgets::{Button, Segmented, prose};

#[derive(Properties, PartialEq)]
pub struct ExtentChoiceProps {
    pub extent: ScrubScope,
}

#[component]
pub fn ExtentChoice(&ExtentChoiceProps { extent }: &ExtentChoiceProps) -> Html {
    let choice = |own: ScrubScope, title: &str| {
        html! { <Button pressed={own == extent} does={Action::SelectExtent(own)}>{title}</Button> }
    };
    let (class, consequence) = match extent {
        ScrubScope::Needed => (
            "note",
            "Only the fields that allocsim reads, such as names, labels, images and sizes. The answer is the same.",
        ),
        ScrubScope::Full | ScrubScope::Draft => (
            "warning",
            "This sends any credential in env values, arguments, annotations, ConfigMaps or comments. Only the values \
             of Secrets stay here.",
        ),
    };
    html! {
        <div class="extent">
            <Segmented label="Send">
                {choice(ScrubScope::Needed, "What the answer needs")}
                {choice(ScrubScope::Full, "The full text")}
            </Segmented>
            <p {class} aria-live="polite">{consequence}</p>
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct ContentsProps {
    pub preview: AttrValue,
    pub left_out: Vec<LeftOut>,
}

#[component]
pub fn Contents(ContentsProps { preview, left_out }: &ContentsProps) -> Html {
    let row = |row: &LeftOut| html! { <><dt>{&row.subject}</dt><dd>{prose(&row.what)}</dd></> };
    html! {
        <>
            <div class="contents">
                <h3>{"What is sent"}</h3>
                <pre tabindex="0" role="group" aria-label="What is sent">{preview}</pre>
            </div>
            <div class="contents">
                <h3>{"What is left out"}</h3>
                <div tabindex="0" role="group" aria-label="What is left out">
                    if left_out.is_empty() {
                        <p class="note">{"Nothing."}</p>
                    } else {
                        <dl>{for left_out.iter().map(row)}</dl>
                    }
                </div>
            </div>
        </>
    }
}
