//! Diagnostics for people and for programs.

use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use lanelab_lab::Sources;
use lanelab_message::message;
use lanelab_protocol::{Diagnostic, Place, Position, Severity};
use serde_json::{Value, json};

use crate::console::Console;

impl Console {
    /// Prints to standard error. The first line is `file:line:column: error: …`, which editors can follow.
    pub fn diagnose(&self, diagnostic: &Diagnostic, sources: &Sources) {
        let (level, label) = match diagnostic.severity {
            Severity::Error => (Level::ERROR, message!("cli-error")),
            Severity::Warning => (Level::WARNING, message!("cli-warning")),
        };
        let heading = |place: Option<&Place>, label| match place {
            Some(Place { file, start, .. }) => format!("{file}:{}:{}: {}", start.line, start.column, self.text(label)),
            None => self.text(label),
        };
        let excerpt = |place: Option<&Place>, kind: AnnotationKind| {
            let (text, bytes) = locate(place?, sources)?;
            Some(Snippet::source(text).annotation(kind.span(bytes)))
        };

        let (place, note_label) = (diagnostic.place.as_ref(), message!("cli-note"));
        let title = level.with_name(heading(place, &label)).primary_title(self.text(&diagnostic.message));
        let (placed, advice): (Vec<_>, Vec<_>) = diagnostic.notes.iter().partition(|note| note.place.is_some());
        let advice = advice
            .iter()
            .map(|note| Level::NOTE.with_name(self.text(&note_label)).message(printable(&self.text(&note.message))));
        let mut groups =
            vec![Group::with_title(title).elements(excerpt(place, AnnotationKind::Primary)).elements(advice)];
        groups.extend(placed.iter().map(|note| {
            let place = note.place.as_ref();
            let title = Level::NOTE
                .with_name(heading(place, &note_label))
                .secondary_title(printable(&self.text(&note.message)));
            Group::with_title(title).elements(excerpt(place, AnnotationKind::Context))
        }));
        groups.extend(diagnostic.fix.iter().filter_map(|fix| {
            let (text, bytes) = locate(&fix.place, sources)?;
            let help = Level::HELP.with_name(self.text(&message!("cli-help")));
            let patched = Snippet::source(text).patch(Patch::new(bytes, &fix.replacement));
            Some(help.secondary_title(self.text(&message!("cli-fix"))).element(patched))
        }));
        // There is nowhere left to report a failure to print.
        writeln!(anstream::stderr(), "{}", Renderer::styled().render(&groups)).ok();
    }

    pub fn diagnostics_json(&self, diagnostics: &[Diagnostic]) -> Value {
        diagnostics.iter().map(|diagnostic| self.diagnostic_json(diagnostic)).collect()
    }

    pub fn diagnostic_json(&self, diagnostic: &Diagnostic) -> Value {
        let place = diagnostic.place.as_ref();
        json!({
            "code": diagnostic.message.id,
            "severity": diagnostic.severity,
            "file": place.map(|place| &place.file),
            "line": place.map(|place| place.start.line),
            "column": place.map(|place| place.start.column),
            "message": self.text(&diagnostic.message),
            "notes": diagnostic.notes.iter().map(|note| self.text(&note.message)).collect::<Vec<_>>(),
        })
    }
}

/// A message may quote the program, whose control characters must not reach the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// A place's file, and its bytes there.
fn locate<'a>(place: &Place, sources: &'a Sources) -> Option<(&'a str, Range<usize>)> {
    let text = sources.text(&place.file)?;
    let offset = |Position { line, column }| {
        let start: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
        start + text[start..].chars().take(column as usize - 1).map(char::len_utf8).sum::<usize>()
    };
    Some((text, offset(place.start)..offset(place.end)))
}
