//! The root, which reads the model and hands each part of the page what that part draws.

use std::rc::Rc;

use allocsim_model::{Details, Layout, Model, Palette, Pane, export};
use yew::prelude::*;

use crate::context::{Locked, OnlyFigure, Page};
use crate::host::Host;
use crate::panes::{
    AnswerPane, Findings, Footer, Frame, Header, Messages, Questions, SaveFailure, Shareable, Source, Splitter,
};
use crate::runtime::Runtime;

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub runtime: Runtime,
    pub host: Host,
}

#[component]
pub fn App(AppProps { runtime, host }: &AppProps) -> Html {
    let redraw = use_force_update();
    use_memo((), |()| runtime.set_redraw(Callback::from(move |()| redraw.force_update())));
    let rendered = runtime.clone();
    use_effect(move || rendered.after_render());

    let model = runtime.model();
    let page = Page { runtime: runtime.clone(), host: host.clone(), is_full: model.is_page };
    html! {
        <ContextProvider<Page> context={page}>
            <ContextProvider<Locked> context={Locked(model.is_locked())}>
                <ContextProvider<Rc<Palette>> context={model.answers.palette.clone()}>
                    <ContextProvider<Details> context={model.answers.details.clone()}>
                        <ContextProvider<OnlyFigure> context={OnlyFigure(model.layout.excerpt.figure(model.view()))}>
                            {layout(&model)}
                        </ContextProvider<OnlyFigure>>
                    </ContextProvider<Details>>
                </ContextProvider<Rc<Palette>>>
            </ContextProvider<Locked>>
        </ContextProvider<Page>>
    }
}

fn layout(model: &Model) -> Html {
    let draft = model.draft();
    let answers = &model.answers;
    let Model { is_page, is_read_only, shows_editor, .. } = *model;
    let shared = Shareable {
        link: model.link().cloned(),
        extent: model.extent,
        warning: export::sharing_notice(answers),
        view: model.view(),
        entry: model.picked_title(),
        scenario: draft.selection.scenario.clone(),
    };
    let Layout { pane, shows_questions, example, .. } = model.layout;
    let findings = answers.latest.as_ref().map_or(0, |answer| answer.report.diagnostics.len());
    let class = classes!(shows_editor.then_some("with-editor"), (pane == Pane::Yaml).then_some("on-yaml"));
    html! {
        <Frame {class} takes_files={is_page && !is_read_only}>
            if is_page {
                <Header drafts={model.drafts_with_deleted()} shown={draft.id.clone()} {shared} {pane} {findings}
                    {shows_questions} />
            }
            if shows_questions {
                <Questions {example} />
            }
            <@{if is_page { "main" } else { "div" }} class="main">
                <SaveFailure reason={model.save_failure()} />
                <Messages notice={model.notice.clone()} failure={model.failure().map(str::to_owned)} />
                <div class="panes">
                    {input_pane(model)}
                    if is_page {
                        <Splitter />
                    }
                    {answer_pane(model)}
                </div>
            </@>
            if !is_page {
                <Footer link={model.link().cloned()} {shows_editor} {is_read_only} {findings}
                    can_undo={draft.can_undo()} can_redo={draft.can_redo()} />
            }
        </Frame>
    }
}

fn input_pane(model: &Model) -> Html {
    let draft = model.draft();
    let is_read_only = model.is_read_only;
    html! {
        <div class="input">
            if model.shows_editor {
                <Source
                    generation={model.generation()} files={draft.files().to_vec()} active={draft.active_file().cloned()}
                    answer={model.current_answer().cloned()} jump={model.jump.clone()} {is_read_only}
                    can_undo={draft.can_undo()} can_redo={draft.can_redo()}
                />
                if let Some(answer) = &model.answers.latest {
                    <Findings {answer} {is_read_only} />
                }
            }
        </div>
    }
}

fn answer_pane(model: &Model) -> Html {
    let draft = model.draft();
    let is_stale = model.answers.is_stale();
    let stale = if is_stale { export::answer_notice(&model.answers) } else { None };
    html! {
        <div class={classes!("answer", is_stale.then_some("stale"))} aria-busy={model.is_busy().to_string()}>
            if let Some(done) = model.progress() {
                <label class="progress">{"Reading"}<progress value={format!("{done:.2}")} /></label>
            }
            if let Some(answer) = &model.answers.shown {
                <AnswerPane
                    key={model.generation()} {answer} views={model.views()} view={model.view()}
                    picked={draft.selection.entries.clone()} comparison={model.comparison()}
                    baseline={draft.baseline().cloned()} can_pin={model.can_pin()} {stale}
                />
            }
        </div>
    }
}
