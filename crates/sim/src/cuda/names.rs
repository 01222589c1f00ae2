//! What CUDA calls its numbers. The headers are the one list of them.

pub struct Enumerator {
    pub name: &'static str,
    pub comment: &'static str,
}

pub fn error(code: u32) -> Option<Enumerator> {
    find("lanelab/cuda/errors.h", code)
}

pub fn attribute(number: u32) -> Option<Enumerator> {
    find("lanelab/cuda/attributes.h", number)
}

/// Looks for the line `name = value, // comment`.
fn find(header: &str, value: u32) -> Option<Enumerator> {
    let middle = format!(" = {value},");
    let (name, rest) = lanelab_headers::find(header)?.lines().find_map(|line| line.split_once(&middle))?;
    Some(Enumerator { name: name.trim(), comment: rest.trim_start_matches([' ', '/']).trim_end() })
}
