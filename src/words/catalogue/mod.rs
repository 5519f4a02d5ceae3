//! The Fluent catalogues, built into the binary.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

macro_rules! catalogue {
    ($language:literal) => {
        catalogue!($language: "common", "stores", "losses", "steps", "commands", "screen", "restore", "writers", "guard", "demo")
    };
    ($language:literal: $($topic:literal),*) => {
        concat!($(include_str!(concat!("../../../assets/messages/", $language, "/", $topic, ".ftl")), "\n"),*)
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    #[default]
    #[value(name = "en")]
    English,
    #[value(name = "ko")]
    Korean,
    #[value(name = "es")]
    Spanish,
}

impl Language {
    /// The first that we speak among locales such as `ko-KR`, which come in order of preference.
    pub fn of_locales(locales: &[String]) -> Self {
        let codes = locales.iter().filter_map(|locale| locale.split('-').next());
        // These two ask for no translation, whatever else is set.
        let mut codes = codes.take_while(|code| !matches!(*code, "C" | "POSIX"));
        codes.find_map(|code| clap::ValueEnum::from_str(code, true).ok()).unwrap_or_default()
    }

    fn code_and_source(self) -> (&'static str, &'static str) {
        match self {
            Self::English => ("en", catalogue!("en")),
            Self::Korean => ("ko", catalogue!("ko")),
            Self::Spanish => ("es", catalogue!("es")),
        }
    }
}

/// Parsed on first use: a hook that has nothing to say should not pay for it.
pub(super) struct Catalogue {
    pub language: Language,
    bundle: OnceLock<FluentBundle<FluentResource>>,
}

impl Catalogue {
    pub fn new(language: Language) -> Self {
        Self { language, bundle: OnceLock::new() }
    }

    pub fn format(&self, key: &str, arguments: &FluentArgs) -> String {
        let (_, source) = self.language.code_and_source();
        let bundle = self.bundle.get_or_init(|| bundle(self.language, source));
        let pattern = bundle.get_message(key).and_then(|message| message.value());
        debug_assert!(pattern.is_some(), "no message {key}");
        let mut errors = Vec::new();
        let text =
            pattern.map(|pattern| bundle.format_pattern(pattern, Some(arguments), &mut errors));
        debug_assert!(errors.is_empty(), "{key}: {errors:?}");
        text.unwrap_or(key.into()).into_owned()
    }
}

pub(super) fn bundle(language: Language, source: &str) -> FluentBundle<FluentResource> {
    let (code, _) = language.code_and_source();
    let mut bundle = FluentBundle::new_concurrent(code.parse().into_iter().collect());
    // Terminals draw the marks that isolate arguments as stray characters.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(source.into()).unwrap_or_else(|(parsed, _)| parsed);
    bundle.add_resource_overriding(resource);
    bundle
}

#[cfg(test)]
mod tests;
