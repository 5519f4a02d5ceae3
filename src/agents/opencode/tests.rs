use std::collections::BTreeSet;

use proptest::prelude::*;
use rusqlite::Connection;
use walkdir::WalkDir;

use crate::testing::{Sample, TestHome, mangled, seeded};
use crate::timeline::{Action, HadRead, Timeline, Trouble};

const SAMPLE: &str = "opencode-without-git";
const DATABASE: &str = ".local/share/opencode/opencode.db";
const UPGRADED: &str = "opencode-2";

fn database(home: &TestHome) -> Connection {
    Connection::open(home.path(DATABASE)).unwrap()
}

#[test]
fn a_folder_with_no_snapshots_comes_back_from_the_calls() {
    let sample = Sample::open(SAMPLE);
    sample.assert_recovered();
    let timeline = sample.scan();
    assert_eq!(timeline.troubles(), []);
    let actions_of = |prompt: &str| {
        let events =
            timeline.events.iter().rev().filter(|it| it.prompt.as_ref().unwrap().text() == prompt);
        Vec::from_iter(events.map(|event| event.action.clone()))
    };
    let removal = Action::Ran("rm read.md catted.txt ranged.txt new.py".into());
    assert_eq!(
        actions_of("Tidy"),
        [
            Action::Overwrote(HadRead::All),
            Action::Created,
            Action::Edited,
            Action::Ran("cat catted.txt".into()),
            removal
        ]
    );
    assert!(timeline.events.iter().any(|it| it.command().is_none() && it.removed().count() == 1));
}

#[test]
fn a_damaged_part_costs_only_itself() {
    let sample = Sample::open(SAMPLE);
    let cut = "UPDATE part SET data = substr(data, 1, 60) WHERE data LIKE '%call_1\"%'";
    assert_eq!(database(&sample.home).execute(cut, []).unwrap(), 1);
    let timeline = sample.scan();
    assert_eq!(timeline.texts_of(&sample.home.path("garden/over.py")), ["pass  # overwritten\n"]);
    assert_eq!(timeline.troubles(), [Trouble::Damaged(1)]);
}

#[test]
fn the_messages_of_a_session_outlive_a_bad_page_in_the_list_of_sessions() {
    let sample = Sample::open(SAMPLE);
    let place = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size
        WHERE name = 'session'";
    let place: u32 = database(&sample.home).query_row(place, [], |row| row.get(0)).unwrap();
    let mut bytes = std::fs::read(sample.home.path(DATABASE)).unwrap();
    bytes[place as usize..][..100].fill(0);
    sample.home.write(DATABASE, bytes);
    let timeline = sample.scan();
    assert_eq!(timeline.texts_of(&sample.home.path("garden/over.py")).len(), 2);
    assert_eq!(timeline.troubles(), [Trouble::Damaged(1)]);
}

/// For each prompt in turn, what was done under it.
fn steps(timeline: &Timeline) -> Vec<(String, usize)> {
    let prompts = timeline.events.iter().rev().filter_map(|it| Some(it.prompt.as_ref()?.text()));
    let prompts: Vec<_> = prompts.collect();
    prompts.chunk_by(|a, b| a == b).map(|same| (same[0].clone(), same.len())).collect()
}

#[test]
fn version_2_is_read_with_each_call_once_whether_or_not_the_old_tables_are_there() {
    let wanted = [
        ("Tidy", 5),
        ("Patch", 1),
        ("Tidy the letters", 9),
        ("Patch the scripts", 1),
        ("Delegate the rest", 1),
        ("Rework the recipes", 4),
        ("Add the resting time", 1),
        ("Plant again", 2),
        ("Finish up", 2),
    ];
    let parts_apart = "INSERT INTO session_part
        SELECT m.id, session_id, key, 'tool', NULL, 0, 0, value
        FROM session_message m, json_each(m.data, '$.content');
        UPDATE session_message SET data = json_set(data, '$.content', json('[]'))";
    for change in ["", "DROP TABLE part; DROP TABLE message; DROP TABLE session", parts_apart] {
        let sample = Sample::open(UPGRADED);
        database(&sample.home).execute_batch(change).unwrap();
        #[cfg(unix)]
        sample.assert_recovered();
        let timeline = sample.scan();
        assert_eq!(steps(&timeline), wanted.map(|(text, count)| (text.to_owned(), count)));
        assert_eq!(timeline.troubles(), []);
        let subagents = timeline.events.iter().filter_map(|it| it.subagent.as_deref());
        assert_eq!(Vec::from_iter(subagents), ["Clear the helper"]);
    }
}

#[test]
fn a_command_that_never_ended_is_the_cause_of_what_it_removed() {
    let sample = Sample::open(UPGRADED);
    let timeline = sample.scan();
    let losses = timeline.sure_losses(&sample.host);
    let loss =
        losses.iter().find(|it| it.path == Some(sample.home.path("letters/last.md"))).unwrap();
    assert!(loss.cause.as_ref().unwrap().command().unwrap().contains("rm last.md"));
}

#[test]
fn a_later_layout_is_said_not_to_be_understood() {
    let now = "UPDATE session_v2 SET time_updated = unixepoch() * 1000;";
    for change in [
        "CREATE TABLE session_v3 (id)",
        "ALTER TABLE session RENAME TO a; ALTER TABLE session_v2 RENAME TO b",
        "DELETE FROM message; DELETE FROM part; DELETE FROM session_message",
        r#"UPDATE session_message SET data = replace(data, '"content":[{"type"', '"steps":[{"type"')"#,
        r#"UPDATE session_message SET data = replace(data, '"input":', '"arguments":')"#,
    ] {
        let sample = Sample::open(UPGRADED);
        database(&sample.home).execute_batch(&format!("{now} {change}")).unwrap();
        assert!(sample.scan().troubles().contains(&Trouble::UnknownVersion), "{change}");
    }
}

#[test]
fn snapshots_are_dated_by_the_messages_whatever_the_times_of_their_files() {
    for name in ["opencode", UPGRADED] {
        let sample = Sample::open(name);
        let dates = || {
            let timeline = sample.scan();
            let seen =
                timeline.versions.iter().flat_map(|it| it.seen().map(move |seen| (it, seen)));
            let taken = seen.filter(|(_, it)| timeline.store(it.store).source == "opencode");
            BTreeSet::from_iter(taken.map(|(it, seen)| (it.id, seen.sighting.time)))
        };
        let before = dates();
        let writable = sample.home.write("empty", "").metadata().unwrap().permissions();
        let files = WalkDir::new(sample.home.path(".local/share/opencode/snapshot"));
        for file in files.into_iter().flatten().filter(|it| it.file_type().is_file()) {
            std::fs::set_permissions(file.path(), writable.clone()).unwrap();
            std::fs::write(file.path(), std::fs::read(file.path()).unwrap()).unwrap();
        }
        assert!(!before.is_empty());
        assert_eq!(dates(), before, "{name}");
    }
}

fn real_parts() -> Vec<u8> {
    let query = "SELECT group_concat(data, char(10)) FROM
        (SELECT data FROM part UNION ALL SELECT data FROM session_message) WHERE data LIKE '%edit%'";
    let home = TestHome::with_sample(UPGRADED);
    database(&home).query_row(query, [], |row| row.get::<_, String>(0)).unwrap().into()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damaged_parts_never_panic(bytes in mangled(real_parts())) {
        crate::replay::fuzz(super::parse, &bytes);
    }
}
