//! From paths to a Report: what `report` and `diff` share.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use allocsim::workbench::words;
use allocsim::{Code, File, Options, Report, Severity};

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
    pub fn simulate(&self, files: &[File]) -> Report {
        let mut options = Options::default();
        (options.scenario, options.allow) = (self.scenario.clone(), self.allow.clone());
        allocsim::simulate(files, &options)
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

pub fn check_stdin<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), String> {
    let twice = paths.into_iter().filter(|path| path.as_os_str() == "-").count() > 1;
    if twice { Err("standard input can be read only once".to_owned()) } else { Ok(()) }
}

pub fn read(paths: &[PathBuf]) -> Result<Vec<File>, String> {
    check_stdin(paths)?;
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        collect(path, &mut found).map_err(|error| format!("{}: {error}", path.display()))?;
        if found.len() == before {
            return Err(format!("{}: the folder has no YAML or JSON files", path.display()));
        }
    }
    // Reading stops just past the limit, which the Report then names. An endless stream cannot fill memory.
    let mut room = File::LIMIT + 1;
    let mut files = Vec::new();
    for path in found {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "<stdin>".to_owned() } else { path.display().to_string() };
        let source: io::Result<Box<dyn Read>> = if is_stdin {
            Ok(Box::new(io::stdin()))
        } else {
            std::fs::File::open(&path).map(|file| Box::new(file) as _)
        };
        let mut bytes = Vec::new();
        source
            .and_then(|source| source.take(room as u64).read_to_end(&mut bytes))
            .map_err(|error| format!("{name}: {error}"))?;
        room -= bytes.len();
        // Decoding can shrink a text that was cut short to below the limit.
        files.push(File::read(name, if room == 0 { " ".repeat(File::LIMIT + 1) } else { allocsim::decode(bytes) }));
        if room == 0 {
            break;
        }
    }
    Ok(files)
}

/// Like `kubectl apply -f`, a folder means the manifests directly in it, by name.
fn collect(path: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    if path == Path::new("-") || !path.is_dir() {
        found.push(path.to_owned());
        return Ok(());
    }
    let mut entries = std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    let is_manifest = |path: &PathBuf| {
        path.is_file()
            && path
                .extension()
                .is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    found.extend(entries.into_iter().filter(is_manifest));
    Ok(())
}
