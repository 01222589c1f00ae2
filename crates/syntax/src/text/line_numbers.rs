//! Line numbers that were copied along with a listing.

use std::ops::Range;

use super::is_blank;

/// The numbers, each with its separator and the spaces that set it off.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let mut lines = Vec::new();
    for line in text.split('\n') {
        let content = line.trim_matches(is_blank);
        if !content.is_empty() && !content.starts_with("```") {
            lines.push((start, line));
        }
        start += line.len() + 1;
    }
    // No program starts or ends with a number. Some sites put the whole column after the code.
    let is_bare = |(_, line): &&(usize, &str)| line.trim_matches(is_blank).parse::<u32>().is_ok();
    let column = &lines[lines.len() - lines.iter().rev().take_while(is_bare).count()..];
    [&lines[..], column].into_iter().map(numbered).find(|numbers| numbers.len() > 1).unwrap_or_default()
}

/// The numbers that count on from the one on the first line.
fn numbered(lines: &[(usize, &str)]) -> Vec<Range<usize>> {
    let first = lines.first().map_or("", |(_, line)| line.trim_start_matches(is_blank));
    let after_digits = first.trim_start_matches(|c: char| c.is_ascii_digit());
    let Ok(mut next) = first[..first.len() - after_digits.len()].parse::<u32>().map(u64::from) else {
        return Vec::new();
    };
    let separator = [".", ":", ")", "|", " |", "、"].into_iter().find(|it| after_digits.starts_with(it)).unwrap_or("");
    let mut numbers = Vec::new();
    for &(start, line) in lines {
        let digits = line.trim_start_matches(is_blank).trim_start_matches('0');
        // Blank lines may have lost their numbers.
        let found = (next..next + 4).find_map(|number| Some((number, digits.strip_prefix(&number.to_string())?)));
        if let Some((number, rest)) = (next == 0).then_some((0, digits)).or(found) {
            let rest = rest.strip_prefix(separator).unwrap_or(rest);
            let code = rest.strip_prefix(|c| c != '\r' && is_blank(c)).unwrap_or(rest);
            numbers.push(start..start + line.len() - code.len());
            next = number + 1;
        }
    }
    numbers
}
