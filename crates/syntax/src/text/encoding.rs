use chardetng::EncodingDetector;
use encoding_rs::{BIG5, Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};

/// The text of a source file in any common encoding, without a byte order mark and with `\n` ending each line.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding(bytes).decode(bytes);
    // Converting a Windows file as if it were not one leaves `\r\r\n`.
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    // Source code is mostly ASCII, so in UTF-16 every other byte is mostly zero.
    let is_zero_at = |offset: usize| bytes.chunks_exact(2).filter(|pair| pair[offset] == 0).count() > bytes.len() / 8;
    match Encoding::for_bom(bytes) {
        Some((marked, _)) => marked,
        None if is_zero_at(1) => UTF_16LE,
        None if is_zero_at(0) => UTF_16BE,
        None if is_nearly_utf8(bytes) => UTF_8,
        None => legacy_encoding(bytes),
    }
}

/// One character that was cut short should not garble all the others.
fn is_nearly_utf8(bytes: &[u8]) -> bool {
    const GOOD_PER_BAD: usize = 8;
    let good: usize = bytes.utf8_chunks().map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count()).sum();
    let bad = bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count();
    good >= bad * GOOD_PER_BAD
}

fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new();
    detector.feed(bytes, true);
    let guess = detector.guess(None, false);
    // A few Chinese characters can pass for another script. That matters where one ends in the byte of `\`, which
    // would join the next line to a comment.
    let ends_line = bytes.windows(3).any(|it| !it[0].is_ascii() && matches!(it[1..], [b'\\', b'\r' | b'\n']));
    let fits = |encoding: &&Encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some();
    [BIG5, GBK].into_iter().filter(|_| ends_line && guess.is_single_byte()).find(fits).unwrap_or(guess)
}
