//! A focused scan gives what a full one gives.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::content::Contents;
use crate::history::Loss;
use crate::scan::{FocusedScan, Scan};
use crate::search::{Query, SingleSearch, focus, losses_in, within};
use crate::testing::TestHome;
use crate::timeline::{Filter, Timeline, Version};

/// Spellings of one word, its halves, and other things.
const WORDS: &[&str] = &[
    "canción",
    "CANCIO\u{301}N",
    "ｃａｎｃｉｏｎ",
    "can\u{ad}cion",
    "can",
    "ción",
    "canXción",
    "회의록",
    "\u{1112}\u{116c}\u{110b}\u{1174}\u{1105}\u{1169}\u{11a8}",
    "\"a\\b\"",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "😀",
    "\u{1b}[0m",
];
const QUERIES: &[&str] = &["cancion", "회의록", "canción one", "\"a\\b\" three", "second.txt"];
const COMMANDS: &[&str] =
    &["rm -rf ../l*", "cd ~ && ./tidy.sh", "find ~ -name 'f*.txt' -delete", "rm -rf build"];
const FILES: &[&str] = &["left/first.txt", "left/second.txt", "right/third.txt"];

#[derive(Clone, Debug)]
enum Deed {
    /// The file is replaced by this text, and a store is told in one of several ways.
    Holds(String, Record),
    /// The first `X` is deleted, or else the first word becomes this one.
    Edits(&'static str),
    /// A command is run from another folder, and names neither the file nor its project.
    Runs(&'static str),
}

#[derive(Clone, Copy, Debug)]
enum Record {
    Write,
    Cat,
    Snapshot,
    Editor,
    EditorInUtf16,
    Backup,
    Disk,
}

#[derive(Clone, Copy, Debug)]
enum Client {
    Usual,
    EscapesAll,
    LogsNoPatch,
    LogsNoOutcome,
}

type Session = (Client, Vec<(&'static str, Deed)>);

fn sessions() -> impl Strategy<Value = Vec<Session>> {
    use Client::*;
    use Record::*;
    let word =
        || (select(WORDS), select(&[" ", "\n", "\t"][..])).prop_map(|(a, b)| [a, b].concat());
    let text = prop::collection::vec(word(), 1..4).prop_map(|words| words.concat() + "end\n");
    let record = select(&[Write, Cat, Snapshot, Editor, EditorInUtf16, Backup, Disk][..]);
    let holds = (text, record).prop_map(|(text, record)| Deed::Holds(text, record));
    let (edits, runs) =
        (select(WORDS).prop_map(Deed::Edits), select(COMMANDS).prop_map(Deed::Runs));
    let deed = prop_oneof![4 => holds, 2 => edits, 1 => runs];
    let client = select(&[Usual, Usual, Usual, EscapesAll, LogsNoPatch, LogsNoOutcome][..]);
    prop::collection::vec((client, prop::collection::vec((select(FILES), deed), 1..4)), 1..6)
}

struct Stores {
    home: TestHome,
    clock: Timestamp,
    client: Client,
    session: usize,
    log: Vec<String>,
}

impl Stores {
    /// Each query has a match in a file of its own, as an empty answer is never taken on trust.
    fn after(sessions: Vec<Session>) -> TestHome {
        let clock = "2026-03-01T12:00:00Z".parse().unwrap();
        let mut stores = Self {
            home: TestHome::new(),
            clock,
            client: Client::Usual,
            session: 0,
            log: Vec::new(),
        };
        stores.holds("left/all.txt", &QUERIES.join("\n"), Record::Editor);
        let mut texts = std::collections::HashMap::new();
        for (client, deeds) in sessions {
            (stores.client, stores.session) = (client, stores.session + 1);
            for (file, deed) in deeds {
                let text = texts.entry(file).or_insert_with(|| "canXción\nend\n".to_owned());
                *text = match deed {
                    Deed::Holds(text, record) => {
                        stores.holds(file, &text, record);
                        text
                    }
                    Deed::Edits(word) => stores.edits(file, text, word),
                    Deed::Runs(command) => {
                        stores.call(("Bash", json!({"command": command})), json!({"stdout": ""}));
                        continue;
                    }
                };
            }
            let log = std::mem::take(&mut stores.log).concat();
            stores.home.write(format!(".claude/projects/p/{}.jsonl", stores.session), log);
        }
        stores.home
    }

    fn holds(&mut self, file: &str, text: &str, record: Record) {
        self.clock += SignedDuration::from_secs(1);
        let (path, second) = (self.home.path(file), self.clock.as_second());
        match record {
            Record::Write => self.call(
                ("Write", json!({"file_path": path, "content": text})),
                json!({"type": "create", "filePath": path, "content": text, "structuredPatch": []}),
            ),
            Record::Cat => self.call(
                ("Bash", json!({"command": format!("cat ../{file}")})),
                json!({"stdout": text.trim()}),
            ),
            Record::Snapshot => {
                self.home.write(format!(".claude/file-history/{}/{second}@v2", self.session), text);
                let backup =
                    json!({"backupFileName": format!("{second}@v2"), "backupTime": self.clock});
                self.record(
                    json!({"type": "file-history-delta", "trackingPath": path, "backup": backup}),
                );
            }
            Record::Editor => self.saved(&path, text.as_bytes()),
            Record::EditorInUtf16 => {
                let text: String = "\u{feff}".chars().chain(text.nfd()).collect();
                self.saved(&path, &Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
            }
            Record::Backup => {
                let flat = path.display().to_string().replace(['/', '\\', ':'], "_");
                let stamp = self.clock.strftime("%Y%m%d-%H%M%S");
                self.home.write(
                    format!(".claude/file-backups/{}.{stamp}", flat.trim_start_matches('_')),
                    text,
                );
            }
            Record::Disk => drop(self.home.write(file, text)),
        }
    }

    fn edits(&mut self, file: &str, text: &str, word: &str) -> String {
        let first = text.lines().next().unwrap();
        let (old, new) = if first.contains('X') {
            ("X", "")
        } else {
            (first.split_whitespace().next().unwrap(), word)
        };
        let lines = [format!("-{first}"), format!("+{}", first.replacen(old, new, 1))];
        let patch = match self.client {
            Client::LogsNoPatch => json!([]),
            _ => {
                json!([{"oldStart": 1, "oldLines": 1, "newStart": 1, "newLines": 1, "lines": lines}])
            }
        };
        let path = self.home.path(file);
        self.call(
            ("Edit", json!({"file_path": path, "old_string": old, "new_string": new})),
            json!({"filePath": path, "oldString": old, "newString": new, "structuredPatch": patch}),
        );
        text.replacen(old, new, 1)
    }

    fn saved(&self, path: &Path, bytes: &[u8]) {
        let folder = format!(".config/Code/User/History/{}", self.clock.as_second());
        let path = path.display().to_string().replace('\\', "/");
        let entries = json!([{"id": "copy", "timestamp": self.clock.as_millisecond()}]);
        let resource = format!("file:///{}", path.trim_start_matches('/'));
        self.home.write(
            format!("{folder}/entries.json"),
            json!({"resource": resource, "entries": entries}).to_string(),
        );
        self.home.write(format!("{folder}/copy"), bytes);
    }

    fn call(&mut self, (name, input): (&str, Value), outcome: Value) {
        let id = format!("toolu_{}", self.clock.as_second());
        let call = json!({"type": "tool_use", "id": id, "name": name, "input": input});
        self.record(json!({"type": "assistant", "message": {"content": [call]}}));
        let shown = outcome["stdout"].as_str().unwrap_or("File created");
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": shown});
        let outcome = (!matches!(self.client, Client::LogsNoOutcome)).then_some(outcome);
        self.record(
            json!({"type": "user", "message": {"content": [result]}, "toolUseResult": outcome}),
        );
    }

    fn record(&mut self, mut record: Value) {
        self.clock += SignedDuration::from_secs(1);
        record["timestamp"] = json!(self.clock);
        record["cwd"] = json!(self.home.path("elsewhere"));
        let line = record.to_string() + "\n";
        let escape = |unit| match u8::try_from(unit) {
            Ok(ascii @ ..0x80) => char::from(ascii).to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        let escapes = matches!(self.client, Client::EscapesAll);
        self.log.push(if escapes { line.encode_utf16().map(escape).collect() } else { line });
    }
}

/// All that a command prints of the versions.
fn printed<'t>(timeline: &Timeline, versions: impl Iterator<Item = &'t Version>) -> Vec<String> {
    let print = |it: &Version| {
        let mut sources =
            Vec::from_iter(it.stores().into_iter().map(|id| timeline.store(id).source));
        sources.sort_unstable();
        format!("{:?}", (it.id, &it.path, &it.guessed_paths, it.time(), it.fidelity, sources))
    };
    versions.map(print).collect()
}

/// What is found, and how many versions were read to find it.
fn search(home: &TestHome, text: &str, is_focused: bool) -> (Vec<String>, usize) {
    let query = Query::new(text, &home.host());
    let search = SingleSearch::new(query.clone());
    let timeline = if is_focused {
        let focus = focus::on_text(&query, &home.host());
        let scan = FocusedScan::new(home.host(), vec![search.observer()], focus);
        scan.run(None, |draft| search.accept(draft, &Filter::default()))
    } else {
        let scan = Scan::new(home.host(), Contents::observed_by([search.observer()]));
        scan.run(None);
        scan.timeline()
    };
    let found = search.found(&timeline).into_iter().map(|it| &timeline.versions[it.version]);
    (printed(&timeline, found), timeline.versions.len())
}

/// Each loss in `left` with its cause, and how many versions were read to tell them.
fn lost(home: &TestHome, is_focused: bool) -> (Vec<String>, usize) {
    let (place, host) = (home.path("left"), home.host());
    let (timeline, mut losses);
    if is_focused {
        let scan = FocusedScan::new(host.clone(), Vec::new(), focus::on_losses(&place, &host));
        timeline = scan.run(None, |draft| Some(draft.with_guesses()));
        losses = losses_in(Some(&place), &timeline, &host);
    } else {
        timeline = home.scan();
        losses = losses_in(None, &timeline, &host);
        losses.retain(|loss| loss.place().is_some_and(within(&place)));
    }
    let print = |it: &Loss| {
        let (copy, cause) =
            (it.copy.as_ref().map(|it| it.id), it.cause.as_ref().map(|it| &it.action));
        format!("{:?}", (&it.path, copy, &it.reason, it.time, cause))
    };
    (losses.iter().map(print).collect(), timeline.versions.len())
}

fn holds(text: &str, record: Record) -> Deed {
    Deed::Holds(text.into(), record)
}

#[test]
fn what_lacks_the_word_is_not_read_unless_nothing_is_found() {
    let deeds = [Record::Write, Record::Snapshot, Record::Editor]
        .map(|it| (FILES[0], holds(&format!("{it:?}\n"), it)));
    let home = Stores::after(vec![(Client::Usual, deeds.into())]);
    assert_eq!(search(&home, "cancion", true).1, 1);
    assert_eq!(search(&home, "nowhere", true), (Vec::new(), 4));
}

#[test]
fn a_word_that_only_an_edit_makes_whole_is_found() {
    for client in [Client::Usual, Client::LogsNoPatch, Client::LogsNoOutcome] {
        let deeds = [holds("canXción\nend\n", Record::Write), Deed::Edits("")];
        let home = Stores::after(vec![(client, deeds.map(|it| (FILES[0], it)).into())]);
        assert_eq!(search(&home, "cancion", true).0.len(), 2, "{client:?}");
    }
}

#[test]
fn only_sessions_that_could_reach_a_project_are_read_for_its_losses() {
    let after = |command| {
        let deeds = vec![(FILES[2], holds("x\n", Record::Write)), (FILES[2], Deed::Runs(command))];
        lost(&Stores::after(vec![(Client::Usual, deeds)]), true)
    };
    let (losses, versions) = after("rm -rf ../l*");
    assert!(losses[0].contains("rm -rf ../l*") && versions == 2, "{losses:?}");
    assert_eq!(after("rm -rf build").1, 1);
}

#[test]
fn one_source_is_read_with_what_others_know_of_its_files_and_no_more() {
    let written = |file| (Client::Usual, vec![(file, holds(file, Record::Write))]);
    let home = Stores::after(vec![written("left/all.txt"), written(FILES[2])]);
    let filter = Filter { sources: vec!["vscode".into()], ..Filter::default() };
    let focus = focus::on_versions(None, &filter, &home.host()).unwrap();
    let scan = FocusedScan::new(home.host(), Vec::new(), focus);
    let timeline = scan.run(None, |draft| focus::accept_versions(draft, None, &filter));
    assert_eq!(Vec::from_iter(timeline.paths()), [home.path("left/all.txt")]);
    assert_eq!(timeline.versions.len(), 2);
}

#[test]
fn a_large_file_is_hashed_only_for_its_own_place() {
    let home = TestHome::new();
    let stores = Stores {
        home,
        clock: Timestamp::UNIX_EPOCH,
        client: Client::Usual,
        session: 0,
        log: Vec::new(),
    };
    stores.saved(&stores.home.path("right/disk.img"), &vec![0; 5 << 20]);
    let versions = |place| {
        let focus = focus::around(&stores.home.path(place));
        FocusedScan::new(stores.home.host(), Vec::new(), focus).run(None, |_| None).versions.len()
    };
    assert_eq!((versions("left"), versions("right")), (0, 1));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_focused_search_finds_what_a_full_one_does(sessions in sessions()) {
        let home = Stores::after(sessions);
        for query in QUERIES {
            prop_assert_eq!(search(&home, query, true).0, search(&home, query, false).0, "{}", query);
        }
    }

    #[test]
    fn a_project_has_the_same_losses_by_itself_as_in_a_full_scan(sessions in sessions()) {
        let home = Stores::after(sessions);
        prop_assert_eq!(lost(&home, true).0, lost(&home, false).0);
    }

    #[test]
    fn a_focused_list_has_what_a_full_one_has(sessions in sessions()) {
        let home = Stores::after(sessions);
        let (place, host) = (home.path("left"), home.host());
        let list = |timeline: &Timeline| {
            printed(timeline, timeline.versions.iter().filter(|it| it.likely_paths().any(within(&place))))
        };
        let focus = focus::on_versions(Some(&place), &Filter::default(), &host).unwrap();
        let focused = FocusedScan::new(host, Vec::new(), focus)
            .run(None, |draft| focus::accept_versions(draft, Some(&place), &Filter::default()));
        prop_assert_eq!(list(&focused), list(&home.scan()));
    }
}
