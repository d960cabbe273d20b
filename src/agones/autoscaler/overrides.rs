//! A Scenario's `clusters.NAME.autoscalers`: what one cluster's overlay changes in a FleetAutoscaler.

use super::policy::{Autoscaler, BufferSize, Sizing};
use crate::base::source::{Located, Site};
use crate::base::{Map, words};
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const BUFFER: Prop = optional("bufferSize", &Shape::IntOrPercent).about("Its buffer there.");
const BOUNDS: [Prop; 4] = [
    optional("minReplicas", &Shape::COUNT32).about("The minimum of a Buffer policy there."),
    optional("maxReplicas", &Shape::COUNT32).about("The maximum of a Buffer policy there."),
    optional("minCapacity", &Shape::COUNT64).about("The minimum of a Counter or a List policy there."),
    optional("maxCapacity", &Shape::COUNT64).about("The maximum of a Counter or a List policy there."),
];
const ENTRY: Shape = Shape::Object(Keys::Closed, &[BUFFER, BOUNDS[0], BOUNDS[1], BOUNDS[2], BOUNDS[3]]);
pub const CHAIN: Prop =
    optional("chain", &Shape::Map(&ENTRY)).about("The same for single entries of a Chain, by `id`.");
const SETTINGS: Shape = Shape::Object(Keys::Closed, &[BUFFER, BOUNDS[0], BOUNDS[1], BOUNDS[2], BOUNDS[3], CHAIN]);
pub const AUTOSCALERS: Prop = optional("autoscalers", &Shape::Map(&SETTINGS))
    .about("Its own settings in a timeline, by the FleetAutoscaler's name or `namespace/name`.");

#[derive(Debug)]
pub struct AutoscalerOverride {
    /// For every entry.
    whole: OverriddenValues,
    entries: Map<OverriddenValues>,
}

#[derive(Debug)]
struct OverriddenValues {
    buffer: Option<Located<BufferSize>>,
    bounds: Map<Located<i64>>,
    site: Site,
}

impl OverriddenValues {
    fn read(field: &Field) -> Self {
        let bound = |prop: &Prop| Some((prop.key, field.get(prop.key).located(Field::int)?));
        Self {
            buffer: field.get(BUFFER.key).if_set(BufferSize::read),
            bounds: BOUNDS.iter().filter_map(bound).collect(),
            site: field.site(),
        }
    }

    fn apply(&self, sizing: &mut Sizing) {
        let [min, max] = sizing.keys().map(|key| self.bounds.get(key).cloned());
        *sizing = Sizing {
            buffer: self.buffer.as_ref().unwrap_or(&sizing.buffer).clone(),
            min: min.unwrap_or_else(|| sizing.min.clone()),
            max: max.unwrap_or_else(|| sizing.max.clone()),
        };
    }
}

impl AutoscalerOverride {
    pub fn read(field: &Field) -> Self {
        let entries = field.get(CHAIN.key).entries().map(|(id, entry)| (id, OverriddenValues::read(&entry))).collect();
        Self { whole: OverriddenValues::read(field), entries }
    }

    pub fn site(&self) -> &Site {
        &self.whole.site
    }

    /// Where Agones would refuse the result, that entry stays as it is written, and there is an error.
    pub fn apply(&self, written: &Autoscaler, findings: &mut Findings) -> Autoscaler {
        let mut autoscaler = written.clone();
        for entry in &mut autoscaler.entries {
            let own = self.entries.get(&entry.id);
            let Some(sizing) = entry.rule.sizing_mut() else { continue };
            let mut changed = sizing.clone();
            [&self.whole].into_iter().chain(own).for_each(|values| values.apply(&mut changed));
            // Agones does not check what a Schedule holds.
            match changed.fault().filter(|_| entry.schedule.is_none()) {
                Some((key, demand)) => {
                    let message = format!("With this, Agones refuses the FleetAutoscaler: `{key}` must {demand}.");
                    findings.add(Code::InvalidValue, &own.unwrap_or(&self.whole).site, message);
                }
                None => *sizing = changed,
            }
        }
        self.check_used(written, findings);
        autoscaler
    }

    fn check_used(&self, autoscaler: &Autoscaler, findings: &mut Findings) {
        let name = words::code(&autoscaler.id.name);
        let entries = self.entries.iter().map(|(id, values)| (Some(id), values));
        for (id, values) in [(None, &self.whole)].into_iter().chain(entries) {
            let meant = autoscaler.entries.iter().filter(|entry| id.is_none_or(|id| entry.id == id));
            let mut sizings = meant.filter_map(|entry| entry.rule.sizing());
            let unknown = values.bounds.iter().find(|(key, _)| !sizings.clone().any(|own| own.keys().contains(key)));
            if sizings.next().is_none() {
                let entry = id.map_or("policy".to_owned(), |id| format!("entry {}", words::code(id)));
                findings.add(Code::UnusedWhatIf, &values.site, format!("{name} has no {entry} with a buffer."));
            } else if let Some((key, bound)) = unknown {
                findings.add(Code::UnusedWhatIf, &bound.site, format!("The policy of {name} has no `{key}`."));
            }
        }
    }
}
