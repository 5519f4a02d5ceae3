//! Adding our hooks to the text of a settings file and taking them out, keeping its layout.

use std::io;

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};

use super::hooks::{EVENTS, TIMEOUT_SECONDS, is_ours};
use super::program::Launch;

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("line {line}, column {column}: {reason}")]
    NotJson { line: usize, column: usize, reason: String },
    /// The value of this name, or the whole file, is not of the type that Claude Code expects.
    #[error("{0} has an unexpected type")]
    WrongShape(String),
    #[error("neither UTF-8 nor UTF-16")]
    WrongEncoding,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Claude Code takes plain JSON only, and passes over a file that is anything else.
pub(super) fn value(text: &str) -> Result<serde_json::Value, SettingsError> {
    if text.trim().is_empty() {
        return Ok(serde_json::Value::Null);
    }
    serde_json::from_str(text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let reason = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        SettingsError::NotJson { line, column, reason }
    })
}

pub fn with_hooks(text: &str, launch: &Launch) -> Result<String, SettingsError> {
    let (installed, fresh) = (value(text)?, value(&add("", launch)?)?);
    let is_installed = |(event, _): &(&str, &str)| {
        let groups = installed["hooks"][event].as_array();
        groups.is_some_and(|groups| groups.contains(&fresh["hooks"][event][0]))
    };
    if EVENTS.iter().all(is_installed) {
        Ok(text.into())
    } else {
        add(&without_hooks(text)?, launch)
    }
}

fn add(text: &str, launch: &Launch) -> Result<String, SettingsError> {
    let (file, settings) = parse(if text.trim().is_empty() { "{}\n" } else { text })?;
    let events = settings.object_value_or_create("hooks").ok_or_else(|| wrong_shape("hooks"))?;
    for (event, matcher) in EVENTS {
        let groups = events.array_value_or_create(event);
        let groups = groups.ok_or_else(|| wrong_shape(&format!("hooks.{event}")))?;
        groups.append(json!({ "matcher": matcher, "hooks": [(entry(launch))] }));
    }
    Ok(file.to_string())
}

fn entry(Launch { program, arguments, uses_shell }: &Launch) -> CstInputValue {
    if *uses_shell {
        let command = Launch::line(program, arguments.iter().copied());
        json!({ "type": "command", "command": command, "timeout": TIMEOUT_SECONDS })
    } else {
        let (program, arguments) = (program.as_str(), arguments.to_vec());
        json!({ "type": "command", "command": program, "args": arguments, "timeout": TIMEOUT_SECONDS })
    }
}

/// Whatever held nothing but our hooks goes with them.
pub fn without_hooks(text: &str) -> Result<String, SettingsError> {
    if value(text)?.is_null() {
        return Ok(text.into());
    }
    let (file, settings) = parse(text)?;
    let Some(events) = settings.object_value("hooks") else { return Ok(text.into()) };
    let is_our_hook =
        |hook: &CstNode| serde_json::from_str(&hook.to_string()).is_ok_and(|it| is_ours(&it));
    let empties_group = |group: &CstNode| {
        let hooks = group.as_object().and_then(|group| group.array_value("hooks"));
        hooks.is_some_and(|hooks| is_emptied(&hooks, is_our_hook))
    };
    let emptied = events.properties().into_iter();
    let emptied: Vec<_> = emptied
        .filter(|it| it.array_value().is_some_and(|groups| is_emptied(&groups, empties_group)))
        .collect();
    if !emptied.is_empty() && emptied.len() == events.properties().len() {
        settings.get("hooks").into_iter().for_each(|hooks| hooks.remove());
    } else {
        emptied.into_iter().for_each(|event| event.remove());
    }
    Ok(file.to_string())
}

/// Removes the elements that go, and says whether that took the last one.
fn is_emptied(array: &CstArray, goes: impl Fn(&CstNode) -> bool) -> bool {
    let (going, staying): (Vec<_>, Vec<_>) = array.elements().into_iter().partition(goes);
    let is_emptied = !going.is_empty() && staying.is_empty();
    going.into_iter().for_each(CstNode::remove);
    is_emptied
}

/// The file must outlive its parts.
fn parse(text: &str) -> Result<(CstRootNode, CstObject), SettingsError> {
    let file = CstRootNode::parse(text, &ParseOptions::default()).ok();
    let settings = file.as_ref().and_then(CstRootNode::object_value);
    file.zip(settings).ok_or_else(|| wrong_shape("settings"))
}

fn wrong_shape(name: &str) -> SettingsError {
    SettingsError::WrongShape(name.into())
}
