//! What the page's controls do to the input. Each edit rewrites the text in place.

mod append;
mod change;
mod files;
mod outage;
mod rename;
mod rewrite;
mod supersede;
mod what_if;

use rustc_hash::FxHashSet;

use super::features::scheduling::NodeControl;
use super::features::{Control, SampleObjects, drain};
use crate::agones::routing::controls::orphaned_what_ifs;
use crate::agones::routing::renaming::Renaming;
use crate::answer::{Change, EditStep, Target};
use crate::base::{apply, exchanged};
use crate::diagnostic::Fix;
use crate::drain::Drain;
use crate::input::{File, World};
use crate::placement::node_controls::orphaned_names;
use crate::scenario::Scenario;
use crate::scenario::schema::NAMESPACE;
use crate::timeline::plan::writing;
use crate::timeline::{Plan, Timeline};
use files::{Files, UNSAFE};
pub use supersede::Succession;

/// Apart from a fix, each names its object and says what is to be. Making it twice is the same as making it once.
#[apply(exchanged)]
pub enum Edit {
    Set(Target, Vec<Change>),
    /// Paths start at the `spec` of the Scenario that is followed, which is added if there is none.
    WhatIf(Vec<Change>),
    /// The namespace of the manifests that name none. It is kept in a Scenario, and None takes it out.
    Namespace(Option<String>),
    Control(Target, Control),
    /// Takes nodes down, brings them back or adds some, in the Scenario that is followed.
    Nodes(NodeControl),
    Drain(drain::DrainControl),
    /// Its sizes go into the manifests and the Scenarios, and its limits into the one that is followed.
    Plan(Box<Plan>),
    /// With its comments, and the what-ifs that are about nothing else.
    Remove(Target),
    /// The copy gets this name.
    Duplicate(Target, String),
    /// Takes a cluster down or brings it back, in the Scenario that is followed.
    Outage {
        cluster: String,
        is_down: bool,
    },
    /// In one routing's policies, and in what the Scenarios say of it.
    RenameCluster(Renaming),
    /// It holds only for the text that it was offered for.
    Fix(Fix),
    Add(SampleObjects),
    /// Closes the files that new ones take the place of, and keeps their what-ifs.
    Supersede(Succession),
}

impl Edit {
    /// All files after the edit, already read. One that is added comes last.
    pub fn apply(&self, files: &[File], scenario: Option<&str>) -> Result<Vec<File>, String> {
        let world = World::new(files, None);
        self.apply_to(&world, Scenario::followed(&world.store, scenario))
    }

    pub(super) fn apply_to(&self, world: &World, followed: &Scenario) -> Result<Vec<File>, String> {
        let store = &world.store;
        let scenarios = store.all::<Scenario>();
        let is_alone = scenarios.len() == 1;
        let mut files = Files { all: world.files.clone(), namespace: world.namespace.clone() };
        let take = |files: &mut Files, steps: Option<Vec<EditStep>>| {
            steps.ok_or(UNSAFE)?.into_iter().try_for_each(|step| match step {
                EditStep::Set(target, changes) => files.set(&target, &changes),
                EditStep::Remove(target) => files.remove(&target),
                EditStep::WhatIf(changes) => what_if::apply(files, followed, is_alone, &changes),
            })
        };
        match self {
            Self::Set(target, changes) => files.set(target, changes)?,
            Self::WhatIf(changes) => {
                let orphans = orphaned_names(changes, store, &followed.what_if::<Drain>().ok_or(UNSAFE)?.nodes);
                what_if::apply(&mut files, followed, is_alone, &[&orphans[..], changes].concat())?;
            }
            Self::Namespace(name) => {
                let path = [NAMESPACE.key];
                let change = [name.as_ref().map_or(Change::remove(&path), |name| Change::set(&path, name))];
                let mut holders = Vec::from_iter(scenarios.into_iter().filter(|scenario| scenario.namespace.is_some()));
                if holders.is_empty() {
                    holders.push(followed);
                }
                for scenario in holders {
                    what_if::apply(&mut files, scenario, is_alone, &change)?;
                }
            }
            Self::Control(target, control) => {
                files.find(target)?;
                control.objection(target, store).map_or(Ok(()), Err)?;
                take(&mut files, control.steps(target, store, followed))?;
            }
            Self::Drain(control) => take(&mut files, control.steps(store, followed.what_if::<Drain>().ok_or(UNSAFE)?))?,
            Self::Plan(plan) => {
                take(&mut files, followed.what_if::<Timeline>().map(|own| writing::steps(plan, store, own)))?;
                for scenario in scenarios {
                    if let Some(own) = scenario.what_if::<Timeline>().filter(|own| own.timeline.is_some()) {
                        what_if::apply(&mut files, scenario, is_alone, &writing::overrides(plan, store, own))?;
                    }
                }
            }
            Self::Nodes(control) => {
                let changes = control.changes(store, &followed.what_if::<Drain>().ok_or(UNSAFE)?.nodes);
                what_if::apply(&mut files, followed, is_alone, &changes)?
            }
            Self::Remove(target) => {
                files.remove(target)?;
                let orphans = Vec::from_iter(orphaned_what_ifs(store, target));
                for scenario in scenarios {
                    what_if::apply(&mut files, scenario, is_alone, &orphans)?;
                }
            }
            Self::Duplicate(target, name) => files.duplicate(target, name)?,
            Self::Outage { cluster, is_down: true } => outage::begin(&mut files, store, followed, is_alone, cluster)?,
            Self::Outage { cluster, is_down: false } => outage::end(&mut files, followed, is_alone, cluster)?,
            Self::RenameCluster(renaming) => rename::cluster(&mut files, store, renaming)?,
            Self::Supersede(succession) => files.all = succession.apply(&files.all),
            Self::Fix(fix) => files.fix(fix)?,
            Self::Add(sample) => {
                let taken: FxHashSet<_> =
                    world.written().map(|object| object.name(world.namespace.as_deref())).collect();
                let is_taken = |target: &Target| taken.contains(&[&*target.kind, &target.namespace, &target.name]);
                if let Some(addition) = sample.make(store, followed, is_taken) {
                    files.add(&addition)?;
                }
            }
        }
        Ok(files.all)
    }
}
