//! Tells repeats of a name apart: "a", "a (2)".

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Numbering(BTreeMap<String, usize>);

impl Numbering {
    pub fn unique(&mut self, name: String) -> String {
        let times = self.0.entry(name.clone()).or_default();
        *times += 1;
        if *times == 1 {
            return name;
        }
        // The numbered name may itself be taken, now or later.
        let numbered = format!("{name} ({times})");
        self.unique(numbered)
    }
}
