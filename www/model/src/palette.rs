//! One look for each cluster, tied to its name: a new weight, an outage or another cluster never recolours it.

use allocsim::Report;

const COLOURS: usize = 6;
const PATTERNS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub colour: usize,
    /// 0 for none. Patterns tell clusters apart once the colours have run out.
    pub pattern: usize,
}

#[derive(Clone, Default, PartialEq)]
pub struct Palette {
    slots: Vec<String>,
}

impl Palette {
    /// Gives each new cluster the first look that no present cluster has.
    pub(crate) fn admit(&mut self, report: &Report) {
        let is_present = |name: &str| report.routing.iter().any(|routing| routing.clusters.get(name).is_some());
        // A name that is gone keeps its slot until another needs it, so that mending a typo brings a colour back.
        for name in report.routing.iter().take(64).flat_map(|routing| &routing.order) {
            if self.slots.iter().all(|known| known != name) {
                let free = self.slots.iter().position(|known| !is_present(known));
                match free {
                    Some(at) => self.slots[at] = name.clone(),
                    None => self.slots.push(name.clone()),
                }
            }
        }
    }

    pub fn look(&self, name: &str) -> Look {
        let find = |name: &str| self.slots.iter().position(|slot| slot == name);
        let slot = find(name).or_else(|| find("")).unwrap_or(0);
        Look { colour: slot % COLOURS, pattern: slot / COLOURS % PATTERNS }
    }
}
