//! What leaves the page says what the screen says.

use allocsim::workbench::compare::Comparison;
use allocsim::workbench::share::Stored;
use allocsim::workbench::{Block, document, words};

use crate::answers::Replies;

/// What must be said of the answer on show, if the YAML is broken.
pub fn answer_notice(answers: &Replies) -> Option<String> {
    let findings = &answers.latest.as_ref()?.report.diagnostics;
    if answers.is_stale() {
        document::breakage(findings).map(|breakage| format!("{breakage}, so this is the last good answer."))
    } else {
        document::partial_notice(findings)
    }
}

/// What must be said of a link, a file or a Report that is made of broken YAML.
pub fn sharing_notice(answers: &Replies) -> Option<String> {
    let breakage = document::breakage(&answers.latest.as_ref()?.report.diagnostics)?;
    Some(format!("{breakage}. The recipient gets an error there too, and an answer without that document."))
}

/// The sentences without which the answer on show would mislead.
pub fn caveats(answers: &Replies) -> Vec<String> {
    let what_ifs = answers.shown.iter().flat_map(|shown| &shown.what_ifs);
    let what_ifs = words::and(what_ifs.map(|what_if| words::code(&what_if.to_string())));
    let what_ifs = (!what_ifs.is_empty()).then(|| format!("With the what-ifs {what_ifs}."));
    answer_notice(answers).into_iter().chain(what_ifs).collect()
}

/// The comparison, the answer on show, and the findings about the text as it is now.
pub fn markdown(answers: &Replies, comparison: Option<&Comparison>) -> Option<String> {
    let mut blocks: Vec<Block> = caveats(answers).into_iter().map(Block::Text).collect();
    if let Some(comparison) = comparison {
        blocks.push(Block::Heading("Compared with the baseline".to_owned()));
        blocks.extend(comparison.outline());
    }
    blocks.extend(document::outline(&answers.shown.as_ref()?.report));
    Some(document::with_findings(blocks, &answers.latest.as_ref()?.report))
}

/// The manifests that are about to be sent. Laying out megabytes of them would freeze the page.
pub fn preview(stored: &Stored) -> String {
    const LINES: usize = 2000;
    const CHARACTERS: usize = 1000;
    let baseline = stored.baseline.iter().map(|baseline| format!("\n# The baseline\n{}", baseline.to_yaml()));
    let text = stored.to_yaml() + &String::from_iter(baseline);
    let mut preview = String::new();
    for line in text.lines().take(LINES) {
        let end = line.char_indices().nth(CHARACTERS).map_or(line.len(), |(end, _)| end);
        preview.extend([&line[..end], if end < line.len() { "…\n" } else { "\n" }]);
    }
    if let more @ 1.. = text.lines().skip(LINES).count() {
        preview += &format!("… and {}, which the downloaded file has.\n", words::count(more, "more line"));
    }
    preview
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// HTML that embeds what a link holds. Without a link, it names a file to put beside the page.
pub fn element_snippet(script: &str, fragment: Option<&str>, attributes: &[(&str, Option<&str>)]) -> String {
    let written =
        |&(name, value): &(&str, Option<&str>)| Some(format!(" {name}=\"{}\"", escape(value?).replace('"', "&quot;")));
    let attributes: String = attributes.iter().filter_map(written).collect();
    let content = match fragment.and_then(|fragment| Stored::from_link(fragment).ok()) {
        Some(stored) => format!("><pre>\n{}</pre>", escape(&stored.to_yaml())),
        None => " src=\"allocsim.yaml\">".to_owned(),
    };
    format!("<script type=\"module\" src=\"{script}\"></script>\n<alloc-sim{attributes}{content}</alloc-sim>")
}

pub fn frame_snippet(page: &str, fragment: &str) -> String {
    format!("<iframe src=\"{page}#{fragment}\" title=\"allocsim\" width=\"100%\" height=\"640\"></iframe>")
}
