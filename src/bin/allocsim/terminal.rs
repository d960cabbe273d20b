//! Output for people: tables with bars, and findings with a source excerpt. Colour is dropped where it is not wanted.

use allocsim::workbench::document::{outline, upstream, verdict};
use allocsim::workbench::words::{self, printable};
use allocsim::workbench::{Block, Cell, Table, Tone};
use allocsim::{Diagnostic, File, Report, Severity};
use annotate_snippets::renderer::{AnsiColor, DecorStyle, Style};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use unicode_width::UnicodeWidthStr;

use crate::output::prose;

const BAR_WIDTH: f64 = 20.0;
const EXCERPT_CHARACTERS: usize = 2000;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

pub fn report(report: &Report, files: &[File]) -> String {
    let answers = match outline(report) {
        blocks if blocks.is_empty() => "Nothing to simulate.\n".to_owned(),
        found => blocks(&found),
    };
    let mut parts = vec![answers];
    for findings in report.diagnostics.chunk_by(|a, b| a.file == b.file) {
        let text = files.iter().find(|file| file.name() == findings[0].file).map_or("", File::text);
        let lines = text.lines().flat_map(|line| line.split('\r'));
        let lines: Vec<&str> = lines.take(findings.last().map_or(0, |last| last.line as usize)).collect();
        parts.extend(findings.iter().map(|finding| excerpt(finding, lines.get(finding.line as usize - 1).copied())));
    }
    parts.push(format!("{}. {}\n", paint(BOLD, &verdict(report)), paint(DIM, &format!("Simulates {}.", upstream()))));
    parts.join("\n")
}

pub fn blocks(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(text) => paint(BOLD.underline(), text) + "\n",
        Block::Lead(text) => paint(BOLD, &prose(text)) + "\n",
        Block::Text(text) => prose(text) + "\n",
        Block::Table(content) => table(content),
        Block::Yaml(text) => text.lines().map(|line| format!("  {}\n", printable(line))).collect(),
    };
    blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

fn bar(share: f64) -> String {
    let eighths = (share * BAR_WIDTH * 8.0).round() as usize;
    let tip = "▏▎▍▌▋▊▉".chars().nth((eighths + 7) % 8);
    format!("{:<1$}", "█".repeat(eighths / 8) + &tip.map(String::from).unwrap_or_default(), BAR_WIDTH as usize)
}

fn table(table: &Table) -> String {
    let shown = |cell: &Cell| {
        let text = match cell.tone {
            Tone::Prose | Tone::Pass | Tone::Fail => prose(&cell.marked()),
            Tone::Plain | Tone::Number | Tone::Strong | Tone::Cluster => printable(&cell.marked()),
        };
        text + &cell.bar.map(|share| format!(" {}", bar(share))).unwrap_or_default()
    };
    let mut lines = vec![String::new(); table.rows.len() + 1];
    for (index, heading) in table.columns.iter().enumerate() {
        let cells: Vec<&Cell> = table.rows.iter().filter_map(|row| row.cells.get(index)).collect();
        let texts: Vec<String> = cells.iter().map(|cell| shown(cell)).collect();
        let heading = prose(heading);
        let Some(width) = texts.iter().map(|text| text.width()).max().filter(|&width| width > 0) else { continue };
        let width = width.max(heading.width());
        let right = cells.iter().any(|cell| cell.tone == Tone::Number);
        let pad = |text: &str, style: Style, right: bool| {
            let space = " ".repeat(width - text.width());
            if right { format!("  {space}{}", paint(style, text)) } else { format!("  {}{space}", paint(style, text)) }
        };
        lines[0] += &pad(&heading, DIM, right && cells.iter().all(|cell| cell.bar.is_none()));
        for ((line, cell), text) in lines[1..].iter_mut().zip(&cells).zip(&texts) {
            let style = match cell.tone {
                Tone::Strong => BOLD,
                Tone::Pass => AnsiColor::Green.on_default(),
                Tone::Fail => AnsiColor::Red.on_default(),
                _ => Style::new(),
            };
            *line += &pad(text, style, right);
        }
    }
    lines.extend(table.remainder().map(|more| format!("  {more}")));
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn excerpt(finding: &Diagnostic, source: Option<&str>) -> String {
    // One stand-in for each character keeps the columns true.
    let tame = |c: char| if words::is_unprintable(c) && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
    let line: String = source.unwrap_or_default().chars().take(EXCERPT_CHARACTERS).map(tame).collect();
    let offset = |column: u32| line.char_indices().nth(column as usize - 1).map_or(line.len(), |(offset, _)| offset);
    let end = if finding.end_line == finding.line { offset(finding.end_column) } else { line.len() };
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::INFO,
    };
    let message = prose(&finding.message);
    let file = printable(&finding.file);
    let title = level.primary_title(&message).id(finding.code.as_str());
    let group = if source.is_none() {
        title.element(annotate_snippets::Origin::path(&file))
    } else if (finding.column as usize) < EXCERPT_CHARACTERS {
        let fix = finding.fix.as_ref().map(|fix| prose(&fix.title));
        let underline = AnnotationKind::Primary.span(offset(finding.column)..end).label(fix);
        title.element(Snippet::source(&line).line_start(finding.line as usize).path(&file).annotation(underline))
    } else {
        title.element(
            annotate_snippets::Origin::path(&file).line(finding.line as usize).char_column(finding.column as usize),
        )
    };
    Renderer::styled()
        .decor_style(DecorStyle::Ascii)
        .render(&[group.element(Level::HELP.message(prose(&finding.cure)))])
        + "\n"
}
