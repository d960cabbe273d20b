//! The controls of a KubeBlocks component whose legacy `affinity` is in force.

use std::rc::Rc;

use allocsim::scheduling::Scheduling;
use allocsim::workbench::features::scheduling::{ComponentControls, WorkloadControl};
use itertools::Itertools;
use yew::prelude::*;

use super::workload::edit;
use crate::context::ViewChoices;
use crate::widgets::{Button, Segmented};

const USUAL_KEYS: [&str; 2] = ["topology.kubernetes.io/zone", "kubernetes.io/hostname"];

#[derive(Properties, PartialEq)]
pub struct LegacyControlsProps {
    pub entry: Rc<Scheduling>,
    pub now: ComponentControls,
}

#[component]
pub fn LegacyControls(LegacyControlsProps { entry, now }: &LegacyControlsProps) -> Html {
    // A key that is switched off is in the YAML no more, and its switch must stay.
    let kept: Rc<ViewChoices> = use_context().unwrap_or_default();
    let known = USUAL_KEYS.map(str::to_owned).into_iter().chain(kept.topology_keys.borrow().clone());
    let keys = known.chain(now.topology_keys.iter().cloned()).unique().collect_vec();
    let shown = keys.clone();
    let onclick = move |_| drop(kept.topology_keys.replace(shown.clone()));
    let switch = |key: &String| {
        let pressed = now.topology_keys.contains(key);
        let does = edit(entry, WorkloadControl::TopologyKey { key: key.clone(), is_listed: !pressed });
        html! { <Button class="switch" {pressed} {does}>{key}</Button> }
    };
    html! {
        <>
            <div class="row">
                <Segmented label="Keep apart">
                    <Button pressed={!now.required} does={edit(entry, WorkloadControl::Required(false))}>{"Preferred"}</Button>
                    <Button pressed={now.required} does={edit(entry, WorkloadControl::Required(true))}>{"Required"}</Button>
                </Segmented>
                <Segmented label="Tenancy">
                    <Button pressed={!now.dedicated} does={edit(entry, WorkloadControl::Dedicated(false))}>
                        {"SharedNode"}
                    </Button>
                    <Button pressed={now.dedicated} does={edit(entry, WorkloadControl::Dedicated(true))}>
                        {"DedicatedNode"}
                    </Button>
                </Segmented>
            </div>
            <div class="row" role="group" aria-label="Topology keys" {onclick}>
                <span class="caption">{"Topology keys"}</span>
                {for keys.iter().map(switch)}
            </div>
        </>
    }
}
