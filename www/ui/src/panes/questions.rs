//! The front door: the questions that the page answers, and the examples of the one in view.

use allocsim_model::Action;
use allocsim_model::examples::{Example, QUESTIONS, Question};
use yew::prelude::*;

use super::question_picture::picture;
use crate::widgets::Button;

#[derive(Properties, PartialEq)]
pub struct QuestionsProps {
    pub example: Option<&'static Example>,
}

#[component]
pub fn Questions(&QuestionsProps { example }: &QuestionsProps) -> Html {
    let is_shown = |other: &Example| example.is_some_and(|example| example.id == other.id);
    let is_asked = |question: &Question| question.examples.iter().any(is_shown);
    let asked = QUESTIONS.iter().find(|question| is_asked(question));
    let open = |example: &Example| Action::OpenExample(example.id.to_owned());
    html! {
        <nav class="front-door" aria-label="Questions">
            <div key="questions" class="questions">
                for question in &QUESTIONS {
                    <Button class="question" pressed={is_asked(question)} does={open(&question.examples[0])}>
                        {picture(question.topic)}
                        <strong>{question.text}</strong>{" "}
                        <span class="note">{question.system}</span>
                    </Button>
                }
            </div>
            <div key={asked.map_or("", |question| question.text)} class="examples" role="group" aria-label="Examples">
                if let Some(question) = asked {
                    <span class="caption">{"Examples"}</span>
                    for each in question.examples {
                        <Button key={each.id} pressed={is_shown(each)} does={open(each)}>{each.title}</Button>
                    }
                } else {
                    <span class="caption">
                        {"Pick a question to see its examples. Your own work stays under Drafts."}
                    </span>
                }
            </div>
        </nav>
    }
}
