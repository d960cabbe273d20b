//! One GameServer, whose cells edit the YAML in place.

use allocsim::workbench::features::labels;
use allocsim::workbench::features::totals::{STATES, ServerRow};
use allocsim::workbench::{Change, Edit, Target};
use allocsim_model::numbers::NumberRange;
use yew::prelude::*;

use crate::widgets::{Button, Captioned, Field, FieldKind, NumberField, Select, SelectOption, SourceLink};

#[derive(Clone)]
pub struct Duplicate {
    pub original: Target,
    pub copy: Target,
}

#[derive(Properties, PartialEq)]
pub struct ServerRowProps {
    pub row: ServerRow,
    pub names_namespace: bool,
    pub onduplicate: Callback<Duplicate>,
}

#[component]
pub fn Server(ServerRowProps { row, names_namespace, onduplicate }: &ServerRowProps) -> Html {
    let ServerRow { target, status, copy_name, .. } = row;
    let name = if *names_namespace { format!("{}/{}", target.namespace, target.name) } else { target.name.clone() };
    let label = |what: &str| format!("{what} of {name}");
    let set = {
        let target = target.clone();
        Callback::from(move |change| Edit::Set(target.clone(), vec![change]))
    };
    let state = |&state: &&str| {
        SelectOption::new(state, state == status.state, set.emit(Change::set(&["status", "state"], state)))
    };
    let counter = |key: String| set.reform(move |count| Change::set(&["status", "counters", &key, "count"], &count));
    let list = |key: String, capacity: i64| {
        let set = set.clone();
        move |typed: String| ServerRow::fill_list(&key, capacity, &typed).map(|change| set.emit(change))
    };
    let place = {
        let set = set.clone();
        move |typed: String| ServerRow::move_to(&typed).map(|change| set.emit(change))
    };
    let relabel = {
        let row = row.clone();
        move |typed: String| {
            labels::relabel(&row.status.labels, &typed).map(|changes| Edit::Set(row.target.clone(), changes))
        }
    };
    let duplicate =
        Duplicate { original: target.clone(), copy: Target::new(&target.kind, &target.namespace, copy_name) };
    html! {
        <tr>
            <td class="server-name">
                <SourceLink to={row.location.clone()}>{&target.name}</SourceLink>
                <span class="note">{&target.namespace}</span>
            </td>
            <td data-label="State">
                <Select label={label("State")} choices={Vec::from_iter(STATES.iter().map(state))}
                    placeholder={(!STATES.contains(&&*status.state)).then(|| status.state.clone())} />
            </td>
            <td class="server-node" data-label="Node">
                <Field label={label("Node")} value={row.node.clone()} read={place} kind={FieldKind::Wrapped} />
            </td>
            <td data-label="Counts"><div class="counts">
                for (key, level) in status.counters.iter() {
                    <Captioned title={key.to_owned()}>
                        <NumberField label={label(&format!("Count {key}"))} value={level.count.0}
                            bounds={NumberRange::new(0, level.capacity.0)} edit={counter(key.to_owned())} />
                        <span class="note">{format!("/ {}", level.capacity)}</span>
                    </Captioned>
                }
                for (key, level) in status.lists.iter() {
                    <Captioned title={key.to_owned()}>
                        <Field label={label(&format!("List {key}"))} value={level.values.join(", ")}
                            read={list(key.to_owned(), level.capacity.0)} />
                        <span class="note">{format!("/ {}", level.capacity)}</span>
                    </Captioned>
                }
            </div></td>
            <td class="labels" data-label="Labels">
                <Field label={label("Labels")} value={labels::text(&status.labels)} read={relabel}
                    kind={FieldKind::Wrapped} />
            </td>
            <td class="row-actions"><div class="icons">
                <span onclick={onduplicate.reform(move |_| duplicate.clone())}>
                    <Button class="icon" label={format!("Duplicate {name}")}
                        does={Edit::Duplicate(target.clone(), copy_name.clone())}>{"+"}</Button>
                </span>
                <Button class="icon remove" label={format!("Remove {name}")} does={Edit::Remove(target.clone())}>
                    {"×"}
                </Button>
            </div></td>
        </tr>
    }
}
