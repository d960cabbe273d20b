//! Which servers are marked on scale-down.

use allocsim::Map;
use allocsim::agones::Metadata;
use allocsim::workbench::Answer as _;
use allocsim::workbench::features::grid::ServerRole;
use allocsim::workbench::features::overflow::{MarkedServer, MembersQuery};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Target, Window, words};
use allocsim_model::numbers::NumberRange;
use yew::prelude::*;

use super::EntryProps;
use super::sample_servers::SampleServersOffer;
use super::timeline_offer::TimelineOffer;
use crate::context::use_detail;
use crate::widgets::{
    Button, Captioned, Grids, Legend, More, NumberField, Section, Slider, SourceLink, TableView, headline, nothing,
    number_what_if, prose, what_if,
};

/// How many requests are told whether they lose candidates.
const REQUESTS: usize = 10;

static LEGEND: Legend = Legend {
    roles: &[
        (ServerRole::ToMark, "to be marked"),
        (ServerRole::Matching, "already marked"),
        (ServerRole::Allocated, "left alone"),
        (ServerRole::Ready, "Ready"),
        (ServerRole::Deleted, "deleted"),
        (ServerRole::Other, "in another state"),
    ],
    number_prefix: "",
};

#[component]
pub fn OverflowView(EntryProps { answer, index }: &EntryProps) -> Html {
    let report = &answer.report;
    let overflow = &report.overflow[*index];
    let totals = report.totals.iter().find(|totals| {
        (&totals.kind, &totals.namespace, &totals.name) == (&overflow.kind, &overflow.namespace, &overflow.name)
    });
    let servers = totals.map_or(0, |totals| totals.servers);
    let lead = headline(overflow.headline());
    if servers == 0 {
        let owners = vec![Target::new(&overflow.kind, &overflow.namespace, &overflow.name)];
        let fleet = report.fleets.iter().position(|fleet| fleet.location == overflow.location);
        return html! {
            <>
                {lead}
                <SampleServersOffer {answer} {owners}
                    text="Paste `kubectl get gameservers -o yaml` too, or try it on some made-up servers." />
                if let Some(index) = fleet {
                    <TimelineOffer {answer} {index} />
                }
            </>
        };
    }
    let path = ["replicas", &overflow.scaled];
    let label = format!("Replicas of {}", overflow.scaled);
    let value = overflow.scaled_replicas as i64;
    let edit = number_what_if(&path);
    html! {
        <>
            {lead}
            <div class="row scale wide-numbers">
                <Captioned title="Replicas">
                    <Slider label={label.clone()} {value} reach={value.max(servers as i64).max(10)} edit={&edit} />
                    <NumberField label={format!("{label}, as a number")} {value} bounds={NumberRange::COUNT32} {edit} />
                </Captioned>
            </div>
            if let Some(scale) = answer.what_if(&path) {
                <p class="warning">
                    {"This is a what-if. "}
                    {prose(&format!("It overrides the `replicas` of {}. ", words::code(&overflow.scaled)))}
                    <Button class="link undo" does={what_if(scale.reset())}>{"Use the manifest's"}</Button>
                </p>
            }
            <p class="sum">{&overflow.sum}</p>
            for shift in overflow.candidates.iter().take(REQUESTS) {
                <p class={if shift.after == shift.before { "note" } else { "warning" }}>{prose(&shift.summary())}</p>
            }
            <Members index={*index} order={overflow.order.clone()} />
        </>
    }
}

#[derive(Properties, PartialEq)]
struct MembersProps {
    index: usize,
    order: String,
}

#[component]
fn Members(MembersProps { index, order }: &MembersProps) -> Html {
    let window = use_state(Window::default);
    let picked = use_state(|| None);
    let query = MembersQuery { index: *index, focus: (*picked).clone(), window: (*window).clone() };
    let detail = use_detail(Some(DetailQuery::Overflow(query)));
    let onpick = use_callback(picked.setter(), |name, picked| picked.set(Some(name)));
    let Some(Detail::Overflow(detail)) = detail.as_deref() else { return nothing() };
    let focus = detail.focus.as_ref().map(|focus| focus.name.clone());
    html! {
        <>
            <Grids id="overflow" grids={vec![detail.grid.clone()]} legend={&LEGEND} {focus} onpick={&onpick} />
            <More about="One server before and after, and the order of marking." picked={(*picked).clone()}>
                {detail.focus.as_ref().map(before_and_after)}
                <Section title="Order of marking">
                    <p class="note">{prose(&format!("{order}."))}</p>
                    <TableView label="Members" table={detail.table.clone()} {window} {onpick} />
                </Section>
            </More>
        </>
    }
}

fn before_and_after(focus: &MarkedServer) -> Html {
    let pairs = |title: &str, pairs: &Map<String>, earlier: &Map<String>| {
        html! {
            if !pairs.is_empty() {
                <div class="note">{title}</div>
                for (key, value) in pairs.iter() {
                    <@{if earlier.get(key) == Some(value) { "div" } else { "ins" }} class="pair">
                        {format!("{key}: {value}")}
                    </@>
                }
            }
        }
    };
    let side = |title: &str, metadata: &Metadata| {
        html! {
            <div class="card">
                <h3>{title}</h3>
                {pairs("labels", &metadata.labels, &focus.before.labels)}
                {pairs("annotations", &metadata.annotations, &focus.before.annotations)}
            </div>
        }
    };
    html! {
        <Section title="One server, before and after">
            <p><SourceLink to={focus.location.clone()}>{&focus.summary}</SourceLink></p>
            <div class="columns">{side("Before", &focus.before)}{side("After", &focus.after)}</div>
        </Section>
    }
}
