//! A Scenario's `replicas`.

use crate::base::Map;
use crate::base::source::{Identity, Located};
use crate::manifest::{Field, Prop, Shape, optional};

/// By `namespace/name`.
#[derive(Clone, Debug, Default)]
pub struct Scale(pub(super) Map<Located<usize>>);

impl Scale {
    pub const FIELD: Prop = optional("replicas", &Shape::Map(&Shape::COUNT32))
        .about("Scales Fleets and GameServerSets, by `namespace/name`.");

    pub fn read(spec: &Field) -> Self {
        let replicas = spec.get(Self::FIELD.key);
        Self(replicas.entries().filter_map(|(name, field)| Some((name, field.located(Field::count)?))).collect())
    }

    /// The replicas that it asks of an object, in place of that one's own.
    pub fn of(&self, id: &Identity) -> Option<usize> {
        let is_scalable = matches!(&*id.kind, "Fleet" | "GameServerSet");
        if is_scalable { self.0.get(&id.qualified_name()).map(|replicas| replicas.value) } else { None }
    }
}
