//! What the client keeps besides its sessions: what the user typed, and a temporary git store.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem::Finder;
use serde::Deserialize;

use super::{ACTOR, PROGRAM, roots, stores};
use crate::disk;
use crate::sources::{Collector, Home, Reporter, git, json_lines};
use crate::timeline::{Action, Among, CopyKind, Effect, Event, Name, Sighting, Store, StoreKind};

const PASTES: &str = "claude-paste";
/// No transcript tells of these.
const REWINDS: [&str; 3] = ["/rewind", "/checkpoint", "/undo"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Typed {
    #[serde(default)]
    display: String,
    project: Option<String>,
    session_id: Option<String>,
    /// In milliseconds.
    timestamp: i64,
    #[serde(default)]
    pasted_contents: BTreeMap<String, Paste>,
}

#[derive(Deserialize)]
struct Paste {
    #[serde(rename = "type")]
    kind: String,
    content: Option<String>,
}

/// Long pastes are files in a cache, and short ones are in the list of typed prompts. They have no
/// path, so they are found by searching.
pub fn read_typed(collector: &Collector, home: &Home) {
    let caches = stores(collector, home, (PASTES, StoreKind::Pasted, "paste-cache"));
    for (store, folder) in &caches {
        store
            .list(folder)
            .iter()
            .for_each(|file| store.saw_file(file, |it| pasted_at(it.modified)));
    }
    let lists = roots(home).map(|root| root.join("history.jsonl"));
    for prompts in lists.iter().filter(|it| it.exists() && collector.claim(it)) {
        let cache = caches.iter().find(|(_, folder)| folder.parent() == prompts.parent());
        let own_store =
            || collector.report(Store::new(PASTES, PROGRAM, StoreKind::Pasted, prompts));
        read_prompts(cache.map_or_else(own_store, |(store, _)| *store), prompts);
    }
}

fn read_prompts(store: Reporter, prompts: &Path) {
    let marks = [r#""content""#].into_iter().chain(REWINDS).map(Finder::new).collect::<Vec<_>>();
    json_lines::read_file(store, prompts, |line| {
        let mark = marks.iter().find_map(|mark| mark.find(line.bytes));
        let Some(prompt) = mark.and_then(|_| line.parse::<Typed>()) else {
            return;
        };
        let time = Timestamp::from_millisecond(prompt.timestamp).unwrap_or_default();
        if REWINDS.contains(&prompt.display.trim())
            && let Some(project) = prompt.project.and_then(|it| store.collector.host.map.local(it))
        {
            let reach = Effect::Discards.on(project).among(Among::Some);
            let event = Event::new(time, ACTOR, Action::Rewound).reaching([reach]);
            store.event(Event { session: prompt.session_id.map(Into::into), ..event });
        }
        let pastes = prompt.pasted_contents.into_values().filter(|paste| paste.kind == "text");
        for text in pastes.filter_map(|paste| paste.content) {
            store.saw(store.collector.contents.derived(text.as_bytes()), pasted_at(time));
        }
    });
}

fn pasted_at(time: Timestamp) -> Sighting {
    Sighting { kind: CopyKind::Unsaved, ..Sighting::new(Name::Unknown, time) }
}

/// The git stores behind `bashEditDiff` have exact copies of untracked files from before commands.
/// The client deletes them when it exits.
pub fn read_temporary(collector: &Collector, home: &Home) {
    if !home.is_own() {
        return;
    }
    let variables = ["CLAUDE_CODE_TMPDIR", "TMPDIR", "TEMP"].map(|name| home.var(name));
    let roots = variables.into_iter().flatten().chain([PathBuf::from("/tmp")]);
    let roots = roots.filter(|root| collector.host.reaches(root));
    let folders = roots.flat_map(|root| users_folders(&root, &home.path));
    let (present, absent): (Vec<_>, Vec<_>) =
        folders.map(|folder| folder.join("bash-edit-diff")).partition(|place| place.is_dir());
    let usual = absent.first().filter(|_| present.is_empty());
    for place in present.iter().filter(|place| collector.claim(place)).chain(usual) {
        let store = Store::new("claude-temporary", PROGRAM, StoreKind::Snapshots, place);
        let Some(store) = collector.look_for(Store { short_lived: true, ..store }) else {
            continue;
        };
        for git_dir in store.list(place).iter().filter(|it| it.join("objects").is_dir()) {
            git::read_shadow(store, git_dir, None);
        }
    }
}

/// The client names its folder for the user's number. Inside their home, any such folder is theirs.
fn users_folders(root: &Path, home: &Path) -> Vec<PathBuf> {
    let name = disk::owner(home).map_or("claude".into(), |user| format!("claude-{user}"));
    let listed = root.starts_with(home).then(|| disk::children(root)).into_iter().flatten();
    let others = listed.filter(|folder| disk::name(folder).starts_with("claude-"));
    std::iter::once(root.join(name)).chain(others).collect()
}
