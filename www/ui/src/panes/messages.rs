//! What the page has to say about itself.

use allocsim::workbench::scrub::ScrubScope;
use allocsim_model::{Action, Lifetime, Notice, Offer};
use gloo_timers::callback::Timeout;
use yew::prelude::*;

use crate::context::use_page;
use crate::widgets::{Button, nothing, prose};

const BRIEF_MILLISECONDS: u32 = 4000;

#[derive(Properties, PartialEq)]
pub struct MessagesProps {
    pub notice: Option<Notice>,
    /// Why the worker cannot run.
    pub failure: Option<String>,
}

#[component]
pub fn Messages(MessagesProps { notice, failure }: &MessagesProps) -> Html {
    let runtime = use_page().runtime;
    use_effect_with(notice.clone(), move |notice| {
        let fade = || Timeout::new(BRIEF_MILLISECONDS, move || runtime.send(Action::Notify(None)));
        let fading = notice.as_ref().is_some_and(|notice| notice.lifetime == Lifetime::Brief).then(fade);
        move || drop(fading)
    });
    html! {
        <div class="messages" role="status">
            if let Some(reason) = failure {
                <div class="notice failure">
                    <p>{format!("The simulator could not run. {reason} Your text is unchanged.")}</p>
                    <Button does={Action::Retry}>{"Try again"}</Button>
                </div>
            } else if let Some(notice) = notice {
                <div class="notice">
                    <p>{prose(&notice.text)}</p>
                    if let Some(Offer { label, action }) = notice.offer.clone() {
                        <Button does={*action}>{label}</Button>
                    }
                    <Button class="icon" label="Dismiss" does={Action::Notify(None)}>{"×"}</Button>
                </div>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct SaveFailureProps {
    pub reason: Option<String>,
}

/// It cannot be dismissed, and goes when a save succeeds.
#[component]
pub fn SaveFailure(SaveFailureProps { reason }: &SaveFailureProps) -> Html {
    html! {
        if let Some(reason) = reason {
            <div class="unsaved" role="alert">
                <p>
                    <strong>{"Not saved. "}</strong>{reason}
                    {" Your changes last only until you close or reload this tab."}
                </p>
                <Button does={Action::DownloadSharedFile(ScrubScope::Draft)}>{"Download this draft"}</Button>
                <Button does={Action::Retry}>{"Save again"}</Button>
            </div>
        } else {
            {nothing()}
        }
    }
}
