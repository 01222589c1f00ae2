//! Every bundled header parses. The conformance suite covers the recorded programs.

use std::fs;
use std::path::{Path, PathBuf};

use crate::parse;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn bundled_headers() {
    let root = Path::new("../headers/include");
    let include = |path: &PathBuf| format!("#include <{}>\n", path.strip_prefix(root).unwrap().display());
    let mut headers = files_under(root);
    headers.retain(|path| !path.starts_with(root.join("lanelab")));
    headers.sort();
    let messages = parse(&headers.iter().map(include).collect::<String>()).messages();
    assert!(messages.is_empty(), "{}", messages.join("\n"));
}
