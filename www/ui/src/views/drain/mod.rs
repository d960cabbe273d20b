//! Whether a drain or a node upgrade finishes, what holds it up, and which nodes could go.

mod budgets;
mod picture;
mod player;

use std::rc::Rc;

use allocsim::drain::{Drain, DrainFix, DrainPlan};
use allocsim::workbench::features::drain::{self, DrainControl, DrainForm, DrainHoldUp};
use allocsim::workbench::features::{Detail, DetailQuery, labels};
use allocsim::workbench::{Edit, words};
use allocsim_model::{DetailSlot, Simulated};
use yew::prelude::*;

use super::placement::SampleNodesOffer;
use crate::context::use_detail_in;
use crate::views::AnswerProps;
use crate::widgets::{
    Button, Captioned, Field, Lead, More, Offer, Section, Segmented, SourceLink, TableView, headline, prose, what_if,
};
use budgets::Budgets;
use player::Player;

/// The rows of each table. The tiles have every node.
const ROWS: usize = 40;

#[hook]
fn use_form(section: &[Drain], edited: Option<String>) -> Option<Rc<DrainForm>> {
    let query = DetailQuery::Drain(drain::DrainQuery::form(section, edited));
    match use_detail_in(DetailSlot::Second, Some(query)).as_deref() {
        Some(Detail::Drain(drain::DrainDetail::Form(form))) => Some(Rc::new((**form).clone())),
        _ => None,
    }
}

#[component]
pub fn DrainView(AnswerProps { answer }: &AnswerProps) -> Html {
    let section = &answer.report.drains;
    // A budget stays listed while it is edited, even once it blocks no more.
    let edited = use_mut_ref(|| None);
    let form = use_form(section, edited.borrow().clone());
    let on_edit = move |name| *edited.borrow_mut() = Some(name);
    let budgets = html! { <Budgets form={form.clone()} {on_edit} /> };
    let Some((last, verdict)) = section.last().zip(drain::headline(section)) else {
        return html! { <>{nothing_drained(answer, form.as_deref())}{budgets}</> };
    };
    let added_nodes = form.as_ref().map(|form| form.added_nodes);
    html! {
        <>
            {headline(verdict)}
            {plan_controls(last.plan, form.as_deref())}
            <Player {answer} />
            {for drain::troubled(section).into_iter().map(|own| trouble(own, added_nodes))}
            <More about="How each node fares, and which ones could go." controls={budgets}>
                if section.len() > 1 {
                    <Section title="Each node"><TableView label="Drains" table={drain::table(section).cut(ROWS)} /></Section>
                }
                {scale_down(section)}
            </More>
        </>
    }
}

fn nothing_drained(answer: &Rc<Simulated>, form: Option<&DrainForm>) -> Html {
    let plan = form.map_or(DrainPlan::Alone, |form| form.plan);
    html! {
        if !answer.has_kind("Node") {
            <Lead>{"Nothing can be drained yet: the input has no Nodes."}</Lead>
            <SampleNodesOffer {answer} />
        } else {
            <Lead>{"No node has been drained yet."}</Lead>
            {plan_controls(plan, form)}
            if plan == DrainPlan::Alone {
                <Offer missing="In a cluster this large, drains wait until you ask." label="Drain each node alone"
                    does={what_if(drain::ask_for_drains())} />
            }
        }
    }
}

fn plan_controls(plan: DrainPlan, form: Option<&DrainForm>) -> Html {
    let choice = |own: DrainPlan, text: &str| {
        html! { <Button pressed={own == plan} does={Edit::Drain(DrainControl::Plan(own))}>{text}</Button> }
    };
    let names = form.map_or(&[][..], |form| &form.names);
    let placeholder = if names.is_empty() { "all".to_owned() } else { words::and(names) };
    let read = |typed: String| labels::parse(&typed).map(|labels| Edit::Drain(DrainControl::Labels(labels)));
    html! {
        <div class="row">
            <Segmented label="Try">
                {choice(DrainPlan::Alone, "Each node alone")}
                if plan == DrainPlan::Drain {
                    <Button pressed=true does={Callback::noop()}>{"Chosen nodes"}</Button>
                }
                {choice(DrainPlan::Upgrade, "Upgrade, no surge")}
                {choice(DrainPlan::SurgeUpgrade, "Upgrade, with surge")}
            </Segmented>
            if plan.is_upgrade() {
                <Captioned title="Nodes">
                    <Field label="Labels of the nodes to upgrade" {placeholder} {read}
                        value={form.map(|form| labels::text(&form.labels)).unwrap_or_default()} />
                </Captioned>
            }
        </div>
    }
}

/// Why one drain fails, and what to do about it.
fn trouble(drain: &Drain, added_nodes: Option<usize>) -> Html {
    let fix = |(at, fix): (usize, &DrainFix)| {
        let does = Edit::Drain(DrainControl::Fix(Box::new(fix.clone()), added_nodes.unwrap_or(0)));
        html! {
            <li>
                <Button class={classes!((at == 0).then_some("primary"))} disabled={added_nodes.is_none()} {does}>
                    {fix.text.replace('`', "")}
                </Button>
                <span class="note">{prose(&fix.result)}</span>
            </li>
        }
    };
    let title = if drain.blockers.is_empty() {
        format!("Who waits after {}", drain.node)
    } else {
        format!("What holds {}", drain.node)
    };
    html! {
        <Section {title}>
            for DrainHoldUp { sentences, quotes, blocker } in drain::stops(drain) {
                <div class="stop">
                    for (at, sentence) in sentences.iter().enumerate() {
                        <p><SourceLink to={blocker.filter(|_| at == 0).map(|own| own.location.clone())}>{prose(sentence)}</SourceLink></p>
                    }
                    for (who, text) in quotes {
                        <p class="note">{format!("{who}: ")}<code>{text}</code></p>
                    }
                </div>
            }
            if !drain.fixes.is_empty() {
                <ul class="fixes" aria-label="Fixes">{for drain.fixes.iter().enumerate().map(fix)}</ul>
            }
            for note in drain::notes(drain) {
                <p class="note">{note}</p>
            }
        </Section>
    }
}

fn scale_down(section: &[Drain]) -> Html {
    let together = drain::removable(section);
    html! {
        if let Some(summary) = drain::scale_down_summary(section) {
            <Section title="Which nodes could go?">
                <p>{summary.to_string()}</p>
                if !together.is_empty() {
                    <div class="row">
                        <Button does={Edit::Drain(DrainControl::Nodes(together))}>{"Play that as a drain"}</Button>
                    </div>
                }
                <TableView label="Nodes that could go" table={drain::scale_down_table(section).cut(ROWS)} />
            </Section>
        }
    }
}
