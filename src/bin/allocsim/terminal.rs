//! Output for people: tables with bars, and findings with a source excerpt. Colour is dropped where it is not wanted.

use std::collections::HashMap;

use allocsim::workbench::document::{outline, upstream, verdict};
use allocsim::workbench::excerpt::{Excerpt, Excerpts};
use allocsim::workbench::folding::fold;
use allocsim::workbench::words::printable;
use allocsim::workbench::{Block, Cell, Table, Tone};
use allocsim::{Diagnostic, File, Report, Severity};
use annotate_snippets::renderer::{AnsiColor, DecorStyle, Style};
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use unicode_width::UnicodeWidthStr;

use crate::output::prose;

const BAR_WIDTH: f64 = 20.0;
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
    let by_name: HashMap<&str, &File> = files.iter().rev().map(|file| (file.name(), file)).collect();
    for fold in fold(report) {
        let excerpt = by_name.get(&*fold.first.file).and_then(|file| Excerpts::new(file).of(fold.first));
        let remainder = fold.remainder().map(|text| format!("  {}\n", prose(&text)));
        parts.push(finding(fold.first, excerpt) + &remainder.unwrap_or_default());
    }
    parts.push(format!("{}. {}\n", paint(BOLD, &verdict(report)), paint(DIM, &format!("Simulates {}.", upstream()))));
    parts.join("\n")
}

pub fn blocks(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(text) => paint(BOLD.underline(), text) + "\n",
        Block::Lead(text) => paint(BOLD, &prose(text)) + "\n",
        Block::Text(text) => prose(text) + "\n",
        Block::List(items) => items.iter().map(|item| format!("  · {}\n", prose(item))).collect(),
        Block::Note(text) => paint(DIM, &prose(text)) + "\n",
        Block::Table(content) => table(content),
        Block::Yaml(text) => text.lines().map(|line| format!("  {}\n", printable(line))).collect(),
    };
    // A list hangs right under its sentence.
    let gap = |(at, own): (usize, &Block)| if at == 0 || matches!(own, Block::List(_)) { "" } else { "\n" };
    blocks.iter().enumerate().map(|own| gap(own).to_owned() + &block(own.1)).collect()
}

fn bar(share: f64) -> String {
    let eighths = (share * BAR_WIDTH * 8.0).round() as usize;
    let tip = "▏▎▍▌▋▊▉".chars().nth((eighths + 7) % 8);
    format!("{:<1$}", "█".repeat(eighths / 8) + &tip.map(String::from).unwrap_or_default(), BAR_WIDTH as usize)
}

fn table(table: &Table) -> String {
    let shown = |cell: &Cell| {
        let text = match cell.tone {
            Tone::Prose | Tone::Pass | Tone::Fail | Tone::Unknown => prose(&cell.marked()),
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
                Tone::Unknown => AnsiColor::Yellow.on_default(),
                _ => Style::new(),
            };
            *line += &pad(text, style, right);
        }
    }
    lines.extend(table.remainder().map(|more| format!("  {more}")));
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn finding(finding: &Diagnostic, excerpt: Option<Excerpt>) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::INFO,
    };
    let message = prose(&finding.message);
    let file = printable(&finding.file);
    let title = level.primary_title(&message).id(finding.code.as_str());
    let help = Level::HELP.message(prose(&finding.cure));
    let render = |group| Renderer::styled().decor_style(DecorStyle::Ascii).render(&[group]) + "\n";
    let Some(Excerpt { line, underline }) = excerpt else {
        let place = Origin::path(&file).line(finding.line as usize).char_column(finding.column as usize);
        return render(title.element(place).element(help));
    };
    // The renderer counts the column in the excerpt, where values are left out, but an editor needs the file's.
    let place = |column: usize| format!("{file}:{}:{column}", finding.line);
    let counted = place(line[..underline.start].chars().count() + 1);
    let underline = AnnotationKind::Primary.span(underline).label(finding.fix.as_ref().map(|fix| prose(&fix.title)));
    let snippet = Snippet::source(line).line_start(finding.line as usize).path(&file).annotation(underline);
    render(title.element(snippet).element(help)).replacen(&counted, &place(finding.column as usize), 1)
}
