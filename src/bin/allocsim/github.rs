//! Findings as workflow commands, which GitHub Actions shows on the lines of a pull request.

use allocsim::workbench::words::printable;
use allocsim::{Diagnostic, Severity};

use crate::output::prose;
use crate::workflow_commands::without_commands;

pub fn annotation(finding: &Diagnostic) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "notice",
    };
    let data = |text: &str| without_commands(&printable(text)).replace('%', "%25");
    let file = data(finding.file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
    let Diagnostic { line, end_line, column, end_column, .. } = finding;
    // GitHub takes columns only within one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    format!(
        "::{level} file={file},line={line},endLine={end_line}{columns},title={}::{}%0A{}\n",
        finding.code.as_str(),
        data(&prose(&finding.message)),
        data(&prose(&finding.cure))
    )
}
