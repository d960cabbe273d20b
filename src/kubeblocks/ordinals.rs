//! An instance template's `ordinals`, which name its pods in 1.0.

use std::ops::RangeInclusive;

use crate::base::Ordered;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const RANGE: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("start", &Shape::COUNT32).about("The first number."),
        optional("end", &Shape::COUNT32).about("The last number."),
    ],
);

pub const ORDINALS: Prop = optional(
    "ordinals",
    &Shape::Object(
        Keys::Open,
        &[
            optional("ranges", &Shape::List(&RANGE)).about("Runs of numbers."),
            optional("discrete", &Shape::List(&Shape::COUNT32)).about("Single numbers."),
        ],
    ),
)
.about("The numbers that end its pods' names, in 1.0.");

/// By their starts. They may overlap.
#[derive(Debug)]
pub struct OrdinalRanges(Vec<RangeInclusive<usize>>);

impl OrdinalRanges {
    /// None if it lists no number.
    pub fn read(field: &Field) -> Option<Self> {
        let [ranges, discrete] = ["ranges", "discrete"].map(|key| field.get(key));
        let runs = ranges.items().filter_map(|range| Some(range.get("start").count()?..=range.get("end").count()?));
        let single = discrete.items().filter_map(|number| number.count()).map(|number| number..=number);
        let all = Vec::from_iter(runs.chain(single).filter(|own| !own.is_empty()).ordered_by_key(|own| *own.start()));
        (!all.is_empty()).then_some(Self(all))
    }

    pub fn ranges(&self) -> usize {
        self.0.len()
    }

    /// Each once, the lowest first.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        let mut next = 0;
        self.0.iter().flat_map(move |range| {
            let unseen = next.max(*range.start())..=*range.end();
            next = next.max(range.end().saturating_add(1));
            unseen
        })
    }
}
