use std::collections::HashSet;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};
use serde::Serialize;

use super::context::{Reading, print_json};
use super::listing::{VersionJson, stdout, version_line};
use super::steps::{self, Listing};
use super::{Context, Exit, Failure};
use crate::content::{Content, Digest};
use crate::history::{Holds, Step};
use crate::search::{self, Found, Index, Match, Query, SingleSearch};
use crate::text;
use crate::timeline::{Timeline, Version};
use crate::words::say;

const LINES_SHOWN: usize = 3;

/// Find versions that contain a text, or whose path does
///
/// Case, accents and runs of white space are ignored. Office documents are searched too.
#[derive(clap::Args)]
pub struct Args {
    /// A line or a name, as you remember it
    #[arg(required = true)]
    text: Vec<String>,
    /// Add near matches: a typo, swapped or missing words
    #[arg(long, conflicts_with = "regex")]
    fuzzy: bool,
    /// Read the text as a regular expression, which ignores case unless it starts with (?-i)
    #[arg(long)]
    regex: bool,
    /// Find steps instead: by their prompt, their command, or a line that they added or removed
    #[arg(long, conflicts_with = "fuzzy")]
    steps: bool,
    /// Show no more than this many
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
}

impl Args {
    pub fn literal(text: Vec<String>) -> Self {
        Self { text, fuzzy: false, regex: false, steps: false, limit: None }
    }
}

#[derive(Serialize)]
struct FoundJson<'t> {
    #[serde(flatten)]
    version: VersionJson<'t>,
    matches: Vec<Match>,
    near: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let typed = args.text.join(" ");
    let query = Query::new(&typed, &context.host);
    if query.is_empty() && !args.regex {
        return Err(Failure::error(say!(context.words, "empty-search")));
    }
    let single = if args.regex {
        SingleSearch::new(regex(&typed, context)?)
    } else {
        SingleSearch::new(query.clone())
    };
    let index = args.fuzzy.then(Arc::<Index>::default);
    let observers = std::iter::once(single.observer()).chain(index.as_ref().map(Index::observer));
    let (observers, name) = (observers.collect(), query.clone());
    let is_literal = !args.fuzzy && !args.regex;
    let is_named = move |file: &Path| !is_literal || name.is_in_path(file);
    let timeline = context.timeline_for(Reading {
        place: None,
        observers,
        huge_files: Some(Box::new(is_named)),
    });

    let (literal, limit) =
        (single.found(timeline), args.limit.map_or(usize::MAX, NonZeroUsize::get));
    if args.steps {
        let hits = literal.iter().filter(|found| found.hit.is_some());
        let hits = hits.map(|found| timeline.versions[found.version].content.digest()).collect();
        let is_wanted = &|step: &Step| is_about(step, &single, &hits);
        let nothing = say!(context.words, "no-matching-step", text = &typed);
        return steps::list(
            Listing { place: None, all: true, limit, is_wanted },
            nothing,
            timeline,
            context,
        );
    }
    let near =
        index.map(|index| search::near(timeline, &query, &index.near(&query, || true), &literal));
    let all = literal.into_iter().chain(near.into_iter().flatten());
    let found: Vec<_> = all
        .filter(|found| context.filter.admits(timeline, &timeline.versions[found.version]))
        .take(limit)
        .collect();
    if found.is_empty() {
        let headline = if args.fuzzy || args.regex {
            say!(context.words, "no-match", text = typed)
        } else {
            say!(context.words, "no-literal-match", text = typed)
        };
        return Err(context.nothing_found(headline, timeline, None));
    }

    let mut out = stdout();
    for found in found {
        let version = &timeline.versions[found.version];
        let matches = match &found.hit {
            Some(hit) if found.near => {
                vec![Match { line: hit.line + 1, text: hit.text.to_string() }]
            }
            Some(_) => single.matches(&version.content),
            None => Vec::new(),
        };
        let matches = matches
            .into_iter()
            .map(|found| Match { line: version.line_in_file(found.line), ..found })
            .collect();
        print(&mut out, context, timeline, version, (matches, &found))?;
    }
    out.flush()?;
    Ok(Exit::Done)
}

/// `hits` are the stored texts that match, which spares loading the others.
fn is_about(step: &Step, search: &SingleSearch, hits: &HashSet<Digest>) -> bool {
    let lines = |holds: &Holds| match holds {
        Holds::Unknown => None,
        Holds::Bytes(it) if it.id.is_none() || hits.contains(&it.content.digest()) => {
            let mut lines =
                Vec::from_iter(search.matches(&it.content).into_iter().map(|it| it.text));
            lines.sort();
            Some(lines)
        }
        _ => Some(Vec::new()),
    };
    let (prompt, command) =
        (step.prompt().map(|it| it.text()), step.event().and_then(|it| it.command()));
    let mut texts = prompt.into_iter().chain(command.map(String::from));
    let mut changes =
        step.files.iter().filter_map(|it| lines(&it.change.before).zip(lines(&it.change.after)));
    texts.any(|text| !search.matches(&Content::from_bytes(text.into())).is_empty())
        || changes.any(|(before, after)| before != after)
}

fn regex(typed: &str, context: &Context) -> Result<Regex, Failure> {
    let regex = RegexBuilder::new(typed).case_insensitive(true).multi_line(true).crlf(true).build();
    regex.map_err(|error| {
        let reason = error
            .to_string()
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ")
            .to_owned();
        Failure::error(say!(context.words, "bad-regex", pattern = typed, reason = reason))
    })
}

fn print(
    out: &mut impl Write,
    context: &Context,
    timeline: &Timeline,
    version: &Version,
    (matches, found): (Vec<Match>, &Found),
) -> Result<(), Failure> {
    if context.json {
        return print_json(
            out,
            &FoundJson { version: VersionJson::new(timeline, version), matches, near: found.near },
        );
    }
    let remarks = [
        found.near.then(|| say!(context.words, "near-match")),
        found.is_in_binary().then(|| say!(context.words, "binary-match")),
    ];
    let remarks: String = remarks.iter().flatten().flat_map(|remark| ["  ", remark]).collect();
    writeln!(out, "{}{remarks}", version_line(context, timeline, version))?;
    for Match { line, text } in matches.iter().take(LINES_SHOWN) {
        writeln!(out, "{line:>8}: {}", text::printable(&text.trim().replace('\t', " ")))?;
    }
    if matches.len() > LINES_SHOWN {
        writeln!(
            out,
            "{:10}{}",
            "",
            say!(context.words, "more-matches", count = matches.len() - LINES_SHOWN)
        )?;
    }
    Ok(())
}
