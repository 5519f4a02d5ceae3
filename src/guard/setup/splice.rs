//! Adding our hooks to the text of a settings file and taking them out, leaving every other byte.

use std::ops::Range;

use jsonc_parser::ast::{Array, Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;

use super::{EVENTS, SettingsError, TIMEOUT_SECONDS, is_ours};

/// As in the file, the keys stay in this order.
#[derive(Serialize)]
struct Group<'a> {
    matcher: &'a str,
    hooks: [Entry<'a>; 1],
}

#[derive(Serialize)]
struct Entry<'a> {
    r#type: &'a str,
    command: &'a str,
    timeout: u64,
}

/// An object or an array, with where each of its members is.
struct Container {
    range: Range<usize>,
    members: Vec<Range<usize>>,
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

pub fn with_hooks(text: &str, command: &str) -> Result<String, SettingsError> {
    let group = |matcher| Group {
        matcher,
        hooks: [Entry { r#type: "command", command, timeout: TIMEOUT_SECONDS }],
    };
    let settings = value(text)?;
    let is_installed = |&(event, matcher): &(&str, &'static str)| {
        let groups = settings["hooks"][event].as_array();
        groups.is_some_and(|groups| groups.contains(&serde_json::json!(group(matcher))))
    };
    if EVENTS.iter().all(is_installed) {
        return Ok(text.into());
    }
    let mut text = if text.trim().is_empty() { "{}\n".into() } else { without_hooks(text)? };
    if root(&text)?.get("hooks").is_none() {
        text = append(&text, &(&root(&text)?).into(), Some("hooks"), &serde_json::json!({}));
    }
    for (event, matcher) in EVENTS {
        let root = root(&text)?;
        let hooks =
            root.get_object("hooks").ok_or_else(|| SettingsError::WrongShape("hooks".into()))?;
        text = match hooks.get(event).map(|groups| &groups.value) {
            None => append(&text, &hooks.into(), Some(event), &[group(matcher)]),
            Some(Value::Array(groups)) => append(&text, &groups.into(), None, &group(matcher)),
            Some(_) => return Err(SettingsError::WrongShape(format!("hooks.{event}"))),
        };
    }
    Ok(text)
}

pub fn without_hooks(text: &str) -> Result<String, SettingsError> {
    let mut text = text.to_owned();
    if !value(&text)?.is_null() {
        while let Some(cut) = next_of_ours(&root(&text)?) {
            text.replace_range(cut, "");
        }
    }
    Ok(text)
}

/// What to cut to be rid of one of our hooks, and of whatever holds nothing but that hook.
fn next_of_ours(root: &Object) -> Option<Range<usize>> {
    let hooks = root.get_object("hooks")?;
    let runs_us = |hook: &Value| {
        hook.as_object()
            .and_then(|it| it.get_string("command"))
            .is_some_and(|it| is_ours(&it.value))
    };
    hooks.properties.iter().find_map(|event| {
        let groups = event.value.as_array()?;
        groups.elements.iter().find_map(|group| {
            let entries = group.as_object()?.get_array("hooks")?;
            let ours = entries.elements.iter().find(|hook| runs_us(hook))?;
            let nest: [Container; 4] = [entries.into(), groups.into(), hooks.into(), root.into()];
            let holder = nest.iter().find(|it| it.members.len() > 1).unwrap_or(&nest[3]);
            holder.cut_around(ours.start())
        })
    })
}

fn root(text: &str) -> Result<Object<'_>, SettingsError> {
    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default())
        .map(|it| it.value)
    {
        Ok(Some(Value::Object(root))) => Ok(root),
        _ => Err(SettingsError::WrongShape("settings".into())),
    }
}

/// Adds a last member, laid out like the rest of the file.
fn append(text: &str, to: &Container, name: Option<&str>, value: &impl Serialize) -> String {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let step = text.lines().map(indentation).find(|it| !it.is_empty()).unwrap_or("  ");
    let line_of = |at: usize| &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..];
    let outer = indentation(line_of(to.range.start));
    let line_start = format!("{newline}{outer}{step}");

    let mut member = name.map(|name| format!("\"{name}\": ")).unwrap_or_default().into_bytes();
    let layout = PrettyFormatter::with_indent(step.as_bytes());
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut member, layout))
        .expect("strings and numbers serialise");
    let member = String::from_utf8_lossy(&member).replace('\n', &line_start);

    let (at, added) = match to.members.last() {
        Some(last) => (last.end, format!(",{line_start}{member}")),
        None if to.range.len() > 2 => (to.range.start + 1, format!("{line_start}{member}")),
        None => (to.range.start + 1, format!("{line_start}{member}{newline}{outer}")),
    };
    [&text[..at], &added, &text[at..]].concat()
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

impl Container {
    /// The member at this place with its comma, which undoes [`append`].
    fn cut_around(&self, at: usize) -> Option<Range<usize>> {
        let place = self.members.iter().position(|member| member.contains(&at))?;
        Some(match (&self.members[..place], &self.members[place..]) {
            ([.., before], [member, ..]) => before.end..member.end,
            ([], [member, after, ..]) => member.start..after.start,
            _ => self.range.start + 1..self.range.end - 1,
        })
    }

    fn new(whole: &impl Ranged, members: &[impl Ranged]) -> Self {
        Self {
            range: whole.start()..whole.end(),
            members: members.iter().map(|it| it.start()..it.end()).collect(),
        }
    }
}

impl From<&Object<'_>> for Container {
    fn from(object: &Object) -> Self {
        Self::new(object, &object.properties)
    }
}

impl From<&Array<'_>> for Container {
    fn from(array: &Array) -> Self {
        Self::new(array, &array.elements)
    }
}
