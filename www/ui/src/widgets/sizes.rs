//! A few numbers and the button that uses them. It waits until each is valid.

use allocsim::workbench::Edit;
use allocsim_model::numbers::NumberRange;
use yew::prelude::*;

use super::button::Button;
use super::field::{Problem, text_of};
use super::sections::Captioned;

#[derive(Clone, Copy, PartialEq)]
pub struct SizeField {
    pub title: &'static str,
    pub usual: usize,
    pub least: usize,
    pub most: usize,
}

#[derive(Properties, PartialEq)]
pub struct SizesProps {
    pub sizes: Vec<SizeField>,
    /// Takes one number for each size.
    pub edit: Callback<Vec<usize>, Edit>,
    pub label: AttrValue,
    pub is_primary: bool,
    /// Further controls, before the button.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Sizes(SizesProps { sizes, edit, label, is_primary, children }: &SizesProps) -> Html {
    let typed = use_state(|| Vec::from_iter(sizes.iter().map(|size| size.usual.to_string())));
    let read = |(size, text): (&SizeField, &String)| NumberRange::new(size.least as i64, size.most as i64).read(text);
    let numbers: Vec<Result<i64, String>> = sizes.iter().zip(typed.iter()).map(read).collect();
    let field = |(index, size): (usize, &SizeField)| {
        let texts = typed.clone();
        let oninput = move |event: InputEvent| {
            let mut changed = (*texts).clone();
            changed[index] = text_of(&event);
            texts.set(changed);
        };
        html! {
            <Captioned title={size.title}>
                <span class="field numeric">
                    <input type="number" aria-label={size.title} min={size.least.to_string()}
                        max={size.most.to_string()} value={typed[index].clone()} {oninput} />
                    <Problem reason={numbers[index].clone().err()} />
                </span>
            </Captioned>
        }
    };
    let chosen = numbers.iter().map(|number| number.clone().unwrap_or_default() as usize).collect();
    html! {
        <div class="row sample-sizes">
            {for sizes.iter().enumerate().map(field)}
            {children.clone()}
            <Button class={classes!(is_primary.then_some("primary"))} disabled={numbers.iter().any(Result::is_err)}
                does={edit.emit(chosen)}>{label}</Button>
        </div>
    }
}
