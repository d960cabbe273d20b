//! What keeps a verdict from being known, with the ways to settle it.

use allocsim::Doubt;
use allocsim::workbench::features;
use yew::prelude::*;

use super::button::Button;
use super::text::{SourceLink, nothing, prose};
use super::what_if;
use crate::context::{use_locked, use_page};

#[derive(Properties, PartialEq)]
pub struct DoubtsProps {
    pub doubts: Vec<Doubt>,
    /// False for those of another Scenario than the one that is followed.
    #[prop_or(true)]
    pub can_accept: bool,
}

#[component]
pub fn Doubts(DoubtsProps { doubts, can_accept }: &DoubtsProps) -> Html {
    let reference = use_page().host.url("codes.html");
    let is_read_only = use_locked();
    let item = |doubt: &Doubt| {
        let code = doubt.code.as_str();
        // An error's own words say more than that there is one.
        let (class, title, text, advice) = if doubt.can_be_allowed() {
            (None, "In doubt:", doubt.text.clone() + ".", &*doubt.settled_by)
        } else {
            (Some("error"), "Error", doubt.settled_by.clone(), "")
        };
        html! {
            <li class={classes!("doubt", class)}>
                <div>
                    <SourceLink to={doubt.location.clone()}>
                        <span class="severity">{title}</span>{" "}{prose(&text)}{" "}
                        <span class="place">{format!("line {}", doubt.location.line)}</span>
                    </SourceLink>
                    <p class="note">
                        {prose(advice)}{" "}
                        <a href={format!("{reference}#{code}")} target="_blank" rel="noopener">{code}</a>
                    </p>
                </div>
                if *can_accept && !is_read_only && doubt.can_be_allowed() {
                    <Button label={format!("Accept {code}")} does={what_if(features::allow(doubt.code))}>{"Accept"}</Button>
                }
            </li>
        }
    };
    html! {
        if !doubts.is_empty() {
            <ul class="doubts" aria-label="Doubts">{for doubts.iter().map(item)}</ul>
        } else {
            {nothing()}
        }
    }
}
