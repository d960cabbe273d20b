//! A finding, which leads to its line, to its fix, and to its page in the reference.

use allocsim::workbench::words;
use allocsim::{Code, Diagnostic};
use allocsim_model::Action;
use yew::prelude::*;

use super::button::Button;
use super::text::{SourceLink, nothing, prose};
use crate::context::use_page;

#[derive(Properties, PartialEq)]
pub struct FindingProps {
    pub finding: Diagnostic,
    pub names_file: bool,
    pub is_read_only: bool,
}

#[component]
pub fn Finding(FindingProps { finding, names_file, is_read_only }: &FindingProps) -> Html {
    let reference = use_page().host.url("codes.html");
    let severity = if finding.code == Code::ExpectationUnknown { "unknown" } else { finding.severity.as_str() };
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
            if !is_read_only && let Some(fix) = &finding.fix {
                <Button class="fix" does={Action::Fix(fix.clone())}>{prose(&fix.title)}</Button>
            }
        </li>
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
            <span class="count" title={words::count(findings, "finding")} aria-hidden="true">
                {words::number(findings)}
            </span>
        } else {
            {nothing()}
        }
    }
}
