//! From files to a verdict: what `report` and `diff` share.

use allocsim::workbench::words;
use allocsim::{Code, Options, Report, Severity};

#[derive(clap::Args)]
pub struct Checks {
    /// Show the outcomes under this Scenario instead of the first; all are checked either way
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Leave out the warnings or notices with this code; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = Code::parse_allowed)]
    allow: Vec<Code>,
}

impl Checks {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.scenario.clone_from(&self.scenario);
        options.allow.clone_from(&self.allow);
        options
    }

    /// Whether `report` follows the Scenario that was asked for, and passes.
    pub fn judge(&self, report: &Report) -> Result<bool, String> {
        if let Some(name) = self.scenario.as_ref().filter(|name| !report.scenarios.contains(name)) {
            let known = if report.scenarios.is_empty() {
                "none".to_owned()
            } else {
                words::and(report.scenarios.iter().map(|name| words::code(name)))
            };
            return Err(format!("no Scenario is named {}; the input has {known}", words::code(name)));
        }
        let warns = report.diagnostics.iter().any(|finding| finding.severity == Severity::Warning);
        Ok(!(report.has_errors() || (self.deny_warnings && warns)))
    }
}
