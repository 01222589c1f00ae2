//! Finding a number in a program's output by the words in front of it.
//!
//! Matching is by whole words, so spacing and punctuation are free to change and `thread 3` is not `thread 37`.

use lanelab_message::message;

use super::NoValue;
use super::parse::integer;

/// Phrases that a line must hold in this order, with anything between them.
#[derive(Default)]
pub(super) struct Pattern {
    phrases: Vec<String>,
}

impl Pattern {
    pub(super) fn then(&mut self, phrase: &str) {
        self.phrases.push(phrase.to_owned());
    }

    pub(super) fn followed_by(&mut self, number: i64) {
        let phrase = self.phrases.pop().unwrap_or_default();
        self.phrases.push(format!("{phrase} {number}"));
    }

    /// The number right after the pattern, on the first line that has one there.
    pub(super) fn number_in(&self, output: &str) -> Result<i64, NoValue> {
        let found = self.words_after(output).find_map(|word| integer(word?));
        found.ok_or_else(|| NoValue::Absent(message!("formula-not-printed", words = self.phrases.join(" … "))))
    }

    /// How many lines match.
    pub(super) fn count_in(&self, output: &str) -> i64 {
        self.words_after(output).count() as i64
    }

    /// For each line that matches, the word after the match.
    fn words_after<'a>(&'a self, output: &'a str) -> impl Iterator<Item = Option<&'a str>> {
        let phrases: Vec<_> = self.phrases.iter().map(|phrase| words(phrase)).filter(|w| !w.is_empty()).collect();
        output.lines().filter_map(move |line| {
            if !phrases.iter().all(|phrase| line.contains(phrase[0])) {
                return None;
            }
            let line = words(line);
            let rest = phrases.iter().try_fold(&line[..], |rest, phrase| {
                let start = rest.windows(phrase.len()).position(|window| window == phrase)?;
                Some(&rest[start + phrase.len()..])
            })?;
            Some(rest.first().copied())
        })
    }
}

/// Identifiers and numbers (`-3`, `8.6`). Each letter of a script written without spaces is a word of its own.
fn words(line: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut words = Vec::new();
    let mut start = None;
    for (at, c) in line.char_indices().chain([(line.len(), ' ')]) {
        let before_digit = line.as_bytes().get(at + 1).is_some_and(u8::is_ascii_digit);
        if is_word(c) || before_digit && c == if start.is_some() { '.' } else { '-' } {
            start.get_or_insert(at);
            continue;
        }
        words.extend(start.take().map(|start| &line[start..at]));
        if c.is_alphanumeric() {
            words.push(&line[at..at + c.len_utf8()]);
        }
    }
    words
}
