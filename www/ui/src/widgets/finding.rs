//! A finding, which leads to its line, to its fix, and to its page in the reference.

use allocsim::Diagnostic;
use allocsim::workbench::words;
use allocsim_model::{Action, Pane};
use yew::prelude::*;

use super::button::Button;
use super::text::{Content, SourceLink, prose};
use crate::context::{Bearing, use_locked, use_page};

#[derive(Properties, PartialEq)]
pub struct FindingProps {
    pub finding: Diagnostic,
    pub names_file: bool,
    pub is_read_only: bool,
}

#[component]
pub fn Finding(FindingProps { finding, names_file, is_read_only }: &FindingProps) -> Html {
    let reference = use_page().host.url("codes.html");
    let severity = finding.severity.as_str();
    let code = finding.code.as_str();
    let place =
        if *names_file { format!("{}:{}", finding.file, finding.line) } else { format!("line {}", finding.line) };
    html! {
        <li class={classes!("finding", severity)}>
            <SourceLink to={finding.location()}>
                <span class="severity">{severity}</span>{" "}{prose(&finding.message)}{" "}
                <span class="place">{place}</span>
            </SourceLink>
            <p class="note">
                {prose(&finding.cure)}{" "}
                <a href={format!("{reference}#{code}")} target="_blank" rel="noopener">{code}</a>
            </p>
            if let Some(fix) = finding.fix.as_ref().filter(|_| !is_read_only) {
                <Button class="fix" does={Action::Fix(fix.clone())}>{prose(&fix.title)}</Button>
            }
        </li>
    }
}

/// The answer in a sentence, and under it the findings that bear on it.
#[component]
pub fn Lead(Content { children }: &Content) -> Html {
    let Bearing { first, count, names_file } = use_context().unwrap_or_default();
    let is_read_only = use_locked();
    let show_all = use_page().runtime;
    let show_all = Callback::from(move |()| {
        show_all.send(Action::ShowEditor(true));
        show_all.send(Action::ShowPane(Pane::Yaml));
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

#[derive(Properties, PartialEq)]
pub struct CountProps {
    pub findings: usize,
}

/// How many findings wait behind a button.
#[component]
pub fn Count(&CountProps { findings }: &CountProps) -> Html {
    html! {
        if findings > 0 {
            <span class="count" title={words::count(findings, "finding")} aria-hidden="true">{words::number(findings)}</span>
        }
    }
}
