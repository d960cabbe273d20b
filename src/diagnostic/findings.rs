//! Collects findings. Ten thousand servers with one fault each would drown the rest, so each code has a cap.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Code, Diagnostic, Severity};
use crate::base::source::Site;
use crate::base::words;
use crate::limits::FINDINGS_PER_CODE;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    listed: Vec<Diagnostic>,
    /// How often each code was raised, listed or not.
    raised: IndexMap<Code, usize, FxBuildHasher>,
}

impl Findings {
    pub fn add(&mut self, code: Code, site: &Site, message: impl Into<String>) {
        self.push(Diagnostic::new(code, site, message.into()));
    }

    /// With a cure for this case, in place of the code's.
    pub fn add_with_cure(&mut self, code: Code, site: &Site, message: String, cure: impl Into<String>) {
        self.push(Diagnostic { cure: cure.into(), ..Diagnostic::new(code, site, message) });
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        let times = self.raised.entry(diagnostic.code).or_default();
        *times += 1;
        if *times <= FINDINGS_PER_CODE {
            self.listed.push(diagnostic);
        }
    }

    pub fn extend(&mut self, other: &Self) {
        for diagnostic in &other.listed {
            self.push(diagnostic.clone());
        }
        for (&code, times) in &other.raised {
            *self.raised.entry(code).or_default() += times.saturating_sub(FINDINGS_PER_CODE);
        }
    }

    /// Puts what `rewrite` makes of each listed finding in its place. It must keep the code.
    pub fn rewrite(&mut self, mut rewrite: impl FnMut(Diagnostic) -> Option<Diagnostic>) {
        for finding in std::mem::take(&mut self.listed) {
            let code = finding.code;
            match rewrite(finding) {
                Some(kept) => self.listed.push(kept),
                None => *self.raised.entry(code).or_insert(1) -= 1,
            }
        }
    }

    pub fn total(&self) -> usize {
        self.raised.values().sum()
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn raised(&self, code: Code) -> usize {
        self.raised.get(&code).copied().unwrap_or(0)
    }

    pub fn errors(&self) -> usize {
        self.raised.iter().filter(|(code, _)| code.severity() == Severity::Error).map(|(_, times)| times).sum()
    }

    pub fn listed(&self) -> impl Iterator<Item = &Diagnostic> {
        self.listed.iter()
    }

    /// Whether it was raised more often than it is listed.
    pub fn is_capped(&self, code: Code) -> bool {
        self.raised(code) > FINDINGS_PER_CODE
    }

    pub fn listed_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.listed.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The findings, without the allowed warnings and notices. The last one listed of a capped code counts the rest.
    pub fn finish(mut self, allowed: &[Code]) -> Vec<Diagnostic> {
        for (&code, times) in self.raised.iter().filter(|(_, times)| **times > FINDINGS_PER_CODE) {
            if let Some(last) = self.listed.iter_mut().rfind(|diagnostic| diagnostic.code == code) {
                let more = words::number(times - FINDINGS_PER_CODE);
                last.message += &format!(" (Not listed: {more} more like this.)");
            }
        }
        self.listed.retain(|diagnostic| diagnostic.severity == Severity::Error || !allowed.contains(&diagnostic.code));
        self.listed
    }
}
