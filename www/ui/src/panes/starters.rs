//! What stands in the place of an answer: why there is none, and a starter for each kind that gives one.

use std::rc::Rc;

use allocsim::workbench::{Starter, starters, words};
use allocsim_model::{Action, FileVersion, Placing, Simulated};
use yew::prelude::*;

use crate::context::{use_locked, use_page};
use crate::widgets::{Button, Lead, Snippet, prose};

#[derive(Properties, PartialEq)]
pub struct NoAnswerProps {
    pub answer: Rc<Simulated>,
}

#[component]
pub fn NoAnswer(NoAnswerProps { answer }: &NoAnswerProps) -> Html {
    let is_locked = use_locked();
    let offers_starters = use_page().is_full && !is_locked;
    let all = use_memo((), |()| starters());
    let headline = match answer.report.objects.len() {
        _ if answer.report.has_errors() => "Nothing can be simulated until the errors are fixed.".to_owned(),
        0 if offers_starters => {
            "Paste your manifests, drop a file or a folder here, or begin with a starter.".to_owned()
        }
        0 => "There are no manifests to simulate.".to_owned(),
        count => format!("{} read, but none that gives an answer on its own.", words::count(count, "object")),
    };
    html! {
        <>
            <Lead>{headline}</Lead>
            if offers_starters {
                for group in all.chunk_by(|a, b| a.system == b.system) {
                    <section>
                        <h2>{group[0].system}</h2>
                        <div class="starters">{for group.iter().map(card)}</div>
                    </section>
                }
                <p class="note">
                    {prose("For any other kind, type `kind:` in the editor and pick one from the list.")}
                </p>
            }
        </>
    }
}

fn card(Starter { kind, answers, export, yaml, .. }: &Starter) -> Html {
    let file = FileVersion::new(&format!("{}.yaml", kind.to_lowercase()), yaml.clone());
    html! {
        <div class="card starter">
            <div class="heading">
                <h3>{*kind}</h3>
                <Button class="quiet primary" label={format!("Start with a {kind}")}
                    does={Action::Open(vec![file], Placing::Usual)}>{"Start"}</Button>
            </div>
            <p class="note">{format!("Shows {answers}.")}</p>
            <Snippet label={format!("the export command for a {kind}")} text={*export} />
        </div>
    }
}
