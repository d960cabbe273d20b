//! `allocsim explain`

use allocsim::Code;
use allocsim::workbench::words;

use crate::output::{Output, prose};

#[derive(clap::Args)]
pub struct ExplainArguments {
    /// A code such as ‘zero-weight’. Without one, the whole reference is printed as Markdown
    code: Option<String>,
}

pub fn run(arguments: &ExplainArguments) -> Result<Output, String> {
    let text = match &arguments.code {
        Some(name) => {
            let hint = || words::suggestion(name, Code::ALL.iter().map(|code| code.as_str()));
            let code = Code::parse(name)
                .ok_or_else(|| format!("{} is not a diagnostic code.{}", words::code(name), hint()))?;
            format!(
                "{name} ({})\n\n{}\n\nFix: {}\n",
                code.severity().as_str(),
                prose(code.explanation()),
                prose(code.cure())
            )
        }
        None => reference(),
    };
    Ok(Output { text, passed: true })
}

fn reference() -> String {
    let mut text = "# Diagnostic codes

An **error** means that the real system refuses the input or fails on it, or that a check of allocsim's own has failed.
A **warning** means that the input is probably not what was meant. An **info** is a notice about the simulation itself.

Each code has [a small input](codes) that raises it. `allocsim explain CODE` prints an entry, and `allocsim explain` this
page.
"
    .to_owned();
    for topic in Code::ALL.chunk_by(|a, b| a.topic() == b.topic()) {
        text += &format!("\n## {}\n", topic[0].topic());
        for code in topic {
            text += &format!(
                "\n### {}\n\n*{}.* {}\n\n**Fix:** {}\n",
                code.as_str(),
                code.severity().as_str(),
                code.explanation(),
                code.cure()
            );
        }
    }
    text
}
