//! The Report's `changes`, and how they are shown.

use crate::answer::{Cell, Headline, Outline, Row, Table, Titled};
use crate::base::{Location, Ordered, apply, reported, words};

/// What applying one manifest does to the exported cluster.
///
/// ```
/// let report = allocsim::analyze("
/// {apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: a, labels: {team: red}}}
/// ---
/// {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: blue}}}
/// ");
/// assert_eq!(report.changes[0].action, allocsim::ApplyAction::Changed);
/// assert_eq!(report.changes[0].fields[0].path, "metadata.labels.team");
/// ```
#[apply(reported)]
pub struct ObjectChange {
    /// The object's kind.
    pub kind: String,
    /// Its namespace, or `default`.
    pub namespace: String,
    /// Its name, or else its `generateName`.
    pub name: String,
    /// What becomes of it.
    pub action: ApplyAction,
    /// Where the manifest is written.
    pub location: Location,
    /// The first 50 fields that differ from the live object's.
    pub fields: Vec<ChangedField>,
    /// How many differ in all.
    pub field_count: usize,
}

/// What becomes of a manifest.
#[apply(reported)]
#[derive(Copy, Eq)]
pub enum ApplyAction {
    /// The export has no such object.
    Created,
    /// The live object changes.
    Changed,
    /// The live object is as the manifest says already.
    Unchanged,
    /// It has an error, so the cluster stays as it is.
    Refused,
}

/// A field that a manifest changes. A value that allocsim does not read is only `set`, or `one value` and `another`.
#[apply(reported)]
pub struct ChangedField {
    /// With the items of a list by their names, where they have one: `spec.template.spec.containers[app].image`.
    pub path: String,
    /// The live value. None if it is not set.
    pub before: Option<String>,
    /// The value once the manifest is applied. None if it is not set.
    pub after: Option<String>,
    /// Where the manifest has it, or else the nearest field above it.
    pub location: Location,
}

impl ApplyAction {
    /// Whether it is created or changed.
    pub fn changes_cluster(self) -> bool {
        matches!(self, Self::Created | Self::Changed)
    }

    /// The name that the Report uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Changed => "changed",
            Self::Unchanged => "unchanged",
            Self::Refused => "refused",
        }
    }
}

impl Titled for ObjectChange {
    fn title(&self) -> String {
        match &*self.namespace {
            "default" => format!("{} {}", self.kind, self.name),
            namespace => format!("{} {namespace}/{}", self.kind, self.name),
        }
    }
}

impl ObjectChange {
    /// Its fields, with their live and their applied values.
    #[doc(hidden)]
    pub fn table(&self) -> Table {
        let row = |field: &ChangedField| {
            let [before, after] = [&field.before, &field.after].map(|side| side.as_deref().unwrap_or("not set"));
            Row::at(&field.location, vec![Cell::text(&field.path), Cell::text(before), Cell::strong(after)])
        };
        Table {
            total: self.field_count,
            ..Table::new(["Field", "Live", "Applied"], self.fields.iter().map(row).collect())
        }
    }

    /// "1 object is changed and 11 objects are unchanged."
    #[doc(hidden)]
    pub fn summary(changes: &[Self]) -> String {
        use ApplyAction::{Changed, Created, Refused, Unchanged};
        let counted = [Refused, Changed, Created, Unchanged].into_iter().filter_map(|action| {
            let count = changes.iter().filter(|change| change.action == action).count();
            let verb = words::agree(count, "is", "are");
            (count > 0).then(|| format!("{} {verb} {}", words::count(count, "object"), action.as_str()))
        });
        format!("{}.", words::and(counted))
    }

    /// The unchanged ones are only counted.
    pub(crate) fn outline(changes: &[Self], headline: Option<Headline>, outline: &mut Outline) {
        if changes.is_empty() {
            return;
        }
        match headline {
            Some(headline) => outline.answer("The change".to_owned(), headline),
            None => outline.heading("The change"),
        }
        outline.text(Self::summary(changes));
        let listed = changes.iter().filter(|change| change.action != ApplyAction::Unchanged);
        let listed = listed.ordered_by_key(|change| change.action != ApplyAction::Refused);
        let (detailed, mut others): (Vec<_>, Vec<_>) = listed.partition(|change| change.field_count > 0);
        for change in detailed.iter().take(Outline::ROWS) {
            outline.text(format!("{} is {}:", words::code(&change.title()), change.action.as_str()));
            outline.table(change.table());
        }
        others.extend(detailed.iter().skip(Outline::ROWS));
        let row = |change: &Self| {
            Row::at(&change.location, vec![Cell::text(change.title()), Cell::text(change.action.as_str())])
        };
        outline.table(Table::new(["Object", "Is"], others.into_iter().map(row).collect()));
    }
}
