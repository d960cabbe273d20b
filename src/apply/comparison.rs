//! How the merged object differs from the live one.

use serde_json::json;

use super::defaults::{default, has_own_keys};
use super::difference::{DifferenceStep, FieldDifference, each_change};
use super::immutable::{ChangeRefusal, Growth, ImmutableFields, Objection};
use super::kept;
use super::meaning::text;
use super::object_type::ObjectType;
use super::report::ChangedField;
use crate::base::words;
use crate::kube::injectors::steers_injector;
use crate::limits;
use crate::manifest::{Document, Field, Shape};
use crate::store::ApplyEffects;

#[derive(Default)]
pub struct FieldComparison {
    /// The first few.
    pub fields: Vec<ChangedField>,
    pub field_count: usize,
    pub effects: ApplyEffects,
    pub refusal: Option<ChangeRefusal>,
    pub growth: Option<Growth>,
}

impl FieldComparison {
    /// `schema` is their kind's.
    pub fn new(live: &Document, manifest: &Document, merged: &Document, schema: Shape) -> Self {
        let mut comparison = Self::default();
        comparison.effects.kept_without_record = kept::without_record(live, manifest, merged, schema);
        let fixed = ImmutableFields::of(&live.root);
        each_change(live, merged, schema, &mut |difference| comparison.add(&difference, &fixed, live, merged));
        comparison
    }

    fn add(&mut self, difference: &FieldDifference, fixed: &ImmutableFields, live: &Document, merged: &Document) {
        self.field_count += 1;
        self.effects.changes_template |= difference.keys.starts_with(&["spec", "template"]);
        self.effects.changes_injection |= steers_injector(&live.root.owner.kind, difference.keys);
        if self.refusal.is_none() {
            let site = || written(&merged.root, difference, BeforeOrAfter::After).site();
            match fixed.objection(difference, &merged.root, site) {
                Some(Objection::Refusal(refusal)) => self.refusal = Some(refusal),
                Some(Objection::Growth(growth)) => self.growth = Some(growth),
                None => {}
            }
        }
        if self.fields.len() < limits::CHANGED_FIELDS {
            let sides = [
                written(&live.root, difference, BeforeOrAfter::Before),
                written(&merged.root, difference, BeforeOrAfter::After),
            ];
            let [before, after] = values(
                ObjectType::of(merged),
                difference,
                &sides,
                [live, merged].map(|side| is_switched_off(&side.root, difference)),
            )
            .unwrap_or_else(|| difference.without_values());
            self.fields.push(ChangedField {
                path: difference.path(),
                before,
                after,
                location: sides[1].site().locate(),
            });
        }
    }
}

#[derive(Clone, Copy)]
enum BeforeOrAfter {
    Before,
    After,
}

/// The field of `root` that a difference is about. For an item that it lacks, that is the list, with no value.
fn written<'a>(root: &Field<'a>, difference: &FieldDifference, side: BeforeOrAfter) -> Field<'a> {
    difference.steps.iter().fold(root.clone(), |field, step| match step {
        DifferenceStep::Key(key) => field.get(key),
        DifferenceStep::Item { places, .. } => {
            let item = places[side as usize].and_then(|at| field.items().nth(at));
            item.unwrap_or_else(|| field.missing_item())
        }
    })
}

/// Under another `type`, a strategy's `rollingUpdate` has no defaults.
fn is_switched_off(root: &Field, difference: &FieldDifference) -> bool {
    let ["spec", strategy, "rollingUpdate", ..] = difference.keys else { return false };
    !matches!(root.get("spec").get(strategy).get("type").str(), "" | "RollingUpdate")
}

/// Both sides as they are written, or else as defaults. None unless both may be shown.
fn values(
    object: ObjectType,
    difference: &FieldDifference,
    sides: &[Field; 2],
    dropped: [bool; 2],
) -> Option<[Option<String>; 2]> {
    // A URL, or a line that is indented too far, may have strayed into a field that is read.
    let is_label = difference.keys.split_last().is_some_and(|(_, holder)| has_own_keys(holder));
    let is_stray = |side: &Field| {
        side.is_opaque() || side.str().contains("://") || (is_label && side.str().contains([':', '=', '@', '/']))
    };
    let value = |(side, is_dropped): (&Field, bool)| match side.node {
        Some(node) => Some(words::clipped(&text(&json!(node))).to_owned()),
        None if is_dropped => None,
        None => default(object, difference.keys).map(str::to_owned),
    };
    (difference.is_read && !sides.iter().any(is_stray))
        .then(|| [(&sides[0], dropped[0]), (&sides[1], dropped[1])].map(value))
}
