//! Setting a control and setting it back gives the text that was there, with its comments and its spelling.

use allocsim::workbench::{Edit, Target};

use crate::document::FileVersion;
use crate::history::Gesture;
use crate::record::Selection;

/// One use of a control that shows a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Adjustment {
    /// The control's label.
    pub control: String,
    /// What it showed, and what the user has set it to.
    pub from: String,
    pub to: String,
}

/// Tells one control from all others: two objects may have controls of one label.
#[derive(Clone, PartialEq)]
pub(crate) struct ControlKey {
    label: String,
    object: Option<Target>,
    scenario: Option<String>,
    entry: Option<String>,
}

impl ControlKey {
    pub fn new(adjustment: &Adjustment, edit: &Edit, selection: &Selection) -> Self {
        let object =
            if let Edit::Set(target, _) | Edit::Control(target, _) = edit { Some(target.clone()) } else { None };
        let (scenario, entry) = (selection.scenario.clone(), selection.entries.first().cloned());
        Self { label: adjustment.control.clone(), object, scenario, entry }
    }
}

/// The files, and what a control shows for them.
pub(crate) struct Waypoint {
    pub files: Vec<FileVersion>,
    pub value: String,
}

/// Adjustments of one control, with nothing else between them.
pub(crate) struct RoundTrip {
    pub control: ControlKey,
    pub start: Waypoint,
    pub end: Waypoint,
    /// That of the last one.
    pub gesture: Gesture,
}

impl RoundTrip {
    /// Whether this adjustment of `files` is its next one. During a drag, what a control shows lags behind.
    pub fn goes_on(&self, control: &ControlKey, from: &str, gesture: Gesture, files: &[FileVersion]) -> bool {
        self.control == *control && self.end.files == files && (self.end.value == from || self.gesture == gesture)
    }
}
