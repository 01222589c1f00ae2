//! Holds the workspace's `message!` calls and the texts in `locales/` to each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use lanelab_message::Language;
use proc_macro2::{TokenStream, TokenTree};
use walkdir::WalkDir;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// A use of a message, or its text in one language.
#[derive(Debug)]
struct Mention {
    id: String,
    variables: BTreeSet<String>,
    file: PathBuf,
}

fn files(folder: &Path, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    wanted.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Every `message!` outside the crates' `tests` folders, so that a test cannot keep a dead text alive.
fn uses() -> Vec<Mention> {
    let mut found = Vec::new();
    let crates = fs::read_dir(Path::new(CRATE).parent().unwrap()).unwrap();
    for (file, source) in crates.flat_map(|folder| files(&folder.unwrap().path().join("src"), "rs")) {
        find_uses(source.parse().unwrap_or_else(|error| panic!("{file:?}: {error}")), &file, &mut found);
    }
    found
}

fn find_uses(tokens: TokenStream, file: &Path, found: &mut Vec<Mention>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let inside: Vec<_> = group.stream().into_iter().collect();
        if let ([.., TokenTree::Ident(name), bang], [TokenTree::Literal(id), ..]) = (&tokens[..at], &inside[..])
            && name == "message"
            && is(bang, '!')
        {
            let named = inside.windows(3).filter(|three| is(&three[0], ',') && is(&three[2], '='));
            let variables = named.map(|three| three[1].to_string()).collect();
            found.push(Mention { id: id.to_string().replace('"', ""), variables, file: file.to_owned() });
        }
        find_uses(group.stream(), file, found);
    }
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// Panics on a file that does not parse.
fn texts(language: Language) -> Vec<Mention> {
    let mut found = Vec::new();
    for (file, source) in files(&Path::new(CRATE).join("locales").join(language.tag()), "ftl") {
        let resource = fluent_syntax::parser::parse(source.as_str()).unwrap_or_else(|(_, errors)| {
            panic!("{file:?}, line {}: {}", source[..errors[0].pos.start].lines().count(), errors[0])
        });
        for entry in resource.body {
            let Entry::Message(message) = entry else { continue };
            let (id, mut variables) = (message.id.name.to_owned(), BTreeSet::new());
            in_pattern(&message.value.unwrap_or_else(|| panic!("{file:?}: {id} has no text")), &mut variables);
            found.push(Mention { id, variables, file: file.clone() });
        }
    }
    found
}

fn in_pattern(pattern: &Pattern<&str>, variables: &mut BTreeSet<String>) {
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let (Expression::Inline(inline) | Expression::Select { selector: inline, .. }) = expression;
        if let InlineExpression::VariableReference { id } = inline {
            variables.insert(id.name.to_owned());
        }
        if let Expression::Select { variants, .. } = expression {
            variants.iter().for_each(|variant| in_pattern(&variant.value, variables));
        }
    }
}

fn assert_none(problems: impl IntoIterator<Item = String>) {
    let problems: Vec<_> = problems.into_iter().collect();
    assert!(problems.is_empty(), "\n{}\n", problems.join("\n"));
}

#[test]
fn every_message_has_a_text_with_its_variables_in_every_language() {
    let uses = uses();
    let mut problems = Vec::new();
    for language in Language::ALL {
        let texts: BTreeMap<_, _> = texts(language).into_iter().map(|text| (text.id, text.variables)).collect();
        for Mention { id, variables, file } in &uses {
            match texts.get(id) {
                None => problems.push(format!("{file:?}: {id} has no {language:?} text")),
                Some(wanted) if wanted != variables => {
                    problems.push(format!("{file:?}: {id} is given {variables:?}, but {language:?} uses {wanted:?}"));
                }
                Some(_) => {}
            }
        }
    }
    assert_none(problems);
}

#[test]
fn no_text_is_unused() {
    let used: BTreeSet<_> = uses().into_iter().map(|mention| mention.id).collect();
    let unused = Language::ALL.into_iter().flat_map(texts).filter(|text| !used.contains(&text.id));
    assert_none(unused.map(|Mention { id, file, .. }| format!("{file:?}: nothing uses {id}")));
}

#[test]
fn no_text_is_defined_twice() {
    for language in Language::ALL {
        let mut seen = BTreeMap::new();
        assert_none(texts(language).into_iter().filter_map(|Mention { id, file, .. }| {
            let first = seen.insert(id.clone(), file.clone())?;
            Some(format!("{id} is in both {first:?} and {file:?}"))
        }));
    }
}
