//! The bar at the foot of an embed.

use allocsim::workbench::scrub::ScrubScope;
use allocsim_model::protocol::Link;
use allocsim_model::{Action, Model};
use yew::prelude::*;

use super::logo::Logo;
use super::undo::UndoButtons;
use crate::context::{Page, use_link_request, use_page};
use crate::widgets::{Button, Count, nothing};

#[derive(Properties, PartialEq)]
pub struct FooterProps {
    pub link: Option<Link>,
    pub shows_editor: bool,
    pub is_read_only: bool,
    pub findings: usize,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[component]
pub fn Footer(
    &FooterProps { ref link, shows_editor, is_read_only, findings, can_undo, can_redo }: &FooterProps,
) -> Html {
    use_link_request();
    let Page { runtime, host, .. } = use_page();
    let made_for = (!host.is_live()).then(|| made_for(&runtime.model())).flatten();
    let page = host.url("index.html");
    // While the next link is being made, the last one holds its place.
    let last = use_mut_ref(|| None);
    if link.is_some() {
        last.replace(link.clone());
    }
    let full_page = last.borrow().as_ref().map(|Link { fragment, .. }| match fragment {
        _ if page.is_empty() => nothing(),
        Some(fragment) => html! {
            <a href={link.as_ref().map(|_| format!("{page}#{fragment}"))} target="_blank" rel="noopener">
                {"Open in full page ↗"}
            </a>
        },
        None => html! {
            <Button class="quiet" does={Action::DownloadSharedFile(ScrubScope::Needed)}>
                {"Too large for a link: download"}
            </Button>
        },
    });
    html! {
        <div class="foot">
            <span class="credit"><Logo />{"allocsim"}{made_for}</span>
            if !shows_editor && !is_read_only && (can_undo || can_redo) {
                <UndoButtons {can_undo} {can_redo} />
            }
            <Button class="quiet" pressed={shows_editor} does={Action::ShowEditor(!shows_editor)}>
                {"YAML"}<Count {findings} />
            </Button>
            if !is_read_only {
                <Button class="quiet" does={Callback::from(move |()| host.reset())}>{"Reset"}</Button>
            }
            {full_page.unwrap_or_default()}
        </div>
    }
}

/// An answer that is made in advance names its time, if that matters.
fn made_for(model: &Model) -> Option<String> {
    let now = model.answers.latest.as_ref()?.report.now.as_ref()?;
    model.reads_clock().then(|| format!(" · as of {:.16} UTC", now.replace('T', " ")))
}
