//! What a Scenario says about requests.

use crate::answer::Seed;
use crate::base::source::Located;
use crate::limits;
use crate::manifest::{Field, Prop, Shape, optional};

const REQUESTS: Prop = optional("requests", &Shape::Amount { least: 1, limit: limits::REQUESTS })
    .about("How often each GameServerAllocation is tried on the pasted servers.");
const BATCH_SIZE: Prop = optional("batchSize", &Shape::Amount { least: 1, limit: limits::BATCH_SIZE })
    .about("How many of those wait together.");

#[derive(Debug, Default)]
pub struct AllocationWhatIf {
    pub seed: Seed,
    pub requests: Option<Located<usize>>,
    pub batch_size: Option<Located<usize>>,
}

impl AllocationWhatIf {
    pub const FIELDS: &[Prop] = &[Seed::FIELD, REQUESTS, BATCH_SIZE];

    pub fn read(spec: &Field) -> Self {
        let [requests, batch_size] = [REQUESTS, BATCH_SIZE].map(|prop| spec.get(prop.key).located(Field::count));
        Self { seed: Seed::read(spec), requests, batch_size }
    }

    pub fn sends(&self) -> usize {
        self.requests.as_ref().map_or(1, |requests| requests.value)
    }

    pub fn batch_size(&self) -> usize {
        self.batch_size.as_ref().map_or(1, |size| size.value)
    }
}
