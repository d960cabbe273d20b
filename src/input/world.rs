//! What the cluster would hold after all files were applied, sorted by kind.

use rustc_hash::FxHashMap;

use super::File;
use super::kinds::{Object, Part};
use crate::agones::allocation::Request;
use crate::agones::group::Group;
use crate::agones::routing::{Policy, RoutedRequest, Secret};
use crate::agones::server::GameServer;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::federation::Federated;
use crate::scenario::Scenario;
use crate::scheduling;

#[derive(Default)]
pub struct World<'a> {
    pub scenarios: Vec<&'a Scenario>,
    pub policies: Vec<&'a Policy>,
    pub routed_requests: Vec<&'a RoutedRequest>,
    pub secrets: Vec<&'a Secret>,
    pub requests: Vec<&'a Request>,
    pub servers: Vec<&'a GameServer>,
    pub groups: Vec<&'a Group>,
    pub scheduling: scheduling::Inputs<'a>,
    pub federated: Vec<&'a Federated>,
}

impl<'a> World<'a> {
    pub fn new(files: &'a [File], findings: &mut Findings) -> Self {
        let mut world = Self::default();
        for part in applied(files, findings).into_iter().flat_map(|object| &object.parts) {
            match part {
                Part::Scenario(scenario) => world.scenarios.push(scenario),
                Part::Policy(policy) => world.policies.push(policy),
                Part::RoutedRequest(request) => world.routed_requests.push(request),
                Part::Secret(secret) => world.secrets.push(secret),
                Part::Request(request) => world.requests.push(request),
                Part::Server(server) => world.servers.push(server),
                Part::Group(group) => world.groups.push(group),
                Part::Scheduling(part) => world.scheduling.add(part),
                Part::Federated(object) => world.federated.push(object),
            }
        }
        world
    }

    /// The Scenario with this name, or else the first.
    pub fn scenario(&self, name: Option<&str>) -> Option<&'a Scenario> {
        self.scenarios.iter().find(|scenario| Some(scenario.name()) == name).or(self.scenarios.first()).copied()
    }
}

/// The objects in input order, each later one in the place of an earlier one that it replaces.
fn applied<'a>(files: &'a [File], findings: &mut Findings) -> Vec<&'a Object> {
    let mut places: FxHashMap<[&str; 4], usize> = FxHashMap::default();
    let mut objects: Vec<&Object> = Vec::new();
    for object in files.iter().flat_map(|file| file.objects.iter()) {
        let id = &object.id;
        let place = if object.is_stored {
            *places.entry([&object.group, &id.kind, &id.namespace, &id.name]).or_insert(objects.len())
        } else {
            objects.len()
        };
        let Some(slot) = objects.get_mut(place) else {
            objects.push(object);
            continue;
        };
        let earlier = std::mem::replace(slot, object).id.locate();
        let file =
            if earlier.file == id.source.name { String::new() } else { format!(" of {}", words::code(&earlier.file)) };
        findings.add(
            Code::ReplacedObject,
            &id.site(),
            format!("This replaces the {} of the same name on line {}{file}.", id.kind, earlier.line),
        );
    }
    objects
}
