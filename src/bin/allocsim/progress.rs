//! A line on the terminal that tells what long work is at, and for how long it has run.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use allocsim::Progress;
use allocsim::workbench::words;

/// Work that is over sooner shows nothing, and the line changes no more often.
const PAUSE: Duration = Duration::from_millis(300);
const ERASE_LINE: &str = "\r\x1b[K";

struct ProgressLine {
    text: String,
    is_shown: bool,
}

/// None where nobody is watching, and once the work is over.
static LINE: Mutex<Option<ProgressLine>> = Mutex::new(None);

fn with_line(change: impl FnOnce(&mut Option<ProgressLine>)) {
    if let Ok(mut line) = LINE.lock() {
        change(&mut line);
    }
}

pub fn start() {
    if !stderr().is_terminal() {
        return;
    }
    with_line(|line| *line = Some(ProgressLine { text: String::new(), is_shown: false }));
    let started = Instant::now();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(PAUSE);
            with_line(|line| {
                if let Some(line) = line.as_mut().filter(|line| !line.text.is_empty()) {
                    eprint!("{ERASE_LINE}{} ({} s)", line.text, started.elapsed().as_secs());
                    line.is_shown = true;
                }
            });
        }
    });
}

pub fn tell(text: &str) {
    with_line(|line| line.iter_mut().for_each(|line| text.clone_into(&mut line.text)));
}

pub fn show(Progress { task, done, total, .. }: Progress) {
    tell(&format!("{task}: {} of {}", words::number(done), words::number(total)));
}

pub fn finish() {
    with_line(|line| {
        if line.take().is_some_and(|line| line.is_shown) {
            eprint!("{ERASE_LINE}");
        }
    });
}
