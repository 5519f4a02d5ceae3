//! What only Windows can show. `.ci/wine` runs these from Linux.
#![cfg(windows)]

mod files;
mod guard;
mod samples;

use std::process::Output;

use serde_json::Value;

use crate::TestHome;

/// Runs the program with no `--map`: the stores in these homes record their real paths.
fn run(home: &TestHome, args: &[&str]) -> Output {
    home.command(env!("CARGO_BIN_EXE_unlose")).args(args).output().unwrap()
}

fn rows(home: &TestHome, args: &[&str]) -> Vec<Value> {
    let output = run(home, &[args, &["--json"]].concat());
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

fn first_row(home: &TestHome, args: &[&str]) -> Value {
    let first = rows(home, args).into_iter().next();
    first.unwrap_or_else(|| panic!("{args:?}: {:?}", run(home, args)))
}

fn id_of(home: &TestHome, args: &[&str]) -> String {
    first_row(home, args)["id"].as_str().unwrap().into()
}

/// Asks for a plan, confirms it, and gives the outcome.
fn confirm(home: &TestHome, args: &[&str]) -> Value {
    let plan = first_row(home, args);
    first_row(home, &[args, &["--confirm", plan["token"].as_str().unwrap()]].concat())
}

fn carry_out(home: &TestHome, args: &[&str]) {
    let outcome = confirm(home, args);
    assert_eq!(outcome["status"], "done", "{outcome}");
}

/// The home as `/c/…`.
fn in_git_bash(home: &TestHome) -> String {
    let (drive, rest) = home.root().to_str().unwrap().split_once(':').unwrap();
    format!("/{}{}", drive.to_lowercase(), rest.replace('\\', "/"))
}

#[test]
fn the_demo_shows_its_losses() {
    let losses = rows(&TestHome::new(), &["demo"]);
    let is_named = |loss: &Value| loss["path"].as_str().unwrap().ends_with(r"\notation.md");
    assert!(losses.iter().any(is_named), "{losses:?}");
}
