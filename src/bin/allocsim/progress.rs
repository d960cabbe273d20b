//! A line on the terminal that tells how far long work has come.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use allocsim::Progress;
use allocsim::workbench::words;

/// Work that is over sooner shows nothing, and the line changes no more often.
const PAUSE: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";

/// When the line was last written, or else when the work began, and whether it has been.
static LINE: Mutex<Option<(Instant, bool)>> = Mutex::new(None);

/// None where nobody is watching.
pub fn reporter() -> Option<fn(Progress)> {
    stderr().is_terminal().then_some(show)
}

fn show(Progress { task, done, total, .. }: Progress) {
    let Ok(mut line) = LINE.lock() else { return };
    if line.get_or_insert_with(|| (Instant::now(), false)).0.elapsed() >= PAUSE {
        eprint!("{ERASE_LINE}{task}: {} of {}", words::number(done), words::number(total));
        *line = Some((Instant::now(), true));
    }
}

pub fn erase() {
    if LINE.lock().is_ok_and(|line| matches!(*line, Some((_, true)))) {
        eprint!("{ERASE_LINE}");
    }
}
