//! Translations of `--help` and of the parser's complaints.
//!
//! Their English is in the code, beside each option, and in the parser. So these catalogues are apart
//! from the others, and whatever they lack stays in English.

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use super::catalogue::{Language, bundle};
use crate::text;

pub struct HelpCatalogue(FluentBundle<FluentResource>);

impl HelpCatalogue {
    pub fn new(language: Language) -> Option<Self> {
        let source = match language {
            Language::English => return None,
            Language::Korean => include_str!("../../assets/messages/ko/help.ftl"),
            Language::Spanish => include_str!("../../assets/messages/es/help.ftl"),
        };
        Some(Self(bundle(language, source)))
    }

    /// A message, or with `key.attribute` a part of one. Arguments may be anybody's text.
    pub fn get(&self, key: &str, arguments: &[(&str, String)]) -> Option<String> {
        let pattern = match key.split_once('.') {
            Some((key, attribute)) => self.0.get_message(key)?.get_attribute(attribute)?.value(),
            None => self.0.get_message(key)?.value()?,
        };
        let safe = arguments.iter().map(|(name, value)| (*name, text::printable(value)));
        let (arguments, mut errors) = (safe.collect::<FluentArgs>(), Vec::new());
        let text = self.0.format_pattern(pattern, Some(&arguments), &mut errors);
        errors.is_empty().then(|| text.into_owned())
    }
}
