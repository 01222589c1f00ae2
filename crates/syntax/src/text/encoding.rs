use encoding_rs::{Encoding, UTF_8};

/// The text of a source file.
pub fn decode(bytes: &[u8]) -> String {
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}
