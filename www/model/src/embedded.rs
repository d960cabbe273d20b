//! What an embed's author gives.

use allocsim::workbench::share::{Stored, StoredFile};

/// The element's text, and its attributes of the same names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Embedded {
    pub text: String,
    pub baseline: Option<String>,
    pub scenario: Option<String>,
    pub view: Option<String>,
    pub entry: Option<String>,
}

impl From<Embedded> for Stored {
    fn from(Embedded { text, baseline, scenario, view, entry }: Embedded) -> Self {
        let file = |name: &str, text| Self {
            files: vec![StoredFile { name: name.to_owned(), text }],
            scenario: scenario.clone(),
            ..Self::default()
        };
        let baseline = baseline.map(|text| Box::new(file("baseline.yaml", text)));
        Self { view, entry, baseline, ..file("input.yaml", text) }
    }
}
