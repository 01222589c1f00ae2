//! Every recorded program and every bundled header parses.

use std::fs;
use std::path::{Path, PathBuf};

use lanelab_ir::SourceMap;
use lanelab_syntax::{Files, Options};

use crate::{Outcome, parse};

struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> Option<String> {
        fs::read(path).ok().map(|bytes| lanelab_syntax::decode(&bytes))
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn recorded_programs() {
    let mut programs = files_under(Path::new("../../tests/oracle/programs"));
    programs.retain(|path| path.extension().is_some_and(|it| it == "cu"));
    assert!(programs.len() > 50);
    let messages = programs.iter().flat_map(|path| {
        let mut sources = SourceMap::default();
        let parsed = lanelab_syntax::parse(path.to_str().unwrap(), &Disk, &Options::default(), &mut sources);
        Outcome { parsed, sources }.messages()
    });
    let messages: Vec<_> = messages.collect();
    assert!(messages.is_empty(), "{}", messages.join("\n"));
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
