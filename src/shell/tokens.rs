//! The words of a script, found without parsing it.

/// Whether one of these programs is named anywhere in the text.
pub fn mentions(text: &str, programs: &[&str]) -> bool {
    tokens(text).any(|token| programs.contains(&token))
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .filter(|token| !token.is_empty())
}
