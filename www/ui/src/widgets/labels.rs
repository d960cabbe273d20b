//! A field for labels, beside a menu of those that the input has.

use allocsim::kube::Labels;
use allocsim::workbench::Edit;
use allocsim::workbench::features::labels;
use yew::prelude::*;

use super::field::Field;
use super::select::{Select, SelectOption};

#[derive(Properties, PartialEq)]
pub struct LabelsFieldProps {
    pub label: AttrValue,
    pub labels: Labels,
    pub edit: Callback<Labels, Edit>,
    /// What an empty field means.
    pub placeholder: AttrValue,
    #[prop_or_default]
    pub offered: Vec<labels::Offered>,
}

#[component]
pub fn LabelsField(LabelsFieldProps { label, labels: now, edit, placeholder, offered }: &LabelsFieldProps) -> Html {
    let typed_edit = edit.clone();
    let read = move |typed: String| labels::parse(&typed).map(|wanted| typed_edit.emit(wanted));
    let lacking = offered.iter().filter(|one| now.get(&one.key) != Some(&one.value));
    let choices: Vec<SelectOption> =
        lacking.map(|one| SelectOption::new(&one.text, false, edit.emit(one.added_to(now)))).collect();
    html! {
        <span class="labels-field">
            <Field {label} value={labels::text(now)} {read} placeholder={placeholder.clone()} />
            if !choices.is_empty() {
                <Select label={format!("{label}: add one")} placeholder="Add a label…" {choices} />
            }
        </span>
    }
}
