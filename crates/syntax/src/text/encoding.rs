use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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
    const ENOUGH_TO_TELL: usize = 12;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // A few Chinese characters can pass for another script, and Chinese is what our learners are likeliest to write.
    let is_doubtful =
        ![WINDOWS_1252, BIG5].contains(&guess) && bytes.iter().filter(|byte| !byte.is_ascii()).count() < ENOUGH_TO_TELL;
    // The second byte of one can be that of `\`, which would otherwise join the next line to a comment.
    let ends_line = bytes.windows(3).any(|it| !it[0].is_ascii() && matches!(it[1..], [b'\\', b'\r' | b'\n']));
    if ends_line && (is_doubtful || guess.is_single_byte()) {
        BIG5
    } else if is_doubtful {
        detector.guess(Some(b"cn"), Utf8Detection::Deny)
    } else {
        guess
    }
}
