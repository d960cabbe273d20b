//! Which member clusters a federated workload is confined to.

use allocsim::federation::{ANNOTATION, Federation, write_targets};
use allocsim::workbench::Answer as _;
use allocsim::workbench::features::{self, federation::FederationControl};
use allocsim::workbench::{Change, Edit, Target};
use yew::prelude::*;

use crate::widgets::{Button, Captioned, Field, Section, Snippet, headline, prose, what_if};

/// The what-if that lists the members. Without it, they are those that the workload names.
const MEMBERS: [&str; 2] = ["federation", "clusters"];

#[derive(Properties, PartialEq)]
pub struct FederationViewProps {
    pub federation: Federation,
}

#[component]
pub fn FederationView(FederationViewProps { federation }: &FederationViewProps) -> Html {
    let target = Target::new(&federation.kind, &federation.namespace, &federation.name);
    let edit = |control| Edit::Control(target.clone(), features::Control::Federation(control));
    let is_overridden = federation.annotation.is_some();
    let switch = |name: &String| {
        let pressed = federation.selected.contains(name);
        html! {
            <Button class="switch member" {pressed} disabled={is_overridden || federation.unreadable}
                does={edit(FederationControl::Member { name: name.clone(), is_selected: !pressed })}>{name}</Button>
        }
    };
    html! {
        <>
            {headline(federation.headline())}
            <Section title="Member clusters">
                <div class="row" role="group" aria-label="Member clusters">
                    {for federation.members.iter().map(switch)}
                </div>
                <div class="row scale">
                    <Captioned title="All members">
                        <Field label="Member clusters, with commas between them" value={federation.members.join(", ")}
                            read={|typed: String| Ok(what_if(Change::list(&MEMBERS, &typed)))} />
                    </Captioned>
                </div>
            </Section>
            <Section title="The annotation">
                if federation.unreadable && !is_overridden {
                    <p class="warning">
                        {"It cannot be read, so the switches would replace it. Fix it in the editor."}
                    </p>
                } else if let Some(targets) = &federation.targets {
                    <p class="note">{prose(&format!("`{ANNOTATION}`, as Federation writes it:"))}</p>
                    <Snippet label="the annotation" text={write_targets(targets)} />
                } else {
                    <p class="note">{"There is none, so every member is selected. Switch one off to write it."}</p>
                }
                if is_overridden {
                    <p class="warning">
                        {prose("This comes from the what-if `setTargets`. The switches are off while \
                            that is in force.")}
                    </p>
                    <div class="row actions">
                        <Button does={edit(FederationControl::WriteTargets)}>{"Write it into the manifest"}</Button>
                        <Button does={what_if(Change::remove(&["federation", "setTargets"]))}>
                            {"Back to the manifest's own"}
                        </Button>
                    </div>
                }
            </Section>
        </>
    }
}
