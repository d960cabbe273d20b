//! What has changed in the outcomes since the baseline was pinned.

use std::rc::Rc;

use allocsim::workbench::compare::Comparison;
use allocsim::workbench::{Difference, words};
use allocsim_model::{Command, Input};
use yew::prelude::*;

use crate::context::{Page, use_page};
use crate::widgets::{Button, Lead, Section, TableView, prose};

#[derive(Properties, PartialEq)]
pub struct CompareViewProps {
    pub comparison: Rc<Comparison>,
    pub baseline: Input,
    pub can_pin: bool,
}

#[component]
pub fn CompareView(CompareViewProps { comparison, baseline, can_pin }: &CompareViewProps) -> Html {
    let Page { runtime, host, is_full } = use_page();
    let files = words::and(baseline.files.iter().map(|file| words::code(file.name())));
    let copied = comparison.clone();
    let copy = Callback::from(move |()| runtime.copy(&host, &copied.markdown()));
    html! {
        <div class="entry compare">
            <Lead details={comparison.details.clone()}>{prose(&comparison.summary)}</Lead>
            if let Some(note) = &comparison.note {
                <p class="warning">{prose(note)}</p>
            }
            <p class="note">
                {prose(&format!("The baseline is {files}, as pinned. "))}
                if comparison.differences.is_empty() {
                    {"Edit the YAML, move a control or open the new files, and what changes shows here."}
                }
            </p>
            <div class="row actions">
                <Button does={copy}>{"Copy as Markdown"}</Button>
                if is_full {
                    <Button class="pin" disabled={!can_pin} does={Command::Pin}>{"Make this the baseline"}</Button>
                    <Button does={Command::RestoreBaseline}>{"Go back to the baseline"}</Button>
                }
            </div>
            for (subject, differences) in comparison.by_subject() {
                <Section title={subject.to_owned()}>
                    <TableView label={subject.to_owned()} table={Difference::table(differences)} />
                </Section>
            }
        </div>
    }
}
