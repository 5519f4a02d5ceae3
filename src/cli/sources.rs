use std::borrow::Cow;
use std::io::Write;

use serde::Serialize;

use super::bug_report::BugReport;
use super::context::print_json;
use super::listing::stdout;
use super::{Context, Exit, Failure};
use crate::timeline::{Problem, Trouble};
use crate::words::say;

/// Show each store: where it is, how many versions it holds, and what could not be read
#[derive(clap::Args)]
pub struct Args {
    /// Print a summary to paste into a bug report. It has no paths, names or content
    #[arg(long)]
    report: bool,
}

#[derive(Serialize)]
struct StoreJson<'t> {
    source: &'static str,
    program: &'t str,
    path: Cow<'t, str>,
    found: bool,
    unproven: bool,
    versions: usize,
    /// There may be more problems than are listed.
    problem_count: usize,
    problems: Vec<ProblemJson<'t>>,
}

#[derive(Serialize)]
struct ProblemJson<'t> {
    path: Cow<'t, str>,
    #[serde(flatten)]
    trouble: &'t Trouble,
}

impl<'t> From<&'t Problem> for ProblemJson<'t> {
    fn from(Problem { place, trouble }: &'t Problem) -> Self {
        Self { path: place.to_string_lossy(), trouble }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let (timeline, words) = (context.timeline(), &context.words);
    let mut out = stdout();
    if args.report {
        let report = BugReport::new(timeline, &context.host);
        if context.json {
            print_json(&mut out, &report)?
        } else {
            write!(out, "{report}")?
        }
        out.flush()?;
        return Ok(Exit::Done);
    }
    for (id, versions) in timeline.tally() {
        let (visit, store) = (timeline.visit(id), timeline.store(id));
        if context.json {
            let row = StoreJson {
                source: store.source,
                program: &store.program,
                path: store.place.to_string_lossy(),
                found: visit.found,
                unproven: store.unproven,
                versions,
                problem_count: visit.problem_count,
                problems: visit.problems.iter().map(Into::into).collect(),
            };
            print_json(&mut out, &row)?;
            continue;
        }
        let holds = words.holdings(visit, versions);
        writeln!(
            out,
            "{} [{}]: {holds}\n  {}",
            words.store(store),
            store.source,
            words.path(&store.place)
        )?;
        for problem in words.problems(visit) {
            writeln!(out, "  ! {problem}")?;
        }
    }
    if timeline.versions.is_empty() && !context.json {
        writeln!(out, "\n{}", say!(words, "no-versions"))?;
    }
    out.flush()?;
    Ok(Exit::Done)
}
