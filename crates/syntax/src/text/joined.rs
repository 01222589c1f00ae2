use std::borrow::Cow;
use std::ops::Range;

use super::{is_blank, is_invisible};

/// Text with its continued lines joined, which remembers where each byte came from.
pub(crate) struct Joined<'a> {
    pub text: Cow<'a, str>,
    /// From each offset of `text` on, how many bytes have been removed before it.
    removed: Vec<(usize, usize)>,
}

impl<'a> Joined<'a> {
    /// Also drops invisible characters, even in the middle of a name.
    pub fn code(original: &'a str) -> Self {
        if original.is_ascii() {
            return Self::literal(original);
        }
        Self::without(original, original.match_indices(|c| c == '\\' || is_invisible(c)))
    }

    pub fn literal(original: &'a str) -> Self {
        Self::without(original, original.match_indices('\\'))
    }

    fn without(original: &'a str, candidates: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let (mut text, mut removed, mut copied) = (String::new(), Vec::new(), 0);
        for (at, found) in candidates {
            let after = &original[at + found.len()..];
            let rest = if found == "\\" { after.trim_start_matches(is_blank).strip_prefix('\n') } else { Some(after) };
            if let Some(rest) = rest.filter(|_| at >= copied) {
                text.push_str(&original[copied..at]);
                copied = original.len() - rest.len();
                removed.push((text.len(), copied - text.len()));
            }
        }
        let text = if removed.is_empty() { Cow::Borrowed(original) } else { Cow::Owned(text + &original[copied..]) };
        Self { text, removed }
    }

    /// Where a range of `text`, which is not empty, lies in the original.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let offset = |at: usize| {
            let passed = self.removed.partition_point(|&(from, _)| from <= at);
            at + passed.checked_sub(1).map_or(0, |last| self.removed[last].1)
        };
        offset(range.start)..offset(range.end - 1) + 1
    }
}
