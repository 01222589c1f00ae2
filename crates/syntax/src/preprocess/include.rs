//! Finding and opening headers.

use std::rc::Rc;

use lanelab_ir::{Diagnostic, FileId, FileOrigin, Span};
use lanelab_message::message;

use super::predefined::COMMAND_LINE;
use super::{OpenFile, Preprocessor, libraries};
use crate::lex;
use crate::token::{Kind, Token, spell};

const MAX_INCLUDE_DEPTH: usize = 200;

/// The part of the C++ library that nvcc makes visible unasked. Only a program that says `std` pays for it.
const IMPLICIT_STD: &str = "lanelab/std_implicit.h";

struct Header {
    path: String,
    is_quoted: bool,
}

impl Header {
    fn parse(tokens: &[Token]) -> Option<Self> {
        let (path, is_quoted) = match tokens.first()? {
            Token { kind: Kind::String, text, .. } => (text.strip_prefix('"')?.strip_suffix('"')?.to_owned(), true),
            Token { text: "<", .. } => (spell(&tokens[1..tokens.iter().position(|token| token.text == ">")?]), false),
            _ => return None,
        };
        Some(Self { path: path.replace('\\', "/"), is_quoted })
    }

    fn base_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn include(&mut self, tokens: &[Token<'a>], span: Span) {
        let Some(header) = self.header(tokens) else {
            return self.error(span, message!("syntax-expected-header"));
        };
        match self.find(&header) {
            Some(id) => self.open_file(id, span),
            None => self.report(missing(&header, span)),
        }
    }

    pub(super) fn has_include(&mut self, tokens: &[Token<'a>]) -> bool {
        self.header(tokens).is_some_and(|header| self.find(&header).is_some())
    }

    fn header(&mut self, tokens: &[Token<'a>]) -> Option<Header> {
        Header::parse(tokens).or_else(|| Header::parse(&self.expand_all(tokens)))
    }

    fn find(&mut self, header: &Header) -> Option<FileId> {
        let includer = self.open.last()?.id;
        let file = self.sources.file(includer);
        let folder = &file.name[..file.name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let (beside, moved) = (join(folder, &header.path), join(folder, header.base_name()));
        if file.origin == FileOrigin::Library {
            // A user's file never replaces a part of the library.
            let sibling = if header.is_quoted { self.find_bundled(&beside) } else { None };
            return sibling.or_else(|| self.find_bundled(&header.path));
        }
        let in_dirs = self.include_dirs.iter().map(|dir| join(dir, &header.path));
        let mut paths = header.is_quoted.then(|| beside.clone()).into_iter().chain(in_dirs);
        let sample_helper = Some(header.base_name()).filter(|name| name.starts_with("helper_"));
        paths
            .find_map(|path| self.find_users(&path))
            .or_else(|| self.find_bundled(&header.path))
            // Programs are often built with `-I.`, or brought here without the folders that they name.
            .or_else(|| self.find_users(if header.is_quoted { &moved } else { &beside }).filter(|&id| id != includer))
            .or_else(|| self.find_bundled(sample_helper?))
    }

    fn find_users(&mut self, path: &str) -> Option<FileId> {
        self.files.read(path).map(|text| self.sources.add(path, &text, FileOrigin::User))
    }

    pub(super) fn find_bundled(&mut self, path: &str) -> Option<FileId> {
        lanelab_headers::find(path).map(|text| self.sources.add(path, text, FileOrigin::Library))
    }

    pub(super) fn open_file(&mut self, id: FileId, from: Span) {
        if self.included_once.contains(&id) {
            return;
        }
        if self.open.len() >= MAX_INCLUDE_DEPTH {
            return self.stop(from, message!("syntax-include-too-deep", name = self.sources.file(id).name.as_str()));
        }
        let known = self.lexed.get(&id).cloned();
        let tokens = known.clone().unwrap_or_else(|| self.lex(id));
        let says_std = known.is_none() && tokens.iter().any(|token| !token.is_library && token.text == "std");
        self.open.push(OpenFile { id, tokens, next: 0, conditionals: Vec::new(), presumed_name: None, line_shift: 0 });
        self.spend(known.map_or(0, |again| again.len()), from);
        if says_std && let Some(implicit) = self.find_bundled(IMPLICIT_STD) {
            self.open_file(implicit, from);
        }
    }

    fn lex(&mut self, id: FileId) -> Rc<[Token<'a>]> {
        let file = self.sources.file(id);
        let is_library = file.origin == FileOrigin::Library && file.name != COMMAND_LINE;
        self.output.files.extend((file.origin == FileOrigin::User).then_some(id));
        let tokens = lex::tokens(self.arena.alloc_str(&file.text), id, self.arena);
        let tokens: Rc<[Token]> = tokens.into_iter().map(|token| Token { is_library, ..token }).collect();
        self.lexed.insert(id, Rc::clone(&tokens));
        tokens
    }
}

fn missing(header: &Header, span: Span) -> Diagnostic {
    let name = header.path.as_str();
    match libraries::owner(name) {
        Some(library) => {
            let feature = message!("syntax-feature-header", library = library, name = name);
            // Many programs include what they never use, so this is fatal only if something else fails.
            Diagnostic::warning(span, message!("unsupported", feature = feature))
        }
        None => Diagnostic::error(span, message!("syntax-file-not-found", name = name))
            .with_note(None, message!("syntax-add-header")),
    }
}

/// `path` as seen from `folder`, without the `.` and `..` that can be taken out.
fn join(folder: &str, path: &str) -> String {
    let whole = if path.starts_with('/') || folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") };
    let mut parts = Vec::new();
    for part in whole.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if whole.starts_with('/') { "/" } else { "" }, parts.join("/"))
}
