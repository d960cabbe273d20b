//! One look for each cluster and each workload, tied to its name, so that no edit or outage recolours it.

use allocsim::Report;
use allocsim::workbench::Titled;

const COLOURS: usize = 6;
const PATTERNS: usize = 4;
/// How many routings have their clusters given a look.
const ROUTINGS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub struct ClusterLook {
    pub colour: usize,
    /// 0 for none. Patterns tell clusters apart once the colours have run out.
    pub pattern: usize,
}

impl ClusterLook {
    fn of_slot(slot: usize) -> Self {
        Self { colour: slot % COLOURS, pattern: slot / COLOURS % PATTERNS }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Palette {
    clusters: ColourSlots,
    /// By title.
    workloads: ColourSlots,
}

#[derive(Clone, Default, PartialEq)]
struct ColourSlots(Vec<String>);

impl ColourSlots {
    fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|slot| slot == name)
    }

    /// A name that is gone keeps its slot until another needs it, so that mending a typo brings a colour back.
    fn admit<'n>(&mut self, names: impl IntoIterator<Item = &'n String>, is_present: impl Fn(&str) -> bool) {
        for name in names {
            if self.find(name).is_none() {
                match self.0.iter().position(|known| !is_present(known)) {
                    Some(free) => self.0[free] = name.clone(),
                    None => self.0.push(name.clone()),
                }
            }
        }
    }
}

impl Palette {
    /// Gives each new name the first look that no present one has.
    pub(crate) fn admit(&mut self, report: &Report) {
        let is_present = |name: &str| report.routing.iter().any(|routing| routing.clusters.get(name).is_some());
        self.clusters.admit(report.routing.iter().take(ROUTINGS).flat_map(|routing| &routing.order), is_present);
        let titles: Vec<String> = report.scheduling.iter().take(COLOURS * PATTERNS).map(Titled::title).collect();
        self.workloads.admit(&titles, |title| titles.iter().any(|present| present == title));
    }

    /// Tables call the cluster without a name "(unnamed)", so an unknown name gets that one's look.
    pub fn look(&self, name: &str) -> ClusterLook {
        ClusterLook::of_slot(self.clusters.find(name).or_else(|| self.clusters.find("")).unwrap_or(0))
    }

    /// None once the looks have run out.
    pub fn workload_look(&self, title: &str) -> Option<ClusterLook> {
        self.workloads.find(title).map(ClusterLook::of_slot)
    }
}
