//! A line on the terminal that shows that a long, silent run is getting somewhere.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthStr;

const PATIENCE: Duration = Duration::from_secs(2);
const REFRESH: Duration = Duration::from_millis(200);

pub struct StatusLine {
    on_terminal: bool,
    /// When to draw next; never while the cursor is in the middle of the program's own line.
    due: Option<Instant>,
    drawn_width: usize,
}

impl StatusLine {
    pub fn new() -> Self {
        Self { on_terminal: stderr().is_terminal(), due: Some(Instant::now() + PATIENCE), drawn_width: 0 }
    }

    pub fn update(&mut self, text: impl FnOnce() -> String) {
        if self.on_terminal && self.due.is_some_and(|due| due <= Instant::now()) {
            self.draw(&text());
            self.due = Some(Instant::now() + REFRESH);
        }
    }

    /// Gets out of the way of text that is about to be written.
    pub fn make_way(&mut self, text: &[u8]) {
        self.draw("");
        self.due = text.ends_with(b"\n").then(|| Instant::now() + PATIENCE);
    }

    fn draw(&mut self, text: &str) {
        if self.drawn_width + text.len() > 0 {
            // A status that cannot be shown is no reason to end the run.
            write!(stderr(), "\r{}\r{text}", " ".repeat(self.drawn_width)).ok();
            self.drawn_width = text.width();
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.draw("");
    }
}
