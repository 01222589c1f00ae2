//! Text as people bring it: in any common encoding, and marked by the pages that it was copied from.

mod encoding;

pub use encoding::decode;

/// A space that editors and web pages put in unseen: no-break, zero-width, ideographic, or a byte order mark.
pub(crate) fn is_unusual_space(c: char) -> bool {
    !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'))
}

/// Any space that does not end a line.
pub(crate) fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\x0b' | '\x0c') || is_unusual_space(c)
}
