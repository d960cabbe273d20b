//! The list of findings. Each leads to its line, to its fix, and to its page in the reference.

use std::rc::Rc;

use allocsim::workbench::document::verdict;
use allocsim::workbench::words;
use allocsim::{Diagnostic, Severity};
use allocsim_model::{Action, Answer};
use yew::prelude::*;

use crate::context::use_page;
use crate::widgets::{Button, SourceLink, prose};

const LISTED: usize = 60;

#[derive(Properties, PartialEq)]
pub struct FindingsProps {
    pub answer: Rc<Answer>,
    pub is_read_only: bool,
}

#[component]
pub fn Findings(FindingsProps { answer, is_read_only }: &FindingsProps) -> Html {
    let all = &answer.report.diagnostics;
    let gravest_first = [Severity::Error, Severity::Warning, Severity::Info]
        .into_iter()
        .flat_map(|severity| all.iter().filter(move |finding| finding.severity == severity));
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

#[derive(Properties, PartialEq)]
struct FindingProps {
    finding: Diagnostic,
    names_file: bool,
    is_read_only: bool,
}

#[component]
fn Finding(FindingProps { finding, names_file, is_read_only }: &FindingProps) -> Html {
    let reference = use_page().host.url("codes.html");
    let severity = finding.severity.as_str();
    let code = finding.code.as_str();
    let place =
        if *names_file { format!("{}:{}", finding.file, finding.line) } else { format!("line {}", finding.line) };
    html! {
        <li class={severity}>
            <SourceLink to={finding.location()}>
                <span class="severity">{severity}</span>{" "}{prose(&finding.message)}{" "}
                <span class="place">{place}</span>
            </SourceLink>
            <p class="note">
                {prose(&finding.cure)}{" "}
                <a href={format!("{reference}#{code}")} target="_blank" rel="noopener">{code}</a>
            </p>
            if let Some(fix) = finding.fix.as_ref().filter(|_| !is_read_only) {
                <Button class="fix" does={Action::Fix(fix.clone())}>{fix.title.replace('`', "")}</Button>
            }
        </li>
    }
}
