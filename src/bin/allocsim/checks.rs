//! From files to a verdict: what `report` and `diff` share.

use std::time::{Duration, SystemTime};

use allocsim::workbench::words;
use allocsim::{Code, Options, Report, Severity};

use crate::namespace::NamespaceOption;
use crate::progress;

#[derive(clap::Args)]
pub struct Checks {
    #[command(flatten)]
    namespace: NamespaceOption,
    /// Show the outcomes under this Scenario instead of the first; all are checked either way
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Accept the doubts, and leave out the warnings or notices, with this code; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = Code::parse_allowed)]
    allow: Vec<Code>,
}

impl Checks {
    pub fn options(&self) -> Result<Options, String> {
        let mut options = Options::default();
        options.now = Some(now()?);
        options.scenario.clone_from(&self.scenario);
        options.namespace.clone_from(&self.namespace.name);
        options.allow.clone_from(&self.allow);
        options.on_progress = Some(progress::show);
        Ok(options)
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

/// `SOURCE_DATE_EPOCH` stands in for the clock, so that a run can be repeated.
fn now() -> Result<SystemTime, String> {
    let Some(text) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|text| !text.is_empty()) else {
        return Ok(SystemTime::now());
    };
    let text = text.to_string_lossy();
    let seconds: u32 = text
        .parse()
        .map_err(|_| format!("SOURCE_DATE_EPOCH must be seconds since 1970, not {}", words::code(&text)))?;
    Ok(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.into()))
}
