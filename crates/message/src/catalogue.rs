//! The Fluent bundles, parsed on first use.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use include_dir::{Dir, include_dir};

use crate::{Argument, Language, Message};

static LOCALES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/locales");

fn bundle(language: Language) -> &'static FluentBundle<FluentResource> {
    static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; Language::ALL.len()] = [const { OnceLock::new() }; _];
    BUNDLES[language as usize].get_or_init(|| {
        let mut bundle = FluentBundle::new_concurrent(language.tag().parse().into_iter().collect());
        // Both languages run left to right, and isolation marks would end up in terminals.
        bundle.set_use_isolating(false);
        let files = LOCALES.get_dir(language.tag()).into_iter().flat_map(Dir::files);
        for text in files.filter_map(|file| file.contents_utf8()) {
            let resource = FluentResource::try_new(text.to_owned()).unwrap_or_else(|(readable, _)| readable);
            bundle.add_resource_overriding(resource);
        }
        bundle
    })
}

pub(crate) fn render(message: &Message, language: Language) -> String {
    let bundle = bundle(language);
    let Some(pattern) = bundle.get_message(&message.id).and_then(|entry| entry.value()) else {
        return message.id.to_string();
    };
    let args: FluentArgs = message.args.iter().map(|(name, value)| (name.as_ref(), fluent(value, language))).collect();
    bundle.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned()
}

fn fluent(argument: &Argument, language: Language) -> FluentValue<'_> {
    match argument {
        Argument::Text(text) => text.as_str().into(),
        Argument::Number(number) => number.into(),
        Argument::Message(inner) => render(inner, language).into(),
    }
}
