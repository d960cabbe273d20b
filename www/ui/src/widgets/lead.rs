//! The sentence at the top of each view.

use allocsim::workbench::{Headline, words};
use allocsim::{Code, Diagnostic, Doubt, Verdict};
use allocsim_model::{Action, Pane};
use yew::prelude::*;

use super::button::Button;
use super::doubts::Doubts;
use super::finding::Finding;
use super::text::prose;
use crate::context::{RelatedFindings, use_locked, use_page};

/// The others wait until these are settled.
const DOUBTS: usize = 3;

#[derive(Properties, PartialEq)]
pub struct LeadProps {
    /// None for a sentence that passes no verdict.
    #[prop_or_default]
    pub headline: Option<Headline>,
    /// For such a sentence, the facts under it.
    #[prop_or_default]
    pub details: Vec<String>,
    pub children: Html,
}

/// The answer in a sentence. Under it stand its doubts, the findings that bear on it, and what it assumes.
#[component]
pub fn Lead(LeadProps { headline, details, children }: &LeadProps) -> Html {
    let RelatedFindings { mut first, count, names_file } = use_context().unwrap_or_default();
    let is_read_only = use_locked();
    let runtime = use_page().runtime;
    let show_all = Callback::from(move |()| {
        runtime.send(Action::ShowEditor(true));
        runtime.send(Action::ShowPane(Pane::Yaml));
    });
    let verdict = headline.as_ref().map(|headline| headline.verdict);
    let mut doubts: Vec<Doubt> = headline.iter().flat_map(|headline| &headline.doubts).take(DOUBTS).cloned().collect();
    let details = headline.as_ref().map_or(details, |headline| &headline.details);
    let more = count - first.len();
    // A doubt and its finding are told once: as the finding if that has a fix.
    let is_same =
        |doubt: &Doubt, finding: &Diagnostic| doubt.code == finding.code && doubt.location == finding.location();
    first.retain(|finding| finding.fix.is_some() || !doubts.iter().any(|doubt| is_same(doubt, finding)));
    first.retain(|finding| finding.code != Code::ExpectationUnknown || doubts.is_empty());
    doubts.retain(|doubt| !first.iter().any(|finding| is_same(doubt, finding)));
    html! {
        <>
            <p class="lead" data-verdict={verdict.map(Verdict::as_str)} aria-live="polite">{children.clone()}</p>
            if let Some(simulated) = headline.as_ref().and_then(|headline| headline.as_simulated.as_ref()) {
                <p class="as-simulated"><strong>{"As simulated: "}</strong>{prose(simulated)}</p>
            }
            if !details.is_empty() {
                <ul class="details" aria-label="Further facts">
                    for detail in details {
                        <li>{prose(detail)}</li>
                    }
                </ul>
            }
            <Doubts {doubts} />
            if first.len() + more > 0 {
                <ul class="related" aria-label="Findings that bear on this answer">
                    for finding in &first {
                        <Finding finding={finding.clone()} {names_file} {is_read_only} />
                    }
                    if more > 0 {
                        <li>
                            <Button class="link undo" does={show_all}>
                                {format!("and {} more, under the YAML", words::number(more))}
                            </Button>
                        </li>
                    }
                </ul>
            }
            if let Some(Headline { assumptions, .. }) = headline.as_ref().filter(|own| !own.assumptions.is_empty()) {
                <details class="assumptions">
                    <summary>{words::count(assumptions.len(), "assumption")}</summary>
                    <ul>
                        for assumption in assumptions {
                            <li>{prose(assumption)}</li>
                        }
                    </ul>
                </details>
            }
        </>
    }
}

pub fn headline(headline: Headline) -> Html {
    let text = prose(&headline.text);
    html! { <Lead {headline}>{text}</Lead> }
}
